"""Python's file functions, replaced for the whole process by ones that go through `ScratchFiles`.

Working at this level takes in every cmdlet, .NET member and plug-in, and costs an ordinary job nothing.
"""

from __future__ import annotations

import builtins
import io
import os
import shutil
import stat
from collections.abc import Callable, Iterator
from contextlib import nullcontext, suppress
from functools import partial
from pathlib import Path
from typing import Any, Self

from smaflow.rehearsal.guard import WRITING, Uncontainable, is_below
from smaflow.rehearsal.scratch_files import ScratchFiles

_SYSTEM_FOLDERS = ("/proc/", "/sys/", "/dev/")
"""Their links lead to things that have no path."""


class FileCalls:
    def __init__(self, scratch: str) -> None:
        """What is below `scratch` is the rehearsal's own, and is reached directly."""
        self._scratch = scratch
        self.files = ScratchFiles(os.path.join(scratch, "files"))
        self.shared: tuple[str, ...] = ()
        """The beginnings of paths there that are treated as outside ones all the same."""
        self._real = {name: getattr(os, name) for name in dir(os)}
        self._real_open: Callable[..., Any] = io.open

    def install(self) -> None:
        replacements: dict[str, Callable[..., Any]] = {
            **{name: partial(self._read, name, True) for name in ("stat", "access", "statvfs")},
            **{name: partial(self._read, name, False) for name in ("lstat", "readlink")},
            **{name: partial(self._change, name) for name in ("chmod", "utime", "truncate")},
            **dict.fromkeys(("unlink", "remove"), partial(self._remove, False)),
            **dict.fromkeys(("rename", "replace"), self._move),
            "rmdir": partial(self._remove, True),
            "open": self._open_descriptor,
            "listdir": self._list,
            "scandir": lambda path=".": _Entries(os.fspath(path), self._list(path)),
            "mkdir": self._make_folder,
            "symlink": self._make_symbolic_link,
            "link": self._make_hard_link,
        }
        for name, replacement in replacements.items():
            setattr(os, name, self._routed(self._real[name], replacement, 1 if name == "symlink" else 0))
        os.fsync = lambda fd: None
        builtins.open = io.open = self._open
        shutil.rmtree = _remove_tree  # type: ignore[assignment]

    def _routed(self, real: Callable[..., Any], replacement: Callable[..., Any], index: int) -> Callable[..., Any]:
        """A call that is not understood here goes to the real function, where the guard sees it."""

        def call(*arguments: Any, **options: Any) -> Any:
            path = arguments[index] if len(arguments) > index else None
            is_relative_to_folder = any(key.endswith("dir_fd") and value is not None for key, value in options.items())
            if not isinstance(path, str | os.PathLike) or is_relative_to_folder or self._is_own(os.fspath(path)):
                return real(*arguments, **options)
            with self.files.lock:
                try:
                    return replacement(*arguments, **options)
                except OSError as error:
                    error.filename = os.fspath(path)
                    raise

        return call

    def _is_own(self, path: str) -> bool:
        plain = os.path.normpath(path)
        return path in ("", os.devnull) or (is_below(plain, self._scratch) and not plain.startswith(self.shared))

    def _resolve(self, path: Any, follow: bool = True) -> str:
        return self.files.resolve(os.fspath(path), follow)

    def _source(self, path: Any, follow: bool = True) -> Any:
        if not self.files.is_changed:
            return path
        resolved = self._resolve(path, follow)
        native = self.files.find(resolved)
        return path if native == resolved and os.fspath(path).startswith(_SYSTEM_FOLDERS) else native

    def _read(self, name: str, follow: bool, path: Any, *arguments: Any, **options: Any) -> Any:
        return self._real[name](self._source(path, options.get("follow_symlinks", follow)), *arguments, **options)

    def _list(self, path: Any) -> list[str]:
        """The scratch folder is left out, or a runbook that empties the temporary folder would find it."""
        folder = self._resolve(path)
        return [name for name in self.files.names(folder) if os.path.join(folder, name) != self._scratch]

    def _change(self, name: str, path: Any, *arguments: Any, **options: Any) -> None:
        copy = self.files.to_change(self._resolve(path, options.get("follow_symlinks", True)))
        self._real[name](copy, *arguments, **options)

    def _remove(self, is_folder: bool, path: Any, **_: None) -> None:
        self.files.remove(self._resolve(path, False), is_folder)

    def _move(self, source: Any, target: Any, **_: None) -> None:
        self.files.move(self._resolve(source, False), self._resolve(target, False))

    def _make_folder(self, path: Any, mode: int = 0o777, **_: None) -> None:
        self._real["mkdir"](self.files.to_create(self._resolve(path, False)), mode)

    def _make_symbolic_link(self, target: Any, path: Any, *_: Any, **__: Any) -> None:
        self._real["symlink"](target, self.files.to_create(self._resolve(path, False)))

    def _make_hard_link(self, source: Any, path: Any, **_: Any) -> None:
        self._real["link"](
            self.files.to_change(self._resolve(source)), self.files.to_create(self._resolve(path, False))
        )

    def _open_descriptor(self, path: Any, flags: int, mode: int = 0o777, **_: None) -> Any:
        if not flags & WRITING:
            native = self._source(path, not flags & os.O_NOFOLLOW)
            if stat.S_ISFIFO(self._real["stat"](native).st_mode):
                raise Uncontainable(f"Reading the pipe {path} would take what is in it. Mock that command.")
            return self._real["open"](native, flags)
        resolved = self._resolve(path, not flags & (os.O_EXCL | os.O_NOFOLLOW))
        if self.files.exists(resolved) and not (flags & os.O_CREAT and flags & os.O_EXCL):
            native = self.files.to_write(resolved, with_content=not flags & os.O_TRUNC)
        else:
            native = self.files.to_create(resolved) if flags & os.O_CREAT else self.files.folder + resolved
        return self._real["open"](native, flags, mode)

    def _open(self, file: Any, *arguments: Any, opener: Any = None, **options: Any) -> Any:
        if not isinstance(file, str | os.PathLike):
            return self._real_open(file, *arguments, opener=opener, **options)
        path, opener = os.fspath(file), opener or partial(os.open, mode=0o666)
        # Python shows the guard the name that it is given, and then leaves the real work to the opener.
        opened = self._real_open(self._scratch, *arguments, opener=lambda _, flags: opener(path, flags), **options)
        buffer = getattr(opened, "buffer", opened)
        getattr(buffer, "raw", buffer).name = path
        return opened


