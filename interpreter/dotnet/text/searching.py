"""The members of String that search and compare."""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache
from typing import Annotated, Any

from interpreter import ambient
from interpreter.conversion import convert, to_bool, to_int, to_str
from interpreter.dotnet.core import CHAR, STRING
from interpreter.dotnet.text.faults import bad_argument, not_negative, out_of_range, required
from interpreter.dotnet.text.ordering import sign_of_order
from interpreter.operators.collation import text_key
from interpreter.utf16 import rejoin, units, upper
from interpreter.values.enums import EnumValue, define_enum
from interpreter.values.scalars import Char

STRING_COMPARISON = define_enum(
    "System.StringComparison",
    "CurrentCulture CurrentCultureIgnoreCase InvariantCulture InvariantCultureIgnoreCase Ordinal OrdinalIgnoreCase",
)
Comparison = Annotated[EnumValue, STRING_COMPARISON]

_INVISIBLE = "\ufeff\xad\u200b\u200c\u200d\u200e\u200f\u2060"
_BY_CULTURE, _ORDINAL = STRING_COMPARISON["CurrentCulture"], STRING_COMPARISON["Ordinal"]


_upper = lru_cache(maxsize=8)(upper)  # A loop that searches on through one long text changes its case once.


def _folded(text: str, comparison: EnumValue) -> str:
    """The units to search, at their own positions. The odd members of StringComparison ignore case."""
    if len(text) < 200 and text.isascii():
        return text.upper() if comparison.number & 1 else text
    return units(_upper(text) if comparison.number & 1 else text)


def _by_flag(ignore_case: bool) -> EnumValue:
    return STRING_COMPARISON.of(ignore_case)


def _sought(value: Any) -> str:
    """Where there is an overload for a Char, PowerShell picks it for a whole number and for null."""
    if value is None or (isinstance(value, int) and type(value) is not bool):
        return str(convert(value, CHAR))
    return to_str(value)


def _declare_test(name: str, test: Callable[[str, str], bool], ignored: str = "") -> None:
    """Without a StringComparison, the characters in `ignored` do not count at the ends of either string."""

    @STRING.method(name)
    def exactly(text: str, part: Any) -> bool:
        if not isinstance(part, str):
            # Like Split, these methods have fewer overloads in 5.1: none for a Char.
            part = to_str(part) if ambient.dialect().split_at_any_character else _sought(part)
        if text.isascii() and part.isascii():
            return test(text, part)
        skipped = "" if type(part) is Char else ignored
        return test(units(text).strip(skipped), units(part).strip(skipped))

    @STRING.method(name)
    def by_comparison(text: str, part: str, comparison: Comparison) -> bool:
        return test(_folded(text, comparison), _folded(part, comparison))

    @STRING.method(name)
    def in_culture(text: str, part: str, ignore_case: bool, culture: Any) -> bool:
        return by_comparison(text, part, _by_flag(ignore_case))


_declare_test("Contains", str.__contains__)
_declare_test("StartsWith", str.startswith, _INVISIBLE)
_declare_test("EndsWith", str.endswith, _INVISIBLE)


def _window(size: int, backwards: bool, start: int | None, count: int | None) -> tuple[int, int]:
    """The positions to search. Backwards, `start` is the last of them."""
    if start is not None and not -(backwards and not size) <= start <= size:
        message = "Index was out of range. Must be non-negative and less than or equal to the size of the collection."
        raise out_of_range(message, "startIndex")
    if backwards:
        high = size if start is None else start + 1
        low = 0 if count is None or not size else high - count
    else:
        low = start or 0
        high = size if count is None else low + count
    if not 0 <= low <= high <= size + backwards:
        message = "Count must be positive and count must refer to a location within the string/array/collection."
        raise out_of_range(message, "count")
    return low, high


