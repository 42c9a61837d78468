"""What each binary operator comes to once the classes of its operands are known.

Hot code calls `DIRECT[operator][type(left)][type(right)](left, right)`. A direct way adds no rule: it takes the values
for which the general operator is known to do one simple thing, and leaves the others, and every error, to that
operator. `tests/interpreter/test_direct.py` holds the two against each other.
"""

from __future__ import annotations

import operator
from collections.abc import Callable
from decimal import Decimal
from functools import partial
from types import NoneType
from typing import Any

from interpreter.conversion.decimals import ROOMY, from_real
from interpreter.conversion.numbers import CLASSES, LIMITS
from interpreter.dotnet.core import INT32
from interpreter.dotnet.overloads import has_one_type
from interpreter.errors import PSError
from interpreter.lazy import Memo
from interpreter.operators import arithmetic, bitwise, comparison, operands
from interpreter.operators.collation import same_text
from interpreter.operators.operands import Operation, widest
from interpreter.values.base import Frozen, Value
from interpreter.values.enums import EnumValue
from interpreter.values.scalars import Char, Int64, UInt32, UInt64

Binary = Callable[[Any, Any], Any]
Chooser = Callable[[Binary, Any, Any], Binary | None]
"""From the general operator and the two classes."""

_WHOLE = {CLASSES[net_type]: limits for net_type, limits in LIMITS.items()}
_REAL = frozenset({float, *_WHOLE})
_EXACT = frozenset({Decimal, *_WHOLE})
_IN_DECIMALS = {operands.ADD: ROOMY.add, operands.SUBTRACT: ROOMY.subtract, operands.MULTIPLY: ROOMY.multiply}


def _whole(general: Binary, calculate: Binary, made: Any, signed: bool) -> Binary:
    least, most = _WHOLE[made][0], _WHOLE[made][-1]

    def whole(left: Any, right: Any) -> Any:
        if (signed or (left >= 0 and right >= 0)) and least <= (result := calculate(left, right)) <= most:
            return made(result)
        return general(left, right)

    return whole


def _meeting(kind: type, other: type) -> tuple[Any, bool]:
    """The class in which two whole numbers meet, and whether that holds for negative ones too."""
    made = CLASSES[widest(kind(), other())]
    return made, made is not UInt32 and made is not UInt64


def _calculation(operation: Operation, general: Binary, kind: Any, other: Any) -> Binary | None:
    divides = operation in (operands.DIVIDE, operands.MODULO)
    if kind is other is int:  # What is left of these, after the compiled code's own attempt, is mostly an overflow.
        return None
    if kind in _WHOLE and other in _WHOLE:
        made, signed = _meeting(kind, other)
        return _division(operation, general, made) if divides else _whole(general, operation.whole, made, signed)
    if kind in _REAL and other in _REAL:
        if operation is operands.DIVIDE:
            return lambda left, right: left / right if right else general(left, right)
        return None if divides else operation.real
    if kind in _EXACT and other in _EXACT:
        return None if divides else _in_decimals(_IN_DECIMALS[operation], general)
    if kind is Decimal and other is float and not divides:
        return _with_double(_in_decimals(_IN_DECIMALS[operation], general), general)
    if kind in _REAL and other is str:
        return _with_digits(general)
    if operation is operands.ADD and kind in (str, Char) and other in (str, Char):
        return lambda left, right: left + right if right.isascii() else general(left, right)
    if operation is operands.ADD and kind is str and other is int:
        return "{}{}".format
    return _declared(operation.method, general, kind, other)


def _with_digits(general: Binary) -> Binary:
    """For a number and a string, which is mostly a field of a CSV file or a log."""
    return lambda left, right: general(left, int(right) if _is_short_number(right) else right)


def _is_short_number(text: str) -> bool:
    return len(text) < 10 and text.isdigit() and text.isascii()


