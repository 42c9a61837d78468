"""Background jobs beside the job that started them: its gate, its secrets, its checkpoints and its end."""

import pytest

from interpreter.host import Abort, Effect, Ending
from tests.cli.driver import home, migrated_home, sma  # noqa: F401
from tests.harness import MemoryHost, attempt, link_text, run

STARTS = {
    "script block": "$job = Start-Job -Name Side { %s }",
    "thread": "$job = Start-ThreadJob -Name Side { %s }",
    "workflow": "workflow Work { %s }; $job = Work -AsJob -JobName Side",
}
each_kind = pytest.mark.parametrize("start", STARTS.values(), ids=STARTS)


class ClosedGate(MemoryHost):
    def admit(self, effect, target):
        raise Abort("The lease has lapsed.")


@each_kind
def test_effects_pass_the_outer_gate(start, tmp_path):
    host = MemoryHost()
    attempt(link_text(start % "Set-Content made.txt 1" + "; $null = Wait-Job $job", tmp_path), host, tmp_path)
    assert (Effect.FILE, str(tmp_path / "made.txt")) in host.effects


@each_kind
def test_a_closed_gate_ends_the_outer_job_too(start, tmp_path):
    runbook = link_text(start % "Set-Content made.txt 1" + "; Wait-Job $job; Start-Sleep 60", tmp_path)
    with pytest.raises(Abort, match="lease"):
        attempt(runbook, ClosedGate(), tmp_path)
    assert not (tmp_path / "made.txt").exists()


@pytest.mark.parametrize("kind", ["script block", "thread"])
def test_a_script_that_ends_first_stops_the_job_and_says_so(kind):
    result = run("$WarningPreference = 'Continue'; " + STARTS[kind] % "while ($true) { }")
    assert "The background job 'Side' was still" in result.stdout + result.stderr


def test_a_suspended_job_is_named_at_the_end():
    assert "'Side' was still suspended" in run(STARTS["workflow"] % "Suspend-Workflow" + "; Wait-Job $job").stderr


@each_kind
def test_a_finished_job_gives_no_warning(start):
    assert run(start % "1" + "; Receive-Job $job -Wait") == ("1\n", "")


@each_kind
def test_a_spinning_job_can_be_stopped(start):
    assert run(start % "while ($true) { }" + "; (Stop-Job $job -PassThru).State") == ("Stopped\n", "")


@each_kind
def test_a_job_reads_assets_and_its_secrets_are_masked_outside(start, sma):  # noqa: F811
    sma("Set-SmaVariable", "-Name", "Token", "-Value", "hunter22", "-Encrypted")
    work = '$token = Get-AutomationVariable -Name Token; "$token has $($token.Length)"'
    assert sma("-c", start % work + "; Receive-Job $job -Wait").stdout == "*** has 8\n"


@pytest.mark.parametrize("use", ["$job.State", "Wait-Job $job", "Receive-Job -Name Side", "Get-Job -Id 1"])
def test_after_a_resume_a_job_object_says_that_it_is_lost(use, tmp_path):
    runbook = link_text(f"workflow Main {{ $job = Start-Job -Name Side {{ 1 }}; Suspend-Workflow; {use} }}", tmp_path)
    host = MemoryHost()
    assert attempt(runbook, host, tmp_path).ending is Ending.SUSPENDED
    outcome = attempt(runbook, host, tmp_path)
    assert outcome.ending is Ending.FAULTED
    assert "'Side' and its output are gone" in outcome.reason


def test_after_a_resume_get_job_lists_only_live_jobs_and_ids_go_on():
    result = run(
        "workflow Main { $old = Start-Job -Name Old { }; Suspend-Workflow\n"
        "$new = Start-Job { } | Wait-Job; (Get-Job).Id }"
    )
    assert result.stdout == "<suspended>\n3\n"
    assert "'Old' and its output were lost" in result.stderr


def test_a_workflow_job_takes_no_checkpoint_of_the_outer_job(tmp_path):
    host = MemoryHost()
    script = STARTS["workflow"] % "1; Checkpoint-Workflow; 2" + "; Receive-Job $job -Wait"
    assert attempt(link_text(script, tmp_path), host, tmp_path).ending is Ending.COMPLETED
    assert (host.text(stdout=True), host.chunks) == ("1\n2\n", [])


def test_thread_jobs_keep_to_their_limit():
    script = """
    $jobs = 1..4 | ForEach-Object { Start-ThreadJob -ThrottleLimit 2 { Start-Sleep 60 } }
    while (@(Get-Job -State Running).Count -lt 2) { Start-Sleep -Milliseconds 5 }
    "$($jobs.State)"
    $jobs | Remove-Job -Force
    """
    assert run(script) == ("Running Running NotStarted NotStarted\n", "")
