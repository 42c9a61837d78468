"""The list of jobs, and what can be done to several at once."""

from __future__ import annotations

import sys
from itertools import islice

from starlette.responses import Response

from runtime.access.model import Role
from runtime.errors import NotFound, Refused
from runtime.jobs.store import Filter
from runtime.states import State
from smaflow.web.portal.job import ACTIONS
from smaflow.web.portal.pages import done, form_of, page, routes, whole_number
from smaflow.web.portal.wording import counted, view
from smaflow.web.problems import Problem
from smaflow.web.visit import Visit

PAGE_ROWS = 50
_VIEWS = {
    "": [],
    **{
        name: [state for state in State if view(state) == name]
        for name in ("running", "waiting", "suspended", "failed", "stopped", "completed")
    },
}


@routes.get("/jobs", Role.READER)
def job_list(visit: Visit) -> Response:
    installation = visit.installation
    show, runbook, array = (visit.query.get(name, "").strip() for name in ("show", "runbook", "array"))
    if show not in _VIEWS:
        raise Problem(400, f"The jobs that can be shown are those that are {', '.join(filter(None, _VIEWS))}.")
    parent = installation.jobs.find(array) if array else None
    before = whole_number(visit.query.get("before"), "before")
    wanted = Filter(_VIEWS[show], [runbook] if runbook else [], parent and parent.number, before=before or sys.maxsize)
    jobs = list(installation.workers.explain_each(islice(installation.jobs.newest_first(wanted), PAGE_ROWS + 1)))
    return page(
        visit,
        "jobs.html",
        jobs=jobs[:PAGE_ROWS],
        older=jobs[PAGE_ROWS - 1].number if len(jobs) > PAGE_ROWS else None,
        views=_VIEWS,
        filters={"show": show, "runbook": runbook, "array": array},
        before=before,
        parent=parent,
        runbooks=installation.runbooks.all(),
    )


@routes.post("/jobs/change", Role.OPERATOR)
@form_of(job_list)
def change_jobs(visit: Visit) -> Response:
    """Each job is changed by itself, so one that refuses holds up no other."""
    verb, ids = visit.field("action"), list(dict.fromkeys(map(str, visit.form.getlist("job"))))
    if verb not in ACTIONS or not 0 < len(ids) <= PAGE_ROWS:
        raise Problem(400, f"Choose 1 to {PAGE_ROWS} jobs, and what to do with them.")
    visit.target = f"{verb} {' '.join(id[:8] for id in ids)}"
    refusals = []
    for id in reversed(ids):  # Oldest first, so that they queue in their first order.
        try:
            job = visit.installation.jobs.find(id)
            if verb == "resume" and job.awaits_approval:
                raise Refused(f"Job {job.id} waits for approval. Resume it from its own page.")
            ACTIONS[verb].do(visit, job)
        except (Refused, NotFound) as error:
            refusals.append(str(error))
    news = f"{counted(len(ids) - len(refusals), 'job')} {ACTIONS[verb].outcome}."
    if refusals:
        raise Problem(409, "\n".join([f"{news} {len(refusals):,} left alone:", *refusals]))
    return done(f"/jobs?{visit.request.url.query}".removesuffix("?"), news)
