"""Get-Item and Get-ChildItem."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterator
from typing import Annotated, Any

from cmdlets.files.selection import LITERAL, LiteralPaths, Patterns, PipedPaths, Reporting, Selection
from interpreter.commands.declaring import Call, Param, cmdlet
from interpreter.conversion import convert
from interpreter.dotnet.io.enums import DIRECTORY, FILE_ATTRIBUTES, HIDDEN, READ_ONLY, SYSTEM
from interpreter.dotnet.io.items import item_at
from interpreter.errors import PSError
from interpreter.file_access import io_error, path_not_found, relabel
from interpreter.path_patterns import expand, is_folder, is_hidden, is_pattern, list_folder, name_matcher, unescape
from interpreter.paths import SESSION_DRIVES, FilePath, locate, split_drive
from interpreter.values.scalars import UInt32


def _hidden_error(path: FilePath) -> PSError:
    return io_error(f"Could not find item {path.shown}.", "ItemNotFound", "ObjectNotFound", path.shown)


@cmdlet("Get-Item", default_set="Path", lacks="Credential Stream")
def get_item(
    call: Call,
    *,
    path: PipedPaths = None,
    literal_path: LiteralPaths = None,
    filter: str = "",
    include: Patterns = None,
    exclude: Patterns = None,
    force: bool = False,
) -> Iterator[Any]:
    """Gets files, folders, and the items of the other drives."""
    selection = Selection(call, path, literal_path, filter, include, exclude, force)
    for found in selection.each_item():
        if not isinstance(found, FilePath):
            yield found.item
        elif force or not is_hidden(found.native):
            item = item_at(found)
            item.ending = selection.ending(found)
            yield item
        else:
            call.error(_hidden_error(found))


def _attribute_test(expression: list[str]) -> Callable[[int], bool]:
    """`Directory+!Hidden, ReadOnly`: a comma is or, a plus is and."""
    short = {"d": "Directory", "h": "Hidden", "r": "ReadOnly", "s": "System", "a": "Archive"}

    def read(term: str) -> tuple[int, bool]:
        name = term.strip().removeprefix("!").strip()
        return convert(short.get(name.lower(), name), FILE_ATTRIBUTES).number, "!" not in term

    options = [list(map(read, option.split("+"))) for option in ",".join(expression).split(",")]
    return lambda bits: any(all(bool(bits & bit) == wanted for bit, wanted in terms) for terms in options)


class _Lister:
    """PowerShell has two orders. A plain listing gives each folder's entries together. One that searches,
    by a wildcard or with -Include or -Exclude, goes into each folder as it comes to it.
    """

    def __init__(
        self,
        selection: Selection,
        depth: float | None,
        fits: Callable[[int], bool] | None,
        names: bool,
        follow_links: bool,
    ) -> None:
        self.selection = selection
        self.call = selection.call
        self.recurses = depth is not None
        """Also with -Depth 0."""
        self.depth = depth or 0
        self.fits = fits
        """The test of attributes, if any were asked for."""
        self.names = names
        self.follow_links = follow_links
        self.narrowed = bool(selection.include or selection.exclude)
        self.entered: set[str] = set()

    def argument(self, text: str) -> None:
        selection = self.selection
        found, leaf = None, ""
        with Reporting(self.call):
            found, leaf = self._starts(text)
        for path in found or ():
            if leaf:
                self.search(path, name_matcher(leaf), self.depth)
            elif not os.path.isdir(path.native):
                self._itself(path, self._skips_tests(text))
            elif self.narrowed and not self.names and (self.recurses or not selection.literal):
                # Without -Recurse, the folder must itself pass every test, even -File.
                if self.recurses or (selection.is_included(path.name) and self._item(path, path.name) is not None):
                    self.search(path, bool, self.depth)
            elif selection.is_pattern(text) and not self.recurses:
                self._itself(path)
            else:
                self.level(path, "", self.depth)

    def _skips_tests(self, text: str) -> bool:
        """A file that is named outright is listed whatever -Filter and the attributes say, with these exceptions."""
        selection = self.selection
        if selection.is_pattern(text) or (self.names and self.fits):
            return False
        return selection.literal or self.recurses or not self.narrowed

    def _itself(self, path: FilePath, skips_tests: bool = False) -> None:
        if is_hidden(path.native) and not self.selection.hidden:
            self.call.error(_hidden_error(path))
        elif self.selection.is_included(path.name):
            if skips_tests:
                self.call.emit(path.name if self.names else item_at(path))
            else:
                self.offer(path)

    def _starts(self, text: str) -> tuple[list[FilePath], str]:
        """Where to begin, and the name to search for there: with -Recurse, a last name that is no folder.

        With -Include or -Name, the path only says where to begin.
        """
        session, selection = self.call.session, self.selection
        if not self.recurses or selection.literal:
            return selection.existing(text), ""
        end = max(map(text.rfind, "\\/:")) + 1
        parent, leaf = text[:end] or ".", text[end:]
        named = expand(session, text, selection.hidden)
        are_folders = named and not (leaf == "*" and self.fits) and all(os.path.isdir(path.native) for path in named)
        if not leaf or selection.include or self.names or are_folders:
            return named if is_pattern(text) else selection.existing(text), ""
        if leaf == "*" and not self.narrowed and not is_pattern(parent):
            return selection.existing(parent), ""
        if not is_pattern(parent) and not os.path.isdir(locate(session, unescape(parent)).native):
            raise path_not_found(locate(session, unescape(parent)).shown)
        return [path for path in expand(session, parent, selection.hidden) if os.path.isdir(path.native)], leaf

    def entries(self, folder: FilePath) -> list[os.DirEntry[str]]:
        self.call.session.cancel.check()
        if self.follow_links:
            self.entered.add(os.path.realpath(folder.native))
        try:
            return list_folder(folder, self.selection.hidden)
        except PSError as error:
            if os.path.lexists(folder.native):  # A later stage may have removed or moved it.
                denied = error.record.category == "PermissionDenied"
                self.call.error(relabel(error, "DirUnauthorizedAccessError" if denied else "DirIOError"))
            return []

    def enters(self, entry: os.DirEntry[str]) -> bool:
        if not entry.is_symlink():
            return is_folder(entry)
        return self.follow_links and is_folder(entry) and os.path.realpath(entry.path) not in self.entered

    def level(self, folder: FilePath, prefix: str, depth: float) -> None:
        entries = self.entries(folder)
        for entry in entries:
            if not self.narrowed or self.selection.is_included(entry.name):
                self.offer(folder.child(entry.name), entry.name, prefix)
        for entry in entries if depth else ():
            if self.enters(entry):
                self.level(folder.child(entry.name), prefix + entry.name + os.sep, depth - 1)

    def search(self, folder: FilePath, matches: Callable[[str], bool], depth: float, prefix: str = "") -> None:
        for entry in self.entries(folder):
            if matches(entry.name) and self.selection.is_included(entry.name):
                self.offer(folder.child(entry.name), entry.name, prefix)
            if depth and self.enters(entry):
                self.search(folder.child(entry.name), matches, depth - 1, prefix + entry.name + os.sep)

    def offer(self, path: FilePath, name: str = "", prefix: str = "") -> None:
        name = name or path.name
        if (item := self._item(path, name)) is not None:
            self.call.emit(prefix + name if self.names else item)

    def _item(self, path: FilePath, name: str) -> Any:
        """None unless it passes -Filter and has the attributes."""
        if not self.selection.passes_filter(name):
            return None
        item = item_at(path)
        return item if item.exists and (self.fits is None or self.fits(item.status.attributes)) else None


@cmdlet("Get-ChildItem", default_set="Items")
def get_child_item(
    call: Call,
    *,
    path: Annotated[list[str] | None, Param(position=0, sets="Items", pipeline=True, by_name=True)] = None,
    literal_path: Annotated[list[str] | None, LITERAL._replace(sets="LiteralItems")] = None,
    filter: Annotated[str, Param(position=1)] = "",
    include: Patterns = None,
    exclude: Patterns = None,
    recurse: Annotated[bool, Param(aliases="s r")] = False,
    depth: UInt32 | None = None,
    force: bool = False,
    name: bool = False,
    attributes: list[str] | None = None,
    follow_symlink: bool = False,
    directory: Annotated[bool, Param(aliases="ad")] = False,
    file: Annotated[bool, Param(aliases="af")] = False,
    hidden: Annotated[bool, Param(aliases="ah h")] = False,
    read_only: Annotated[bool, Param(aliases="ar")] = False,
    system: Annotated[bool, Param(aliases="as")] = False,
) -> None:
    """Gets what folders and drives hold."""
    needed = DIRECTORY * directory | HIDDEN * hidden | READ_ONLY * read_only | SYSTEM * system
    looked_at = needed | DIRECTORY * file
    chosen = _attribute_test(attributes) if attributes else bool
    sees_hidden = force or hidden or any(re.search(r"(^|[+,])\s*h", term, re.I) for term in attributes or ())
    selection = Selection(call, path or ["."], literal_path, filter, include, exclude, sees_hidden)

    def fits(bits: int) -> bool:
        return bits & looked_at == needed and chosen(bits) and not (file and directory)

    lister = _Lister(
        selection,
        depth if depth is not None else float("inf") if recurse else None,
        fits if looked_at or attributes else None,
        name,
        follow_symlink,
    )
    for text in selection.texts:
        if split_drive(text)[0] not in SESSION_DRIVES:
            lister.argument(text or ".")
            continue
        for entry in Selection(call, [text], literal_path and [text], "", include, exclude).each_item():
            if not isinstance(entry, FilePath):
                call.emit(entry.name if name else entry.item)
