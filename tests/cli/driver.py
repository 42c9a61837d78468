"""Fixtures that run `sma` as a real process, in an installation of its own."""

import json
import os
import re
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

from runtime.installation import Installation
from runtime.settings import Settings

ROOT = Path(__file__).parents[2]
PATIENCE = 30

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals, terminals or permissions")


def until(condition):
    """Poll for something that another process brings about, and return it."""
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.002)
    return result


class Sma:
    def __init__(self, home, folder, bytecode, database_url=None):
        self.home, self.folder = home, folder
        self.environment = {
            name: value for name, value in os.environ.items() if not name.startswith(("SMA_", "PYTHONDONTWRITE"))
        }
        self.environment |= {"SMA_HOME": str(home), "SMA_PWSH": "none", "TZ": "UTC", "NO_COLOR": "1"}
        self.environment |= {"PYTHONPYCACHEPREFIX": str(bytecode), "PYTHONPATH": str(ROOT)}
        self.environment["SMA_DATABASE_URL"] = database_url or ""
        self.processes = []
        self.installation = Installation(Settings(home, database_url))

    def __call__(self, *arguments, status=0, **options):
        """Run to the end, and check the exit status."""
        return self.finish(self.start(*arguments, **options), status)

    def start(self, *arguments, **options):
        pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        options = {"cwd": self.folder, "env": self.environment, "encoding": "utf-8", **pipes, **options}
        self.processes.append(subprocess.Popen([sys.executable, "-m", "smaflow", *map(str, arguments)], **options))
        return self.processes[-1]

    def finish(self, process, status=0):
        out, err = process.communicate(timeout=PATIENCE)
        assert "Traceback" not in (err or ""), err
        assert process.returncode == status, f"{out}\n{err}"
        return subprocess.CompletedProcess(process.args, status, out, err)

    def write(self, text, name="Main.ps1"):
        (self.folder / name).write_text(text, encoding="utf-8")
        return name

    def lines(self, name):
        path = self.folder / name
        return path.read_text(encoding="utf-8").splitlines() if path.exists() else []

    @property
    def jobs(self):
        return self.installation.jobs

    @property
    def job(self):
        """The newest job, straight from the store."""
        return next(self.jobs.newest_first(), None)

    def output(self):
        return "".join(record.text for record in self.jobs.output(self.job))

    def show(self):
        return json.loads(self("job", "show", self.job.id, "--json").stdout)

    def close(self):
        for process in self.processes:
            with process:
                process.kill()
        self.installation.__exit__()


def job_id(text):
    return re.search(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}", text)[0]


@pytest.fixture(scope="session")
def migrated_home(tmp_path_factory):
    home = tmp_path_factory.mktemp("template") / "home"
    with Installation(Settings(home)) as installation:
        assert list(installation.jobs.newest_first()) == []
    return home


@pytest.fixture
def home(migrated_home, tmp_path):
    """A copy, which spares each test the migrations."""
    return shutil.copytree(migrated_home, tmp_path / "home")


@pytest.fixture
def sma(home, tmp_path, tmp_path_factory):
    (tmp_path / "work").mkdir()
    driver = Sma(home, tmp_path / "work", tmp_path_factory.getbasetemp() / "bytecode")
    yield driver
    driver.close()
