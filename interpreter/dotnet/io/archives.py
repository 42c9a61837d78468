"""Zip archives: ZipFile, ZipArchive and its entries, which the archive cmdlets use too."""

from __future__ import annotations

import ntpath
import os
import shutil
import time
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from datetime import datetime
from functools import reduce
from typing import TYPE_CHECKING, Annotated

from interpreter import ambient
from interpreter.conversion import convert
from interpreter.dotnet.core import IDISPOSABLE
from interpreter.dotnet.io import operations
from interpreter.dotnet.io.compression import COMPRESSION_LEVEL, NAMESPACE, ZLIB_LEVELS, CompressionLevel, invalid_data
from interpreter.dotnet.io.path_text import file_name
from interpreter.dotnet.io.streams import FileStream, Stream, disposed
from interpreter.dotnet.names import require_type
from interpreter.dotnet.text.faults import required
from interpreter.dotnet.time.dates import DateTime
from interpreter.dotnet.types import NetType, define_type
from interpreter.errors import net_error
from interpreter.file_access import FileErrors, io_error, open_for_writing
from interpreter.paths import FilePath, locate
from interpreter.values.arrays import Array
from interpreter.values.base import Value
from interpreter.values.enums import EnumValue, define_enum
from interpreter.values.scalars import Int64, UInt32

if TYPE_CHECKING:
    from interpreter.session import Session

ARCHIVE_MODE = define_enum(f"{NAMESPACE}.ZipArchiveMode", "Read Create Update")
ArchiveMode = Annotated[EnumValue, ARCHIVE_MODE]
_OPTIMAL = COMPRESSION_LEVEL["Optimal"]
_EARLIEST, _LATEST = (1980, 1, 1, 0, 0, 0), (2107, 12, 31, 23, 59, 58)


@contextmanager
def _zip_errors(path: str) -> Iterator[None]:
    try:
        with FileErrors(path):
            yield
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError, ValueError) as error:
        raise invalid_data(f"The zip archive {path} cannot be used: {error}") from None


class EntryStream(Stream):
    @property
    def seekable(self) -> bool:
        return False

    def read_bytes(self, count: int = -1) -> bytes:
        with _zip_errors(self.name):
            return super().read_bytes(count)


class Archive(Value):
    def __init__(self, stream: Stream, mode: str = "Read", leave_open: bool = False) -> None:
        self.stream = stream
        self.mode = mode
        self.leave_open = leave_open
        self.unwritten: list[Entry] = []
        self.deleted: set[zipfile.ZipInfo] = set()
        try:
            stream.require(stream.seekable, "seeking")
            with _zip_errors(stream.name):
                self.zip = zipfile.ZipFile(stream.file, "r" if mode == "Read" else "a" if stream.size else "w")
        except BaseException:
            stream.close()
            raise

    @classmethod
    def open(cls, path: FilePath, mode: str = "Read") -> Archive:
        how = {"Read": ("Open", "Read"), "Create": ("CreateNew", "ReadWrite"), "Update": ("OpenOrCreate", "ReadWrite")}
        return cls(FileStream.open(path, *how[mode]), mode)

    def entries(self) -> list[Entry]:
        return [Entry(self, info) for info in self.zip.infolist() if info not in self.deleted]

    def create(self, name: str, level: str, written: float) -> Entry:
        if self.mode == "Read":
            raise net_error("System.NotSupportedException", "Cannot create entries on an archive opened in read mode.")
        info = zipfile.ZipInfo(name, min(max(time.localtime(written)[:6], _EARLIEST), _LATEST))
        info.compress_type = zipfile.ZIP_DEFLATED if ZLIB_LEVELS[level] else zipfile.ZIP_STORED
        info.external_attr = (0o40755 if name.endswith("/") else 0o100644) << 16
        info.compress_size = info.CRC = 0
        self.unwritten.append(Entry(self, info))
        return self.unwritten[-1]

    def add(self, source: FilePath, name: str, level: str) -> Entry:
        """A file, or the entry of an empty folder."""
        with FileErrors(source.shown):
            status = os.stat(source.native)
        if os.path.isdir(source.native):
            entry = self.create(f"{name}/", level, status.st_mtime)
            entry.fill(())
            return entry
        with closing(FileStream.open(source, "Open", "Read")) as file:
            entry = self.create(name, level, status.st_mtime)
            entry.info.external_attr, entry.info.file_size = (status.st_mode & 0xFFFF) << 16, status.st_size
            entry.fill(file.blocks())
        return entry

    def plan(self, folder: FilePath) -> list[tuple[Entry, FilePath]]:
        """Where each entry would be extracted to. If any would land outside the folder, none is."""
        planned = []
        for entry in self.entries():
            name = entry.info.filename
            parts = [part for part in name.replace("\\", "/").split("/") if part not in ("", ".")]
            target = reduce(FilePath.child, parts, folder)
            escapes = ".." in parts or name.startswith(("/", "\\")) or ntpath.splitdrive(name)[0]
            if escapes or not operations.is_within(target.native, folder.native):
                message = (
                    f"The entry '{name}' would be extracted outside the folder {folder.shown}. Nothing was extracted."
                )
                raise io_error(message, "ArchiveEntryOutsideDestination", "SecurityError", name)
            planned.append((entry, target))
        needed, existing = sum(entry.info.file_size for entry, _ in planned), folder.native
        while not os.path.exists(existing):
            existing = os.path.dirname(existing)
        if needed > shutil.disk_usage(existing).free:
            raise io_error(f"The archive holds {needed} bytes, which is more than {folder.shown} has room for.")
        return planned

    def close(self) -> None:
        while self.unwritten:
            self.unwritten[0].fill(())
        with _zip_errors(self.stream.name):
            if self.deleted:
                self._rewrite()
            self.zip.close()
        if not self.leave_open:
            self.stream.close()

    def _rewrite(self) -> None:
        """Only a copy without them takes deleted entries' bytes out of the file."""
        import copy
        import tempfile

        with tempfile.TemporaryFile() as spare:
            with zipfile.ZipFile(spare, "w") as kept:
                for entry in self.entries():
                    with self.zip.open(entry.info) as source, kept.open(copy.copy(entry.info), "w") as target:
                        shutil.copyfileobj(source, target)
            self.zip.close()
            self.deleted.clear()
            spare.seek(0)
            self.stream.seek(0)
            shutil.copyfileobj(spare, self.stream.file)
            self.stream.file.truncate()


