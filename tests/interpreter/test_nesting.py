"""Python limits how deep code may nest, so the compiler splits it. That must never show."""

import random

import pytest

from tests.harness import run

WRAPPERS = (
    "foreach ($i in 1) { BODY }",
    "do { BODY } while ($false)",
    "switch (1) { 1 { BODY } }",
    "if ($false) { } else { BODY }",
    "try { BODY } catch { 'wrong' } finally { }",
    "try { throw 'x' } catch [IO.IOException] { 'wrong' } catch { BODY } finally { }",
    "try { } finally { BODY }",
    "$v = if ($true) { BODY }; $v",
)


@pytest.mark.parametrize("seed", range(20))
def test_statements_nest_to_any_depth(seed):
    rng, body = random.Random(seed), "'in'; PAUSE; 'on'"
    for wrapper in rng.choices(rng.sample(WRAPPERS, rng.choice([1, 2, 8])), k=40):
        body = wrapper.replace("BODY", body)
    assert run(f"trap {{ 'wrong' }}; {body.replace('PAUSE', '')}") == ("in\non\n", "")
    resumed = run(f"workflow Main {{ {body.replace('PAUSE', 'Suspend-Workflow')} }}")
    assert (sorted(resumed.stdout.split()), resumed.stderr) == (["<suspended>", "in", "on"], "")


def test_strings_and_operators_nest_to_any_depth():
    assert run('"a$(' * 100 + "1" + ')"' * 100).stdout == "a" * 100 + "1\n"
    assert run("foreach ($i in 1) { " + "($i + " * 200 + "1" + ")" * 200 + " }").stdout == "201\n"


@pytest.mark.parametrize(
    ("around", "result"),
    [
        ("[math]::Abs((%s).Count * $a)", "1"),
        ('"a$((%s).Length + $a)"', "a3"),
        ("('{0}{1}' -f (%s), '')", "1"),
        ("(%s) -like '*'", "True"),
        ("$null -ne (%s).Count", "True"),
    ],
)
def test_the_longer_code_of_a_function_nests_too(around, result):
    expression = "$a"
    for _ in range(28):
        expression = around % expression
    assert run(f"function f {{ $a = 1; {expression} }}; f").stdout == f"{result}\n"
