import platform

import pytest

SECRET = "correct-horse-battery-staple"

RETRIES_ONCE = """workflow Main {
    Set-AutomationVariable -Name 'Tried' -Value $false
    Write-Output 'Once'
    Checkpoint-Workflow
    Write-Output 'Again'
    if (!(Get-AutomationVariable -Name 'Tried')) {
        Set-AutomationVariable -Name 'Tried' -Value $true
        1 + 'one'
    }
    Write-Output 'Done'
}"""


def test_an_asset_outlives_the_exception_that_suspends_its_job(sma):
    assert "no variable asset named 'Tried'" in sma("run", sma.write(RETRIES_ONCE), status=75).stderr
    sma("Set-SmaVariable", "-Name", "Tried", "-Value", "$false")
    assert sma("run", "Main.ps1", status=75).stdout == "Once\nAgain\n"
    assert sma("Resume-SmaJob", "-Id", sma.job.id).stdout == "Again\nDone\n"
    assert (sma("job", "output", sma.job.id).stdout, sma.job.state) == ("Once\nAgain\nDone\n", "Completed")


def test_variables_keep_their_types(sma):
    script = """
        $null = Set-SmaVariable -Name Limits -Value @{ Cores = [long] 4; Names = 'a', 'b' } -Description Caps
        $null = Set-SmaVariable -Name Token -Value 'hidden-value' -Encrypted
        Set-SmaVariable -Name Never -Value 1 -WhatIf
        $limits = Get-AutomationVariable limits
        "$($limits.Cores.GetType().Name) $($limits.Names[1])"
        Get-SmaVariable | ForEach-Object { "$($_.Name)|$($_.Description)|$($_.IsEncrypted)|$($null -eq $_.Value)" }
        Get-SmaVariable -Name Limits | Remove-SmaVariable
        'Token' | Remove-SmaVariable
        @(Get-SmaVariable).Count
    """
    assert sma("-c", script).stdout.splitlines()[1:] == ["Int64 b", "Limits|Caps|False|False", "Token||True|True", "0"]


def test_a_secret_is_masked_everywhere_and_after_a_resume(sma):
    runbook = """workflow Main {
        $token = Get-AutomationVariable -Name Token
        $nested = Get-AutomationVariable -Name Nested
        "before $token $($nested.Keys[0]) $($nested.Password)"
        Suspend-Workflow
        $token.Length
        [pscustomobject] @{ Wide = 'x' * 100; Token = $token } | Format-Table
        Write-Warning "after $token"
        throw "failed with $token"
    }"""
    shown = [sma("Set-SmaVariable", "-Name", "Token", "-Value", SECRET, "-Encrypted")]
    shown += [sma("-c", f"Set-SmaVariable -Name Nested -Value @{{ Password = '{SECRET[::-1]}' }} -Encrypted")]
    shown += [sma("run", sma.write(runbook), status=75), sma("job", "resume", sma.job.id, status=75)]
    shown += [sma("job", "show", sma.job.id), sma("job", "output", sma.job.id), sma("Get-SmaVariable")]
    assert sma.output().startswith(f"before *** Password ***\n{len(SECRET)}\n")
    assert "failed with ***" in sma.job.reason
    sma.installation.__exit__()  # Opening SQLite's files by hand would drop this process's locks on them.
    everything = "".join(done.stdout + done.stderr for done in shown).encode()
    everything += b"".join(path.read_bytes() for path in sma.home.rglob("*") if path.is_file())
    assert SECRET[:9].encode() not in everything
    assert SECRET[::-1][:9].encode() not in everything


