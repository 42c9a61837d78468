"""What only a server can do to its clients: go away, at any moment."""

import socket
import threading
from contextlib import suppress

import pytest

from interpreter.host import Snapshot
from runtime.errors import Interrupted, StoreError
from runtime.installation import Installation
from runtime.settings import Settings
from runtime.statements import STATEMENTS
from tests.cli.driver import until
from tests.databases import postgresql_only
from tests.runtime.conftest import Store
from tests.runtime.test_database import open_elsewhere

pytestmark = postgresql_only


class Relay:
    """Stands between a client and the test's server, and cuts the line at the next commit."""

    def __init__(self, port):
        self.listener = socket.create_server(("127.0.0.1", 0))
        self.server_port = port
        self.cut = None
        self.delayed = []
        threading.Thread(target=self.accept, daemon=True).start()

    def accept(self):
        with suppress(OSError):
            while True:
                client, _ = self.listener.accept()
                server = socket.create_connection(("127.0.0.1", self.server_port))
                for ends in ((client, server), (server, client)):
                    threading.Thread(target=self.forward, args=ends, daemon=True).start()

    def forward(self, source, target):
        with suppress(OSError):
            while data := source.recv(1 << 20):
                is_commit = b"sign_receipt\0" in data  # Not every transaction ends with a COMMIT.
                if self.cut == "request" and is_commit:
                    self.cut = None
                    self.delayed.append(lambda: target.sendall(data))
                    return source.shutdown(socket.SHUT_RDWR)
                if self.cut == "answer" and is_commit:
                    self.cut = target
                elif self.cut is source:
                    self.cut = None
                    return target.shutdown(socket.SHUT_RDWR)
                target.sendall(data)
            target.shutdown(socket.SHUT_RDWR)
        return None


@pytest.fixture
def relayed(home, cluster, database_url):
    relay = Relay(cluster.port)
    url = database_url.replace(str(cluster.port), str(relay.listener.getsockname()[1]))
    store = Store(Settings(home, url, lease_seconds=2))
    with relay.listener, store.installation:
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
