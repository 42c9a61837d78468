"""The last line of containment: Python's audit events, which come just before the system calls that they name."""

from __future__ import annotations

import os
import sys
from typing import Any

from interpreter.host import Abort

WRITING = os.O_WRONLY | os.O_RDWR | os.O_APPEND | os.O_CREAT | os.O_TRUNC

_FORBIDDEN = {
    **dict.fromkeys(
        ("subprocess.Popen", "os.exec", "os.fork", "os.forkpty", "os.posix_spawn", "os.spawn", "os.system"),
        "start a program",
    ),
    **dict.fromkeys(("os.kill", "os.killpg"), "signal a process"),
    **dict.fromkeys(("socket.bind", "socket.connect", "socket.sendmsg", "socket.sendto"), "use the network"),
    **dict.fromkeys(
        ("socket.getaddrinfo", "socket.gethostbyaddr", "socket.gethostbyname", "socket.getnameinfo"), "look up a name"
    ),
    "syslog.syslog": "write to the system log",
}
_CHANGES = {
    **dict.fromkeys(("os.mkdir", "os.remove", "os.rmdir"), (0,)),
    **dict.fromkeys(("os.link", "os.rename"), (0, 1)),
    "os.symlink": (1,),
}
"""Changes to a folder's entries, with the positions of their paths."""
_CHANGES_THROUGH_LINKS = frozenset(
    ("open", "sqlite3.connect", "os.chflags", "os.chmod", "os.chown", "os.truncate", "os.utime")
) | {"os.removexattr", "os.setxattr"}


class Uncontainable(Abort):
    """Ends the rehearsal with no verdict. Its text says what was not run, and what to do."""


def is_below(path: str, folder: str) -> bool:
    return path == folder or path.startswith(f"{folder}/")


class Guard:
    def __init__(self, scratch: str) -> None:
        self._scratch = scratch
        self.breach: Uncontainable | None = None
        """Kept, in case the code that was stopped swallows the exception."""

    def install(self) -> None:
        """For the rest of the process's life: a thread that outlives a run stays contained."""
        sys.dont_write_bytecode = True
        sys.addaudithook(self._hear)

    def _hear(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event in _FORBIDDEN:
            if not (event == "os.kill" and arguments[1] == 0):  # That only asks whether it is there.
                self._stop(_FORBIDDEN[event])
        elif event in _CHANGES:
            for position in _CHANGES[event]:
                self._require_scratch(arguments[position], follow=False)
        elif event in _CHANGES_THROUGH_LINKS:
            path = arguments[0]
            is_open_for_writing = isinstance(path, int) and event in ("open", "os.truncate")
            only_reads = event == "open" and not arguments[2] & WRITING
            if not (is_open_for_writing or only_reads or (event, path) in _HARMLESS):
                self._require_scratch(path, follow=True)

    def _require_scratch(self, given: Any, follow: bool) -> None:
        path = "an open file" if isinstance(given, int) else os.fsdecode(given)
        reached = os.path.realpath(path if follow else os.path.dirname(path))
        if not (is_below(path, self._scratch) and (path == self._scratch or is_below(reached, self._scratch))):
            self._stop(f"change {path}")

    def _stop(self, what: str) -> None:
        self.breach = Uncontainable(
            f"A command tried to {what} without passing the gate, and was stopped. "
            "If it is a plug-in, declare its effects or mock it."
        )
        raise self.breach


_HARMLESS = (("open", os.devnull), ("sqlite3.connect", ":memory:"))
