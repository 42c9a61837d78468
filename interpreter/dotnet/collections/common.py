"""What the collection types share: their errors, their element types, and declaring a member on several."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from itertools import takewhile
from typing import Any, TypeVar

from interpreter.conversion import convert, to_str, try_convert
from interpreter.dotnet import core
from interpreter.dotnet.types import NetType
from interpreter.errors import AUTOMATION, PSError, net_error
from interpreter.members import construct
from interpreter.operators.comparison import net_equals
from interpreter.values.arrays import Array
from interpreter.values.base import MISSING, elements
from interpreter.values.objects import PSObject
from interpreter.values.tables import Hashtable

F = TypeVar("F", bound=Callable[..., Any])

GENERIC = "System.Collections.Generic"
CONCURRENT = "System.Collections.Concurrent"
_SIZED = ("ArrayList", "List`1", "Queue", "Queue`1", "Stack", "Stack`1", "HashSet`1", "Hashtable")
"""These can be made with a capacity. To the others, a text would be an element."""


class Family:
    """Types that have members in common, though not by inheritance."""

    def __init__(self, *types: NetType) -> None:
        self.types = types

    def prop(self, *names: str, hidden: bool = False) -> Callable[[F], F]:
        return self._on_each(lambda net_type: net_type.prop(*names, hidden=hidden))

    def method(self, *names: str, static: bool = False) -> Callable[[F], F]:
        return self._on_each(lambda net_type: net_type.method(*names, static=static))

    def constructor(self, function: F) -> F:
        return self._on_each(lambda net_type: net_type.constructor)(function)

    def conversion(self, function: F) -> F:
        return self._on_each(lambda net_type: net_type.conversion)(function)

    def flags(self, **values: bool) -> None:
        for name, value in values.items():
            self.prop(name)(_always(value))

    def _on_each(self, decorator_of: Callable[[NetType], Callable[[Any], Any]]) -> Callable[[F], F]:
        def declare(function: F) -> F:
            for net_type in self.types:
                decorator_of(net_type)(function)
            return function

        return declare


def _always(value: Any) -> Callable[[Any], Any]:
    return lambda _: value


def itself(value: Any) -> Any:
    return value


def element_type(net_type: NetType, position: int = 0) -> NetType:
    """The type of what a collection holds. A dictionary has its keys' at 0 and its values' at 1."""
    if net_type.arguments:
        return net_type.arguments[position]
    return net_type.element or (core.STRING if net_type.name.endswith(".StringCollection") else core.OBJECT)


def fit(net_type: NetType, value: Any, position: int = 0) -> Any:
    """A method's argument as an element of the collection."""
    wanted = net_type.arguments[position] if net_type.arguments else element_type(net_type)
    if wanted is core.OBJECT or wanted.python is type(value):
        return value
    try:
        return convert(value, wanted)
    except PSError as error:
        if error.fatal:
            raise
        cause = error.record.exception
        raise bad_argument(value, str(wanted), f': "{cause.message}"') from None


def bad_argument(value: Any, wanted: str, cause: str = ".") -> PSError:
    message = f'Cannot convert the argument with value "{to_str(value)}" to type "{wanted}"{cause}'
    return net_error(f"{AUTOMATION}.MethodException", message, "MethodArgumentConversionInvalidCastArgument")


def default_of(net_type: NetType) -> Any:
    """What a new array of this type is filled with."""
    if not net_type.is_value_type or net_type.definition is core.NULLABLE:
        return None
    zero = try_convert(0, net_type)
    return construct(net_type) if zero is MISSING else zero


def is_capacity(net_type: NetType, value: Any) -> bool:
    """Whether a constructor's argument is a size. It is checked, and then means nothing here."""
    if type(value) is int and value >= 0:
        return True
    is_text = type(value) is str and net_type.short_name in _SIZED and element_type(net_type) is not core.CHAR
    if not (is_text or isinstance(value, int | float)):
        return False
    if (size := try_convert(value, core.INT32)) is MISSING:
        raise bad_argument(value, "System.Int32")
    if size < 0:
        raise out_of_range("Non-negative number required.", "capacity")
    return True


