"""The list of runbooks, and one runbook's page."""

from __future__ import annotations

from itertools import islice

from starlette.responses import Response

from runtime.access.model import Role
from runtime.jobs.store import Filter
from runtime.model import Logs, Runbook
from runtime.runbooks import source_of
from smaflow.web.portal import starting
from smaflow.web.portal.listings import listing
from smaflow.web.portal.pages import done, form_of, page, routes, whole_number
from smaflow.web.problems import Problem
from smaflow.web.visit import Visit

_PAGE_ROWS = 100
_OUTCOMES = 10
_RECENT_JOBS = 5


def runbook_of(visit: Visit) -> Runbook:
    return visit.installation.runbooks.find(visit.path["name"])


@routes.get("/runbooks", Role.READER)
def runbook_list(visit: Visit) -> Response:
    text = visit.query.get("q", "").strip()
    skipped = whole_number(visit.query.get("skip"), "skip") or 0
    fitting = [
        each
        for each in visit.installation.runbooks.all()
        if all(word in f"{each.name} {each.tags} {each.description}".lower() for word in text.lower().split())
    ]
    shown = fitting[skipped : skipped + _PAGE_ROWS]
    outcomes = visit.installation.overview.latest([each.name for each in shown], _OUTCOMES)
    rows = list(zip(shown, outcomes, strict=True))
    return page(visit, "runbooks.html", rows=rows, text=text, total=len(fitting), skipped=skipped)


@routes.get("/runbooks/{name}", Role.READER)
def runbook_page(visit: Visit) -> Response:
    installation, runbook = visit.installation, runbook_of(visit)
    versions = {version.id: version for version in installation.runbooks.versions(runbook)}
    shown = versions.get(visit.query.get("version") or runbook.published_id or runbook.draft_id or "")
    if shown is None:
        raise Problem(404, f"The runbook '{runbook.name}' has no such version.")
    published = versions.get(runbook.published_id or "")
    return page(
        visit,
        "runbook.html",
        runbook=runbook,
        versions=list(versions.values()),
        shown=shown,
        listing=listing(source_of(runbook.name, installation.runbooks.text(shown))),
        fields=published and starting.fields_of(visit, published),
        jobs=list(islice(installation.jobs.newest_first(Filter(runbooks=[runbook.name])), _RECENT_JOBS)),
        links=installation.schedules.links(runbook=runbook),
        logs={f"{each.name}".lower(): bool(runbook.logs & each) for each in Logs},
    )


@routes.post("/runbooks/{name}/start", Role.OPERATOR)
@form_of(runbook_page)
def start_job(visit: Visit) -> Response:
    return starting.start(visit, runbook_of(visit))


@routes.post("/runbooks/{name}/configure", Role.ADMIN)
@form_of(runbook_page)
def configure_runbook(visit: Visit) -> Response:
    runbook = visit.installation.runbooks.configure(
        runbook_of(visit),
        visit.actor,
        description=visit.field("description").strip(),
        tags=visit.field("tags").strip(),
        pinned_to=visit.field("pinned_to").strip(),
        concurrency=whole_number(visit.field("concurrency"), "The limit"),
        log_verbose="verbose" in visit.form,
        log_debug="debug" in visit.form,
        log_progress="progress" in visit.form,
    )
    return done(f"/runbooks/{runbook.name}", "The settings were saved.")


@routes.post("/runbooks/{name}/remove", Role.ADMIN)
@form_of(runbook_page)
def remove_runbook(visit: Visit) -> Response:
    runbook = runbook_of(visit)
    visit.installation.runbooks.remove(runbook, visit.actor)
    return done("/runbooks", f"{runbook.name} was removed.")
