"""BinaryReader and BinaryWriter."""

from __future__ import annotations

import struct
from typing import Any

from interpreter.conversion import convert
from interpreter.dotnet.core import BYTE, CHAR, IDISPOSABLE
from interpreter.dotnet.io import streams
from interpreter.dotnet.io.streams import MemoryStream, Stream
from interpreter.dotnet.text.encodings import UTF8, Encoding
from interpreter.dotnet.text.faults import not_negative, required
from interpreter.dotnet.types import NetType, define_type, type_of
from interpreter.errors import net_error, unsupported
from interpreter.values import scalars
from interpreter.values.arrays import Array, byte_array
from interpreter.values.base import MISSING, Value

_LAYOUTS: dict[str, tuple[str, type]] = {
    "Boolean": ("?", bool),
    "Byte": ("B", scalars.Byte),
    "SByte": ("b", scalars.SByte),
    "Int16": ("<h", scalars.Int16),
    "UInt16": ("<H", scalars.UInt16),
    "Int32": ("<i", int),
    "UInt32": ("<I", scalars.UInt32),
    "Int64": ("<q", scalars.Int64),
    "UInt64": ("<Q", scalars.UInt64),
    "Single": ("<f", scalars.Single),
    "Double": ("<d", float),
}


class BinaryAccess(Value, tag="binary reader or writer"):
    saved = ("net_type", "stream", "encoding", "leave_open")

    def __init__(self, net_type: NetType, stream: Stream, encoding: Encoding = UTF8, leave_open: bool = False) -> None:
        self.net_type = net_type
        self.stream = required(stream, "stream")
        self.encoding = required(encoding, "encoding")
        self.leave_open = leave_open

    def exactly(self, count: int) -> bytes:
        data = self.stream.read_bytes(count)
        if len(data) < count:
            raise net_error("System.IO.EndOfStreamException", "Unable to read beyond the end of the stream.")
        return data

    def close(self) -> None:
        self.stream.flush() if self.leave_open else self.stream.close()

    def state(self) -> Any:
        return super().state() if isinstance(self.stream, MemoryStream) else MISSING


READER = define_type("System.IO.BinaryReader", interfaces=(IDISPOSABLE,))
WRITER = define_type("System.IO.BinaryWriter", interfaces=(IDISPOSABLE,))
READER.lacks("ReadChar ReadChars ReadDecimal PeekChar")


@READER.constructor
@WRITER.constructor
def new_access(net_type: NetType, stream: Stream, encoding: Encoding = UTF8, leave_open: bool = False) -> BinaryAccess:
    return BinaryAccess(net_type, stream, encoding, leave_open)


for _type in READER, WRITER:
    _type.prop("BaseStream")(lambda access: access.stream)
    _type.method("Close", "Dispose")(BinaryAccess.close)


def _declare_reader(name: str, layout: str, make: type) -> None:
    READER.method(f"Read{name}")(lambda reader: make(*struct.unpack(layout, reader.exactly(struct.calcsize(layout)))))


for _name, (_layout, _make) in _LAYOUTS.items():
    _declare_reader(_name, _layout, _make)


@READER.method("ReadBytes")
def read_bytes(reader: BinaryAccess, count: int) -> Array:
    return byte_array(reader.stream.read_bytes(not_negative(count, "count")))


@READER.method("Read")
def read_into(reader: BinaryAccess, buffer: list[scalars.Byte], offset: int, count: int) -> int:
    return streams.read(reader.stream, buffer, offset, count)


@READER.method("ReadString")
def read_string(reader: BinaryAccess) -> str:
    """The length comes first, seven bits to a byte."""
    length = 0
    for shift in range(0, 35, 7):
        byte = reader.exactly(1)[0]
        length |= (byte & 0x7F) << shift
        if byte < 0x80:
            break
    return reader.encoding.decode(reader.exactly(length))


def _length_prefix(length: int) -> bytes:
    return bytes([length]) if length < 0x80 else bytes([length & 0x7F | 0x80]) + _length_prefix(length >> 7)


@WRITER.method("Write")
def write(writer: BinaryAccess, value: Any) -> None:
    net_type = type_of(required(value, "value"))
    if net_type.short_name in _LAYOUTS:
        data = struct.pack(_LAYOUTS[net_type.short_name][0], value)
    elif CHAR in (net_type, net_type.element):
        data = writer.encoding.encode("".join(value))
    elif isinstance(value, str):
        data = writer.encoding.encode(value)
        data = _length_prefix(len(data)) + data
    elif isinstance(value, Array):
        data = bytes(convert(value, BYTE.array()))
    else:
        raise unsupported(f"BinaryWriter.Write of a [{net_type}]")
    writer.stream.write_bytes(data)


@WRITER.method("Write")
def write_part(writer: BinaryAccess, buffer: list[scalars.Byte], offset: int, count: int) -> None:
    streams.write(writer.stream, buffer, offset, count)


@WRITER.method("Flush")
def flush(writer: BinaryAccess) -> None:
    writer.stream.flush()
