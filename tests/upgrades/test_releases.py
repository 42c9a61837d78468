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
from tests.runtime.test_database import open_elsewhere
from tests.upgrades.record import PASSWORD, READ_ASSETS, READ_VARIABLES
from tests.web.driver import TENANT

RELEASES = Path(__file__).with_name("releases")
STORES = sorted([*RELEASES.glob("*/smaflow.db"), *RELEASES.glob("*/postgresql.sql")])


def revision(file):
    with closing(sqlite3.connect(f"{file.as_uri()}?immutable=1", uri=True)) as database:
        return database.execute("SELECT * FROM alembic_version").fetchone()[0]


def of(stores):
    return pytest.mark.parametrize("store", stores, ids=lambda store: f"{store.parent.name}-{store.name}")


of_all = of(STORES)
with_a_service = of([store for store in STORES if store.parent.name != "0.1.0"])
of_older_schemas = of([store for store in STORES if store.suffix == ".db" and revision(store) != SCHEMA_VERSION])


@pytest.fixture
def home(store, tmp_path, migrated_home):
    shutil.copytree(migrated_home / "cache", tmp_path / "home/cache")
    return shutil.copytree(store.parent, tmp_path / "home", dirs_exist_ok=True)


@pytest.fixture
def database_url(store, request):
    if store.suffix == ".db":
        return None
    cluster = request.getfixturevalue("cluster")
    name = cluster.create()
    cluster.sql(store.read_text(encoding="utf-8"), name)
    return cluster.url(name)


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


def holds(found, kept):
    """A later release may list more about each thing."""
    if isinstance(kept, dict):
        return all(name in found and holds(found[name], value) for name, value in kept.items())
    if isinstance(kept, list):
        return len(found) == len(kept) and all(map(holds, found, kept))
    return found == kept


@of_all
def test_all_of_it_can_be_read(service, expected, database_url):
    states = [{name: job[name] for name in ("JobId", "State")} for job in expected["Jobs"]]
    if database_url:
        states[0]["State"] = "Suspended"  # The crashed one, by its move.
    assert holds(json.loads(service("job", "list", "--json").stdout), states)
    assert service("-c", READ_VARIABLES).stdout == expected["Variables"]
    for job in expected["Jobs"]:
        assert service("job", "output", job["JobId"]).stdout == job["Before"]
        shown = service("job", "show", job["JobId"]).stdout
        assert job["RunbookName"] in shown
        assert "only-a-test-token" not in shown


@of_all
def test_every_job_resumes_in_a_terminal(service, unfinished):
    for job in unfinished:
        service("job", "resume", job["JobId"])
        assert service("job", "output", job["JobId"]).stdout == job["After"]


@of_all
def test_every_job_resumes_on_a_worker(service, unfinished):
    service.worker()
    resumed = [launching.resume(service.host, service.jobs.find(job["JobId"]), None, None, None) for job in unfinished]
    for job, was in zip(resumed, unfinished, strict=True):
        assert service.texts(service.when(job, "Completed", worker="w1")) == was["After"].splitlines()


@with_a_service
def test_assets_settings_and_accounts_are_as_they_were(web, expected):
    assert web("-c", READ_ASSETS).stdout == expected["Assets"]
    for command, kept in expected["Listings"].items():
        found = json.loads(web(*command.split(), "--json").stdout)
        assert holds(found[-len(kept) :] if command == "user audit" else found, kept), command
    assert "only a draft" in web.installation.runbooks.bundle("Served", draft=True).sources[0].text
    web("webhook", "extend", "Hook")
    client, tokens = web.stranger(), expected["Tokens"]
    assert client.get(f"/{TENANT}/Jobs", auth=("ada", PASSWORD)).status_code == 200
    assert client.get(f"/{TENANT}/Jobs", headers={"Authorization": f"Bearer {tokens['User']}"}).status_code == 200
    assert client.post(f"/webhooks{tokens['Webhook']}").status_code == 202


@with_a_service
def test_a_worker_finishes_the_queue(service, expected):
    served = [job for job in expected["Jobs"] if "Served" in job]
    assert {job["State"] for job in served} == {"Completed", "Suspended", "Queued", "Pending"}
    service("job", "resume", *(job["JobId"] for job in served if job["State"] == "Suspended"))
    service.worker()
    for was in served:
        assert service.texts(service.when(service.jobs.find(was["JobId"]), "Completed")) == was["Served"].splitlines()


@of_older_schemas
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


@of_older_schemas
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
