"""Waiting for the network in a way that a stop, a lost lease or a timeout can end."""

from __future__ import annotations

import socket
import threading
from collections.abc import Callable
from contextlib import suppress
from contextvars import copy_context
from typing import Any, TypeVar

from interpreter import ambient

T = TypeVar("T")


class Line:
    """One connection, which another thread can cut. Once cut, it lets nothing more be sent."""

    def __init__(self) -> None:
        self._lock = threading.RLock()
        self._socket: socket.socket | None = None
        self._is_cut = False

    def hold(self, connected: socket.socket) -> None:
        """Call it as soon as there is a connection. The copy outlives the socket that TLS takes over."""
        with self._lock:
            if self._is_cut:
                connected.close()
                raise ConnectionAbortedError
            self._socket = connected.dup()

    def cut(self) -> None:
        with self._lock:
            self._is_cut = True
            if self._socket is not None:
                with self._socket, suppress(OSError):
                    self._socket.shutdown(socket.SHUT_RDWR)
                self._socket = None


def wait_for(work: Callable[[], T], seconds: float | None = None) -> T:
    """Run `work` on a thread, since looking up a name and connecting cannot be interrupted. May raise TimeoutError."""
    ended = threading.Event()
    results: list[Any] = []
    failures: list[BaseException] = []

    def run() -> None:
        try:
            results.append(work())
        except BaseException as failure:
            failures.append(failure)
        ended.set()

    with ambient.session().cancel.on_cancel(ended.set):
        threading.Thread(target=copy_context().run, args=(run,), daemon=True).start()
        if not ended.wait(seconds):
            raise TimeoutError
    if failures:
        raise failures.pop()
    result: T = results[0]
    return result
