"""The tables as they are today. `runtime.migrations` builds them; `runtime.model` explains the columns."""

from __future__ import annotations

from typing import Any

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
    MetaData,
    Table,
    Text,
)

from runtime.model import SLOTS

metadata = MetaData()

RowId = BigInteger().with_variant(Integer, "sqlite")
"""On SQLite only a key declared INTEGER is the row's own id, and needs no index."""


def _job(*, primary_key: bool) -> Column[int]:
    return Column("job", RowId, ForeignKey("jobs.number", ondelete="CASCADE"), primary_key=primary_key, nullable=False)


def _required(kind: Any, *names: str) -> list[Column[Any]]:
    return [Column(name, kind, nullable=False) for name in names]


# Every checkpoint rewrites its job's row, so whatever can be large is in job_inputs.
jobs = Table(
    "jobs",
    metadata,
    Column("number", RowId, primary_key=True),
    *_required(Text, "id", "runbook_name", "state", "cause", "reason", "waiting"),
    *_required(Boolean, "foreground"),
    *_required(BigInteger, "attempt", "crashes", "checkpoint", "checkpoint_base"),
    *_required(BigInteger, "records", "checkpointed_records", "errors", "warnings"),
    *_required(Double, "created_at", "modified_at"),
    Column("started_at", Double),
    Column("ended_at", Double),
    Column("exit_code", BigInteger),
    Column("owner", Text),
    Column("lease_until", Double),
    CheckConstraint(f"records < {SLOTS}", name="records_fit_their_slots"),
    Index("jobs_by_id", "id", unique=True),
    Index("jobs_by_state", "state", "number"),
    sqlite_autoincrement=True,  # A number is part of a fencing token, so it is never used twice.
)

job_inputs = Table(
    "job_inputs",
    metadata,
    _job(primary_key=True),
    *_required(Text, "directory"),
    Column("workflow", Text),
    *_required(LargeBinary, "sealed_key", "sealed_parameters"),
    Column("sealed_orders", LargeBinary),
)

sources = Table("sources", metadata, Column("digest", Text, primary_key=True), *_required(Text, "text"))

job_sources = Table(
    "job_sources",
    metadata,
    _job(primary_key=True),
    Column("place", Integer, primary_key=True),
    *_required(Text, "name"),
    Column("digest", Text, ForeignKey("sources.digest"), nullable=False),
    Index("job_sources_by_digest", "digest"),
)

attempts = Table(
    "attempts",
    metadata,
    _job(primary_key=True),
    Column("number", BigInteger, primary_key=True),
    *_required(Text, "actor", "reason"),
    *_required(Double, "started_at"),
    Column("ended_at", Double),
)

events = Table(
    "events",
    metadata,
    Column("number", RowId, primary_key=True),
    _job(primary_key=False),
    *_required(Double, "time"),
    *_required(BigInteger, "attempt"),
    *_required(Text, "kind", "state", "actor", "text"),
    Index("events_by_job", "job", "number"),
)

# The two tables that a checkpoint adds to have one integer key, `job number * SLOTS + place`. A key of two
# columns would cost SQLite an index page in each commit or, WITHOUT ROWID, a read of each large row that a
# search passes. So no foreign key covers them: a job's rows are deleted by range.
chunks = Table(
    "chunks",
    metadata,
    Column("slot", RowId, primary_key=True, autoincrement=False),  # The base has place 0.
    *_required(LargeBinary, "sealed_data"),
)

output = Table(
    "output",
    metadata,
    Column("slot", RowId, primary_key=True, autoincrement=False),  # The place is that of the batch's first record.
    *_required(BigInteger, "attempt"),
    *_required(Boolean, "superseded"),
    *_required(Integer, "streams"),  # A bit for each stream in the batch.
    *_required(Text, "batch"),
)

variables = Table(
    "variables",
    metadata,
    Column("folded_name", Text, primary_key=True),
    *_required(Text, "id", "name", "description"),
    *_required(Boolean, "encrypted"),
    *_required(Double, "created_at", "modified_at"),
    *_required(LargeBinary, "sealed_value"),
)
