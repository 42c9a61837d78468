"""What a rehearsal costs beside a real run: `python benchmarks/rehearsal.py`. Exits 1 on a miss."""

from __future__ import annotations

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from checkpoints import Bench, report

ROOT = Path(__file__).parents[1]
CRASHES = 4
LOOP = "workflow Loop { param([int] $Count) foreach ($n in 1..$Count) { Add-Content log.txt $n; Checkpoint-Workflow } }"


def _cpu_seconds() -> float:
    """Not the clock's, which would credit a rehearsal with the syncs that it leaves out."""
    times = os.times()
    return times.children_user + times.children_system


def sma(folder: Path, *arguments: object) -> tuple[float, str]:
    environment = Bench(folder).environment | {"PYTHONPATH": str(ROOT)}
    started = _cpu_seconds()
    command = [sys.executable, "-m", "smaflow", *map(str, arguments)]
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True, check=True)
    return _cpu_seconds() - started, done.stdout


def rehearse_loop(folder: Path, count: int) -> float:
    seconds, shown = sma(folder, "rehearse", "Loop.ps1", "--json", f"--max-crashes={CRASHES}", "-Count", count)
    if (json.loads(shown)["effects"], json.loads(shown)["crashes"]) != (count, CRASHES):
        sys.exit(f"The rehearsal did other work than was asked for: {shown}")
    return seconds


def measure(folder: Path) -> bool:
    (folder / "Loop.ps1").write_text(LOOP)
    sample = ROOT / "samples/Update-VM.ps1"
    real = min(sma(folder, "run", sample)[0] for _ in range(3))
    small = min(sma(folder, "rehearse", sample)[0] for _ in range(3))
    short, long = rehearse_loop(folder, 200), rehearse_loop(folder, 2_000)
    each = long / (CRASHES + 2) / sma(folder, "run", "Loop.ps1", "-Count", 2_000)[0]
    return all(
        [
            report(
                "Rehearsing Update-VM", f"{small:.2f} s, {small / real:.1f} real runs", "under 12", small < 12 * real
            ),
            report("Ten times the effects", f"{long:.1f} s, {long / short:.1f} times", "under 12", long < 12 * short),
            report("One run of 2,000 effects", f"{each:.2f} of a real run", "under 2", each < 2),
        ]
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(0 if measure(Path(scratch)) else 1)
