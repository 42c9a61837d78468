"""Add a release's installation to `releases`, for every later release to open.

    git archive RELEASE | tar -x -C FOLDER
    python -m tests.upgrades.record FOLDER VERSION

The release's own code makes the jobs, and then resumes a copy of them to record what they should print. It also moves
them to PostgreSQL, for a dump. Before a release, extend `fill` with whatever it has learnt to store.
"""

import json
import os
import re
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import time
import zipfile
from contextlib import closing, contextmanager
from pathlib import Path

from tests.databases import Cluster, find_postgresql
from tests.loopback import write_identity

HERE = Path(__file__).parent

PASSWORD = "only a test password"
READ_VARIABLES = (
    "'Greeting', 'Limits', 'Token' | % { (Get-AutomationVariable $_ | ConvertTo-Json -Compress).ToUpper() }"
)
READ_ASSETS = """
(Get-AutomationPSCredential Ada).GetNetworkCredential().Password.ToUpper()
Get-AutomationCertificate Signing | % { $_.Thumbprint, $_.HasPrivateKey }
(Get-AutomationConnection Cloud).SubscriptionID
Get-Greeting module
"""
LISTINGS = ("runbook list", "asset list", "schedule list", "webhook list", "user list", "user audit", "config")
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
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        return subprocess.Popen(command, cwd="/", env=self._environment, encoding="utf-8", **pipes)

    def __call__(self, *arguments, status=0, typed=""):
        process = self.start(*arguments)
        text = process.communicate(typed)[0]
        assert process.returncode == status, arguments
        return text

    def jobs(self):
        return json.loads(self("job", "list", "--json"))

    @contextmanager
    def worker(self):
        with self.start("worker", "--name", "example") as process:
            try:
                yield
            finally:
                process.terminate()


def fill(sma, scratch):
    """Returns the tokens that it was given. The jobs run in the root folder, which every machine has."""
    sma("config", "PurgeJobsOlderThanCountDays=0", "MaxJobRecords=0")
    _add_assets(sma, scratch)
    tokens = _add_service(sma, shutil.copytree(HERE / "published", scratch / "published"))
    _add_terminal_jobs(sma, shutil.copytree(HERE / "runbooks", scratch / "runbooks"))
    return tokens


def _add_assets(sma, scratch):
    write_identity(scratch)
    with zipfile.ZipFile(scratch / "Greetings.zip", "w") as archive:
        archive.writestr("Greetings/Greetings.psm1", 'function Get-Greeting($Name) { "Hello $Name" }')
    sma("-c", _SET_VARIABLES)
    sma("asset", "set", "credential", "Ada", "--user", "ada", "--password-stdin", typed=PASSWORD)
    sma("asset", "set", "certificate", "Signing", scratch / "identity.pfx", "--password-stdin", typed="pw")
    fields = "--field=SubscriptionID=s-1", "--field=AutomationCertificateName=Signing"
    sma("asset", "set", "connection", "Cloud", "--type", "Azure", *fields)
    sma("asset", "import", scratch / "Greetings.zip")


def _add_service(sma, published):
    sma("runbook", "import", published, "--publish")
    (published / "Served.ps1").write_text("workflow Served { 'only a draft' }")
    sma("runbook", "edit", "Served", published / "Served.ps1")
    sma("schedule", "add", "Nightly", "--at", "2100-01-01 02:30", "--daily", "--zone", "Europe/Berlin")
    sma("schedule", "link", "Nightly", "Served", "-Site", "night")
    sma("user", "add", "ada", "--role", "operator", "--password-stdin", typed=PASSWORD)
    token, webhook = sma("user", "token", "ada"), sma("webhook", "add", "Hook", "Served")
    with sma.worker():
        sma("job", "start", "Served", "-Site", "done", "--wait")
        sma("job", "start", "Served", "-Site", "gate", "-As", "Ada", "-Wait", "--wait", status=75)
    array = sma("job", "start", "Served", "-Site", "part", "--array", "2", "--sequential").strip()
    sma("job", "start", "Served", "-Site", "last", "--after", array, "--retries", "1", "--timeout", "600")
    return {"User": token.strip(), "Webhook": webhook.strip().partition("/webhooks")[2]}


def _add_terminal_jobs(sma, runbooks):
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
    seen = {"Variables": sma("-c", READ_VARIABLES), "Assets": sma("-c", READ_ASSETS)}
    seen["Listings"] = {command: json.loads(sma(*command.split(), "--json")) for command in LISTINGS}
    del seen["Listings"]["webhook list"][0]["State"]  # It will expire.
    seen["Jobs"] = jobs = [{name: job[name] for name in ("JobId", "RunbookName", "State")} for job in sma.jobs()]
    for job in jobs:
        job["Before"] = sma("job", "output", job["JobId"])
        if job["RunbookName"] != "Served" and job["State"] in ("Suspended", "Queued"):
            sma("job", "resume", job["JobId"])
            job["After"] = sma("job", "output", job["JobId"])
    served = [job for job in jobs if job["RunbookName"] == "Served"]
    sma("job", "resume", *(job["JobId"] for job in served if job["State"] == "Suspended"))
    with sma.worker():
        for job in served:
            sma("job", "wait", job["JobId"])
            job["Served"] = sma("job", "output", job["JobId"])
    return seen


def dump_on_postgresql(code, home):
    """As SQL that needs no psql."""
    Release(code, home)("backup", home / "backup.db")
    with closing(Cluster(find_postgresql())) as cluster:
        url = cluster.url(cluster.create())
        Release(code, home, SMA_DATABASE_URL=url)("restore", home / "backup.db", "--moving")
        command = [(cluster.programs / "pg_ctl").resolve().with_name("pg_dump"), "--inserts", "--no-owner", url]
        return re.sub(r"(?m)^(?:--.*|\\.*|)\n", "", subprocess.check_output(command, encoding="utf-8"))


def record(code, version):
    kept = HERE / "releases" / version
    with tempfile.TemporaryDirectory(prefix="example-", dir="/tmp") as scratch:  # The jobs store their files' names.
        home = Path(scratch, "home")
        tokens = fill(Release(code, home, FIRST_ATTEMPT="1"), Path(scratch))
        with closing(sqlite3.connect(home / "smaflow.db")) as database:
            database.execute("VACUUM")
        shutil.copytree(home, kept, ignore=shutil.ignore_patterns("cache"))
        dump = dump_on_postgresql(code, shutil.copytree(kept, Path(scratch, "moved")))
        expected = json.dumps({"Tokens": tokens, **observe(Release(code, home))}, indent=2, ensure_ascii=False)
    (kept / "postgresql.sql").write_text(dump, encoding="utf-8")
    (kept / "expected.json").write_text(f"{expected}\n", encoding="utf-8")


if __name__ == "__main__":
    record(os.path.abspath(sys.argv[1]), sys.argv[2])
