"""Keeps a farm busy while faults strike it, several at a time, and then has every job judged."""

import random
import threading
import time
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from typing import NamedTuple

from runtime.states import State
from tests.faults.farm import Farm
from tests.faults.operators import Operators
from tests.faults.runbooks import RUNBOOKS
from tests.relay import Relay

# How often each kind is drawn. Those that take seconds are rarer.
ANYWHERE = {
    "kill_job_process": 20,
    "kill_job_processes_in_a_write": 8,
    "kill_worker": 2,
    "kill_worker_in_a_write": 3,
    "pause_past_the_lease": 8,
    "stall_in_a_write": 2,
    "skew_the_clock": 8,
    "change_the_deployment": 2,
    "race_requests": 25,
}
ON_SQLITE = ANYWHERE | {"fill_the_disk": 5, "lock_the_file": 5}
ON_POSTGRESQL = ANYWHERE | {
    "fill_the_disk": 1,
    "restart_the_database": 1,
    "cut_the_connections": 6,
    "lose_a_commit": 8,
    "lose_a_commits_answer": 8,
}
OF_THE_DATABASE = {"fill_the_disk", "lock_the_file", "restart_the_database"}
OF_A_CONNECTION = {"cut_the_connections", "lose_a_commit", "lose_a_commits_answer"}
NEVER_IN_THE_WAY = {"kill_job_process", "skew_the_clock", "change_the_deployment", "race_requests"}

FAULTS_AT_ONCE = 3
OPEN_JOBS = 14
STUCK_SECONDS = 90
"""For so long no fault has found a target, or no job has ended."""


class Result(NamedTuple):
    faults: Counter
    facts: Counter
    complaints: list[str]


class Campaign:
    def __init__(self, service, cluster, seed):
        self.service, self.cluster, self.chance = service, cluster, random.Random(seed)
        self.weights = ON_POSTGRESQL if cluster else ON_SQLITE
        self.faults = Counter()
        self._turns = defaultdict(threading.Lock)
        self._is_over = False

    def run(self, count, seconds=float("inf")):
        """Every kind strikes once, and the rest are drawn. The seed fixes the faults, but not their timing."""
        kinds = self.chance.choices(list(self.weights), self.weights.values(), k=max(0, count - len(self.weights)))
        plan = [(kind, random.Random(self.chance.random())) for kind in [*self.weights, *kinds]]
        with ExitStack() as stack:
            self.farm = stack.enter_context(closing(Farm(self.service, self.cluster, slots=4)))
            url = self.service.installation.settings.database_url
            if self.cluster:
                self.farm.relays["operators"] = Relay(self.cluster.port)
                url = self.farm.relays["operators"].route(url)
            self.operators = stack.enter_context(closing(Operators(self.service, url)))
            self._strike(plan, time.monotonic() + seconds)
            self._let_finish()
            return Result(self.faults, self._facts(), [*self.farm.complaints(), *self.operators.complaints()])

    def race_requests(self, name, chance):
        """Two or three at once, at a running job: often the one that is nearest to its end."""
        operators = self.operators
        if not (running := [job for job in list(operators.open.values()) if job.state is State.RUNNING]):
            return False
        nearest = min(running, key=lambda job: sum(RUNBOOKS[job.runbook_name].steps.values()) - job.checkpoint)
        requests = [operators.suspend, operators.resume, operators.stop]
        job = chance.choice([nearest, chance.choice(running)])
        operators.race(job, chance.choices(requests, [5, 5, 1], k=chance.choice([2, 3])))
        return True

    def _strike(self, plan, deadline):
        with ThreadPoolExecutor(FAULTS_AT_ONCE) as threads:
            try:
                pending = [threads.submit(self._inflict, *fault) for fault in plan]
                while pending and time.monotonic() < deadline and not any(self.farm.complaints()):
                    while len(self.operators.open) < OPEN_JOBS:
                        self.operators.start(self.chance.choice(list(RUNBOOKS)))
                    self._tend()
                    while pending and pending[0].done():
                        pending.pop(0).result()
            finally:
                self._is_over = True
                threads.shutdown(cancel_futures=True)

    def _inflict(self, kind, chance):
        fault = getattr(self, kind, None) or getattr(self.farm, kind)
        deadline = time.monotonic() + STUCK_SECONDS
        while not self._is_over:
            assert time.monotonic() < deadline, f"{kind} finds no target"
            time.sleep(chance.uniform(0, 0.2))
            name = chance.choice(list(self.farm.relays if kind in OF_A_CONNECTION else self.farm.names))
            turn = threading.Lock() if kind in NEVER_IN_THE_WAY else self._turns[kind in OF_THE_DATABASE or name]
            if turn.acquire(blocking=False):
                try:
                    if fault(name, chance):
                        self.faults[kind] += 1
                        return
                finally:
                    turn.release()

    def _tend(self):
        time.sleep(0.1)
        for job in self.operators.look():
            self.operators.resume(job)

    def _let_finish(self):
        left, since = None, 0
        while self.operators.open:
            if len(self.operators.open) != left:
                left, since = len(self.operators.open), time.monotonic()
            elif time.monotonic() > since + STUCK_SECONDS:
                return
            self._tend()

    def _facts(self):
        facts, jobs = Counter(), self.service.jobs
        for job in jobs.newest_first():
            facts.update({"jobs": 1, f"jobs {job.state}": 1, "attempts": job.attempt, "checkpoints": job.checkpoint})
            facts["approvals"] += len(self.operators.orders[job.id].approvals) if job.id in self.operators.orders else 0
            facts["superseded records"] += sum(record.superseded for record in jobs.output(job, superseded=True))
            for attempt in jobs.attempts(job):
                facts["attempts whose lease lapsed"] += attempt.reason.startswith("Its worker, ")
                facts["attempts that could not write"] += "cannot be used" in attempt.reason
        return facts
