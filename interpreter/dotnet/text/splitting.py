"""String.Split, whose overloads PowerShell chooses among in ways that surprise, and differently in 5.1 and 7."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from interpreter import ambient
from interpreter.conversion import convert, to_int, to_str
from interpreter.dotnet.core import CHAR, STRING
from interpreter.dotnet.text.faults import not_negative
from interpreter.utf16 import WHITESPACE, rejoin, units
from interpreter.values.arrays import Array
from interpreter.values.enums import EnumValue, define_enum
from interpreter.values.scalars import INT32_MAX, Char

SPLIT_OPTIONS = define_enum(
    "System.StringSplitOptions", {"None": 0, "RemoveEmptyEntries": 1, "TrimEntries": 2}, flags=True
)
_REMOVE_EMPTY, _TRIM = 1, 2


def _separators(given: Any, with_options: bool) -> Sequence[str]:
    """An empty list means white space."""
    any_character = ambient.dialect().split_at_any_character
    if given is None:
        return ()
    if isinstance(given, str):
        return units(given) if any_character else (units(given),)
    if not isinstance(given, Array):
        return (convert(given, CHAR),) if isinstance(given, int) else _separators(to_str(given), with_options)
    element = given.net_type.element
    if element is CHAR:
        return given
    if any_character or (with_options and element is STRING):
        return [units(to_str(item) if with_options else convert(item, CHAR)) for item in given]
    return (units(to_str(given)),)  # 7 would rather make one string of an array than an array of characters.


@lru_cache(maxsize=256)
def _finder(separators: tuple[str, ...]) -> re.Pattern[str] | None:
    alternatives = "|".join(re.escape(separator) for separator in separators or WHITESPACE if separator)
    return re.compile(alternatives) if alternatives else None


def _cut(text: str, separators: Sequence[str], most: int, options: int) -> Array:
    is_simple = (most == INT32_MAX and not options & _TRIM) or (most and not options)
    if is_simple and len(separators) == 1 and separators[0] and separators[0].isascii():
        parts = text.split(separators[0], most - 1)
        return Array.of(STRING, filter(None, parts) if options & _REMOVE_EMPTY else parts)
    finder = _finder(tuple(separators))
    if finder and most == INT32_MAX and text.isascii():
        parts = finder.split(text)
        parts = [part.strip(WHITESPACE) for part in parts] if options & _TRIM else parts
        return Array.of(STRING, filter(None, parts) if options & _REMOVE_EMPTY else parts)
    text = units(text)
    pieces: list[str] = []
    position = 0

    def kept(piece: str) -> list[str]:
        piece = rejoin(piece.strip(WHITESPACE) if options & _TRIM else piece)
        return [piece] if piece or not options & _REMOVE_EMPTY else []

    for found in finder.finditer(text) if finder and most > 1 else ():
        piece = kept(text[position : found.start()])
        if piece and len(pieces) == most - 1:
            break
        pieces += piece
        position = found.end()
    return Array.of(STRING, (pieces + kept(text[position:]))[:most])


@STRING.method("Split")
def split(text: str, separator: Any = None) -> Array:
    if type(separator) is str and len(separator) == 1 and separator < "\ud800":
        return Array.of(STRING, text.split(separator))
    return _cut(text, _separators(separator, with_options=False), INT32_MAX, 0)


def _is_character(value: Any) -> bool:
    """Of an argument after the first: whether it is a further separator, and not a count."""
    return type(value) is Char or (type(value) is str and len(value) == 1 and not value.isdigit())


@STRING.method("Split")
def split_further(text: str, separator: Any, second: Any, *rest: Any) -> Array:
    if _is_character(second) or len(rest) > 1:
        return _cut(text, [convert(each, CHAR) for each in (separator, second, *rest)], INT32_MAX, 0)
    if rest:
        most, options = to_int(second), rest[0]
    elif type(second) is EnumValue or (type(second) is str and second[:1].isalpha()):
        most, options = INT32_MAX, second
    else:
        return _cut(text, _separators(separator, with_options=False), not_negative(to_int(second), "count"), 0)
    separators = _separators(separator, with_options=True)
    return _cut(text, separators, not_negative(most, "count"), convert(options, SPLIT_OPTIONS).number)
