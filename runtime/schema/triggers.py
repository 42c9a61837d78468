"""What starts a job besides a person or a schedule: a webhook, or another job's failure."""

from __future__ import annotations

from sqlalchemy import Boolean, Column, Double, ForeignKey, Index, LargeBinary, Table

from runtime.schema.building import RowId, Str, metadata, optional, required

webhooks = Table(
    "webhooks",
    metadata,
    Column("id", Str, primary_key=True),
    Column("runbook_id", Str, ForeignKey("runbooks.id", ondelete="CASCADE"), nullable=False),
    *required(Str, "folded_name", "name", "digest", "worker"),
    *required(Boolean, "enabled"),
    *required(Double, "created_at", "expires_at"),
    *optional(Double, "called_at"),
    *required(LargeBinary, "sealed_parameters"),
    Index("webhooks_by_name", "folded_name", unique=True),
)

# Those that the failure runbook has yet to be started for. A row outlives its job, so it has no foreign key.
failures = Table(
    "failures",
    metadata,
    Column("number", RowId, primary_key=True),
    *required(Str, "job_id", "runbook_name", "status", "reason", "resumed_by"),
    *optional(RowId, "started_by"),
)
