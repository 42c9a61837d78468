"""Equality, order, containment and type tests. The right operand is converted to the type of the left."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable
from decimal import Decimal
from itertools import product
from typing import Any

from interpreter.conversion import convert, interpolate, net_string, to_bool, to_str, try_convert
from interpreter.conversion.costs import is_assignable
from interpreter.conversion.numbers import change_type, numeric_value
from interpreter.conversion.text import script_method
from interpreter.dotnet import core
from interpreter.dotnet.overloads import has_one_type
from interpreter.dotnet.types import TYPES_BY_CLASS, NetType, type_of
from interpreter.errors import AUTOMATION, PSError, net_error, runtime_error
from interpreter.operators.collation import same_text
from interpreter.operators.collation import text_key as text_key
from interpreter.operators.operands import common_type, operand
from interpreter.utf16 import upper
from interpreter.values.arrays import Array, ArrayList
from interpreter.values.base import MISSING, NOTHING, Frozen, Value, each, elements
from interpreter.values.enums import EnumValue
from interpreter.values.objects import PSObject
from interpreter.values.scalars import (
    BigInteger,
    Byte,
    Char,
    DecoratedString,
    Int64,
    SpelledDouble,
    SpelledInt,
    UInt32,
    UInt64,
)

Operator = Callable[[Any, Any], Any]

_SHORT = 50
_SIGNED = frozenset({core.SBYTE, core.INT16, core.INT32, core.INT64, core.DECIMAL, core.SINGLE, core.DOUBLE})
COMPARED_AS_IS = frozenset(
    {(bool, bool), *product((int, float), repeat=2), *product((int, Byte, UInt32, Int64, UInt64, Decimal), repeat=2)}
)


def equals(left: Any, right: Any, case_sensitive: bool = False) -> bool:
    """`-eq` of single values: a collection on the left is not filtered."""
    kind, other = type(left), type(right)
    if kind is str and other is str:
        return same_text(left, right, case_sensitive)
    if (kind, other) in COMPARED_AS_IS:
        return bool(left == right)
    if left is None or right is None:
        return left is right
    if kind is Char and isinstance(right, str):
        return bool(left == right or (not case_sensitive and upper(left) == upper(right)))
    if kind is other and isinstance(left, Frozen) and left.net_type is right.net_type:
        return bool(left == right)
    if kind is EnumValue and other is str and (member := left.net_type.by_key.get(right.lower())):
        return bool(left.number == member.number)
    if isinstance(left, str) and kind is not Char:
        return same_text(left, interpolate(right), case_sensitive)
    try:
        if isinstance(left, Value) and kind is not EnumValue:
            return _objects_equal(left, right)
        first, second = _scalar_keys(left, right)
    except PSError as error:
        if error.fatal:
            raise
        return False
    return bool(first == second)


def compare(left: Any, right: Any, case_sensitive: bool = False) -> int:
    """Negative, zero or positive. NaN comes before every number."""
    first, second = _keys(left, right, case_sensitive)
    if first != first or second != second:
        return int(first == first) - int(second == second)
    return int(first > second) - int(first < second)


def operand_key(left: Any, right: Any) -> Any:
    """What `compare` makes of its right operand."""
    return _keys(left, right, False)[1]


def net_equals(left: Any, right: Any) -> bool:
    """`Object.Equals`: nothing is converted, and case counts."""
    if left is right:
        return True
    if isinstance(left, Value) and (overloads := script_method(left.net_type, "equals")) is not None:
        return to_bool(overloads.call((left,), (right,)))
    return same_value(left, right)


def same_value(left: Any, right: Any) -> bool:
    """`Equals` as it is where no class overrides it."""
    if isinstance(left, Value):
        return bool(left == right)
    return not isinstance(right, Value) and bool(net_hash_key(left) == net_hash_key(right))


def net_hash_key(value: Any) -> Any:
    """A Python key that is equal for values that `net_equals` finds equal."""
    kind = type(value)
    if kind is str or kind is int or value is None:
        return value
    if kind is DecoratedString or kind is SpelledInt:
        return str(value) if kind is DecoratedString else int(value)
    if not isinstance(value, Value):
        return (float if kind is SpelledDouble else kind, value if value == value else None)
    if not isinstance(value, Frozen) and script_method(value.net_type, "gethashcode") is not None:
        return _ScriptKey(value)
    return value


class _ScriptKey:
    """An instance of a class that has its own GetHashCode and Equals."""

    def __init__(self, value: Value) -> None:
        self.value = value

    def __hash__(self) -> int:
        return hash(script_method(self.value.net_type, "gethashcode").call((self.value,), ()))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _ScriptKey) and net_equals(self.value, other.value)


def _objects_equal(left: Value, right: Any) -> bool:
    if net_equals(left, right):
        return True
    if hasattr(left, "forward_equals"):
        return bool(left.forward_equals(right))
    by_identity = type(left).__eq__ is object.__eq__ and script_method(left.net_type, "equals") is None
    if by_identity or type_of(right).is_a(left.net_type):
        return False
    return net_equals(left, convert(right, left.net_type))


def _scalar_keys(left: Any, right: Any) -> tuple[Any, Any]:
    """For a number, Boolean, character or enum on the left."""
    kind = type(left)
    if kind is bool:
        return left, to_bool(right)
    if kind is Char:
        return left, convert(right, core.CHAR)
    first, second = numeric_value(left), operand(right, left)
    if second is MISSING or (kind is EnumValue and type(right) is BigInteger):
        second = numeric_value(convert(right, type_of(left)))
    common = common_type(first, second)
    if common is core.DOUBLE:
        return float(first), float(second)
    if common is core.BIG_INTEGER:
        return first, convert(second, type_of(first))
    if common is core.DECIMAL:
        try:
            first, second = (float(side) if isinstance(side, float) else side for side in (first, second))
            return change_type(first, common), change_type(second, common)
        except PSError:
            return float(first), float(second)
    return first, second


def _keys(left: Any, right: Any, case_sensitive: bool) -> tuple[Any, Any]:
    """Two Python values that are in the same order as the operands."""
    if (type(left), type(right)) in COMPARED_AS_IS:
        return left, right
    if (
        type(left) is type(right)
        and isinstance(left, Frozen)
        and left.net_type is right.net_type
        and (key := left.sort_key()) is not MISSING
    ):
        return key, right.sort_key()
    if left is None or right is None:
        return _beside_null(left), _beside_null(right)
    if isinstance(left, str) and type(left) is not Char:
        return text_key(left, case_sensitive), text_key(interpolate(right), case_sensitive)
    try:
        if not isinstance(left, Value) or type(left) is EnumValue:
            return _scalar_keys(left, right)
        if hasattr(left, "forward_compare") and (order := left.forward_compare(right)) is not None:
            return order, 0
        key, overloads = left.sort_key(), script_method(left.net_type, "compareto")
        if overloads is None and key is not MISSING:
            return key, convert(right, left.net_type).sort_key()
    except PSError as error:
        if error.fatal or (type(right) is str and type(left) is not Char and numeric_value(left) is not MISSING):
            raise
        cause = error.record.exception
        message = f'Could not compare "{to_str(left)}" to "{to_str(right)}". Error: "{cause.message}"'
        raise runtime_error(message, "ComparisonFailure", inner=cause.inner) from None
    if overloads is not None:
        return overloads.call((left,), (right,)), 0
    if equals(left, right):
        return 0, 0
    if type(left) is PSObject:
        message = (
            f'Cannot compare "{to_str(left)}" to "{to_str(right)}" because the objects are not the same type '
            f'or the object "{to_str(left)}" does not implement "IComparable".'
        )
        raise net_error(f"{AUTOMATION}.ExtendedTypeSystemException", message, "PSObjectCompareTo")
    raise runtime_error(f'Cannot compare "{net_string(left)}" because it is not IComparable.', "NotIcomparable")


def _beside_null(value: Any) -> float:
    """Null comes after the negative numbers and before everything else. With NaN it has no order."""
    if value is None:
        return 0
    if isinstance(value, float) and value != value:
        return value
    return -1 if type_of(value) in _SIGNED and value < 0 else 1


def _equality(wanted: bool, case_sensitive: bool) -> Operator:
    def operate(left: Any, right: Any) -> Any:
        kind = type(left)
        if kind is type(right):
            if kind is int:
                return (left == right) is wanted
            if kind is str:
                return same_text(left, right, case_sensitive) is wanted
            if kind is Char and case_sensitive:
                return (left == right) is wanted
        if left is None or (right is None and (kind is str or kind is int or kind is PSObject)):
            return (left is right) is wanted
        items = left.elements() if isinstance(left, Value) else None
        if items is None:
            return equals(left, right, case_sensitive) is wanted
        return among(items, right)

    def among(items: Iterable[Any], right: Any) -> Array:
        return Array([item for item in items if equals(item, right, case_sensitive) is wanted])

    return operate


def _order(holds: Operator, case_sensitive: bool) -> Operator:
    def operate(left: Any, right: Any) -> Any:
        if (type(left) is int and type(right) is int) or (type(left), type(right)) in COMPARED_AS_IS:
            return holds(left, right)
        items = elements(left)
        if items is None:
            return holds(*_keys(left, right, case_sensitive))
        return among(items, right)

    def among(items: Iterable[Any], right: Any) -> Array:
        return Array([item for item in items if holds(*_keys(item, right, case_sensitive))])

    return operate


op_eq = op_ieq = _equality(wanted=True, case_sensitive=False)
op_ne = op_ine = _equality(wanted=False, case_sensitive=False)
op_ceq = _equality(wanted=True, case_sensitive=True)
op_cne = _equality(wanted=False, case_sensitive=True)
op_lt = op_ilt = _order(operator.lt, case_sensitive=False)
op_le = op_ile = _order(operator.le, case_sensitive=False)
op_gt = op_igt = _order(operator.gt, case_sensitive=False)
op_ge = op_ige = _order(operator.ge, case_sensitive=False)
op_clt = _order(operator.lt, case_sensitive=True)
op_cle = _order(operator.le, case_sensitive=True)
op_cgt = _order(operator.gt, case_sensitive=True)
op_cge = _order(operator.ge, case_sensitive=True)


def _contains(collection: Any, value: Any, case_sensitive: bool) -> bool:
    items = collection if type(collection) is Array or isinstance(collection, ArrayList) else each(collection)
    kind = type(value)
    if items is collection and items:
        if (kind is str or kind is int) and value in items:
            return True
        if (kind is str or kind is EnumValue) and type(items[0]) is str:
            found = _among_plain_texts(items, value, case_sensitive)
            if found is not None:
                return found
        elif kind is int and {*map(type, items)} == {int}:
            return False
        elif isinstance(value, Frozen) and len(items) < _SHORT and {*map(type, items)} == {kind} and has_one_type(kind):
            return value in items
    for item in items:  # noqa: SIM110  A generator would cost more than a short search.
        if equals(item, value, case_sensitive):
            return True
    return False


def _among_plain_texts(items: list[Any], value: Any, case_sensitive: bool) -> bool | None:
    """Plain ASCII can be searched all at once. None if that is not what they are."""
    if type(value) is EnumValue and {*map(type, items)} != {str}:
        return None
    try:
        joined = " ".join(items)
    except TypeError:
        return None
    text = value if type(value) is str else to_str(value)
    if not ((both := joined + text).isascii() and both.isprintable()):
        return None
    if case_sensitive:
        return text in items
    return (text := text.lower()) in joined.lower() and text in map(str.lower, items)


def op_contains(left: Any, right: Any) -> bool:
    return _contains(left, right, False)


def op_ccontains(left: Any, right: Any) -> bool:
    return _contains(left, right, True)


def op_notcontains(left: Any, right: Any) -> bool:
    return not _contains(left, right, False)


def op_cnotcontains(left: Any, right: Any) -> bool:
    return not _contains(left, right, True)


def op_in(left: Any, right: Any) -> bool:
    return _contains(right, left, False)


def op_cin(left: Any, right: Any) -> bool:
    return _contains(right, left, True)


def op_notin(left: Any, right: Any) -> bool:
    return not _contains(right, left, False)


def op_cnotin(left: Any, right: Any) -> bool:
    return not _contains(right, left, True)


def op_is(left: Any, right: Any) -> bool:
    net_type = right if isinstance(right, NetType) else _type_operand(right, "is")
    if type(left) is net_type.python and type(left) in TYPES_BY_CLASS:
        return True
    if left is None:
        return False
    if net_type is core.PSOBJECT:
        return type(left) is PSObject or getattr(left, "extended", None) is not None
    # For `-is`, a String[] is no Object[].
    return type_of(left) is net_type if net_type.element else is_assignable(type_of(left), net_type)


def op_isnot(left: Any, right: Any) -> bool:
    return not op_is(left, right)


def op_as(left: Any, right: Any) -> Any:
    net_type = _type_operand(right, "as")
    if core.STRING in (net_type, net_type.element):
        left = Array(map(_in_culture, left)) if type(left) is Array else _in_culture(left)
    converted = try_convert(left, net_type)
    return None if converted is MISSING or converted is NOTHING else converted


def _in_culture(value: Any) -> Any:
    """Unlike a cast, `-as` writes a date as the culture does."""
    return value.to_string() if isinstance(value, Frozen) and not isinstance(value, NetType) else value


def _type_operand(value: Any, name: str) -> NetType:
    if isinstance(value, NetType):
        return value
    if value is None:
        message = f"The right operand of '-{name}' must be a type."
        raise runtime_error(message, f"{name.title()}OperatorRequiresType")
    net_type: NetType = convert(value, core.TYPE)
    return net_type
