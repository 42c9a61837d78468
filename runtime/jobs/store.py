"""Finding jobs, and the requests that people and runbooks make of them."""

from __future__ import annotations

import heapq
import re
import sys
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from interpreter.host import Stream
from runtime.database import Database
from runtime.errors import NotFound, Refused, StoreError, Unreadable
from runtime.fencing import check_actor
from runtime.jobs import dependencies, submitting
from runtime.jobs.moves import lock, move, read, record, wrong_state
from runtime.jobs.output import Record, read_output
from runtime.jobs.presence import Presence
from runtime.jobs.recovery import bury, bury_the_dead, recover
from runtime.jobs.saved import Inputs, Orders, Saved, load_each, store_orders
from runtime.jobs.submitting import NO_TERMS, Terms
from runtime.keys import KeyRing
from runtime.model import JOB_FILTERS, Actor, AttemptRecord, Event, EventKind, Job
from runtime.states import FINAL, OWNED, Cause, State

_FIRST_PAGE, _LARGEST_PAGE = 64, 1024


class Filter(NamedTuple):
    """Each part that is given narrows a list."""

    states: Collection[State] = ()
    runbooks: Collection[str] = ()
    """By name."""
    parent: int | None = None
    context_id: str | None = None
    before: int = sys.maxsize
    """A job's number, for going on from the last of a page."""


ALL = Filter()


