"""What web.py and portal.py share: many stored jobs, a server, and timing a small one and a full one in turns."""

from __future__ import annotations

import os
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from typing import TYPE_CHECKING

import httpx
from sqlalchemy import text

if TYPE_CHECKING:
    from runtime.installation import Installation
    from runtime.model import Job

ROOT = Path(__file__).parents[1]
MOST_RATIO, MOST_SECONDS = 3, 0.2
HEADING = f"{'small':>8}{'full':>8}{'ratio':>8}{'first':>8}  (milliseconds)"


def copy_job(installation: Installation, model: Job, count: int, runbook: str, **changed: str) -> None:
    """Replace the job `j` with copies `n`, from 1. The runbook's lower-case name and the changed columns are SQL."""
    from runtime.schema.jobs import jobs

    random_id = " || '-' || ".join(map("lower(hex(randomblob({})))".format, (4, 2, 2, 2, 6)))
    changed["id"] = "gen_random_uuid()" if installation.settings.postgresql_url else random_id
    changed |= {"runbook_id": "r.id", "version_id": "r.published_id"}
    changed |= {"runbook_name": "r.name", "folded_name": "r.folded_name"}
    changed |= dict.fromkeys(("started_at", "ended_at", "modified_at"), changed["created_at"])
    names = [column.name for column in jobs.c if column.name != "number"]
    installation.database.query(
        text(
            f"WITH RECURSIVE copies(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM copies WHERE n < {count}) "
            f"INSERT INTO jobs ({', '.join(names)}) SELECT {', '.join(changed.get(n, f'j.{n}') for n in names)} "
            f"FROM copies, jobs j, runbooks r WHERE j.number = {model.number} AND r.folded_name = {runbook} "
            "ORDER BY n RETURNING 1"
        )
    )
    installation.database.query(text(f"DELETE FROM jobs WHERE number = {model.number} RETURNING 1"))


@contextmanager
def server(home: Path, url: str | None, *options: str) -> Iterator[httpx.Client]:
    environment = os.environ | {"SMA_HOME": str(home), "PYTHONPATH": str(ROOT), "SMA_DATABASE_URL": url or ""}
    command = [sys.executable, "-m", "smaflow", "serve", "--port", "0", *options]
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as process:
        try:
            base = process.stdout.readline().split()[-1]
            with httpx.Client(base_url=base, trust_env=False, timeout=60) as client:
                yield client
        finally:
            process.terminate()


def compare(what: str, requests: Sequence[tuple[httpx.Client, str]], turns: int, *, any_ratio: bool = False) -> bool:
    """Time the request to the small server and that to the full one, and print their medians."""
    times = [[_seconds(*request) for request in requests] for _ in range(turns)]
    small, full = map(median, zip(*times, strict=True))
    is_met = full <= MOST_SECONDS and (full <= MOST_RATIO * small or any_ratio)
    figures = (small * 1000, full * 1000, full / small, times[0][1] * 1000)
    print(f"{''.join(f'{each:8.1f}' for each in figures)}  {'' if is_met else 'MISSED '}{what}")
    return is_met


def _seconds(client: httpx.Client, address: str) -> float:
    started = time.perf_counter()
    client.get(address).raise_for_status()
    return time.perf_counter() - started
