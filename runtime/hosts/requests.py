"""One request to a shell's agent, from its start to its last frame.

Its reader takes frames as they come. While that reader is busy with one, and needs the same shell again for it,
`Shell.help_along` takes in the rest, so `advance` may be called from any thread.
"""

from __future__ import annotations

import threading
import time
from collections import deque
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import psrpcore
from psrpcore.types import HostMethodIdentifier as HostMethod
from psrpcore.types import PSInvocationState

from interpreter.errors import AUTOMATION, ErrorRecord, PSError, net_error
from interpreter.session import Session
from runtime.hosts.channel import GLANCE_SECONDS
from runtime.hosts.reading import Reader
from runtime.hosts.transport import Broken

if TYPE_CHECKING:
    from runtime.hosts.shell import Shell

_NEGLECT_SECONDS = 2.0
_STOP_SECONDS = 0.5
"""How long a cancelled request has to stop, before its PowerShell is killed."""
_WRITES = {
    **dict.fromkeys((HostMethod.Write1, HostMethod.Write2), ""),
    **dict.fromkeys((HostMethod.WriteLine1, HostMethod.WriteLine2, HostMethod.WriteLine3), "\n"),
    HostMethod.WriteErrorLine: "\n",
}
_NO_ANSWER = -100


class Request:
    """Frames are O for output, E, W, V, D and I for the other streams, H for the screen's text and F for a failure."""

    answering: int | None = None
    """The thread that is running a command for the agent."""
    is_done = False
    is_stopping = False
    needs_ending = False
    """Whether the agent has something to undo afterwards."""

    def __init__(self, shell: Shell, session: Session, fields: dict[str, Any], *, changes: bool = True) -> None:
        self.shell = shell
        self.session = session
        self._fields, self._changes = fields, changes
        self._frames: deque[tuple[str, Any]] = deque()
        self._answers: deque[Any] = deque()
        self._reader = Reader(shell, self.place_record)
        self._advancing = threading.Lock()
        self._caller = threading.get_ident()
        self._left_at: float | None = None
        self._is_ending = False

    # For a subclass

    def place_record(self, record: ErrorRecord, file: str, line: int, column: int) -> None:
        """Hear where in a script an error arose."""

    def take(self, kind: str, value: Any) -> None:
        """Hear a frame as it arrives, which may be well before it is read."""
        self._frames.append((kind, value))

    def reply(self, question: Any) -> dict[str, Any]:
        """Run one of smaflow's commands for the agent."""
        return {}

    def prompt(self, event: psrpcore.PipelineHostCallEvent) -> Any:
        raise net_error(f"{AUTOMATION}.PSInvalidOperationException", "There is nobody to ask.")

    def finished(self) -> None:
        """Hear that the last frame has arrived, or that none will."""

    # For its reader

    def values(self) -> list[Any]:
        """The output of one of the agent's own operations."""
        frames = list(self.frames())
        for kind, value in frames:
            if kind == "F":
                raise PSError(value[0])
        return [value[0] if kind == "P" else value for kind, value in frames if kind in "OP"]

    def frames(self) -> Iterator[tuple[str, Any]]:
        """Close it when done with it: that stops what is still running."""
        frames, cancel = self._frames, self.session.cancel
        self.shell.request = self
        try:
            self._start(self._fields)
            while frames or not self.is_done:
                cancel.check()
                if not frames:
                    self.advance()
                    continue
                kind, value = frames.popleft()
                if kind == "!":
                    raise value
                self._left_at = time.monotonic()
                yield kind, value
                self._left_at = None
        finally:
            self._abandon()

    def is_held_by_caller(self) -> bool:
        return self._left_at is not None and self._caller == threading.get_ident()

    def is_neglected(self) -> bool:
        left_at = self._left_at
        return left_at is not None and time.monotonic() - left_at > _NEGLECT_SECONDS

    def _start(self, fields: dict[str, Any]) -> None:
        try:
            if not self.shell.is_open:
                raise Broken("it has ended")
            text, secrets = self.shell.encode(self.session, fields, changes=self._changes)
        except BaseException as error:
            self.shell.known.clear()
            if isinstance(error, Broken):
                self._frames.append(("!", self.shell.broke(error)))
            self.is_stopping = True
            self._finish()
            if not isinstance(error, Broken):
                raise
        else:
            self._reader = Reader(self.shell, self.place_record)
            self.shell.channel.start("Invoke-SmaRequest", text, *[secrets] * bool(secrets))

    def _finish(self) -> None:
        if not self.is_done:
            self.shell.request = None
            try:
                self.finished()
            finally:
                self.is_done = True

    def _abandon(self) -> None:
        """A stop waits for any .NET call that is under way, so a cancelled request has a kill behind it."""
        self._left_at, deadline = None, None
        if self.is_done:
            return
        self.is_stopping = True
        self.shell.channel.stop()
        while not self.is_done:
            if self.session.cancel.abort:
                deadline = deadline or time.monotonic() + _STOP_SECONDS
                if time.monotonic() > deadline:
                    self.shell.close()
            self.advance()
            self._frames.clear()

    def advance(self) -> None:
        """Take in one event, or wait a moment for it."""
        if not self._advancing.acquire(timeout=GLANCE_SECONDS):
            return
        try:
            if not self.is_done:
                if not self.shell.is_open:
                    raise Broken("it has ended")
                self._handle(self.shell.channel.next_event())
        except Broken as reason:
            self._frames.append(("!", self.shell.broke(reason)))
            self.is_stopping = True
            self._finish()
        finally:
            self._advancing.release()

    def _handle(self, event: Any) -> None:
        if isinstance(event, psrpcore.PipelineOutputEvent):
            self._frame(event.data)
        elif isinstance(event, psrpcore.PipelineStateEvent):
            failed = event.state == PSInvocationState.Failed
            if self._is_ending or not (failed or self.needs_ending):
                return self._finish()
            self._is_ending = True
            self._start({"ask": "ending", "live": self.shell.is_live, "failed": failed})
        elif isinstance(event, psrpcore.PipelineHostCallEvent):
            self._host_call(event)
        elif isinstance(event, psrpcore.ProgressRecordEvent):
            self.take("%", event.record)
        elif isinstance(event, psrpcore.ErrorRecordEvent):  # The work's own errors come as frames.
            failure = net_error(f"{AUTOMATION}.RemoteException", str(event.record))
            self.take("F", [failure.record, False, False])
        elif isinstance(event, str):
            self.take("H", event)
        return None

    def _frame(self, data: Any) -> None:
        try:
            parts: list[Any] = [data] if isinstance(data, str) else data
            kind, value = self._reader.frame(str(parts[0]), [str(each.decrypt()) for each in parts[1:]])
        except Exception as error:
            raise Broken(f"it sent a value that cannot be read ({error})") from None
        if kind not in "SQ":
            return self.take(kind, value)
        answer: dict[str, Any] = {}
        if kind == "Q" and not self.is_stopping:
            self.answering = threading.get_ident()
            try:
                answer = self.reply(value)
            finally:
                self.answering = None
        text, secrets = self.shell.encode(self.session, answer, changes=False)
        self._answers += f"{len(secrets)} {text}", *secrets
        return None

    def _host_call(self, event: psrpcore.PipelineHostCallEvent) -> None:
        method, channel = event.method_identifier, self.shell.channel
        if method in _WRITES:
            self.take("H", "".join(map(str, event.method_parameters[-1:])) + _WRITES[method])
        elif event.ci == _NO_ANSWER:
            pass
        elif self._answers:
            channel.answer(event, self._answers.popleft())
        elif self.is_stopping:
            channel.answer(event, refusal="The command is being stopped.")
        else:
            try:
                channel.answer(event, self.prompt(event))
            except PSError as refusal:
                channel.answer(event, refusal=refusal.record.exception.message)
