"""A job's output: its end, what came before, what has come since, and the whole of it as a file."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from starlette.responses import Response, StreamingResponse

from interpreter.host import Stream
from runtime.access.model import Role
from runtime.jobs.output import Record
from runtime.model import Job
from runtime.overview import Window, last_records
from smaflow.web.portal.pages import fragment, routes, utf8, whole_number
from smaflow.web.problems import Problem
from smaflow.web.visit import Visit

_RECORDS_A_PAGE = 100
_RECORDS_AN_UPDATE = 1_000
_RECORDS_A_CHUNK = 20_000
_STREAMS: dict[str, list[Stream]] = {
    "": list(Stream),
    "output": [Stream.OUTPUT, Stream.HOST],
    **{stream.value.lower(): [stream] for stream in Stream if stream not in (Stream.OUTPUT, Stream.HOST)},
}


class Log(NamedTuple):
    records: list[Record]
    earlier: int | None
    stream: str
    repeats: bool
    """Whether it has the stretches that were run again later."""
    is_paged: bool
    stamp: str
    """Changes when the rest of the job's page should be loaded again."""


def read_log(visit: Visit, job: Job) -> Log:
    stream, repeats = _choice(visit)
    since, before = (whole_number(visit.query.get(name), name) for name in ("since", "before"))
    places = range(since or 0, job.records if before is None else min(before, job.records))
    if {"error": job.errors, "warning": job.warnings}.get(stream) == 0:
        window = Window([], None)
    else:
        count = _RECORDS_A_PAGE if since is None else _RECORDS_AN_UPDATE
        window = last_records(visit.installation.database, job, places, count, _STREAMS[stream], repeats)
    facts = (job.state, job.attempt, job.checkpoint, job.errors, job.warnings, job.unmet, job.explanation)
    return Log(*window, stream, repeats, before is not None, str(hash((*facts, job.ended_at or job.read_at // 10))))


@routes.get("/jobs/{id}/output", Role.READER)
def output(visit: Visit) -> Response:
    job = visit.installation.workers.explain(visit.installation.jobs.find(visit.path["id"]))
    return fragment("log.html", job=job, log=read_log(visit, job))


@routes.get("/jobs/{id}/output.txt", Role.READER)
def download_output(visit: Visit) -> Response:
    job = visit.installation.jobs.find(visit.path["id"])
    stream, repeats = _choice(visit)

    def chunks() -> Iterator[bytes]:
        start = 0
        while start < job.records:
            with visit.site.pool.borrow() as installation:  # Not while a slow client reads.
                records = list(
                    islice(installation.jobs.output(job, _STREAMS[stream], repeats, start), _RECORDS_A_CHUNK)
                )
            yield utf8("".join(map(_as_text, records)))
            start = records[-1].place + 1 if len(records) == _RECORDS_A_CHUNK else job.records

    headers = {"Content-Disposition": f'attachment; filename="{job.id}.txt"'}
    return StreamingResponse(chunks(), headers=headers, media_type="text/plain")


def _as_text(record: Record) -> str:
    return record.text if record.stream in _STREAMS["output"] else f"{record.stream.name}: {record.text}"


def _choice(visit: Visit) -> tuple[str, bool]:
    stream = visit.query.get("stream", "")
    if stream not in _STREAMS:
        raise Problem(400, f"The streams are {', '.join(filter(None, _STREAMS))}.")
    return stream, bool(visit.query.get("repeats"))