def test_a_script_reads_and_controls_jobs(sma):
    sma("run", sma.write("workflow Main { 'one'; Write-Warning 'careful'; throw 'broken' }"), status=75)
    sma("run", sma.write("workflow Gate { Suspend-Workflow; 'through' }", "Gate.ps1"), status=75)
    script = """
        $job = Get-SmaJob -WebServiceEndpoint https://localhost -Port 9090 -RunbookName main
        $job.pstypenames[0]
        "$($job.JobId.GetType().Name) $($job.JobStatus) $($job.JobException -like '*broken*') $($job.WarningCount)"
        "$($job.StartTime -le (Get-Date)) $($null -eq $job.EndTime)"
        Get-SmaJobOutput -Id $job.JobId -Stream Output | ForEach-Object { $_.StreamText.Trim() }
        $job | Get-SmaJobOutput -Stream Warning | ForEach-Object { "$($_.StreamTypeName) $($_.StreamText.Trim())" }
        @(Get-SmaJobOutput -Id $job.JobId -Stream Any -StartTime (Get-Date)).Count
        Stop-SmaJob -JobId $job.JobId
        Get-SmaJob | Where-Object JobStatus -eq Suspended | Resume-SmaJob
        (Get-SmaJob).JobStatus -join ' '
    """
    assert sma("-c", script).stdout.splitlines() == [
        "Microsoft.SystemCenter.ServiceManagementAutomation.Job",
        "Guid Suspended True 1",
        "True True",
        "one",
        "Warning careful",
        "0",
        "through",
        "Completed Stopped",
    ]


def test_a_runbook_can_suspend_itself_through_the_service(sma):
    runbook = "workflow Main { Suspend-SmaJob -Id $PSPrivateMetadata.JobId; 'asked'; Checkpoint-Workflow; 'resumed' }"
    assert sma("run", sma.write(runbook), status=75).stdout == "asked\n"
    assert sma.jobs.history(sma.job)[-2].text == f"Main (job {sma.job.id}) asked it to suspend."


@pytest.mark.parametrize(
    ("arguments", "status", "complaint"),
    [
        (["Resume-SmaJob", "-Id", "0000"], 1, "No job has the id"),
        (["Resume-SmaJob"], 2, "Id"),
        (["Get-SmaJob", "-Colour", "red"], 2, "Colour"),
        (["Get-SmaVariable", "-Name", "Missing"], 1, "no variable asset named 'Missing'"),
        (["Get-SmaJob", "-WebServiceEndpoint", "https://sma.contoso.example"], 1, "does not name this machine"),
    ],
)
def test_a_cmdlet_that_fails_says_why_and_exits_non_zero(sma, arguments, status, complaint):
    assert complaint in sma(*arguments, status=status).stderr


def test_this_machine_answers_to_its_names(sma):
    names = ", ".join(f"'https://{name}'" for name in ("LOCALHOST:9090/", "127.0.0.1", "[::1]", platform.node()))
    script = f"foreach ($name in {names}) {{ @(Get-SmaJob -WebServiceEndpoint $name -ErrorAction Stop).Count }}"
    assert sma("-c", script).stdout == "0\n" * 4


def test_a_password_typed_after_c_stays_off_the_disk(sma):
    sma("-c", "Set-SmaVariable -Name Key -Value 'correct-horse' -Encrypted")
    assert list(sma.home.glob("cache/*.code"))
    assert not [path for path in sma.home.rglob("*") if path.is_file() and b"correct-horse" in path.read_bytes()]


def test_a_runbook_cannot_unlock_the_database_by_reading_it(sma):
    sma.write("""workflow Main {
        $files = Get-ChildItem $env:SMA_HOME -Recurse -File | Where-Object { $_.FullName -match 'db$|-shm$|owners' }
        foreach ($file in $files) { try { $null = Get-FileHash $file.FullName -ErrorAction Stop } catch { 'refused' } }
    }""")
    sma("run", "Main.ps1")
    assert sma.output().split() == ["refused"] * 3


def test_a_cmdlets_help_gives_its_parameters(sma):
    assert "Resume-SmaJob -Id" in sma("Resume-SmaJob", "--help").stdout


def test_a_cmdlets_name_is_completed(sma):
    asking = {"_SMA_COMPLETE": "bash_complete", "COMP_WORDS": "sma resume-s", "COMP_CWORD": "1"}
    assert sma(env=sma.environment | asking).stdout == "plain,Resume-SmaJob\n"
