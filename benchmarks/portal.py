"""The portal's pages on a full database beside a small one: `python benchmarks/portal.py [URL URL]`. Exits 1 on a miss.

The URLs name two empty PostgreSQL databases. Without them it uses SQLite.
"""

from __future__ import annotations

import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import httpx
from serving import HEADING, ROOT, compare, copy_job, server

sys.path.insert(0, str(ROOT))

from cmdlets import CATALOG
from grammar.source import Source
from runtime import authoring, launching
from runtime.access.model import Role
from runtime.hosting import ServiceHost
from runtime.installation import Installation
from runtime.jobs import watching
from runtime.model import Job
from runtime.settings import Settings

TURNS = 25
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
    created = f"j.created_at - ({count} - n) * CASE WHEN n * 2 < {count} THEN 2160000.0 ELSE 3600.0 END / {count}"
    tenth = "CASE WHEN n = n / 10 * 10 THEN '{}' ELSE '{}' END".format
    copy_job(installation, job, count, tenth("flaky", "sound"), state=tenth("Failed", "Completed"), created_at=created)


@contextmanager
def served(home: Path, url: str | None, stored_jobs: int, lines: int) -> Iterator[tuple[httpx.Client, str]]:
    with Installation(Settings(home, url)) as installation:
        host, user = ServiceHost(installation), installation.user
        for name in ("Sound", "Flaky"):
            draft = authoring.define(Source(f"{name}.ps1", RUNBOOK.format(name)), CATALOG)
            authoring.publish(installation, CATALOG, installation.runbooks.save_draft(draft, user), user)
        model = installation.jobs.stop(launching.start(host, CATALOG, "Sound", {}), user)
        add_copies(installation, model, stored_jobs - 1)
        long = launching.start(host, CATALOG, "Sound", {"Lines": lines})
        installation.users.add("bench", Role.ADMIN, "benchmark")
        with server(home, url) as client:
            client.post("/sign-in", data={"name": "bench", "password": "benchmark"})
            assert watching.wait(installation.jobs, long).records > lines
            yield client, long.id


def measure(folder: Path, small_url: str | None = None, full_url: str | None = None) -> bool:
    met = True
    with (
        served(folder / "small", small_url, 600, 200) as small,
        served(folder / "full", full_url, 120_000, 10**6) as full,
    ):
        print(HEADING)
        for page in PAGES:
            met &= compare(page.format("ID"), [(client, page.format(id)) for client, id in (small, full)], TURNS)
    return met


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(not measure(Path(scratch), *sys.argv[1:]))
