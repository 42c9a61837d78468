"""Files and folders that only their owner can read."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from runtime.errors import StoreError


def make_private_folder(folder: Path) -> None:
    """Create the folder and those above it. One that exists keeps its permissions."""
    if folder.is_dir():
        return
    make_private_folder(folder.parent)
    try:
        folder.mkdir(0o700, exist_ok=True)
    except OSError as error:
        raise StoreError(f"Cannot create the folder {folder}: {error.strerror}. Check SMA_HOME.") from error


def create_private_file(path: Path, content: bytes = b"") -> None:
    """Create the file unless it exists. Content appears whole and on disk, or not at all."""
    make_private_folder(path.parent)
    try:
        with suppress(FileExistsError):
            if content:
                _publish(path, content)
            else:
                os.close(_create(path))
    except OSError as error:
        raise StoreError(f"Cannot create {path}: {error.strerror}.") from error


def _create(path: Path) -> int:
    return os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL | getattr(os, "O_BINARY", 0), 0o600)


def _publish(path: Path, content: bytes) -> None:
    with private_draft(path) as draft:
        draft.write_bytes(content)


@contextmanager
def private_draft(path: Path, *, replace: bool = False) -> Iterator[Path]:
    """An empty file to fill, which then gets the name `path`, whole and on disk. Raises OSError."""
    draft = path.with_name(f".{path.name}.{os.urandom(8).hex()}")
    try:
        with open(_create(draft), "wb") as file:
            yield draft
            os.fsync(file.fileno())
        (os.replace if replace else os.link)(draft, path)  # A link never replaces what another has just published.
    finally:
        draft.unlink(missing_ok=True)
    if os.name == "posix":
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)
