"""Reading and writing text files, and the -Encoding parameter.

def export(call: Call, *, path: str, encoding: FileEncoding | None = None) -> None:
    with open_writer(call.session, resolve_path(call.session, path), encoding) as writer:
        writer.write_line("text")
"""

from __future__ import annotations

import codecs
import os
from collections.abc import Generator, Iterator, Mapping
from itertools import chain
from typing import TYPE_CHECKING, Any, BinaryIO, Self

from grammar.decoding import decode
from interpreter import ambient
from interpreter.commands.model import Sink
from interpreter.conversion import to_bool, to_str
from interpreter.dotnet.types import NetType, define_type
from interpreter.errors import PSError, net_error
from interpreter.file_access import BLOCK_SIZE, FileErrors, from_os_error, open_for_reading, open_for_writing, relabel
from interpreter.paths import resolve_path
from interpreter.values.base import Frozen, Value

if TYPE_CHECKING:
    from interpreter.dotnet.text.encodings import Encoding
    from interpreter.session import Session

NEWLINE = os.linesep

# UTF-32 comes first, because its mark starts with that of UTF-16.
_MARKS = {
    "utf-32-le": codecs.BOM_UTF32_LE,
    "utf-32-be": codecs.BOM_UTF32_BE,
    "utf-16-le": codecs.BOM_UTF16_LE,
    "utf-16-be": codecs.BOM_UTF16_BE,
    "utf-8": codecs.BOM_UTF8,
}


class FileEncoding(Frozen):
    """The type of every -Encoding parameter."""

    saved = ("codec", "marked")

    def __init__(self, codec: str, marked: bool = False) -> None:
        self.codec = codec
        """Python's name for it, or nothing for 5.1's `Byte`."""
        self.marked = marked and codec in _MARKS

    @classmethod
    def of(cls, encoding: Encoding) -> FileEncoding:
        return cls(encoding.codec, encoding.bom)

    @property
    def preamble(self) -> bytes:
        return _MARKS[self.codec] if self.marked else b""

    def encode(self, text: str) -> bytes:
        try:
            return text.encode(self.codec)
        except UnicodeEncodeError:
            return self.as_encoding().encode(text)

    def as_encoding(self) -> Encoding:
        from interpreter.dotnet.text.encodings import Encoding, by_name

        return Encoding(by_name(self.codec).code_page, self.marked)

    def to_string(self) -> str:
        return self.codec or "Byte"


FILE_ENCODING = define_type("Microsoft.PowerShell.Commands.FileSystemCmdletProviderEncoding", FileEncoding)
UTF8 = FileEncoding("utf-8")
RAW_BYTES = FileEncoding("")

_UTF16 = FileEncoding("utf-16-le", True)
_NAMED = {
    "ansi": FileEncoding("cp1252"),
    "ascii": FileEncoding("ascii"),
    "bigendianunicode": FileEncoding("utf-16-be", True),
    "bigendianutf32": FileEncoding("utf-32-be", True),
    "byte": RAW_BYTES,
    "default": UTF8,
    "latin1": FileEncoding("iso8859-1"),
    "oem": UTF8,
    "string": _UTF16,
    "unicode": _UTF16,
    "unknown": _UTF16,
    "utf32": FileEncoding("utf-32-le", True),
    "utf7": FileEncoding("utf-7"),
    "utf8": UTF8,
    "utf8bom": FileEncoding("utf-8", True),
    "utf8nobom": UTF8,
}
_NAMED_ON_WINDOWS = _NAMED | {"utf8": _NAMED["utf8bom"], "default": _NAMED["ansi"], "oem": FileEncoding("cp437")}


@FILE_ENCODING.conversion
def _to_file_encoding(_: NetType, value: Any) -> FileEncoding:
    named = _NAMED_ON_WINDOWS if ambient.dialect().utf8_has_bom else _NAMED
    if isinstance(value, str) and value.lower() in named:
        return named[value.lower()]
    from interpreter.dotnet.text.encodings import Encoding, by_name, by_number

    if isinstance(value, Encoding):
        return FileEncoding.of(value)
    name = to_str(value)
    return FileEncoding.of(by_number(int(name)) if name.isdecimal() else by_name(name))


def _require_text(encoding: FileEncoding | None) -> None:
    if encoding == RAW_BYTES:
        message = "'Byte' is not a text encoding. Only Get-Content, Set-Content and Add-Content take it."
        raise net_error("System.ArgumentException", message, "Argument", category="InvalidArgument")


