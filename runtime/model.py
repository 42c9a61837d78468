"""The records that the store hands out. Times are seconds since 1970 in UTC, by the database's clock."""

from __future__ import annotations

from collections.abc import Sequence
from enum import IntFlag, StrEnum
from typing import Any, NamedTuple

from runtime.states import FINAL, OWNED, Cause, State, sma_status

SLOTS = 1 << 32
"""A job's checkpoint chunks and output are keyed `job number * SLOTS + place`: see `runtime.schema.jobs`."""


JOB_FILTERS = ("state", "folded_name", "parent", "context_id")
"""The columns by which jobs can be listed. Each has an index."""

AT_GATE = "The runbook suspended itself."
"""The reason of a job that is Suspending because its last checkpoint is an approval gate."""

Token = tuple[int, int]
"""A job's number and one of its attempts: the right to write for that job, while that attempt owns it."""


class Actor(NamedTuple):
    """Whoever asks for a change."""

    name: str
    token: Token | None = None
    """When a runbook asks: that of its own job, which must still hold."""


class Logs(IntFlag):
    """The streams that a published runbook's job stores only on request."""

    VERBOSE = 1
    DEBUG = 2
    PROGRESS = 4


class Job(NamedTuple):
    # Fixed when it is submitted
    number: int
    """Counts up as jobs are submitted. People see `id`."""
    id: str
    runbook_name: str
    created_at: float
    runbook_id: str | None = None
    """None for a file that was run directly."""
    version_id: str | None = None
    context_id: str | None = None
    """The schedule's link that started it."""
    is_test: bool = False
    """A run of a draft. It is in no list."""
    logs: int = 0
    started_by: int | None = None
    """The job whose runbook submitted it."""
    parent: int | None = None
    array_index: int | None = None
    array_size: int | None = None
    """Of an array's parent, which runs nothing itself."""
    sequential: bool = False
    retries: int = 0
    timeout: float | None = None

    # Where it stands
    state: State = State.SUBMITTED
    cause: Cause = Cause.SUBMISSION
    foreground: bool = False
    """Begun in a terminal, and continued in one."""
    reason: str = ""
    waiting: str = ""
    """The branch that a checkpoint is waiting for, if any."""
    exit_code: int | None = None
    started_at: float | None = None
    ended_at: float | None = None
    modified_at: float = 0
    tries: int = 0
    """How many of its retries it has used."""
    ran: float = 0
    """The seconds of its timeout that it used before it was last moved to another process."""

    # Its place in the queue
    queued_at: float = 0
    lane: str = ""
    """Its runbook's id, if that has a concurrency limit. Claims can so pass over all of those jobs at once."""
    pinned_to: str = ""
    """The lower-case name of the only worker that may take it."""
    unmet: int = 0
    """How many of the jobs that it waits for have yet to end."""
    awaited: bool = False
    """Whether jobs that wait for it have yet to hear of its end."""

    # Its owner
    attempt: int = 0
    """The fencing token: it goes up each time the job gets an owner."""
    owner: str | None = None
    """The owner's `Presence`."""
    worker: str = ""
    """The name of the worker that has it, or had it last."""
    lease_until: float | None = None
    crashes: int = 0
    """In a row, with no new checkpoint."""

    # What it has stored
    checkpoint: int = 0
    """How many checkpoints the job has taken."""
    checkpoint_base: int = 0
    """Which of them the stored chain starts with."""
    records: int = 0
    checkpointed_records: int = 0
    """How many output records came before the last checkpoint."""
    errors: int = 0
    warnings: int = 0

    read_at: float = 0

    @classmethod
    def new(cls, runbook_name: str, **fields: Any) -> Job:
        """One to submit."""
        return cls(0, "", runbook_name, 0, **fields)

    @classmethod
    def from_row(cls, row: Sequence[Any]) -> Job:
        fields = list(row)
        for place, kind in _JOB_CONVERSIONS:
            fields[place] = kind(fields[place])
        return cls._make(fields)

    @property
    def token(self) -> Token:
        return self.number, self.attempt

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
        taker = "a resume" if self.foreground else "another worker"
        silent = f"Its process is paused or gone, so {taker} can take the job over." if self.lease_lapsed else ""
        return " ".join(part for part in (self.reason, self.waiting, silent) if part)

    @property
    def title(self) -> str:
        """Its runbook's name, with its index if it is an array's child."""
        return self.runbook_name if self.array_index is None else f"{self.runbook_name}[{self.array_index}]"

    @property
    def awaits_approval(self) -> bool:
        """It has suspended itself, so resuming it is a decision and not a repair."""
        return self.state is State.SUSPENDED and self.cause is Cause.REQUEST and "suspended itself" in self.reason

    @property
    def exception(self) -> str | None:
        went_wrong = self.state is State.FAILED or (self.state is State.SUSPENDED and self.cause is not Cause.REQUEST)
        return self.reason if went_wrong else None


_JOB_CONVERSIONS: list[tuple[int, type]] = [
    *((Job._fields.index(name), kind) for name, kind in [("state", State), ("cause", Cause)]),
    *((Job._fields.index(name), bool) for name in ("is_test", "sequential", "foreground", "awaited")),
]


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
    checkpoint: int | None
    """How many the job had taken before it. None if it began under a release that did not say."""


class Runbook(NamedTuple):
    id: str
    name: str
    is_workflow: bool
    description: str = ""
    tags: str = ""
    """With commas between, as SMA keeps them."""
    draft_id: str | None = None
    published_id: str | None = None
    logs: int = 0
    pinned_to: str = ""
    """The name of the only worker that may run it."""
    concurrency: int | None = None
    """How many of its jobs may run at once, on all workers together."""
    modified_by: str = ""
    created_at: float = 0
    modified_at: float = 0

    @property
    def kind(self) -> str:
        return "Workflow" if self.is_workflow else "Script"

    @property
    def state(self) -> str:
        """In Azure Automation's words: never published, published with a newer draft, or published."""
        return "New" if self.published_id is None else "Edit" if self.draft_id else "Published"

    @property
    def tag_list(self) -> list[str]:
        return [tag.strip() for tag in self.tags.split(",") if tag.strip()]


class Parameter(NamedTuple):
    """One of a runbook's, as a form or a client needs to know it."""

    name: str
    type: str
    mandatory: bool
    default: str | None = None
    """As it is written."""
    choices: Sequence[str] = ()
    help: str = ""


class Version(NamedTuple):
    """A runbook's text. Only a draft changes."""

    id: str
    runbook_id: str
    number: int
    is_draft: bool
    digest: str
    parameters: Sequence[Parameter]
    calls: Sequence[str]
    """In lower case, the names in it that may be other runbooks'."""
    created_at: float
    modified_at: float


class Worker(NamedTuple):
    owner: str
    name: str
    machine: str
    process_id: int
    slots: int
    draining: bool
    started_at: float
    lease_until: float
    running: int = 0
    is_alive: bool = True
    is_deployed: bool = True

    @property
    def state(self) -> str:
        if not self.is_alive:
            return "Silent"
        return "Draining" if self.draining else "Serving" if self.is_deployed else "Undeployed"
