"""The classes File and Directory, and the methods of FileInfo and DirectoryInfo."""

from __future__ import annotations

import errno
import os
from collections.abc import Callable, Iterable
from typing import Any

from interpreter import ambient
from interpreter.conversion import to_str
from interpreter.dotnet.core import IENUMERABLE_OF, STRING
from interpreter.dotnet.io import operations
from interpreter.dotnet.io.enums import FILE_SHARE, FileAccess, FileMode, FileShare, SearchOption
from interpreter.dotnet.io.items import (
    DIRECTORY_INFO,
    FILE_INFO,
    ITEM,
    TIMES,
    DirectoryInfo,
    FileInfo,
    Item,
    item_at,
    new_directory_info,
    parent_of,
)
from interpreter.dotnet.io.path import random_name
from interpreter.dotnet.io.path_text import append, root_of
from interpreter.dotnet.io.streams import FileStream, open_shared
from interpreter.dotnet.io.text_streams import StreamReader, StreamWriter
from interpreter.dotnet.text.encodings import Encoding
from interpreter.dotnet.text.faults import bad_argument, required
from interpreter.dotnet.types import NetType, define_type
from interpreter.file_access import FileErrors, admit_change, folder_not_found, from_os_error, open_for_reading
from interpreter.members import get_member
from interpreter.path_patterns import filter_matcher
from interpreter.paths import FilePath, change_folder, current_folder, locate, locate_file, temporary_folder
from interpreter.text_files import NEWLINE, FileEncoding, open_writer, read_blocks, read_lines, read_text
from interpreter.values.arrays import Array, byte_array
from interpreter.values.base import Frozen, each

FILE = define_type("System.IO.File")
DIRECTORY = define_type("System.IO.Directory")


def _at(path: str) -> FilePath:
    return locate(ambient.session(), path)


def _file_at(path: str) -> FilePath:
    return locate_file(ambient.session(), path)


def _given(encoding: Encoding | None) -> FileEncoding | None:
    return FileEncoding.of(encoding) if encoding else None


# Whole files


class FileLines(Frozen):
    """What ReadLines gives: the file is read as it is enumerated."""

    saved = ("path", "encoding")

    def __init__(self, path: str, encoding: FileEncoding | None) -> None:
        self.path = path
        self.encoding = encoding

    def elements(self) -> Iterable[str]:
        return read_lines(self.path, self.encoding)


define_type("System.IO.ReadLinesIterator", FileLines, interfaces=(IENUMERABLE_OF.of_arguments(STRING),))


@FILE.method("ReadAllText", static=True)
def read_all_text(path: str, encoding: Encoding | None = None) -> str:
    return read_text(_file_at(path).native, _given(encoding))


@FILE.method("ReadAllLines", static=True)
def read_all_lines(path: str, encoding: Encoding | None = None) -> Array:
    return Array.of(STRING, read_lines(_file_at(path).native, _given(encoding)))


@FILE.method("ReadLines", static=True)
def read_lines_lazily(path: str, encoding: Encoding | None = None) -> FileLines:
    open_for_reading(_file_at(path).native).close()
    return FileLines(_file_at(path).native, _given(encoding))


@FILE.method("ReadAllBytes", static=True)
def read_all_bytes(path: str) -> Array:
    return byte_array(b"".join(read_blocks(_file_at(path).native)))


def _declare_writers(verb: str, appends: bool) -> None:
    @FILE.method(f"{verb}AllText", static=True)
    def write_text(path: str, text: str, encoding: Encoding | None = None) -> None:
        with open_writer(ambient.session(), _file_at(path).native, _given(encoding), appends) as file:
            file.write(text)

    @FILE.method(f"{verb}AllLines", static=True)
    def write_lines(path: str, lines: Any, encoding: Encoding | None = None) -> None:
        write_text(path, "".join(to_str(line) + NEWLINE for line in each(required(lines, "contents"))), encoding)

    @FILE.method(f"{verb}AllBytes", static=True)
    def write_bytes(path: str, data: bytes) -> None:
        with open_writer(ambient.session(), _file_at(path).native, None, appends) as file:
            file.write_bytes(data)


_declare_writers("Write", appends=False)
_declare_writers("Append", appends=True)


# Opening


