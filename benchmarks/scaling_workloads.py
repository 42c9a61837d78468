"""Reads the files in workloads/, one for each family.

2000 items: $rows = Get-Rows        the largest size, what it counts, and a set-up that is not timed
    $rows | Format-List             a workload, which should be linear
    flat: $rows[0]                  one that should not grow; also `sorted:` and `square:`
unsized: Get-Host                   what needs no workload, since no input of its own can grow
elsewhere: *-PSSession              or since the work is a real PowerShell's or a worker's, with its own benchmark
"""

from __future__ import annotations

import re
from pathlib import Path
from typing import NamedTuple

FOLDER = Path(__file__).resolve().parent / "workloads"
MOST_GROWTH = {"flat": 2, "linear": 13, "sorted": 17, "square": 130}
"""For ten times the size. A square is for work whose result is one, or else has a comment that says why."""


class Workload(NamedTuple):
    family: str
    largest: int
    unit: str
    set_up: str
    growth: str
    text: str

    @property
    def title(self) -> str:
        return f"{self.family}, {self.unit}: {self.text}"


class Broken(Exception):
    """A workload did not do its work."""


def read_workloads() -> tuple[list[Workload], list[str]]:
    """With the patterns of the names that need none."""
    workloads, exempt = [], []
    for path in sorted(FOLDER.glob("*.txt")):
        for line in path.read_text(encoding="utf-8").splitlines():
            if not line or line.lstrip().startswith("#"):
                continue
            if found := re.fullmatch(r"(\d+) ([^:]+): ?(.*)", line):
                heading = path.stem, int(found[1]), found[2], found[3]
            elif found := re.fullmatch(rf"    (?:({'|'.join(MOST_GROWTH)}): )?(.+)", line):
                workloads.append(Workload(*heading, found[1] or "linear", found[2]))
            elif found := re.fullmatch("(?:unsized|elsewhere): (.+)", line):
                exempt += found[1].split(", " if "," in line else " ")
            else:
                raise Broken(f"{path} has a line that is no heading and no workload: {line}")
    return workloads, exempt
