"""Each JobStatus of SMA's API, and each event that leads to one, as Get-SmaJob shows it."""

import os
import signal

from cmdlets import CATALOG
from grammar.decoding import make_source
from interpreter.execution import Execution
from interpreter.linking import link
from interpreter.values.tables import Hashtable
from runtime.hosting import NoScreen, ServiceHost
from tests.cli.driver import until
from tests.databases import sqlite_only
from tests.service.driver import WAIT_FOR

pytestmark = sqlite_only


def run(service, text):
    """In this process, since some statuses are asked for many times."""
    written, screen = [], NoScreen()
    screen.write = lambda stream, text: written.append(text)
    host = ServiceHost(service.installation, screen)
    Execution(link(make_source("look", text), CATALOG), host, CATALOG, str(service.folder)).start(Hashtable())
    return "".join(written).strip()


def look(service, job, name="JobStatus"):
    return run(service, f"(Get-SmaJob -Id '{job.id}').{name}")


def reach(service, job, status):
    until(lambda: look(service, job) == status)


def ask(service, verb, job):
    assert run(service, f"{verb}-SmaJob -Id '{job.id}'") == ""


def test_new_then_activating(service):
    service.publish("1")
    job = service.queue()
    assert look(service, job) == "New"
    assert "No worker is running" in look(service, job, "StatusDetails")
    # A worker passes through this state within one transaction, so it is set by hand.
    database = service.installation.database
    with database:
        database.write("save_job", job._replace(state="Starting")._asdict())
    assert look(service, job) == "Activating"


def test_running_suspending_suspended_resuming_completed(service):
    service.publish(f"workflow Main {{ 'once'; {WAIT_FOR('go')}; Checkpoint-Workflow; 'after' }}")
    worker, job = service.worker(), service.queue()
    reach(service, job, "Running")
    ask(service, "Suspend", job)
    assert look(service, job) == "Suspending"
    service.touch("go")
    reach(service, job, "Suspended")
    assert look(service, job, "JobException") == ""
    worker.drain()
    ask(service, "Resume", job)
    assert look(service, job) == "Resuming"
    service.worker()
    reach(service, job, "Completed")
    assert service.texts(job) == ["once", "after"]
    for verb in ("Suspend", "Resume", "Stop"):
        assert "is Completed" in run(service, f"{verb}-SmaJob -Id '{job.id}'")


def test_suspending_completes_if_no_checkpoint_follows_and_stopping_stops(service):
    service.publish(f"workflow Main {{ InlineScript {{ $PID }}; {WAIT_FOR('go')} }}")
    service.worker()
    suspending, stopping = service.queue(), service.queue()
    [pid], _ = until(lambda: service.texts(stopping)), until(lambda: service.texts(suspending))
    ask(service, "Suspend", suspending)
    os.kill(int(pid), signal.SIGSTOP)
    ask(service, "Stop", stopping)
    assert look(service, stopping) in ("Stopping", "Stopped")
    reach(service, stopping, "Stopped")
    assert "Stopping" in [event.state for event in service.jobs.history(stopping)]
    service.touch("go")
    reach(service, suspending, "Completed")


def test_what_errors_and_exceptions_lead_to(service):
    endings = {
        "workflow A { Write-Error 'oops'; Write-Warning 'hm'; 'on' }": "Completed 1 1 False",
        "workflow B { throw 'oops' }": "Suspended 1 0 True",
        "workflow C { $ErrorActionPreference = 'Stop'; Write-Error 'oops' }": "Suspended 1 0 True",
        "workflow D { $WarningPreference = 'Stop'; Write-Warning 'oops' }": "Suspended 1 1 True",
        "workflow E { Suspend-Workflow }": "Suspended 0 0 False",
        "throw 'oops'": "Failed 1 0 True",
    }
    jobs = [service.queue(service.publish(text).name) for text in endings]
    service.worker()
    until(lambda: all(service.see(job).at_rest for job in jobs))
    facts = "$($_.JobStatus) $($_.ErrorCount) $($_.WarningCount) $($_.JobException -like '*oops*')"
    assert run(service, f'Get-SmaJob | ForEach-Object {{ "{facts}" }}').splitlines()[::-1] == list(endings.values())
    assert {service.see(job).attempt for job in jobs} == {1}  # Nothing is retried unasked.
    ask(service, "Stop", jobs[1])
    assert look(service, jobs[1]) == "Stopped"


def test_the_job_of_a_crashed_worker_stays_running_and_goes_on_from_its_checkpoint(service):
    service.publish(f"workflow Main {{ 'once'; Checkpoint-Workflow; {WAIT_FOR('go')}; 'after' }}")
    worker, job = service.worker(), service.queue()
    service.when(job, "Running", checkpoint=1)
    worker.kill()
    service.when(job, "Queued")
    assert look(service, job) == "Running"
    assert "No worker is running" in look(service, job, "StatusDetails")
    service.touch("go")
    service.worker()
    reach(service, job, "Completed")
    assert service.texts(job) == ["once", "after"]


def test_a_job_waits_for_its_pinned_worker_where_sma_fails_it(service):
    service.publish("1", pinned_to="w2")
    service.worker("w1")
    job = service.queue()
    assert (look(service, job), look(service, job, "StatusDetails")) == ("New", "Its worker, w2, is not running.")
    service.worker("w2")
    reach(service, job, "Completed")


def test_an_evicted_job_is_running_and_waiting_for_resources(service):
    service.configure(FairShareSeconds=1)
    service.publish("workflow Main { while ($true) { Start-Sleep -Milliseconds 50; Checkpoint-Workflow } }")
    service.publish(WAIT_FOR("never"), "Other.ps1")
    service.worker(slots=1)
    job = service.when(service.queue(), "Running")
    service.when(service.queue("Other"), "Running")
    assert (look(service, job), look(service, job, "StatusDetails")) == ("Running", "Running, waiting for resources")
