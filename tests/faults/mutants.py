"""Copies of the product that each lack one safeguard. A campaign that passes one of them proves nothing."""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.cli.driver import ROOT

PACKAGES = ("grammar", "interpreter", "runtime", "cmdlets", "smaflow", "tests")

MUTANTS = {
    # Any attempt may write for a job that is running.
    "fencing": [
        ("runtime/statements/jobs.py", 'given(jobs, "number", "attempt")', 'given(jobs, "number")'),
        ("runtime/jobs/ledger.py", "job.token == token and ", ""),
    ],
    # Effects do not wait for the lease.
    "gate": [("runtime/job_host.py", "_ADMIT_UNTIL = 0.8", "_ADMIT_UNTIL = 1e9")],
    # A checkpoint's data is committed just after its counts and output, and not with them.
    "atomicity": [
        (
            "runtime/jobs/ledger.py",
            'database.write("add_chunk"',
            'database._end(True); database._begin(True); database.write("add_chunk"',
        )
    ],
}


def mutated(name, root):
    """The new text of each file that changes."""
    for path, old, new in MUTANTS[name]:
        text = (root / path).read_text()
        assert text.count(old) == 1, f"The mutant '{name}' no longer fits {path}."
        yield path, text.replace(old, new)


def run_mutant(name, options):
    with tempfile.TemporaryDirectory(prefix="smaflow-mutant-") as scratch:
        for package in PACKAGES:
            shutil.copytree(ROOT / package, Path(scratch, package))
        for path, text in mutated(name, ROOT):
            Path(scratch, path).write_text(text)
        with subprocess.Popen([sys.executable, "-m", "tests.faults", *options], cwd=scratch) as campaign:
            try:
                return campaign.wait()
            finally:
                campaign.terminate()
                campaign.wait()
