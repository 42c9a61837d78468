"""What holds for every block of the manual, also for one that cannot run here."""

import ast
import json
import re
import shlex
import subprocess
import tomllib

import click
import pytest

from smaflow.cli.app import sma
from tests.cli.driver import ROOT
from tests.faults.__main__ import main as faults
from tests.harness import link_text
from tests.manual import test_guide, test_pages
from tests.manual.pages import PAGES, blocks

BLOCKS = [block for page in PAGES for block in blocks(page)]


def test_each_page_that_has_a_block_is_followed():
    tests = [*vars(test_pages).values(), *vars(test_guide).values()]
    followed = [test.page for test in tests if callable(test) and "page" in getattr(test, "__dict__", ())]
    assert sorted(followed) == [page for page in PAGES if blocks(page)]


def check_options(command, words):
    """By click's own parser, which opens and changes nothing."""
    while isinstance(command, click.Group) and words and not words[0].startswith("-"):
        name, *words = words
        command = command.get_command(None, name)
        assert command, f"There is no command {name}."
    context = click.Context(command, **command.context_settings)
    _, left_over, _ = command.make_parser(context).parse_args(list(words))
    known = {name for each in command.params for name in (*each.opts, *each.secondary_opts)}
    assert not left_over and {word for word in words if re.match("--[a-z]", word)} <= known, words


def check_shell(text):
    subprocess.run(["bash", "-n", "-c", text], check=True)
    for part in re.split(r"&&|&$| \| (?=sma)|\$\((?=sma)|(?<=[\w])\)$| > ", text):
        words = shlex.split(part, comments=True)
        program = next((place for place, word in enumerate(words) if re.fullmatch(r"(/\S*/)?sma", word)), None)
        if program is not None:
            check_options(sma, words[program + 1 :])
        elif "tests.faults" in words:
            check_options(faults, words[words.index("tests.faults") + 1 :])
        elif words[:1] == ["make"]:
            assert re.search(f"(?m)^{words[1]}:", (ROOT / "Makefile").read_text())
        assert all((ROOT / word).exists() for word in words if word.startswith(("samples/", "benchmarks/")))


def check_powershell(text, folder):
    is_part_of_a_workflow = not text.startswith("workflow") and re.search("Checkpoint-Workflow|-parallel", text)
    link_text(f"workflow Main {{\n{text}}}" if is_part_of_a_workflow else text, folder)


def check_nginx(text):
    assert re.fullmatch(r"location \S+ \{\n( +[a-z_]+ [^;\n]+;( +#.*)?\n)+\}\n", text)
    check_shell(re.search("# (sma .*)", text)[1])


@pytest.mark.parametrize("block", BLOCKS, ids=lambda block: block.place)
def test_a_block_is_sound_in_its_language(block, tmp_path):
    checks = {
        "console": lambda _: [check_shell(command) for command, _ in block.steps],
        "sh": check_shell,
        "powershell": lambda text: check_powershell(text, tmp_path),
        "python": ast.parse,
        "json": json.loads,
        "toml": tomllib.loads,
        "nginx": check_nginx,
    }
    assert block.language in (*checks, "diff", "")
    checks.get(block.language, str)(block.text)


@pytest.mark.parametrize(
    "command", ["sma job begin", "x=$(sma job start A --quickly)", "sudo /opt/bin/sma key list all"]
)
def test_a_stale_command_is_noticed(command):
    with pytest.raises((AssertionError, click.UsageError)):
        check_shell(command)
