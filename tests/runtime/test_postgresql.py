"""What only a server can do to its clients: go away, at any moment."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from interpreter.host import Snapshot
from runtime.errors import Interrupted, NotOwner, StoreError
from runtime.installation import Installation
from runtime.jobs.recovery import recover_lapsed
from runtime.settings import Settings
from runtime.statements import STATEMENTS
from tests.cli.driver import PATIENCE, until
from tests.databases import postgresql_only
from tests.relay import Relay
from tests.runtime.conftest import Store
from tests.runtime.test_database import open_elsewhere
from tests.runtime.test_queue import queue

pytestmark = postgresql_only


@pytest.fixture
def relayed(home, cluster, database_url):
    relay = Relay(cluster.port)
    store = Store(Settings(home, relay.route(database_url), lease_seconds=2))
    with closing(relay), store.installation:
        yield relay, store


def test_every_statement_can_be_planned(store):
    wire, compiled = store.database._connection.pgconn, store.database._statements
    complaints = {name: wire.prepare(b"", compiled[name].sql.encode()).error_message for name in STATEMENTS}
    assert {name: complaint for name, complaint in complaints.items() if complaint} == {}


@pytest.mark.parametrize("lost", ["request", "answer"])
def test_a_checkpoint_is_stored_once_whichever_half_of_its_commit_is_lost(relayed, lost):
    relay, store = relayed
    attempt = store.start()
    attempt.save([(1, 0, "one")], Snapshot(b"base", True))
    relay.cut = lost
    attempt.save([(1, 0, "two")], Snapshot(b"delta", False))
    assert relay.cut is None
    assert store.jobs.load(attempt.job).chunks == [b"base", b"delta"]
    assert [record.text for record in store.jobs.output(attempt.job)] == ["one", "two"]


@pytest.mark.parametrize("snapshot", [Snapshot(b"base", True), None])
def test_a_save_that_was_sent_again_changes_nothing_when_it_arrives_late(relayed, cluster, snapshot):
    relay, store = relayed
    attempt = store.start()
    attempt.save([(1, 0, "zero")], snapshot)
    relay.cut = "request"
    attempt.save([(1, 0, "one")], snapshot)
    attempt.save([(1, 0, "two")], snapshot)
    stored, refusals = store.jobs.load(attempt.job), (cluster.folder / "log").read_text().count("division by zero")
    relay.delayed[0]()
    until(lambda: (cluster.folder / "log").read_text().count("division by zero") > refusals)
    later = store.jobs.load(attempt.job)
    assert (later.job.records, later.job.checkpoint, later.chunks) == (3, stored.job.checkpoint, stored.chunks)
    assert [record.text for record in store.jobs.output(attempt.job)] == ["zero", "one", "two"]


def test_a_commit_that_was_reported_lost_cannot_arrive_later(relayed, cluster):
    relay, store = relayed
    store.submit()
    relay.cut = "request"
    with pytest.raises(Interrupted):
        store.submit()
    relay.delayed[0]()
    until(lambda: "no_commit_after_closing" in (cluster.folder / "log").read_text())
    assert len(list(store.jobs.newest_first())) == 1


def test_a_connection_that_died_while_idle_is_replaced_unnoticed(store, cluster):
    for use in (store.submit, lambda: list(store.jobs.newest_first())):
        cluster.sql(f"SELECT pg_terminate_backend({store.sql('SELECT pg_backend_pid()')[0][0]}, 30000)")
        assert use()


def test_an_owner_paused_inside_a_transaction_does_not_hold_its_job(connect):
    paused, other = connect(lease_seconds=0.1), connect()
    job = paused.start().job
    with pytest.raises(Interrupted), paused.database:
        paused.jobs.suspend(job, paused.actor)
        assert other.jobs.stop(job, other.actor).state in ("Stopping", "Stopped")
    assert "Suspending" not in [event.state for event in other.jobs.history(job)]


@pytest.mark.parametrize("taker", ["a worker", "a request"])
def test_an_owner_that_stalls_while_sending_a_checkpoint_does_not_hold_its_job(relayed, connect, taker):
    """The server's own timeout runs only between exchanges."""
    (relay, stalled), other = relayed, connect(lease_seconds=2)
    job = queue(stalled)
    [turn] = stalled.take()
    relay.cut = "stall"
    with ThreadPoolExecutor(2) as threads:
        saving = threads.submit(turn.save, [(1, 0, "lost")], Snapshot(b"base", True))
        try:
            until(lambda: relay.cut is None)
            if taker == "a worker":
                until(lambda: recover_lapsed(other.database, "other"))
            else:
                threads.submit(other.database.insist, other.jobs.stop, job, other.actor).result(PATIENCE)
        finally:
            relay.flowing.set()
        assert isinstance(saving.exception(), NotOwner)
    assert other.jobs.refresh(job).state in ("Queued", "Stopped")


def test_the_servers_default_timeouts_cannot_fail_a_checkpoint(cluster, database_url, connect):
    cluster.sql(f"ALTER DATABASE {database_url.rpartition('/')[2]} SET statement_timeout = '20s'")
    assert connect().sql("SHOW statement_timeout") == [("0",)]


def test_commits_are_synced_whatever_the_servers_default(cluster, database_url, connect):
    cluster.sql(f"ALTER DATABASE {database_url.rpartition('/')[2]} SET synchronous_commit = off")
    assert connect().sql("SHOW synchronous_commit") == [("on",)]


def test_a_nul_never_cuts_a_value_short(store):
    with pytest.raises(StoreError, match="NUL"):
        store.database.rows("find_runbook", key="before\0after")


def test_processes_that_start_together_migrate_once(cluster, database_url, tmp_path):
    url, before = cluster.url(cluster.create()), "print('ready', flush=True); sys.stdin.read()"
    processes = [open_elsewhere(tmp_path / "home", before, url=url) for _ in range(3)]
    assert [process.stdout.readline() for process in processes] == ["ready\n"] * 3
    for process in processes:
        process.stdin.close()
    for process in processes:
        with process:
            assert process.wait() == 0


def test_what_cannot_be_used_is_refused_at_once_and_untouched(cluster, database_url, home):
    cluster.sql("UPDATE alembic_version SET version_num = '9999'", database_url.rpartition("/")[2])
    cluster.sql("CREATE DATABASE latin ENCODING LATIN1 TEMPLATE template0")
    for url, complaint in [
        (database_url, "newer release"),
        (cluster.url("latin"), "encoding is not UTF8"),
        (cluster.url("missing").replace("sma@", "sma:hunter2@"), "does not exist"),
    ]:
        with pytest.raises(StoreError, match=complaint) as refusal:
            _ = Installation(Settings(home, url)).jobs
        assert "hunter2" not in str(refusal.value)
