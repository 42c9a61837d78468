"""`[int]::Parse` and its kin, which take only what their NumberStyles allow."""

from __future__ import annotations

import math
import re
from decimal import Decimal
from functools import lru_cache
from typing import Any

from interpreter.conversion.failures import bad_number, overflow
from interpreter.conversion.numbers import LIMITS, change_type, from_bits
from interpreter.dotnet import core
from interpreter.dotnet.numbers.arguments import bad_argument
from interpreter.dotnet.numbers.cultures import EN_US, NumberCulture
from interpreter.dotnet.types import NetType
from interpreter.values.enums import define_enum
from interpreter.values.scalars import BigInteger

_STYLES = {
    "None": 0,
    "AllowLeadingWhite": 1,
    "AllowTrailingWhite": 2,
    "AllowLeadingSign": 4,
    "Integer": 7,
    "AllowTrailingSign": 8,
    "AllowParentheses": 16,
    "AllowDecimalPoint": 32,
    "AllowThousands": 64,
    "Number": 111,
    "AllowExponent": 128,
    "Float": 167,
    "AllowCurrencySymbol": 256,
    "Currency": 383,
    "Any": 511,
    "AllowHexSpecifier": 512,
    "HexNumber": 515,
    "AllowBinarySpecifier": 1024,
    "BinaryNumber": 1027,
}
NUMBER_STYLES = define_enum("System.Globalization.NumberStyles", _STYLES, flags=True)

_REAL_STYLE = _STYLES["Float"] | _STYLES["AllowThousands"]
_USUAL_STYLES = {core.DOUBLE: _REAL_STYLE, core.SINGLE: _REAL_STYLE, core.DECIMAL: _STYLES["Number"]}


@lru_cache(maxsize=32)
def _syntax(style: int, currency: str) -> re.Pattern[str]:
    def allow(name: str, pattern: str) -> str:
        return pattern if style & _STYLES[name] else ""

    leading, trailing = allow("AllowLeadingWhite", r"[\t-\r ]*+"), allow("AllowTrailingWhite", r"[\t-\r ]*+")
    if style & _STYLES["AllowHexSpecifier"]:
        return re.compile(f"{leading}(?P<digits>[0-9A-Fa-f]+){trailing}")
    if style & _STYLES["AllowBinarySpecifier"]:
        return re.compile(f"{leading}(?P<digits>[01]+){trailing}")
    symbol = allow("AllowCurrencySymbol", f"(?:{re.escape(currency)} *+)?")
    before = allow("AllowLeadingSign", "[-+]?") + allow("AllowParentheses", r"\(?")
    after = allow("AllowTrailingSign", "[-+]?") + allow("AllowParentheses", r"\)?")
    whole = f"(?:[0-9][0-9{allow('AllowThousands', ',')}]*+)?"
    rest = allow("AllowDecimalPoint", r"(?:\.[0-9]*+)?") + allow("AllowExponent", "(?:[Ee][-+]?[0-9]{1,9})?")
    return re.compile(
        f"{leading}{symbol}(?P<before>{before}){symbol}(?P<digits>(?=\\.?[0-9]){whole}{rest})"
        f"{trailing}{symbol}(?P<after>{after}){symbol}{trailing}"
    )


def parse_number(text: str, target: NetType, style: int | None = None, culture: NumberCulture = EN_US) -> Any:
    if style is None and len(text) < 20 and text.isascii() and text.isdigit():
        return change_type(int(text), target)
    if style is None:
        style = _USUAL_STYLES.get(target, _STYLES["Integer"])
    is_real = target is core.DOUBLE or target is core.SINGLE
    bits_per_digit = 4 if style & _STYLES["AllowHexSpecifier"] else 1 if style & _STYLES["AllowBinarySpecifier"] else 0
    if bits_per_digit and target in _USUAL_STYLES:
        raise bad_argument("Hexadecimal and binary styles are not supported on floating point data types.")
    found = _syntax(style, culture.currency).fullmatch(_with_english_marks(text.rstrip("\0"), culture))
    if found is None:
        if is_real:
            return change_type(_named_real(text, culture), target)
        raise bad_number(text)
    if bits_per_digit:
        return _from_digits(found["digits"], bits_per_digit, target)
    signs = found["before"] + found["after"]
    if signs not in ("", "+", "-", "()"):
        raise bad_number(text)
    digits = "-" * (signs in ("-", "()")) + found["digits"].replace(",", "")
    if is_real:
        return change_type(float(digits), target)
    number = Decimal(digits)
    if target is not core.DECIMAL and number != number.to_integral_value():
        raise overflow(target)
    return change_type(number, target)


def _with_english_marks(text: str, culture: NumberCulture) -> str:
    if not culture.marks:
        return text
    point, group, minus = culture.marks.values()
    # A plain space between digits may stand for a non-breaking one. A foreign point or comma is no part of a number.
    text = re.sub("(?<=[0-9]) (?=[0-9])", group, text) if group.isspace() else text
    marks = str.maketrans({".": "?", ",": "?", point: ".", group: ",", minus: "-"})
    return culture.currency.join(part.translate(marks) for part in text.split(culture.currency))


def _named_real(text: str, culture: NumberCulture) -> float:
    name = text.strip().lower()
    unsigned = name[1:] if name[:1] in ("+", "-") else name
    if unsigned == "nan":
        return math.nan
    if unsigned == culture.infinity.lower():
        return -math.inf if name[0] == "-" else math.inf
    raise bad_number(text)


def _from_digits(digits: str, bits_per_digit: int, target: NetType) -> Any:
    bits = int(digits, 1 << bits_per_digit)
    if target in LIMITS:
        return from_bits(bits, target)
    width = bits_per_digit * len(digits)
    return BigInteger(bits - (bits >> width - 1 << width))
