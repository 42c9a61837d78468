import json
import shutil
import signal
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlalchemy import LargeBinary

from runtime import launching
from runtime.errors import NotFound, Refused, Unreadable
from runtime.installation import Installation
from runtime.keys import KeyRing
from runtime.rotation import Rotation
from runtime.schedules.firing import fire_some
from runtime.schema import metadata
from runtime.sealed import SEALED
from tests.cli.driver import PATIENCE, posix_only, until
from tests.databases import postgresql_only, sqlite_only
from tests.safekeeping.support import furnish, make_due, read_all, sql
from tests.service.driver import WAIT_FOR

UNDER_A_JOBS_KEY = {"job_inputs.sealed_parameters", "job_inputs.sealed_orders", "chunks.sealed_data"}
NOT_SEALED = {"module_parts.data"}


def rotate(installation):
    Rotation(installation).add()
    return Rotation(installation).rotate()


def states(installation):
    return {key.state: key for key in Rotation(installation).all()}


def test_no_sealed_column_is_forgotten():
    """A new binary column belongs in `SEALED` if the installation's key seals it, and otherwise above."""
    columns = [column for table in metadata.tables.values() for column in table.c]
    binary = {str(column) for column in columns if isinstance(column.type, LargeBinary) or "sealed" in column.name}
    assert binary == {f"{sealed.table}.{sealed.column}" for sealed in SEALED} | UNDER_A_JOBS_KEY | NOT_SEALED


def test_after_a_rotation_under_running_and_suspended_jobs_the_old_key_can_go(service):
    token = furnish(service)
    service.publish(f"workflow Busy {{ Checkpoint-Workflow; {WAIT_FOR('go')}; Suspend-Workflow; 'done' }}", "Busy.ps1")
    service.worker()
    suspended = service.when(service.queue("Main", {"Word": "given"}), "Suspended")
    running = service.when(service.queue("Busy"), "Running", checkpoint=1)
    before = read_all(service.installation, token)
    [old] = json.loads(service("key", "list", "--json").stdout)
    assert old["Encrypts"].keys() == {sealed.noun for sealed in SEALED}, "furnish() needs one of each"

    new = service("key", "add").stdout
    assert service("key", "rotate").stdout == new
    assert "now in" in service("key", "retire", old["Id"]).stderr

    assert json.loads(service("key", "list", "--json").stdout) == [old | {"Id": new.strip()}]
    assert len((service.home / "key").read_text().split()) == 1
    assert read_all(service.installation, token) == before
    service.touch("go")
    for job, lines in ((suspended, ["before", "given 9"]), (service.when(running, "Suspended"), ["done"])):
        launching.resume(service.host, job, None, None, None)
        assert service.texts(service.when(job, "Completed")) == lines


@sqlite_only
@posix_only
def test_on_one_machine_a_rotation_is_one_step_and_the_files_stay_private(service):
    service.installation.variables.set("a", b"1", service.user)
    old = states(service.installation)["Current"].id
    assert "Values encrypted again: 1." in service("key", "rotate").stderr
    assert "Old      nothing" in service("key", "list").stdout
    kept = Rotation(service.installation).retire(old)
    assert [path.stat().st_mode & 0o777 for path in (kept, service.home / "key")] == [0o600, 0o600]


def test_an_interrupted_rotation_loses_nothing_and_is_finished_by_the_next(service, monkeypatch):
    installation, token = service.installation, furnish(service)
    service.queue(array_size=450)
    before, seal, allowed = read_all(installation, token), KeyRing.seal, iter(range(300))

    def seal_until_interrupted(*arguments):
        if next(allowed, None) is None:
            raise KeyboardInterrupt
        return seal(*arguments)

    with monkeypatch.context() as patched, pytest.raises(KeyboardInterrupt):
        patched.setattr(KeyRing, "seal", seal_until_interrupted)
        rotate(installation)
    assert read_all(installation, token) == before
    keys = states(installation)
    with pytest.raises(Refused, match="still encrypts 251 jobs"):
        Rotation(installation).retire(keys["Old"].id)
    assert Rotation(installation).rotate() == (keys["Current"].id, False, 251, [])
    assert not states(installation)["Old"].uses


def test_a_value_that_is_set_during_a_rotation_is_not_put_back(service, monkeypatch):
    variables, open_sealed = service.installation.variables, KeyRing.open
    variables.set("a", b"old", service.user)
    with monkeypatch.context() as patched:
        patched.setattr(
            KeyRing, "open", lambda *given: variables.set("a", b"new", service.user) and open_sealed(*given)
        )
        assert rotate(service.installation).resealed == 0
    assert variables.read("a")[1] == b"new"


