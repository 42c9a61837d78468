"""PostgreSQL: row locks, notifications and a clock that many machines share.

A transaction's writes are held back, and sent in one exchange with its next read or its commit.
"""

from __future__ import annotations

import os
import re
import zlib
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any

import psycopg
from psycopg.conninfo import conninfo_to_dict
from psycopg.pq.abc import PGresult

from runtime.database.compiled import Compiled, load_statements
from runtime.database.connection import SCHEMA_VERSION, Database, Listener, Parameters, Topic, Unexpected
from runtime.database.pipeline import Pipeline, Rejection, Request, request
from runtime.errors import BadSetting, Interrupted, StoreError
from runtime.settings import Settings

if TYPE_CHECKING:
    from sqlalchemy import ClauseElement

_CHANNEL = "smaflow"
_MOST_HELD_BACK = 500
_LONGEST_PAUSE_SECONDS = 2.0
"""In a transaction, at the least. Past this or the lease, the server ends it, so that its rows are free again."""

_CONNECTION_DEFAULTS = {
    "application_name": "smaflow",
    "connect_timeout": 10,
    # A server that has vanished without a word is noticed in half a minute, not in two hours.
    "keepalives_idle": 10,
    "keepalives_interval": 5,
    "keepalives_count": 4,
    "tcp_user_timeout": 30_000,
}
_SESSION = {
    "default_transaction_isolation": "read committed",
    # A plan is made once, perhaps while its table is empty, so it must be one that stays right as the table grows.
    "plan_cache_mode": "force_generic_plan",
    "enable_seqscan": "off",
    "enable_bitmapscan": "off",
    "jit": "off",
    "statement_timeout": "0",
    # The server, too, must notice a machine that has vanished, and free its rows.
    "tcp_keepalives_idle": "10",
    "tcp_keepalives_interval": "5",
    "tcp_keepalives_count": "4",
}
_APPLY_SETTINGS = "SELECT set_config(name, value, false) FROM unnest(%s::text[], %s::text[]) AS s (name, value)"
# A checkpoint must be on disk, whatever the server's default. A stricter setting is left alone.
_REQUIRE_SYNCED_COMMITS = (
    "SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off'"
)
# The server's timeout for an idle transaction does not run while a client is part of the way through an exchange.
_END_STALLED = (
    "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = current_database() "
    "AND usename = current_user AND application_name = current_setting('application_name') "
    "AND backend_xid IS NOT NULL AND state = 'active' AND wait_event IN ('ClientRead', 'ClientWrite') "
    "AND state_change < now() - current_setting('idle_in_transaction_session_timeout')::interval"
)
_CONTROL = {
    "end_stalled": _END_STALLED,
    **{f"notify_{topic}": f"NOTIFY {_CHANNEL}, '{topic}'" for topic in Topic},
}
_BEGIN, _COMMIT = request("begin", "BEGIN", []), request("commit", "COMMIT", [])
_BEGIN_READING = request("begin_reading", "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY", [])
_EXPECT = (
    "WITH changed AS ({} RETURNING 1) "
    f"SELECT 1 / count(*) FROM changed WHERE (SELECT version_num FROM alembic_version) = '{SCHEMA_VERSION}'"
)
_DIVISION_BY_ZERO = "22012"
_TRY_AGAIN = ("40", "08", "57P", "25P03", "55P03", "25006")
"""SQLSTATEs: a deadlock, a lost connection, a shutdown, our own pause or another's, and a server turned standby."""