class Entry(Value):
    def __init__(self, archive: Archive, info: zipfile.ZipInfo) -> None:
        self.archive = archive
        self.info = info

    @property
    def is_folder(self) -> bool:
        return self.info.filename.endswith(("/", "\\"))

    def to_string(self) -> str:
        return self.info.filename

    def open(self) -> Stream:
        """A new entry is opened for writing, and any other for reading."""
        archive, is_new = self.archive, self in self.archive.unwritten
        if archive.zip.fp is None:
            raise disposed("Cannot access a disposed object.\nObject name: 'ZipArchive'.")
        if is_new:
            archive.unwritten.remove(self)
        with _zip_errors(archive.stream.name):
            stream = EntryStream(archive.zip.open(self.info, "w" if is_new else "r"), not is_new, is_new)
        stream.name = archive.stream.name
        return stream

    def fill(self, blocks: Iterable[bytes]) -> None:
        with closing(self.open()) as stream:
            for block in blocks:
                stream.write_bytes(block)

    def extract(self, session: Session, target: FilePath, overwrite: bool) -> None:
        """Links in an archive become plain files. No folder is made for a file."""
        if self.is_folder:
            return operations.create_folder(session, target)
        permissions = self.info.external_attr >> 16 & 0o777 or 0o666
        with closing(self.open()) as stream, FileErrors(target.shown):
            with open_for_writing(session, target.native, "wb" if overwrite else "xb", permissions) as file:
                file.writelines(stream.blocks())
            written = time.mktime((*self.info.date_time, 0, 0, -1))
            return os.utime(target.native, (written, written))


def extract_all(session: Session, planned: Iterable[tuple[Entry, FilePath]], overwrite: bool) -> None:
    for entry, target in planned:
        operations.create_folder(session, FilePath(os.path.dirname(target.native), target.shown_parent))
        entry.extract(session, target, overwrite)


def members_of(session: Session, folder: FilePath, prefix: str) -> Iterator[tuple[FilePath, str]]:
    """The files and the empty folders below a folder, with their names in an archive."""
    for path, is_folder in operations.descendants(session, folder):
        if not is_folder or os.path.islink(path.native) or not os.listdir(path.native):
            yield path, prefix + os.path.relpath(path.native, folder.native).replace(os.sep, "/")


