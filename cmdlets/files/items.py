"""Making items, and changing their values and properties."""

from __future__ import annotations

import os
from collections.abc import Iterator
from typing import Annotated, Any

from cmdlets.files.selection import (
    LiteralPaths,
    Paths,
    Patterns,
    PipedPaths,
    Reporting,
    Selection,
    already_there,
    bad_argument,
    labelled,
    refuse_empty,
)
from interpreter.commands.declaring import Call, Param, cmdlet
from interpreter.conversion import net_string, to_str
from interpreter.dotnet.io import operations
from interpreter.dotnet.io.items import Item, item_at, unread_item_at
from interpreter.dotnet.io.path import new_temporary_file
from interpreter.dotnet.io.path_text import append
from interpreter.errors import AUTOMATION, PSError, net_error
from interpreter.file_access import FileErrors, admit_change, io_error, open_for_writing, path_not_found
from interpreter.members import find_property, set_member
from interpreter.path_patterns import expand, is_pattern
from interpreter.paths import SESSION_DRIVES, FilePath, locate, split_drive, temporary_folder
from interpreter.text_files import UTF8
from interpreter.values.base import MISSING
from interpreter.values.objects import PSObject

NewPaths = Annotated[
    list[str] | None,
    Param(position=0, mandatory=True, sets="pathSet", by_name=True),
    Param(position=0, sets="nameSet", by_name=True),
]
NewName = Annotated[str, Param(mandatory=True, sets="nameSet", by_name=True, allow_empty=True)]
_KINDS = {"file": "File", "directory": "Directory", "container": "Directory"}
_KINDS |= {"symboliclink": "Symbolic Link", "junction": "Symbolic Link", "hardlink": "Hard Link"}


@cmdlet("New-Item", default_set="pathSet", should_process=True, lacks="Credential")
def new_item(
    call: Call,
    *,
    path: NewPaths = None,
    name: NewName = "",
    item_type: Annotated[str, Param(by_name=True, aliases="Type")] = "",
    value: Annotated[Any, Param(pipeline=True, by_name=True, aliases="Target")] = None,
    force: bool = False,
) -> Iterator[Any]:
    """Makes a file, a folder, a link, or an item of another drive."""
    refuse_empty(call, "Path")
    for text in path or ["."]:
        if split_drive(text)[0] in SESSION_DRIVES:
            yield from _new_entry(call, append(text, name), value, force)
            continue
        kind = next((kind for key, kind in _KINDS.items() if key.startswith(item_type.lower())), None)
        if kind is None:
            raise bad_argument(
                'The type is not a known type for the file system. Only "file","directory" or "symboliclink" '
                "can be specified."
            )
        targets = []
        with Reporting(call):
            folders = [found.shown for found in expand(call.session, text)] if name and is_pattern(text) else [text]
            targets = [locate(call.session, append(folder, name)) for folder in folders]
        for target in targets:
            if call.should_process(f"Destination: {target.shown}", f"Create {kind}"):
                try:
                    _create(call, target, kind, value, force)
                except PSError as error:
                    call.error(error)
                else:
                    yield unread_item_at(target)


def _create(call: Call, path: FilePath, kind: str, value: Any, force: bool) -> None:
    session = call.session
    if kind == "Directory":
        if os.path.lexists(path.native) and not (force and os.path.isdir(path.native)):
            raise already_there(path)
        return labelled("CreateDirectory", operations.create_folder, session, path)
    if force:
        labelled("NewItem", operations.create_folder, session, locate(session, path.shown_parent or path.shown))
    if kind == "File":
        return labelled("NewItem", _write_new_file, call, path, net_string(value), force)
    if value is None:
        raise bad_argument('Cannot make a link without a target. Give it with "Value".')
    if force and os.path.lexists(path.native) and not operations.is_real_folder(path.native):
        if locate(session, to_str(value)).native == path.native:
            raise io_error(f"Cannot make {path.shown} a link to itself.", "NewItemIOError")
        operations.delete_file(session, path)
    if kind == "Symbolic Link":
        return labelled("NewItem", operations.create_link, session, path, to_str(value))
    original = locate(session, to_str(value))
    if not os.path.exists(original.native):
        raise path_not_found(original.shown)
    admit_change(session, path.native)
    with FileErrors(path.shown, "NewItemIOError"):
        return os.link(original.native, path.native)


def _write_new_file(call: Call, path: FilePath, text: str, force: bool) -> None:
    with FileErrors(path.shown), open_for_writing(call.session, path.native, "wb" if force else "xb") as file:
        file.write(UTF8.encode(text))


def _new_entry(call: Call, text: str, value: Any, force: bool) -> Iterator[Any]:
    for entry in Selection(call, None, [text]).each_item(must_exist=False):
        if isinstance(entry, FilePath) or not call.should_process(f"Item: {entry.name}", "New Item"):
            continue
        if entry.item is not None and not force:
            call.error(bad_argument(f"The item at path '{entry.name}' already exists."))
        elif value is None and entry.drive == "env":
            message = "Value cannot be null. (Parameter 'value')"
            kind = "System.ArgumentNullException"
            call.error(net_error(kind, message, "NewItemValueNotSpecified", category="InvalidArgument"))
        else:
            entry.set(value, force)
            yield entry.current()


@cmdlet(
    "mkdir", default_set="pathSet", should_process=True, error_source="Microsoft.PowerShell.Commands.NewItemCommand"
)
def make_directory(call: Call, *, path: NewPaths = None, name: NewName = "", force: bool = False) -> Iterator[Any]:
    """Makes a folder."""
    yield from new_item(call, path=path, name=name, item_type="Directory", force=force)


