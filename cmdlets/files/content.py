"""Reading what files hold."""

from __future__ import annotations

import os
from collections import deque
from collections.abc import Generator, Iterable, Iterator
from itertools import chain, islice
from typing import TYPE_CHECKING, Annotated, Any

from cmdlets.files.line_notes import line_emitter
from cmdlets.files.selection import LiteralPaths, Paths, Patterns, Reporting, Selection
from interpreter.commands.declaring import Call, Param, cmdlet
from interpreter.errors import AUTOMATION, PSError, net_error, unsupported
from interpreter.file_access import BLOCK_SIZE, FileErrors, open_for_reading, relabel
from interpreter.paths import FilePath
from interpreter.text_files import (
    RAW_BYTES,
    Decoder,
    FileEncoding,
    LineSplitter,
    read_blocks,
    read_line_batches,
    read_pieces,
    read_text,
)
from interpreter.values.arrays import BYTES, Array, byte_array
from interpreter.values.scalars import Int64

if TYPE_CHECKING:
    from cmdlets.files.session_drives import Entry

_NOT_NEGATIVE = (0, 2**63 - 1)
_POLL_SECONDS = 0.25


def invalid_use(message: str, error_id: str, target: Any = None) -> PSError:
    return net_error("System.InvalidOperationException", message, error_id, category="InvalidOperation", target=target)


def holders(selection: Selection, must_exist: bool) -> Iterator[FilePath | Entry]:
    """For content, unlike items, a wildcard that matches nothing is an error."""
    for text in selection.texts:
        found = []
        with Reporting(selection.call):
            found = selection.items(text, must_exist)
            if not found:
                message = (
                    f"An object at the specified path {text} does not exist, "
                    "or has been filtered by the -Include or -Exclude parameter."
                )
                raise net_error("System.Exception", message, "ItemNotFound", category="ObjectNotFound", target=text)
        yield from found


@cmdlet("Get-Content", default_set="Path", lacks="Credential Stream")
def get_content(
    call: Call,
    *,
    path: Paths = None,
    literal_path: LiteralPaths = None,
    read_count: Int64 | None = None,
    total_count: Annotated[Int64 | None, Param(aliases="First Head", limits=_NOT_NEGATIVE)] = None,
    tail: Annotated[int | None, Param(aliases="Last", limits=_NOT_NEGATIVE)] = None,
    filter: str = "",
    include: Patterns = None,
    exclude: Patterns = None,
    force: bool = False,
    delimiter: str = "",
    wait: bool = False,
    raw: bool = False,
    encoding: FileEncoding | None = None,
    as_byte_stream: bool = False,
) -> None:
    """Gets the lines, the text or the bytes of files."""
    for other in ("TotalCount", "Tail", "Wait", "Delimiter") if raw else ():
        if other.lower() in call.bound:
            message = f"The 'Raw' and '{other}' parameters cannot be specified in the same command."
            kind = f"{AUTOMATION}.PSInvalidOperationException"
            raise net_error(kind, message, "InvalidOperation", category="InvalidOperation")
    if total_count is not None and tail is not None:
        message = "The parameters TotalCount and Tail cannot be used together. Please specify only one parameter."
        return call.error(invalid_use(message, "TailAndHeadCannotCoexist"))
    encoding = RAW_BYTES if as_byte_stream else encoding
    if wait and (delimiter or encoding == RAW_BYTES):
        raise unsupported("Get-Content -Wait with -Delimiter or for bytes")
    for item in holders(Selection(call, path, literal_path, filter, include, exclude, force), must_exist=True):
        if not isinstance(item, FilePath):
            call.emit(item.content())
            continue
        if os.path.isdir(item.native):
            message = (
                f"Unable to get content because it is a directory: '{item.shown}'. Please use 'Get-ChildItem' instead."
            )
            call.error(invalid_use(message, "GetContainerContentException"))
            continue
        if wait:
            batches = _follow(call, item.native, encoding, tail)
        else:
            batches = _read(call, item.native, encoding, raw, delimiter, tail)
        reading, emit = _reported(call, batches), line_emitter(call, item)
        try:
            values = islice(chain.from_iterable(reading), total_count)
            if raw or read_count is None or read_count == 1:
                for value in values:
                    emit(value)
            else:
                while group := Array(islice(values, read_count if read_count > 0 else None)):
                    emit(group)
        finally:
            reading.close()
    return None


