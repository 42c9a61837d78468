"""Runbooks and their versions."""

from __future__ import annotations

from sqlalchemy import bindparam, delete, func, or_, select

from runtime.model import Runbook, Version
from runtime.schema.jobs import sources
from runtime.schema.runbooks import runbooks, versions
from runtime.statements.building import NOW, Statements, columns, given, insert, locking, update

_runbooks = columns(runbooks, *Runbook._fields)
_versions = columns(versions, *Version._fields)
_CHANGING_FIELDS = Runbook._fields[Runbook._fields.index("description") : Runbook._fields.index("created_at")]
_with_text = _runbooks.add_columns(*_versions.selected_columns, sources.c.text).where(
    *given(runbooks, "folded_name"), sources.c.digest == versions.c.digest
)

STATEMENTS: Statements = {
    "add_runbook": insert(runbooks, created_at=NOW, modified_at=NOW),
    "save_runbook": update(runbooks, *_CHANGING_FIELDS, modified_at=NOW).where(*given(runbooks, "id")),
    "find_runbook": _runbooks.where(or_(runbooks.c.folded_name == bindparam("key"), runbooks.c.id == bindparam("key"))),
    "lock_runbook": locking(_runbooks.where(*given(runbooks, "id")), runbooks),
    "list_runbooks": _runbooks.order_by(runbooks.c.folded_name),
    "delete_runbook": delete(runbooks).where(*given(runbooks, "id")),
    "get_published": _with_text.where(versions.c.id == runbooks.c.published_id),
    "get_draft": _with_text.where(versions.c.id == runbooks.c.draft_id),
    "add_version": insert(versions, created_at=NOW, modified_at=NOW),
    "save_version": update(versions, "is_draft", "digest", "parameters", "calls", modified_at=NOW).where(
        *given(versions, "id")
    ),
    "get_version": _versions.where(*given(versions, "id")),
    "list_versions": _versions.where(*given(versions, "runbook_id")).order_by(versions.c.number),
    "get_last_version_number": select(func.max(versions.c.number)).where(*given(versions, "runbook_id")),
    "delete_version": delete(versions).where(*given(versions, "id")),
    "get_source": select(sources.c.text).where(*given(sources, "digest")),
}
