"""StreamReader, StringReader, StreamWriter and StringWriter."""

from __future__ import annotations

import re
from typing import Any, ClassVar

from interpreter import ambient, utf16
from interpreter.conversion import bare_string, convert, to_int, to_str
from interpreter.dotnet.core import CHAR, STRING
from interpreter.dotnet.io.streams import (
    TEXT_READER,
    TEXT_WRITER,
    FileStream,
    MemoryStream,
    Stream,
    TextReader,
    TextWriter,
    check_range,
    disposed,
)
from interpreter.dotnet.names import require_type
from interpreter.dotnet.text import encodings
from interpreter.dotnet.text.encodings import Encoding
from interpreter.dotnet.text.faults import bad_argument, required
from interpreter.dotnet.types import NetType, define_type
from interpreter.members import call_static, construct
from interpreter.paths import FilePath, locate_file
from interpreter.text_files import Decoder, FileEncoding
from interpreter.values.arrays import Array
from interpreter.values.base import MISSING
from interpreter.values.objects import PSObject
from interpreter.values.scalars import Char

_LINE_END = re.compile(r"\r\n?|\n")
_READ_SIZE = 32 * 1024
_SHORT_LINE = 1024


class StringReader(TextReader):
    saved: ClassVar[tuple[str, ...]] = ("text", "offset", "closed")

    def __init__(self, text: str = "") -> None:
        self.text = text
        self.offset = 0
        self.closed = False

    def fetch(self) -> str:
        """More text, or none at the end."""
        return ""

    def has_text(self) -> bool:
        if self.closed:
            raise disposed("Cannot read from a closed TextReader.")
        if self.offset == len(self.text):
            self.text, self.offset = self.fetch(), 0
        return self.offset < len(self.text)

    def take(self, count: int | None = None) -> str:
        """Of the text at hand."""
        piece = self.text[self.offset : None if count is None else self.offset + count]
        self.offset += len(piece)
        return piece

    def peek(self) -> str:
        """The next UTF-16 unit, or nothing."""
        if self.has_text() and self.text[self.offset] > "\uffff":
            pair = utf16.units(self.take(1))
            self.text, self.offset = pair + self.take(), 0
        return self.text[self.offset : self.offset + 1]

    def read_line(self) -> str | None:
        text, start = self.text, self.offset
        feed = text.find("\n", start, start + _SHORT_LINE)
        if feed >= 0 and not self.closed and "\r" not in (line := text[start:feed].removesuffix("\r")):
            self.offset = feed + 1
            return line
        pieces = []
        while self.has_text():
            end = _LINE_END.search(self.text, self.offset)
            if end is None:
                pieces.append(self.take())
                continue
            pieces.append(self.text[self.offset : end.start()])
            self.offset = end.end()
            if end[0] == "\r" and self.peek() == "\n":
                self.offset += 1
            break
        return "".join(pieces) if pieces else None

    def read_all(self) -> str:
        pieces = []
        while self.has_text():
            pieces.append(self.take())
        return "".join(pieces)

    def close(self) -> None:
        self.closed = True


class StreamReader(StringReader):
    saved = (*StringReader.saved, "stream", "decoder", "leave_open")

    def __init__(self, stream: Stream, encoding: Encoding | None = None, leave_open: bool = False) -> None:
        if not required(stream, "stream").readable or stream.closed:
            raise bad_argument("Stream was not readable.")
        super().__init__()
        self.stream = stream
        self.decoder = Decoder(FileEncoding.of(encoding) if encoding else None)
        self.leave_open = leave_open

    @classmethod
    def open(cls, path: FilePath, encoding: Encoding | None = None) -> StreamReader:
        return cls(FileStream.open(path, "Open", "Read"), encoding)

    def fetch(self) -> str:
        while True:
            ambient.session().cancel.check()
            data = self.stream.read_bytes(_READ_SIZE)
            if (text := self.decoder.feed(data)) or not data:
                return text

    def close(self) -> None:
        if not self.leave_open:
            self.closed = True
            self.stream.close()

    def state(self) -> Any:
        return super().state() if isinstance(self.stream, MemoryStream) else MISSING


