"""Enumerators. Each is a position in plain data, so it goes on after a checkpoint."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, ClassVar

from interpreter.dotnet import core
from interpreter.dotnet.types import define_type
from interpreter.errors import changed_while_enumerating
from interpreter.values.base import Value


class ListEnumerator(Value):
    saved: ClassVar[tuple[str, ...]] = ("items", "index", "source", "size")
    source: Any = None
    """The collection that must keep its `size` while this goes through it."""
    size = 0

    def __init__(self, items: list[Any]) -> None:
        self.items = items
        self.index = -1

    @classmethod
    def watching(cls, source: Any, items: list[Any]) -> ListEnumerator:
        enumerator = cls(items)
        enumerator.source, enumerator.size = source, len(source)
        return enumerator

    def move_next(self) -> bool:
        if self.source is not None and len(self.source) != self.size:
            raise changed_while_enumerating()
        return self.advance()

    def advance(self) -> bool:
        count = len(self.items)
        self.index = self.index + 1 if self.index < count else count
        return self.index < count

    def current(self) -> Any:
        return self.items[self.index] if 0 <= self.index < len(self.items) else None

    def elements(self) -> Iterator[Any]:
        while self.move_next():
            yield self.items[self.index]


ENUMERATOR = define_type(
    "System.Collections.ArrayList+ArrayListEnumeratorSimple", ListEnumerator, interfaces=(core.IENUMERATOR,)
)
ENUMERATOR.prop("Current")(ListEnumerator.current)
ENUMERATOR.method("MoveNext")(ListEnumerator.move_next)


@ENUMERATOR.method("Reset")
def reset(enumerator: ListEnumerator) -> None:
    enumerator.index = -1


@ENUMERATOR.method("Dispose")
def dispose(enumerator: ListEnumerator) -> None:
    """It holds nothing to release."""