@cmdlet("New-TemporaryFile", should_process=True)
def make_temporary_file(call: Call) -> Item | None:
    """Makes an empty file in the temporary folder."""
    if not call.should_process(temporary_folder(call.session), "New-TemporaryFile"):
        return None
    path = new_temporary_file(call.session)
    return unread_item_at(path, path.shown)


def _set_entries(selection: Selection, action: str, value: Any, must_exist: bool) -> Iterator[Any]:
    call = selection.call
    for entry in selection.each_item(must_exist):
        if isinstance(entry, FilePath):
            message = "Provider operation stopped because the provider does not support this operation."
            kind = f"{AUTOMATION}.PSNotSupportedException"
            call.error(net_error(kind, message, "NotSupported", category="NotImplemented"))
        elif call.should_process(f"Item: {entry.name}", action):
            with Reporting(call):
                entry.set(value, selection.hidden)
            yield entry


@cmdlet("Set-Item", default_set="Path", should_process=True, lacks="Credential Filter Options")
def set_item(
    call: Call,
    *,
    path: Paths = None,
    literal_path: LiteralPaths = None,
    value: Annotated[Any, Param(position=1, pipeline=True, by_name=True)] = None,
    force: bool = False,
    pass_thru: bool = False,
    include: Patterns = None,
    exclude: Patterns = None,
) -> Iterator[Any]:
    """Sets an environment variable, a variable, a function or an alias."""
    selection = Selection(call, path, literal_path, "", include, exclude, force)
    for entry in _set_entries(selection, "Set Item", value, must_exist=False):
        if pass_thru:
            yield entry.current()


@cmdlet("Clear-Item", default_set="Path", should_process=True, lacks="Credential Filter")
def clear_item(
    call: Call,
    *,
    path: PipedPaths = None,
    literal_path: LiteralPaths = None,
    force: bool = False,
    include: Patterns = None,
    exclude: Patterns = None,
) -> None:
    """Takes the value from an environment variable, a variable, a function or an alias."""
    list(_set_entries(Selection(call, path, literal_path, "", include, exclude, force), "Clear Item", None, True))


_PROPERTY = Param(position=1, aliases="PSProperty")


def _property(item: Item, name: str, error_id: str) -> Any:
    value = find_property(item, name)
    if value is MISSING:
        raise io_error(f"The property {name} does not exist or was not found.", error_id, "ReadError", name)
    return value


@cmdlet("Get-ItemProperty", default_set="Path", lacks="Credential")
def get_item_property(
    call: Call,
    *,
    path: PipedPaths = None,
    literal_path: LiteralPaths = None,
    name: Annotated[list[str] | None, _PROPERTY] = None,
    filter: str = "",
    include: Patterns = None,
    exclude: Patterns = None,
) -> Iterator[Any]:
    """Gets the properties of files and folders."""
    for item in map(item_at, Selection(call, path, literal_path, filter, include, exclude).each_file()):
        chosen = []
        for wanted in name or ():
            with Reporting(call):
                chosen.append((wanted, _property(item, wanted, "GetValueError")))
        if not name:
            yield item
        elif chosen:
            located = [(key, item.get_dynamic(key)) for key in item.dynamic_names() if key != "PSIsContainer"]
            yield PSObject.of(chosen + located)


@cmdlet("Get-ItemPropertyValue", default_set="Path", lacks="Credential")
def get_item_property_value(
    call: Call,
    *,
    path: Annotated[list[str] | None, Param(position=0, sets="Path", pipeline=True, by_name=True)] = None,
    literal_path: LiteralPaths = None,
    name: Annotated[list[str], _PROPERTY],
    filter: str = "",
    include: Patterns = None,
    exclude: Patterns = None,
) -> Iterator[Any]:
    """Gets the values of properties of files and folders."""
    refuse_empty(call, "Path")
    for item in map(item_at, Selection(call, path or ["."], literal_path, filter, include, exclude).each_file()):
        for wanted in name:
            yield _property(item, wanted, "")


@cmdlet("Set-ItemProperty", default_set="Path", should_process=True, lacks="Credential InputObject")
def set_item_property(
    call: Call,
    *,
    path: Paths = None,
    literal_path: LiteralPaths = None,
    name: Annotated[str, _PROPERTY],
    value: Annotated[Any, Param(position=2, allow_empty=True)],
    type: Any = None,
    pass_thru: bool = False,
    force: bool = False,
    filter: str = "",
    include: Patterns = None,
    exclude: Patterns = None,
) -> Iterator[Any]:
    """Sets a property of files and folders, such as IsReadOnly or LastWriteTime."""
    for item in map(item_at, Selection(call, path, literal_path, filter, include, exclude, force).each_file()):
        if type is not None:
            raise bad_argument("-Type is for values of the registry, and this path is a file's.")
        action = "Set Property Directory" if os.path.isdir(item.path.native) else "Set Property File"
        if call.should_process(f"Item: {item.path.shown} Property: {name} Value: {to_str(value)}", action):
            done = None
            with Reporting(call):
                _property(item, name, "SetPropertyError")
                set_member(item, name, value)
                done = PSObject.of([(name, value)])
            if pass_thru and done is not None:
                yield done


@cmdlet("Unblock-File", default_set="Path", should_process=True)
def unblock_file(call: Call, *, path: Paths = None, literal_path: LiteralPaths = None) -> None:
    """Removes the mark that Windows puts on a download. On other systems a file has none."""
    for file in Selection(call, path, literal_path).each_file():
        mark = f"{file.native}:Zone.Identifier"
        if call.should_process(file.shown, "Unblock-File") and os.name == "nt" and os.path.exists(mark):
            with Reporting(call):
                operations.delete_file(call.session, FilePath(mark, file.shown))
