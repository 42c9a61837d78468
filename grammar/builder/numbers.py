"""The type and value of a number literal."""

from __future__ import annotations

import math
import re
import sys
from decimal import Context, Decimal

from grammar.builder.spelling import plain
from grammar.limits import MAX_NUMBER_LENGTH
from grammar.nodes import Number

_LITERAL = re.compile(
    r"(?P<sign>[-+]?)(?:0x(?P<hex>[0-9a-f]+)|0b(?P<binary>[01]+)"
    r"|(?P<decimal>(?:[0-9]++\.?[0-9]*+|\.[0-9]+)(?:e[-+]?[0-9]+)?))"
    r"(?P<suffix>u[lsy]?|[ldnsy]|)(?P<multiplier>[kmgtp]b|)"
)
_MULTIPLIERS = {"": 1, "kb": 2**10, "mb": 2**20, "gb": 2**30, "tb": 2**40, "pb": 2**50}
_DECIMAL_LIMIT = 2**96
_DECIMAL_PLACES = 28
_EXACT = Context(prec=2 * MAX_NUMBER_LENGTH, traps=[])
_RANGES = {
    "SByte": range(-(2**7), 2**7),
    "Byte": range(2**8),
    "Int16": range(-(2**15), 2**15),
    "UInt16": range(2**16),
    "Int32": range(-(2**31), 2**31),
    "UInt32": range(2**32),
    "Int64": range(-(2**63), 2**63),
    "UInt64": range(2**64),
}
# A literal takes the first type of its suffix that can hold it.
_INTEGER_TYPES = {
    "": ("Int32", "Int64"),
    "y": ("SByte",),
    "uy": ("Byte",),
    "s": ("Int16",),
    "us": ("UInt16",),
    "l": ("Int64",),
    "u": ("UInt32", "UInt64"),
    "ul": ("UInt64",),
}
# A hexadecimal literal with exactly this many digits fills its type, so that its top bit is a sign.
_SIGNED_HEX_LENGTHS = {"": (8, 16), "n": (8, 16), "y": (2,), "s": (4,), "l": (16,)}

_Typed = tuple[int | float | Decimal, str]


def read_number(text: str, start: int) -> Number | None:
    """None if the text is not a number, or is one that its type cannot hold."""
    if len(text) < 10 and text.isascii() and text.isdigit():
        return Number(start, start + len(text), int(text), "Int32")
    literal = _LITERAL.fullmatch(plain(text)) if len(text) <= MAX_NUMBER_LENGTH else None
    typed = literal and _typed_value(literal)
    return Number(start, start + len(text), *typed) if typed else None


def _typed_value(literal: re.Match[str]) -> _Typed | None:
    suffix, digits = literal["suffix"], literal["decimal"]
    factor = _MULTIPLIERS[literal["multiplier"]] * (-1 if literal["sign"] == "-" else 1)
    if not digits:
        whole = _bit_pattern(literal) * factor
        if not suffix and (len(literal["hex"] or "") == 16 or len(literal["binary"] or "") == 64):
            suffix = "l"
        return _decimal(Decimal(whole)) if suffix == "d" else _integer(whole, suffix)
    if suffix == "d":
        written = _decimal(_EXACT.create_decimal(digits))
        return written and _decimal(_EXACT.multiply(Decimal(written[0]), factor))
    if digits.isdigit():
        whole = int(digits) * factor
        if suffix:
            return _integer(whole, suffix)
        return _integer(whole, "") or _decimal(Decimal(whole)) or _double(whole)
    real = float(digits) * factor
    if not suffix:
        return real, "Double"
    return _integer(round(real), suffix) if math.isfinite(real) else None


def _bit_pattern(literal: re.Match[str]) -> int:
    suffix = literal["suffix"]
    if digits := literal["hex"]:
        value, bits = int(digits, 16), 4 * len(digits)
        signed = len(digits) in _SIGNED_HEX_LENGTHS.get(suffix, ())
    else:
        value, bits = int(literal["binary"], 2), len(literal["binary"])
        signed = not suffix.startswith("u") and (bits in (8, 16, 32, 64, 96) or (bits >= 128 and bits % 8 == 0))
    return value - (1 << bits) if signed and value >> (bits - 1) else value


def _integer(value: int, suffix: str) -> _Typed | None:
    if suffix == "n":
        return value, "BigInteger"
    return next(((value, name) for name in _INTEGER_TYPES[suffix] if value in _RANGES[name]), None)


def _decimal(value: Decimal) -> _Typed | None:
    """Round to .NET's Decimal: a 96-bit whole number, with up to 28 of its digits after the point."""
    if value.copy_abs() >= _DECIMAL_LIMIT:
        return None
    written_places = -int(value.as_tuple().exponent)
    for places in range(min(max(written_places, 0), _DECIMAL_PLACES), -1, -1):
        rounded = value.quantize(Decimal(1).scaleb(-places), context=_EXACT)
        if rounded.scaleb(places, _EXACT).copy_abs() < _DECIMAL_LIMIT:
            return rounded or rounded.copy_abs(), "Decimal"
    return None


def _double(value: int) -> _Typed | None:
    """.NET cuts off the bits that do not fit, where Python would round."""
    if value.bit_length() > sys.float_info.max_exp:
        return None
    excess = value.bit_length() - sys.float_info.mant_dig
    return math.copysign(abs(value) >> excess << excess, value), "Double"
