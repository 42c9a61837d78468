"""A job's states, and the one table of moves between them."""

from __future__ import annotations

from enum import StrEnum


class State(StrEnum):
    SUBMITTED = "Submitted"
    PENDING = "Pending"
    """Waits for other jobs."""
    QUEUED = "Queued"
    STARTING = "Starting"
    RUNNING = "Running"
    SUSPENDING = "Suspending"
    """Runs on to its next checkpoint."""
    SUSPENDED = "Suspended"
    STOPPING = "Stopping"
    COMPLETED = "Completed"
    FAILED = "Failed"
    STOPPED = "Stopped"


class Cause(StrEnum):
    """What last queued or halted a job."""

    SUBMISSION = "submission"
    RESUME = "resume"
    CRASH = "crash"
    EXCEPTION = "exception"
    REQUEST = "request"
    """A person's, or the runbook's own."""
    RETRY = "retry"
    HANDOVER = "handover"
    """Its worker was shutting down."""
    EVICTION = "eviction"
    """It had had its fair share."""
    TIMEOUT = "timeout"
    DEPENDENCY = "dependency"


_AFTER_RUNNING = {State.COMPLETED, State.FAILED, State.SUSPENDED, State.STOPPING, State.QUEUED}

TRANSITIONS: dict[State, set[State]] = {
    State.SUBMITTED: {State.PENDING, State.QUEUED},
    State.PENDING: {State.QUEUED, State.COMPLETED, State.FAILED, State.STOPPED},
    State.QUEUED: {State.STARTING, State.SUSPENDED, State.STOPPED},
    State.STARTING: {State.RUNNING, State.QUEUED, State.STOPPING, State.FAILED},
    State.RUNNING: _AFTER_RUNNING | {State.SUSPENDING},
    State.SUSPENDING: _AFTER_RUNNING,
    State.SUSPENDED: {State.QUEUED, State.STOPPED},
    State.STOPPING: {State.STOPPED},
    State.COMPLETED: set(),
    State.FAILED: set(),
    State.STOPPED: set(),
}

FINAL = frozenset(state for state, moves in TRANSITIONS.items() if not moves)

OWNED = frozenset({State.STARTING, State.RUNNING, State.SUSPENDING, State.STOPPING})
"""The states in which one attempt holds the job's lease."""


def sma_status(state: State, cause: Cause) -> str:
    """The word for a state in SMA's API, whose clients take any other word for the end of the job."""
    match state, cause:
        case State.STARTING, Cause.SUBMISSION:
            return "Activating"
        case (State.SUBMITTED | State.PENDING, _) | (State.QUEUED, Cause.SUBMISSION):
            return "New"
        case (State.STARTING, _) | (State.QUEUED, Cause.RESUME):
            return "Resuming"
        case State.QUEUED, _:
            return "Running"
    return state.value
