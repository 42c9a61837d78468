"""The people of the campaign. They start, approve, suspend, resume and stop jobs, and remember what they were told."""

import uuid
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from queue import SimpleQueue

from cmdlets import CATALOG
from runtime import launching
from runtime.errors import Interrupted, NotFound, Refused, StoreError, Unreadable
from runtime.hosting import ServiceHost
from runtime.installation import Installation
from runtime.jobs.submitting import Terms
from runtime.model import AT_GATE
from runtime.states import State
from tests.faults.judge import Order, judge, read_ledger, ticks
from tests.faults.runbooks import NOTE, RUNBOOKS

CONNECTIONS = 4


class Operators:
    def __init__(self, service, url, runbooks=RUNBOOKS):
        self.service = service
        self.orders = {}
        self.open = {}
        """The jobs that have not been seen to end, as they were last seen."""
        self.ledger = service.folder / "ledger"
        for name in runbooks:
            service.publish(f"{RUNBOOKS[name].text}\n{NOTE}", f"{name}.ps1")
        service.installation.keys.require()
        self._hosts = SimpleQueue()
        for _ in range(CONNECTIONS):
            installation = Installation(service.installation.settings._replace(database_url=url), patience=120)
            installation.keys.require()
            self._hosts.put(ServiceHost(installation))

    def close(self):
        while not self._hosts.empty():
            self._hosts.get().installation.__exit__()

    @contextmanager
    def _host(self):
        """A request that is refused or interrupted has, by the promise, changed nothing."""
        host = self._hosts.get()
        try:
            with suppress(Refused, Interrupted):
                yield host
        except StoreError as error:
            if "File too large" not in str(error):
                raise
        finally:
            self._hosts.put(host)

    def start(self, name):
        id = str(uuid.uuid4())
        (self.ledger / id).mkdir(parents=True)
        with self._host() as host:
            job = launching.start(host, CATALOG, name, (), Terms(id=id))
            self.orders[id], self.open[id] = Order(RUNBOOKS[name]), job

    def look(self):
        """Return the jobs that are suspended."""
        for job in list(self.open.values()):
            with self._host() as host:
                self.open[job.id] = job = host.installation.jobs.refresh(job)
                if job.ended_at is not None:
                    self.orders[job.id].seen_ended = ticks()
                    self.open.pop(job.id, None)
        return [job for job in self.open.values() if job.state is State.SUSPENDED]

    def resume(self, job):
        """It is an approval only if the job says that it waits for one."""
        order, label = self.orders[job.id], None
        with self._host() as host:
            job = host.installation.jobs.refresh(job)
            if job.awaits_approval or job.reason == AT_GATE:
                order.approvals.setdefault(job.checkpoint, ticks())
                waiting = order.shape.gates[list(order.approvals).index(job.checkpoint) :]
                label = waiting[0][0] if len(dict(waiting)) > 1 else None
            try:
                host.resume(job, label)
            except Unreadable:  # It is beyond help, as the judge will say.
                self.open.pop(job.id, None)

    def suspend(self, job):
        with self._host() as host:
            host.installation.jobs.suspend(job, host.actor)

    def stop(self, job):
        with self._host() as host:
            host.installation.jobs.stop(job, host.actor)
            self.orders[job.id].was_stopped = True

    def race(self, job, requests):
        with ThreadPoolExecutor(len(requests)) as threads:
            list(threads.map(lambda request: request(job), requests))

    def complaints(self):
        """Call it when nothing is running."""
        jobs = self.service.jobs
        for job in jobs.newest_first():
            if job.id not in self.orders:
                yield f"{job.id}: it was stored, though its submission was said to have failed"
        for id, order in self.orders.items():
            try:
                job = jobs.find(id)
            except NotFound:
                yield f"{id}: it was acknowledged, and is lost"
                continue
            facts = read_ledger(self.ledger / id), list(jobs.output(job, superseded=True)), jobs.history(job)
            yield from (f"{id} ({job.runbook_name}): {complaint}" for complaint in judge(order, job, *facts))
