"""Many statements in one exchange with PostgreSQL, through libpq's pipeline mode.

Each costs the client a few microseconds, where a cursor and a round trip of its own would cost a hundred.
"""

from __future__ import annotations

import select
from collections.abc import Sequence
from typing import Any, NamedTuple

import psycopg
from psycopg.adapt import Transformer
from psycopg.pq import DiagnosticField, ExecStatus, Format, TransactionStatus
from psycopg.pq.abc import PGresult

_TEXT, _BINARY = int(Format.TEXT), int(Format.BINARY)
_SYNC, _DONE, _ERROR = int(ExecStatus.PIPELINE_SYNC), int(ExecStatus.COMMAND_OK), int(ExecStatus.FATAL_ERROR)
_LOST = "08006"


class Request(NamedTuple):
    name: bytes
    """Under which to prepare it. Empty if it will not be used again."""
    sql: bytes
    values: list[bytes | None]
    formats: list[int]

    @classmethod
    def of(cls, name: str, sql: str, values: Sequence[Any] = ()) -> Request:
        """Raises ValueError for text that the server cannot store."""
        encoded: list[bytes | None] = []
        formats = [_TEXT] * len(values)
        for value in values:
            if type(value) is bytes:
                formats[len(encoded)] = _BINARY
            elif value is not None:
                value = str(value).encode()
                if 0 in value:  # libpq would cut the value short there.
                    raise ValueError("it cannot store a NUL character in a name or a description")
            encoded.append(value)
        return cls(name.encode(), sql.encode(), encoded, formats)


class Rejection(Exception):
    def __init__(self, message: str, sqlstate: str) -> None:
        super().__init__(message)
        self.sqlstate = sqlstate


class Pipeline:
    def __init__(self, connection: psycopg.Connection[Any]) -> None:
        self.connection = connection
        self._wire = connection.pgconn
        self._socket = connection.fileno()
        self._loader = Transformer(connection)
        self._prepared: set[bytes] = set()

    @property
    def in_transaction(self) -> bool:
        return self._wire.transaction_status in (TransactionStatus.INTRANS, TransactionStatus.INERROR)

    def exchange(self, requests: Sequence[Request]) -> list[PGresult]:
        """Raises Rejection for the first that fails. None after it has run."""
        try:
            preparations = self._send(requests)
            results = self._receive()
        except BaseException as error:
            self.connection.close()  # Nobody knows how much of the pipeline is still in it.
            if isinstance(error, psycopg.Error):
                raise Rejection(str(error), _LOST) from error
            raise
        self._prepared.update(name for name, place in preparations.items() if results[place].status == _DONE)
        for result in results:
            if result.status == _ERROR:
                message = result.error_field(DiagnosticField.MESSAGE_PRIMARY) or result.error_message
                sqlstate = result.error_field(DiagnosticField.SQLSTATE)
                raise Rejection(message.decode(errors="replace"), sqlstate.decode() if sqlstate else _LOST)
        for place in reversed(preparations.values()):
            del results[place]
        return results

    def rows(self, result: PGresult) -> list[Any]:
        if not result.ntuples:
            return []
        self._loader.set_pgresult(result)
        return self._loader.load_rows(0, result.ntuples, tuple)

    def _send(self, requests: Sequence[Request]) -> dict[bytes, int]:
        """Returns the statements that had to be prepared first, with the places of those results."""
        wire, preparations = self._wire, dict[bytes, int]()
        wire.enter_pipeline_mode()
        for place, (name, sql, values, formats) in enumerate(requests):
            if not name:
                wire.send_query_params(sql, values, None, formats, _BINARY)
                continue
            if name not in self._prepared and name not in preparations:
                preparations[name] = place + len(preparations)
                wire.send_prepare(name, sql)
            wire.send_query_prepared(name, values, formats, _BINARY)
        wire.pipeline_sync()
        while wire.flush():
            self._wait(writing=True)
        return preparations

    def _receive(self) -> list[PGresult]:
        wire, results = self._wire, list[PGresult]()
        while True:
            while wire.is_busy():  # libpq's own wait would keep every other thread, and signals, waiting too.
                self._wait(writing=False)
            if (result := wire.get_result()) is not None and result.status == _SYNC:
                wire.exit_pipeline_mode()
                return results
            if self.connection.closed:
                raise psycopg.OperationalError(wire.get_error_message())
            if result is not None:
                results.append(result)

    def _wait(self, *, writing: bool) -> None:
        if hasattr(select, "poll"):  # A worker has more descriptors than `select` can name.
            poller = select.poll()
            poller.register(self._socket, select.POLLIN | (select.POLLOUT if writing else 0))
            poller.poll()
        else:
            select.select([self._socket], [self._socket] * writing, [])
        self._wire.consume_input()
