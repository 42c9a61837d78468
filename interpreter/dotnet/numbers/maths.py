"""System.Math. Where Python raises an error, .NET answers NaN or an infinity."""

from __future__ import annotations

import decimal
import math
from collections.abc import Callable, Sequence
from decimal import Decimal
from functools import lru_cache
from typing import Annotated, Any

from interpreter.conversion import conversion_cost, convert, converter
from interpreter.conversion.decimals import MAX_PLACES, fit, with_at_most
from interpreter.conversion.numbers import NUMBER_TYPES
from interpreter.dotnet import core
from interpreter.dotnet.numbers.arguments import bad_argument, divided_by_zero, out_of_range
from interpreter.dotnet.types import NetType, define_type, type_of
from interpreter.errors import AUTOMATION, PSError, net_error
from interpreter.operators.operands import DIVIDE, MODULO
from interpreter.values.enums import EnumValue, define_enum
from interpreter.values.objects import Reference
from interpreter.values.scalars import Int16, Int64, SByte, Single

MATH = define_type("System.Math")
MIDPOINT_ROUNDING = define_enum(
    "System.MidpointRounding", "ToEven AwayFromZero ToZero ToNegativeInfinity ToPositiveInfinity"
)
Mode = Annotated[EnumValue, MIDPOINT_ROUNDING]
_TO_EVEN = MIDPOINT_ROUNDING["ToEven"]
_ROUNDINGS = (
    decimal.ROUND_HALF_EVEN,
    decimal.ROUND_HALF_UP,
    decimal.ROUND_DOWN,
    decimal.ROUND_FLOOR,
    decimal.ROUND_CEILING,
)
_ALREADY_WHOLE = 1e16

MATH.constant("E", math.e)
MATH.constant("PI", math.pi)
MATH.constant("Tau", math.tau)


def _declare_function(name: str, function: Callable[[float], float], beyond: Callable[[float], float]) -> None:
    """`beyond` answers where Python does not."""

    @MATH.method(name, static=True)
    def of_double(value: float) -> float:
        try:
            return function(value)
        except (ValueError, OverflowError):
            return beyond(value)


def _log_beyond(value: float) -> float:
    return -math.inf if value == 0 else math.nan


for _name in ("Sqrt", "Cbrt", "Sin", "Cos", "Tan", "Asin", "Acos", "Atan", "Tanh", "Asinh", "Acosh"):
    _declare_function(_name, getattr(math, _name.lower()), lambda _: math.nan)
for _name in ("Log", "Log2", "Log10"):
    _declare_function(_name, getattr(math, _name.lower()), _log_beyond)
_declare_function("Exp", math.exp, lambda _: math.inf)
_declare_function("Cosh", math.cosh, lambda _: math.inf)
_declare_function("Sinh", math.sinh, lambda value: value * math.inf)
_declare_function("Atanh", math.atanh, lambda value: value * math.inf if abs(value) == 1 else math.nan)


@MATH.method("Log", static=True)
def logarithm(value: float, base: float) -> float:
    if base == 1 or (base in (0, math.inf) and value != 1):
        return math.nan
    top, bottom = (math.log(side) if side > 0 else _log_beyond(side) for side in (value, base))
    return DIVIDE.real(top, bottom)


@MATH.method("Pow", static=True)
def power(value: float, exponent: float) -> float:
    try:
        return math.pow(value, exponent)
    except (ValueError, OverflowError):
        if value < 0 and not exponent.is_integer():
            return math.nan
        return math.copysign(math.inf, value) if exponent % 2 == 1 else math.inf


@MATH.method("Atan2", static=True)
def angle(y: float, x: float) -> float:
    return math.atan2(y, x)


@MATH.method("CopySign", static=True)
def copy_sign(size: float, sign: float) -> float:
    return math.copysign(size, sign)


@MATH.method("IEEERemainder", static=True)
def nearest_remainder(left: float, right: float) -> float:
    return math.remainder(left, right) if right and not math.isinf(left) else math.nan


@MATH.method("BigMul", static=True)
def long_product(left: int, right: int) -> Int64:
    return Int64(left * right)


