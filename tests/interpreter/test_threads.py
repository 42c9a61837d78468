import resource

from interpreter.threads import on_deep_stack


def test_no_depth_maps_memory_for_each_call():
    def faults_at(depth):
        if depth:
            return faults_at(depth - 1)
        before = resource.getrusage(resource.RUSAGE_THREAD).ru_minflt
        for _ in range(200):
            (lambda: None)()
        return resource.getrusage(resource.RUSAGE_THREAD).ru_minflt - before

    assert on_deep_stack(lambda: max(map(faults_at, range(2_000)))) < 100
