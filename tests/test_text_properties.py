"""Regexes, wildcards and dates on generated input, against PowerShell and against themselves."""

import contextvars
import json
import random
import threading
import time
from types import SimpleNamespace

import pytest

from interpreter import ambient
from interpreter.cancellation import Cancellation
from interpreter.dotnet.time.date_parsing import read_date, read_exact_date
from interpreter.dotnet.time.dates import LOCAL, UTC, DateTime, ticks_of
from interpreter.dotnet.time.span_text import parse_span
from interpreter.dotnet.time.spans import HOUR, MINUTE, SECOND, TimeSpan
from interpreter.errors import PSError
from interpreter.host import Abort
from interpreter.patterns.regexes import compiled
from interpreter.patterns.wildcard import wildcard
from interpreter.utf16 import length, rejoin, units
from tests.casefiles import run_in_powershell

ATOMS = [*"abAB1 -.", r"\d", r"\w", r"\W", r"\s", "[ab]", "[^a]", "[a-z-[b]]", r"\p{Lu}", "é"]
ASSERTIONS = ["^", "$", r"\b", r"\B", r"\Z", r"\z", "(?i)", "(?-i)", "(?m)", "(?s)"]
GROUPS = ["(", "(", "(?:", "(?<n>", "(?<m>", "(?i:", "(?>"]


def some_regex(rng, depth=2):
    def piece():
        roll = rng.random()
        if roll < 0.12:
            return rng.choice(ASSERTIONS)
        if roll < 0.2:
            return f"{rng.choice(['(?=', '(?!', '(?<=', '(?<!'])}{rng.choice(ATOMS)})"
        if roll < 0.45 and depth:
            # The engines differ on what a repeated group captures when it can be empty.
            return f"{rng.choice(GROUPS)}{rng.choice(ATOMS)}{some_regex(rng, depth - 1)}){rng.choice(['', '?'])}"
        return rng.choice(ATOMS) + rng.choice(["", "", "*", "+", "?", "*?", "+?", "{1,2}"])

    return "|".join("".join(piece() for _ in range(rng.randint(1, 3))) for _ in range(rng.choice([1, 1, 2])))


def some_text(rng, alphabet, longest=8):
    return "".join(rng.choices(alphabet, k=rng.randint(0, longest)))


def ask(pwsh, rows, expression):
    """PowerShell's answer for each row, whose two strings are `$a` and `$b`. An error is None."""
    script = f"""
        $rows = @'\n{json.dumps(rows)}\n'@ | ConvertFrom-Json -DateKind String
        $answers = foreach ($row in $rows) {{ $a, $b = $row; try {{ , ({expression}) }} catch {{ $null }} }}
        ConvertTo-Json $answers -EscapeHandling EscapeNonAscii
    """
    return json.loads(run_in_powershell(script, pwsh).stdout)


def disagreements(rows, answers, function):
    def ours(row):
        try:
            return function(*row)
        except PSError:
            return None

    return [(row, answer, ours(row)) for row, answer in zip(rows, answers, strict=True) if ours(row) != answer]


def test_regexes_replace_and_split_as_dotnet_does(pwsh):
    rng = random.Random(1)
    rows = [(some_text(rng, "abAB1 -é\n"), some_regex(rng)) for _ in range(1500)]
    answers = ask(pwsh, rows, "@($a -creplace $b, '<$&,$1,$2,${n}>') + ($a -csplit $b)")

    def replace_and_split(text, source):
        return [compiled(source).replace(text, "<$&,$1,$2,${n}>"), *compiled(source).split(text)]

    assert disagreements(rows, answers, replace_and_split) == []


def test_wildcards_match_as_powershell_does(pwsh):
    rng = random.Random(2)
    pieces = ["a", "B", "*", "*", "?", "[a-c]", "[]a]", "`*", "-", "[", "]"]
    rows = [(some_text(rng, "aAb*]-", 4), some_text(rng, pieces, 4)) for _ in range(1500)]
    assert disagreements(rows, ask(pwsh, rows, "$a -like $b"), lambda text, source: wildcard(source)(text)) == []


