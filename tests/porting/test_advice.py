"""A line that must get a warning ends in `# CODE`. No other line may get one."""

import re

import pytest

from smaflow.porting.codes import SUMMARIES, Code
from tests.cli.driver import ROOT
from tests.porting.support import check, check_files, in_workflow

REPEATS = [
    "Restart-VM a # repeated-action\n Send-MailMessage -To a -From b -Subject c # repeated-action\n Start-Sleep 1",
    "Restart-VM a\n 'done'\n Checkpoint-Workflow\n Get-VM",
    "Get-VM\n Restart-VM a\n Write-Output done",
    "Restart-VM a # repeated-action\n if ($a) { Checkpoint-Workflow }\n Get-VM",
    "Restart-VM a\n if ($a) { Persist } else { Suspend-Workflow }\n Get-VM",
    "if ($a) { Restart-VM a } else { Get-VM }",
    "if ($a) { Restart-VM a; return }\n Get-VM",
    "Restart-VM a # repeated-action\n if ($a) { throw 'no' }",
    "Restart-VM a -PSPersist $true\n Restart-VM b -PSPersist $false # repeated-action\n Get-VM -PSPersist $true",
    "$PSPersistPreference = $true\n Restart-VM a\n $PSPersistPreference = $false\n"
    " Restart-VM b # repeated-action\n Get-VM",
    "foreach ($a in $all) {\n Restart-VM $a # repeated-action\n }",
    "foreach ($a in $all) { Restart-VM $a; Checkpoint-Workflow }",
    "foreach ($a in $all) {\n Restart-VM $a # repeated-action\n if ($b) { continue }; Persist }",
    "foreach -parallel ($a in $all) { Restart-VM $a }\n Checkpoint-Workflow\n Get-VM",
    "foreach -parallel -ThrottleLimit 2 ($a in $all) {\n Restart-VM $a # repeated-action\n }\n Persist",
    "try { Restart-VM a } finally { Checkpoint-Workflow }\n Get-VM",
    "InlineScript { Restart-VM a; Get-VM }\n Checkpoint-Workflow",
    "InlineScript {\n Restart-VM a # repeated-action\n Get-VM }",
    "InlineScript { if ($a) { Restart-VM a } else { Get-VM } }",
    "try { Get-VM } catch { Send-Alert; throw }",
    "if (Test-Path a) { Move-Item a b }\n Get-VM",
    "Remove-Share a; New-Share a; New-Rule -Force\n Get-VM",
    "function Bounce { Restart-VM a }\n Bounce # repeated-action\n Get-VM",
    "New-AzVMConfig; New-Object object; Set-AzVM; Add-AzureAccount; New-VM -WhatIf; irm $u\n Get-VM",
    "irm $u -Method Post # repeated-action\n 1 | Out-File a -Append # repeated-action\n Get-VM",
    "if (-not (Get-VM a)) { New-VM a }\n Get-VM",
    "$vm = Get-VM a\n if ($vm) { return }\n New-VM a\n Get-VM",
    "if (!(Test-Path a)) { New-Thing }\n try { Get-Disk } catch { New-Disk }\n Get-VM",
    "$vm = Get-VM a\n New-VM b # repeated-action\n Get-VM",
]
LOOPS = [
    "foreach ($a in $all) { # long-loop\n foreach ($b in $a) { Stop-VM $b } }",
    "while ($true) { # long-loop\n Update-Thing; Start-Sleep 60 }",
    "foreach ($a in $all) { Stop-VM $a; Checkpoint-Workflow }",
    "foreach ($a in 'a', 'b') { Stop-VM $a }",
    "foreach ($a in $all) { $n += $a; Get-VM $a }",
    "foreach ($a in $all) { if ($a.PowerState -ne 'Stopped') { Stop-VM $a } }",
    "do { Start-Sleep 5 } until (Test-Thing)",
    "while ($retries -lt 3) { Stop-VM a; $retries++ }",
]
SESSIONS = [
    "Connect-Crm\n Checkpoint-Workflow\n Get-CrmCase # lost-session\n Get-CrmCase",
    "Connect-Crm\n Checkpoint-Workflow\n Connect-Crm\n Get-CrmCase",
    "Checkpoint-Workflow\n Connect-Crm\n Get-CrmCase",
    "Connect-AzAccount\n Checkpoint-Workflow\n Get-AzVM; Get-CrmCase",
    "Connect-Crm\n Checkpoint-Workflow\n Get-AzVM; Get-Service; Get-Date",
    "Connect-Crm\n foreach ($a in $all) {\n Get-CrmCase # lost-session\n Checkpoint-Workflow }",
    "$s = New-PSSession a\n Persist\n Invoke-Command -Session $s { 1 } # lost-session",
    "Connect-Crm\n foreach -parallel ($a in $all) {\n Get-CrmCase # shared-session\n }",
    "Connect-Crm\n parallel { Get-CrmCase; Get-Date }",
    "Connect-AzAccount\n parallel { Get-AzVM; Get-AzDisk }",
    "foreach -parallel ($a in $all) { $s = New-PSSession $a; Invoke-Command -Session $s { 1 } }",
]
BRANCHES = [
    "parallel {\n InlineScript { while (-not (Test-Path a)) { sleep 1 } } # polling-branch\n"
    " sequence { Persist; Set-Content a 1 } }",
    "parallel { while (-not (Test-Path a)) { Start-Sleep 1 }\n sequence { Persist; Set-Content a 1 } }",
    "parallel { InlineScript { while (-not (Test-Path a)) { sleep 1 } }\n Set-Content a 1 }",
    "parallel { sequence { InlineScript { while ($true) { sleep 1 } }; Persist }\n 1 }",
    "function Hold { do { sleep 1 } until ($a) }\n foreach -parallel ($a in $b) {\n Hold # polling-branch\n Persist }",
    "try { parallel {\n Get-VM # lost-error\n 1 } } catch { 'failed' }",
    "foreach -parallel ($a in $all) {\n Get-Item $a -ErrorAction Stop # lost-error\n }",
    "$ErrorActionPreference = 'Stop'\n parallel {\n Get-VM # lost-error\n }",
    "parallel {\n InlineScript { throw 'no' } # lost-error\n }",
    "try { parallel { throw 'no' } } catch { 1 }",
    "try { parallel { try { Get-VM } catch { throw } } } catch { 1 }",
    "try { parallel { InlineScript { try { Get-VM } catch { 1 } } } } catch { 1 }",
    "parallel { Get-VM; Get-Disk }",
]
USINGS = [
    'param($Name)\n InlineScript { "Hello $Name" # missing-using\n $Name }',
    "$a = 1\n InlineScript { $using:a; $b; $ErrorActionPreference }",
    "$a = 1\n InlineScript { $a = $using:a; $a }",
    "$a = 1\n InlineScript { $a = $a + 1 } # missing-using",
    "$a = @()\n InlineScript { $a += 1 } # missing-using",
    "$a = 1\n InlineScript { foreach ($a in 1, 2) { $a }; { param($a) $a } }",
    "$a = 1\n InlineScript { while ($true) { if ($a) { break }; $a = 2 } }",
    "$a = 1\n InlineScript { Get-Date -OutVariable a; $a }",
    "$a = InlineScript { $a }",
    "foreach ($item in 1, 2) {\n InlineScript { $item } # missing-using\n }",
]
SILENCED = [
    "Restart-VM a # sma: allow repeated-action\n Restart-VM b # repeated-action\n Get-VM",
    "1\n # sma: allow long-loop, repeated-action\n\n if ($a) {\n Restart-VM a\n Restart-VM b }\n"
    " Restart-VM c # repeated-action\n Get-VM",
    "Restart-VM a `\n -Force # SMA: Allow repeated-action\n Get-VM",
    "1\n # sma: allow long-loop\n Restart-VM a # repeated-action\n Get-VM",
]


