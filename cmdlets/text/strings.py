"""Text from objects, and a table from text."""

from __future__ import annotations

from typing import Annotated, Any

from cmdlets.objects.calculated import Selection
from interpreter.commands.declaring import Call, Param, Sink, cmdlet
from interpreter.conversion import to_str
from interpreter.errors import AUTOMATION, PSError, net_error
from interpreter.patterns.composite import format_composite
from interpreter.patterns.translation import unescape
from interpreter.utf16 import WHITESPACE, rejoin
from interpreter.values.base import MISSING, each
from interpreter.values.scalars import Char
from interpreter.values.tables import Hashtable

_EQUALS = Char("=")


@cmdlet("Join-String", input=Param(name="InputObject"), default_set="Default")
def join_string(
    call: Call,
    *,
    property: Annotated[Any, Param(position=0)] = None,
    separator: Annotated[str | None, Param(position=1)] = None,
    output_prefix: Annotated[str, Param(aliases="op")] = "",
    output_suffix: Annotated[str, Param(aliases="os")] = "",
    single_quote: Annotated[bool, Param(sets="SingleQuote")] = False,
    double_quote: Annotated[bool, Param(sets="DoubleQuote")] = False,
    format_string: Annotated[str, Param(sets="Format")] = "",
    use_culture: bool = False,
) -> Sink:
    """Joins objects, or one property of each, into one string."""
    selection = None if property is None else Selection(call, [property])
    quote = "'" if single_quote else '"' if double_quote else ""
    template = format_string or (f"{quote}{{0}}{quote}" if use_culture else "")
    pieces: list[str] = []

    def process(given: Any) -> None:
        for item in each(given):
            if item is not None:
                value = (
                    item if selection is None else next((field.read(item) for field in selection.fields(item)), None)
                )
                value = None if value is MISSING else value
                pieces.append(format_composite(template, (value,)) if template else f"{quote}{to_str(value)}{quote}")

    def end() -> None:
        between = to_str(call.scope["ofs"]) if separator is None else separator
        call.emit(rejoin(output_prefix + between.join(pieces) + output_suffix))

    return Sink(process, end)


def _bad_data(message: str) -> PSError:
    return net_error(
        f"{AUTOMATION}.PSInvalidOperationException", message, "InvalidOperation", category="InvalidOperation"
    )


@cmdlet("ConvertFrom-StringData")
def convert_from_string_data(
    call: Call,
    *,
    string_data: Annotated[str, Param(position=0, pipeline=True, allow_empty=True)],
    delimiter: Annotated[Char, Param(position=1)] = _EQUALS,
) -> Hashtable:
    """Reads lines of `name = value` into a hashtable. A backslash in a value starts an escape."""
    table = Hashtable()
    for written in string_data.split("\n"):
        line = written.strip(WHITESPACE)
        if not line or line[0] == "#":
            continue
        name, found, value = line.partition(delimiter)
        name, value = name.rstrip(WHITESPACE), value.lstrip(WHITESPACE)
        if not (name and found):
            raise _bad_data(f"Data line '{line}' is not in 'name=value' format. ")
        if name in table:
            raise _bad_data(f"Data item '{name}' in line '{line}' is already defined. ")
        table.put(name, unescape(value) if "\\" in value else value)
    return table