def _division(operation: Operation, general: Binary, made: Any) -> Binary:
    def quotient(left: Any, right: Any) -> Any:
        if left < 0 or right <= 0:
            return general(left, right)
        return float(left) / float(right) if left % right else made(left // right)

    def remainder(left: Any, right: Any) -> Any:
        return made(left % right) if left >= 0 and right > 0 else general(left, right)

    return quotient if operation is operands.DIVIDE else remainder


def _in_decimals(calculate: Binary, general: Binary) -> Binary:
    def exactly(left: Any, right: Any) -> Any:
        try:
            return calculate(left, right) or general(left, right)  # A zero has rules for its sign and its places.
        except ArithmeticError:
            return general(left, right)

    return exactly


def _with_double(exactly: Binary, general: Binary) -> Binary:
    return lambda left, right: exactly(left, from_real(right, 15)) if 1e-9 < right < 1e15 else general(left, right)


def _declared(name: str, general: Binary, kind: Any, other: Any) -> Binary | None:
    """A built-in type's own operator, such as a date's. Those change nothing, so one that fails can run again."""
    method = kind.net_type.static.methods.get(name.lower()) if _is_simple(kind) else None
    function = method and method.overloads.taking(kind, other)
    if not function:
        return None

    def declared(left: Any, right: Any) -> Any:
        try:
            return function(left, right)
        except PSError:
            return general(left, right)

    return declared


def _is_simple(kind: type) -> bool:
    return issubclass(kind, Frozen) and has_one_type(kind) and kind.elements is Value.elements


def _combination(combine: Binary, general: Binary, kind: Any, other: Any) -> Binary | None:
    if kind is other is EnumValue:
        return lambda left, right: (
            EnumValue(left.net_type, combine(left.number, right.number))
            if left.net_type is right.net_type
            else general(left, right)
        )
    if kind is int and other is EnumValue:
        return lambda left, right: (
            combine(left, right.number) if right.net_type.underlying is INT32 else general(left, right)
        )
    return _whole(general, combine, _meeting(kind, other)[0], True) if kind in _WHOLE and other in _WHOLE else None


def _shift(move: Binary, general: Binary, kind: Any, other: Any) -> Binary | None:
    if kind is int or kind not in _WHOLE or other is not int:
        return None
    mask = 63 if kind is Int64 or kind is UInt64 else 31
    return _whole(general, lambda number, count: move(number, count & mask), kind, True)


def _order(holds: Binary, general: Binary, kind: Any, other: Any) -> Binary | None:
    if (kind, other) in comparison.COMPARED_AS_IS:
        return holds
    if kind in _REAL and other in _REAL and float in (kind, other):
        return lambda left, right: holds(float(left), float(right))
    if kind in _REAL and other is str:
        return _with_digits(general)
    if kind is other is EnumValue:
        return lambda left, right: (
            holds(left.number, right.number) if left.net_type is right.net_type else general(left, right)
        )
    if kind is other and _is_simple(kind) and (key := kind.sort_key) is not Value.sort_key:
        return lambda left, right: holds(key(left), key(right))
    if kind is Char and other in (Char, str):
        return lambda left, right: holds(left, right) if len(right) == 1 and right.isascii() else general(left, right)
    return None


def _equality(wanted: bool, general: Binary, kind: Any, other: Any) -> Binary | None:
    holds = operator.eq if wanted else operator.ne
    is_single = not issubclass(kind, Value) or kind.elements is Value.elements
    if kind is NoneType or (other is NoneType and is_single):
        return operator.is_ if wanted else operator.is_not
    if kind is other is str:
        return same_text if wanted else lambda left, right: not same_text(left, right)
    if kind is EnumValue and other is str:
        return lambda left, right: (
            holds(left.number, member.number)
            if (member := left.net_type.by_key.get(right.lower()))
            else general(left, right)
        )
    if kind is Char and other in (Char, str):
        return lambda left, right: (
            holds(left.lower(), right.lower()) if left.isascii() and right.isascii() else general(left, right)
        )
    if kind is other and _is_simple(kind):
        return holds
    return _order(holds, general, kind, other)


def _ways(general: Binary, choose: Chooser) -> Memo[type, Memo[type, Binary]]:
    return Memo(lambda kind: Memo(lambda other: choose(general, kind, other) or general))


DIRECT = {
    "+": _ways(arithmetic.add, partial(_calculation, operands.ADD)),
    "-": _ways(arithmetic.subtract, partial(_calculation, operands.SUBTRACT)),
    "*": _ways(arithmetic.multiply, partial(_calculation, operands.MULTIPLY)),
    "/": _ways(arithmetic.divide, partial(_calculation, operands.DIVIDE)),
    "%": _ways(arithmetic.modulo, partial(_calculation, operands.MODULO)),
    "-band": _ways(bitwise.op_band, partial(_combination, operator.and_)),
    "-bor": _ways(bitwise.op_bor, partial(_combination, operator.or_)),
    "-bxor": _ways(bitwise.op_bxor, partial(_combination, operator.xor)),
    "-shl": _ways(bitwise.op_shl, partial(_shift, operator.lshift)),
    "-shr": _ways(bitwise.op_shr, partial(_shift, operator.rshift)),
    "-eq": _ways(comparison.op_eq, partial(_equality, True)),
    "-ne": _ways(comparison.op_ne, partial(_equality, False)),
    "-lt": _ways(comparison.op_lt, partial(_order, operator.lt)),
    "-le": _ways(comparison.op_le, partial(_order, operator.le)),
    "-gt": _ways(comparison.op_gt, partial(_order, operator.gt)),
    "-ge": _ways(comparison.op_ge, partial(_order, operator.ge)),
}
