"""The constructors and instance members of arrays."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from math import prod
from typing import Any

from interpreter.conversion import convert, to_int
from interpreter.dotnet.collections.common import (
    Family,
    copy_into,
    default_of,
    element_type,
    fit,
    invalid_argument,
    itself,
    position_of,
    required,
)
from interpreter.dotnet.collections.enumerators import ListEnumerator
from interpreter.dotnet.collections.searching import alike
from interpreter.dotnet.core import ARRAY
from interpreter.dotnet.types import NetType
from interpreter.errors import AUTOMATION, PSError, net_error
from interpreter.limits import array_length
from interpreter.values.arrays import Array
from interpreter.values.base import MISSING, Tracked, each
from interpreter.values.scalars import Int64


class Grid(Tracked, tag="grid"):
    """An array of several dimensions."""

    saved = ("net_type", "lengths", "cells")

    def __init__(self, net_type: NetType, lengths: list[int], cells: Array) -> None:
        self.net_type = net_type
        self.lengths = lengths
        self.cells = cells
        """Row by row."""

    def elements(self) -> Iterable[Any]:
        return self.cells

    def offset(self, indexes: Sequence[int]) -> int | None:
        """Where in `cells` an element is, or None if it is out of bounds. A negative index counts from the end."""
        offset = 0
        for index, length in zip(indexes, self.lengths, strict=True):
            if not -length <= index < length:
                return None
            offset = offset * length + index % length
        return offset

    def _place_of(self, index: Any) -> int | None:
        """`offset`, for a row and a column that are Int32s within bounds."""
        if type(index) is Array and len(index) == len(self.lengths) == 2:
            (row, column), (height, width) = index, self.lengths
            if type(row) is type(column) is int and 0 <= row < height and 0 <= column < width:
                return row * width + column
        return None

    def element_at(self, index: Any) -> Any:
        place = self._place_of(index)
        return MISSING if place is None else self.cells[place]

    def put_element(self, index: Any, value: Any) -> bool:
        if (place := self._place_of(index)) is not None:
            self.cells.put(place, convert(value, element_type(self.net_type)))
        return place is not None


def cells_of(array: Array | Grid) -> Array:
    return array.cells if isinstance(array, Grid) else array


def require_same_rank(array: Array | Grid, other: Array | Grid) -> None:
    if array.net_type.rank != other.net_type.rank:
        raise net_error("System.RankException", "The specified arrays must have the same number of dimensions.")


def _lengths(array: Array | Grid) -> list[int]:
    return array.lengths if isinstance(array, Grid) else [len(array)]


@ARRAY.constructor
def new_array(net_type: NetType, *lengths: int) -> Any:
    array_length(prod(max(length, 0) for length in lengths))
    if net_type.element and net_type.element.element and len(lengths) > net_type.rank == 1:
        return Array.of(net_type.element, [new_array(net_type.element, *lengths[1:]) for _ in range(lengths[0])])
    if net_type.element is None or len(lengths) != net_type.rank:
        message = f'Cannot find an overload for "new" and the argument count: "{len(lengths)}".'
        raise net_error(f"{AUTOMATION}.MethodException", message, "MethodCountCouldNotFindBest")
    if min(lengths) < 0:
        raise net_error("System.OverflowException", "Arithmetic operation resulted in an overflow.")
    cells = Array.of(net_type.element, [default_of(net_type.element)] * prod(lengths))
    return cells if net_type.rank == 1 else Grid(net_type, list(lengths), cells)


ARRAY.prop("Length")(lambda array: len(array.cells if type(array) is Grid else array))
ARRAY.prop("LongLength")(lambda array: Int64(len(cells_of(array))))
ARRAY.prop("Rank")(lambda array: array.net_type.rank)
ARRAY.prop("SyncRoot")(itself)
Family(ARRAY).flags(IsReadOnly=False, IsFixedSize=True, IsSynchronized=False)
ARRAY.prop("Count")(lambda array: len(cells_of(array)))


def _outside() -> PSError:
    return net_error("System.IndexOutOfRangeException", "Index was outside the bounds of the array.")


def _offset(array: Array | Grid, indexes: Sequence[int]) -> int:
    lengths = _lengths(array)
    if len(indexes) != len(lengths):
        raise invalid_argument(f"The array has {len(lengths)} dimension(s), and {len(indexes)} index(es) were given.")
    if not all(0 <= index < length for index, length in zip(indexes, lengths, strict=True)):
        raise _outside()
    return (array.offset(indexes) or 0) if isinstance(array, Grid) else indexes[0]


@ARRAY.method("GetValue", "Get")
def get_value(array: Any, *indexes: int) -> Any:
    return cells_of(array)[_offset(array, indexes)]


@ARRAY.method("SetValue")
def set_value(array: Any, value: Any, *indexes: int) -> None:
    cells_of(array).put(_offset(array, indexes), fit(array.net_type, value))


@ARRAY.method("Set")
def set_at(array: Any, index: int, value: Any) -> None:
    set_value(array, value, index)


@ARRAY.method("get_Item")
def get_item(array: Any, index: Any) -> Any:
    indexes = list(map(to_int, each(index)))
    if isinstance(array, Grid) and len(indexes) == len(array.lengths):
        offset = array.offset(indexes)
        return None if offset is None else array.cells[offset]
    return get_value(array, *indexes)


@ARRAY.method("set_Item")
def set_item(array: Any, index: Any, value: Any) -> None:
    offset = _offset(array, list(map(to_int, each(index))))
    cells_of(array).put(offset, convert(value, element_type(array.net_type)))


@ARRAY.method("GetLength")
def get_length(array: Any, dimension: int) -> int:
    if not 0 <= dimension < array.net_type.rank:
        raise _outside()
    return _lengths(array)[dimension]


@ARRAY.method("GetLowerBound")
def get_lower_bound(array: Any, dimension: int) -> int:
    get_length(array, dimension)
    return 0


@ARRAY.method("GetUpperBound")
def get_upper_bound(array: Any, dimension: int) -> int:
    return get_length(array, dimension) - 1


@ARRAY.method("IndexOf")
def index_of(array: Any, item: Any) -> int:
    return position_of(cells_of(array), item)


@ARRAY.method("Contains")
def contains(array: Any, item: Any) -> bool:
    return position_of(cells_of(array), item) >= 0


@ARRAY.method("Clone")
def clone(array: Any) -> Any:
    cells = alike(cells_of(array), cells_of(array))
    return Grid(array.net_type, array.lengths, cells) if isinstance(array, Grid) else cells


@ARRAY.method("CopyTo")
def copy_to(array: Any, destination: Array, index: int) -> None:
    require_same_rank(array, required(destination, "destinationArray"))
    copy_into(list(cells_of(array)), destination, index)


@ARRAY.method("Clear")
def clear(array: Any) -> None:
    cells = cells_of(required(array, "array"))
    cells[:] = [default_of(element_type(array.net_type))] * len(cells)


@ARRAY.method("GetEnumerator")
def get_enumerator(array: Any) -> ListEnumerator:
    return ListEnumerator(cells_of(array))


@ARRAY.method("Add", "Insert", "Remove", "RemoveAt")
def change_size(array: Any, *arguments: Any) -> None:
    raise net_error("System.NotSupportedException", "Collection was of a fixed size.")
