"""What durability costs: checkpoints against raw SQLite commits, output, memory and start-up.

    python benchmarks/checkpoints.py

Rates are taken in turns and compared round by round, so that a busy machine slows both sides. Set TMPDIR
to a folder on a real disk: in memory a sync is free, and the comparison means nothing. Exits 1 on a miss.
"""

from __future__ import annotations

import os
import shutil
import sqlite3
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import NamedTuple

ROUNDS = 7
COMMITS = 5_000

# A runbook times its own loop, so start-up is not counted.
LOOP = """workflow Main {
    param([int] $Count)
    $began = [datetime]::UtcNow
    for ($i = 0; $i -lt $Count; $i++) { BODY }
    ([datetime]::UtcNow - $began).TotalSeconds
}"""
CHECKPOINT = "Checkpoint-Workflow"
OUTPUT = '"step $i"'


class Run(NamedTuple):
    seconds: float
    mebibytes: float
    last_line: str


class Bench:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        kept = {name: value for name, value in os.environ.items() if not name.startswith(("SMA_", "PYTHONDONTWRITE"))}
        self.environment = kept | {"SMA_HOME": str(folder / "home"), "PYTHONPYCACHEPREFIX": str(folder / "bytecode")}

    def run(self, *command: str) -> Run:
        with open(self.folder / "out.txt", "w+b") as out, open(self.folder / "err.txt", "w+b") as err:
            began = time.perf_counter()
            process = subprocess.Popen(command, cwd=self.folder, env=self.environment, stdout=out, stderr=err)
            _, process.returncode, usage = os.wait4(process.pid, 0)
            seconds = time.perf_counter() - began
            if process.returncode:
                sys.exit(f"{command} failed:\n{Path(err.name).read_text()}")
            out.seek(max(0, os.path.getsize(out.name) - 100))
            last_line = out.read().splitlines()[-1].decode()
        return Run(seconds, usage.ru_maxrss / (1 << (20 if sys.platform == "darwin" else 10)), last_line)

    def sma(self, text: str, *arguments: str) -> Run:
        (self.folder / "Main.ps1").write_text(text)
        return self.run(sys.executable, "-m", "smaflow", "run", "Main.ps1", *arguments)

    def loop(self, body: str, count: int) -> Run:
        return self.sma(LOOP.replace("BODY", body), "-Count", str(count))

    def rate(self, body: str) -> float:
        return COMMITS / float(self.loop(body, COMMITS).last_line)

    def raw_rate(self) -> float:
        """Synced commits a second of one 2 KB update, by the driver alone."""
        with closing(sqlite3.connect(self.folder / "raw.db", isolation_level=None)) as database:
            database.executescript(
                "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA fullfsync = ON;"
                "CREATE TABLE IF NOT EXISTS state (id INTEGER PRIMARY KEY, data); REPLACE INTO state VALUES (1, '')"
            )
            values = [(os.urandom(2048),), (os.urandom(2048),)]  # SQLite skips the sync if nothing has changed.
            began = time.perf_counter()
            for count in range(COMMITS):
                database.execute("UPDATE state SET data = ? WHERE id = 1", values[count % 2])
            return COMMITS / (time.perf_counter() - began)


def in_turns(ours: Callable[[], float], theirs: Callable[[], float], count: int = ROUNDS) -> tuple[float, ...]:
    """The medians of our figure, of theirs, and of the ratio."""
    rounds = [(ours(), theirs()) for _ in range(count)]
    return tuple(map(statistics.median, zip(*((a, b, a / b) for a, b in rounds), strict=True)))


def report(what: str, figure: str, target: str, met: bool) -> bool:
    print(f"{what:<38}{figure:<52}{target:<26}{'met' if met else 'MISSED'}", flush=True)
    return met


def measure(bench: Bench) -> bool:
    bench.loop(CHECKPOINT, 1)  # Creates the database and warms the caches.
    results = []
    for what, body in [("Checkpoints", CHECKPOINT), ("Checkpoints, each with output", f"{OUTPUT}; {CHECKPOINT}")]:
        ours, raw, ratio = in_turns(lambda body=body: bench.rate(body), bench.raw_rate)
        figure = f"{ours:,.0f} a second, {ratio:.2f} of SQLite's {raw:,.0f}"
        results.append(report(what, figure, "0.50 or more", ratio >= 0.5))

    long_job = bench.loop(f"{OUTPUT}; {CHECKPOINT}", 100_000)
    results.append(
        report("100,000 checkpoints", f"{long_job.mebibytes:.0f} MiB", "under 150 MiB", long_job.mebibytes < 150)
    )

    few, many = bench.loop(OUTPUT, 100_000), bench.loop(OUTPUT, 1_000_000)
    rate, growth = 1_000_000 / many.seconds, many.mebibytes / few.mebibytes
    figure = f"{rate:,.0f} a second, in {growth:.2f} of the memory of 100,000"
    results.append(
        report("1,000,000 output records", figure, "100,000 in flat memory", rate >= 100_000 and growth < 1.2)
    )

    return all([*results, *start_up(bench)])


def start_up(bench: Bench) -> Iterator[bool]:
    if not (pwsh := shutil.which("pwsh")):
        sys.exit("Start-up cannot be compared, because pwsh is not on the PATH.")
    (bench.folder / "hello.ps1").write_text("'hello'")
    for what, our_way, their_way, most in [
        ("Start-up of sma -c", ("-c", "1"), ("-Command", "1"), 0.7),
        ("Start-up, with a job record", ("run", "hello.ps1"), ("-File", "hello.ps1"), 1.3),
    ]:
        ours = partial(bench.run, sys.executable, "-m", "smaflow", *our_way)
        theirs = partial(bench.run, pwsh, "-NoProfile", *their_way)
        ours()
        memory, their_memory = ours().mebibytes, theirs().mebibytes
        mine, other, ratio = in_turns(lambda run=ours: run().seconds, lambda run=theirs: run().seconds, 15)
        figure = (
            f"{mine * 1000:.0f} ms, {ratio:.2f} of pwsh's {other * 1000:.0f}; {memory:.0f} MiB to {their_memory:.0f}"
        )
        yield report(what, figure, f"{most} or less, in less", ratio <= most and memory < their_memory)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(0 if measure(Bench(Path(scratch))) else 1)