@MATH.method("DivRem", static=True)
def divide_with_remainder(left: int, right: int, remainder: Reference) -> int:
    if not right:
        raise divided_by_zero()
    rest = int(MODULO.whole(left, right))
    remainder.set(type(left)(rest))
    return convert((left - rest) // right, type_of(left))  # type: ignore[no-any-return]


@MATH.method("DivRem", static=True)
def divide_long_with_remainder(left: Int64, right: Int64, remainder: Reference) -> int:
    return divide_with_remainder(left, right, remainder)


# Rounding. A whole number goes to the Decimal overloads, as it does in PowerShell.


def _rounding(mode: EnumValue) -> str:
    if not 0 <= mode.number < len(_ROUNDINGS):
        raise bad_argument(f"The value '{mode.number}' is not valid for this usage of the type MidpointRounding.")
    return _ROUNDINGS[mode.number]


def _round_decimal(value: Decimal, places: int, rounding: str) -> Decimal:
    rounded = with_at_most(value, places, rounding)
    return value if rounded is value else fit(rounded)


def _declare_cut(name: str, cut: Callable[[float], int], rounding: str) -> Callable[[Decimal], Decimal]:
    @MATH.method(name, static=True)
    def of_double(value: float) -> float:
        return math.copysign(cut(value), value) if -_ALREADY_WHOLE < value < _ALREADY_WHOLE else value

    @MATH.method(name, static=True)
    def of_decimal(value: Decimal) -> Decimal:
        return _round_decimal(value, 0, rounding)

    return of_decimal


DECIMAL_CUTS = {
    "Floor": _declare_cut("Floor", math.floor, decimal.ROUND_FLOOR),
    "Ceiling": _declare_cut("Ceiling", math.ceil, decimal.ROUND_CEILING),
    "Truncate": _declare_cut("Truncate", math.trunc, decimal.ROUND_DOWN),
}


@MATH.method("Round", static=True)
def round_double(value: float, places: int = 0, mode: Mode = _TO_EVEN) -> float:
    if not 0 <= places <= 15:
        raise out_of_range("digits", "Rounding digits must be between 0 and 15, inclusive.")
    if not -_ALREADY_WHOLE < value < _ALREADY_WHOLE:
        return value
    # .NET rounds the scaled Double, so 2.55 becomes 2.6 although it is a little less than 2.55.
    factor = 10.0**places
    scaled = value * factor
    whole = Decimal(scaled).to_integral_value(_rounding(mode)) if mode.number else round(scaled)
    return math.copysign(whole, value) / factor


@MATH.method("Round", static=True)
def round_decimal(value: Decimal, places: int = 0, mode: Mode = _TO_EVEN) -> Decimal:
    if not 0 <= places <= MAX_PLACES:
        raise out_of_range("decimals", "Decimal can only round to between 0 and 28 digits of precision.")
    return _round_decimal(value, places, _rounding(mode))


@MATH.method("Round", static=True)
def round_double_by_mode(value: float, mode: Mode) -> float:
    return round_double(value, 0, mode)


@MATH.method("Round", static=True)
def round_decimal_by_mode(value: Decimal, mode: Mode) -> Decimal:
    return round_decimal(value, 0, mode)


# These have an overload for each numeric type.

_SIGNED = (core.SBYTE, core.INT16, core.INT32, core.INT64, core.DECIMAL, core.SINGLE, core.DOUBLE)
_FIXED_SIZE = tuple(net_type for net_type in NUMBER_TYPES if net_type is not core.BIG_INTEGER)


@lru_cache(maxsize=256)
def _one_type(candidates: tuple[NetType, ...], *sources: NetType | None) -> NetType:
    """The type that PowerShell picks. Earlier arguments count for more, so Max(1, 2.5) is an Int32."""
    if len(sources) == 3 and sources[1] is sources[2] is core.INT32:
        sources = sources[::-1]
    deciding = next((source for source in sources if source in candidates), sources[0])
    return min(candidates, key=lambda candidate: conversion_cost(deciding, candidate))


def _as_one_type(name: str, candidates: tuple[NetType, ...], *values: Any) -> list[Any]:
    target = _one_type(candidates, *[None if value is None else type_of(value) for value in values])
    try:
        return list(map(converter(target), values))
    except PSError as error:
        cause = error.record.exception.inner
        message = f'Cannot convert an argument for "{name}" to type "{target}": "{error.record.exception.message}"'
        error_id = "MethodArgumentConversionInvalidCastArgument"
        raise net_error(f"{AUTOMATION}.MethodException", message, error_id, inner=cause) from None


@MATH.method("Abs", static=True)
def absolute(value: Any) -> Any:
    if type(value) is not int and type(value) is not float:
        [value] = _as_one_type("Abs", _SIGNED, value)
    if type(value) is Decimal:
        return value.copy_abs()
    if value == _LEAST.get(type(value)):
        raise net_error(
            "System.OverflowException", "Negating the minimum value of a twos complement number is invalid."
        )
    return type(value)(abs(value))


_LEAST: dict[type, int] = {SByte: -(2**7), Int16: -(2**15), int: -(2**31), Int64: -(2**63)}


@MATH.method("Sign", static=True)
def sign(value: Any) -> int:
    [value] = _as_one_type("Sign", _SIGNED, value)
    if value != value:
        raise net_error("System.ArithmeticException", "Function does not accept floating point Not-a-Number values.")
    return int(value > 0) - int(value < 0)


@MATH.method("Max", static=True)
def larger(left: Any, right: Any) -> Any:
    if type(left) is not type(right) or type(left) not in _COMMONEST:
        left, right = _pair_of_one_type("Max", left, right)
    if left == right:
        return right if not left and _is_negative_zero(left) else left
    return left if left > right or left != left else right


@MATH.method("Min", static=True)
def smaller(left: Any, right: Any) -> Any:
    if type(left) is not type(right) or type(left) not in _COMMONEST:
        left, right = _pair_of_one_type("Min", left, right)
    if left == right:
        return left if not left and _is_negative_zero(left) else right
    return left if left < right or left != left else right


def _pair_of_one_type(name: str, left: Any, right: Any) -> Sequence[Any]:
    if type(right) is int and type(left) in (float, Int64, Decimal):
        return left, type(left)(right)
    if type(left) is int and type(right) in (float, Int64) and -1e9 < right < 1e9:
        return left, round(right)
    return _as_one_type(name, _FIXED_SIZE, left, right)


def _is_negative_zero(zero: Any) -> bool:
    return isinstance(zero, float) and math.copysign(1, zero) < 0


_COMMONEST = frozenset({int, float, Int64, Single, Decimal})


@MATH.method("Clamp", static=True)
def clamp(value: Any, least: Any, most: Any) -> Any:
    value, least, most = _as_one_type("Clamp", _FIXED_SIZE, value, least, most)
    if least > most:
        raise bad_argument(f"'{least}' cannot be greater than {most}.")
    return least if value < least else most if value > most else value
