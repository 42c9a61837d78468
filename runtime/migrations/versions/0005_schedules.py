"""Schedules, their links to runbooks, and their history."""

import sqlalchemy as sa
from alembic import op

from runtime.migrations.building import TEXT, columns, create, create_partial_index

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    create(
        "schedules",
        "id",
        *columns(TEXT, "id folded_name name description problem kind zone local_start"),
        *columns(TEXT, "cron", nullable=True),
        *columns(sa.Boolean, "enabled allow_overlap"),
        *columns(sa.BigInteger, "catch_up_minutes fired"),
        *columns(sa.BigInteger, "day_interval", nullable=True),
        *columns(sa.Double, "start_at created_at modified_at"),
        *columns(sa.Double, "expires_at next_run last_run", nullable=True),
    )
    op.create_index("schedules_by_name", "schedules", ["folded_name"], unique=True)
    op.create_index("schedules_by_next_run", "schedules", ["next_run"])
    create(
        "schedule_links",
        "id",
        *columns(TEXT, "id schedule_id runbook_id"),
        *columns(sa.Double, "created_at"),
        *columns(sa.LargeBinary, "sealed_parameters"),
        sa.ForeignKeyConstraint(["schedule_id"], ["schedules.id"], ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["runbook_id"], ["runbooks.id"], ondelete="CASCADE"),
    )
    op.create_index("links_by_schedule", "schedule_links", ["schedule_id", "runbook_id"], unique=True)
    op.create_index("links_by_runbook", "schedule_links", ["runbook_id"])
    create(
        "schedule_runs",
        "schedule_id serial place",
        *columns(TEXT, "schedule_id"),
        *columns(sa.BigInteger, "serial place"),
        *columns(sa.Double, "due_at handled_at"),
        *columns(TEXT, "outcome runbook_name reason"),
        *columns(TEXT, "job_id", nullable=True),
        sa.ForeignKeyConstraint(["schedule_id"], ["schedules.id"], ondelete="CASCADE"),
    )
    create_partial_index("unfinished_runs", "jobs", "context_id state", "context_id IS NOT NULL AND ended_at IS NULL")
