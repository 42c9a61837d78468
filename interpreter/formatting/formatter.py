"""Deciding what to show of each object. The first one settles the shape and the columns for those after it."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

from interpreter.conversion import to_str
from interpreter.errors import ErrorRecord, PSError
from interpreter.formatting.cells import (
    aligns_right,
    cell_text,
    is_scalar,
    naming_property,
    parts_of,
    plain_text,
    table_cell_text,
)
from interpreter.formatting.failures import is_refusal
from interpreter.formatting.records import FormatEnd, FormatEntry, FormatRecord, FormatStart, GroupEnd, GroupStart
from interpreter.formatting.views import Column, ListView, TableView, TextView, View, views_of
from interpreter.intrinsics.added import standard_member, type_data_last
from interpreter.members import find_property, property_names
from interpreter.scriptblock import ScriptBlock
from interpreter.streams import InformationRecord, MessageRecord
from interpreter.values.base import MISSING
from interpreter.values.objects import PSObject
from interpreter.values.tables import Hashtable

_MAX_IMPLIED_TABLE = 4
_MAX_IMPLIED_COLUMNS = 10


class Request(NamedTuple):
    """What a Format-* command asks for. Default formatting asks for nothing."""

    shape: str = ""
    select: Callable[[Any], list[Column]] | None = None
    group: Callable[[Any], list[Column]] | None = None
    force: bool = False
    autosize: bool = False
    wrap: bool = False
    headers: bool = True
    across: int = 0


class Formatter:
    def __init__(self, emit: Callable[[FormatRecord], object], request: Request) -> None:
        self.emit = emit
        self.request = request
        self.shape = ""
        """Empty until an object has settled it."""
        self.owner = ""
        """The type whose view is in use, if one is. Types with the same default view count as one."""
        self.columns: list[Column] = []
        self.heading: str | None = None
        """That of the open group."""

    def state(self) -> Any:
        return [self.shape, self.owner, [column.label for column in self.columns], self.heading]

    def restore(self, state: Any) -> None:
        self.shape, self.owner, labels, self.heading = state
        self.columns = list(map(Column, labels))

    def add(self, value: Any) -> None:
        parts = parts_of(value)
        for item in (value,) if parts is None else parts:
            if isinstance(item, FormatRecord):
                if not (isinstance(item, FormatEntry) and item.apart):
                    self.close()
                self.emit(item)
            elif item is not None:
                self._add_one(item)

    def close(self) -> None:
        if self.shape:
            if self.heading is not None:
                self.emit(GroupEnd())
            self.shape, self.heading = "", None
            self.emit(FormatEnd())

    def _add_one(self, value: Any) -> None:
        request = self.request
        is_plain = type(value) is PSObject and value.type_names is None
        if is_plain and self.shape == "table" and self.heading == "" and not self.owner:
            self.emit(self._entry(value, None))  # The next row of the commonest table: there is nothing to decide.
            return
        views = () if is_scalar(value) else views_of(value)
        if not (views or request.shape) and getattr(value, "has_unknown_view", False):
            views = _stand_in_views(value)
        if not request.force and (text := self._loose_text(value, views)) is not None:
            self.emit(FormatEntry([text], apart=True))
            return
        wanted = self.shape or request.shape
        view = None if request.select else next((view for view in views if wanted in ("", view.shape)), None)
        if not self.shape:
            self.owner = views[0].owner if view else ""
            self._start(value, view)
        if not self.owner:
            view = None
        elif view is None or views[0].owner != self.owner:
            self.emit(_list_entry(value, own_columns(value), apart=True))
            return
        self._enter_group(value, request.group(value) if request.group else [view.group] if view and view.group else [])
        self.emit(self._entry(value, view))

    def _loose_text(self, value: Any, views: tuple[View, ...]) -> str | None:
        """The text of an object that is never part of a table or a list."""
        if views:
            return views[0].text(value) if isinstance(views[0], TextView) and views[0].anywhere else None
        if isinstance(value, ErrorRecord):
            return f"{value.command}: {value.to_string()}" if value.command else value.to_string()
        if is_scalar(value) or isinstance(value, ScriptBlock | MessageRecord | InformationRecord):
            return plain_text(value)
        if not self.shape and not self.request.select and (type(value) is Hashtable or not property_names(value)):
            return plain_text(value)
        return None

    def _start(self, value: Any, view: View | None) -> None:
        request = self.request
        if view:
            self.shape, columns = view.shape, view.columns
            aligns = [column.align or "left" for column in columns]
        else:
            columns = self._columns(value)
            self.shape = request.shape or ("table" if len(columns) <= _MAX_IMPLIED_TABLE else "list")
            if self.shape != "table":
                columns = []
            elif not request.select:
                columns = columns[:_MAX_IMPLIED_COLUMNS]
            aligns = [c.align or ("right" if aligns_right(read_column(value, c)) else "left") for c in columns]
        self.columns = columns
        start = FormatStart(
            self.shape,
            [column.label for column in columns],
            [column.width for column in columns],
            aligns,
            autosize=request.autosize,
            wrap=request.wrap or bool(view and view.wrap),
            headers=request.headers,
            across=request.across,
        )
        self.emit(start)

    def _columns(self, value: Any) -> list[Column]:
        if self.request.select:
            return self.request.select(value)
        if self.request.shape == "wide":
            name = standard_member(value, "DefaultDisplayProperty") or naming_property(value)
            if not (name or is_scalar(value)):
                name = next(iter(property_names(value)), None)
            return [Column(to_str(name) if name else "", "" if name else plain_text)]
        return own_columns(value)

    def _enter_group(self, value: Any, by: list[Column]) -> None:
        heading = f"   {by[0].label}: {cell_text(read_column(value, by[0]), by[0].pattern)}" if by else ""
        if self.heading is None or heading.lower() != self.heading.lower():
            if self.heading is not None:
                self.emit(GroupEnd())
            self.heading = heading
            self.emit(GroupStart(heading))

    def _entry(self, value: Any, view: View | None) -> FormatEntry:
        if self.shape == "list":
            return _list_entry(value, view.columns if view else self._columns(value))
        if view:
            return FormatEntry([cell_text(read_column(value, column), column.pattern) for column in view.columns])
        if self.shape == "wide" or self.request.shape == "text":
            return FormatEntry([cell_text(read_column(value, c), c.pattern) for c in self._columns(value)[:1]] or [""])
        return FormatEntry([table_cell_text(read_column(value, column), column.pattern) for column in self.columns])


def _stand_in_views(value: Any) -> tuple[View, ...]:
    """As the module's own view would, it keeps objects of other types from becoming blank rows of its table."""
    columns = own_columns(value)
    view = (TableView if len(columns) <= _MAX_IMPLIED_TABLE else ListView)(*columns)
    view.owner = value.net_type.name
    return (view,) if columns else ()


def own_columns(value: Any) -> list[Column]:
    chosen = standard_member(value, "DefaultDisplayPropertySet")
    if chosen is None:
        names = value.default_properties() if hasattr(value, "default_properties") else None
        return list(map(Column, names or type_data_last(value)))
    spellings = {name.lower(): name for name in property_names(value)}
    return [Column(spellings[name.lower()]) for name in chosen if name.lower() in spellings]


def _list_entry(value: Any, columns: list[Column], *, apart: bool = False) -> FormatEntry:
    cells = [cell_text(read_column(value, column), column.pattern) for column in columns]
    return FormatEntry(cells, [column.label for column in columns], apart=apart)


def read_column(value: Any, column: Column) -> Any:
    """A property that is missing or that throws is shown as an empty cell."""
    source = column.source or column.label
    try:
        found = find_property(value, source) if isinstance(source, str) else source(value)
    except PSError as error:
        if is_refusal(error):
            raise
        return None
    return None if found is MISSING else found
