"""The host of one attempt: it stores output and checkpoints, guards the gate, and hears requests."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from time import time_ns
from typing import TYPE_CHECKING, NoReturn

from interpreter.host import Abort, Effect, Ending, Outcome, Snapshot, Stream
from interpreter.limits import past_limit
from runtime.errors import ServiceError
from runtime.hosting import Screen, ServiceHost
from runtime.jobs.attempts import Attempt
from runtime.jobs.ledger import Conclusion, Parting
from runtime.jobs.output import STREAM_BITS, Unsaved
from runtime.model import AT_GATE, Actor, Logs
from runtime.states import Cause, State

if TYPE_CHECKING:
    from runtime.foreground import Foreground
    from runtime.installation import Installation

BATCH_CHARACTERS = 1 << 17
_RECORD_OVERHEAD = 32
MAX_RECORD_LENGTH = 1 << 27
_LONGEST_PIECE = 1 << 24
"""A longer text is stored as several, since both databases refuse a value of about 1 GB."""

# Fractions of the lease. What the gate leaves is the effect's time to start.
RENEW_AFTER = 0.3
_ADMIT_UNTIL = 0.8

_ON_REQUEST = ((Logs.VERBOSE, Stream.VERBOSE), (Logs.DEBUG, Stream.DEBUG), (Logs.PROGRESS, Stream.PROGRESS))


class JobHost(ServiceHost):
    def __init__(
        self, installation: Installation, screen: Screen, attempt: Attempt, foreground: Foreground | None = None
    ) -> None:
        super().__init__(installation, screen, foreground)
        job = attempt.job
        self.logged = frozenset(stream for flag, stream in _ON_REQUEST if job.logs & flag.value)
        self._is_published = job.runbook_id is not None and not job.is_test
        self._attempt = attempt
        self._lock = threading.Lock()
        """Guards the attempt and the unsaved records."""
        self._unsaved: list[Unsaved] = []
        self._unsaved_size = 0
        self._waiting = self._stored_waiting = ""
        self._suspend_request: str | None = None
        self._handover: Conclusion | None = None
        self._abort: Abort | None = None
        self._cause = Cause.REQUEST
        self._interrupt: Callable[[Abort], None] = lambda abort: None

    @property
    def actor(self) -> Actor:
        job = self._attempt.job
        return Actor(f"{job.runbook_name} (job {job.id})", job.token)

    @property
    def environment(self) -> dict[str, str]:
        job = self._attempt.job
        facts = {"JOB_ID": job.id, "JOB_ATTEMPT": job.tries + 1, "JOB_ARRAY_INDEX": job.array_index}
        return {f"SMA_{name}": str(value) for name, value in facts.items() if value is not None}

    # For the script

    def write(self, stream: Stream, text: str) -> None:
        if self._is_published and stream in (Stream.VERBOSE, Stream.DEBUG) and stream not in self.logged:
            return
        if len(text) > MAX_RECORD_LENGTH:
            text = _refuse_or_cut(stream, text)
        self._screen.write(stream, text)
        with self._lock:
            while True:
                piece, text = text[:_LONGEST_PIECE], text[_LONGEST_PIECE:]
                self._unsaved.append((STREAM_BITS[stream], time_ns() // 1_000_000, piece))
                self._unsaved_size += len(piece) + _RECORD_OVERHEAD
                if self._unsaved_size >= BATCH_CHARACTERS:
                    with self._using_store():
                        self._save_output()
                if not text:
                    return

    def checkpoint(self, snapshot: Snapshot, suspending: bool) -> bool:
        attempt = self._attempt
        with self._lock:
            if self._abort is not None:  # It may have killed a program, whose work this would count as done.
                raise self._abort
            try:
                request = AT_GATE if suspending else self._suspend_request
                attempt.save(self._unsaved, snapshot, request)
            except ServiceError as error:
                self._fail(str(error), Cause.EXCEPTION)
            self._unsaved, self._unsaved_size = [], 0
        if attempt.state is State.RUNNING:
            self._handover = attempt.handover
            return self._handover is not None
        self._obey_stop()
        return True

    def admit(self, effect: Effect, target: str) -> None:
        while self._abort is None and self._attempt.lease.spent() > _ADMIT_UNTIL:
            with self._lock, self._using_store():
                if self._attempt.lease.spent() > _ADMIT_UNTIL:
                    self._renew()
        if self._abort is not None:
            raise self._abort

    def waiting(self, reason: str | None) -> None:
        self._waiting = reason or ""  # Most waits are over before the job is next tended, and cost nothing.

    def anchor(self) -> None:
        self._attempt.movable = False

    # For whoever runs the attempt

    def ask_to_suspend(self, reason: str) -> None:
        """Safe in a signal handler."""
        self._suspend_request = reason

    def cut_off(self, reason: str) -> Abort:
        """End the run now, leaving the job to resume from its last checkpoint. Safe in a signal handler."""
        if self._abort is None:
            self._abort = Abort(reason)
            self._interrupt(self._abort)
        return self._abort

    def tend(self, *, alone: bool) -> None:
        """Call it several times a second, from another thread. Unless `alone`, a worker renews and listens for it."""
        attempt = self._attempt
        with suppress(Abort), self._lock, self._using_store():  # The script has been told.
            if alone:
                attempt.poll()
            is_asked = self._suspend_request is not None and attempt.state is State.RUNNING
            if is_asked or self._waiting != self._stored_waiting or (alone and attempt.lease.spent() > RENEW_AFTER):
                self._renew()
            self._save_output()

    def carry_out(self, run: Callable[[], Outcome], interrupt: Callable[[Abort], None]) -> Conclusion:
        self._interrupt = interrupt
        try:
            if self._abort is not None:
                raise self._abort
            if (job := self._attempt.job).checkpoint:  # It may hold paths into modules that this machine lacks.
                with self._using_store():
                    self._unpack(self.installation.modules.pinned(job.number))
            outcome = run()
        except Abort as abort:
            return Conclusion(State.SUSPENDED, str(abort), self._cause)
        match outcome.ending:
            case Ending.COMPLETED:
                return Conclusion(State.COMPLETED)
            case Ending.FAILED:
                return Conclusion(State.FAILED, outcome.reason, Cause.EXCEPTION, outcome.exit_code or 1)
            case Ending.FAULTED:
                return Conclusion(State.SUSPENDED, outcome.reason, Cause.EXCEPTION)
            case Ending.SUSPENDED:
                return self._handover or Conclusion(State.SUSPENDED, outcome.reason)
            case Ending.STOPPED:
                return Conclusion(State.STOPPED, outcome.reason)

    def part(self, conclusion: Conclusion) -> Parting:
        """End the attempt here, and return what the ledger must be told."""
        with self._lock:
            self._abort = self._abort or Abort("The attempt is over.")  # For any thread that it left behind.
            unsaved, self._unsaved, self._unsaved_size = self._unsaved, [], 0
            self._waiting = self._stored_waiting
            return self._attempt.parting(unsaved, conclusion)

    def _renew(self) -> None:
        waiting = self._waiting
        self._attempt.renew(waiting, self._suspend_request)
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
            self._fail(str(error), Cause.EXCEPTION)
        self._obey_stop()

    def _obey_stop(self) -> None:
        if self._attempt.state is State.STOPPING:
            self._fail("It was asked to stop.")

    def _fail(self, reason: str, cause: Cause = Cause.REQUEST) -> NoReturn:
        if self._abort is None:
            self._cause = cause
        raise self.cut_off(reason)


def _refuse_or_cut(stream: Stream, text: str) -> str:
    """An error is cut, since refusing it would hide what went wrong."""
    excess = f"{len(text):,} characters, and the limit for one record is {MAX_RECORD_LENGTH:,}"
    if stream is Stream.ERROR:
        return f"{text[:BATCH_CHARACTERS]}... (cut: it has {excess})\n"
    error = past_limit(f"The text has {excess}. Write it to a file, or in pieces.")
    error.fatal = True
    raise error


def own_fault(error: Exception) -> Conclusion:
    """The error's message is not masked, so it is not stored."""
    return Conclusion(State.SUSPENDED, f"smaflow itself failed, with {type(error).__name__}.", Cause.EXCEPTION)