def _declare_opener(name: str, opener: Callable[[FilePath], Any]) -> None:
    @FILE.method(name, static=True)
    def open_path(path: str) -> Any:
        return opener(_file_at(path))

    @FILE_INFO.method(name)
    def open_item(item: FileInfo) -> Any:
        item.refresh()
        return opener(item.usable)


_declare_opener("OpenRead", lambda path: FileStream.open(path, "Open", "Read"))
_declare_opener("OpenWrite", lambda path: FileStream.open(path, "OpenOrCreate", "Write"))
_declare_opener("Create", lambda path: FileStream.open(path, "Create"))
_declare_opener("OpenText", StreamReader.open)
_declare_opener("CreateText", StreamWriter.open)
_declare_opener("AppendText", lambda path: StreamWriter.open(path, append=True))


@FILE.method("Open", static=True)
def open_file(
    path: str, mode: FileMode, access: FileAccess | None = None, share: FileShare | None = None
) -> FileStream:
    return open_shared(_file_at(path), mode, access, share or FILE_SHARE["None"])


@FILE_INFO.method("Open")
def open_item(
    item: FileInfo, mode: FileMode, access: FileAccess | None = None, share: FileShare | None = None
) -> FileStream:
    return open_file(item.path.shown, mode, access, share)


# Copying, moving and deleting


@FILE.method("Exists", static=True)
def file_exists(path: str) -> bool:
    return bool(path) and FileInfo(_file_at(path)).exists


@DIRECTORY.method("Exists", static=True)
def folder_exists(path: str) -> bool:
    return bool(path) and os.path.isdir(_at(path).native)


@FILE.method("Copy", static=True)
def copy(source: str, target: str, overwrite: bool = False) -> None:
    operations.copy_file(ambient.session(), _file_at(source), _file_at(target), overwrite)


@FILE_INFO.method("CopyTo")
def copy_item(item: FileInfo, target: str, overwrite: bool = False) -> FileInfo:
    copy(item.path.shown, target, overwrite)
    return FileInfo(_at(target), target)


@FILE.method("Move", static=True)
def move_file(source: str, target: str, overwrite: bool = False) -> None:
    if operations.is_real_folder(_at(source).native):
        raise from_os_error(FileNotFoundError(errno.ENOENT, ""), _at(source).shown)
    operations.move(ambient.session(), _file_at(source), _file_at(target), overwrite)


@DIRECTORY.method("Move", static=True)
def move_folder(source: str, target: str) -> None:
    if not os.path.lexists(_at(source).native):
        raise folder_not_found(_at(source).shown)
    operations.move(ambient.session(), _at(source), _at(target))


@ITEM.method("MoveTo")
def move_item(item: Item, target: str, overwrite: bool = False) -> None:
    operations.move(ambient.session(), item.usable, _file_at(target), overwrite)
    item.path, item.given = _at(target), item.given and target
    item.refresh()


@FILE.method("Replace", static=True)
def replace(source: str, target: str, backup: str | None, ignore_metadata_errors: bool = False) -> None:
    for path in source, target:
        with FileErrors(_at(path).shown):
            os.stat(_at(path).native)
    if backup:
        copy(target, backup, overwrite=True)
    move_file(source, target, overwrite=True)


@FILE.method("Delete", static=True)
def delete_file(path: str) -> None:
    operations.delete_file(ambient.session(), _file_at(path))


@DIRECTORY.method("Delete", static=True)
def delete_folder(path: str, recursive: bool = False) -> None:
    operations.delete_folder(ambient.session(), _at(path), recursive)


@FILE_INFO.method("Delete")
def delete_file_item(item: FileInfo) -> None:
    operations.delete_file(ambient.session(), item.usable)
    item.refresh()


@DIRECTORY_INFO.method("Delete")
def delete_folder_item(item: DirectoryInfo, recursive: bool = False) -> None:
    operations.delete_folder(ambient.session(), item.usable, recursive)
    item.refresh()


@FILE.method("CreateSymbolicLink", static=True)
@DIRECTORY.method("CreateSymbolicLink", static=True)
def create_link(path: str, target: str) -> Item:
    operations.create_link(ambient.session(), _at(path), target)
    return item_at(_at(path), path)


ITEM.method("Refresh")(Item.refresh)


