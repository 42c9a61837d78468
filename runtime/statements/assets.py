"""Assets."""

from __future__ import annotations

from sqlalchemy import BigInteger, Table, bindparam, cast, delete, exists, func, select, text

from runtime.assets import model
from runtime.schema import assets
from runtime.schema.assets import connections, job_modules, module_parts, modules
from runtime.schema.jobs import jobs
from runtime.statements.building import NOW, Statements, columns, given, insert, update, upsert

_FIXED = ("folded_name", "id", "name", "created_at", "modified_at")
_ARCHIVE = ("name", "digest", "size")


def _shared(table: Table, fields: tuple[str, ...]) -> Statements:
    kind, records, named = table.name.removesuffix("s"), columns(table, *fields), given(table, "folded_name")
    changing = (column.name for column in table.c if column.name not in _FIXED)
    statements: Statements = {
        f"add_{kind}": insert(table, created_at=NOW, modified_at=NOW),
        f"set_{kind}": update(table, *changing, modified_at=NOW).where(*named),
        f"describe_{kind}": update(table, "description", modified_at=NOW).where(*named),
        f"find_{kind}": records.where(*named),
        f"find_{kind}_by_id": records.where(*given(table, "id")),
        f"list_{kind}s": records.order_by(table.c.folded_name),
        f"delete_{kind}": delete(table).where(*named),
    }
    if "sealed_value" in table.c:
        statements[f"read_{kind}"] = records.add_columns(table.c.sealed_value).where(*named)
        statements[f"list_{kind}_seals"] = select(text("substr(sealed_value, 1, 32)")).select_from(table)
    return statements


_job = cast(bindparam("job"), BigInteger)
_unpinned = select(_job, modules.c.folded_name, *(modules.c[name] for name in _ARCHIVE)).where(
    modules.c.folded_name.not_in(select(job_modules.c.folded_name).where(job_modules.c.job == _job))
)
_is_pinned = exists().where(
    job_modules.c.digest == module_parts.c.digest, jobs.c.number == job_modules.c.job, jobs.c.ended_at.is_(None)
)

STATEMENTS: Statements = {
    **_shared(assets.variables, model.Variable._fields),
    **_shared(assets.credentials, model.Credential._fields),
    **_shared(assets.certificates, model.Certificate._fields),
    **_shared(assets.connection_types, model.ConnectionType._fields),
    **_shared(connections, model.Connection._fields),
    **_shared(modules, model.Module._fields),
    "find_connection_of_type": select(connections.c.name).where(*given(connections, "type_id")).limit(1),
    "add_module_part": upsert(module_parts, "stored_at", "data", stored_at=NOW),
    "get_module_part": select(module_parts.c.data).where(*given(module_parts, "digest", "place")),
    "count_module_parts": select(func.count()).where(*given(module_parts, "digest")),
    "list_module_digests": select(module_parts.c.digest).distinct(),
    "list_module_archives": columns(modules, *_ARCHIVE).order_by(modules.c.folded_name),
    "list_job_modules": columns(job_modules, *_ARCHIVE)
    .where(*given(job_modules, "job"))
    .order_by(job_modules.c.folded_name),
    "pin_modules": job_modules.insert().from_select(["job", "folded_name", *_ARCHIVE], _unpinned),
    "delete_unused_module_parts": delete(module_parts).where(
        module_parts.c.stored_at < NOW - bindparam("seconds"),
        module_parts.c.digest.not_in(select(modules.c.digest)),
        ~_is_pinned,
    ),
}
