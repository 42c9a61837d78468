"""Remove-Item. It never goes through a link."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

from cmdlets.files.selection import (
    LiteralPaths,
    Patterns,
    PipedPaths,
    Reporting,
    Selection,
    holds_location,
    item_in_use,
)
from interpreter.commands.declaring import Call, cmdlet
from interpreter.dotnet.io.enums import HIDDEN, READ_ONLY, SYSTEM
from interpreter.dotnet.io.items import Status
from interpreter.dotnet.io.operations import is_real_folder
from interpreter.errors import PSError
from interpreter.file_access import FileErrors, admit_removal, io_error
from interpreter.path_patterns import is_hidden, list_folder
from interpreter.paths import SESSION_DRIVES, FilePath, split_drive

if TYPE_CHECKING:
    from cmdlets.files.session_drives import Entry


@cmdlet("Remove-Item", default_set="Path", should_process=True, lacks="Credential Stream")
def remove_item(
    call: Call,
    *,
    path: PipedPaths = None,
    literal_path: LiteralPaths = None,
    filter: str = "",
    include: Patterns = None,
    exclude: Patterns = None,
    recurse: bool = False,
    force: bool = False,
) -> None:
    """Removes files, folders, and the items of the other drives."""
    selection = Selection(call, path, literal_path, filter, include, exclude, force)
    searches = recurse and bool(filter or include or exclude)
    for text in selection.texts:
        found: list[FilePath | Entry] = []
        with Reporting(call):
            drive, rest = split_drive(text)
            if drive in SESSION_DRIVES and not rest.strip("\\/"):
                raise item_in_use(text, "remove")
            takes_any_start = searches and not selection.literal and drive not in SESSION_DRIVES
            found = [*selection.existing(text)] if takes_any_start else selection.items(text)
        for item in found:
            if not isinstance(item, FilePath):
                if call.should_process(f"Item: {item.name}", "Remove Item"):
                    with Reporting(call):
                        item.remove(force)
            elif searches and selection.literal and (include or exclude):
                _remove_unless_filled(call, item, force)
            elif searches:
                _remove_matching(selection, item, force, is_start=True)
            elif os.path.lexists(item.native) and (recurse or _may_take_children(call, item)):
                _remove(call, item, force)


def _may_take_children(call: Call, path: FilePath) -> bool:
    if not is_real_folder(path.native) or holds_location(call, path) or not _children(call, path):
        return True
    return call.confirm(
        f"The item at {path.shown} has children and the Recurse parameter was not specified. "
        "If you continue, all children will be removed with the item."
    )


def _children(call: Call, folder: FilePath) -> list[FilePath]:
    with Reporting(call):
        return [folder.child(entry.name) for entry in list_folder(folder)]
    return []


def _remove_unless_filled(call: Call, path: FilePath, force: bool) -> None:
    """With -Include or -Exclude, PowerShell does not go into a literal path, such as that of a piped folder."""
    if os.path.lexists(path.native) and not (is_real_folder(path.native) and _children(call, path)):
        _remove(call, path, force)


def _remove_matching(selection: Selection, path: FilePath, force: bool, is_start: bool = False) -> bool:
    """Remove what the patterns pick, at any depth, and say whether nothing is left. What is excluded stays whole.

    Only -Include takes a folder with all that it holds, and only below those that the path names.
    """
    call, name = selection.call, path.name
    if selection.is_excluded(name):
        return False
    is_picked = selection.is_included(name) and selection.passes_filter(name)
    if not is_real_folder(path.native) or (is_picked and not (selection.exclude or selection.is_filtered or is_start)):
        return is_picked and _remove(call, path, force)
    gone = [
        (force or not is_hidden(child.native)) and _remove_matching(selection, child, force)
        for child in _children(call, path)
    ]
    return is_picked and all(gone) and _remove(call, path, force)


def _remove(call: Call, path: FilePath, force: bool) -> bool:
    if holds_location(call, path):
        call.error(item_in_use(path.shown, "remove"))
        return False
    is_folder = is_real_folder(path.native)
    return call.should_process(path.shown, "Remove Directory" if is_folder else "Remove File") and _delete(
        call, path, force
    )


def _delete(call: Call, path: FilePath, force: bool) -> bool:
    """With all that it holds."""
    is_folder = is_real_folder(path.native)
    try:
        if not force and max(Status.read(path.native).attributes, 0) & (HIDDEN | READ_ONLY | SYSTEM):
            message = (
                "You do not have sufficient access rights to perform this operation "
                "or the item is hidden, system, or read only."
            )
            raise io_error(message, "RemoveFileSystemItemUnAuthorizedAccess", "PermissionDenied", path.shown)
        if is_folder and not all([_delete(call, child, force) for child in _children(call, path)]):  # noqa: C419
            message = f"Directory {path.shown} cannot be removed because it is not empty."
            raise io_error(message, "DirectoryNotEmpty", target=path.shown)
        admit_removal(call.session, path.native)
        with FileErrors(path.shown, "RemoveFileSystemItemIOError"):
            if os.name == "nt" and not os.path.islink(path.native):
                os.chmod(path.native, 0o666)
            os.rmdir(path.native) if is_folder else os.unlink(path.native)
    except PSError as error:
        call.error(error)
        return False
    return True
