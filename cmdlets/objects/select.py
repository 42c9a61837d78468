"""Select-Object."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable
from typing import Annotated, Any

from cmdlets.objects.calculated import Field, Selection
from cmdlets.objects.common import INPUT, argument_error
from interpreter.commands.declaring import Call, Param, Sink, cmdlet
from interpreter.dotnet import core
from interpreter.dotnet.types import NetType, type_of
from interpreter.errors import PSError
from interpreter.values.arrays import Array
from interpreter.values.base import MISSING, NOTHING, Out, each
from interpreter.values.emptiness import without_nothings
from interpreter.values.objects import PSObject

_COUNT = (0, 2**31 - 1)
_ANY_BUT_INDEX = "DefaultParameter SkipLastParameter"


@cmdlet("Select-Object", input=INPUT, default_set="DefaultParameter")
def select_object(
    call: Call,
    *,
    property: Annotated[list[Any] | None, Param(position=0, sets=_ANY_BUT_INDEX)] = None,
    exclude_property: Annotated[list[str] | None, Param(sets=_ANY_BUT_INDEX)] = None,
    expand_property: Annotated[str, Param(sets=_ANY_BUT_INDEX)] = "",
    unique: bool = False,
    case_insensitive: bool = False,
    last: Annotated[int | None, Param(sets="DefaultParameter", limits=_COUNT)] = None,
    first: Annotated[int | None, Param(sets="DefaultParameter", limits=_COUNT)] = None,
    skip: Annotated[int, Param(sets=_ANY_BUT_INDEX, limits=_COUNT)] = 0,
    skip_last: Annotated[int, Param(sets="SkipLastParameter", limits=_COUNT)] = 0,
    wait: Annotated[bool, Param(sets="DefaultParameter IndexParameter")] = False,
    index: Annotated[list[int] | None, Param(sets="IndexParameter", limits=_COUNT)] = None,
    skip_index: Annotated[list[int] | None, Param(sets="SkipIndexParameter", limits=_COUNT)] = None,
) -> Sink:
    """Picks objects by their position, or makes new objects of some of their properties."""
    if exclude_property and not property and not expand_property and not call.dialect.exclude_needs_property:
        property = ["*"]
    held: list[Any] = []
    out: Out = held.append if unique else call.emit
    selection = Selection(
        call, property or (), "name label expression", exclude=exclude_property or (), keeps_nothing=not expand_property
    )
    if expand_property:
        out = _expanding(call, expand_property, selection, out)
    elif property:
        out = _projecting(call, selection, out)

    stop = call.stop_upstream if call.piped and not wait else None
    if index is not None:
        picker = _at_positions(out, set(index).__contains__, max(index, default=-1) + 1, stop)
    elif skip_index is not None:
        skipped = set(skip_index)
        picker = _at_positions(out, lambda position: position not in skipped)
    elif last or skip_last or (last is not None and not first):
        picker = _from_both_ends(out, first, last, skip, skip_last)
    elif first is not None:
        picker = _at_positions(out, range(skip, skip + first).__contains__, skip + first, stop if first else None)
    elif skip:
        picker = _at_positions(out, skip.__le__)
    else:
        picker = Sink(lambda item: item is None or out(item))

    def end() -> None:
        if picker.end:
            picker.end()
        if unique:
            for item in _distinct(held, bool(property) and not expand_property, not case_insensitive):
                call.emit(item)

    return Sink(picker.process, end)


def _at_positions(
    out: Out, wanted: Callable[[int], bool], enough: int = -1, stop: Callable[[], Any] | None = None
) -> Sink:
    seen = 0

    def process(item: Any) -> None:
        nonlocal seen
        if item is None:
            return
        seen += 1
        if wanted(seen - 1):
            out(item)
        if stop is not None and seen >= enough:
            stop()

    return Sink(process)


def _from_both_ends(out: Out, first: int | None, last: int | None, skip: int, skip_last: int) -> Sink:
    if last is not None and first is None:
        skip, skip_last = 0, skip
    head = skip + (first or 0)
    tail: deque[Any] = deque()
    kept, seen = (last or 0) + skip_last, 0

    def process(item: Any) -> None:
        nonlocal seen
        if item is None:
            return
        seen += 1
        if seen > head:
            tail.append(item)
            if len(tail) > kept:
                oldest = tail.popleft()
                if last is None:
                    out(oldest)
        elif seen > skip:
            out(item)

    def end() -> None:
        for _ in range(len(tail) - skip_last):
            out(tail.popleft())

    return Sink(process, end)


def _already_exists(name: str, error_id: str, item: Any) -> PSError:
    return argument_error(
        f'The property cannot be processed because the property "{name}" already exists.', error_id, item
    )


def _projecting(call: Call, selection: Selection, out: Out) -> Out:
    planned: list[Field] | None = None
    names: dict[str, str] = {}
    readers: list[tuple[str, Callable[[Any], Any]]] = []
    repeated: list[str] = []
    type_names: dict[NetType, Array] = {}

    def plan(fields: list[Field]) -> None:
        nonlocal planned, names, readers, repeated
        planned, names, readers, repeated = fields, {}, [], []
        for field in fields:
            key = field.name.lower()
            if key in names:
                repeated.append(field.name)
            else:
                names[key] = field.name
                readers.append((key, field.read))

    def project(item: Any) -> None:
        fields = selection.fields(item)
        if fields is not planned:
            plan(fields)
        for name in repeated:
            call.error(_already_exists(name, "AlreadyExistingUserSpecifiedPropertyNoExpand", item))
        values, has_nothings = {}, False
        for key, read in readers:
            values[key] = None if (value := read(item)) is MISSING else value
            has_nothings |= value is NOTHING
        made = PSObject(names, values)
        source = core.CUSTOM_OBJECT if type(item) is PSObject else type_of(item)
        if source not in type_names:
            type_names[source] = Array([f"Selected.{source}", core.CUSTOM_OBJECT.name, core.OBJECT.name])
        made.type_names = type_names[source]
        out(without_nothings(made) if has_nothings else made)

    return project


def _expanding(call: Call, name: str, selection: Selection, out: Out) -> Out:
    expanded = Selection(call, [name])
    read = expanded.declared[0].read

    def expand(item: Any) -> None:
        value = read(item)
        if value is MISSING and expanded.has_wildcards and (fields := expanded.fields(item)):
            if len(fields) > 1:
                # PowerShell spells the id this way.
                call.error(argument_error("Multiple properties cannot be expanded.", "MutlipleExpandProperties", item))
                return
            value = fields[0].read(item)
        if value is MISSING:
            call.error(argument_error(f'Property "{name}" cannot be found.', "ExpandPropertyNotFound", item))
            return
        notes = [(field.name, field.read(item)) for field in selection.fields(item)] if selection.declared else ()
        for part in each(value):
            if part is not None:
                out(_with_notes(call, part, notes) if notes else part)

    return expand


def _with_notes(call: Call, item: Any, notes: list[tuple[str, Any]]) -> Any:
    from interpreter.intrinsics.added import decoratable, writable_bag
    from interpreter.members import property_names

    item = decoratable(item)
    taken = set(map(str.lower, property_names(item)))
    for name, value in notes:
        if name.lower() in taken:
            call.error(_already_exists(name, "AlreadyExistingUserSpecifiedPropertyExpand", item))
        else:
            writable_bag(item).put(name, None if value is MISSING else value)
    return item


def _distinct(items: list[Any], projected: bool, case_sensitive: bool) -> list[Any]:
    from cmdlets.objects.keys import equality_keys, first_of_each

    columns = [items]
    if projected:
        names = dict.fromkeys(key for item in items for key in item.values)
        columns = [[item.values.get(key) for item in items] for key in names]
    keys = equality_keys(columns, case_sensitive, len(items), later_type_wins=not projected)
    return [items[row] for row in first_of_each(range(len(items)), keys)]
