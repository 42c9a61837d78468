"""Hashtables, and the base of every dictionary."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import TYPE_CHECKING, Any, Self

from interpreter.values.base import MISSING, Tracked, Value
from interpreter.values.scalars import DecoratedString, SpelledDouble, SpelledInt

if TYPE_CHECKING:
    from interpreter.snapshot.writer import Entry

_UNDECORATED: dict[type, type] = {SpelledInt: int, SpelledDouble: float, DecoratedString: str}


def _may_define_equality(key: Any) -> bool:
    return isinstance(key, Value) and key.may_define_equality


class Hashtable(Tracked):
    """Keeps insertion order. Dictionary[K,V] and its kin are subclasses, so `isinstance` means IDictionary.

    `values` and `keys` are both indexed by the folded key. Read them freely; write through the methods.
    """

    replayable = frozenset({"put", "put_nothing", "remove"})
    case_sensitive = False
    empty: set[Any] | frozenset[Any] = frozenset()
    """Folded keys whose null came from a command with no output. One that has any is a set of the table's own."""
    _equals: dict[Any, Any] | None = None
    _order: list[Any] | None = None

    def __init__(self, pairs: Iterable[tuple[Any, Any]] = ()) -> None:
        self.keys: dict[Any, Any] = {}
        self.values: dict[Any, Any] = {}
        for key, value in pairs:
            self.put(key, value)

    @classmethod
    def literal(cls, keys: dict[Any, Any], values: dict[Any, Any]) -> Self:
        """A table that takes over two dicts with the same folded keys."""
        table = cls.__new__(cls)
        table.keys = keys
        table.values = values
        return table

    def fold(self, key: Any) -> Any:
        """What makes two keys the same. Python would confuse 1, [long]1, 1.0 and $true."""
        kind = type(key)
        if kind is str:
            return key if self.case_sensitive else key.lower()
        if kind is int:
            return key
        if kind in _UNDECORATED:
            return self.fold(_UNDECORATED[kind](key))
        if _may_define_equality(key):
            key = self._key_equal_to(key)
        elif isinstance(key, float) and key != key:  # Python finds a NaN only as the very same object.
            return kind, None
        return type(key), key

    def _key_equal_to(self, key: Any) -> Any:
        """Entries stay filed by identity, so that loading a checkpoint runs none of the script's code."""
        from interpreter.operators.comparison import net_hash_key

        hashable = net_hash_key(key)
        if hashable is key:
            return key
        if self._equals is None:
            self._equals = {net_hash_key(known): known for known in self.keys.values() if _may_define_equality(known)}
        known = self._equals.get(hashable)
        if known is None or (type(known), known) not in self.keys:
            known = self._equals[hashable] = key
        return known

    def _log(self, entry: Entry, method: str, key: Any, *value: Any) -> None:
        if _may_define_equality(key):
            entry.rewrite()
        else:
            entry.log(len(self.values), method, key, *value)

    def __len__(self) -> int:
        return len(self.values)

    def __bool__(self) -> bool:
        return True

    def __contains__(self, key: Any) -> bool:
        return (key if type(key) is str and self.case_sensitive else self.fold(key)) in self.values

    def get(self, key: Any, default: Any = None) -> Any:
        return self.values.get(key if type(key) is str and self.case_sensitive else self.fold(key), default)

    def items(self) -> Iterator[tuple[Any, Any]]:
        return zip(self.keys.values(), self.values.values())

    def order(self) -> Sequence[Any]:
        """The folded keys, for going by position. It is kept, since a loop over the positions asks each time."""
        order = self._order
        if order is None:
            order = self._order = list(self.keys)
        elif (known := len(order)) < len(self.keys):
            order[known:] = added_since(self.keys, known)
        return order

    def key_at(self, position: int) -> Any:
        return self.keys[self.order()[position]]

    def value_at(self, position: int) -> Any:
        return self.values[self.order()[position]]

    def position(self, key: Any) -> int:
        """Of a key that is present."""
        return self.order().index(self.fold(key))

    def put(self, key: Any, value: Any) -> None:
        folded = self.fold(key) if type(key) is not str else key if self.case_sensitive else key.lower()
        if folded not in self.keys:
            self.keys[folded] = key
        self.values[folded] = value
        if self.empty:
            self.empty -= {folded}
        if self.entry is not None:
            self._log(self.entry, "put", key, value)

    def put_nothing(self, key: Any) -> None:
        self.put(key, None)
        self.empty = self.empty or set()
        self.empty |= {self.fold(key)}
        if self.entry is not None:
            self._log(self.entry, "put_nothing", key)

    def remove(self, key: Any) -> bool:
        folded = self.fold(key)
        if folded not in self.values:
            return False
        del self.keys[folded], self.values[folded]
        if self.empty:
            self.empty -= {folded}
        if self._order:
            if self._order[0] == folded:
                del self._order[0]
            elif self._order[-1] == folded:
                del self._order[-1]
            else:
                self._order = None
        if self.entry is not None:
            self._log(self.entry, "remove", key)
        return True

    def clear(self) -> None:
        self.keys.clear()
        self.values.clear()
        self._order, self.empty = None, frozenset()
        self.touch()

    def get_dynamic(self, name: str) -> Any:
        return self.get(name, MISSING)

    def set_dynamic(self, name: str, value: Any) -> bool:
        self.put(name, value)
        return True

    def state(self) -> Any:
        empty = [self.keys[folded] for folded in self.empty]
        return [self.net_type, self.case_sensitive, list(self.keys.values()), list(self.values.values()), empty]

    def load(self, state: Any) -> None:
        self.net_type, self.case_sensitive, keys, values, empty = state
        folded = [(type(key), key) if _may_define_equality(key) else self.fold(key) for key in keys]
        self.keys = dict(zip(folded, keys, strict=True))
        self.values = dict(zip(folded, values, strict=True))
        self.empty = set(map(self.fold, empty))


class OrderedDictionary(Hashtable):
    """`[ordered]@{ }`. Setting an entry replaces its key as well, so the latest spelling shows."""

    def put(self, key: Any, value: Any) -> None:
        self.keys[key.lower() if type(key) is str and not self.case_sensitive else self.fold(key)] = key
        Hashtable.put(self, key, value)


def added_since(table: dict[Any, Any], count: int) -> list[Any]:
    """Its keys after the first `count`, at the cost of those alone."""
    return list(islice(reversed(table), len(table) - count))[::-1]
