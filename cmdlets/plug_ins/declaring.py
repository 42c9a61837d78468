"""What a plug-in's author imports, through `smaflow`."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, TypeVar, get_args

from interpreter.host import Progress

if TYPE_CHECKING:
    from interpreter.commands.call import Call

F = TypeVar("F", bound=Callable[..., Any])
Effects = Literal["none", "reads", "changes"]


class Declaration(NamedTuple):
    name: str
    effects: Effects | None
    default_set: str
    should_process: bool


def cmdlet(
    name: str, *, effects: Effects | None = None, default_set: str = "", should_process: bool = False
) -> Callable[[F], F]:
    """Declare a typed function as a cmdlet. It stays an ordinary function, which tests can call.

    `effects` says whether it only computes ("none"), looks at something outside ("reads") or alters it
    ("changes"). A rehearsal refuses a command that does not say. `should_process` adds -WhatIf and -Confirm.
    """
    if not isinstance(name, str):
        raise TypeError("@cmdlet needs the command's name: @cmdlet('Verb-Noun')")
    if effects not in (None, *get_args(Effects)):
        raise ValueError(f"effects is {effects!r}, and must be 'none', 'reads' or 'changes'")

    def declare(function: F) -> F:
        function.__dict__["smaflow_cmdlet"] = Declaration(name, effects, default_set, should_process)
        return function

    return declare


@dataclass(frozen=True)
class Credential:
    """A PSCredential."""

    user_name: str
    password: str = field(repr=False)


class Context:
    """The running command. A function gets it by annotating any parameter with this class."""

    def __init__(self, call: Call) -> None:
        self._call = call

    @property
    def job_id(self) -> str:
        """The same in every attempt, so that it can be part of a key that makes a request safe to repeat."""
        return self._call.session.job.id

    def verbose(self, text: str) -> None:
        self._call.verbose(str(text))

    def warning(self, text: str) -> None:
        self._call.warning(str(text))

    def error(self, error: Exception) -> None:
        """Write an error and go on, unless -ErrorAction says to stop."""
        from cmdlets.plug_ins.failures import script_failure

        self._call.error(script_failure(error))

    def progress(self, activity: str, status: str = "", percent: int | None = None) -> None:
        """Draw a bar on the terminal, if there is one, until `percent` is 100."""
        self._call.session.job.progress(Progress(id(self._call.command), activity, status, percent, percent == 100))

    def should_process(self, target: str, action: str) -> bool:
        """Whether to go ahead, under -WhatIf and -Confirm."""
        return self._call.should_process(target, action)

    def sleep(self, seconds: float) -> None:
        """Wait, but not beyond a request to stop the job or the activity's time limit."""
        self._call.session.cancel.sleep(seconds)

    def keep_secret(self, text: str) -> None:
        """Mask this text in all that the job writes from now on."""
        self._call.session.job.secrets.add(text)
