"""The dictionary behind SortedList, SortedDictionary and SortedSet."""

from __future__ import annotations

from itertools import pairwise
from typing import Any

from interpreter.errors import unsupported
from interpreter.values.tables import Hashtable


class SortedTable(Hashtable, tag="sorted table"):
    """Sorts itself when it is next read in order, so that filling it costs what filling a hashtable does."""

    comparer: Any = None
    _in_order = False
    _keys: dict[Any, Any]
    _values: dict[Any, Any]

    @property
    def keys(self) -> dict[Any, Any]:
        self._sort()
        return self._keys

    @keys.setter
    def keys(self, keys: dict[Any, Any]) -> None:
        self._keys = keys

    @property
    def values(self) -> dict[Any, Any]:
        self._sort()
        return self._values

    @values.setter
    def values(self, values: dict[Any, Any]) -> None:
        self._values = values

    def _sort(self) -> None:
        if not self._in_order:
            from interpreter.dotnet.collections.comparers import order_keys

            ranks = dict(zip(self._keys, order_keys(list(self._keys.values()), self.comparer), strict=True))
            order = sorted(ranks, key=ranks.__getitem__)
            if self.comparer is not None and any(ranks[a] == ranks[b] for a, b in pairwise(order)):
                raise unsupported("a sorted collection whose comparer finds different keys equal", "Break the ties.")
            self._keys = {key: self._keys[key] for key in order}
            self._values = {key: self._values[key] for key in order}
            self._in_order = True

    def __len__(self) -> int:
        return len(self._values)

    def __contains__(self, key: Any) -> bool:
        return self.fold(key) in self._values

    def get(self, key: Any, default: Any = None) -> Any:
        return self._values.get(self.fold(key), default)

    def put(self, key: Any, value: Any) -> None:
        stays_in_order = self._in_order and key in self
        self._in_order = True
        super().put(key, value)
        self._in_order = stays_in_order

    def remove(self, key: Any) -> bool:
        was_in_order, self._in_order = self._in_order, True
        removed = super().remove(key)
        self._in_order = was_in_order
        return removed

    def state(self) -> Any:
        # Not sorted first: a comparer may be script code, which a checkpoint must not run.
        was_in_order, self._in_order = self._in_order, True
        state = [self.comparer, super().state()]
        self._in_order = was_in_order
        return state

    def load(self, state: Any) -> None:
        self.comparer = state[0]
        super().load(state[1])
