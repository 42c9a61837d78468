"""Jobs, with their history, checkpoints and output, and variable assets."""

from typing import Any

import sqlalchemy as sa
from alembic import op

from runtime.migrations.building import ROW_ID, TEXT, columns, create, create_for_job

revision = "0001"
down_revision = None


def create_slotted(table: str, *parts: Any) -> None:
    create(table, "slot", sa.Column("slot", ROW_ID, nullable=False, autoincrement=False), *parts)


def upgrade() -> None:
    create(
        "jobs",
        "number",
        *columns(ROW_ID, "number"),
        *columns(TEXT, "id runbook_name state cause reason waiting"),
        *columns(sa.Boolean, "foreground"),
        *columns(sa.BigInteger, "attempt crashes checkpoint checkpoint_base"),
        *columns(sa.BigInteger, "records checkpointed_records errors warnings"),
        *columns(sa.Double, "created_at modified_at"),
        *columns(sa.Double, "started_at ended_at", nullable=True),
        *columns(sa.BigInteger, "exit_code", nullable=True),
        *columns(TEXT, "owner", nullable=True),
        *columns(sa.Double, "lease_until", nullable=True),
        sa.CheckConstraint("records < 4294967296", name="records_fit_their_slots"),
        sqlite_autoincrement=True,
    )
    op.create_index("jobs_by_id", "jobs", ["id"], unique=True)
    op.create_index("jobs_by_state", "jobs", ["state", "number"])
    create_for_job(
        "job_inputs",
        "job",
        *columns(TEXT, "directory"),
        *columns(TEXT, "workflow", nullable=True),
        *columns(sa.LargeBinary, "sealed_key sealed_parameters"),
        *columns(sa.LargeBinary, "sealed_orders", nullable=True),
    )
    create("sources", "digest", *columns(TEXT, "digest text"))
    create_for_job(
        "job_sources",
        "job place",
        *columns(sa.Integer, "place"),
        *columns(TEXT, "name digest"),
        sa.ForeignKeyConstraint(["digest"], ["sources.digest"]),
    )
    op.create_index("job_sources_by_digest", "job_sources", ["digest"])
    create_for_job(
        "attempts",
        "job number",
        *columns(sa.BigInteger, "number"),
        *columns(TEXT, "actor reason"),
        *columns(sa.Double, "started_at"),
        *columns(sa.Double, "ended_at", nullable=True),
    )
    create_for_job(
        "events",
        "number",
        *columns(ROW_ID, "number"),
        *columns(sa.Double, "time"),
        *columns(sa.BigInteger, "attempt"),
        *columns(TEXT, "kind state actor text"),
    )
    op.create_index("events_by_job", "events", ["job", "number"])
    create_slotted("chunks", *columns(sa.LargeBinary, "sealed_data"))
    create_slotted(
        "output",
        *columns(sa.BigInteger, "attempt"),
        *columns(sa.Boolean, "superseded"),
        *columns(sa.Integer, "streams"),
        *columns(TEXT, "batch"),
    )
    create(
        "variables",
        "folded_name",
        *columns(TEXT, "folded_name id name description"),
        *columns(sa.Boolean, "encrypted"),
        *columns(sa.Double, "created_at modified_at"),
        *columns(sa.LargeBinary, "sealed_value"),
    )
