"""Checks that need a process of their own, since containment lasts: `python -m tests.rehearsal.contained CHECK`."""

import os
import random
import shutil
import stat
import sys
from pathlib import Path

from smaflow.rehearsal.file_calls import FileCalls
from smaflow.rehearsal.guard import Guard
from smaflow.rehearsal.scratch_files import ScratchFiles
from tests import harness
from tests.casefiles import CASES, read_cases, tidy

NAMES = ["a", "b", "d", "d/a", "d/e", "d/e/a", "link", "link/a", "link/e/..", "far", "far/a", "n", "n/a"]


def plant(root):
    (root / "d/e").mkdir(parents=True)
    for name in ("a", "d/a", "d/e/a"):
        (root / name).write_text(name)
    (root / "link").symlink_to("d")
    (root / "far").symlink_to(root / "d/e")


def picture(root):
    found = {}
    for entry in os.scandir(root):
        mode = entry.stat(follow_symlinks=False).st_mode
        inside = "link" if entry.is_symlink() else picture(entry) if entry.is_dir() else Path(entry).read_bytes()
        found[entry.name] = stat.S_IMODE(mode), inside
    return found


def write(path, mode):
    with open(path, mode) as file:
        file.write("x")


OPERATIONS = [
    *(lambda one, other, mode=mode: write(one, mode) for mode in ("w", "a", "x", "r+")),
    lambda one, other: Path(one).read_text(),
    lambda one, other: sorted(os.listdir(one)),
    lambda one, other: os.mkdir(one),
    lambda one, other: os.rmdir(one),
    lambda one, other: os.unlink(one),
    lambda one, other: os.replace(one, other),
    lambda one, other: os.replace(one, other),
    lambda one, other: os.symlink(other, one),
    lambda one, other: os.chmod(one, 0o750),
    lambda one, other: os.path.islink(one) or shutil.rmtree(one),
]


def outcome(operation, root, names):
    try:
        return operation(*(f"{root}/{name}" for name in names))
    except OSError:
        return "failed"


def random_operations(calls, scratch, real):
    """The twin is in the scratch folder, where the system's own functions act."""
    for seed in range(60):
        chance, twin = random.Random(seed), scratch / f"twin{seed}"
        calls.files = ScratchFiles(str(scratch / f"files{seed}"))
        plant(twin)
        for step in range(20):
            operation, names = chance.choice(OPERATIONS), chance.choices(NAMES, k=2)
            if ".." in "".join(names) and OPERATIONS.index(operation) > 5:
                continue
            where = seed, step, OPERATIONS.index(operation), names
            assert outcome(operation, real, names) == outcome(operation, twin, names), where
            assert picture(real) == picture(twin), where


def file_cases(calls, scratch, real):
    """Each must print what PowerShell printed on a real disk."""
    for name in ("files", "file-chores", "file-content", "file-items", "dotnet-io"):
        for number, case in enumerate(read_cases(CASES / f"language/{name}.cases")):
            calls.files = ScratchFiles(str(scratch / f"{name}{number}"))
            (real / "case").mkdir()
            result = harness.run(case.script, str(real / "case"))
            assert tidy(result.stdout) == case.expected, (name, case.title, result)


if __name__ == "__main__":
    scratch, real = map(Path, sys.argv[2:])
    calls = FileCalls(str(scratch))
    calls.install()
    Guard(str(scratch)).install()
    globals()[sys.argv[1]](calls, scratch, real)
