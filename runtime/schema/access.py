"""Who may use the web service and the portal, and what they have done there."""

from __future__ import annotations

from sqlalchemy import Column, Double, ForeignKey, Index, Integer, Table

from runtime.schema.building import RowId, Str, metadata, optional, required

users = Table(
    "users",
    metadata,
    Column("folded_name", Str, primary_key=True),
    *required(Str, "name", "role"),
    *optional(Str, "password_hash"),
    *required(Double, "created_at"),
)

passes = Table(
    "passes",
    metadata,
    Column("digest", Str, primary_key=True),
    Column("holder", Str, ForeignKey("users.folded_name", ondelete="CASCADE"), nullable=False),
    *required(Str, "kind", "label"),
    *required(Double, "created_at", "expires_at"),
    Index("passes_by_holder", "holder"),
)

audit = Table(
    "audit",
    metadata,
    Column("number", RowId, primary_key=True),
    *required(Double, "time"),
    *required(Str, "actor", "address", "action", "target"),
    *optional(Integer, "status"),
    Index("audit_by_time", "time"),
    sqlite_autoincrement=True,
)
