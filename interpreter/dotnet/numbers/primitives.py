"""The members of the numeric types."""

from __future__ import annotations

import math
import sys
from collections.abc import Callable
from decimal import Decimal
from typing import Annotated, Any

from interpreter.conversion import convert, to_str
from interpreter.conversion.decimals import MAX_DECIMAL, WIDE, fit, places_of, to_real
from interpreter.conversion.failures import overflow
from interpreter.conversion.numbers import CLASSES, LIMITS, NUMBER_TYPES, change_type
from interpreter.dotnet import core
from interpreter.dotnet.numbers import maths
from interpreter.dotnet.numbers.arguments import divided_by_zero, out_of_range, require_same_type
from interpreter.dotnet.numbers.convertible import declare_convertible
from interpreter.dotnet.numbers.cultures import culture_of
from interpreter.dotnet.numbers.formats import format_number
from interpreter.dotnet.numbers.parsing import NUMBER_STYLES, parse_number
from interpreter.dotnet.types import NetType
from interpreter.errors import PSError
from interpreter.operators import operands
from interpreter.operators.comparison import compare
from interpreter.values.base import Value
from interpreter.values.enums import EnumValue
from interpreter.values.objects import Reference
from interpreter.values.scalars import BigInteger, Byte

Styles = Annotated[EnumValue, NUMBER_STYLES]
_NARROW = (core.SBYTE.python, core.BYTE.python, core.INT16.python, core.UINT16.python)


def to_string(value: Any, pattern: Any = "", provider: Any = None) -> str:
    if type(value) is int and pattern == "":
        return str(value)
    if isinstance(pattern, Value):
        pattern, provider = "", pattern
    return format_number(value, to_str(pattern), culture_of(provider))


def compare_to(value: Any, other: Any) -> int:
    if other is None:
        return 1
    require_same_type(value, other)
    return int(value - other) if type(value) in _NARROW else compare(value, other)


def _declare_common(net_type: NetType) -> None:
    zero = CLASSES[net_type](0)
    net_type.method("ToString")(to_string)
    net_type.method("CompareTo")(compare_to)
    net_type.constructor(lambda _: zero)
    if net_type is not core.BIG_INTEGER:
        declare_convertible(net_type)

    @net_type.method("Abs", static=True)
    def absolute(value: Any) -> Any:
        number = convert(value, net_type)
        return change_type(number.copy_abs() if type(number) is Decimal else abs(number), net_type)

    @net_type.method("Max", static=True)
    def larger(left: Any, right: Any) -> Any:
        return max(convert(left, net_type), convert(right, net_type))

    @net_type.method("Min", static=True)
    def smaller(left: Any, right: Any) -> Any:
        return min(convert(left, net_type), convert(right, net_type))

    @net_type.method("Parse", static=True)
    def parse(text: str, provider: Any = None) -> Any:
        if isinstance(provider, str | int | EnumValue):
            return parse_styled(text, convert(provider, NUMBER_STYLES), None)
        return parse_number(text, net_type, None, culture_of(provider))

    @net_type.method("Parse", static=True)
    def parse_styled(text: str, styles: Styles, provider: Any) -> Any:
        return parse_number(text, net_type, styles.number, culture_of(provider))

    def attempt(text: str, style: int | None, provider: Any, result: Reference) -> bool:
        try:
            number = parse_number(text, net_type, style, culture_of(provider))
        except PSError as error:
            if error.record.exception.net_type.short_name not in ("FormatException", "OverflowException"):
                raise
            number = None
        result.set(zero if number is None else number)
        return number is not None

    @net_type.method("TryParse", static=True)
    def try_parse(text: str, result: Reference) -> bool:
        return attempt(text, None, None, result)

    @net_type.method("TryParse", static=True)
    def try_parse_in_culture(text: str, provider: Any, result: Reference) -> bool:
        return attempt(text, None, provider, result)

    @net_type.method("TryParse", static=True)
    def try_parse_styled(text: str, styles: Styles, provider: Any, result: Reference) -> bool:
        return attempt(text, styles.number, provider, result)


def _declare_tests(net_type: NetType, **tests: Callable[[float], bool]) -> None:
    def declare(name: str, test: Callable[[float], bool]) -> None:
        @net_type.method(name, static=True)
        def holds(value: float) -> bool:
            return test(value)

    for name, test in tests.items():
        declare(name, test)


