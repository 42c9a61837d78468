"""Copying, moving and renaming."""

from __future__ import annotations

import os
from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated, Any

from cmdlets.files.selection import (
    LITERAL,
    LiteralPaths,
    Patterns,
    PipedPaths,
    Reporting,
    Selection,
    already_there,
    bad_argument,
    holds_location,
    item_in_use,
    labelled,
    refuse_empty,
)
from interpreter.commands.declaring import Call, Param, cmdlet
from interpreter.dotnet.io import operations
from interpreter.dotnet.io.items import unread_item_at
from interpreter.dotnet.io.path_text import SEPARATORS, file_name
from interpreter.errors import PSError
from interpreter.file_access import folder_not_found, io_error, unlocked
from interpreter.path_patterns import expand, is_folder, is_pattern, list_folder, unescape
from interpreter.paths import FilePath, locate, locate_within, split_drive

if TYPE_CHECKING:
    from cmdlets.files.session_drives import Entry

Destination = Annotated[str, Param(position=1, by_name=True)]


def _target(call: Call, source: FilePath, destination: str, verb: str) -> FilePath:
    """Inside the destination if that is a folder, and otherwise the destination itself."""
    target = locate(call.session, unescape(destination) or ".")
    if is_pattern(destination) and not os.path.lexists(target.native) and ("*" in destination or "?" in destination):
        if verb == "Copy":
            raise bad_argument(f"The destination '{destination}' has a wildcard, which Copy-Item does not expand.")
        found = expand(call.session, destination)
        if len(found) != 1:
            raise bad_argument(f"The destination '{destination}' must name exactly one item, and names {len(found)}.")
        target = found[0]
    if os.path.isdir(target.native):
        return locate_within(call.session, target, source.name)
    if destination.endswith(tuple(SEPARATORS)) and not os.path.isdir(source.native):
        raise folder_not_found(target.child("").shown)
    return target


def _proceeds(call: Call, verb: str, source: FilePath, target: FilePath) -> bool:
    kind = "Directory" if os.path.isdir(source.native) else "File"
    return call.should_process(f"Item: {source.shown} Destination: {target.shown}", f"{verb} {kind}")


def _attempt(call: Call, prefix: str, operation: Any, *arguments: Any) -> bool:
    try:
        labelled(prefix, operation, call.session, *arguments)
    except PSError as error:
        call.error(error)
        return False
    return True


def _transfer_entry(entry: Entry, destination: str, verb: str, force: bool) -> Iterator[Any]:
    drive, name = split_drive(destination)
    if drive not in ("", entry.drive):
        raise entry.refusal(f"{verb}-Item to another drive")
    target = entry.find(entry.call, name.lstrip(SEPARATORS))
    if verb != "Copy" and target.item is not None and not force:
        entry.call.error(bad_argument(f"The item at path '{target.name}' already exists."))
    elif entry.call.should_process(f"Item: {entry.name} Destination: {target.name}", f"{verb} Item"):
        content = entry.content()
        if verb != "Copy":
            entry.remove(force)
        target.set(content, force)
        yield target.current()


def _pass_on(call: Call, items: Iterator[Any], pass_thru: bool) -> None:
    for item in items:
        if pass_thru:
            call.emit(unread_item_at(item) if isinstance(item, FilePath) else item)


def _with_targets(
    selection: Selection, destination: str, verb: str, pass_thru: bool
) -> Iterator[tuple[FilePath, FilePath]]:
    """Each file or folder and where it is to go. Items of the other drives are dealt with here."""
    call = selection.call
    for source in selection.each_item():
        if not isinstance(source, FilePath):
            _pass_on(call, _transfer_entry(source, destination, verb, selection.hidden), pass_thru)
            continue
        target = None
        with Reporting(call):
            target = _target(call, source, destination, verb)
        if target is not None:
            yield source, target


class _Copier:
    """Links are followed, so the copy holds what they lead to.

    Inside a folder, -Include does not count, and -Exclude and -Filter count only for files.
    """

    def __init__(self, selection: Selection, recurse: bool, force: bool) -> None:
        self.selection = selection
        self.call = selection.call
        self.recurse = recurse
        self.force = force

    def file(self, source: FilePath, target: FilePath) -> Iterator[FilePath]:
        if _proceeds(self.call, "Copy", source, target):
            with unlocked(target.native, self.force):
                copied = _attempt(self.call, "CopyFileInfoItem", operations.copy_file, source, target, True)
            if copied:
                yield target

    def folder(self, source: FilePath, target: FilePath, flat: bool, above: tuple[str, ...] = ()) -> Iterator[FilePath]:
        """`flat` puts every file straight into `target`. `above` are the real folders being copied from and to."""
        call, real = self.call, os.path.realpath(source.native)
        if real in above or operations.is_within(target.native, real):
            message = f"Cannot copy the item {source.shown} into itself."
            return call.error(io_error(message, "CopyError", "InvalidArgument", target.shown))
        if os.path.isfile(target.native):
            message = "Container cannot be copied onto existing leaf item."
            return call.error(bad_argument(message, "CopyContainerItemToLeafError"))
        if not _proceeds(call, "Copy", source, target):
            return None
        if not flat:
            if os.path.isdir(target.native) and not self.force:
                call.error(already_there(target))
            elif _attempt(call, "CreateDirectory", operations.create_folder, target):
                yield target
            else:
                return None
        entries = []
        with Reporting(call):
            entries = list_folder(source) if self.recurse else []
        above = (*above, real, os.path.realpath(target.native))
        for entry in sorted(entries, key=is_folder):
            child = source.child(entry.name)
            copy = locate_within(call.session, target, entry.name)
            if is_folder(entry):
                yield from self.folder(child, target if flat else copy, flat, above)
            elif self.selection.passes_filter(entry.name) and not self.selection.is_excluded(entry.name):
                yield from self.file(child, copy)
        return None


