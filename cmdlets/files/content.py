"""Reading and writing what files hold."""

from __future__ import annotations

import os
from collections import deque
from collections.abc import Generator, Iterable, Iterator
from itertools import chain, islice
from typing import TYPE_CHECKING, Annotated, Any

from cmdlets.files.line_notes import line_emitter
from cmdlets.files.selection import LiteralPaths, Paths, Patterns, Reporting, Selection, bad_argument
from interpreter.commands.declaring import Call, Param, Sink, cmdlet
from interpreter.conversion import net_string, to_str
from interpreter.errors import AUTOMATION, PSError, net_error, unsupported
from interpreter.file_access import BLOCK_SIZE, FileErrors, io_error, open_for_reading, relabel, unlocked
from interpreter.members import find_property
from interpreter.path_patterns import single_file
from interpreter.paths import FilePath, locate
from interpreter.text_files import (
    NEWLINE,
    RAW_BYTES,
    UTF8,
    Decoder,
    FileEncoding,
    FormattedFile,
    LineSplitter,
    TextFile,
    open_output,
    open_writer,
    read_blocks,
    read_line_batches,
    read_pieces,
    read_text,
)
from interpreter.values.arrays import BYTES, Array, byte_array, value_of
from interpreter.values.base import each
from interpreter.values.objects import PSObject
from interpreter.values.scalars import Byte, Int64

if TYPE_CHECKING:
    from cmdlets.files.session_drives import Entry

_NOT_NEGATIVE = (0, 2**63 - 1)
_POLL_SECONDS = 0.25


def _invalid(message: str, error_id: str, target: Any = None) -> PSError:
    return net_error("System.InvalidOperationException", message, error_id, category="InvalidOperation", target=target)


def _holders(selection: Selection, must_exist: bool) -> Iterator[FilePath | Entry]:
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
        return call.error(_invalid(message, "TailAndHeadCannotCoexist"))
    encoding = RAW_BYTES if as_byte_stream else encoding
    if wait and (delimiter or encoding == RAW_BYTES):
        raise unsupported("Get-Content -Wait with -Delimiter or for bytes")
    for item in _holders(Selection(call, path, literal_path, filter, include, exclude, force), must_exist=True):
        if not isinstance(item, FilePath):
            call.emit(item.content())
            continue
        if os.path.isdir(item.native):
            message = (
                f"Unable to get content because it is a directory: '{item.shown}'. Please use 'Get-ChildItem' instead."
            )
            call.error(_invalid(message, "GetContainerContentException"))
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
    elif delimiter:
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


class _ContentWriter:
    """Opens its files at the first value, so that `(Get-Content f) | Set-Content f` has read them by then."""

    def __init__(
        self, selection: Selection, encoding: FileEncoding | None, newline: str, append: bool, pass_thru: bool
    ) -> None:
        self.selection = selection
        self.call = selection.call
        self.as_bytes = encoding == RAW_BYTES
        self.encoding = UTF8 if self.as_bytes else encoding
        self.newline = newline
        self.append = append
        self.pass_thru = pass_thru
        self.opened = False
        self.files: list[TextFile] = []
        self.entries: list[tuple[Entry, list[Any]]] = []

    def open(self) -> None:
        self.opened = True
        for item in _holders(self.selection, must_exist=False):
            shown = item.shown if isinstance(item, FilePath) else item.name
            if not self.call.should_process(f"Path: {shown}", "Add Content" if self.append else "Set Content"):
                continue
            if not isinstance(item, FilePath):
                self.entries.append((item, [item.content()] if self.append and item.item is not None else []))
            elif not os.path.isdir(item.native):
                self._open_file(item)
            elif self.append:
                message = f"Unable to write content because it is a directory: '{shown}'."
                self.call.error(_invalid(message, "WriteContainerContentException"))
            else:
                raise _cannot_clear(shown, "")

    def _open_file(self, path: FilePath) -> None:
        try:
            with unlocked(path.native, self.selection.hidden):
                self.files.append(open_writer(self.call.session, path.native, self.encoding, self.append))
        except PSError as error:
            kind = error.record.exception.net_type.short_name.removesuffix("Exception")
            self.call.error(relabel(error, f"GetContentWriter{kind}Error"))

    def write(self, value: Any) -> None:
        if type(value) is str and not self.as_bytes:
            values: list[Any] = [value]
            data: str | bytes = value + self.newline
        else:
            values = [inner for outer in each(value) for inner in each(outer) if inner is not None]
            if self.as_bytes and not all(
                type(byte) is Byte or (type(byte) is int and byte >> 8 == 0) for byte in values
            ):
                message = (
                    "Cannot proceed with byte encoding. When using byte encoding the content must be of type byte."
                )
                return self.call.error(bad_argument(message))
            data = bytes(values) if self.as_bytes else "".join(_text_of(part) + self.newline for part in values)
        if not self.opened:
            self.open()
        for file in self.files:
            file.write(data) if isinstance(data, str) else file.write_bytes(data)
        for _, collected in self.entries:
            collected.extend(values)
        for _ in self.files if self.pass_thru else ():
            self.call.emit_all(value)
        return None

    def sink(self) -> Sink:
        return Sink(self.write, self.end, close=self.close)

    def close(self) -> None:
        while self.files:
            self.files.pop().close()

    def end(self) -> None:
        self.close()
        for entry, collected in self.entries:
            entry.set(value_of(collected), self.selection.hidden)


