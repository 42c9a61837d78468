"""Runaway recursion is an error that a script can catch, however the code calls itself."""

import pytest

from tests.harness import run

RUNAWAYS = {
    "function": "function f { f }; f",
    "advanced function in a pipeline": "function f { [CmdletBinding()] param() process { f | f } }; f",
    "script block": "$b = { & $b }; & $b",
    "invoked block": "$b = { $b.InvokeReturnAsIs() }; & $b",
    "block of a cmdlet": "$b = { 1 | ForEach-Object $b }; & $b",
    "method": "class C { [int] M() { return $this.M() } }; [C]::new().M()",
    "constructor": "class C { $Next = [C]::new() }; [C]::new()",
    "script property": "([pscustomobject]@{} | Add-Member ScriptProperty P { $this.P } -PassThru).P",
    "default value": "function f($a = (f)) { }; f",
    "dot-sourced file": "Set-Content self.ps1 '. ./self.ps1'; . ./self.ps1",
}


@pytest.mark.parametrize("script", RUNAWAYS.values(), ids=RUNAWAYS)
def test_runaway_recursion_can_be_caught(script):
    result = run(f"try {{ {script} }} catch {{ $_.FullyQualifiedErrorId.Split(',')[0] }}; 'goes on'")
    assert result.stdout.split("\n")[:2] == ["CallDepthOverflow", "goes on"], result.stderr


def test_deep_recursion_is_allowed():
    assert run("function f($n) { if ($n) { 1 + (f ($n - 1)) } else { 0 } }; f 3000").stdout == "3000\n"
