"""`[Type]::Method[T](arguments)`, for the methods whose type argument cannot be told from their arguments."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from interpreter.dotnet.types import NetType, type_of
from interpreter.errors import net_error, unsupported
from interpreter.members import call_static
from interpreter.values.arrays import Array
from interpreter.values.base import each

_TAKE_THE_TYPE_FIRST = ("System.Enum", "System.Activator")
"""Each of their generic methods has a twin that takes the type as its first argument."""


def _empty(element: NetType) -> Array:
    return Array.of(element, ())


def _of_type(element: NetType, source: Any) -> Array:
    return Array.of(element, (item for item in each(source) if item is not None and type_of(item).is_a(element)))


def _cast(element: NetType, source: Any) -> Array:
    items = list(each(source))
    for item in items:
        if item is not None and not type_of(item).is_a(element):
            message = f"Unable to cast object of type '{type_of(item)}' to type '{element}'."
            raise net_error("System.InvalidCastException", message)
    return Array.of(element, items)


_METHODS: dict[tuple[str, str, int], Callable[..., Any]] = {
    ("System.Array", "empty", 0): _empty,
    ("System.Linq.Enumerable", "empty", 0): _empty,
    ("System.Linq.Enumerable", "oftype", 1): _of_type,
    ("System.Linq.Enumerable", "cast", 1): _cast,
}


def call_generic(target: Any, name: str, types: Sequence[NetType], arguments: Sequence[Any]) -> Any:
    owner = target.name if isinstance(target, NetType) and len(types) == 1 else ""
    if method := _METHODS.get((owner, name.lower(), len(arguments))):
        return method(types[0], *arguments)
    if owner in _TAKE_THE_TYPE_FIRST:
        return call_static(target, name, (*types, *arguments))
    raise unsupported(f"type arguments on the method '{name}'", "Leave them out: they follow from its arguments.")
