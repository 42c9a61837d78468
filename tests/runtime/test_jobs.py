from itertools import product

import pytest

from interpreter.host import Snapshot
from runtime.errors import NotFound, NotOwner, Refused
from runtime.jobs.moves import lock, move
from runtime.model import Actor
from runtime.states import TRANSITIONS, Cause, State, sma_status

BASE = Snapshot(b"base", True)


def crash(connect, job=None, checkpoint=False, **orders):
    """Run the job, or a new one, in a process that dies."""
    owner = connect()
    attempt = owner.start() if job is None else owner.resume(job, **orders)
    if checkpoint:
        attempt.save([], BASE)
    owner.die()
    return attempt.job


def suspended(store):
    attempt = store.start()
    attempt.save([], BASE, "At the gate.")
    return attempt.finish(State.SUSPENDED, "At the gate.")


def test_the_store_makes_exactly_the_moves_in_the_table(store):
    job = store.submit().job
    for before, after in product(State, State):
        store.sql(f"UPDATE jobs SET state = '{before}'")
        events = len(store.jobs.history(job))
        try:
            with store.jobs.database:
                move(store.database, lock(store.database, job), after, store.actor, "Why.")
        except Refused:
            assert after not in TRANSITIONS[before]
            assert (store.jobs.refresh(job).state, len(store.jobs.history(job))) == (before, events)
        else:
            assert after in TRANSITIONS[before]
            [event] = store.jobs.history(job)[events:]
            assert (store.jobs.refresh(job).state, event.state, event.actor, event.text) == (
                after,
                after,
                "tester",
                "Why.",
            )


@pytest.mark.parametrize(
    ("state", "cause", "status"),
    [
        (State.SUBMITTED, Cause.SUBMISSION, "New"),
        (State.PENDING, Cause.SUBMISSION, "New"),
        (State.QUEUED, Cause.SUBMISSION, "New"),
        (State.QUEUED, Cause.RESUME, "Resuming"),
        (State.QUEUED, Cause.CRASH, "Running"),
        (State.STARTING, Cause.SUBMISSION, "Activating"),
        (State.STARTING, Cause.RESUME, "Resuming"),
        (State.SUSPENDED, Cause.CRASH, "Suspended"),
    ],
)
def test_states_have_smas_words(state, cause, status):
    assert sma_status(state, cause) == status


def test_a_life_is_on_record(store):
    job = store.resume(suspended(store), note="Approved by Kim.").finish(State.COMPLETED, "")
    assert " ".join(event.state if event.kind == "state" else event.kind for event in store.jobs.history(job)) == (
        "Submitted Queued Starting Running Suspending Suspended note Queued Starting Running Completed"
    )
    assert [(each.number, each.reason) for each in store.jobs.attempts(job)] == [(1, "At the gate."), (2, "Completed.")]
    assert job.created_at <= job.started_at <= job.ended_at


def test_a_job_is_found_by_a_unique_prefix(store):
    jobs = [store.submit().job for _ in range(17)]
    assert store.jobs.find(jobs[3].id[:13].upper()).id == store.jobs.find(f"{{{jobs[3].id}}}").id == jobs[3].id
    initials = [job.id[0] for job in jobs]
    with pytest.raises(NotFound, match="More than one"):
        store.jobs.find(max(initials, key=initials.count))
    for unknown in ("", "%", "00000000-0000-0000-0000-000000000000", "\udc80"):
        with pytest.raises(NotFound, match="No job has"):
            store.jobs.find(unknown)


def test_jobs_are_listed_newest_first_across_pages(store):
    with store.jobs.database:
        ids = [store.submit().job.id for _ in range(503)]
    assert [job.id for job in store.jobs.newest_first()] == ids[::-1]
    assert store.sql("SELECT count(*) FROM sources") == [(1,)]


def test_requests_in_the_wrong_state_change_nothing(store):
    done, waiting, running = store.start().finish(State.COMPLETED, ""), suspended(store), store.start().job
    before = store.dump()
    for job, request, complaint in [
        (done, store.resume, "is Completed"),
        (done, lambda job: store.jobs.stop(job, store.actor), "is Completed"),
        (done, lambda job: store.jobs.suspend(job, store.actor), "is Completed"),
        (waiting, lambda job: store.jobs.suspend(job, store.actor), "is Suspended"),
        (running, store.resume, "Its owner, tester, is alive"),
    ]:
        with pytest.raises(Refused, match=complaint):
            request(job)
    assert store.dump() == before


