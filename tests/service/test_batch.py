"""Batch control from the command line, with a real worker. `tests/runtime/test_queue.py` has the finer rules."""

import json
import signal

import pytest

from tests.cli.driver import until
from tests.databases import sqlite_only
from tests.service.driver import WAIT_FOR


def start(service, *arguments):
    return service.jobs.find(service("job", "start", *arguments).stdout.strip())


def test_arrays_and_dependencies_run_in_order(service):
    service.publish('param($Stage) Add-Content order "$Stage $env:SMA_JOB_ARRAY_INDEX"; exit ($Stage -eq "bad")')
    first = start(service, "Main", "-Stage", "a", "--array", 3, "--sequential")
    second = start(service, "Main", "-Stage", "b", "--array", 3, "--after-each", first.id)
    bad = start(service, "Main", "-Stage", "bad", "--after", second.id)
    never = start(service, "Main", "-Stage", "never", "--after", bad.id[:8])
    assert service.see(never).explanation == f"Waiting for job {bad.id}."
    service.worker()
    assert f"depends on job {bad.id}, which is Failed" in service("job", "wait", never.id, status=1).stderr
    order = service.lines("order")
    assert sorted(order) == ["a 0", "a 1", "a 2", "b 0", "b 1", "b 2", "bad "] and order[-1] == "bad "
    for before, after in [("a 0", "a 1"), ("a 1", "a 2"), *((f"a {index}", f"b {index}") for index in range(3))]:
        assert order.index(before) < order.index(after)
    assert json.loads(service("job", "show", first.id, "--json").stdout)["StatusSummary"] == {"Completed": 3}
    assert json.loads(service("job", "show", f"{first.id}:2", "--json").stdout)["ArrayIndex"] == 2


def test_a_retry_goes_on_from_the_checkpoint_and_each_attempt_is_on_record(service):
    text = "'once'; Checkpoint-Workflow; \"try $env:SMA_JOB_ATTEMPT\"; if ($env:SMA_JOB_ATTEMPT -lt 3) { throw 'no' }"
    service.publish(f"workflow Main {{ {text} }}")
    service.worker()
    enough, too_few = start(service, "Main", "--retries", 2), start(service, "Main", "--retries", 1)
    assert service.texts(service.when(enough, "Completed")) == ["once", "try 3"]
    assert ["tried again" in each.reason for each in service.jobs.attempts(enough)] == [True, True, False]
    log = service("job", "output", enough.id, "--all-attempts").stdout
    assert "--- attempt 2, run again later ---\ntry 2\n" in log
    assert service.when(too_few, "Suspended").attempt == 2


@sqlite_only
def test_a_timeout_counts_from_running_and_is_not_retried(service):
    service.publish(f"workflow Main {{ {WAIT_FOR('go')} }}")
    service.publish("workflow Quick { }")
    service.worker(slots=1)
    slow = start(service, "Main", "--timeout", 2.5, "--retries", 3)
    quick = start(service, "Quick", "--timeout", 1.5)
    failed = service.when(slow, "Failed", attempt=1)
    assert failed.exception == "It ran past its timeout of 2.5 s." and failed.ended_at - failed.started_at >= 2.5
    service.when(quick, "Completed")


@sqlite_only
def test_being_moved_wins_a_job_no_more_time(service):
    service.configure(FairShareSeconds=1)
    service.publish("workflow Main { while ($true) { Checkpoint-Workflow; Start-Sleep -m 20 } }")
    jobs = [service.queue(timeout=3.5), service.queue()]
    service.worker(slots=1)
    assert service.when(jobs[0], "Failed").attempt > 1


@sqlite_only
def test_a_bulk_resume_releases_no_approval_gate(service):
    service.publish("workflow Main { param($Gate) if ($Gate) { Suspend-Workflow } else { Get-Item go -EA Stop } }")
    service.worker()
    broken = [service.queue(), service.queue()]
    gated = service.queue(parameters={"Gate": True})
    for job in (*broken, gated):
        service.when(job, "Suspended")
    assert len(json.loads(service("job", "list", "--state", "suspended", "--runbook", "main", "--json").stdout)) == 3
    service.touch("go")
    assert "Left alone: 1 at Suspend-Workflow" in service("job", "resume", "--runbook", "Main").stderr
    for job in broken:
        service.when(job, "Completed")
    assert service.see(gated).state == "Suspended"


