import subprocess
from pathlib import Path

import pytest

from interpreter.host import Abort, Effect, Ending
from tests.hosts.support import SIGN_IN, HostingHost, Run


def test_modules_behave_as_they_do_in_powershell_itself(cloud, pwsh, monkeypatch):
    script = Path(__file__).with_name("same_as_powershell.ps1")
    ours = cloud.run(script.read_text(encoding="utf-8"))
    monkeypatch.setenv("HOME", str(cloud.folder))
    theirs = subprocess.run([pwsh, "-NoProfile", script], capture_output=True, encoding="utf-8", check=True)
    assert ours.lines == theirs.stdout.splitlines()
    assert ours.messages == theirs.stderr == ""
    assert cloud.profiles == []


BLOCKS = """
workflow Test-Blocks {
    function Get-Twice([int] $Number, [switch] $Signed) { [Doubler]::Of($Number) * (1 - 2 * $Signed.IsPresent) }
    function Get-Label { "label of $args" }
    $numbers = 1, 2
    $options = @{ Number = 4 }
    $env:GIVEN = 'from the job'
    InlineScript {
        Add-Type 'public static class Doubler { public static long Of(int n) { return 2L * n; } }'
        "$($PID -ne $using:PID) $([Doubler]::Of($using:numbers[1])) $(Get-Twice @using:options) $(Get-Label x)"
        $count = 1; $global:leak = 1
        function Step { $script:count++ }
        Step; "$count $env:GIVEN $(Split-Path -Leaf $PWD)"
        $env:TAKEN = 'from the block'
        1 / 0
        Write-Warning 'careful'; Write-Verbose 'unseen'; Write-Host 'shown'
        exit
    }
    $env:TAKEN
    'a', 'b' | InlineScript { $null = [Doubler]; "[$count$leak$(Get-Command Step -ea Ignore)] $input" }
    Get-Twice 5 -Signed
    try { InlineScript { $null = [Doubler]; 'before'; throw [FormatException]'thrown'; 'after' } }
    catch [FormatException] { "caught $_" }
    try { InlineScript { $null = [Doubler]; Write-Error 'strict'; 'after' } -ErrorAction Stop } catch { "caught $_" }
    InlineScript { $null = [Doubler]; Write-Error 'hidden'; Write-Verbose 'seen' } -Verbose -ea SilentlyContinue
    InlineScript { $null = [Doubler]; [pscustomobject]@{ Shown = 'as a table' } | Format-Table -HideTableHeaders }
    Get-AzEcho own -DisplayName command
    try { Use-AzLease -DisplayName activity -Lease 1 } catch { $_.FullyQualifiedErrorId }
    try { Get-AzEcho } catch { 'not reached' }
    try { Set-AzContext } catch { "$_" }
    $progress = [Collections.ArrayList]::new()
    InlineScript { $null = [Doubler]; Write-Progress copying -PercentComplete 40 } -PSProgress $progress
    "$($progress.Activity) $($progress.PercentComplete)"
    InlineScript { $null = [Doubler]; [Diagnostics.Process]::Start('/bin/echo', 'stray').WaitForExit() }
    try { [IO.StreamWriter]::new([IO.Pipes.AnonymousPipeServerStream]::new()) } catch { $_.FullyQualifiedErrorId }
    Suspend-Workflow
    [Doubler]::Of(50)
}
"""


def test_plain_code_that_needs_a_type_runs_there_whole(cloud):
    run = cloud.run(BLOCKS, Ending.SUSPENDED)
    assert [line for line in run.lines if line] == [
        "True 4 8 label of x",
        f"2 from the job {cloud.folder.name}",
        "shown",
        "from the block",
        "[] a b",
        "-10",
        "before",
        "caught thrown",
        "caught strict",
        "as a table",
        "own!command",
        "CannotConvertArgumentNoMessage,Sample.Compute.UseLease",
        "Cannot process command because of one or more missing mandatory parameters: Subscription.",
        "copying 40",
        "stray",
        "NotSupportedBySmaflow",
    ]
    fault = f"{cloud.folder / 'case.ps1'}:15:9: Attempted to divide by zero."
    assert run.messages.splitlines() == [fault, "WARNING: careful", "VERBOSE: seen"]
    assert run.attempt().lines == ["100"]


