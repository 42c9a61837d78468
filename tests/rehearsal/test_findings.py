import re

import pytest

from tests.cli.driver import ROOT

SAMPLE = (ROOT / "samples/Update-VM.ps1").read_text(encoding="utf-8")


def repeats(report):
    """Each one's line, and the line after which a checkpoint would help."""
    return [(each["line"], each["checkpoint_after"] and each["checkpoint_after"]["line"]) for each in report["repeats"]]


def changes(report):
    return [(each["crash_after"]["line"], each["change"]) for each in report["changes"]]


def test_update_vm_without_checkpoints_restarts_and_tells_twice(sma):
    shown = sma("rehearse", sma.write(SAMPLE.replace("Checkpoint-Workflow", ""), "Update-VM.ps1"), status=1).stdout
    assert shown.splitlines()[2:] == [
        "Ran twice",
        "  Update-VM.ps1:26  Add-Content sample-output/web01/restarts.log",
        "      Put Checkpoint-Workflow after line 26.",
        "  Update-VM.ps1:30  Add-Content sample-output/team.txt",
        "      Put Checkpoint-Workflow after line 30.",
        "",
        "Verdict: unsafe. A crash would repeat work or change the result.",
    ]


def test_update_vm_has_only_the_unavoidable_gaps(sma):
    shown = sma("rehearse", sma.write(SAMPLE, "Update-VM.ps1"), "-Name", "db02").stdout
    assert [line for line in shown.splitlines()[1:] if line and not line.startswith("      ")] == [
        "Unavoidable: ran twice",
        "  Update-VM.ps1:26  Add-Content sample-output/db02/restarts.log",
        "  Update-VM.ps1:30  Add-Content sample-output/team.txt",
        "Verdict: safe. No crash repeated work that matters or changed the result, beyond the unavoidable gap.",
    ]
    assert [path.name for path in sma.folder.iterdir()] == ["Update-VM.ps1"]


def test_the_advice_fits_where_the_action_stands(rehearse, sma):
    sma.write("workflow Child { Send-Child }", "Child.ps1")
    report = rehearse(
        """workflow Main {
        function Tell { Send-Note }
        foreach ($name in 'a', 'b') { Restart-VM $name }
        Checkpoint-Workflow
        Tell
        InlineScript {
            Stop-One
            Stop-Two
        }
        Checkpoint-Workflow
        Start-One; Start-Sleep 3600; Checkpoint-Workflow
        Start-Two -PSPersist $true
        'a', 'b' | Remove-Disk; Checkpoint-Workflow
        Child
        Get-Nothing }""",
        "unsafe",
    )
    assert repeats(report) == [(1, 1), (2, 5), (3, 3), (7, 9), (8, None), (11, 11), (12, None), (13, 13)]
    assert ["Split it" in each["advice"] for each in report["repeats"]].index(True) == 3


def test_each_branch_needs_a_checkpoint_of_its_own(rehearse):
    report = rehearse(
        """workflow Main {
        foreach -parallel ($name in 1..3) { Restart-VM $name; Checkpoint-Workflow; "$name is up" }
        parallel {
            Send-One
            Send-Two }
        Checkpoint-Workflow }""",
        "unsafe",
    )
    assert (repeats(report), changes(report)) == ([(2, None), (4, 4), (5, 5)], [])


def test_mocks_keep_their_state_through_a_crash_so_a_check_first_is_safe(rehearse):
    mocks = """
        $mailboxes = @{}
        function Get-Mailbox($Name) { $script:mailboxes[$Name] }
        function New-Mailbox($Name) {
            if ($mailboxes[$Name]) { Write-Error "$Name exists" }
            $script:mailboxes[$Name] = [pscustomobject]@{ Name = $Name }
            Add-Content calls.log $Name
        }"""
    runbook = """workflow Main { $ErrorActionPreference = 'Stop'
        foreach ($name in 'ana', 'ben') { if (%s) { New-Mailbox $name } }
        (Get-Mailbox ben).Name }"""
    report = rehearse(runbook % "-not (Get-Mailbox $name)", "safe", mocks=mocks)
    assert (report["crashes"], report["repeats"], report["unmocked"]) == (5, [], [])
    report = rehearse(runbook % "$true", "unsafe", mocks=mocks)
    assert report["repeats"][0]["action"] == "New-Mailbox ana"
    assert re.fullmatch("the job ended Suspended: .* ana exists", report["changes"][0]["change"])


def test_a_mock_comes_before_built_ins_programs_and_the_runbooks_own_functions(rehearse):
    mocks = "function Invoke-RestMethod { @{ Id = 7 } }; function git { 'main' }; function global:Get-Own { 1 }"
    runbook = """function Get-Own { throw 'real' }
        workflow Main { $a = Invoke-RestMethod http://localhost/; $b = InlineScript { git branch }; $c = Get-Own
        if ((Some.Module\\Get-Own) -ne 1) { throw 'unmocked' }
        if ("$($a.Id) $b $c" -ne '7 main 1') { throw 'wrong' }
        Invoke-RestMethod http://localhost/ -Method Post -Body $a }"""
    assert repeats(rehearse(runbook, "unsafe", "--harmless", "g?t", mocks=mocks)) == [(5, 5)]


def test_work_that_a_crash_loses_is_a_change(rehearse):
    runbook = "workflow Main { if (-not (Test-Path sent)) {\nSet-Content sent yes\nSend-Invoice 7\n'Sent' } }"
    assert changes(rehearse(runbook, "unsafe")) == [
        (2, "Send-Invoice 7 (line 3) never ran"),
        (2, "the output lacks 'Sent'"),
    ]


