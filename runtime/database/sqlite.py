"""SQLite: one file, one write lock, and workers on the same machine."""

from __future__ import annotations

import os
import sqlite3
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from runtime import own_files
from runtime.database.compiled import load_statements
from runtime.database.connection import SCHEMA_VERSION, Database, Listener, Parameters, Topic, Unexpected, Wait
from runtime.errors import StoreError
from runtime.files import create_private_file, make_private_folder
from runtime.settings import Settings

if TYPE_CHECKING:
    from sqlalchemy import ClauseElement

_FAILURES = (sqlite3.Error, UnicodeEncodeError, OverflowError)
_GET_VERSION, _CURRENT = "SELECT version_num FROM alembic_version", [(SCHEMA_VERSION,)]


class SQLite(Database):
    def __init__(self, settings: Settings) -> None:
        path = settings.database_file
        super().__init__(str(path))
        self._protected: list[tuple[int, int]] = []
        self._bells = path.with_name(f"{path.name}-workers")
        self._topics: set[Topic] = set()
        create_private_file(path)  # SQLite gives its -wal and -shm files the same permissions.
        try:
            # With no timeout: SQLite's shortest wait for a lock is several commits long, and deaf to signals.
            self._connection = sqlite3.connect(
                path, timeout=0, isolation_level=None, check_same_thread=False, cached_statements=512
            )
        except sqlite3.Error as error:
            raise self._failure(error) from error
        self._cursor = self._connection.cursor()
        try:
            self._prepare(settings)
        except BaseException:
            self.close()
            raise
        self._statements = load_statements("sqlite", settings.cache)
        self._protected = own_files.protect(path, path.with_name(f"{path.name}-shm"))

    def close(self) -> None:
        with self._lock:
            self._connection.close()
            own_files.release(self._protected)

    def write(self, name: str, parameters: Parameters) -> None:
        assert self._depth, "every write belongs to a transaction"
        sql, own, _, _ = self._statements[name]
        self._execute(sql, {**own, **parameters} if own else parameters)

    def expect(self, name: str, parameters: Parameters) -> None:
        self.write(name, parameters)
        if not self._cursor.rowcount:
            raise Unexpected

    def change_each(self, name: str, parameter_sets: Sequence[Parameters]) -> list[int]:
        counts = []
        for parameters in parameter_sets:
            self.write(name, parameters)
            counts.append(self._cursor.rowcount)
        return counts

    def rows_each(self, name: str, parameter_sets: Sequence[Parameters]) -> list[list[Any]]:
        sql, own, _, _ = self._statements[name]
        return [self._fetch(sql, {**own, **parameters}) for parameters in parameter_sets]

    def query(self, statement: ClauseElement) -> list[Any]:
        from runtime.statements.building import compile_statement

        sql, own, _, _ = compile_statement(statement, "sqlite")
        return self._fetch(sql, own)

    def exclude(self, activity: str) -> None:
        """The write lock has done so."""

    share = exclude

    def notify(self, topic: Topic) -> None:
        self._topics.add(topic)

    def listen(self) -> Listener:
        return _Bell(self._bells)

    def _fetch(self, sql: str, parameters: Any = ()) -> list[Any]:
        with self._lock:
            try:
                return self._execute(sql, parameters).fetchall()
            except sqlite3.Error as error:
                raise self._failure(error) from error

    def _execute(self, sql: str, parameters: Any = ()) -> sqlite3.Cursor:
        wait = None
        while True:
            try:
                return self._cursor.execute(sql, parameters)
            except _FAILURES as error:
                if getattr(error, "sqlite_errorcode", 0) & 0xFF != sqlite3.SQLITE_BUSY:
                    raise self._failure(error) from error
            # Giving up would repeat a job's work for the sake of another process's pause.
            wait = wait or Wait(f"Waiting for another process to unlock {self.name}.", longest_pause=0.002)
            wait.pause()

    def _begin(self, writing: bool) -> None:
        self._execute("BEGIN IMMEDIATE" if writing else "BEGIN")
        try:
            if writing and self._execute(_GET_VERSION).fetchall() != _CURRENT:
                self.require_current()
        except BaseException:
            self._end(commit=False)
            raise

    def _end(self, commit: bool) -> None:
        try:
            if commit:
                self._execute("COMMIT")
                if self._topics:
                    _Bell.ring_all(self._bells, self._topics)
        finally:
            self._topics.clear()
            if self._connection.in_transaction:  # After some failures SQLite has rolled back by itself.
                self._execute("ROLLBACK")

    def _prepare(self, settings: Settings) -> None:
        is_current = self._is_current(self._versions())  # First, so that a newer database is left untouched.
        # A checkpoint adds a little to three pages, and each is written whole. An existing file keeps its size.
        self._fetch("PRAGMA page_size = 2048")
        if self._fetch("PRAGMA journal_mode = WAL") != [("wal",)]:
            raise StoreError(f"The database {self.name} cannot use write-ahead logging. Keep it on a local disk.")
        # fullfsync is for macOS, whose fsync stops at the drive's cache.
        for setting in ("synchronous = FULL", "fullfsync = ON", "foreign_keys = ON", "secure_delete = FAST"):
            self._fetch(f"PRAGMA {setting}")
        if not is_current:
            from runtime import migrations

            try:
                migrations.upgrade("sqlite", self._connection, settings, lock=self._lock_for_upgrade)
            except sqlite3.Error as error:
                raise self._failure(error) from error

    def _versions(self) -> list[tuple[str]]:
        has_table = self._fetch("SELECT 1 FROM sqlite_master WHERE name = 'alembic_version'")
        return has_table and self._fetch(_GET_VERSION)

    def _lock_for_upgrade(self) -> bool:
        self._execute("BEGIN IMMEDIATE")
        return not self._is_current(self._versions())


class _Bell:
    """SQLite has no notifications, so each worker listens at a named pipe beside the database."""

    def __init__(self, folder: Path) -> None:
        make_private_folder(folder)
        self._path = folder / os.urandom(8).hex()
        unready = self._path.with_name(f".{self._path.name}")
        try:
            os.mkfifo(unready, 0o600)
            self._descriptor = os.open(unready, os.O_RDWR | os.O_NONBLOCK)  # As a writer too, it never sees an end.
            unready.rename(self._path)
        except OSError as error:
            raise StoreError(f"Cannot create {self._path}: {error.strerror}.") from error

    def fileno(self) -> int:
        return self._descriptor

    def hear(self) -> set[Topic]:
        try:
            heard = os.read(self._descriptor, 1 << 16)
        except BlockingIOError:
            return set()
        return {topic for topic in Topic if topic.encode() in heard}

    def close(self) -> None:
        self._path.unlink(missing_ok=True)
        os.close(self._descriptor)

    @staticmethod
    def ring_all(folder: Path, topics: set[Topic]) -> None:
        import errno

        with suppress(OSError):
            for bell in [bell for bell in os.scandir(folder) if not bell.name.startswith(".")]:
                try:
                    with open(os.open(bell, os.O_WRONLY | os.O_NONBLOCK), "wb", buffering=0) as pipe:
                        pipe.write("".join(topics).encode())
                except OSError as error:
                    if error.errno == errno.ENXIO:  # Its worker was killed.
                        os.unlink(bell)
