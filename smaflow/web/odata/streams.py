"""`JobStreams/GetStreamItems`. It is not in `$metadata`, but it is how every client reads a job's output."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice

from interpreter.dotnet.time.dates import DateTime
from interpreter.errors import PSError
from interpreter.host import Stream
from runtime.jobs.output import Record
from runtime.jobs.store import Jobs
from runtime.model import Job
from smaflow.web.odata import edm
from smaflow.web.odata.edm import ZERO, Kind
from smaflow.web.odata.listing import Listing
from smaflow.web.odata.model import EntitySet, Feed, Property, Row
from smaflow.web.odata.queries import allow_options, next_page, number
from smaflow.web.problems import Problem
from smaflow.web.visit import Visit

PAGE_SIZE = 5_000
"""Large, because few clients follow this feed's next link."""
_PAGE_CHARACTERS = 8 << 20
_RECORDS_A_BATCH = 4_096
_STREAMS: dict[str, list[Stream]] = {
    "Any": list(Stream),
    **{stream.value: [stream] for stream in Stream if stream is not Stream.HOST},
}


class _Items(EntitySet):
    def address(self, row: Row) -> str:
        return f"JobStreams(JobId=guid'{row['JobId']}',Place={row['@place']})"


_ITEMS = _Items(
    "JobStreams",
    "JobStream",
    Listing(lambda visit, where: ()),
    [
        *(Property(name, Kind.GUID) for name in ("JobId", "RunbookVersionId", "TenantId")),
        Property("StreamTypeName", Kind.STRING),
        Property("StreamTime", Kind.TIME),
        Property("StreamText", Kind.STRING),
        Property("NameValues", Kind.PAIRS),
    ],
)


def read_streams(visit: Visit) -> Feed:
    allow_options(visit, ["$top", "$skiptoken"])
    given = {name.lower(): value.strip().removesuffix("'").split("'")[-1] for name, value in visit.query.items()}
    if not edm.GUID.fullmatch(given.get("jobid", "")):
        raise Problem(400, "Give jobId='<the job's id>'.")
    if (streams := _STREAMS.get(given.get("streamtype", "Any").title())) is None:
        raise Problem(400, f"streamType is one of {', '.join(_STREAMS)}.")
    jobs = visit.installation.jobs
    job, since, top = jobs.find(given["jobid"]), _time(given.get("streamscreatedsincedatetime")), number(visit, "$top")
    start = min(number(visit, "$skiptoken") or _place_before(jobs, job, since), job.records)
    records = (each for each in jobs.output(job, streams, start=start) if round(each.time * 1000) > since)
    page, following = _page(islice(records, top))
    shared = {"JobId": job.id, "RunbookVersionId": job.version_id or ZERO, "TenantId": ZERO, "NameValues": []}
    rows = [
        {
            **shared,
            "@place": place,
            "StreamTypeName": stream.value,
            "StreamTime": round(time * 1000),
            "StreamText": text,
        }
        for place, stream, text, time, _, _ in page
    ]
    link = following and next_page(visit, str(following.place), top and top - len(rows))
    return Feed(_ITEMS, rows, _ITEMS.properties, next=link or None)


def _page(records: Iterable[Record]) -> tuple[list[Record], Record | None]:
    """With the record that would come next."""
    page: list[Record] = []
    characters = 0
    for record in records:
        if len(page) == PAGE_SIZE or characters > _PAGE_CHARACTERS:
            return page, record
        page.append(record)
        characters += len(record.text)
    return page, None


def _place_before(jobs: Jobs, job: Job, since: float) -> int:
    """A place that is near the first record after that time, and not beyond it."""
    low, high = 0, job.records if since > -math.inf else 0
    while high - low > _RECORDS_A_BATCH:
        middle = (low + high) // 2
        found: Iterator[Record] = jobs.output(job, superseded=True, start=middle)
        low, high = (middle, high) if round(next(found).time * 1000) <= since else (low, middle)
    return low


def _time(text: str | None) -> float:
    """In UTC. SMA Studio writes it as its computer's culture does."""
    if not text:
        return -math.inf
    with suppress(ValueError):
        return float(edm.parse(Kind.TIME, text))
    try:
        return float(edm.parse(Kind.TIME, DateTime.parse(text).to_python().isoformat()))
    except PSError:
        raise Problem(400, "Write streamsCreatedSinceDateTime in UTC, as '2030-12-31T23:59:59'.") from None
