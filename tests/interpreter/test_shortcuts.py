"""Hot code, which takes shortcuts, gives what the same expression gives outside a loop."""

import random
from itertools import product

import pytest

from interpreter.compiler.shortcuts import METHODS, STATICS
from tests.harness import run

TEXTS = ["''", "'a'", "' Web.a '", "'WEB'", '"w`0eb"', "'ßİ\u212a😀'", '"\ufeffweb`u{a0}"', "[string][char]0xD83D"]
OTHERS = [
    "$null",
    "7",
    "2.0",
    "7d",
    "7l",
    "[byte]7",
    "[char]'a'",
    "('web', 'a')",
    "@{ A = 1 }",
    "[pscustomobject]@{ Name = 'web' }",
]
VALUES = [*TEXTS, *OTHERS, "[ordered]@{ A = 1; 0 = 2 }", "[hashtable]::new()", "[string][char]0xDE00"]
ARGUMENTS = {"str": ["''", "'a'", "'Web'", "'.'", "'😀'", '"\ufeff"', "$null"], "int": ["0", "1", "7", "-1", "'1'"]}
TYPED = ("int", "double", "bool", "string", "long", "decimal", "byte", "char")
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
    reads = ["$v[$a]", "$v[1]", "$v['a']", "$v[-1]", "$v[-3]", "$v[$a + 1]", '$v["$a"]', "$v['' + $a]", "(3, 'x')[$a]"]
    assert_same_when_hot([*reads, "@($v[$a]).Count", "@(@(3, 4)[$a]).Count", "$(($v[$a] = 5); $v[$a])"], keys)


def test_assignments_to_several_variables():
    assert_same_when_hot(["$($x, $y = $v; $x; '|'; $y)", "$($x, $y = & { }; $null -eq $x)", "$($x, $y = 1, 2, $v; $y)"])


def test_casts_to_int():
    values = [
        "'007'",
        "' 12 '",
        "'²'",
        "'2147483648'",
        "'1e3'",
        "2.5",
        "-3.5",
        "2147483647.5",
        "[double]::NaN",
        "$true",
    ]
    assert_same_when_hot(["[int]$v", "[int]$a", "$v -cne [char]97"], [[value] for value in values])


def test_stores_in_typed_arrays():
    stores = [f"$(($w = [{name}[]]::new(1))[0] = $v; $w[0])" for name in TYPED]
    assert_same_when_hot(stores)


def test_operators_and_members():
    patterns = ["'web'", "'*WEB*'", "'w*'", "'*k'", "'*'", "''", "'{0}'", "'w?b'"]
    operators = ["-eq", "-ne", "-ceq", "-cne", "-like", "-notlike"]
    assert_same_when_hot(
        [f"$v {operator} {pattern}" for operator in operators for pattern in patterns]
        + [f"$(switch -Wildcard ($v) {{ {pattern} {{ 1 }} }})" for pattern in patterns]
        + ["$v -in 'web', 'A'", "$v -notin @('7', '')", "$v -in ('web', 7)", "$v -in 'web'", "$v -lt 3", "2 -eq $v"]
        + ["'a' + $v + 'b' + $v + $v", "\"$v\" + '' + [string][char]0xDE00", "'a' + $(& { })", "$v.Name", "$v.Count"]
        + ["$($w = $v; $w += 'x'; $w)", '$($w = $v; $w += "$([char]0xDE00)"; $w)', "$(switch ($v) { 7 { 1 } 2 { 2 } })"]
    )


@pytest.mark.parametrize(("owner", "name", "count"), STATICS)
def test_a_static_method(owner, name, count):
    numbers = [
        "0",
        "7",
        "-7",
        "2.5",
        "-2.5",
        "3.0",
        "1e300",
        "-0.0",
        "7l",
        "[int]::MinValue",
        "' '",
        '"`t`u{1c}"',
        "''",
        "2.675",
        *(f"[char]'{letter}'" for letter in "aZ7_é²"),
    ]
    call = f"[{owner}]::{name}({', '.join(['$a', '$b'][:count])})"
    assert_same_when_hot([call], list(product(numbers, repeat=count))[:: count**3 - count + 1])


