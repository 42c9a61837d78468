"""Were a PowerShell started or a computer called, the guard would end these rehearsals with a refusal."""

import pytest

from tests.rehearsal.test_findings import changes, repeats


@pytest.fixture(autouse=True)
def false_powershell(sma):
    program = sma.folder / sma.write("#!/bin/sh\ntouch started\n", "pwsh")
    program.chmod(0o755)
    sma.environment["SMA_PWSH"] = str(program)
    yield
    assert not (sma.folder / "started").exists()


def test_imports_and_remote_calls_are_recorded(rehearse, port):
    there = f"-PSComputerName 127.0.0.1 -PSPort {port}"
    report = rehearse(
        f"""#requires -Modules Az.Compute
        workflow Main {{
        InlineScript {{ Import-Module ActiveDirectory; Connect-AzAccount -Identity }}
        InlineScript {{ Remove-Item x }} {there}
        Get-Date {there}
        Restart-Computer {there} -Wait; Checkpoint-Workflow
        Invoke-Command -ComputerName 127.0.0.1, localhost -Port {port} {{ 1 }}; Checkpoint-Workflow
        InlineScript {{ $null = Start-Job {{ $null = Invoke-Command 127.0.0.1 -Port {port} {{ }} }} | Wait-Job }} }}""",
        "unsafe",
    )
    assert repeats(report) == [(4, 4), (6, None), (7, None), (8, 8)]
    assert report["repeats"][0]["action"] == "InlineScript on 127.0.0.1"


def test_a_remote_block_that_calls_a_mock_runs_here(rehearse, port):
    runbook = f"""workflow Main {{ $name = 'spooler'
        function Get-State($Name) {{ (Get-Service $Name).Status }}
        $state = InlineScript {{ Get-State $using:name }} -PSComputerName 127.0.0.1 -PSPort {port}
        if ($state -ne 'spooler is stopped') {{ throw $state }}
        $session = New-PSSession 127.0.0.1 -Port {port}
        Invoke-Command $session {{ param($Name)
            Restart-Service $Name }} -ArgumentList $name
        Checkpoint-Workflow
        Invoke-Command $session {{ Get-Service a | Out-Null }} }}"""
    mocks = 'function Get-Service($Name) { @{ Status = "$Name is stopped" } }; function Restart-Service { }'
    report = rehearse(runbook, "unsafe", mocks=mocks)
    assert (repeats(report), report["repeats"][0]["action"]) == ([(7, None)], "Restart-Service spooler")
    assert "the job ended Suspended" in changes(report)[0][1]  # No checkpoint keeps a session.


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("InlineScript { Add-Type 'public class A {}'; [A]::new() }", "InlineScript needs a real PowerShell"),
        ("try { New-Object Data.SqlClient.SqlConnection } catch { }", "[Data.SqlClient.SqlConnection] needs a real"),
    ],
)
def test_code_that_needs_a_real_powershell_is_refused_unless_mocked(sma, rehearse, body, message):
    assert message in sma("rehearse", sma.write(f"workflow Main {{ {body} }}"), status=2).stderr
    rehearse(
        f"workflow Main {{ function Get-Part {{ {body.removeprefix('InlineScript')} }}; Get-Part }}",
        "safe",
        mocks="function Get-Part { }",
    )
