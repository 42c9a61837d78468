"""Add a release's installation to `releases`, for every later release to open.

    git archive RELEASE | tar -x -C FOLDER
    python -m tests.upgrades.record FOLDER VERSION

The release's own code makes the jobs, and then resumes a copy of them to record what they should print. Before a
release, extend `fill` with whatever it has learnt to store.
"""

import json
import os
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

HERE = Path(__file__).parent

READ_VARIABLES = (
    "'Greeting', 'Limits', 'Token' | % { (Get-AutomationVariable $_ | ConvertTo-Json -Compress).ToUpper() }"
)
_SET_VARIABLES = """
Set-SmaVariable -Name Greeting -Value 'Grüße' -Description 'A plain one'
Set-SmaVariable -Name Limits -Value ([ordered]@{ Retries = 3; Hosts = 'a', 'b' })
Set-SmaVariable -Name Token -Value 'only-a-test-token' -Encrypted
"""
_ANONYMOUSLY = "import platform; platform.node = lambda: 'example'; from smaflow.cli import main; main()"


class Release:
    def __init__(self, code, home, **environment):
        self._environment = {"PYTHONPATH": str(code), "SMA_HOME": str(home), "SMA_PWSH": "none", **environment}
        self._environment |= {"LOGNAME": "operator", "TZ": "UTC", "PYTHONUTF8": "1"}

    def start(self, *arguments):
        command = [sys.executable, "-c", _ANONYMOUSLY, *arguments]
        return subprocess.Popen(command, cwd="/", env=self._environment, stdout=subprocess.PIPE, encoding="utf-8")

    def __call__(self, *arguments, status=0):
        process = self.start(*arguments)
        text = process.communicate()[0]
        assert process.returncode == status, arguments
        return text

    def jobs(self):
        return json.loads(self("job", "list", "--json"))


def fill(sma, runbooks):
    """The jobs run in the root folder, which every machine has, and write no file."""
    sma("-c", _SET_VARIABLES)
    sma("run", runbooks / "Finished.ps1")
    sma("run", runbooks / "Failed.ps1", status=3)
    sma("run", runbooks / "Loops.ps1", "-Servers", '["a","bé","c"]', "-Budget", "5000000000", status=75)
    for name in ("Handlers", "Parent", "Branches", "Secrets", "Thrown"):
        sma("run", runbooks / f"{name}.ps1", status=75)
    with sma.start("run", runbooks / "Crashed.ps1") as process:
        while "step 2" not in sma("job", "output", sma.jobs()[0]["JobId"]):
            time.sleep(0.1)
        process.kill()  # Nothing may look at the job after this, or it would be settled.


def observe(sma):
    jobs = [{name: job[name] for name in ("JobId", "RunbookName", "State")} for job in sma.jobs()]
    for job in jobs:
        job["Before"] = sma("job", "output", job["JobId"])
        if job["State"] in ("Suspended", "Queued"):
            sma("job", "resume", job["JobId"])
            job["After"] = sma("job", "output", job["JobId"])
    return {"Variables": sma("-c", READ_VARIABLES), "Jobs": jobs}


def record(code, version):
    kept = HERE / "releases" / version
    with tempfile.TemporaryDirectory(prefix="example-", dir="/tmp") as scratch:  # The jobs store their files' names.
        home = Path(scratch, "home")
        fill(Release(code, home, FIRST_ATTEMPT="1"), shutil.copytree(HERE / "runbooks", Path(scratch, "runbooks")))
        with closing(sqlite3.connect(home / "smaflow.db")) as database:
            database.execute("VACUUM")
        shutil.copytree(home, kept, ignore=shutil.ignore_patterns("cache"))
        expected = json.dumps(observe(Release(code, home)), indent=2, ensure_ascii=False)
    (kept / "expected.json").write_text(f"{expected}\n", encoding="utf-8")


if __name__ == "__main__":
    record(os.path.abspath(sys.argv[1]), sys.argv[2])
