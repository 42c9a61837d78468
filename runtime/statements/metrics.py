"""What a monitor asks every few seconds."""

from __future__ import annotations

from sqlalchemy import func, literal_column, select, text

from runtime.schema.jobs import IS_CLAIMABLE, jobs
from runtime.schema.service import workers
from runtime.statements.building import NOW, Statements, columns
from runtime.states import State

_UNCOMPLETED = [literal_column(f"'{state}'") for state in State if state is not State.COMPLETED]

STATEMENTS: Statements = {
    # Most jobs have completed, and counting all rows is far quicker than counting those.
    "count_all_jobs": select(func.count()).select_from(jobs),
    "count_uncompleted_jobs": select(jobs.c.state, func.count())
    .where(jobs.c.state.in_(_UNCOMPLETED))
    .group_by(jobs.c.state),
    "get_longest_wait": select(NOW - func.min(jobs.c.queued_at)).where(text(IS_CLAIMABLE)),
    "list_checkpoint_times": columns(
        workers, "name", "machine", "process_id", "checkpoints", "checkpoint_seconds"
    ).where(workers.c.lease_until > NOW),
}
