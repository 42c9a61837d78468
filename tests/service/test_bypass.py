"""A job that takes checkpoints in quick succession commits them itself, and stays under its worker's control."""

import signal

import psutil
import pytest
from sqlalchemy import text

from runtime.worker.bypass import Passes
from tests.cli.driver import until
from tests.databases import postgresql_only
from tests.service.driver import WAIT_FOR

RACING = f"""workflow Main {{
    $PID | Set-Content pid
    while (-not (Test-Path rest)) {{ $n += 1; $n; Checkpoint-Workflow }}
    {WAIT_FOR("end")}
    "took $n"
}}"""


def has_own_connection(service):
    process = psutil.Process(int(until(lambda: service.lines("pid"))[0]))
    return bool(process.net_connections("tcp")) or any(file.path.endswith(".db") for file in process.open_files())


@pytest.fixture
def racing(service):
    service.publish(RACING)
    worker, job = service.worker(SMA_LEASE_SECONDS="3"), service.queue()
    until(lambda: has_own_connection(service))
    return worker, job


def finish(service, job):
    """Returns how many checkpoints it took."""
    service.touch("rest")
    service.touch("end")
    *steps, last = service.texts(service.when(job, "Completed"))
    assert steps == [str(n) for n in range(1, len(steps) + 1)] and last == f"took {len(steps)}"
    return len(steps)


def test_it_closes_its_connection_when_it_slows_down_and_the_metrics_miss_nothing(service, racing):
    service.touch("rest")
    until(lambda: not has_own_connection(service))
    taken = finish(service, racing[1])
    until(lambda: service.installation.database.query(text("SELECT checkpoints FROM workers")) == [(taken,)])


def test_it_can_be_suspended(service, racing):
    service.jobs.suspend(job := racing[1], service.user)
    suspended = service.when(job, "Suspended")
    assert not has_own_connection(service)
    service.host.resume(suspended)
    finish(service, job)


def test_a_drain_hands_it_over(service, racing):
    worker, job = racing
    worker.drain()
    assert "handed it over at a checkpoint" in service.when(job, "Queued").reason
    service.worker()
    finish(service, job)


def test_it_goes_on_from_its_own_last_commit_when_it_is_killed(service, racing):
    psutil.Process(int(service.lines("pid")[0])).send_signal(signal.SIGKILL)
    service.when(job := racing[1], "Running", attempt=2)
    finish(service, job)


@postgresql_only
def test_it_rides_out_lost_connections(service, racing, cluster, database_url):
    database = database_url.rpartition("/")[2]
    for _ in range(5):
        cluster.sql(f"SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = '{database}'")
        goal = service.see(racing[1]).checkpoint + 100
        until(lambda goal=goal: service.see(racing[1]).checkpoint > goal)
    finish(service, racing[1])


@postgresql_only
def test_it_needs_no_connection_to_spare(service, cluster, database_url):
    role = f"limited_{(database := database_url.rpartition('/')[2])}"
    service.publish(RACING)
    cluster.sql(f"CREATE ROLE {role} LOGIN CONNECTION LIMIT 2 IN ROLE pg_read_all_data, pg_write_all_data", database)
    service.worker(SMA_DATABASE_URL=database_url.replace("sma@", f"{role}@"))
    job = service.queue()
    until(lambda: f'too many connections for role "{role}"' in (cluster.folder / "log").read_text())
    finish(service, job)
    assert service.see(job).attempt == 1


def test_jobs_that_could_share_a_commit_get_no_pass():
    passes = Passes()
    passes.note_save("first")
    assert passes.grants("first") and not passes.grants("second")
    passes.note_save("second")
    assert not passes.grants("first") and not passes.grants("second")
