"""Schedules, their links and their history."""

from __future__ import annotations

from sqlalchemy import bindparam, delete, literal_column, or_, select, text

from runtime.schedules.model import OWN_FIELDS, Run
from runtime.schedules.timing import Timing
from runtime.schema.jobs import jobs
from runtime.schema.runbooks import runbooks
from runtime.schema.schedules import IS_UNFINISHED_RUN, links, runs, schedules
from runtime.statements.building import NOW, Statements, columns, given, insert, locking, update, upsert
from runtime.states import State

_SETTINGS = ("description", "enabled", "allow_overlap", "catch_up_minutes", *Timing._fields)
_schedules = columns(schedules, *OWN_FIELDS, *Timing._fields)
_this = given(schedules, "id")
_is_due = schedules.c.next_run <= NOW
_links = (
    columns(links, "id", "schedule_id", "runbook_id", "created_at")
    .add_columns(schedules.c.name, runbooks.c.name)
    .where(schedules.c.id == links.c.schedule_id, runbooks.c.id == links.c.runbook_id)
    .order_by(schedules.c.folded_name, runbooks.c.folded_name)
)

STATEMENTS: Statements = {
    "add_schedule": insert(schedules, created_at=NOW, modified_at=NOW),
    "save_schedule": update(schedules, *_SETTINGS, "next_run", modified_at=NOW).where(*_this),
    "find_schedule": _schedules.where(
        or_(schedules.c.folded_name == bindparam("key"), schedules.c.id == bindparam("key"))
    ),
    "lock_schedule": locking(_schedules.where(*_this), schedules),
    "list_schedules": _schedules.order_by(schedules.c.folded_name),
    "delete_schedule": delete(schedules).where(*_this),
    # Links
    "save_link": upsert(links, "sealed_parameters", created_at=NOW),
    "get_link": _links.where(*given(links, "id")),
    "get_link_parameters": select(links.c.sealed_parameters).where(*given(links, "id")),
    **{
        " ".join(("list_links", *names)): _links.where(*given(links, *names))
        for names in [(), ("schedule_id",), ("runbook_id",), ("schedule_id", "runbook_id")]
    },
    "delete_link": delete(links).where(*given(links, "id")),
    # Firing
    "any_schedule_due": select(schedules.c.id).where(_is_due).limit(1),
    "lock_due_schedules": locking(
        _schedules.add_columns(NOW).where(_is_due).order_by(schedules.c.next_run).limit(bindparam("count")),
        schedules,
        skip_locked=True,
    ),
    "advance_schedule": update(schedules, "enabled", "next_run", "last_run", "fired", "problem").where(*_this),
    "find_busy_job": columns(jobs, "id", "state")
    .where(*given(jobs, "context_id"), text(IS_UNFINISHED_RUN), jobs.c.state != literal_column(f"'{State.SUSPENDED}'"))
    .limit(1),
    "add_run": insert(runs),
    "list_runs": columns(runs, *Run._fields)
    .where(*given(runs, "schedule_id"))
    .order_by(runs.c.serial.desc(), runs.c.place.desc())
    .limit(bindparam("count")),
    "delete_old_runs": delete(runs).where(*given(runs, "schedule_id"), runs.c.serial <= bindparam("serial")),
}
