"""Jobs, their attempts, checkpoints and output."""

from __future__ import annotations

from itertools import combinations

from sqlalchemy import ColumnElement, Table, bindparam, delete, exists, false, func, literal_column, or_, select, text

from runtime.model import JOB_FILTERS, SLOTS, AttemptRecord, Event, Job
from runtime.schema.jobs import IS_UNOWNED, attempts, chunks, events, job_inputs, job_sources, jobs, output, sources
from runtime.schema.runbooks import versions
from runtime.statements.building import NOW, Statements, columns, given, insert, locking, update, upsert
from runtime.states import OWNED

_FIELDS = Job._fields[:-1]
_CHANGING_FIELDS = _FIELDS[_FIELDS.index("state") :]

whole_jobs = columns(jobs, *_FIELDS).add_columns(NOW)
is_owned = jobs.c.state.in_([literal_column(f"'{state}'") for state in sorted(OWNED)])

_numbered = given(jobs, "number")
_fence = given(jobs, "number", "attempt")
_add_job = insert(jobs, created_at=NOW, modified_at=NOW, queued_at=NOW)
_origin, _child = job_inputs.alias("origin"), jobs.alias("child")
_lock_children = locking(whole_jobs.where(*given(jobs, "parent")).order_by(jobs.c.number), jobs)
_page = whole_jobs.where(jobs.c.number < bindparam("before"), ~jobs.c.is_test).order_by(jobs.c.number.desc())


def _to_end_of_job(table: Table) -> ColumnElement[bool]:
    """From the slot `first` to the last one of the job whose slots start at `slot`."""
    return table.c.slot.between(bindparam("first"), bindparam("slot") + literal_column(str(SLOTS - 1)))


