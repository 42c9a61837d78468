"""Indexes for the web service's queries by a job's end, last change, errors and warnings."""

from alembic import op

from runtime.migrations.building import create_partial_index

revision = "0012"
down_revision = "0011"


def upgrade() -> None:
    op.create_index("jobs_by_change", "jobs", ["modified_at"])
    create_partial_index("jobs_by_end", "jobs", "ended_at", "ended_at IS NOT NULL")
    create_partial_index("jobs_with_errors", "jobs", "errors", "errors > 0 AND owner IS NULL")
    create_partial_index("jobs_with_warnings", "jobs", "warnings", "warnings > 0 AND owner IS NULL")
