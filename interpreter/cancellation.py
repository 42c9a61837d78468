"""Stopping code from outside. Python cannot kill a thread, so loops and calls poll, and waits are woken."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from interpreter import ambient
from interpreter.host import Abort

_LONGEST_WAIT = 86_400.0  # threading.TIMEOUT_MAX is only 49 days on Windows


class Cancellation:
    __slots__ = ("_callbacks", "abort")

    def __init__(self) -> None:
        self.abort: Abort | None = None
        self._callbacks: dict[object, Callable[[], object]] = {}

    def cancel(self, abort: Abort) -> None:
        """Takes no lock, so that a signal handler may call it."""
        if self.abort is None:
            self.abort = abort
            for callback in list(self._callbacks.values()):
                callback()

    def check(self) -> None:
        if self.abort is not None:
            raise self.abort

    @contextmanager
    def on_cancel(self, unblock: Callable[[], object]) -> Iterator[None]:
        """Run a blocking call that `unblock` can end from another thread, and raise the abort if it did."""
        with self.notifying(unblock):
            try:
                if self.abort is not None:
                    unblock()
                self.check()
                yield
            finally:
                self.check()

    @contextmanager
    def notifying(self, callback: Callable[[], object]) -> Iterator[None]:
        ticket = object()
        self._callbacks[ticket] = callback
        try:
            yield
        finally:
            del self._callbacks[ticket]

    @contextmanager
    def child(self) -> Iterator[Cancellation]:
        """One that this cancels too, and that can be cancelled alone."""
        child = Cancellation()
        with self.notifying(lambda: child.cancel(self.abort or Abort())):
            child.abort = child.abort or self.abort
            yield child

    def sleep(self, seconds: float) -> None:
        if session := ambient.current():
            seconds = session.job.host.shorten(seconds)
        woken = threading.Event()
        with self.on_cancel(woken.set):
            while seconds > 0 and not woken.wait(min(seconds, _LONGEST_WAIT)):
                seconds -= _LONGEST_WAIT
