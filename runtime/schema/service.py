"""The installation itself: its workers, deployment, settings and keys."""

from __future__ import annotations

from sqlalchemy import BigInteger, Boolean, CheckConstraint, Column, Double, Table

from runtime.schema.building import Str, metadata, required

workers = Table(
    "workers",
    metadata,
    Column("owner", Str, primary_key=True),
    *required(Str, "name", "machine", "key_ids"),
    *required(BigInteger, "process_id", "slots", "checkpoints"),
    *required(Boolean, "draining"),
    *required(Double, "started_at", "lease_until", "checkpoint_seconds"),
)

deployment = Table(
    "deployment",
    metadata,
    Column("folded_name", Str, primary_key=True),
    *required(Str, "name"),
    *required(BigInteger, "place"),
    *required(Double, "created_at"),
)

# Only the settings that have been changed. A value is JSON.
configuration = Table(
    "configuration",
    metadata,
    Column("name", Str, primary_key=True),
    *required(Str, "value"),
    *required(Double, "modified_at"),
)

# The ids of the keys that have sealed anything, so that a machine with another key is turned away.
key_ids = Table("key_ids", metadata, Column("id", Str, primary_key=True), *required(Boolean, "is_current"))

# On PostgreSQL, each connection's last commit. Whoever lost the answer to one closes the row, and reads it.
receipts = Table(
    "receipts",
    metadata,
    Column("writer", Str, primary_key=True),
    *required(BigInteger, "serial"),
    Column("last_serial", BigInteger),
    *required(Double, "signed_at"),
    CheckConstraint("serial <= last_serial", name="no_commit_after_closing"),
)
