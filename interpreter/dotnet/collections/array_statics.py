"""The static members of System.Array."""

from __future__ import annotations

from typing import Annotated, Any

from interpreter.dotnet.collections import arrays, searching
from interpreter.dotnet.collections.common import (
    check_range,
    copy_into,
    default_of,
    element_type,
    fit,
    invalid_argument,
    out_of_range,
    required,
)
from interpreter.dotnet.core import ARRAY, BYTE, OBJECT
from interpreter.dotnet.reflection.delegates import as_function, result_type
from interpreter.dotnet.types import NetType, define_type
from interpreter.errors import unsupported
from interpreter.values.arrays import Array
from interpreter.values.objects import Reference

AnyRank = Annotated[Any, ARRAY]

for _name, _function in searching.BY_PREDICATE.items():
    ARRAY.method(_name, static=True)(_function)
ARRAY.method("FindIndex", static=True)(searching.find_index_from)
ARRAY.method("IndexOf", static=True)(searching.index_from)
ARRAY.method("LastIndexOf", static=True)(searching.last_index_of)
ARRAY.method("Reverse", static=True)(searching.reverse)
ARRAY.method("Reverse", static=True)(searching.reverse_range)
ARRAY.method("BinarySearch", static=True)(searching.binary_search)
ARRAY.method("Sort", static=True)(searching.sort_range)
ARRAY.constant("MaxLength", 0x7FFFFFC7)


@ARRAY.method("Sort", static=True)
def sort(keys: Array, other: Any = None) -> None:
    """`other` is a comparer, or an array to rearrange as the keys are."""
    from interpreter.dotnet.collections.comparers import sort_order

    required(keys, "array")
    paired = isinstance(other, Array)
    if paired and len(other) < len(keys):
        raise invalid_argument("The array of items is shorter than the array of keys.")
    order = sort_order(keys, None if paired else other)
    for array in (keys, other) if paired and other is not keys else (keys,):
        array[: len(order)] = [array[position] for position in order]


@ARRAY.method("CreateInstance", static=True)
def create_instance(element: NetType, *lengths: int) -> Any:
    return arrays.new_array(required(element, "elementType").array(max(len(lengths), 1)), *lengths)


@ARRAY.method("Empty", static=True)
def empty() -> Array:
    return Array()


@ARRAY.method("Copy", static=True)
def copy(source: AnyRank, destination: AnyRank, length: int) -> None:
    copy_range(source, 0, destination, 0, length)


@ARRAY.method("Copy", "ConstrainedCopy", static=True)
def copy_range(source: AnyRank, start: int, destination: AnyRank, index: int, length: int) -> None:
    cells = arrays.cells_of(required(source, "sourceArray"))
    arrays.require_same_rank(source, required(destination, "destinationArray"))
    copy_into(cells[check_range(start, length, len(cells))], arrays.cells_of(destination), index)


@ARRAY.method("Clear", static=True)
def clear(array: AnyRank) -> None:
    arrays.clear(array)


@ARRAY.method("Clear", static=True)
def clear_range(array: AnyRank, index: int, length: int) -> None:
    cells = arrays.cells_of(required(array, "array"))
    cells[check_range(index, length, len(cells))] = [default_of(element_type(array.net_type))] * length


@ARRAY.method("Fill", static=True)
def fill(array: Array, value: Any) -> None:
    array[:] = [fit(required(array, "array").net_type, value)] * len(array)


@ARRAY.method("Resize", static=True)
def resize(variable: Reference, size: int) -> None:
    if size < 0:
        raise out_of_range("Non-negative number required.", "newSize")
    old = variable.get()
    resized = arrays.new_array(element_type(old.net_type).array() if isinstance(old, Array) else OBJECT.array(), size)
    if isinstance(old, Array):
        resized[: min(size, len(old))] = old[:size]
    variable.set(resized)


@ARRAY.method("ConvertAll", static=True)
def convert_all(array: Array, converter: Any) -> Array:
    return Array.of(result_type(converter), map(as_function(converter), required(array, "array")))


@ARRAY.method("AsReadOnly", static=True)
def as_read_only(array: Array) -> Array:
    from interpreter.dotnet.collections.lists import as_read_only

    return as_read_only(required(array, "array"))


@define_type("System.Buffer").method("BlockCopy", static=True)
def block_copy(source: Array, start: int, destination: Array, index: int, count: int) -> None:
    if any(required(array, "array").net_type.element is not BYTE for array in (source, destination)):
        raise unsupported("Buffer.BlockCopy on arrays of other types than [byte]", "Use [Array]::Copy.")
    copy_range(source, start, destination, index, count)
