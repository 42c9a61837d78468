"""The connection to SQLite: opening, upgrading, transactions and the named statements.

Importing SQLAlchemy takes as long as starting PowerShell, and running a statement through it costs a
third of a synced commit. So it compiles `runtime.statements` once for each release, the SQL is kept in the
cache folder, and the driver runs that.
"""

from __future__ import annotations

import hashlib
import json
import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from types import TracebackType
from typing import Any

from runtime import own_files
from runtime.errors import StoreError
from runtime.files import create_private_file

SCHEMA_VERSION = "0001"
"""The last migration. They are numbered, so that a newer database is known without reading them."""

_STATEMENT_SOURCES = ("statements.py", "schema.py", "model.py", "states.py")
_BUSY_SECONDS = 0.25
"""How long SQLite waits for a lock before Python has a turn to see signals."""
_COMPLAIN_AFTER_SECONDS = 5
_FAILURES = (sqlite3.Error, UnicodeEncodeError)


class Database:
    """One connection, which threads take in turns. `with database:` is a write transaction, and they nest."""

    def __init__(self, path: Path, cache: Path) -> None:
        self.path = path
        self._lock = threading.RLock()
        self._depth = 0
        self._protected: list[tuple[int, int]] = []
        create_private_file(path)  # SQLite gives its -wal and -shm files the same permissions.
        try:
            self._connection = sqlite3.connect(path, _BUSY_SECONDS, isolation_level=None, check_same_thread=False)
        except sqlite3.Error as error:
            raise self._failure(error) from error
        self._cursor = self._connection.cursor()
        try:
            self._prepare()
        except BaseException:
            self.close()
            raise
        self._statements = _load_statements(cache)
        self._protected = own_files.protect(path, path.with_name(f"{path.name}-shm"))

    def close(self) -> None:
        with self._lock:
            self._connection.close()
            own_files.release(self._protected)

    def __enter__(self) -> None:
        self._begin("BEGIN IMMEDIATE")

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, traceback: TracebackType | None
    ) -> None:
        self._end(commit=kind is None)

    @contextmanager
    def snapshot(self) -> Iterator[None]:
        """Reads inside see one moment, and hold up no writer."""
        self._begin("BEGIN")
        try:
            yield
        finally:
            self._end(commit=False)

    def write(self, name: str, parameters: dict[str, Any]) -> int:
        """Run a statement inside a transaction, and return how many rows it changed."""
        assert self._depth, "every write belongs to a transaction"
        sql, own = self._statements[name]
        return self._execute(sql, own | parameters if own else parameters).rowcount

    def rows(self, name: str, /, **parameters: Any) -> list[Any]:
        sql, own = self._statements[name]
        return self._fetch(sql, own | parameters)

    def _fetch(self, sql: str, parameters: Any = ()) -> list[Any]:
        with self._lock:
            try:
                return self._execute(sql, parameters).fetchall()
            except sqlite3.Error as error:
                raise self._failure(error) from error

    def _execute(self, sql: str, parameters: Any = ()) -> sqlite3.Cursor:
        waiting_since: float | None = None
        while True:
            try:
                return self._cursor.execute(sql, parameters)
            except _FAILURES as error:
                if getattr(error, "sqlite_errorcode", 0) & 0xFF != sqlite3.SQLITE_BUSY:
                    raise self._failure(error) from error
            # Giving up would repeat a job's work for the sake of another process's pause.
            waiting_since = waiting_since or time.monotonic()
            if time.monotonic() - waiting_since > _COMPLAIN_AFTER_SECONDS:
                import logging

                logging.getLogger(__name__).warning("Waiting for another process to unlock %s.", self.path)
                waiting_since = float("inf")
            time.sleep(0.001)  # Where SQLite fears a deadlock, it answers without waiting.

    def _begin(self, sql: str) -> None:
        self._lock.acquire()
        try:
            if not self._depth:
                self._execute(sql)
        except BaseException:
            self._lock.release()
            raise
        self._depth += 1

    def _end(self, commit: bool) -> None:
        self._depth -= 1
        if self._depth:
            self._lock.release()
            return
        try:
            if commit:
                self._execute("COMMIT")
        finally:
            try:
                if self._connection.in_transaction:  # After some failures SQLite has rolled back by itself.
                    self._execute("ROLLBACK")
            finally:
                self._lock.release()

    def _failure(self, error: Exception) -> StoreError:
        if isinstance(error, UnicodeEncodeError):
            return StoreError("A name or path cannot be stored, because it is not valid Unicode. Rename it.")
        return StoreError(f"The database {self.path} cannot be used: {error}.")

    def _prepare(self) -> None:
        is_current = self._is_current()  # First, so that a newer database is left untouched.
        # A checkpoint adds a little to three pages, and each is written whole. An existing file keeps its size.
        self._fetch("PRAGMA page_size = 2048")
        if self._fetch("PRAGMA journal_mode = WAL") != [("wal",)]:
            raise StoreError(f"The database {self.path} cannot use write-ahead logging. Keep it on a local disk.")
        # fullfsync is for macOS, whose fsync stops at the drive's cache.
        for setting in ("synchronous = FULL", "fullfsync = ON", "foreign_keys = ON", "secure_delete = FAST"):
            self._fetch(f"PRAGMA {setting}")
        if not is_current:
            self._upgrade()

    def _is_current(self) -> bool:
        if not self._fetch("SELECT 1 FROM sqlite_master WHERE name = 'alembic_version'"):
            return False
        version = max((found for (found,) in self._fetch("SELECT version_num FROM alembic_version")), default="")
        if version > SCHEMA_VERSION:
            raise StoreError(
                f"The database {self.path} is from a newer release of smaflow (schema {version}; this release "
                f"knows {SCHEMA_VERSION}). It has not been changed. Upgrade smaflow to use it."
            )
        return version == SCHEMA_VERSION

    def _upgrade(self) -> None:
        from runtime import migrations

        try:
            migrations.upgrade(self._connection, lock=self._lock_for_upgrade)
        except sqlite3.Error as error:
            raise self._failure(error) from error

    def _lock_for_upgrade(self) -> bool:
        """Take the write lock, and say whether the upgrade is still to do: another process may have been first."""
        self._execute("BEGIN IMMEDIATE")
        return not self._is_current()


def _load_statements(cache: Path) -> dict[str, tuple[str, dict[str, Any]]]:
    text = b"".join(Path(__file__).with_name(name).read_bytes() for name in _STATEMENT_SOURCES)
    kept = cache / f"statements-{hashlib.sha256(text).hexdigest()[:16]}.json"
    with suppress(OSError, ValueError):
        return {name: (sql, own) for name, (sql, own) in json.loads(kept.read_bytes()).items()}
    from runtime.statements import compile_all

    statements = compile_all()
    with suppress(OSError, StoreError):  # Without a cache, starting is only slower.
        kept.unlink(missing_ok=True)
        create_private_file(kept, json.dumps(statements).encode())
    return statements