def test_of_two_resumes_only_one_wins_even_if_the_first_is_over(store, connect):
    job = suspended(store)
    plan = store.jobs.plan_resume(job, None, {})
    first = connect().resume(job)
    with pytest.raises(Refused, match="is alive"):
        store.jobs.resume(plan, store.actor)
    first.save([], BASE, "At the second gate.")
    first.finish(State.SUSPENDED, "At the gate.")
    with pytest.raises(Refused, match="has moved on"):
        store.jobs.resume(plan, store.actor)


def test_a_dead_owner_is_seen_at_once(store, connect, home):
    job = store.jobs.refresh(crash(connect))
    assert (job.state, job.status, job.at_rest) == (State.QUEUED, "Running", True)
    assert list((home / "owners").iterdir()) == []
    assert store.resume(job).job.attempt == 2


def test_an_owner_on_another_machine_holds_its_job_until_the_lease_lapses(store, connect):
    job = connect().start().job
    store.sql("UPDATE jobs SET owner = 'elsewhere'")
    with pytest.raises(Refused):
        store.resume(job)
    store.lapse(job)
    assert "paused or gone" in store.jobs.refresh(job).explanation
    assert store.resume(job).job.attempt == 2


def test_a_stale_owner_can_write_nothing(store, connect):
    owner = connect()
    stale, other = owner.start(), owner.start().job
    store.variables.set("flag", b"old", store.actor)
    store.lapse(stale.job)
    store.resume(stale.job)
    before, runbook = store.dump(), Actor("runbook", stale.job.token)
    for write in [
        lambda: stale.save([(1, 0, "late\n")]),
        lambda: stale.save([], BASE),
        lambda: stale.save([], BASE, "Late."),
        lambda: stale.renew(""),
        stale.poll,
        lambda: stale.finish(State.COMPLETED, ""),
        lambda: owner.variables.update("flag", b"new", runbook),
        lambda: owner.variables.remove("flag", runbook),
        lambda: owner.jobs.stop(other, runbook),
        lambda: owner.jobs.suspend(other, runbook),
    ]:
        with pytest.raises(NotOwner):
            write()
    assert store.dump() == before


def test_a_lapsed_lease_that_nobody_took_is_won_again(store):
    attempt = store.start()
    store.lapse(attempt.job)
    attempt.renew("")
    assert not store.jobs.refresh(attempt.job).lease_lapsed


def test_three_crashes_with_no_new_checkpoint_suspend_the_job(store, connect):
    job = crash(connect)
    crash(connect, job)
    crash(connect, job, checkpoint=True)
    assert store.jobs.refresh(crash(connect, job)).state is State.QUEUED
    job = store.jobs.refresh(crash(connect, job))
    assert job.state is State.SUSPENDED
    assert job.exception == "It crashed 3 times in a row without reaching a new checkpoint."
    assert store.resume(job).state is State.RUNNING


@pytest.mark.parametrize(("request_name", "state"), [("suspend", State.SUSPENDED), ("stop", State.STOPPED)])
def test_a_request_survives_a_crash(store, connect, request_name, state):
    owner = connect()
    job = getattr(store.jobs, request_name)(owner.start().job, store.actor)
    owner.die()
    job = store.jobs.refresh(job)
    assert job.state is state
    assert f"tester asked it to {request_name}" in job.reason


def test_a_crash_just_after_an_approval_gate_leaves_the_job_suspended(store, connect):
    owner = connect()
    attempt = owner.start()
    attempt.save([], BASE, "At the gate.")
    owner.die()
    assert store.jobs.refresh(attempt.job).state is State.SUSPENDED


def test_a_stop_beats_completion(store):
    attempt = store.start()
    store.jobs.stop(attempt.job, store.actor)
    assert attempt.finish(State.COMPLETED, "").state is State.STOPPED


def test_stopping_a_job_whose_owner_is_silent_needs_no_answer(store):
    job = store.start().job
    store.lapse(job)
    assert store.jobs.stop(job, store.actor).state is State.STOPPED


def test_orders_last_through_crashes_until_the_next_checkpoint(store, connect):
    job = crash(connect, suspended(store), label="east", repairs={"Server": "web02", "Port": "80"})
    crash(connect, job, repairs={"port": "443"})
    orders = store.jobs.plan_resume(store.jobs.refresh(job), None, {}).orders
    assert orders == ("east", {"Server": "web02", "port": "443"})
    crash(connect, job, checkpoint=True)
    assert store.jobs.load(job).orders == (None, {})
    repairs = [event.text for event in store.jobs.history(job) if event.kind == "repair"]
    assert repairs == [f"${name} was given a new value." for name in ("Server", "Port", "port")]


def test_any_message_can_be_a_reason(store):
    job = store.start().finish(State.FAILED, "nul \0 half \ud83d " + "x" * 10**6, exception=True)
    reason = store.jobs.refresh(job).reason
    assert reason.startswith(r"nul \0 half \ud83d x") and len(reason) < 5000
