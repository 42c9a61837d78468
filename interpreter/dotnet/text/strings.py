"""The members of String. Those that search and compare are in `searching`, and Split is in `splitting`."""

from __future__ import annotations

import os
import re
import unicodedata
from collections.abc import Callable, Sequence
from functools import partial
from typing import Annotated, Any

from interpreter import utf16
from interpreter.conversion import bare_string, net_string, to_str
from interpreter.dotnet.core import CHAR, IENUMERABLE_OF, STRING
from interpreter.dotnet.names import require_type
from interpreter.dotnet.numbers.convertible import declare_convertible, in_any_culture
from interpreter.dotnet.text import searching, splitting
from interpreter.dotnet.text.faults import at_most, not_negative, out_of_range, required
from interpreter.dotnet.types import NetType, type_of
from interpreter.errors import net_error
from interpreter.limits import string_length
from interpreter.members import call_static
from interpreter.patterns.composite import format_composite, format_values
from interpreter.utf16 import WHITESPACE, length, rejoin, units
from interpreter.values.arrays import Array
from interpreter.values.base import each, elements
from interpreter.values.enums import EnumValue, define_enum
from interpreter.values.scalars import CHARS, Char

__all__ = ["searching", "splitting"]

NORMALIZATION_FORM = define_enum("System.Text.NormalizationForm", {"FormC": 1, "FormD": 2, "FormKC": 5, "FormKD": 6})
Form = Annotated[EnumValue, NORMALIZATION_FORM]

_SPACE = Char(" ")
_FORM_C = NORMALIZATION_FORM["FormC"]

STRING.constant("Empty", "")
STRING.prop("Length")(length)
STRING.method("ToUpperInvariant")(utf16.upper)
STRING.method("ToLowerInvariant")(utf16.lower)
STRING.method("ToUpper")(utf16.upper)
STRING.method("ToLower")(utf16.lower)
STRING.method("Clone")(lambda text: str(text))
STRING.method("ToUpper")(lambda text, culture: utf16.upper(text))
STRING.method("ToLower")(lambda text, culture: utf16.lower(text))
STRING.method("ToString")(in_any_culture)


declare_convertible(STRING)


@STRING.method("ToDateTime")
def to_date(text: str, provider: Any) -> Any:
    return call_static(require_type("System.DateTime"), "Parse", [text, provider])


@STRING.method("IsNullOrEmpty", static=True)
def is_empty(text: str) -> bool:
    return not text


@STRING.method("IsNullOrWhiteSpace", static=True)
def is_blank(text: str) -> bool:
    return not (text[:1].strip(WHITESPACE) or text.strip(WHITESPACE))  # Stripping copies a long text.


@STRING.method("Copy", "Intern", static=True)
def copy(text: str) -> str:
    return text


@STRING.constructor
def from_characters(_: NetType, characters: list[Char] | None) -> str:
    return rejoin("".join(characters or ()))


@STRING.constructor
def from_some_characters(_: NetType, characters: list[Char], start: int, count: int) -> str:
    return substring("".join(required(characters, "value")), start, count)


@STRING.constructor
def repeated(_: NetType, character: Char, count: int) -> str:
    return "".join(character) * string_length(not_negative(count, "count"))


def _check_start(text: str, start: int) -> None:
    if not_negative(start, "startIndex") > len(text):
        raise out_of_range("startIndex cannot be larger than length of string.", "startIndex")


@STRING.method("Substring")
def substring(text: str, start: int, count: int | None = None) -> str:
    plain = text.isascii()
    if not plain:
        text = units(text)
    end = len(text) if count is None else start + count
    if not 0 <= start <= end <= len(text):
        _check_start(text, start)
        not_negative(end - start, "length")
        raise out_of_range("Index and length must refer to a location within the string.", "length")
    return text[start:end] if plain else rejoin(text[start:end])


@STRING.method("Remove")
def remove(text: str, start: int, count: int | None = None) -> str:
    text = units(text)
    _check_start(text, start)
    end = len(text) if count is None else start + at_most(count, len(text) - start, "count")
    return rejoin(text[:start] + text[end:])


@STRING.method("Insert")
def insert(text: str, start: int, added: str) -> str:
    text = units(text)
    return rejoin(text[: at_most(start, len(text), "startIndex")] + added + text[start:])


@STRING.method("get_Chars", "Chars")
def character_at(text: str, index: int) -> Char:
    text = units(text)
    if not 0 <= index < len(text):
        raise net_error("System.IndexOutOfRangeException", "Index was outside the bounds of the array.")
    return Char(text[index])


@STRING.method("ToCharArray")
def characters_of(text: str) -> Array:
    return Array.of(CHAR, map(CHARS.__getitem__, units(text)))


