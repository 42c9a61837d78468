"""The keys that the database knows of, and the values under each."""

from __future__ import annotations

from sqlalchemy import BigInteger, bindparam, cast, func, literal_column, select

from runtime.keys import ID_BYTES
from runtime.schema import metadata
from runtime.schema.jobs import jobs
from runtime.schema.service import key_ids, workers
from runtime.sealed import SEALED, Sealed
from runtime.statements.building import NOW, Statements, columns, update, upsert


def _for_column(sealed: Sealed) -> Statements:
    table = metadata.tables[sealed.table]
    [place], value = table.primary_key, table.c[sealed.column]
    key_id = func.substr(value, literal_column("1"), literal_column(str(ID_BYTES)))
    if "id" in table.c:
        id, name = table.c.id, table.c.get("name", table.c.id)
    else:
        id = name = select(jobs.c.id).where(jobs.c.number == place).scalar_subquery()  # type: ignore[assignment]
    first = select(place, id.label("id"), name.label("name"), value).where(key_id != bindparam("key_id"))
    first = first.order_by(place).limit(bindparam("count"))
    return {
        f"count_sealed {table}": select(key_id, func.count()).group_by(key_id),
        f"first_stale {table}": first,
        f"next_stale {table}": first.where(place > bindparam("place")),
        # A value that has changed since it was read is under the current key already.
        f"reseal {table}": update(table, sealed.column).where(place == bindparam("place"), value == bindparam("old")),
    }


STATEMENTS: Statements = {
    "list_key_ids": columns(key_ids, "id", "is_current").order_by(key_ids.c.id),
    "demote_keys": update(key_ids, is_current=False),
    "adopt_key": upsert(key_ids, "is_current", is_current=True),
    "list_key_holders": columns(workers, "owner", "name", "key_ids").where(workers.c.lease_until > NOW),
    **{name: statement for sealed in SEALED for name, statement in _for_column(sealed).items()},
    # Only for PostgreSQL
    "share": select(func.pg_advisory_xact_lock_shared(cast(bindparam("key"), BigInteger))),
}
