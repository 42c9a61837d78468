"""One worker, and the jobs that it runs."""

import os
import signal

import psutil
import pytest

from interpreter.host import Stream
from tests.cli.driver import job_id, until
from tests.databases import sqlite_only
from tests.service.driver import WAIT_FOR


def is_gone(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_a_job_is_started_suspended_and_resumed_from_the_command_line(service):
    service.publish("workflow Main { param([int] $Count) 'before'; Suspend-Workflow; $Count + 1 }")
    started = service("job", "start", "main", "-Count", "41")
    assert "No worker is running" in started.stderr
    id = started.stdout.strip()
    assert "No worker is running" in service("job", "list").stdout
    worker = service.worker()
    service("job", "wait", id, status=75)
    service("job", "resume", id[:8])
    service("job", "wait", id)
    assert service("job", "output", id).stdout == "before\n42\n"
    worker.drain()
    assert [(event["event"], event.get("state")) for event in worker.events()] == [
        ("worker.started", None),
        ("job.started", "Running"),
        ("job.released", "Suspended"),
        ("job.started", "Running"),
        ("job.ended", "Completed"),
        ("worker.draining", None),
        ("worker.stopped", None),
    ]
    assert service.installation.workers.all() == []


def test_a_runbook_uses_the_installation_through_its_worker(service):
    service("Set-SmaVariable", "-Name", "Count", "-Value", "1")
    service.publish("'nothing'", "Filler.ps1")
    service.queue("Filler", array_size=200, worker="nobody")
    service.publish(
        """workflow Main {
            InlineScript { Set-AutomationVariable -Name Count -Value ([int](Get-AutomationVariable Count) + 1) }
            Get-AutomationVariable Count
            @(Get-SmaJob -RunbookName Filler).Count
            try { Get-AutomationVariable Missing } catch { $_.Message }
        }"""
    )
    service.worker()
    lines = service.texts(service.when(service.queue(), "Completed"))
    assert lines[:2] == ["2", "201"] and "no variable asset named 'Missing'" in lines[2]


@sqlite_only
def test_nothing_of_one_job_is_visible_to_the_next(service):
    service.publish(
        """class Counter { static [int] $Seen }
        [Counter]::Seen++
        "$([Counter]::Seen) [$global:left] [$env:LEFT] $((Get-Location).Path) $([bool](Get-Command Left -EA 0))"
        $global:left = $env:LEFT = 'behind'; function global:Left {}; Set-Location /
        $PID; $env:SMA_JOB_ID"""
    )
    service.worker(slots=1)
    first, second = (service.when(service.queue(), "Completed") for _ in range(2))
    assert service.texts(first)[0] == f"1 [] [] {service.folder} False"
    assert service.texts(second) == [*service.texts(first)[:2], second.id]


def test_a_stop_ends_a_spinning_job_and_its_neighbour_runs_on(service):
    service.publish("workflow Main { 'spinning'; InlineScript { while ($true) { } } }")
    service.publish("workflow Other { 1; Checkpoint-Workflow; 2 }")
    service.worker()
    spinning = service.queue()
    until(lambda: service.texts(spinning))
    assert service.texts(service.when(service.queue("Other"), "Completed")) == ["1", "2"]
    service.jobs.stop(spinning, service.user, "It hangs.")
    assert service.when(spinning, "Stopped").reason.endswith("asked it to stop: It hangs.")


@sqlite_only
def test_a_job_that_cannot_hear_a_stop_is_killed(service):
    service.publish(f"$PID; {WAIT_FOR('never')}")
    service.worker()
    job = service.queue()
    [pid] = map(int, until(lambda: service.texts(job)))
    os.kill(pid, signal.SIGSTOP)
    service.jobs.stop(job, service.user)
    service.when(job, "Stopped")
    assert is_gone(pid)


@sqlite_only
def test_a_job_over_the_memory_limit_harms_no_other(service):
    service.configure(JobMemoryLimitInMB=200)
    hog = "$kept = @(); while ($true) { $kept += 'x' * 10MB; Start-Sleep -Milliseconds 5 }"
    service.publish(f"workflow Main {{ InlineScript {{ {hog} }} }}")
    service.publish(hog, "Script.ps1")
    service.publish(f"workflow Other {{ {WAIT_FOR('go')} }}")
    service.worker()
    other, workflow, script = map(service.queue, ("Other", "Main", "Script"))
    assert "more than 200 MB of memory" in service.when(workflow, "Suspended").exception
    assert "JobMemoryLimitInMB" in service.when(script, "Failed").exception
    service.touch("go")
    assert service.when(other, "Completed").attempt == 1


def test_a_job_whose_process_dies_goes_on_from_its_checkpoint_until_the_third_time(service):
    service.publish("workflow Main { 'once'; Checkpoint-Workflow; sh -c 'kill -9 $PPID' }")
    service.worker()
    job = service.when(service.queue(), "Suspended")
    assert (job.attempt, service.texts(job)) == (3, ["once"])
    assert "crashed 3 times" in job.exception
    assert service.jobs.attempts(job)[0].reason == "Its process was killed by SIGKILL."


@sqlite_only
def test_a_signal_with_no_name_ends_only_the_job(service):
    service.publish("workflow Main { sh -c 'kill -40 $PPID' }")
    service.worker()
    job = service.when(service.queue(), "Suspended")
    assert service.jobs.attempts(job)[0].reason == "Its process was killed by signal 40."


@sqlite_only
def test_job_processes_and_their_programs_die_with_the_worker(service):
    service.publish("sh -c 'echo $$ $PPID > pids; sleep 1000'")
    worker = service.worker()
    service.queue()
    [pids] = until(lambda: service.lines("pids"))
    family = [*map(int, pids.split()), *(each.pid for each in psutil.Process(worker.process.pid).children(True))]
    worker.kill()
    until(lambda: all(map(is_gone, family)))


@sqlite_only
@pytest.mark.parametrize("logs", [False, True])
def test_verbose_debug_and_progress_are_stored_only_when_the_runbook_says(service, logs):
    text = """workflow Main {
        Write-Verbose 'told'; Write-Verbose 'forced' -Verbose; Write-Debug 'debug'; Write-Warning 'always'
        $VerbosePreference = 'SilentlyContinue'; Write-Verbose 'silenced'
    }"""
    service.publish(text, log_verbose=logs, log_debug=logs, log_progress=logs)
    service.worker()
    job = service.when(service.queue(), "Completed")
    stored = {stream: [record.text.strip() for record in service.jobs.output(job, [stream])] for stream in Stream}
    assert stored[Stream.WARNING] == ["always"]
    assert (stored[Stream.VERBOSE], stored[Stream.DEBUG]) == ((["told", "forced"], ["debug"]) if logs else ([], []))
    first = ["Write-Verbose at Main.ps1:2:9 is running.", "Write-Verbose at Main.ps1:2:9 has completed."]
    assert stored[Stream.PROGRESS][:2] == (first if logs else [])


@sqlite_only
def test_a_job_keeps_its_versions_and_a_new_job_gets_the_new_child(service):
    service.publish("workflow Main { Child; Suspend-Workflow; Child }")
    service.publish("workflow Child { 'old' }")
    service.publish(r".\Inner.ps1 -Who 'you'", "Outer.ps1")
    service.publish('param($Who) "hello $Who"', "Inner.ps1")
    service.worker()
    first = service.when(service.queue(), "Suspended")
    service.publish("workflow Child { 'new' }")
    second = service.when(service.queue(), "Suspended")
    for name in ("Main", "Child"):
        service.installation.runbooks.remove(service.installation.runbooks.find(name), service.user)
    for job, word in ((first, "old"), (second, "new")):
        service.host.resume(job)
        assert service.texts(service.when(job, "Completed")) == [word, word]
    assert service.texts(service.when(service.queue("Outer"), "Completed")) == ["hello you"]


@sqlite_only
def test_a_file_finds_a_published_child_and_can_be_run_again(service):
    service.publish("workflow Child { param($N) $N * 2 }")
    service.write("workflow Main { param([int] $N) Child -N $N }")
    done = service("run", "Main.ps1", "-N", "4")
    assert done.stdout == service("job", "rerun", job_id(done.stderr)).stdout == "8\n"


@sqlite_only
def test_workers_leave_a_terminals_job_alone_unless_it_is_sent_to_them(service):
    service.worker()
    service("run", service.write("workflow Main { Suspend-Workflow; 'first'; Suspend-Workflow; 'second' }"), status=75)
    job = service.job
    assert service("job", "resume", job.id, status=75).stdout == "first\n"
    service.host.resume(service.see(job))
    assert service.texts(service.when(job, "Completed", worker="w1")) == ["first", "second"]


@sqlite_only
def test_a_checkpoint_larger_than_any_buffer_crosses_to_the_worker_and_back(service):
    service.publish("workflow Main { $big = 'ab' * 10MB; Suspend-Workflow; $big.Length }")
    service.worker()
    job = service.host.resume(service.when(service.queue(), "Suspended"))
    assert service.texts(service.when(job, "Completed")) == [str(20 << 20)]


def test_a_worker_with_another_key_takes_nothing(service, tmp_path):
    service.environment["SMA_DATABASE_URL"] = (
        service.installation.settings.database_url or f"sqlite:///{service.home}/smaflow.db"
    )
    service("Set-SmaVariable", "-Name", "Any", "-Value", "1")
    refused = service("worker", status=2, env=service.environment | {"SMA_HOME": str(tmp_path / "other")})
    assert "Copy that file from a machine" in refused.stderr
    assert not (tmp_path / "other/key").exists()
