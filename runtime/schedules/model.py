"""The records of schedules. Times are as in `runtime.model`."""

from __future__ import annotations

from collections.abc import Sequence
from enum import StrEnum
from itertools import islice
from typing import Any, NamedTuple

from runtime.schedules.timing import Kind, Timing

DEFAULT_CATCH_UP_MINUTES = 60


class Schedule(NamedTuple):
    id: str
    name: str
    description: str
    enabled: bool
    allow_overlap: bool
    """Whether a link starts a job while its last one is still queued or running."""
    catch_up_minutes: int
    """How late an occurrence may still start, when no worker was there in time."""
    next_run: float | None
    """None while it is disabled, and after its last occurrence."""
    last_run: float | None
    fired: int
    """How many times it has come due."""
    problem: str
    """Why it did not start all of its runbooks the last time."""
    created_at: float
    modified_at: float
    timing: Timing

    @classmethod
    def from_row(cls, row: Sequence[Any]) -> Schedule:
        kind, *rest = row[len(OWN_FIELDS) :]
        found = cls._make([*row[: len(OWN_FIELDS)], Timing(Kind(kind), *rest)])
        return found._replace(enabled=bool(found.enabled), allow_overlap=bool(found.allow_overlap))

    def to_row(self) -> dict[str, Any]:
        return self._asdict() | self.timing._asdict() | {"folded_name": self.name.lower()}

    def next_runs(self, count: int) -> list[float]:
        if self.next_run is None:
            return []
        return [self.next_run, *islice(self.timing.occurrences(self.next_run), count)][:count]

    @property
    def state(self) -> str:
        return "Disabled" if not self.enabled else "Expired" if self.next_run is None else "Enabled"


OWN_FIELDS = Schedule._fields[:-1]


class Link(NamedTuple):
    """A runbook on a schedule. Its id is the `context_id` of the jobs that it starts."""

    id: str
    schedule_id: str
    runbook_id: str
    created_at: float
    schedule_name: str
    runbook_name: str


class Outcome(StrEnum):
    STARTED = "Started"
    SKIPPED = "Skipped"
    """The link's last job was still at work."""
    MISSED = "Missed"
    """No worker was there in time."""
    FAILED = "Failed"
    """No job could be made."""


class Run(NamedTuple):
    """What became of one occurrence, for one runbook or for them all."""

    due_at: float
    handled_at: float
    outcome: Outcome
    runbook_name: str = ""
    job_id: str | None = None
    reason: str = ""