@sqlite_only
def test_a_job_can_be_waited_for_and_run_again(service):
    service.publish('param([string[]] $Names) "old $($Names.Count)"; exit 3')
    service.worker()
    assert service("job", "start", "Main", "-Names", '["a","b"]', "--wait", status=3).stdout == "old 2\n"
    service.publish('param([string[]] $Names) "new $Names"')
    again = service.jobs.find(service("job", "rerun", service.job.id).stdout.strip())
    assert service.texts(service.when(again, "Completed")) == ["new a b"]


@sqlite_only
@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ("Mian", "Did you mean"),
        ("Main", "Count"),
        ("Main -Count many", "Count"),
        ("Main -Count 1 -Colour red", "Colour"),
        ("Main -Count 1 --after 0123", "No job has the id"),
        ("Main -Count 1 --array 10001", "2 to 10,000"),
        ("Main -Count 1 --sequential", "Only an array job"),
        ("Main -Count 1 --retries 10", "0 to 9 retries"),
        ("Main -Count 1 --timeout nan", "A timeout is"),
    ],
)
def test_a_bad_request_is_refused_at_submission(service, arguments, complaint):
    service.publish("workflow Main { param([Parameter(Mandatory)] [int] $Count) }")
    assert complaint in service("job", "start", *arguments.split(), status=2).stderr
    assert service.job is None


@sqlite_only
def test_a_worker_purges_as_soon_as_the_settings_change(service):
    service.publish("'done'")
    service.worker()
    jobs = [service.when(service.queue(), "Completed") for _ in range(3)]
    service("config", "maxjobrecords=1")
    until(lambda: [job.id for job in service.jobs.newest_first()] == [jobs[-1].id])
    assert "1200" in service("config", "DrainTimeInSeconds=1201", status=2).stderr


@sqlite_only
def test_a_shell_completes_commands_runbooks_and_ids(service):
    service.publish("'done'", "Restart-Farm.ps1")
    job = service.queue("Restart-Farm")

    def complete(line):
        asking = {"_SMA_COMPLETE": "bash_complete", "COMP_WORDS": line, "COMP_CWORD": str(line.count(" "))}
        return [each.partition(",")[2] for each in service(env=service.environment | asking).stdout.split()]

    assert complete("sma wor") == ["worker"]
    assert complete("sma job start rest") == ["Restart-Farm"]
    assert complete(f"sma job stop {job.id[:2]}") == [job.id]


@pytest.mark.parametrize("command", ["wait", "output --follow"])
def test_a_wait_says_when_nothing_will_happen_by_itself(service, command):
    service.publish("workflow Main { if ($env:SMA_JOB_ARRAY_INDEX -eq 1) { throw 'broken' } }")
    array = service.queue(array_size=2)
    report = service.queue(after=[array])
    waiting = service.start("job", *command.split(), report.id)
    assert "No worker is running" in waiting.stderr.readline()
    service.worker()
    child = service.when(service.jobs.find(f"{array.id}:1"), "Suspended")
    assert f"It needs job {child.id}, which is Suspended. Main.ps1:1:" in waiting.stderr.readline()
    assert child.id in service.installation.workers.obstacle(service.see(array))
    assert f"sma job output {array.id}:0" in service("job", "output", array.id).stderr


@sqlite_only
def test_interrupting_a_wait_says_that_the_job_goes_on(service):
    service.publish("'begun'; Start-Sleep 3600")
    service.worker()
    waiting = service.start("job", "start", "Main", "--wait")
    assert waiting.stdout.readline() == "begun\n"
    waiting.send_signal(signal.SIGINT)
    assert f"sma job stop {service.job.id}" in service.finish(waiting, 130).stderr
    assert service.job.state == "Running"
