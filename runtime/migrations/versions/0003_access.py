"""Users, passes and the audit trail."""

import sqlalchemy as sa
from alembic import op

from runtime.migrations.building import ROW_ID, TEXT, columns, create

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    create(
        "users",
        "folded_name",
        *columns(TEXT, "folded_name name role"),
        *columns(TEXT, "password_hash", nullable=True),
        *columns(sa.Double, "created_at"),
    )
    create(
        "passes",
        "digest",
        *columns(TEXT, "digest kind label"),
        sa.Column("holder", TEXT, sa.ForeignKey("users.folded_name", ondelete="CASCADE"), nullable=False),
        *columns(sa.Double, "created_at expires_at"),
    )
    op.create_index("passes_by_holder", "passes", ["holder"])
    create(
        "audit",
        "number",
        *columns(ROW_ID, "number"),
        *columns(sa.Double, "time"),
        *columns(TEXT, "actor address action target"),
        *columns(sa.Integer, "status", nullable=True),
        sqlite_autoincrement=True,
    )
    op.create_index("audit_by_time", "audit", ["time"])
