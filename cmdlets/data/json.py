"""ConvertTo-Json, ConvertFrom-Json and Test-Json."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from typing import Annotated, Any

from cmdlets.data.common import INPUT, LiteralSources, source_files
from cmdlets.objects.common import refuse_null
from interpreter.commands.declaring import Call, Param, Sink, cmdlet
from interpreter.conversion import to_str
from interpreter.errors import PSError, net_error
from interpreter.json_text import MAX_DEPTH, nests_within, parse_json
from interpreter.json_writing import JsonWriter, as_piped
from interpreter.values.arrays import Array

_KEPT = r'("(?:[^"\\]++|\\.)*+"?|/\*[\s\S]*)'
"""A string, or the rest of the text from a comment that is unclosed or not allowed."""
_ALLOWANCES = {"IgnoreComments": r"//[^\r\n]*|/\*[\s\S]*?\*/", "AllowTrailingCommas": r",(?=\s*[\]}])"}


@cmdlet("ConvertTo-Json", input=INPUT)
def convert_to_json(
    call: Call,
    *,
    depth: Annotated[int, Param(limits=(0, 100))] = 2,
    compress: bool = False,
    enums_as_strings: bool = False,
    as_array: bool = False,
    escape_handling: Annotated[str, Param(choices=("Default", "EscapeNonAscii", "EscapeHtml"))] = "Default",
) -> Sink:
    """Converts objects to JSON text."""
    items: list[Any] = []

    def end() -> None:
        if call.piped:
            items[:] = map(as_piped, items)
        if items:
            writer = JsonWriter(depth, compress, enums_as_strings, escape_handling)
            text = writer.write(Array(items) if as_array or len(items) > 1 else items[0])
            if writer.truncated and not call.dialect.json_hanging_layout:
                call.warning(f"Resulting JSON is truncated as serialization has exceeded the set depth of {depth}.")
            call.emit(text)

    return Sink(items.append, end)


@cmdlet("ConvertFrom-Json", input=INPUT)
def convert_from_json(
    call: Call,
    *,
    as_hashtable: bool = False,
    depth: Annotated[int, Param(limits=(1, 2**31 - 1))] = MAX_DEPTH,
    no_enumerate: bool = False,
    date_kind: Annotated[str, Param(choices=("Default", "Local", "Utc", "Offset", "String"))] = "Default",
) -> Sink:
    """Converts JSON text to objects."""
    texts: list[str] = []

    def parse(text: str) -> Any:
        return parse_json(text, as_hashtable=as_hashtable, max_depth=depth, date_kind=date_kind)

    def is_one_each() -> bool:
        """Whether each string is a document, and not a line of one."""
        try:
            for text in texts:
                if parse(text) is not None:
                    break
        except PSError as error:
            if error.record.exception.net_type.name != "System.ArgumentException":
                raise
            return False
        return True

    def end() -> None:
        emit = call.emit if no_enumerate or call.dialect.json_array_is_one_object else call.emit_all
        for text in texts if len(texts) < 2 or is_one_each() else ["\n".join(texts)]:
            emit(parse(text))

    return Sink(lambda item: refuse_null(call) if item is None else texts.append(to_str(item)), end)


@cmdlet("Test-Json", default_set="Json")
def test_json(
    call: Call,
    *,
    json_: Annotated[str, Param(position=0, mandatory=True, sets="Json", pipeline=True)] = "",
    path: Annotated[list[str] | None, Param(mandatory=True, sets="Path", by_name=True)] = None,
    literal_path: LiteralSources = None,
    schema: Annotated[str, Param(position=1)] = "",
    schema_file: str = "",
    options: Annotated[list[str] | None, Param(choices=tuple(_ALLOWANCES))] = None,
) -> Iterator[bool]:
    """Tells whether text is strict JSON, and whether it fits a schema."""
    from interpreter.text_files import read_text

    for file in source_files(call, None, [schema_file]) if schema_file else ():
        schema = read_text(file)
    if schema_file and not schema:
        return
    for text in [json_] if json_ else map(read_text, source_files(call, path, literal_path)):
        for option, allowed in _ALLOWANCES.items():
            if option in (options or ()):
                text = re.sub(f"{allowed}|{_KEPT}", lambda found: found[1] or " ", text)
        fault = _syntax_fault(text)
        if fault:
            cause = net_error("System.Exception", fault).record.exception
            call.error(
                net_error(
                    "System.Exception", "Cannot parse the JSON.", "InvalidJson", category="InvalidData", inner=cause
                )
            )
        if fault or not schema:
            yield not fault
        else:
            from cmdlets.data.json_schemas import fits_schema

            yield fits_schema(call, text, schema)


def _syntax_fault(text: str) -> str:
    if not nests_within(text, MAX_DEPTH):
        return f"The text is nested deeper than the limit of {MAX_DEPTH}."
    try:
        json.loads(text, parse_constant=int, parse_int=str)  # int() refuses NaN and Infinity
    except ValueError as error:
        return str(error)
    return ""
