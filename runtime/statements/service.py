"""Workers, the deployment and settings, and what the connection to PostgreSQL needs for itself."""

from __future__ import annotations

from sqlalchemy import BigInteger, bindparam, cast, column, delete, func, select, table
from sqlalchemy.dialects import postgresql

from runtime.model import Worker
from runtime.schema.jobs import jobs
from runtime.schema.service import configuration, deployment, receipts, workers
from runtime.statements.building import NOW, Statements, columns, given, insert, upsert
from runtime.statements.jobs import is_owned

_MONTH = 30 * 86_400
_version = table("alembic_version", column("version_num")).c.version_num
_serial_if_current = (
    select(cast(bindparam("serial"), BigInteger)).where(_version == bindparam("version")).scalar_subquery()
)
"""Null, which fails the commit, once a newer release has upgraded the database."""

STATEMENTS: Statements = {
    "now": select(NOW),
    "get_schema_version": select(_version),
    "report_worker": upsert(
        workers,
        *("draining", "key_ids", "lease_until", "checkpoints", "checkpoint_seconds"),
        started_at=NOW,
        lease_until=NOW + bindparam("seconds"),
    ),
    "list_workers": columns(workers, *Worker._fields[: Worker._fields.index("running")])
    .add_columns(select(func.count()).where(is_owned, jobs.c.owner == workers.c.owner).scalar_subquery(), NOW)
    .order_by(workers.c.name, workers.c.started_at),
    "delete_worker": delete(workers).where(*given(workers, "owner")),
    "delete_silent_workers": delete(workers).where(workers.c.lease_until < NOW - bindparam("seconds")),
    "list_deployment": columns(deployment, "name", "created_at").order_by(deployment.c.place),
    "clear_deployment": delete(deployment),
    "deploy_worker": insert(deployment, created_at=NOW),
    "list_settings": columns(configuration, "name", "value", "modified_at"),
    "save_setting": upsert(configuration, "value", "modified_at", modified_at=NOW),
    "delete_old_receipts": delete(receipts).where(receipts.c.signed_at < NOW - _MONTH),
    # Only for PostgreSQL
    "exclude": select(func.pg_advisory_xact_lock(cast(bindparam("key"), BigInteger))),
    "sign_receipt": upsert(receipts, "serial", "signed_at", serial=_serial_if_current, last_serial=None, signed_at=NOW),
    "close_receipts": postgresql.insert(receipts)
    .values(writer=bindparam("writer"), serial=0, last_serial=0, signed_at=NOW)
    .on_conflict_do_update(index_elements=[receipts.c.writer], set_={"last_serial": receipts.c.serial})
    .returning(receipts.c.serial),
    "delete_receipt": delete(receipts).where(*given(receipts, "writer")),
}
