import threading

import pytest

from interpreter.host import Abort, Effect, Ending, Outcome, Snapshot, Stream
from runtime.errors import NotOwner
from runtime.foreground import tending
from runtime.hosting import NO_SCREEN
from runtime.job_host import JobHost
from runtime.jobs.watching import follow
from runtime.states import State
from tests.cli.driver import PATIENCE, until
from tests.databases import sqlite_only

BASE = Snapshot(b"base", True)
DONE = Outcome(Ending.COMPLETED)


class TendedHost(JobHost):
    def run(self, script, interrupt):
        with tending(self, self._attempt.lease.seconds):
            conclusion = self.carry_out(script, interrupt)
        return self._attempt._ledger.finish(self.part(conclusion))


def hosted(store):
    attempt = store.start()
    return TendedHost(store.installation, NO_SCREEN, attempt), attempt


def test_output_and_the_reason_for_a_wait_appear_without_a_checkpoint(store, connect):
    (host, attempt), jobs = hosted(store), connect().jobs

    def script():
        host.write(Stream.OUTPUT, "early\n")
        assert next(follow(jobs, attempt.job)).text == "early\n"
        host.waiting("Waiting for the branch at line 7.")
        until(lambda: jobs.refresh(attempt.job).explanation == "Waiting for the branch at line 7.")
        host.waiting(None)
        until(lambda: jobs.refresh(attempt.job).explanation == "")
        return DONE

    assert host.run(script, print).state is State.COMPLETED


def test_a_flood_of_output_is_stored_as_it_comes(store):
    host, attempt = hosted(store)
    for number in range(20_000):
        host.write(Stream.OUTPUT, f"{number}\n")
    assert store.jobs.refresh(attempt.job).records > 15_000
    job = host.run(lambda: DONE, print)
    assert [int(record.text) for record in store.jobs.output(job)] == list(range(20_000))


def test_a_suspend_request_lands_at_the_next_checkpoint(store):
    host, attempt = hosted(store)
    assert host.checkpoint(BASE, False) is False
    store.jobs.suspend(attempt.job, store.actor)
    host.admit(Effect.FILE, "still allowed")
    assert host.checkpoint(Snapshot(b"delta", False), False) is True
    job = host.run(lambda: Outcome(Ending.SUSPENDED), print)
    assert (job.state, job.exception) == (State.SUSPENDED, None)
    assert store.jobs.history(job)[-2].text == "tester asked it to suspend."
    assert store.jobs.load(job).chunks == [b"base", b"delta"]


def test_a_stop_interrupts_a_script_that_calls_nothing(store):
    (host, attempt), interrupted = hosted(store), threading.Event()

    def script():
        store.jobs.stop(attempt.job, store.actor)
        assert interrupted.wait(PATIENCE)
        host.admit(Effect.MAIL, "too late")
        pytest.fail("the gate let an effect through")

    assert host.run(script, lambda abort: interrupted.set()).state is State.STOPPED


def test_the_lease_is_renewed_while_the_script_is_silent(connect):
    store = connect(lease_seconds=0.1)
    host, attempt = hosted(store)

    def script():
        until(lambda: store.jobs.refresh(attempt.job).lease_until > attempt.job.lease_until + 0.2)
        return DONE

    assert host.run(script, print).state is State.COMPLETED


def test_the_gate_shuts_on_a_lapsed_lease_before_the_keeper_has_noticed(store, connect):
    host, attempt = hosted(connect(lease_seconds=0.1))
    until(lambda: store.jobs.refresh(attempt.job).lease_lapsed)
    store.resume(attempt.job)
    with pytest.raises(Abort, match="lease on the job lapsed"):
        host.admit(Effect.MAIL, "a customer")
    with pytest.raises(NotOwner):
        host.run(lambda: DONE, print)
    assert store.jobs.refresh(attempt.job).state is State.RUNNING


@sqlite_only
def test_the_gate_asks_the_database_nothing_while_the_lease_is_fresh(store):
    host, _ = hosted(store)
    statements = []
    store.jobs.database._connection.set_trace_callback(statements.append)
    host.admit(Effect.FILE, "a file")
    assert statements == []


def test_no_checkpoint_is_taken_after_a_cut_off(store):
    host, _ = hosted(store)

    def script():
        host.checkpoint(BASE, False)
        host.cut_off("Cut off.")
        host.checkpoint(Snapshot(b"past a killed program", False), False)

    job = host.run(script, lambda abort: None)
    assert (job.state, job.reason, store.jobs.load(job).chunks) == (State.SUSPENDED, "Cut off.", [b"base"])


@sqlite_only
def test_a_failed_checkpoint_suspends_the_job_at_the_one_before(store):
    host, _ = hosted(store)

    def script():
        host.checkpoint(BASE, False)
        store.sql("PRAGMA max_page_count = 1")
        host.checkpoint(Snapshot(bytes(1 << 20), True), False)

    job = host.run(script, lambda abort: None)
    assert (job.state, store.jobs.load(job).chunks) == (State.SUSPENDED, [b"base"])
    assert "disk is full" in job.reason
