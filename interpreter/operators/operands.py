"""Operators on operands of any two types: the type in which numbers meet, and the operators that types declare."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable
from decimal import Decimal
from typing import Any, NamedTuple

from interpreter.conversion import convert, to_bool
from interpreter.conversion.decimals import MAX_DECIMAL, WIDE, fit, places_of
from interpreter.conversion.failures import overflow
from interpreter.conversion.numbers import CLASSES, LIMITS, change_type, numeric_value, read_literal, to_double, wrap
from interpreter.dotnet import core
from interpreter.dotnet.types import NetType, type_of
from interpreter.errors import AUTOMATION, PSError, net_error, runtime_error
from interpreter.values.base import MISSING, Value
from interpreter.values.enums import EnumValue
from interpreter.values.scalars import BigInteger, Int64, Single, UInt32, UInt64

MAX_BIG_INTEGER_BITS = 2**24


class Operation(NamedTuple):
    """One arithmetic operator, for each family of numbers."""

    method: str
    whole: Callable[[int, int], int | float]
    real: Callable[[float, float], float]
    decimal: Callable[[Decimal, Decimal], Decimal]


def _multiply_decimal(left: Decimal, right: Decimal) -> Decimal:
    result = WIDE.multiply(left, right)
    # .NET keeps the places of a zero only when the digits of both factors fit in 32 bits.
    if not result and any(side.scaleb(places_of(side), WIDE).copy_abs() >= 2**32 for side in (left, right)):
        return Decimal(0)
    return result


def _divide_whole(left: int, right: int) -> int | float:
    quotient, remainder = divmod(left, right)
    return float(left) / float(right) if remainder else quotient


def _divide_real(left: float, right: float) -> float:
    return left / right if right else left * math.copysign(math.inf, right)


def _divide_decimal(left: Decimal, right: Decimal) -> Decimal:
    if not right:
        raise ZeroDivisionError
    quotient = WIDE.divide(left, right)
    nearest = fit(quotient)
    return nearest if nearest == quotient else nearest.normalize(WIDE)


def _remainder_whole(left: int, right: int) -> int:
    return left % abs(right) if left >= 0 else -(-left % abs(right))


def _remainder_real(left: float, right: float) -> float:
    return math.fmod(left, right) if right and math.isfinite(left) else math.nan


def _remainder_decimal(left: Decimal, right: Decimal) -> Decimal:
    if not right:
        raise ZeroDivisionError
    return left if left.copy_abs() < right.copy_abs() else WIDE.remainder(left, right)


ADD = Operation("op_Addition", operator.add, operator.add, WIDE.add)
SUBTRACT = Operation("op_Subtraction", operator.sub, operator.sub, WIDE.subtract)
MULTIPLY = Operation("op_Multiply", operator.mul, operator.mul, _multiply_decimal)
DIVIDE = Operation("op_Division", _divide_whole, _divide_real, _divide_decimal)
MODULO = Operation("op_Modulus", _remainder_whole, _remainder_real, _remainder_decimal)


RANKS: dict[type, int] = {UInt32: 1, Int64: 2, UInt64: 3, Single: 4, float: 4, Decimal: 5, BigInteger: 6}
BY_RANK = (core.INT32, core.UINT32, core.INT64, core.UINT64, core.DOUBLE, core.DECIMAL, core.BIG_INTEGER)


def widest(left: Any, right: Any) -> NetType:
    return BY_RANK[max(RANKS.get(type(left), 0), RANKS.get(type(right), 0))]


def common_type(left: Any, right: Any) -> NetType:
    """The type in which two numbers meet. An unsigned type gives way to a wider one if either is negative."""
    wider = widest(left, right)
    if (wider is core.UINT32 or wider is core.UINT64) and (left < 0 or right < 0):
        return core.INT64 if wider is core.UINT32 else core.DECIMAL
    return wider


def operand(value: Any, other: Any) -> Any:
    """One side of an operator as a number, or MISSING. Text such as '1,000' or 'Monday' takes the other side's type."""
    number = numeric_value(value)
    if number is not MISSING or not isinstance(value, str):
        return number
    number = read_literal(value)
    if number is MISSING:
        takes_type = type(other) is EnumValue or (other is not None and type_of(other) in CLASSES)
        return numeric_value(convert(value, type_of(other) if takes_type else core.INT32))
    return number