def test_what_follows_a_sign_in_is_still_shown(cloud):
    script = (
        f"workflow W {{ {SIGN_IN}; Set-AzContext prod; (Get-AzVM).Storage.OsDisk; [pscustomobject]@{{ Done = 1 }} }}"
    )
    shown = " ".join(cloud.run(script).lines).split()
    assert {"Subscription", "prod", "web1-os", "web2-os", "Done"} <= set(shown)


def test_a_job_that_needs_no_host_starts_none(cloud, monkeypatch):
    monkeypatch.setenv("SMA_PWSH", "/nowhere/pwsh")
    script = """
    workflow Plain {
        InlineScript { try { [Math]::Abs(-1) } catch [Some.Module.Failure] { } }
        if ($false) { Get-AzVM; InlineScript { [Sample.Thing]::new() } }
        [bool](Get-Command some_program -ErrorAction Ignore)
    }"""
    run = cloud.run(script)
    assert (run.lines, run.messages, run.host.effects) == (["1", "False"], "", [])


def test_the_gate_is_passed_before_a_powershell_is_started(cloud):
    class Refusing(HostingHost):
        def admit(self, effect, target):
            raise Abort(effect, target, cloud.profiles)

    for script, target in [
        ("Get-AzVM", "Get-AzVM"),
        ("[Sample.Thing]::new()", "[Sample.Thing]"),
        ("workflow W { InlineScript { Add-Type 'class A {}' } }", "InlineScript"),
        ("Import-Module Az.Sample", "Import-Module"),
    ]:
        with pytest.raises(Abort) as refusal:
            Run(script, cloud.folder, Refusing()).attempt()
        assert refusal.value.args == (Effect.HOST, target, [])


@pytest.mark.parametrize(
    ("setting", "script", "words"),
    [
        ("none", "Get-AzThing", ["'Get-AzThing'", "SMA_PWSH", "-PSComputerName", "SMA_WINDOWS_HOST", "PSModulePath"]),
        ("none", "Get-AzVM", ["'Az.Sample'", "Az.Sample.dll", "SMA_PWSH"]),
        ("none", "Add-Type 'class A {}'", ["Add-Type", "SMA_PWSH"]),
        ("none", "Get-Service", ["'Get-Service'", "needs Windows", "SMA_WINDOWS_HOST"]),
        ("/nowhere/pwsh", "Get-AzVM", ["Get-AzVM", "/nowhere/pwsh", "No such file", "SMA_PWSH"]),
        ("false", "Get-AzVM", ["Get-AzVM", "exit code 1", "SMA_PWSH"]),
    ],
)
def test_with_no_powershell_the_error_says_how_to_supply_one(cloud, monkeypatch, setting, script, words):
    monkeypatch.setenv("SMA_PWSH", setting)
    reason = cloud.run(f"workflow W {{\n{script}\n}}", Ending.FAULTED).outcome.reason
    assert [word for word in ["case.ps1:2:1", *words] if word not in reason] == []
    assert cloud.profiles == []


def test_a_bad_setting_is_named(cloud, monkeypatch):
    monkeypatch.setenv("SMA_HOST_SESSIONS", "many")
    assert "SMA_HOST_SESSIONS is 'many'" in cloud.run("Get-AzVM", Ending.FAILED).outcome.reason


def test_the_worker_itself_is_never_restarted(cloud):
    for script in ("Restart-Computer -Force", "workflow W { Stop-Computer -PSComputerName localhost }"):
        run = cloud.run(script, Ending.FAULTED if "workflow" in script else Ending.FAILED)
        assert "on the computer that runs the job" in run.outcome.reason
        assert run.host.effects == []
