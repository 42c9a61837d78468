"""The work of one background job: its thread, its state, and the records that it writes."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable
from contextlib import ExitStack
from typing import Any

from interpreter import ambient
from interpreter.background.board import Board
from interpreter.dotnet.session.jobs import FAILURE, OUTPUT
from interpreter.errors import ErrorRecord
from interpreter.flow import Flow
from interpreter.handling import script_error
from interpreter.host import Abort, Effect, Host, Snapshot, Stream, Withheld
from interpreter.hosted import Hosting
from interpreter.session import Job, Session
from interpreter.snapshot.copying import Copier
from interpreter.streams import INFORMATION, InformationRecord, Route
from interpreter.threads import NoThread, start_thread
from interpreter.values.arrays import Array

ENDED = ("Completed", "Failed", "Stopped")


class Task(Host):
    """It is also the host of the code that it runs, which reaches the outside through the outer job's gate."""

    name = ""
    is_throttled = False

    @property
    def holds_up_the_end(self) -> bool:
        return False

    def __init__(self, starter: Session, *, shares_objects: bool = False) -> None:
        self.outer = starter.job
        self.board = Board.of(starter.job)
        self.location = starter.location
        self.dialect = starter.dialect
        self.shares_objects = shares_objects
        self.state = "NotStarted"
        self.failure: ErrorRecord | None = None
        self.records: list[tuple[int, Any]] = []
        """Those that have not been received, with their streams."""
        self.began: float | None = None
        self.ended: float | None = None
        self.renew()

    def renew(self) -> None:
        self.job: Job = _InnerJob(self)

    # As a host

    @property
    def outermost(self) -> Host:
        return self.outer.host.outermost

    def write(self, stream: Stream, text: str) -> None:
        self.keep(INFORMATION, InformationRecord(text, Array(["PSHOST"]), "Write-Host", newline=False))

    def checkpoint(self, snapshot: Snapshot, suspending: bool) -> bool:
        return False

    def admit(self, effect: Effect, target: str) -> None:
        try:
            self.outer.host.admit(effect, target)
        except Withheld:
            raise
        except Abort as abort:  # What the gate says holds for the outer job too.
            self.outer.cancel.cancel(abort)
            raise

    def hosting(self, job: Job) -> Hosting | None:
        return self.outer.host.hosting(job)

    def shorten(self, seconds: float, *, for_all: bool = False) -> float:
        return self.outer.host.shorten(seconds)

    # As a job

    def keep(self, stream: int, record: Any) -> None:
        kept = record if self.shares_objects else Copier().copy(record)
        with self.board.changed:
            for secret in self.job.secrets.known - self.outer.secrets.known:
                self.outer.secrets.add(secret)
            self.records.append((stream, kept))
            self.board.changed.notify_all()

    def take(self, *, keep: bool) -> list[tuple[int, Any]]:
        with self.board.changed:
            taken = self.records.copy()
            if not keep:
                self.records = []
            return taken

    def move_to(self, state: str) -> None:
        with self.board.changed:
            self.state = state
            if state == "Running":
                self.began = self.began or time.time()
            if state in ENDED:
                self.ended = time.time()
                self.board.tasks.remove(self)
                if self.board.turns.pop(self, None):
                    self.board.give_turns()
            self.board.changed.notify_all()

    def new_session(self) -> Session:
        session = Session(self.job, self.job.globals, self.location, self.job.cancel, self.dialect)
        session.streams = (*session.streams[:INFORMATION], Route(session.streams[INFORMATION].sink, redirected=True))
        return session

    def start(self, session: Session, work: Callable[[], str], state: str = "Running") -> None:
        """`work` returns the state in which it leaves the job."""
        with self.board.changed:
            if self not in self.board.tasks:
                self.board.tasks.append(self)
            if self.is_throttled:
                self.board.turns[self] = threading.Event()
                self.board.give_turns()
            self.move_to(state)
        try:
            start_thread(lambda: self._run(session, work))
        except NoThread:
            self.move_to("Failed")  # Or it would be waited for without end.
            raise

    def _run(self, session: Session, work: Callable[[], str]) -> None:
        ambient.SESSION.set(session)
        job, outer, state = session.job, self.outer.cancel, "Stopped"
        try:
            with ExitStack() as cleanup:
                cleanup.callback(job.release)
                cleanup.enter_context(outer.notifying(self.stop))
                if outer.abort:
                    self.stop()
                try:
                    state = work()
                except Flow:
                    state = "Completed"
                except Exception as failure:
                    state = self.fail(failure)
                job.settle(closing=True)
        except Abort as abort:
            state = self.aborted(abort)
        except Exception as failure:
            state = self.fail(failure)
        finally:
            self.move_to(state)

    def fail(self, failure: Exception) -> str:
        self.failure = script_error(failure).record
        self.keep(FAILURE, self.failure)
        return "Failed"

    def aborted(self, abort: Abort) -> str:
        return "Stopped"

    def stop(self) -> None:
        self.job.cancel.cancel(Abort("The background job was stopped."))


class _InnerJob(Job):
    """Like a new process, it starts with a copy of the environment and with none of the variables."""

    def __init__(self, task: Task) -> None:
        outer = task.outer
        super().__init__(task, outer.catalog, outer.id, outer.name, outer.cache)
        self.task = task
        self.stored_scripts = outer.stored_scripts
        self.types, self.spellings = outer.types.copy(), outer.spellings.copy()
        self.environment = outer.environment if task.shares_objects else Copier().copy(outer.environment)
        self.secrets = Copier().copy(outer.secrets)

    def output(self, value: Any) -> None:
        self.task.keep(OUTPUT, value)

    def show(self, stream: int, record: Any) -> None:
        self.task.keep(stream, record)
