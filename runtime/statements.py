"""Every statement of the store, by name. `runtime.database` keeps their compiled SQL and runs it."""

from __future__ import annotations

from typing import Any

from sqlalchemy import (
    ClauseElement,
    ColumnElement,
    Double,
    Insert,
    Select,
    Table,
    Update,
    bindparam,
    delete,
    exists,
    false,
    func,
    insert,
    literal_column,
    select,
    update,
)
from sqlalchemy.dialects import sqlite
from sqlalchemy.sql.compiler import SQLCompiler

from runtime.model import SLOTS, AttemptRecord, Event, Job, Variable
from runtime.schema import attempts, chunks, events, job_inputs, job_sources, jobs, output, sources, variables
from runtime.states import OWNED

_NOW = literal_column("((julianday('now') - 2440587.5) * 86400.0)", Double)
_JOB_FIELDS = [field for field in Job._fields if field != "read_at"]


def _given(table: Table, *names: str) -> list[ColumnElement[bool]]:
    return [table.c[name] == bindparam(name) for name in names]


def _insert(table: Table, **computed: Any) -> Insert:
    """Takes a parameter for each column that is neither computed nor counted up."""
    names = [column.name for column in table.c if column is not table.autoincrement_column]
    return insert(table).values({name: bindparam(name) for name in names} | computed).inline()


def _set(table: Table, *names: str, **computed: Any) -> Update:
    return update(table).values({name: bindparam(name) for name in names} | computed)


def _select(table: Table, *names: str) -> Select[Any]:
    return select(*(table.c[name] for name in names))


def _to_end_of_job(table: Table) -> ColumnElement[bool]:
    """From the slot `first` to the last one of the job whose slots start at `slot`."""
    return table.c.slot.between(bindparam("first"), bindparam("slot") + (SLOTS - 1))


_jobs = _select(jobs, *_JOB_FIELDS).add_columns(_NOW)
_is_owned = jobs.c.state.in_([literal_column(f"'{state}'") for state in sorted(OWNED)])
_fence = _given(jobs, "number", "attempt")
_variables = _select(variables, *Variable._fields)

STATEMENTS: dict[str, ClauseElement] = {
    "now": select(_NOW),
    # Jobs
    "add_job": _insert(jobs).returning(jobs.c.number),
    "save_job": _set(jobs, *_JOB_FIELDS[_JOB_FIELDS.index("state") :]).where(*_given(jobs, "number")),
    "get_job": _jobs.where(*_given(jobs, "number")),
    "lock_job": _jobs.where(*_given(jobs, "number")).with_for_update(),
    "find_jobs": _jobs.where(jobs.c.id.between(bindparam("first"), bindparam("last"))).limit(2),
    "list_jobs": _jobs.where(jobs.c.number < bindparam("before")).order_by(jobs.c.number.desc()).limit(500),
    "list_owned_jobs": _jobs.where(_is_owned),
    "add_event": _insert(events),
    "list_events": _select(events, *Event._fields).where(*_given(events, "job")).order_by(events.c.number),
    # What a job starts from
    "add_inputs": _insert(job_inputs, job=bindparam("job"), sealed_orders=None),
    "get_inputs": _select(
        job_inputs, "directory", "workflow", "sealed_key", "sealed_parameters", "sealed_orders"
    ).where(*_given(job_inputs, "job")),
    "set_orders": _set(job_inputs, "sealed_orders").where(*_given(job_inputs, "job")),
    "add_source": insert(sources).from_select(
        ["digest", "text"],
        select(bindparam("digest"), bindparam("text")).where(~exists().where(*_given(sources, "digest"))),
    ),
    "pin_source": _insert(job_sources),
    "list_sources": select(job_sources.c.name, sources.c.text, sources.c.digest)
    .join_from(job_sources, sources)
    .where(*_given(job_sources, "job"))
    .order_by(job_sources.c.place),
    # Attempts
    "add_attempt": _insert(attempts, reason="", ended_at=None),
    "end_attempt": _set(attempts, "ended_at", "reason").where(*_given(attempts, "job", "number")),
    "list_attempts": _select(attempts, *AttemptRecord._fields)
    .where(*_given(attempts, "job"))
    .order_by(attempts.c.number),
    "get_owned_state": select(jobs.c.state).where(*_fence, _is_owned),
    "hold_owned_state": select(jobs.c.state).where(*_fence, _is_owned).with_for_update(),
    "renew_lease": _set(jobs, "waiting", lease_until=_NOW + bindparam("seconds")).where(*_fence, _is_owned),
    # These two match only the state that the owner last saw, which is how it hears of a request at no cost.
    "count_output": _set(jobs, "records", "errors", "warnings").where(*_fence, *_given(jobs, "state")),
    "count_checkpoint": _set(
        jobs,
        *("records", "errors", "warnings", "checkpoint", "checkpoint_base"),
        checkpointed_records=bindparam("records"),
        crashes=literal_column("0"),
    ).where(*_fence, *_given(jobs, "state")),
    # Checkpoints
    "add_chunk": _insert(chunks),
    "list_chunks": select(chunks.c.sealed_data).where(_to_end_of_job(chunks)).order_by(chunks.c.slot),
    "delete_chunks": delete(chunks).where(_to_end_of_job(chunks)),
    # Output
    "add_batch": _insert(output, superseded=false()),
    "list_batches": _select(output, "slot", "attempt", "superseded", "batch")
    .where(
        _to_end_of_job(output),
        output.c.streams.bitwise_and(bindparam("streams")) != 0,
        output.c.superseded <= bindparam("superseded"),
    )
    .order_by(output.c.slot)
    .limit(64),
    "find_batch": select(func.max(output.c.slot)).where(output.c.slot.between(bindparam("slot"), bindparam("last"))),
    "supersede_batches": _set(output, superseded=True).where(_to_end_of_job(output), output.c.superseded == false()),
    # Variable assets
    "add_variable": _insert(variables, created_at=_NOW, modified_at=_NOW),
    "set_variable": _set(variables, "description", "sealed_value", modified_at=_NOW).where(
        *_given(variables, "folded_name")
    ),
    "get_variable": _variables.add_columns(variables.c.sealed_value).where(*_given(variables, "folded_name")),
    "list_variables": _variables.order_by(variables.c.folded_name),
    "delete_variable": delete(variables).where(*_given(variables, "folded_name")),
}


def compile_all() -> dict[str, tuple[str, dict[str, Any]]]:
    """Each statement's SQL, and the values of the parameters that it supplies itself."""
    dialect = sqlite.dialect(paramstyle="named")
    compiled = {}
    for name, statement in STATEMENTS.items():
        sql = statement.compile(dialect=dialect)
        assert isinstance(sql, SQLCompiler)
        compiled[name] = str(sql), {key: bind.value for bind, key in sql.bind_names.items() if not bind.required}
    return compiled
