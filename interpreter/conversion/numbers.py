"""Numbers from other numbers and from text."""

from __future__ import annotations

import math
import re
import struct
from decimal import Decimal
from typing import Any

from interpreter.conversion.decimals import fit, from_real, to_real
from interpreter.conversion.failures import bad_number, failed, no_conversion, not_convertible, overflow
from interpreter.dotnet import core
from interpreter.dotnet.types import NetType, type_of
from interpreter.errors import PSError
from interpreter.values import scalars
from interpreter.values.base import MISSING
from interpreter.values.enums import EnumValue
from interpreter.values.scalars import INT32_MAX, INT32_MIN, BigInteger, Char, Single

INTEGER_TYPES = (core.SBYTE, core.BYTE, core.INT16, core.UINT16, core.INT32, core.UINT32, core.INT64, core.UINT64)
NUMBER_TYPES = (*INTEGER_TYPES, core.BIG_INTEGER, core.DECIMAL, core.SINGLE, core.DOUBLE)
CLASSES: dict[NetType, Any] = {net_type: net_type.python for net_type in NUMBER_TYPES}
LIMITS: dict[NetType, range] = {
    net_type: getattr(net_type.python, "limits", range(INT32_MIN, INT32_MAX + 1)) for net_type in INTEGER_TYPES
}

MAX_DIGITS = 100_000
"""Of a BigInteger read from text, which takes Python quadratic time."""

_CLASSES_BY_NAME = {net_type.short_name: python for net_type, python in CLASSES.items()}
_BLANK = " \t\n\v\f\r"
_DASHES = str.maketrans("–—―", "---")
_REAL = r"[-+]?(?:[0-9]++\.?[0-9]*+|\.[0-9]+)(?:e[-+]?[0-9]+)?"
_WITH_THOUSANDS = r"[-+]?(?:[0-9][0-9,]*(?:\.[0-9]*)?|\.[0-9]+)(?:e[-+]?[0-9]{1,9})?"
_SIMPLE = re.compile(r"[-+]?[0-9]{1,18}(\.[0-9]*)?")
_NAMED_REALS = {"nan": math.nan, "infinity": math.inf, "+infinity": math.inf, "-infinity": -math.inf}


def to_single(value: float) -> Single:
    try:
        return Single(struct.unpack("f", struct.pack("f", value))[0])
    except OverflowError:
        return Single(math.copysign(math.inf, value))


def to_double(number: Any) -> float:
    if type(number) is Decimal:
        return to_real(number)
    if type(number) is BigInteger and (spare := number.bit_length() - 53) > 0:
        # .NET drops the bits that do not fit, where Python would round.
        number = (abs(number) >> spare << spare) * (1 if number > 0 else -1)
    try:
        return float(number)
    except OverflowError:
        return math.inf if number > 0 else -math.inf


def wrap(number: int, target: NetType) -> Any:
    """The low bits of a whole number, as a value of an integer type."""
    limits = LIMITS[target]
    return CLASSES[target]((number - limits.start) % (limits.stop - limits.start) + limits.start)


def from_bits(bits: int, target: NetType) -> Any:
    """`wrap`, but bits that do not fit are an error."""
    if bits >= LIMITS[target].stop - LIMITS[target].start:
        raise overflow(target)
    return wrap(bits, target)


def change_type(number: Any, target: NetType) -> Any:
    """A number as another numeric type, rounded half to even. Fails with .NET's OverflowException."""
    try:
        limits = LIMITS.get(target)
        if type(number) is Decimal and number.adjusted() >= MAX_DIGITS:
            raise OverflowError
        if limits is not None:
            whole = int(number) if isinstance(number, int) else round(number)
            if whole not in limits:
                raise OverflowError
            return CLASSES[target](whole)
        if target is core.DOUBLE:
            return to_double(number)
        if target is core.SINGLE:
            return to_single(to_double(number))
        if target is core.BIG_INTEGER:
            return BigInteger(number)
        if isinstance(number, float):
            return from_real(number, 7 if type(number) is Single else 15)
        return fit(Decimal(number))
    except (OverflowError, ValueError):
        raise overflow(target) from None


def underlying(value: EnumValue) -> Any:
    """An enum's number, with the type that the enum stores it in."""
    return CLASSES[value.net_type.underlying](value.number)


