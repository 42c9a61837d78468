"""The first page, and the search box."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice, takewhile
from typing import NamedTuple

from starlette.responses import Response

from runtime.access.model import Role
from runtime.errors import NotFound
from runtime.installation import Installation
from runtime.jobs.store import Filter
from runtime.model import Job, Worker
from runtime.states import OWNED, State
from smaflow.web.portal import charts
from smaflow.web.portal.assets import EXPIRY_WARNING_SECONDS
from smaflow.web.portal.pages import done, link, page, routes
from smaflow.web.portal.wording import counted, tone
from smaflow.web.visit import Visit

_ROWS = 8
_SHORTEST_ID = 4


class Concern(NamedTuple):
    tone: str
    subject: str
    what: str
    detail: str
    address: str
    since: float | None = None


@routes.get("/", Role.READER)
def dashboard(visit: Visit) -> Response:
    installation = visit.installation
    overview, workers = installation.overview, installation.workers.all()
    size = visit.query.get("slices", "")
    size = size if size in charts.SCALES else installation.configuration.read()["ChartTimeSliceSampleSize"]
    scale = charts.SCALES[size]
    recent = list(islice(installation.jobs.newest_first(), _ROWS))  # First, as it settles the jobs of dead owners.
    now = overview.now()
    slices = overview.slices(charts.slice_times(scale, now))
    unfinished, in_span = overview.open_counts(), sum((each.counts for each in slices), Counter[State]())
    troubled = _troubled_jobs(installation, slices[0].start)
    return page(
        visit,
        "dashboard.html",
        charts=charts,
        scale=scale,
        chart=charts.chart(scale, slices),
        unfinished=unfinished,
        running=sum(unfinished[state] for state in OWNED),
        in_span=in_span,
        serving=[worker for worker in workers if worker.state == "Serving"],
        concerns=[
            *_service_concerns(installation, workers, unfinished[State.QUEUED]),
            *islice(_standing_concerns(installation, now), _ROWS),
            *map(_concern, troubled),
        ],
        recent=recent,
    )


def _troubled_jobs(installation: Installation, since: float) -> list[Job]:
    """A suspended job waits for a person however old it is, so those come first."""
    jobs = installation.jobs
    suspended = list(islice(jobs.newest_first(Filter([State.SUSPENDED])), _ROWS))
    failed = takewhile(lambda job: job.created_at >= since, jobs.newest_first(Filter([State.FAILED])))
    failures = list(islice(failed, max(_ROWS - len(suspended), _ROWS // 3)))
    return suspended[: _ROWS - len(failures)] + failures


def _concern(job: Job) -> Concern:
    what = "suspended on an error" if job.exception else "waits for approval" if job.awaits_approval else "is suspended"
    what = "failed" if job.state is State.FAILED else what
    return Concern(tone(job.state), job.title, what, job.reason, f"/jobs/{job.id}", job.modified_at)


def _service_concerns(installation: Installation, workers: list[Worker], queued: int) -> Iterator[Concern]:
    alive = {worker.name.lower() for worker in workers if worker.is_alive}
    if not any(worker.state == "Serving" for worker in workers):
        detail = f"Schedules do not fire, and jobs stay queued ({queued:,} now). 'sma worker' starts one."
        yield Concern("bad", "No worker", "is serving", detail, "/workers")
    elif queued:
        outlook = installation.workers.outlook()
        for name, count in installation.overview.pinned_queues().items():
            if why := outlook.obstacle(Job.new("", pinned_to=name)):
                yield Concern("bad", counted(count, "queued job"), "cannot start", why, "/jobs?show=waiting")
    expected = [worker.name for worker in workers] + [each.name for each in installation.workers.deployment()]
    for name in {name.lower(): name for name in expected if name.lower() not in alive}.values():
        yield Concern("warn", name, "is not running", "This worker is deployed, or has gone silent.", "/workers")


def _standing_concerns(installation: Installation, now: float) -> Iterator[Concern]:
    for schedule in installation.schedules.all():
        if schedule.problem and schedule.enabled:
            what, address = "did not start all its runbooks", f"/schedules/{schedule.id}"
            yield Concern("warn", schedule.name, what, schedule.problem, address, schedule.last_run)
    for certificate in installation.certificates.all():
        if certificate.expires_at < now + EXPIRY_WARNING_SECONDS:
            what = "has expired" if certificate.expires_at < now else "expires soon"
            detail = f"The certificate asset for {certificate.subject}."
            yield Concern("warn", certificate.name, what, detail, "/assets?kind=certificates", certificate.expires_at)


@routes.get("/find", Role.READER)
def find(visit: Visit) -> Response:
    installation, text = visit.installation, visit.query.get("q", "").strip()
    if runbook := installation.runbooks.get(text):
        return done(f"/runbooks/{runbook.name}")
    if len(text) >= _SHORTEST_ID:
        with suppress(NotFound):
            return done(f"/jobs/{installation.jobs.find(text).id}")
    return done(link("/runbooks", q=text))
