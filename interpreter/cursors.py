"""The place of a loop among its items, where a checkpoint or the script must see it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

from interpreter.dotnet.collections.enumerators import ListEnumerator
from interpreter.limits import to_be_held
from interpreter.values.arrays import Array


def new_cursor(items: Iterable[Any]) -> ListEnumerator:
    return ListEnumerator(items if type(items) is Array else Array(to_be_held(items)))


def remaining(cursor: ListEnumerator) -> Iterator[tuple[int, Any]]:
    """Each index, which the loop stores in the cursor, and its item. A resumed loop starts with the one it was at."""
    at = cursor.index
    return enumerate(islice(cursor.items, at, None), at) if at > 0 else enumerate(cursor.items)


def walk(cursor: ListEnumerator, resuming: bool) -> Iterator[Any]:
    """The items of a cursor that the script may move too, as `$foreach` or `$switch`."""
    if resuming:
        yield cursor.current()
    while cursor.index + 1 < len(cursor.items):
        cursor.index += 1
        yield cursor.items[cursor.index]