class PostgreSQL(Database):
    def __init__(self, url: str, settings: Settings) -> None:
        try:
            given = conninfo_to_dict(url)
        except psycopg.Error:  # Its message may quote the password.
            raise BadSetting("SMA_DATABASE_URL is not of the form postgresql://USER@HOST:PORT/DATABASE.") from None
        if re.match("postgresql://[^@/]*[@/][^?]*@", url):
            # libpq would take a part of the password for the host or the database, and messages name those.
            raise BadSetting("SMA_DATABASE_URL has an @ or a / in its user or password. Write them as %40 and %2F.")
        super().__init__(f"'{given.get('dbname', '')}' on {given.get('host', 'this machine')}")
        self._options: dict[str, Any] = {**_CONNECTION_DEFAULTS, **given, "client_encoding": "UTF8"}
        pause = max(settings.lease_seconds, _LONGEST_PAUSE_SECONDS)
        self._session = _SESSION | {"idle_in_transaction_session_timeout": f"{pause * 1000:.0f}"}
        self._session["lock_timeout"] = f"{pause * 2000:.0f}"  # Reconnecting then ends a holder that has stalled.
        self._statements = load_statements("postgresql", settings.cache)
        self._statements |= {name: Compiled(sql, {}, [], name.startswith("notify")) for name, sql in _CONTROL.items()}
        self._held: list[Request] = []
        self._awaited: dict[int, list[PGresult]] = {}
        """Where to put the result of a held request, by its place."""
        self._has_begun = self._has_written = self._is_repeatable = False
        self._adopt(self._connect())
        try:
            self._prepare(settings)
        except BaseException:
            self._connection.close()
            raise

    def close(self) -> None:
        with self._lock:
            if self._serial:
                with suppress(StoreError):
                    self._exchange([self._request("delete_receipt", {"writer": self._writer})])
            self._connection.close()

    def write(self, name: str, parameters: Parameters) -> None:
        assert self._depth, "every write belongs to a transaction"
        self._held.append(self._request(name, parameters))
        if len(self._held) > _MOST_HELD_BACK:
            self._send([])

    def expect(self, name: str, parameters: Parameters) -> None:
        """Only an error makes the server pass over the rest of a pipeline, so no row means a division by zero."""
        if (strict := f"expect {name}") not in self._statements:
            self._statements[strict] = self._statements[name]._replace(sql=_EXPECT.format(self._statements[name].sql))
        assert self._depth == 1 and self._held == [_BEGIN], "nothing else may depend on its outcome"
        self.write(strict, parameters)
        self._is_repeatable = True

    def change_each(self, name: str, parameter_sets: Sequence[Parameters]) -> list[int]:
        results = self._send([self._request(name, parameters) for parameters in parameter_sets])
        return [result.command_tuples or 0 for result in results]

    def rows_each(self, name: str, parameter_sets: Sequence[Parameters]) -> list[list[Any]]:
        with self._lock:
            results = self._send([self._request(name, each) for each in parameter_sets])
            return list(map(self._pipeline.rows, results))

    def rows_later(self, name: str, /, **parameters: Any) -> Callable[[], list[Any]]:
        assert self._depth, "only a transaction holds requests back"
        answer: list[PGresult] = []
        self._awaited[len(self._held)] = answer
        self._held.append(self._request(name, parameters))

        def rows() -> list[Any]:
            if not answer:
                self._send([])
            return self._pipeline.rows(answer[0])

        return rows

    def query(self, statement: ClauseElement) -> list[Any]:
        from runtime.statements.building import compile_statement

        with self._lock:
            [result] = self._send([self._bind("", compile_statement(statement, "postgresql"), {})])
            return self._pipeline.rows(result)

    def exclude(self, activity: str) -> None:
        self._held.append(self._request("exclude", {"key": zlib.crc32(activity.encode())}))

    def share(self, activity: str) -> None:
        self._held.append(self._request("share", {"key": zlib.crc32(activity.encode())}))

    def end_stalled_transactions(self) -> None:
        self.rows("end_stalled")

    def notify(self, topic: Topic) -> None:
        self.write(f"notify_{topic}", {})

    def listen(self) -> Listener:
        return self._repeat(lambda: _Subscription(self._connect(f"LISTEN {_CHANNEL}")))

    # Transactions

    def _begin(self, writing: bool) -> None:
        self._held = [_BEGIN if writing else _BEGIN_READING]

    def _end(self, commit: bool) -> None:
        try:
            if commit and self._is_repeatable and not self._has_begun and not self._connection.closed:
                self._exchange(self._held[1:])
            elif commit and self._has_written:
                self._commit()
        finally:
            self._held, self._awaited = [], {}
            self._has_begun = self._has_written = self._is_repeatable = False
            self._roll_back()

    def _commit(self) -> None:
        """If the answer is lost, only the transaction's receipt can tell whether it took effect."""
        if self._connection.closed and not self._has_begun:
            self._adopt(self._repeat(self._connect))
        self._serial += 1
        receipt = {"writer": self._writer, "serial": self._serial, "version": SCHEMA_VERSION}
        requests = [*self._held, self._request("sign_receipt", receipt)]
        try:
            # What is sent in one exchange is a transaction by itself, and needs neither BEGIN nor COMMIT.
            self._exchange([*requests, _COMMIT] if self._has_begun else requests[1:])
        except Interrupted:
            if not self._connection.closed:  # The server has answered, with a refusal.
                raise
            try:
                [result] = self._repeat(self._open_and_exchange, [self._request("close_receipts", receipt)])
            except StoreError as error:
                raise StoreError(f"{error} It is not known whether the last change was stored.") from error
            if self._pipeline.rows(result) != [(receipt["serial"],)]:
                raise
        except StoreError:
            self._held, self._awaited = [], {}  # Or the next read would send them again, outside the transaction.
            self._roll_back()
            self.require_current()  # No receipt can be signed after an upgrade.
            raise

    def _send(self, requests: list[Request]) -> list[PGresult]:
        """Send what is held back, and then these. Until a transaction has seen anything, it can start again."""
        held, awaited, self._held, self._awaited = self._held, self._awaited, [], {}
        if self._has_begun:
            results = self._exchange(held + requests)
        else:
            self._has_begun = bool(self._depth)
            results = self._repeat(self._open_and_exchange, held + requests)
        for place, answer in awaited.items():
            answer.append(results[place])
        return results[len(held) :]

    # The wire

    def _request(self, name: str, parameters: Parameters) -> Request:
        return self._bind(name, self._statements[name], parameters)

    def _bind(self, name: str, statement: Compiled, parameters: Parameters) -> Request:
        sql, own, order, writes = statement
        self._has_written |= writes and self._depth > 0
        try:
            return request(name, sql, [own[key] if key in own else parameters[key] for key in order])
        except ValueError as error:
            raise self._failure(error) from error

    def _open_and_exchange(self, requests: list[Request]) -> list[PGresult]:
        self._roll_back()
        if self._connection.closed:
            self._adopt(self._connect(_END_STALLED))
        return self._exchange(requests)

    def _exchange(self, requests: list[Request]) -> list[PGresult]:
        try:
            return self._pipeline.exchange(requests)
        except Rejection as rejection:
            if rejection.sqlstate == _DIVISION_BY_ZERO:
                raise Unexpected from None
            if not rejection.sqlstate.startswith(_TRY_AGAIN):
                raise self._failure(rejection) from None
            if not rejection.sqlstate.startswith("40"):
                self._connection.close()
            raise self._interruption(rejection) from None

    def _roll_back(self) -> None:
        if self._pipeline.in_transaction:
            with suppress(Interrupted):  # The server then does it.
                self._exchange([request("", "ROLLBACK", [])])

    def _interruption(self, error: object) -> Interrupted:
        return Interrupted(str(self._failure(" ".join(str(error).split()))))

    # Connecting

    def _connect(self, first_statement: str = "SELECT") -> psycopg.Connection[Any]:
        try:
            connection = psycopg.connect(autocommit=True, prepare_threshold=None, **self._options)
            connection.execute(_APPLY_SETTINGS, (list(self._session), list(self._session.values())))
            connection.execute(_REQUIRE_SYNCED_COMMITS)
            connection.execute(first_statement)
        except psycopg.Error as error:
            raise self._interruption(error) from error
        return connection

    def _adopt(self, connection: psycopg.Connection[Any]) -> None:
        self._connection = connection
        self._pipeline = Pipeline(connection)
        self._writer, self._serial = os.urandom(12).hex(), 0

    def _prepare(self, settings: Settings) -> None:
        try:
            if self._connection.info.parameter_status("server_encoding") != "UTF8":
                raise self._failure("its encoding is not UTF8. Create it with: createdb -E UTF8 -T template0")
            if not self._is_current(_versions(self._connection)):
                from runtime import migrations

                with psycopg.connect(**self._options) as upgrader:
                    migrations.upgrade(
                        "postgresql+psycopg", upgrader, settings, lock=lambda: self._lock_for_upgrade(upgrader)
                    )
        except psycopg.Error as error:
            raise self._failure(str(error).splitlines()[0]) from error

    def _lock_for_upgrade(self, upgrader: psycopg.Connection[Any]) -> bool:
        upgrader.execute("SELECT pg_advisory_xact_lock(%s)", (zlib.crc32(b"upgrade"),))
        if self._is_current(versions := _versions(upgrader)):
            return False
        if (
            versions
        ):  # Every commit signs a receipt or changes a job, so none can now slip in before the new version shows.
            upgrader.execute("LOCK TABLE jobs, receipts IN EXCLUSIVE MODE")
        return True


def _versions(connection: psycopg.Connection[Any]) -> list[tuple[str]]:
    found = "SELECT FROM pg_tables WHERE tablename = 'alembic_version' AND schemaname = current_schema()"
    return connection.execute("SELECT * FROM alembic_version").fetchall() if connection.execute(found).rowcount else []


class _Subscription:
    def __init__(self, connection: psycopg.Connection[Any]) -> None:
        self._connection = connection
        self._descriptor = connection.fileno()

    def fileno(self) -> int:
        return self._descriptor

    def hear(self) -> set[Topic]:
        wire = self._connection.pgconn
        try:
            wire.consume_input()
        except psycopg.Error as error:
            raise Interrupted("The connection for notifications was lost.") from error
        heard = {notice.extra for notice in iter(wire.notifies, None)}
        return {topic for topic in Topic if topic.encode() in heard}

    def close(self) -> None:
        self._connection.close()
