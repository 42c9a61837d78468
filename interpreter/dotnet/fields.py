"""Properties that only read and write an attribute."""

from __future__ import annotations

import re
from operator import attrgetter
from typing import Annotated, Any

from interpreter.dotnet.types import NetType


def _attribute(name: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])", "_", name).lower()


def readable(net_type: NetType, names: str) -> None:
    """Declare read-only properties. `StatusCode` is the attribute `status_code`."""
    for name in names.split():
        net_type.prop(name)(attrgetter(_attribute(name)))


def settable(net_type: NetType, **types: NetType) -> None:
    """Declare properties that scripts may also set, each with the type that values are converted to."""
    for name, value_type in types.items():
        readable(net_type, name)
        net_type.setter(name)(_setter(_attribute(name), value_type))


def _setter(attribute: str, value_type: NetType) -> Any:
    def assign(instance: Any, value: Any) -> None:
        setattr(instance, attribute, value)

    assign.__annotations__ = {"value": Annotated[Any, value_type], "return": None}
    return assign