def test_a_class_may_be_named_as_a_built_in_type():
    script = "class Math { static [int] Min($a, $b) { return 9 } }; foreach ($i in 1) { [Math]::Min(1, 2) }"
    assert run(script).stdout == run(script.replace("foreach ($i in 1)", "if (1)")).stdout


def test_numbers():
    numbers = ["0", "1", "-1", "7", "-7", "31", "32", "2147483647", "-2147483648", "2.5"]
    forms = [f"$a {operator} $b" for operator in ("/", "-shl", "-shr")]
    forms += ["$v -in 1..$b", "$a -notin -7..7", "$a -in 7..1", "'{0:X4}' -f $a", "'{0,3:x}' -f $v", "[bool]$v", "!$v"]
    forms += ["'{0,9:N1}|{1:p0}|{0:#,0.0#}' -f $a, $b", "'{0:F2}' -f $v"]
    forms += ["$([long]$t = 1; $t = $a; $t)", "$([ValidateRange(0, 5)][int]$u = 1; $u = $a; $u)"]
    assert_same_when_hot(forms, [pair for pair in product(numbers, repeat=2) if "214748364" not in pair[1]][::3])


@pytest.mark.parametrize("seed", range(4))
def test_formulas(seed):
    dice = random.Random(seed)

    def term(depth):
        if not depth or dice.random() < 0.2:
            return dice.choice(["$a", "$a", "$b", "1", "7", "1000", "65536", "-3", "0", "2147483647"])
        return f"({term(depth - 1)} {dice.choice(['+', '-', '*', '*', '%', '%', '-band', '-shr'])} {term(depth - 1)})"

    forms = [dice.choice(["{}", '"$({})"', "{} -lt $b", "$(if ({} -eq 0) {{ 1 }})"]).format(term(3)) for _ in range(20)]
    forms += ["$a + $b", "$a * $b", "$a / 2", "$a / 0", "2 - $a", "$a -lt $b", "$a -eq $b", "$v.Length"]
    forms += ["$a + 1", "$a - 1", "$a + -1", "$a * 0.5", "0.5 - $a", "$a / 0.5", "0.5 / $a", "$a -gt 0.5", "$v * 1.5"]
    edges = ["0", "1", "-1", "16383", "46341", "2147483", "1073741823", "2147483647", "-2147483648", "2.5", "'7'"]
    edges += ["-0.0", "1e308", "[double]::NaN"]
    assert_same_when_hot(forms, dice.sample(list(product(edges, repeat=2)), 12))


def test_slices():
    script = '$list = 1..4; foreach ($a in -5..5) { foreach ($b in -5..5) { "$($list[RANGE])" } }'
    assert run(script.replace("RANGE", "$a..$b")) == run(script.replace("RANGE", "@($a..$b)"))


def test_a_site_that_has_learned_gives_what_a_search_gives():
    calls = ["[math]::Max($v, $a)", "$v.Equals($a)", "$v.ToString()", "[version]::new($v, $a)", "'a.b'.IndexOf($v)"]
    calls += ["$(($l = [Collections.Generic.List[int]]::new()).Add($v); $l)", "[string]::Concat($v, $a, 1)"]
    for argument in ("1", "'1'", "'x'", "[char]'b'"):
        for each in (calls, [f"$(foreach ($turn in 1..4) {{ {call} }})[-1]" for call in calls[:2]]):
            assert_same_when_hot(each, [[argument]] * 3)


def test_properties():
    targets = ["[datetime]'2024-02-29'", "(Get-Date 2024-02-29 -DisplayHint Date)", "[ordered]@{ Count = 7; Day = 1 }"]
    targets += ["([xml]'<a Name=\"x\"><Day>2</Day></a>').a", "[Collections.Generic.List[int]]@(1, 2)", "[DayOfWeek]1"]
    targets += [
        "([datetime]'2024-02-29' | Add-Member Day 7 -Force -PassThru)",
        "[Collections.Generic.Dictionary[int,int]]::new()",
    ]
    names = [
        "Day",
        "Count",
        "Length",
        "Name",
        "DisplayHint",
        "Keys.Count",
        "Missing",
        "Comparer",
        "value__",
        "pstypenames",
    ]
    forms = [f"{holder}.{name}" for holder in ("$v", "$w") for name in names]
    for target in targets:
        assert_same_when_hot([f"$($w = {target}; 1)", *forms, "[int]::MaxValue", "[int]::Missing"])
