"""Shorthand for migrations. Released ones use it, so what it builds must never change."""

from typing import Any

import sqlalchemy as sa
from alembic import op

TEXT = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")
ROW_ID = sa.BigInteger().with_variant(sa.Integer, "sqlite")


def columns(kind: Any, names: str, nullable: bool = False) -> list[sa.Column[Any]]:
    return [sa.Column(name, kind, nullable=nullable) for name in names.split()]


def create(table: str, key: str, *parts: Any, **options: Any) -> None:
    op.create_table(table, *parts, sa.PrimaryKeyConstraint(*key.split()), **options)


def create_for_job(table: str, key: str, *parts: Any) -> None:
    job = sa.Column("job", ROW_ID, sa.ForeignKey("jobs.number", ondelete="CASCADE"), nullable=False)
    create(table, key, job, *parts)


def create_partial_index(name: str, table: str, key: str, where: str) -> None:
    op.create_index(name, table, key.split(), sqlite_where=sa.text(where), postgresql_where=sa.text(where))
