"""Child processes: starting one, trading bytes with it, and making sure that it ends."""

from __future__ import annotations

import os
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import IO, TYPE_CHECKING, Any

from interpreter.host import Effect

if TYPE_CHECKING:
    from interpreter.session import Session

OUTPUT, ERROR, _SENT = range(3)

_CHUNK = 64 * 1024
_CHUNKS_HELD = 8
_INPUT_HELD = 256 * 1024
_QUIET_SECONDS = 0.25

# If this process dies, even by SIGKILL, the guard's input ends with no line in it. The kernel's own parent-death
# signal would not do: it spares grandchildren, and setting it is unsafe in a process with threads.
_GUARD = 'read -r released || { kill -s KILL -- "-$1"; [ -z "$2" ] || { sleep 1; rm -rf -- "$2"; }; }'


def spawn(session: Session, command: Sequence[str], **options: Any) -> subprocess.Popen[bytes]:
    """Pass the gate and start a program, with no shell, out of reach of the terminal's Ctrl+C."""
    options = {"cwd": session.location, "env": session.job.environment.variables(), "bufsize": 0, **options}
    if sys.platform == "win32":
        options["creationflags"] = subprocess.CREATE_NEW_PROCESS_GROUP
    session.admit(Effect.PROGRAM, command[0])
    return subprocess.Popen(command, start_new_session=True, **options)


def start_guard(process: subprocess.Popen[bytes], folder: str = "") -> subprocess.Popen[bytes]:
    """What kills the process's group, and removes its folder, if this process dies first. Kill it to call it off."""
    return subprocess.Popen(
        ["/bin/sh", "-c", _GUARD, "smaflow-guard", str(process.pid), folder],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        cwd="/",
        env={"PATH": os.defpath},
        start_new_session=True,
    )


def exit_code(process: subprocess.Popen[bytes]) -> int:
    """As .NET reports it: 128 plus the number of a fatal signal, and signed on Windows."""
    code = process.returncode
    return 128 - code if code < 0 else code - 2**32 * (code >= 2**31)


def kill_group(process: subprocess.Popen[bytes]) -> None:
    with suppress(OSError):
        if sys.platform == "win32":
            process.kill()
        else:
            os.killpg(process.pid, signal.SIGKILL)


class Child:
    """A program that lives no longer than the statement that runs it.

    Threads wait on its pipes, and `receive` gets what they read on the script's own thread. Empty bytes end a pipe.
    """

    def __init__(
        self, session: Session, process: subprocess.Popen[bytes], receive: Callable[[int, bytes], None]
    ) -> None:
        self.cancel = session.cancel
        self.process = process
        self.receive = receive
        self._events: SimpleQueue[tuple[int, bytes]] = SimpleQueue()
        self._room = threading.Semaphore(_CHUNKS_HELD)
        self._input: SimpleQueue[bytes | None] = SimpleQueue()
        self._unsent = 0
        self._open: set[int] = set()
        self._finished = False
        self._closed = False
        self._guard: subprocess.Popen[bytes] | None = None

    def start(self) -> None:
        process = self.process
        if sys.platform != "win32":
            self._guard = start_guard(process)
        for which, pipe in (OUTPUT, process.stdout), (ERROR, process.stderr):
            if pipe is not None:
                self._open.add(which)
                threading.Thread(target=self._read, args=(which, pipe), daemon=True).start()
        if process.stdin is not None:
            threading.Thread(target=self._write, args=(process.stdin,), daemon=True).start()

    def _read(self, which: int, pipe: IO[bytes]) -> None:
        with pipe:
            while data := pipe.read(_CHUNK):
                if not self._closed:
                    self._room.acquire()
                    self._events.put((which, data))
        self._events.put((which, b""))

    def _write(self, pipe: IO[bytes]) -> None:
        with pipe:
            ended = False
            while not ended:
                waiting = [self._input.get(), *(self._input.get() for _ in range(self._input.qsize()))]
                ended = None in waiting
                data = b"".join(filter(None, waiting))
                with suppress(OSError):  # A program need not read all its input.
                    rest = memoryview(data)
                    while rest:
                        rest = rest[pipe.write(rest) :]
                self._events.put((_SENT, data))

    def _handle_event(self) -> bool:
        """False if none came for a while."""
        self.cancel.check()
        try:
            which, data = self._events.get(timeout=_QUIET_SECONDS)
        except Empty:
            return False
        self.cancel.check()
        if which == _SENT:
            self._unsent -= len(data)
            return True
        self._room.release() if data else self._open.discard(which)
        self.receive(which, data)
        return True

    def send(self, data: bytes) -> None:
        self._unsent += len(data)
        self._input.put(data)
        while self._unsent > _INPUT_HELD or not self._events.empty():
            self._handle_event()

    def finish(self, whole_output: bool) -> int:
        """Wait for the end, and give the exit code.

        A daemon that the program left behind may keep the pipes open. Only `whole_output` waits for that too.
        """
        self._input.put(None)
        with self.cancel.on_cancel(lambda: kill_group(self.process)):
            while self._open:
                has_exited = self.process.poll() is not None
                if not self._handle_event() and has_exited and not (whole_output and OUTPUT in self._open):
                    while self._open:
                        self.receive(self._open.pop(), b"")
            self.process.wait()
        self._finished = True
        return exit_code(self.process)

    def close(self) -> None:
        """However the statement ends. A program that has not finished is killed, with its children."""
        if self._closed:
            return
        self._closed = True
        if not self._finished:
            kill_group(self.process)
        self._input.put(None)
        self._room.release(2)
        if self._guard is not None:
            self._guard.kill()
            self._guard.communicate()
        self.process.wait()
