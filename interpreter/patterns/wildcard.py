"""Wildcard patterns: `*`, `?`, `[a-z]`, and the backtick that makes the next character literal."""

from __future__ import annotations

import operator
import re
from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import Any

from interpreter.errors import AUTOMATION, PSError, net_error
from interpreter.lazy import deferred_pattern
from interpreter.utf16 import lower, units

_SPECIAL = deferred_pattern(r"[*?\[`]")
_ESCAPED = deferred_pattern(r"`.", re.S)
_TOKEN = deferred_pattern(r"\[(?P<set>(?:`.|[^`])(?:`.|[^`\]])*)\]|`(?P<escaped>.)|.", re.S)
_SET_MEMBER = deferred_pattern(r"`?(.)(?:-`?(.))?", re.S)


def has_wildcard(text: str) -> bool:
    plain = _ESCAPED.sub("", text) if "`" in text else text
    return "*" in plain or "?" in plain or "[" in plain


def escape(text: str) -> str:
    """A pattern that matches only `text`."""
    return re.sub(r"[*?\[\]`]", r"`\g<0>", text)


def unescape(pattern: str) -> str:
    return re.sub(r"`([*?\[\]`])", r"\1", pattern)


@lru_cache(maxsize=512)
def wildcard(pattern: str, case_sensitive: bool = False) -> Callable[[str], bool]:
    """A test of whether a whole string fits the pattern."""
    test, part = _test(pattern, case_sensitive)
    if case_sensitive:
        return lambda text: test(text if text.isascii() else units(text), part)
    return lambda text: test(text.lower() if text.isascii() else units(lower(text)), part)


def any_wildcard(patterns: Iterable[str]) -> Callable[[str], bool]:
    """A test of whether a string fits any of them. Plain names are looked up, however many there are."""
    names, tests = set(), []
    for pattern in patterns:
        if _SPECIAL.search(pattern):
            tests.append(wildcard(pattern))
        else:
            names.add(units(lower(pattern)))
    return lambda text: (bool(names) and units(lower(text)) in names) or any(test(text) for test in tests)


def _test(pattern: str, case_sensitive: bool) -> tuple[Callable[[str, Any], bool], Any]:
    """A test and its second argument. The first is text in units, and in lower case unless case counts."""
    core = units(pattern if case_sensitive else lower(pattern)).strip("*")
    if _SPECIAL.search(core):
        fits = re.compile(_as_regex(pattern, case_sensitive), re.S).fullmatch
        return lambda text, _: fits(text) is not None, None
    if pattern.startswith("*"):
        return operator.contains if pattern.endswith("*") else str.endswith, core
    return str.startswith if pattern.endswith("*") else operator.eq, core


def _as_regex(pattern: str, case_sensitive: bool) -> str:
    runs: list[list[str]] = [[]]
    for token in _TOKEN.finditer("" if pattern == "`" else units(pattern)):
        if token["set"]:
            members = _as_class(pattern, token["set"])
            runs[-1].append(members if case_sensitive else f"(?i:{members})")
        elif token[0] == "[":
            raise _invalid(pattern)
        elif token[0] == "*":
            runs.append([])
        else:
            literal = token["escaped"] or token[0]
            runs[-1].append("." if token[0] == "?" else re.escape(literal if case_sensitive else lower(literal)))
    first, *rest = map("".join, runs)
    if not rest:
        return first
    # The earliest place for each run between stars is always the best one, so there is nothing to backtrack into.
    return first + "".join(f"(?>.*?{run})" for run in rest[:-1]) + f".*{rest[-1]}"


def _as_class(pattern: str, members: str) -> str:
    ranges = [(low, high or low) for low, high in _SET_MEMBER.findall(members)]
    if any(low > high for low, high in ranges):
        raise _invalid(pattern)
    return "[" + "".join(f"{re.escape(low)}-{re.escape(high)}" for low, high in ranges) + "]"


def _invalid(pattern: str) -> PSError:
    message = f"The specified wildcard character pattern is not valid: {pattern}"
    return net_error(f"{AUTOMATION}.WildcardPatternException", message, "RuntimeException")
