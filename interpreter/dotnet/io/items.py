"""FileInfo and DirectoryInfo: their properties and how they are shown."""

from __future__ import annotations

import os
import stat
import sys
from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import Any, NamedTuple

from interpreter import ambient
from interpreter.dotnet.io.enums import (
    DIRECTORY,
    FILE_ATTRIBUTES,
    HIDDEN,
    NORMAL,
    READ_ONLY,
    REPARSE_POINT,
    SYSTEM,
    UNIX_FILE_MODE,
    FileAttributes,
    UnixFileMode,
)
from interpreter.dotnet.io.path_text import ending_like, full_windows_path, root_of, split_extension
from interpreter.dotnet.time.clocks import UNIX_EPOCH
from interpreter.dotnet.time.dates import LOCAL, UNSPECIFIED, UTC, DateTime
from interpreter.dotnet.types import NetType, define_type
from interpreter.errors import PSError, unsupported
from interpreter.file_access import FileErrors, admit_change
from interpreter.formatting.views import Column, ListView, TableView, WideView, add_views
from interpreter.paths import PROVIDER_PATH, FilePath, is_windows_path, locate
from interpreter.values.base import MISSING, Tracked
from interpreter.values.scalars import Int64

_NEVER = -11_644_473_600 * 10**9
"""The start of 1601, which .NET gives as each time of a file that does not exist."""


class Status(NamedTuple):
    """Times are in Unix nanoseconds."""

    mode: int = 0
    size: int = 0
    created: int = _NEVER
    accessed: int = _NEVER
    written: int = _NEVER
    user: int = 0
    group: int = 0
    attributes: int = -1

    @classmethod
    def read(cls, path: str) -> Status:
        try:
            found = os.lstat(path)
        except OSError:
            return cls()
        mode = found.st_mode
        attributes = getattr(found, "st_file_attributes", 0)
        if not attributes:
            attributes = READ_ONLY * (not mode & stat.S_IWUSR) | HIDDEN * (os.path.basename(path)[:1] == ".")
            if stat.S_ISLNK(mode):
                attributes |= REPARSE_POINT | DIRECTORY * os.path.isdir(path)
            elif stat.S_ISDIR(mode):
                attributes |= DIRECTORY
        # Where the system keeps no time of creation, .NET takes the earliest that it does keep.
        born = getattr(found, "st_birthtime", None)
        created = min(found.st_ctime_ns, found.st_mtime_ns) if born is None else int(born * 10**9)
        times = created, found.st_atime_ns, found.st_mtime_ns
        return cls(mode, found.st_size, *times, found.st_uid, found.st_gid, attributes or NORMAL)


class Item(Tracked):
    """As in .NET, it keeps what it first learned of the file until it is refreshed."""

    ending = ""
    """The separator at the end of its FullName, where Get-Item was given one."""

    def __init__(self, path: FilePath, given: str = "", status: Status | None = None) -> None:
        self.path = path
        self.given = given
        """The path that it was constructed with. One that a cmdlet made has none, and has the PS properties."""
        self.known = status

    @property
    def usable(self) -> FilePath:
        """The path, for going to the file. It is only now that an unmapped drive is an error."""
        return self.path if self.path.native else locate(ambient.session(), self.path.shown)

    @property
    def status(self) -> Status:
        if self.known is None:
            self.known = Status.read(self.usable.native)
            self.touch()
        return self.known

    @property
    def exists(self) -> bool:
        attributes = self.status.attributes
        return attributes != -1 and bool(attributes & DIRECTORY) == (type(self) is DirectoryInfo)

    def refresh(self) -> None:
        self.known = None
        self.touch()

    def state(self) -> Any:
        return [*self.path, self.given, self.known and list(self.known), self.ending]

    def load(self, state: Any) -> None:
        native, shown, self.given, status, self.ending = state
        self.path, self.known = FilePath(native, shown), status and Status(*status)

    def to_string(self) -> str:
        return self.given or self.path.shown + self.ending

    def dynamic_names(self) -> Iterable[str]:
        return () if self.given else _PROVIDER_NAMES

    def get_dynamic(self, name: str) -> Any:
        get = _PROVIDER_PROPERTIES.get(name.lower())
        return MISSING if get is None or self.given else get(self)


class FileInfo(Item):
    pass


class DirectoryInfo(Item):
    pass


