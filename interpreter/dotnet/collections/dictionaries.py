"""Hashtable, OrderedDictionary, and the generic, sorted and concurrent dictionaries."""

from __future__ import annotations

import threading
from typing import Any

from interpreter.conversion import convert, to_str, try_convert
from interpreter.dotnet import core
from interpreter.dotnet.collections.common import (
    CONCURRENT,
    GENERIC,
    Family,
    bad_argument,
    check_index,
    copy_into,
    default_of,
    element_type,
    fit,
    invalid_argument,
    is_capacity,
    itself,
    position_of,
    required,
)
from interpreter.dotnet.collections.dictionary_parts import (
    INDEXED,
    KEYS,
    TYPED_KEYS,
    TYPED_VALUES,
    VALUES,
    EntryEnumerator,
    Part,
)
from interpreter.dotnet.collections.enumerators import ListEnumerator
from interpreter.dotnet.collections.pairs import entries_of
from interpreter.dotnet.collections.read_only_tables import ReadOnlyTable
from interpreter.dotnet.collections.sorted_tables import SortedTable
from interpreter.dotnet.core import HASHTABLE, ORDERED
from interpreter.dotnet.reflection.delegates import as_function, is_function
from interpreter.dotnet.types import NetType, define_interface, define_type
from interpreter.errors import net_error
from interpreter.values.arrays import Array
from interpreter.values.base import MISSING
from interpreter.values.objects import Reference
from interpreter.values.tables import Hashtable, OrderedDictionary


class Dictionary(Hashtable):
    """`$d.name` converts its key and its value as `$d['name']` does."""

    def get_dynamic(self, name: str) -> Any:
        key = try_convert(name, element_type(self.net_type))
        return MISSING if key is MISSING else self.get(key, MISSING)

    def set_dynamic(self, name: str, value: Any) -> bool:
        self.put(convert(name, element_type(self.net_type)), convert(value, element_type(self.net_type, 1)))
        return True


class SortedDictionary(SortedTable, Dictionary):
    pass


_TYPED = (core.IDICTIONARY, define_interface(f"{GENERIC}.IDictionary`2", core.IENUMERABLE))
DICTIONARY = define_type(f"{GENERIC}.Dictionary`2", Dictionary, interfaces=_TYPED)
SHARED = define_type(f"{CONCURRENT}.ConcurrentDictionary`2", interfaces=_TYPED)
SORTED_DICTIONARY = define_type(f"{GENERIC}.SortedDictionary`2", SortedDictionary, interfaces=_TYPED)
SORTED_LIST_OF = define_type(f"{GENERIC}.SortedList`2", interfaces=_TYPED)
SORTED_LIST = define_type("System.Collections.SortedList", interfaces=(core.IDICTIONARY,))
READ_ONLY = define_type("System.Collections.ObjectModel.ReadOnlyDictionary`2", interfaces=_TYPED)
LISTED = define_type("System.Collections.Specialized.ListDictionary", interfaces=(core.IDICTIONARY,))
HYBRID = define_type("System.Collections.Specialized.HybridDictionary", interfaces=(core.IDICTIONARY,))

PLAIN = Family(HASHTABLE, ORDERED, SORTED_LIST, LISTED, HYBRID)
TYPED = Family(DICTIONARY, SHARED, SORTED_DICTIONARY, SORTED_LIST_OF, READ_ONLY)
ALL = Family(*PLAIN.types, *TYPED.types)
BY_KEY = Family(HASHTABLE, SORTED_LIST, *TYPED.types)
SORTED_LISTS = Family(SORTED_LIST, SORTED_LIST_OF)
BY_POSITION = Family(ORDERED, *SORTED_LISTS.types)

_CLASSES: dict[NetType, type[Hashtable]] = {
    HASHTABLE: Hashtable,
    ORDERED: OrderedDictionary,
    DICTIONARY: Dictionary,
    SHARED: Dictionary,
    LISTED: Dictionary,
    HYBRID: Dictionary,
}
_ONE_STEP = threading.RLock()
"""Makes a test and the change that depends on it one step for parallel branches."""


def _empty(net_type: NetType, case_sensitive: bool, comparer: Any = None) -> Hashtable:
    table = _CLASSES.get(net_type.definition or net_type, SortedDictionary)()
    table.net_type, table.case_sensitive = net_type, case_sensitive
    if isinstance(table, SortedTable):
        table.comparer = comparer
    return table


