"""What counts as true."""

from __future__ import annotations

from decimal import Decimal
from typing import Any

from interpreter.values.arrays import Array
from interpreter.values.base import Sentinel
from interpreter.values.enums import EnumValue
from interpreter.values.scalars import Char, Switch


def to_bool(value: Any) -> bool:
    if value is True or value is False:
        return value
    kind = type(value)
    if kind is str or kind is int or value is None:
        return bool(value)
    if isinstance(value, Array):
        if len(value) != 1:
            return len(value) > 1
        [item] = value
        return len(item) > 0 if isinstance(item, Array) else type(item) is Char or to_bool(item)
    if kind is EnumValue:
        return bool(value.number)
    if kind is Char:
        return bool(value != "\0")
    return bool(value) if isinstance(value, _SCALARS) else True


_SCALARS = (int, float, str, Decimal, Switch, Sentinel)
