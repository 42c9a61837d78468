"""Schedules in the store, and their links to runbooks. Names ignore case."""

from __future__ import annotations

import uuid
from typing import TypedDict, Unpack

from runtime.database import Database
from runtime.errors import Conflict, NotFound, Refused
from runtime.fencing import check_actor
from runtime.jobs.submitting import MAX_PARAMETER_BYTES
from runtime.keys import KeyRing
from runtime.model import Actor, Runbook
from runtime.runbooks import hold
from runtime.schedules.model import DEFAULT_CATCH_UP_MINUTES, Link, Outcome, Run, Schedule
from runtime.schedules.timing import Timing
from runtime.texts import is_storable

MAX_NAME_LENGTH = 128
MAX_DESCRIPTION_LENGTH = 512
MAX_CATCH_UP_MINUTES = 366 * 24 * 60


class Changes(TypedDict, total=False):
    timing: Timing
    description: str
    enabled: bool
    allow_overlap: bool
    catch_up_minutes: int


class Schedules:
    def __init__(self, database: Database, keys: KeyRing) -> None:
        self._database = database
        self._keys = keys

    # Reading

    def all(self) -> list[Schedule]:
        return list(map(Schedule.from_row, self._database.rows("list_schedules")))

    def get(self, name_or_id: str) -> Schedule | None:
        rows = self._database.rows("find_schedule", key=name_or_id.lower()) if name_or_id.isprintable() else []
        return Schedule.from_row(rows[0]) if rows else None

    def find(self, name_or_id: str) -> Schedule:
        if (schedule := self.get(name_or_id)) is None:
            from interpreter.errors import nearest

            hint = nearest(name_or_id, (each.name for each in self.all())) or " 'sma schedule list' shows them."
            raise NotFound(f"There is no schedule named '{name_or_id}'.{hint}")
        return schedule

    def links(self, schedule: Schedule | None = None, runbook: Runbook | None = None) -> list[Link]:
        """All of them, or only those of the schedule or runbook."""
        wanted = {key: each.id for key, each in (("schedule_id", schedule), ("runbook_id", runbook)) if each}
        return [Link(*row) for row in self._database.rows(" ".join(("list_links", *wanted)), **wanted)]

    def get_link(self, id: str) -> Link | None:
        """The link behind a job's `context_id`, unless it has been removed."""
        rows = self._database.rows("get_link", id=id.lower()) if id.isprintable() else []
        return Link(*rows[0]) if rows else None

    def parameters(self, link: Link) -> bytes:
        """As `launching.encode_parameters` made them."""
        subject = f"The link of '{link.runbook_name}' to the schedule '{link.schedule_name}'"
        if not (rows := self._database.rows("get_link_parameters", id=link.id)):
            raise NotFound(f"{subject} has been removed.")
        return self._keys.open(rows[0][0], _purpose(link.id), subject)

    def history(self, schedule: Schedule, count: int = 50) -> list[Run]:
        """Newest first."""
        rows = self._database.rows("list_runs", schedule_id=schedule.id, count=count)
        return [Run(due_at, handled_at, Outcome(outcome), *rest) for due_at, handled_at, outcome, *rest in rows]

    # Changing

    def save(
        self, name: str, actor: Actor, *, replace: bool = True, expired: bool = False, **changes: Unpack[Changes]
    ) -> Schedule:
        """Change a schedule, or create it if there is a timing. `expired` allows one with no occurrence left."""
        _check(name, changes)
        database = self._database
        with database:
            database.exclude(f"schedule {name.lower()}")
            check_actor(database, actor)
            old = self.get(name) if "timing" in changes else self.find(name)
            if old is None:
                defaults = ("", True, False, DEFAULT_CATCH_UP_MINUTES, None, None, 0, "", 0, 0)
                new = Schedule(str(uuid.uuid4()), name, *defaults, changes["timing"])._replace(**changes)
            elif replace:
                old = self._lock(old)
                new = old._replace(**changes)
            else:
                raise Conflict(f"The schedule '{old.name}' exists. 'sma schedule set' changes it.")
            is_retimed = old is None or new.timing != old.timing
            if is_retimed or (old and old.enabled != new.enabled):
                upcoming = self._upcoming(new)
                if upcoming is None and is_retimed and not expired:
                    raise Refused(f"The schedule '{name}' would never run: {_why_over(new.timing)}.")
                new = new._replace(next_run=upcoming if new.enabled else None)
            database.write("save_schedule" if old else "add_schedule", new.to_row())
            return self._lock(new)

    def remove(self, schedule: Schedule, actor: Actor) -> None:
        """Its links and history go with it, and its jobs run on."""
        with self._database:
            check_actor(self._database, actor)
            self._database.write("delete_schedule", {"id": self._lock(schedule).id})

    def link(
        self,
        schedule: Schedule,
        runbook: Runbook,
        parameters: bytes,
        actor: Actor,
        *,
        replace: bool = False,
        expired: bool = False,
    ) -> Link:
        """`runtime.schedules.linking` checks and encodes the parameters. Making the same link again changes nothing."""
        if len(parameters) > MAX_PARAMETER_BYTES:
            raise Refused(f"A job's parameters hold {MAX_PARAMETER_BYTES >> 20} MiB at most. Pass a file.")
        with self._database:
            hold(self._database, runbook)
            check_actor(self._database, actor)
            schedule = self._lock(schedule)
            old = next(iter(self.links(schedule, runbook)), None)
            if old and not replace:
                if self.parameters(old) == parameters:
                    return old
                raise Refused(
                    f"The schedule '{schedule.name}' starts '{runbook.name}' already, with other parameters. "
                    "Use a second schedule, or change them with 'sma schedule link --replace'."
                )
            if not (old or expired) and schedule.timing.after(self._now()) is None:
                raise Refused(f"The schedule '{schedule.name}' will not run again: {_why_over(schedule.timing)}.")
            id = old.id if old else str(uuid.uuid4())
            row = {"id": id, "schedule_id": schedule.id, "runbook_id": runbook.id}
            self._database.write("save_link", row | {"sealed_parameters": self._keys.seal(parameters, _purpose(id))})
            return self.links(schedule, runbook)[0]

    def unlink(self, schedule: Schedule, runbook: Runbook, actor: Actor) -> None:
        with self._database:
            check_actor(self._database, actor)
            if not (links := self.links(self._lock(schedule), runbook)):
                raise NotFound(f"The schedule '{schedule.name}' does not start '{runbook.name}'.")
            self._database.write("delete_link", {"id": links[0].id})

    def _upcoming(self, schedule: Schedule) -> float | None:
        """An occurrence that is due but not yet handled survives a change that keeps it."""
        now, due = self._now(), schedule.next_run
        if due is not None and due <= now and schedule.timing.after(due - 1) == due:
            return due
        return schedule.timing.after(max(now, schedule.last_run or now))  # The clock may have been set back.

    def _now(self) -> float:
        return float(self._database.rows("now")[0][0])

    def _lock(self, schedule: Schedule) -> Schedule:
        if not (rows := self._database.rows("lock_schedule", id=schedule.id)):
            raise NotFound(f"The schedule '{schedule.name}' has been removed.")
        return Schedule.from_row(rows[0])


def _check(name: str, changes: Changes) -> None:
    if not name or name != name.strip() or len(name) > MAX_NAME_LENGTH or not name.isprintable():
        raise Refused(f"A schedule's name is 1 to {MAX_NAME_LENGTH} printable characters, with no space at its ends.")
    if len(description := changes.get("description", "")) > MAX_DESCRIPTION_LENGTH or not is_storable(description):
        raise Refused(f"A schedule's description can have {MAX_DESCRIPTION_LENGTH} characters at most, and only text.")
    if not 1 <= (minutes := changes.get("catch_up_minutes", 1)) <= MAX_CATCH_UP_MINUTES:
        raise Refused(f"A schedule catches up for 1 to {MAX_CATCH_UP_MINUTES:,} minutes, not {minutes:,}.")


def _why_over(timing: Timing) -> str:
    if timing.expires_at is None or not (timing.cron or timing.day_interval):
        return f"its time, {timing.shown(timing.start_at)}, has passed"
    return f"it has no occurrence left before its expiry, {timing.shown(timing.expires_at)}"


def _purpose(link_id: str) -> str:
    return f"link {link_id}"
