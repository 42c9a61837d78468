"""StringBuilder."""

from __future__ import annotations

import os
from typing import Any

from interpreter.conversion import bare_string
from interpreter.dotnet.core import CHAR
from interpreter.dotnet.text import strings
from interpreter.dotnet.text.faults import at_most, not_negative
from interpreter.dotnet.text.searching import replace
from interpreter.dotnet.types import NetType, define_type
from interpreter.limits import string_length
from interpreter.utf16 import length, rejoin, units
from interpreter.values.arrays import Array
from interpreter.values.base import Tracked
from interpreter.values.scalars import INT32_MAX, Char


class StringBuilder(Tracked):
    """Work at its end costs only what is added or removed, and so does the next checkpoint."""

    replayable = frozenset({"append", "truncate"})

    def __init__(self, text: str = "", capacity: int = 16) -> None:
        self.pieces = [text]
        self.length = length(text)
        self.capacity = capacity

    def state(self) -> Any:
        return [self.to_string(), self.capacity]

    def load(self, state: Any) -> None:
        StringBuilder.__init__(self, *state)

    def to_string(self) -> str:
        if len(self.pieces) != 1:
            self.pieces = [rejoin("".join(self.pieces))]
        return self.pieces[0]

    def append(self, text: str) -> StringBuilder:
        self.pieces.append(text)
        self.length += len(text) if text.isascii() else length(text)
        if self.entry is not None:
            self.entry.log(len(self.pieces), "append", text)
        return self

    def truncate(self, size: int) -> StringBuilder:
        last = ""
        while self.length > size:
            last = units(self.pieces.pop())
            self.length -= len(last)
        self.pieces.append(rejoin(last[: size - self.length]))
        self.length = size
        if self.entry is not None:
            self.entry.log(len(self.pieces), "truncate", size)
        return self

    def become(self, text: str) -> StringBuilder:
        self.pieces, self.length = [text], length(text)
        self.touch()
        return self


BUILDER = define_type("System.Text.StringBuilder", StringBuilder)
BUILDER.prop("Capacity")(lambda builder: max(builder.capacity, builder.length))
BUILDER.prop("MaxCapacity")(lambda builder: INT32_MAX)
BUILDER.prop("Length")(lambda builder: builder.length)
BUILDER.method("Clear")(lambda builder: builder.become(""))
BUILDER.method("ToString")(StringBuilder.to_string)


@BUILDER.constructor
def new(_: NetType, text: str = "", capacity: int = 16) -> StringBuilder:
    return StringBuilder(text, not_negative(capacity, "capacity"))


@BUILDER.constructor
def with_capacity(_: NetType, capacity: int, most: int = INT32_MAX) -> StringBuilder:
    return new(BUILDER, "", capacity)


@BUILDER.setter("Capacity")
def set_capacity(builder: StringBuilder, capacity: int) -> None:
    builder.capacity = not_negative(capacity, "value")


@BUILDER.method("EnsureCapacity")
def ensure_capacity(builder: StringBuilder, capacity: int) -> int:
    builder.capacity = max(builder.capacity, builder.length, not_negative(capacity, "capacity"))
    builder.touch()
    return builder.capacity


@BUILDER.setter("Length")
def set_length(builder: StringBuilder, size: int) -> None:
    if not_negative(size, "value") <= builder.length:
        builder.truncate(size)
    else:
        builder.append("\0" * (string_length(size) - builder.length))


def _text(value: Any) -> str:
    return "".join(value) if isinstance(value, Array) and value.net_type.element is CHAR else bare_string(value)


@BUILDER.method("Append")
def append(builder: StringBuilder, value: Any) -> StringBuilder:
    return builder.append(value if type(value) is str else f"{value}" if type(value) in (Char, int) else _text(value))


@BUILDER.method("Append")
def append_repeated(builder: StringBuilder, character: Char, count: int) -> StringBuilder:
    return builder.append(str(character) * string_length(not_negative(count, "repeatCount")))


@BUILDER.method("Append")
def append_part(builder: StringBuilder, value: Any, start: int, count: int) -> StringBuilder:
    return builder.append(strings.substring(_text(value), start, count))


@BUILDER.method("AppendLine")
def append_line(builder: StringBuilder, text: str = "") -> StringBuilder:
    return builder.append(text + os.linesep)


@BUILDER.method("AppendFormat")
def append_format(builder: StringBuilder, first: Any, *rest: Any) -> StringBuilder:
    return builder.append(strings.format_arguments((first, *rest)))


@BUILDER.method("AppendJoin")
def append_join(builder: StringBuilder, separator: str, first: Any, *rest: Any) -> StringBuilder:
    return builder.append(strings.join(separator, first, *rest))


@BUILDER.method("Insert")
def insert(builder: StringBuilder, index: int, value: Any, count: int = 1) -> StringBuilder:
    text = _text(value)
    string_length(len(text) * not_negative(count, "count"))
    return builder.become(strings.insert(builder.to_string(), index, text * count))


@BUILDER.method("Remove")
def remove(builder: StringBuilder, start: int, count: int) -> StringBuilder:
    if start + count == builder.length:
        return builder.truncate(at_most(start, builder.length, "startIndex"))
    return builder.become(strings.remove(builder.to_string(), start, count))


@BUILDER.method("Replace")
def replace_all(builder: StringBuilder, old: str, new: str) -> StringBuilder:
    return builder.become(replace(builder.to_string(), old, new))


@BUILDER.method("Replace")
def replace_character(builder: StringBuilder, old: Char, new: Char) -> StringBuilder:
    return replace_all(builder, old, new)


@BUILDER.method("Replace")
def replace_within(builder: StringBuilder, old: str, new: str, start: int, count: int) -> StringBuilder:
    changed = replace(part(builder, start, count), old, new)
    return insert(remove(builder, start, count), start, changed)


@BUILDER.method("ToString")
def part(builder: StringBuilder, start: int, count: int) -> str:
    return strings.substring(builder.to_string(), start, count)


@BUILDER.method("get_Item", "get_Chars", "Chars")
def character_at(builder: StringBuilder, index: int) -> Char:
    last = units(builder.pieces[-1])
    if 0 < builder.length - index <= len(last):
        return Char(last[index - builder.length])
    return strings.character_at(builder.to_string(), index)


@BUILDER.method("set_Item", "set_Chars")
def set_character(builder: StringBuilder, index: int, character: Char) -> None:
    insert(remove(builder, index, 1), index, character)


@BUILDER.method("Equals")
def equals(builder: StringBuilder, other: Any) -> bool:
    return isinstance(other, StringBuilder) and other.to_string() == builder.to_string()
