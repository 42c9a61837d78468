"""A method call as it is written, which remembers the function that it reached last.

While the target and the arguments keep their types, the call skips the search for the member and for the
overload. There is a method for each small count of arguments, since packing them would cost as much again.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from interpreter import members
from interpreter.dotnet.types import TYPES_BY_CLASS, NetType
from interpreter.errors import PSError
from interpreter.values.base import NOTHING, Value
from interpreter.values.objects import PSObject
from interpreter.values.scalars import DecoratedString, SpelledDouble, SpelledInt

if TYPE_CHECKING:
    from interpreter.dotnet.overloads import Overloads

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
        if type(target) is not kind or (
            net_type and (target.net_type is not net_type or (target.extended and target.extended.computed))
        ):
            return self.call(target, ())
        try:
            result = function(target)
        except PSError as error:
            raise overloads.failure(function, error, 0) from None
        return NOTHING if void else result

    def call1(self, target: Any, a: Any) -> Any:
        kind, net_type, first, _, function, void, overloads = self._direct
        if type(target) is not kind or (
            net_type and (target.net_type is not net_type or (target.extended and target.extended.computed))
        ):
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
        if type(target) is not kind or (
            net_type and (target.net_type is not net_type or (target.extended and target.extended.computed))
        ):
            return self.call(target, (a, b))
        if type(a) is not first or type(b) is not second:
            return overloads.call((target,), (a, b))
        try:
            result = function(target, a, b)
        except PSError as error:
            raise overloads.failure(function, error, 2) from None
        return NOTHING if void else result

    def call(self, target: Any, arguments: Sequence[Any]) -> Any:
        kind, net_type, _, _, _, _, overloads = self._direct
        added = getattr(target, "extended", None)
        if type(target) is kind and not (net_type and (target.net_type is not net_type or added)):
            return overloads.call((target,), arguments)
        result = members.call(target, self.key, self.name, arguments)
        kind = type(target)
        if kind not in _MAY_HAVE_OWN_METHODS and not (added and added.computed):
            net_type = target.net_type if isinstance(target, Value) else None
            if method := (net_type or TYPES_BY_CLASS[kind]).instance.methods.get(self.key):
                first, second, function, void = _direct_call(method.overloads, arguments)
                if function or arguments:
                    self._direct = kind, net_type, first, second, function, void, method.overloads
        return result


class StaticSite:
    """`[Type]::Name(...)`. The type is the same each time."""

    __slots__ = ("_direct", "_receiver", "name")

    def __init__(self, name: str) -> None:
        self.name = name
        self._receiver: tuple[NetType, ...] = ()
        self._direct: tuple[Any, ...] = (None,) * 5
        """The arguments' classes, the function, whether it is void, and its overloads."""

    def call1(self, owner: NetType, a: Any) -> Any:
        first, _, function, void, overloads = self._direct
        if type(a) is not first:
            return self.call(owner, (a,))
        try:
            result = function(a)
        except PSError as error:
            raise overloads.failure(function, error, 1) from None
        return NOTHING if void else result

    def call2(self, owner: NetType, a: Any, b: Any) -> Any:
        first, second, function, void, overloads = self._direct
        if type(a) is not first or type(b) is not second:
            return self.call(owner, (a, b))
        try:
            result = function(a, b)
        except PSError as error:
            raise overloads.failure(function, error, 2) from None
        return NOTHING if void else result

    def call(self, owner: NetType, arguments: Sequence[Any]) -> Any:
        if overloads := self._direct[-1]:
            return overloads.call(self._receiver, arguments)
        result = members.call_static(owner, self.name, arguments)
        if method := owner.static.methods.get(self.name.lower()):
            self._direct = *_direct_call(method.overloads, arguments), method.overloads
        elif self.name.lower() == "new":
            self._receiver = (owner,)
            self._direct = None, None, None, None, members.constructors_of(owner).overloads
        return result


def _direct_call(overloads: Overloads, arguments: Sequence[Any]) -> tuple[Any, Any, Any, Any]:
    """The classes of two arguments, the function and whether it is void, if these arguments need no conversion."""
    classes = tuple(map(type, arguments))
    function, conversions, void = overloads.known.get(classes, (None, (), False))
    if function is None or conversions:
        return None, None, None, None
    first, second, *_ = *classes, None, None
    return first, second, function, void
