"""`parallel`, `foreach -parallel` and `sequence`."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from interpreter.automatic import WORKFLOW
from interpreter.cancellation import Cancellation
from interpreter.conversion import to_str
from interpreter.errors import PSError, runtime_error
from interpreter.flow import Continue, Exit, Return
from interpreter.handling import script_error
from interpreter.host import Abort
from interpreter.program import Program
from interpreter.scope import Scope
from interpreter.session import SESSION_STEPS, Session
from interpreter.streams import ERROR
from interpreter.values.arrays import Array
from interpreter.values.base import Out, Value, write
from interpreter.workflow.frames import Frame, Steps
from interpreter.workflow.scheduler import MAX_BRANCHES, Branch, Scheduler

Code = Callable[[Session, Scope, Out, Frame, int], Steps[None]]

MAX_BRANCHES_OF_BLOCK = 50_000
"""The rest wait their turn, as with -ThrottleLimit."""


class SiblingThrew(Abort):
    pass


class Fork(Value, tag="fork"):
    """The progress of one parallel block. Branches before `started` that are not `active` have ended."""

    saved = ("scope", "items", "size", "limit", "started", "active", "location")
    location: str | None = None
    """Where a branch that has ended left the workflow."""

    def __init__(self, scope: Scope, size: int, items: Array | None = None, limit: int = 0) -> None:
        self.scope = scope
        self.items = items
        self.size = size
        self.limit = min(limit if limit > 0 else size, MAX_BRANCHES_OF_BLOCK)
        self.started = 0
        self.active: dict[int, Frame] = {}

    @property
    def frames(self) -> list[Frame]:
        return list(self.active.values())

    def has_suspended_branch(self) -> bool:
        return any(inner.stage == "suspended" for frame in self.active.values() for inner in frame.tree())


def run_sequence(
    session: Session, scope: Scope, out: Out, frame: Frame, at: int, start: int, end: int, code: Code
) -> Steps[None]:
    slot = (start, end, "scope")
    outer = session.scope
    session.scope = frame.keep(slot, Scope(scope)) if at < 0 else frame.slots[slot]
    try:
        yield from code(session, session.scope, out, frame, at)
    finally:
        session.scope = outer


def run_detached(session: Session, scope: Scope, out: Out, program: Program, code: Code) -> None:
    frame = Frame(scope.realm.script[WORKFLOW].name, program, scope)
    Scheduler(None).run(session, lambda branch: code(session, scope, out, frame, frame.enter(session, branch)))


def run_parallel(
    session: Session, scope: Scope, out: Out, frame: Frame, at: int, start: int, end: int, codes: Sequence[Code]
) -> Steps[None]:
    slot = (start, end, "branches")
    fork = frame.keep(slot, Fork(Scope(scope), len(codes))) if at < 0 else frame.slots[slot]

    def new_frame(index: int) -> Frame:
        return Frame(f"branch {index + 1}", frame.program, Scope(fork.scope))

    yield from _Block(session, out, frame, fork, codes.__getitem__, new_frame).run(start)
    del frame.slots[slot]


def run_items(
    session: Session,
    scope: Scope,
    out: Out,
    frame: Frame,
    start: int,
    end: int,
    code: Code,
    key: str,
    work: tuple[Array, int] | None,
) -> Steps[None]:
    """`work` is the items and the throttle limit, or None on re-entry."""
    slot = (start, end, "branches")
    fork: Any = frame.keep(slot, Fork(scope, len(work[0]), *work)) if work else frame.slots[slot]

    def new_frame(index: int) -> Frame:
        item, own = fork.items[index], Scope(scope)
        own[key] = item
        shown = f" ({to_str(item)})" if isinstance(item, str | int) and len(str(item)) <= 40 else ""
        return Frame(f"item {index + 1}{shown}", frame.program, own)

    yield from _Block(session, out, frame, fork, lambda index: code, new_frame).run(start)
    del frame.slots[slot]


class _Block:
    """One run of a fork's branches."""

    def __init__(
        self,
        session: Session,
        out: Out,
        frame: Frame,
        fork: Fork,
        code_of: Callable[[int], Code],
        new_frame: Callable[[int], Frame],
    ) -> None:
        self.session = session
        self.out = out
        self.frame = frame
        self.fork = fork
        self.code_of = code_of
        self.new_frame = new_frame
        self.scheduler = frame.branch.scheduler
        self.failure: BaseException | None = None

    def run(self, at: int) -> Steps[None]:
        fork, scheduler = self.fork, self.scheduler
        self.frame.stop_at(self.session, at, "inside")
        self.session.location = fork.location or self.session.location
        with self.session.cancel.child() as cancel:
            for index in fork.active:
                self._start(index, cancel)
            may_be_held = bool(fork.active)
            while fork.active or (fork.started < fork.size and not cancel.abort):
                if fork.started < fork.size and len(fork.active) < fork.limit and not cancel.abort:
                    if scheduler.wanted_by:
                        scheduler.wake_after_commit(self.frame.branch)
                    elif not ((may_be_held or scheduler.suspended) and fork.has_suspended_branch()):
                        self._start_more(cancel)
                with cancel.notifying(self.frame.branch.wake):
                    yield
                may_be_held = False
        if self.failure is not None:
            raise self.failure
        self.session.cancel.check()

    def _start_more(self, cancel: Cancellation) -> None:
        fork = self.fork
        while fork.started < fork.size and len(fork.active) < fork.limit:
            if not self.scheduler.has_room:
                self.failure = _too_many_branches()
                cancel.cancel(SiblingThrew())
                self.frame.branch.wake()
                return
            fork.active[fork.started] = self.new_frame(fork.started)
            self._start(fork.started, cancel)
            fork.started += 1

    def _start(self, index: int, cancel: Cancellation) -> None:
        frame = self.fork.active[index]
        session = self.session.fork(frame.scope, cancel)
        session.branch = session.scope
        session.errors = frame.errors = frame.errors or session.errors
        if SESSION_STEPS in self.session.lane:
            session.scope.setdefault(SESSION_STEPS, self.session.lane[SESSION_STEPS])
        self.scheduler.spawn(session, partial(self._steps, index), partial(self._ended, index, cancel))

    def _steps(self, index: int, branch: Branch) -> Steps[None]:
        frame, session = self.fork.active[index], branch.session
        try:
            session.cancel.check()
            yield from self.code_of(index)(session, frame.scope, self.out, frame, frame.enter(session, branch))
        except Return as leaving:
            write(self.out, leaving.value)
        except (Exit, Continue):
            pass
        except Exception as failure:
            error = script_error(failure)
            if error.leaves_branch or error.passes_branches:
                error.leaves_branch = False
                raise error from None
            self.session.remember(error.record)
            session.streams[ERROR].sink(error.record)
        if session.location != self.frame.location:  # Set-Location in the body lasts for the job.
            self.session.location = self.fork.location = session.location

    def _ended(self, index: int, cancel: Cancellation, failure: BaseException | None) -> None:
        del self.fork.active[index]
        if failure is not None and (self.failure is None or _outranks(failure, self.failure)):
            self.failure = failure
            cancel.cancel(failure if isinstance(failure, Abort) else SiblingThrew())
        self.frame.branch.wake()


def _too_many_branches() -> PSError:
    message = (
        f"More than {MAX_BRANCHES:,} parallel branches would be under way. Give 'foreach -parallel' a "
        "-ThrottleLimit, and look for a workflow that calls itself without end."
    )
    error = runtime_error(message, "TooManyBranches")
    error.fatal = error.passes_branches = True
    return error


def _outranks(failure: BaseException, earlier: BaseException) -> bool:
    """A stop or a lost lease must not be hidden behind an exception that the workflow could catch."""
    return isinstance(failure, Abort) and not isinstance(failure, SiblingThrew) and not isinstance(earlier, Abort)