def _codec_of_mark(data: bytes) -> str:
    return next((codec for codec, mark in _MARKS.items() if data.startswith(mark)), "")


# Reading


class Decoder(Value, tag="text decoder"):
    """Turns bytes into text as they arrive. A byte order mark wins over the encoding given.

    With neither, each run of whole lines is decoded by itself, so a log that is ASCII at first still reads right.
    """

    saved = ("codec", "switches", "started", "held")
    switches = True
    """Whether the mark of another encoding is heeded."""

    def __init__(self, encoding: FileEncoding | None = None) -> None:
        _require_text(encoding)
        self.codec = encoding.codec if encoding else ""
        self.started = False
        self.held: list[bytes] = []

    def feed(self, data: bytes) -> str:
        """Empty `data` is the end."""
        self.held.append(data)
        if data and self.started and not self.codec and b"\n" not in data and b"\r" not in data:
            return ""
        waiting = b"".join(self.held)
        if not self.started:
            if data and any(mark.startswith(waiting) for mark in _MARKS.values()):
                return ""
            self.started = True
            marked = _codec_of_mark(waiting)
            if marked and (self.switches or marked == (self.codec or "utf-8")):
                self.codec, waiting = marked, waiting.removeprefix(_MARKS[marked])
        if self.codec:
            decoder = codecs.getincrementaldecoder(self.codec)("replace")
            text = decoder.decode(waiting, not data)
            self.held = [decoder.getstate()[0]]
            return text
        end = (waiting.rfind(b"\n") + 1 or waiting.rfind(b"\r") + 1) if data else len(waiting)
        self.held = [waiting[end:]]
        return decode(waiting[:end])


class LineSplitter:
    """Cuts text that arrives in pieces at CRLF, LF and CR."""

    def __init__(self) -> None:
        self._unfinished: list[str] = []
        self._after_return = False

    def feed(self, text: str) -> list[str]:
        if not text:
            return []
        if self._after_return and text[0] == "\n":
            text = text[1:]
        self._after_return = text.endswith("\r")
        if "\r" in text:
            text = text.replace("\r\n", "\n").replace("\r", "\n")
        lines = text.split("\n")
        rest = lines.pop()
        if lines:
            lines[0] = "".join((*self._unfinished, lines[0]))
            self._unfinished.clear()
        if rest:
            self._unfinished.append(rest)
        return lines

    def finish(self) -> list[str]:
        return ["".join(self._unfinished)] if self._unfinished else []


def read_blocks(path: str, start: int = 0) -> Generator[bytes]:
    """A file's bytes. What is appended meanwhile is left out, or adding a file to itself would never end."""
    session = ambient.current()
    with open_for_reading(path) as file, FileErrors(path):
        size = os.fstat(file.fileno()).st_size  # 0 for a pipe or a file of the kernel's
        if start:
            file.seek(start)
        while not (size and start >= size) and (block := file.read(BLOCK_SIZE)):
            if session:
                session.cancel.check()
            start += len(block)
            if size and start >= size:
                file.close()
            yield block


def read_pieces(path: str, encoding: FileEncoding | None = None, start: int = 0) -> Generator[str]:
    decoder = Decoder(encoding)
    yield from map(decoder.feed, read_blocks(path, start))
    yield decoder.feed(b"")


def read_line_batches(path: str, encoding: FileEncoding | None = None, start: int = 0) -> Generator[list[str]]:
    splitter = LineSplitter()
    yield from map(splitter.feed, read_pieces(path, encoding, start))
    yield splitter.finish()


def read_lines(path: str, encoding: FileEncoding | None = None) -> Iterator[str]:
    """The lines, without their ends. The file is opened, and may fail to open, at the first one."""
    return chain.from_iterable(read_line_batches(path, encoding))


def read_text(path: str, encoding: FileEncoding | None = None) -> str:
    """Line ends stay as they are."""
    return "".join(read_pieces(path, encoding))


# Writing


