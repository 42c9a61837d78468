"""Arrays, and the base of every list."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, Self

from interpreter.lazy import Deferred
from interpreter.values.base import NOTHING, Tracked
from interpreter.values.scalars import Byte

if TYPE_CHECKING:
    from interpreter.dotnet import core
    from interpreter.dotnet.types import NetType
else:
    core = Deferred("interpreter.dotnet.core")


class Array(list[Any], Tracked, tag="array"):
    """`Array(items)` is an Object[]. Reading runs at a list's speed, and every way of writing reports itself.

    ArrayList, List[T] and their kin are subclasses, so `isinstance(x, Array)` means IList.
    """

    replayable = frozenset({"append", "extend", "insert", "pop", "put"})

    __eq__ = object.__eq__
    __ne__ = object.__ne__
    __hash__ = object.__hash__  # type: ignore[assignment]

    @staticmethod
    def of(element: NetType, items: Iterable[Any]) -> Array:
        """A typed array of items that already have the type."""
        array = Array(items)
        array.net_type = element.vector
        return array

    def elements(self) -> Iterable[Any]:
        return self

    def state(self) -> Any:
        return [self.net_type, *self]

    def load(self, state: Any) -> None:
        self.net_type = state[0]
        list.extend(self, state[1:])

    def append(self, item: Any) -> None:
        list.append(self, item)
        if self.entry is not None:
            self.entry.log(len(self), "append", item)

    def extend(self, items: Iterable[Any]) -> None:
        added = list(items)
        list.extend(self, added)
        if self.entry is not None:
            self.entry.log(len(self), "extend", added)

    def insert(self, index: Any, item: Any) -> None:
        list.insert(self, index, item)
        if self.entry is not None:
            self.entry.log(len(self), "insert", int(index), item)

    def pop(self, index: Any = -1) -> Any:
        item = list.pop(self, index)
        if self.entry is not None:
            self.entry.log(len(self), "pop", int(index))
        return item

    def put(self, index: int, item: Any) -> None:
        list.__setitem__(self, index, item)
        if self.entry is not None:
            self.entry.log(len(self), "put", int(index), item)

    def __setitem__(self, index: Any, item: Any) -> None:
        if type(index) is slice:
            list.__setitem__(self, index, item)
            self.touch()
        else:
            self.put(index, item)

    def __delitem__(self, index: Any) -> None:
        list.__delitem__(self, index)
        self.touch()

    def __iadd__(self, items: Iterable[Any]) -> Self:  # type: ignore[misc]
        self.extend(items)
        return self

    def __imul__(self, times: Any) -> Self:  # type: ignore[misc]
        self[:] = list(self) * times
        return self

    def remove(self, item: Any) -> None:
        self.pop(self.index(item))

    def clear(self) -> None:
        del self[:]

    def reverse(self) -> None:
        self[:] = self[::-1]

    def sort(self, **how: Any) -> None:
        self[:] = sorted(self, **how)


class ArrayList(Array):
    def elements(self) -> Iterable[Any]:
        size = len(self)
        for item in self:
            yield item
            if len(self) != size:
                from interpreter.errors import changed_while_enumerating

                raise changed_while_enumerating()


def collapse(output: list[Any]) -> Any:
    """The value of collected output: NOTHING, the one object, or an array."""
    if len(output) == 1:
        return output[0]
    return Array(output) if output else NOTHING


def value_of(output: list[Any]) -> Any:
    """`collapse`, with null for NOTHING."""
    if len(output) == 1:
        return output[0]
    return Array(output) if output else None


BYTES = list(map(Byte, range(256)))  # A list's `__getitem__` is twice as quick to call as a tuple's.


def byte_array(data: bytes) -> Array:
    """A Byte[]. The way back is `bytes(array)`."""
    return Array.of(core.BYTE, map(BYTES.__getitem__, data))
