"""Where a workflow or a branch stands, as plain data, and the steps by which compiled code stops there."""

from __future__ import annotations

from collections.abc import Generator, Iterator
from enum import IntEnum
from typing import TYPE_CHECKING, Any, Literal, TypeVar

from interpreter.conversion import to_bool
from interpreter.program import Place, Program
from interpreter.scope import Scope
from interpreter.session import Session
from interpreter.values.arrays import ArrayList
from interpreter.values.base import Value

if TYPE_CHECKING:
    from interpreter.workflow.scheduler import Branch

T = TypeVar("T")
Steps = Generator[None, None, T]
"""Resumable code. It yields where it must wait, so that another branch gets a turn."""

Slot = tuple[int, int, str]
"""A span of the source, and the role of what is kept for it."""
Stage = Literal["inside", "after", "suspended"]


class Request(IntEnum):
    """What is due after an activity. Of a pipeline's stages, the greatest counts."""

    NONE = 0
    CHECKPOINT = 1
    SUSPEND = 2


NO_REQUEST = Request.NONE  # Python is slow to look up an enum's member.


class Frame(Value, tag="frame"):
    branch: Branch
    appends = False
    """Whether the activity that has just ended had -AppendOutput."""
    errors: ArrayList | None = None
    """A branch's own `$Error`."""

    def __init__(self, name: str, program: Program, scope: Scope) -> None:
        self.name = name
        """Of the workflow, script or branch, for people."""
        self.program = program
        self.scope = scope
        self.at = -1
        """The offset of the statement at which it last stopped."""
        self.stage: Stage = "after"
        """Whether that statement is under way (a child, a sleep, a parallel block), done, or waits for a resume."""
        self.label = ""
        self.location = ""
        self.succeeded = True
        self.slots: dict[Slot, Any] = {}
        """The progress of the statements around `at`. Those of finished statements linger, and are not saved."""

    @property
    def inside(self) -> bool:
        return self.stage == "inside"

    @property
    def place(self) -> Place:
        return Place(self.program, max(self.at, 0))

    def keep(self, slot: Slot, value: T) -> T:
        self.slots[slot] = value
        return value

    def live_slots(self) -> dict[Slot, Any]:
        return {slot: value for slot, value in self.slots.items() if slot[0] <= self.at < slot[1]}

    def stop_at(self, session: Session, at: int, stage: Stage) -> None:
        self.at, self.stage, self.location, self.succeeded = at, stage, session.location, session.succeeded

    def enter(self, session: Session, branch: Branch) -> int:
        """Return the offset at which the code must re-enter."""
        self.branch = branch
        if self.at >= 0:
            session.location, session.succeeded = self.location, self.succeeded
        return self.at

    def inner_frames(self) -> list[Frame]:
        """The child workflow or the branches that it is waiting for."""
        return [frame for kept in self.live_slots().values() for frame in getattr(kept, "frames", ())]

    def tree(self) -> Iterator[Frame]:
        pending = [self]
        while pending:
            frame = pending.pop()
            yield frame
            pending += reversed(frame.inner_frames())

    def state(self) -> Any:
        state = [
            self.name, self.program, self.scope, self.at, self.stage, self.label, self.location, self.succeeded,
            [[*slot, value] for slot, value in self.live_slots().items()],
        ]  # fmt: skip
        return [*state, self.errors] if self.errors else state

    def load(self, state: Any) -> None:
        self.name, self.program, self.scope, self.at, self.stage, self.label, self.location, self.succeeded = state[:8]
        self.slots = {(start, end, role): value for start, end, role, value in state[8]}
        if len(state) > 9:
            self.errors = state[9]


def persists(scope: Scope) -> Request:
    """What an activity with no -PSPersist of its own asks for: the preference, or else the call's setting."""
    if scope.parent is None and "pspersistpreference" not in scope and "pspersist" not in scope.realm.script:
        return NO_REQUEST
    holder = scope if scope.parent is None else scope.holder("pspersistpreference") or scope
    setting = holder.get("pspersistpreference")
    if setting is None:
        setting = scope.realm.script.get("pspersist") if scope.realm.is_body else None
    return Request.CHECKPOINT if setting is not None and to_bool(setting) else Request.NONE


def pause(session: Session, frame: Frame, at: int, request: Request, label: str) -> Steps[None]:
    """Take a checkpoint from which the statement at `at` counts as done."""
    frame.stop_at(session, at, "suspended" if request is Request.SUSPEND else "after")
    frame.label = label
    return frame.branch.scheduler.checkpoint(session, frame)


def reenter(session: Session, frame: Frame) -> Steps[None]:
    """Re-enter after a checkpoint. A suspension that the resume did not release goes on."""
    if frame.stage == "suspended":
        yield from frame.branch.scheduler.stay_suspended(session, frame)
