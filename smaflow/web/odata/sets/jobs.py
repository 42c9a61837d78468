"""Jobs."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import islice, product
from typing import Any

import sqlalchemy as sa
from starlette.responses import Response, StreamingResponse

from interpreter.host import Stream
from runtime.access.model import Role
from runtime.model import Job
from runtime.schema.jobs import HAD_ERRORS, HAD_WARNINGS, jobs
from runtime.statements.jobs import is_owned
from runtime.states import FINAL, Cause, State
from smaflow.web.odata.edm import ZERO, Kind, whole
from smaflow.web.odata.expressions import Call, Constant, Expression, terms_of
from smaflow.web.odata.listing import possible
from smaflow.web.odata.model import Action, EntitySet, Link, Property, Row
from smaflow.web.odata.sets.shorthand import guid, string, time
from smaflow.web.odata.table import Sql, Table, among, either
from smaflow.web.visit import Visit

_RECORDS_A_CHUNK = 20_000
_MOST_COUNTED = 32_767
_SPECIMENS = [Job.new("", state=state, cause=cause) for state, cause in product(State, Cause)]


def constant(text: str) -> Sql:
    """For our own words only."""
    return sa.literal_column(f"'{text}'", sa.Text)


def _as_a_job_says(answer: Callable[[Job], Sql | None], usual: Sql) -> Sql:
    """SQL for something that a `Job` works out from its state and cause. None is the usual."""
    causes: dict[tuple[State, str], list[Sql]] = defaultdict(list)
    for job in _SPECIMENS:
        if (found := answer(job)) is not None:
            causes[job.state, str(found)].append(constant(job.cause))
    ways = [
        ((jobs.c.state == constant(state)) & jobs.c.cause.in_(each), sa.literal_column(found, sa.Text))
        for (state, found), each in causes.items()
    ]
    return sa.literal_column(str(sa.case(*ways, else_=usual)), sa.Text)  # As text, it is compiled only once.


def _count(name: str, column: Sql) -> Property:
    most: Sql = sa.literal_column(str(_MOST_COUNTED))
    return Property(name, Kind.INT16, sa.case((column > most, most), else_=column), nullable=True)


def _narrow(visit: Visit, where: Expression) -> Iterator[Sql]:
    if (ids := possible(where, "JobID")) is not None:
        yield among(jobs.c.id, ids)
    if (ids := possible(where, "JobContextID")) is not None:
        yield either(among(jobs.c.id, ids), among(jobs.c.context_id, ids))
    for name, column, had_some in (
        ("ErrorCount", jobs.c.errors, HAD_ERRORS),
        ("WarningCount", jobs.c.warnings, HAD_WARNINGS),
    ):
        if possible(where, name, [0]) == set():
            yield either(sa.literal_column(f"({had_some})") & (column >= _least(where, name)), is_owned)
    statuses = possible(where, "JobStatus", {job.status for job in _SPECIMENS})
    passing = [job for job in _SPECIMENS if statuses is None or job.status.lower() in statuses]
    if possible(where, "JobException", [None]) == set():
        passing = [job for job in passing if job.exception is not None]
    for term in terms_of(where):
        match term:
            case Call("eq", [Property("EndTime"), Constant(None)]):
                passing = [job for job in passing if job.state not in FINAL]
    if len(states := {job.state for job in passing}) < len(State):
        yield (
            jobs.c.state.in_(list(map(constant, sorted(states)))) if states else sa.false()
        )  # Spelt out for the planner.


def _least(where: Expression, name: str) -> int:
    """No lower count passes, in a filter that 0 does not."""
    least = 1
    for term in terms_of(where):
        match term:
            case Call("gt" | "ge" | "eq" as side, [Property(found), Constant(int() as bound)]) if found == name:
                least = max(least, min(bound + (side == "gt"), _MOST_COUNTED))
    return least


def _job(visit: Visit, row: Row) -> Job:
    return visit.installation.jobs.find(row["JobID"])


def _output(visit: Visit, row: Row) -> Response:
    job, pool = _job(visit, row), visit.site.pool

    def chunks() -> Iterator[str]:
        start = 0
        while start < job.records:
            with pool.borrow() as installation:
                records = list(islice(installation.jobs.output(job, [Stream.OUTPUT], start=start), _RECORDS_A_CHUNK))
            yield whole("".join(each.text for each in records))
            start = records[-1].place + 1 if records else job.records

    return StreamingResponse(chunks(), media_type="text/plain")


def _request(name: str, make: Callable[[Visit, Job], Any], *parameters: Property) -> Action:
    def run(visit: Visit, row: Row, arguments: Row) -> None:
        job = _job(visit, row)
        if job.is_test:  # Its code is a draft, which only an admin may run.
            visit.require(Role.ADMIN)
        make(visit, job)

    return Action(name, Role.OPERATOR, run, parameters)


SETS = [
    EntitySet(
        "Jobs",
        "Job",
        Table(_narrow),
        [
            guid("JobID", jobs.c.id),
            guid("JobContextID", sa.func.coalesce(jobs.c.context_id, jobs.c.id)),
            guid("TenantID", constant(ZERO)),
            string(
                "JobStatus",
                _as_a_job_says(lambda job: None if job.status == job.state else constant(job.status), jobs.c.state),
            ),
            time("StartTime", jobs.c.started_at, nullable=True),
            time("EndTime", jobs.c.ended_at, nullable=True),
            time("CreationTime", jobs.c.created_at),
            time("LastModifiedTime", jobs.c.modified_at),
            _count("ErrorCount", jobs.c.errors),
            _count("WarningCount", jobs.c.warnings),
            string(
                "JobException",
                _as_a_job_says(lambda job: None if job.exception is None else jobs.c.reason, sa.null()),
                nullable=True,
            ),
        ],
        links=[Link("JobContext", "JobContexts", "JobContextID")],
        actions=[
            _request("Suspend", lambda visit, job: visit.installation.jobs.suspend(job, visit.actor)),
            # SMA ignored the label, so clients send anything.
            _request("Resume", lambda visit, job: visit.host.resume(job), string("label", nullable=True)),
            _request("Stop", lambda visit, job: visit.installation.jobs.stop(job, visit.actor)),
        ],
        media=_output,
    )
]
