"""The process that job processes are forked from, and that ends them all if the supervisor dies.

It is forked before the supervisor opens anything, and after the interpreter has been loaded. So a job's process starts
in a few milliseconds, shares most of its memory, and inherits no connection, lock or secret.
"""

from __future__ import annotations

import gc
import os
import signal
import socket
import struct
import traceback
from collections.abc import Callable
from contextlib import suppress
from typing import NoReturn

from runtime.errors import ServiceError

Work = Callable[[socket.socket, socket.socket], object]

_NUMBER = struct.Struct("<q")
_FORK = 0
"""Any other request is the id of a process to end."""
_FAILED = -1


class NurseryLost(ServiceError):
    pass


class Nursery:
    def __init__(self, work: Work) -> None:
        """Each process runs `work` with its ends of two socket pairs."""
        self._socket, theirs = socket.socketpair()
        gc.collect()
        gc.freeze()  # A collection would write to every page that the processes share.
        self._pid = os.fork()
        if not self._pid:
            self._socket.close()
            _exit_after(lambda: _serve(theirs, work))
        theirs.close()

    def fork(self) -> tuple[int, socket.socket, socket.socket]:
        """Returns the new process's id and our ends of its sockets. Raises OSError."""
        (first, their_first), (second, their_second) = socket.socketpair(), socket.socketpair()
        with their_first, their_second:
            pid = self._ask(_FORK, [their_first.fileno(), their_second.fileno()])
        if pid == _FAILED:
            raise OSError("the system has no room for another process")
        return pid, first, second

    def end(self, pid: int) -> int:
        """Kill the process if it still runs, and return its exit code. Until then its id cannot be reused."""
        return self._ask(pid, [])

    def close(self) -> None:
        self._socket.close()
        os.waitpid(self._pid, 0)

    def _ask(self, request: int, descriptors: list[int]) -> int:
        try:
            socket.send_fds(self._socket, [_NUMBER.pack(request)], descriptors)
            return int(_NUMBER.unpack(self._socket.recv(_NUMBER.size, socket.MSG_WAITALL))[0])
        except (ConnectionError, struct.error):
            raise NurseryLost("The process that starts this worker's jobs has been killed.") from None


def _serve(supervisor: socket.socket, work: Work) -> None:
    os.setsid()  # Ctrl+C is for the supervisor alone.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    children: set[int] = set()
    with suppress(ConnectionError):
        while (received := socket.recv_fds(supervisor, _NUMBER.size, 2))[0]:
            [request] = _NUMBER.unpack(received[0])
            if request == _FORK:
                children.add(answer := _fork(supervisor, received[1], work))
            else:
                children.remove(request)
                answer = _end(request)
            supervisor.send(_NUMBER.pack(answer))
    for pid in children - {_FAILED}:
        os.kill(pid, signal.SIGKILL)
    for pid in children - {_FAILED}:
        os.waitpid(pid, 0)


def _fork(supervisor: socket.socket, descriptors: list[int], work: Work) -> int:
    first, second = (socket.socket(fileno=descriptor) for descriptor in descriptors)
    with first, second:
        try:
            pid = os.fork()
        except OSError:
            return _FAILED
        if not pid:
            supervisor.close()
            first.set_inheritable(False)
            second.set_inheritable(False)
            _exit_after(lambda: work(first, second))
        return pid


def _end(pid: int) -> int:
    os.kill(pid, signal.SIGKILL)
    return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])


def _exit_after(task: Callable[[], object]) -> NoReturn:
    """A fork must never return into its parent's code."""
    try:
        task()
    except BaseException:
        traceback.print_exc()
        os._exit(1)
    os._exit(0)
