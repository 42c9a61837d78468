"""Starting the jobs of due schedules.

A schedule's row is locked while its jobs are made, and its next run is moved on in the same transaction. So an
occurrence is handled once or not yet, whichever workers try and whenever they die.
"""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING

from runtime.errors import NotFound, Refused, Unreadable
from runtime.model import Actor
from runtime.schedules.model import Link, Outcome, Run, Schedule

if TYPE_CHECKING:
    from runtime.installation import Installation

KEPT_OCCURRENCES = 1_000
"""In each schedule's history."""
_SCHEDULES_A_TRANSACTION = 20


def fire_some(installation: Installation) -> list[tuple[Schedule, list[Run]]]:
    """Handle the schedules that have been due the longest. Call it again until it returns none."""
    database = installation.database
    if not database.rows("any_schedule_due"):  # Most calls end here, without SQLite's write lock.
        return []
    with database:
        installation.keys.require()  # Without it every occurrence would fail, and be used up.
        rows = database.rows("lock_due_schedules", count=_SCHEDULES_A_TRANSACTION)
        return [_fire(installation, Schedule.from_row(row[:-1]), row[-1]) for row in rows]


def pass_over_due(installation: Installation, reason: str) -> int:
    """Record all that is due as missed, and start nothing. Returns the number of schedules."""
    with installation.database:
        rows = installation.database.rows("lock_due_schedules", count=sys.maxsize)
        return len([_fire(installation, Schedule.from_row(row[:-1]), row[-1], excuse=reason) for row in rows])


def _fire(installation: Installation, schedule: Schedule, now: float, excuse: str = "") -> tuple[Schedule, list[Run]]:
    database, timing, first = installation.database, schedule.timing, schedule.next_run
    assert first is not None
    try:
        due = timing.latest(first, now)
        schedule = schedule._replace(next_run=timing.after(due), last_run=due)
    except Refused as error:
        schedule = schedule._replace(next_run=None, enabled=False)
        runs = [Run(first, now, Outcome.FAILED, reason=f"{error} The schedule was disabled.")]
    else:
        missed = [Run(first, now, Outcome.MISSED, reason=excuse)]
        runs = missed if excuse else _handle(installation, schedule, first, due, now)
    problem = next((run.reason for run in reversed(runs) if run.reason), "")
    schedule = schedule._replace(fired=schedule.fired + 1, problem=problem)
    key = {"schedule_id": schedule.id, "serial": schedule.fired}
    for place, run in enumerate(runs):
        database.write("add_run", run._asdict() | key | {"place": place})
    database.write("delete_old_runs", key | {"serial": schedule.fired - KEPT_OCCURRENCES})
    database.write("advance_schedule", schedule.to_row())
    return schedule, runs


def _handle(installation: Installation, schedule: Schedule, first: float, due: float, now: float) -> list[Run]:
    """Of the occurrences from `first` to `due`, only the last can still run."""
    links = [link for link in installation.schedules.links(schedule) if link.created_at <= due]
    if not links:
        return []
    shown = schedule.timing.shown
    if now - due > schedule.catch_up_minutes * 60:
        when = f"at {shown(due)}" if first == due else f"from {shown(first)} to {shown(due)}"
        reason = f"No worker was running {when}, nor in the next {schedule.catch_up_minutes:,} min."
        return [Run(first, now, Outcome.MISSED, reason=reason)]
    runs = [_start(installation, schedule, link, Run(due, now, Outcome.STARTED, link.runbook_name)) for link in links]
    if first == due:
        return runs
    reason = f"No worker was running from {shown(first)} on. The run of {shown(due)} stands for those before it."
    return [Run(first, now, Outcome.MISSED, reason=reason), *runs]


def _start(installation: Installation, schedule: Schedule, link: Link, run: Run) -> Run:
    runbooks = installation.runbooks
    if not schedule.allow_overlap and (busy := installation.database.rows("find_busy_job", context_id=link.id)):
        [(id, state)] = busy
        return run._replace(outcome=Outcome.SKIPPED, reason=f"Job {id} of {link.runbook_name} was still {state}.")
    try:  # Only reads are excused. A failure among the writes must undo them all.
        bundle, parameters = runbooks.bundle(link.runbook_name), installation.schedules.parameters(link)
    except (NotFound, Refused, Unreadable) as error:
        return run._replace(outcome=Outcome.FAILED, reason=str(error))
    job = runbooks.start(bundle, parameters, Actor(f"schedule {schedule.name}"), context_id=link.id)
    return run._replace(job_id=job.id)
