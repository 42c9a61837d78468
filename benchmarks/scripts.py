"""Each script of a folder beside PowerShell 7.

    python benchmarks/scripts.py [--untuned|--worst] [--body] [--cpu] [NAME...]

Both engines call the file with `&`, so PowerShell gives its variables local slots. The time is taken
inside the engine, around that call, so it includes compiling and loading but not process start-up.
Each figure is the best of several runs, taken in turns, and the two outputs must agree. Exits 1 on a miss.
A Python file beside a script does the same work with no interpreter, which shows how far tuning could go.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import geometric_mean

SCRIPTS = Path(__file__).resolve().parent / "scripts"
PWSH = ["pwsh", "-NoProfile", "-Command"]
SMA = [sys.executable, "-m", "smaflow", "-c"]
RUNS, BODY_RUNS = 5, 9
LEAST_MEAN, LEAST_RATIO, MOST_AS_BODY = 3.0, 0.5, 1.3
NOT_BODIES = {"errors-device-enrolment", "functions-service-start-order"}
"""The one reads an exception's wrapper, which a workflow's `catch` does not get, and the other uses `$script:`."""
BY_WALL = "$watch = [Diagnostics.Stopwatch]::StartNew(); & '{}'; $watch.Elapsed.TotalSeconds"
THREAD_SECONDS = "([double][IO.File]::ReadAllText('/proc/thread-self/schedstat').Split(' ')[0] / 1e9)"
BY_CPU = f"$began = {THREAD_SECONDS}; & '{{}}'; {THREAD_SECONDS} - $began"


def run_once(engine, script, timed, folder):
    # An installed package has its bytecode, so a checkout must be able to keep some too.
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    environment |= {"SMA_HOME": str(folder / "home"), "PYTHONPYCACHEPREFIX": str(folder / "bytecode")}
    command = [*engine, timed.format(str(script).replace("'", "''"))]
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    if done.stderr or done.returncode:
        sys.exit(f"{script.name}: {done.stderr}")
    *output, seconds = done.stdout.splitlines()
    return float(seconds), output


def as_body(script, folder):
    workflow = folder / script.name
    workflow.write_text(f"workflow Body {{\n{script.read_text()}\n}}\nBody\n")
    return workflow


def compare(script, options, folder):
    """The other's time, as a multiple of smaflow's for the plain script."""
    timed = BY_CPU if options.cpu else BY_WALL
    engine, file = (SMA, as_body(script, folder)) if options.body else (PWSH, script)
    runs = range(BODY_RUNS if options.body else RUNS)
    turns = [(run_once(engine, file, timed, folder), run_once(SMA, script, timed, folder)) for _ in runs]
    (other, expected), (plain, output) = map(min, zip(*turns, strict=True))
    if output != expected:
        sys.exit(f"{script.name}: sma printed {output} for the script, and the other run {expected}")
    print(f"{script.stem:<30}{other:>7.2f}s{plain:>7.2f}s{other / plain:>8.2f}", flush=True)
    if (by_hand := script.with_suffix(".py")).exists() and not options.body:
        bare, output = min(run_once([sys.executable], by_hand, "{}", folder) for _ in runs)
        assert output == expected
        print(f"{'  rewritten in Python':<38}{bare:>7.2f}s{other / bare:>8.2f}", flush=True)
    return other / plain


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME")
    for folder, which in [("untuned", "that have never been profiled"), ("worst", "that are furthest behind")]:
        parser.add_argument(
            f"--{folder}", dest="folder", action="store_const", const=folder, help=f"the scripts {which}"
        )
    parser.add_argument("--body", action="store_true", help="compare with the same code as a workflow's body")
    parser.add_argument("--cpu", action="store_true", help="count the thread's CPU time, for a busy Linux machine")
    options = parser.parse_args()
    scripts = sorted((SCRIPTS / (options.folder or "")).glob("*.ps1"))
    scripts = [script for script in scripts if not (options.body and script.stem in NOT_BODIES)]
    print(f"{'script':<30}{'body' if options.body else 'pwsh':>8}{'sma':>8}{'ratio':>8}")
    with tempfile.TemporaryDirectory() as scratch:
        chosen = (script for script in scripts if not options.names or script.stem in options.names)
        ratios = [compare(script, options, Path(scratch)) for script in chosen]
    mean = geometric_mean(ratios)
    if options.body:
        print(f"geometric mean {mean:.2f}, highest {max(ratios):.2f} (target {MOST_AS_BODY} or less)")
        return max(ratios) > MOST_AS_BODY
    print(f"geometric mean {mean:.2f} (target {LEAST_MEAN}), lowest {min(ratios):.2f} (target {LEAST_RATIO})")
    return mean < LEAST_MEAN or min(ratios) < LEAST_RATIO


if __name__ == "__main__":
    sys.exit(main())
