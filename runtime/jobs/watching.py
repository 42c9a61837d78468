"""Waiting for a job, from any process."""

from __future__ import annotations

import math
import time
from collections.abc import Callable, Iterator

from runtime.jobs.output import Record
from runtime.jobs.store import Jobs
from runtime.model import Job

Sleep = Callable[[float], object]

_SHORTEST_PAUSE, _LONGEST_PAUSE = 0.005, 0.25


def watch(jobs: Jobs, job: Job, sleep: Sleep = time.sleep) -> Iterator[Job]:
    """Yield the job as it is, again and again, and for the last time when it is at rest."""
    pause = _SHORTEST_PAUSE
    while True:
        records, job = job.records, jobs.refresh(job)
        yield job
        if job.at_rest:
            return
        pause = _SHORTEST_PAUSE * 4 if job.records > records else min(pause * 1.3, _LONGEST_PAUSE)
        sleep(pause)


def wait(jobs: Jobs, job: Job, sleep: Sleep = time.sleep, deadline: float = math.inf) -> Job:
    """Return the job once it is at rest, or as it is when `time.monotonic` passes the deadline."""
    return next(seen for seen in watch(jobs, job, sleep) if seen.at_rest or time.monotonic() >= deadline)


def follow(jobs: Jobs, job: Job, superseded: bool = False, sleep: Sleep = time.sleep) -> Iterator[Record]:
    """Yield the job's output as it is stored, until the job comes to rest."""
    start = 0
    for seen in watch(jobs, job, sleep):
        if seen.records > start:
            for record in jobs.output(seen, superseded=superseded, start=start):
                start = record.place + 1
                yield record
