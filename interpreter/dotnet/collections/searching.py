"""Searching and sorting, which are methods of a list and static methods of System.Array. Each takes the list first."""

from __future__ import annotations

from typing import Any

from interpreter.dotnet.collections.common import check_range, default_of, element_type, position_of, required
from interpreter.dotnet.reflection.delegates import as_function, as_predicate
from interpreter.values.arrays import Array


def index_from(items: Array, item: Any, start: int = 0, count: int | None = None) -> int:
    size = len(required(items, "array"))
    part = check_range(start, size - start if count is None else count, size)
    return position_of(items, item, part.start, part.stop)


def last_index_of(items: Array, item: Any) -> int:
    found = position_of(reversed(required(items, "array")), item)
    return found if found < 0 else len(items) - 1 - found


def find_index(items: Array, match: Any) -> int:
    test = as_predicate(match)
    return next((index for index, item in enumerate(required(items, "array")) if test(item)), -1)


def find_index_from(items: Array, start: int, match: Any) -> int:
    size = len(required(items, "array"))
    found = find_index(Array(items[check_range(start, size - start, size)]), match)
    return found if found < 0 else start + found


def find_last_index(items: Array, match: Any) -> int:
    found = find_index(Array(reversed(required(items, "array"))), match)
    return found if found < 0 else len(items) - 1 - found


def find(items: Array, match: Any) -> Any:
    return _at(items, find_index(items, match))


def find_last(items: Array, match: Any) -> Any:
    return _at(items, find_last_index(items, match))


def _at(items: Array, index: int) -> Any:
    return default_of(element_type(items.net_type)) if index < 0 else items[index]


def find_all(items: Array, match: Any) -> Array:
    return alike(items, filter(as_predicate(match), required(items, "array")))


def exists(items: Array, match: Any) -> bool:
    return find_index(items, match) >= 0


def true_for_all(items: Array, match: Any) -> bool:
    return all(map(as_predicate(match), required(items, "array")))


def for_each(items: Array, action: Any) -> None:
    run = as_function(action)
    for item in required(items, "array").elements():
        run(item)


def reverse(items: Array) -> None:
    required(items, "array").reverse()


def reverse_range(items: Array, index: int, count: int) -> None:
    part = check_range(index, count, len(required(items, "array")))
    items[part] = items[part][::-1]


def sort_range(items: Array, index: int, count: int, comparer: Any = None) -> None:
    from interpreter.dotnet.collections.comparers import sort_order

    part = check_range(index, count, len(required(items, "array")))
    values = items[part]
    items[part] = [values[position] for position in sort_order(values, comparer)]


def binary_search(items: Array, item: Any, comparer: Any = None) -> int:
    from interpreter.dotnet.collections.comparers import comparison_of

    comparison = comparison_of(comparer)
    low, high = 0, len(required(items, "array")) - 1
    while low <= high:
        middle = (low + high) // 2
        order = comparison(items[middle], item)
        if order == 0:
            return middle
        low, high = (middle + 1, high) if order < 0 else (low, middle - 1)
    return ~low


def alike(model: Array, items: Any) -> Array:
    """A new array or list of the model's type."""
    made = type(model)(items)
    made.net_type = model.net_type
    return made


BY_PREDICATE = {
    "Exists": exists,
    "Find": find,
    "FindAll": find_all,
    "FindIndex": find_index,
    "FindLast": find_last,
    "FindLastIndex": find_last_index,
    "ForEach": for_each,
    "TrueForAll": true_for_all,
}
