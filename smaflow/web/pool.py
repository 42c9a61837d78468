"""An `Installation` is one connection, so requests take turns with a few."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from queue import Empty, LifoQueue

from runtime.installation import Installation
from runtime.settings import Settings
from smaflow.web.problems import Problem

_SIZE = 6
_LONGEST_WAIT_SECONDS = 10
_DATABASE_PATIENCE_SECONDS = 2


class Pool:
    def __init__(self, settings: Settings) -> None:
        self._idle: LifoQueue[Installation] = LifoQueue()  # So that a quiet server opens only one.
        for _ in range(_SIZE):
            self._idle.put(Installation(settings, _DATABASE_PATIENCE_SECONDS))

    @contextmanager
    def borrow(self) -> Iterator[Installation]:
        try:
            installation = self._idle.get(timeout=_LONGEST_WAIT_SECONDS)
        except Empty:
            raise Problem(503, "The server is busy. Try again.", {"Retry-After": "5"}) from None
        try:
            yield installation
        finally:
            self._idle.put(installation)

    def close(self) -> None:
        while not self._idle.empty():
            self._idle.get().__exit__()
