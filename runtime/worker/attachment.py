"""How a worker that is another process's child follows it, however that process ends."""

from __future__ import annotations

import fcntl
import os
import select
import signal


def die_with_input() -> None:
    """Standard input is a pipe that nothing is written to. Its end is a signal, since no thread may precede a fork."""

    def die_if_closed(*_: object) -> None:
        if select.select([0], [], [], 0)[0]:
            os.kill(os.getpid(), signal.SIGKILL)

    signal.signal(signal.SIGIO, die_if_closed)
    fcntl.fcntl(0, fcntl.F_SETOWN, os.getpid())
    fcntl.fcntl(0, fcntl.F_SETFL, fcntl.fcntl(0, fcntl.F_GETFL) | os.O_ASYNC)
    die_if_closed()
