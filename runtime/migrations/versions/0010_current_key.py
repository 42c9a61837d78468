"""Which key encrypts, and which keys each worker has."""

import sqlalchemy as sa
from alembic import op

from runtime.migrations.building import TEXT

revision = "0010"
down_revision = "0009"


def upgrade() -> None:
    op.add_column("key_ids", sa.Column("is_current", sa.Boolean, nullable=False, server_default=sa.false()))
    op.add_column("workers", sa.Column("key_ids", TEXT, nullable=False, server_default=""))
    # The first release kept no list of its keys.
    used = "SELECT substr(sealed_value, 1, 4) FROM variables UNION SELECT substr(sealed_key, 1, 4) FROM job_inputs"
    add = sa.text("INSERT INTO key_ids (id) VALUES (:id) ON CONFLICT DO NOTHING")
    connection = op.get_bind()
    for key_id in connection.scalars(sa.text(used)).all():
        if isinstance(key_id, bytes):
            connection.execute(add, {"id": key_id.hex()})
