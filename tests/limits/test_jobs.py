"""A job that meets a limit suspends with the reason. It keeps its last checkpoint, and can be repaired and resumed."""

import re

import pytest

from interpreter.commands.functions import MAX_CALL_DEPTH
from interpreter.limits import MAX_ARRAY_LENGTH
from interpreter.snapshot import MAX_CHECKPOINT_BYTES
from interpreter.workflow.calling import MAX_WORKFLOW_DEPTH
from interpreter.workflow.scheduler import MAX_BRANCHES
from runtime.job_host import MAX_RECORD_LENGTH
from runtime.jobs.moves import MAX_REASON_LENGTH
from tests.databases import sqlite_only
from tests.harness import MemoryHost, attempt, link_text

RUNBOOK = """workflow Main {{
    $n = {}; 'before'; Checkpoint-Workflow
    {}
    'after'
}}
workflow Down($n) {{ if ($n -gt 1) {{ Down ($n - 1) }} }}
workflow Wide($n) {{ foreach -parallel ($i in 1..($n / 2)) {{ parallel {{ Start-Sleep 99; Start-Sleep 99 }} }} }}
"""
DEEP = "InlineScript { function f($n) { if ($n -gt 1) { f ($n - 1) } }; f $using:n }"
LARGE = "try { $a = 'x' * $n; Checkpoint-Workflow } catch { 'no catch may see it' }"

# What goes past the limit, the statement, what its refusal says, and a repair. Cheap ones are as large as can be.
PAST = {
    "calls": (MAX_CALL_DEPTH + 1, DEEP, "ps1:3:.*call depth overflow", MAX_CALL_DEPTH - 2),
    "workflows": (MAX_WORKFLOW_DEPTH, "Down $n", "ps1:6:.*1,000 deep. Use a loop", MAX_WORKFLOW_DEPTH - 1),
    "checkpoint": (MAX_CHECKPOINT_BYTES + 1, LARGE, "ps1:3:.*not taken.*512 MiB. Keep large data in files", 1),
    "record": (MAX_RECORD_LENGTH, "Write-Warning ('x' * $n)", "ps1:3:.*one record is 134,217,728. Write it to", 1),
    "loop": (MAX_ARRAY_LENGTH + 1, "foreach ($i in 1..$n) { Checkpoint-Workflow }", "ps1:3:.*count with 'for'", 1),
}


def check_suspended(driver, job, refusal):
    assert (job.state, job.checkpoint) == ("Suspended", 1)
    assert re.search(refusal, job.exception), job.exception
    assert len(driver.jobs.load(job).chunks) == 1


def check_completed(driver, job):
    assert job.state == "Completed"
    assert [text for text in driver.texts(job) if text != "x"] == ["before", "after"]


@pytest.mark.parametrize(("size", "statement", "refusal", "repair"), PAST.values(), ids=PAST)
def test_in_a_terminal(sma, size, statement, refusal, repair):
    shown = sma.run(RUNBOOK.format(size, statement), status=75)
    assert shown.stdout == "before\n"
    assert sma.job.exception in shown.stderr
    check_suspended(sma, sma.job, refusal)
    sma("job", "resume", sma.job.id, "--set", f"n={repair}")
    check_completed(sma, sma.job)


@sqlite_only
def test_on_a_worker(service):
    worker = service.worker(slots=1)
    for size, statement, refusal, repair in PAST.values():
        service.publish(RUNBOOK.format(size, statement))
        job = service.when(service.queue(), "Suspended")
        check_suspended(service, job, refusal)
        service.host.resume(job, None, {"n": str(repair)})
        check_completed(service, service.when(job, "Completed"))
    worker.drain()


def test_branches(sma):
    sma.run(RUNBOOK.format(MAX_BRANCHES, "Wide $n"), status=75)
    check_suspended(sma, sma.job, "ps1:7:.*More than 100,000 parallel branches.*-ThrottleLimit")


def test_recursion_through_branches_ends_them_all(sma):
    script = "workflow Main { foreach -parallel -ThrottleLimit 1 ($i in 1, 2) { Main } }"
    assert sma.run(script, status=75).stderr.count("call depth overflow") <= 2


@sqlite_only
def test_the_memory_of_a_job_on_a_worker(service):
    service.configure(JobMemoryLimitInMB=150)
    service.publish(RUNBOOK.format(200 << 20, "$a = 'x' * $n; Start-Sleep ($n / 1MB)"))
    service.worker(slots=1)
    job = service.when(service.queue(), "Suspended")
    check_suspended(service, job, "more than 150 MB of memory.*JobMemoryLimitInMB")
    service.host.resume(job, None, {"n": "1"})
    check_completed(service, service.when(job, "Completed"))


def test_a_checkpoint_that_memory_cannot_hold_is_not_caught(tmp_path):
    class Short(MemoryHost):
        def checkpoint(self, snapshot, suspending):
            if self.chunks:
                raise MemoryError
            return super().checkpoint(snapshot, suspending)

    host = Short()
    outcome = attempt(link_text(RUNBOOK.format(1, LARGE) + "Main", tmp_path), host, tmp_path)
    assert "The checkpoint was not taken. There is not enough memory" in outcome.reason
    assert host.text(stdout=True) == "before\n"


def test_an_error_that_is_too_long_is_cut(sma):
    sma.run(f"throw ('x' * {MAX_RECORD_LENGTH})", status=1)
    assert sma.output().endswith(f"and the limit for one record is {MAX_RECORD_LENGTH:,})\n")
    assert len(sma.job.exception) == MAX_REASON_LENGTH


def test_a_graph_of_any_depth_is_kept(sma):
    script = """workflow Main {
        $chain = $null
        foreach ($i in 1..10000) { $chain = @{ Next = [pscustomobject]@{ In = ,$chain } } }
        Suspend-Workflow
        for ($depth = 0; $chain; $depth++) { $chain = $chain.Next.In[0] }
        $depth
    }"""
    sma.run(script, status=75)
    assert sma("job", "resume", sma.job.id).stdout == "10000\n"


def test_nul_characters_are_kept_in_parameters_checkpoints_and_output(service):
    service.publish('workflow Main($Text) { Checkpoint-Workflow; Suspend-Workflow; $Text; throw "c`0d" }')
    service.worker(slots=1)
    job = service.when(service.queue("Main", {"Text": "a\0b"}), "Suspended")
    service.host.resume(job)
    job = service.when(job, "Suspended", attempt=2)
    assert service.texts(job)[0] == "a\0b"
    assert job.exception.endswith("c\\0d")
