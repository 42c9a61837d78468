import json
import os
import subprocess
import sys

import pytest

from tests.cli.driver import job_id, posix_only

GREETING = """
workflow Main {
    param([Parameter(Mandatory)] [string] $Name, [int] $Times = 1, [switch] $Loud)
    Suspend-Workflow
    "$Name $($Times + 1) $Loud"
}
"""


def test_output_goes_to_stdout_and_the_rest_to_stderr(sma):
    runbook = "workflow Main { 'out'; Write-Host 'host'; Write-Warning 'careful'; Write-Error 'bad'; 'end' }"
    for done in (sma("run", sma.write(runbook)), sma("job", "output", sma.job.id[:8])):
        assert done.stdout == "out\nhost\nend\n"
        assert "WARNING: careful\n" in done.stderr and "bad" in done.stderr
    [listed] = json.loads(sma("job", "list", "--json").stdout)
    expected = {"RunbookName": "Main", "JobStatus": "Completed", "State": "Completed", "Reason": "", "ErrorCount": 1}
    assert listed.items() >= expected.items()


def test_a_plain_script_prints_its_messages_as_pwsh_does(sma):
    script = "'a'; Write-Warning 'w'; Write-Verbose 'v' -Verbose"
    assert sma("run", sma.write(script)).stdout == "a\nWARNING: w\nVERBOSE: v\n"
    done = sma("-c", script)
    assert (done.stdout, done.stderr) == ("a\n", "WARNING: w\nVERBOSE: v\n")


@pytest.mark.parametrize(
    ("script", "status", "state"),
    [
        ("exit 0", 0, "Completed"),
        ("exit 7", 7, "Failed"),
        ("throw 'boom'", 1, "Failed"),
        ("workflow Main { throw 'boom' }", 75, "Suspended"),
        ("workflow A { Start-Sleep 600 }; A -PSRunningTimeoutSec 1", 1, "Stopped"),
    ],
)
def test_run_and_wait_exit_with_the_jobs_ending(sma, script, status, state):
    done = sma("run", sma.write(script), status=status)
    assert (sma.job.id, sma.job.state) == (job_id(done.stderr), state)
    assert ("boom" in sma("job", "wait", sma.job.id, status=status).stderr) == ("boom" in script)


def test_an_exit_code_that_the_system_would_cut_to_zero_is_still_a_failure(sma):
    assert "Failed" in sma("run", sma.write("exit 256"), status=1).stderr


def test_parameters_are_bound_and_kept(sma):
    sma("run", sma.write(GREETING), "-Name", "$(throw) --c", "-Times:2", "-Loud", status=75)
    assert sma("job", "resume", sma.job.id).stdout == "$(throw) --c 3 True\n"


@pytest.mark.parametrize(
    ("runbook", "arguments", "complaint"),
    [
        ("'ran'\nif ($x {", [], "Main.ps1:2:"),
        ("workflow Main {\n  InlineScript { Checkpoint-Workflow }\n}", [], "Main.ps1:2:"),
        (GREETING, ["-Name", "a", "-Colour", "red"], "Colour"),
        (GREETING, ["-Name", "a", "-Times", "many"], "many"),
        (GREETING, [], "Name"),
        (GREETING, ["--workflow", "Other"], "Other"),
        (GREETING, ["--worklfow=Main"], "no option --worklfow"),
    ],
)
def test_bad_input_exits_2_and_creates_no_job(sma, runbook, arguments, complaint):
    done = sma("run", sma.write(runbook), *arguments, status=2)
    assert complaint in done.stderr
    assert (done.stdout, sma.job) == ("", None)


@pytest.mark.parametrize("arguments", [["run", "Missing.ps1"], ["run"], ["nonsense"], ["-c", "1", "job"], []])
def test_a_bad_command_line_exits_2(sma, arguments):
    assert sma(*arguments, status=2).stderr


@posix_only
def test_a_missing_mandatory_parameter_is_asked_for_on_a_terminal(sma):
    keyboard, terminal = os.openpty()
    os.write(keyboard, "Zoë\n".encode())
    assert "Name" in sma("run", sma.write(GREETING), stdin=terminal, status=75).stderr
    os.close(terminal), os.close(keyboard)
    assert sma("job", "resume", sma.job.id).stdout == "Zoë 2 False\n"


@posix_only
def test_progress_is_a_bar_on_a_terminal_and_nothing_elsewhere(sma):
    script = "Write-Progress -Activity Copying -Status 'half way' -PercentComplete 50"
    assert sma("-c", script).stderr == ""
    screen, terminal = os.openpty()
    sma("-c", script, stderr=terminal, env=sma.environment | {"TERM": "xterm"})
    assert os.read(screen, 1000) == b"\r\x1b[KCopying [############------------] 50% half way\r\x1b[K"
    os.close(terminal), os.close(screen)


def test_a_workflow_that_is_never_called_is_pointed_out(sma):
    name = sma.write("workflow Patch { 'patched' }\n'defined'")
    assert "--workflow Patch" in sma("run", name).stderr
    assert sma("run", name, "--workflow", "Patch").stdout == "patched\n"


def test_a_closed_pipe_does_not_lose_the_job(sma):
    process = sma.start("run", sma.write("workflow Main { 1..30000; Checkpoint-Workflow; 'end' }"))
    assert process.stdout.readline() == "1\n"
    process.stdout.close()
    process.stderr.close()
    assert process.wait() == 0
    assert sma.output() == "".join(f"{number}\n" for number in range(1, 30001)) + "end\n"


def test_a_command_has_no_job(sma):
    assert "no job to resume" in sma("-c", "workflow A { Checkpoint-Workflow; Suspend-Workflow }; A", status=1).stderr
    assert "boom" in sma("-c", "throw 'boom'", status=1).stderr
    assert "No job has the id" in sma("-c", "Stop-SmaJob -Id 0", status=1).stderr
    assert sma("-c", "Write-Error 'earlier'; 1").stdout == "1\n"
    assert sma("-c", "workflow A { 'entry' }").stdout == "entry\n"
    assert "<command>:1:" in sma("-c", "$x =", status=2).stderr
    assert sma("-c", "1 + 1; exit 3", status=3).stdout == "2\n"
    assert sma.job is None


@pytest.mark.parametrize(("arguments", "also_unwanted"), [(["-c", "1"], {"sqlite3"}), (["run", "Main.ps1"], set())])
def test_start_up_imports_no_heavy_library(sma, arguments, also_unwanted):
    sma.write("'hello'")
    command = [sys.executable, "-X", "importtime", "-m", "smaflow", *arguments]
    log = subprocess.run(
        command, env=sma.environment, cwd=sma.folder, capture_output=True, text=True, check=True
    ).stderr
    imported = {line.rpartition("|")[2].strip() for line in log.splitlines()}
    assert "click" in imported
    assert not imported & {"sqlalchemy", "alembic", "pydantic", "rich", *also_unwanted}


def test_another_kind_of_database_is_refused_clearly(sma):
    elsewhere = sma.environment | {"SMA_DATABASE_URL": "mysql://sma@db.example/sma"}
    done = sma("run", sma.write("'ran'"), env=elsewhere, status=2)
    assert (done.stdout, "not supported" in done.stderr) == ("", True)