def _text_of(value: Any) -> str:
    return to_str(value) if type(value) is PSObject else net_string(value)


def _cannot_clear(path: str, error_id: str) -> PSError:
    message = (
        f"Unable to clear content of '{path}' because it is a directory. Clear-Content is only supported on files."
    )
    return net_error("System.NotSupportedException", message, error_id, category="InvalidOperation", target=path)


def _declare_writer(name: str, summary: str, append: bool) -> None:
    def write_content(
        call: Call,
        *,
        path: Paths = None,
        literal_path: LiteralPaths = None,
        pass_thru: bool = False,
        filter: str = "",
        include: Patterns = None,
        exclude: Patterns = None,
        force: bool = False,
        no_newline: bool = False,
        encoding: FileEncoding | None = None,
        as_byte_stream: bool = False,
    ) -> Sink:
        def new_writer(paths: list[str] | None, literal_paths: list[str] | None) -> _ContentWriter:
            selection = Selection(call, paths, literal_paths, filter, include, exclude, force)
            newline = NEWLINE * (not no_newline)
            return _ContentWriter(selection, RAW_BYTES if as_byte_stream else encoding, newline, append, pass_thru)

        def write_to(item: Any) -> None:
            """With no path given, what is piped in are the files, and each gets -Value."""
            exact, given = find_property(item, "PSPath"), find_property(item, "Path")
            if "value" not in call.bound or not (exact or given):
                return call.error(bad_argument("Give -Path, or give -Value and pipe in files.", "InputObjectNotBound"))
            return (
                new_writer([to_str(given or "")], [to_str(exact)] if exact else None).sink().run([call.bound["value"]])
            )

        return new_writer(path, literal_path).sink() if path or literal_path else Sink(write_to)

    write_content.__doc__ = summary
    value = Param(name="Value", position=1, mandatory=True, allow_empty=True)
    cmdlet(name, input=value, default_set="Path", should_process=True, lacks="Credential Stream")(write_content)


_declare_writer("Set-Content", "Replaces what files hold.", append=False)
_declare_writer("Add-Content", "Adds to the end of files.", append=True)


@cmdlet("Clear-Content", default_set="Path", should_process=True, lacks="Credential Stream")
def clear_content(
    call: Call,
    *,
    path: Paths = None,
    literal_path: LiteralPaths = None,
    filter: str = "",
    include: Patterns = None,
    exclude: Patterns = None,
    force: bool = False,
) -> None:
    """Empties files."""
    for item in Selection(call, path, literal_path, filter, include, exclude, force).each_item():
        if not isinstance(item, FilePath):
            if call.should_process(f"Item: {item.name}", "Clear Content"):
                item.set(None, force)
        elif os.path.isdir(item.native):
            call.error(_cannot_clear(item.shown, "ClearDirectoryContent"))
        elif call.should_process(f"Item: {item.shown}", "Clear Content"):
            with Reporting(call), unlocked(item.native, force):
                open_writer(call.session, item.native).close()


@cmdlet("Out-File", input=Param(name="InputObject"), default_set="ByPath", should_process=True)
def out_file(
    call: Call,
    *,
    file_path: Annotated[str, Param(position=0, mandatory=True, sets="ByPath", aliases="Path")] = "",
    literal_path: Annotated[str, Param(mandatory=True, sets="ByLiteralPath", aliases="PSPath LP")] = "",
    encoding: Annotated[FileEncoding | None, Param(position=1)] = None,
    append: bool = False,
    force: bool = False,
    no_clobber: Annotated[bool, Param(aliases="NoOverwrite")] = False,
    width: Annotated[int | None, Param(limits=(2, 2**31 - 1))] = None,
    no_newline: bool = False,
) -> Sink:
    """Writes objects to a file as the screen would show them."""
    opened: list[FormattedFile] = []

    def begin() -> None:
        if not call.should_process(literal_path or file_path, "Output to File"):
            return
        path = locate(call.session, literal_path) if literal_path else single_file(call.session, file_path)
        if no_clobber and not append and os.path.lexists(path.native):
            raise io_error(f"The file '{path.shown}' already exists.", "NoClobber", "ResourceExists", path.shown)
        with unlocked(path.native, force):
            writer = open_output(call.session, path.native, encoding, append)
        opened.append(FormattedFile(writer, NEWLINE * (not no_newline), width))

    def process(value: Any) -> None:
        for file in opened:
            file.add(value)

    def close() -> None:
        while opened:
            opened.pop().close()

    return Sink(process, close, begin=begin, close=close)
