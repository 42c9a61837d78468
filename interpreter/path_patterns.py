"""Wildcards in paths, and the order and hiding of a folder's entries."""

from __future__ import annotations

import os
import re
import stat
from typing import TYPE_CHECKING

from interpreter.errors import AUTOMATION, net_error, unsupported
from interpreter.file_access import FileErrors, path_not_found
from interpreter.lazy import deferred_pattern
from interpreter.paths import FilePath, as_written, locate

if TYPE_CHECKING:
    from collections.abc import Callable

    from interpreter.session import Session

_WILDCARD = deferred_pattern(r"(?<!`)[*?\[]")
_ESCAPE = deferred_pattern(r"`([*?\[\]`])")
_SEPARATOR = deferred_pattern(r"[\\/]+")
_CURRENT_FOLDER = deferred_pattern(r"^\.[\\/]")
_FILTER_TOKEN = deferred_pattern(r"(\*+|\?|\.(?=[*?]))|.", re.S)


def is_pattern(text: str) -> bool:
    return _WILDCARD.search(text.removeprefix("\\\\?\\")) is not None


def unescape(text: str) -> str:
    return _ESCAPE.sub(r"\1", text) if "`" in text else text


def name_matcher(pattern: str) -> Callable[[str], bool]:
    from interpreter.patterns.wildcard import wildcard

    return wildcard(pattern)


def filter_matcher(pattern: str, counts_marks: bool = False) -> Callable[[str], bool]:
    """For -Filter and .NET's search patterns, where only `*` and `?` are special and `*.*` is everything.

    As in DOS, `*.` is the names that have no extension, and `name.*` takes in the bare name. A `?` is never a dot,
    and may be nothing before one or at the end, unless `counts_marks`.
    """
    pattern = _CURRENT_FOLDER.sub("", pattern)
    if _SEPARATOR.search(pattern):
        raise unsupported(f"a folder in the filter '{pattern}'", "Put the folder in the path.")
    if pattern.endswith("*."):
        fits = filter_matcher(pattern[:-1], counts_marks)
        return lambda name: "." not in name[len(pattern) - 2 :].rstrip(".") and fits(name)
    if pattern.endswith(".*") and pattern not in ("*.*", ".*"):
        bare, dotted = filter_matcher(pattern[:-2], counts_marks), _plain_matcher(pattern, counts_marks)
        return lambda name: bare(name) or dotted(name)
    return _plain_matcher("*" if pattern in ("*.*", "") else pattern, counts_marks)


def _plain_matcher(pattern: str, counts_marks: bool) -> Callable[[str], bool]:
    if "?" not in pattern:
        return name_matcher(re.sub(r"[\[\]`]", r"`\g<0>", pattern))
    parts = {"*": ".*", "?": "[^.]"} if counts_marks else {"*": ".*", "?": r"(?:[^.]|(?![^.]))", ".": r"(?:\.|\Z)"}
    source = "".join(
        parts.get(token[0][0], r"\.") if token[1] else re.escape(token[0]) for token in _FILTER_TOKEN.finditer(pattern)
    )
    fits = re.compile(source, re.I | re.S).fullmatch
    return lambda name: fits(name) is not None


def is_hidden(path: str) -> bool:
    if os.name == "nt":
        return bool(getattr(os.lstat(path), "st_file_attributes", 0) & stat.FILE_ATTRIBUTE_HIDDEN)
    return path[path.rfind("/") + 1 :].startswith(".")


def is_folder(entry: os.DirEntry[str]) -> bool:
    try:
        return entry.is_dir()
    except OSError:
        return False  # a loop of links


def list_folder(folder: FilePath, hidden: bool = True) -> list[os.DirEntry[str]]:
    """Folders first, then files, each in the culture's order."""
    from interpreter.operators.comparison import text_key

    with FileErrors(folder.shown), os.scandir(folder.native) as found:
        entries = [entry for entry in found if hidden or not is_hidden(entry.path)]
    return sorted(entries, key=lambda entry: (not is_folder(entry), text_key(entry.name), entry.name))


def split_pattern(text: str) -> tuple[str, list[str]]:
    """The folder before the first wildcard, and the names from there on."""
    start = 4 * text.startswith("\\\\?\\")
    first = _WILDCARD.search(text, start)
    end = max(text.rfind(separator, 0, first.start() if first else None) for separator in "\\/:") + 1
    return unescape(text[:end]) or ".", list(filter(None, _SEPARATOR.split(text[end:])))


def expand(session: Session, text: str, hidden: bool = False) -> list[FilePath]:
    """What a -Path argument stands for. Without wildcards that is one path, which need not exist."""
    if not is_pattern(text):
        return [locate(session, unescape(text))]
    start, names = split_pattern(text)
    found = [locate(session, start)]
    if not os.path.isdir(found[0].native):
        raise path_not_found(found[0].shown)
    for name in names:
        session.cancel.check()
        folders = [path for path in found if os.path.isdir(path.native)]
        if is_pattern(name):
            matches = name_matcher(name)
            readable = (folder for folder in folders if os.access(folder.native, os.R_OK) or len(folders) == 1)
            found = [path.child(e.name) for path in readable for e in list_folder(path, hidden) if matches(e.name)]
        else:
            named = (locate(session, folder.child(unescape(name)).shown) for folder in folders)
            found = [path for path in named if os.path.lexists(path.native)]
    return found


def single_file(session: Session, text: str) -> FilePath:
    """For a -Path that names one file to open. It need not exist, unless it has wildcards."""
    found = expand(session, text)
    if not found:
        message = f"Cannot perform operation because the wildcard path {text} did not resolve to a file."
        raise net_error(
            "System.IO.FileNotFoundException", message, "FileOpenFailure", category="OpenError", target=text
        )
    if len(found) > 1:
        message = (
            "Cannot perform operation because the path resolved to more than one file. "
            "This command cannot operate on multiple files."
        )
        kind = f"{AUTOMATION}.PSInvalidOperationException"
        raise net_error(kind, message, "ReadWriteMultipleFilesNotSupported", category="InvalidArgument", target=text)
    return as_written(found[0], text)