@cmdlet("Copy-Item", default_set="Path", should_process=True, lacks="Credential FromSession ToSession")
def copy_item(
    call: Call,
    *,
    path: PipedPaths = None,
    literal_path: LiteralPaths = None,
    destination: Destination = "",
    container: bool | None = None,
    force: bool = False,
    filter: str = "",
    include: Patterns = None,
    exclude: Patterns = None,
    recurse: bool = False,
    pass_thru: bool = False,
) -> None:
    """Copies files and folders."""
    selection = Selection(call, path, literal_path, filter, include, exclude, force)
    copier = _Copier(selection, recurse, force)
    for source, target in _with_targets(selection, destination, "Copy", pass_thru):
        if not os.path.isdir(source.native):
            copies = copier.file(source, target)
        else:
            given = locate(call.session, unescape(destination) or ".")
            flat = container is False and os.path.isdir(given.native)
            copies = copier.folder(source, given if flat else target, flat)
        _pass_on(call, copies, pass_thru)


def _move(call: Call, source: FilePath, target: FilePath, force: bool) -> bool:
    """A folder that meets one of its name is merged into it."""
    if not operations.is_real_folder(source.native):
        return _attempt(call, "MoveFileInfoItem", operations.move, source, target, force)
    if not operations.is_real_folder(target.native):
        return _attempt(call, "MoveDirectoryItem", operations.move, source, target)
    moved = [_move(call, source.child(entry.name), target.child(entry.name), force) for entry in list_folder(source)]
    return all(moved) and _attempt(call, "MoveDirectoryItem", operations.delete_folder, source)


@cmdlet("Move-Item", default_set="Path", should_process=True, lacks="Credential")
def move_item(
    call: Call,
    *,
    path: PipedPaths = None,
    literal_path: LiteralPaths = None,
    destination: Destination = "",
    force: bool = False,
    filter: str = "",
    include: Patterns = None,
    exclude: Patterns = None,
    pass_thru: bool = False,
) -> None:
    """Moves files and folders."""
    refuse_empty(call, "Destination", error_id="ArgumentNull")
    selection = Selection(call, path, literal_path, filter, include, exclude, force)
    for source, target in _with_targets(selection, destination, "Move", pass_thru):
        if operations.is_real_folder(source.native) and operations.is_within(target.native, source.native):
            message = f"Destination path cannot be a subdirectory of the source or the source itself: {target.shown}."
            call.error(io_error(message, "MoveItemArgumentError", "InvalidArgument", target.shown))
        elif holds_location(call, source):
            call.error(item_in_use(source.shown, "move"))
        elif _proceeds(call, "Move", source, target) and _move(call, source, target, force) and pass_thru:
            call.emit(unread_item_at(target))


def _to_rename(call: Call, text: str, literal: bool, hidden: bool) -> list[FilePath | Entry]:
    """A wildcard that matches nothing is taken for a name, such as `report[1].txt`."""
    matched = [] if literal else Selection(call, [text], None, hidden=hidden).items(text)
    return matched or Selection(call, None, [text]).items(text)


@cmdlet("Rename-Item", default_set="ByPath", should_process=True, lacks="Credential")
def rename_item(
    call: Call,
    *,
    path: Annotated[str, Param(position=0, mandatory=True, sets="ByPath", pipeline=True, by_name=True)] = "",
    literal_path: Annotated[str, LITERAL._replace(sets="ByLiteralPath")] = "",
    new_name: Annotated[str, Param(position=1, by_name=True)],
    force: bool = False,
    pass_thru: bool = False,
) -> None:
    """Gives an item another name in the same folder."""
    sources: list[FilePath | Entry] = []
    with Reporting(call):
        sources = _to_rename(call, literal_path or path, bool(literal_path), force)
    if len(sources) > 1:
        return call.error(bad_argument("Cannot process the command because the path resolves to more than one item."))
    for source in sources:
        if not isinstance(source, FilePath):
            return _pass_on(call, _transfer_entry(source, new_name, "Rename", force), pass_thru)
        if holds_location(call, source):
            return call.error(item_in_use(source.shown, "rename"))
        folder, name = locate(call.session, source.shown_parent or source.shown), file_name(new_name)
        prefix = new_name.removesuffix(name)
        if name in ("", ".", "..") or (
            prefix not in ("", "./", ".\\") and locate(call.session, prefix).native != folder.native
        ):
            raise bad_argument("Cannot rename the specified target, because it represents a path or device name.")
        target = folder.child(name)
        renamed = _proceeds(call, "Rename", source, target) and _attempt(
            call, "RenameItem", operations.move, source, target
        )
        if renamed and pass_thru:
            call.emit(unread_item_at(target))
    return None
