"""The records that the store hands out. Times are seconds since 1970 in UTC, by the database's clock."""

from __future__ import annotations

from enum import StrEnum
from typing import NamedTuple

from runtime.states import FINAL, OWNED, Cause, State, sma_status

SLOTS = 1 << 32
"""A job's checkpoint chunks and output are keyed `job number * SLOTS + place`: see `runtime.schema`."""


class Actor(NamedTuple):
    """Whoever asks for a change."""

    name: str
    token: tuple[int, int] | None = None
    """When a runbook asks: its job's number and its attempt, which must still own that job."""


class Job(NamedTuple):
    number: int
    """Counts up as jobs are submitted. People see `id`."""
    id: str
    runbook_name: str
    foreground: bool
    """Begun in a terminal, and continued in one."""
    state: State
    cause: Cause
    reason: str
    waiting: str
    """The branch that a checkpoint is waiting for, if any."""
    exit_code: int | None
    attempt: int
    """The fencing token: it goes up each time the job gets an owner."""
    owner: str | None
    """The owner's `Presence`."""
    lease_until: float | None
    crashes: int
    """In a row, with no new checkpoint."""
    checkpoint: int
    """How many checkpoints the job has taken."""
    checkpoint_base: int
    """Which of them the stored chain starts with."""
    records: int
    checkpointed_records: int
    """How many output records came before the last checkpoint."""
    errors: int
    warnings: int
    created_at: float
    started_at: float | None
    ended_at: float | None
    modified_at: float
    read_at: float

    @property
    def status(self) -> str:
        return sma_status(self.state, self.cause)

    @property
    def slot(self) -> int:
        """The key of the job's first chunk, and of its first output record."""
        return self.number * SLOTS

    @property
    def lease_lapsed(self) -> bool:
        return self.state in OWNED and self.lease_until is not None and self.lease_until < self.read_at

    @property
    def at_rest(self) -> bool:
        """Nothing more will happen to the job unless someone asks."""
        return self.state in FINAL or self.state is State.SUSPENDED or (self.state is State.QUEUED and self.foreground)

    @property
    def explanation(self) -> str:
        """Everything known about why the job is in its state."""
        silent = "Its process is paused or gone, so a resume can take the job over." if self.lease_lapsed else ""
        return " ".join(part for part in (self.reason, self.waiting, silent) if part)

    @property
    def exception(self) -> str | None:
        went_wrong = self.cause in (Cause.EXCEPTION, Cause.CRASH) and self.state in (State.SUSPENDED, State.FAILED)
        return self.reason if went_wrong else None


class EventKind(StrEnum):
    STATE = "state"
    NOTE = "note"
    REPAIR = "repair"


class Event(NamedTuple):
    time: float
    kind: EventKind
    state: State
    attempt: int
    actor: str
    text: str


class AttemptRecord(NamedTuple):
    number: int
    actor: str
    started_at: float
    ended_at: float | None
    reason: str


class Variable(NamedTuple):
    """A variable asset, without its value."""

    id: str
    name: str
    description: str
    encrypted: bool
    """Whether the value is a secret: withheld from listings and masked in output."""
    created_at: float
    modified_at: float
