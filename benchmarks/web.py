"""The web service on a full database beside a small one: `python benchmarks/web.py [URL URL]`. Exits 1 on a miss.

The URLs name two empty PostgreSQL databases. Without them it uses SQLite.
"""

from __future__ import annotations

import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import httpx
import psycopg
from serving import HEADING, ROOT, compare, copy_job, server

sys.path.insert(0, str(ROOT))

from cmdlets import CATALOG
from grammar.source import Source
from runtime import authoring, launching
from runtime.access.model import Role
from runtime.hosting import ServiceHost
from runtime.installation import Installation
from runtime.jobs.output import pack
from runtime.model import Job
from runtime.settings import Settings
from smaflow.web.odata.edm import ZERO, time_text

TURNS = 9
RUNBOOKS, LINES_A_BATCH = 20, 2_500
STREAMS = "JobStreams/GetStreamItems?jobId='{job}'&streamType="
TIMES = ("CreationTime", "StartTime", "EndTime", "LastModifiedTime")
FEEDS = [
    *("Jobs", "Jobs?$format=json", "Jobs?$skiptoken=guid'80000000-0000-0000-0000-000000000000'", "Jobs(guid'{job}')"),
    "Jobs?$top=50&$skip=50&$inlinecount=allpages",
    *(f"Jobs?$filter=JobStatus eq '{status}'" for status in ("Completed", "Failed", "Running")),
    "Jobs?$filter=substringof(JobStatus,'Running,Suspended,New,Activating')&$orderby=StartTime desc&$top=1",
    *(f"Jobs?$orderby={time} desc&$top=50" for time in TIMES),
    *(f"Jobs?$filter={time} gt datetime'{{lately}}'" for time in TIMES),
    *("Jobs?$filter=ErrorCount gt 0", "Jobs?$filter=WarningCount gt 0", "Jobs?$filter=JobException ne null"),
    *(
        "Jobs?$filter=ErrorCount ge 2",
        "Jobs?$filter=ErrorCount gt 1 or WarningCount gt 0",
        "Jobs?$filter=EndTime eq null",
    ),
    "Jobs?$filter=JobStatus eq 'Failed'&$orderby=LastModifiedTime desc&$top=20",
    "Jobs?$filter=JobContextID eq guid'{job}'",
    *("JobContexts", "JobContexts?$filter=RunbookVersionID eq guid'{version}'"),
    *("JobContexts(guid'{job}')/JobParameters", "Runbooks", "Runbooks(guid'{runbook}')/Statistics"),
    *(f"{STREAMS}'Any'", f"{STREAMS}'Any'&$skiptoken={{middle}}", f"{STREAMS}'Error'"),
    f"{STREAMS}'Any'&streamsCreatedSinceDateTime='{{near_the_end}}'",
    *("Statistics", "/metrics", "/health"),
]
OF_EVERY_JOB = ["Jobs?$filter=StartTime gt EndTime"]
"""No index can serve every filter. This one must look at each job, so only its time has a limit."""


def add_copies(installation: Installation, model: Job, count: int) -> None:
    """Ended jobs, 20 seconds apart, with random ids. The runbooks take turns, and one job in 19 has failed."""
    runbook = f"'r' || (n - n / {RUNBOOKS} * {RUNBOOKS})"
    state = "CASE WHEN n = n / 19 * 19 THEN 'Failed' ELSE 'Completed' END"
    errors, created_at = "CASE WHEN n = n / 19 * 19 THEN 1 ELSE 0 END", f"j.created_at - ({count} - n) * 20"
    copy_job(installation, model, count, runbook, state=state, errors=errors, created_at=created_at)
    with installation.database:
        for number in range(model.number + 1, model.number + count + 1):
            installation.database.write("tally_job", {"number": number, "state": None, "writer": "", "jobs": 1})


def add_output(installation: Installation, job: Job, lines: int) -> None:
    """A line each millisecond, from the start of 1970."""
    database = installation.database
    with database:
        for first in range(0, lines, LINES_A_BATCH):
            batch, streams, *_ = pack(
                [(1, n, f"Line {n} of the report\n") for n in range(first, first + LINES_A_BATCH)]
            )
            database.write("add_batch", {"slot": job.slot + first, "attempt": 1, "streams": streams, "batch": batch})
        database.write("save_job", job._replace(records=lines)._asdict())


@contextmanager
def served(home: Path, url: str | None, stored_jobs: int, lines: int) -> Iterator[tuple[httpx.Client, dict[str, str]]]:
    with Installation(Settings(home, url)) as installation:
        host, user = ServiceHost(installation), installation.user
        for number in range(RUNBOOKS):
            draft = authoring.define(Source("r.ps1", f"workflow R{number} {{ param($Size) }}"), CATALOG)
            runbook = authoring.publish(installation, CATALOG, installation.runbooks.save_draft(draft, user), user)
        add_copies(
            installation, installation.jobs.stop(launching.start(host, CATALOG, "R0", {}), user), stored_jobs - 1
        )
        job = launching.start(host, CATALOG, "R0", {"Size": 1})
        add_output(installation, job, lines)
        installation.users.add("bench", Role.OPERATOR, "benchmark")
    if url:
        with psycopg.connect(url, autocommit=True) as connection:
            connection.execute("VACUUM ANALYZE")  # As the server would have, long before it held so many.
    facts = {"job": job.id, "runbook": runbook.id, "version": runbook.published_id, "middle": lines // 2}
    facts |= {"lately": time_text((job.created_at - 3_600) * 1000), "near_the_end": time_text(lines - 100)}
    with server(home, url, "--no-worker") as client:
        client.auth = ("bench", "benchmark")
        yield client, facts


def measure(folder: Path, small_url: str | None = None, full_url: str | None = None) -> bool:
    """The small database has just enough to fill each page, so that both write as much."""
    met = True
    with (
        served(folder / "s", small_url, 2_100, 10_000) as small,
        served(folder / "f", full_url, 120_000, 10**6) as full,
    ):
        print(HEADING)
        for feed in (*FEEDS, *OF_EVERY_JOB):
            address = feed if feed.startswith("/") else f"/{ZERO}/{feed}"
            requests = [(client, address.format(**facts)) for client, facts in (small, full)]
            met &= compare(feed, requests, TURNS, any_ratio=feed in OF_EVERY_JOB)
    return met


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(not measure(Path(scratch), *sys.argv[1:]))
