"""Requests, signals and crashes, against real processes."""

import os
import random
import signal
import sys
import time

import psutil
import pytest

from tests.cli.driver import posix_only, until

HOLD = "Add-Content held.txt 'x'; while (-not (Test-Path go)) { Start-Sleep -Milliseconds 5 }"
TWO_STEPS = f"workflow Main {{ 'one'; Checkpoint-Workflow; {HOLD}; 'two'; Checkpoint-Workflow; 'three' }}"

PROGRAM = """
import os, time
with open("held.txt", "a") as file:
    print(os.getpid(), file=file)
while not os.path.exists("go"):
    time.sleep(0.005)
print("program finished")
"""
CALLS_A_PROGRAM = f"workflow Main {{ 'one'; Checkpoint-Workflow; & '{sys.executable}' program.py; Persist; 'end' }}"


def hold(sma, *arguments, **options):
    """Start `sma`, and return once its runbook is waiting for the file `go`."""
    before = len(sma.lines("held.txt"))
    process = sma.start(*arguments, **options)
    until(lambda: len(sma.lines("held.txt")) > before or process.poll() is not None)
    assert process.poll() is None, process.communicate()
    return process


def kill(process):
    with process:
        process.kill()


def test_a_suspend_request_shows_and_lands_at_the_next_checkpoint(sma):
    process = hold(sma, "run", sma.write(TWO_STEPS))
    sma("job", "suspend", sma.job.id)
    assert sma.job.status == "Suspending"
    sma.write("", "go")
    assert sma.finish(process, 75).stdout == "one\ntwo\n"
    assert "on request" in sma.job.reason
    assert sma("job", "resume", sma.job.id).stdout == "three\n"


def test_with_no_checkpoint_ahead_a_suspending_job_completes(sma):
    process = hold(sma, "run", sma.write(f"workflow Main {{ {HOLD}; 'end' }}"))
    sma("Suspend-SmaJob", "-Id", sma.job.id)
    assert sma.job.status == "Suspending"
    sma.write("", "go")
    assert (sma.finish(process).stdout, sma.job.state) == ("end\n", "Completed")


def test_a_stop_ends_a_spinning_job_and_cannot_be_caught(sma):
    runbook = (
        "workflow Main { try { Add-Content held.txt 'x'; while ($true) { } } catch { 'caught' } finally { 'finally' } }"
    )
    process = hold(sma, "run", sma.write(runbook))
    sma("job", "stop", sma.job.id)
    assert (sma.finish(process, 1).stdout, sma.job.state) == ("", "Stopped")


def test_the_reason_names_the_branch_that_a_checkpoint_waits_for(sma):
    runbook = (
        f"workflow Main {{ parallel {{\nInlineScript {{ {HOLD} }}\nsequence {{ 'quick'; Checkpoint-Workflow }}\n}} }}"
    )
    process = hold(sma, "run", sma.write(runbook))
    assert "at line 2" in until(lambda: sma.job.explanation)
    sma.write("", "go")
    sma.finish(process)


@posix_only
def test_the_first_ctrl_c_lets_a_program_finish_and_suspends_at_the_next_checkpoint(sma):
    sma.write(PROGRAM, "program.py")
    process = hold(sma, "run", sma.write(CALLS_A_PROGRAM), process_group=0)
    os.killpg(process.pid, signal.SIGINT)  # A terminal signals the whole group.
    until(lambda: sma.job.state == "Suspending")
    sma.write("", "go")
    done = sma.finish(process, 75)
    assert done.stdout == "one\nprogram finished\n"
    assert f"sma job resume {sma.job.id}" in done.stderr
    assert sma("job", "resume", sma.job.id).stdout == "end\n"


@posix_only
@pytest.mark.parametrize("signals", [("SIGINT", "SIGINT"), ("SIGTERM",)])
def test_leaving_at_once_kills_the_program_and_the_job_resumes_before_it(sma, signals):
    sma.write(PROGRAM, "program.py")
    process = hold(sma, "run", sma.write(CALLS_A_PROGRAM))
    program = psutil.Process(int(sma.lines("held.txt")[0]))
    for name in signals:
        process.send_signal(signal.Signals[name])
        until(lambda: sma.job.state != "Running")
    assert (sma.finish(process, 75).stdout, sma.job.state) == ("one\n", "Suspended")
    until(lambda: not program.is_running() or program.status() == psutil.STATUS_ZOMBIE)
    sma.write("", "go")
    assert sma("job", "resume", sma.job.id).stdout == "program finished\nend\n"


@posix_only
def test_ctrl_c_reaches_a_job_that_a_cmdlet_resumed(sma):
    sma("run", sma.write(TWO_STEPS.replace("'one'; Checkpoint", "Suspend")), status=75)
    process = hold(sma, "Resume-SmaJob", "-Id", sma.job.id)
    process.send_signal(signal.SIGINT)
    until(lambda: sma.job.state == "Suspending")
    sma.write("", "go")
    assert (sma.finish(process, 75).stdout, sma.job.state) == ("two\n", "Suspended")


