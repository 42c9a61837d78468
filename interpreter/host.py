"""What a running script needs from whoever runs it: a place for text, for checkpoints, and leave to act."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from enum import Enum
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

if TYPE_CHECKING:
    from interpreter.hosted import Hosting
    from interpreter.session import Job


class Stream(Enum):
    OUTPUT = "Output"
    HOST = "Host"
    """Text for the screen: Write-Host, Out-Host, shown information records and "What if" lines."""
    ERROR = "Error"
    WARNING = "Warning"
    VERBOSE = "Verbose"
    DEBUG = "Debug"
    PROGRESS = "Progress"
    """The start and the end of each activity, where a job asks for them."""


class Effect(Enum):
    """The ways in which a script touches the outside."""

    FILE = "file"
    PROGRAM = "program"
    NETWORK = "network"
    MAIL = "mail"
    ASSET = "asset"
    JOB = "job"
    PLUG_IN = "plug-in"
    HOST = "host"
    """Work in the job's own real PowerShell. The target is the command, function or `Type.Member`."""
    REMOTE = "remote"
    """Work on another computer. The target is `COMMAND on COMPUTER`."""


class Progress(NamedTuple):
    id: int
    activity: str
    status: str
    percent: int | None
    completed: bool


class Snapshot(NamedTuple):
    """One checkpoint's bytes. A resume needs the latest base and every delta after it, in order."""

    data: bytes
    is_base: bool


class Abort(BaseException):
    """Ends a run at once. No `catch`, `trap` or `finally` of the script sees it.

    A host raises one from any of its methods, or hands one to `Execution.interrupt`, and gets the
    same object back from `Execution.start` or `resume`.
    """


class Withheld(Abort):
    """The gate's answer in a rehearsal: leave this effect out, and go on as if it had succeeded.

    Where no code knows how to go on, it ends the run as any other abort does.
    """


class StoredModule(Protocol):
    """A module of the host's, which costs nothing until its folder is asked for."""

    @property
    def name(self) -> str: ...

    @property
    def folder(self) -> str:
        """An entry for a module path."""

    def may_supply(self, command: str) -> bool: ...


class Host(ABC):
    """Parallel branches call `admit` from their own threads; the other calls never overlap."""

    logged: frozenset[Stream] = frozenset()
    """Those of the verbose, debug and progress streams that the job wants without the script's asking."""

    @property
    def environment(self) -> Mapping[str, str]:
        """Variables that the job has besides those of its process."""
        return {}

    @property
    def secrets(self) -> Sequence[str]:
        """What is to be masked from the start, because the job's process has it."""
        return ()

    def credential(self, name: str) -> Any:
        """The credential asset of this name, or None."""
        return None

    def stored_modules(self) -> Sequence[StoredModule]:
        """Those that go in front of the inherited `$env:PSModulePath`. It is asked for only when that is needed."""
        return []

    @abstractmethod
    def write(self, stream: Stream, text: str) -> None:
        """Take one record: formatted, masked, with its line end, and with no `WARNING:` or like prefix."""

    @abstractmethod
    def checkpoint(self, snapshot: Snapshot, suspending: bool) -> bool:
        """Make the snapshot and the records before it durable, and answer whether to suspend here.

        `suspending` says that the workflow itself stops here, whatever the answer.
        """

    @abstractmethod
    def admit(self, effect: Effect, target: str) -> None:
        """The gate: called before each outside effect, which happens only if this returns."""

    @property
    def outermost(self) -> Host:
        """The job's own host, where this one stands in for it in a background job."""
        return self

    def hosting(self, job: Job) -> Hosting | None:
        """What gives the job real PowerShells and other computers. It is asked for when one is first needed."""
        return None

    def waiting(self, reason: str | None) -> None:  # noqa: B027
        """Hear which branch a checkpoint is waiting for, or None when the wait is over."""

    def checkpoint_due(self) -> None:  # noqa: B027
        """Hear that the running branch asks for a checkpoint, which may have to wait for the others."""

    def shorten(self, seconds: float, *, for_all: bool = False) -> float:
        """How long a sleep must really take. `for_all` says that every branch is waiting for its end."""
        return seconds

    def anchor(self) -> None:  # noqa: B027
        """Hear that the job now holds what no resume could rebuild, so that it should not be moved by choice."""

    def progress(self, progress: Progress) -> None:  # noqa: B027
        """Show Write-Progress, where there is a screen for it."""

    def prompt(self, question: str, secret: bool) -> str | None:
        """Ask the person at the terminal. None means that there is nobody to ask."""
        return None


class Ending(Enum):
    COMPLETED = "completed"
    FAILED = "failed"
    """A script's own uncaught exception, or its non-zero `exit`."""
    SUSPENDED = "suspended"
    """At a checkpoint: by Suspend-Workflow, or because the host asked."""
    FAULTED = "faulted"
    """An uncaught exception came out of a workflow. The last checkpoint stands."""
    STOPPED = "stopped"
    """By the workflow's own time limit."""


class Outcome(NamedTuple):
    ending: Ending
    reason: str = ""
    """Masked, and with the position where there is one."""
    exit_code: int = 0