@postgresql_only
def test_a_rotation_waits_for_what_is_being_sealed(service):
    installation = service.installation
    Rotation(installation).add()
    with Installation(installation.settings) as other, ThreadPoolExecutor() as pool:
        with installation.database:
            installation.variables.set("late", b"1", service.user)
            rotation = pool.submit(lambda: Rotation(other).rotate())
            until(lambda: sql(installation, "SELECT 1 FROM pg_locks WHERE locktype = 'advisory' AND NOT granted"))
        assert rotation.result(PATIENCE).resealed == 1


def test_processes_that_begin_together_agree_on_a_first_key(service):
    together = threading.Barrier(3)

    def begin(_):
        with Installation(service.installation.settings) as installation:
            keys = installation.keys
            together.wait()
            return keys.require()[0]

    with ThreadPoolExecutor(3) as pool:
        assert len(set(pool.map(begin, range(3)))) == 1


@postgresql_only
def test_no_key_becomes_current_before_every_live_worker_has_it(service, tmp_path):
    installation = service.installation
    furnish(service)
    elsewhere = shutil.copytree(service.home, tmp_path / "elsewhere")
    worker = service.worker("far", SMA_HOME=str(elsewhere), SMA_LEASE_SECONDS="3")
    with pytest.raises(Refused, match="sma key add"):
        Rotation(installation).rotate()
    new = Rotation(installation).add()
    worker.signal(signal.SIGSTOP)
    sql(installation, "UPDATE workers SET lease_until = 1e11")  # It counts as alive, however slow the test is.
    with pytest.raises(Refused, match="has not reached these workers: far"):
        Rotation(installation).rotate()
    assert states(installation)["New"] == (new, "New", {})
    shutil.copy(service.home / "key", elsewhere)
    worker.signal(signal.SIGCONT)
    until(lambda: new in sql(installation, "SELECT key_ids FROM workers")[0][0])
    assert Rotation(installation).rotate().key_id == new
    service.when(service.queue(), "Suspended", checkpoint=1)


@postgresql_only
def test_a_worker_that_missed_a_rotation_spoils_nothing_and_goes_on_once_it_has_the_key(service, tmp_path):
    installation = service.installation
    furnish(service)
    elsewhere = shutil.copytree(service.home, tmp_path / "elsewhere")
    worker = service.worker("far", SMA_HOME=str(elsewhere), SMA_LEASE_SECONDS="3")
    worker.signal(signal.SIGSTOP)
    sql(installation, "UPDATE workers SET lease_until = 1")
    rotate(installation)
    job = service.queue()
    make_due(installation)
    worker.signal(signal.SIGCONT)
    until(lambda: worker.events("key.missing") and len(worker.events("worker.hindered")) > 1)
    assert (service.see(job).attempt, sql(installation, "SELECT * FROM schedule_runs")) == (0, [])
    with (
        Installation(installation.settings._replace(home=elsewhere)) as there,
        pytest.raises(Unreadable, match="Copy that file"),
    ):
        there.variables.set("a", b"1", service.user)
    shutil.copy(service.home / "key", elsewhere)
    service.when(job, "Suspended", checkpoint=1)
    until(lambda: sql(installation, "SELECT * FROM schedule_runs WHERE outcome = 'Started'"))


@sqlite_only
def test_only_an_unused_key_can_be_retired(service):
    rotation = Rotation(service.installation)
    current = service.installation.keys.require()[0].hex()
    with pytest.raises(Refused, match="is the current one"):
        rotation.retire(current)
    with pytest.raises(NotFound):
        rotation.retire("../key")
    with pytest.raises(Refused, match="not lost"):
        rotation.reset()


def test_after_a_lost_key_work_can_start_again_and_nothing_is_deleted(service):
    installation, token = service.installation, furnish(service)
    job, key = service.queue(), service.home / "key"
    lost, before = key.read_text(), read_all(installation, token)
    key.unlink()
    make_due(installation)
    for work in (service.queue, lambda: fire_some(installation)):
        with pytest.raises(Unreadable, match="sma key reset"):
            work()
    assert not key.exists()

    assert "1 variable, 1 credential" in service("key", "reset").stderr
    installation.variables.set("Fresh", b"1", service.user)
    installation.jobs.stop(job, service.user)
    assert len(rotate(installation).left) == len(SEALED)

    key.write_text(key.read_text() + lost)
    assert Rotation(installation).rotate().resealed == len(SEALED)
    assert read_all(installation, token) == before
