"""What jobs and workers cost one PostgreSQL server: `python benchmarks/capacity.py`.

Jobs come one at a time, so that no commit is shared between them. That is the dearest way for them to come.
"""

from __future__ import annotations

import sys
import time
from collections.abc import Callable
from itertools import pairwise
from pathlib import Path

from rig import Kind, Rig, kinds, until
from service import SLEEPERS, THREE_STEPS

JOBS = 200
WATCHED_SECONDS = 20
FLEETS = (1, 9, 45)
"""The last is as many as the server's default 100 connections allow, with some to spare."""


def spent(kind: Kind) -> tuple[float, int, int]:
    """The server's CPU seconds, its transactions that wrote, and the bytes of its log."""
    seconds = sum(int(Path(f"/proc/{each.pid}/schedstat").read_text().split()[0]) for each in connected(kind)) / 1e9
    [(commits, log)] = kind.cluster.sql(
        "SELECT pg_snapshot_xmax(pg_current_snapshot())::text::bigint, pg_current_wal_lsn() - '0/0'"
    )
    return seconds, commits, int(log)


def connected(kind: Kind) -> list:
    time.sleep(0.2)  # Until the last question's own process has gone.
    return [each for each in kind.cluster.processes() if "autovacuum" not in " ".join(each.cmdline())]


def show(kind: Kind, what: str, work: Callable[[], object], units: float) -> None:
    before = spent(kind)
    work()
    seconds, commits, log = ((after - earlier) / units for earlier, after in zip(before, spent(kind), strict=True))
    print(f"{what:<48}{seconds * 1000:7.2f} ms of CPU{commits:6.1f} commits{log / 1000:7.1f} KB of log", flush=True)


def run_jobs(rig: Rig) -> None:
    for number in range(JOBS):
        job = rig.start("Three-Steps", {"Start": number})
        time.sleep(0.03)
        assert int(rig.output(job)) == number + 6


def measure(kind: Kind) -> None:
    def watch() -> None:
        time.sleep(WATCHED_SECONDS)

    with kind.rig() as rig:
        rig.publish(THREE_STEPS)
        for fewer, workers in pairwise((0, *FLEETS)):
            for number in range(fewer, workers):
                rig.worker(f"bench{number}")
            run_jobs(rig)
            show(kind, f"A three-step job, workers: {workers}", lambda: run_jobs(rig), JOBS)
        show(kind, "An idle worker, each second", watch, WATCHED_SECONDS * FLEETS[-1])
    with kind.rig() as rig:
        rig.publish("workflow Sleeper { Checkpoint-Workflow; Start-Sleep 600 }")
        rig.worker()
        rig.start("Sleeper", array_size=SLEEPERS)
        until(lambda: sum(job.checkpoint for job in rig.installation.jobs.owned()) == SLEEPERS)
        show(kind, f"A worker with {SLEEPERS} jobs, each second", watch, WATCHED_SECONDS)


if __name__ == "__main__":
    sys.argv.append("postgresql")
    for each in kinds():
        measure(each)
