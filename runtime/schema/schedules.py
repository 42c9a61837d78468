"""Schedules, their links to runbooks, and what became of each occurrence. See `runtime.schedules.model`."""

from __future__ import annotations

from sqlalchemy import BigInteger, Boolean, Column, Double, ForeignKey, Index, LargeBinary, Table

from runtime.schema.building import Str, metadata, optional, partial_index, required
from runtime.schema.jobs import jobs

IS_UNFINISHED_RUN = "context_id IS NOT NULL AND ended_at IS NULL"

schedules = Table(
    "schedules",
    metadata,
    Column("id", Str, primary_key=True),
    *required(Str, "folded_name", "name", "description", "problem", "kind", "zone", "local_start"),
    *optional(Str, "cron"),
    *required(Boolean, "enabled", "allow_overlap"),
    *required(BigInteger, "catch_up_minutes", "fired"),
    *optional(BigInteger, "day_interval"),
    *required(Double, "start_at", "created_at", "modified_at"),
    *optional(Double, "expires_at", "next_run", "last_run"),
    Index("schedules_by_name", "folded_name", unique=True),
    Index("schedules_by_next_run", "next_run"),
)

links = Table(
    "schedule_links",
    metadata,
    Column("id", Str, primary_key=True),
    Column("schedule_id", Str, ForeignKey("schedules.id", ondelete="CASCADE"), nullable=False),
    Column("runbook_id", Str, ForeignKey("runbooks.id", ondelete="CASCADE"), nullable=False),
    *required(Double, "created_at"),
    *required(LargeBinary, "sealed_parameters"),
    Index("links_by_schedule", "schedule_id", "runbook_id", unique=True),
    Index("links_by_runbook", "runbook_id"),
)

runs = Table(
    "schedule_runs",
    metadata,
    Column("schedule_id", Str, ForeignKey("schedules.id", ondelete="CASCADE"), primary_key=True),
    Column("serial", BigInteger, primary_key=True),  # The schedule's `fired` at the time.
    Column("place", BigInteger, primary_key=True),
    *required(Double, "due_at", "handled_at"),
    *required(Str, "outcome", "runbook_name", "reason"),
    *optional(Str, "job_id"),
)

jobs.append_constraint(partial_index("unfinished_runs", "context_id", "state", where=IS_UNFINISHED_RUN))
