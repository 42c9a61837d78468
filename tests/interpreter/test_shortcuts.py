"""Hot code, which takes shortcuts, gives what the same expression gives outside a loop."""

from itertools import product

import pytest

from interpreter.compiler.shortcuts import METHODS
from tests.harness import run

TEXTS = ["''", "'a'", "' Web.a '", "'WEB'", '"w`0eb"', "'ßİ\u212a😀'", '"\ufeffweb`u{a0}"', "[string][char]0xD83D"]
OTHERS = ["$null", "7", "2.0", "[char]'a'", "('web', 'a')", "@{ A = 1 }", "[pscustomobject]@{ Name = 'web' }"]
VALUES = [*TEXTS, *OTHERS, "[hashtable]::new()", "[string][char]0xDE00"]
ARGUMENTS = {"str": ["''", "'a'", "'Web'", "'.'", "'😀'", '"\ufeff"', "$null"], "int": ["0", "1", "7", "-1", "'1'"]}
SHOW = """
function Show($Value) {
    if ($null -eq $Value) { return 'null' }
    $parts = foreach ($part in $Value) { [int[]][char[]]"$part" -join '.' }
    "$($Value.GetType().Name) $parts"
}
"""


def assert_same_when_hot(expressions, arguments=((),)):
    """Only a loop is hot, and an expression's text is compiled anew only where it is written."""
    attempts = "\n".join(f"try {{ Show ({each}) }} catch {{ $_.Exception.Message }}" for each in expressions)
    cases = ", ".join(f"@{{ v = {value}; rest = @({', '.join(rest)}) }}" for value in VALUES for rest in arguments)
    script = f"""{SHOW}
        Set-Content cold.ps1 @'\n{attempts}\n'@
        foreach ($case in {cases}) {{ $v = $case.v; $a, $b = $case.rest[0, 1]; BODY }}
    """
    cold, hot = run(script.replace("BODY", ". ./cold.ps1")), run(script.replace("BODY", attempts))
    assert len(hot.stdout.splitlines()) >= len(VALUES) * len(expressions)
    assert hot == cold


@pytest.mark.parametrize(("name", "count"), METHODS)
def test_a_method(name, count):
    choices = [ARGUMENTS[kind] for kind in METHODS[name, count].classes.split()[1:]]
    literals = ", ".join(each[1] for each in choices)
    calls = [f"$v.{name}({', '.join(['$a', '$b'][:count])})", f"$v.{name}({literals})"]
    assert_same_when_hot(calls, list(product(*choices))[:: count or 1])


def test_elements():
    keys = [[key] for key in ("'a'", "'b'", "0", "1", "2", "-1", "'0'", "$null", "@(0, 1)")]
    assert_same_when_hot(["$v[$a]", "$v[1]", "$v['a']", "@($v[$a]).Count", "$(($v[$a] = 5); $v[$a])"], keys)


def test_operators_and_members():
    patterns = ["'web'", "'*WEB*'", "'w*'", "'*k'", "'*'", "''", "'{0}'", "'w?b'"]
    assert_same_when_hot(
        [f"$v {operator} {pattern}" for operator in ("-eq", "-ne", "-like", "-notlike") for pattern in patterns]
        + [f"$(switch -Wildcard ($v) {{ {pattern} {{ 1 }} }})" for pattern in patterns]
        + ["$v -in 'web', 'A'", "$v -notin @('7', '')", "$v -in ('web', 7)", "$v -in 'web'", "$v -lt 3", "2 -eq $v"]
        + ["'a' + $v + 'b' + $v + $v", "\"$v\" + '' + [string][char]0xDE00", "'a' + $(& { })", "$v.Name", "$v.Count"]
        + ["$($w = $v; $w += 'x'; $w)", '$($w = $v; $w += "$([char]0xDE00)"; $w)', "$(switch ($v) { 7 { 1 } 2 { 2 } })"]
    )