STATEMENTS: Statements = {
    "add_job": _add_job.returning(jobs.c.number, jobs.c.created_at),
    "save_job": update(jobs, *_CHANGING_FIELDS).where(*_numbered),
    "get_job": whole_jobs.where(*_numbered),
    "lock_job": locking(whole_jobs.where(*_numbered), jobs),
    "find_jobs": whole_jobs.where(jobs.c.id.between(bindparam("first"), bindparam("last"))).limit(2),
    **{
        " ".join(("list_jobs", *names)): _page.where(*given(jobs, *names)).limit(bindparam("count"))
        for size in range(len(JOB_FILTERS) + 1)
        for names in combinations(JOB_FILTERS, size)
    },
    # Led to the index of all of a runbook's jobs, a planner might read every one to find none in the state.
    "page_unowned_jobs": _page.where(*given(jobs, "state", "folded_name"), text(IS_UNOWNED)).limit(bindparam("count")),
    "page_owned_jobs": _page.where(
        *given(jobs, "state"), jobs.c.folded_name.concat("") == bindparam("folded_name")
    ).limit(bindparam("count")),
    "list_owned_jobs": whole_jobs.where(is_owned),
    "list_owners": select(jobs.c.owner).where(is_owned).distinct(),
    "add_event": insert(events),
    "list_events": columns(events, *Event._fields).where(*given(events, "job")).order_by(events.c.number),
    # Arrays
    "find_child": whole_jobs.where(*given(jobs, "parent", "array_index")),
    "lock_children": _lock_children,
    "lock_waiting_children": _lock_children.where(jobs.c.ended_at.is_(None), jobs.c.owner.is_(None)),
    "lock_unfinished_children": _lock_children.where(jobs.c.ended_at.is_(None)),
    "count_children": select(jobs.c.state, func.count()).where(*given(jobs, "parent")).group_by(jobs.c.state),
    # What a job starts from
    "add_inputs": insert(job_inputs, job=bindparam("job"), sealed_orders=None),
    "get_inputs": select(
        *(job_sources.c.name, sources.c.text, sources.c.digest),
        *(_origin.c.directory, _origin.c.workflow, _origin.c.sealed_parameters, jobs.c.id, _origin.c.sealed_key),
        *(job_inputs.c.sealed_key, job_inputs.c.sealed_orders),
    )
    .where(
        *given(job_inputs, "job"),
        *(column == bindparam("origin") for column in (_origin.c.job, jobs.c.number, job_sources.c.job)),
        sources.c.digest == job_sources.c.digest,
    )
    .order_by(job_sources.c.place),
    "set_orders": update(job_inputs, "sealed_orders").where(*given(job_inputs, "job")),
    "add_source": upsert(sources, "digest"),  # The update locks the row against a purge.
    "pin_source": insert(job_sources),
    # Attempts
    "add_attempt": insert(attempts, reason="", ended_at=None),
    "end_attempt": update(attempts, "ended_at", "reason").where(*given(attempts, "job", "number")),
    "list_attempts": columns(attempts, *AttemptRecord._fields)
    .where(*given(attempts, "job"))
    .order_by(attempts.c.number),
    "get_owned_state": select(jobs.c.state).where(*_fence, is_owned),
    "hold_owned_state": locking(select(jobs.c.state).where(*_fence, is_owned), jobs),
    "renew_lease": update(jobs, "waiting", lease_until=NOW + bindparam("seconds")).where(*_fence, is_owned),
    # These two match only the state that the owner last saw, which is how it hears of a request at no cost, and only
    # a count that is behind, so that each takes effect once however often it is sent.
    "count_output": update(jobs, "records", "errors", "warnings").where(
        *_fence, *given(jobs, "state"), jobs.c.records < bindparam("records")
    ),
    "count_checkpoint": update(
        jobs,
        *("records", "errors", "warnings", "checkpoint", "checkpoint_base"),
        checkpointed_records=bindparam("records"),
        crashes=literal_column("0"),
    ).where(*_fence, *given(jobs, "state"), jobs.c.checkpoint < bindparam("checkpoint")),
    # Checkpoints
    "add_chunk": insert(chunks),
    "list_chunks": select(chunks.c.sealed_data).where(_to_end_of_job(chunks)).order_by(chunks.c.slot),
    "delete_chunks": delete(chunks).where(_to_end_of_job(chunks)),
    # Output
    "add_batch": insert(output, superseded=false()),
    "list_batches": columns(output, "slot", "attempt", "superseded", "batch")
    .where(
        _to_end_of_job(output),
        output.c.streams.bitwise_and(bindparam("streams")) != 0,
        output.c.superseded <= bindparam("superseded"),
    )
    .order_by(output.c.slot)
    .limit(bindparam("count")),
    "find_batch": select(func.max(output.c.slot)).where(output.c.slot.between(bindparam("slot"), bindparam("last"))),
    "supersede_batches": update(output, superseded=True).where(_to_end_of_job(output), output.c.superseded == false()),
    # Purging
    "count_jobs": select(func.count(), NOW).select_from(jobs),
    "lock_purgeable_jobs": locking(
        select(jobs.c.number, jobs.c.array_size)
        .where(
            or_(jobs.c.ended_at < bindparam("before"), jobs.c.is_test & (jobs.c.ended_at < bindparam("tests_before"))),
            jobs.c.parent.is_(None),
            ~jobs.c.awaited,
            ~exists().where(_child.c.parent == jobs.c.number, _child.c.ended_at.is_(None) | _child.c.awaited),
        )
        .order_by(jobs.c.number)
        .limit(bindparam("count")),
        jobs,
        skip_locked=True,
    ),
    "list_children": select(jobs.c.number).where(*given(jobs, "parent")),
    "delete_batches": delete(output).where(_to_end_of_job(output)),
    "delete_job": delete(jobs).where(*_numbered),
    "delete_unused_sources": delete(sources).where(
        ~exists().where(job_sources.c.digest == sources.c.digest),
        ~exists().where(versions.c.digest == sources.c.digest),
    ),
}
