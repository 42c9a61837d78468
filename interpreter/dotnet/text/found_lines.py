"""MatchInfo: a line that Select-String found, and the lines around it."""

from __future__ import annotations

import ntpath
import os

from interpreter import ambient
from interpreter.dotnet.core import STRING
from interpreter.dotnet.text.matches import MATCH, Match
from interpreter.dotnet.types import define_type
from interpreter.formatting.views import TextView, add_views
from interpreter.values.arrays import Array
from interpreter.values.base import Tracked
from interpreter.values.scalars import UInt64


class Context(Tracked):
    """Lines that two matches share are shown once, so what is shown can be less than all."""

    saved = ("before", "after", "shown_before", "shown_after")

    def __init__(self, before: list[str], shown_before: list[str]) -> None:
        self.before = before
        self.shown_before = shown_before
        self.after: list[str] = []
        self.shown_after: list[str] = []


class MatchInfo(Tracked):
    saved = ("line", "number", "path", "pattern", "ignore_case", "matches", "context")
    context: Context | None = None

    def __init__(
        self, line: str, number: int, path: str, pattern: str, ignore_case: bool, matches: list[Match]
    ) -> None:
        self.line = line
        self.number = number
        self.path = path
        """Empty for piped text."""
        self.pattern = pattern
        self.ignore_case = ignore_case
        self.matches = matches

    def relative_path(self, folder: str) -> str:
        stem = folder.rstrip("\\/")
        inside = folder and self.path.lower().startswith((f"{stem.lower()}/", f"{stem.lower()}\\"))
        return self.path[len(stem) + 1 :] if inside else self.path

    def to_string(self, folder: str = "") -> str:
        path = self.relative_path(folder)

        def shown(number: int, line: str) -> str:
            return f"{path}:{number}:{line}" if path else line

        if self.context is None:
            return shown(self.number, self.line)
        before, after = self.context.shown_before, self.context.shown_after
        lines = enumerate([*before, self.line, *after], self.number - len(before))
        return os.linesep.join(
            ("> " if number == self.number else "  ") + shown(number, line) for number, line in lines
        )


MATCH_INFO = define_type("Microsoft.PowerShell.Commands.MatchInfo", MatchInfo)
MATCH_INFO.prop("IgnoreCase")(lambda info: info.ignore_case)
MATCH_INFO.prop("LineNumber")(lambda info: UInt64(info.number))
MATCH_INFO.prop("Line")(lambda info: info.line)
MATCH_INFO.prop("Filename")(lambda info: ntpath.basename(info.path) or "InputStream")
MATCH_INFO.prop("Path")(lambda info: info.path or "InputStream")
MATCH_INFO.prop("Pattern")(lambda info: info.pattern)
MATCH_INFO.prop("Context")(lambda info: info.context)
MATCH_INFO.prop("Matches")(lambda info: Array.of(MATCH, info.matches))
MATCH_INFO.method("RelativePath")(MatchInfo.relative_path)
MATCH_INFO.method("ToString", "ToEmphasizedString")(MatchInfo.to_string)
add_views(MATCH_INFO, TextView(lambda info: info.to_string(ambient.session().location)))


@MATCH_INFO.setter("Line")
def set_line(info: MatchInfo, line: str) -> None:
    info.line = line


CONTEXT = define_type("Microsoft.PowerShell.Commands.MatchInfoContext", Context)
CONTEXT.prop("PreContext")(lambda context: Array.of(STRING, context.before))
CONTEXT.prop("PostContext")(lambda context: Array.of(STRING, context.after))
CONTEXT.prop("DisplayPreContext")(lambda context: Array.of(STRING, context.shown_before))
CONTEXT.prop("DisplayPostContext")(lambda context: Array.of(STRING, context.shown_after))
