"""Case files: scripts with the standard output that they must print.

    === title
    script
    --- output
    expected standard output

`python -m tests.casefiles FILE...` records each case's output from PowerShell, in place. Cases under
`cases/workflow` cannot be recorded, since PowerShell 7 has no workflows. In those, `<suspended>` marks a
suspension (the job is then resumed), `<rejected>` a refused file and `<failed>` a failed job.
"""

import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

CASES = Path(__file__).parent / "cases"
ENVIRONMENT = {"TZ": "UTC", "LANG": "en_US.UTF-8", "NO_COLOR": "1"}


class Case(NamedTuple):
    title: str
    script: str
    expected: str


def read_cases(path):
    cases = []
    for text in re.split(r"^=== ", path.read_text(encoding="utf-8"), flags=re.M)[1:]:
        title, _, body = text.partition("\n")
        script, *expected = re.split(r"^--- output *$", body, maxsplit=1, flags=re.M)
        cases.append(Case(title, script.rstrip("\n") + "\n", tidy("".join(expected))))
    return cases


def tidy(text):
    """Trailing spaces and outer blank lines do not count."""
    return "\n".join(line.rstrip() for line in text.splitlines()).strip("\n")


def run_in_powershell(script, pwsh="pwsh"):
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "case.ps1").write_text(script, encoding="utf-8")
        return subprocess.run(
            [pwsh, "-NoProfile", "-File", "case.ps1"],
            cwd=folder,
            env=os.environ | ENVIRONMENT,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=120,
        )


def record(path, only_new):
    sections = []
    for title, script, expected in read_cases(path):
        if not (only_new and expected):
            done = run_in_powershell(script)
            expected = tidy(done.stdout) + "\n<failed>" * (done.returncode == 1)
            if done.stderr:
                print(f"{path.name}: {title}: {done.stderr[:300]}", file=sys.stderr)
        sections.append(f"=== {title}\n{script}--- output\n{tidy(expected)}\n")
    path.write_text("\n".join(sections), encoding="utf-8")


if __name__ == "__main__":
    for name in sys.argv[1:]:
        if name != "--new":
            record(Path(name), only_new="--new" in sys.argv)
