"""How workflows scale, through `sma run` on SQLite: `python benchmarks/workflows.py`. Exits 1 on a miss."""

from __future__ import annotations

import sys
import tempfile
from pathlib import Path

from checkpoints import Bench, Run, in_turns, report

# A runbook times its own work, so neither start-up nor making the state is counted.
TIMED = """workflow Main {
    param([int] $Count)
    STATE
    Checkpoint-Workflow
    $began = [datetime]::UtcNow
    WORK
    ([datetime]::UtcNow - $began).TotalSeconds
}"""
OBJECTS = '$items = InlineScript { 1..100000 | ForEach-Object { [pscustomobject]@{ Name = "vm$_"; Cores = $_ } } }'
ARITHMETIC = "$sum = 0; for ($i = 0; $i -lt $Count; $i++) { if ($i % 3 -eq 0) { $sum = ($sum + $i) % 65521 } }"


def timed(bench: Bench, state: str, work: str, count: int) -> Run:
    run = bench.sma(TIMED.replace("STATE", state).replace("WORK", work), "-Count", str(count))
    return run._replace(seconds=float(run.last_line))


def growth(bench: Bench, state: str, work: str, few: int, many: int) -> float:
    return in_turns(lambda: timed(bench, state, work, many).seconds, lambda: timed(bench, state, work, few).seconds, 3)[
        2
    ]


def measure(bench: Bench) -> bool:
    timed(bench, "", "", 1)  # Creates the database and warms the caches.
    results = []

    # One checkpoint for each object, so that the new bases which such a loop needs are counted too.
    over_objects = "foreach ($item in $items) { Checkpoint-Workflow }"
    over_nothing = "for ($i = 0; $i -lt $Count; $i++) { Checkpoint-Workflow }"
    *_, ratio = in_turns(
        lambda: timed(bench, OBJECTS, over_objects, 0).seconds,
        lambda: timed(bench, "", over_nothing, 100_000).seconds,
        1,
    )
    results.append(
        report("Checkpoint among 100,000 objects", f"{ratio:.2f} of one with no state", "2 or less", ratio <= 2)
    )

    for what, state, step in [
        ("Add to a list", "$all = [Collections.ArrayList]::new()", "$null = $all.Add(@{ Id = $n })"),
        ("Append with +=", "$all = @()", "$all += @{ Id = $n }"),
    ]:
        ratio = growth(bench, state, f"foreach ($n in 1..$Count) {{ {step}; Checkpoint-Workflow }}", 2_000, 20_000)
        results.append(
            report(f"{what}, and checkpoint", f"20,000 take {ratio:.1f} times 2,000", "12 or less", ratio <= 12)
        )

    for what, sleep in [("sleeps", "Start-Sleep 1"), ("InlineScript sleeps", "InlineScript { Start-Sleep 1 }")]:
        run = timed(bench, "", f"foreach -parallel ($n in 1..$Count) {{ {sleep} }}", 1_000)
        figure, met = f"{run.seconds:.2f} s, {run.mebibytes:.0f} MiB", run.seconds < 2 and run.mebibytes < 200
        results.append(report(f"1,000 parallel {what}", figure, "under 2 s and 200 MiB", met))

    item = "$workflow:sum += InlineScript { $using:n }; Checkpoint-Workflow"
    items = f"foreach -parallel -ThrottleLimit 50 ($n in 1..$Count) {{ {item} }}"
    ratio = growth(bench, "$sum = 0", items, 1_000, 10_000)
    results.append(
        report("Throttled items that checkpoint", f"10,000 take {ratio:.1f} times 1,000", "12 or less", ratio <= 12)
    )

    as_script = (
        TIMED.partition("{")[2][:-1].replace("Checkpoint-Workflow", "").replace("STATE", "").replace("WORK", ARITHMETIC)
    )
    *_, ratio = in_turns(
        lambda: timed(bench, "", ARITHMETIC, 1_000_000).seconds,
        lambda: float(bench.sma(as_script, "-Count", "1000000").last_line),
        3,
    )
    results.append(
        report("A loop in a workflow's body", f"{ratio:.2f} of its time in a script", "1.3 or less", ratio <= 1.3)
    )
    return all(results)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(0 if measure(Bench(Path(scratch))) else 1)