class _Entry:
    """As `os.DirEntry`."""

    def __init__(self, folder: str, name: str) -> None:
        self.name, self.path = name, os.path.join(folder, name)

    def __fspath__(self) -> str:
        return self.path

    def stat(self, *, follow_symlinks: bool = True) -> os.stat_result:
        return os.stat(self.path, follow_symlinks=follow_symlinks)

    def is_symlink(self) -> bool:
        return os.path.islink(self.path)

    def is_junction(self) -> bool:
        return False

    def is_dir(self, *, follow_symlinks: bool = True) -> bool:
        return os.path.isdir(self.path) and (follow_symlinks or not self.is_symlink())

    def is_file(self, *, follow_symlinks: bool = True) -> bool:
        return os.path.isfile(self.path) and (follow_symlinks or not self.is_symlink())


class _Entries(Iterator[_Entry]):
    """As `os.scandir` returns."""

    def __init__(self, folder: str, names: list[str]) -> None:
        self._entries = (_Entry(folder, name) for name in names)

    def __next__(self) -> _Entry:
        return next(self._entries)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        pass

    def close(self) -> None:
        pass


def _remove_tree(path: Any, ignore_errors: bool = False, *_: Any, **__: Any) -> None:
    """By paths. `shutil` works through open folders, which neither the view nor the guard can follow."""
    with suppress(OSError) if ignore_errors else nullcontext():
        if stat.S_ISDIR(os.lstat(path).st_mode):
            for name in os.listdir(path):
                child = os.path.join(path, name)
                _remove_tree(child, ignore_errors) if stat.S_ISDIR(os.lstat(child).st_mode) else os.unlink(child)
        os.rmdir(path)


def discard(folder: Path) -> None:
    """Remove a scratch folder, whatever permissions the runbook has set in it."""
    for parent, names, _ in os.walk(folder):
        for path in (os.path.join(parent, name) for name in names):
            if not os.path.islink(path):
                os.chmod(path, stat.S_IRWXU)
    _remove_tree(folder, ignore_errors=True)
