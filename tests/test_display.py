"""What case files cannot show of formatting: streaming, masking, and going on from saved state."""

import json
import random

import pytest

from cmdlets import CATALOG
from interpreter.execution import Execution
from interpreter.formatting.display import Display, render
from interpreter.formatting.fitting import share_out, span, wrap
from interpreter.formatting.layout import MAX_HELD_LINES, MAX_HELD_ROWS
from interpreter.values.objects import PSObject
from interpreter.values.tables import Hashtable
from tests.casefiles import run_in_powershell
from tests.harness import MemoryHost, link_text

SECRET = "correct-horse-battery-staple"


def row(**properties):
    return PSObject.of(properties.items())


def masked(*values):
    pieces = []
    display = Display(pieces.append, lambda text: text.replace(SECRET, "***"))
    for value in values:
        display.add(value)
    display.close()
    return "".join(pieces)


def test_a_long_table_is_written_before_it_ends():
    pieces = []
    display = Display(pieces.append)
    for number in range(MAX_HELD_ROWS + 5):
        display.add(row(N=number))
    assert pieces[-1].strip() == str(MAX_HELD_ROWS + 4)


def test_one_row_does_not_hold_back_the_lines_after_it():
    pieces = []
    display = Display(pieces.append)
    for value in [row(N=1), *["step"] * MAX_HELD_LINES]:
        display.add(value)
    assert pieces.count("step\n") == MAX_HELD_LINES


@pytest.mark.parametrize(
    "value",
    [
        row(Padding="x" * 65, Password=SECRET),
        row(A="x" * 60 + SECRET, B=2, C=3, D=4, E=5),
        Hashtable([("y" * 10 + SECRET, "x" * 40 + SECRET)]),
        Hashtable([(SECRET, 1)]),
        PSObject.of([("x" * 70 + SECRET, 1)]),
        SECRET,
    ],
)
def test_a_secret_is_masked_before_it_is_cut_or_wrapped(value):
    text = masked(value)
    assert "***" in text
    assert "corr" not in text


@pytest.mark.parametrize(
    "values",
    [
        [row(Name="first", N=1), "text", row(Name="b", N=2)],
        [row(A=1, B=2, C=3, D=4, E=5), row(Other=1)],
        [Hashtable([("a", 1)]), row(A=1), Hashtable([("b", 2)])],
    ],
)
def test_output_is_the_same_when_it_goes_on_from_saved_state(values):
    pieces, state = [], None
    for value in [*values, None]:
        display = Display(pieces.append)
        display.restore(state)
        display.add(value)
        display.flush()
        state = json.loads(json.dumps(display.state()))
    display.close()
    assert "".join(pieces) == masked(*values)


def test_rows_that_come_after_a_flush_lose_no_text():
    pieces = []
    display = Display(pieces.append)
    for name in ("a", "b" * 30, "c" * 120):
        display.add(row(Name=name, Size=len(name)))
        display.flush()
    assert [line.split() for line in "".join(pieces).splitlines()[3:]] == [
        ["a", "1"],
        ["b" * 30, "30"],
        ["c" * 120, "120"],
    ]


@pytest.mark.parametrize("command", ["Format-Table", "Format-Table -Wrap", "Format-List", "Format-Wide Key -Column 2"])
def test_out_string_masks_a_secret_that_it_must_cut(command, tmp_path):
    script = f"[pscustomobject]@{{ Key = '{SECRET}' }} | {command} | Out-String -Width 20"
    host = MemoryHost()
    execution = Execution(link_text(script, tmp_path), host, CATALOG, str(tmp_path))
    execution.secrets.add(SECRET)
    execution.start(Hashtable())
    assert "***" in host.text(stdout=True)
    assert "corr" not in host.text(stdout=True)


def test_a_string_is_not_masked_where_nothing_is_cut():
    assert render([SECRET]) == SECRET + "\n"


def test_wrapping_keeps_every_character_within_the_width():
    chance = random.Random(1)
    for _ in range(300):
        text, width = "".join(chance.choices("ab 語", k=chance.randrange(60))), chance.randrange(2, 20)
        lines = wrap(text, width)
        assert "".join(lines) == text
        assert max(map(span, lines)) <= width


def test_columns_never_pass_the_end_of_the_line():
    chance = random.Random(2)
    for _ in range(300):
        line = chance.randrange(2, 100)
        widths = share_out([chance.randrange(30) for _ in range(chance.randrange(1, 12))], line)
        assert widths
        assert min(widths) > 0
        assert sum(widths) + len(widths) - 1 <= line


def test_generated_tables_and_lists_are_laid_out_as_powershell_lays_them_out(pwsh):
    chance = random.Random(3)

    def cell():
        words = ["w" * chance.choice([1, 3, 8, 20, 45]) for _ in range(chance.randrange(4))]
        return chance.choice([None, True, 10 ** chance.randrange(9), " ".join(words), "\n".join(words)])

    def literal(value):
        return (
            f"'{value}'"
            if isinstance(value, str)
            else {None: "$null"}.get(value, f"${value}" if value is True else value)
        )

    script, expected = [], []
    for _ in range(150):
        names = ["Name" * chance.randrange(1, 4) + str(n) for n in range(chance.randrange(1, 7))]
        rows = [{name: cell() for name in names} for _ in range(chance.randrange(1, 4))]
        width = chance.choice([40, 60, 100])
        tables = ("[pscustomobject]@{" + "; ".join(f"{k} = {literal(v)}" for k, v in r.items()) + "}" for r in rows)
        script.append(f"{', '.join(tables)} | Out-String -Width {width}; '==='")
        expected.append(render([row(**r) for r in rows], width))
    theirs = run_in_powershell("\n".join(script), pwsh).stdout.split("\n===\n")
    for line, ours, wanted in zip(script, expected, theirs, strict=False):
        assert [text.rstrip() for text in ours.split("\n")] == [text.rstrip() for text in wanted.split("\n")], line
    assert len(theirs) == len(script) + 1
