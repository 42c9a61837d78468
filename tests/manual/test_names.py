"""What the manual names exists, and what exists is named."""

import re
from collections import defaultdict
from urllib.parse import urlsplit

import click
import pytest

from cmdlets import CATALOG
from runtime.configuration import SETTINGS
from smaflow.cli.app import sma
from tests.cli.driver import ROOT
from tests.manual.pages import PAGES, anchors, blocks, links, spans

PACKAGES = ("grammar", "interpreter", "runtime", "cmdlets", "smaflow")
WRITTEN = [page for page in PAGES if "/reference/" not in page]
OF_OTHER_PROGRAMS = ("docs/performance.md", "docs/reliability.md")
"""Their options are those of the benchmarks and the fault campaign."""


def commands(command=sma, path=("sma",)):
    yield path, command
    for name in command.list_commands(None) if isinstance(command, click.Group) else ():
        yield from commands(command.get_command(None, name), (*path, name))


COMMANDS = dict(commands())


def code(page):
    return [*spans(page), *(line for block in blocks(page) for line in block.text.splitlines())]


def options_of(path):
    return [each for each in COMMANDS[path].params if isinstance(each, click.Option) and not each.hidden]


def spellings(path):
    return {"--help", *(name for option in options_of(path) for name in (*option.opts, *option.secondary_opts))}


def options_in(text):
    return set(re.findall(r"(?<![\w:-])--[a-z][a-z-]*", text))


def mentions(page):
    """Each command that the page names, with the words after it. Below `sma key ...`, `add` is `sma key add`."""
    group = None
    for span in [*spans(page), *(line[2:] for line in code(page) if line.startswith("$ sma "))]:
        words = re.split(" &| [#>] ", span)[0].split()
        if words[0] != "sma" and not (group and (*group, words[0]) in COMMANDS):
            continue
        words = words if words[0] == "sma" else [*group, *words]
        path = next(tuple(words[:size]) for size in range(len(words), 0, -1) if tuple(words[:size]) in COMMANDS)
        if len(path) > 2 or (len(path) == 2 and isinstance(COMMANDS[path], click.Group)):
            group = path[:2]
        yield path, words[len(path) :]


@pytest.mark.parametrize("page", [*PAGES, "CHANGELOG.md"])
def test_links_lead_somewhere(page):
    for link in (urlsplit(each) for each in links(page) if not urlsplit(each).scheme):
        target = ((ROOT / page).parent / link.path).resolve() if link.path else ROOT / page
        assert target.exists(), link.geturl()
        assert not link.fragment or link.fragment in anchors(target.relative_to(ROOT).as_posix()), link.geturl()


def test_the_readme_leads_to_every_page():
    assert set(PAGES[1:]) <= {link.partition("#")[0] for link in links("README.md")}


@pytest.mark.parametrize("page", WRITTEN)
def test_the_commands_options_and_files_that_a_page_names_exist(page):
    for path, rest in mentions(page):
        is_unknown = isinstance(COMMANDS[path], click.Group) and rest and re.fullmatch("[a-z][a-z-]*", rest[0])
        assert not is_unknown and options_in(" ".join(rest)) <= spellings(path), (*path, *rest)
    known = {name for path in COMMANDS for name in spellings(path)}
    for span in spans(page):
        for option in options_in(span) if span.startswith("--") and page not in OF_OTHER_PROGRAMS else ():
            assert option in known or (option.endswith("-") and any(each.startswith(option) for each in known)), span
        if re.fullmatch(rf"({'|'.join(PACKAGES)}|tests|samples|benchmarks|docs)/[\w/.-]*", span):
            assert (ROOT / span).exists(), span


def test_each_command_is_named_and_each_option_on_a_page_of_its_command():
    described = defaultdict(set)
    for page in WRITTEN:
        alone = options_in(" ".join(span for span in spans(page) if span.startswith("-")))
        for path, rest in mentions(page):
            described[path] |= alone | options_in(" ".join(rest))
    leaves = [path for path, command in COMMANDS.items() if not isinstance(command, click.Group)]
    missing = [path for path in leaves if path not in described]
    missing += [
        (*path, each.opts[-1]) for path in COMMANDS for each in options_of(path) if each.opts[-1] not in described[path]
    ]
    assert not missing, list(map(" ".join, missing))


def test_the_environment_variables_are_those_that_the_product_has():
    source = "".join(
        file.read_text(encoding="utf-8") for package in PACKAGES for file in (ROOT / package).rglob("*.py")
    )
    read = set(re.findall(r'"(SMA_[A-Z_]*[A-Z])"', source)) - {"SMA_SSH_PASSWORD"}  # Only ssh is given that.
    given_to_jobs = {f"SMA_{name}" for name in re.findall(r'"(JOB_[A-Z_]+)":', source)}
    named = {name for page in PAGES for text in code(page) for name in re.findall(r"\bSMA_[A-Z_]*[A-Z]", text)}
    assert named == read | given_to_jobs


def test_the_table_of_settings_has_them_all():
    table = (ROOT / "docs/workers.md").read_text(encoding="utf-8").partition("| Setting |")[2]
    assert set(re.findall(r"`(\w+)`", "".join(re.findall(r"(?m)^\|[^|]*", table)))) == set(SETTINGS)


def test_the_service_cmdlets_are_those_that_the_manual_names():
    texts, service = [text for page in WRITTEN for text in code(page)], r"[A-Z]\w+-(?:Sma|Automation)[A-Z]\w+"
    named = {name for text in texts for name in re.findall(service, text)}
    named |= {f"Remove{text.split()[0]}" for text in texts if text.startswith("-Sma")}
    assert named == {name for name in CATALOG.names.values() if re.fullmatch(service, name)}
    for text in texts:
        if found := re.fullmatch(f"({service}) ([^(){{}}]*)", text):
            given = {name.lower() for name in re.findall(r"(?<![\w-])-([A-Z][a-z]\w*)", found[2])}
            assert given <= CATALOG.find(found[1].lower()).signature().names.keys(), text