def both_operands(left: Any, right: Any) -> tuple[Any, Any] | None:
    """Both sides as numbers. None if either is of a type that brings its own operators."""
    if isinstance(left, Value) and (type(left) is not EnumValue or type(right) is BigInteger):
        return None
    first = operand(left, right)
    second = MISSING if first is MISSING else operand(right, left)
    return None if second is MISSING else (first, second)


def calculate(operation: Operation, left: Any, right: Any) -> Any:
    kind, other = type(left), type(right)
    if kind is bool and other is EnumValue and operation in (ADD, SUBTRACT):
        right = to_bool(right)
    pair = (left, right) if kind in _PLAIN and other in _PLAIN else both_operands(left, right)
    if pair is None:
        return call_operator(operation.method, operand(left, right) if kind is str or left is None else left, right)
    try:
        result = calculate_numbers(operation, *pair)
    except ZeroDivisionError:
        raise _wrapped(net_error("System.DivideByZeroException", "Attempted to divide by zero.")) from None
    except OverflowError:
        raise _wrapped(overflow(core.DECIMAL)) from None
    return as_left_enum(left, right, result) if kind is EnumValue or other is EnumValue else result


_PLAIN = frozenset({int, *RANKS})


def calculate_numbers(operation: Operation, left: Any, right: Any) -> Any:
    """Raises Python's ZeroDivisionError, and its OverflowError for a Decimal. Other types overflow into Double."""
    common = core.DECIMAL if type(left) is Decimal else common_type(left, right)
    if common is core.DOUBLE:
        return operation.real(float(left), float(right))
    if common is core.BIG_INTEGER:
        left, right = change_type(left, common), change_type(right, common)
        if operation is DIVIDE:
            return BigInteger((left - _remainder_whole(left, right)) // right)
        return BigInteger(operation.whole(left, right))
    if common is core.DECIMAL and operation is MULTIPLY and isinstance(left, int) and isinstance(right, int):
        whole = left * right
        return Decimal(whole) if abs(whole) <= MAX_DECIMAL else float(whole)
    if common is core.DECIMAL:
        return fit(operation.decimal(_to_decimal(left), _to_decimal(right)))
    result = operation.whole(left, right)
    if type(result) is int and result in LIMITS[common]:
        return CLASSES[common](result)
    return to_double(BigInteger(result)) if operation is MULTIPLY else float(result)


def _to_decimal(number: Any) -> Any:
    return Decimal(number) if type(number) in (Decimal, int) else change_type(number, core.DECIMAL)


def as_left_enum(left: Any, right: Any, number: Any) -> Any:
    """The result is an enum if the left operand is one, or names a member of the right one's."""
    if type(right) is EnumValue and type(left) is str and read_literal(left) is MISSING:
        left = right
    if type(left) is not EnumValue or not isinstance(number, int):
        return number
    return left.net_type.of(wrap(number, left.net_type.underlying))


def _wrapped(error: PSError) -> PSError:
    cause = error.record.exception
    return runtime_error(cause.message, "RuntimeException", category="NotSpecified", inner=cause)


def has_operator(value: Any, name: str) -> bool:
    return hasattr(value, "net_type") and name.lower() in value.net_type.static.methods


def call_operator(name: str, *operands: Any) -> Any:
    """An operator that a type declares as a static method. The first operand that is no number supplies it."""
    owner = (operands[0] if isinstance(operands[0], Value) else operands[-1]).net_type
    method = owner.static.methods.get(name.lower())
    if method is None:
        shown = core.PSOBJECT if owner is core.CUSTOM_OBJECT else owner
        message = f"Method invocation failed because [{shown}] does not contain a method named '{name}'."
        raise runtime_error(message, "MethodNotFound")
    try:
        return method.overloads.call((), operands)
    except PSError as error:
        if error.record.exception.net_type.name == f"{AUTOMATION}.MethodInvocationException":
            error.record.error_id = "DotNetMethodException"
        raise


def undefined(left: Any, symbol: str, right: Any) -> PSError:
    operation = f"[{type_of(left)}] {symbol} [{'null' if right is None else type_of(right)}]"
    return runtime_error(f"The operation '{operation}' is not defined.", "NotADefinedOperationForType")


def check_big_integer_size(bits: int) -> None:
    """Python cannot be interrupted while it works on one number."""
    if bits > MAX_BIG_INTEGER_BITS:
        message = f"The result would have about {bits} bits, and the limit is {MAX_BIG_INTEGER_BITS}."
        raise net_error("System.OverflowException", message, category="OperationStopped")
