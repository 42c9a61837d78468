"""Threads with room for deep scripts."""

from __future__ import annotations

import sys
import threading
from collections.abc import Callable
from contextvars import Context
from typing import TypeVar

from interpreter import ambient

T = TypeVar("T")

# PowerShell recurses thousands of calls deep, and each takes about ten Python frames. Unused stack costs no memory.
_RECURSION_LIMIT = 60_000
_STACK_BYTES = 128 * 1024 * 1024

_starting = threading.Lock()


class _DeepThread(threading.Thread):
    pass


def start_thread(task: Callable[[], object]) -> threading.Thread:
    """A daemon, so that code which ignores its cancellation cannot keep the process alive."""
    sys.setrecursionlimit(max(sys.getrecursionlimit(), _RECURSION_LIMIT))
    thread = _DeepThread(target=task, daemon=True)
    with _starting:
        usual = threading.stack_size(_STACK_BYTES)
        try:
            thread.start()
        finally:
            threading.stack_size(usual)
    return thread


def on_deep_stack(task: Callable[[], T], gives_up: Callable[[], BaseException | None] = lambda: None) -> T:
    """Run `task` and wait, leaving this thread free to handle signals. `gives_up` may end the wait with an error."""
    if isinstance(threading.current_thread(), _DeepThread) and ambient.current() is None:
        return Context().run(task)  # Its stack is unused, and whoever started it is the one to give up.
    results: list[T] = []
    errors: list[BaseException] = []

    def run() -> None:
        try:
            results.append(task())
        except BaseException as error:
            errors.append(error)

    thread = start_thread(run)
    while thread.is_alive():
        thread.join(0.1)
        if thread.is_alive() and (reason := gives_up()):
            raise reason
    if errors:
        raise errors[0]
    return results[0]
