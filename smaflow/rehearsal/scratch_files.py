"""A view of the file system in which every change goes to a scratch folder, and all else shows through.

A path is copied to the same path below the scratch folder before it is changed. Removing one that is real hides it.
Links are followed here and never by the system, or one in the scratch folder would lead a write back outside.
"""

from __future__ import annotations

import errno
import os
import stat
import threading
from contextlib import suppress
from io import FileIO
from os import access, chmod, listdir, lstat, mkdir, readlink, rename, rmdir, symlink, unlink, utime

from smaflow.rehearsal.guard import Uncontainable

# The functions above are bound now, before `file_calls` replaces them in `os`.

MAX_COPIED_BYTES = 1 << 30
_MAX_LINKS = 40


def failure(number: int, path: str) -> OSError:
    return OSError(number, os.strerror(number), path)


def _mode(native: str) -> int:
    """Zero if nothing is there."""
    try:
        return lstat(native).st_mode
    except OSError:
        return 0


class ScratchFiles:
    """Methods take paths from `resolve`, and return the native paths at which to act."""

    def __init__(self, folder: str) -> None:
        mkdir(folder)
        self.folder = folder
        self.is_changed = False
        self.lock = threading.RLock()
        self._hidden: set[str] = set()
        """Real paths that are out of sight, with all that is below them."""
        self._copied_bytes = 0

    def resolve(self, path: str, follow: bool = True) -> str:
        """Absolute, and with no link on the way. Without `follow`, it may end at one."""
        waiting = (path if path.startswith("/") else f"{os.getcwd()}/{path}").split("/")[::-1]
        resolved, links = "", 0
        while waiting:
            name = waiting.pop()
            if name == "..":
                lstat(self.find(resolved or "/") + "/.")  # There is no way up from what is not a folder.
                resolved = resolved.rpartition("/")[0]
            elif name not in ("", "."):
                native = self.find(f"{resolved}/{name}")
                if not ((follow or waiting) and stat.S_ISLNK(_mode(native))):
                    resolved += f"/{name}"
                    continue
                if (links := links + 1) > _MAX_LINKS:
                    raise failure(errno.ELOOP, path)
                target = readlink(native)
                resolved = "" if target.startswith("/") else resolved
                waiting += target.split("/")[::-1]
        return resolved or "/"

    def find(self, path: str) -> str:
        """Where it is read from."""
        copy = self.folder + path
        return copy if self._is_hidden(path) or (self.is_changed and _mode(copy)) else path

    def names(self, folder: str) -> list[str]:
        native = self.find(folder)
        names = dict.fromkeys(listdir(native))
        if native != folder and not self._is_hidden(folder):
            names |= dict.fromkeys(listdir(folder)) if stat.S_ISDIR(_mode(folder)) else {}
        return [name for name in names if os.path.join(folder, name) not in self._hidden or self._has(folder, name)]

    def to_change(self, path: str, with_content: bool = True) -> str:
        """The copy of what exists."""
        copy, native = self.folder + path, self.find(path)
        status = lstat(native)
        if native == copy:
            return copy
        if path != "/":
            self.to_change(os.path.dirname(path))
        self.is_changed = True
        if stat.S_ISLNK(status.st_mode):
            symlink(readlink(path), copy)
            return copy
        if stat.S_ISDIR(status.st_mode):
            with suppress(FileExistsError):  # The root is there from the start.
                mkdir(copy)
            chmod(copy, stat.S_IMODE(status.st_mode) | stat.S_IRWXU)
        else:  # A device or a pipe becomes an empty file.
            self._copy_file(path, copy, with_content and stat.S_ISREG(status.st_mode), status.st_size)
            chmod(copy, status.st_mode & 0o777)
        utime(copy, ns=(status.st_atime_ns, status.st_mtime_ns))
        return copy

    def to_write(self, path: str, with_content: bool) -> str:
        if self.find(path) == path and not access(path, os.W_OK):
            raise failure(errno.EACCES, path)
        return self.to_change(path, with_content)

    def to_create(self, path: str) -> str:
        if self.exists(path):
            raise failure(errno.EEXIST, path)
        return self._within_parent(path)

    def exists(self, path: str) -> bool:
        return bool(_mode(self.find(path)))

    def remove(self, path: str, is_folder: bool) -> None:
        if stat.S_ISDIR(lstat(self.find(path)).st_mode) != is_folder:
            raise failure(errno.ENOTDIR if is_folder else errno.EISDIR, path)
        if is_folder and self.names(path):
            raise failure(errno.ENOTEMPTY, path)
        copy = self._within_parent(path)
        if _mode(copy):
            rmdir(copy) if is_folder else unlink(copy)
        self._hidden.add(path)

    def move(self, source: str, target: str) -> None:
        is_folder = stat.S_ISDIR(lstat(self.find(source)).st_mode)
        if source == target:
            return
        if target.startswith(f"{source}/"):
            raise failure(errno.EINVAL, source)
        old, new = self._within_parent(source), self._within_parent(target)
        self._copy_tree(source)
        if self.exists(target):
            self.remove(target, is_folder)
        rename(old, new)
        self._hidden |= {source, target}

    def _has(self, folder: str, name: str) -> bool:
        return bool(_mode(self.folder + os.path.join(folder, name)))

    def _is_hidden(self, path: str) -> bool:
        while path and self._hidden:
            if path in self._hidden:
                return True
            path = path.rpartition("/")[0]
        return False

    def _within_parent(self, path: str) -> str:
        """For a change to a folder's entries, which must be one that the real folder would allow."""
        parent = os.path.dirname(path)
        if not stat.S_ISDIR(lstat(self.find(parent)).st_mode):
            raise failure(errno.ENOTDIR, path)
        if not self._is_hidden(parent) and _mode(parent) and not access(parent, os.W_OK):
            raise failure(errno.EACCES, path)
        self.to_change(parent)
        return self.folder + path

    def _copy_tree(self, path: str) -> None:
        if stat.S_ISDIR(_mode(self.to_change(path))):
            for name in self.names(path):
                self._copy_tree(os.path.join(path, name))

    def _copy_file(self, path: str, copy: str, with_content: bool, size: int) -> None:
        self._copied_bytes += size * with_content
        if self._copied_bytes > MAX_COPIED_BYTES:
            raise Uncontainable(
                f"Changing {path} takes the files that the rehearsal must copy past {MAX_COPIED_BYTES >> 30} GiB. "
                "Mock that command, or rehearse on smaller data."
            )
        with FileIO(path if with_content else os.devnull) as original, FileIO(copy, "x") as made:
            while block := original.read(1 << 20):
                made.write(block)
