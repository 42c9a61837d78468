"""How workers share their slots: deployments, pins, limits, fair share, and parents that wait."""

import json

from tests.cli.driver import until
from tests.databases import sqlite_only
from tests.service.driver import WAIT_FOR

COUNTING = "workflow Long { do { $i++; $i; Checkpoint-Workflow; Start-Sleep -m 10 } until (Test-Path go) }"


def test_only_deployed_workers_serve_and_a_change_disturbs_no_running_job(service):
    service.publish(f"workflow Main {{ {WAIT_FOR('go')} }}")
    service("worker", "deploy", "A")
    service.worker("a"), service.worker("b")
    first = service.when(service.queue(), "Running", worker="a")
    assert service("worker", "deploy", "b", "c").stdout == "b\nc\n"
    second = service.when(service.queue(), "Running", worker="b")
    listed = service("worker", "list", "--json").stdout
    assert [(each["Name"], each["State"], each["Jobs"]) for each in json.loads(listed)] == [
        ("a", "Undeployed", 1),
        ("b", "Serving", 1),
    ]
    pinned = service.queue(worker="A")
    assert "Its worker, a, is outside the deployment" in service.see(pinned).explanation
    service.touch("go")
    assert [service.when(job, "Completed").attempt for job in (first, second)] == [1, 1]
    service("worker", "deploy", "--any")
    service.when(pinned, "Completed", worker="a")


def test_a_concurrency_limit_holds_across_workers(service):
    text = "Add-Content log 1; Start-Sleep -m 20; Add-Content log '-1'"
    service.publish(f"workflow Main {{ {text} }}", concurrency=2)
    for name in "abc":
        service.worker(name, ready=False)
    until(lambda: len(service.installation.workers.all()) == 3)
    service.when(service.queue(array_size=40), "Completed")
    at_once = [sum(map(int, service.lines("log")[: place + 1])) for place in range(80)]
    assert max(at_once) <= 2


def test_a_job_gives_up_its_slot_only_while_another_waits_and_loses_nothing(service):
    service.configure(FairShareSeconds=1)
    service.publish(COUNTING)
    service.publish(f"workflow Short {{ {WAIT_FOR('done')} }}")
    service.worker(slots=1)
    long = service.queue("Long")
    until(lambda: (seen := service.see(long)).started_at and seen.read_at > seen.started_at + 2.5)
    assert service.see(long).attempt == 1
    short = service.when(service.queue("Short"), "Running")
    evicted = service.see(long)
    assert (evicted.state, evicted.status) == ("Queued", "Running")
    assert evicted.explanation.startswith("Running, waiting for resources")
    service.touch("done"), service.touch("go")
    service.when(short, "Completed")
    numbers = service.texts(service.when(long, "Completed", attempt=2))
    assert numbers == [str(number + 1) for number in range(len(numbers))]
    assert not any(record.superseded for record in service.jobs.output(long, superseded=True))


@sqlite_only
def test_a_job_that_holds_what_no_resume_could_rebuild_keeps_its_slot(service):
    service.configure(FairShareSeconds=1)
    service.publish(f"workflow Side {{ 1 }}\n{COUNTING}\n$side = Side -AsJob; Long")
    service.publish("workflow Short { }")
    service.worker(slots=1)
    long, short = service.queue(), service.queue("Short")
    until(lambda: (seen := service.see(long)).started_at and seen.read_at > seen.started_at + 3.5)
    assert service.see(short).explanation == "Waiting for a free slot."
    service.touch("go")
    assert service.when(long, "Completed").attempt == 1


def test_parents_that_wait_for_their_children_do_not_deadlock_a_full_worker(service):
    service.publish(
        """workflow Main {
            param([int] $Depth = 3)
            if ($Depth) {
                $id = Start-SmaRunbook -Name Main -Parameters @{ Depth = $Depth - 1 }
                while ((Get-SmaJob -Id $id).JobStatus -ne 'Completed') { Start-Sleep -m 20 }
            }
        }"""
    )
    parents = service.queue(array_size=4)
    service.worker(slots=2)
    service.when(parents, "Completed")
    assert [job.attempt for job in service.jobs.newest_first()] == [1] * 16 + [0]
