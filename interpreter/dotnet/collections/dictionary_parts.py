"""A dictionary's keys, its values and its enumerator. They follow the dictionary as it changes."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from interpreter.dotnet import core
from interpreter.dotnet.collections.common import GENERIC, Family, copy_into, fit, itself, position_of
from interpreter.dotnet.collections.enumerators import ENUMERATOR, ListEnumerator
from interpreter.dotnet.types import NetType, define_type
from interpreter.errors import changed_while_enumerating
from interpreter.values.arrays import Array
from interpreter.values.base import MISSING, Tracked
from interpreter.values.tables import Hashtable


def _was_changed(table: Hashtable, size: int, key: Any, value: Any) -> bool:
    """Whether .NET would refuse to go on after this entry. Dictionary[K,V] minds only additions."""
    if table.net_type.arguments:
        return len(table) > size and "Concurrent" not in table.net_type.name
    values = table.values
    now = values.get(table.fold(key), MISSING)
    return len(values) != size or (now is not value and now != value)


class Part(Tracked, tag="dictionary part"):
    saved = ("net_type", "table", "of_keys")

    def __init__(self, net_type: NetType, table: Hashtable, of_keys: bool) -> None:
        self.net_type = net_type
        self.table = table
        self.of_keys = of_keys

    def to_list(self) -> list[Any]:
        return list((self.table.keys if self.of_keys else self.table.values).values())

    def elements(self) -> Iterator[Any]:
        table, of_keys = self.table, self.of_keys
        keys = table.keys.copy()
        for folded, value in table.values.copy().items():
            yield keys[folded] if of_keys else value
            is_untouched = len(table.values) == len(keys) and table.values.get(folded, MISSING) is value
            if not is_untouched and _was_changed(table, len(keys), keys[folded], value):
                raise changed_while_enumerating()


KEYS = define_type("System.Collections.Hashtable+KeyCollection", interfaces=(core.ICOLLECTION,))
VALUES = define_type("System.Collections.Hashtable+ValueCollection", interfaces=(core.ICOLLECTION,))
INDEXED = define_type(
    "System.Collections.Specialized.OrderedDictionary+OrderedDictionaryKeyValueCollection",
    interfaces=(core.ICOLLECTION,),
)
TYPED_KEYS = define_type(f"{GENERIC}.Dictionary`2+KeyCollection", interfaces=(core.ICOLLECTION,))
TYPED_VALUES = define_type(f"{GENERIC}.Dictionary`2+ValueCollection", interfaces=(core.ICOLLECTION,))
PARTS = Family(KEYS, VALUES, INDEXED, TYPED_KEYS, TYPED_VALUES)

PARTS.prop("Count")(lambda part: len(part.table))
PARTS.flags(IsSynchronized=False)
PARTS.prop("SyncRoot")(itself)


@PARTS.method("CopyTo")
def copy_to(part: Any, array: Array, index: int) -> None:
    copy_into(part.to_list(), array, index)


@PARTS.method("GetEnumerator")
def get_enumerator(part: Any) -> ListEnumerator:
    return ListEnumerator.watching(part.table, Array(part.to_list()))


@INDEXED.method("get_Item")
def get_item(part: Any, index: int) -> Any:
    if not -len(part.table) <= index < len(part.table):
        return None
    return part.table.key_at(index) if part.of_keys else part.table.value_at(index)


@INDEXED.method("IndexOf")
def index_of(part: Any, item: Any) -> int:
    table: Hashtable = part.table
    if not part.of_keys:
        return position_of(part.to_list(), fit(table.net_type, item, 1))
    return table.position(item) if item in table else -1


@Family(INDEXED, TYPED_KEYS, TYPED_VALUES).method("Contains")
def contains(part: Any, item: Any) -> bool:
    return fit(part.table.net_type, item) in part.table if part.of_keys else index_of(part, item) >= 0


class EntryEnumerator(ListEnumerator):
    saved = ("items", "index", "source", "size", "last")
    last: tuple[Any, Any] | None = None
    """The current key and value as the dictionary had them. The script may change its own copy."""

    def move_next(self) -> bool:
        if self.last is not None and _was_changed(self.source, self.size, *self.last):
            raise changed_while_enumerating()
        self.size, entry = len(self.source.values), self.items[self.index] if self.advance() else None
        self.last = entry and (entry.key, entry.value)
        return entry is not None


ENTRY_ENUMERATOR = define_type("System.Collections.Hashtable+HashtableEnumerator", EntryEnumerator, base=ENUMERATOR)
ENTRY_ENUMERATOR.prop("Key")(lambda enumerator: (entry := enumerator.current()) and entry.key)
ENTRY_ENUMERATOR.prop("Value")(lambda enumerator: (entry := enumerator.current()) and entry.value)
ENTRY_ENUMERATOR.prop("Entry")(EntryEnumerator.current)
