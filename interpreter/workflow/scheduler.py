"""Branches take turns on one thread, and what blocks runs on threads of its own.

A checkpoint is a picture of every branch, so it is taken only when none is in the middle of an
activity: each has ended, sleeps, waits for its own branches, or has asked for the checkpoint too.
"""

from __future__ import annotations

import heapq
import time
from collections import deque
from collections.abc import Callable
from contextvars import copy_context
from itertools import count
from queue import Empty, SimpleQueue

from interpreter import ambient
from interpreter.errors import PSError, runtime_error
from interpreter.host import Abort
from interpreter.session import Session
from interpreter.threads import NoThread, start_thread
from interpreter.workflow.frames import Frame, Steps

MAX_THREADS = 1_024
"""Activities beyond this many at once wait for their turn."""
MAX_BRANCHES = 100_000
"""Under way at once, in all of a workflow's blocks."""
_PATIENCE = 0.5
"""How long a checkpoint waits for a branch before the job says so."""
_LONGEST_WAIT = 60.0


class Suspension(Abort):
    """The checkpoint is taken, and the job stops here."""


def cannot_checkpoint(workflow: str) -> PSError:
    message = (
        f"The workflow '{workflow}' takes a checkpoint, which cannot be done where it was called from. "
        "Call it by name, as a statement of a workflow or of the script's top level."
    )
    error = runtime_error(message, "CheckpointNotPossible")
    error.fatal = True
    return error


class Branch:
    __slots__ = ("is_parked", "on_end", "scheduler", "session", "steps")
    steps: Steps[None]

    def __init__(self, scheduler: Scheduler, session: Session, on_end: Callable[[BaseException | None], None]) -> None:
        self.scheduler = scheduler
        self.session = session
        self.on_end = on_end
        self.is_parked = False

    def wake(self) -> None:
        """Give it a turn, to look again at what it waits for. Any thread may call this."""
        self.scheduler.woken.put(self)