class StreamWriter(TextWriter):
    saved = ("stream", "encoding", "leave_open", "auto_flush", "newline", "closed")

    def __init__(self, stream: Stream, encoding: Encoding | None = None, leave_open: bool = False) -> None:
        if not required(stream, "stream").writable or stream.closed:
            raise bad_argument("Stream was not writable.")
        self.stream = stream
        self.encoding = encoding or encodings.UTF8
        self.leave_open = leave_open
        self.auto_flush = False
        self.closed = False
        if self.encoding.bom and not (stream.seekable and stream.file.tell()):
            stream.write_bytes(self.encoding.preamble)

    @classmethod
    def open(cls, path: FilePath, append: bool = False, encoding: Encoding | None = None) -> StreamWriter:
        return cls(FileStream.open(path, "Append" if append else "Create", "Write"), encoding)

    def write_text(self, text: str) -> None:
        if self.closed:
            raise disposed("Cannot write to a closed TextWriter.\nObject name: 'StreamWriter'.")
        self.stream.write_bytes(self.encoding.encode(text))
        if self.auto_flush:
            self.flush()

    def flush(self) -> None:
        self.stream.flush()

    def close(self) -> None:
        self.closed = True
        self.stream.flush() if self.leave_open else self.stream.close()

    def state(self) -> Any:
        return super().state() if isinstance(self.stream, MemoryStream) else MISSING


class StringWriter(TextWriter):
    saved = ("builder", "newline")
    encoding = Encoding(1200)

    def __init__(self, builder: Any) -> None:
        self.builder = builder

    def write_text(self, text: str) -> None:
        self.builder.append(text)

    def to_string(self) -> str:
        return str(self.builder.to_string())


STRING_READER = define_type("System.IO.StringReader", StringReader, base=TEXT_READER)
STREAM_READER = define_type("System.IO.StreamReader", StreamReader, base=TEXT_READER)
STREAM_WRITER = define_type("System.IO.StreamWriter", StreamWriter, base=TEXT_WRITER)
STRING_WRITER = define_type("System.IO.StringWriter", StringWriter, base=TEXT_WRITER)
_BUILDER = "System.Text.StringBuilder"


@STRING_READER.constructor
def new_string_reader(_: NetType, text: str) -> StringReader:
    return StringReader(text)


@STREAM_READER.constructor
def new_file_reader(
    _: NetType, path: str, encoding: Encoding | None = None, detect: bool = True, buffer_size: int = 0
) -> StreamReader:
    return _detecting(StreamReader.open(locate_file(ambient.session(), path), encoding), detect)


@STREAM_READER.constructor
def new_detecting_file_reader(net_type: NetType, path: str, detect: bool) -> StreamReader:
    return new_file_reader(net_type, path, None, detect)


@STREAM_READER.constructor
def new_stream_reader(
    _: NetType,
    stream: Stream,
    encoding: Encoding | None = None,
    detect: bool = True,
    buffer_size: int = 0,
    leave_open: bool = False,
) -> StreamReader:
    return _detecting(StreamReader(required(stream, "stream"), encoding, leave_open), detect)


@STREAM_READER.constructor
def new_detecting_stream_reader(net_type: NetType, stream: Stream, detect: bool) -> StreamReader:
    return new_stream_reader(net_type, stream, None, detect)


def _detecting(reader: StreamReader, detect: bool) -> StreamReader:
    reader.decoder.switches = detect
    return reader


STREAM_READER.prop("CurrentEncoding")(lambda reader: encodings.by_name(reader.decoder.codec or "utf-8"))
STREAM_READER.prop("BaseStream")(lambda reader: reader.stream)
STREAM_READER.prop("EndOfStream")(lambda reader: None if reader.closed else not reader.has_text())
TEXT_READER.method("ReadLine")(StringReader.read_line)
TEXT_READER.method("ReadToEnd")(lambda reader: reader.read_all())
TEXT_READER.method("Peek")(lambda reader: ord(unit) if (unit := reader.peek()) else -1)


