"""The lack of output in a table or a custom object. It is stored as null, with its key in the holder's `empty`."""

from __future__ import annotations

from typing import Any, TypeVar

from interpreter.values.base import NOTHING
from interpreter.values.objects import PSObject
from interpreter.values.tables import Hashtable

Record = TypeVar("Record", Hashtable, PSObject)


def without_nothings(made: Record) -> Record:
    """For a new table or object, whose values may still be NOTHING."""
    for value in made.values.values():
        if value is NOTHING:
            made.empty = {key for key, each in made.values.items() if each is NOTHING}
            made.values.update(dict.fromkeys(made.empty))
            break
    return made


def emptiness(holder: Any, key: Any) -> Any:
    """For a null that was read from `holder`: NOTHING if it came from a command with no output."""
    if isinstance(holder, (Hashtable, PSObject)) and holder.empty and type(key) in (str, int):
        folded = holder.fold(key) if isinstance(holder, Hashtable) else str(key).lower()
        return NOTHING if folded in holder.empty else None
    return None
