import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from runtime import launching
from runtime.access.model import Role
from runtime.backups import copying
from runtime.backups.restoring import restore
from runtime.backups.saving import back_up
from runtime.errors import Refused, StoreError
from runtime.installation import Installation
from runtime.schedules.firing import fire_some
from runtime.settings import Settings
from tests.databases import postgresql_only, sqlite_only
from tests.safekeeping.support import furnish, make_due, read_all, sql
from tests.service.driver import WAIT_FOR, Service

into_sqlite = pytest.mark.parametrize("target", ["sqlite"], indirect=True)


@pytest.fixture(params=["sqlite", "postgresql"])
def target(request, service, migrated_home, tmp_path, tmp_path_factory):
    """An empty installation that has the service's key."""
    home, url = shutil.copytree(migrated_home, tmp_path / "target/home"), None
    if request.param == "postgresql":
        cluster = request.getfixturevalue("cluster")
        url = cluster.url(cluster.create(cluster.template))
    service.installation.keys.require()
    shutil.copy(service.home / "key", home)
    (tmp_path / "target/work").mkdir()
    driver = Service(home, tmp_path / "target/work", tmp_path_factory.getbasetemp() / "bytecode", url)
    yield driver
    driver.close()


@pytest.fixture
def file(tmp_path):
    return tmp_path / "a backup?.db"


def dump(installation):
    rows = {table.name: installation.database.query(table.select()) for table in copying.TABLES}
    return {name: sorted(map(tuple, found)) for name, found in rows.items()}


def test_a_move_keeps_every_row_and_the_work_goes_on(service, target, file):
    token = furnish(service)
    service.installation.users.add("ada", Role.ADMIN, None)
    worker = service.worker()
    suspended = service.when(service.queue("Main", {"Word": "é\\\t"}), "Suspended")
    worker.drain()
    queued = service.queue()
    assert "does not hold the key" in service("backup", file).stderr
    assert file.stat().st_mode & 0o077 == 0
    key = (service.home / "key").read_text().strip()
    assert key.encode() not in file.read_bytes() and bytes.fromhex(key) not in file.read_bytes()

    assert target("restore", file, "--moving").stdout == ""
    assert dump(target.installation) == dump(service.installation)
    assert read_all(target.installation, token) == read_all(service.installation, token)
    target.worker()
    launching.resume(target.host, suspended, None, None, None)
    assert target.texts(target.when(suspended, "Completed")) == ["before", "é\\\t 9"]
    target.when(queued, "Suspended", checkpoint=1)
    assert target.queue().number == queued.number + 1


@into_sqlite
def test_what_may_have_run_since_the_backup_does_not_run_again_by_itself(service, target, file):
    furnish(service)
    service.publish(f"workflow Busy {{ 'one'; Checkpoint-Workflow; {WAIT_FOR('go')}; 'two' }}", "Busy.ps1")
    service.worker(slots=1)
    running = service.when(service.queue("Busy"), "Running", checkpoint=1)
    queued, pending = service.queue("Busy"), service.queue("Busy", after=[running])
    back_up(service.installation, file)
    with closing(sqlite3.connect(file)) as backup, backup:  # Ten days go by.
        backup.execute("UPDATE schedule_links SET created_at = 0")
        backup.execute("UPDATE schedules SET next_run = start_at - 864000, start_at = start_at - 864000")

    done = target("restore", file)
    assert done.stdout.split() == [running.id, queued.id]
    assert [target.see(job).state for job in (running, queued, pending)] == ["Suspended", "Suspended", "Pending"]
    assert "was running when the backup was taken" in target.see(running).reason
    assert fire_some(target.installation) == []
    assert sql(target.installation, "SELECT outcome FROM schedule_runs") == [("Missed",)]
    assert target.installation.schedules.find("Nightly").next_run > running.created_at
    assert target.installation.workers.all() == []

    service.touch("go")  # The checkpoint holds that folder.
    target.touch("go")
    target.worker()
    for job in (running, queued):
        launching.resume(target.host, target.see(job), None, None, None)
    for job in (running, queued, pending):
        assert target.texts(target.when(job, "Completed")) == ["one", "two"]


@into_sqlite
def test_a_backup_is_of_one_moment_and_holds_up_no_writer(service, target, file, monkeypatch):
    furnish(service)
    service.queue()
    before, fill = dump(service.installation), copying._SQLite.fill
    with monkeypatch.context() as patched:
        patched.setattr(copying._SQLite, "fill", lambda *arguments: (service.queue(), fill(*arguments)))
        back_up(service.installation, file)
    restore(target.installation, file, moving=True)
    assert dump(target.installation) == before != dump(service.installation)


@sqlite_only
def test_nothing_is_restored_over_data_or_without_its_key(service, target, file):
    furnish(service)
    make_due(service.installation)
    back_up(service.installation, file)
    installation = target.installation
    (target.home / "key").unlink()
    installation.variables.set("Mine", b"1", target.user)
    before = dump(installation)
    with pytest.raises(Refused, match="--without-key"):
        restore(installation, file)
    with pytest.raises(Refused, match="not empty: it has variables"):
        restore(installation, file, without_key=True)
    assert dump(installation) == before
    installation.variables.remove("Mine", target.user)
    restore(installation, file, without_key=True)
    assert installation.runbooks.bundle("Main")
    assert not list(target.home.glob("restoring-*"))


@sqlite_only
def test_a_backup_replaces_nothing_and_cannot_be_used_as_a_database(service, file, tmp_path):
    back_up(service.installation, file)
    with pytest.raises(Refused, match="exists already"):
        back_up(service.installation, file)
    with pytest.raises(StoreError, match=r"Cannot write .*No such file"):
        back_up(service.installation, tmp_path / "absent/backup.db")
    with pytest.raises(Refused, match="nothing to back up"):
        back_up(Installation(Settings(tmp_path / "absent")), tmp_path / "other.db")
    file.rename(tmp_path / "smaflow.db")
    with pytest.raises(StoreError, match=r"is a backup.*sma restore"):
        _ = Installation(Settings(tmp_path)).jobs


@sqlite_only
@into_sqlite
@pytest.mark.parametrize(
    ("spoil", "complaint"),
    [
        (lambda data: data[: len(data) // 2], "cannot be read as a backup"),
        (lambda data: b"a shopping list\n" * 100, "cannot be read as a backup"),
        (lambda data: b"", "cannot be read as a backup"),
        (lambda data: data.replace(b"backup of 0", b"backup of 9"), "newer release"),
    ],
)
def test_a_bad_file_is_refused(service, target, file, spoil, complaint):
    back_up(service.installation, file)
    file.write_bytes(spoil(file.read_bytes()))
    with pytest.raises(Refused, match=complaint):
        restore(target.installation, file)


@sqlite_only
@pytest.mark.parametrize("target", ["postgresql"], indirect=True)
def test_a_restore_that_fails_leaves_the_target_empty(service, target, file):
    furnish(service)
    sql(service.installation, "UPDATE webhooks SET name = 'a' || char(0)")
    back_up(service.installation, file)
    before = dump(target.installation)
    with pytest.raises(StoreError, match=r"Nothing was copied.*NUL"):
        restore(target.installation, file)
    assert dump(target.installation) == before


@postgresql_only
def test_the_first_releases_database_moves_to_postgresql(service):
    release = shutil.copytree(Path(__file__).parents[1] / "upgrades/releases/0.1.0", service.folder / "old")
    shutil.copy(release / "key", service.home)
    [crashed] = restore(service.installation, release / "smaflow.db").held
    assert service("job", "resume", crashed.id).stdout == "step 2\nstep 3\n"
