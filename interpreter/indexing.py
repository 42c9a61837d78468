"""`$target[index]`, read and assigned."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from interpreter import ambient
from interpreter.conversion import converter, to_int, to_str, try_convert
from interpreter.dotnet import core
from interpreter.dotnet.types import Method, NetType, type_of
from interpreter.errors import ErrorRecord, PSError, net_error, runtime_error
from interpreter.limits import to_be_held
from interpreter.operators.arithmetic import range_items
from interpreter.utf16 import units
from interpreter.values.arrays import Array
from interpreter.values.base import MISSING, NOTHING, Frozen, Value, elements
from interpreter.values.emptiness import emptiness
from interpreter.values.scalars import CHARS, Char, Integer
from interpreter.values.tables import Hashtable, OrderedDictionary

_PLAIN_LISTS = ("System.Collections.ArrayList", "System.Collections.Generic.List`1")
_SCALAR_KEYS = frozenset({int, float, bool, Char, *Integer.__subclasses__()})


def get_index(target: Any, index: Any) -> Any:
    kind = type(target)
    if type(index) is int:
        if kind is Array or isinstance(target, Array):
            try:
                return target[index]
            except IndexError:
                pass
        elif kind is Hashtable:
            return target.values.get(index)
        elif kind is str and -len(text := target if target.isascii() else units(target)) <= index < len(text):
            return CHARS[text[index]]
    elif (kind is Hashtable or kind is OrderedDictionary) and type(index) is str:
        return target.values.get(index if target.case_sensitive else index.lower())
    elif kind is Array and isinstance(index, Integer) and 0 <= index < len(target):
        return target[index]
    if isinstance(target, Hashtable) and _class_of_keys(target.net_type) is type(index):
        return target.get(index)
    if isinstance(target, Value) and (found := target.element_at(index)) is not MISSING:
        return found
    if kind is Hashtable and _is_one_key(index):
        return target.get(index)
    is_simple = type(index) is int or type(index) is str
    _refuse_null(target, index)
    indexes = None if is_simple else elements(index)
    if indexes is None:
        found = _get_one(target, index)
        return None if found is MISSING else found
    return _get_slice(target, list(indexes))


def _get_slice(target: Any, several: list[Any]) -> Any:
    if isinstance(target, (Array, str)) and set(map(type, several)) == {int} and not _is_strict():
        if isinstance(target, Array):
            size = len(target)
            return Array([target[position] for position in several if -size <= position < size])
        size = len(text := units(target))
        return Array([CHARS[text[position]] for position in several if -size <= position < size])
    return _get_several(target, several, padded=False)


def get_range(target: Any, first: Any, last: Any) -> Any:
    """`$target[first..last]`"""
    is_text = type(target) is str and target.isascii()
    if type(first) is type(last) is int and (is_text or isinstance(target, Array)):
        size = len(target)
        if 0 <= first <= last < size or -size <= first <= last < 0:
            part = target[first : last + 1 or None]
            return Array(map(CHARS.__getitem__, part) if is_text else part)
    return get_index(target, Array(to_be_held(range_items(first, last))))


def index_emptiness(target: Any, index: Any) -> Any:
    """For a null that `get_index` gave: NOTHING if it stands for no output, as it does for what has no elements."""
    if isinstance(target, Hashtable):
        return emptiness(target, index)
    return None if isinstance(target, (Array, str)) or _indexer(target, "get_item") else NOTHING


def get_listed(target: Any, indexes: Array) -> Any:
    """`$target[a, b]`, with the commas written there. Only an array then leaves out what it lacks."""
    if target is None or type_of(target).element:
        return get_index(target, indexes)
    return _get_several(target, list(indexes), padded=True)


def _get_several(target: Any, several: list[Any], *, padded: bool) -> Any:
    if _takes_coordinates(target, "get_item", len(several)):
        if any(elements(each) is not None for each in several):
            return Array([get_index(target, each) for each in several])
        found = _call_getter(target, _coordinates(target, several))
        return None if found is MISSING else found
    if not isinstance(target, (Array, Hashtable, str)) and _indexer(target, "get_item") is None:
        return None
    picked = [_get_one(target, each) for each in several]
    return Array([None if found is MISSING else found for found in picked if padded or found is not MISSING])


def set_index(target: Any, index: Any, value: Any) -> None:
    kind = type(target)
    if (type(index) is str and (kind is Hashtable or kind is OrderedDictionary)) or (
        kind is Hashtable and _is_one_key(index)
    ):
        return target.put(index, value)  # type: ignore[no-any-return]
    if type(index) is int and isinstance(target, Array) and 0 <= index < len(target):
        element = target.net_type.element or _element_of_list(target.net_type)
        if element is None:
            return _set_element(target, index, value)
        return target.put(index, value if element.python is type(value) else converter(element)(value))
    if isinstance(target, Hashtable) and _class_of_keys(target.net_type) is type(index):
        wanted = target.net_type.arguments[1]
        return target.put(index, value if wanted.python is type(value) else converter(wanted)(value))
    if isinstance(target, Value) and target.put_element(index, value):
        return None
    _refuse_null(target, index)
    indexes = elements(index)
    if indexes is not None:
        several = list(indexes)
        if _takes_coordinates(target, "set_item", len(several) + 1):
            return _call_setter(target, [*_coordinates(target, several), value])
        if isinstance(target, Array):
            message = f"Array assignment to [{_show(several)}] failed because assignment to slices is not supported."
            raise runtime_error(message, "ArraySliceAssignmentFailed")
        raise _cannot_index(target)
    if type_of(target).rank > 1:
        _coordinates(target, [index])
    if isinstance(target, Array):
        return _set_element(target, to_int(index), value)
    if kind is OrderedDictionary and type(index) is int:
        if not 0 <= index < len(target):
            raise _out_of_range(target)
        index = target.key_at(index)
    if isinstance(target, Hashtable):
        if target.net_type.arguments:
            key_type, value_type = target.net_type.arguments
            return target.put(converter(key_type)(index), converter(value_type)(value))
        if kind is OrderedDictionary or _indexer(target, "set_item") is None:
            return target.put(index, value)
    return _call_setter(target, [index, value])


def set_to_nothing(target: Any, index: Any) -> None:
    """`$target[index] = <a command with no output>`"""
    if (type(target) is Hashtable and type(index) in (str, int)) or (
        type(target) is OrderedDictionary and type(index) is str
    ):
        target.put_nothing(index)
    else:
        set_index(target, index, None)


def get_by_key(target: Any, key: Any) -> Any:
    """`$target[[object]$key]`, which is how an ordered dictionary is told that a number is no position."""
    return target.get(key) if type(target) is OrderedDictionary and type(key) is int else get_index(target, key)


def set_by_key(target: Any, key: Any, value: Any) -> None:
    if type(target) is OrderedDictionary and type(key) is int:
        target.put(key, value)
    else:
        set_index(target, key, value)


@lru_cache(maxsize=256)
def _class_of_keys(net_type: NetType) -> type | None:
    """For a generic dictionary that takes strings or Int32s for its keys, as they are."""
    kind = net_type.arguments[0].python if len(net_type.arguments) == 2 else None
    return kind if kind is str or kind is int else None


def _is_one_key(index: Any) -> bool:
    return type(index) in _SCALAR_KEYS or (isinstance(index, Frozen) and index.elements() is None)


def _refuse_null(target: Any, index: Any) -> None:
    if target is None:
        raise runtime_error("Cannot index into a null array.", "NullArray")
    if index is None:
        raise runtime_error("Index operation failed; the array index evaluated to null.", "NullArrayIndex")


def _get_one(target: Any, index: Any) -> Any:
    """MISSING for a position that is out of range, which a slice leaves out."""
    if isinstance(target, Hashtable):
        return _look_up(target, index)
    if isinstance(target, str):
        found = _at(target, target if target.isascii() else units(target), index)
        return found if found is MISSING else CHARS[found]
    if type_of(target).rank > 1:
        _coordinates(target, [index])
    if isinstance(target, Array) and not (isinstance(index, str) and _has_named_items(target)):
        return _at(target, target, index)
    if _indexer(target, "get_item") is not None:
        return _call_getter(target, [index])
    if try_convert(index, core.INT32) in (0, -1):
        return target
    if _is_strict():
        raise _cannot_index(target)
    return MISSING


def _at(target: Any, items: Sequence[Any], index: Any) -> Any:
    position = try_convert(index, core.INT32) if isinstance(index, str) and not _is_strict() else to_int(index or 0)
    if position is not MISSING and -len(items) <= position < len(items):
        return items[position]
    if _is_strict():
        raise _out_of_range(target)
    return MISSING


def _look_up(table: Hashtable, key: Any) -> Any:
    kind = type(table)
    if kind is OrderedDictionary and type(key) is int:
        return MISSING if _at(table, table.order(), key) is MISSING else table.value_at(key)
    if table.net_type.arguments:
        return table.get(converter(table.net_type.arguments[0])(key), MISSING)
    if kind is Hashtable or kind is OrderedDictionary or _indexer(table, "get_item") is None:
        return table.get(key)
    found = _call_getter(table, [key])
    return None if found is MISSING else found


def _set_element(items: Array, position: int, value: Any) -> None:
    net_type = items.net_type
    if not -len(items) <= position < len(items):
        raise _out_of_range(items)
    position %= len(items)
    if net_type.element or net_type.arguments:
        value = converter(net_type.element or net_type.arguments[0])(value)
    if net_type.element or _element_of_list(net_type):
        items.put(position, value)
    else:
        _call_setter(items, [position, value])


@lru_cache(maxsize=256)
def _element_of_list(net_type: NetType) -> NetType | None:
    """For a list whose indexer does no more than store."""
    return (*net_type.arguments, core.OBJECT)[0] if (net_type.definition or net_type).name in _PLAIN_LISTS else None


# A type's own indexer


def _indexer(target: Any, key: str) -> Method | None:
    return type_of(target).instance.methods.get(key)


def _has_named_items(target: Array) -> bool:
    method = None if target.net_type.element else _indexer(target, "get_item")
    return method is not None and any(overload.slots[0].type is not core.INT32 for overload in method.overloads.all)


def _takes_coordinates(target: Any, key: str, count: int) -> bool:
    """Whether `[1, 2]` is one index of several parts, and not a slice."""
    if type_of(target).rank > 1:
        return True
    method = None if isinstance(target, (Array, Hashtable, str)) else _indexer(target, key)
    least = 2 if key == "get_item" else 3
    return method is not None and count >= least and any(len(each.slots) == count for each in method.overloads.all)


def _coordinates(target: Any, indexes: list[Any]) -> list[Any]:
    rank = type_of(target).rank
    if rank > 1 and len(indexes) != rank:
        message = f"You cannot index into a {rank} dimensional array with index [{_show(indexes)}]."
        raise runtime_error(message, "NeedMultidimensionalIndex")
    return [Array(indexes)] if rank > 1 else indexes


def _call_getter(target: Any, indexes: list[Any]) -> Any:
    method = type_of(target).instance.methods["get_item"]
    if type(indexes[0]) is int and indexes[0] < 0 and len(indexes) == 1 and not isinstance(target, Hashtable):
        properties = type_of(target).instance.properties
        count = properties.get("count") or properties.get("length")
        indexes = [indexes[0] + count.get(target)] if count else indexes
    try:
        return method.overloads.call((target,), indexes)
    except PSError as error:
        # Outside strict mode PowerShell takes any complaint of an indexer to mean that there is no such item.
        if error.fatal:
            raise
        if _is_strict():
            cause = error.record.exception.inner or error.record.exception
            raise PSError(ErrorRecord(cause, cause.net_type.name, "OperationStopped")) from None
        return MISSING


def _call_setter(target: Any, arguments: list[Any]) -> None:
    method = _indexer(target, "set_item")
    if method is None:
        raise _cannot_index(target)
    overload, converted = method.overloads.choose(arguments)
    overload.function(target, *converted)


def _is_strict() -> bool:
    session = ambient.current()
    return session is not None and session.scope.strict_version() >= 3


def _show(indexes: list[Any]) -> str:
    return ",".join(map(to_str, indexes))


def _cannot_index(target: Any) -> PSError:
    return runtime_error(f'Unable to index into an object of type "{type_of(target)}".', "CannotIndex")


def _out_of_range(target: Any) -> PSError:
    if isinstance(target, str) or target.net_type.element is not None:
        name, message = "IndexOutOfRangeException", "Index was outside the bounds of the array."
    else:
        name = "ArgumentOutOfRangeException"
        message = (
            "Index was out of range. Must be non-negative and less than the size of the collection. (Parameter 'index')"
        )
    return net_error(f"System.{name}", message, category="OperationStopped")
