"""`[ref]`"""

from __future__ import annotations

from typing import Any

from interpreter.dotnet.core import REFERENCE
from interpreter.dotnet.types import NetType
from interpreter.values.objects import Reference

REFERENCE.prop("Value")(Reference.get)


@REFERENCE.setter("Value")
def set_value(reference: Reference, value: Any) -> None:
    reference.set(value)


@REFERENCE.constructor
def new_reference(_: NetType, value: Any) -> Reference:
    return Reference(boxed=value)
