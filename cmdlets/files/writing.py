"""Writing what files hold."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING, Annotated, Any

from cmdlets.files.content import holders, invalid_use
from cmdlets.files.selection import LiteralPaths, Paths, Patterns, Reporting, Selection, bad_argument
from interpreter.commands.declaring import Call, Param, Sink, cmdlet
from interpreter.conversion import bare_string, to_str
from interpreter.errors import PSError, net_error
from interpreter.file_access import io_error, relabel, unlocked
from interpreter.members import find_property
from interpreter.path_patterns import single_file
from interpreter.paths import FilePath, locate_file
from interpreter.text_files import (
    NEWLINE,
    RAW_BYTES,
    UTF8,
    FileEncoding,
    FormattedFile,
    TextFile,
    marked_encoding,
    open_output,
    open_writer,
)
from interpreter.values.arrays import value_of
from interpreter.values.base import each
from interpreter.values.scalars import Byte

if TYPE_CHECKING:
    from cmdlets.files.session_drives import Entry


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
        for item in holders(self.selection, must_exist=False):
            shown = item.shown if isinstance(item, FilePath) else item.name
            if not self.call.should_process(f"Path: {shown}", "Add Content" if self.append else "Set Content"):
                continue
            if not isinstance(item, FilePath):
                self.entries.append((item, [item.content()] if self.append and item.item is not None else []))
            elif not os.path.isdir(item.native):
                self._open_file(item)
            elif self.append:
                message = f"Unable to write content because it is a directory: '{shown}'."
                self.call.error(invalid_use(message, "WriteContainerContentException"))
            else:
                raise _cannot_clear(shown, "")

    def _open_file(self, path: FilePath) -> None:
        try:
            with unlocked(path.native, self.selection.hidden):
                self.files.append(open_writer(self.call.session, path.native, self._encoding_for(path), self.append))
        except PSError as error:
            kind = error.record.exception.net_type.short_name.removesuffix("Exception")
            self.call.error(relabel(error, f"GetContentWriter{kind}Error"))

    def _encoding_for(self, path: FilePath) -> FileEncoding | None:
        """Add-Content follows a file's byte order mark, whatever -Encoding says."""
        return (marked_encoding(path.native) if self.encoding and self.append else None) or self.encoding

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
            data = bytes(values) if self.as_bytes else "".join(bare_string(part) + self.newline for part in values)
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
            entry.set("" if entry.drive == "env" and not collected else value_of(collected), self.selection.hidden)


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
        path = locate_file(call.session, literal_path) if literal_path else single_file(call.session, file_path)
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