def test_dates_are_formatted_as_dotnet_does(pwsh):
    rng = random.Random(3)
    pieces = [*"dMyHhmsfFtKzg:/.- %", "dd", "MMM", "yyyy", "'q'", r"\d"]
    rows = [(str(rng.randrange(ticks_of(9999, 1, 1))), some_text(rng, pieces, 5)) for _ in range(1500)]
    answers = ask(pwsh, rows, "[datetime]::new([long]$a, [DateTimeKind]::Utc).ToString($b)")
    assert disagreements(rows, answers, lambda ticks, pattern: DateTime(int(ticks), UTC).format(pattern)) == []


def test_dates_and_spans_read_back():
    rng = random.Random(4)
    for _ in range(500):
        moment = DateTime(rng.randrange(ticks_of(1000, 1, 1), ticks_of(9999, 1, 1), SECOND))
        for letter in "FGors":
            text = moment.format(letter)
            assert read_date(text).ticks == read_exact_date(text, [letter], "en-US", 0, False).ticks == moment.ticks
        span = TimeSpan(rng.randrange(-(2**63), 2**63) >> rng.randrange(50))
        assert parse_span(span.to_string()) == parse_span(span.format("G")) == span


def test_the_engine_for_balancing_groups_agrees_with_the_library():
    """A balancing group that is never taken sends a pattern to that engine and changes nothing else."""
    rng = random.Random(6)
    atoms = ["a", "b", ".", "[ab]", "(a|ab)", "(?:b|c)", "(?>a+)", "(?=a)a", "(?!b).", r"(b)\1", "(?i:A)"]
    for _ in range(200):
        source = "".join(rng.choice(atoms) + rng.choice(["", "", "*", "+?", "?", "{1,2}"]) for _ in range(3))
        text = "".join(rng.choices("abc", k=8))
        plain, balancing = compiled(source), compiled(f"{source}(?:(?!)(?<z>)(?<-z>))?")
        assert balancing.replace(text, "<$0>") == plain.replace(text, "<$0>"), (source, text)


@pytest.fixture
def in_berlin(monkeypatch):
    if not hasattr(time, "tzset"):
        pytest.skip("this system cannot change a process's time zone")
    monkeypatch.setenv("TZ", "CET-1CEST,M3.5.0,M10.5.0/3")
    time.tzset()
    yield
    monkeypatch.undo()
    time.tzset()


def test_local_time_leads_back_to_the_same_instant_when_clocks_change(in_berlin):
    for night in (ticks_of(2024, 3, 30, 22), ticks_of(2024, 10, 26, 22)):
        for utc in range(night, night + 6 * HOUR, 10 * MINUTE):
            assert DateTime(utc, UTC).to_local().to_utc().ticks == utc
    assert DateTime(ticks_of(2024, 7, 1), LOCAL).format("HH K") == "00 +02:00"
    assert DateTime.parse("2024-01-01T00:00:00Z").format("o") == "2024-01-01T01:00:00.0000000+01:00"


def test_text_cut_anywhere_rejoins():
    rng = random.Random(5)
    for _ in range(300):
        text = some_text(rng, "aé\U0001f600", 100)
        assert length(text) == len(text.encode("utf-16-le")) // 2
        at = rng.randint(0, length(text))
        assert rejoin(rejoin(units(text)[:at]) + rejoin(units(text)[at:])) == text


def test_a_long_string_is_scanned_once_for_a_loop_over_its_positions():
    text = "\U0001f600" * 100
    assert units(text) is units(text)


def test_a_stop_ends_the_wait_for_a_runaway_pattern():
    cancel, abort = Cancellation(), Abort()
    threading.Timer(0.2, cancel.cancel, [abort]).start()
    context = contextvars.copy_context()
    context.run(ambient.SESSION.set, SimpleNamespace(cancel=cancel))
    with pytest.raises(Abort) as caught:
        context.run(compiled(r"^(a|aa)+\1$", 0, 1.0).test, "a" * 90 + "b")
    assert caught.value is abort


def test_a_wildcard_does_not_backtrack():
    assert not wildcard("*a" * 40 + "*b?")("a" * 5000)


@pytest.mark.parametrize(
    ("source", "named"),
    [
        ("(?<a>x)(?<=(x))(?<-a>y)", "balancing groups"),
        ("(" * 999 + ")" * 999, "nested more than"),
        ("(a{9999}){9999}", "a count as high"),
    ],
)
def test_what_cannot_be_translated_is_refused(source, named):
    with pytest.raises(PSError, match=named) as caught:
        compiled(source)
    assert caught.value.fatal
