"""Shorthand for tables."""

from __future__ import annotations

from typing import Any

from sqlalchemy import BigInteger, Column, Index, Integer, MetaData, Text, text

metadata = MetaData()

RowId = BigInteger().with_variant(Integer, "sqlite")
"""On SQLite only a key declared INTEGER is the row's own id, and needs no index."""

Str = Text().with_variant(Text(collation="C"), "postgresql")
"""Text that sorts alike in both databases, whatever the server's locale."""


def required(kind: Any, *names: str) -> list[Column[Any]]:
    return [Column(name, kind, nullable=False) for name in names]


def optional(kind: Any, *names: str) -> list[Column[Any]]:
    return [Column(name, kind) for name in names]


def partial_index(name: str, *columns: str, where: str) -> Index:
    """SQLite uses one only for a statement that repeats its condition, with no parameter in it."""
    return Index(name, *columns, sqlite_where=text(where), postgresql_where=text(where))
