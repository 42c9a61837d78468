"""Streams of bytes, and the bases of the readers and writers of text."""

from __future__ import annotations

import io
import os
import sys
from abc import abstractmethod
from collections.abc import Iterator
from typing import Any, BinaryIO

from interpreter import ambient
from interpreter.dotnet.core import IDISPOSABLE
from interpreter.dotnet.io.enums import FileAccess, FileMode, FileShare, SeekOrigin
from interpreter.dotnet.text.faults import bad_argument, not_negative, required
from interpreter.dotnet.types import NetType, define_type
from interpreter.errors import PSError, net_error, unsupported
from interpreter.file_access import (
    BLOCK_SIZE,
    FileErrors,
    from_os_error,
    in_use,
    io_error,
    open_for_reading,
    open_for_writing,
    refuse_if_being_read,
)
from interpreter.paths import FilePath, locate_file
from interpreter.values.arrays import BYTES, Array, byte_array
from interpreter.values.base import Value
from interpreter.values.enums import EnumValue
from interpreter.values.scalars import Byte, Int64


def disposed(message: str) -> PSError:
    return net_error("System.ObjectDisposedException", message)


def not_supported(action: str) -> PSError:
    return net_error("System.NotSupportedException", f"Stream does not support {action}.")


class Stream(Value):
    """Over one of Python's binary files."""

    closed_message = "Cannot access a closed Stream."
    name = ""

    def __init__(self, file: Any, readable: bool = True, writable: bool = True) -> None:
        self.file: BinaryIO = file
        self.readable = readable
        self.writable = writable
        self.closed = False

    @property
    def seekable(self) -> bool:
        return not self.closed and self.file.seekable()

    def require(self, able: bool, action: str) -> None:
        if self.closed:
            raise disposed(self.closed_message)
        if not able:
            raise not_supported(action)

    def read_bytes(self, count: int = -1) -> bytes:
        """At most `count` bytes, or all that are left. None at all means the end."""
        self.require(self.readable, "reading")
        with FileErrors(self.name):
            return self.file.read(count)

    def blocks(self) -> Iterator[bytes]:
        """All that is left, piece by piece."""
        cancel = ambient.session().cancel
        while block := self.read_bytes(BLOCK_SIZE):
            cancel.check()
            yield block

    def write_bytes(self, data: bytes) -> None:
        if self.closed or not self.writable:
            self.require(self.writable, "writing")
        try:
            self.file.write(data)
        except OSError as error:
            raise from_os_error(error, self.name) from None

    def seek(self, offset: int, origin: int = os.SEEK_SET) -> int:
        self.require(self.seekable, "seeking")
        with FileErrors(self.name):
            position = offset + (
                0 if origin == os.SEEK_SET else self.file.tell() if origin == os.SEEK_CUR else self.size
            )
            if position < 0:
                raise io_error("An attempt was made to move the position before the beginning of the stream.")
            return self.file.seek(position)

    @property
    def size(self) -> int:
        position = self.file.tell()
        size = self.file.seek(0, os.SEEK_END)
        self.file.seek(position)
        return size

    def flush(self) -> None:
        if not self.closed:
            with FileErrors(self.name):
                self.file.flush()

    def close(self) -> None:
        self.closed = True
        with FileErrors(self.name):
            self.file.close()


class MemoryStream(Stream):
    file: io.BytesIO

    def __init__(self, data: bytes = b"", writable: bool = True, expandable: bool = True) -> None:
        super().__init__(io.BytesIO(data), writable=writable)
        self.expandable = expandable

    def write_bytes(self, data: bytes) -> None:
        if not self.expandable and self.writable and self.file.tell() + len(data) > self.size:
            raise net_error("System.NotSupportedException", "Memory stream is not expandable.")
        super().write_bytes(data)

    def close(self) -> None:
        self.closed = True  # ToArray still works.

    def state(self) -> Any:
        return [self.file.getvalue(), self.file.tell(), self.writable, self.expandable, self.closed]

    def load(self, state: Any) -> None:
        data, position, self.writable, self.expandable, self.closed = state
        self.file, self.readable = io.BytesIO(data), True
        self.file.seek(position)


