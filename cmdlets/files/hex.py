"""Format-Hex."""

from __future__ import annotations

import os
from collections.abc import Iterable
from contextlib import closing
from itertools import chain, islice
from typing import Annotated, Any

from cmdlets.files.selection import Selection
from interpreter.commands.declaring import Call, Param, Sink, cmdlet
from interpreter.dotnet.io.hex_rows import ROW_SIZE, HexRow
from interpreter.dotnet.names import require_type
from interpreter.dotnet.types import type_of
from interpreter.errors import net_error
from interpreter.members import call_static, get_member
from interpreter.text_files import UTF8, FileEncoding, read_blocks
from interpreter.values.base import each
from interpreter.values.scalars import Byte, Char, Int64


def _bytes_of(value: Any, encoding: FileEncoding) -> bytes | None:
    if isinstance(value, str) and type(value) is not Char:
        return encoding.encode(value)
    if type(value) is Byte:
        return bytes([value])
    if isinstance(value, int | float | Char):
        number = int(value) if type(value) is bool else value
        return bytes(call_static(require_type("System.BitConverter"), "GetBytes", [number]))
    return None


@cmdlet(
    "Format-Hex", input=Param(name="InputObject"), lacks="Raw", error_source="Microsoft.PowerShell.Commands.FormatHex"
)
def format_hex(
    call: Call,
    *,
    path: Annotated[list[str] | None, Param(position=0)] = None,
    literal_path: Annotated[list[str] | None, Param(aliases="PSPath LP")] = None,
    encoding: FileEncoding | None = None,
    count: Annotated[Int64 | None, Param(limits=(1, 2**63 - 1))] = None,
    offset: Annotated[Int64 | None, Param(limits=(0, 2**63 - 1))] = None,
) -> Sink:
    """Shows the bytes of files, text or numbers in hexadecimal."""
    held, held_type = bytearray(), None

    def show(data: Iterable[int], label: str, file: str | None = None, start: int = 0) -> None:
        wanted = islice(data, count)
        while row := bytes(islice(wanted, ROW_SIZE)):
            call.emit(HexRow(start, row, label, file))
            start += ROW_SIZE

    def show_files(selection: Selection) -> None:
        for file in selection.each_file():
            with closing(read_blocks(file.native, offset or 0)) as blocks:
                show(chain.from_iterable(blocks), file.shown, file.shown, offset or 0)

    def flush() -> None:
        """The random part of the label keeps each piece of input under a heading of its own."""
        if held_type is not None:
            show(held[offset:], f"{held_type.short_name} ({held_type}) <{os.urandom(4).hex().upper()}>")
        held.clear()

    def process(item: Any) -> None:
        """Numbers of one type run on in the same rows."""
        nonlocal held_type
        if item is None:
            return None
        kind = type_of(item)
        if kind is not held_type or kind.element or isinstance(item, str):
            flush()
        if kind.name == "System.IO.FileInfo":
            return show_files(Selection(call, None, [get_member(item, "FullName")]))
        pieces = [_bytes_of(value, encoding or UTF8) for value in each(item)]
        if None in pieces:
            message = f"Cannot convert input of type '{kind}' to hexadecimal."
            return call.error(
                net_error("System.ArgumentException", message, "FormatHexTypeNotSupported", category="InvalidArgument")
            )
        held_type = kind
        return held.extend(b"".join(filter(None, pieces)))

    def end() -> None:
        flush()
        show_files(Selection(call, path, literal_path))

    return Sink(process, end)
