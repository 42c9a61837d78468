"""Today's processes, when a later release upgrades the database under them."""

import json

import pytest
from sqlalchemy import text

from interpreter.host import Snapshot
from runtime.database import connection
from runtime.errors import Outdated, Refused
from runtime.installation import Installation
from runtime.jobs.attempts import Attempt, Lease
from runtime.jobs.ledger import Ledger
from tests.service.driver import WAIT_FOR


def upgrade(service):
    service.installation.database.query(text("UPDATE alembic_version SET version_num = '9999'"))


def test_nothing_more_is_written(service):
    variables = service.installation.variables
    variables.set("Before", b"1", service.user)
    upgrade(service)
    with pytest.raises(Outdated, match=r"newer release.*9999"):
        variables.set("After", b"2", service.user)
    with pytest.raises(Outdated):  # This one's write is held back until its commit.
        variables.remove("Before", service.user)
    assert [variable.name for variable in variables.all()] == ["Before"]


def test_no_checkpoint_is_stored(service):
    service.publish("workflow Main { }")
    service.queue()
    installation = service.installation
    with installation.database:
        [saved] = installation.queue.take(installation.queue.next_for("w1", 1), service.user, "w1")
    attempt = Attempt(Ledger(installation.database, service.user), saved, Lease(60))
    upgrade(service)
    with pytest.raises(Outdated):
        attempt.save([], Snapshot(b"base", True))
    assert service.jobs.refresh(saved.job).checkpoint == 0


def test_a_worker_takes_no_more_and_says_why(service):
    service.publish("workflow Main { 'ran' }")
    job = service.queue()
    database = service.installation.database
    database.query(text("UPDATE jobs SET pinned_to = 'nobody'"))
    process = service.start("worker")
    assert json.loads(process.stderr.readline())["event"] == "worker.started"
    upgrade(service)
    database.query(text("UPDATE jobs SET pinned_to = ''"))
    said = service.finish(process, status=2).stderr
    assert "worker.outdated" in said
    assert "Upgrade smaflow to use it" in said
    assert service.see(job).attempt == 0


def test_a_later_release_waits_until_the_workers_have_no_job(service, monkeypatch):
    service.publish(f"workflow Main {{ {WAIT_FOR('go')} }}")
    service.worker()
    job = service.when(service.queue(), "Running")
    with monkeypatch.context() as later:
        later.setattr(connection, "SCHEMA_VERSION", "9999")
        with pytest.raises(Refused, match=f"still running job {job.id}, as worker w1"):
            _ = Installation(service.installation.settings).jobs
    service.touch("go")
    assert service.when(job, "Completed").attempt == 1