def items_of(value: Any, parameter: str = "collection") -> list[Any]:
    """The elements of an argument that must be a collection."""
    if isinstance(value, Hashtable):
        from interpreter.dotnet.collections.pairs import entries_of

        return entries_of(value)
    items = elements(required(value, parameter))
    if items is None:
        raise bad_argument(value, "System.Collections.IEnumerable")
    return list(items)


def fit_all(net_type: NetType, value: Any) -> list[Any]:
    """The elements of an argument that must be a collection, as elements of `net_type`."""
    if isinstance(value, str) and element_type(net_type) is core.CHAR:
        return list(convert(value, core.CHAR.array()))
    items = items_of(value)
    return items if element_type(net_type) is core.OBJECT else [fit(net_type, item) for item in items]


def cast_all(net_type: NetType, value: Any) -> list[Any]:
    """The elements that a cast to `net_type` gives. A single value counts as a collection of one."""
    wanted, items = element_type(net_type), elements(value)
    return [convert(item, wanted) for item in ((value,) if items is None else items)]


def to_array(net_type: NetType, items: Iterable[Any]) -> Array:
    return Array.of(element_type(net_type), items)


def copy_into(items: list[Any], array: Array, index: int) -> None:
    if index < 0 or index + len(items) > len(required(array, "destinationArray")):
        raise invalid_argument(
            "Destination array was not long enough. Check the destination index, length, and the array's lower bounds."
        )
    array[index : index + len(items)] = [fit(array.net_type, item) for item in items]


def position_of(items: Iterable[Any], wanted: Any, start: int = 0, stop: int | None = None) -> int:
    """The first index of an element that `Equals` the one wanted, or -1."""
    candidates, index = items if isinstance(items, list) else list(items), start - 1
    stop = len(candidates) if stop is None else stop
    if type(wanted) not in (str, int, PSObject):
        places = takewhile(lambda place: place < len(candidates), range(start, stop))  # Equals may be a script.
        return next((place for place in places if net_equals(candidates[place], wanted)), -1)
    # Python's own search is far quicker, and for these types finds no fewer matches than .NET's.
    try:
        while not net_equals(candidates[index := candidates.index(wanted, index + 1, stop)], wanted):
            pass
    except ValueError:
        return -1
    return index


def place_near(items: list[Any], item: Any, guess: int) -> int:
    """The index of an item that is there once. Loops tend to ask for one just before the last, or after it."""
    try:
        return items.index(item, max(guess - 2, 0))
    except ValueError:
        return items.index(item)


def required(value: Any, parameter: str) -> Any:
    if value is None:
        message = f"Value cannot be null. (Parameter '{parameter}')"
        raise net_error("System.ArgumentNullException", message, ParamName=parameter)
    return value


def check_index(index: int, count: int) -> int:
    if not 0 <= index < count:
        raise out_of_range("Index was out of range. Must be non-negative and less than the size of the collection.")
    return index


def check_range(index: int, count: int, size: int) -> slice:
    if index < 0 or count < 0:
        raise out_of_range("Non-negative number required.", "index" if index < 0 else "count")
    if index + count > size:
        raise invalid_argument(
            "Offset and length were out of bounds for the array or count is greater than the number of elements "
            "from index to the end of the source collection."
        )
    return slice(index, index + count)


def out_of_range(message: str, parameter: str = "index") -> PSError:
    return net_error("System.ArgumentOutOfRangeException", f"{message} (Parameter '{parameter}')", ParamName=parameter)


def invalid_argument(message: str) -> PSError:
    return net_error("System.ArgumentException", message)


def invalid_operation(message: str) -> PSError:
    return net_error("System.InvalidOperationException", message)
