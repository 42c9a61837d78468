"""A dictionary's entries, and tuples."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from interpreter.conversion import net_string
from interpreter.dotnet import core
from interpreter.dotnet.collections.common import GENERIC, Family, bad_argument, fit
from interpreter.dotnet.types import NetType, define_type, type_of
from interpreter.formatting.views import Column, ListView, TableView, WideView, add_views
from interpreter.values.base import MISSING, Frozen, Tracked, Value
from interpreter.values.tables import Hashtable


class Pair(Tracked):
    saved = ("net_type", "key", "value")

    def __init__(self, net_type: NetType, key: Any, value: Any) -> None:
        self.net_type = net_type
        self.key = key
        self.value = value

    def to_string(self) -> str:
        return f"[{_text(self.key)}, {_text(self.value)}]"


def _text(value: Any) -> str:
    return "" if value is None else net_string(value)


ENTRY = define_type("System.Collections.DictionaryEntry", Pair, base=core.VALUE_TYPE)
KEY_VALUE_PAIR = define_type(f"{GENERIC}.KeyValuePair`2", base=core.VALUE_TYPE)
PAIRS = Family(ENTRY, KEY_VALUE_PAIR)

ENTRY.prop("Name")(lambda pair: pair.key)
PAIRS.prop("Key")(lambda pair: pair.key)
PAIRS.prop("Value")(lambda pair: pair.value)
add_views(ENTRY, TableView(Column("Name", width=30), "Value"), ListView("Name", "Value"), WideView("Name"))


@ENTRY.setter("Name")
@ENTRY.setter("Key")
def set_key(pair: Pair, key: Any) -> None:
    pair.key = key


@ENTRY.setter("Value")
def set_value(pair: Pair, value: Any) -> None:
    pair.value = value


@PAIRS.constructor
def new_pair(net_type: NetType, key: Any, value: Any) -> Pair:
    return Pair(net_type, fit(net_type, key), fit(net_type, value, 1))


@define_type(f"{GENERIC}.KeyValuePair").method("Create", static=True)
def create_pair(key: Any, value: Any) -> Pair:
    return Pair(KEY_VALUE_PAIR.of_arguments(*_types_of(key, value)), key, value)


def _types_of(*items: Any) -> list[NetType]:
    return [core.OBJECT if item is None else type_of(item) for item in items]


def entries_of(table: Hashtable) -> list[Any]:
    arguments = table.net_type.arguments
    net_type = KEY_VALUE_PAIR.of_arguments(*arguments) if arguments else ENTRY
    return [Pair(net_type, key, value) for key, value in table.items()]


class Tuple(Value):
    saved = ("net_type", "items")

    def __init__(self, net_type: NetType, items: tuple[Any, ...]) -> None:
        self.net_type = net_type
        self.items = items

    def to_string(self) -> str:
        return f"({', '.join(map(_text, self.items))})"


class ConstantTuple(Tuple, Frozen, tag="constant tuple"):
    """One whose items never change, which can therefore be a key."""

    def identity(self) -> Any:
        return (self.net_type, *self.items)


class ObjectTuple(Tuple, Tracked, tag="object tuple"):
    pass


TUPLE = define_type("System.Tuple")
VALUE_TUPLE = define_type("System.ValueTuple", base=core.VALUE_TYPE)
_TUPLE_TYPES, VALUE_TUPLE_TYPES = (
    [define_type(f"{kind}`{count}", base=kind.base, interfaces=(core.ICOMPARABLE,)) for count in range(1, 8)]
    for kind in (TUPLE, VALUE_TUPLE)
)
TUPLES = Family(*_TUPLE_TYPES, *VALUE_TUPLE_TYPES)


def _item_getter(position: int) -> Callable[[Tuple], Any]:
    return lambda group: group.items[position]


Family(*VALUE_TUPLE_TYPES).prop("Length")(lambda group: len(group.items))
for _position in range(len(_TUPLE_TYPES)):
    _wide_enough = Family(*_TUPLE_TYPES[_position:], *VALUE_TUPLE_TYPES[_position:])
    _wide_enough.prop(f"Item{_position + 1}")(_item_getter(_position))
Family(*_TUPLE_TYPES).prop("Length")(lambda group: len(group.items))


@TUPLES.constructor
def new_tuple(net_type: NetType, *given: Any) -> Any:
    if len(given) != len(net_type.arguments):
        raise bad_argument(len(given), str(net_type), ": that is not its number of items.")
    items = tuple(fit(net_type, item, position) for position, item in enumerate(given))
    constant = all(isinstance(item, Frozen) or not isinstance(item, Value) for item in items)
    return (ConstantTuple if constant else ObjectTuple)(net_type, items)


def _creator(by_size: list[NetType]) -> Callable[..., Any]:
    def create(
        a: Any,
        b: Any = MISSING,
        c: Any = MISSING,
        d: Any = MISSING,
        e: Any = MISSING,
        f: Any = MISSING,
        g: Any = MISSING,
    ) -> Any:
        items = [item for item in (a, b, c, d, e, f, g) if item is not MISSING]
        return new_tuple(by_size[len(items) - 1].of_arguments(*_types_of(*items)), *items)

    return create


TUPLE.method("Create", static=True)(_creator(_TUPLE_TYPES))
VALUE_TUPLE.method("Create", static=True)(_creator(VALUE_TUPLE_TYPES))


@TUPLES.method("get_Item")
def get_item(group: Any, index: int) -> Any:
    return group.items[index] if -len(group.items) <= index < len(group.items) else None


@TUPLES.method("CompareTo")
def compare_to(group: Any, other: Any) -> int:
    from interpreter.dotnet.collections.comparers import comparison_of

    if not isinstance(other, Tuple):
        raise bad_argument(other, str(group.net_type))
    return next(filter(None, map(comparison_of(None), group.items, other.items)), 0)
