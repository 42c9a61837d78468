"""A pipeline over a 1 GB file must not hold the file: `python benchmarks/streaming.py`. Exits 1 on a miss."""

from __future__ import annotations

import sys
import tempfile
from pathlib import Path

from checkpoints import Bench, report

LINES = "".join(f"2024-03-05 10:00:{n:02} {'INFO ' if n else 'ERROR'} {'x' * 73}\n" for n in range(10)) * 1_000
SIZE = 1_000_000_000
PIPELINE = "(Get-Content big.log | Where-Object { $_ -like '*ERROR*' } | Measure-Object).Count"


def measure(bench: Bench) -> bool:
    with open(bench.folder / "big.log", "w", newline="") as log:
        blocks = SIZE // len(LINES)
        log.writelines([LINES] * blocks)
    run = bench.sma(PIPELINE)
    if int(run.last_line) != blocks * LINES.count("ERROR"):
        sys.exit(f"The pipeline counted {run.last_line} lines, which is wrong.")
    figure = f"{run.mebibytes:.0f} MiB, {run.seconds:.0f} s"
    return report("Filtering a 1 GB file", figure, "under 150 MiB", run.mebibytes < 150)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(0 if measure(Bench(Path(scratch))) else 1)
