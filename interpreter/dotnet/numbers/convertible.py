"""IConvertible: `(5).ToInt64($null)` is `[Convert]::ToInt64(5, $null)`."""

from __future__ import annotations

from typing import Annotated, Any

from interpreter.conversion.numbers import LIMITS
from interpreter.dotnet import core
from interpreter.dotnet.types import NetType

TARGETS = (*LIMITS, core.SINGLE, core.DOUBLE, core.DECIMAL, core.BOOLEAN, core.CHAR)


def in_any_culture(value: Any, provider: Annotated[Any, core.FORMAT_PROVIDER] = None) -> str:
    """The ToString of a type that has no formats."""
    return str(value)


def declare_convertible(net_type: NetType) -> None:
    net_type.method("GetTypeCode")(_type_code)
    for target in TARGETS:
        _declare_method(net_type, target)


def _declare_method(net_type: NetType, target: NetType) -> None:
    @net_type.method(f"To{target.short_name}")
    def to_target(value: Any, provider: Any) -> Any:
        from interpreter.dotnet.numbers.convert import change

        return change(value, target, provider)


def _type_code(value: Any) -> Any:
    from interpreter.dotnet.numbers.convert import type_code

    return type_code(value)
