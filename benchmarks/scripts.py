"""Each script of benchmarks/scripts beside PowerShell 7: `python benchmarks/scripts.py [NAME...]`.

Both engines call the file with `&`, so PowerShell gives its variables local slots. The time is taken
inside the engine, around that call, so it includes compiling and loading but not process start-up.
Each figure is the best of three runs, and the two outputs must agree.
"""

import math
import os
import subprocess
import sys
import tempfile
from pathlib import Path

SCRIPTS = Path(__file__).parent / "scripts"
RUNS = 3
TARGET = 2.0
TIMED = "$watch = [Diagnostics.Stopwatch]::StartNew(); & '{}'; $watch.Elapsed.TotalSeconds"


def best_time(engine, script, folder):
    times = []
    for _ in range(RUNS):
        command = [*engine, TIMED.format(str(script).replace("'", "''"))]
        environment = os.environ | {"SMA_HOME": str(Path(folder, "home"))}
        done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True, check=True)
        *output, seconds = done.stdout.splitlines()
        if done.stderr:
            sys.exit(f"{script.name}: {done.stderr}")
        times.append(float(seconds))
    return min(times), output


def main():
    ratios = []
    print(f"{'script':<22}{'pwsh':>8}{'sma':>8}{'ratio':>8}")
    for script in sorted(SCRIPTS.resolve().glob("*.ps1")):
        if sys.argv[1:] and script.stem not in sys.argv[1:]:
            continue
        with tempfile.TemporaryDirectory() as folder:
            theirs, expected = best_time(["pwsh", "-NoProfile", "-Command"], script, folder)
            ours, output = best_time([sys.executable, "-m", "smaflow", "-c"], script, folder)
        if output != expected:
            sys.exit(f"{script.name}: pwsh printed {expected}, and sma {output}")
        ratios.append(theirs / ours)
        print(f"{script.stem:<22}{theirs:>7.2f}s{ours:>7.2f}s{ratios[-1]:>8.2f}")
    mean = math.exp(sum(map(math.log, ratios)) / len(ratios))
    print(f"geometric mean {mean:.2f} (target {TARGET})")
    return mean < TARGET


if __name__ == "__main__":
    sys.exit(main())