class TextFile:
    """A file that is open for writing. Close it, or use it in `with`."""

    mark_length = 0
    """Of the byte order mark, if this writer began the file with one."""

    def __init__(self, file: BinaryIO, encoding: FileEncoding, eager: bool) -> None:
        self.file = file
        self.encoding = encoding
        self.eager = eager
        """Whether each write goes straight to the file, so that a crash cuts no line and branches mix none."""

    def write(self, text: str) -> None:
        self.write_bytes(self.encoding.encode(text))

    def write_line(self, text: str) -> None:
        self.write_bytes(self.encoding.encode(text + NEWLINE))

    def write_bytes(self, data: bytes) -> None:
        try:
            self.file.write(data)
            if self.eager:
                self.file.flush()
        except OSError as error:
            raise from_os_error(error, self.file.name) from None

    def take_back_mark(self) -> None:
        """If nothing has followed it."""
        if self.mark_length and os.path.isfile(self.file.name) and self.file.tell() == self.mark_length:
            with FileErrors(self.file.name):
                self.file.seek(0)
                self.file.truncate()
        self.mark_length = 0

    def close(self) -> None:
        with FileErrors(self.file.name):
            self.file.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


def open_writer(session: Session, path: str, encoding: FileEncoding | None = None, append: bool = False) -> TextFile:
    """Pass the gate and open a native path. Text that is appended with no encoding given follows the file's mark."""
    _require_text(encoding)
    continues = append and os.path.isfile(path) and os.path.getsize(path) > 0
    encoding = encoding or (marked_encoding(path) if continues else None) or UTF8
    writer = TextFile(open_for_writing(session, path, "ab" if append else "wb"), encoding, eager=append)
    if encoding.marked and not continues:
        writer.write_bytes(encoding.preamble)
        writer.mark_length = len(encoding.preamble)
    return writer


def marked_encoding(path: str) -> FileEncoding | None:
    if not (os.path.isfile(path) and os.access(path, os.R_OK)):
        return None
    with FileErrors(path), open(path, "rb", buffering=0) as file:
        codec = _codec_of_mark(file.read(4))
    return FileEncoding(codec) if codec else None


class FormattedFile:
    """Objects written to a file as the screen would show them, for Out-File and `>`."""

    def __init__(self, writer: TextFile, newline: str = NEWLINE, width: int | None = None) -> None:
        from interpreter.formatting.display import Display

        self.writer = writer
        writer.eager = True
        write = writer.write if newline == "\n" else lambda text: writer.write(text.replace("\n", newline))
        self.display = Display(write, width=width, on_screen=False)

    def add(self, value: Any) -> None:
        """Python's bytes come only from a program, and are written as they are."""
        if type(value) is not bytes:
            return self.display.add(value)
        self.writer.take_back_mark()
        return self.writer.write_bytes(value)

    def close(self) -> None:
        with self.writer:
            self.display.close()


class Redirection(Sink):
    """The file of `>` or `>>`."""

    __slots__ = ("display",)

    def __init__(self, file: FormattedFile) -> None:
        super().__init__(file.add, close=file.close, takes_bytes=True)
        self.display = file.display


def open_output(session: Session, path: str, encoding: FileEncoding | None = None, append: bool = False) -> TextFile:
    """`open_writer`, failing as Out-File does."""
    try:
        return open_writer(session, path, encoding, append)
    except PSError as error:
        raise relabel(error, "FileOpenFailure", "OpenError") from None


def _redirection_arguments(session: Session, path_text: str) -> Mapping[str, Any] | None:
    """A redirection is Out-File, so it gets that command's default parameter values. None under $WhatIfPreference."""
    scope = session.scope
    pretends = to_bool(scope["whatifpreference"])
    if not pretends and "psdefaultparametervalues" not in session.job.spellings:
        return {}
    from interpreter.commands.binder import bind
    from interpreter.commands.call import Call
    from interpreter.commands.lookup import resolve

    call = Call(resolve(session, scope, "Microsoft.PowerShell.Utility\\Out-File"), session, scope, lambda _: None, None)
    if signature := call.command.signature(call):
        bind(call, signature, ("-FilePath:",), (path_text,))
    pretends = to_bool(call.preferences.get("whatifpreference", pretends))
    return None if pretends and not call.should_process(path_text, "Output to File") else call.bound


def redirect_to_file(session: Session, path_text: str, append: bool) -> Sink:
    """For `>` and `>>`. The file is open on return, and the sink's `close` finishes it."""
    try:
        given = _redirection_arguments(session, path_text)
        if given is None:
            return Sink(lambda _: None, close=lambda: None, takes_bytes=True)
        append = append or to_bool(given.get("append"))
        writer = open_output(session, resolve_path(session, path_text), given.get("encoding"), append)
        file = FormattedFile(writer, NEWLINE * (not to_bool(given.get("nonewline"))), given.get("width"))
    except PSError as error:
        error.record.command, error.record.command_id = "Out-File", "Microsoft.PowerShell.Commands.OutFileCommand"
        raise
    return Redirection(file)
