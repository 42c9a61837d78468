"""The health check, and metrics in Prometheus's text format."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from prometheus_client import CONTENT_TYPE_LATEST, Metric, generate_latest
from prometheus_client.core import GaugeMetricFamily, SummaryMetricFamily
from prometheus_client.registry import Collector
from starlette.responses import JSONResponse, Response

from runtime.access.model import Role
from runtime.installation import Installation
from runtime.states import State
from smaflow.web.routing import ANYONE, Door, Routes
from smaflow.web.visit import Visit

routes = Routes("", Door.SERVICE)


@routes.get("/health", ANYONE)
def check_health(visit: Visit) -> Response:
    """Anyone may ask, so it says no more than that the database answers."""
    visit.installation.configuration.read()
    return JSONResponse({"status": "ok"})


@routes.get("/metrics", Role.READER)
def read_metrics(visit: Visit) -> Response:
    return Response(generate_latest(_Figures(visit.installation)), media_type=CONTENT_TYPE_LATEST)


class _Figures(Collector):
    """All come from the database, so any server speaks for the whole installation."""

    def __init__(self, installation: Installation) -> None:
        self._installation = installation
        self._database = installation.database

    def collect(self) -> Iterator[Metric]:
        self._installation.jobs.settle()
        with self._database.snapshot():
            return iter([*self._of_jobs(), *self._of_workers()])

    def _of_jobs(self) -> Iterator[Metric]:
        counts = Counter(dict(self._database.rows("count_uncompleted_jobs")))
        counts[State.COMPLETED] = self._database.rows("count_all_jobs")[0][0] - counts.total()
        jobs = GaugeMetricFamily("smaflow_jobs", "Stored jobs", labels=["state"])
        for state in State:
            jobs.add_metric([state], counts[state])
        yield jobs
        [(age,)] = self._database.rows("get_longest_wait")
        yield GaugeMetricFamily("smaflow_oldest_queued_job_age_seconds", "0 if no job is queued", max(age or 0, 0))

    def _of_workers(self) -> Iterator[Metric]:
        workers = self._installation.workers.all()
        states = GaugeMetricFamily("smaflow_workers", "Workers", labels=["state"])
        for state in ("Serving", "Draining", "Undeployed", "Silent"):
            states.add_metric([state], sum(each.state == state for each in workers))
        yield states
        slots = sum(each.slots for each in workers if each.state == "Serving")
        yield GaugeMetricFamily("smaflow_worker_slots", "The slots of the workers that are serving", slots)
        meaning = "The time to commit a checkpoint, since the worker started"
        checkpoints = SummaryMetricFamily("smaflow_checkpoint_seconds", meaning, labels=["worker", "process"])
        for name, machine, process_id, count, seconds in self._database.rows("list_checkpoint_times"):
            checkpoints.add_metric([name, f"{machine}:{process_id}"], count, seconds)
        yield checkpoints