@STRING.method("ToCharArray")
def some_characters_of(text: str, start: int, count: int) -> Array:
    return characters_of(substring(text, start, count))


@STRING.method("GetEnumerator")
def enumerator(text: str) -> Any:
    from interpreter.dotnet.collections.enumerators import ListEnumerator

    return ListEnumerator(characters_of(text))


@STRING.method("PadLeft")
def pad_left(text: str, width: int, padding: Char = _SPACE) -> str:
    return padding * (string_length(not_negative(width, "totalWidth")) - length(text)) + text


@STRING.method("PadRight")
def pad_right(text: str, width: int, padding: Char = _SPACE) -> str:
    return text + padding * (string_length(not_negative(width, "totalWidth")) - length(text))


def _declare_trim(name: str, strip: Callable[[str, str], str]) -> None:
    STRING.method(name)(lambda text: strip(text, WHITESPACE))

    @STRING.method(name)
    def trim_any_of(text: str, characters: str) -> str:
        if characters.isascii():
            return strip(text, characters or WHITESPACE)
        return rejoin(strip(units(text), units(characters)))

    @STRING.method(name)
    def trim_one(text: str, character: Char) -> str:
        return trim_any_of(text, character)

    @STRING.method(name)
    def trim_all(text: str, characters: list[Char] | None) -> str:
        return trim_any_of(text, "".join(characters or ()))

    @STRING.method(name)
    def trim_each(text: str, *characters: Char) -> str:
        return trim_any_of(text, "".join(characters))


_declare_trim("Trim", str.strip)
_declare_trim("TrimStart", str.lstrip)
_declare_trim("TrimEnd", str.rstrip)


@STRING.method("ReplaceLineEndings")
def replace_line_endings(text: str, ending: str = os.linesep) -> str:
    return ending.join(re.split("\r\n|[\r\n\f\x85\u2028\u2029]", text))


@STRING.method("Normalize")
def normalize(text: str, form: Form = _FORM_C) -> str:
    name: Any = "NF" + form.name.removeprefix("Form")
    return unicodedata.normalize(name, text)


@STRING.method("IsNormalized")
def is_normalized(text: str, form: Form = _FORM_C) -> bool:
    return normalize(text, form) == text


def _is_generic_sequence(value: Any) -> bool:
    """Join has no overload for an ArrayList or a hashtable's keys, so it takes those for one object."""
    net_type = type_of(value)
    return bool(net_type.element or net_type.arguments) or any(
        interface.definition is IENUMERABLE_OF for interface in net_type.interfaces
    )


@STRING.method("Join", static=True)
def join(separator: str, first: Any, *rest: Any) -> str:
    values = (first, *rest) if rest or not _is_generic_sequence(required(first, "values")) else each(first)
    return rejoin(separator.join([value if type(value) is str else bare_string(value) for value in values]))


@STRING.method("Join", static=True)
def join_some(separator: str, values: Array, start: int, count: int) -> str:
    size = len(required(values, "value"))
    at_most(count, size - at_most(start, size, "startIndex"), "count")
    return join(separator, Array(values[start : start + count]))


@STRING.method("EnumerateRunes")
def runes(text: str) -> Any:
    from interpreter.dotnet.collections.enumerators import ListEnumerator
    from interpreter.dotnet.text.elements import Rune

    return ListEnumerator(list(map(Rune, text)))


@STRING.method("Concat", static=True)
def concat(first: Any, *rest: Any) -> str:
    if not rest:
        return "" if first is None else join("", first)
    return join("", Array(value if elements(value) is None else to_str(value) for value in (first, *rest)))


def format_arguments(arguments: Sequence[Any]) -> str:
    """String.Format, whose format string may follow a culture."""
    provider = None
    if len(arguments) > 1 and (arguments[0] is None or hasattr(arguments[0], "culture")):
        provider, *arguments = arguments
    template, *values = arguments
    if len(values) == 1:
        values = list(format_values(values[0]))
    if provider is None:
        return format_composite(to_str(template), values)
    return format_composite(to_str(template), values, partial(_local_text, provider))


def _local_text(provider: Any, value: Any, pattern: str) -> str:
    from decimal import Decimal

    from interpreter.dotnet.numbers.cultures import culture_of
    from interpreter.dotnet.numbers.formats import format_number
    from interpreter.dotnet.time.dates import Moment

    if isinstance(value, int | float | Decimal) and type(value) is not bool:
        return format_number(value, pattern, culture_of(provider))
    return value.format(pattern, provider.culture) if isinstance(value, Moment) else net_string(value, pattern)


@STRING.method("Format", static=True)
def format_(first: Any, *rest: Any) -> str:
    return format_arguments((first, *rest))
