"""Func, Action and their kin: a script block or a method, with the types that it takes and gives."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from interpreter.conversion import convert, to_bool
from interpreter.dotnet import core
from interpreter.dotnet.collections.common import Family, bad_argument, required
from interpreter.dotnet.types import NetType, define_type, type_of
from interpreter.members import call_method
from interpreter.scriptblock import ScriptBlock
from interpreter.values.base import MISSING, NOTHING, Tracked


class Delegate(Tracked):
    saved = ("net_type", "body")

    def __init__(self, net_type: NetType, body: Any) -> None:
        self.net_type = net_type
        self.body = body


DELEGATE = define_type("System.Delegate", Delegate)
DELEGATE.lacks("HasSingleTarget Method Target")
_FIXED_RESULTS = {"Action": core.VOID, "Comparison": core.INT32, "Predicate": core.BOOLEAN}
_NAMES = [
    "Action",
    "Comparison`1",
    "Converter`2",
    "Predicate`1",
    *(f"Action`{count}" for count in range(1, 5)),
    *(f"Func`{count}" for count in range(1, 6)),
]


@Family(*(define_type(f"System.{name}", base=DELEGATE) for name in _NAMES)).conversion
def to_delegate(net_type: NetType, value: Any) -> Any:
    return Delegate(net_type, value) if is_function(value) else MISSING


def is_function(value: Any) -> bool:
    if isinstance(value, (ScriptBlock, Delegate)):
        return True
    return value is not None and type_of(value).name == "System.Management.Automation.PSMethod"


def result_type(function: Any) -> NetType:
    if not isinstance(function, Delegate):
        return core.OBJECT
    return _FIXED_RESULTS.get(function.net_type.short_name.partition("`")[0]) or function.net_type.arguments[-1]


def as_function(value: Any) -> Callable[..., Any]:
    """An argument that stands for a delegate, to call from Python."""
    if not is_function(required(value, "function")):
        raise bad_argument(value, "System.Delegate")
    if isinstance(value, Delegate):
        body, result = as_function(value.body), result_type(value)
        return body if result is core.VOID else lambda *arguments: convert(body(*arguments), result)

    def call(*arguments: Any) -> Any:
        result = (
            value.evaluate(*arguments) if isinstance(value, ScriptBlock) else call_method(value, "Invoke", arguments)
        )
        return None if result is NOTHING else result

    return call


def as_predicate(value: Any) -> Callable[[Any], bool]:
    function = as_function(value)
    return lambda item: to_bool(function(item))


@DELEGATE.method("Invoke", "DynamicInvoke")
def invoke(delegate: Delegate, *arguments: Any) -> Any:
    net_type = delegate.net_type
    types = net_type.arguments * 2 if net_type.short_name == "Comparison`1" else net_type.arguments
    result = as_function(delegate)(*map(convert, arguments, types))
    return NOTHING if result_type(delegate) is core.VOID else result
