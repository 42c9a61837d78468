"""Jobs, and all that is stored for one."""

from __future__ import annotations

from sqlalchemy import (
    BigInteger,
    Boolean,
    CheckConstraint,
    Column,
    Double,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    Table,
)

from runtime.model import SLOTS
from runtime.schema.building import RowId, Str, metadata, optional, partial_index, required

IS_CLAIMABLE = "state = 'Queued' AND NOT foreground"
IS_UNFINISHED_CHILD = "started_by IS NOT NULL AND ended_at IS NULL"
IS_UNOWNED = "owner IS NULL"
IS_UNANNOUNCED = "awaited AND ended_at IS NOT NULL"
# Running jobs are left out, so that a checkpoint writes to no index.
HAD_ERRORS = f"errors > 0 AND {IS_UNOWNED}"
HAD_WARNINGS = f"warnings > 0 AND {IS_UNOWNED}"


def _job(*, primary_key: bool) -> Column[int]:
    return Column("job", RowId, ForeignKey("jobs.number", ondelete="CASCADE"), primary_key=primary_key, nullable=False)


# Every checkpoint rewrites its job's row, so whatever can be large is in job_inputs.
jobs = Table(
    "jobs",
    metadata,
    Column("number", RowId, primary_key=True),
    *required(Str, "id", "runbook_name", "folded_name", "state", "cause", "reason", "waiting"),
    *required(Str, "lane", "pinned_to", "worker"),
    *optional(Str, "runbook_id", "version_id", "context_id", "owner"),
    *required(Boolean, "foreground", "is_test", "sequential", "awaited"),
    *required(BigInteger, "attempt", "crashes", "checkpoint", "checkpoint_base", "logs", "retries", "tries", "unmet"),
    *required(BigInteger, "records", "checkpointed_records", "errors", "warnings"),
    *optional(BigInteger, "exit_code", "started_by", "parent", "array_index", "array_size"),
    *required(Double, "created_at", "modified_at", "queued_at", "ran"),
    *optional(Double, "started_at", "ended_at", "lease_until", "timeout"),
    CheckConstraint(f"records < {SLOTS}", name="records_fit_their_slots"),
    Index("jobs_by_id", "id", unique=True),
    Index("jobs_by_state", "state", "number"),
    Index("jobs_by_runbook", "folded_name", "number"),
    Index("jobs_by_creation", "created_at"),
    partial_index("jobs_by_start", "started_at", where="started_at IS NOT NULL"),
    partial_index("jobs_by_end", "ended_at", where="ended_at IS NOT NULL"),
    Index("jobs_by_change", "modified_at"),
    partial_index("jobs_with_errors", "errors", where=HAD_ERRORS),
    partial_index("jobs_with_warnings", "warnings", where=HAD_WARNINGS),
    partial_index("unowned_jobs", "folded_name", "state", "number", where=IS_UNOWNED),
    partial_index("jobs_by_context", "context_id", "number", where="context_id IS NOT NULL"),
    partial_index("jobs_by_parent", "parent", "number", where="parent IS NOT NULL"),
    partial_index("queue", "lane", "pinned_to", "queued_at", "number", where=IS_CLAIMABLE),
    partial_index("unfinished_children", "started_by", where=IS_UNFINISHED_CHILD),
    partial_index("unannounced_endings", "number", where=IS_UNANNOUNCED),
    sqlite_autoincrement=True,  # A number is part of a fencing token, so it is never used twice.
)

job_inputs = Table(
    "job_inputs",
    metadata,
    _job(primary_key=True),
    *required(Str, "directory"),
    Column("workflow", Str),
    *required(LargeBinary, "sealed_key", "sealed_parameters"),
    Column("sealed_orders", LargeBinary),
)

# A row goes when its prerequisite's end has been announced. An array's parent waits for each of its children.
dependencies = Table(
    "dependencies",
    metadata,
    Column("prerequisite", RowId, primary_key=True),
    Column("dependent", RowId, primary_key=True),
)

# How many of a runbook's stored jobs have ended in each state. Each writer has rows of its own, so that workers do
# not wait for each other, and those of a purge count down.
tallies = Table(
    "tallies",
    metadata,
    *(Column(name, Str, primary_key=True) for name in ("runbook_id", "state", "writer")),
    *required(BigInteger, "jobs"),
    *optional(Double, "last_start"),
)

sources = Table("sources", metadata, Column("digest", Str, primary_key=True), *required(Str, "text"))

job_sources = Table(
    "job_sources",
    metadata,
    _job(primary_key=True),
    Column("place", Integer, primary_key=True),
    *required(Str, "name"),
    Column("digest", Str, ForeignKey("sources.digest"), nullable=False),
    Index("job_sources_by_digest", "digest"),
)

attempts = Table(
    "attempts",
    metadata,
    _job(primary_key=True),
    Column("number", BigInteger, primary_key=True),
    *required(Str, "actor", "reason"),
    *required(Double, "started_at"),
    Column("ended_at", Double),
    Column("checkpoint", BigInteger),
)

events = Table(
    "events",
    metadata,
    Column("number", RowId, primary_key=True),
    _job(primary_key=False),
    *required(Double, "time"),
    *required(BigInteger, "attempt"),
    *required(Str, "kind", "state", "actor", "text"),
    Index("events_by_job", "job", "number"),
)

# The two tables that a checkpoint adds to have one integer key, `job number * SLOTS + place`. A key of two
# columns would cost SQLite an index page in each commit or, WITHOUT ROWID, a read of each large row that a
# search passes. So no foreign key covers them: a job's rows are deleted by range.
chunks = Table(
    "chunks",
    metadata,
    Column("slot", RowId, primary_key=True, autoincrement=False),  # The base has place 0.
    *required(LargeBinary, "sealed_data"),
)

output = Table(
    "output",
    metadata,
    Column("slot", RowId, primary_key=True, autoincrement=False),  # The place is that of the batch's first record.
    *required(BigInteger, "attempt"),
    *required(Boolean, "superseded"),
    *required(Integer, "streams"),  # A bit for each stream in the batch.
    *required(Str, "batch"),
)
