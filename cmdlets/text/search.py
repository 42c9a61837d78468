"""Select-String."""

from __future__ import annotations

import os
from collections import deque
from collections.abc import Callable, Iterable
from contextlib import closing
from typing import Annotated, Any

from cmdlets.files.selection import Patterns, Reporting, Selection, refuse_empty
from interpreter.commands.declaring import Call, Param, Sink, cmdlet
from interpreter.conversion import to_str
from interpreter.dotnet.text.found_lines import Context, MatchInfo
from interpreter.dotnet.text.matches import Match
from interpreter.errors import AUTOMATION, PSError, net_error
from interpreter.members import get_member, type_names
from interpreter.paths import FilePath
from interpreter.patterns.regexes import Pattern, compiled, escape
from interpreter.patterns.translation import IGNORE_CASE
from interpreter.text_files import FileEncoding, read_line_batches
from interpreter.utf16 import units
from interpreter.values.base import Value

Finder = Callable[[str, int, str], MatchInfo | None]
"""Tests a line, given its number and its file."""


def _compile(source: str, simple: bool, case_sensitive: bool) -> Pattern:
    try:
        return compiled(escape(source) if simple else source, 0 if case_sensitive else IGNORE_CASE)
    except PSError as error:
        if error.fatal:
            raise
        cause = error.record.exception
        message = f"The string {source} is not a valid regular expression: {cause.message}"
        raise net_error(
            "System.ArgumentException", message, "InvalidRegex", category="InvalidArgument", inner=cause
        ) from None


def _finder(sources: list[str], simple: bool, case_sensitive: bool, inverted: bool, all_matches: bool) -> Finder:
    patterns = [(source, _compile(source, simple, case_sensitive)) for source in sources]

    def find(line: str, number: int, path: str) -> MatchInfo | None:
        text = line if line.isascii() else units(line)
        for source, pattern in patterns:
            if found := pattern.search(text):
                if inverted:
                    return None
                every = () if simple else pattern.find_all(text) if all_matches else (found,)
                return MatchInfo(line, number, path, source, not case_sensitive, [Match(pattern, one) for one in every])
        return MatchInfo(line, number, path, sources[0], not case_sensitive, []) if inverted else None

    return find


class Surroundings:
    """Holds each match back until the lines after it have gone by."""

    def __init__(self, before: int, after: int, emit: Callable[[MatchInfo], object]) -> None:
        self.recent: deque[str] = deque(maxlen=before)
        self.unshown: deque[str] = deque(maxlen=before)
        self.waiting: deque[tuple[MatchInfo, Context]] = deque()
        self.after = after
        self.emit = emit

    def add(self, line: str, info: MatchInfo | None) -> None:
        for _, context in self.waiting:
            context.after.append(line)
        if info is not None:
            info.context = Context(list(self.recent), list(self.unshown))
            self.waiting.append((info, info.context))
            self.unshown.clear()
        elif self.waiting:
            self.waiting[-1][1].shown_after.append(line)
        else:
            self.unshown.append(line)
        self.recent.append(line)
        while self.waiting and len(self.waiting[0][1].after) >= self.after:
            self.emit(self.waiting.popleft()[0])

    def close(self) -> None:
        while self.waiting:
            self.emit(self.waiting.popleft()[0])


class Search:
    def __init__(
        self, call: Call, find: Finder, context: list[int] | None, raw: bool, quiet: bool, first: bool
    ) -> None:
        self.call = call
        self.find = find
        self.context = None if raw or quiet or not any(context or ()) else context
        self.raw = raw
        self.quiet = quiet
        self.first_only = first or quiet
        self.matched = False

    def emit(self, info: MatchInfo) -> None:
        if not (self.quiet and self.matched):
            self.matched = True
            self.call.emit(True if self.quiet else info.line if self.raw else info)

    def surroundings(self) -> Surroundings | None:
        return Surroundings(self.context[0], self.context[-1], self.emit) if self.context else None

    def file(self, path: FilePath, encoding: FileEncoding | None) -> None:
        if os.path.isdir(path.native) or (self.quiet and self.matched):
            return
        around, number, found = self.surroundings(), 0, False
        with closing(read_line_batches(path.native, encoding)) as batches:
            while not (self.first_only and found and not (around and around.waiting)):
                lines = None
                with Reporting(self.call):
                    lines = next(batches, None)
                if lines is None:
                    break
                self.call.session.cancel.check()
                found = self.lines(enumerate(lines, number + 1), path.shown, around, found)
                number += len(lines)
        if around:
            around.close()

    def lines(self, lines: Iterable[tuple[int, str]], path: str, around: Surroundings | None, found: bool) -> bool:
        """Says whether the file has had a match by now."""
        find, first_only = self.find, self.first_only
        for number, line in lines:
            info = None if found and first_only else find(line, number, path)
            if around:
                around.add(line, info)
            elif info:
                self.emit(info)
            if info:
                found = True
        return found


@cmdlet("Select-String", input=Param(name="InputObject"), lacks="Culture")
def select_string(
    call: Call,
    *,
    pattern: Annotated[list[str], Param(position=0)],
    path: Annotated[list[str] | None, Param(position=1)] = None,
    literal_path: Annotated[list[str] | None, Param(aliases="PSPath LP")] = None,
    raw: bool = False,
    simple_match: bool = False,
    case_sensitive: bool = False,
    quiet: bool = False,
    list_: bool = False,
    no_emphasis: bool = False,
    include: Patterns = None,
    exclude: Patterns = None,
    not_match: bool = False,
    all_matches: bool = False,
    encoding: FileEncoding | None = None,
    context: Annotated[list[int] | None, Param(limits=(0, 2**31 - 1))] = None,
) -> Sink:
    """Finds the lines of files, or the piped objects, that match a regular expression."""
    refuse_empty(call, "Path", "LiteralPath")
    find = _finder(pattern, simple_match, case_sensitive, not_match, all_matches)
    search = Search(call, find, context, raw, quiet, list_)
    around, count = search.surroundings(), 0
    wanted = Selection(call, None, None, "", include, exclude)

    def search_files(path: list[str] | None, literal_path: list[str] | None) -> None:
        selection = Selection(call, path, literal_path)
        for text in () if literal_path else selection.texts:
            selection.items(text)  # A missing -Path ends the command, before any file is read.
        for file in selection.each_file():
            if wanted.is_included(file.shown):  # This cmdlet alone matches them against the whole path.
                search.file(file, encoding)

    def search_piped_file(name: str) -> None:
        """Under -Quiet, each gets an answer of its own."""
        search.matched = False
        search_files(None, [name])
        if quiet and not search.matched:
            call.emit(False)

    def process(item: Any) -> None:
        nonlocal count
        if isinstance(item, Value) and "System.IO.FileSystemInfo" in type_names(item):
            is_file = "System.IO.FileInfo" in type_names(item)
            return search_piped_file(get_member(item, "FullName")) if is_file else None
        count += 1
        if isinstance(item, MatchInfo):
            line, info = item.line, find(item.line, item.number, item.path)
        else:
            line = item if type(item) is str else to_str(item)
            info = find(line, count, "")
        if around:
            around.add(line, info)
        elif info:
            search.emit(info)
        return None

    def end() -> None:
        if around:
            around.close()
        if path or literal_path:
            search_files(path, literal_path)
            if quiet and not search.matched:
                call.emit(False)
        elif not call.piped and "inputobject" not in call.bound:
            message = "Select-String has nothing to search. Give -Path or -InputObject, or pipe text to it."
            raise net_error(f"{AUTOMATION}.ParameterBindingException", message, "MissingMandatoryParameter")

    return Sink(process, end)
