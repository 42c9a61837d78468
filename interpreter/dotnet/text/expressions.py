"""Regex."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING, Annotated, Any

from interpreter.conversion import to_str
from interpreter.dotnet.core import INT32, STRING
from interpreter.dotnet.text.faults import not_negative, out_of_range, required
from interpreter.dotnet.text.matches import MATCHES, NAMESPACE, Captures, Match
from interpreter.dotnet.time.spans import MILLISECOND, SECOND, TimeSpan
from interpreter.dotnet.types import NetType, define_type
from interpreter.lazy import Deferred
from interpreter.patterns import regexes, translation
from interpreter.patterns.regexes import MAX_SECONDS, Pattern, compiled
from interpreter.utf16 import length, units
from interpreter.values.arrays import Array
from interpreter.values.base import MISSING, Frozen
from interpreter.values.enums import EnumValue, define_enum

if TYPE_CHECKING:
    from interpreter.dotnet.reflection import delegates
else:
    delegates = Deferred("interpreter.dotnet.reflection.delegates")

REGEX_OPTIONS = define_enum(
    f"{NAMESPACE}.RegexOptions",
    {
        "None": 0,
        "IgnoreCase": translation.IGNORE_CASE,
        "Multiline": translation.MULTILINE,
        "ExplicitCapture": translation.EXPLICIT_CAPTURE,
        "Compiled": 8,
        "Singleline": translation.SINGLELINE,
        "IgnorePatternWhitespace": translation.IGNORE_WHITESPACE,
        "RightToLeft": translation.RIGHT_TO_LEFT,
        "ECMAScript": translation.ECMA_SCRIPT,
        "CultureInvariant": 512,
        "NonBacktracking": 1024,
    },
    flags=True,
)
Options = Annotated[EnumValue, REGEX_OPTIONS]

_NO_OPTIONS = REGEX_OPTIONS["None"]
_NO_TIMEOUT = TimeSpan(-MILLISECOND)


class Regex(Frozen):
    saved = ("source", "options", "timeout")

    def __init__(self, source: str, options: EnumValue, timeout: TimeSpan) -> None:
        self.source = source
        self.options = options
        self.timeout = timeout

    @cached_property
    def pattern(self) -> Pattern:
        return _compile(self.source, self.options, self.timeout)

    def to_string(self) -> str:
        return self.source


def _compile(source: str, options: EnumValue, timeout: TimeSpan) -> Pattern:
    if timeout.ticks <= 0 and timeout.ticks != _NO_TIMEOUT.ticks:
        raise out_of_range("Specified argument was out of the range of valid values.", "matchTimeout")
    return compiled(source, options.number, timeout.ticks / SECOND if timeout.ticks > 0 else MAX_SECONDS)


class Evaluator(Frozen):
    """A script block that has been cast to MatchEvaluator."""

    saved = ("body",)

    def __init__(self, body: Any) -> None:
        self.body = body


REGEX = define_type(f"{NAMESPACE}.Regex", Regex)
EVALUATOR = define_type(f"{NAMESPACE}.MatchEvaluator", Evaluator)
EVALUATOR.conversion(lambda _, value: MISSING if _as_function(value) is None else Evaluator(value))
EVALUATOR.lacks("Target Method")

REGEX.constant("InfiniteMatchTimeout", _NO_TIMEOUT)
REGEX.prop("Options")(lambda regex: regex.options)
REGEX.prop("RightToLeft")(lambda regex: regex.pattern.backwards)
REGEX.prop("MatchTimeout")(lambda regex: regex.timeout)
REGEX.method("Escape", static=True)(regexes.escape)
REGEX.method("Unescape", static=True)(translation.unescape)
REGEX.method("GetGroupNames")(lambda regex: Array.of(STRING, regex.pattern.names.values()))
REGEX.method("GetGroupNumbers")(lambda regex: Array.of(INT32, regex.pattern.names))
REGEX.lacks("CacheSize")


@REGEX.constructor
def new(_: NetType, source: str, options: Options = _NO_OPTIONS, timeout: TimeSpan = _NO_TIMEOUT) -> Regex:
    _compile(source, options, timeout)
    return Regex(source, options, timeout)


@REGEX.method("GroupNameFromNumber")
def group_name(regex: Regex, number: int) -> str:
    return regex.pattern.names.get(number, "")


@REGEX.method("GroupNumberFromName")
def group_number(regex: Regex, name: str) -> int:
    return regex.pattern.numbers.get(name, -1)


def _checked_start(text: str, start: int | None) -> int | None:
    if start is not None and not 0 <= start <= length(text):
        raise out_of_range("Start index cannot be less than 0 or greater than input length.", "startat")
    return start


def _declare_search(name: str, search: Callable[[Pattern, str, int | None], Any]) -> None:
    @REGEX.method(name)
    def of_instance(regex: Regex, text: str, start: int | None = None) -> Any:
        return search(regex.pattern, text if text.isascii() else units(text), start and _checked_start(text, start))

    @REGEX.method(name, static=True)
    def of_source(text: str, source: str, options: Options = _NO_OPTIONS, timeout: TimeSpan = _NO_TIMEOUT) -> Any:
        return search(_compile(source, options, timeout), units(text), None)


def _all_matches(pattern: Pattern, text: str, start: int | None) -> Captures:
    return Captures(MATCHES, [Match(pattern, found) for found in pattern.find_all(text, start)])


_declare_search("IsMatch", lambda pattern, text, start: pattern.search(text, start) is not None)
_declare_search("Match", lambda pattern, text, start: Match(pattern, pattern.search(text, start)))
_declare_search("Matches", _all_matches)
_declare_search("Count", lambda pattern, text, start: len(pattern.find_all(text, start)))


def _as_function(value: Any) -> Callable[..., Any] | None:
    body = value.body if isinstance(value, Evaluator) else value
    return delegates.as_function(body) if delegates.is_function(body) else None


def _replace(pattern: Pattern, text: str, replacement: Any, most: int | None = None, start: int | None = None) -> str:
    evaluate = None if isinstance(replacement, str) else _as_function(required(replacement, "evaluator"))
    if evaluate is None:
        return pattern.replace(text, to_str(replacement), most, start)
    return pattern.replace_each(text, lambda found: to_str(evaluate(Match(pattern, found))), most, start)


@REGEX.method("Replace")
def replace(regex: Regex, text: str, replacement: Any, count: int = -1, start: int | None = None) -> str:
    most = None if count == -1 else not_negative(count, "count")
    return _replace(regex.pattern, text, replacement, most, start and _checked_start(text, start))


@REGEX.method("Replace", static=True)
def replace_by_source(
    text: str, source: str, replacement: Any, options: Options = _NO_OPTIONS, timeout: TimeSpan = _NO_TIMEOUT
) -> str:
    return _replace(_compile(source, options, timeout), text, replacement)


@REGEX.method("Split")
def split(regex: Regex, text: str, count: int = 0, start: int | None = None) -> Array:
    return Array.of(STRING, regex.pattern.split(text, not_negative(count, "count"), _checked_start(text, start)))


@REGEX.method("Split", static=True)
def split_by_source(text: str, source: str, options: Options = _NO_OPTIONS, timeout: TimeSpan = _NO_TIMEOUT) -> Array:
    return Array.of(STRING, _compile(source, options, timeout).split(text))
