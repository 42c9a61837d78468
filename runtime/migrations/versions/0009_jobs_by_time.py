"""Indexes for the web service's queries by time."""

from alembic import op

from runtime.migrations.building import create_partial_index

revision = "0009"
down_revision = "0008"


def upgrade() -> None:
    op.create_index("jobs_by_creation", "jobs", ["created_at"])
    create_partial_index("jobs_by_start", "jobs", "started_at", "started_at IS NOT NULL")
