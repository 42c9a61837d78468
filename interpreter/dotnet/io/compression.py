"""GZipStream, DeflateStream and ZLibStream."""

from __future__ import annotations

import zlib
from typing import Annotated

from interpreter.dotnet.io.streams import STREAM, Stream
from interpreter.dotnet.text.faults import required
from interpreter.dotnet.types import NetType, define_type
from interpreter.errors import PSError, net_error
from interpreter.file_access import BLOCK_SIZE
from interpreter.values.enums import EnumValue, define_enum

NAMESPACE = "System.IO.Compression"
COMPRESSION_MODE = define_enum(f"{NAMESPACE}.CompressionMode", "Decompress Compress")
COMPRESSION_LEVEL = define_enum(f"{NAMESPACE}.CompressionLevel", "Optimal Fastest NoCompression SmallestSize")
CompressionLevel = Annotated[EnumValue, COMPRESSION_LEVEL]
ZLIB_LEVELS = {"Optimal": 6, "Fastest": 1, "NoCompression": 0, "SmallestSize": 9}

_GZIP = 16 + zlib.MAX_WBITS
_FORMATS = {"GZipStream": _GZIP, "DeflateStream": -zlib.MAX_WBITS, "ZLibStream": zlib.MAX_WBITS}


def invalid_data(message: str) -> PSError:
    return net_error("System.IO.InvalidDataException", message, category="InvalidData")


class CompressionStream(Stream):
    def __init__(self, net_type: NetType, base: Stream, level: int | None, leave_open: bool) -> None:
        """With no `level` it decompresses."""
        super().__init__(None, readable=level is None, writable=level is not None)
        self.net_type = net_type
        self.base = required(base, "stream")
        self.leave_open = leave_open
        self.window = _FORMATS[net_type.short_name]
        self.packer = zlib.compressobj(level or 0, wbits=self.window)
        self.unpacker = zlib.decompressobj(self.window)
        self.begun = False

    @property
    def seekable(self) -> bool:
        return False

    def read_bytes(self, count: int = -1) -> bytes:
        self.require(self.readable, "reading")
        if count < 0:
            return b"".join(self.blocks())
        pieces = []
        while count and (piece := self._unpack(count)):
            pieces.append(piece)
            count -= len(piece)
        return b"".join(pieces)

    def _unpack(self, count: int) -> bytes:
        while True:
            if self.unpacker.eof:
                packed = self.unpacker.unused_data or self.base.read_bytes(BLOCK_SIZE)
                if self.window != _GZIP or not packed.startswith(b"\x1f"):
                    return b""
                self.unpacker = zlib.decompressobj(self.window)  # A gzip file may have several members.
            else:
                packed = self.unpacker.unconsumed_tail or self.base.read_bytes(BLOCK_SIZE)
            try:
                data = self.unpacker.decompress(packed, count)
            except zlib.error:
                raise invalid_data(
                    "The archive entry was compressed using an unsupported compression method."
                ) from None
            if data or not packed:
                return data

    def write_bytes(self, data: bytes) -> None:
        self.require(self.writable, "writing")
        self.begun |= bool(data)
        self.base.write_bytes(self.packer.compress(data))

    def flush(self) -> None:
        if self.begun and not self.closed:
            self.base.write_bytes(self.packer.flush(zlib.Z_SYNC_FLUSH))
            self.base.flush()

    def close(self) -> None:
        if not self.closed:
            self.closed = True
            if self.begun:
                self.base.write_bytes(self.packer.flush())
            if not self.leave_open:
                self.base.close()


def new_in_mode(
    net_type: NetType, base: Stream, mode: Annotated[EnumValue, COMPRESSION_MODE], leave_open: bool = False
) -> CompressionStream:
    return CompressionStream(net_type, base, ZLIB_LEVELS["Optimal"] if mode.number else None, leave_open)


def new_at_level(
    net_type: NetType, base: Stream, level: CompressionLevel, leave_open: bool = False
) -> CompressionStream:
    return CompressionStream(net_type, base, ZLIB_LEVELS[level.name], leave_open)


for _name in _FORMATS:
    _type = define_type(f"{NAMESPACE}.{_name}", base=STREAM)
    _type.constructor(new_in_mode)
    _type.constructor(new_at_level)
    _type.prop("BaseStream")(lambda stream: stream.base)
