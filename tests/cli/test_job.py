import json

import pytest

GATED = """workflow Main {
    $server = 'web01'
    [int] $port = 80
    'before'
    Suspend-Workflow -Label 'Approval'
    "$server $($port + 1)"
}
"""

FLAKY = """workflow Main {
    'one'
    Checkpoint-Workflow
    'two'
    if (-not (Test-Path mended)) { throw 'broken' }
    'three'
}
"""


def test_show_gives_the_reason_the_line_and_the_variables(sma):
    sma("run", sma.write(FLAKY.replace("'one'", "$servers = 'web01'")), status=75)
    shown = sma.show()
    assert "broken" in shown["Reason"] and "Main.ps1:5" in shown["Reason"]
    assert [position["Line"] for position in shown["ResumesAt"]] == [3]
    assert "web01" in shown["Variables"]["servers"]
    text = sma("job", "show", sma.job.id).stdout
    assert all(part in text for part in ("Suspended", "broken", "Main.ps1:3: Checkpoint-Workflow", "$servers", "web01"))


def test_list_is_newest_first(sma):
    assert json.loads(sma("job", "list", "--json").stdout) == []
    sma("run", sma.write("1", "First.ps1"))
    sma("run", sma.write('throw "two`nlines"', "Second.ps1"), status=1)
    assert [job["RunbookName"] for job in json.loads(sma("job", "list", "--json").stdout)] == ["Second", "First"]
    sma("job", "list", "--limit", 10**20, status=2)
    rows = sma("job", "list").stdout.splitlines()
    assert [row.split()[1:3] for row in rows] == [["RUNBOOK", "STATE"], ["Second", "Failed"], ["First", "Completed"]]


def test_output_shows_each_record_once_and_keeps_the_rest(sma):
    sma("run", sma.write(FLAKY), status=75)
    assert (sma("job", "output", sma.job.id).stdout, sma.job.errors) == ("one\ntwo\n", 1)
    sma.write("", "mended")
    assert sma("job", "resume", sma.job.id).stdout == "two\nthree\n"
    assert (sma("job", "output", sma.job.id).stdout, sma.job.errors) == ("one\ntwo\nthree\n", 0)
    assert sma("job", "output", sma.job.id, "--all-attempts").stdout == (
        "--- attempt 1 ---\none\n--- attempt 1, run again later ---\ntwo\n--- attempt 2 ---\ntwo\nthree\n"
    )


def test_a_job_resumes_on_the_sources_and_in_the_folder_that_it_started_with(sma):
    sma.write("workflow Child { Suspend-Workflow; 'old child'; Set-Content here.txt 'x' }", "Child.ps1")
    sma("run", sma.write("workflow Main { Child; 'old parent' }"), status=75)
    sma.write("workflow Child { 'new child' }", "Child.ps1")
    (sma.folder / "Main.ps1").unlink()
    assert sma("job", "resume", sma.job.id, cwd=sma.home).stdout == "old child\nold parent\n"
    assert sma.lines("here.txt") == ["x"]


def test_with_no_checkpoint_a_resume_starts_from_the_top_with_the_same_arguments(sma):
    runbook = "workflow Main { param([int] $N) $N + 1; if (-not (Test-Path mended)) { throw 'broken' } }"
    sma("run", sma.write(runbook), "-N", "41", status=75)
    sma.write("", "mended")
    assert sma("job", "resume", sma.job.id).stdout == sma.output() == "42\n"


def test_a_repair_and_a_note_are_applied_and_recorded(sma):
    sma("run", sma.write(GATED), status=75)
    orders = ["--label", "Approval", "--set", "Server=web=02", "--set", "$port=443", "--note", "Change 1042"]
    assert sma("job", "resume", sma.job.id, *orders).stdout == "web=02 444\n"
    events = [(event["Kind"], event["Text"]) for event in sma.show()["History"] if event["Kind"] != "state"]
    assert events == [
        ("repair", "$Server was given a new value."),
        ("repair", "$port was given a new value."),
        ("note", "Change 1042"),
    ]


def test_a_refused_request_changes_nothing(sma):
    sma("run", sma.write(GATED), status=75)
    job, before = sma.job.id, sma.show()
    for arguments, complaint in [
        (["resume", job, "--label", "Other", "--note", "lost"], "Other"),
        (["resume", job, "--set", "nobody=1"], "nobody"),
        (["resume", job, "--set", "port=many"], "many"),
        (["resume", job, "--set", "port"], "Name=value"),
        (["suspend", job], "is Suspended"),
        (["stop", "0000-no-such-job"], "No job has the id"),
    ]:
        assert complaint in sma("job", *arguments, status=2).stderr
    assert sma.show() == before


def test_a_stopped_job_is_final(sma):
    sma("run", sma.write(GATED), status=75)
    assert "is Stopped" in sma("job", "stop", sma.job.id).stderr
    assert "is Stopped" in sma("job", "resume", sma.job.id, status=2).stderr
    assert sma("job", "wait", sma.job.id, status=1).stdout == ""


@pytest.mark.parametrize("fault", ["checkpoint", "key"])
def test_a_damaged_checkpoint_or_a_wrong_key_is_reported_and_nothing_runs(sma, fault):
    sma("run", sma.write(GATED), status=75)
    if fault == "key":
        (sma.home / "key").write_text("ab" * 32)
    else:
        sma.jobs.database._fetch("UPDATE chunks SET sealed_data = zeroblob(length(sealed_data))")
    done = sma("job", "resume", sma.job.id, status=2)
    assert (done.stdout, fault in done.stderr) == ("", True)
    shown = sma("job", "show", sma.job.id, status=2)
    assert "Suspended" in shown.stdout and fault in shown.stderr
    assert (sma.job.state, sma.job.attempt) == ("Suspended", 1)


def test_follow_and_wait_see_a_running_job_to_its_end(sma):
    runbook = "workflow Main { 'early'; while (-not (Test-Path go)) { Start-Sleep -Milliseconds 5 }; 'late' }"
    running = sma.start("run", sma.write(runbook))
    assert running.stdout.readline() == "early\n"
    follower, waiter = sma.start("job", "output", sma.job.id, "--follow"), sma.start("job", "wait", sma.job.id)
    assert follower.stdout.readline() == "early\n"
    assert waiter.poll() is None
    sma.write("", "go")
    assert sma.finish(follower).stdout == "late\n"
    assert "is Completed" in sma.finish(waiter).stderr