def item_at(path: FilePath, given: str = "") -> Item:
    """The file or folder as it is now."""
    status = Status.read(path.native)
    is_folder = status.attributes != -1 and status.attributes & DIRECTORY
    return (DirectoryInfo if is_folder else FileInfo)(path, given, status)


def unread_item_at(path: FilePath, given: str = "") -> Item:
    """What a command that makes a file gives: it learns the size and the times when they are first asked for."""
    return (DirectoryInfo if os.path.isdir(path.native) else FileInfo)(path, given)


def _drive(item: Item) -> Any:
    from interpreter.dotnet.io.locations import drive_of

    return drive_of(item.path)


def _provider(_: Item) -> Any:
    from interpreter.dotnet.io.locations import FILE_SYSTEM

    return FILE_SYSTEM


_PROVIDER_NAMES = ("PSPath", "PSParentPath", "PSChildName", "PSDrive", "PSProvider", "PSIsContainer")
_PROVIDER_PROPERTIES: dict[str, Callable[[Item], Any]] = {
    "pspath": lambda item: PROVIDER_PATH + item.path.shown,
    "psparentpath": lambda item: item.path.shown_parent and PROVIDER_PATH + item.path.shown_parent,
    "pschildname": lambda item: item.path.name,
    "psdrive": _drive,
    "psprovider": _provider,
    "psiscontainer": lambda item: type(item) is DirectoryInfo,
}

ITEM = define_type("System.IO.FileSystemInfo", Item)
FILE_INFO = define_type("System.IO.FileInfo", FileInfo, base=ITEM)
DIRECTORY_INFO = define_type("System.IO.DirectoryInfo", DirectoryInfo, base=ITEM)
ITEM.lacks("UnixStat VersionInfo")


def _named(path: str) -> FilePath:
    """Scripts make these objects just to take a path apart, so an unmapped drive fails only when it is used."""
    session = ambient.session()
    try:
        return locate(session, path)
    except PSError as error:
        if not (is_windows_path(path) and error.record.error_id == "DriveNotFound"):
            raise
    return FilePath("", full_windows_path(path))


@FILE_INFO.constructor
def new_file_info(_: NetType, path: str) -> FileInfo:
    return FileInfo(_named(path), path)


@DIRECTORY_INFO.constructor
def new_directory_info(_: NetType, path: str) -> DirectoryInfo:
    return DirectoryInfo(_named(path), path)


def parent_of(item: Item) -> DirectoryInfo | None:
    parent = item.path.shown_parent
    return new_directory_info(DIRECTORY_INFO, parent) if parent else None


def _mode(item: Item) -> str:
    attributes = max(item.status.attributes, 0)
    kind = "l" if attributes & REPARSE_POINT else "d" if attributes & DIRECTORY else "-"
    flags = zip("arhs", (0x20, READ_ONLY, HIDDEN, SYSTEM), strict=True)
    return kind + "".join(letter if attributes & bit else "-" for letter, bit in flags)


@lru_cache(maxsize=256)
def _account(number: int, is_group: bool) -> str | None:
    if sys.platform == "win32":
        return None
    import grp
    import pwd

    try:
        return grp.getgrgid(number).gr_name if is_group else pwd.getpwuid(number).pw_name
    except KeyError:
        return None


def _link_target(item: Item) -> str | None:
    return os.readlink(item.usable.native) if os.path.islink(item.usable.native) else None


def _link_type(item: Item) -> str | None:
    path = item.usable.native
    if os.path.islink(path):
        return "SymbolicLink"
    return "HardLink" if os.path.isfile(path) and os.stat(path).st_nlink > 1 else None


def _resolved_target(item: Item) -> str:
    return os.path.realpath(item.usable.native) if _link_target(item) else item.path.shown


# PowerShell lists the properties that it adds to these types before their own.
for _type in FILE_INFO, DIRECTORY_INFO:
    _type.prop("UnixMode")(lambda item: stat.filemode(item.status.mode))
    _type.prop("User")(lambda item: _account(item.status.user, False))
    _type.prop("Group")(lambda item: _account(item.status.group, True))
    _type.prop("Size")(lambda item: Int64(item.status.size))
    _type.prop("Mode", "ModeWithoutHardLink")(_mode)
    _type.prop("BaseName")(
        lambda item: split_extension(item.path.name)[0] if type(item) is FileInfo else item.path.name
    )
    _type.prop("ResolvedTarget")(_resolved_target)
    _type.prop("Target")(_link_target)
    _type.prop("LinkType")(_link_type)
    _type.prop("Name")(lambda item: item.path.name)

