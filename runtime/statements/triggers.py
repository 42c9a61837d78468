"""Webhooks and failures."""

from __future__ import annotations

from sqlalchemy import bindparam, cast, delete, exists, func, select

from runtime.schema.jobs import events, jobs
from runtime.schema.runbooks import runbooks
from runtime.schema.service import configuration
from runtime.schema.triggers import failures, webhooks
from runtime.statements.building import NOW, Statements, columns, given, insert, locking, update

_webhooks = (
    columns(webhooks, "id", "name", "runbook_id", "worker", "enabled", "created_at", "expires_at", "called_at")
    .add_columns(runbooks.c.name, webhooks.c.expires_at <= NOW)
    .join(runbooks)
)
_GIVEN = ("job_id", "runbook_name", "status", "reason", "started_by")
_last_resumer = (
    select(events.c.actor)
    .where(*given(events, "job"), events.c.state == "Queued", events.c.text.like("Resumed%"))
    .order_by(events.c.number.desc())
    .limit(1)
    .scalar_subquery()
)
_has_failure_runbook = exists().where(configuration.c.name == "FailureRunbook", configuration.c.value != '""')

STATEMENTS: Statements = {
    "list_webhooks": _webhooks.order_by(webhooks.c.folded_name),
    "find_webhook": _webhooks.where(*given(webhooks, "folded_name")),
    "open_webhook": _webhooks.add_columns(webhooks.c.digest, webhooks.c.sealed_parameters).where(
        *given(webhooks, "id")
    ),
    "add_webhook": insert(
        webhooks, enabled=True, called_at=None, created_at=NOW, expires_at=NOW + bindparam("seconds")
    ),
    "enable_webhook": update(webhooks, "enabled").where(*given(webhooks, "id")),
    "extend_webhook": update(webhooks, expires_at=NOW + bindparam("seconds")).where(*given(webhooks, "id")),
    "note_webhook_call": update(webhooks, called_at=NOW).where(*given(webhooks, "id")),
    "delete_webhook": delete(webhooks).where(*given(webhooks, "id")),
    "note_failure": failures.insert()
    .from_select(
        [*_GIVEN, "resumed_by"],
        select(
            *(cast(bindparam(name), failures.c[name].type.as_generic()) for name in _GIVEN),
            func.coalesce(_last_resumer, ""),
        ).where(_has_failure_runbook),
    )
    .inline(),
    "any_failure": select(failures.c.number).limit(1),
    "lock_failures": locking(
        columns(failures, "number", *_GIVEN, "resumed_by").order_by(failures.c.number).limit(bindparam("count")),
        failures,
        skip_locked=True,
    ),
    "delete_failure": delete(failures).where(*given(failures, "number")),
    "get_origin": columns(jobs, "folded_name", "started_by").where(*given(jobs, "number")),
}
