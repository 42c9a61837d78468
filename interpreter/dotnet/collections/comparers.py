"""How collections order their elements, and tell their keys apart."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from decimal import Decimal
from functools import cmp_to_key
from typing import Any

from interpreter.conversion import to_int, to_str
from interpreter.dotnet import core
from interpreter.dotnet.collections.common import GENERIC, bad_argument, invalid_operation
from interpreter.dotnet.reflection.delegates import as_function, is_function
from interpreter.dotnet.types import define_interface, define_type, type_of
from interpreter.errors import unsupported
from interpreter.members import call_method
from interpreter.operators.comparison import compare, text_key
from interpreter.values.base import MISSING, Frozen, Tracked, Value, elements
from interpreter.values.scalars import Char, DecoratedString


class StringComparer(Frozen):
    saved = ("ordinal", "case_sensitive")

    def __init__(self, ordinal: bool, case_sensitive: bool) -> None:
        self.ordinal = ordinal
        self.case_sensitive = case_sensitive

    def key(self, text: Any) -> Any:
        if text is None:
            return ()
        if not self.ordinal:
            return (text_key(to_str(text), self.case_sensitive),)
        return ((to_str(text) if self.case_sensitive else to_str(text).upper()).encode("utf-16-be", "surrogatepass"),)


ICOMPARER = define_interface("System.Collections.IComparer")
ICOMPARER_OF = define_interface(f"{GENERIC}.IComparer`1")
define_interface(f"{GENERIC}.IEqualityComparer`1")
STRING_COMPARER = define_type(
    "System.StringComparer", StringComparer, interfaces=(ICOMPARER, ICOMPARER_OF.of_arguments(core.STRING))
)
for _name in ("Ordinal", "CurrentCulture", "InvariantCulture"):
    STRING_COMPARER.constant(_name, StringComparer(_name == "Ordinal", case_sensitive=True))
    STRING_COMPARER.constant(f"{_name}IgnoreCase", StringComparer(_name == "Ordinal", case_sensitive=False))


@STRING_COMPARER.method("Compare")
def compare_strings(comparer: StringComparer, left: Any, right: Any) -> int:
    first, second = comparer.key(left), comparer.key(right)
    return int(first > second) - int(first < second)


@STRING_COMPARER.method("Equals")
def strings_equal(comparer: StringComparer, left: Any, right: Any) -> bool:
    return compare_strings(comparer, left, right) == 0


class Comparer(Tracked):
    """Comparer[T]: a comparison, or with none the type's own order."""

    saved = ("net_type", "comparison")

    def __init__(self, comparison: Any) -> None:
        self.net_type = COMPARER
        self.comparison = comparison


COMPARER = define_type(f"{GENERIC}.Comparer`1", Comparer, interfaces=(ICOMPARER,))
COMPARER.prop("Default", static=True)(lambda: Comparer(None))
COMPARER.method("Create", static=True)(lambda comparison: Comparer(comparison))
COMPARER.method("Compare")(lambda comparer, left, right: comparison_of(comparer.comparison)(left, right))


def is_case_sensitive(comparer: Any, *, sorts: bool = False) -> bool:
    """For a dictionary or a set that was given this comparer, if any. One that `sorts` may have any IComparer."""
    if isinstance(comparer, StringComparer):
        return comparer.case_sensitive
    if comparer is not None and not sorts:
        raise unsupported(f"[{type_of(comparer)}] as an equality comparer", "Use a [StringComparer], or simpler keys.")
    return True


def uniform_keys(values: Sequence[Any], case_sensitive: bool) -> Sequence[Any] | None:
    """Keys that Python orders as PowerShell orders the values, if those are all of one kind. Null comes first."""
    kinds = set(map(type, values))
    if type(None) in kinds:
        keys = uniform_keys([value for value in values if value is not None], case_sensitive)
        if keys is None:
            return None
        present = iter(keys)
        return [() if value is None else (next(present),) for value in values]
    if kinds <= {bool} or all(issubclass(kind, int | float | Decimal) and kind is not bool for kind in kinds):
        return values if float not in kinds or all(value == value for value in values) else None
    if kinds == {Char}:
        return values  # by their codes, so case always counts
    if kinds <= {str, DecoratedString}:
        known = {text: text_key(text, case_sensitive) for text in set(values)}
        return list(map(known.__getitem__, values))
    if len(kinds) == 1 and isinstance(values[0], Value) and values[0].sort_key() is not MISSING:
        return [value.sort_key() for value in values]
    return None


def sort_order(values: Sequence[Any], comparer: Any = None) -> list[int]:
    """The indexes of the values in the order that .NET gives them, with a comparer or a comparison if there is one."""
    return sorted(range(len(values)), key=order_keys(values, comparer).__getitem__)


def order_keys(values: Sequence[Any], comparer: Any = None) -> Sequence[Any]:
    if isinstance(comparer, StringComparer):
        return list(map(comparer.key, values))
    keys = uniform_keys(values, case_sensitive=True) if comparer is None else None
    return list(map(cmp_to_key(comparison_of(comparer)), values)) if keys is None else keys


def comparison_of(comparer: Any) -> Callable[[Any, Any], int]:
    if comparer is None:
        return _compare_alike
    if is_function(comparer):
        function = as_function(comparer)
        return lambda left, right: to_int(function(left, right))
    if elements(comparer) is not None:  # Compare would be called on each of its elements.
        raise bad_argument(comparer, ICOMPARER.name)
    return lambda left, right: to_int(call_method(comparer, "Compare", (left, right)))


def _compare_alike(left: Any, right: Any) -> int:
    if type(left) is int and type(right) is int:
        return (left > right) - (left < right)
    if left is None or right is None:
        return (left is not None) - (right is not None)
    net_type = type_of(left)
    if net_type is core.CHAR and type_of(right) is core.CHAR:
        return int(left > right) - int(left < right)
    if isinstance(left, Value) and "compareto" in net_type.instance.methods:
        return to_int(call_method(left, "CompareTo", (right,)))
    if type_of(right) is not net_type or (isinstance(left, Value) and left.sort_key() is MISSING):
        raise invalid_operation("Failed to compare two elements in the array.")
    return compare(left, right, True)
