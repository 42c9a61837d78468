"""Threads with room for deep scripts."""

from __future__ import annotations

import os
import sys
import threading
from collections.abc import Callable
from contextvars import Context
from functools import partial
from queue import Empty, SimpleQueue
from typing import Any, TypeVar

from interpreter import ambient

T = TypeVar("T")

# PowerShell recurses thousands of calls deep, and each takes about ten Python frames. Unused stack costs no memory.
_RECURSION_LIMIT = 60_000
_STACK_BYTES = 128 * 1024 * 1024

_starting = threading.Lock()
_idle: list[SimpleQueue[Any]] = []
"""The inbox of a thread that has nothing to do."""


class NoThread(MemoryError):
    """The system's limit on threads, or on address space, has been reached."""


class _DeepThread(threading.Thread):
    pass


def _with_room_for_frames(task: Callable[[], object]) -> None:
    task()


# CPython keeps frames in chunks of 16 KiB, and maps a new one for each call that crosses an end: 10 µs a call, for any
# loop that happens to run there. A frame that claims 512 KiB gets a chunk of twice that, and leaves the rest to others.
_with_room_for_frames.__code__ = _with_room_for_frames.__code__.replace(co_stacksize=1 << 16)


def start_thread(task: Callable[[], object]) -> threading.Thread:
    """A daemon, so that code which ignores its cancellation cannot keep the process alive."""
    sys.setrecursionlimit(max(sys.getrecursionlimit(), _RECURSION_LIMIT))
    thread = _DeepThread(target=_with_room_for_frames, args=(task,), daemon=True)
    with _starting:
        usual = threading.stack_size(_STACK_BYTES)
        try:
            thread.start()
        except RuntimeError:
            raise NoThread("The system allows no more threads. Run less at once, or raise its limit.") from None
        finally:
            threading.stack_size(usual)
    return thread


def on_deep_stack(task: Callable[[], T], gives_up: Callable[[], BaseException | None] = lambda: None) -> T:
    """Run `task` and wait, leaving this thread free to handle signals. `gives_up` may end the wait with an error."""
    is_deep = isinstance(threading.current_thread(), _DeepThread)
    if is_deep and ambient.current() is None:
        return Context().run(task)  # Its stack is unused, and whoever started it is the one to give up.
    ending: SimpleQueue[tuple[Any, BaseException | None]] = SimpleQueue()
    try:
        inbox = _idle.pop()
    except IndexError:
        inbox = SimpleQueue()
        start_thread(partial(_serve, inbox, lingers=not is_deep))
    inbox.put((task, ending))
    while True:
        try:
            result, error = ending.get(timeout=0.1)
        except Empty:
            if reason := gives_up():
                raise reason from None
        else:
            if error is not None:
                raise error
            return result  # type: ignore[no-any-return]


def _serve(inbox: SimpleQueue[Any], *, lingers: bool) -> None:
    """Starting a thread with so large a stack costs as much as binding a job's parameters, so one is kept."""
    while True:
        task, ending = inbox.get()
        try:
            outcome: tuple[Any, BaseException | None] = Context().run(task), None
        except BaseException as error:
            outcome = None, error
        if stays := lingers and not _idle:
            _idle.append(inbox)
        ending.put(outcome)
        del task, outcome
        if not stays:
            return


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_idle.clear)
