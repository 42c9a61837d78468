"""Collections in checkpoints: they come back the same, and a small change costs little."""

import random

import pytest

from tests.harness import MemoryHost, attempt, link_text, run

COLLECTIONS = {
    "[Collections.Generic.List[int]]::new()": ["Add({n})", "Insert(0, {n})", "Remove({n})", "Sort()", "Reverse()"],
    "[Collections.Generic.Queue[int]]::new()": ["Enqueue({n})", "Enqueue({n})", "TryDequeue([ref]0)"],
    "[Collections.Generic.Stack[int]]::new()": ["Push({n})", "Push({n})", "TryPop([ref]0)"],
    "[Collections.Generic.HashSet[int]]::new()": ["Add({n})", "Add({n})", "Remove({n})"],
    "[Collections.Generic.SortedSet[int]]::new()": ["Add({n})", "Add({n})", "Remove({n})"],
    "[Collections.Generic.LinkedList[int]]::new()": ["AddFirst({n})", "AddLast({n})", "Remove({n})"],
    "[Collections.SortedList]::new()": ["set_Item({n}, 'a')", "set_Item({n}, 'b')", "Remove({n})"],
    "[ordered]@{}": ["set_Item('k{n}', 1)", "Remove('k{n}')", "Insert(0, 'new{step}', 2)"],
}


@pytest.mark.parametrize("made", COLLECTIONS)
def test_changes_between_checkpoints_survive_a_resume(made):
    chance = random.Random(made)
    calls = [chance.choice(COLLECTIONS[made]).format(n=chance.randrange(40), step=step) for step in range(120)]

    def output(checkpoint, suspend):
        steps = [f"$null = $c.{call}\n{checkpoint * (step % 3 == 0)}" for step, call in enumerate(calls)]
        body = "\n".join([f"$c = {made}", *steps[:80], suspend, *steps[80:], suspend, "$c.GetEnumerator() -join ' '"])
        result = run(f"workflow Main {{\n{body}\n}}")
        assert not result.stderr
        return result.stdout

    assert output("Checkpoint-Workflow", "Suspend-Workflow") == "<suspended>\n" * 2 + output("", "")


class MeasuringHost(MemoryHost):
    def __init__(self):
        super().__init__()
        self.sizes = []

    def checkpoint(self, snapshot, suspending):
        self.sizes.append(len(snapshot.data))
        return super().checkpoint(snapshot, suspending)


@pytest.mark.parametrize(
    ("made", "change"),
    [
        ("[Collections.Generic.Queue[int]](1..20000)", "Dequeue()"),
        ("[Collections.Generic.Stack[int]](1..20000)", "Pop()"),
        ("[Collections.Generic.List[int]](1..20000)", "RemoveAt(0)"),
        ("[Collections.Generic.HashSet[int]](1..20000)", "Remove($n)"),
        ("[Collections.Generic.SortedSet[int]](1..20000)", "Add(-$n)"),
    ],
)
def test_one_change_does_not_write_the_whole_collection_again(made, change, tmp_path):
    script = f"workflow Main {{ $c = {made}; foreach ($n in 1..20) {{ $null = $c.{change}; Checkpoint-Workflow }} }}"
    host = MeasuringHost()
    attempt(link_text(script, tmp_path), host, tmp_path)
    first, *later = host.sizes
    assert len(later) == 19
    assert sum(later) < first / 5
