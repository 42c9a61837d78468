"""Copying every table from one database to another, of either kind, a row at a time."""

from __future__ import annotations

import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, closing, contextmanager
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

from sqlalchemy import Table

from runtime.database import SCHEMA_VERSION
from runtime.errors import Outdated, Refused, StoreError
from runtime.installation import Installation
from runtime.schema import metadata

if TYPE_CHECKING:
    from psycopg import Connection

_BUILT_IN_TYPES = tuple(import_module("runtime.migrations.versions.0004_assets").CONNECTION_TYPES)
_OF_PROCESSES = ("workers", "receipts")
TABLES = [table for table in metadata.sorted_tables if table.name not in _OF_PROCESSES]
"""Each stands after those that it refers to."""


class Tables(Protocol):
    """A connection of its own, in one transaction."""

    def read(self, sql: str) -> Iterable[Sequence[Any]]: ...

    def run(self, sql: str) -> None: ...

    def fill(self, table: Table, rows: Iterable[Sequence[Any]]) -> None: ...


def copy(source: Tables, target: Tables) -> None:
    for side in (source, target):
        if list(side.read("SELECT version_num FROM alembic_version")) != [(SCHEMA_VERSION,)]:
            raise Outdated("A newer release of smaflow has just upgraded the database. Nothing was copied.")
    target.run("DELETE FROM key_ids")  # A worker may have made a key there, which has sealed nothing.
    target.run(f"DELETE FROM connection_types WHERE name IN {_BUILT_IN_TYPES} AND modified_at = created_at")
    for table in TABLES:
        if list(target.read(f'SELECT 1 FROM "{table}" LIMIT 1')):
            raise Refused(
                f"This installation is not empty: it has {table.name.replace('_', ' ')}. Nothing was changed. "
                "Point SMA_HOME at a new folder, or SMA_DATABASE_URL at a new database."
            )
    for table in TABLES:
        target.fill(table, source.read(f'SELECT {_names(table)} FROM "{table}"'))


def tables_of(installation: Installation, *, writing: bool) -> AbstractContextManager[Tables]:
    """A reader sees one moment, and holds up nobody. A writer holds up all other writers."""
    settings, name = installation.settings, installation.database.name
    if url := settings.postgresql_url:
        return _postgresql(url, name, writing)
    return sqlite_tables(settings.database_file, name, writing=writing)


@contextmanager
def sqlite_tables(path: Path, name: str, *, writing: bool) -> Iterator[Tables]:
    try:
        with closing(sqlite3.connect(path, timeout=60, isolation_level=None)) as connection, connection:
            connection.executescript("PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON")
            connection.execute("BEGIN IMMEDIATE" if writing else "BEGIN")
            yield _SQLite(connection, name)
    except sqlite3.Error as error:
        raise _failure(name, error) from error


class _SQLite:
    def __init__(self, connection: sqlite3.Connection, name: str) -> None:
        self._connection = connection
        self._name = name

    def read(self, sql: str) -> Iterable[Sequence[Any]]:
        try:
            yield from iter(self._connection.execute(sql).fetchone, None)
        except sqlite3.Error as error:  # Here, so that it is not blamed on the database that is being filled.
            raise _failure(self._name, error) from error

    def run(self, sql: str) -> None:
        self._connection.execute(sql)

    def fill(self, table: Table, rows: Iterable[Sequence[Any]]) -> None:
        marks = ", ".join("?" * len(table.c))
        self._connection.executemany(f'INSERT INTO "{table}" ({_names(table)}) VALUES ({marks})', rows)


@contextmanager
def _postgresql(url: str, name: str, writing: bool) -> Iterator[Tables]:
    import psycopg

    try:
        with closing(psycopg.connect(url, client_encoding="UTF8", prepare_threshold=None)) as connection:
            tables = ", ".join(f'"{table}"' for table in TABLES)
            connection.execute(f"SET TRANSACTION ISOLATION LEVEL {'READ COMMITTED' if writing else 'REPEATABLE READ'}")
            # Whatever the server's defaults: one side waits, in its transaction, for as long as the other takes.
            for timeout in ("statement", "lock", "idle_in_transaction_session"):
                connection.execute(f"SET {timeout}_timeout = 0")
            connection.execute("SET synchronous_commit = on")
            connection.execute(f"LOCK TABLE {tables} IN {'EXCLUSIVE' if writing else 'ACCESS SHARE'} MODE")
            yield _PostgreSQL(connection)
            connection.commit()
    except psycopg.Error as error:
        raise _failure(name, str(error).partition("\n")[0]) from error  # The further lines quote the row.


class _PostgreSQL:
    def __init__(self, connection: Connection[Any]) -> None:
        self._connection = connection

    def read(self, sql: str) -> Iterable[Sequence[Any]]:
        return self._connection.cursor().stream(sql, binary=True)

    def run(self, sql: str) -> None:
        self._connection.execute(sql)

    def fill(self, table: Table, rows: Iterable[Sequence[Any]]) -> None:
        with self._connection.cursor().copy(f'COPY "{table}" ({_names(table)}) FROM STDIN') as stream:
            for row in rows:
                stream.write_row(row)
        if (counter := table.autoincrement_column) is not None:
            sequence = f"pg_get_serial_sequence('{table}', '{counter.name}')"
            self.run(f'SELECT setval({sequence}, max("{counter.name}")) FROM "{table}"')


def _names(table: Table) -> str:
    return ", ".join(f'"{column.name}"' for column in table.c)


def _failure(name: str, error: object) -> StoreError:
    return StoreError(f"Nothing was copied, because of a fault in {name}: {str(error).rstrip('.')}.")