@ALL.constructor
def new_dictionary(net_type: NetType, first: Any = 0, second: Any = 0, third: Any = 0) -> Hashtable:
    """Numbers are sizes, which mean nothing here. The others are the first entries and a comparer."""
    if type(first) is type(second) is type(third) is int and first >= 0 and net_type.definition is not READ_ONLY:
        return _empty(net_type, case_sensitive=True)
    if net_type.definition is READ_ONLY:
        if not isinstance(first, Hashtable) or first.net_type.arguments != net_type.arguments:
            raise bad_argument(first, "System.Collections.Generic.IDictionary`2")
        return ReadOnlyTable(net_type, first)
    given = [argument for argument in (first, second, third) if not is_capacity(HASHTABLE, argument)]
    comparer = next((argument for argument in given if not isinstance(argument, Hashtable)), None)
    if isinstance(comparer, (Array, str)):
        raise bad_argument(comparer, "System.Collections.IDictionary")
    case_sensitive = not (net_type is HYBRID and (first is True or second is True))
    if comparer is not None:
        from interpreter.dotnet.collections.comparers import is_case_sensitive

        case_sensitive = is_case_sensitive(comparer, sorts=(net_type.definition or net_type) not in _CLASSES)
    table = _empty(net_type, case_sensitive, comparer)
    for key, value in first.items() if isinstance(first, Hashtable) else ():
        add(table, key, value)
    return table


@Family(SORTED_LIST, *TYPED.types).conversion
def to_dictionary(net_type: NetType, value: Any) -> Any:
    return new_dictionary(net_type, value) if isinstance(value, Hashtable) else MISSING


def part_of(table: Hashtable, of_keys: bool) -> Part:
    if table.net_type is not HASHTABLE and (table.net_type.definition or table.net_type) in BY_POSITION.types:
        return Part(INDEXED, table, of_keys)
    keys, values = (TYPED_KEYS, TYPED_VALUES) if table.net_type.arguments else (KEYS, VALUES)
    return Part(keys if of_keys else values, table, of_keys)


ALL.prop("IsReadOnly")(lambda table: type(table) is ReadOnlyTable)
ALL.flags(IsFixedSize=False, IsSynchronized=False)
ALL.prop("Keys")(lambda table: part_of(table, of_keys=True))
ALL.prop("Values")(lambda table: part_of(table, of_keys=False))
ALL.prop("SyncRoot")(itself)
ALL.prop("Count")(len)
SHARED.prop("IsEmpty")(lambda table: not len(table))
READ_ONLY.lacks("Empty")
for _type in (*TYPED.types, SORTED_LIST):
    _type.lacks("Comparer Capacity")


def _key(table: Hashtable, key: Any) -> Any:
    if key is None:
        required(key, "key")
    return fit(table.net_type, key) if table.net_type.arguments else key


@Family(ORDERED, LISTED, HYBRID).method("Contains")
@BY_KEY.method("ContainsKey", "Contains")
def contains_key(table: Hashtable, key: Any) -> bool:
    if type(key) is str and type(table) is Hashtable and not table.case_sensitive:
        return key.lower() in table.values
    return _key(table, key) in table


@BY_KEY.method("ContainsValue")
def contains_value(table: Hashtable, value: Any) -> bool:
    return index_of_value(table, value) >= 0


@PLAIN.method("get_Item")
def get_item(table: Hashtable, key: Any) -> Any:
    if table.net_type is ORDERED and type(key) is int:
        return value_at(table, key)
    return table.get(_key(table, key))


@TYPED.method("get_Item")
def get_present_item(table: Hashtable, key: Any) -> Any:
    value = table.get(_key(table, key), MISSING)
    if value is MISSING:
        message = f"The given key '{to_str(key)}' was not present in the dictionary."
        raise net_error(f"{GENERIC}.KeyNotFoundException", message)
    return value


@ALL.method("set_Item")
def set_item(table: Hashtable, key: Any, value: Any) -> None:
    if type(table) is OrderedDictionary and type(key) is int:
        key = key_at(table, key)
    table.put(_key(table, key), fit(table.net_type, value, 1))


@ALL.method("Add")
def add(table: Hashtable, key: Any, value: Any) -> None:
    key = _key(table, key)
    if table.net_type.arguments:
        value = fit(table.net_type, value, 1)
    if key not in table:
        table.put(key, value)
    elif table.net_type.arguments:
        raise invalid_argument(f"An item with the same key has already been added. Key: {to_str(key)}")
    else:
        old, new = to_str(table.keys[table.fold(key)]), to_str(key)
        raise invalid_argument(f"Item has already been added. Key in dictionary: '{old}'  Key being added: '{new}'")


@TYPED.method("TryAdd")
def try_add(table: Hashtable, key: Any, value: Any) -> bool:
    with _ONE_STEP:
        is_new = not contains_key(table, key)
        if is_new:
            add(table, key, value)
        return is_new


