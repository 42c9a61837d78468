"""Webhooks, the failures that a runbook is to hear of, and each worker's time for checkpoints."""

import sqlalchemy as sa
from alembic import op

from runtime.migrations.building import ROW_ID, TEXT, columns, create

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    create(
        "webhooks",
        "id",
        *columns(TEXT, "id folded_name name digest worker"),
        sa.Column("runbook_id", TEXT, sa.ForeignKey("runbooks.id", ondelete="CASCADE"), nullable=False),
        *columns(sa.Boolean, "enabled"),
        *columns(sa.Double, "created_at expires_at"),
        *columns(sa.Double, "called_at", nullable=True),
        *columns(sa.LargeBinary, "sealed_parameters"),
    )
    op.create_index("webhooks_by_name", "webhooks", ["folded_name"], unique=True)
    create(
        "failures",
        "number",
        *columns(ROW_ID, "number"),
        *columns(TEXT, "job_id runbook_name status reason resumed_by"),
        *columns(ROW_ID, "started_by", nullable=True),
    )
    op.add_column("workers", sa.Column("checkpoints", sa.BigInteger, nullable=False, server_default="0"))
    op.add_column("workers", sa.Column("checkpoint_seconds", sa.Double, nullable=False, server_default="0"))
