"""Our tree against that of PowerShell's own parser: kinds, spans, names, strings and numbers."""

import itertools
from pathlib import Path

import pytest

from grammar.decoding import make_source
from tests.grammar.oracle import differences
from tests.grammar.support import project_cases, project_files

NUMERALS = [
    *["0", "127", "255", "65535", "2147483647", "2147483648", "4294967296", "9223372036854775808"],
    *["79228162514264337593543950335", "79228162514264337593543950336", "1" + "0" * 32, "9" * 320],
    *["1.", ".5", "1.5", "2.5", "1.10", "1e2", "1.5e-3", "1e30", "1e999", "0.12345678901234567890123456789012345"],
    *(f"0x{'F' * length}" for length in (1, 2, 4, 7, 8, 9, 16, 17, 24)),
    *["0x0FFFFFFFF", "0x80000000", "0x0000000000000001"],
    *(f"0b{'1' * length}" for length in (1, 7, 8, 16, 24, 32, 33, 64, 96, 128, 129)),
]
SUFFIXES = ["", "y", "uy", "s", "us", "l", "u", "ul", "n", "d"]


def snippets():
    """One a line, with ⏎ for a line end. The later ones are invalid."""
    lines = Path(__file__).with_name("snippets.txt").read_text(encoding="utf-8").splitlines()
    return [make_source(line, line.replace("⏎", "\n")) for line in lines]


def numbers():
    spellings = map("".join, itertools.product(["", "-"], NUMERALS, SUFFIXES, ["", "KB", "pb"]))
    return [make_source(spelling, spelling) for spelling in spellings]


def cases():
    """PowerShell 7 reads some of the refused workflows differently, for want of a meaning to give them."""
    return [make_source(name, case.script) for name, case in project_cases() if "<rejected>" not in case.expected]


GROUPS = [snippets, numbers, cases, project_files]


@pytest.fixture(scope="module")
def disagreements(pwsh, tmp_path_factory):
    return dict(differences(pwsh, [source for group in GROUPS for source in group()], tmp_path_factory.mktemp("trees")))


@pytest.mark.parametrize("group", GROUPS)
def test_the_trees_agree(disagreements, group):
    sources = group()
    assert sources
    assert [f"{source.name}: {disagreements[source]}" for source in sources if source in disagreements] == []


def test_the_comparison_sees_a_difference(pwsh, tmp_path):
    known = [make_source("bom", "f\n\ufeff$a = 1"), make_source("escape", '"`user"')]
    assert [source for source, _ in differences(pwsh, known, tmp_path)] == known
