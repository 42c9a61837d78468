"""System.Object: the members that every value has."""

from __future__ import annotations

import struct
import zlib
from typing import Any

from interpreter.conversion.numbers import numeric_value, wrap
from interpreter.dotnet.core import INT32, OBJECT
from interpreter.dotnet.types import NetType, type_of
from interpreter.operators.comparison import net_equals, same_value
from interpreter.values.base import Frozen, Tracked, Value
from interpreter.values.scalars import Char


class PlainObject(Tracked, tag="System.Object"):
    """`New-Object Object`, which scripts fill with Add-Member."""

    saved = ()
    net_type = OBJECT


@OBJECT.constructor
def new(_: NetType) -> PlainObject:
    return PlainObject()


@OBJECT.method("ToString")
def to_string(value: Any) -> str:
    return value.to_string() if isinstance(value, Value) else str(value)


@OBJECT.method("GetType")
def get_type(value: Any) -> NetType:
    return type_of(value)


@OBJECT.method("Equals")
def equals(value: Any, obj: Any) -> bool:
    return same_value(value, obj)


@OBJECT.method("GetHashCode")
def hash_code(value: Any) -> int:
    number = numeric_value(value)
    if isinstance(number, float):
        number = struct.unpack("q", struct.pack("d", number or 0.0))[0]
    if type(value) is Char:
        number |= number << 16
    elif isinstance(value, str):
        number = zlib.crc32(value.encode("utf-8", "surrogatepass"))
    elif not isinstance(number, int):
        number = id(value) >> 4 if isinstance(value, Value) and not isinstance(value, Frozen) else hash(value)
    return int(number if type(value) is int else wrap(number ^ number >> 32, INT32))


@OBJECT.method("Equals", static=True)
def both_equal(left: Any, right: Any) -> bool:
    return net_equals(left, right)


@OBJECT.method("ReferenceEquals", static=True)
def reference_equals(left: Any, right: Any) -> bool:
    if left is None or right is None:
        return left is right
    return not type_of(left).is_value_type and (left is right or (type(left) is str and left == right))
