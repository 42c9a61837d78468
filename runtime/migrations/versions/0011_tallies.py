"""Counts of each runbook's finished jobs."""

import sqlalchemy as sa
from alembic import op

from runtime.migrations.building import TEXT, columns, create

revision = "0011"
down_revision = "0010"


def upgrade() -> None:
    create(
        "tallies",
        "runbook_id state writer",
        *columns(TEXT, "runbook_id state writer"),
        *columns(sa.BigInteger, "jobs"),
        *columns(sa.Double, "last_start", nullable=True),
    )
    op.execute(
        "INSERT INTO tallies SELECT runbook_id, state, '', count(*), max(started_at) FROM jobs "
        "WHERE ended_at IS NOT NULL AND runbook_id IS NOT NULL AND NOT is_test GROUP BY runbook_id, state"
    )
