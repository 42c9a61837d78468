"""The operators on text: -like, -match, -replace, -split, -join and -f."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from itertools import chain
from typing import TYPE_CHECKING, Any

from interpreter import ambient
from interpreter.conversion import convert, net_string, to_bool, to_int, to_str
from interpreter.dotnet.core import IENUMERATOR, STRING
from interpreter.errors import AUTOMATION, PSError, net_error, runtime_error
from interpreter.lazy import Deferred, deferred_pattern
from interpreter.patterns.composite import format_composite, format_values
from interpreter.patterns.wildcard import wildcard
from interpreter.utf16 import WHITESPACE, rejoin, units
from interpreter.values.arrays import Array
from interpreter.values.base import Value, each, elements
from interpreter.values.enums import define_enum
from interpreter.values.objects import PSObject
from interpreter.values.scalars import Char

if TYPE_CHECKING:
    from interpreter.dotnet.text import matches
    from interpreter.patterns.regexes import Pattern
    from interpreter.scope import Scope
else:
    matches = Deferred("interpreter.dotnet.text.matches")

SPLIT_OPTIONS = define_enum(
    f"{AUTOMATION}.SplitOptions",
    {
        "SimpleMatch": 1,
        "RegexMatch": 2,
        "CultureInvariant": 4,
        "IgnorePatternWhitespace": 8,
        "Multiline": 16,
        "Singleline": 32,
        "IgnoreCase": 64,
        "ExplicitCapture": 128,
    },
    flags=True,
)
_SIMPLE_MATCH, _WITH_SIMPLE_MATCH = 1, 1 | 64
_REGEX_OPTIONS = {8: 32, 16: 2, 32: 16, 64: 1, 128: 4}
"""The bit of RegexOptions for each of SplitOptions."""
_IGNORE_CASE, _RIGHT_TO_LEFT = 1, 64
_PLAIN_DELIMITER = deferred_pattern(r"(?:[-\t\n\r !\"#%&',/0-9:;<=>@_`~]|\\[-\\|.,:;/ $^*+?()\[\]])+")
_TEXTS = frozenset({str, Char})
_WRITTEN_PLAINLY = _TEXTS | {int}
_REGEX = "System.Text.RegularExpressions.Regex"
_SCRIPT_BLOCK = f"{AUTOMATION}.ScriptBlock"


def _is(value: Any, type_name: str) -> bool:
    """By name, so that no operator has to import a type just to rule it out."""
    return isinstance(value, Value) and value.net_type.name == type_name


@lru_cache(maxsize=512)
def _compiled(source: str, options: int) -> Pattern:
    from interpreter.patterns.regexes import compiled

    return compiled(source, options)


def _pattern(operand: Any, options: int) -> Pattern:
    """A Regex object keeps its own options."""
    pattern: Pattern = operand.pattern if _is(operand, _REGEX) else _compiled(to_str(operand), options)
    return pattern


def _like(case_sensitive: bool, wanted: bool) -> Callable[[Any, Any], Any]:
    def like(left: Any, right: Any) -> Any:
        if type(right) is str:
            test = wildcard(right, case_sensitive)
        else:
            test = (
                right.test if _is(right, f"{AUTOMATION}.WildcardPattern") else wildcard(to_str(right), case_sensitive)
            )
        if type(left) is str:
            return test(left) is wanted
        items = elements(left)
        if items is None:
            return test(to_str(left)) is wanted
        return Array([text for text in map(to_str, items) if test(text) is wanted])  # -match gives the items.

    return like


def _match(options: int, wanted: bool) -> Callable[[Any, Any, Scope], Any]:
    def match(left: Any, right: Any, scope: Scope) -> Any:
        pattern = _compiled(right, options) if type(right) is str else _pattern(right, options)
        if type(left) is not str:
            if (items := elements(left)) is not None:
                return _matching(items, pattern.test, wanted)
            left = to_str(left)
        found = pattern.search(left if left.isascii() else units(left))
        if found is None:
            return not wanted
        if "matches" in scope.rules:
            scope.assign("matches", pattern.table(found))
        else:
            scope["matches"] = pattern.table(found)
        return wanted

    return match


def _matching(items: Iterable[Any], test: Callable[[str], bool], wanted: bool) -> Array:
    return Array([item for item in items if test(item if type(item) is str else to_str(item)) is wanted])


def _replace(name: str, options: int) -> Callable[[Any, Any], Any]:
    def replace(left: Any, right: Any) -> Any:
        operands = right if isinstance(right, Array) else (right,)
        if len(operands) > 2:
            message = f"The -{name} operator allows only two elements to follow it, not {len(operands)}."
            raise runtime_error(message, "BadReplaceArgument")
        source = operands[0] if operands else ""
        replacement = operands[1] if len(operands) == 2 else ""
        try:
            pattern = _compiled(source, options) if type(source) is str else _pattern(source, options)
        except PSError as error:
            if error.fatal:
                raise
            message = f"The regular expression pattern {to_str(source)} is not valid."
            raise runtime_error(message, "InvalidRegularExpression", inner=error.record.exception) from None
        if type(left) is str and type(replacement) is str:
            return pattern.replace(left, replacement)
        change = _replacer(pattern, replacement)
        items = elements(left)
        return change(to_str(left)) if items is None else Array(map(change, map(to_str, items)))

    return replace


def _replacer(pattern: Pattern, replacement: Any) -> Callable[[str], str]:
    if not _is(replacement, _SCRIPT_BLOCK):
        substitution = to_str(replacement)
        return lambda text: pattern.replace(text, substitution)
    session = ambient.session()
    evaluate = replacement.function(session, session.scope)  # Dot-sourced, so the block may keep a count.
    return lambda text: pattern.replace_each(text, lambda found: to_str(evaluate(matches.Match(pattern, found))))


def _split(case: int) -> Callable[[Any, Any], Array]:
    def split(left: Any, right: Any) -> Array:
        if type(right) is str:
            cut = _splitter(right, case)
        elif type(right) is Array and len(right) == 2 and type(right[0]) is str and type(right[1]) is int:
            cut = _splitter(right[0], case, right[1])
        else:
            cut = _splitter_for(list(each(right)), case)
        pieces = cut(left) if type(left) is str else chain.from_iterable(map(cut, map(to_str, each(left))))
        return Array.of(STRING, pieces)

    return split


@lru_cache(maxsize=512)
def _splitter(source: str, options: int, most: int = 0) -> Callable[[str], list[str]]:
    """A negative limit counts pieces from the end."""
    if options <= _IGNORE_CASE and most >= 0 and _PLAIN_DELIMITER.fullmatch(source):
        delimiter = re.sub(r"\\(.)", r"\1", source)
        return lambda text: text.split(delimiter, most - 1)
    pattern = _compiled(source, options | _RIGHT_TO_LEFT * (most < 0))
    return lambda text: pattern.split(text, abs(most))


def _splitter_for(operands: list[Any], options: int) -> Callable[[str], list[str]]:
    if not 1 <= len(operands) <= 3:
        message = f"Bad argument to operator '-split': it takes one to three elements, not {len(operands)}."
        raise runtime_error(message, "BadOperatorArgument")
    delimiter, limit, choices = (*operands, None, None)[:3]
    most = to_int(limit)
    chosen = convert(choices, SPLIT_OPTIONS).number if choices else 0
    if _is(delimiter, _SCRIPT_BLOCK):
        if chosen:
            message = "Options are not allowed on the -split operator with a predicate."
            raise _bad_options(message, "InvalidSplitOptionWithPredicate")
        return lambda text: _split_where(text, delimiter, most)
    source = to_str(delimiter)
    if chosen & _SIMPLE_MATCH:
        from interpreter.patterns.regexes import escape

        if chosen & ~_WITH_SIMPLE_MATCH:
            message = "The combination of options with the -split operator is not valid."
            raise _bad_options(message, "InvalidSplitOptionCombination")
        source = escape(source)
    return _splitter(source, options | sum(bit for choice, bit in _REGEX_OPTIONS.items() if chosen & choice), most)


def _bad_options(message: str, error_id: str) -> PSError:
    return net_error(f"{AUTOMATION}.ParseException", message, error_id, category="ParserError")


def _split_where(text: str, predicate: Any, most: int) -> list[str]:
    text = units(text)
    cuts: list[int] = []
    for position in reversed(range(len(text))) if most < 0 else range(len(text)):
        if len(cuts) + 1 == abs(most):
            break
        if to_bool(predicate.evaluate(text, position, item=Char(text[position]))):
            cuts.append(position)
    cuts.sort()
    return [rejoin(text[before + 1 : after]) for before, after in zip([-1, *cuts], [*cuts, len(text)], strict=True)]


op_like, op_notlike = _like(False, True), _like(False, False)
op_clike, op_cnotlike = _like(True, True), _like(True, False)
op_match, op_notmatch = _match(_IGNORE_CASE, True), _match(_IGNORE_CASE, False)
op_cmatch, op_cnotmatch = _match(0, True), _match(0, False)
op_replace, op_creplace = _replace("replace", _IGNORE_CASE), _replace("creplace", 0)
op_split, op_csplit = _split(_IGNORE_CASE), _split(0)


def unary_split(operand: Any) -> Array:
    texts = (to_str(item).strip(WHITESPACE) for item in each(operand))
    return Array.of(STRING, chain.from_iterable(map(_words, texts)))


def _words(text: str) -> list[str]:
    if "\x1c" in text or "\x1d" in text or "\x1e" in text or "\x1f" in text:  # White space to Python alone.
        return re.split(f"[{WHITESPACE}]+", text)
    return text.split() or [""]


def op_join(left: Any, right: Any) -> str:
    if type(left) is Array and type(right) is str and _TEXTS.issuperset(map(type, left)):
        return joined if (joined := right.join(left)).isascii() else rejoin(joined)
    items = elements(left)
    if items is None or (type(left) is not Array and left.net_type.is_a(IENUMERATOR)):
        return to_str(left)  # An enumerator such as $input is one value here, though it is many to the other operators.
    separator = right if type(right) is str else to_str(right)
    joined = separator.join([f"{item}" if type(item) in _WRITTEN_PLAINLY else _element_text(item) for item in items])
    return joined if joined.isascii() else rejoin(joined)


def _element_text(item: Any) -> str:
    """How a value reads as one of several: an inner collection is not opened, and a date has the culture's form."""
    if type(item) is PSObject and "tostring" not in item.names:
        return ""
    return net_string(item) if isinstance(item, Value) else to_str(item)


def unary_join(operand: Any) -> str:
    return op_join(operand, "")


def op_f(left: Any, right: Any) -> str:
    return format_with(left, format_values(right))


def format_with(left: Any, values: Sequence[Any]) -> str:
    """`left -f a, b`, with no array made of them."""
    try:
        return format_composite(left if type(left) is str else to_str(left), values)
    except PSError as error:
        if error.record.exception.net_type.name != "System.FormatException":
            raise
        raise runtime_error(f"Error formatting a string: {error.record.exception.message}.", "FormatError") from None
