"""How a type is shown by default. Declare its views beside the type; the first is the default.

    add_views(
        FILE_INFO,
        TableView(
            Column("Mode", width=7),
            Column("Length", width=14, align="right"),
            Column("Changed", lambda file: short_date(file.changed)),
            group=Column("Directory", "DirectoryName"),
        ),
        ListView("Name", "Length", Column("Changed", "LastWriteTime")),
    )
    add_views(MATCH_INFO, TextView(lambda match: match.to_string()))

Format-Table, Format-List and Format-Wide use the view of their own kind. A type without one shows its
properties: in a table if there are at most four, and otherwise in a list. Where the ones to show depend on
the instance, its class has a method `default_properties()` that names them.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from interpreter.dotnet.types import NetType, type_of


class Column:
    def __init__(
        self, label: str, source: str | Callable[[Any], Any] = "", width: int = 0, align: str = "", pattern: str = ""
    ) -> None:
        self.label = label
        self.source = source
        """A function of the object, or the name of its property: the label, unless given."""
        self.width = width
        """If the first column has none, all are sized to their text. Otherwise those with none share what is left."""
        self.align = align
        """left, right or center. In a declared view the default is left."""
        self.pattern = pattern
        """A .NET format string, or a composite one such as `{0:N1} GB`."""


class View:
    shape = ""

    def __init__(self, *columns: str | Column, group: Column | None = None, wrap: bool = False) -> None:
        """A new heading is written whenever the value of `group` changes. `wrap` keeps long cells from being cut."""
        self.columns = [Column(column) if isinstance(column, str) else column for column in columns]
        self.group = group
        self.wrap = wrap
        self.owner = ""


class TableView(View):
    shape = "table"


class ListView(View):
    shape = "list"


class WideView(View):
    shape = "wide"


class TextView(View):
    shape = "text"

    def __init__(self, text: Callable[[Any], str], *, anywhere: bool = False) -> None:
        """A run of such objects has a blank line before and after it, as dates do.

        With `anywhere` it has none, and like a string it is written as it is even among the rows of a table.
        """
        super().__init__(Column("", text))
        self.text = text
        self.anywhere = anywhere


_VIEWS: dict[NetType | str, tuple[View, ...]] = {}


def add_views(owner: NetType | str, *views: View) -> None:
    """`owner` is a type, whose subtypes get the views too, or a name in the `pstypenames` of custom objects."""
    _VIEWS[owner] = views
    for view in views:
        view.owner = str(owner)


def views_of(value: Any) -> tuple[View, ...]:
    net_type = type_of(value)
    _ = net_type.instance  # loads the modules that declare the views
    for name in getattr(value, "type_names", None) or ():
        if name in _VIEWS:
            return _VIEWS[name]
    for ancestor in net_type.ancestry():
        if views := _VIEWS.get(ancestor.definition or ancestor):
            return views
    return ()