@posix_only
def test_ctrl_c_ends_a_command_that_has_no_job(sma):
    process = hold(sma, "-c", HOLD)
    process.send_signal(signal.SIGINT)
    assert sma.finish(process, 130).stderr == ""


def test_a_resume_is_refused_while_the_owner_lives_and_takes_over_once_it_is_killed(sma):
    process = hold(sma, "run", sma.write(TWO_STEPS), env=sma.environment | {"SMA_LEASE_SECONDS": "3600"})
    job = sma.job.id
    assert f"(process {process.pid}), is alive" in sma("job", "resume", job, status=2).stderr
    kill(process)
    sma.write("", "go")
    assert sma("job", "resume", job).stdout == "two\nthree\n"


def test_a_repair_survives_a_crash_before_the_next_checkpoint(sma):
    sma("run", sma.write(f"workflow Main {{ $server = 'wrong'; Suspend-Workflow; {HOLD}; $server }}"), status=75)
    kill(hold(sma, "job", "resume", sma.job.id, "--set", "server=right"))
    sma.write("", "go")
    assert sma("job", "resume", sma.job.id).stdout == "right\n"


PAUSED = f"""workflow Main {{
    Checkpoint-Workflow
    InlineScript {{ {HOLD}; Add-Content ledger.txt $PID }}
}}"""


def pause_past_the_lease(sma):
    process = hold(sma, "run", sma.write(PAUSED), env=sma.environment | {"SMA_LEASE_SECONDS": "0.4"})
    with sma.jobs.database:  # So that it is not paused holding SQLite's one write lock.
        process.send_signal(signal.SIGSTOP)
        until(lambda: psutil.Process(process.pid).status() == psutil.STATUS_STOPPED)
    until(lambda: sma.job.lease_lapsed)
    sma.write("", "go")
    return process


@posix_only
def test_an_owner_paused_past_its_lease_starts_no_further_effect(sma):
    stale = pause_past_the_lease(sma)
    successor = sma.start("job", "resume", sma.job.id)
    sma.finish(successor)
    stale.send_signal(signal.SIGCONT)
    assert "taken from it" in sma.finish(stale, 75).stderr
    assert (sma.lines("ledger.txt"), sma.job.state) == ([str(successor.pid)], "Completed")


@posix_only
def test_a_paused_owner_that_nobody_replaced_wins_its_lease_back(sma):
    owner = pause_past_the_lease(sma)
    owner.send_signal(signal.SIGCONT)
    sma.finish(owner)
    assert (sma.lines("ledger.txt"), sma.job.attempt) == ([str(owner.pid)], 1)


LOOP = """workflow Main {
    param([int] $Rounds)
    $total = 0
    foreach ($round in 1..$Rounds) {
        for ($part = 0; $part -lt 4; $part++) {
            $step = ($round - 1) * 4 + $part
            try {
                Add-Content ledger.txt $step
                $total += $step
                "step $step total $total"
            }
            finally { Checkpoint-Workflow }
        }
    }
    "sum $total"
}"""


def test_fifty_kills_repeat_no_checkpointed_step_and_lose_none(sma):
    """The ledger is the judge. A step that follows another proves that the other's checkpoint was committed,
    so only the very last step of a killed process may run again, and only as the first of the next process.
    Whether it does must agree with the number of checkpoints that the store had at the kill."""
    chance, rounds = random.Random(2027), 750
    command, lives, seen = ["run", sma.write(LOOP), "-Rounds", rounds], [], 0
    committed = [0]
    ledger = sma.folder / "ledger.txt"
    ledger.touch()
    for _ in range(50):
        process = sma.start(*command)
        target = ledger.stat().st_size + chance.randrange(1, 60)
        until(lambda: ledger.stat().st_size >= target or process.poll() is not None)  # noqa: B023
        moment = time.perf_counter() + chance.uniform(0, 0.001)
        while time.perf_counter() < moment:
            pass
        assert process.poll() is None, process.communicate()
        kill(process)
        steps = sma.lines("ledger.txt")
        lives.append(list(map(int, steps[seen:])))
        committed.append(sma.job.checkpoint)
        command, seen = ["job", "resume", sma.job.id], len(steps)
    sma(*command)
    lives.append(list(map(int, sma.lines("ledger.txt")[seen:])))

    assert [life[0] for life in lives] == committed
    last = -1
    for life in lives:
        assert life[0] in (last, last + 1)
        assert life == list(range(life[0], life[0] + len(life)))
        last = life[-1]
    assert last == rounds * 4 - 1
    disturbed = sma("job", "output", sma.job.id).stdout
    assert disturbed == sma("run", "Main.ps1", "-Rounds", rounds).stdout
