"""Schedules."""

from __future__ import annotations

from datetime import UTC, datetime
from typing import Annotated, Any

from cmdlets.sma.service import date, entity, reporting, service, service_cmdlet
from interpreter.commands.declaring import Call, Param
from interpreter.dotnet.text.guids import Guid
from interpreter.dotnet.time.dates import UNSPECIFIED, DateTime
from interpreter.host import Effect
from interpreter.values.arrays import Array
from interpreter.values.objects import PSObject
from runtime.errors import Refused
from runtime.schedules.model import Schedule
from runtime.schedules.timing import Kind, Timing


@service_cmdlet("Get-SmaSchedule")
def get_sma_schedule(
    call: Call, *, name: Annotated[list[str] | None, Param(pipeline=True, by_name=True)] = None
) -> None:
    """Gets schedules, each with its next run."""
    schedules = service(call).installation.schedules
    for schedule in schedules.all() if name is None else ():
        call.emit(_schedule_object(call, schedule))
    for each in name or ():
        with reporting(call):
            call.emit(_schedule_object(call, schedules.find(each)))


@service_cmdlet("Set-SmaSchedule", should_process=True)
def set_sma_schedule(
    call: Call,
    *,
    name: str,
    schedule_type: Annotated[str | None, Param(choices=tuple(kind.value for kind in Kind))] = None,
    start_time: DateTime | None = None,
    expiry_time: DateTime | None = None,
    description: str | None = None,
    day_interval: int | None = None,
    cron: str | None = None,
    time_zone: str | None = None,
    catch_up_minutes: int | None = None,
    allow_overlap: bool = False,
    disabled: bool = False,
) -> None:
    """Creates a schedule, or changes those of its settings that are given.

    A time of no kind, such as one from text, is read in the schedule's time zone.
    """
    host = service(call)
    schedules = host.installation.schedules
    wanted = {"description": description, "catch_up_minutes": catch_up_minutes}
    wanted |= {"allow_overlap": allow_overlap} if "allowoverlap" in call.bound else {}
    wanted |= {"enabled": not disabled} if "disabled" in call.bound else {}
    changes: dict[str, Any] = {key: value for key, value in wanted.items() if value is not None}
    old = schedules.get(name)
    kind = next((kind for kind in Kind if kind.lower() == (schedule_type or "").lower()), None)
    if old is None and kind is None and cron is None and day_interval is None:
        raise Refused(f"The schedule '{name}' is new, so it needs a -ScheduleType.")
    changes["timing"] = Timing.revised(
        old and old.timing,
        kind=kind,
        start=_time(start_time),
        expiry=_time(expiry_time),
        day_interval=None if kind is Kind.ONCE and day_interval == 0 else day_interval,
        cron=cron,
        zone=time_zone,
    )
    if call.should_process(name, call.command.name):
        call.admit(Effect.ASSET, name)
        call.emit(_schedule_object(call, schedules.save(name, host.actor, **changes)))


@service_cmdlet("Remove-SmaSchedule", should_process=True)
def remove_sma_schedule(
    call: Call, *, name: Annotated[str, Param(pipeline=True, by_name=True)], force: bool = False
) -> None:
    """Deletes a schedule and its links to runbooks. Nothing is asked first, so -Force is never needed."""
    host = service(call)
    schedule = host.installation.schedules.find(name)
    if call.should_process(schedule.name, call.command.name):
        call.admit(Effect.ASSET, schedule.name)
        host.installation.schedules.remove(schedule, host.actor)


def _time(given: DateTime | None) -> datetime | None:
    if given is None:
        return None
    return given.to_python() if given.kind == UNSPECIFIED else given.to_utc().to_python().replace(tzinfo=UTC)


def _schedule_object(call: Call, schedule: Schedule) -> PSObject:
    timing = schedule.timing
    return entity(
        timing.kind.value,
        ScheduleID=Guid.parse(schedule.id),
        Name=schedule.name,
        Description=schedule.description,
        ScheduleType=timing.kind.value,
        StartTime=date(timing.start_at),
        ExpiryTime=date(timing.expires_at),
        DayInterval=timing.day_interval,
        Cron=timing.cron,
        TimeZone=timing.zone,
        IsEnabled=schedule.enabled,
        NextRun=date(schedule.next_run),
        LastRun=date(schedule.last_run),
        LastProblem=schedule.problem or None,
        CatchUpMinutes=schedule.catch_up_minutes,
        AllowOverlap=schedule.allow_overlap,
        RunbookNames=Array(link.runbook_name for link in service(call).installation.schedules.links(schedule)),
        CreationTime=date(schedule.created_at),
        LastModifiedTime=date(schedule.modified_at),
    )
