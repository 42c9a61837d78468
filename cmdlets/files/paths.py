"""Testing, joining, splitting and resolving paths."""

from __future__ import annotations

import os
from collections.abc import Iterator
from functools import reduce
from typing import Annotated, Any

from cmdlets.files.selection import LITERAL, LiteralPaths, Patterns, PipedPaths, Selection, bad_argument
from interpreter.commands.declaring import Call, Param, cmdlet
from interpreter.dotnet.io.path_text import (
    SEPARATORS,
    file_name,
    folder_of,
    root_of,
    separator_for,
    split_extension,
    with_separators,
)
from interpreter.dotnet.time.dates import DateTime
from interpreter.errors import PSError, net_error
from interpreter.paths import (
    PROVIDER_PATH,
    SESSION_DRIVES,
    FilePath,
    current_folder,
    is_windows_path,
    locate,
    split_drive,
)
from interpreter.values.enums import EnumValue, define_enum

PATH_TYPE = define_enum("Microsoft.PowerShell.Commands.TestPathType", "Any Container Leaf")

_TESTED = Param(position=0, mandatory=True, sets="Path", pipeline=True, by_name=True, allow_empty=True)


class _Lookup(Selection):
    """These cmdlets alone find a file by `name/`."""

    heeds_ending = False


@cmdlet("Test-Path", default_set="Path", lacks="Credential")
def test_path(
    call: Call,
    *,
    path: Annotated[list[str] | None, _TESTED] = None,
    literal_path: Annotated[list[str] | None, LITERAL._replace(allow_empty=True)] = None,
    filter: str = "",
    include: Patterns = None,
    exclude: Patterns = None,
    path_type: Annotated[EnumValue | None, Param(type=PATH_TYPE, aliases="Type")] = None,
    is_valid: bool = False,
    older_than: DateTime | None = None,
    newer_than: DateTime | None = None,
) -> Iterator[bool]:
    """Says whether a path leads to anything."""
    selection = _Lookup(call, path, literal_path, filter, include, exclude)
    if not selection.texts:
        message = "Value cannot be null. (Parameter 'The provided Path argument was null or an empty collection.')"
        call.error(
            net_error("System.ArgumentNullException", message, "NullPathNotPermitted", category="InvalidArgument")
        )
    wanted = path_type.name if path_type else "Any"

    def is_of_type(items: list[Any]) -> bool:
        """Several items are a container only if each is one, and otherwise a leaf."""
        are_folders = (isinstance(item, FilePath) and os.path.isdir(item.native) for item in items)
        return wanted == "Any" or all(are_folders) == (wanted == "Container")

    def is_of_age(item: FilePath | object) -> bool:
        if not isinstance(item, FilePath) or (older_than is None and newer_than is None):
            return True
        written = os.lstat(item.native).st_mtime
        is_old_enough = older_than is None or written < older_than.timestamp()
        return is_old_enough and (newer_than is None or written > newer_than.timestamp())

    for text in selection.texts:
        drive, rest = split_drive(text)
        if not text.strip():
            yield bool(text) and call.dialect.blank_path_exists
        elif is_valid:
            yield _is_valid(call, text)
        elif drive in SESSION_DRIVES and not rest.strip(SEPARATORS):
            yield wanted != "Leaf"
        else:
            found = _found(selection, text)
            yield is_of_type(found) and any(map(is_of_age, found))


def _found(selection: Selection, text: str) -> list[Any]:
    try:
        return selection.items(text)
    except PSError as error:
        if error.fatal:
            raise
        return []


def _is_valid(call: Call, text: str) -> bool:
    if is_windows_path(text):
        return not any(character in '<>:"|?*' or character < " " for character in text[2:])
    drive = split_drive(text)[0]
    return "\0" not in text and (
        not drive or drive in SESSION_DRIVES or bool(_found(Selection(call, None, None), drive + ":"))
    )


def _join(parent: str, child: str) -> str:
    if not parent:
        return with_separators(child)
    if parent.startswith(PROVIDER_PATH):
        return PROVIDER_PATH + _join(parent.removeprefix(PROVIDER_PATH), child)
    parent = with_separators(parent)
    separator = separator_for(parent)
    child = child.replace("/", separator).replace("\\", separator)
    if not parent.endswith(separator):
        parent, child = parent + separator, child.removeprefix(separator)
    return parent + child.removeprefix(separator)


def _resolved(call: Call, texts: list[str], literal: bool = False) -> list[str]:
    selection = _Lookup(call, texts, texts if literal else None)
    return [path.shown + selection.ending(path) for path in selection.each_file()]


@cmdlet("Join-Path", lacks="Credential")
def join_path(
    call: Call,
    *,
    path: Annotated[list[str], Param(position=0, pipeline=True, by_name=True, aliases="PSPath")],
    child_path: Annotated[list[str] | None, Param(position=1, by_name=True, allow_empty=True)],
    additional_child_path: Annotated[list[str] | None, Param(position=2, by_name=True, remaining=True)] = None,
    resolve: bool = False,
) -> Iterator[str]:
    """Joins paths with a separator."""
    children = [*(child_path or [""]), *(additional_child_path or ())]
    joined = [reduce(_join, children, parent) for parent in path]
    yield from _resolved(call, joined) if resolve else joined


