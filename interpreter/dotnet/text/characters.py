"""The members of Char."""

from __future__ import annotations

import unicodedata
from collections.abc import Callable
from typing import Any

from interpreter.dotnet.core import CHAR
from interpreter.dotnet.numbers.convertible import in_any_culture
from interpreter.dotnet.text.faults import bad_argument, bad_format, declare_parsing, out_of_range
from interpreter.dotnet.text.ordering import compare_to_other_type
from interpreter.dotnet.types import define_type
from interpreter.lazy import Memo
from interpreter.utf16 import WHITESPACE, length, lower, rejoin, units, upper
from interpreter.values.enums import EnumValue, define_enum
from interpreter.values.scalars import Char

_CATEGORIES = (
    "Lu:UppercaseLetter Ll:LowercaseLetter Lt:TitlecaseLetter Lm:ModifierLetter Lo:OtherLetter Mn:NonSpacingMark "
    "Mc:SpacingCombiningMark Me:EnclosingMark Nd:DecimalDigitNumber Nl:LetterNumber No:OtherNumber Zs:SpaceSeparator "
    "Zl:LineSeparator Zp:ParagraphSeparator Cc:Control Cf:Format Cs:Surrogate Co:PrivateUse Pc:ConnectorPunctuation "
    "Pd:DashPunctuation Ps:OpenPunctuation Pe:ClosePunctuation Pi:InitialQuotePunctuation Pf:FinalQuotePunctuation "
    "Po:OtherPunctuation Sm:MathSymbol Sc:CurrencySymbol Sk:ModifierSymbol So:OtherSymbol Cn:OtherNotAssigned"
)
_CATEGORY_NAMES = {entry[:2]: entry[3:] for entry in _CATEGORIES.split()}
UNICODE_CATEGORY = define_enum("System.Globalization.UnicodeCategory", " ".join(_CATEGORY_NAMES.values()))
UNICODE_INFO = define_type("System.Globalization.CharUnicodeInfo")


def _category(character: str) -> EnumValue:
    return UNICODE_CATEGORY[_CATEGORY_NAMES[unicodedata.category(character)]]


def _among(*categories: str) -> Callable[[str], bool]:
    return lambda character: unicodedata.category(character).startswith(categories)


def _ascii(test: Callable[[str], bool]) -> Callable[[str], bool]:
    return lambda character: character.isascii() and test(character)


_QUESTIONS: dict[str, Callable[[str], Any]] = {
    "IsControl": _among("Cc"),
    "IsDigit": _among("Nd"),
    "IsLetter": _among("L"),
    "IsLetterOrDigit": _among("L", "Nd"),
    "IsLower": _among("Ll"),
    "IsNumber": _among("N"),
    "IsPunctuation": _among("P"),
    "IsSeparator": _among("Z"),
    "IsSurrogate": _among("Cs"),
    "IsSymbol": _among("S"),
    "IsUpper": _among("Lu"),
    "IsWhiteSpace": WHITESPACE.__contains__,
    "IsHighSurrogate": lambda character: "\ud800" <= character <= "\udbff",
    "IsLowSurrogate": lambda character: "\udc00" <= character <= "\udfff",
    "IsAscii": str.isascii,
    "IsAsciiDigit": _ascii(str.isdigit),
    "IsAsciiHexDigit": "0123456789abcdefABCDEF".__contains__,
    "IsAsciiLetter": _ascii(str.isalpha),
    "IsAsciiLetterLower": _ascii(str.islower),
    "IsAsciiLetterOrDigit": _ascii(str.isalnum),
    "IsAsciiLetterUpper": _ascii(str.isupper),
    "GetNumericValue": lambda character: unicodedata.numeric(character, -1.0),
    "GetUnicodeCategory": _category,
}


def _from(text: str, index: int) -> str:
    """The unit at an index, and the one after it."""
    if not 0 <= index < length(text):
        raise out_of_range(
            "Index was out of range. Must be non-negative and less than the size of the collection.", "index"
        )
    return units(text)[index : index + 2]


def _declare_question(name: str, answer: Callable[[str], Any]) -> None:
    known = Memo(answer)

    def of_character(character: Char) -> Any:
        return known[character]

    def at_index(text: str, index: int) -> Any:
        return answer(_from(text, index)[0])

    for owner in (CHAR, UNICODE_INFO) if name.startswith("Get") else (CHAR,):
        owner.method(name, static=True)(of_character)
        owner.method(name, static=True)(at_index)


def _parse(text: str) -> Char:
    if length(text) != 1:
        raise bad_format("String must be exactly one character long.")
    return Char(text)


for _name, _answer in _QUESTIONS.items():
    _declare_question(_name, _answer)
CHAR.constant("MinValue", Char("\0"))
CHAR.constant("MaxValue", Char("\uffff"))
CHAR.method("ToString")(in_any_culture)
declare_parsing(CHAR, _parse, Char("\0"))


@CHAR.method("ToString", static=True)
def to_string(character: Char) -> str:
    return str(character)


@CHAR.method("ToUpper", "ToUpperInvariant", static=True)
def to_upper(character: Char, culture: Any = None) -> Char:
    return Char(upper(character))


@CHAR.method("ToLower", "ToLowerInvariant", static=True)
def to_lower(character: Char, culture: Any = None) -> Char:
    return Char(lower(character))


@CHAR.method("CompareTo")
def compare_to(character: Char, other: Char) -> int:
    return ord(character) - ord(other)


CHAR.method("CompareTo")(compare_to_other_type)


@CHAR.method("IsBetween", static=True)
def is_between(character: Char, least: Char, most: Char) -> bool:
    return least <= character <= most


@CHAR.method("IsSurrogatePair", static=True)
def is_pair(high: Char, low: Char) -> bool:
    return len(rejoin(high + low)) == 1


@CHAR.method("ConvertFromUtf32", static=True)
def from_code_point(code: int) -> str:
    if not 0 <= code <= 0x10FFFF or 0xD800 <= code <= 0xDFFF:
        message = (
            "A valid UTF32 value is between 0x000000 and 0x10ffff, inclusive, "
            "and should not include surrogate codepoint values (0x00d800 ~ 0x00dfff)."
        )
        raise out_of_range(message, "utf32")
    return chr(code)


@CHAR.method("ConvertToUtf32", static=True)
def code_point_at(text: str, index: int) -> int:
    code = ord(rejoin(_from(text, index))[0])
    if 0xD800 <= code <= 0xDFFF:
        raise bad_argument(f"Found half of a surrogate pair at index: {index}.", "s")
    return code


@CHAR.method("ConvertToUtf32", static=True)
def code_point_of_pair(high: Char, low: Char) -> int:
    if not is_pair(high, low):
        raise out_of_range("A valid high surrogate character is between 0xd800 and 0xdbff, inclusive.", "highSurrogate")
    return code_point_at(high + low, 0)
