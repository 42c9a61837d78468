"""A method call as it is written, which remembers the functions that it has reached.

Compiled code calls `site.call(target, *arguments)`. That begins as the general search. Each set of types that the
search meets again gets a function put in front of it, which tests for those types and calls their overload at once.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from interpreter import members
from interpreter.dotnet.overloads import has_one_type
from interpreter.dotnet.types import NetType, type_of
from interpreter.errors import PSError
from interpreter.tailoring import tailor
from interpreter.values.base import NOTHING, Value
from interpreter.values.objects import PSObject
from interpreter.values.scalars import DecoratedString, SpelledDouble, SpelledInt

if TYPE_CHECKING:
    from interpreter.dotnet.types import Method

_MAY_HAVE_OWN_METHODS = (PSObject, DecoratedString, SpelledInt, SpelledDouble, type(None))
_LEARNING = range(3, 12)
"""The searches that a site learns from. Before them it may never repay that, and after them it meets too many types."""

_WAY = """
def call(target, {parameters}):
    if not ({tests}):
        return otherwise(target, {parameters})
    try:
        {conversions}
    except PSError:
        return search(target, {parameters})
    try:
        result = function({given})
    except PSError as error:
        raise overloads.failure(function, error, {count}) from None
    return {result}
"""


class _Site(ABC):
    __slots__ = ("_searches", "call", "key", "name")

    def __init__(self, name: str) -> None:
        self.name = name
        self.key = name.lower()
        self.call: Callable[..., Any] = self._search
        self._searches = 0

    @abstractmethod
    def _search(self, target: Any, *arguments: Any) -> Any:
        """Make the call by the general rule, and perhaps learn from it."""

    def _learn(self, method: Method, arguments: Sequence[Any], tests: list[str], names: dict[str, Any]) -> None:
        """`tests` are those of the target, and `names` what they use."""
        choice = method.overloads.settled(arguments)
        if choice is None:
            return
        parameters = [f"a{place}" for place in range(len(arguments))]
        for parameter, argument in zip(parameters, arguments, strict=True):
            tests += _tests_of(parameter, argument, names, by_class=choice.by_class)
        given, conversions = parameters.copy(), []
        for place, convert in choice.conversions:
            parameter = parameters[place]
            given[place], names[f"convert_{parameter}"] = f"converted_{parameter}", convert
            conversions.append(f"converted_{parameter} = convert_{parameter}({parameter})")
        definition = _WAY.format(
            parameters=", ".join(parameters),
            tests=" and ".join(tests) or True,
            conversions="; ".join(conversions) or "pass",
            given=", ".join(["target"] * method.receiver + given),
            count=len(arguments),
            result="NOTHING" if choice.void else "result",
        )
        names |= {"function": choice.function, "overloads": method.overloads, "PSError": PSError, "NOTHING": NOTHING}
        self.call = tailor(definition, names | {"otherwise": self.call, "search": self._search})


def _tests_of(name: str, value: Any, names: dict[str, Any], *, by_class: bool = False) -> list[str]:
    """That what has this name is of the value's type."""
    names[f"class_of_{name}"] = type(value)
    tests = [f"type({name}) is class_of_{name}"]
    if not by_class and isinstance(value, Value) and not has_one_type(type(value)):
        names[f"type_of_{name}"] = value.net_type
        tests.append(f"{name}.net_type is type_of_{name}")
    return tests


class MethodSite(_Site):
    __slots__ = ()

    def _search(self, target: Any, *arguments: Any) -> Any:
        result = members.call(target, self.key, self.name, arguments)
        self._searches += 1
        if self._searches in _LEARNING and type(target) not in _MAY_HAVE_OWN_METHODS:
            added = getattr(target, "extended", None)
            if not (added and added.computed) and (method := type_of(target).instance.methods.get(self.key)):
                names: dict[str, Any] = {}
                tests = _tests_of("target", target, names)
                tests += ["not (target.extended and target.extended.computed)"] * isinstance(target, Value)
                self._learn(method, arguments, tests, names)
        return result


class StaticSite(_Site):
    """`[Type]::Name(...)`. The target is the same type each time."""

    __slots__ = ()

    def _search(self, target: NetType, *arguments: Any) -> Any:
        result = members.call_static(target, self.name, arguments)
        self._searches += 1
        if self._searches in _LEARNING:
            method = target.static.methods.get(self.key)
            if method or self.key == "new":
                self._learn(method or members.constructors_of(target), arguments, [], {})
        return result
