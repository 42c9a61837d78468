"""Paths as mere text. Both slashes separate, and a path with a Windows root keeps to backslashes."""

from __future__ import annotations

import ntpath
import os

from interpreter.lazy import deferred_pattern
from interpreter.paths import is_windows_path

SEPARATORS = "\\/"
_ROOT = deferred_pattern(r"\\\\[^\\/]+(?:[\\/][^\\/]+)?|[A-Za-z]:[\\/]?|[\\/]")


def separator_for(path: str) -> str:
    return "\\" if is_windows_path(path) else os.sep


def with_separators(path: str) -> str:
    """With one kind of separator throughout."""
    separator = separator_for(path)
    return path.replace("/", separator).replace("\\", separator)


def ending_like(text: str, full: str) -> str:
    """The separator that a full path keeps if it was asked for with one."""
    return separator_for(full) * (text[-1:] in ("/", "\\") and full[-1:] not in ("/", "\\"))


def root_of(path: str) -> str:
    found = _ROOT.match(path)
    return found[0] if found else ""


def file_name(path: str) -> str:
    return path[max(path.rfind("/") + 1, path.rfind("\\") + 1, len(root_of(path))) :]


def split_extension(name: str) -> tuple[str, str]:
    """Unlike Python, .NET takes all of `.bashrc` as an extension."""
    stem, dot, extension = name.rpartition(".")
    return (stem, dot + extension if extension else "") if dot else (name, "")


def folder_of(path: str) -> str | None:
    """What comes before the last name. A root has nothing."""
    root = root_of(path)
    if path == root:
        return None
    return root + path[len(root) : len(path) - len(file_name(path))].rstrip(SEPARATORS)


def append(path: str, name: str) -> str:
    """With a separator between, unless either has one there."""
    if not path or not name or path[-1] in SEPARATORS or name[0] in SEPARATORS:
        return path + name
    return path + separator_for(path) + name


def full_windows_path(path: str) -> str:
    drive, rest = ntpath.splitdrive(path)
    return ntpath.normpath(f"{drive}\\{rest}")
