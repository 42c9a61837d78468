import pytest
from sqlalchemy import text

from grammar.source import Source
from runtime import schema
from runtime.installation import Installation
from runtime.jobs.attempts import Attempt, Lease
from runtime.jobs.ledger import Conclusion, Ledger
from runtime.jobs.saved import Inputs
from runtime.model import Actor, Job
from runtime.settings import Settings
from runtime.states import Cause


class Turn(Attempt):
    def finish(self, state, reason="", exception=False):
        cause = Cause.EXCEPTION if exception else Cause.REQUEST
        return self._ledger.finish(self.parting([], Conclusion(state, reason, cause)))


class Store:
    """One process's view of an installation, with the steps that most tests share."""

    actor = Actor("tester")

    def __init__(self, settings):
        self.installation = Installation(settings)
        self.database = self.installation.database
        self.jobs = self.installation.jobs
        self.variables = self.installation.variables
        self.ledger = Ledger(self.database, self.actor)

    def submit(self, text="workflow Main {}", parameters=b"arguments"):
        inputs = Inputs([Source("main.ps1", text)], "Main", "/", parameters)
        return self.jobs.submit(Job.new("Main", foreground=True), inputs, self.actor)

    def start(self, **inputs):
        return self._claim(self.submit(**inputs))

    def resume(self, job, label=None, repairs=None, note=None):
        plan = self.jobs.plan_resume(self.jobs.refresh(job), label, repairs or {})
        return self._claim(self.jobs.resume(plan, self.actor, repairs or (), note, here=True))

    def take(self, count=1, worker="w1", **options):
        """Claim jobs as a worker does."""
        queue, lease = self.installation.queue, Lease(self.installation.settings.lease_seconds)
        with self.database:
            taken = queue.take(queue.next_for(worker, count, **options), self.actor, worker)
        return [Turn(self.ledger, saved, lease) for saved in taken]

    def _claim(self, saved):
        lease = Lease(self.installation.settings.lease_seconds)
        with self.database:
            return Turn(self.ledger, saved._replace(job=self.installation.queue.claim(saved.job, self.actor)), lease)

    def die(self):
        """Lose the presence lock as a killed process does, and tidy nothing."""
        self.installation.presence.release()

    def lapse(self, job):
        self.sql(f"UPDATE jobs SET lease_until = 1 WHERE number = {job.number}")

    def sql(self, statement):
        return self.database.query(text(statement))

    def dump(self):
        tables = schema.metadata.tables.keys() - {"receipts"}
        return {table: sorted(map(repr, self.sql(f"SELECT * FROM {table}"))) for table in tables}


@pytest.fixture
def connect(home, database_url):
    stores = []

    def connect(lease_seconds=15):
        stores.append(Store(Settings(home, database_url, lease_seconds)))
        return stores[-1]

    yield connect
    for store in stores:
        store.installation.__exit__()


@pytest.fixture
def store(connect):
    return connect()
