"""How a rotation, a backup and a restore grow: `python benchmarks/backups.py`. Exits 1 on a miss."""

from __future__ import annotations

import shutil
import sys
import tempfile
import time
from pathlib import Path

from checkpoints import report

from grammar.source import Source
from runtime.backups.restoring import restore
from runtime.backups.saving import back_up
from runtime.installation import Installation
from runtime.jobs.saved import Inputs
from runtime.model import Job
from runtime.rotation import Rotation
from runtime.settings import Settings

FEW, MANY = 2_000, 20_000


def measure(jobs: int) -> dict[str, float]:
    inputs, seconds = Inputs([Source("Main.ps1", "workflow Main {}")], "Main", "", bytes(1_000)), {}
    with (
        tempfile.TemporaryDirectory() as folder,
        Installation(Settings(Path(folder, "old"))) as old,
        Installation(Settings(Path(folder, "new"))) as new,
    ):
        with old.database:
            for _ in range(jobs):
                old.jobs.submit(Job.new("Main"), inputs, old.user)
        file = Path(folder, "backup.db")
        steps = {
            "A rotation": Rotation(old).rotate,
            "A backup": lambda: back_up(old, file),
            "A restore": lambda: restore(new, file),
        }
        assert new.database
        for name, step in steps.items():
            shutil.copy(old.settings.key_file, new.settings.key_file)
            started = time.process_time()
            step()
            seconds[name] = time.process_time() - started
    return seconds


if __name__ == "__main__":
    few, many = measure(FEW), measure(MANY)
    figures = {name: f"{many[name]:.2f} s of CPU, {many[name] / few[name]:.1f} times {FEW:,}" for name in many}
    met = [report(f"{name}, {MANY:,} jobs", figures[name], "15 or less", many[name] <= 15 * few[name]) for name in many]
    sys.exit(0 if all(met) else 1)