def _reported(call: Call, batches: Iterator[Iterable[Any]]) -> Generator[Iterable[Any]]:
    try:
        yield from batches
    except PSError as error:
        denied = error.record.category == "PermissionDenied"
        call.error(relabel(error, f"GetContentReader{'UnauthorizedAccess' if denied else 'IO'}Error"))


def _read(
    call: Call, path: str, encoding: FileEncoding | None, raw: bool, delimiter: str, tail: int | None
) -> Iterator[Iterable[Any]]:
    """The objects to write, in batches."""
    batches: Iterator[Iterable[Any]]
    if raw:
        whole = byte_array(b"".join(read_blocks(path))) if encoding == RAW_BYTES else read_text(path, encoding)
        batches = iter([[whole] if len(whole) else []])
    elif encoding == RAW_BYTES:
        batches = (map(BYTES.__getitem__, block) for block in read_blocks(path))
    elif delimiter and (delimiter != "\n" or call.dialect.content_keeps_delimiter):  # LF stands for any line end.
        batches = _split(read_pieces(path, encoding), delimiter, call.dialect.content_keeps_delimiter)
    else:
        batches = read_line_batches(path, encoding) if tail is None else iter([_last_lines(path, encoding, tail)])
    yield from batches if tail is None else [deque(chain.from_iterable(batches), tail)]


def _split(pieces: Iterator[str], delimiter: str, keep: bool) -> Iterator[list[str]]:
    unfinished: list[str] = []
    edge = ""  # The end of what was read, where a delimiter may have begun.
    for piece in pieces:
        *parts, rest = (edge + piece).split(delimiter)
        if parts:
            parts[0] = "".join((*unfinished, parts[0]))
            unfinished.clear()
            yield [part + delimiter for part in parts] if keep else parts
        cut = max(len(rest) - len(delimiter), 0)
        unfinished.append(rest[:cut])
        edge = rest[cut:]
    if last := "".join((*unfinished, edge)):
        yield [last]


def _last_lines(path: str, encoding: FileEncoding | None, count: int) -> deque[str]:
    """Reads ever more of the file's end, until that holds one line more than is wanted."""
    with open_for_reading(path) as file, FileErrors(path):
        size = os.fstat(file.fileno()).st_size
        probe = Decoder(encoding)
        probe.feed(file.read(8) if size else b"")
    span = BLOCK_SIZE
    while span < size:
        # A multiple of four is the start of a unit in UTF-16 and UTF-32.
        found = read_line_batches(path, FileEncoding(probe.codec) if probe.codec else None, (size - span) & ~3)
        lines = deque(chain.from_iterable(found), count + 1)
        if len(lines) > count:
            lines.popleft()
            return lines
        span *= 4
    return deque(chain.from_iterable(read_line_batches(path, encoding)), count)


def _follow(call: Call, path: str, encoding: FileEncoding | None, tail: int | None) -> Iterator[Iterable[str]]:
    decoder, splitter = Decoder(encoding), LineSplitter()
    with FileErrors(path), open(path, "rb", buffering=0) as file:
        while True:
            batches = (splitter.feed(decoder.feed(block)) for block in iter(lambda: file.read(BLOCK_SIZE), b""))
            yield from batches if tail is None else [deque(chain.from_iterable(batches), tail)]
            tail = None
            call.session.cancel.sleep(_POLL_SECONDS)
            if os.stat(path).st_size < file.tell():
                file.seek(0)
                decoder = Decoder(encoding)