@TEXT_READER.method("Read")
def read_unit(reader: StringReader) -> int:
    return ord(reader.take(1)) if reader.peek() else -1


@TEXT_READER.method("Read", "ReadBlock")
def read_block(reader: StringReader, buffer: list[Char], index: int, count: int) -> int:
    check_range(buffer, index, count)
    units: list[Char] = []
    while len(units) < count and reader.peek():
        units.append(Char(reader.take(1)))
    buffer[index : index + len(units)] = units
    return len(units)


@STREAM_READER.method("DiscardBufferedData")
def discard(reader: StreamReader) -> None:
    reader.take()
    reader.decoder.held.clear()
    reader.decoder.started = not (reader.stream.seekable and reader.stream.file.tell() == 0)


@TEXT_READER.method("Close", "Dispose")
@TEXT_WRITER.method("Close", "Dispose")
def close(holder: StringReader | TextWriter) -> None:
    holder.close()


@STREAM_WRITER.constructor
def new_file_writer(
    _: NetType, path: str, append: bool = False, encoding: Encoding | None = None, buffer_size: int = 0
) -> StreamWriter:
    return StreamWriter.open(locate_file(ambient.session(), path), append, encoding)


@STREAM_WRITER.constructor
def new_stream_writer(
    _: NetType, stream: Stream, encoding: Encoding | None = None, buffer_size: int = 0, leave_open: bool = False
) -> StreamWriter:
    return StreamWriter(required(stream, "stream"), encoding, leave_open)


@STRING_WRITER.constructor
def new_string_writer(_: NetType, builder: Any = None) -> StringWriter:
    return StringWriter(
        construct(require_type(_BUILDER)) if builder is None else convert(builder, require_type(_BUILDER))
    )


STRING_WRITER.method("GetStringBuilder")(lambda writer: writer.builder)
STREAM_WRITER.prop("AutoFlush")(lambda writer: writer.auto_flush)
STREAM_WRITER.prop("BaseStream")(lambda writer: writer.stream)
TEXT_WRITER.prop("Encoding")(lambda writer: getattr(writer, "encoding", encodings.UTF8))
TEXT_WRITER.prop("NewLine")(lambda writer: writer.newline)
TEXT_WRITER.lacks("FormatProvider Null")


@STREAM_WRITER.setter("AutoFlush")
def set_auto_flush(writer: StreamWriter, value: bool) -> None:
    writer.auto_flush = value
    writer.flush()


@TEXT_WRITER.setter("NewLine")
def set_newline(writer: TextWriter, value: str) -> None:
    writer.newline = value


def written_text(value: Any, arguments: tuple[Any, ...]) -> str:
    """What the many overloads of Write make of their arguments."""
    if isinstance(value, Array) and value.net_type.element is CHAR:
        if len(arguments) == 2:
            index, count = map(to_int, arguments)
            check_range(value, index, count)
            value = value[index : index + count]
        return utf16.rejoin("".join(value))
    if arguments:
        return str(call_static(STRING, "Format", [value, *arguments]))
    if type(value) is str:
        return value
    return to_str(value) if isinstance(value, (Array, PSObject)) else bare_string(value)


@TEXT_WRITER.method("Write")
def write(writer: TextWriter, value: Any, *arguments: Any) -> None:
    writer.write_text(written_text(value, arguments))


@TEXT_WRITER.method("WriteLine")
def write_line(writer: TextWriter, value: Any = "") -> None:
    writer.write_text((value if type(value) is str else written_text(value, ())) + writer.newline)


@TEXT_WRITER.method("WriteLine")
def write_formatted_line(writer: TextWriter, pattern: Any, *arguments: Any) -> None:
    writer.write_text(written_text(pattern, arguments) + writer.newline)


@TEXT_WRITER.method("Flush")
def flush(writer: TextWriter) -> None:
    writer.flush()
