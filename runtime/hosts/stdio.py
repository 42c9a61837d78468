"""PSRP over a child's standard streams: a local `pwsh -ServerMode`, or `ssh` to a PowerShell subsystem."""

from __future__ import annotations

import base64
import re
import shutil
import subprocess
import sys
import threading
from collections import deque
from collections.abc import Mapping, Sequence
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import IO
from uuid import UUID

from psrpcore import PSRPPayload, StreamType

from interpreter.commands.children import exit_code, kill_group, start_guard
from runtime.hosts.transport import Broken, Transport

_POOL = UUID(int=0)
_LINES_HELD = 256
_LAST_WORDS = 6
# A program that the PowerShell starts can write into the same stream, even in the middle of a line.
_PACKET = re.compile(rb"<(Data|DataAck|CommandAck|CloseAck|SignalAck) [^<>]*?(?:/>|>([A-Za-z0-9+/=]*)</Data>)\s*")
_REFUSALS = re.compile("Permission denied|Host key verification failed|authentication failures|Bad configuration")


class Stdio(Transport):
    def __init__(self, command: Sequence[str], environment: Mapping[str, str], folder: str) -> None:
        """`folder` is the child's own, and is removed with it."""
        self._folder = folder
        try:
            self.process = subprocess.Popen(
                command,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                cwd=folder,
                env=environment,
                start_new_session=True,
                creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
            )
        except (OSError, ValueError) as error:
            shutil.rmtree(folder, ignore_errors=True)
            raise Broken(
                f"'{command[0]}' cannot be run: {getattr(error, 'strerror', error)}", is_refusal=True
            ) from None
        self._guard = start_guard(self.process, folder) if sys.platform != "win32" else None
        self._incoming: SimpleQueue[bytes | str | None] = SimpleQueue()
        self._room = threading.Semaphore(_LINES_HELD)
        self._outgoing: SimpleQueue[bytes | None] = SimpleQueue()
        self._accepted = threading.Semaphore(0)
        self._said: deque[str] = deque(maxlen=_LAST_WORDS)
        self._closed = False
        self._complaints = threading.Thread(target=self._read_errors, args=(self.process.stderr,), daemon=True)
        self._complaints.start()
        threading.Thread(target=self._read, args=(self.process.stdout,), daemon=True).start()
        threading.Thread(target=self._write, args=(self.process.stdin,), daemon=True).start()

    def _read(self, pipe: IO[bytes]) -> None:
        with pipe:
            for line in pipe:
                packet = _PACKET.search(line)
                if stray := line[: packet.start()] if packet else line:
                    self._hand_on(stray.decode(errors="replace").removeprefix("\ufeff"))
                if packet and packet[1] in (b"CommandAck", b"DataAck"):
                    self._accepted.release()
                elif packet and packet[2]:
                    self._hand_on(base64.b64decode(packet[2] + b"=="))
        self._incoming.put(None)

    def _hand_on(self, item: bytes | str) -> None:
        if not self._closed:
            self._room.acquire()
            self._incoming.put(item)

    def _read_errors(self, pipe: IO[bytes]) -> None:
        with pipe:
            self._said.extend(text for line in pipe if (text := line.decode(errors="replace").strip(" @\r\n")[:300]))

    def _write(self, pipe: IO[bytes]) -> None:
        with suppress(OSError), pipe:
            while (line := self._outgoing.get()) is not None:
                pipe.write(line)
                pipe.flush()
                if line.startswith((b"<Command", b"<Data")):  # PowerShell may take up lines in any order.
                    self._accepted.acquire()

    def _control(self, tag: str, pipeline: UUID) -> None:
        self._outgoing.put(f"<{tag} PSGuid='{pipeline}' />\n".encode())

    def open(self, first: PSRPPayload) -> None:
        self.send(first)

    def start(self, pipeline: UUID, first: PSRPPayload) -> None:
        self._control("Command", pipeline)
        self.send(first)

    def send(self, payload: PSRPPayload) -> None:
        stream = "PromptResponse" if payload.stream_type is StreamType.prompt_response else "Default"
        head = f"<Data Stream='{stream}' PSGuid='{payload.pipeline_id or _POOL}'>"
        self._outgoing.put(head.encode() + base64.b64encode(payload.data) + b"</Data>\n")

    def stop(self, pipeline: UUID) -> None:
        self._control("Signal", pipeline)

    def finish(self, pipeline: UUID) -> None:
        self._control("Close", pipeline)

    def receive(self, pipeline: UUID | None, seconds: float) -> bytes | str | None:
        try:
            item = self._incoming.get(timeout=seconds)
        except Empty:
            if self.process.poll() is None:  # What it started may keep its output open after it has gone.
                return None
            item = None
        if item is None:
            raise self._ended()
        self._room.release()
        return item

    def _ended(self) -> Broken:
        with suppress(subprocess.TimeoutExpired):
            self.process.wait(1)
        self.close()
        self._complaints.join(1)
        said = " ".join(self._said)
        reason = f"it ended with exit code {exit_code(self.process)}" + f": {said}" * bool(said)
        return Broken(reason, is_refusal=bool(_REFUSALS.search(said)))

    def close(self) -> None:
        if self._closed:
            return
        self._closed = True
        kill_group(self.process)
        self.process.wait()
        self._outgoing.put(None)
        self._accepted.release()
        self._room.release()
        shutil.rmtree(self._folder, ignore_errors=True)
        if self._guard is not None:
            self._guard.kill()
            self._guard.communicate()
