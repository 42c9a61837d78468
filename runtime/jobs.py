"""Jobs in the store: finding them, and every change of state."""

from __future__ import annotations

import re
import sys
import time
import uuid
from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from typing import Any

from interpreter.host import Stream
from runtime import saved as saving
from runtime.database import Database
from runtime.errors import NotFound, Refused, StoreError
from runtime.fencing import check_actor
from runtime.keys import KeyRing
from runtime.model import Actor, AttemptRecord, Event, EventKind, Job
from runtime.output import Record, read_output
from runtime.presence import Presence
from runtime.saved import Inputs, Orders, Saved
from runtime.states import FINAL, OWNED, TRANSITIONS, Cause, State

MAX_CRASHES = 3
MAX_REASON_LENGTH = 4000
POLL_SECONDS = 0.05
_RECOVERY = Actor("smaflow")


class Jobs:
    """Whatever reads a job first settles it if its owner has died, so that no dead job is shown as running."""

    def __init__(self, database: Database, keys: KeyRing, presence: Presence, lease_seconds: float) -> None:
        self.database = database
        self.lease_seconds = lease_seconds
        self._keys = keys
        self._presence = presence

    def close(self) -> None:
        """This process will own no more jobs. If it still owns any, they count as crashed from now."""
        name = self._presence.release()
        with suppress(StoreError):  # Then the next process to read them settles them.
            if name is not None:
                self._bury(name)

    # Reading

    def find(self, id_or_prefix: str) -> Job:
        prefix = id_or_prefix.strip().strip("{}").lower()
        is_id = re.fullmatch(r"[0-9a-f-]{1,36}", prefix)
        rows = self.database.rows("find_jobs", first=prefix, last=prefix + "g") if is_id else []
        if not rows:
            raise NotFound(f"No job has the id '{id_or_prefix}'. 'sma job list' shows the ids.")
        if len(rows) > 1:
            raise NotFound(f"More than one job has an id that starts with '{id_or_prefix}'. Give more of it.")
        return self.refresh(_job(rows[0]))

    def refresh(self, job: Job) -> Job:
        job = self._read(job)
        if job.owner is None or not self._presence.is_dead(job.owner):
            return job
        self._bury(job.owner)
        return self._read(job)

    def newest_first(self) -> Iterator[Job]:
        for owner in {job.owner for job in self.owned()}:
            if owner is not None and self._presence.is_dead(owner):
                self._bury(owner)
        before = sys.maxsize
        while rows := self.database.rows("list_jobs", before=before):
            yield from map(_job, rows)
            before = rows[-1][0]

    def owned(self) -> list[Job]:
        return [_job(row) for row in self.database.rows("list_owned_jobs")]

    def history(self, job: Job) -> list[Event]:
        rows = self.database.rows("list_events", job=job.number)
        return [Event(when, EventKind(kind), State(state), *rest) for when, kind, state, *rest in rows]

    def attempts(self, job: Job) -> list[AttemptRecord]:
        return [AttemptRecord(*row) for row in self.database.rows("list_attempts", job=job.number)]

    def load(self, job: Job) -> Saved:
        with self.database.snapshot():
            return saving.load(self.database, self._keys, self._read(job))

    def output(
        self, job: Job, streams: Collection[Stream] = tuple(Stream), superseded: bool = False
    ) -> Iterator[Record]:
        return read_output(self.database, job, 0, streams, superseded)

    def follow(self, job: Job, superseded: bool = False) -> Iterator[Record]:
        """Yield the job's output as it is stored, until the job comes to rest."""
        start = 0
        while True:
            job = self.refresh(job)
            if job.records > start:
                for record in read_output(self.database, job, start, superseded=superseded):
                    start = record.place + 1
                    yield record
            if job.at_rest:
                return
            time.sleep(POLL_SECONDS)

    def wait(self, job: Job) -> Job:
        """Return the job once it is at rest."""
        while not (job := self.refresh(job)).at_rest:
            time.sleep(POLL_SECONDS)
        return job

    # Requests

    def submit(self, runbook_name: str, inputs: Inputs, actor: Actor, *, foreground: bool) -> Saved:
        with self.database:
            check_actor(self.database, actor)
            [(now,)] = self.database.rows("now")
            fields: dict[str, Any] = {
                **dict.fromkeys(Job._fields, 0),
                **dict.fromkeys(("exit_code", "owner", "lease_until", "started_at", "ended_at")),
                **dict.fromkeys(("created_at", "modified_at", "read_at"), now),
                "id": str(uuid.uuid4()),
                "runbook_name": runbook_name,
                "foreground": foreground,
                "state": State.SUBMITTED,
                "cause": Cause.SUBMISSION,
                "reason": "",
                "waiting": "",
            }
            [(fields["number"],)] = self.database.rows("add_job", **fields)
            job = Job(**fields)
            self._record(job, EventKind.STATE, actor, "")
            return saving.pin(self.database, self._keys, self.move(job, State.QUEUED, actor), inputs)

    def suspend(self, job: Job, actor: Actor) -> Job:
        """Ask the job to suspend at its next checkpoint."""
        with self.database:
            check_actor(self.database, actor)
            job = self.lock(job)
            if job.state is not State.RUNNING:
                raise _wrong_state(job, "Only a running job can be suspended.")
            return self.move(job, State.SUSPENDING, actor, f"{actor.name} asked it to suspend.")

    def stop(self, job: Job, actor: Actor) -> Job:
        """End the job for good: at once if it has no owner to tell."""
        with self.database:
            check_actor(self.database, actor)
            job = self.lock(job)
            if job.state in FINAL or (job.state is State.STOPPING and not job.lease_lapsed):
                raise _wrong_state(job, "There is nothing to stop.")
            reason = f"{actor.name} asked it to stop."
            if job.state not in OWNED:
                return self.move(job, State.STOPPED, actor, reason)
            if job.state is not State.STOPPING:
                job = self.move(job, State.STOPPING, actor, reason)
            return self._recover(job) if job.lease_lapsed else job

    def plan_resume(self, job: Job, label: str | None, repairs: Mapping[str, str]) -> Saved:
        """Load the job with the orders that a resume would carry out. Nothing changes before `resume`."""
        self._require_resumable(job)
        saved = self.load(job)
        if label is None and saved.job.state is not State.SUSPENDED:
            label = saved.orders.label  # A crash must not turn the release of one branch into the release of all.
        replaced = {name.lower() for name in repairs}
        earlier = {name: value for name, value in saved.orders.repairs.items() if name.lower() not in replaced}
        return saved._replace(orders=Orders(label, {**earlier, **repairs}))

    def resume(self, plan: Saved, actor: Actor, repaired: Collection[str] = (), note: str | None = None) -> Saved:
        """Queue the job again, taking it from an owner whose lease has lapsed."""
        with self.database:
            check_actor(self.database, actor)
            job = self.lock(plan.job)
            self._require_resumable(job)
            if (job.attempt, job.checkpoint) != (plan.job.attempt, plan.job.checkpoint):
                raise Refused(f"Job {job.id} has moved on since it was read. Look at it again before resuming it.")
            if job.state in OWNED:
                job = self._recover(job)
            for name in repaired:  # The value may be a password, so only the name is on record.
                self._record(job, EventKind.REPAIR, actor, f"${name} was given a new value.")
            if note:
                self._record(job, EventKind.NOTE, actor, note)
            if job.state is State.SUSPENDED:
                label = "" if plan.orders.label is None else f" with the label '{plan.orders.label}'"
                job = self.move(job._replace(cause=Cause.RESUME), State.QUEUED, actor, f"Resumed{label}.")
            saved = plan._replace(job=job)
            saving.store_orders(self.database, saved)
            return saved

    def claim(self, job: Job, actor: Actor) -> Job:
        """Make this process the owner of a queued job, with a new fencing token and a lease."""
        owner = self._presence.announce()
        with self.database:
            job = self._supersede_output(self.lock(job))
            now = job.read_at
            job = job._replace(attempt=job.attempt + 1, owner=owner, lease_until=now + self.lease_seconds)
            job = self.move(job._replace(started_at=job.started_at or now), State.STARTING, actor)
            attempt = {"job": job.number, "number": job.attempt, "actor": actor.name, "started_at": now}
            self.database.write("add_attempt", attempt)
            return job

    # Changing state

    def lock(self, job: Job) -> Job:
        """Read the job afresh, to change it in this transaction."""
        return self._read(job, "lock_job")

    def move(self, job: Job, state: State, actor: Actor, reason: str = "") -> Job:
        """The only way that a state changes. `job` comes from `lock`, and its other changes are saved too."""
        if state not in TRANSITIONS[job.state]:
            raise _wrong_state(job, f"From there it cannot become {state}.")
        now, reason = job.read_at, storable(reason)
        if job.state in OWNED and state not in OWNED:
            ending = {"job": job.number, "number": job.attempt, "ended_at": now, "reason": reason or f"{state}."}
            self.database.write("end_attempt", ending)
            job = job._replace(owner=None, lease_until=None, waiting="")
        if state in FINAL:
            saving.discard(self.database, job)
            job = job._replace(ended_at=now)
        job = job._replace(state=state, reason=reason, modified_at=now)
        self.database.write("save_job", job._asdict())
        self._record(job, EventKind.STATE, actor, reason)
        return job

    def _supersede_output(self, job: Job) -> Job:
        """What came after the checkpoint is about to be written again, so it no longer shows or counts."""
        if job.records == job.checkpointed_records:
            return job
        counted = read_output(self.database, job, job.checkpointed_records, (Stream.ERROR, Stream.WARNING))
        counts = Counter(record.stream for record in counted)
        self.database.write("supersede_batches", {"slot": job.slot, "first": job.slot + job.checkpointed_records})
        return job._replace(errors=job.errors - counts[Stream.ERROR], warnings=job.warnings - counts[Stream.WARNING])

    def _bury(self, owner: str) -> None:
        for job in self.owned():
            if job.owner == owner:
                with self.database:
                    job = self.lock(job)
                    if job.owner == owner:
                        self._recover(job)
        self._presence.forget(owner)

    def _recover(self, job: Job) -> Job:
        """Take the job from an owner that is dead or silent, carrying out any request that it had not."""
        if job.state is State.STOPPING:
            return self.move(job, State.STOPPED, _RECOVERY, job.reason)
        job = job._replace(crashes=job.crashes + 1, cause=Cause.REQUEST)
        if job.state is State.SUSPENDING:
            return self.move(job, State.SUSPENDED, _RECOVERY, f"{job.reason} Its process then ended.")
        job = job._replace(cause=Cause.CRASH)
        if job.crashes >= MAX_CRASHES and job.state is State.RUNNING:
            reason = f"It crashed {job.crashes} times in a row without reaching a new checkpoint."
            return self.move(job, State.SUSPENDED, _RECOVERY, reason)
        return self.move(job, State.QUEUED, _RECOVERY, "Its process died or stopped answering.")

    def _require_resumable(self, job: Job) -> None:
        if job.state in OWNED and job.state is not State.STOPPING:
            if not job.lease_lapsed:
                raise _wrong_state(job, f"Its owner, {self.attempts(job)[-1].actor}, is alive and still holds it.")
        elif job.state in FINAL or not job.at_rest:
            raise _wrong_state(job, "Only a suspended or interrupted job can be resumed.")

    def _read(self, job: Job, statement: str = "get_job") -> Job:
        rows = self.database.rows(statement, number=job.number)
        if not rows:
            raise NotFound(f"Job {job.id} has been deleted.")
        return _job(rows[0])

    def _record(self, job: Job, kind: EventKind, actor: Actor, text: str) -> None:
        event = Event(job.read_at, kind, job.state, job.attempt, actor.name, storable(text))
        self.database.write("add_event", {"job": job.number, **event._asdict()})


def _job(row: tuple[Any, ...]) -> Job:
    number, id, runbook_name, foreground, state, cause, *rest = row
    return Job(number, id, runbook_name, bool(foreground), State(state), Cause(cause), *rest)


def _wrong_state(job: Job, why: str) -> Refused:
    return Refused(f"Job {job.id} is {job.state}. {why}")


def storable(text: str) -> str:
    """An exception's message may be of any length, and hold what a text column cannot."""
    if len(text) > MAX_REASON_LENGTH:
        text = text[: MAX_REASON_LENGTH - 3] + "..."
    return text.replace("\0", "\\0").encode(errors="backslashreplace").decode()