class Scheduler:
    def __init__(self, commit: Callable[[bool], bool] | None) -> None:
        """`commit(suspending)` stores a checkpoint and says whether to suspend. Without it none can be taken."""
        self._commit = commit
        self.woken: SimpleQueue[Branch] = SimpleQueue()
        self._ready: deque[Branch] = deque()
        self._timers: list[tuple[float, int, Branch]] = []
        self._tickets = count()
        self.alive = 0
        """How many branches have started and not ended."""
        self._sleeping = 0
        self.suspended = 0
        self._busy: dict[Branch, tuple[Frame, int]] = {}
        """The branches that are in an activity, with where."""
        self._threads = 0
        self._want_thread: deque[Branch] = deque()
        self.wanted_by: Frame | None = None
        """A branch that is waiting for a checkpoint."""
        self._after_commit: list[Branch] = []
        self._commits = 0
        self._has_explained = False

    def run(self, session: Session, start: Callable[[Branch], Steps[None]]) -> None:
        ending: list[BaseException | None] = []
        outer = session.cancel
        with outer.child() as session.cancel:
            self._session, self._cancel = session, session.cancel
            self.spawn(session, start, ending.append)
            try:
                while not ending:
                    self._take_turn()
            finally:
                session.cancel = outer
                ambient.SESSION.set(session)
        if ending[0] is not None:
            raise ending[0]

    def spawn(
        self, session: Session, start: Callable[[Branch], Steps[None]], on_end: Callable[[BaseException | None], None]
    ) -> None:
        branch = Branch(self, session, on_end)
        branch.steps = start(branch)
        self.alive += 1
        self._ready.append(branch)

    @property
    def has_room(self) -> bool:
        """For another branch. The workflow's own does not count."""
        return self.alive <= MAX_BRANCHES

    @property
    def is_alone(self) -> bool:
        """Whether the running branch is the only one."""
        return self.alive == 1

    def _take_turn(self) -> None:
        if not self._ready:
            self._collect_woken(0)
        if self._ready:
            return self._step(self._ready.popleft())
        if not self._busy and (self.wanted_by or (self.suspended and not self._sleeping)):
            return self._commit_for_all()
        explains = self.wanted_by is not None and not self._has_explained
        if not self._collect_woken(_PATIENCE if explains else _LONGEST_WAIT) and explains:
            self._explain_wait()
        return None

    def _step(self, branch: Branch) -> None:
        ambient.SESSION.set(branch.session)
        try:
            next(branch.steps)
        except StopIteration:
            self.alive -= 1
            branch.on_end(None)
        except BaseException as error:
            self.alive -= 1
            branch.on_end(error)
        else:
            branch.is_parked = True

    def _collect_woken(self, patience: float) -> bool:
        """Make ready whatever has been woken, waiting up to `patience` seconds for the first."""
        now = time.time()
        while self._timers and self._timers[0][0] <= now:
            heapq.heappop(self._timers)[2].wake()
        timeout = min(patience, self._timers[0][0] - now) if self._timers else patience
        if timeout and self._sleeping and self._timers and not self._busy and self.woken.empty():
            timeout = min(timeout, self._session.job.host.shorten(self._timers[0][0] - now, for_all=True))
        try:
            branch = self.woken.get(timeout=timeout) if timeout else self.woken.get_nowait()
            while True:
                if branch.is_parked:
                    branch.is_parked = False
                    self._ready.append(branch)
                branch = self.woken.get_nowait()
        except Empty:
            return bool(self._ready) or timeout < patience

    def _explain_wait(self) -> None:
        assert self.wanted_by is not None
        frame, at = next(iter(self._busy.values()))
        self._has_explained = True
        self._tell_host(
            f"The checkpoint at line {self.wanted_by.place.position.line} is waiting for "
            f"{frame.name}, at line {frame.program.source.position(at).line}."
        )

    def _tell_host(self, reason: str | None) -> None:
        job = self._session.job
        try:
            with job.host_lock:
                job.host.waiting(reason and job.secrets.mask(reason))
        except Abort as abort:
            self._cancel.cancel(abort)

    def _commit_for_all(self) -> None:
        assert self._commit is not None
        if self._has_explained:
            self._has_explained = False
            self._tell_host(None)
        is_last = bool(self.suspended) and not self._after_commit and not self._sleeping
        try:
            self._cancel.check()
            if self._commit(is_last) or is_last:
                raise Suspension
        except Abort as abort:
            self._cancel.cancel(abort)
        self._commits += 1
        self.wanted_by = None
        while self._after_commit:
            self._after_commit.pop(0).wake()

    # What branches call

    def wait(self, session: Session, branch: Branch, is_over: Callable[[], object]) -> Steps[None]:
        with session.cancel.on_cancel(branch.wake):
            while not (is_over() or session.cancel.abort):
                yield

    def wake_after_commit(self, branch: Branch) -> None:
        if self.wanted_by:
            self._after_commit.append(branch)

    def checkpoint(self, session: Session, frame: Frame) -> Steps[None]:
        if self._commit is None:
            raise cannot_checkpoint(frame.name)
        suspends = frame.stage == "suspended"
        session.cancel.check()
        if self.is_alone:
            if self._commit(suspends) or suspends:
                raise Suspension
            return
        session.job.host.checkpoint_due()
        self.wanted_by, commits = self.wanted_by or frame, self._commits
        if suspends:
            yield from self.stay_suspended(session, frame)
        self._after_commit.append(frame.branch)
        try:
            yield from self.wait(session, frame.branch, lambda: self._commits != commits)
        except Abort:
            self._withdraw(frame.branch)
            raise

    def _withdraw(self, branch: Branch) -> None:
        """A cancelled branch no longer asks for its checkpoint."""
        if branch in self._after_commit:
            self._after_commit.remove(branch)
        if not self._after_commit and not self.suspended:
            self.wanted_by = None

    def stay_suspended(self, session: Session, frame: Frame) -> Steps[None]:
        self.suspended += 1
        try:
            yield from self.wait(session, frame.branch, lambda: False)
        finally:
            self.suspended -= 1
            self._withdraw(frame.branch)

    def sleep_until(self, session: Session, frame: Frame, deadline: float) -> Steps[None]:
        heapq.heappush(self._timers, (deadline, next(self._tickets), frame.branch))
        self._sleeping += 1
        frame.branch.wake()
        try:
            yield  # Even a sleep that is over gives the other branches a turn.
            yield from self.wait(session, frame.branch, lambda: time.time() >= deadline)
        finally:
            self._sleeping -= 1

    def work(self, session: Session, frame: Frame, at: int, task: Callable[[], object]) -> Steps[None]:
        """Run what may block: on a thread, if there are other branches. No checkpoint is taken until it ends."""
        if self.is_alone:
            task()
            return
        branch = frame.branch
        self._busy[branch] = frame, at
        try:
            yield from self._on_thread(session, branch, task)
        finally:
            del self._busy[branch]
            if self._want_thread:
                self._want_thread.popleft().wake()

    def _on_thread(self, session: Session, branch: Branch, task: Callable[[], object]) -> Steps[None]:
        ending: list[BaseException | None] = []

        def run() -> None:
            try:
                task()
                ending.append(None)
            except BaseException as error:
                ending.append(error)
            branch.wake()

        context = copy_context()
        while not self._starts_thread(session, lambda: context.run(run)):
            self._want_thread.append(branch)
            yield
        while not ending:  # Even a cancelled task is waited for, so that nothing acts after the job has stopped.
            yield
        self._threads -= 1
        if ending[0] is not None:
            raise ending[0]

    def _starts_thread(self, session: Session, task: Callable[[], object]) -> bool:
        """If not, one of those that are running must end first."""
        if self._threads >= MAX_THREADS:
            return False
        session.cancel.check()
        try:
            start_thread(task)
        except NoThread:
            if self._threads:
                return False
            raise
        self._threads += 1
        return True
