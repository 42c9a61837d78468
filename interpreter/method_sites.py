"""A method call as it is written, which remembers the function that it reached last.

While the target and the arguments keep their types, the call skips the search for the member and for the
overload. There is a method for each small count of arguments, since packing them would cost as much again.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from interpreter import members
from interpreter.dotnet.types import TYPES_BY_CLASS
from interpreter.errors import PSError
from interpreter.values.base import NOTHING, Value
from interpreter.values.objects import PSObject
from interpreter.values.scalars import DecoratedString, SpelledDouble, SpelledInt

_MAY_HAVE_OWN_METHODS = (PSObject, DecoratedString, SpelledInt, SpelledDouble, type(None))


class MethodSite:
    __slots__ = ("_direct", "key", "name")

    def __init__(self, name: str) -> None:
        self.name = name
        self.key = name.lower()
        self._direct: tuple[Any, ...] = (None,) * 7
        """The target's class and .NET type, the arguments' classes, the function, whether it is void, its overloads."""

    def call0(self, target: Any) -> Any:
        kind, net_type, _, _, function, void, overloads = self._direct
        if type(target) is not kind or (net_type and (target.net_type is not net_type or target.extended)):
            return self.call(target, ())
        try:
            result = function(target)
        except PSError as error:
            raise overloads.failure(function, error, 0) from None
        return NOTHING if void else result

    def call1(self, target: Any, a: Any) -> Any:
        kind, net_type, first, _, function, void, overloads = self._direct
        if type(target) is not kind or (net_type and (target.net_type is not net_type or target.extended)):
            return self.call(target, (a,))
        if type(a) is not first:
            return overloads.call((target,), (a,))
        try:
            result = function(target, a)
        except PSError as error:
            raise overloads.failure(function, error, 1) from None
        return NOTHING if void else result

    def call2(self, target: Any, a: Any, b: Any) -> Any:
        kind, net_type, first, second, function, void, overloads = self._direct
        if type(target) is not kind or (net_type and (target.net_type is not net_type or target.extended)):
            return self.call(target, (a, b))
        if type(a) is not first or type(b) is not second:
            return overloads.call((target,), (a, b))
        try:
            result = function(target, a, b)
        except PSError as error:
            raise overloads.failure(function, error, 2) from None
        return NOTHING if void else result

    def call(self, target: Any, arguments: Sequence[Any]) -> Any:
        result = members.call(target, self.key, self.name, arguments)
        kind = type(target)
        if len(arguments) <= 2 and kind not in _MAY_HAVE_OWN_METHODS and not getattr(target, "extended", None):
            net_type = target.net_type if isinstance(target, Value) else None
            if method := (net_type or TYPES_BY_CLASS[kind]).instance.methods.get(self.key):
                classes = tuple(map(type, arguments))
                function, converters, void = method.overloads.known.get(classes, (None, None, None))
                is_direct = function is not None and not converters
                first, second, *_ = (*(classes if is_direct else ()), None, None)
                if is_direct or arguments:
                    self._direct = kind, net_type, first, second, function, void, method.overloads
        return result
