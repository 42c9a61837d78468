"""Runbooks and their versions."""

from __future__ import annotations

from sqlalchemy import BigInteger, Boolean, Column, Double, ForeignKey, Index, Table

from runtime.schema.building import Str, metadata, optional, partial_index, required

IS_LIMITED = "concurrency IS NOT NULL"

runbooks = Table(
    "runbooks",
    metadata,
    Column("id", Str, primary_key=True),
    *required(Str, "folded_name", "name", "description", "tags", "pinned_to", "modified_by"),
    *optional(Str, "draft_id", "published_id"),
    *required(Boolean, "is_workflow"),
    *required(BigInteger, "logs"),
    *optional(BigInteger, "concurrency"),
    *required(Double, "created_at", "modified_at"),
    Index("runbooks_by_name", "folded_name", unique=True),
    partial_index("limited_runbooks", "id", where=IS_LIMITED),
)

versions = Table(
    "runbook_versions",
    metadata,
    Column("id", Str, primary_key=True),
    Column("runbook_id", Str, ForeignKey("runbooks.id", ondelete="CASCADE"), nullable=False),
    Column("digest", Str, ForeignKey("sources.digest"), nullable=False),
    *required(BigInteger, "number"),
    *required(Boolean, "is_draft"),
    *required(Str, "parameters", "calls"),  # JSON
    *required(Double, "created_at", "modified_at"),
    Index("versions_by_runbook", "runbook_id", "number", unique=True),
    Index("versions_by_digest", "digest"),
)
