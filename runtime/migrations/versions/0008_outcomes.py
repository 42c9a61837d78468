"""An index of ended jobs by runbook and state."""

from runtime.migrations.building import create_partial_index

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    create_partial_index("outcomes", "jobs", "folded_name state number", "ended_at IS NOT NULL")
