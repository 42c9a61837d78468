"""Format-Table, Format-List, Format-Wide and Format-Custom."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Annotated, Any

from cmdlets.objects.calculated import Field, Selection
from cmdlets.objects.common import INPUT, argument_error
from interpreter.commands.declaring import Call, Param, Sink, cmdlet
from interpreter.conversion import to_int, to_str
from interpreter.formatting.formatter import Formatter, Request
from interpreter.formatting.views import Column
from interpreter.members import find_property
from interpreter.values.base import MISSING

_LACKS = "View ShowError DisplayError Expand"
_LIST_KEYS = "name label expression formatstring"
_ALIGNMENTS = ("left", "center", "right")
Properties = Annotated[list[Any] | None, Param(position=0)]


@cmdlet("Format-Table", input=INPUT, lacks=_LACKS)
def format_table(
    call: Call,
    *,
    property: Properties = None,
    auto_size: bool = False,
    hide_table_headers: bool = False,
    repeat_header: bool = False,
    wrap: bool = False,
    group_by: Any = None,
    force: bool = False,
) -> Sink:
    """Formats objects as a table. -RepeatHeader is for each screenful, and a job's output is all one page."""
    select = _chooser(call, property, f"{_LIST_KEYS} width alignment", keeps_missing=True)
    request = Request("table", select, force=force, autosize=auto_size, wrap=wrap, headers=not hide_table_headers)
    return _sink(call, request, group_by)


@cmdlet("Format-List", input=INPUT, lacks=_LACKS)
def format_list(call: Call, *, property: Properties = None, group_by: Any = None, force: bool = False) -> Sink:
    """Formats objects as lists, with each property on a line of its own."""
    return _sink(call, Request("list", _chooser(call, property, _LIST_KEYS), force=force), group_by)


@cmdlet("Format-Wide", input=INPUT, lacks=_LACKS)
def format_wide(
    call: Call,
    *,
    property: Annotated[Any, Param(position=0)] = None,
    auto_size: bool = False,
    column: Annotated[int, Param(limits=(1, 1000))] = 0,
    group_by: Any = None,
    force: bool = False,
) -> Sink:
    """Formats one property of each object, several to a line."""
    select = _chooser(call, None if property is None else [property], "expression formatstring")
    return _sink(call, Request("wide", select, force=force, autosize=auto_size, across=column), group_by)


@cmdlet("Format-Custom", input=INPUT, lacks=f"{_LACKS} GroupBy Force")
def format_custom(
    call: Call, *, property: Properties = None, depth: Annotated[int, Param(limits=(1, 100))] = 5
) -> Sink:
    """Formats objects as classes, with the objects that they hold nested inside."""
    from interpreter.formatting.outlines import outline

    select = _chooser(call, property, "expression")

    def text(item: Any) -> str:
        call.session.cancel.check()
        return "\n".join(outline(item, select(item) if select else None, depth)) + "\n"

    return _sink(call, Request("text", lambda _: [Column("", text)]), None)


def _sink(call: Call, request: Request, group_by: Any) -> Sink:
    group = _chooser(call, None if group_by is None else [group_by], _LIST_KEYS, keeps_missing=True)
    formatter = Formatter(call.emit, request._replace(group=group))
    return Sink(formatter.add, formatter.close)


def _chooser(
    call: Call, properties: Sequence[Any] | None, keys: str, *, keeps_missing: bool = False
) -> Callable[[Any], list[Column]] | None:
    if not properties:
        return None
    selection = Selection(call, properties, keys)

    def is_shown(field: Field, item: Any) -> bool:
        return keeps_missing or not field.property or find_property(item, field.property) is not MISSING

    return lambda item: [_column(field) for field in selection.fields(item) if is_shown(field, item)]


def _column(field: Field) -> Column:
    options = field.options
    align = to_str(options.get("alignment")).lower()
    matches = [name for name in _ALIGNMENTS if name.startswith(align)]
    if not matches:
        raise argument_error(f"The alignment '{align}' is not left, center or right.", "AlignmentIllegalValue")
    width = to_int(options.get("width"))
    if "width" in options and width < 1:
        raise argument_error("The width of a column must be at least 1.", "OutOfRangeWidthValue")
    return Column(field.name, field.read, width, align and matches[0], to_str(options.get("formatstring")))
