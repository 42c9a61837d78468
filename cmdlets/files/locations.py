"""The current folder, its stacks, and drives."""

from __future__ import annotations

import os
from collections.abc import Iterator
from typing import Annotated, Any

from cmdlets.files.selection import LITERAL, Reporting, Selection, bad_argument
from interpreter.commands.declaring import Call, Param, cmdlet
from interpreter.dotnet.io.locations import FILE_SYSTEM, Drive, PathInfo, Provider, all_drives, built_in_drives
from interpreter.errors import AUTOMATION, net_error, unsupported
from interpreter.file_access import io_error, path_not_found, relabel
from interpreter.path_patterns import is_pattern, name_matcher
from interpreter.paths import (
    DRIVES,
    PATH_MAP,
    SESSION_DRIVES,
    change_folder,
    current_folder,
    drive_not_found,
    locate,
    split_drive,
)
from interpreter.values.arrays import Array
from interpreter.values.tables import Hashtable

FolderPath = Annotated[str, Param(position=0, sets="Path", pipeline=True, by_name=True)]
LiteralFolderPath = Annotated[str, LITERAL]
_PREVIOUS, _NEXT = "<previous>", "<next>"
_LONGEST_HISTORY = 20


def _stack(call: Call, name: str) -> list[str]:
    """Kept among the global variables, so each activity has its own and a checkpoint keeps it."""
    globals_, key = call.session.own_globals(call.scope), f"<location stack {name.lower()}>"
    stack: Array = globals_.setdefault(key, Array())
    return stack


def _go(call: Call, path: str, literal_path: str, leaving_to: str = _PREVIOUS) -> bool:
    text = literal_path or path
    if split_drive(text)[0] in SESSION_DRIVES:
        raise unsupported(f"'{text}' as the current location", "Name the drive in each path instead.")
    with Reporting(call):
        found = Selection(call, [path], [literal_path] if literal_path else None).existing(text)
        folders = [folder for folder in found if os.path.isdir(folder.native)]
        if len(folders) > 1:
            raise bad_argument(f"Cannot set the location because path '{text}' resolved to multiple containers.")
        if not folders:
            raise path_not_found(text)
        history = _stack(call, leaving_to)
        history[:] = [*history, current_folder(call.session).shown][-_LONGEST_HISTORY:]
        change_folder(call.session, folders[0])
        return True
    return False


@cmdlet("Get-Location", lacks="PSProvider PSDrive")
def get_location(call: Call, *, stack: bool = False, stack_name: str = "") -> Any:
    """Gets the current folder, or a stack of earlier ones."""
    if stack or stack_name:
        return Array(map(PathInfo, reversed(_stack(call, stack_name))))
    return PathInfo.current(call.session)


@cmdlet("Set-Location", default_set="Path", lacks="StackName")
def set_location(
    call: Call, *, path: FolderPath = "~", literal_path: LiteralFolderPath = "", pass_thru: bool = False
) -> PathInfo | None:
    """Changes the current folder."""
    source, leaving_to = (_PREVIOUS, _NEXT) if path == "-" else (_NEXT, _PREVIOUS)
    if path not in ("-", "+"):
        _stack(call, _NEXT).clear()
    elif _stack(call, source):
        literal_path = _stack(call, source).pop()
    else:
        raise bad_argument(
            f"There is no location history left to navigate {'backwards' if path == '-' else 'forwards'}."
        )
    return PathInfo.current(call.session) if _go(call, path or ".", literal_path, leaving_to) and pass_thru else None


@cmdlet("Push-Location", default_set="Path")
def push_location(
    call: Call,
    *,
    path: FolderPath = "",
    literal_path: LiteralFolderPath = "",
    pass_thru: bool = False,
    stack_name: str = "",
) -> PathInfo | None:
    """Changes the current folder, and keeps the old one for Pop-Location."""
    _stack(call, stack_name).append(current_folder(call.session).shown)
    return PathInfo.current(call.session) if _go(call, path or ".", literal_path) and pass_thru else None


@cmdlet("Pop-Location")
def pop_location(call: Call, *, pass_thru: bool = False, stack_name: str = "") -> PathInfo | None:
    """Goes back to the folder that Push-Location kept."""
    stack = _stack(call, stack_name)
    if stack_name and not stack:
        call.error(
            bad_argument(f"Cannot find location stack '{stack_name}'. It does not exist or it is not a container.")
        )
    return PathInfo.current(call.session) if stack and _go(call, "", stack.pop()) and pass_thru else None


DriveNames = Annotated[list[str] | None, Param(position=0, by_name=True, aliases="LiteralName")]
Providers = Annotated[list[str] | None, Param(name="PSProvider")]


