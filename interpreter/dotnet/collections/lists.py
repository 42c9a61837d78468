"""Lists that grow: ArrayList, List[T], Collection[T] and StringCollection."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from interpreter.dotnet import core
from interpreter.dotnet.collections import searching
from interpreter.dotnet.collections.common import (
    GENERIC,
    Family,
    bad_argument,
    cast_all,
    check_index,
    check_range,
    copy_into,
    element_type,
    fit,
    fit_all,
    is_capacity,
    items_of,
    itself,
    out_of_range,
    position_of,
    required,
    to_array,
)
from interpreter.dotnet.collections.enumerators import ListEnumerator
from interpreter.dotnet.core import ARRAY_LIST
from interpreter.dotnet.reflection.delegates import as_function, as_predicate, result_type
from interpreter.dotnet.types import NetType, define_type
from interpreter.errors import net_error
from interpreter.values.arrays import Array, ArrayList
from interpreter.values.base import MISSING, elements
from interpreter.values.tables import Hashtable


class List(ArrayList):
    """List[T]. The other generic lists are the same but for their type."""

    @classmethod
    def typed(cls, net_type: NetType, items: Iterable[Any]) -> List:
        made = cls(items)
        made.net_type = net_type
        return made


class Collection(List):
    """`Collection(items)` is a Collection[PSObject]."""


_INTERFACES = (core.ILIST, core.ILIST_OF)
LIST = define_type(f"{GENERIC}.List`1", List, interfaces=_INTERFACES)
COLLECTION = define_type("System.Collections.ObjectModel.Collection`1", Collection, interfaces=_INTERFACES)
READ_ONLY = define_type("System.Collections.ObjectModel.ReadOnlyCollection`1", interfaces=_INTERFACES)
STRINGS = define_type("System.Collections.Specialized.StringCollection", interfaces=(core.ILIST,))
OBSERVABLE = define_type("System.Collections.ObjectModel.ObservableCollection`1", interfaces=_INTERFACES)

WRITABLE = Family(ARRAY_LIST, LIST, COLLECTION, OBSERVABLE, STRINGS)
ALL = Family(*WRITABLE.types, READ_ONLY)
FULL = Family(ARRAY_LIST, LIST)


def _make(net_type: NetType, items: Iterable[Any]) -> Array:
    if net_type is ARRAY_LIST:
        return ArrayList(items)
    return (Collection if net_type.definition is COLLECTION else List).typed(net_type, items)


ALL.constructor(lambda net_type: _make(net_type, ()))


@ALL.constructor
def new_list(net_type: NetType, source: Any) -> Array:
    """`source` is a capacity or the first elements."""
    return _make(net_type, () if is_capacity(net_type, source) else fit_all(net_type, source))


@ALL.conversion
def to_list(net_type: NetType, value: Any) -> Any:
    if net_type is not ARRAY_LIST:
        return _make(net_type, cast_all(net_type, value))
    return ArrayList(items_of(value)) if isinstance(value, Hashtable) or elements(value) is not None else MISSING


Collection.net_type = COLLECTION.of_arguments(core.PSOBJECT)


@FULL.prop("Capacity")
def capacity(items: Array) -> int:
    return max(4, 1 << (len(items) - 1).bit_length()) if items else 0


@LIST.setter("Capacity")
@ARRAY_LIST.setter("Capacity")
def set_capacity(items: Array, wanted: int) -> None:
    if wanted < len(items):
        raise out_of_range("capacity was less than the current size.", "value")


ALL.prop("Count")(len)
WRITABLE.flags(IsFixedSize=False, IsReadOnly=False)
Family(READ_ONLY).flags(IsFixedSize=True, IsReadOnly=True)
ALL.flags(IsSynchronized=False)
ALL.prop("SyncRoot")(itself)
READ_ONLY.lacks("Empty")


@ALL.method("get_Item")
def get_item(items: Array, index: int) -> Any:
    return items[check_index(index, len(items))]


@WRITABLE.method("set_Item")
def set_item(items: Array, index: int, item: Any) -> None:
    items.put(check_index(index, len(items)), fit(items.net_type, item))


@ARRAY_LIST.method("Add")
def add_any(items: Array, item: Any) -> int:
    items.append(item)
    return len(items) - 1


@STRINGS.method("Add")
def add_string(items: Array, item: str) -> int:
    return add_any(items, item)


@Family(LIST, COLLECTION, OBSERVABLE).method("Add")
def add(items: Array, item: Any) -> None:
    wanted = items.net_type.arguments[0]
    items.append(item if wanted is core.OBJECT or wanted.python is type(item) else fit(items.net_type, item))


@STRINGS.method("AddRange")
def add_strings(items: Array, added: list[str]) -> None:
    items.extend(required(added, "value"))


@FULL.method("AddRange")
def add_range(items: Array, added: Any) -> None:
    is_untyped = isinstance(added, Array) and added.net_type.element is core.OBJECT
    if is_untyped and items.net_type.arguments and element_type(items.net_type) not in (core.OBJECT, core.PSOBJECT):
        raise bad_argument(added, f"{GENERIC}.IEnumerable`1[{element_type(items.net_type)}]")
    items.extend(fit_all(items.net_type, added))


def _check_gap(items: Array, index: int) -> int:
    if not 0 <= index <= len(items):
        raise out_of_range("Index must be within the bounds of the List.")
    return index


@WRITABLE.method("Insert")
def insert(items: Array, index: int, item: Any) -> None:
    items.insert(_check_gap(items, index), fit(items.net_type, item))


@FULL.method("InsertRange")
def insert_range(items: Array, index: int, added: Any) -> None:
    items[_check_gap(items, index) : index] = fit_all(items.net_type, added)


@ALL.method("IndexOf")
def index_of(items: Array, item: Any) -> int:
    return position_of(items, fit(items.net_type, item))


@FULL.method("IndexOf")
def index_from(items: Array, item: Any, start: int, count: int | None = None) -> int:
    return searching.index_from(items, fit(items.net_type, item), start, count)


@FULL.method("LastIndexOf")
def last_index_of(items: Array, item: Any) -> int:
    return searching.last_index_of(items, fit(items.net_type, item))


@ALL.method("Contains")
def contains(items: Array, item: Any) -> bool:
    return index_of(items, item) >= 0


@Family(LIST, COLLECTION, OBSERVABLE).method("Remove")
def remove(items: Array, item: Any) -> bool:
    index = index_of(items, item)
    if index >= 0:
        items.pop(index)
    return index >= 0


@Family(ARRAY_LIST, STRINGS).method("Remove")
def remove_quietly(items: Array, item: Any) -> None:
    remove(items, item)


@WRITABLE.method("RemoveAt")
def remove_at(items: Array, index: int) -> None:
    items.pop(check_index(index, len(items)))


@FULL.method("RemoveRange")
def remove_range(items: Array, index: int, count: int) -> None:
    del items[check_range(index, count, len(items))]


@LIST.method("RemoveAll")
def remove_all(items: Array, match: Any) -> int:
    test, before = as_predicate(match), len(items)
    items[:] = [item for item in items if not test(item)]
    return before - len(items)


@WRITABLE.method("Clear")
def clear(items: Array) -> None:
    items.clear()


@READ_ONLY.method("Add", "Clear", "Insert", "Remove", "RemoveAt", "set_Item")
def change_read_only(items: Array, *arguments: Any) -> None:
    raise net_error("System.NotSupportedException", "Collection is read-only.")


@FULL.method("GetRange", "Slice")
def get_range(items: Array, index: int, count: int) -> Array:
    return searching.alike(items, items[check_range(index, count, len(items))])


@FULL.method("Sort")
def sort(items: Array, comparer: Any = None) -> None:
    searching.sort_range(items, 0, len(items), comparer)


@FULL.method("BinarySearch")
def binary_search(items: Array, item: Any, comparer: Any = None) -> int:
    return searching.binary_search(items, fit(items.net_type, item), comparer)


FULL.method("Sort")(searching.sort_range)
FULL.method("Reverse")(searching.reverse)
FULL.method("Reverse")(searching.reverse_range)
for _name, _function in searching.BY_PREDICATE.items():
    LIST.method(_name)(_function)
LIST.method("FindIndex")(searching.find_index_from)


@LIST.method("ConvertAll")
def convert_all(items: Array, converter: Any) -> Array:
    return List.typed(LIST.of_arguments(result_type(converter)), map(as_function(converter), items))


@FULL.method("ToArray")
def copy_as_array(items: Array) -> Array:
    return to_array(items.net_type, items)


@ARRAY_LIST.method("ToArray")
def copy_as_array_of(items: Array, element: NetType) -> Array:
    return Array.of(element, cast_all(required(element, "type").array(), items))


@ALL.method("CopyTo")
def copy_to(items: Array, array: Array, index: int = 0) -> None:
    copy_into(list(items), array, index)


@ARRAY_LIST.method("Clone")
def clone(items: Array) -> Array:
    return ArrayList(items)


@LIST.method("AsReadOnly")
def as_read_only(items: Array) -> Array:
    return List.typed(READ_ONLY.of_arguments(element_type(items.net_type)), items)


@ALL.method("GetEnumerator")
def get_enumerator(items: Array) -> ListEnumerator:
    return ListEnumerator.watching(items, items)


@FULL.method("TrimToSize", "TrimExcess")
def trim(items: Array) -> None:
    """Python manages the spare room."""


@ARRAY_LIST.method("Synchronized", static=True)
def synchronized(items: ArrayList) -> Array:
    return items


@ARRAY_LIST.method("Repeat", static=True)
def repeat(item: Any, count: int) -> Array:
    return ArrayList([item] * check_range(0, count, count).stop)


@OBSERVABLE.method("Move")
def move(items: Array, old_index: int, new_index: int) -> None:
    check_index(new_index, len(items))
    items.insert(new_index, items.pop(check_index(old_index, len(items))))
