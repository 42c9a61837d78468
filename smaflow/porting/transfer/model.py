"""What an import is asked to do, and what it reports."""

from __future__ import annotations

from enum import StrEnum
from typing import NamedTuple

from runtime.hosting import ServiceHost

OVERWRITABLE = ("drafts", "assets", "modules", "schedules")


class Action(StrEnum):
    CREATED = "Created"
    UPDATED = "Updated"
    PUBLISHED = "Published"
    UNCHANGED = "Unchanged"
    KEPT = "Kept"
    """The installation has another of that name, and it stays."""
    INCOMPLETE = "Incomplete"
    """It needs a secret that the file does not hold."""
    SKIPPED = "Skipped"
    FAILED = "Failed"


class Done(NamedTuple):
    action: Action
    note: str = ""


class Result(NamedTuple):
    path: str
    kind: str
    name: str
    action: Action
    note: str = ""


class Target(NamedTuple):
    """The installation, and what may be done to it."""

    host: ServiceHost
    publish: bool = False
    overwrite: frozenset[str] = frozenset()
