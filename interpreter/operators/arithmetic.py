"""The arithmetic and range operators. Each tests its commonest operands first."""

from __future__ import annotations

from collections.abc import Sequence
from decimal import Decimal
from typing import Any

from interpreter.conversion import convert, interpolate, to_int, to_number, to_str
from interpreter.conversion.failures import bad_number, overflow
from interpreter.dotnet import core
from interpreter.dotnet.types import type_of
from interpreter.errors import PSError, net_error, runtime_error
from interpreter.limits import array_length, string_length
from interpreter.operators.bitwise import op_band as op_band
from interpreter.operators.bitwise import op_bnot as op_bnot
from interpreter.operators.bitwise import op_bor as op_bor
from interpreter.operators.bitwise import op_bxor as op_bxor
from interpreter.operators.bitwise import op_shl as op_shl
from interpreter.operators.bitwise import op_shr as op_shr
from interpreter.operators.operands import (
    ADD,
    DIVIDE,
    MODULO,
    MULTIPLY,
    SUBTRACT,
    calculate,
    call_operator,
    has_operator,
    undefined,
)
from interpreter.utf16 import concat
from interpreter.values.arrays import Array
from interpreter.values.base import NOTHING, each, elements
from interpreter.values.enums import EnumValue
from interpreter.values.scalars import Char
from interpreter.values.tables import Hashtable, OrderedDictionary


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
        text = right if other is str else f"{right}" if other is int else interpolate(right)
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
    return calculate(ADD, left, right)


def subtract(left: Any, right: Any) -> Any:
    kind, other = type(left), type(right)
    if kind is int and other is int:
        difference = left - right
        return difference if -0x80000000 <= difference <= 0x7FFFFFFF else float(difference)
    if (kind is float or kind is int) and (other is float or other is int):
        return left - right
    return calculate(SUBTRACT, left, right)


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
        raise undefined(left, "*", right)
    if isinstance(left, str):
        return _repeat_text(left, to_int(to_number(right) if isinstance(right, str) else right))
    if elements(left) is not None:
        return _repeat_items(left, convert(to_number(right) if isinstance(right, str) else right, core.UINT32))
    return calculate(MULTIPLY, left, right)


def divide(left: Any, right: Any) -> Any:
    kind, other = type(left), type(right)
    if kind is int and other is int:
        if right > 0:
            return left / right if left % right else left // right
    elif (kind is float or kind is int) and (other is float or other is int) and right:
        return left / right
    return calculate(DIVIDE, left, right)


def modulo(left: Any, right: Any) -> Any:
    if type(left) is int and type(right) is int and left >= 0 and right > 0:
        return left % right
    return calculate(MODULO, left, right)


def negate(value: Any) -> Any:
    if type(value) is int and value > -0x80000000:
        return -value
    if has_operator(value, "op_UnaryNegation"):
        return call_operator("op_UnaryNegation", value)
    return subtract(0, value)


def plus(value: Any) -> Any:
    return call_operator("op_UnaryPlus", value) if has_operator(value, "op_UnaryPlus") else add(0, value)


def increment(value: Any, step: int) -> Any:
    """The new value after `++` (a step of 1) or `--` (-1)."""
    if type(value) is int and -0x80000000 < value < 0x7FFFFFFF:
        return value + step
    if value is None:
        return step
    if type(value) is bool or not isinstance(value, (int, float, Decimal, EnumValue)):
        symbol = "++" if step > 0 else "--"
        message = f"The '{symbol}' operator works only on numbers. The operand is a '{type_of(value)}'."
        raise runtime_error(message, "OperatorRequiresNumber")
    return add(value, step)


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
    for side in (left, right):
        for folded in side.empty:
            merged.put_nothing(side.keys[folded])
    return merged


def _repeat_text(text: str, times: int) -> str:
    if times < 0:
        message = f"times ('{times}') must be a non-negative value. (Parameter 'times')\nActual value was {times}."
        raise net_error("System.ArgumentOutOfRangeException", message, category="OperationStopped")
    string_length(len(text) * times)
    return text * times


def _repeat_items(collection: Any, times: int) -> Array:
    items = list(each(collection))
    array_length(len(items) * times)
    return Array.of(type_of(collection).element or core.OBJECT, items * times)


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
