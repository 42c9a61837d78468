"""The host of one attempt: it stores output and checkpoints, keeps the lease, and hears requests."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from queue import Empty, SimpleQueue
from time import time_ns
from typing import TYPE_CHECKING, NoReturn

from interpreter.host import Abort, Effect, Ending, Outcome, Snapshot, Stream
from runtime.attempts import Attempt
from runtime.errors import ServiceError
from runtime.hosting import Screen, ServiceHost
from runtime.model import Actor, Job
from runtime.output import STREAM_BITS, Unsaved
from runtime.states import State

if TYPE_CHECKING:
    from runtime.installation import Installation

TICK_SECONDS = 0.1
"""How soon output is stored, and a stop is heard, between checkpoints."""

BATCH_CHARACTERS = 1 << 17
_RECORD_OVERHEAD = 32

# Fractions of the lease. What the gate leaves is the effect's time to start.
_RENEW_AFTER = 0.3
_ADMIT_UNTIL = 0.8


class JobHost(ServiceHost):
    def __init__(
        self, installation: Installation, screen: Screen, resume: Callable[[Job, Actor], Job], attempt: Attempt
    ) -> None:
        super().__init__(installation, screen, resume)
        self._attempt = attempt
        self._lock = threading.Lock()
        """Guards the attempt and the unsaved records."""
        self._unsaved: list[Unsaved] = []
        self._unsaved_size = 0
        self._waiting = self._stored_waiting = ""
        self._suspend_request: str | None = None
        self._abort: Abort | None = None
        self._interrupt: Callable[[Abort], None] = lambda abort: None
        self._keep_on: SimpleQueue[bool] = SimpleQueue()  # The one queue that a signal handler may use.

    @property
    def actor(self) -> Actor:
        job = self._attempt.job
        return Actor(f"{job.runbook_name} (job {job.id})", self._attempt.token)

    # For the script

    def write(self, stream: Stream, text: str) -> None:
        self._screen.write(stream, text)
        with self._lock:
            self._unsaved.append((STREAM_BITS[stream], time_ns() // 1_000_000, text))
            self._unsaved_size += len(text) + _RECORD_OVERHEAD
            if self._unsaved_size >= BATCH_CHARACTERS:
                with self._using_store():
                    self._save_output()

    def checkpoint(self, snapshot: Snapshot, suspending: bool) -> bool:
        attempt = self._attempt
        with self._lock:
            if self._abort is not None:  # It may have killed a program, whose work this would count as done.
                raise self._abort
            request = "The runbook suspended itself." if suspending else self._suspend_request
            try:
                if request is None:
                    attempt.save(self._unsaved, snapshot)
                else:
                    attempt.save_and_suspend(self._unsaved, snapshot, request)
            except ServiceError as error:
                self._fail(str(error))
            self._unsaved, self._unsaved_size = [], 0
        if attempt.state is State.RUNNING:
            return False
        self._obey_stop()
        return True

    def admit(self, effect: Effect, target: str) -> None:
        while self._abort is None and self._attempt.lease.spent() > _ADMIT_UNTIL:
            with self._lock, self._using_store():
                self._renew(after=_ADMIT_UNTIL)
        if self._abort is not None:
            raise self._abort

    def waiting(self, reason: str | None) -> None:
        self._waiting = reason or ""  # Most waits are over before the next tick, and cost nothing.

    # For whoever runs the attempt

    def ask_to_suspend(self, reason: str) -> None:
        """Safe in a signal handler."""
        self._suspend_request = reason
        self._keep_on.put(True)

    def cut_off(self, reason: str) -> Abort:
        """End the run now, leaving the job to resume from its last checkpoint. Safe in a signal handler."""
        if self._abort is None:
            self._abort = Abort(reason)
            self._interrupt(self._abort)
        return self._abort

    def carry_out(self, run: Callable[[], Outcome], interrupt: Callable[[Abort], None]) -> Job:
        """Run the script while another thread tends the job, and store how it ended."""
        self._interrupt = interrupt
        try:
            with self._keeping():
                if self._abort is not None:
                    raise self._abort
                outcome = run()
        except Abort as abort:
            return self._finish(State.SUSPENDED, str(abort))
        except Exception as error:
            # Its message is not masked, so it is not stored.
            self._finish(State.SUSPENDED, f"smaflow itself failed, with {type(error).__name__}.", exception=True)
            raise
        match outcome.ending:
            case Ending.COMPLETED:
                return self._finish(State.COMPLETED, "")
            case Ending.FAILED:
                return self._finish(State.FAILED, outcome.reason, exception=True, exit_code=outcome.exit_code or 1)
            case Ending.FAULTED:
                return self._finish(State.SUSPENDED, outcome.reason, exception=True)
            case Ending.SUSPENDED:
                return self._finish(State.SUSPENDED, outcome.reason)
            case Ending.STOPPED:
                return self._finish(State.STOPPED, outcome.reason)

    def _finish(self, state: State, reason: str, exception: bool = False, exit_code: int | None = None) -> Job:
        """A job that was asked to stop is Stopped, whatever `state` says."""
        with self._lock:
            self._abort = self._abort or Abort("The attempt is over.")  # For any thread that it left behind.
            self._save_output()
            return self._attempt.finish(state, reason, exception=exception, exit_code=exit_code)

    # Keeping

    @contextmanager
    def _keeping(self) -> Iterator[None]:
        keeper = threading.Thread(target=self._keep, name="job keeper", daemon=True)
        keeper.start()
        try:
            yield
        finally:
            self._keep_on.put(False)
            keeper.join()

    def _keep(self) -> None:
        tick = min(TICK_SECONDS, self._attempt.lease.seconds * _RENEW_AFTER / 2)
        while True:
            with suppress(Empty):
                if not self._keep_on.get(timeout=tick):
                    return
            with suppress(Abort), self._lock, self._using_store():  # The script has been told.
                self._attempt.poll()
                if self._suspend_request is not None and self._attempt.state is State.RUNNING:
                    self._attempt.ask_to_suspend(self._suspend_request)
                self._renew(after=_RENEW_AFTER)
                self._save_output()

    def _renew(self, after: float) -> None:
        waiting = self._waiting
        if self._attempt.lease.spent() > after or waiting != self._stored_waiting:
            self._attempt.renew(waiting)
            self._stored_waiting = waiting

    def _save_output(self) -> None:
        if self._unsaved:
            self._attempt.save(self._unsaved)
            self._unsaved, self._unsaved_size = [], 0

    @contextmanager
    def _using_store(self) -> Iterator[None]:
        try:
            yield
        except ServiceError as error:
            self._fail(str(error))
        self._obey_stop()

    def _obey_stop(self) -> None:
        if self._attempt.state is State.STOPPING:
            self._fail("It was asked to stop.")

    def _fail(self, reason: str) -> NoReturn:
        raise self.cut_off(reason)
