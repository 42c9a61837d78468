"""Arithmetic, bitwise and range operators. Each tests its commonest operands first."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Sequence
from decimal import Decimal
from typing import Any, NamedTuple

from interpreter.conversion import convert, interpolate, to_bool, to_int, to_number, to_str
from interpreter.conversion.decimals import WIDE, fit, places_of, trimmed
from interpreter.conversion.failures import bad_number, overflow
from interpreter.conversion.numbers import CLASSES, LIMITS, change_type, numeric_value, read_literal, to_double, wrap
from interpreter.dotnet import core
from interpreter.dotnet.types import NetType, type_of
from interpreter.errors import AUTOMATION, PSError, net_error, runtime_error
from interpreter.utf16 import concat
from interpreter.values.arrays import Array
from interpreter.values.base import MISSING, NOTHING, each, elements
from interpreter.values.enums import EnumValue
from interpreter.values.scalars import BigInteger, Char, Int64, Single, UInt32, UInt64
from interpreter.values.tables import Hashtable, OrderedDictionary

MAX_STRING_LENGTH = 2**30 - 33
MAX_ARRAY_LENGTH = 2**31 - 57
MAX_BIG_INTEGER_BITS = 2**24


class Operation(NamedTuple):
    """One arithmetic operator, for each family of numbers."""

    method: str
    whole: Callable[[int, int], int | float]
    real: Callable[[float, float], float]
    decimal: Callable[[Decimal, Decimal], Decimal]


def _multiply_decimal(left: Decimal, right: Decimal) -> Decimal:
    product = WIDE.multiply(left, right)
    # .NET keeps the places of a zero only when the digits of both factors fit in 32 bits.
    if not product and any(side.scaleb(places_of(side), WIDE).copy_abs() >= 2**32 for side in (left, right)):
        return Decimal(0)
    return product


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
    return nearest if nearest == quotient else trimmed(nearest)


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


def add(left: Any, right: Any) -> Any:
    """`right` may be NOTHING."""
    kind, other = type(left), type(right)
    if kind is int:
        if other is int:
            total = left + right
            return total if -0x80000000 <= total <= 0x7FFFFFFF else float(total)
        if other is float:
            return left + right
    elif kind is str:
        text = right if other is str else interpolate(right)
        return left + text if text.isascii() else concat(left, text)
    elif kind is float and (other is float or other is int):
        return left + right
    items = elements(left)
    if items is not None:
        return Array([*items, *each(right)])
    if right is NOTHING:
        right = None
    if left is None:
        return right
    if isinstance(left, str):
        return concat(left, interpolate(right))
    if isinstance(left, Hashtable):
        return _merge(left, right)
    return _calculate(ADD, left, right)


def subtract(left: Any, right: Any) -> Any:
    kind, other = type(left), type(right)
    if kind is int and other is int:
        difference = left - right
        return difference if -0x80000000 <= difference <= 0x7FFFFFFF else float(difference)
    if (kind is float or kind is int) and (other is float or other is int):
        return left - right
    return _calculate(SUBTRACT, left, right)


def multiply(left: Any, right: Any) -> Any:
    kind, other = type(left), type(right)
    if kind is int and other is int:
        product = left * right
        return product if -0x80000000 <= product <= 0x7FFFFFFF else float(product)
    if (kind is float or kind is int) and (other is float or other is int):
        return left * right
    if left is None:
        return None
    if kind is bool or kind is Char:
        raise _undefined(left, "*", right)
    if isinstance(left, str):
        return _repeat_text(left, to_int(to_number(right) if isinstance(right, str) else right))
    if elements(left) is not None:
        return _repeat_items(left, convert(to_number(right) if isinstance(right, str) else right, core.UINT32))
    return _calculate(MULTIPLY, left, right)


def divide(left: Any, right: Any) -> Any:
    kind, other = type(left), type(right)
    if kind is int and other is int:
        if right > 0:
            return left / right if left % right else left // right
    elif (kind is float or kind is int) and (other is float or other is int) and right:
        return left / right
    return _calculate(DIVIDE, left, right)


def modulo(left: Any, right: Any) -> Any:
    if type(left) is int and type(right) is int and left >= 0 and right > 0:
        return left % right
    return _calculate(MODULO, left, right)


def negate(value: Any) -> Any:
    if _has_operator(value, "op_UnaryNegation"):
        return call_operator("op_UnaryNegation", value)
    return subtract(0, value)


def plus(value: Any) -> Any:
    return call_operator("op_UnaryPlus", value) if _has_operator(value, "op_UnaryPlus") else add(0, value)


def increment(value: Any, step: int) -> Any:
    """The new value after `++` (a step of 1) or `--` (-1)."""
    if type(value) is int and -0x80000000 < value < 0x7FFFFFFF:
        return value + step
    if value is None:
        return step
    if type(value) is bool or not isinstance(value, int | float | Decimal | EnumValue):
        symbol = "++" if step > 0 else "--"
        message = f"The '{symbol}' operator works only on numbers. The operand is a '{type_of(value)}'."
        raise runtime_error(message, "OperatorRequiresNumber")
    return add(value, step)


def _undefined(left: Any, symbol: str, right: Any) -> PSError:
    operation = f"[{type_of(left)}] {symbol} [{'null' if right is None else type_of(right)}]"
    return runtime_error(f"The operation '{operation}' is not defined.", "NotADefinedOperationForType")


def _merge(left: Hashtable, right: Any) -> Hashtable:
    if not isinstance(right, Hashtable):
        raise runtime_error("A hash table can only be added to another hash table.", "AddHashTableToNonHashTable")
    merged = (OrderedDictionary if isinstance(left, OrderedDictionary) else Hashtable)(left.items())
    for key, value in right.items():
        if key in merged:
            present, added = to_str(merged.keys[merged.fold(key)]), to_str(key)
            message = f"Item has already been added. Key in dictionary: '{present}'  Key being added: '{added}'"
            raise net_error("System.ArgumentException", message, category="OperationStopped")
        merged.put(key, value)
    return merged


def _repeat_text(text: str, times: int) -> str:
    if times < 0:
        message = f"times ('{times}') must be a non-negative value. (Parameter 'times')\nActual value was {times}."
        raise net_error("System.ArgumentOutOfRangeException", message, category="OperationStopped")
    _check_size(len(text) * times, MAX_STRING_LENGTH)
    return text * times


def _repeat_items(collection: Any, times: int) -> Array:
    items = list(each(collection))
    _check_size(len(items) * times, MAX_ARRAY_LENGTH)
    return Array.of(type_of(collection).element or core.OBJECT, items * times)


def _check_size(size: int, limit: int) -> None:
    if size > limit:
        message = f"The result would have {size} elements, and the limit is {limit}."
        raise net_error("System.OutOfMemoryException", message, category="OperationStopped")


def check_big_integer_size(bits: int) -> None:
    """Python cannot be interrupted while it works on one number."""
    if bits > MAX_BIG_INTEGER_BITS:
        message = f"The result would have about {bits} bits, and the limit is {MAX_BIG_INTEGER_BITS}."
        raise net_error("System.OverflowException", message, category="OperationStopped")


# Numbers of mixed types

_RANKS: dict[type, int] = {UInt32: 1, Int64: 2, UInt64: 3, Single: 4, float: 4, Decimal: 5, BigInteger: 6}
_BY_RANK = (core.INT32, core.UINT32, core.INT64, core.UINT64, core.DOUBLE, core.DECIMAL, core.BIG_INTEGER)


def _widest(left: Any, right: Any) -> NetType:
    return _BY_RANK[max(_RANKS.get(type(left), 0), _RANKS.get(type(right), 0))]


def common_type(left: Any, right: Any) -> NetType:
    """The type in which two numbers meet. An unsigned type gives way to a wider one if either is negative."""
    wider = _widest(left, right)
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


def _operands(left: Any, right: Any) -> tuple[Any, Any] | None:
    """Both sides as numbers. None if either is of a type that brings its own operators."""
    if type(left) is bool and type(right) is EnumValue:
        right = to_bool(right)
    first = operand(left, right)
    second = MISSING if first is MISSING else operand(right, left)
    return None if second is MISSING else (first, second)


def _calculate(operation: Operation, left: Any, right: Any) -> Any:
    pair = (left, right) if type(left) in _PLAIN and type(right) in _PLAIN else _operands(left, right)
    if pair is None:
        return call_operator(operation.method, operand(left, right) if type(left) is str else left, right)
    try:
        result = calculate_numbers(operation, *pair)
    except ZeroDivisionError:
        raise _wrapped(net_error("System.DivideByZeroException", "Attempted to divide by zero.")) from None
    except OverflowError:
        raise _wrapped(overflow(core.DECIMAL)) from None
    return _as_left_enum(left, right, result)


_PLAIN = frozenset({int, *_RANKS})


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
    if common is core.DECIMAL:
        left, right = (side if type(side) is Decimal else change_type(side, common) for side in (left, right))
        return fit(operation.decimal(left, right))
    result = operation.whole(left, right)
    if type(result) is int and result in LIMITS[common]:
        return CLASSES[common](result)
    return to_double(BigInteger(result)) if operation is MULTIPLY else float(result)


def _as_left_enum(left: Any, right: Any, number: Any) -> Any:
    """The result is an enum if the left operand is one, or names a member of the right one's."""
    if type(right) is EnumValue and type(left) is str and read_literal(left) is MISSING:
        left = right
    if type(left) is not EnumValue or not isinstance(number, int):
        return number
    return left.net_type.of(wrap(number, left.net_type.underlying))


