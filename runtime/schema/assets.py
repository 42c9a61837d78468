"""Assets. `runtime.assets.model` explains the columns."""

from __future__ import annotations

from typing import Any

from sqlalchemy import BigInteger, Boolean, Column, Double, ForeignKey, Index, Integer, LargeBinary, Table

from runtime.schema.building import RowId, Str, metadata, required


def _assets(name: str, *own: Column[Any], sealed: bool = True) -> Table:
    return Table(
        name,
        metadata,
        Column("folded_name", Str, primary_key=True),
        *required(Str, "id", "name", "description"),
        *own,
        *required(Double, "created_at", "modified_at"),
        *(required(LargeBinary, "sealed_value") if sealed else ()),
    )


variables = _assets("variables", *required(Boolean, "encrypted"))
credentials = _assets("credentials", *required(Str, "user_name"))
certificates = _assets(
    "certificates",
    *required(Str, "thumbprint", "subject"),
    *required(Double, "expires_at"),
    *required(Boolean, "has_private_key"),
)
connection_types = _assets("connection_types", *required(Str, "fields"), sealed=False)
connections = _assets("connections", *required(Str, "type_id", "type_name"))
modules = _assets(
    "modules",
    *required(BigInteger, "version", "size"),
    *required(Str, "module_version", "digest", "activities"),
    sealed=False,
)

module_parts = Table(
    "module_parts",
    metadata,
    Column("digest", Str, primary_key=True),
    Column("place", Integer, primary_key=True),
    *required(Double, "stored_at"),
    *required(LargeBinary, "data"),
)

job_modules = Table(
    "job_modules",
    metadata,
    Column("job", RowId, ForeignKey("jobs.number", ondelete="CASCADE"), primary_key=True),
    Column("folded_name", Str, primary_key=True),
    *required(Str, "name", "digest"),
    *required(BigInteger, "size"),
    Index("job_modules_by_digest", "digest"),
)
