"""One job's page, and the requests made on it."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from starlette.responses import Response

from cmdlets import CATALOG
from interpreter.inspection import Inspection, describe_values
from interpreter.secrets import Secrets
from runtime import launching
from runtime.access.model import Role
from runtime.errors import Refused, Unreadable
from runtime.model import Job
from runtime.resuming import inspect_checkpoint
from smaflow.web.portal import charts, timeline
from smaflow.web.portal.listings import Listing, job_listings
from smaflow.web.portal.output import read_log
from smaflow.web.portal.pages import done, form_of, page, routes
from smaflow.web.problems import Problem
from smaflow.web.secrets import asset_secrets
from smaflow.web.visit import Visit

_LARGEST_CHECKPOINT_OPENED = 1 << 20
"""Decoding more would hold up the page, so it waits for a click."""


class Contents(NamedTuple):
    """What is stored, encrypted, for running a job."""

    listings: Sequence[Listing] = ()
    parameters: Mapping[str, str] = {}
    inspection: Inspection | None = None
    unopened_bytes: int = 0
    damage: str = ""


@routes.get("/jobs/{id}", Role.READER)
def job_page(visit: Visit) -> Response:
    installation, jobs = visit.installation, visit.installation.jobs
    job = installation.workers.explain(jobs.find(visit.path["id"]))
    history = jobs.history(job)
    summary = jobs.summary(job) if job.array_size else {}
    return page(
        visit,
        "job.html",
        job=job,
        log=read_log(visit, job),
        contents=_contents(visit, job),
        started_by=history[0].actor if history else "",
        parent=job.parent and jobs.numbered(job.parent),
        starter=job.started_by and jobs.numbered(job.started_by),
        summary=summary,
        summary_bar=charts.bar((state, count, f"{count:,} {state}") for state, count in summary.items()),
        life=timeline.life(job, history),
        timeline=timeline.stretches(job, history, jobs.attempts(job)),
    )


def _contents(visit: Visit, job: Job) -> Contents:
    installation = visit.installation
    try:
        saved = installation.jobs.load(job)
        size = sum(map(len, saved.chunks))
        is_opened = size <= _LARGEST_CHECKPOINT_OPENED or "open" in visit.query
        parameters = launching.decode_parameters(saved.inputs.parameters)
        secrets = asset_secrets(installation) if visit.may(Role.OPERATOR) and (parameters or size) else Secrets()
        inspection = inspect_checkpoint(saved, installation.cache, secrets.known) if is_opened else None
    except Unreadable as error:  # The rest of the page is still worth seeing.
        return Contents(damage=Problem.of(error).message)
    return Contents(
        job_listings(job, saved.inputs.sources, inspection.positions if inspection else ()),
        describe_values(parameters, secrets.mask),
        inspection,
        0 if is_opened else size,
    )


def _suspend(visit: Visit, job: Job) -> Job:
    return visit.installation.jobs.suspend(job, visit.actor)


def _resume(visit: Visit, job: Job) -> Job:
    repairs = {visit.field("variable"): visit.field("value")} if visit.field("variable") else {}
    if repairs:
        visit.require(Role.ADMIN)  # A variable may hold a command, so setting one is as good as publishing.
    return visit.host.resume(job, visit.field("label") or None, repairs, visit.field("resume-note").strip() or None)


def _stop(visit: Visit, job: Job) -> Job:
    return visit.installation.jobs.stop(job, visit.actor, visit.field("stop-note").strip() or None)


def _rerun(visit: Visit, job: Job) -> Job:
    if job.is_test and not visit.may(Role.ADMIN):
        raise Refused(f"Job {job.id} was a test of a draft, and only an admin may run a draft.")
    return launching.rerun(visit.host, CATALOG, job)


class Action(NamedTuple):
    do: Callable[[Visit, Job], Job]
    outcome: str


ACTIONS = {
    "suspend": Action(_suspend, "asked to suspend"),
    "resume": Action(_resume, "resumed"),
    "stop": Action(_stop, "asked to stop"),
    "rerun": Action(_rerun, "started again"),
}


def _declare(verb: str) -> None:
    @form_of(job_page)
    def act(visit: Visit) -> Response:
        job = visit.installation.jobs.find(visit.path["id"])
        # A page that was left open must not approve a later suspension than the one that it shows.
        if verb == "resume" and visit.field("attempt") != str(job.attempt):
            raise Refused("The job has moved on since that page was loaded. Look at it again before resuming it.")
        return done(f"/jobs/{ACTIONS[verb].do(visit, job).id}")

    routes.add(["POST"], f"/jobs/{{id}}/{verb}", Role.OPERATOR, act, action=f"{verb} job")


for _verb in ACTIONS:
    _declare(_verb)
