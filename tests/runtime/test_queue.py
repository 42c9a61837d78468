"""The queue, dependencies, arrays, retries and purging: one contract for both databases."""

import random
import threading
from unittest.mock import Mock

import pytest

from interpreter.host import Snapshot
from runtime.errors import NotFound, Refused
from runtime.jobs import dependencies
from runtime.jobs.dependencies import announce_endings
from runtime.jobs.ledger import Conclusion
from runtime.jobs.purging import purge_some
from runtime.jobs.recovery import recover_lapsed
from runtime.jobs.store import Filter
from runtime.jobs.submitting import Terms
from runtime.runbooks import Definition
from runtime.states import FINAL, Cause, State


def publish(store, name="Main", **changes):
    runbooks, definition = store.installation.runbooks, Definition(name, True, f"workflow {name} {{}}")
    runbook = runbooks.publish(runbooks.save_draft(definition, store.actor), definition, store.actor)
    return runbooks.configure(runbook, store.actor, **changes)


def queue(store, name="Main", actor=None, **terms):
    runbooks = store.installation.runbooks
    if runbooks.get(name) is None:
        publish(store, name)
    return runbooks.start(runbooks.bundle(name), b"arguments", actor or store.actor, Terms(**terms))


def end(store, turn, state=State.COMPLETED):
    job = turn.finish(state, exception=state is not State.COMPLETED)
    announce_endings(store.database)
    return job


def states(store, *jobs):
    return " ".join(store.jobs.refresh(job).state for job in jobs)


def children(store, parent):
    return list(store.jobs.newest_first(Filter(parent=parent.number)))[::-1]


def assert_tallied(store):
    ended = "SELECT runbook_id, state, count(*) FROM jobs WHERE ended_at IS NOT NULL GROUP BY 1, 2 ORDER BY 1, 2"
    assert store.sql("SELECT runbook_id, state, sum(jobs) FROM tallies GROUP BY 1, 2 ORDER BY 1, 2") == store.sql(ended)


def ids(turns):
    return [turn.job.id for turn in turns]


