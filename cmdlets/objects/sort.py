"""Sort-Object and Get-Unique."""

from __future__ import annotations

from typing import Annotated, Any

from cmdlets.objects.calculated import Field, Selection, report_to
from cmdlets.objects.common import INPUT
from cmdlets.objects.keys import check_culture, columns_of, compare_loosely, equality_keys, first_of_each, sorted_rows
from interpreter.commands.declaring import Call, Param, Sink, cmdlet
from interpreter.conversion import to_bool, to_str
from interpreter.conversion.text import is_xml_node
from interpreter.dotnet.types import type_of
from interpreter.values.base import MISSING

_POSITIVE = (1, 2**31 - 1)


@cmdlet("Sort-Object", input=INPUT, default_set="Default")
def sort_object(
    call: Call,
    *,
    property: Annotated[list[Any] | None, Param(position=0)] = None,
    descending: bool = False,
    unique: bool = False,
    stable: Annotated[bool, Param(sets="Default")] = False,
    top: Annotated[int, Param(sets="Top", mandatory=True, limits=_POSITIVE)] = 0,
    bottom: Annotated[int, Param(sets="Bottom", mandatory=True, limits=_POSITIVE)] = 0,
    culture: str | None = None,
    case_sensitive: bool = False,
) -> Sink:
    """Sorts objects by their values or their properties."""
    check_culture(culture)
    selection = Selection(call, property or (), "expression ascending descending", on_error=report_to(call))
    received: list[Any] = []

    def end() -> None:
        items = [item for item in received if item is not None]
        fields, columns = columns_of(selection, items)
        directions = [_is_descending(field, descending) for field in fields] or [descending] * len(columns)
        order = sorted_rows(columns, directions, case_sensitive, len(items))
        if order == [2, 0, 1] and not (stable or top or bottom):
            # Up to 16 objects, this is the one arrangement in which PowerShell's sort lets a tie change places.
            keys = equality_keys(columns, case_sensitive, len(items))
            order = [2, 1, 0] if keys[0] == keys[1] else order
        if unique:
            order = first_of_each(order, equality_keys(columns, case_sensitive, len(items)))
        emit = call.emit
        for row in order[-bottom : top or None]:
            emit(items[row])

    return Sink(received.append, end)


def _is_descending(field: Field, default: bool) -> bool:
    if "descending" in field.options:
        return to_bool(field.options["descending"])
    return not to_bool(field.options["ascending"]) if "ascending" in field.options else default


@cmdlet("Get-Unique", input=INPUT, default_set="AsString")
def get_unique(
    call: Call,
    *,
    as_string: Annotated[bool, Param(sets="AsString")] = False,
    on_type: Annotated[bool, Param(sets="UniqueByType")] = False,
    case_insensitive: bool = False,
) -> Sink:
    """Drops each object that equals the one before it."""
    last: Any = MISSING

    def process(item: Any) -> None:
        nonlocal last
        if item is None:
            call.emit(None)
            last = MISSING  # A null equals nothing, not even another.
            return
        key = type_of(item).name if on_type else to_str(item) if as_string and not is_xml_node(item) else item
        if last is MISSING or compare_loosely(key, last, not case_insensitive):
            last = key
            call.emit(item)

    return Sink(process)
