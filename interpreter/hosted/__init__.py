"""Work that a real PowerShell does for a job: what the interpreter asks of whoever provides one.

Nothing here knows how a PowerShell is started or spoken to. `Host.hosting` supplies that, when first needed.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    from interpreter.commands.call import Call
    from interpreter.commands.model import Shape
    from interpreter.dotnet.types import NetType
    from interpreter.hosted.objects import HostedObject
    from interpreter.hosted.targets import Target
    from interpreter.program import Program
    from interpreter.session import Session

HOSTING = "hosting"
"""Its key in `Job.transient`."""


class Text(NamedTuple):
    """Code of the runbook's, with blanks before it so that its lines have the numbers that they have in their file."""

    text: str
    program: Program


class Script(NamedTuple):
    body: Text
    functions: Mapping[str, Text]
    """The runbook's functions that it calls."""
    calls: frozenset[str]
    """The other commands that it names, in lower case."""
    globals: frozenset[str]
    """The variables that it sets as `$global:`, which must end with it."""
    windows: bool = False


class Work(NamedTuple):
    """One command, or one block, with all that it is given."""

    name: str
    shape: Shape = ()
    values: Sequence[Any] = ()
    piped: Sequence[Any] | None = None
    variables: Mapping[str, Any] = {}
    script: Script | None = None


class Found(NamedTuple):
    """A command that a PowerShell has."""

    name: str
    module: str
    kind: str
    parameters: frozenset[str]
    """In lower case."""
    was_loaded_for_it: bool = False
    """Whether its module was imported only because the command was asked for."""


class Connection(ABC):
    """A PowerShell on another computer. What comes from it are copies."""

    @abstractmethod
    def run(self, call: Call, work: Work, *, lasts: bool = False, labelled: bool = True) -> None:
        """With `lasts`, a block's variables stay for the next. With `labelled`, output gains PSComputerName."""

    @property
    @abstractmethod
    def is_open(self) -> bool: ...

    @abstractmethod
    def close(self) -> None: ...


class Hosting(ABC):
    """One job's PowerShells. Each method passes the gate before it starts or uses one."""

    takes_turns = False
    """Whether several computers are dealt with one after another, on the caller's thread."""

    @abstractmethod
    def is_available(self, *, windows: bool = False) -> bool:
        """Whether there is a PowerShell to start. It starts none."""

    @property
    @abstractmethod
    def is_running(self) -> bool:
        """Whether one has been started."""

    @abstractmethod
    def knows(self, command: str) -> bool:
        """Whether a PowerShell of this job was found to have the command. It asks none."""

    def signs_in(self, command: str) -> bool:
        """Whether the command is one that is repeated in each new session."""
        return False

    @abstractmethod
    def find_command(self, call: Call, name: str) -> Found | None: ...

    @abstractmethod
    def run(self, call: Call, work: Work) -> bool:
        """Write the work's output and records to the call as they come. False if there is no such command."""

    @abstractmethod
    def find_type(self, session: Session, name: str, namespaces: tuple[str, ...]) -> NetType | None: ...

    @abstractmethod
    def use_type(self, session: Session, how: str, net_type: NetType, member: str, arguments: Sequence[Any]) -> Any:
        """`how` is getStatic, setStatic, callStatic or convert. May give NOTHING."""

    def revive(self, session: Session, held: HostedObject) -> None:  # noqa: B027
        """Make an object whose session has ended live again, if its properties are all that there was to it."""

    @abstractmethod
    def connect(self, session: Session, target: Target) -> Connection:
        """The caller passes the gate, since it knows what the connection is for."""

    @abstractmethod
    def settle(self) -> None:
        """Before a checkpoint: bring the properties of live objects up to date."""

    @abstractmethod
    def release(self) -> None:
        """End every PowerShell and connection, and remove what they stored."""


def hosting_of(session: Session) -> Hosting | None:
    job = session.job
    if HOSTING not in job.transient:
        made = job.host.hosting(job)
        return made and job.transient.setdefault(HOSTING, made)
    return job.transient[HOSTING]  # type: ignore[no-any-return]


def available(session: Session, *, windows: bool = False) -> Hosting | None:
    """The job's hosting, if it has a PowerShell to start."""
    hosting = hosting_of(session)
    return hosting if hosting and hosting.is_available(windows=windows) else None
