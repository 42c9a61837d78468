"""Many statements in one exchange with PostgreSQL, through libpq's pipeline mode.

Each costs the client a few microseconds, where a cursor and a round trip of its own would cost a hundred.
"""

from __future__ import annotations

import select
from collections.abc import Sequence
from typing import Any

import psycopg
from psycopg.adapt import Transformer
from psycopg.pq import ConnStatus, DiagnosticField, ExecStatus, Format, TransactionStatus
from psycopg.pq.abc import PGresult

_TEXT, _BINARY = int(Format.TEXT), int(Format.BINARY)
_SYNC, _DONE, _ERROR = int(ExecStatus.PIPELINE_SYNC), int(ExecStatus.COMMAND_OK), int(ExecStatus.FATAL_ERROR)
_BAD, _IN_TRANSACTION = int(ConnStatus.BAD), (int(TransactionStatus.INTRANS), int(TransactionStatus.INERROR))
_LOST = "08006"


Request = tuple[str, str, list[bytes | None], list[int]]
"""A name to prepare it under, unless it will not be used again; the SQL; the values; and their formats."""


def request(name: str, sql: str, values: list[Any]) -> Request:
    """Encodes the values in place. Raises ValueError for text that the server cannot store."""
    formats = [_TEXT] * len(values)
    for place, value in enumerate(values):
        kind = type(value)
        if kind is int:
            values[place] = b"%d" % value
        elif kind is bytes:
            formats[place] = _BINARY
        elif value is not None:
            values[place] = text = str(value).encode()
            if 0 in text:  # libpq would cut the value short there.
                raise ValueError("it cannot store a NUL character in a name or a description")
    return name, sql, values, formats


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
        self._prepared: set[str] = set()

    @property
    def in_transaction(self) -> bool:
        return self._wire.transaction_status in _IN_TRANSACTION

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
        for name, place in preparations.items():
            if results[place].status == _DONE:
                self._prepared.add(name)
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

    def _send(self, requests: Sequence[Request]) -> dict[str, int]:
        """Returns the statements that had to be prepared first, with the places of those results."""
        wire = self._wire
        preparations: dict[str, int] = {}
        wire.enter_pipeline_mode()
        for place, (name, sql, values, formats) in enumerate(requests):
            if not name:
                wire.send_query_params(sql.encode(), values, None, formats, _BINARY)
                continue
            if name not in self._prepared and name not in preparations:
                preparations[name] = place + len(preparations)
                wire.send_prepare(name.encode(), sql.encode())
            wire.send_query_prepared(name.encode(), values, formats, _BINARY)
        wire.pipeline_sync()
        while wire.flush():
            self._wait(writing=True)
        return preparations

    def _receive(self) -> list[PGresult]:
        wire = self._wire
        results: list[PGresult] = []
        while True:
            while wire.is_busy():  # libpq's own wait would keep every other thread, and signals, waiting too.
                self._wait(writing=False)
            result = wire.get_result()
            if result is None:  # Between the results of two statements, or for ever.
                if wire.status == _BAD:
                    raise psycopg.OperationalError(wire.get_error_message())
            elif result.status == _SYNC:
                wire.exit_pipeline_mode()
                return results
            else:
                results.append(result)

    def _wait(self, *, writing: bool) -> None:
        if hasattr(select, "poll"):  # A worker has more descriptors than `select` can name.
            poller = select.poll()
            poller.register(self._socket, select.POLLIN | (select.POLLOUT if writing else 0))
            poller.poll()
        else:
            select.select([self._socket], [self._socket] * writing, [])
        self._wire.consume_input()