FILE_INFO.prop("Length")(lambda item: Int64(item.status.size) if item.exists else None)
FILE_INFO.prop("DirectoryName")(lambda item: item.path.shown_parent)
FILE_INFO.prop("Directory")(parent_of)
FILE_INFO.prop("IsReadOnly")(lambda item: bool(item.status.attributes & READ_ONLY))
DIRECTORY_INFO.prop("Parent")(parent_of)
DIRECTORY_INFO.prop("Root")(lambda item: new_directory_info(DIRECTORY_INFO, root_of(item.path.shown)))
ITEM.prop("Name")(lambda item: item.path.name)
ITEM.prop("Exists")(lambda item: item.exists)
ITEM.prop("FullName")(lambda item: item.path.shown + (item.ending or ending_like(item.given, item.path.shown)))
ITEM.prop("Extension")(lambda item: split_extension(item.path.name)[1])


def _change(item: Item, change: Callable[[str], object]) -> None:
    path = item.usable
    admit_change(ambient.session(), path.native)
    with FileErrors(path.shown):
        change(path.native)
    item.refresh()


def _declare_time(name: str, field: str, kind: int) -> None:
    @ITEM.prop(name)
    def get_time(item: Item) -> DateTime:
        ticks = UNIX_EPOCH + getattr(item.status, field) // 100
        return DateTime.local_at(ticks) if kind == LOCAL else DateTime(ticks, UTC)

    @ITEM.setter(name)
    def set_time(item: Item, time: DateTime) -> None:
        # As in .NET on Unix, the time of creation can be set only by way of the time of the last write.
        if field == "created" and os.name == "nt":
            raise unsupported("setting the time at which a file was created")
        ticks = time.ticks if kind == UTC and time.kind == UNSPECIFIED else time.utc_ticks
        new, old = (ticks - UNIX_EPOCH) * 100, Status.read(item.usable.native)
        _change(
            item, lambda path: os.utime(path, ns=(new, old.written) if field == "accessed" else (old.accessed, new))
        )


TIMES = {"CreationTime": "created", "LastAccessTime": "accessed", "LastWriteTime": "written"}
for _name, _field in TIMES.items():
    _declare_time(_name, _field, LOCAL)
    _declare_time(f"{_name}Utc", _field, UTC)

ITEM.prop("LinkTarget")(_link_target)
ITEM.prop("UnixFileMode")(lambda item: UNIX_FILE_MODE.of(stat.S_IMODE(item.status.mode) if item.exists else -1))
ITEM.prop("Attributes")(lambda item: FILE_ATTRIBUTES.of(item.status.attributes))


@ITEM.setter("UnixFileMode")
def set_unix_mode(item: Item, mode: UnixFileMode) -> None:
    _change(item, lambda path: os.chmod(path, mode.number))


@FILE_INFO.setter("IsReadOnly")
def set_read_only(item: Item, read_only: bool) -> None:
    def change(path: str) -> None:
        mode = stat.S_IMODE(os.stat(path).st_mode)
        os.chmod(path, mode & ~0o222 if read_only else mode | stat.S_IWUSR)

    _change(item, change)


@ITEM.setter("Attributes")
def set_attributes(item: Item, attributes: FileAttributes) -> None:
    """As in .NET on Unix, only ReadOnly has any effect."""
    set_read_only(item, bool(attributes.number & READ_ONLY))


_FOLDER = Column("Directory", lambda item: item.path.shown_parent)
_TABLE = TableView(
    Column("UnixMode", width=10),
    Column("User", width=10, align="right"),
    Column("Group", width=10),
    Column("LastWriteTime", width=16, align="right", pattern="{0:d} {0:HH}:{0:mm}"),
    Column("Size", width=12, align="right"),
    Column("Name", lambda item: " -> ".join(filter(None, (item.path.name, _link_target(item))))),
    group=_FOLDER,
    wrap=True,
)
_LISTED = ("CreationTime", "LastWriteTime", "LastAccessTime", "Mode", "LinkType", "Target")
_WIDE = WideView("Name", group=_FOLDER)
add_views(FILE_INFO, _TABLE, ListView("Name", "Length", *_LISTED, group=_FOLDER), _WIDE)
add_views(DIRECTORY_INFO, _TABLE, ListView("Name", *_LISTED, group=_FOLDER), _WIDE)