def numeric_value(value: Any) -> Any:
    """The number that null, a Boolean, a character, an enum or a number stands for; otherwise MISSING."""
    kind = type(value)
    if kind is bool or kind is scalars.SpelledInt:
        return int(value)
    if isinstance(value, (int, float, Decimal)):
        return float(value) if kind is scalars.SpelledDouble else value
    if kind is EnumValue:
        return underlying(value)
    if kind is Char:
        return ord(value)
    return 0 if value is None else MISSING


def to_number(value: Any) -> Any:
    """A number of whichever type the value suggests."""
    if type(value) is int or type(value) is float:
        return value
    number = numeric_value(value)
    if number is MISSING and isinstance(value, str):
        number = read_literal(value)
    return cast_number(value, core.INT32) if number is MISSING else number


def cast_number(value: Any, target: NetType) -> Any:
    """`[target]$value`, for a numeric type."""
    number = numeric_value(value)
    if number is MISSING and isinstance(value, str):
        return _from_text(value, target)
    if number is MISSING and type_of(value).name != "System.DateTime":
        from interpreter.conversion.construction import by_own_operator

        if (made := by_own_operator(value, target)) is not MISSING:
            return made
        raise no_conversion(value, target)
    try:
        if number is MISSING:
            raise not_convertible(value, target)
        return change_type(number, target)
    except PSError as error:
        explicit = number is not MISSING and core.BIG_INTEGER in (target, type_of(value))
        error_id = "InvalidCastTargetInvocationExceptionop_Explicit" if explicit else "InvalidCastIConvertible"
        raise failed(value, target, error_id, error) from None


def read_literal(text: str) -> Any:
    """Text as a script's number literal (`12`, `0x1F`, `1.5kb`, `7l`), or MISSING."""
    text = text.strip()
    simple = _SIMPLE.fullmatch(text)
    if simple is not None:
        if simple[1]:
            return float(text)
        whole = int(text)
        return whole if INT32_MIN <= whole <= INT32_MAX else scalars.Int64(whole)
    if not text:
        return 0
    text = text.translate(_DASHES).lower()
    if not re.fullmatch(rf"(?:{_REAL}|[-+]?0x[0-9a-f]+|[-+]?0b[01]+)(?:u[lsy]?|[ldnsy])?(?:[kmgtp]b)?", text):
        return MISSING
    from grammar.builder.numbers import read_number

    node = read_number(text, 0)
    if node is None or node.value in (math.inf, -math.inf):
        return MISSING
    return _CLASSES_BY_NAME[node.type_name](node.value)


def _from_text(text: str, target: NetType) -> Any:
    number = read_literal(text)
    if number is not MISSING:
        try:
            return change_type(number, target)
        except PSError:
            pass  # As a bit pattern it may still fit: [int16]'0xFFFF'.
    try:
        return _from_other_notation(text, target)
    except PSError as error:
        kind = "Decimal" if target is core.DECIMAL else "Integer"
        kind = "DoubleOrSingle" if target is core.DOUBLE or target is core.SINGLE else kind
        raise failed(text, target, f"InvalidCastFromStringTo{kind}", error) from None


def _from_other_notation(text: str, target: NetType) -> Any:
    """What .NET reads and a script cannot contain: `1,000`, `#FF`, `NaN`."""
    bare = text.strip(_BLANK).lower()
    if target in LIMITS and (hexadecimal := re.fullmatch("(?:0x|&h|#)([0-9a-f]+)", bare)):
        return from_bits(int(hexadecimal[1], 16), target)
    if target is core.DECIMAL and bare[-1:] in ("-", "+"):
        bare = bare[-1] + bare[:-1]
    if bare in _NAMED_REALS and (target is core.DOUBLE or target is core.SINGLE):
        return change_type(_NAMED_REALS[bare], target)
    if not re.fullmatch(_WITH_THOUSANDS, bare) or (target is core.BIG_INTEGER and "." in bare):
        raise bad_number(text)
    digits = bare.replace(",", "")
    exact = target is core.DECIMAL or (digits.lstrip("+-").isdigit() and target not in (core.DOUBLE, core.SINGLE))
    return change_type(Decimal(digits) if exact else float(digits), target)
