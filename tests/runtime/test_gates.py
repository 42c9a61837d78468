"""An approval gate opens only for a resume that was meant for it."""

import pytest

from interpreter.host import Snapshot
from runtime.errors import Refused
from runtime.states import State
from tests.runtime.test_job_host import hosted
from tests.runtime.test_jobs import BASE, suspended


def test_a_label_outlasts_a_suspension_that_comes_before_it_is_used(store):
    job = store.jobs.resume(store.jobs.plan_resume(suspended(store), "east", {}), store.actor).job
    job = store.jobs.suspend(job, store.actor)
    assert store.jobs.plan_resume(job, None, {}).orders.label == "east"
    assert store.jobs.plan_resume(job, "west", {}).orders.label == "west"


def test_a_resume_of_one_gate_does_not_open_the_next(store, connect):
    at_first_gate = suspended(store)
    turn = connect().resume(at_first_gate)
    turn.save([], BASE, "At the second gate.")
    turn.finish(State.SUSPENDED, "At the second gate.")
    with pytest.raises(Refused, match="has moved on"):
        store.jobs.plan_resume(at_first_gate, None, {})


@pytest.mark.parametrize("was_asked", [False, True])
@pytest.mark.parametrize("ending", ["crash", "exception"])
def test_a_job_at_a_gate_says_so_however_its_attempt_ends(store, connect, was_asked, ending):
    """Otherwise whoever lifts their own suspension, or repairs a failure, approves without knowing."""
    owner = connect()
    host, attempt = hosted(owner)
    if was_asked:
        store.jobs.suspend(attempt.job, store.actor)
    assert host.checkpoint(Snapshot(b"at the gate", True), True)
    if ending == "crash":
        owner.die()
    else:
        attempt.finish(State.SUSPENDED, "It used too much memory.", exception=True)
    assert store.jobs.refresh(attempt.job).awaits_approval