@pytest.mark.parametrize("body", [*REPEATS, *LOOPS, *SESSIONS, *BRANCHES, *USINGS, *SILENCED])
def test_advice_is_given_at_the_marked_lines_only(body):
    marks = (re.search(r"# ([a-z-]+)$", line) for line in body.split("\n"))
    report = in_workflow(body)
    assert report.errors == ()
    given = [(advice.position.line, advice.code) for advice in report.advice]
    assert given == [(line, mark[1]) for line, mark in enumerate(marks, 1) if mark]


def test_a_comment_above_a_workflow_covers_all_of_it():
    assert check("# sma: allow repeated-action\nworkflow W {\n Restart-VM a\n Get-VM }").advice == ()


def test_a_declared_sign_in_is_rebuilt(monkeypatch):
    monkeypatch.setenv("SMA_SIGN_IN_COMMANDS", "Connect-Crm")
    assert in_workflow("Connect-Crm; Checkpoint-Workflow; Get-CrmCase").advice == ()


def test_a_script_gets_no_advice():
    assert check("Restart-VM a; Get-VM").advice == ()


def test_a_child_is_an_action_unless_it_checkpoints(tmp_path):
    reports = check_files(
        tmp_path,
        {
            "Bare.ps1": "workflow Bare { Restart-VM a }",
            "Careful.ps1": "workflow Careful { Restart-VM a; Checkpoint-Workflow }",
            "Top.ps1": "workflow Top { Careful\n Bare\n Get-VM }",
        },
    )
    assert [advice.message for advice in reports["Top"].advice] == [
        "Bare, which calls Restart-VM, would run again if the job crashed or suspended at line 3"
    ]


def test_the_sample_needs_its_checkpoints():
    text = (ROOT / "samples" / "Update-VM.ps1").read_text(encoding="utf-8")
    assert check(text).advice == ()
    assert ["restarts.log" in each.excerpt for each in check(text.replace("Checkpoint-Workflow", "")).advice] == [True]


@pytest.mark.parametrize("code", Code)
def test_each_code_is_in_the_manual(code):
    assert SUMMARIES[code]
    assert f"`{code}`" in (ROOT / "docs" / "check.md").read_text(encoding="utf-8")
