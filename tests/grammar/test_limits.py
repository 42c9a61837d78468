"""Large and broken input ends in a tree or a diagnostic, never in a traceback or a hang."""

import random
import subprocess
import sys

import pytest

from grammar import limits
from grammar.decoding import read_source
from grammar.diagnostics import SourceError
from tests.grammar.support import ROOT, broken_rules, project_cases, syntax_error

NESTINGS = [("(", ")"), ("{", "}"), ("if (1) {", "}"), ("@{a=", "}"), ('"a$(', ')b"'), ("$a[", "]"), ("f a$(", ")")]


@pytest.mark.parametrize(("opening", "closing"), NESTINGS)
def test_nesting_up_to_the_limit(opening, closing):
    def nested(depth):
        return opening * depth + "1" + closing * depth

    assert broken_rules(nested(limits.MAX_NESTING)) == []
    assert syntax_error(nested(limits.MAX_NESTING + 1)).code == "too-deep"


@pytest.mark.parametrize(
    "text",
    ["1" + " + 1" * 4000, "$a" + ".b()" * 2000, "if (1) {}" + " elseif (1) {}" * 2000, "f" + " | f" * 6000],
    ids=["sum", "calls", "elseif", "pipeline"],
)
def test_long_chains_are_accepted(text):
    assert broken_rules(f"workflow A {{ {text} }}") == []


@pytest.mark.parametrize("link", ["1 + ", "-not ", "$a = ", "[int]", "f && "])
def test_a_tree_past_the_limit_is_refused(link):
    assert syntax_error(link * limits.MAX_TREE_DEPTH + "$a").code == "too-deep"


def test_doubled_quotes_nest_up_to_their_limit():
    def nested(depth):
        return '"$(' + nested(depth - 1).replace('"', '`"') + ')"' if depth else '"a"'

    assert broken_rules(nested(limits.MAX_REQUOTING)) == []
    assert syntax_error(nested(limits.MAX_REQUOTING + 1)).code == "too-deep"


def test_numbers_and_attributes_have_limits():
    assert "does not fit" in syntax_error("1" * limits.MAX_NUMBER_LENGTH + "n").message
    assert "does not fit" in syntax_error("1e99999999999999999999999d").message
    assert syntax_error("[a()]" * (limits.MAX_ATTRIBUTES + 1) + "param()").code == "too-large"


def test_size_has_a_limit(tmp_path):
    text = "#" * limits.MAX_SOURCE_SIZE
    assert broken_rules(text) == []
    assert syntax_error(text + "#").code == "too-large"
    (tmp_path / "a.ps1").write_text(text + "#")
    with pytest.raises(SourceError, match="larger than the limit of 8 MiB"):
        read_source(tmp_path / "a.ps1")


def mutate(text, dice):
    marks = [*"\n ;,.()[]{}\"'`$@#-=:|&+1a<>?!%\0\ufeff😀", "$(", '@"\n', '\n"@', "<#", "${", '""', "else", "param("]
    for _ in range(dice.randint(1, 3)):
        start = dice.randrange(len(text) + 1)
        text = text[:start] + dice.choice(["", *marks]) + text[start + dice.choice([0, 0, 1, 5, len(text)]) :]
    return text


def test_mutated_scripts_give_a_tree_or_a_diagnostic():
    dice = random.Random(1)
    scripts = [case.script for _, case in project_cases() if len(case.script) < 400]
    scripts += (ROOT / "tests" / "grammar" / "snippets.txt").read_text(encoding="utf-8").replace("⏎", "\r").split("\n")
    refused = 0
    for _ in range(5000):
        text = mutate(dice.choice(scripts), dice)
        try:
            diagnostics = broken_rules(text)
        except SourceError as error:
            diagnostics = error.diagnostics
        refused += bool(diagnostics)
        for diagnostic in diagnostics:
            assert 0 <= diagnostic.start <= diagnostic.end <= len(text), text
            assert diagnostic.render().startswith("test.ps1:"), text
    assert 500 < refused < 4500


# Each repeats a piece that a terminal could rescan, between an opening and an ending that defeats it.
REPEATS = r"""
from grammar.decoding import make_source
from grammar.diagnostics import SourceError
from grammar.parser import parse

for opening, piece, ending in [
    ('"', "${", ""), ('"', "`a", ""), ("", '"$(', ""), ("", "<#", ""), ("", '@"\n', ""), ("f ", "@'\n", ""),
    ("f a", '"b"', '"'), ("f a", "'b'", "'"), ("f ", "a${b}", "${"), ("f -", "a", "'"), ("f ", "$a", "$("),
    ("if (1) {}", "#\n", "a b"), ("if (1) {}", " ", "els"), ("f", "\n", "|"), ("f", " <##>", "<"), (":a", "\n", ""),
    ("", "1", "a"), ("f | ", "1", "."), ("$", "a:", ":"), ("[a[", " ,", ""), ("$a.b[", "a,", ""), ("f --% ", '"', ""),
    ("", "\"$('(')\"\n", "#" + ")" * 60_000), ("{\n", " ", ""),
]:
    try:
        parse(make_source("a", opening + piece * 60_000 + ending))
    except SourceError as error:
        str(error)
print("done")
"""


def test_no_terminal_backtracks_without_end():
    """In a process of its own, since nothing interrupts a regex."""
    run = subprocess.run([sys.executable, "-c", REPEATS], cwd=ROOT, capture_output=True, text=True, timeout=120)
    assert (run.stdout, run.stderr) == ("done\n", "")
