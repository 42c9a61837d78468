"""System.IO.Path"""

from __future__ import annotations

import ntpath
import os
import re
from functools import reduce

from interpreter import ambient
from interpreter.dotnet.core import CHAR
from interpreter.dotnet.io import path_text
from interpreter.dotnet.io.path_text import SEPARATORS, append, file_name, root_of, split_extension
from interpreter.dotnet.text.faults import bad_argument
from interpreter.dotnet.types import define_type
from interpreter.file_access import open_for_writing
from interpreter.paths import FilePath, is_windows_path, locate, temporary_folder
from interpreter.session import Session
from interpreter.values.arrays import Array
from interpreter.values.scalars import Char

PATH = define_type("System.IO.Path")
PATH.constant("DirectorySeparatorChar", Char(os.sep))
PATH.constant("AltDirectorySeparatorChar", Char("/"))
PATH.constant("VolumeSeparatorChar", Char(":" if os.name == "nt" else "/"))
PATH.constant("PathSeparator", Char(os.pathsep))
PATH.lacks("InvalidPathChars")

_CONTROLS = "".join(map(chr, range(32)))


@PATH.method("GetFileName", static=True)
def get_file_name(path: str) -> str:
    return file_name(path)


@PATH.method("GetFileNameWithoutExtension", static=True)
def get_stem(path: str) -> str:
    return split_extension(file_name(path))[0]


@PATH.method("GetExtension", static=True)
def get_extension(path: str) -> str:
    return split_extension(file_name(path))[1]


@PATH.method("HasExtension", static=True)
def has_extension(path: str) -> bool:
    return bool(get_extension(path))


@PATH.method("ChangeExtension", static=True)
def change_extension(path: str, extension: str | None) -> str:
    ending = "" if extension is None else f".{extension.removeprefix('.')}"
    return path and f"{path.removesuffix(file_name(path))}{get_stem(path)}{ending}"


@PATH.method("GetDirectoryName", static=True)
def get_directory_name(path: str) -> str | None:
    folder = path_text.folder_of(path)
    kept = int(path.startswith("\\\\"))  # A share begins with two separators.
    return folder and folder[:kept] + re.sub(r"([\\/])[\\/]+", r"\1", folder[kept:])


@PATH.method("GetPathRoot", static=True)
def get_path_root(path: str) -> str | None:
    return root_of(path) if path else None


@PATH.method("IsPathRooted", static=True)
def is_rooted(path: str) -> bool:
    return bool(root_of(path))


@PATH.method("IsPathFullyQualified", static=True)
def is_fully_qualified(path: str) -> bool:
    return len(root_of(path)) > 2 or (os.sep == "/" and path.startswith("/"))


@PATH.method("EndsInDirectorySeparator", static=True)
def ends_in_separator(path: str) -> bool:
    return path.endswith(tuple(SEPARATORS))


@PATH.method("TrimEndingDirectorySeparator", static=True)
def trim_separator(path: str) -> str:
    return path[:-1] if ends_in_separator(path) and path != root_of(path) else path


@PATH.method("Combine", static=True)
def combine(*parts: str) -> str:
    return reduce(lambda path, part: part if root_of(part) else append(path, part), parts, "")


@PATH.method("Join", static=True)
def join(*parts: str) -> str:
    return reduce(append, parts, "")


@PATH.method("GetFullPath", static=True)
def get_full_path(path: str) -> str:
    full = path_text.full_windows_path(path) if is_windows_path(path) else locate(ambient.session(), path).shown
    return full + path_text.ending_like(path, full)


@PATH.method("GetFullPath", static=True)
def get_full_path_from(path: str, base: str) -> str:
    if not is_fully_qualified(base):
        raise bad_argument("Basepath argument is not fully qualified.", "basePath")
    return get_full_path(combine(base, path))


@PATH.method("GetRelativePath", static=True)
def get_relative_path(start: str, path: str) -> str:
    start, path = get_full_path(start), get_full_path(path)
    if root_of(start).lower() != root_of(path).lower():
        return path
    relative = ntpath.relpath(path, start) if is_windows_path(path) else os.path.relpath(path, start)
    return relative + path[-1] * (ends_in_separator(path) and not re.fullmatch(r"[.\\/]*", relative))


@PATH.method("Exists", static=True)
def exists(path: str) -> bool:
    return bool(path) and os.path.lexists(locate(ambient.session(), path).native)


@PATH.method("GetTempPath", static=True)
def get_temp_path() -> str:
    folder = temporary_folder(ambient.session())
    return folder.rstrip(SEPARATORS) + path_text.separator_for(folder)


@PATH.method("GetRandomFileName", static=True)
def random_name() -> str:
    letters = "".join("abcdefghijklmnopqrstuvwxyz012345"[byte % 32] for byte in os.urandom(11))
    return f"{letters[:8]}.{letters[8:]}"


def new_temporary_file(session: Session) -> FilePath:
    path = locate(session, temporary_folder(session)).child(f"tmp{random_name()[:6]}.tmp")
    open_for_writing(session, path.native, "xb", permissions=0o600).close()
    return path


PATH.method("GetTempFileName", static=True)(lambda: new_temporary_file(ambient.session()).shown)


def _forbidden(here: str, on_windows: str) -> Array:
    """A workflow cleans names for the Windows that it was written on, and whose shares it may still write to."""
    windows = os.name == "nt" or ambient.dialect().edition == "Desktop"
    return Array.of(CHAR, map(Char, on_windows if windows else here))


PATH.method("GetInvalidFileNameChars", static=True)(lambda: _forbidden("\0/", f'"<>|{_CONTROLS}:*?\\/'))
PATH.method("GetInvalidPathChars", static=True)(lambda: _forbidden("\0", f'"<>|{_CONTROLS}'))
