"""From a path as a script writes it, with Windows habits, to a path of this machine."""

from __future__ import annotations

import ntpath
import os
import re
import time
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from interpreter.errors import AUTOMATION, PSError, net_error, unsupported
from interpreter.lazy import deferred_pattern

if TYPE_CHECKING:
    from interpreter.session import Session

PATH_MAP = "SMA_PATH_MAP"
PROVIDER_PREFIX = "Microsoft.PowerShell.Core\\"
PROVIDER_PATH = f"{PROVIDER_PREFIX}FileSystem::"
DRIVES = "file drives"
"""In `job.statics`: a table of the drives that New-PSDrive made."""
SESSION_DRIVES = {"env": "Environment", "variable": "Variable", "function": "Function", "alias": "Alias"}
"""The drives that hold no files, and their providers."""

_WINDOWS_DRIVES = {"hklm": "registry", "hkcu": "registry", "cert": "certificate", "wsman": "WSMan"}
_PROVIDER_DRIVES = {provider.lower(): drive for drive, provider in SESSION_DRIVES.items()}
_PROVIDER_DRIVES |= {"filesystem": "", "registry": "hklm", "certificate": "cert", "wsman": "wsman"}
_PROVIDER = deferred_pattern(r"(?:Microsoft\.[\w.]+[\\/])?(\w+)::", re.I)
_DRIVE = deferred_pattern(r"([^\\/:]+):")
_WINDOWS_ROOT = deferred_pattern(r"[A-Za-z]:|\\\\[^\\/]")
_LOCATION_SPELLINGS = "location spelled "
_LARGE_FOLDER = 1000


class FilePath(NamedTuple):
    """An absolute path in two spellings, which differ only below a mapped drive or share."""

    native: str
    shown: str
    """What scripts see, so that `$file.FullName` still starts with the `C:\\src` that it was listed from."""

    @property
    def name(self) -> str:
        if self.shown == self.native:
            return os.path.basename(self.native) or self.native
        return ntpath.basename(self.shown) or self.shown

    def child(self, name: str) -> FilePath:
        native = f"{self.native.rstrip(os.sep)}{os.sep}{name}"
        has_one_spelling = self.shown == self.native or "\\" in name
        return FilePath(native, native if has_one_spelling else self.shown.rstrip("\\") + "\\" + name)

    @property
    def shown_parent(self) -> str:
        """Empty for a root."""
        parent = os.path.dirname(self.native) if self.shown == self.native else ntpath.dirname(self.shown)
        return "" if parent == self.shown else parent


def resolve_path(session: Session, text: str) -> str:
    """The absolute native path. It need not exist, and wildcards are left as they are."""
    return locate_file(session, text).native


def locate_file(session: Session, text: str) -> FilePath:
    return as_written(locate(session, text), text)


def as_written(path: FilePath, text: str) -> FilePath:
    """A final separator is kept unless a folder is there, so that `"$folder/$empty"` can never open a file."""
    return path.child("") if text[-1] in "\\/" and not os.path.isdir(path.native) else path


def locate(session: Session, text: str) -> FilePath:
    if not text or "\0" in text:
        message = "Null character in path." if text else "The value cannot be an empty string."
        raise net_error("System.ArgumentException", f"{message} (Parameter 'path')", category="InvalidArgument")
    if ":" in text:
        text = _without_drive(session, text)
    if text[0] == "~" and text[1:2] in ("", "/", "\\"):
        text = os.path.expanduser("~") + text[1:]
    if text.startswith("\\\\?\\"):
        text = re.sub(r"^UNC\\", r"\\\\", text[4:])
    if is_windows_path(text):
        return _mapped(session, text) or _unmapped(text)
    if text.startswith("//") and (share := _mapped(session, text)):
        return share
    if text[:1] not in ("/", "\\"):
        here = current_folder(session)
        if here.shown != here.native:
            return locate(session, f"{here.shown}\\{text}")
    elif "\\" in text and os.sep == "/" and text[0] == "/" and os.path.lexists(text):
        return FilePath(text, text)  # A listing gave this name, backslash and all.
    native = os.path.normpath(os.path.join(session.location, text.replace("\\", os.sep)))
    native = native[1:] if native.startswith("//") else native
    return FilePath(native, native)


def locate_within(session: Session, folder: FilePath, name: str) -> FilePath:
    """`folder.child`, for a name that may be there in another case."""
    child = folder.child(name)
    return child if child.shown == child.native else locate(session, child.shown)


def is_windows_path(text: str) -> bool:
    """Whether it starts with a drive letter or a UNC root."""
    return _WINDOWS_ROOT.match(text) is not None


def current_folder(session: Session) -> FilePath:
    return FilePath(session.location, session.job.statics.get(_LOCATION_SPELLINGS + session.location, session.location))


def change_folder(session: Session, folder: FilePath) -> None:
    session.location = folder.native
    if folder.shown == folder.native:
        session.job.statics.remove(_LOCATION_SPELLINGS + folder.native)
    else:
        session.job.statics.put(_LOCATION_SPELLINGS + folder.native, folder.shown)


