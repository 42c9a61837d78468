"""How long `sma check` takes with cold caches, and whether ten times the files take at most twelve times as long.

    python benchmarks/check.py [FOLDER]

The default is a generated estate of 100 runbooks. Its tenfold is one folder in which each runbook calls the next.
A FOLDER's tenfold is ten copies, which takes about a minute for 300 runbooks.
"""

from __future__ import annotations

import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).parents[1]
GROWTH, MOST_SLOWDOWN = 10, 12
GENERATED = 100
STEP = """
    $account = Get-AutomationVariable -Name 'Account{step}'
    foreach ($name in $Names) {{
        $state = InlineScript {{ (Get-AzVM -Name $using:name).Statuses | Where-Object Code -like 'Power*' }}
        if ($state -ne 'running' -and $name.ToUpper().StartsWith('WEB')) {{
            Restart-AzVM -Name $name -ResourceGroupName $account -ErrorAction Stop
            Add-Content -Path C:\\Logs\\restarts.log -Value "$(Get-Date -Format s) $name"
        }}
    }}"""


def generate(folder: Path, count: int) -> Path:
    folder.mkdir()
    steps = "".join(STEP.format(step=step) for step in range(6))
    for number in range(count):
        child = f"Step-{number + 1} -Names $Names" if number + 1 < count else ""
        text = f"workflow Step-{number} {{\n    param([string[]] $Names){steps}\n    {child}\n}}\n"
        (folder / f"Step-{number}.ps1").write_text(text, encoding="utf-8")
    return folder


def multiply(original: Path, folder: Path) -> Path:
    for copy in range(GROWTH):
        shutil.copytree(original, folder / str(copy), ignore=shutil.ignore_patterns(".*"))
    return folder


def seconds_to_check(folder: Path, scratch: Path) -> float:
    """CPU time where the system tells it, with the parser's tables still to be built."""
    home = tempfile.mkdtemp(dir=scratch)
    environment = os.environ | {"SMA_HOME": home, "XDG_CACHE_HOME": home, "PYTHONPATH": str(ROOT)}
    before, start = os.times(), time.perf_counter()
    command = [sys.executable, "-m", "smaflow", "check", str(folder)]
    result = subprocess.run(command, env=environment, capture_output=True, text=True)
    elapsed, after = time.perf_counter() - start, os.times()
    if result.stderr or not result.stdout:
        sys.exit(result.stderr)
    used = after.children_user + after.children_system - before.children_user - before.children_system
    print(f"{used:5.1f} s of CPU, {elapsed:5.1f} s in all.  {result.stdout.splitlines()[-1]}")
    return used or elapsed


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        if sys.argv[1:]:
            small = Path(sys.argv[1])
            large = multiply(small, scratch / "large")
        else:
            small, large = generate(scratch / "small", GENERATED), generate(scratch / "large", GENERATED * GROWTH)
        once, tenfold = seconds_to_check(small, scratch), seconds_to_check(large, scratch)
    print(f"{GROWTH} times the files take {tenfold / once:.1f} times as long. The target is {MOST_SLOWDOWN} at most.")
    sys.exit(tenfold / once > MOST_SLOWDOWN)


if __name__ == "__main__":
    main()