class FileStream(Stream):
    closed_message = "Cannot access a closed file."

    @classmethod
    def open(cls, path: FilePath, mode: str, access: str = "", exclusive: bool = False) -> FileStream:
        """`mode` and `access` are members of FileMode and FileAccess.

        Scripts open a file with FileShare.None to hold a lock, or to learn whether another has it.
        """
        access = access or ("Write" if mode == "Append" else "ReadWrite")
        if access == "Read" and mode not in ("Open", "OpenOrCreate"):
            raise bad_argument(f"Combining FileMode: {mode} with FileAccess: Read is invalid.", "access")
        exists = os.path.exists(path.native)
        if mode == "Truncate" and not exists:
            mode = "Open"  # which fails in the right way
        # A file that is there is emptied only once the lock is ours.
        empties = mode in ("Create", "Truncate") and os.path.isfile(path.native)
        if empties:
            refuse_if_being_read(ambient.session(), path.native)
            mode = "Open"
        if access == "Read" and (exists or mode == "Open"):
            file = open_for_reading(path.native)
        else:
            modes = {"CreateNew": "x+b", "Open": "r+b", "OpenOrCreate": "r+b" if exists else "x+b", "Append": "ab"}
            file = open_for_writing(ambient.session(), path.native, modes.get(mode, "w+b"))
        stream = cls(file, readable="Read" in access, writable="Write" in access)
        stream.name = path.shown
        if not _lock(file, exclusive):
            stream.close()
            raise in_use(path.shown)
        if empties:
            set_length(stream, Int64(0))
        return stream


class TextReader(Value):
    @abstractmethod
    def read_all(self) -> str:
        """The text that is left."""


class TextWriter(Value):
    newline: str = os.linesep

    @abstractmethod
    def write_text(self, text: str) -> None: ...

    def flush(self) -> None:
        pass

    def close(self) -> None:
        pass


STREAM = define_type("System.IO.Stream", Stream, interfaces=(IDISPOSABLE,))
MEMORY_STREAM = define_type("System.IO.MemoryStream", MemoryStream, base=STREAM)
FILE_STREAM = define_type("System.IO.FileStream", FileStream, base=STREAM)
TEXT_READER = define_type("System.IO.TextReader", TextReader, interfaces=(IDISPOSABLE,))
TEXT_WRITER = define_type("System.IO.TextWriter", TextWriter, interfaces=(IDISPOSABLE,))

STREAM.prop("CanRead")(lambda stream: stream.readable and not stream.closed)
STREAM.prop("CanWrite")(lambda stream: stream.writable and not stream.closed)
STREAM.prop("CanSeek")(lambda stream: stream.seekable)
STREAM.prop("CanTimeout")(lambda stream: False)
# PowerShell reads a property whose getter throws as null.
STREAM.prop("Length")(lambda stream: Int64(stream.size) if stream.seekable else None)
STREAM.prop("Position")(lambda stream: Int64(stream.file.tell()) if stream.seekable else None)
STREAM.lacks("ReadTimeout WriteTimeout Null Capacity Handle SafeFileHandle IsAsync")
FILE_STREAM.prop("Name")(lambda stream: stream.name)


@STREAM.setter("Position")
def set_position(stream: Stream, position: Int64) -> None:
    stream.seek(not_negative(position, "value"))


def check_range(buffer: Any, offset: int, count: int) -> None:
    if not_negative(offset, "offset") + not_negative(count, "count") > len(required(buffer, "buffer")):
        raise bad_argument(
            "Offset and length were out of bounds for the array or count is greater than the number of elements "
            "from index to the end of the source collection."
        )


@STREAM.method("Seek")
def seek(stream: Stream, offset: Int64, origin: SeekOrigin) -> Int64:
    return Int64(stream.seek(offset, origin.number))


