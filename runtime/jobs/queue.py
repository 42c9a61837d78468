"""Claiming queued jobs."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress

from interpreter.host import Stream
from runtime.database import Database
from runtime.errors import Unreadable
from runtime.jobs.moves import move, step
from runtime.jobs.output import read_output
from runtime.jobs.presence import Presence
from runtime.jobs.saved import Saved, load_each
from runtime.keys import KeyRing
from runtime.model import Actor, Job
from runtime.states import Cause, State


class Queue:
    """Its methods belong inside a transaction."""

    def __init__(self, database: Database, keys: KeyRing, presence: Presence, lease_seconds: float) -> None:
        self._database = database
        self._keys = keys
        self._presence = presence
        self._lease_seconds = lease_seconds

    def next_for(self, worker: str, count: int, *, only_children: bool = False) -> list[Job]:
        """Lock the jobs that the worker may take next. Those that another is taking are passed over."""
        database, worker, room = self._database, worker.lower(), {"": count}

        def lock_in(lanes: Iterable[str]) -> list[Job]:
            asked = [
                {"worker": worker, "lane": lane, "pinned_to": pin, "count": places, "state": State.QUEUED}
                for lane in lanes
                if (places := min(room[lane], count)) > 0
                for pin in ("", worker)
            ]
            found = database.rows_each("lock_queued_children" if only_children else "lock_queued_jobs", asked)
            return [Job.from_row(row) for rows in found for row in rows]

        limited = database.rows_later("lock_limited_lanes")
        jobs = lock_in([""])
        if limits := dict(limited()):
            # Only a statement that begins after the locks are held sees every claim made before.
            running = dict(database.rows("count_running_by_lane"))
            room |= {lane: limit - running.get(lane, 0) for lane, limit in limits.items()}
            jobs += lock_in(limits)
        chosen = []
        for job in sorted(jobs, key=lambda job: job.queued_at):
            room[job.lane] -= 1
            if room[job.lane] >= 0:
                chosen.append(job)
        return chosen[:count]

    def take(self, jobs: Sequence[Job], actor: Actor, worker: str) -> list[Saved]:
        """Claim the locked jobs, and load them. One that cannot be read is suspended instead."""
        taken = []
        for job, saved in zip(jobs, load_each(self._database, self._keys, jobs) if jobs else (), strict=True):
            job = self.claim(job, actor, worker)
            if isinstance(saved, Unreadable):
                move(self._database, job._replace(cause=Cause.EXCEPTION), State.SUSPENDED, actor, str(saved))
            else:
                taken.append(saved._replace(job=job))
        return taken

    def claim(self, job: Job, actor: Actor, worker: str = "") -> Job:
        """Make this process the owner of a locked, queued job, with a new fencing token and a lease."""
        database, now = self._database, job.read_at
        job = self._supersede_output(job)._replace(
            attempt=job.attempt + 1,
            owner=self._presence.announce(),
            worker=worker,
            lease_until=now + self._lease_seconds,
            started_at=job.started_at or now,
        )
        job = move(database, step(database, job, State.STARTING, actor), State.RUNNING, actor)
        attempt = {"number": job.attempt, "actor": actor.name, "started_at": now, "checkpoint": job.checkpoint}
        database.write("add_attempt", {"job": job.number, **attempt})
        return job

    def _supersede_output(self, job: Job) -> Job:
        """What came after the checkpoint is about to be written again, so it no longer shows or counts."""
        if job.records == job.checkpointed_records:
            return job
        counted = read_output(self._database, job, job.checkpointed_records, (Stream.ERROR, Stream.WARNING))
        counts = Counter[Stream]()
        with suppress(Unreadable):  # A damaged record must not hold up the queue.
            counts.update(record.stream for record in counted)
        self._database.write("supersede_batches", {"slot": job.slot, "first": job.slot + job.checkpointed_records})
        return job._replace(errors=job.errors - counts[Stream.ERROR], warnings=job.warnings - counts[Stream.WARNING])