ZIP_FILE = define_type(f"{NAMESPACE}.ZipFile")
EXTENSIONS = define_type(f"{NAMESPACE}.ZipFileExtensions")
ARCHIVE = define_type(f"{NAMESPACE}.ZipArchive", Archive, interfaces=(IDISPOSABLE,))
ENTRY = define_type(f"{NAMESPACE}.ZipArchiveEntry", Entry)


def _at(path: str) -> FilePath:
    return locate(ambient.session(), path)


@ZIP_FILE.method("CreateFromDirectory", static=True)
def create_from_folder(source: str, target: str, level: CompressionLevel = _OPTIMAL, with_base: bool = False) -> None:
    members = list(members_of(ambient.session(), _at(source), f"{_at(source).name}/" * with_base))
    with closing(Archive.open(_at(target), "Create")) as archive:
        for path, name in members:
            archive.add(path, name, level.name)


@ZIP_FILE.method("ExtractToDirectory", static=True)
def extract_file(source: str, target: str, overwrite: bool = False) -> None:
    with closing(Archive.open(_at(source))) as archive:
        extract_archive(archive, target, overwrite)


@EXTENSIONS.method("ExtractToDirectory", static=True)
def extract_archive(archive: Archive, target: str, overwrite: bool = False) -> None:
    planned = required(archive, "source").plan(_at(target))
    operations.create_folder(ambient.session(), _at(target))
    extract_all(ambient.session(), planned, overwrite)


@ZIP_FILE.method("OpenRead", static=True)
def open_to_read(path: str) -> Archive:
    return Archive.open(_at(path))


@ZIP_FILE.method("Open", static=True)
def open_in_mode(path: str, mode: ArchiveMode) -> Archive:
    return Archive.open(_at(path), mode.name)


@ARCHIVE.constructor
def new_archive(
    _: NetType, stream: Stream, mode: ArchiveMode = ARCHIVE_MODE["Read"], leave_open: bool = False
) -> Archive:
    return Archive(required(stream, "stream"), mode.name, leave_open)


ARCHIVE.prop("Entries")(lambda archive: Array.of(ENTRY, archive.entries()))
ARCHIVE.prop("Mode")(lambda archive: ARCHIVE_MODE[archive.mode])
ARCHIVE.lacks("Comment")
ARCHIVE.method("Dispose")(Archive.close)


@ARCHIVE.method("GetEntry")
def get_entry(archive: Archive, name: str) -> Entry | None:
    info = archive.zip.NameToInfo.get(name)
    return Entry(archive, info) if info else None


@ARCHIVE.method("CreateEntry")
def create_entry(archive: Archive, name: str, level: CompressionLevel = _OPTIMAL) -> Entry:
    return archive.create(name, level.name, time.time())


@EXTENSIONS.method("CreateEntryFromFile", static=True)
def add_file(archive: Archive, path: str, name: str, level: CompressionLevel = _OPTIMAL) -> Entry:
    return required(archive, "destination").add(_at(path), name, level.name)


@EXTENSIONS.method("ExtractToFile", static=True)
def extract_entry(entry: Entry, target: str, overwrite: bool = False) -> None:
    required(entry, "source").extract(ambient.session(), _at(target), overwrite)


def _written(entry: Entry) -> object:
    try:
        moment = datetime(*entry.info.date_time)
    except ValueError:
        moment = datetime(*_EARLIEST)
    return convert(DateTime.from_python(moment), require_type("System.DateTimeOffset"))


ENTRY.prop("Archive")(lambda entry: entry.archive)
ENTRY.prop("Crc32")(lambda entry: UInt32(entry.info.CRC))
ENTRY.prop("CompressedLength")(lambda entry: Int64(entry.info.compress_size))
ENTRY.prop("FullName")(Entry.to_string)
ENTRY.prop("LastWriteTime")(_written)
ENTRY.prop("Length")(lambda entry: Int64(entry.info.file_size))
ENTRY.prop("Name")(lambda entry: file_name(entry.info.filename))
ENTRY.method("Open")(Entry.open)
ENTRY.lacks("IsEncrypted ExternalAttributes Comment")


@ENTRY.method("Delete")
def delete_entry(entry: Entry) -> None:
    archive = entry.archive
    if archive.mode != "Update":
        raise net_error("System.NotSupportedException", "Delete can only be used when the archive is in Update mode.")
    if entry in archive.unwritten:
        archive.unwritten.remove(entry)
    else:
        archive.deleted.add(entry.info)
        archive.zip.NameToInfo.pop(entry.info.filename, None)
