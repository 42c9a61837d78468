"""System.Linq.Enumerable. Each method does its work at once, and gives an array where .NET gives a lazy sequence."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import reduce
from itertools import chain, dropwhile, takewhile
from typing import Any

from interpreter.conversion import convert
from interpreter.dotnet import core
from interpreter.dotnet.collections import comparers, sets
from interpreter.dotnet.collections.common import (
    check_index,
    default_of,
    element_type,
    invalid_operation,
    items_of,
    out_of_range,
    position_of,
    required,
)
from interpreter.dotnet.collections.dictionaries import DICTIONARY, add, new_dictionary
from interpreter.dotnet.collections.lists import LIST, List
from interpreter.dotnet.collections.pairs import VALUE_TUPLE_TYPES, new_tuple
from interpreter.dotnet.reflection.delegates import as_function, as_predicate, result_type
from interpreter.dotnet.types import NetType, define_type, type_of
from interpreter.limits import array_length
from interpreter.operators import arithmetic
from interpreter.operators.comparison import net_equals, net_hash_key
from interpreter.values.arrays import Array
from interpreter.values.base import MISSING, Tracked
from interpreter.values.tables import Hashtable

ENUMERABLE = define_type("System.Linq.Enumerable")


def linq(*names: str) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    return ENUMERABLE.method(*names, static=True)


class Grouping(Tracked):
    saved = ("net_type", "key", "items")

    def __init__(self, net_type: NetType, key: Any) -> None:
        self.net_type = net_type
        self.key = key
        self.items: list[Any] = []

    def elements(self) -> Iterable[Any]:
        return self.items


class Ordered(Tracked):
    """What OrderBy gives, which remembers its keys for ThenBy."""

    saved = ("net_type", "items", "keys")

    def __init__(self, element: NetType, items: list[Any], keys: list[Any]) -> None:
        self.net_type = ORDERED.of_arguments(element)
        self.keys = keys
        """For each, from the most significant: its function, its comparer, and whether it descends."""
        for selector, comparer, descending in reversed(keys):
            ranks = comparers.order_keys(_mapped(items, selector), comparer)
            items = [items[row] for row in sorted(range(len(items)), key=ranks.__getitem__, reverse=descending)]
        self.items = items

    def elements(self) -> Iterable[Any]:
        return self.items


GROUPING = define_type("System.Linq.Grouping`2", Grouping, interfaces=(core.IENUMERABLE,))
GROUPING.prop("Key")(lambda group: group.key)
GROUPING.prop("Count")(lambda group: len(group.items))
ORDERED = define_type("System.Linq.OrderedIterator`1", Ordered, interfaces=(core.IENUMERABLE_OF,))


def _items(source: Any) -> list[Any]:
    return list(convert(source, core.CHAR.array())) if isinstance(source, str) else items_of(source, "source")


def _element(source: Any) -> NetType:
    if isinstance(source, str | Hashtable | Grouping):
        return core.CHAR if isinstance(source, str) else core.OBJECT
    return element_type(type_of(required(source, "source")))


def _like(source: Any, items: Iterable[Any]) -> Array:
    return Array.of(_element(source), items)


def _mapped(items: list[Any], selector: Any) -> list[Any]:
    return items if selector is None else list(map(as_function(selector), items))


def _matching(source: Any, predicate: Any) -> Iterable[Any]:
    return _items(source) if predicate is None else filter(as_predicate(predicate), _items(source))


def _some(items: list[Any]) -> list[Any]:
    if not items:
        raise invalid_operation("Sequence contains no elements")
    return items


def _identity(comparer: Any) -> Callable[[Any], Any]:
    """What makes two items the same."""
    if comparers.is_case_sensitive(comparer):
        return net_hash_key
    return lambda item: item.lower() if isinstance(item, str) else net_hash_key(item)


def _distinct(items: Iterable[Any], identity: Callable[[Any], Any]) -> Iterable[Any]:
    firsts: dict[Any, Any] = {}
    for item in items:
        firsts.setdefault(identity(item), item)
    return firsts.values()


def _extreme(pick: Callable[..., int], items: list[Any], selector: Any = None) -> Any:
    return items[pick(range(len(_some(items))), key=comparers.order_keys(_mapped(items, selector)).__getitem__)]


def _present(source: Any, selector: Any) -> list[Any]:
    return [value for value in _mapped(_items(source), selector) if value is not None]


linq("Where")(lambda source, predicate: _like(source, _matching(source, predicate)))
linq("Select")(lambda source, selector: Array.of(result_type(selector), _mapped(_items(source), selector)))
linq("SelectMany")(lambda source, selector: Array(chain(*map(_items, _mapped(_items(source), selector)))))
linq("Count")(lambda source, predicate=None: len(list(_matching(source, predicate))))
linq("Any")(lambda source, predicate=None: any(True for _ in _matching(source, predicate)))
linq("All")(lambda source, predicate: all(map(as_predicate(predicate), _items(source))))
linq("Min")(lambda source, selector=None: _extreme(min, _present(source, selector)))
linq("Max")(lambda source, selector=None: _extreme(max, _present(source, selector)))
linq("MinBy")(lambda source, selector: _extreme(min, _items(source), selector))
linq("MaxBy")(lambda source, selector: _extreme(max, _items(source), selector))
linq("Reverse")(lambda source: _like(source, reversed(_items(source))))
linq("Concat")(lambda first, second: _like(first, _items(first) + _items(second)))
linq("Append")(lambda source, item: _like(source, [*_items(source), convert(item, _element(source))]))
linq("Prepend")(lambda source, item: _like(source, [convert(item, _element(source)), *_items(source)]))
linq("TakeWhile")(lambda source, predicate: _like(source, takewhile(as_predicate(predicate), _items(source))))
linq("SkipWhile")(lambda source, predicate: _like(source, dropwhile(as_predicate(predicate), _items(source))))
linq("ToArray", "AsEnumerable")(lambda source: _like(source, _items(source)))
linq("ToList")(lambda source: List.typed(LIST.of_arguments(_element(source)), _items(source)))
linq("Distinct")(lambda source, comparer=None: _like(source, _distinct(_items(source), _identity(comparer))))


@linq("DistinctBy")
def distinct_by(source: Any, selector: Any, comparer: Any = None) -> Array:
    key, identity = as_function(selector), _identity(comparer)
    return _like(source, _distinct(_items(source), lambda item: identity(key(item))))


@linq("Union")
def union(first: Any, second: Any, comparer: Any = None) -> Array:
    return _like(first, _distinct(_items(first) + _items(second), _identity(comparer)))


def _declare_set_filter(name: str, keeps_shared: bool) -> None:
    @linq(name)
    def keep(first: Any, second: Any, comparer: Any = None) -> Array:
        identity = _identity(comparer)
        others = set(map(identity, _items(second)))
        return _like(first, (i for i in _distinct(_items(first), identity) if (identity(i) in others) == keeps_shared))


_declare_set_filter("Intersect", keeps_shared=True)
_declare_set_filter("Except", keeps_shared=False)


@linq("Contains")
def contains(source: Any, item: Any, comparer: Any = None) -> bool:
    if comparer is None:
        return position_of(_items(source), convert(item, _element(source))) >= 0
    return _identity(comparer)(item) in map(_identity(comparer), _items(source))


@linq("SequenceEqual")
def sequence_equal(first: Any, second: Any) -> bool:
    left, right = _items(first), _items(second)
    return len(left) == len(right) and all(map(net_equals, left, right))


@linq("Sum")
def total(source: Any, selector: Any = None) -> Any:
    values = _present(source, selector)
    result = reduce(arithmetic.add, values, 0)
    return convert(result, type_of(values[0])) if len(set(map(type, values))) == 1 else result


@linq("Average")
def average(source: Any, selector: Any = None) -> Any:
    values = _some(_present(source, selector))
    result = arithmetic.divide(reduce(arithmetic.add, values, 0), len(values))
    return float(result) if isinstance(result, int) else result


@linq("Aggregate")
def aggregate(source: Any, first: Any, second: Any = MISSING) -> Any:
    """Takes a function, or a seed and a function."""
    if second is MISSING:
        return reduce(as_function(first), _some(_items(source)))
    return reduce(as_function(second), _items(source), first)


def _declare_picking(name: str, position: int) -> None:
    def pick(source: Any, predicate: Any) -> Any:
        found = iter(_matching(source, predicate))
        if name == "First":
            return next(found, MISSING)
        items = list(found)
        if name == "Single" and len(items) > 1:
            raise invalid_operation(f"Sequence contains more than one {'matching ' * bool(predicate)}element")
        return items[position] if items else MISSING

    @linq(name)
    def require(source: Any, predicate: Any = None) -> Any:
        if (item := pick(source, predicate)) is MISSING:
            raise invalid_operation(f"Sequence contains no {'matching element' if predicate else 'elements'}")
        return item

    @linq(f"{name}OrDefault")
    def allow(source: Any, predicate: Any = None) -> Any:
        return default_of(_element(source)) if (item := pick(source, predicate)) is MISSING else item


for _name, _position in (("First", 0), ("Last", -1), ("Single", 0)):
    _declare_picking(_name, _position)


@linq("ElementAt")
def element_at(source: Any, index: int) -> Any:
    items = _items(source)
    return items[check_index(index, len(items))]


@linq("Take")
def take(source: Any, count: int) -> Array:
    return _like(source, _items(source)[: max(count, 0)])


@linq("Skip")
def skip(source: Any, count: int) -> Array:
    return _like(source, _items(source)[max(count, 0) :])


@linq("TakeLast")
def take_last(source: Any, count: int) -> Array:
    return skip(source, len(_items(source)) - count)  # type: ignore[no-any-return]


@linq("SkipLast")
def skip_last(source: Any, count: int) -> Array:
    return take(source, len(_items(source)) - count)  # type: ignore[no-any-return]


@linq("Chunk")
def chunk(source: Any, size: int) -> Array:
    if size < 1:
        raise out_of_range("Specified argument was out of the range of valid values.", "size")
    items = _items(source)
    return Array(_like(source, items[start : start + size]) for start in range(0, len(items), size))


def _counted(start: int, count: int) -> range:
    if count < 0 or start + count > 2**31:
        raise out_of_range("Specified argument was out of the range of valid values.", "count")
    return range(start, start + array_length(count))


@linq("Range")
def make_range(start: int, count: int) -> Array:
    return Array.of(core.INT32, _counted(start, count))


@linq("Repeat")
def repeat(item: Any, count: int) -> Array:
    return Array.of(core.OBJECT if item is None else type_of(item), [item] * len(_counted(0, count)))


@linq("Zip")
def zip_with(first: Any, second: Any, combine: Any = None) -> Array:
    if combine is None:
        pair = VALUE_TUPLE_TYPES[1].of_arguments(_element(first), _element(second))
        return Array(new_tuple(pair, *items) for items in zip(_items(first), _items(second)))
    return Array.of(result_type(combine), map(as_function(combine), _items(first), _items(second)))


def _declare_ordering(suffix: str, descending: bool) -> None:
    @linq(f"Order{suffix}")
    def order(source: Any, comparer: Any = None) -> Ordered:
        return Ordered(_element(source), _items(source), [[None, comparer, descending]])

    @linq(f"OrderBy{suffix}")
    def order_by(source: Any, selector: Any, comparer: Any = None) -> Ordered:
        return Ordered(_element(source), _items(source), [[selector, comparer, descending]])

    @linq(f"ThenBy{suffix}")
    def then_by(source: Ordered, selector: Any, comparer: Any = None) -> Ordered:
        return Ordered(_element(source), source.items, [*source.keys, [selector, comparer, descending]])


_declare_ordering("", descending=False)
_declare_ordering("Descending", descending=True)


@linq("GroupBy")
def group_by(source: Any, selector: Any) -> Array:
    net_type, items = GROUPING.of_arguments(result_type(selector), _element(source)), _items(source)
    groups: dict[Any, Grouping] = {}
    for item, key in zip(items, _mapped(items, selector), strict=True):
        groups.setdefault(net_hash_key(key), Grouping(net_type, key)).items.append(item)
    return Array(groups.values())


@linq("Join")
def join(outer: Any, inner: Any, outer_key: Any, inner_key: Any, combine: Any) -> Array:
    matches = {net_hash_key(group.key): group.items for group in group_by(inner, inner_key) if group.key is not None}
    key_of, pair = as_function(outer_key), as_function(combine)
    joined = (pair(item, other) for item in _items(outer) for other in matches.get(net_hash_key(key_of(item)), ()))
    return Array.of(result_type(combine), joined)


@linq("ToDictionary")
def to_dictionary(source: Any, key: Any, value: Any = None) -> Any:
    items, value_type = _items(source), _element(source) if value is None else result_type(value)
    table = new_dictionary(DICTIONARY.of_arguments(result_type(key), value_type))
    for pair in zip(_mapped(items, key), _mapped(items, value), strict=True):
        add(table, *pair)
    return table


@linq("ToHashSet")
def to_hash_set(source: Any, comparer: Any = None) -> Any:
    return sets.new_set(sets.HASH_SET.of_arguments(_element(source)), source, comparer)
