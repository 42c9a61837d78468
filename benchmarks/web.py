"""The web service on a full database beside a small one: `python benchmarks/web.py [URL URL]`. Exits 1 on a miss.

The URLs name two empty PostgreSQL databases. Without them it uses SQLite.
"""

from __future__ import annotations

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median

import httpx
import psycopg
from sqlalchemy import text

ROOT = Path(__file__).parents[1]
sys.path.insert(0, str(ROOT))

from cmdlets import CATALOG  # noqa: E402
from grammar.source import Source  # noqa: E402
from runtime import authoring, launching  # noqa: E402
from runtime.access.model import Role  # noqa: E402
from runtime.hosting import ServiceHost  # noqa: E402
from runtime.installation import Installation  # noqa: E402
from runtime.jobs.output import pack  # noqa: E402
from runtime.model import Job  # noqa: E402
from runtime.schema.jobs import jobs  # noqa: E402
from runtime.settings import Settings  # noqa: E402
from smaflow.web.odata.edm import ZERO, time_text  # noqa: E402

MOST_RATIO, MOST_SECONDS, TURNS = 3, 0.2, 9
RUNBOOKS, LINES_A_BATCH = 20, 2_500
STREAMS = "JobStreams/GetStreamItems?jobId='{job}'&streamType="
FEEDS = [
    *("Jobs", "Jobs?$format=json", "Jobs?$skiptoken=guid'80000000-0000-0000-0000-000000000000'", "Jobs(guid'{job}')"),
    *("Jobs?$top=50&$skip=50&$inlinecount=allpages", "Jobs?$orderby=CreationTime desc&$top=50"),
    *(f"Jobs?$filter=JobStatus eq '{status}'" for status in ("Completed", "Failed", "Running")),
    "Jobs?$filter=substringof(JobStatus,'Running,Suspended,New,Activating')&$orderby=StartTime desc&$top=1",
    "Jobs?$orderby=StartTime desc&$top=50",
    "Jobs?$filter=CreationTime gt datetime'{lately}'",
    "Jobs?$filter=JobContextID eq guid'{job}'",
    *("JobContexts", "JobContexts?$filter=RunbookVersionID eq guid'{version}'"),
    *("JobContexts(guid'{job}')/JobParameters", "Runbooks", "Runbooks(guid'{runbook}')/Statistics"),
    *(f"{STREAMS}'Any'", f"{STREAMS}'Any'&$skiptoken={{middle}}", f"{STREAMS}'Error'"),
    f"{STREAMS}'Any'&streamsCreatedSinceDateTime='{{near_the_end}}'",
    *("/metrics", "/health"),
]
OF_EVERY_JOB = ["Statistics", "Jobs?$filter=WarningCount gt 0"]
"""These must look at each job, so only their time has a limit."""


def add_copies(installation: Installation, model: Job, count: int) -> None:
    """Ended jobs, 20 seconds apart, with random ids. The runbooks take turns, and one job in 19 has failed."""
    digits = "lower(hex(randomblob({})))"
    random_id = " || '-' || ".join(map(digits.format, (4, 2, 2, 2, 6)))
    changed = {
        "id": "gen_random_uuid()" if installation.settings.postgresql_url else random_id,
        "runbook_id": "r.id",
        "version_id": "r.published_id",
        "runbook_name": "r.name",
        "folded_name": "r.folded_name",
        "state": "CASE WHEN n = n / 19 * 19 THEN 'Failed' ELSE 'Completed' END",
        **dict.fromkeys(("created_at", "started_at", "ended_at"), f"j.created_at - ({count} - n) * 20"),
    }
    names = [column.name for column in jobs.c if column.name != "number"]
    installation.database.query(
        text(
            f"WITH RECURSIVE copies(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM copies WHERE n < {count}) "
            f"INSERT INTO jobs ({', '.join(names)}) SELECT {', '.join(changed.get(n, f'j.{n}') for n in names)} "
            f"FROM copies, jobs j, runbooks r WHERE j.number = {model.number} "
            f"AND r.folded_name = 'r' || (n - n / {RUNBOOKS} * {RUNBOOKS}) ORDER BY n RETURNING 1"
        )
    )
    installation.database.query(text(f"DELETE FROM jobs WHERE number = {model.number} RETURNING 1"))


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
    environment = os.environ | {"SMA_HOME": str(home), "PYTHONPATH": str(ROOT), "SMA_DATABASE_URL": url or ""}
    command = [sys.executable, "-m", "smaflow", "serve", "--port", "0", "--no-worker"]
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as server:
        try:
            base = server.stdout.readline().split()[-1]
            with httpx.Client(base_url=base, auth=("bench", "benchmark"), trust_env=False, timeout=60) as client:
                yield client, facts
        finally:
            server.terminate()


def seconds(client: httpx.Client, facts: dict[str, str], feed: str) -> float:
    address = feed if feed.startswith("/") else f"/{ZERO}/{feed.format(**facts)}"
    started = time.perf_counter()
    client.get(address).raise_for_status()
    return time.perf_counter() - started


def measure(folder: Path, small_url: str | None = None, full_url: str | None = None) -> bool:
    """The small database has just enough to fill each page, so that both write as much."""
    met = True
    with (
        served(folder / "s", small_url, 2_100, 10_000) as small,
        served(folder / "f", full_url, 120_000, 10**6) as full,
    ):
        print(f"{'small':>8}{'full':>8}{'ratio':>8}  (milliseconds)")
        for feed in (*FEEDS, *OF_EVERY_JOB):
            turns = [[seconds(*server, feed) for server in (small, full)] for _ in range(TURNS)]
            little, much = map(median, zip(*turns, strict=True))
            is_met = much <= MOST_SECONDS and (much <= MOST_RATIO * little or feed in OF_EVERY_JOB)
            print(f"{little * 1000:8.1f}{much * 1000:8.1f}{much / little:8.1f}  {'' if is_met else 'MISSED '}{feed}")
            met &= is_met
    return met


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(not measure(Path(scratch), *sys.argv[1:]))
