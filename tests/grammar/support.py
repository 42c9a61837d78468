"""What the grammar's tests share."""

from pathlib import Path

import pytest

from grammar.decoding import make_source, read_source
from grammar.diagnostics import SourceError
from grammar.outline import checkpointing, outline
from grammar.parser import parse
from grammar.rules import check
from tests.casefiles import CASES, read_cases

ROOT = Path(__file__).parents[2]


def tree(text):
    return parse(make_source("test.ps1", text))


def statements(text):
    return tree(text).body.blocks[0].body.statements


def expression(text):
    (statement,) = statements(text)
    return statement.head


def command(text):
    (statement,) = statements(text)
    return statement.commands[0]


def syntax_error(text):
    with pytest.raises(SourceError) as refusal:
        tree(text)
    return refusal.value.diagnostics[0]


def broken_rules(text, elsewhere=frozenset()):
    """The diagnostics of the rule check. `elsewhere` names the checkpointing workflows of other files."""
    source = make_source("test.ps1", text)
    script = parse(source)
    try:
        check(source, script, checkpointing([outline(script)]) | elsewhere)
    except SourceError as refusal:
        return refusal.diagnostics
    return []


def project_cases(folder=CASES):
    return [
        (f"{path.stem}: {case.title}", case) for path in sorted(folder.rglob("*.cases")) for case in read_cases(path)
    ]


def project_files():
    return [
        read_source(path) for folder in ("samples", "benchmarks") for path in sorted((ROOT / folder).rglob("*.ps1"))
    ]
