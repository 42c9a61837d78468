"""ConvertTo-Html. Cells, headings, the title and attributes are escaped; only -Head, -Body and the like are markup."""

from __future__ import annotations

from functools import partial
from html import escape
from typing import Annotated, Any

from cmdlets.data.common import cell_text, column_names, column_value, wrapped_text
from cmdlets.objects.calculated import Field, Selection
from interpreter.commands.declaring import Call, Param, Sink, cmdlet
from interpreter.conversion import to_str
from interpreter.dotnet.net.web_text import html_encode
from interpreter.members import find_property, property_names
from interpreter.values.base import MISSING, elements
from interpreter.values.objects import PSObject
from interpreter.values.tables import Hashtable

_KEYS = "name label expression alignment width"
_DOCTYPE = '<!DOCTYPE html PUBLIC "-//W3C//DTD XHTML 1.0 {}//EN"  "http://www.w3.org/TR/xhtml1/DTD/xhtml1-{}.dtd">'


def _read(name: str, item: Any) -> Any:
    return find_property(item, name) if type(item) is PSObject and not item.computed else column_value(item, name)


def _cell(field: Field, item: Any) -> str:
    value = field.read(item)
    if value is MISSING:
        return ""
    is_wrapped = not field.property and (isinstance(value, float) or elements(value) is not None)
    return html_encode(wrapped_text(value) if is_wrapped else cell_text(value))


def _column(field: Field) -> str:
    settings = {"width": field.options.get("width"), "align": field.options.get("alignment")}
    return "<col{}/>".format("".join(f' {key} = "{escape(to_str(value))}"' for key, value in settings.items() if value))


class Table:
    def __init__(self, call: Call, properties: list[Any] | None, as_list: bool) -> None:
        self.call = call
        self.selection = Selection(call, properties, _KEYS) if properties else None
        self.as_list = as_list
        self.fields: list[Field] = []
        """Those of the first object that has any."""
        self.has_begun = False

    def _choose(self, first: Any) -> list[Field]:
        if self.selection is None:
            has_keys = type(first) is Hashtable and not self.call.dialect.keys_are_not_properties
            names = column_names(first, keys_count=True) if has_keys else property_names(first)
            return [Field(name, partial(_read, name), {}, name) for name in names]
        return [
            field for field in self.selection.fields(first) if not field.property or field.read(first) is not MISSING
        ]

    def add(self, item: Any) -> None:
        if item is None:
            return
        emit, is_first = self.call.emit, not self.fields
        if is_first:
            self.fields = self._choose(item)
        if self.as_list:
            if self.has_begun:
                emit("<tr><td><hr></td></tr>")
            self.has_begun = True
            for field in self.fields:
                if not field.property or field.read(item) is not MISSING:
                    emit(f"<tr><td>{escape(field.name, False)}:</td><td>{_cell(field, item)}</td></tr>")
        elif self.fields:
            if is_first:
                emit(f"<colgroup>{''.join(map(_column, self.fields))}</colgroup>")
                emit(f"<tr>{''.join(f'<th>{escape(field.name, False)}</th>' for field in self.fields)}</tr>")
            emit(f"<tr>{''.join([f'<td>{_cell(field, item)}</td>' for field in self.fields])}</tr>")


@cmdlet("ConvertTo-Html", input=Param(name="InputObject"), default_set="Page")
def convert_to_html(
    call: Call,
    *,
    property: Annotated[list[Any] | None, Param(position=0)] = None,
    head: Annotated[list[str] | None, Param(position=1, sets="Page")] = None,
    title: Annotated[str, Param(position=2, sets="Page")] = "HTML TABLE",
    body: Annotated[list[str] | None, Param(position=3, sets="Page")] = None,
    as_: Annotated[str, Param(choices=("Table", "List"))] = "Table",
    css_uri: Annotated[str, Param(sets="Page", aliases="cu uri")] = "",
    fragment: Annotated[bool, Param(sets="Fragment")] = False,
    post_content: list[str] | None = None,
    pre_content: list[str] | None = None,
    meta: Annotated[Hashtable | None, Param(sets="Page")] = None,
    charset: Annotated[str, Param(sets="Page")] = "",
    transitional: Annotated[bool, Param(sets="Page")] = False,
) -> Sink:
    """Converts objects to an HTML table."""
    kind = "Transitional" if transitional else "Strict"
    opening = [_DOCTYPE.format(kind, kind.lower()), '<html xmlns="http://www.w3.org/1999/xhtml">', "<head>"]
    opening += [f'<meta charset="{escape(charset)}">'] * bool(charset)
    for name, content in meta.items() if meta else ():
        attribute = (
            "http-equiv" if to_str(name).lower() in ("content-type", "default-style", "x-ua-compatible") else "name"
        )
        opening.append(f'<meta {attribute}="{escape(to_str(name))}" content="{escape(to_str(content))}">')
    opening += head or [f"<title>{escape(title, False)}</title>"]
    opening += [f'<link rel="stylesheet" type="text/css" href="{escape(css_uri)}" />'] * bool(css_uri)
    opening += ["</head><body>", *(body or ())]

    def write(lines: list[str]) -> None:
        for line in lines:
            call.emit(line)

    return Sink(
        Table(call, property, as_ == "List").add,
        begin=lambda: write([*(() if fragment else opening), *(pre_content or ()), "<table>"]),
        end=lambda: write(["</table>", *(post_content or ()), *(() if fragment else ["</body></html>"])]),
    )
