"""System.BitConverter: numbers as little-endian bytes."""

from __future__ import annotations

import struct
from typing import Any

from interpreter.conversion import conversion_cost, convert
from interpreter.dotnet import core
from interpreter.dotnet.numbers.arguments import portion
from interpreter.dotnet.types import NetType, define_type, type_of
from interpreter.values.arrays import Array, byte_array
from interpreter.values.scalars import Char, Int64

BIT_CONVERTER = define_type("System.BitConverter")
BIT_CONVERTER.constant("IsLittleEndian", True)

_LAYOUTS = {
    core.BOOLEAN: "<?",
    core.CHAR: "<H",
    core.INT16: "<h",
    core.UINT16: "<H",
    core.INT32: "<i",
    core.UINT32: "<I",
    core.INT64: "<q",
    core.UINT64: "<Q",
    core.SINGLE: "<f",
    core.DOUBLE: "<d",
}


@BIT_CONVERTER.method("GetBytes", static=True)
def get_bytes(value: Any) -> Array:
    source = None if value is None else type_of(value)
    target = min(_LAYOUTS, key=lambda candidate: conversion_cost(source, candidate))
    value = convert(value, target)
    return byte_array(struct.pack(_LAYOUTS[target], ord(value) if type(value) is Char else value))


def _declare_reader(target: NetType, layout: str) -> None:
    @BIT_CONVERTER.method(f"To{target.short_name}", static=True)
    def read(data: bytes, start: int = 0) -> Any:
        [number] = struct.unpack(layout, portion(data, start, struct.calcsize(layout)))
        return convert(number, target)


for _target, _layout in _LAYOUTS.items():
    _declare_reader(_target, _layout)


@BIT_CONVERTER.method("ToString", static=True)
def to_string(data: bytes, start: int = 0, count: int | None = None) -> str:
    return portion(data, start, count).hex("-").upper()


@BIT_CONVERTER.method("DoubleToInt64Bits", static=True)
def double_to_bits(value: float) -> Int64:
    return Int64(*struct.unpack("<q", struct.pack("<d", value)))


@BIT_CONVERTER.method("Int64BitsToDouble", static=True)
def bits_to_double(bits: Int64) -> float:
    return float(*struct.unpack("<d", struct.pack("<q", bits)))
