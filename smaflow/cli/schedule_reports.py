"""Schedules as text and as JSON. In text, a time is on the clock of the schedule's own zone."""

from __future__ import annotations

import json
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from runtime.errors import Unreadable
from smaflow.cli.listing import columns, iso

if TYPE_CHECKING:
    from runtime.hosting import ServiceHost
    from runtime.schedules.model import Link, Run, Schedule


def outlook(schedule: Schedule) -> str:
    if schedule.next_run is None:
        return f"{schedule.name} is {schedule.state.lower()}."
    return f"The next run of {schedule.name} is at {_time(schedule, schedule.next_run)}."


def cells(links: Mapping[str, Sequence[Link]]) -> dict[str, Callable[[Schedule], object]]:
    return {
        "NAME": lambda each: each.name,
        "STATE": lambda each: each.state,
        "WHEN": lambda each: each.timing.describe(),
        "ZONE": lambda each: each.timing.zone,
        "NEXT RUN": lambda each: _time(each, each.next_run),
        "RUNBOOKS": lambda each: ", ".join(link.runbook_name for link in links.get(each.id, ())),
    }


def run_cells(schedule: Schedule) -> dict[str, Callable[[Run], object]]:
    return {
        "DUE": lambda run: _time(schedule, run.due_at),
        "RUNBOOK": lambda run: run.runbook_name,
        "OUTCOME": lambda run: run.outcome,
        "JOB OR REASON": lambda run: run.job_id or run.reason,
    }


def schedule_object(schedule: Schedule, links: Sequence[Link]) -> dict[str, Any]:
    timing = schedule.timing
    return {
        "ScheduleID": schedule.id,
        "Name": schedule.name,
        "Description": schedule.description,
        "State": schedule.state,
        "IsEnabled": schedule.enabled,
        "ScheduleType": timing.kind,
        "StartTime": iso(timing.start_at),
        "ExpiryTime": iso(timing.expires_at),
        "DayInterval": timing.day_interval,
        "Cron": timing.cron,
        "TimeZone": timing.zone,
        "CatchUpMinutes": schedule.catch_up_minutes,
        "AllowOverlap": schedule.allow_overlap,
        "NextRun": iso(schedule.next_run),
        "LastRun": iso(schedule.last_run),
        "LastProblem": schedule.problem or None,
        "RunbookNames": [link.runbook_name for link in links],
    }


def details_object(host: ServiceHost, schedule: Schedule, count: int) -> dict[str, Any]:
    links = host.installation.schedules.links(schedule)
    return schedule_object(schedule, links) | {
        "NextRuns": list(map(iso, schedule.next_runs(count))),
        "Links": [_link_object(host, link) for link in links],
    }


def run_object(run: Run) -> dict[str, Any]:
    return {
        "DueTime": iso(run.due_at),
        "HandledTime": iso(run.handled_at),
        "Outcome": run.outcome,
        "RunbookName": run.runbook_name or None,
        "JobId": run.job_id,
        "Reason": run.reason or None,
    }


def as_text(schedule: Schedule, details: Mapping[str, Any], count: int) -> str:
    timing = schedule.timing
    facts = {
        "Schedule": schedule.name,
        "Description": schedule.description,
        "State": schedule.state,
        "When": f"{timing.describe()} ({timing.zone})",
        "Starts": _time(schedule, timing.start_at),
        "Expires": _time(schedule, timing.expires_at),
        "Catches up": f"for {schedule.catch_up_minutes:,} min",
        "Overlap": "allowed" if schedule.allow_overlap else "skipped",
        "Last run": _time(schedule, schedule.last_run),
        "Problem": schedule.problem,
    }
    sections = {
        "Runbooks": [[each["RunbookName"], each["Problem"] or _arguments(each)] for each in details["Links"]],
        "Next runs": [[timing.shown(each)] for each in schedule.next_runs(count)],
    }
    lines = columns([[name, value] for name, value in facts.items() if value])
    for title, rows in sections.items():
        lines += ["", title, *columns(rows, "  ")] if rows else []
    return "\n".join(lines)


def _link_object(host: ServiceHost, link: Link) -> dict[str, Any]:
    from interpreter.secrets import MASK
    from smaflow.porting.transfer.values import written_parameters

    described: dict[str, Any] = {"JobContextID": link.id, "RunbookName": link.runbook_name}
    try:
        values, withheld = written_parameters(host, link)
    except Unreadable as error:
        return described | {"Parameters": None, "Problem": str(error)}
    return described | {"Parameters": values | dict.fromkeys(withheld, MASK), "Problem": None}


def _arguments(link: Mapping[str, Any]) -> str:
    return " ".join(f"-{name} {json.dumps(value, ensure_ascii=False)}" for name, value in link["Parameters"].items())


def _time(schedule: Schedule, moment: float | None) -> str:
    return "" if moment is None else schedule.timing.shown(moment)
