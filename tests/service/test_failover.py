"""Workers that die, pause, drain, or lose their database."""

import random
import signal
import time
from contextlib import closing

import psutil
import pytest

from runtime.jobs.store import Filter
from runtime.states import State
from tests.cli.driver import until
from tests.databases import postgresql_only, sqlite_only
from tests.faults.farm import Farm
from tests.faults.operators import Operators
from tests.service.driver import WAIT_FOR, elsewhere, family, send

GATED = f"workflow Main {{ 'first'; Checkpoint-Workflow; 'second'; {WAIT_FOR('go')}; Add-Content effects 'third' }}"


def pause(service, processes):
    """Outside any transaction: on SQLite that would stall the very worker that is to take over."""
    with service.installation.database:
        send(processes, signal.SIGSTOP)
        until(lambda: processes[0].status() == psutil.STATUS_STOPPED)


def gated_job(service):
    service.publish(GATED)
    return service.queue()


def at_the_gate(service, job):
    until(lambda: "second" in service.texts(job))


def test_a_killed_workers_job_goes_on_elsewhere_when_its_lease_lapses(service):
    job = gated_job(service)
    first = service.worker("first", **elsewhere(service, "first"))
    at_the_gate(service, job)
    service.worker("second", **elsewhere(service, "second"))
    first.kill()
    lease_until = service.see(job).lease_until
    service.when(job, "Running", worker="second")
    service.touch("go")
    assert service.texts(service.when(job, "Completed")) == ["first", "second"]
    before, after = service.jobs.attempts(job)
    assert before.reason == "Its worker, first, stopped answering." and after.started_at > lease_until


def test_a_restarted_worker_takes_up_its_jobs_without_waiting_for_the_lease(service):
    job, patient = gated_job(service), elsewhere(service, "w1") | {"SMA_LEASE_SECONDS": "3600"}
    worker = service.worker(**patient)
    at_the_gate(service, job)
    worker.kill()
    service.touch("go")
    service.worker(**patient)
    assert service.texts(service.when(job, "Completed", attempt=2)) == ["first", "second"]
    assert [each.state for each in service.installation.workers.all()] == ["Serving"]


@pytest.mark.parametrize("whole_machine", [False, True])
def test_a_worker_that_wakes_after_its_lease_does_and_stores_nothing(service, whole_machine):
    job = gated_job(service)
    stale = service.worker("stale", **elsewhere(service, "stale"))
    at_the_gate(service, job)
    service.worker("fresh", **elsewhere(service, "fresh"))
    paused = family(stale)[: None if whole_machine else 1]
    pause(service, paused)
    service.when(job, "Running", worker="fresh")
    service.touch("go")
    done = service.when(job, "Completed")
    send(paused, signal.SIGCONT)
    until(lambda: stale.events("lease.lapsed"))
    stale.drain()
    assert service.lines("effects") == ["third"]
    assert service.see(job)[:-1] == done[:-1]


@postgresql_only
@pytest.mark.parametrize("mode", ["fast", "immediate"])
def test_workers_ride_out_a_database_restart_that_outlasts_their_leases(service, cluster, mode):
    service.publish("workflow Main { do { $i++; $i; Checkpoint-Workflow; Start-Sleep -m 5 } until (Test-Path go) }")
    workers = [service.worker(name, 1, **elsewhere(service, name) | {"SMA_LEASE_SECONDS": "4"}) for name in "ab"]
    jobs = [service.queue(), service.queue()]
    until(lambda: all(map(service.texts, jobs)))
    cluster.stop(mode)
    time.sleep(4.1 if mode == "immediate" else 0)
    cluster.start()
    until(lambda: all(worker.events("database.back") for worker in workers))
    service.touch("go")
    for job in jobs:
        numbers = service.texts(service.when(job, "Completed", attempt=1))
        assert numbers == [str(number + 1) for number in range(len(numbers))]
    service.when(service.queue(), "Completed")


def test_a_draining_worker_takes_nothing_and_hands_over_at_the_next_checkpoint(service):
    service.publish(
        f"workflow Main {{ 'began'; {WAIT_FOR('go')}; Add-Content effects 1; Checkpoint-Workflow; 'rest' }}"
    )
    worker, job = service.worker(), service.queue()
    until(lambda: service.texts(job))
    worker.signal(signal.SIGTERM)
    until(lambda: worker.events("worker.draining"))
    later = service.queue()
    until(lambda: service.see(later).explanation == "Every worker is shutting down.")
    service.touch("go")
    assert worker.process.wait(30) == 0
    assert (service.see(job).status, service.see(job).checkpoint, service.see(later).attempt) == ("Running", 1, 0)
    service.jobs.stop(later, service.user)
    service.worker("w2")
    assert service.texts(service.when(job, "Completed")) == ["began", "rest"]
    assert service.lines("effects") == ["1"]


@sqlite_only
@pytest.mark.parametrize("signals", [1, 2])
def test_at_the_end_of_the_drain_time_the_rest_are_cut_off_and_queued(service, signals):
    service.configure(DrainTimeInSeconds=1 if signals == 1 else 1200)
    job, worker = gated_job(service), service.worker()
    at_the_gate(service, job)
    if signals == 2:
        worker.signal(signal.SIGINT)
        until(lambda: worker.events("worker.draining"))
    worker.drain()
    job = service.see(job)
    assert (job.state, job.crashes) == ("Queued", 0)
    assert "Work since its last checkpoint will run again" in job.reason


def test_500_jobs_survive_kills_pauses_deployments_and_a_restart(service, request):
    """Unlike in the campaign, nobody resumes a job: all must complete by themselves."""
    chance, url = random.Random(5), service.installation.settings.database_url
    with (
        closing(Operators(service, url, ["Loop"])) as operators,
        closing(Farm(service, url and request.getfixturevalue("cluster"))) as farm,
    ):
        faults = [farm.kill_worker, farm.pause_past_the_lease, farm.kill_job_process, farm.change_the_deployment] * 2
        faults += [farm.kill_worker, farm.restart_the_database if url else farm.pause_past_the_lease]
        chance.shuffle(faults)
        for fault in faults:
            for _ in range(500 // len(faults)):
                operators.start("Loop")
            while not fault(chance.choice(farm.names), chance):  # They may all have ended already.
                operators.start("Loop")

        unfinished = Filter([state for state in State if state is not State.COMPLETED])
        while waiting := list(service.jobs.newest_first(unfinished)):
            assert {job.state for job in waiting} <= {State.QUEUED, State.RUNNING}, waiting
            until(lambda: any(service.see(job).at_rest for job in waiting[-18:]))
        assert [*farm.complaints(), *operators.complaints()] == []
    jobs = list(service.jobs.newest_first())
    assert len(jobs) >= 500 and {job.checkpoint for job in jobs} == {4}
    assert sum(job.attempt > 1 for job in jobs) >= 5
