"""How large a script's values may be. docs/limits.md states the figures."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from interpreter.errors import PSError, net_error

MAX_STRING_LENGTH = 2**30 - 33
"""As in .NET."""
MAX_ARRAY_LENGTH = 2**28
"""Each element takes eight bytes here, whatever its type."""
DEEP_LEVEL = 30
MAX_DEEP_OBJECTS = 100_000
"""Written out below DEEP_LEVEL. An object that leads back to itself in two ways doubles them with each level."""


def past_limit(message: str) -> PSError:
    return net_error("System.OutOfMemoryException", message, category="OperationStopped")


def string_length(length: int) -> int:
    """The length, if a string can have it. Ask before making the string."""
    if length > MAX_STRING_LENGTH:
        raise past_limit(
            f"The string would have {length:,} characters, and the limit is {MAX_STRING_LENGTH:,}. Work in pieces."
        )
    return length


def array_length(length: int) -> int:
    """The length, if an array can have it. Ask before making the array."""
    if length > MAX_ARRAY_LENGTH:
        raise past_limit(
            f"The array would have {length:,} elements, and the limit is {MAX_ARRAY_LENGTH:,}. "
            "Work in pieces, or count with 'for'."
        )
    return length


def to_be_held(items: Iterable[Any]) -> Iterable[Any]:
    """A range costs nothing until all of its numbers are held at once."""
    if type(items) is range:
        array_length(len(items))
    return items


class DeepObjects:
    """Counts those that one value leads a writer to."""

    def __init__(self, depth: int) -> None:
        self.below = depth - DEEP_LEVEL
        """An object is deep when less than this is left of the -Depth that was asked for."""
        self._count = 0

    def add(self) -> None:
        self._count += 1
        if self._count > MAX_DEEP_OBJECTS:
            raise past_limit(
                f"More than {MAX_DEEP_OBJECTS:,} objects lie over {DEEP_LEVEL} levels deep, as when one refers to "
                "itself. Lower -Depth, or select the properties that you need."
            )
