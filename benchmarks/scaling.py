"""How every cmdlet, command and page grows: `python benchmarks/scaling.py [--times N] [NAME...]`. Exits 1 on a miss.

Each workload in workloads/ runs at three sizes, ten times apart, and the CPU time of the largest is compared with that
of the middle one. One that misses is measured again, and the least of its times count.
"""

from __future__ import annotations

import argparse
import gc
import os
import re
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import chdir
from fnmatch import fnmatchcase
from functools import partial
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import click
from scaling_estates import Estates
from scaling_scripts import servers, time_script
from scaling_service import path_of, time_commands, time_in_shell, time_request
from scaling_workloads import MOST_GROWTH, Broken, Workload, read_workloads
from starlette.routing import compile_path

from cmdlets import CATALOG, GROUPS
from grammar.diagnostics import SourceError
from smaflow.cli.app import sma
from smaflow.web.app import route_table
from smaflow.web.odata.edm import ZERO
from smaflow.web.odata.sets import SETS

TRIES = 3
NOISE_SECONDS = 0.002
"""An excess below this is not a miss."""


def commands_under(command: click.Command | None, name: str) -> Iterator[str]:
    if not isinstance(command, click.Group):
        yield name
        return
    context = click.Context(command)
    for each in command.list_commands(context):
        yield from commands_under(command.get_command(context, each), f"{name} {each}")


def without_workload(workloads: Sequence[Workload]) -> Iterator[str]:
    """Families, cmdlets, commands, feeds and pages."""
    yield from set(GROUPS) - {each.family for each in workloads}
    text = "\n".join(each.text for each in workloads)
    for name in (*CATALOG.names.values(), *commands_under(sma, "sma")):
        if not re.search(rf"\b{name}\b", text):
            yield name
    yield from (name for name in SETS if not re.search(rf"GET {name}\b", text))
    paths = [path_of(each.text).partition("?")[0] for each in workloads if each.text.startswith("GET ")]
    for route in route_table():
        is_page = route.method == "GET" and ZERO not in route.path and ":path" not in route.path
        if is_page and not any(map(compile_path(route.path)[0].match, paths)):
            yield route.path


def run_once(estates: Estates, addresses: str, workload: Workload, size: int) -> float:
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        if workload.unit != "of everything":
            return time_script(workload, size, addresses)
        facts = estates.copy_here(size)
        fill = partial(re.sub, r"\{(\w+)\}", lambda name: facts[name[1]])
        set_up, text = fill(workload.set_up), fill(workload.text)
        if workload.family == "cli":
            if set_up:
                time_in_shell(set_up)
            return time_commands(text)
        if workload.family == "sma":
            return time_script(workload._replace(set_up=set_up, text=text), size, "")
        return time_request(text, facts)


def measure(workload: Workload, times: float, run: Callable[[Workload, int], float]) -> bool:
    sizes = [max(1, int(workload.largest * times) // part) for part in (100, 10, 1)]
    least = [float("inf")] * len(sizes)
    try:
        run(workload, sizes[0])  # This only loads the code.
        for _ in range(TRIES):
            least = [min(seconds, run(workload, size)) for seconds, size in zip(least, sizes, strict=True)]
            is_met = least[2] <= MOST_GROWTH[workload.growth] * least[1] + NOISE_SECONDS
            if is_met or least[2] > 1:
                break
    except (Broken, SourceError) as error:
        print(f"BROKEN {workload.title}\n    {str(error).strip()[:400]}", flush=True)
        return False
    figures = "".join(f"{seconds * 1000:8.1f}" for seconds in least)
    ratios = f"{least[1] / least[0]:7.1f}{least[2] / least[1]:7.1f}"
    verdict = "" if is_met else "MISSED "
    print(f"{sizes[2]:>8}{figures}{ratios} {workload.growth:<7}{verdict}{workload.title}", flush=True)
    return is_met


def main() -> bool:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help="a family, or a part of a workload's line")
    parser.add_argument("--times", type=float, default=1, metavar="N", help="multiply each size")
    options = parser.parse_args()
    workloads, exempt = read_workloads()
    families = {each.family for each in workloads}
    parts = [name.lower() for name in options.names if name not in families]
    chosen = [
        each
        for each in workloads
        if not options.names or each.family in options.names or any(part in each.title.lower() for part in parts)
    ]
    if not chosen:
        parser.error(f"No workload has such a name. The families are {', '.join(sorted(families))}.")
    gc.set_threshold(100_000)  # As `sma` does.
    for name in [name for name in os.environ if name.startswith("SMA_")]:
        del os.environ[name]
    os.environ |= {"SMA_PWSH": "none", "NO_PROXY": "*"}
    with servers() as addresses, tempfile.TemporaryDirectory() as folder:
        run = partial(run_once, Estates(Path(folder)), addresses)
        print(f"{'100n':>8}{'n, ms':>8}{'10n':>8}{'100n':>8}{'10n/n':>7}{'100/10':>7}")
        missed = sum(not measure(each, options.times, run) for each in chosen)
    print(f"{len(chosen) - missed} of {len(chosen)} workloads grow as they should.")
    lacking = sorted(name for name in without_workload(workloads) if not any(fnmatchcase(name, e) for e in exempt))
    if lacking:
        print(f"These have no workload: {', '.join(lacking)}.")
    return not (missed or lacking)


if __name__ == "__main__":
    sys.exit(not main())
