import pytest

from grammar import limits
from tests.harness import run


def requoted(depth):
    return '"$(' + requoted(depth - 1).replace('"', '`"') + ')"' if depth else '"1"'


SOURCES = {
    "size": (limits.MAX_SOURCE_SIZE, lambda size: "1#".ljust(size - 1, "x"), "Main.ps1: error", "Split it"),
    "nesting": (limits.MAX_NESTING, lambda depth: "&{" * depth + "1" + "}" * depth, "Main.ps1:2:", "Move the inner"),
    # The script, its block, the statement and so on are in the tree too.
    "tree": (limits.MAX_TREE_DEPTH - 6, lambda terms: "1" + "*1" * terms, "Main.ps1:2:", "Split it"),
    "requoting": (limits.MAX_REQUOTING, requoted, "Main.ps1:2:", "Move the inner"),
    "number": (limits.MAX_NUMBER_LENGTH, lambda length: "(" + "1".zfill(length) + ")", "Main.ps1:2:", "number"),
    "attributes": (limits.MAX_ATTRIBUTES, lambda n: "[OutputType([int])]" * n + "param() 1", "Main.ps1:2:", "500"),
}


@pytest.mark.parametrize(("limit", "make", "place", "remedy"), SOURCES.values(), ids=SOURCES)
def test_a_script_runs_up_to_each_limit_and_is_refused_past_it(sma, limit, make, place, remedy):
    refusal = sma.run(f"\n{make(limit + 1)}", status=2).stderr
    assert place in refusal
    assert remedy in refusal
    assert sma.job is None
    assert sma.run(f"\n{make(limit)}").stdout == "1\n"


def test_a_file_without_end_is_not_read_to_it(sma):
    assert "larger than the limit of 8 MiB" in sma("run", "/dev/zero", status=2).stderr


def test_a_file_with_a_nul_is_refused(sma):
    assert "Main.ps1: error: this is not a text file" in sma.run("'a\0b'", status=2).stderr


def test_a_version_that_is_too_large_leaves_the_published_one(sma):
    sma.publish("'old'")
    sma.write("#" * (limits.MAX_SOURCE_SIZE + 1))
    assert "limit of 8 MiB" in sma("runbook", "import", "Main.ps1", "--publish", status=2).stderr
    assert sma.installation.runbooks.bundle("Main").sources[0].text == "'old'"


def test_assignments_nest_to_any_depth():
    assert run("$a = " * 2000 + "1; $a").stdout == "1\n"
    assert run("$a = 1; $null = " + "$a += " * 300 + "1; $a").stdout == "301\n"
    assert run("(" * 300 + "$a" + ", $b)" * 300 + " = 7; $a").stdout == "7\n"