def split_drive(text: str) -> tuple[str, str]:
    """The lower-case drive that a path names, by itself or through its provider, and the rest."""
    if ":" not in text:
        return "", text
    if (provider := _PROVIDER.match(text)) and (drive := _PROVIDER_DRIVES.get(provider[1].lower())) is not None:
        rest = text[provider.end() :]
        return (drive, rest) if drive else split_drive(rest)
    named = _DRIVE.match(text)
    return (named[1].lower(), text[named.end() :]) if named else ("", text)


def _without_drive(session: Session, text: str) -> str:
    """Replace a PowerShell drive with its root. Drive letters stay."""
    drive, rest = split_drive(text)
    if not drive:
        return rest or "."
    made = session.job.statics.get(DRIVES)
    if made is not None and drive in made:
        root = made.get(drive).root
    elif drive == "temp":
        root = temporary_folder(session)
    elif len(drive) == 1 and drive.isascii() and drive.isalpha():
        return f"{drive.upper()}:{rest}"
    else:
        raise _no_file_drive(drive, text)
    return str(root).rstrip("\\/") + ntpath.normpath("\\" + rest.lstrip("\\/"))


def _no_file_drive(drive: str, text: str) -> PSError:
    if drive in _WINDOWS_DRIVES:
        remedy = "Run this step on a Windows computer."
        return unsupported(f"the {_WINDOWS_DRIVES[drive]} drive in the path '{text}'", remedy)
    if drive in SESSION_DRIVES:
        provider = PROVIDER_PREFIX + SESSION_DRIVES[drive]
        message = f"Cannot open file because the current provider ({provider}) cannot open a file."
        kind = f"{AUTOMATION}.PSInvalidOperationException"
        return net_error(kind, message, "ReadWriteFileNotFileSystemProvider", category="InvalidArgument", target=text)
    return drive_not_found(text.partition(":")[0])


def drive_not_found(name: str, hint: str = "") -> PSError:
    message = f"Cannot find drive. A drive with the name '{name}' does not exist.{hint}"
    kind = f"{AUTOMATION}.DriveNotFoundException"
    return net_error(kind, message, "DriveNotFound", category="ObjectNotFound", target=name, ItemName=name)


def temporary_folder(session: Session) -> str:
    environment = session.job.environment
    return (os.name != "nt" and environment.get("TMPDIR")) or environment.get("TEMP") or "/tmp"


# Drive letters and UNC roots


def mapped_roots(session: Session) -> list[tuple[str, str]]:
    """Each Windows root of the setting, with no final backslash, and its folder. Longer roots come first."""
    return _read_map(session.job.environment.get(PATH_MAP) or "")


@lru_cache(maxsize=8)
def _read_map(setting: str) -> list[tuple[str, str]]:
    roots = []
    for entry in filter(None, map(str.strip, setting.split(";"))):
        root, _, folder = (part.strip() for part in entry.partition("="))
        root = root.replace("/", "\\")
        if not is_windows_path(root) or not os.path.isabs(folder):
            message = (
                f"{PATH_MAP} has the entry '{entry}'. Each entry is a drive or a share, '=' and an absolute folder, "
                "with ';' between entries: C:=/srv/c;\\\\files\\share=/mnt/share"
            )
            error = net_error("System.ArgumentException", message, "InvalidPathMap", category="InvalidArgument")
            error.fatal = True
            raise error
        roots.append((ntpath.normpath(root).rstrip("\\"), os.path.normpath(folder)))
    return sorted(roots, key=lambda pair: -len(pair[0]))


def _mapped(session: Session, text: str) -> FilePath | None:
    drive, rest = ntpath.splitdrive(text)
    shown = ntpath.normpath(f"{drive}\\{rest}")  # As on Windows, `..` stops at the root.
    for root, folder in mapped_roots(session):
        if shown[: len(root)].lower() == root.lower() and shown[len(root) : len(root) + 1] in ("", "\\"):
            for name in filter(None, shown[len(root) :].split("\\")):
                folder = os.path.join(folder, _existing_spelling(session, folder, name))
            return FilePath(folder, shown if len(shown) == 3 else shown.rstrip("\\"))
    return None


def _existing_spelling(session: Session, folder: str, name: str) -> str:
    """The entry of `folder` that Windows, which ignores case, would take `name` for."""
    if os.path.lexists(os.path.join(folder, name)):
        return name
    # Filling a large folder would cost a listing for each new file, so the last one is trusted for a second.
    listed, expires, names = session.job.transient.get("folder listing", ("", 0.0, {}))
    if listed != folder or time.monotonic() > expires:
        try:
            names = {entry.lower(): entry for entry in os.listdir(folder)}
        except OSError:
            return name
        if len(names) >= _LARGE_FOLDER:
            session.job.transient["folder listing"] = folder, time.monotonic() + 1, names
    return str(names.setdefault(name.lower(), name))


def _unmapped(text: str) -> FilePath:
    if os.name == "nt":
        return FilePath(os.path.abspath(text), os.path.abspath(text))
    root = ntpath.splitdrive(text)[0] or text
    hint = (
        f" To use the path '{text}' here, map it to a folder with the setting {PATH_MAP}, such as '{root}=/srv/data'."
    )
    error = drive_not_found(root.rstrip(":"), hint)
    error.fatal = True  # Silenced, it would pass for a file that is not there.
    raise error
