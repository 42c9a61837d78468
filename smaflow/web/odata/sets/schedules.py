"""Schedules. CronSchedule is ours: SMA had only the other two kinds."""

from __future__ import annotations

from datetime import datetime
from typing import Any

from runtime.schedules.model import Schedule
from runtime.schedules.timing import Kind as ScheduleKind
from runtime.schedules.timing import Timing
from smaflow.web.odata.edm import Kind, to_datetime
from smaflow.web.odata.expressions import Expression
from smaflow.web.odata.listing import Listing, possible
from smaflow.web.odata.model import RECORD, SUBTYPE, EntitySet, Link, Property, Row, Writes
from smaflow.web.odata.sets.shorthand import (
    DESCRIPTION,
    TENANT,
    boolean,
    guid,
    needed,
    string,
    time,
    times,
)
from smaflow.web.problems import Problem
from smaflow.web.visit import Visit

_TIMING = ("StartTime", "ExpiryTime", "DayInterval", "Cron")


def _schedules(visit: Visit, where: Expression) -> list[Schedule]:
    store = visit.installation.schedules
    if (ids := possible(where, "ScheduleID")) is not None:
        return [found for id in ids if (found := store.get(id)) and found.id == id]
    if (names := possible(where, "Name")) is not None:
        return [found for name in names if (found := store.get(name)) and found.name.lower() == name]
    return store.all()


def _create(visit: Visit, sent: Row) -> str:
    schedules = visit.installation.schedules
    implied = (
        ScheduleKind.CRON if "Cron" in sent else ScheduleKind.DAILY if "DayInterval" in sent else ScheduleKind.ONCE
    )
    name, timing = needed(sent, "Name"), _timing({SUBTYPE: implied} | sent)
    return schedules.save(name, visit.actor, replace=False, timing=timing, **_options(sent)).id


def _update(visit: Visit, row: Row, changes: Row) -> None:
    options = _options(changes)
    if changes.keys() & _TIMING:
        old = row[RECORD].timing
        start = None if "StartTime" in changes else datetime.fromisoformat(old.local_start)
        options["timing"] = _timing(row | changes, old.zone, start)
    visit.installation.schedules.save(row["Name"], visit.actor, **options)


def _options(sent: Row) -> dict[str, Any]:
    options = {"description": sent["Description"] or ""} if "Description" in sent else {}
    return options | ({"enabled": needed(sent, "IsEnabled")} if "IsEnabled" in sent else {})


def _timing(row: Row, zone: str | None = None, start: datetime | None = None) -> Timing:
    kind = row[SUBTYPE]
    interval = row.get("DayInterval", 1 if kind == ScheduleKind.DAILY else None)
    start = start or _moment(row, "StartTime")
    timing = Timing.of(start, _moment(row, "ExpiryTime"), day_interval=interval, cron=row.get("Cron"), zone=zone)
    if timing.kind != kind:
        raise Problem(400, f"These properties describe a {timing.kind}, not a {kind[:100]}.")
    return timing


def _moment(row: Row, name: str) -> datetime | None:
    """A .NET client's unset time is in the year 1."""
    try:
        moment = None if row.get(name) is None else to_datetime(row[name])
    except OverflowError:
        return None if row[name] < 0 else datetime.max
    return moment if moment and moment.year > 1 else None


def _runbook_ids(visit: Visit, row: Row) -> list[str]:
    return [link.runbook_id for link in visit.installation.schedules.links(row[RECORD])]


SETS = [
    EntitySet(
        "Schedules",
        "Schedule",
        Listing(_schedules, lambda schedule: schedule.timing.kind.value),
        [
            guid("ScheduleID", "id"),
            TENANT,
            string("Name", "name"),
            DESCRIPTION,
            time("StartTime", "timing.start_at"),
            time("ExpiryTime", "timing.expires_at", nullable=True),
            *times(),
            boolean("IsEnabled", "enabled"),
            time("NextRun", "next_run", nullable=True),
            Property("DayInterval", Kind.BYTE, "timing.day_interval", subtype=ScheduleKind.DAILY),
            string("Cron", "timing.cron", subtype=ScheduleKind.CRON),
        ],
        links=[
            Link("JobContexts", "JobContexts", "ScheduleID", many=True),
            Link("Runbooks", "Runbooks", _runbook_ids, "RunbookID", many=True),
        ],
        writes=Writes(
            _create,
            _update,
            ["Description", "IsEnabled", *_TIMING],
            lambda visit, row: visit.installation.schedules.remove(row[RECORD], visit.actor),
        ),
        subtypes=[kind.value for kind in ScheduleKind],
    )
]