def _wrapped(error: PSError) -> PSError:
    cause = error.record.exception
    return runtime_error(cause.message, "RuntimeException", category="NotSpecified", inner=cause)


def _has_operator(value: Any, name: str) -> bool:
    return hasattr(value, "net_type") and name.lower() in value.net_type.static.methods


def call_operator(name: str, *operands: Any) -> Any:
    """An operator that a type declares as a static method. The first operand that is no number supplies it."""
    owner = next(type_of(side) for side in operands if hasattr(side, "net_type"))
    method = owner.static.methods.get(name.lower())
    if method is None:
        message = f"Method invocation failed because [{owner}] does not contain a method named '{name}'."
        raise runtime_error(message, "MethodNotFound")
    try:
        return method.overloads.call((), operands)
    except PSError as error:
        if error.record.exception.net_type.name == f"{AUTOMATION}.MethodInvocationException":
            error.record.error_id = "DotNetMethodException"
        raise


# Bits

Bits = Callable[[int, int], int]


def _bitwise(method: str, combine: Bits) -> Callable[[Any, Any], Any]:
    def operate(left: Any, right: Any) -> Any:
        if type(left) is int and type(right) is int:
            return combine(left, right)
        pair = _operands(left, right)
        if pair is None:
            return call_operator(method, left, right)
        common = _widest(*pair)
        if common is core.BIG_INTEGER:
            return BigInteger(combine(*(change_type(side, common) for side in pair)))
        if all(isinstance(side, int) for side in pair):
            return _as_left_enum(left, right, wrap(combine(*pair), common))
        wide = core.INT64 if pair[0] < 0 or pair[1] < 0 else core.UINT64
        return CLASSES[wide](combine(*(convert(change_type(side, common), wide) for side in pair)))

    return operate


