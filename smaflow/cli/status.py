"""Exit statuses."""

from __future__ import annotations

from typing import TYPE_CHECKING

from runtime.states import State

if TYPE_CHECKING:
    from runtime.model import Job

COMPLETED = 0
FAILED = 1
REFUSED = 2
RESUMABLE = 75
"""EX_TEMPFAIL of sysexits.h."""
INTERRUPTED = 130


def of_exit_code(code: int | None) -> int:
    """A failure's own code, unless the system would cut it down to 0."""
    return code if code and code % 256 else FAILED


def of_job(job: Job) -> int:
    if job.state is State.COMPLETED:
        return COMPLETED
    if job.state in (State.FAILED, State.STOPPED):
        return of_exit_code(job.exit_code)
    return RESUMABLE