def _declare_search(name: str, backwards: bool) -> None:
    find = str.rfind if backwards else str.find

    @STRING.method(name)
    def anywhere(text: str, part: Any) -> int:
        if type(part) is str and text.isascii():
            return find(text, part)
        return find(units(text), units(_sought(part)))

    @STRING.method(name)
    def within(text: str, part: Any, start: int, count: int | None = None, comparison: Comparison = _ORDINAL) -> int:
        text = _folded(text, comparison)
        return find(text, _folded(_sought(part), comparison), *_window(len(text), backwards, start, count))

    @STRING.method(name)
    def by_comparison(text: str, part: str, comparison: Comparison) -> int:
        return find(_folded(text, comparison), _folded(part, comparison))

    if not backwards:

        @STRING.method(name)
        def character_by_comparison(text: str, part: Any, comparison: Comparison) -> int:
            return by_comparison(text, _sought(part), comparison)

    @STRING.method(name)
    def from_start_by_comparison(text: str, part: str, start: int, comparison: Comparison) -> int:
        return within(text, part, start, None, comparison)

    @STRING.method(f"{name}Any")
    def any_of(text: str, characters: list[Char], start: int | None = None, count: int | None = None) -> int:
        text, wanted = units(text), set(required(characters, "anyOf"))
        positions = range(len(text))[slice(*_window(len(text), backwards, start, count))]
        return next((at for at in (reversed(positions) if backwards else positions) if text[at] in wanted), -1)


_declare_search("IndexOf", backwards=False)
_declare_search("LastIndexOf", backwards=True)


def check_not_empty(old: str) -> None:
    if not old:
        raise bad_argument("The value cannot be an empty string.", "oldValue")


@STRING.method("Replace")
def replace(text: str, old: str, new: str) -> str:
    if old and text.isascii():
        return text.replace(old, new)
    check_not_empty(old)
    return rejoin(units(text).replace(units(old), new))


@STRING.method("Replace")
def replace_character(text: str, old: Char, new: Char) -> str:
    return replace(text, old, new)


@STRING.method("Replace")
def replace_by_comparison(text: str, old: str, new: str, comparison: Comparison) -> str:
    check_not_empty(old)
    original, sought = units(text), _folded(old, comparison)
    kept, position = [], 0
    for piece in _folded(text, comparison).split(sought):
        kept.append(original[position : position + len(piece)])
        position += len(piece) + len(sought)
    return rejoin(new.join(kept))


@STRING.method("Replace")
def replace_in_culture(text: str, old: str, new: str, ignore_case: bool, culture: Any) -> str:
    return replace_by_comparison(text, old, new, _by_flag(ignore_case))


def _order(left: str, right: str, comparison: EnumValue) -> int:
    if comparison.number < _ORDINAL.number:
        case_sensitive = not comparison.number & 1
        return sign_of_order(text_key(left, case_sensitive), text_key(right, case_sensitive))
    left, right = _folded(left, comparison), _folded(right, comparison)
    if left != right:
        for first, second in zip(left, right):
            if first != second:
                return ord(first) - ord(second)
    return len(left) - len(right)


def _comparison(how: Any) -> EnumValue:
    """Compare takes a StringComparison or a Boolean, and PowerShell reads a string as the Boolean."""
    return how if type(how) is EnumValue else _by_flag(to_bool(how))


@STRING.method("Compare", static=True)
def compare(left: Any, right: Any, how: Any = _BY_CULTURE) -> int:
    return _order(to_str(left), to_str(right), _comparison(how))


@STRING.method("Compare", static=True)
def compare_in_culture(left: str, right: str, ignore_case: bool, culture: Any) -> int:
    from interpreter.dotnet.text.cultures import require_english_order

    require_english_order(culture)
    return _order(left, right, _by_flag(ignore_case))


@STRING.method("Compare", static=True)
def compare_parts(left: str, left_start: int, right: str, right_start: int, count: Any, how: Any = _BY_CULTURE) -> int:
    size = not_negative(to_int(count), "length")
    first = units(left)[not_negative(left_start, "indexA") :][:size]
    second = units(right)[not_negative(right_start, "indexB") :][:size]
    return _order(rejoin(first), rejoin(second), _comparison(how))


@STRING.method("CompareOrdinal", static=True)
def compare_ordinal(left: str, right: str) -> int:
    return _order(left, right, _ORDINAL)


@STRING.method("CompareTo")
def compare_to(text: str, other: Any) -> int:
    if other is not None and not isinstance(other, str):
        raise bad_argument("Object must be of type String.")
    return 1 if other is None else _order(text, other, _BY_CULTURE)


@STRING.method("Equals")
@STRING.method("Equals", static=True)
def equals(left: Any, right: Any) -> bool:
    return isinstance(left, str) and isinstance(right, str) and left == right if left is not right else True


@STRING.method("Equals")
@STRING.method("Equals", static=True)
def equals_by_comparison(left: str, right: str, comparison: Comparison) -> bool:
    return _order(left, right, comparison) == 0
