"""The parse tables: free of conflicts and of mixed lexing modes, and safely cached."""

import io
import logging
import os
from concurrent.futures import ThreadPoolExecutor

import lark
import pytest

from grammar import nodes, tables

# Terminals that could match the same text in different lexing modes. No state may offer both of a pair.
EXCLUSIVE = [
    ("WORD", "SUM_OPERATOR"),
    ("WORD", "DOT"),
    ("WORD", "ASSIGN"),
    ("WORD", "NAME"),
    ("WORD", "MEMBER_NAME"),
    ("WORD", "TYPE_NAME"),
    ("ARGUMENT_VARIABLE", "VARIABLE"),
    ("ARGUMENT_DOT", "DOT"),
    ("ARGUMENT_NUMBER", "IF"),
    ("PARAMETER", "COMPARISON_OPERATOR"),
    ("PARAMETER", "FLAG"),
    ("NAME", "IF"),
    ("ELSE", "CATCH"),
]


@pytest.fixture(scope="module")
def built():
    """A parser built afresh, and what Lark logged meanwhile."""
    log = io.StringIO()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(lark.logger, "handlers", [logging.StreamHandler(log)])
        level = lark.logger.level
        lark.logger.setLevel(logging.DEBUG)
        try:
            return tables.build_parser(), log.getvalue()
        finally:
            lark.logger.setLevel(level)


@pytest.fixture(scope="module")
def offers(built):
    states = built[0].parse_interactive(start="script").parser_state.parse_conf.states
    return {frozenset(symbol for symbol in state if symbol.isupper()) for state in states.values()}


def test_the_grammar_has_no_conflicts(built):
    assert "Unused terminals" in built[1], "Lark's debug log is no longer captured"
    assert "conflict" not in built[1].lower()
    assert "Unused rule" not in built[1]


@pytest.mark.parametrize("pair", EXCLUSIVE, ids=" and ".join)
def test_no_state_mixes_two_modes(offers, pair):
    assert all(any(terminal in offer for offer in offers) for terminal in pair)
    assert [sorted(offer) for offer in offers if offer >= set(pair)] == []


@pytest.mark.parametrize("rest", [{"STRING_MID", "STRING_TAIL"}, {"HERE_MID", "HERE_TAIL"}], ids=min)
def test_only_text_follows_the_code_in_a_string(offers, rest):
    assert {offer for offer in offers if offer & rest} == {frozenset(rest)}


def test_every_rule_has_its_builder(built):
    parser = built[0]
    unbuilt = {
        name
        for rule in parser.rules
        if not (name := rule.alias or rule.options.template_source or rule.origin.name).startswith("_")
        and not (rule.options.expand1 and len(rule.expansion) == 1 and not rule.alias)
        and not hasattr(parser.options.transformer, name)
    }
    assert unbuilt == set()


@pytest.fixture
def builds(built, monkeypatch):
    """Counts how often the tables are built, without paying for it."""
    calls = []
    monkeypatch.setattr(tables, "build_parser", lambda: calls.append(1) or built[0])
    return calls


def works(parser):
    return isinstance(parser.parse("f 1", start="script"), nodes.Script)


def test_the_tables_are_built_once(tmp_path, builds):
    assert works(tables.load_parser([tmp_path / "cache"]))
    assert works(tables.load_parser([tmp_path / "cache"]))
    assert len(builds) == 1


@pytest.mark.parametrize("damage", [lambda data: b"", lambda data: data[:5000], lambda data: data[:-9] + b"?" * 9])
def test_damaged_tables_are_replaced(tmp_path, builds, damage):
    tables.load_parser([tmp_path])
    (path,) = tmp_path.iterdir()
    path.write_bytes(damage(path.read_bytes()))
    assert works(tables.load_parser([tmp_path]))
    assert works(tables.load_parser([tmp_path]))
    assert len(builds) == 2


def test_an_unwritable_folder_gives_way_to_the_next_or_to_none(tmp_path, builds):
    (tmp_path / "file").touch()
    unwritable = tmp_path / "file" / "cache"
    assert works(tables.load_parser([unwritable]))
    assert works(tables.load_parser([unwritable, tmp_path / "home"]))
    assert works(tables.load_parser([unwritable, tmp_path / "home"]))
    assert len(builds) == 2


@pytest.mark.skipif(os.name != "posix", reason="owners are checked on POSIX only")
def test_another_users_tables_are_not_loaded(tmp_path, builds, monkeypatch):
    tables.load_parser([tmp_path])
    monkeypatch.setattr(os, "geteuid", lambda: tmp_path.stat().st_uid + 1)
    tables.load_parser([tmp_path])
    assert len(builds) == 2


def test_writers_at_once_leave_one_sound_file(tmp_path, builds):
    with ThreadPoolExecutor(4) as pool:
        assert all(map(works, pool.map(tables.load_parser, [[tmp_path]] * 4)))
    builds.clear()
    assert works(tables.load_parser([tmp_path]))
    assert (len(list(tmp_path.iterdir())), builds) == (1, [])
