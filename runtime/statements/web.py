"""What the metrics and the web service ask about many jobs."""

from __future__ import annotations

from sqlalchemy import ColumnElement, delete, exists, func, literal_column, select, text

from runtime.schema.jobs import IS_CLAIMABLE, jobs, tallies
from runtime.schema.runbooks import runbooks
from runtime.schema.schedules import links
from runtime.schema.service import workers
from runtime.statements.building import NOW, Statements, columns, given
from runtime.states import FINAL, State


def _is_among(states: set[State]) -> ColumnElement[bool]:
    return jobs.c.state.in_([literal_column(f"'{state}'") for state in sorted(states)])


_tally = select(jobs.c.state, func.count(), func.max(jobs.c.started_at)).where(~jobs.c.is_test)

# Each step leaps to the next context in the index, past all the jobs of the last.
_contexts = select(func.min(jobs.c.context_id).label("id")).where(jobs.c.context_id.is_not(None)).cte(recursive=True)
_next_context = select(func.min(jobs.c.context_id)).where(jobs.c.context_id > _contexts.c.id).scalar_subquery()
_contexts = _contexts.union_all(select(_next_context).where(_contexts.c.id.is_not(None)).select_from(_contexts))
_last_version = select(jobs.c.version_id).where(jobs.c.context_id == _contexts.c.id).order_by(jobs.c.number.desc())

_tallied = columns(tallies, "state", "jobs", "last_start", "runbook_id")
_open_by_runbook = (
    _tally.add_columns(jobs.c.runbook_id).where(_is_among(set(State) - FINAL)).group_by(jobs.c.runbook_id, jobs.c.state)
)

STATEMENTS: Statements = {
    # Most jobs have completed, and counting all rows is far quicker than counting those.
    "count_all_jobs": select(func.count()).select_from(jobs),
    "count_uncompleted_jobs": select(jobs.c.state, func.count())
    .where(_is_among(set(State) - {State.COMPLETED}))
    .group_by(jobs.c.state),
    "get_longest_wait": select(NOW - func.min(jobs.c.queued_at)).where(text(IS_CLAIMABLE)),
    "tally_job": text(
        "INSERT INTO tallies SELECT runbook_id, coalesce(:state, state), CAST(:writer AS text), CAST(:jobs AS bigint), "
        "started_at FROM jobs WHERE number = :number AND runbook_id IS NOT NULL AND NOT is_test "
        "ON CONFLICT (runbook_id, state, writer) DO UPDATE SET jobs = tallies.jobs + excluded.jobs, last_start = CASE "
        "WHEN tallies.last_start IS NULL OR excluded.last_start > tallies.last_start THEN excluded.last_start "
        "ELSE tallies.last_start END"
    ),
    "list_tallies": _tallied,
    "list_tallies of one": _tallied.where(*given(tallies, "runbook_id")),
    "delete_unused_tallies": delete(tallies).where(~exists().where(runbooks.c.id == tallies.c.runbook_id)),
    "count_open_by_runbook": _open_by_runbook,
    "count_open_by_runbook of one": _open_by_runbook.where(*given(jobs, "runbook_id")),
    "list_shared_contexts": select(_contexts.c.id, _last_version.limit(1).scalar_subquery()).where(
        _contexts.c.id.is_not(None)
    ),
    "list_link_contexts": select(links.c.id, runbooks.c.published_id, links.c.schedule_id).join_from(links, runbooks),
    "list_checkpoint_times": columns(
        workers, "name", "machine", "process_id", "checkpoints", "checkpoint_seconds"
    ).where(workers.c.lease_until > NOW),
}
