"""Ways in which a job could be left waiting for ever, or unnoticed, or hold up the queue."""

import sqlite3

from interpreter.host import Stream
from runtime.jobs.dependencies import announce_endings
from runtime.jobs.ledger import Conclusion
from runtime.jobs.recovery import recover_lapsed
from runtime.states import State
from tests.databases import sqlite_only
from tests.runtime.test_job_host import BASE, DONE, hosted
from tests.runtime.test_queue import publish, queue, states


def test_damaged_output_does_not_stop_a_claim(store):
    job = queue(store)
    store.take()[0].save([(4, 0, "an error after the last checkpoint")])
    store.sql("UPDATE output SET batch = 'damaged'")
    store.lapse(job)
    recover_lapsed(store.database, "other")
    assert [turn.job.id for turn in store.take()] == [job.id]


def test_an_ending_is_stored_even_if_its_output_has_been(store):
    """A thread that the job left behind may get there first, as may a commit whose outcome was never learnt."""
    turn, records = store.start(), [(1, 0, "once")]
    parting = turn.parting(records, Conclusion(State.SUSPENDED))
    turn.save(records)
    assert [record.text for record in store.jobs.output(store.ledger.finish(parting))] == ["once"]


@sqlite_only
def test_a_record_larger_than_the_database_takes_is_stored_in_pieces(store):
    store.database._connection.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, 20_000_000)
    (host, _), text = hosted(store), "0123456789" * 2_100_000
    job = host.run(lambda: host.write(Stream.OUTPUT, text) or DONE, print)
    assert job.state is State.COMPLETED
    assert "".join(record.text for record in store.jobs.output(job)) == text


@sqlite_only
def test_a_checkpoint_that_cannot_be_stored_is_a_failure_and_not_a_request(store):
    store.database._connection.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, 10_000)
    host, _ = hosted(store)
    job = host.run(lambda: host.checkpoint(BASE._replace(data=bytes(20_000)), False), print)
    assert job.state is State.SUSPENDED and "cannot be used" in (job.exception or "")


def test_a_job_started_as_its_runbooks_limit_is_lifted_can_be_claimed(store):
    runbooks, runbook = store.installation.runbooks, publish(store, concurrency=1)
    bundle = runbooks.bundle("Main")
    runbooks.configure(runbook, store.actor, concurrency=None)
    runbooks.start(bundle, b"arguments", store.actor)
    assert len(store.take()) == 1


def test_a_job_may_name_a_prerequisite_twice(store):
    first = queue(store)
    second = queue(store, after=[first, first._replace(read_at=first.read_at + 1)])
    store.take()[0].finish(State.COMPLETED)
    announce_endings(store.database)
    assert states(store, second) == "Queued"
