"""Whether a job's owner is dead, known at once and without waiting for its lease.

An owner holds a lock on a file of its own, which the system releases when the process ends. Unlike a
process id, that is not fooled by reuse, zombies, containers or a reboot. SQLite takes the lock, since it
knows how on every system.
"""

from __future__ import annotations

import os
import sqlite3
from contextlib import closing, suppress
from pathlib import Path

from runtime import own_files
from runtime.errors import StoreError
from runtime.files import create_private_file


class Presence:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._name = os.urandom(12).hex()
        self._held: sqlite3.Connection | None = None
        self._protected: list[tuple[int, int]] = []

    def announce(self) -> str:
        """Return the name by which others can ask after this process."""
        if self._held is None:
            path = self._folder / self._name
            create_private_file(path)
            try:
                held = sqlite3.connect(path, isolation_level=None, check_same_thread=False)
                held.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")
            except sqlite3.Error as error:
                raise StoreError(f"Cannot lock {path}: {error}.") from error
            self._held, self._protected = held, own_files.protect(path)
        return self._name

    def is_dead(self, name: str) -> bool:
        """True only when it is certain. An owner on another machine has no file here."""
        address = f"{(self._folder / name).as_uri()}?mode=ro"
        try:
            with closing(sqlite3.connect(address, timeout=0, uri=True)) as probe:
                probe.execute("PRAGMA schema_version")
        except sqlite3.Error:
            return False
        return True

    def is_here(self, name: str) -> bool:
        """Whether it is a process of this home that has not ended, however long it has been silent."""
        return (self._folder / name).exists() and not self.is_dead(name)

    def forget(self, name: str) -> None:
        with suppress(OSError):
            (self._folder / name).unlink()

    def release(self) -> str | None:
        """Let go of the lock, and return the name that it had, if it was ever taken."""
        if self._held is None:
            return None
        self._held.close()
        self._held = None
        own_files.release(self._protected)
        return self._name
