"""The checkpoint that each attempt began from."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    op.add_column("attempts", sa.Column("checkpoint", sa.BigInteger))
