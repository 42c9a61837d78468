"""The enumerations of System.IO."""

from __future__ import annotations

from typing import Annotated

from interpreter.values.enums import EnumValue, define_enum

READ_ONLY, HIDDEN, SYSTEM, DIRECTORY, NORMAL, REPARSE_POINT = 0x1, 0x2, 0x4, 0x10, 0x80, 0x400

_ATTRIBUTE_BITS = (
    "ReadOnly Hidden System - Directory Archive Device Normal Temporary SparseFile ReparsePoint Compressed Offline "
    "NotContentIndexed Encrypted IntegrityStream - NoScrubData"
)
_MODE_BITS = (
    "OtherExecute OtherWrite OtherRead GroupExecute GroupWrite GroupRead UserExecute UserWrite UserRead "
    "StickyBit SetGroup SetUser"
)


def _bits(names: str) -> dict[str, int]:
    return {"None": 0} | {name: 1 << bit for bit, name in enumerate(names.split()) if name != "-"}


FILE_ATTRIBUTES = define_enum("System.IO.FileAttributes", _bits(_ATTRIBUTE_BITS), flags=True)
UNIX_FILE_MODE = define_enum("System.IO.UnixFileMode", _bits(_MODE_BITS), flags=True)
FILE_MODE = define_enum(
    "System.IO.FileMode", {"CreateNew": 1, "Create": 2, "Open": 3, "OpenOrCreate": 4, "Truncate": 5, "Append": 6}
)
FILE_ACCESS = define_enum("System.IO.FileAccess", {"Read": 1, "Write": 2, "ReadWrite": 3}, flags=True)
FILE_SHARE = define_enum(
    "System.IO.FileShare",
    {"None": 0, "Read": 1, "Write": 2, "ReadWrite": 3, "Delete": 4, "Inheritable": 16},
    flags=True,
)
SEARCH_OPTION = define_enum("System.IO.SearchOption", "TopDirectoryOnly AllDirectories")
SEEK_ORIGIN = define_enum("System.IO.SeekOrigin", "Begin Current End")

FileAttributes = Annotated[EnumValue, FILE_ATTRIBUTES]
UnixFileMode = Annotated[EnumValue, UNIX_FILE_MODE]
FileMode = Annotated[EnumValue, FILE_MODE]
FileAccess = Annotated[EnumValue, FILE_ACCESS]
FileShare = Annotated[EnumValue, FILE_SHARE]
SearchOption = Annotated[EnumValue, SEARCH_OPTION]
SeekOrigin = Annotated[EnumValue, SEEK_ORIGIN]
