"""An index by runbook and state, of the jobs that are not running."""

from runtime.migrations.building import create_partial_index

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    create_partial_index("unowned_jobs", "jobs", "folded_name state number", "owner IS NULL")