@TYPED.method("TryGetValue")
def try_get_value(table: Hashtable, key: Any, result: Reference) -> bool:
    value = table.get(_key(table, key), MISSING)
    result.set(default_of(element_type(table.net_type, 1)) if value is MISSING else value)
    return value is not MISSING


@PLAIN.method("Remove")
def remove_quietly(table: Hashtable, key: Any) -> None:
    table.remove(_key(table, key))


@TYPED.method("Remove")
def remove(table: Hashtable, key: Any) -> bool:
    return table.remove(_key(table, key))


@DICTIONARY.method("Remove")
@SHARED.method("TryRemove")
def take(table: Hashtable, key: Any, result: Reference) -> bool:
    with _ONE_STEP:
        return try_get_value(table, key, result) and remove(table, key)


@SHARED.method("GetOrAdd")
def get_or_add(table: Hashtable, key: Any, value: Any) -> Any:
    if not contains_key(table, key):
        try_add(table, key, as_function(value)(key) if is_function(value) else value)
    return get_present_item(table, key)


@SHARED.method("TryUpdate")
def try_update(table: Hashtable, key: Any, value: Any, expected: Any) -> bool:
    with _ONE_STEP:
        matches = position_of([table.get(_key(table, key), table)], fit(table.net_type, expected, 1)) == 0
        if matches:
            set_item(table, key, value)
        return matches


@SHARED.method("AddOrUpdate")
def add_or_update(table: Hashtable, key: Any, first: Any, update: Any) -> Any:
    # The blocks run outside the lock, as in .NET, and run again if another branch got there first.
    while True:
        old = table.get(_key(table, key), MISSING)
        if old is MISSING:
            value = as_function(first)(key) if is_function(first) else first
        else:
            value = as_function(update)(key, old)
        with _ONE_STEP:
            if table.get(_key(table, key), MISSING) is old:
                set_item(table, key, value)
                return get_present_item(table, key)


@ALL.method("Clear")
def clear(table: Hashtable) -> None:
    table.clear()


@Family(HASHTABLE, SORTED_LIST).method("Clone")
def clone(table: Hashtable) -> Hashtable:
    copy = _empty(table.net_type, table.case_sensitive, getattr(table, "comparer", None))
    copy.keys, copy.values, copy.empty = dict(table.keys), dict(table.values), set(table.empty)
    return copy


@ALL.method("GetEnumerator")
def get_enumerator(table: Hashtable) -> ListEnumerator:
    return EntryEnumerator.watching(table, Array(entries_of(table)))


@ALL.method("CopyTo")
def copy_to(table: Hashtable, array: Array, index: int) -> None:
    copy_into(entries_of(table), array, index)


@SHARED.method("ToArray")
def to_array(table: Hashtable) -> Array:
    return Array(entries_of(table))


@Family(HASHTABLE, SORTED_LIST).method("Synchronized", static=True)
def synchronized(table: Any) -> Any:
    if not isinstance(table, Hashtable):
        raise bad_argument(table, "System.Collections.Hashtable")
    return table


@SORTED_LISTS.method("GetKey", "GetKeyAtIndex")
def key_at(table: Hashtable, index: int) -> Any:
    return table.key_at(check_index(index, len(table)))


@SORTED_LISTS.method("GetByIndex", "GetValueAtIndex")
def value_at(table: Hashtable, index: int) -> Any:
    return table.value_at(check_index(index, len(table)))


@SORTED_LISTS.method("SetByIndex", "SetValueAtIndex")
def set_value_at(table: Hashtable, index: int, value: Any) -> None:
    set_item(table, key_at(table, index), value)


@SORTED_LISTS.method("IndexOfKey")
def index_of_key(table: Hashtable, key: Any) -> int:
    return table.position(_key(table, key)) if contains_key(table, key) else -1


@SORTED_LISTS.method("IndexOfValue")
def index_of_value(table: Hashtable, value: Any) -> int:
    return position_of(table.values.values(), fit(table.net_type, value, 1))


SORTED_LIST.method("GetKeyList")(lambda table: part_of(table, of_keys=True))
SORTED_LIST.method("GetValueList")(lambda table: part_of(table, of_keys=False))
ORDERED.method("AsReadOnly")(lambda table: ReadOnlyTable(ORDERED, table))


@BY_POSITION.method("RemoveAt")
def remove_at(table: Hashtable, index: int) -> None:
    table.remove(key_at(table, index))


@ORDERED.method("Insert")
def insert(table: Hashtable, index: int, key: Any, value: Any) -> None:
    later = [(table.keys[each], table.values[each]) for each in table.order()[check_index(index, len(table) + 1) :]]
    add(table, key, value)
    for moved_key, moved_value in later:
        table.remove(moved_key)
        table.put(moved_key, moved_value)