def _part(name: str, mandatory: bool = True) -> Param:
    return Param(sets=f"{name}Set", mandatory=mandatory)


_SPLIT_SETS = "ParentSet LeafSet LeafBaseSet ExtensionSet QualifierSet NoQualifierSet IsAbsoluteSet"


@cmdlet("Split-Path", default_set="ParentSet", lacks="Credential")
def split_path(
    call: Call,
    *,
    path: Annotated[
        list[str] | None, Param(position=0, mandatory=True, sets=_SPLIT_SETS, pipeline=True, by_name=True)
    ] = None,
    literal_path: Annotated[list[str] | None, LITERAL._replace(sets="LiteralPathSet")] = None,
    qualifier: Annotated[bool, _part("Qualifier")] = False,
    no_qualifier: Annotated[bool, _part("NoQualifier")] = False,
    parent: Annotated[bool, _part("Parent", mandatory=False)] = False,
    leaf: Annotated[bool, _part("Leaf")] = False,
    leaf_base: Annotated[bool, _part("LeafBase")] = False,
    extension: Annotated[bool, _part("Extension")] = False,
    is_absolute: Annotated[bool, _part("IsAbsolute")] = False,
    resolve: bool = False,
) -> Iterator[str | bool]:
    """Gives one part of a path: its parent, unless another is asked for."""
    texts = literal_path or path or []
    for text in _resolved(call, texts, bool(literal_path)) if resolve else texts:
        provider = PROVIDER_PATH * text.startswith(PROVIDER_PATH)
        text = text.removeprefix(provider)
        drive, rest = split_drive(text)
        if is_absolute:
            yield bool(drive or provider) or (os.sep == "/" and root_of(text) in ("/", "\\"))
        elif qualifier and drive:
            yield text.removesuffix(rest)
        elif qualifier:
            message = f"Cannot parse path because path '{text}' does not have a qualifier specified."
            call.error(net_error("System.FormatException", message, "ParsePathFormatError", category="InvalidArgument"))
        elif no_qualifier:
            yield rest
        elif leaf or leaf_base or extension:
            name = _leaf(call, text)
            yield name if leaf else split_extension(name)[extension]
        elif text in ("/", "\\"):
            raise bad_argument(f"The path '{text}' has no parent.")
        else:
            folder = _parent(text)
            yield folder and provider + folder


def _trimmed(text: str) -> str:
    root = root_of(text)
    return root + text[len(root) :].rstrip(SEPARATORS)


def _leaf(call: Call, text: str) -> str:
    drive, rest = split_drive(text)
    trimmed = (rest if drive in (*SESSION_DRIVES, "temp") else text).rstrip(SEPARATORS)
    name = file_name(trimmed.lstrip(SEPARATORS))
    if (name in (".", "..") and not is_windows_path(text)) or trimmed == "~":
        return locate(call.session, text).name
    return name or (trimmed and trimmed + separator_for(text))


def _parent(text: str) -> str:
    text = _trimmed(text)
    folder = folder_of(text) or ""
    repeated = text[len(folder) : len(text) - len(file_name(text))]
    parent = with_separators(folder + (repeated if folder in ("/", "\\") else repeated[1:]))
    return "" if parent == "/" else parent + separator_for(parent) * parent.endswith(":")


@cmdlet("Resolve-Path", default_set="Path", lacks="Credential")
def resolve_path(
    call: Call,
    *,
    path: PipedPaths = None,
    literal_path: LiteralPaths = None,
    relative: bool = False,
    relative_base_path: str = "",
    force: bool = False,
) -> Iterator[Any]:
    """Gives the full paths of the items that a path names."""
    from interpreter.dotnet.io.locations import PathInfo

    base = locate(call.session, relative_base_path) if relative_base_path else current_folder(call.session)
    selection = _Lookup(call, path, literal_path, hidden=force)
    if relative_base_path:
        selection.texts = [
            text if root_of(text) or ":" in text else _join(base.shown, text) for text in selection.texts
        ]
    for found in selection.each_file():
        if not relative:
            yield PathInfo(found.shown + selection.ending(found))
        elif found.shown_parent and os.path.join(base.native, "").startswith(os.path.join(found.native, "")):
            yield os.path.join(os.path.relpath(os.path.dirname(found.native), base.native), found.name)
        else:
            way = os.path.relpath(found.native, base.native)
            yield way if way.startswith(".") else os.path.join(".", way)


@cmdlet("Convert-Path", default_set="Path")
def convert_path(
    call: Call, *, path: PipedPaths = None, literal_path: LiteralPaths = None, force: bool = False
) -> Iterator[str]:
    """Gives the paths by which this machine's programs know the items."""
    selection = _Lookup(call, path, literal_path, hidden=force)
    for found in selection.each_file():
        yield os.path.join(found.native, "") if selection.ending(found) else found.native