def _declare_accessors(name: str) -> None:
    """File.GetLastWriteTime and the like, by way of the item's property."""

    @FILE.method(f"Get{name}", static=True)
    @DIRECTORY.method(f"Get{name}", static=True)
    def get(path: str) -> Any:
        if name.removesuffix("Utc") not in TIMES:
            with FileErrors(_at(path).shown):
                os.lstat(_at(path).native)
        return get_member(item_at(_at(path)), name)

    @FILE.method(f"Set{name}", static=True)
    @DIRECTORY.method(f"Set{name}", static=True)
    def put(path: str, value: Any) -> None:
        setter = required(ITEM.own.properties[name.lower()].setter, name).overloads.all[0]
        setter.function(item_at(_at(path)), setter.slots[0].convert(value))


for _name in (*TIMES, *(f"{time}Utc" for time in TIMES), "Attributes", "UnixFileMode"):
    _declare_accessors(_name)


# Folders


@DIRECTORY.method("CreateDirectory", static=True)
def create_directory(path: str) -> DirectoryInfo:
    operations.create_folder(ambient.session(), _at(path))
    return DirectoryInfo(_at(path), path)


@DIRECTORY.method("CreateTempSubdirectory", static=True)
def create_temporary_directory(prefix: str = "") -> DirectoryInfo:
    if "/" in prefix or "\\" in prefix:
        raise bad_argument("The value may not contain directory separator characters.", "prefix")
    session = ambient.session()
    path = _at(temporary_folder(session)).child(prefix + random_name()[:6])
    admit_change(session, path.native)
    with FileErrors(path.shown):
        os.mkdir(path.native, 0o700)
    return DirectoryInfo(path, path.shown)


@DIRECTORY_INFO.method("Create")
def create_item(item: DirectoryInfo) -> None:
    operations.create_folder(ambient.session(), item.usable)
    item.refresh()


@DIRECTORY_INFO.method("CreateSubdirectory")
def create_subdirectory(item: DirectoryInfo, name: str) -> DirectoryInfo:
    path = _at(append(item.path.shown, name))
    if root_of(name) or not operations.is_within(path.native, item.usable.native):
        raise bad_argument(f"The directory specified, '{name}', is not a subdirectory of '{item.path.shown}'.", "path")
    return create_directory(path.shown)


@DIRECTORY.method("GetParent", static=True)
def get_parent(path: str) -> DirectoryInfo | None:
    return parent_of(new_directory_info(DIRECTORY_INFO, path))


@DIRECTORY.method("GetDirectoryRoot", static=True)
def get_root(path: str) -> str:
    return root_of(new_directory_info(DIRECTORY_INFO, path).path.shown)


@DIRECTORY.method("GetCurrentDirectory", static=True)
def get_current_directory() -> str:
    return current_folder(ambient.session()).shown


@DIRECTORY.method("SetCurrentDirectory", static=True)
def set_current_directory(path: str) -> None:
    if not folder_exists(path):
        raise folder_not_found(_at(path).shown)
    change_folder(ambient.session(), _at(path))


def _declare_listing(of_paths: str, of_items: str, element: NetType) -> None:
    def search(folder: FilePath, pattern: str, option: SearchOption | None) -> list[FilePath]:
        matches = filter_matcher(pattern)
        found = operations.descendants(ambient.session(), folder, recurse=bool(option and option.number))
        unwanted = {FILE_INFO: True, DIRECTORY_INFO: False}.get(element)
        return [path for path, is_folder in found if is_folder is not unwanted and matches(path.name)]

    @DIRECTORY.method(f"Get{of_paths}", f"Enumerate{of_paths}", static=True)
    def list_paths(path: str, pattern: str = "*", option: SearchOption | None = None) -> Array:
        folder = _at(path)
        below = (found.shown[len(folder.shown) :].lstrip("\\/") for found in search(folder, pattern, option))
        return Array.of(STRING, (append(path, rest) for rest in below))

    @DIRECTORY_INFO.method(f"Get{of_items}", f"Enumerate{of_items}")
    def list_items(item: DirectoryInfo, pattern: str = "*", option: SearchOption | None = None) -> Array:
        return Array.of(element, (item_at(path, path.shown) for path in search(item.usable, pattern, option)))


_declare_listing("Files", "Files", FILE_INFO)
_declare_listing("Directories", "Directories", DIRECTORY_INFO)
_declare_listing("FileSystemEntries", "FileSystemInfos", ITEM)