def _declare_real(net_type: NetType, largest: float, smallest: float) -> None:
    constants = {
        "MinValue": -largest,
        "MaxValue": largest,
        "Epsilon": smallest,
        "NegativeInfinity": -math.inf,
        "PositiveInfinity": math.inf,
        "NaN": math.nan,
        "NegativeZero": -0.0,
        "E": math.e,
        "Pi": math.pi,
        "Tau": math.tau,
    }
    for name, number in constants.items():
        net_type.constant(name, change_type(number, net_type))
    _declare_tests(
        net_type,
        IsNaN=math.isnan,
        IsInfinity=math.isinf,
        IsFinite=math.isfinite,
        IsInteger=float.is_integer,
        IsNegative=lambda value: math.copysign(1, value) < 0,
        IsPositiveInfinity=lambda value: value == math.inf,
        IsNegativeInfinity=lambda value: value == -math.inf,
    )


for _type in NUMBER_TYPES:
    _declare_common(_type)
for _type, _limits in LIMITS.items():
    _type.constant("MinValue", CLASSES[_type](_limits[0]))
    _type.constant("MaxValue", CLASSES[_type](_limits[-1]))
_declare_real(core.DOUBLE, sys.float_info.max, math.ulp(0.0))
_declare_real(core.SINGLE, (2 - 2.0**-23) * 2.0**127, 2.0**-149)
core.DOUBLE.method("Round", static=True)(maths.round_double)
core.DOUBLE.method("Round", static=True)(maths.round_double_by_mode)


# Decimal

DECIMAL = core.DECIMAL
for _name, _number in {"Zero": 0, "One": 1, "MinusOne": -1}.items():
    DECIMAL.constant(_name, Decimal(_number))
DECIMAL.constant("MaxValue", MAX_DECIMAL)
DECIMAL.constant("MinValue", MAX_DECIMAL.copy_negate())
DECIMAL.method("ToDouble", static=True)(to_real)
DECIMAL.method("Round", static=True)(maths.round_decimal)
DECIMAL.method("Round", static=True)(maths.round_decimal_by_mode)
for _name, _function in maths.DECIMAL_CUTS.items():
    DECIMAL.method(_name, static=True)(_function)


@DECIMAL.prop("Scale")
def scale(value: Decimal) -> Byte:
    return Byte(places_of(value))


@DECIMAL.constructor
def from_number(_: NetType, value: Decimal) -> Decimal:
    return value


@DECIMAL.constructor
def from_parts(_: NetType, low: int, middle: int, high: int, negative: bool, places: Byte) -> Decimal:
    if places > 28:
        raise out_of_range("scale", f"scale ('{places}') must be less than or equal to '28'.")
    whole = sum((part & 0xFFFFFFFF) << 32 * place for place, part in enumerate((low, middle, high)))
    return fit(Decimal(-whole if negative else whole).scaleb(-places, WIDE))


@DECIMAL.method("Compare", static=True)
def compare_decimals(left: Decimal, right: Decimal) -> int:
    return compare(left, right)


@DECIMAL.method("Negate", static=True)
def negate(value: Decimal) -> Decimal:
    return fit(value.copy_negate())


@DECIMAL.method("ToInt32", static=True)
def to_int32(value: Decimal) -> Any:
    return change_type(int(value), core.INT32)


@DECIMAL.method("ToInt64", static=True)
def to_int64(value: Decimal) -> Any:
    return change_type(int(value), core.INT64)


def calculate(operation: operands.Operation, left: Any, right: Any) -> Any:
    """An operator called as a method, whose errors are .NET's own."""
    try:
        return operands.calculate_numbers(operation, left, right)
    except ZeroDivisionError:
        raise divided_by_zero() from None
    except OverflowError:
        raise overflow(DECIMAL) from None


def _declare_operation(name: str, operation: operands.Operation) -> None:
    @DECIMAL.method(name, static=True)
    def on_decimals(left: Decimal, right: Decimal) -> Any:
        return calculate(operation, left, right)

    @core.BIG_INTEGER.method(name, static=True)
    def on_big_integers(left: BigInteger, right: BigInteger) -> Any:
        return calculate(operation, left, right)


_declare_operation("Add", operands.ADD)
_declare_operation("Subtract", operands.SUBTRACT)
_declare_operation("Multiply", operands.MULTIPLY)
_declare_operation("Divide", operands.DIVIDE)
_declare_operation("Remainder", operands.MODULO)