def test_a_write_matters_only_if_repeating_it_leaves_something_else(rehearse, sma):
    sma("Set-SmaVariable", "-Name", "Runs", "-Value", "5")
    runbook = """workflow Main {
        Set-Content same.txt "$(Get-Date -Format o) $(New-Guid)"; Get-Date -Format o; New-Guid
        Set-SmaVariable -Name Fixed -Value 1 | Out-Null
        Set-AutomationVariable -Name Runs -Value (1 + (Get-AutomationVariable Runs))
        Set-Content "$(New-Guid).txt" x
        Get-Content same.txt | Out-File -Append log.txt
        InlineScript { [IO.File]::AppendAllText('other.txt', "x`n"); 'y' >> third.txt }
        Start-Sleep 86400; Get-Date -Format d }"""
    report = rehearse(runbook, "unsafe")
    assert [each["line"] for each in report["repeats"]] == [4, 5, 6, 7, 7]
    assert report["changes"] == []
    assert sma("-c", "(Get-SmaVariable).Name; Get-AutomationVariable Runs").stdout == "Runs\n5\n"


def test_what_a_checkpoint_cannot_keep_shows_after_the_last_one(rehearse):
    runbook = "workflow Main { \n$file = [IO.File]::OpenRead('Main.ps1')\nCheckpoint-Workflow\n$file.ReadByte() }"
    assert changes(rehearse(runbook, "unsafe"))[0][0] == 3


def test_approval_gates_are_passed_and_transcripts_ignored(rehearse):
    runbook = "workflow Main { Start-Transcript t.txt -Append; 'a'; Suspend-Workflow; Send-It -PSPersist $true; 'b' }"
    assert repeats(rehearse(runbook, "safe")) == [(1, None)]


def test_a_script_repeats_from_the_top(rehearse):
    assert "No checkpoint can follow" in rehearse("Send-It", "unsafe")["repeats"][0]["advice"]


def test_a_result_that_is_used_gives_no_verdict(rehearse):
    unused = [
        "Get-It",
        "$null = Get-It",
        "[void](Get-It)",
        "Get-It | Out-Null",
        "Get-It > $null",
        "$unread = Get-It",
        "1 | ForEach-Object { Get-It }",
        "$null = & { Get-It }",
        "$client = [Net.WebClient]::new(); $null = $client.DownloadString('http://localhost/')",
    ]
    used = [
        "$vm = Get-It; $vm",
        "if (Get-It) { }",
        "Get-It | Sort-Object | Out-Null",
        "$null = Write-Output (Get-It)",
        "1 | Where-Object { Get-It }",
        "$a = & { Get-It }; $a",
        "Get-It -OutVariable b",
        "Get-It > file.txt",
        "Start-Job { Get-It } | Wait-Job | Out-Null",
        "Invoke-WebRequest http://localhost/ -OutFile x",
        "some-tool.exe; $LASTEXITCODE",
        "$web = [Net.WebClient]::new(); $text = $web.DownloadString('http://localhost/'); $text",
    ]
    report = rehearse("\n".join(unused + used), "inconclusive", "--max-crashes", "1")
    assert [each["result_used"] for each in report["unmocked"]] == [False] * len(unused) + [True] * len(used)


@pytest.mark.parametrize(
    ("body", "options", "doubt"),
    [
        ("throw 'no'", [], "the job ended Suspended"),
        ("Get-Item missing", [], "wrote an error"),
        ("while ((Get-VM).State -ne 'Running') { Start-Sleep 30 }", [], "1,000 results"),
        ("while ($true) { Start-Sleep 30 }", ["--time-limit", "0.2"], "0.2 seconds"),
        ("Get-One; Get-Two", ["--max-crashes", "1"], "No crash was tried at 1"),
    ],
)
def test_what_was_not_rehearsed_gives_no_verdict(rehearse, body, options, doubt):
    assert doubt in " ".join(rehearse(f"workflow Main {{ {body} }}", "inconclusive", *options)["doubts"])


def test_a_long_run_is_sampled_with_every_line_in_the_sample(rehearse):
    runbook = """workflow Main { foreach ($n in 1..200) { Send-Mail $n; Checkpoint-Workflow
        if ($n -eq 77) { Restart-Farm } } }"""
    report = rehearse(runbook, "unsafe", "--max-crashes", "4")
    assert (report["crashes"], report["crash_points"], repeats(report)) == (4, 202, [(1, None), (2, 2)])


@pytest.mark.parametrize(
    ("mocks", "arguments", "message"),
    [
        ("function {", [], "mocks.ps1:1"),
        ("throw 'broken'", [], "The mocks could not be loaded"),
        ("workflow Get-It { }", [], "Make it a function"),
        ("", ["-Count", "many"], "Count"),
        ("", ["--mocks", "absent.ps1"], "cannot read this file"),
    ],
)
def test_bad_input_is_refused(sma, mocks, arguments, message):
    files = sma.write("workflow Main { param([int] $Count) }"), "--mocks", sma.write(mocks, "mocks.ps1")
    assert message in sma("rehearse", *files, *arguments, status=2).stderr


def test_other_commands_do_not_import_it(sma):
    assert "rehears" not in sma("-c", "1", env=sma.environment | {"PYTHONPROFILEIMPORTTIME": "1"}).stderr
    assert "rehearse" in sma("--help").stdout
