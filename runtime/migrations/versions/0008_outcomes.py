"""An index of ended jobs by runbook and state."""

from runtime.migrations.building import create_partial_index

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    create_partial_index(
        "outcomes", "jobs", "folded_name state number runbook_id is_test started_at", "ended_at IS NOT NULL"
    )
