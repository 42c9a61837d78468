"""Script values to JSON text, laid out as either edition lays it out."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable
from decimal import Decimal
from itertools import repeat
from json.encoder import encode_basestring, encode_basestring_ascii
from os import linesep
from typing import Any

from interpreter import ambient
from interpreter.conversion import net_string, to_str
from interpreter.conversion.text import is_xml_node
from interpreter.dotnet.data.ordered import OrderedHashtable
from interpreter.dotnet.types import type_of
from interpreter.errors import PSError, net_error
from interpreter.intrinsics.added import declared_first
from interpreter.lazy import deferred_pattern
from interpreter.limits import DeepObjects
from interpreter.members import find_property, get_member, property_names
from interpreter.values.arrays import Array
from interpreter.values.base import MISSING, elements
from interpreter.values.enums import EnumValue
from interpreter.values.objects import PSObject
from interpreter.values.scalars import Int64, Single
from interpreter.values.tables import Hashtable, OrderedDictionary

_LINE_BREAKS = "\x85\u2028\u2029"
_MARKUP = "<>&'"
_ESCAPE = deferred_pattern(r"\\.")
_NULLS = ("System.DBNull", "System.Management.Automation.Language.NullString")
_TABLES = frozenset({Hashtable, OrderedDictionary, OrderedHashtable})
_CONTAINERS = _TABLES | {Array}
_DATES = ("System.DateTime", "System.DateTimeOffset")


def read_property(value: Any, name: str) -> Any:
    """For writing an object out: a property that it lacks, or that throws, is null."""
    try:
        found = find_property(value, name)
    except PSError as error:
        if error.fatal:
            raise
        return None
    return None if found is MISSING else found


def as_piped(value: Any) -> Any:
    """PowerShell sees the property that it adds to a Guid only on one that has come through the pipeline."""
    if value is None or type_of(value).name != "System.Guid":
        return value
    return PSObject.of([("value", value), ("Guid", value)])


def _real(value: float) -> str:
    if not math.isfinite(value):
        return f'"{to_str(value)}"'
    text = repr(value)
    if type(value) is Single or "e" in text or ambient.dialect().fifteen_digit_doubles:
        text = net_string(value, "R")
    return text if "." in text or "E" in text else f"{text}.0"


def _quote_for_html(text: str) -> str:
    return _ESCAPE.sub(lambda escape: "\\u0022" if escape[0] == '\\"' else escape[0], encode_basestring(text))


class JsonWriter:
    def __init__(self, depth: int = 2, compress: bool = False, enum_names: bool = False, escaping: str = "") -> None:
        self.depth = depth
        self.compress = compress
        self.enum_names = enum_names
        self.session = ambient.session()
        self.has_type_data = len(self.session.job.type_data) > 0
        self.hanging = self.session.dialect.json_hanging_layout
        self.escaped = _LINE_BREAKS + _MARKUP * (self.hanging or escaping == "EscapeHtml")
        special = {"EscapeHtml": _quote_for_html, "EscapeNonAscii": encode_basestring_ascii}
        self.quote: Callable[[str], str] = special.get(escaping, encode_basestring)
        self.colon = ":" if compress else ":  " if self.hanging else ": "
        self.step = "" if compress else "    " if self.hanging else "  "
        self.plain: dict[type, Callable[[Any], str]] = {
            str: self.quote,
            int: str,
            Int64: str,
            float: _real,
            bool: {True: "true", False: "false"}.__getitem__,
            type(None): lambda _: "null",
        }
        self.deep = DeepObjects(depth)
        self.truncated = False
        """Whether anything was too deep, and so was written as a string."""

    def write(self, value: Any) -> str:
        text = self._value(value, self.depth, "" if self.compress else "\r\n" if self.hanging else linesep)
        for character in self.escaped:
            text = text.replace(character, f"\\u{ord(character):04x}")
        return text

    def _value(self, value: Any, depth: int, margin: str) -> str:
        """`margin` is the line end and the blanks that lead to the column of the value's brackets."""
        if depth < self.deep.below:
            self.deep.add()
        if type(value) is PSObject and depth >= 0 and not value.computed and not self.has_type_data:
            return self._object(zip(value.names.values(), map(value.values.get, value.names)), depth, margin)
        if plain := self.plain.get(type(value)):
            return plain(value)
        if self.session.cancel.abort:
            self.session.cancel.check()
        if type(value) in _TABLES and depth >= 0 and value.extended is None:
            return self._object(_entries(value), depth, margin)
        if type(value) not in _CONTAINERS and (scalar := self._scalar(value)) is not None:
            added = self._added(value)
            return self._object([("value", _Written(scalar)), *added], depth, margin) if added else scalar
        if depth < 0:
            self.truncated = True
            return self.quote(to_str(value))
        if isinstance(value, Hashtable):
            return self._object(self._entries_and_added(value), depth, margin)
        items = elements(value)
        if items is None and is_xml_node(value):
            items = value.child_nodes()
        if items is None:
            names = declared_first(value)
            return self._object(zip(names, map(read_property, repeat(value), names)), depth, margin)
        return self._array(items, depth, margin)

    def _array(self, items: Iterable[Any], depth: int, margin: str) -> str:
        inner, known, parts = margin + self.step, self.plain.get, []
        for item in items:
            parts.append(write(item) if (write := known(type(item))) else self._value(item, depth - 1, inner))
        return self._enclose("[", parts, "]", margin)

    def _object(self, members: Iterable[tuple[str, Any]], depth: int, margin: str) -> str:
        inner, known, quote, colon = margin + self.step, self.plain.get, self.quote, self.colon
        parts = []
        for name, item in members:
            head = quote(name) + colon
            if write := known(type(item)):
                parts.append(head + write(item))
            else:
                hang = " " * len(head) if self.hanging and margin else ""
                parts.append(head + self._value(item, depth - 1, inner + hang))
        return self._enclose("{", parts, "}", margin)

    def _enclose(self, opener: str, parts: list[str], closer: str, margin: str) -> str:
        if not parts:
            return f"{opener}\r\n{margin}{closer}" if self.hanging and margin else opener + closer
        inner = margin + self.step
        return f"{opener}{inner}{f',{inner}'.join(parts)}{margin}{closer}"

    def _scalar(self, value: Any) -> str | None:
        if isinstance(value, str):
            return value if type(value) is _Written else self.quote(value)
        if isinstance(value, float):
            return _real(value)
        if isinstance(value, int):
            return f"{Decimal(value):f}"
        if isinstance(value, Decimal):
            return f"{value:f}" + ".0" * (not self.hanging and "." not in f"{value:f}")
        if isinstance(value, EnumValue):
            # PowerShell writes by name what could be too wide for a JavaScript number.
            is_wide = value.net_type.underlying.name.endswith("Int64")
            is_named = (self.enum_names or is_wide) and not value.name.lstrip("-").isdigit()
            return self.quote(value.name) if is_named else str(value.number)
        name = type_of(value).name
        if name in _DATES:
            from interpreter.dotnet.data.date_text import iso_text, milliseconds_text

            return f'"{(milliseconds_text if self.session.dialect.json_millisecond_dates else iso_text)(value)}"'
        if name in ("System.Guid", "System.Uri"):
            return self.quote(get_member(value, "OriginalString" if name == "System.Uri" else "Guid"))
        return "null" if name in _NULLS else None

    def _entries_and_added(self, table: Hashtable) -> list[tuple[str, Any]]:
        return [*_entries(table), *(pair for pair in self._added(table) if pair[0] not in table.keys.values())]

    def _added(self, value: Any) -> list[tuple[str, Any]]:
        """The properties that the script or a cmdlet added. PowerShell 7 leaves out those of strings and dates."""
        bag = getattr(value, "extended", None)
        if bag is None and type(value) in _CONTAINERS:
            return []
        is_date = type(value) is not _Written and type_of(value).name in _DATES
        if not self.hanging and (is_date or isinstance(value, str)):
            return []
        names = [name for name in property_names(value) if name.lower() in bag.names] if bag else []
        if is_date and getattr(value, "hint", None) is not None:
            names += ["DisplayHint", "DateTime"]
        return [(name, read_property(value, name)) for name in names]


class _Written(str):
    """Text that is JSON already."""


def _entries(table: Hashtable) -> Iterable[tuple[str, Any]]:
    if not all(map(isinstance, table.keys.values(), repeat(str))):
        message = (
            f"The type '{table.net_type}' is not supported for serialization or deserialization of a dictionary. "
            "Keys must be strings."
        )
        raise net_error(
            "System.InvalidOperationException", message, "NonStringKeyInDictionary", category="InvalidOperation"
        )
    return table.items()
