"""Assets."""

from __future__ import annotations

from sqlalchemy import Boolean, Column, Double, LargeBinary, Table

from runtime.schema.building import Str, metadata, required

variables = Table(
    "variables",
    metadata,
    Column("folded_name", Str, primary_key=True),
    *required(Str, "id", "name", "description"),
    *required(Boolean, "encrypted"),
    *required(Double, "created_at", "modified_at"),
    *required(LargeBinary, "sealed_value"),
)
