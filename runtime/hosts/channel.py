"""One PowerShell session in PSRP, with one pipeline at a time. psrpcore makes and reads the messages."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Sequence
from typing import Any

import psrpcore
from psrpcore.types import HostInfo, PSInvocationState, PSSecureString, RunspacePoolState

from interpreter.cancellation import Cancellation
from runtime.hosts.transport import Broken, Transport

GLANCE_SECONDS = 0.1
"""The longest that a wait goes without a look at whether it is cancelled."""
_ENDINGS = (PSInvocationState.Completed, PSInvocationState.Failed, PSInvocationState.Stopped)


class Channel:
    """Its methods raise Broken. One thread uses it at a time."""

    def __init__(self, transport: Transport, patience: float) -> None:
        self.transport = transport
        self.patience = patience
        host = HostInfo(IsHostNull=False, IsHostUINull=False, IsHostRawUINull=True, UseRunspaceHost=False)
        self._pool = psrpcore.ClientRunspacePool(host=host)
        self._pipeline: psrpcore.ClientPowerShell | None = None
        self._events: deque[Any] = deque()
        self._silence = 0.0
        """Counted in waits and not by the clock, so that a pause of our own is not held against the other side."""
        self._has_probed = False
        self._has_key = False

    def open(self, cancel: Cancellation, seconds: float) -> None:
        usual, self.patience = self.patience, seconds or self.patience
        self._pool.open()
        self._flush(self.transport.open)
        self._wait_until(lambda: self._pool.state == RunspacePoolState.Opened, cancel)
        if not self.transport.hears_pool:
            self.agree_on_key(cancel)
        self.patience = usual

    def agree_on_key(self, cancel: Cancellation) -> None:
        """Secure strings cross encrypted, with a key that must be agreed before the first is sent."""
        if not self._has_key:
            self._pool.exchange_key()
            self._flush()
            self._wait_until(lambda: self._has_key, cancel)

    def _wait_until(self, is_over: Callable[[], bool], cancel: Cancellation) -> None:
        while not is_over():
            cancel.check()
            self._listen()

    def _flush(self, first: Callable[[psrpcore.PSRPPayload], None] | None = None) -> None:
        while payload := self._pool.data_to_send(self.transport.largest_payload):
            (first or self.transport.send)(payload)
            first = None

    def start(self, command: str, *arguments: Any, is_script: bool = False) -> None:
        pipeline = self._pipeline = psrpcore.ClientPowerShell(self._pool)
        (pipeline.add_script if is_script else pipeline.add_command)(command, use_local_scope=False)
        for argument in arguments:
            pipeline.add_argument(argument)
        pipeline.start()
        self._flush(lambda first: self.transport.start(pipeline.pipeline_id, first))

    def answer(self, call: psrpcore.PipelineHostCallEvent, value: Any = None, refusal: str = "") -> None:
        from psrpcore.types import ErrorCategoryInfo, ErrorRecord, NETException

        error = ErrorRecord(Exception=NETException(refusal), CategoryInfo=ErrorCategoryInfo()) if refusal else None
        self._pool.host_response(call.ci, value, error)
        self._flush()

    def stop(self) -> None:
        if self._pipeline is not None:
            self.transport.stop(self._pipeline.pipeline_id)

    def next_event(self) -> Any:
        """One of the pipeline's events, stray text, or None if nothing came for a moment."""
        if not self._events:
            self._listen()
        event = self._events.popleft() if self._events else None
        if isinstance(event, psrpcore.PipelineStateEvent):
            if event.state not in _ENDINGS or self._pipeline is None:
                return None
            self.transport.finish(self._pipeline.pipeline_id)
            self._pipeline.close()
            self._pipeline = None
        return event

    def _listen(self) -> None:
        data = self.transport.receive(self._pipeline.pipeline_id if self._pipeline else None, GLANCE_SECONDS)
        if data is None:
            return self._note_silence()
        if isinstance(data, str):
            return self._events.append(data)
        self._silence, self._has_probed = 0, False
        self._pool.receive_data(psrpcore.PSRPPayload(data, psrpcore.StreamType.default, None))
        try:
            events = list(iter(self._pool.next_event, None))
        except Exception as error:
            raise Broken(f"it sent what is not PowerShell's remoting protocol ({type(error).__name__})") from None
        for event in events:
            self._take(event)
        return self._flush()

    def _take(self, event: Any) -> None:
        if event.pipeline_id is not None:
            self._events.append(event)
        elif isinstance(event, psrpcore.EncryptedSessionKeyEvent):
            self._has_key = True
        elif isinstance(event, psrpcore.RunspacePoolStateEvent) and event.state != RunspacePoolState.Opened:
            raise Broken(f"it closed the session. {event.reason or ''}".strip(" ."))

    def _note_silence(self) -> None:
        """A PowerShell answers a question about its session however long its pipeline takes, unless it hangs."""
        self._silence += GLANCE_SECONDS
        if self._silence > self.patience:
            raise Broken(f"it has not answered for {self.patience:g} seconds")
        is_due = self._silence > self.patience / 3 and not self._has_probed
        if is_due and self.transport.hears_pool and self._pool.state == RunspacePoolState.Opened:
            self._has_probed = True
            self._pool.get_available_runspaces()
            self._flush()


def secure(texts: Sequence[str]) -> list[PSSecureString]:
    return [PSSecureString(text) for text in texts]