@cmdlet("New-PSDrive", should_process=True)
def new_drive(
    call: Call,
    *,
    name: Annotated[str, Param(position=0, by_name=True)],
    provider: Annotated[str, Param(position=1, by_name=True, name="PSProvider")],
    root: Annotated[str, Param(position=2, by_name=True)],
    description: str = "",
    scope: str = "",
    persist: bool = False,
    credential: Any = None,
) -> Drive | None:
    """Gives a folder a drive name. Whatever -Scope and -Persist say, the drive is the whole job's."""
    if provider.lower().rpartition("\\")[2] != "filesystem":
        raise unsupported(f"a drive of the provider {provider}", "Only FileSystem drives can be made.")
    folder = locate(call.session, root)
    if credential is not None:
        if folder.shown == folder.native:
            raise unsupported("New-PSDrive -Credential", f"Mount the share, and map it with the setting {PATH_MAP}.")
        call.warning(
            f"{root} is mapped to {folder.native}, which is used with the rights of its mount and not -Credential."
        )
    if any(character in name for character in ";~/\\.:"):
        raise bad_argument("Cannot process the drive name because it has one of these characters: ;~/\\.:")
    if not call.should_process(f"Name: {name} Provider: {FILE_SYSTEM.to_string()} Root: {root}", "New drive"):
        return None
    with Reporting(call):
        made = call.session.job.statics.get(DRIVES) or ()
        if name in made or any(drive.name.lower() == name.lower() for drive in built_in_drives(call.session)):
            message = f"A drive with the name '{name}' already exists."
            kind = f"{AUTOMATION}.SessionStateException"
            raise net_error(kind, message, "DriveAlreadyExists", category="ResourceExists", target=name)
        if not os.path.isdir(folder.native):
            message = f'The specified drive root "{root}" either does not exist, or it is not a folder.'
            raise io_error(message, "DriveRootError", "ReadError", root)
        statics, drive = call.session.job.statics, Drive(name, FILE_SYSTEM, folder.shown, description)
        if DRIVES not in statics:
            statics.put(DRIVES, Hashtable())
        statics.get(DRIVES).put(name, drive)
        return drive
    return None


def _named_drives(call: Call, names: list[str], providers: list[str] | None, error_id: str) -> Iterator[Drive]:
    wanted = [name_matcher(provider) for provider in providers or ["*"]]
    drives = [drive for drive in all_drives(call.session) if any(matches(drive.provider.name) for matches in wanted)]
    by_name = {drive.name.lower(): [drive] for drive in drives}
    for name in names:
        named = None if is_pattern(name) else by_name.get(name.lower())
        found = named or [drive for drive in drives if name_matcher(name)(drive.name)]
        if not found and not is_pattern(name):
            call.error(relabel(drive_not_found(name), error_id))
        yield from found


@cmdlet("Get-PSDrive", lacks="Scope")
def get_drive(call: Call, *, name: DriveNames = None, provider: Providers = None) -> Iterator[Drive]:
    """Gets the drives."""
    yield from _named_drives(call, name or ["*"], provider, "GetLocationNoMatchingDrive")


@cmdlet("Get-PSProvider")
def get_provider(
    call: Call, *, provider: Annotated[list[str] | None, Param(name="PSProvider", position=0, by_name=True)] = None
) -> Iterator[Provider]:
    """Gets the kinds of drive."""
    known = sorted({drive.provider for drive in all_drives(call.session)}, key=lambda each: each.name)
    for name in provider or ["*"]:
        found = [each for each in known if name_matcher(name)(each.name)]
        if not found and not is_pattern(name):
            message = f"Cannot find a provider with the name '{name}'."
            kind = f"{AUTOMATION}.SessionStateException"
            call.error(net_error(kind, message, "GetLocationNoMatchingDrive", category="ObjectNotFound"))
        yield from found


@cmdlet("Remove-PSDrive", should_process=True)
def remove_drive(
    call: Call,
    *,
    name: Annotated[list[str], Param(position=0, by_name=True, aliases="LiteralName")],
    provider: Providers = None,
    scope: str = "",
    force: bool = False,
) -> None:
    """Removes a drive that New-PSDrive made."""
    made = call.session.job.statics.get(DRIVES) or Hashtable()
    for drive in _named_drives(call, name, provider, "DriveNotFound"):
        if drive.name not in made:
            call.error(bad_argument(f"The drive '{drive.name}' was not made by New-PSDrive, and cannot be removed."))
        elif call.should_process(
            f"Name: {drive.name} Provider: {FILE_SYSTEM.to_string()} Root: {drive.root}", "Remove Drive"
        ):
            made.remove(drive.name)
