"""The dictionary behind SortedList, SortedDictionary and SortedSet."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Sequence
from contextlib import suppress
from itertools import pairwise
from typing import Any

from interpreter.errors import PSError, unsupported
from interpreter.values.tables import Hashtable, added_since

_MOST_PLACED = 32


def _tied() -> PSError:
    return unsupported("a sorted collection whose comparer finds different keys equal", "Break the ties.")


class SortedTable(Hashtable, tag="sorted table"):
    """Sorts itself when it is next read in order, so that filling it costs what filling a hashtable does."""

    comparer: Any = None
    _in_order = False
    _sorted: list[Any] | None = None
    """The first so many of the folded keys, in order. The rest were added since."""
    _keys: dict[Any, Any]
    _values: dict[Any, Any]

    @property
    def keys(self) -> dict[Any, Any]:
        self._sort()
        return self._keys

    @keys.setter
    def keys(self, keys: dict[Any, Any]) -> None:
        self._keys, self._sorted = keys, None

    @property
    def values(self) -> dict[Any, Any]:
        self._sort()
        return self._values

    @values.setter
    def values(self, values: dict[Any, Any]) -> None:
        self._values = values

    def _sort(self) -> None:
        if not self._in_order:
            order = self.order()
            self._keys = {key: self._keys[key] for key in order}
            self._values = {key: self._values[key] for key in order}
            self._in_order = True

    def order(self) -> Sequence[Any]:
        """A few new keys are put in their places, so that adding and asking by turns does not sort each time."""
        order, self._sorted = self._sorted, None  # Another branch must not place the same keys in the same list.
        if order is None or len(self._keys) - len(order) > _MOST_PLACED:
            ranks = dict(zip(self._keys, self._ranks(list(self._keys.values())), strict=True))
            order = sorted(ranks, key=ranks.__getitem__)
            if self.comparer is not None and any(ranks[a] == ranks[b] for a, b in pairwise(order)):
                raise _tied()
        for folded in added_since(self._keys, len(order)):
            place = self._place(order, folded)
            if self.comparer is not None and place < len(order) and not self._is_before(folded, order[place]):
                raise _tied()
            order.insert(place, folded)
        self._sorted = order
        return order

    def _ranks(self, keys: list[Any]) -> Sequence[Any]:
        from interpreter.dotnet.collections.comparers import order_keys

        return order_keys(keys, self.comparer)

    def _is_before(self, left: Any, right: Any) -> bool:
        first, second = self._ranks([self._keys[left], self._keys[right]])
        return bool(first < second)

    def _place(self, order: Sequence[Any], folded: Any) -> int:
        if self.comparer is None:  # After any that it ties with, as a stable sort has it.
            return bisect_left(order, True, key=lambda other: self._is_before(folded, other))
        return bisect_left(order, True, key=lambda other: not self._is_before(other, folded))

    def key_at(self, position: int) -> Any:
        return self._keys[self.order()[position]]

    def value_at(self, position: int) -> Any:
        return self._values[self.order()[position]]

    def position(self, key: Any) -> int:
        order, folded = self.order(), self.fold(key)
        place = self._place(order, folded) - (self.comparer is None)
        return place if 0 <= place < len(order) and order[place] == folded else order.index(folded)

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
        if removed and self._sorted:
            folded = self.fold(key)
            if self._sorted[-1] == folded:
                del self._sorted[-1]
            else:
                with suppress(ValueError):  # It was added since.
                    self._sorted.remove(folded)
        return removed

    def clear(self) -> None:
        super().clear()
        self._sorted = None

    def state(self) -> Any:
        # Not sorted first: a comparer may be script code, which a checkpoint must not run.
        was_in_order, self._in_order = self._in_order, True
        state = [self.comparer, super().state()]
        self._in_order = was_in_order
        return state

    def load(self, state: Any) -> None:
        self.comparer = state[0]
        super().load(state[1])