@STREAM.method("SetLength")
def set_length(stream: Stream, length: Int64) -> None:
    stream.require(stream.seekable and stream.writable, "writing")
    position, missing = stream.file.tell(), not_negative(length, "value") - stream.size
    if missing > 0 and isinstance(stream, MemoryStream):
        stream.seek(length - 1)
        stream.write_bytes(b"\0")
    with FileErrors(stream.name):
        stream.file.truncate(length)
    stream.seek(min(position, length))


@STREAM.method("Read")
def read(stream: Stream, buffer: list[Byte], offset: int, count: int) -> int:
    check_range(buffer, offset, count)
    data = stream.read_bytes(count)
    buffer[offset : offset + len(data)] = map(BYTES.__getitem__, data)
    return len(data)


@STREAM.method("ReadExactly")
def read_exactly(stream: Stream, buffer: list[Byte], offset: int, count: int) -> None:
    while count:
        got = read(stream, buffer, offset, count)
        if not got:
            raise net_error("System.IO.EndOfStreamException", "Unable to read beyond the end of the stream.")
        offset, count = offset + got, count - got


@STREAM.method("ReadByte")
def read_byte(stream: Stream) -> int:
    data = stream.read_bytes(1)
    return data[0] if data else -1


@STREAM.method("Write")
def write(stream: Stream, buffer: list[Byte], offset: int, count: int) -> None:
    check_range(buffer, offset, count)
    stream.write_bytes(bytes(buffer[offset : offset + count]))


@STREAM.method("Write")
def write_whole(stream: Stream, data: bytes) -> None:
    stream.write_bytes(data)


@STREAM.method("WriteByte")
def write_byte(stream: Stream, value: Byte) -> None:
    stream.write_bytes(bytes([value]))


@STREAM.method("CopyTo")
def copy_to(stream: Stream, target: Stream, buffer_size: int = 0) -> None:
    required(target, "destination")
    for block in stream.blocks():
        target.write_bytes(block)


@STREAM.method("Flush")
def flush(stream: Stream) -> None:
    stream.flush()


@STREAM.method("Close", "Dispose")
def close(stream: Stream) -> None:
    stream.close()


@MEMORY_STREAM.constructor
def new_memory(_: NetType, capacity: int = 0) -> MemoryStream:
    return MemoryStream()


@MEMORY_STREAM.constructor
def new_memory_of(_: NetType, data: bytes, writable: bool = True) -> MemoryStream:
    return MemoryStream(data, writable, expandable=False)


@MEMORY_STREAM.constructor
def new_memory_of_part(_: NetType, data: bytes, offset: int, count: int, writable: bool = True) -> MemoryStream:
    check_range(data, offset, count)
    return MemoryStream(data[offset : offset + count], writable, expandable=False)


@MEMORY_STREAM.method("ToArray", "GetBuffer")
def to_array(stream: MemoryStream) -> Array:
    return byte_array(stream.file.getvalue())


@MEMORY_STREAM.method("WriteTo")
def write_to(stream: MemoryStream, target: Stream) -> None:
    required(target, "stream").write_bytes(stream.file.getvalue())


def open_shared(path: FilePath, mode: EnumValue, access: EnumValue | None, share: EnumValue | None) -> FileStream:
    return FileStream.open(path, mode.name, access.name if access else "", share is not None and share.number == 0)


def _lock(file: BinaryIO, exclusive: bool) -> bool:
    """The advisory lock that .NET takes on Unix."""
    if sys.platform == "win32":
        if exclusive:
            raise unsupported("FileShare.None on Windows")
        return True
    import fcntl

    try:
        fcntl.flock(file, (fcntl.LOCK_EX if exclusive else fcntl.LOCK_SH) | fcntl.LOCK_NB)
    except OSError as error:
        return not isinstance(error, BlockingIOError)  # Some file systems have no locks.
    return True


@FILE_STREAM.constructor
def new_file_stream(
    _: NetType,
    path: str,
    mode: FileMode,
    access: FileAccess | None = None,
    share: FileShare | None = None,
    buffer_size: int = 0,
) -> FileStream:
    return open_shared(locate_file(ambient.session(), path), mode, access, share)
