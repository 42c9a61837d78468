import pytest

from grammar.source import Source
from runtime.attempts import Attempt
from runtime.installation import Installation
from runtime.model import Actor
from runtime.saved import Inputs
from runtime.settings import Settings
from tests.cli.driver import home, migrated_home  # noqa: F401


class Store:
    """One process's view of an installation, with the steps that most tests share."""

    actor = Actor("tester")

    def __init__(self, settings):
        self.installation = Installation(settings)
        self.jobs = self.installation.jobs
        self.variables = self.installation.variables

    def submit(self, text="workflow Main {}", parameters=b"arguments"):
        inputs = Inputs([Source("main.ps1", text)], "Main", "/", parameters)
        return self.jobs.submit("Main", inputs, self.actor, foreground=True)

    def start(self, **inputs):
        return Attempt(self.jobs, self.submit(**inputs), self.actor)

    def resume(self, job, label=None, repairs=None, note=None):
        plan = self.jobs.plan_resume(self.jobs.refresh(job), label, repairs or {})
        return Attempt(self.jobs, self.jobs.resume(plan, self.actor, repairs or (), note), self.actor)

    def die(self):
        """Lose the presence lock as a killed process does, and tidy nothing."""
        self.jobs._presence.release()

    def lapse(self, job):
        self.sql("UPDATE jobs SET lease_until = 1 WHERE number = ?", job.number)

    def sql(self, statement, *values):
        return self.jobs.database._fetch(statement, values)

    def dump(self):
        return list(self.jobs.database._connection.iterdump())


@pytest.fixture
def connect(home):  # noqa: F811
    stores = []

    def connect(lease_seconds=15):
        stores.append(Store(Settings(home, lease_seconds=lease_seconds)))
        return stores[-1]

    yield connect
    for store in stores:
        store.installation.__exit__()


@pytest.fixture
def store(connect):
    return connect()
