"""Users, their passes, and the audit trail."""

from __future__ import annotations

from sqlalchemy import bindparam, delete

from runtime.schema.access import audit, passes, users
from runtime.statements.building import NOW, Statements, columns, given, insert, update

_USER = columns(users, "name", "role", "password_hash", "created_at")
_IS_VALID = passes.c.expires_at > NOW

STATEMENTS: Statements = {
    "list_users": _USER.order_by(users.c.folded_name),
    "get_user": _USER.where(*given(users, "folded_name")),
    "add_user": insert(users, created_at=NOW),
    "set_role": update(users, "role").where(users.c.folded_name == bindparam("user")),
    "set_password": update(users, "password_hash").where(users.c.folded_name == bindparam("user")),
    "delete_user": delete(users).where(*given(users, "folded_name")),
    "add_pass": insert(passes, created_at=NOW, expires_at=NOW + bindparam("seconds")),
    "get_holder": _USER.join(passes).where(*given(passes, "digest", "kind"), _IS_VALID),
    "list_passes": columns(passes, "digest", "label", "created_at", "expires_at")
    .add_columns(users.c.name)
    .join(users)
    .where(*given(passes, "kind"), _IS_VALID)
    .order_by(passes.c.holder, passes.c.created_at),
    "delete_pass": delete(passes).where(*given(passes, "digest")),
    "delete_passes_of": delete(passes).where(*given(passes, "holder", "kind")),
    "delete_expired_passes": delete(passes).where(~_IS_VALID),
    "add_audit_entry": insert(audit, time=NOW).returning(audit.c.number),
    "conclude_audit_entry": update(audit, "target", "status").where(audit.c.number == bindparam("entry")),
    "list_audit": columns(audit, *audit.c.keys())
    .where(audit.c.number < bindparam("before"))
    .order_by(audit.c.number.desc())
    .limit(bindparam("count")),
    "purge_audit": delete(audit).where(audit.c.time < NOW - bindparam("seconds")),
}
