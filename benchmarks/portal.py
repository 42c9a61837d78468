"""The portal's pages on a full database beside a small one: `python benchmarks/portal.py [URL URL]`. Exits 1 on a miss.

The URLs name two empty PostgreSQL databases. Without them it uses SQLite.
"""

from __future__ import annotations

import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median

import httpx
from sqlalchemy import text

ROOT = Path(__file__).parents[1]
sys.path.insert(0, str(ROOT))

from cmdlets import CATALOG  # noqa: E402
from grammar.source import Source  # noqa: E402
from runtime import authoring, launching  # noqa: E402
from runtime.hosting import ServiceHost  # noqa: E402
from runtime.installation import Installation  # noqa: E402
from runtime.jobs import watching  # noqa: E402
from runtime.model import Job  # noqa: E402
from runtime.schema.jobs import jobs  # noqa: E402
from runtime.settings import Settings  # noqa: E402

MOST_RATIO, MOST_SECONDS, TURNS = 3, 0.2, 25
RUNBOOK = """workflow {} {{
    param([int] $Lines)
    Write-Warning 'The only one'
    InlineScript {{ foreach ($n in 1..$using:Lines) {{ "Line $n of the report" }} }}
    Suspend-Workflow
}}"""
PAGES = [
    *("/", "/?slices=ExtraLarge", "/jobs", "/jobs?before=100", "/jobs?show=failed", "/jobs?show=running"),
    *("/jobs?runbook=Sound", "/jobs?runbook=Sound&show=failed", "/jobs?runbook=Flaky&show=completed"),
    "/jobs?runbook=Sound&show=waiting",
    *("/jobs/{}", "/jobs/{}?stream=warning", "/jobs/{}?stream=debug", "/jobs/{}/output?before=150"),
    *("/runbooks", "/runbooks/Sound", "/runbooks/Sound/draft", "/schedules", "/assets", "/workers", "/users", "/audit"),
]


def add_copies(installation: Installation, job: Job, count: int) -> None:
    """Ended jobs over 25 days, with half of them in the last hour. Sound's all complete, and Flaky's all fail."""
    created = f"{job.created_at} - ({count} - n) * CASE WHEN n * 2 < {count} THEN 2160000.0 ELSE 3600.0 END / {count}"
    changed = {
        "id": "'ffffffff-0000-4000-8000-' || (100000000000 + n)",
        "runbook_name": "CASE WHEN n = n / 10 * 10 THEN 'Flaky' ELSE 'Sound' END",
        "folded_name": "CASE WHEN n = n / 10 * 10 THEN 'flaky' ELSE 'sound' END",
        "state": "CASE WHEN n = n / 10 * 10 THEN 'Failed' ELSE 'Completed' END",
        **dict.fromkeys(("created_at", "started_at", "ended_at"), created),
    }
    names = [f'"{column.name}"' for column in jobs.c if column.name != "number"]
    values = [changed.get(name.strip('"'), name) for name in names]
    installation.database.query(
        text(
            f"WITH RECURSIVE copies(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM copies WHERE n < {count}) "
            f"INSERT INTO jobs ({', '.join(names)}) SELECT {', '.join(values)} "
            f"FROM copies, jobs WHERE number = {job.number} ORDER BY n RETURNING 1"
        )
    )


@contextmanager
def served(home: Path, url: str | None, stored_jobs: int, lines: int) -> Iterator[tuple[httpx.Client, str]]:
    environment = os.environ | {"SMA_HOME": str(home), "PYTHONPATH": str(ROOT), "SMA_DATABASE_URL": url or ""}
    command = [sys.executable, "-m", "smaflow", "serve", "--port", "0"]
    with Installation(Settings(home, url)) as installation:
        host, user = ServiceHost(installation), installation.user
        for name in ("Sound", "Flaky"):
            draft = authoring.define(Source(f"{name}.ps1", RUNBOOK.format(name)), CATALOG)
            authoring.publish(installation, CATALOG, installation.runbooks.save_draft(draft, user), user)
        model = installation.jobs.stop(launching.start(host, CATALOG, "Sound", {}), user)
        add_copies(installation, model, stored_jobs - 1)
        installation.database.query(text(f"DELETE FROM jobs WHERE number = {model.number} RETURNING 1"))
        long = launching.start(host, CATALOG, "Sound", {"Lines": lines})
        with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
            try:
                assert server.stdout
                base, link = (re.findall(r"http\S+", server.stdout.readline().decode())[0] for _ in range(2))
                assert watching.wait(installation.jobs, long).records > lines
                with httpx.Client(base_url=base, trust_env=False, timeout=60) as client:
                    client.get(link)
                    yield client, long.id
            finally:
                server.terminate()


def seconds(client: httpx.Client, address: str) -> float:
    started = time.perf_counter()
    client.get(address).raise_for_status()
    return time.perf_counter() - started


def measure(folder: Path, small_url: str | None = None, full_url: str | None = None) -> bool:
    met = True
    with (
        served(folder / "small", small_url, 600, 200) as small,
        served(folder / "full", full_url, 120_000, 10**6) as full,
    ):
        print(f"{'Milliseconds':40}{'small':>8}{'full':>8}{'ratio':>8}{'first':>8}")
        for page in PAGES:
            turns = [[seconds(client, page.format(id)) for client, id in (small, full)] for _ in range(TURNS)]
            little, much = map(median, zip(*turns, strict=True))
            is_met = much <= min(MOST_RATIO * little, MOST_SECONDS)
            figures = (little * 1000, much * 1000, much / little, turns[0][1] * 1000)
            print(f"{page.format('ID'):40}{''.join(f'{each:8.1f}' for each in figures)}{'' if is_met else '  MISSED'}")
            met &= is_met
    return met


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(not measure(Path(scratch), *sys.argv[1:]))
