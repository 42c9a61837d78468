"""Keeps runbooks away from the files on which this process holds locks.

On POSIX, closing any descriptor of a file drops all of the process's locks on it. A runbook that copied or
hashed its home folder would so unlock the database behind SQLite's back, and checkpoints could be lost.
Python's audit hook sees every way of opening a file, so no cmdlet or .NET type has to remember this.
"""

from __future__ import annotations

import errno
import os
import sys
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from interpreter import ambient

_locked: set[tuple[int, int]] = set()


def protect(*paths: Path) -> list[tuple[int, int]]:
    """Returns what to give `release` once the locks are gone."""
    identities = [identity for path in paths if (identity := _identity(path))]
    if os.name == "posix":
        _install()
        _locked.update(identities)
    return identities


def release(identities: list[tuple[int, int]]) -> None:
    _locked.difference_update(identities)


def _identity(path: Any) -> tuple[int, int] | None:
    with suppress(OSError, ValueError):
        status = os.stat(path)
        return status.st_dev, status.st_ino
    return None


@cache
def _install() -> None:
    def refuse(event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open" and ambient.current() and _identity(arguments[0]) in _locked:
            raise PermissionError(errno.EACCES, "smaflow is using this file", arguments[0])

    sys.addaudithook(refuse)
