"""What an import is asked to do, and what it reports."""

from __future__ import annotations

from collections.abc import Callable, Collection
from enum import StrEnum
from typing import Any, NamedTuple

from runtime.hosting import ServiceHost


class Action(StrEnum):
    CREATED = "Created"
    UPDATED = "Updated"
    PUBLISHED = "Published"
    UNCHANGED = "Unchanged"
    KEPT = "Kept"
    """The installation has another of that name, and it stays."""
    INCOMPLETE = "Incomplete"
    """It needs a value that the file does not hold."""
    SKIPPED = "Skipped"
    FAILED = "Failed"


class Done(NamedTuple):
    action: Action
    note: str = ""


UNCHANGED = Done(Action.UNCHANGED)


class Result(NamedTuple):
    path: str
    kind: str
    name: str
    action: Action
    note: str = ""


class Item(NamedTuple):
    """One of the things in a file, read but not yet stored."""

    path: str
    kind: str
    name: str
    content: Any

    def ended(self, done: Done) -> Result:
        return Result(self.path, self.kind, self.name, *done)


class Target(NamedTuple):
    """The installation, and what may be done to it."""

    host: ServiceHost
    publish: bool = False
    overwrite: Collection[str] = ()
    """Of drafts, assets, modules and schedules."""


def settle(target: Target, group: str, is_same: bool | None, store: Callable[[], object]) -> Done:
    """Store something, unless that would replace another of its name. `is_same` is None if there is no other."""
    if is_same:
        return UNCHANGED
    if is_same is not None and group not in target.overwrite:
        return Done(Action.KEPT, f"The one here differs. '--overwrite {group}' replaces it.")
    store()
    return Done(Action.CREATED if is_same is None else Action.UPDATED)
