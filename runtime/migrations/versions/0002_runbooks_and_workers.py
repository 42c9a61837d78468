"""Runbooks, workers, the queue and batch control."""

from typing import Any

import sqlalchemy as sa
from alembic import op

from runtime.migrations.building import ROW_ID, TEXT, columns, create, create_partial_index

revision = "0002"
down_revision = "0001"


def add_to_jobs(kind: Any, names: str, default: Any = None) -> None:
    for name in names.split():
        op.add_column("jobs", sa.Column(name, kind, nullable=default is None, server_default=default))


def upgrade() -> None:
    upgrade_jobs()
    create("dependencies", "prerequisite dependent", *columns(ROW_ID, "prerequisite dependent"))
    create(
        "runbooks",
        "id",
        *columns(TEXT, "id folded_name name description tags pinned_to modified_by"),
        *columns(TEXT, "draft_id published_id", nullable=True),
        *columns(sa.Boolean, "is_workflow"),
        *columns(sa.BigInteger, "logs"),
        *columns(sa.BigInteger, "concurrency", nullable=True),
        *columns(sa.Double, "created_at modified_at"),
    )
    op.create_index("runbooks_by_name", "runbooks", ["folded_name"], unique=True)
    create_partial_index("limited_runbooks", "runbooks", "id", "concurrency IS NOT NULL")
    create(
        "runbook_versions",
        "id",
        *columns(TEXT, "id runbook_id digest parameters calls"),
        *columns(sa.BigInteger, "number"),
        *columns(sa.Boolean, "is_draft"),
        *columns(sa.Double, "created_at modified_at"),
        sa.ForeignKeyConstraint(["runbook_id"], ["runbooks.id"], ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["digest"], ["sources.digest"]),
    )
    op.create_index("versions_by_runbook", "runbook_versions", ["runbook_id", "number"], unique=True)
    op.create_index("versions_by_digest", "runbook_versions", ["digest"])
    create(
        "workers",
        "owner",
        *columns(TEXT, "owner name machine"),
        *columns(sa.BigInteger, "process_id slots"),
        *columns(sa.Boolean, "draining"),
        *columns(sa.Double, "started_at lease_until"),
    )
    create(
        "deployment",
        "folded_name",
        *columns(TEXT, "folded_name name"),
        *columns(sa.BigInteger, "place"),
        *columns(sa.Double, "created_at"),
    )
    create("configuration", "name", *columns(TEXT, "name value"), *columns(sa.Double, "modified_at"))
    create("key_ids", "id", *columns(TEXT, "id"))
    create(
        "receipts",
        "writer",
        *columns(TEXT, "writer"),
        *columns(sa.BigInteger, "serial"),
        *columns(sa.BigInteger, "last_serial", nullable=True),
        *columns(sa.Double, "signed_at"),
        sa.CheckConstraint("serial <= last_serial", name="no_commit_after_closing"),
    )


def upgrade_jobs() -> None:
    add_to_jobs(TEXT, "folded_name lane pinned_to worker", "")
    add_to_jobs(TEXT, "runbook_id version_id context_id")
    add_to_jobs(sa.Boolean, "is_test sequential awaited", sa.false())
    add_to_jobs(sa.BigInteger, "logs retries tries unmet", sa.text("0"))
    add_to_jobs(sa.BigInteger, "started_by parent array_index array_size")
    add_to_jobs(sa.Double, "queued_at ran", sa.text("0"))
    add_to_jobs(sa.Double, "timeout")
    op.execute("UPDATE jobs SET queued_at = created_at, folded_name = lower(runbook_name)")
    connection = op.get_bind()
    for name in connection.scalars(sa.text("SELECT DISTINCT folded_name FROM jobs")).all():
        if name != name.lower():  # SQL lowers only ASCII.
            fold = sa.text("UPDATE jobs SET folded_name = :folded WHERE folded_name = :name")
            connection.execute(fold, {"folded": name.lower(), "name": name})
    op.create_index("jobs_by_runbook", "jobs", ["folded_name", "number"])
    create_partial_index("jobs_by_context", "jobs", "context_id number", "context_id IS NOT NULL")
    create_partial_index("jobs_by_parent", "jobs", "parent number", "parent IS NOT NULL")
    create_partial_index("queue", "jobs", "lane pinned_to queued_at number", "state = 'Queued' AND NOT foreground")
    create_partial_index("unfinished_children", "jobs", "started_by", "started_by IS NOT NULL AND ended_at IS NULL")
    create_partial_index("unannounced_endings", "jobs", "number", "awaited AND ended_at IS NOT NULL")
