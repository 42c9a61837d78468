"""The properties that PowerShell hangs on each line from Get-Content, such as ReadCount.

Such lines cost several times as much as plain strings, so they are made only for a script that could see them.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from interpreter.dotnet.core import STRING
from interpreter.values.arrays import Array
from interpreter.values.objects import PSObject
from interpreter.values.scalars import DecoratedString, Int64

if TYPE_CHECKING:
    from interpreter.commands.call import Call
    from interpreter.paths import FilePath
    from interpreter.program import Program

_MENTION = re.compile(r"(?i)(?<![-\w])(?:ReadCount|PS(?:Path|ParentPath|ChildName|Drive|Provider))\b")

# For a line that another file read. The other names cannot be refused, since parameters bind by them.
STRING.lacks("ReadCount")


@lru_cache(maxsize=64)
def _may_see_notes(program: Program, json_has_them: bool) -> bool:
    text = program.source.text
    return _MENTION.search(text) is not None or (json_has_them and "convertto-json" in text.lower())


def line_emitter(call: Call, path: FilePath) -> Callable[[Any], object]:
    """What writes the lines, or the arrays of lines, of one file."""
    programs = (each.place.program for each in (call, *call.session.calls) if each.place)
    if not any(_may_see_notes(program, call.dialect.json_hanging_layout) for program in programs):
        return call.emit
    from interpreter.dotnet.io.locations import FILE_SYSTEM, drive_of

    notes = {"PSPath": path.shown, "PSParentPath": path.shown_parent, "PSChildName": path.name}
    shared = PSObject.of([*notes.items(), ("PSDrive", drive_of(path)), ("PSProvider", FILE_SYSTEM), ("ReadCount", 0)])
    read = 0

    def emit(value: Any) -> None:
        nonlocal read
        read += len(value) if type(value) is Array else 1
        if type(value) is str or type(value) is Array:
            value = DecoratedString(value) if type(value) is str else value
            value.extended = PSObject(shared.names, {**shared.values, "readcount": Int64(read)})
        call.emit(value)

    return emit
