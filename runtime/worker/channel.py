"""Messages between a supervisor and its own job processes, over a socket pair that nobody else holds."""

from __future__ import annotations

import pickle
import socket
import struct
from collections import deque
from typing import Any

_LENGTH = struct.Struct("<Q")
_READ_BYTES = 1 << 16


class Channel:
    """On a socket that does not block, neither does any method: a paused job cannot hold up its supervisor."""

    def __init__(self, end: socket.socket) -> None:
        self.socket = end
        self._received = bytearray()
        self._unsent: deque[memoryview] = deque()

    def send(self, message: Any) -> bool:
        """Returns whether all has been sent. If not, call `flush` when the socket has room."""
        data = pickle.dumps(message, pickle.HIGHEST_PROTOCOL)
        self._unsent.append(memoryview(_LENGTH.pack(len(data)) + data))
        return self.flush()

    def flush(self) -> bool:
        try:
            while self._unsent:
                rest = self._unsent[0][self.socket.send(self._unsent[0]) :]
                if rest:
                    self._unsent[0] = rest
                else:
                    self._unsent.popleft()
        except BlockingIOError:
            return False
        except ConnectionError:  # The next read finds that out too.
            self._unsent.clear()
        return True

    def receive(self) -> Any:
        """The next message, or None if it has not all come yet. Raises EOFError when no more can come."""
        received = self._received
        while True:
            if len(received) >= _LENGTH.size and len(received) >= (
                end := _LENGTH.size + _LENGTH.unpack_from(received)[0]
            ):
                message = pickle.loads(received[_LENGTH.size : end])
                del received[:end]
                return message
            try:
                more = self.socket.recv(_READ_BYTES)
            except BlockingIOError:
                return None
            except ConnectionError:
                more = b""
            if not more:
                raise EOFError
            received += more
