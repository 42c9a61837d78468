"""What the portal reads of many jobs, or of much output. Each stays within one index, or a bounded stretch of rows."""

from __future__ import annotations

from collections.abc import Iterable

from sqlalchemy import ClauseElement, bindparam, func, literal_column, select, text

from runtime.schema.jobs import IS_CLAIMABLE, jobs, output
from runtime.statements.building import Statements, columns, given
from runtime.states import FINAL, State


def _count(states: Iterable[State]) -> ClauseElement:
    """With the states spelt out, each is a range of `jobs_by_state`."""
    return (
        select(jobs.c.state, func.count())
        .where(
            jobs.c.state.in_([literal_column(f"'{state}'") for state in sorted(states)]),
            jobs.c.number >= bindparam("first"),
            jobs.c.number < bindparam("end"),
        )
        .group_by(jobs.c.state)
        .order_by(jobs.c.state)
    )


_batches = output.c.slot.between(bindparam("first"), bindparam("last"))

STATEMENTS: Statements = {
    "get_last_job_number": select(func.max(jobs.c.number)),
    "get_next_creation": select(jobs.c.created_at)
    .where(jobs.c.number >= bindparam("number"))
    .order_by(jobs.c.number)
    .limit(1),
    "count_final_jobs": _count(FINAL),
    "count_open_jobs": _count(set(State) - FINAL),
    "count_pinned_jobs": select(jobs.c.pinned_to, func.count())
    .where(text(IS_CLAIMABLE), jobs.c.pinned_to != "")
    .group_by(jobs.c.pinned_to),
    "list_latest_outcomes": columns(jobs, "id", "state", "created_at")
    .where(*given(jobs, "folded_name"), ~jobs.c.is_test)
    .order_by(jobs.c.number.desc())
    .limit(bindparam("count")),
    "find_batch_back": select(output.c.slot)
    .where(_batches)
    .order_by(output.c.slot.desc())
    .limit(1)
    .offset(bindparam("count")),
    "list_batches_back": columns(output, "slot", "attempt", "superseded", "batch")
    .where(
        _batches,
        output.c.streams.bitwise_and(bindparam("streams")) != 0,
        output.c.superseded <= bindparam("superseded"),
    )
    .order_by(output.c.slot.desc())
    .limit(bindparam("count")),
}