class Jobs:
    """Whatever reads a job first settles it if its owner has died, so that no dead job is shown as running."""

    def __init__(self, database: Database, keys: KeyRing, presence: Presence) -> None:
        self.database = database
        self._keys = keys
        self._presence = presence

    def close(self) -> None:
        """This process will own no more jobs. If it still owns any, they count as crashed from now."""
        name = self._presence.release()
        with suppress(StoreError):  # Then the next process to read them settles them.
            if name is not None:
                bury(self.database, self._presence, name)

    # Reading

    def find(self, id_or_prefix: str) -> Job:
        """`ID:3` is the child of an array with the index 3."""
        parts = re.fullmatch(r"\{?([0-9a-f-]{1,36})\}?(?::([0-9]{1,9}))?", id_or_prefix.strip().lower())
        rows = self.database.rows("find_jobs", first=parts[1], last=parts[1] + "g") if parts else []
        if parts and parts[2] and len(rows) == 1:
            rows = self.database.rows("find_child", parent=rows[0][0], array_index=int(parts[2]))
        if not rows:
            raise NotFound(f"No job has the id '{id_or_prefix}'. 'sma job list' shows the ids.")
        if len(rows) > 1:
            raise NotFound(f"More than one job has an id that starts with '{id_or_prefix}'. Give more of it.")
        return self._settled(Job.from_row(rows[0]))

    def numbered(self, number: int) -> Job | None:
        """Another job's parent, or the job that started it, unless that has been purged."""
        return next(map(Job.from_row, self.database.rows("get_job", number=number)), None)

    def refresh(self, job: Job) -> Job:
        return self._settled(read(self.database, job))

    def settle(self) -> None:
        """For whoever is about to read many jobs."""
        bury_the_dead(self.database, self._presence, [owner for (owner,) in self.database.rows("list_owners")])

    def newest_first(self, wanted: Filter = ALL) -> Iterator[Job]:
        self.settle()
        lists = [
            self._pages(dict(zip(JOB_FILTERS, (state, name, wanted.parent, wanted.context_id), strict=True)), wanted)
            for state in set(wanted.states) or [None]
            for name in {name.lower() for name in wanted.runbooks} or [None]
            if name is None or name.isprintable()
        ]
        return heapq.merge(*lists, key=lambda job: job.number, reverse=True)

    def owned(self) -> list[Job]:
        return [Job.from_row(row) for row in self.database.rows("list_owned_jobs")]

    def summary(self, parent: Job) -> dict[State, int]:
        """How many of an array's children are in each state."""
        return dependencies.summarize(self.database, parent)

    def history(self, job: Job) -> list[Event]:
        rows = self.database.rows("list_events", job=job.number)
        return [Event(when, EventKind(kind), State(state), *rest) for when, kind, state, *rest in rows]

    def attempts(self, job: Job) -> list[AttemptRecord]:
        return [AttemptRecord(*row) for row in self.database.rows("list_attempts", job=job.number)]

    def load(self, job: Job) -> Saved:
        with self.database.snapshot():
            [saved] = load_each(self.database, self._keys, [read(self.database, job)])
        if isinstance(saved, Unreadable):
            raise saved
        return saved

    def output(
        self, job: Job, streams: Collection[Stream] = tuple(Stream), superseded: bool = False, start: int = 0
    ) -> Iterator[Record]:
        return read_output(self.database, job, start, streams, superseded)

    def _settled(self, job: Job) -> Job:
        if job.owner is not None and bury_the_dead(self.database, self._presence, [job.owner]):
            return read(self.database, job)
        return job

    def _pages(self, values: dict[str, Any], wanted: Filter) -> Iterator[Job]:
        values = {name: value for name, value in values.items() if value is not None}
        statement, before, count = " ".join(("list_jobs", *values)), wanted.before, _FIRST_PAGE
        if values.keys() == {"state", "folded_name"}:
            statement = "page_owned_jobs" if values["state"] in OWNED else "page_unowned_jobs"
        while True:
            rows = self.database.rows(statement, before=before, count=count, **values)
            yield from map(Job.from_row, rows)
            if len(rows) < count:
                return
            before, count = rows[-1][0], min(count * 4, _LARGEST_PAGE)

    # Requests

    def submit(self, job: Job, inputs: Inputs, actor: Actor, terms: Terms = NO_TERMS) -> Saved:
        """`job` comes from `Job.new`."""
        terms.check()
        if len(inputs.parameters) > submitting.MAX_PARAMETER_BYTES:
            raise Refused(f"A job's parameters hold {submitting.MAX_PARAMETER_BYTES >> 20} MiB at most. Pass a file.")
        waits = bool(terms.after or terms.after_each)
        with self.database:
            if waits or terms.id:
                self.database.exclude(dependencies.ACTIVITY)
            check_actor(self.database, actor)
            if terms.id and self.database.rows("find_jobs", first=terms.id, last=terms.id):
                raise Refused(f"A job with the id {terms.id} exists already. No other was started.")
            saved = submitting.submit(self.database, self._keys, job, inputs, actor, terms)
            if waits:
                dependencies.announce_endings(self.database)
                saved = saved._replace(job=read(self.database, saved.job))
        return saved

    def suspend(self, job: Job, actor: Actor) -> Job:
        """Ask the job to suspend at its next checkpoint."""
        with self.database:
            check_actor(self.database, actor)
            job = lock(self.database, job)
            reason = f"{actor.name} asked it to suspend."
            if job.state is State.QUEUED and job.attempt and not job.foreground:  # Its clients see it as Running.
                return move(self.database, job._replace(cause=Cause.REQUEST), State.SUSPENDED, actor, reason)
            if job.state is not State.RUNNING:
                raise wrong_state(job, "Only a running job can be suspended.")
            return move(self.database, job, State.SUSPENDING, actor, reason)

    def stop(self, job: Job, actor: Actor, note: str | None = None) -> Job:
        """End the job for good: at once if it has no owner to tell. An array's children are stopped with it."""
        reason = f"{actor.name} asked it to stop{f': {note}' if note else '.'}"
        with self.database:
            self.database.exclude(dependencies.ACTIVITY)
            check_actor(self.database, actor)
            job = lock(self.database, job)
            if not _can_stop(job):
                raise wrong_state(job, "There is nothing to stop.")
            # Those that run come last, since their workers wait for as long as their rows are locked.
            for statement in ("lock_waiting_children", "lock_unfinished_children") if job.array_size else ():
                for child in filter(_can_stop, map(Job.from_row, self.database.rows(statement, parent=job.number))):
                    self._stop(child, actor, reason)
            job = self._stop(job, actor, reason)
        dependencies.announce_some_endings(self.database)  # The workers see to the rest of a large array's.
        return job

    def _stop(self, job: Job, actor: Actor, reason: str) -> Job:
        if job.state not in OWNED:
            return move(self.database, job, State.STOPPED, actor, reason)
        if job.state is not State.STOPPING:
            job = move(self.database, job, State.STOPPING, actor, reason)
        return recover(self.database, job) if job.lease_lapsed else job

    def plan_resume(self, job: Job, label: str | None, repairs: Mapping[str, str]) -> Saved:
        """Load the job with the orders that a resume would carry out. Nothing changes before `resume`."""
        self._require_resumable(job)
        saved = self.load(job)
        _require_unmoved(saved.job, job)
        if label is None:
            label = saved.orders.label  # An interruption must not turn the release of one branch into that of all.
        replaced = {name.lower() for name in repairs}
        earlier = {name: value for name, value in saved.orders.repairs.items() if name.lower() not in replaced}
        return saved._replace(orders=Orders(label, {**earlier, **repairs}))

    def resume(
        self, plan: Saved, actor: Actor, repaired: Collection[str] = (), note: str | None = None, *, here: bool = False
    ) -> Saved:
        """Queue the job again, taking it from an owner whose lease has lapsed. Unless `here`, it is for the workers."""
        database = self.database
        with database:
            check_actor(database, actor)
            job = lock(database, plan.job)
            self._require_resumable(job)
            _require_unmoved(job, plan.job)
            if job.state in OWNED:
                job = recover(database, job)
            for name in repaired:  # The value may be a password, so only the name is on record.
                record(database, job, EventKind.REPAIR, actor, f"${name} was given a new value.")
            if note:
                record(database, job, EventKind.NOTE, actor, note)
            if job.state is State.QUEUED and job.foreground and not here:
                job = move(database, job, State.SUSPENDED, actor, "It was taken from its terminal.")
            if job.state is State.SUSPENDED:
                label = "" if plan.orders.label is None else f" with the label '{plan.orders.label}'"
                job = job._replace(cause=Cause.RESUME, foreground=here, ran=0)
                job = move(database, job, State.QUEUED, actor, f"Resumed{label}.")
            saved = plan._replace(job=job)
            store_orders(database, saved)
            return saved

    def _require_resumable(self, job: Job) -> None:
        if job.state in OWNED and job.state is not State.STOPPING:
            if not job.lease_lapsed:
                raise wrong_state(job, f"Its owner, {self.attempts(job)[-1].actor}, is alive and still holds it.")
        elif job.state in FINAL or not job.at_rest:
            raise wrong_state(job, "Only a suspended or interrupted job can be resumed.")


def _require_unmoved(job: Job, seen: Job) -> None:
    """Otherwise a resume that was meant for one approval gate could open the next."""
    if (job.attempt, job.checkpoint) != (seen.attempt, seen.checkpoint):
        raise Refused(f"Job {job.id} has moved on since it was read. Look at it again before resuming it.")


def _can_stop(job: Job) -> bool:
    return job.state not in FINAL and (job.state is not State.STOPPING or job.lease_lapsed)
