"""HashSet[T] and SortedSet[T]."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from interpreter.dotnet import core
from interpreter.dotnet.collections.common import (
    GENERIC,
    Family,
    cast_all,
    copy_into,
    default_of,
    element_type,
    fit,
    fit_all,
    is_capacity,
)
from interpreter.dotnet.collections.enumerators import ListEnumerator
from interpreter.dotnet.collections.sorted_tables import SortedTable
from interpreter.dotnet.reflection.delegates import as_predicate
from interpreter.dotnet.types import NetType, define_type
from interpreter.errors import changed_while_enumerating
from interpreter.values.arrays import Array
from interpreter.values.base import Tracked, elements
from interpreter.values.objects import Reference
from interpreter.values.tables import Hashtable


class Set(Tracked):
    """The keys of a table, which reports the changes."""

    saved = ("net_type", "table")

    def __init__(self, net_type: NetType, table: Hashtable) -> None:
        self.net_type = net_type
        self.table = table

    def to_list(self) -> list[Any]:
        return list(self.table.keys.values())

    def elements(self) -> Iterator[Any]:
        size = len(self.table)
        for item in self.to_list():
            yield item
            if len(self.table) > size:
                raise changed_while_enumerating()

    def folded(self, other: Any) -> dict[Any, Any]:
        """Another collection's elements, by what makes them the same in this set."""
        return {self.table.fold(item): item for item in fit_all(self.net_type, other)}


HASH_SET = define_type(f"{GENERIC}.HashSet`1", Set, interfaces=(core.ICOLLECTION_OF,))
SORTED_SET = define_type(f"{GENERIC}.SortedSet`1", interfaces=(core.ICOLLECTION_OF, core.ICOLLECTION))
SETS = Family(HASH_SET, SORTED_SET)


@SETS.constructor
def new_set(net_type: NetType, first: Any = 0, comparer: Any = None) -> Set:
    """`first` is a capacity, the first elements or a comparer."""
    items: list[Any] = []
    if not is_capacity(net_type, first):
        if first is None or isinstance(first, str) or elements(first) is not None:
            items = fit_all(net_type, first)
        else:
            comparer = first
    table = Hashtable()
    if net_type.definition is SORTED_SET:
        table = SortedTable()
        table.comparer = comparer
    table.case_sensitive = True
    if comparer is not None:
        from interpreter.dotnet.collections.comparers import is_case_sensitive

        table.case_sensitive = is_case_sensitive(comparer, sorts=net_type.definition is SORTED_SET)
    for item in items:
        table.put(item, None)
    return Set(net_type, table)


@SETS.conversion
def to_set(net_type: NetType, value: Any) -> Any:
    return new_set(net_type, Array(cast_all(net_type, value)))


def _end(group: Set, last: bool) -> Any:
    return group.table.key_at(-1 if last else 0) if len(group.table) else default_of(element_type(group.net_type))


SETS.prop("Count")(lambda group: len(group.table))
SORTED_SET.prop("Min")(lambda group: _end(group, last=False))
SORTED_SET.prop("Max")(lambda group: _end(group, last=True))
SETS.flags(IsReadOnly=False)
HASH_SET.lacks("Comparer Capacity")
SORTED_SET.lacks("Comparer")


@SETS.method("Add")
def add(group: Set, item: Any) -> bool:
    table = group.table
    if type(item) is not group.net_type.arguments[0].python:
        item = fit(group.net_type, item)
    is_new = item not in table
    if is_new:
        table.put(item, None)
    return is_new


@SETS.method("Contains")
def contains(group: Set, item: Any) -> bool:
    return fit(group.net_type, item) in group.table


@SETS.method("Remove")
def remove(group: Set, item: Any) -> bool:
    return group.table.remove(fit(group.net_type, item))


@SETS.method("RemoveWhere")
def remove_where(group: Set, match: Any) -> int:
    return sum(map(group.table.remove, filter(as_predicate(match), group.to_list())))


@SETS.method("TryGetValue")
def try_get_value(group: Set, item: Any, result: Reference) -> bool:
    folded = group.table.fold(fit(group.net_type, item))
    result.set(group.table.keys.get(folded, default_of(element_type(group.net_type))))
    return folded in group.table.keys


@SETS.method("Clear")
def clear(group: Set) -> None:
    group.table.clear()


@SETS.method("UnionWith")
def union_with(group: Set, other: Any) -> None:
    for item in fit_all(group.net_type, other):
        group.table.put(item, None)


@SETS.method("ExceptWith")
def except_with(group: Set, other: Any) -> None:
    for item in fit_all(group.net_type, other):
        group.table.remove(item)


@SETS.method("IntersectWith")
def intersect_with(group: Set, other: Any) -> None:
    kept = group.folded(other)
    for folded, item in list(group.table.keys.items()):
        if folded not in kept:
            group.table.remove(item)


@SETS.method("SymmetricExceptWith")
def symmetric_except_with(group: Set, other: Any) -> None:
    for item in group.folded(other).values():
        if not group.table.remove(item):
            group.table.put(item, None)


def _declare_relation(name: str, relation: str) -> None:
    @SETS.method(name)
    def holds(group: Set, other: Any) -> bool:
        return bool(getattr(group.table.keys.keys(), relation)(group.folded(other).keys()))


for _name, _relation in {
    "IsSubsetOf": "__le__",
    "IsProperSubsetOf": "__lt__",
    "IsSupersetOf": "__ge__",
    "IsProperSupersetOf": "__gt__",
    "SetEquals": "__eq__",
    "Overlaps": "__and__",
}.items():
    _declare_relation(_name, _relation)


@SETS.method("CopyTo")
def copy_to(group: Set, array: Array, index: int = 0) -> None:
    copy_into(group.to_list(), array, index)


@SETS.method("GetEnumerator")
def get_enumerator(group: Set) -> ListEnumerator:
    return ListEnumerator.watching(group.table, Array(group.to_list()))


@SORTED_SET.method("Reverse")
def reverse(group: Set) -> ListEnumerator:
    return ListEnumerator(Array(reversed(group.to_list())))


@SORTED_SET.method("GetViewBetween")
def view_between(group: Set, lower_value: Any, upper_value: Any) -> Set:
    """A copy, where .NET gives a view that follows the set."""
    from interpreter.dotnet.collections.comparers import comparison_of

    comparer = getattr(group.table, "comparer", None)
    compare, low, high = comparison_of(comparer), fit(group.net_type, lower_value), fit(group.net_type, upper_value)
    between = Array(item for item in group.to_list() if compare(low, item) <= 0 <= compare(high, item))
    return new_set(group.net_type, between, comparer)
