"""BitArray."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable
from typing import Any

from interpreter.dotnet import core
from interpreter.dotnet.collections import common
from interpreter.dotnet.collections.enumerators import ListEnumerator
from interpreter.dotnet.types import NetType, define_type
from interpreter.values.arrays import Array
from interpreter.values.base import Tracked

_BITS_IN = {core.BYTE: 8, core.INT32: 32}


class BitArray(Tracked):
    saved = ("bits",)

    def __init__(self, bits: Iterable[int]) -> None:
        self.bits = bytearray(bits)
        """One byte for each."""

    def elements(self) -> list[bool]:
        return list(map(bool, self.bits))

    def replace(self, bits: Iterable[int]) -> BitArray:
        self.bits = bytearray(bits)
        self.touch()
        return self


BIT_ARRAY = define_type("System.Collections.BitArray", BitArray, interfaces=(core.ICOLLECTION,))
BIT_ARRAY.prop("Length", "Count")(lambda array: len(array.bits))
BIT_ARRAY.prop("SyncRoot")(common.itself)
common.Family(BIT_ARRAY).flags(IsSynchronized=False, IsReadOnly=False)
BIT_ARRAY.method("Clone")(lambda array: BitArray(array.bits))
BIT_ARRAY.method("GetEnumerator")(lambda array: ListEnumerator(array.elements()))
BIT_ARRAY.method("HasAllSet")(lambda array: all(array.bits))
BIT_ARRAY.method("HasAnySet")(lambda array: any(array.bits))
BIT_ARRAY.method("Not")(lambda array: array.replace(not bit for bit in array.bits))


def _counted(count: int) -> int:
    if count < 0:
        raise common.out_of_range("Non-negative number required.", "length")
    return count


@BIT_ARRAY.constructor
def of_length(_: NetType, length: int, default_value: bool = False) -> BitArray:
    return BitArray(bytes([default_value]) * _counted(length))


@BIT_ARRAY.constructor
def of_values(_: NetType, values: Any) -> BitArray:
    """From bytes or integers, the lowest bit first, or from Booleans."""
    items = common.items_of(values, "values")
    if all(type(item) is bool for item in items):
        return BitArray(items)
    if values.net_type.element not in _BITS_IN:
        raise common.bad_argument(values, "System.Byte[]", ". Cast it to [byte[]], [int[]] or [bool[]].")
    return BitArray(item >> shift & 1 for item in items for shift in range(_BITS_IN[values.net_type.element]))


@BIT_ARRAY.setter("Length")
def set_length(array: BitArray, length: int) -> None:
    array.replace(array.bits[: _counted(length)].ljust(length, b"\0"))


@BIT_ARRAY.method("Get", "get_Item")
def get(array: BitArray, index: int) -> bool:
    return bool(array.bits[common.check_index(index, len(array.bits))])


@BIT_ARRAY.method("Set", "set_Item")
def put(array: BitArray, index: int, value: bool) -> None:
    array.bits[common.check_index(index, len(array.bits))] = value
    array.touch()


@BIT_ARRAY.method("SetAll")
def set_all(array: BitArray, value: bool) -> None:
    array.replace([value] * len(array.bits))


def _combining(operation: Callable[[int, int], int]) -> Callable[[BitArray, BitArray], BitArray]:
    def combine(array: BitArray, value: BitArray) -> BitArray:
        if len(common.required(value, "value").bits) != len(array.bits):
            raise common.invalid_argument("Array lengths must be the same.")
        return array.replace(map(operation, array.bits, value.bits))

    return combine


for _name, _operation in {"And": operator.and_, "Or": operator.or_, "Xor": operator.xor}.items():
    BIT_ARRAY.method(_name)(_combining(_operation))


@BIT_ARRAY.method("LeftShift")
def left_shift(array: BitArray, count: int) -> BitArray:
    size = len(array.bits)
    return array.replace((bytes(min(_counted(count), size)) + array.bits)[:size])


@BIT_ARRAY.method("RightShift")
def right_shift(array: BitArray, count: int) -> BitArray:
    return array.replace(array.bits[_counted(count) :].ljust(len(array.bits), b"\0"))


@BIT_ARRAY.method("CopyTo")
def copy_to(bits: BitArray, array: Array, index: int) -> None:
    size = _BITS_IN.get(common.element_type(common.required(array, "array").net_type))
    if size is None:
        return common.copy_into(bits.elements(), array, index)
    words = (bits.bits[start : start + size] for start in range(0, len(bits.bits), size))
    numbers = [sum(bit << shift for shift, bit in enumerate(word)) for word in words]
    return common.copy_into([number - (number >> 31 << 32) for number in numbers], array, index)
