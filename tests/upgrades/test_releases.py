"""What each release stored, as `record.py` kept it. These files never change."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from runtime import launching
from runtime.database import SCHEMA_VERSION
from runtime.errors import Refused
from runtime.jobs.presence import Presence
from tests.databases import sqlite_only
from tests.runtime.test_database import open_elsewhere
from tests.upgrades.record import READ_VARIABLES

pytestmark = sqlite_only


@pytest.fixture(params=sorted(Path(__file__).with_name("releases").iterdir()), ids=lambda release: release.name)
def home(request, tmp_path, migrated_home):
    shutil.copytree(migrated_home / "cache", tmp_path / "home/cache")
    return shutil.copytree(request.param, tmp_path / "home", dirs_exist_ok=True)


@pytest.fixture
def expected(home):
    return json.loads((home / "expected.json").read_bytes())


@pytest.fixture
def unfinished(expected):
    jobs = [job for job in expected["Jobs"] if "After" in job]
    assert len(jobs) >= 7
    return jobs


def stored(home, statement):
    with closing(sqlite3.connect(home / "smaflow.db")) as database, database:
        return database.execute(statement).fetchall()


def test_all_of_it_can_be_read(service, expected):
    listed = json.loads(service("job", "list", "--json").stdout)
    assert [(job["JobId"], job["State"]) for job in listed] == [(j["JobId"], j["State"]) for j in expected["Jobs"]]
    assert service("-c", READ_VARIABLES).stdout == expected["Variables"]
    for job in expected["Jobs"]:
        assert service("job", "output", job["JobId"]).stdout == job["Before"]
        shown = service("job", "show", job["JobId"]).stdout
        assert job["RunbookName"] in shown
        assert "only-a-test-token" not in shown


def test_every_job_resumes_in_a_terminal(service, unfinished):
    for job in unfinished:
        service("job", "resume", job["JobId"])
        assert service("job", "output", job["JobId"]).stdout == job["After"]


def test_every_job_resumes_on_a_worker(service, unfinished):
    service.worker()
    resumed = [launching.resume(service.host, service.jobs.find(job["JobId"]), None, None, None) for job in unfinished]
    for job, was in zip(resumed, unfinished, strict=True):
        assert service.texts(service.when(job, "Completed", worker="w1")) == was["After"].splitlines()


def test_processes_that_start_together_migrate_it_once(home, database_url):
    before = """
from runtime import migrations
upgrade, ask = migrations.command.upgrade, migrations.upgrade
migrations.command.upgrade = lambda *arguments: (upgrade(*arguments), print('migrated'))
migrations.upgrade = lambda *arguments, lock: (print('it is old', flush=True), input(), ask(*arguments, lock))
Installation(Settings.from_environment()).jobs
sys.exit()
"""
    processes = [open_elsewhere(home, before) for _ in range(2)]
    assert [process.stdout.readline() for process in processes] == ["it is old\n"] * 2
    for process in processes:
        print(file=process.stdin, flush=True)
    assert sorted(process.communicate()[0] for process in processes) == ["", "migrated\n"]
    assert [process.returncode for process in processes] == [0, 0]
    assert stored(home, "SELECT * FROM alembic_version") == [(SCHEMA_VERSION,)]


@pytest.mark.parametrize("where", ["here, and paused past its lease", "elsewhere"])
def test_it_is_not_migrated_under_a_running_job(service, home, where):
    version = stored(home, "SELECT * FROM alembic_version")
    presence = Presence(home / ("elsewhere" if where == "elsewhere" else "owners"))
    lease = 1e11 if where == "elsewhere" else 1
    stored(home, f"UPDATE jobs SET owner = '{presence.announce()}', lease_until = {lease} WHERE state = 'Running'")
    with pytest.raises(Refused, match=r"older release of smaflow is still running job .* as operator@example"):
        _ = service.jobs
    assert stored(home, "SELECT * FROM alembic_version") == version
    presence.release()
    stored(home, "UPDATE jobs SET lease_until = 1 WHERE state = 'Running'")
    assert service.job.runbook_name == "Crashed"
