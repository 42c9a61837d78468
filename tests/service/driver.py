"""An installation with real workers, on each kind of database in turn."""

import json
import shutil
import signal
import subprocess
from contextlib import suppress

import psutil
import pytest

from cmdlets import CATALOG
from grammar.source import Source
from runtime import authoring, launching
from runtime.hosting import ServiceHost
from runtime.jobs.submitting import Terms
from tests.cli.driver import PATIENCE, Sma, until

LEASE = 1.5

# A job goes on when the test creates the file, so that no test depends on how long anything takes.
WAIT_FOR = "while (-not (Test-Path '{0}')) {{ Start-Sleep -Milliseconds 10 }}".format


def elsewhere(service, name):
    """The environment of a worker on another machine: it shares the database and the key, and nothing else."""
    service.installation.keys.require()
    home = service.home.with_name(f"home of {name}")
    shutil.copytree(service.home, home, dirs_exist_ok=True, ignore=shutil.ignore_patterns("smaflow.db*", "owners"))
    url = service.installation.settings.database_url or f"sqlite:///{service.home}/smaflow.db"
    return {"SMA_HOME": str(home), "SMA_DATABASE_URL": url, "SMA_LEASE_SECONDS": str(LEASE)}


def family(worker):
    with suppress(psutil.NoSuchProcess):
        if worker.process.poll() is None:
            supervisor = psutil.Process(worker.process.pid)
            return [supervisor, *supervisor.children(recursive=True)]
    return []


def send(processes, number):
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            process.send_signal(number)


class Worker:
    def __init__(self, process, log):
        self.process, self.log = process, log

    def events(self, name=None):
        lines = self.log.read_text().split("\n")[:-1]
        assert "Traceback (most recent call last):" not in lines, "\n".join(lines)
        return [event for event in map(json.loads, lines) if name in (None, event["event"])]

    def signal(self, number):
        self.process.send_signal(number)

    def kill(self):
        self.process.kill()
        self.process.wait()

    def drain(self):
        self.signal(signal.SIGTERM)
        assert self.process.wait(PATIENCE) == 0


class Service(Sma):
    def __init__(self, *arguments):
        super().__init__(*arguments)
        self.host = ServiceHost(self.installation)
        self.user = self.installation.user
        self.workers = []

    def worker(self, name="w1", slots=4, *, ready=True, **environment):
        log = self.folder.parent / f"worker-{len(self.workers)}.log"
        with open(log, "wb") as file:
            options = {"stdout": subprocess.DEVNULL, "stderr": file, "env": self.environment | environment}
            worker = Worker(self.start("worker", "--name", name, "--slots", slots, **options), log)
        self.workers.append(worker)
        if ready:
            until(lambda: worker.events("worker.started") or worker.process.poll() is not None)
        return worker

    def publish(self, text, name="Main.ps1", **changes):
        runbooks = self.installation.runbooks
        runbook = runbooks.save_draft(authoring.define(Source(name, text), CATALOG), self.user)
        runbook = authoring.publish(self.installation, CATALOG, runbook, self.user)
        return runbooks.configure(runbook, self.user, **changes) if changes else runbook

    def queue(self, name="Main", parameters=(), **terms):
        return launching.start(self.host, CATALOG, name, parameters, Terms(**terms))

    def configure(self, **settings):
        self.installation.configuration.change(settings, self.user)

    def see(self, job):
        """The job as it is now, saying why it waits."""
        return self.installation.workers.explain(self.jobs.refresh(job))

    def when(self, job, state, **fields):
        """Wait until the job is in this state, and return it."""

        def reached():
            seen = self.see(job)
            if seen.state == state and all(getattr(seen, name) == value for name, value in fields.items()):
                return seen
            assert seen.ended_at is None, seen
            return None

        return until(reached)

    def texts(self, job):
        return "".join(record.text for record in self.jobs.output(job)).splitlines()

    def touch(self, name):
        (self.folder / name).touch()

    def close(self):
        super().close()
        for worker in self.workers:
            worker.events()


@pytest.fixture
def service(home, database_url, tmp_path, tmp_path_factory):
    (tmp_path / "work").mkdir()
    driver = Service(home, tmp_path / "work", tmp_path_factory.getbasetemp() / "bytecode", database_url)
    yield driver
    driver.close()
