"""How schedules, import and export grow: `python benchmarks/schedules.py`. Exits 1 on a miss."""

from __future__ import annotations

import json
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from checkpoints import report
from sqlalchemy import text

sys.path.insert(0, str(Path(__file__).parents[1]))

from runtime.hosting import ServiceHost
from runtime.installation import Installation
from runtime.schedules.firing import fire_some
from runtime.settings import Settings
from smaflow.porting.transfer.exporting import export
from smaflow.porting.transfer.importing import import_paths
from smaflow.porting.transfer.model import Action, Target

SMALL, LARGE = 100, 1_000
ROUNDS, LOOKS = 5, 20_000


def cpu_seconds(work: Callable[[], object]) -> float:
    started = time.process_time()
    work()
    return time.process_time() - started


def write_estate(folder: Path, count: int) -> None:
    """Each runbook has a variable and a schedule of its own."""
    names = [f"R{number}" for number in range(count)]
    folder.mkdir()
    for name in names:
        (folder / f"{name}.ps1").write_text(f"workflow {name} {{ param([int] $N) Get-AutomationVariable {name} }}")
    manifest = {
        "format": 1,
        "variables": [{"name": name, "value": name} for name in names],
        "schedules": [
            {"name": name, "zone": "Europe/Berlin", "cron": "0 0 1 1 *", "allow_overlap": True} for name in names
        ],
        "links": [{"schedule": name, "runbook": name, "parameters": {"N": 1}} for name in names],
    }
    (folder / "smaflow.json").write_text(json.dumps(manifest))


def measure(folder: Path, count: int) -> dict[str, float]:
    write_estate(folder / "in", count)
    with Installation(Settings(folder / "home")) as installation:
        host, database = ServiceHost(installation), installation.database

        def bring() -> None:
            results = import_paths(Target(host, publish=True), [str(folder / "in")])
            assert [each.action in (Action.CREATED, Action.PUBLISHED) for each in results] == [True] * 4 * count

        def fire() -> None:
            database.query(text(f"UPDATE schedules SET start_at = 0, next_run = {time.time() // 60 * 60}"))
            while fire_some(installation):
                pass

        seconds = {"Import": cpu_seconds(bring), "Export": cpu_seconds(lambda: export(host, folder / "out"))}
        database.query(text("UPDATE schedule_links SET created_at = 0"))
        seconds["Firing"] = sum(cpu_seconds(fire) for _ in range(ROUNDS)) / ROUNDS
        assert len(list(installation.jobs.newest_first())) == count * ROUNDS
        database.query(text("UPDATE schedules SET next_run = next_run + 3600"))
        return seconds | {"Looking": cpu_seconds(lambda: [fire_some(installation) for _ in range(LOOKS)])}


def main() -> int:
    runs = []
    for count in (1, SMALL, LARGE):  # The first only loads the code.
        with tempfile.TemporaryDirectory() as folder:
            runs.append(measure(Path(folder), count))
    _, small, large = runs
    results = []
    for what in ("Import", "Export", "Firing"):
        ratio = large[what] / small[what]
        figure = f"{LARGE:,} in {large[what]:.2f} s, {ratio:.1f} times {SMALL}"
        results.append(report(what, figure, "12 times at most", ratio <= 12))
    ratio = large["Looking"] / small["Looking"]
    figure = f"{large['Looking'] / LOOKS * 1e6:.0f} µs among {LARGE:,}, {ratio:.1f} times {SMALL}"
    results.append(report("Finding that none is due", figure, "2 times at most", ratio <= 2))
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
