"""A loop gives the same results with sprints as without."""

import random

import pytest

from grammar.decoding import read_source
from interpreter import sprinting
from interpreter.loading import load
from tests.harness import run

NAMES = ["$a", "$b", "$c", "$i"]
NUMBERS = [0, 1, 2, 3, 7, -1, -5, 1000, 46341, 2**30, 2**31 - 1, -(2**31), 0.5, -2.5, 3.0, 1e308, "-0.0"]
PARTS = [
    "$list[$i % 12]",
    "$list[$i]",
    "$list.Count",
    "$row.Size",
    "$rows[$i % 13].Size",
    "$rows[1].Cells[$b]",
    "$table.size",
    "$flags[$i % 7]",
]
SETUP = """$list = 1, 2, 2.5, -4, 5, 6, 7, 8, 9, 10, 11, 12, '13', 14l, $null, 16d
$rows = @(foreach ($n in 1..12) { [pscustomobject]@{ Size = $n * 1.5; Cells = $list } }) + @{ Size = 2 } + 'text'
$table = @{ Size = 4 }
$flags = $true, $false, $true, $true, 0, 0.5, ''"""
LOOPS = [
    "for ($i = 0; $i -lt 40; $i++) {{ {} }}",
    "foreach ($i in 30..-9) {{ {} }}",
    "$i = 0; while ($i -ne 40) {{ $i++; {} }}",
    "$i = 0; do {{ $i += 1; {} }} until ($i -ge 40)",
    "foreach ($i in $list * 2) {{ {} }}",
    "$i = 1; foreach ($row in $rows * 3) {{ {} }}",
    "foreach ($i in 1..40) {{ $row = $rows[$i % 15]; {} }}",
]


def number(dice, depth=2):
    if dice.random() < 0.1:
        return dice.choice(PARTS)
    if depth and dice.random() < 0.1:
        return dice.choice(["[math]::Floor({})", "[math]::Min({}, 9)"]).format(number(dice, depth - 1))
    if not depth or dice.random() < 0.3:
        return dice.choice(NAMES) if dice.random() < 0.6 else f"({dice.choice(NUMBERS)})"
    operator = dice.choice(["+", "+", "-", "*", "%", "%", "/", "-band", "-bxor"])
    return f"({number(dice, depth - 1)} {operator} {number(dice, depth - 1)})"


def statement(dice, nested=False):
    target, roll = dice.choice(NAMES[:-1]), dice.random()
    if roll < 0.1 and not nested:
        return f'if ({dice.choice(PARTS)}) {{ continue }}; "$a $i"'
    if roll < 0.3 and not nested:
        test = f"{number(dice, 1)} {dice.choice(['-eq', '-lt', '-ge', '-and', '-or'])} {number(dice, 1)}"
        rare = dice.choice(["continue", "break", '"$a $b $c $i"', statement(dice, True)])
        return f"if ({test}) {{ {statement(dice, True)}; {rare} }} else {{ {statement(dice, True)} }}"
    return f"{target}--" if roll < 0.4 else f"{target} {dice.choice(['=', '=', '+=', '-=', '%='])} {number(dice)}"


@pytest.mark.parametrize("seed", range(8))
def test_sprints_change_nothing(seed, monkeypatch, tmp_path):
    dice, lines = random.Random(seed), [SETUP]
    for _ in range(30):
        body = "; ".join(statement(dice) for _ in range(dice.randint(1, 3)))
        lines.append(f"& {{ {dice.choice(['', '', '[int]', '[double]'])}$a = 5; $b = 12; $c = -3; $row = $rows[0]")
        lines.append(dice.choice(LOOPS).format(body))
        lines.append('$a, $b, $c, $i | ForEach-Object { "$_ $($_.GetType().Name)" } }')
    script = "\n".join(lines)
    monkeypatch.setattr(sprinting, "_WORTHWHILE", 0)
    with_sprints = run(script, tmp_path)
    assert "Sprinter" in load(read_source(tmp_path / "case.ps1")).compiled.imports
    monkeypatch.setattr(sprinting, "_PATIENCE", 0)
    assert run(script, tmp_path) == with_sprints