op_band = _bitwise("op_BitwiseAnd", operator.and_)
op_bor = _bitwise("op_BitwiseOr", operator.or_)
op_bxor = _bitwise("op_ExclusiveOr", operator.xor)


def _narrowest_whole(number: Any) -> Any:
    if isinstance(number, int):
        return number
    fitting = (core.INT32, core.UINT32, core.INT64)
    return convert(
        number, next((kind for kind in fitting if LIMITS[kind][0] <= number <= LIMITS[kind][-1]), core.UINT64)
    )


def op_bnot(value: Any) -> Any:
    if type(value) is int:
        return ~value
    number = operand(value, None)
    if number is MISSING:
        return call_operator("op_OnesComplement", value)
    number = _narrowest_whole(number)
    if type(number) is BigInteger:
        return BigInteger(~number)
    return _as_left_enum(value, None, wrap(~number, _BY_RANK[_RANKS.get(type(number), 0)]))


def _shift(symbol: str, method: str, move: Bits, back: Bits) -> Callable[[Any, Any], Any]:
    def operate(left: Any, right: Any) -> Any:
        if type(left) is int and type(right) is int:
            return (move(left, right & 31) + 0x80000000 & 0xFFFFFFFF) - 0x80000000
        if type(left) is bool or type(left) is Char:
            raise _undefined(left, symbol, right)
        number = operand(left, right)
        if number is MISSING:
            return call_operator(method, left, right)
        count, number = to_int(right), _narrowest_whole(number)
        if type(number) is BigInteger:
            check_big_integer_size(count if move is operator.lshift else -count)
            return BigInteger(move(number, count) if count >= 0 else back(number, -count))
        mask = 63 if type(number) is Int64 or type(number) is UInt64 else 31
        return wrap(move(number, count & mask), type_of(number))

    return operate


op_shl = _shift("-shl", "op_LeftShift", operator.lshift, operator.rshift)
op_shr = _shift("-shr", "op_RightShift", operator.rshift, operator.lshift)


# Ranges


def range_items(first: Any, last: Any) -> Sequence[Any]:
    """`first..last`. Whole numbers are made as they are needed."""
    if type(first) is not int or type(last) is not int:
        if _is_letter(first) and _is_letter(last):
            return [Char(chr(code)) for code in range_items(ord(first), ord(last))]
        first, last = _bound(first), _bound(last)
    return range(first, last + 1) if first <= last else range(first, last - 1, -1)


def _is_letter(value: Any) -> bool:
    return type(value) is Char or (isinstance(value, str) and len(value) == 1 and not value.isdigit())


def _bound(value: Any) -> int:
    try:
        return to_int(value)
    except PSError as error:
        if error.record.error_id == "ConvertToFinalInvalidCastException":
            raise
        cause = error.record.exception.inner
        is_overflow = cause and cause.inner and cause.inner.net_type.short_name == "OverflowException"
        raise overflow(core.INT32) if is_overflow else bad_number(to_str(value)) from None