def test_jobs_are_claimed_oldest_first_and_each_by_one_worker(store, connect):
    jobs = [queue(store) for _ in range(60)]
    assert ids(store.take(2)) == [job.id for job in jobs[:2]]
    claimed = []

    def claim_all(worker):
        while turns := worker.take(3):
            claimed.extend(ids(turns))

    threads = [threading.Thread(target=claim_all, args=[connect()]) for _ in range(4)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert sorted(claimed) == sorted(job.id for job in jobs[2:])


def test_a_job_passes_through_batchs_states(store):
    job = queue(store, after=[queue(store)])
    for _ in range(2):
        end(store, *store.take(5))
    assert " ".join(event.state for event in store.jobs.history(job)) == (
        "Submitted Pending Queued Starting Running Completed"
    )


def test_a_pin_holds_and_changing_it_moves_the_jobs_that_wait(store):
    runbook = publish(store, pinned_to="Gone")
    job = queue(store)
    assert store.take(worker="other") == []
    assert store.installation.workers.explain(job).explanation == "Its worker, gone, is not running."
    with pytest.raises(Refused, match="runs only on the worker Gone"):
        queue(store, worker="other")
    store.installation.runbooks.configure(runbook, store.actor, pinned_to="Other")
    assert ids(store.take(worker="OTHER")) == [job.id]


def test_a_limit_holds_back_only_its_own_runbook(store):
    waiting = [queue(store) for _ in range(4)]
    publish(store, concurrency=2)
    other = queue(store, "Other")
    first, *rest = store.take(10)
    assert ids([first, *rest]) == [waiting[0].id, waiting[1].id, other.id]
    assert "may run 2 at a time" in store.installation.workers.explain(store.jobs.refresh(waiting[2])).explanation
    assert store.take(10) == []
    end(store, first)
    assert ids(store.take(10)) == [waiting[2].id]
    store.installation.runbooks.remove(store.installation.runbooks.find("Main"), store.actor)
    assert ids(store.take(10)) == [waiting[3].id]


def test_a_lent_slot_goes_only_to_a_job_that_a_runbook_started(store):
    queue(store), queue(store)
    [parent] = store.take()
    child = queue(store, actor=store.actor._replace(token=parent.job.token))
    assert ids(store.take(5, only_children=True)) == [child.id]


def test_a_job_waits_for_up_to_20_others_and_all_must_complete(store):
    many = [queue(store) for _ in range(21)]
    with pytest.raises(Refused, match="20 others at most"):
        queue(store, after=many)
    job = queue(store, after=[*many[:19], many[0]])
    turns = store.take(30)
    for turn in turns[1:]:
        end(store, turn)
    assert (store.jobs.refresh(job).state, store.jobs.refresh(job).status) == ("Pending", "New")
    end(store, turns[0])
    assert states(store, job, queue(store, after=many[:20])) == "Queued Queued"


@pytest.mark.parametrize("ending", [State.FAILED, State.STOPPED])
def test_a_failure_fails_the_dependents_all_the_way_down(store, ending):
    first = queue(store)
    second = queue(store, after=[first])
    third = queue(store, after=[second])
    end(store, *store.take(5), ending)
    assert states(store, second, third, queue(store, after=[first])) == "Failed Failed Failed"
    assert store.jobs.refresh(second).exception == f"It depends on job {first.id}, which is {ending}."


def test_a_suspended_prerequisite_keeps_its_dependents_waiting(store):
    job = queue(store, after=[queue(store)])
    end(store, *store.take(), State.SUSPENDED)
    assert states(store, job) == "Pending"


def test_an_array_has_indexed_children_and_its_parent_waits_for_them_all(store):
    parent = queue(store, array_size=3)
    turns = store.take(10)
    assert [turn.job.array_index for turn in turns] == [0, 1, 2]
    assert store.jobs.load(turns[1].job).inputs.parameters == b"arguments"
    assert store.jobs.find(f"{parent.id}:1").id == turns[1].job.id
    with pytest.raises(NotFound):
        store.jobs.find(f"{parent.id}:3")
    end(store, turns[0], State.FAILED)
    store.jobs.stop(turns[1].job, store.actor)
    end(store, turns[1])
    assert states(store, parent, turns[2].job) == "Pending Running"
    assert store.jobs.summary(parent) == {State.RUNNING: 1, State.FAILED: 1, State.STOPPED: 1}
    end(store, turns[2])
    assert (
        store.jobs.refresh(parent).exception == "Not all of its children completed: 1 Completed, 1 Failed, 1 Stopped."
    )


def test_stopping_an_array_stops_its_children_and_fails_what_waits_for_it(store):
    parent = queue(store, array_size=3, sequential=True)
    after = queue(store, after=[parent])
    store.take(10)
    store.jobs.stop(parent, store.actor)
    assert states(store, parent, *children(store, parent), after) == "Stopped Stopping Stopped Stopped Failed"


def test_a_stop_is_committed_before_those_that_wait_are_told(store, monkeypatch):
    parent = queue(store, array_size=2)
    after = queue(store, after=[parent])
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(dependencies, "announce_some_endings", Mock(side_effect=KeyboardInterrupt))
        store.jobs.stop(parent, store.actor)
    assert states(store, parent, *children(store, parent), after) == "Stopped Stopped Stopped Pending"
    dependencies.announce_some_endings(store.jobs.database)
    assert states(store, after) == "Failed"


def test_sequential_and_paired_children_wait_only_for_their_own(store):
    first = queue(store, array_size=3, sequential=True)
    with pytest.raises(Refused, match="not an array of 2"):
        queue(store, array_size=2, after_each=[first])
    second = queue(store, array_size=3, after_each=[first])
    end(store, *store.take(10))
    assert states(store, *children(store, first)) == "Completed Queued Pending"
    assert states(store, *children(store, second)) == "Queued Pending Pending"
    end(store, store.take(10)[0], State.FAILED)
    assert states(store, first, *children(store, second)) == "Failed Running Failed Failed"


def test_a_job_that_has_not_begun_is_stopped_at_once(store):
    queued = queue(store)
    pending = queue(store, after=[queued])
    assert [store.jobs.stop(job, store.actor).state for job in (pending, queued)] == ["Stopped", "Stopped"]
    assert store.take() == []


def test_only_an_exception_is_retried(store):
    job = queue(store, retries=1)
    end(store, *store.take(), State.FAILED)
    assert (store.jobs.refresh(job).state, store.jobs.refresh(job).status) == ("Queued", "Running")
    assert end(store, *store.take(), State.FAILED).state == "Failed"
    stopped, timed_out = queue(store, retries=9), queue(store, retries=9)
    one, other = store.take(2)
    store.jobs.stop(stopped, store.actor)
    end(store, one, State.FAILED)
    store.ledger.finish(other.parting([], Conclusion(State.FAILED, "Too slow.", Cause.TIMEOUT)))
    assert states(store, stopped, timed_out) == "Stopped Failed"


def test_an_evicted_job_goes_to_the_back_and_can_be_suspended_there(store):
    first, second = queue(store), queue(store)
    store.sql("UPDATE jobs SET queued_at = queued_at - 1")
    [turn] = store.take()
    store.ledger.finish(turn.parting([], Conclusion(State.QUEUED, "Evicted.", Cause.EVICTION)))
    assert ids(store.take()) == [second.id]
    assert store.jobs.suspend(first, store.actor).state == "Suspended"


def test_a_request_to_suspend_beats_a_handover(store):
    job = queue(store)
    [turn] = store.take()
    store.jobs.suspend(job, store.actor)
    assert store.ledger.finish(turn.parting([], Conclusion(State.QUEUED, "", Cause.HANDOVER))).state == "Suspended"


def test_workers_recover_only_workers_jobs_whose_leases_have_lapsed(store):
    queue(store), queue(store)
    lapsed, alive = (turn.job for turn in store.take(2))
    in_a_terminal = store.start().job
    store.lapse(lapsed), store.lapse(in_a_terminal)
    assert [job.id for job in recover_lapsed(store.database, "another")] == [lapsed.id]
    assert states(store, lapsed, alive, in_a_terminal) == "Queued Running Running"


def test_a_job_that_cannot_be_read_is_suspended_and_holds_up_no_other(store):
    damaged, whole = queue(store), queue(store)
    store.sql(f"UPDATE job_inputs SET sealed_parameters = sealed_key WHERE job = {damaged.number}")
    assert ids(store.take(2)) == [whole.id]
    assert "is damaged" in store.jobs.refresh(damaged).exception


def test_an_id_that_the_caller_chose_starts_one_job(store):
    job = queue(store, id="0a1b2c3d-0000-4000-8000-000000000000")
    with pytest.raises(Refused, match="exists already"):
        queue(store, id=job.id)


def test_old_jobs_are_purged_whole_and_unfinished_ones_never(store):
    array, unfinished_array = queue(store, array_size=2), queue(store, array_size=2)
    suspended, young = queue(store), queue(store)
    turns = store.take(10)
    for turn in turns:
        turn.save([(1, 0, "text\n")], Snapshot(b"base", True))
    for place in (0, 1, 2, 5):
        end(store, turns[place])
    end(store, turns[4], State.SUSPENDED)
    in_a_terminal = store.start(text="'only here'").finish(State.COMPLETED)
    store.sql(f"UPDATE jobs SET created_at = 1, ended_at = ended_at - 31 * 86400 WHERE number <> {young.number}")
    assert purge_some(store.database, 0, 0) == 0
    assert [purge_some(store.database, 30, 120_000) for _ in range(2)] == [4, 0]
    left = {job.id for job in store.jobs.newest_first()}
    assert len(left) == 5 and {unfinished_array.id, suspended.id, young.id} < left
    assert {array.id, in_a_terminal.id}.isdisjoint(left)
    assert [store.sql(f"SELECT count(*) FROM {table}") for table in ("output", "sources")] == [[(4,)], [(1,)]]
    assert_tallied(store)
    assert [purge_some(store.database, 0, 1) for _ in range(2)] == [1, 0]


@pytest.mark.parametrize("seed", range(3))
def test_any_graph_of_jobs_comes_to_its_end_under_racing_workers(store, connect, seed):
    chance, jobs, needs, doomed, faults = random.Random(seed), [], {}, set(), []
    is_submitting = True

    def work(worker):
        try:
            while is_submitting or any(worker.jobs.newest_first(Filter(set(State) - FINAL))):
                for turn in worker.take(3):
                    end(worker, turn, State.FAILED if turn.job.runbook_name == "Bad" else State.COMPLETED)
        except Exception as fault:
            faults.append(fault)

    threads = [threading.Thread(target=work, args=[connect()], daemon=True) for _ in range(3)]
    for thread in threads:
        thread.start()
    for _ in range(40):
        after, is_bad = chance.sample(jobs, min(len(jobs), chance.randrange(3))), chance.random() < 0.1
        size = chance.choice([None, None, 3])
        job = queue(store, "Bad" if is_bad else "Main", after=after, array_size=size, sequential=bool(size and seed))
        jobs.append(job)
        needs[job] = after
        if is_bad or doomed.intersection(after):
            doomed.add(job)
    is_submitting = False
    for thread in threads:
        thread.join()
    assert faults == []
    for job, after in needs.items():
        ended = store.jobs.refresh(job)
        assert ended.state == ("Failed" if job in doomed else "Completed")
        for begun in filter(None, (each.started_at for each in [ended, *children(store, job)])):
            assert all(store.jobs.refresh(each).ended_at <= begun for each in after)
    assert store.sql("SELECT count(*) FROM dependencies") == [(0,)]
    assert_tallied(store)
