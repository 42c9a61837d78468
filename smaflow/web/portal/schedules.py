"""Schedules, their next runs, and the runbooks that they start."""

from __future__ import annotations

import math
from collections import defaultdict
from datetime import datetime
from itertools import islice

from starlette.responses import Response

from cmdlets import CATALOG
from interpreter.inspection import describe_values
from runtime.access.model import Role
from runtime.errors import Refused
from runtime.schedules import linking
from runtime.schedules.model import Schedule
from runtime.schedules.timing import Timing
from smaflow.web.portal import starting
from smaflow.web.portal.pages import done, form_of, page, routes, whole_number
from smaflow.web.secrets import asset_secrets
from smaflow.web.visit import Visit

_NEXT_RUNS = 5
_PAST_RUNS = 20


def _schedule_of(visit: Visit) -> Schedule:
    """Addresses hold its id, since a name may have a slash."""
    schedule = visit.installation.schedules.find(visit.path["id"])
    visit.target = schedule.name
    return schedule


@routes.get("/schedules", Role.READER)
def schedule_list(visit: Visit) -> Response:
    store, runbooks = visit.installation.schedules, defaultdict(list)
    for each in store.links():
        runbooks[each.schedule_id].append(each.runbook_name)
    schedules = sorted(store.all(), key=lambda each: each.next_run or math.inf)
    return page(visit, "schedules.html", schedules=schedules, runbooks=runbooks)


@routes.post("/schedules/create", Role.ADMIN)
@form_of(schedule_list)
def create_schedule(visit: Visit) -> Response:
    name = visit.target = visit.field("name").strip()
    try:
        start = datetime.fromisoformat(visit.field("start")) if visit.field("start") else None
    except ValueError:
        raise Refused("Write the start as 2031-03-09 02:30.") from None
    timing = Timing.of(
        start,
        day_interval=whole_number(visit.field("days"), "The number of days"),
        cron=visit.field("cron").strip() or None,
        zone=visit.field("zone").strip() or None,
    )
    description = visit.field("description").strip()
    saved = visit.installation.schedules.save(name, visit.actor, replace=False, timing=timing, description=description)
    return done(f"/schedules/{saved.id}", "The schedule was created. Now choose a runbook for it to start.")


@routes.get("/schedules/{id}", Role.READER)
def schedule_page(visit: Visit) -> Response:
    installation, schedule = visit.installation, _schedule_of(visit)
    due = schedule.next_run
    mask = asset_secrets(installation).mask if visit.may(Role.OPERATOR) else None
    links = [
        (each, describe_values(linking.parameters_of(visit.host, each), mask) if mask else {})
        for each in installation.schedules.links(schedule)
    ]
    published = [each for each in installation.runbooks.all() if each.published_id]
    chosen = next((each for each in published if each.name == visit.query.get("runbook")), None)
    return page(
        visit,
        "schedule.html",
        schedule=schedule,
        upcoming=[] if due is None else [due, *islice(schedule.timing.occurrences(due), _NEXT_RUNS - 1)],
        links=links,
        runs=installation.schedules.history(schedule, _PAST_RUNS),
        published=[each.name for each in published],
        chosen=chosen,
        fields=chosen and starting.fields_of(visit, installation.runbooks.version(chosen.published_id or "")),
    )


@routes.post("/schedules/{id}/enable", Role.ADMIN)
@form_of(schedule_page)
def enable_schedule(visit: Visit) -> Response:
    return _switch(visit, enabled=True)


@routes.post("/schedules/{id}/disable", Role.ADMIN)
@form_of(schedule_page)
def disable_schedule(visit: Visit) -> Response:
    return _switch(visit, enabled=False)


def _switch(visit: Visit, *, enabled: bool) -> Response:
    return done(
        f"/schedules/{visit.installation.schedules.save(_schedule_of(visit).name, visit.actor, enabled=enabled).id}"
    )


@routes.post("/schedules/{id}/link", Role.ADMIN)
@form_of(schedule_page)
def link_schedule(visit: Visit) -> Response:
    schedule, runbook = _schedule_of(visit), visit.query.get("runbook", "")
    visit.target = f"{schedule.name} to {runbook}"
    linking.link(visit.host, CATALOG, schedule.id, runbook, starting.given_parameters(visit))
    return done(f"/schedules/{schedule.id}", f"It starts {runbook} from now on.")


@routes.post("/schedules/{id}/unlink", Role.ADMIN)
@form_of(schedule_page)
def unlink_schedule(visit: Visit) -> Response:
    schedule, runbook = _schedule_of(visit), visit.installation.runbooks.find(visit.field("runbook"))
    visit.target = f"{schedule.name} from {runbook.name}"
    visit.installation.schedules.unlink(schedule, runbook, visit.actor)
    return done(f"/schedules/{schedule.id}", f"It no longer starts {runbook.name}.")


@routes.post("/schedules/{id}/remove", Role.ADMIN)
@form_of(schedule_page)
def remove_schedule(visit: Visit) -> Response:
    schedule = _schedule_of(visit)
    visit.installation.schedules.remove(schedule, visit.actor)
    return done("/schedules", f"{schedule.name} was removed.")
