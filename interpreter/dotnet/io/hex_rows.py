"""What Format-Hex gives."""

from __future__ import annotations

from interpreter.dotnet.types import define_type
from interpreter.formatting.views import Column, TableView, add_views
from interpreter.values.arrays import byte_array
from interpreter.values.base import Frozen
from interpreter.values.scalars import UInt32, UInt64

ROW_SIZE = 16


class HexRow(Frozen):
    saved = ("offset", "data", "label", "path")

    def __init__(self, offset: int, data: bytes, label: str, path: str | None) -> None:
        self.offset = offset
        self.data = data
        self.label = label
        self.path = path

    def digits(self) -> str:
        return self.data.hex(" ").upper()

    def letters(self) -> str:
        shown = (" " if not byte else "\ufffd" if byte < 32 or 127 <= byte < 160 else chr(byte) for byte in self.data)
        return "".join(shown)

    def to_string(self) -> str:
        return f"{self.offset:016X}   {self.digits():49}{self.letters():{ROW_SIZE}}"


HEX_ROW = define_type("Microsoft.PowerShell.Commands.ByteCollection", HexRow)
HEX_ROW.prop("Offset")(lambda row: UInt32(row.offset % 2**32))
HEX_ROW.prop("Offset64")(lambda row: UInt64(row.offset))
HEX_ROW.prop("Bytes")(lambda row: byte_array(row.data))
HEX_ROW.prop("Path")(lambda row: row.path)
HEX_ROW.prop("HexOffset")(lambda row: f"{row.offset:016X}")
HEX_ROW.prop("Label")(lambda row: row.label)
HEX_ROW.prop("HexBytes")(HexRow.digits)
HEX_ROW.prop("Ascii")(HexRow.letters)
add_views(
    HEX_ROW,
    TableView(
        Column("Offset", "HexOffset", width=16, align="right"),
        Column("Bytes\n" + bytes(range(ROW_SIZE)).hex(" ").upper(), "HexBytes", width=47),
        Column("Ascii", width=ROW_SIZE),
        group=Column("Label"),
    ),
)
