"""Compress-Archive and Expand-Archive."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import closing, suppress
from typing import Annotated, Any

from cmdlets.files.selection import LITERAL, Selection, refuse_empty
from interpreter.commands.declaring import Call, Param, Sink, cmdlet
from interpreter.conversion import to_str
from interpreter.dotnet.io import operations
from interpreter.dotnet.io.archives import Archive, extract_all, members_of
from interpreter.dotnet.io.items import item_at
from interpreter.dotnet.io.path import random_name
from interpreter.dotnet.io.path_text import SEPARATORS, split_extension
from interpreter.errors import PSError, net_error
from interpreter.file_access import io_error
from interpreter.members import find_property
from interpreter.path_patterns import is_hidden
from interpreter.paths import FilePath, locate
from interpreter.values.base import each


def _invalid(message: str, error_id: str, target: str) -> PSError:
    return net_error("System.InvalidOperationException", message, error_id, category="InvalidArgument", target=target)


def _sources(call: Call, text: str, literal: bool) -> list[FilePath]:
    selection = Selection(call, [text], [text] if literal else None)
    found = selection.paths(text)
    if not all(os.path.exists(path.native) for path in found):
        message = f"The path '{text}' either does not exist or is not a valid file system path."
        raise _invalid(message, "ArchiveCmdletPathNotFound", text)
    return found


def _members(call: Call, sources: list[FilePath]) -> Iterator[tuple[FilePath, str]]:
    """As in PowerShell, what is hidden inside a folder is left out."""
    for source in sources:
        if not os.path.isdir(source.native):
            yield source, source.name
            continue
        for path, name in members_of(call.session, source, f"{source.name}/"):
            if not (is_hidden(path.native) or (os.name != "nt" and "/." in name)):
                yield path, name


def _compress(call: Call, members: list[tuple[FilePath, str]], target: FilePath, level: str, update: bool) -> None:
    """The archive is made beside its place and then moved there, so a failure leaves the old one whole."""
    session = call.session
    draft = locate(session, f"{target.shown}.{random_name()}")
    try:
        with closing(Archive.open(draft, "Create")) as archive:
            if update and os.path.exists(target.native):
                _keep_entries(target, archive, {name for _, name in members}, level)
            for path, name in members:
                archive.add(path, name, level)
        operations.move(session, draft, target, overwrite=True)
    finally:
        with suppress(OSError):
            os.unlink(draft.native)


def _keep_entries(source: FilePath, archive: Archive, replaced: set[str], level: str) -> None:
    with closing(Archive.open(source)) as old:
        for entry in old.entries():
            if entry.info.filename.replace("\\", "/").rstrip("/") not in replaced:
                copy = archive.create(entry.info.filename, level, 0)
                for field in "date_time", "external_attr", "file_size":
                    setattr(copy.info, field, getattr(entry.info, field))
                with closing(entry.open()) as stream:
                    copy.fill(stream.blocks())


@cmdlet(
    "Compress-Archive",
    input=Param(name="Path", position=0, mandatory=True, sets="Path"),
    default_set="Path",
    should_process=True,
    error_source="Compress-Archive",
)
def compress_archive(
    call: Call,
    *,
    literal_path: Annotated[list[str] | None, LITERAL._replace(by_name=False)] = None,
    destination_path: Annotated[str, Param(position=1)],
    compression_level: Annotated[str, Param(choices=("Optimal", "NoCompression", "Fastest"))] = "Optimal",
    update: bool = False,
    force: bool = False,
    pass_thru: bool = False,
) -> Sink:
    """Puts files and folders in a zip archive."""
    refuse_empty(call, "Path")
    sources: list[FilePath] = []

    def add(value: Any) -> None:
        for item in each(value):
            exact = find_property(item, "PSPath")
            sources.extend(_sources(call, to_str(exact or find_property(item, "Path") or item), literal=bool(exact)))

    def end() -> None:
        sources.extend(found for text in literal_path or () for found in _sources(call, text, literal=True))
        target = locate(call.session, destination_path)
        if destination_path[-1] in SEPARATORS:
            target = target.child(".zip")
        if not split_extension(target.name)[1]:
            target = locate(call.session, f"{target.shown}.zip")
        _sources(call, target.shown_parent, literal=True)
        if os.path.exists(target.native) and not (update or force):
            message = (
                f"The archive file {target.shown} already exists. Use the -Update parameter to update the existing "
                "archive file or use the -Force parameter to overwrite the existing archive file."
            )
            raise io_error(message, "ArchiveFileExists", "InvalidArgument", target.shown)
        if len(set(sources)) < len(sources):
            raise _invalid("The paths to compress name an item twice.", "DuplicatePathFound", destination_path)
        if call.should_process(target.shown, "Compress-Archive"):
            members = [(path, name) for path, name in _members(call, sources) if path.native != target.native]
            if members:
                _compress(call, members, target, compression_level, update)
                if pass_thru:
                    call.emit(item_at(target))
            elif force and not update and os.path.exists(target.native):
                call.warning(f"There is nothing to compress, so {target.shown} still holds what it did before.")

    return Sink(add, end)


@cmdlet("Expand-Archive", default_set="Path", should_process=True, error_source="Expand-Archive")
def expand_archive(
    call: Call,
    *,
    path: Annotated[str, Param(position=0, mandatory=True, sets="Path", pipeline=True, by_name=True)] = "",
    literal_path: Annotated[str, LITERAL] = "",
    destination_path: Annotated[str, Param(position=1)] = "",
    force: bool = False,
    pass_thru: bool = False,
) -> Iterator[Any]:
    """Extracts a zip archive. Nothing is ever written outside the destination."""
    refuse_empty(call, "DestinationPath")
    sources = _sources(call, literal_path or path, bool(literal_path))
    if len(sources) != 1:
        message = f"The path '{path}' must name exactly one archive, and names {len(sources)}."
        raise _invalid(message, "InvalidArchiveFilePath", path)
    source = sources[0]
    folder = locate(call.session, destination_path or split_extension(source.name)[0])
    if not call.should_process(source.shown, "Expand-Archive"):
        return
    with closing(Archive.open(source)) as archive:
        planned = []
        for entry, target in archive.plan(folder):
            if force or entry.is_folder or not os.path.lexists(target.native):
                planned.append((entry, target))
                continue
            message = (
                f"Failed to create file '{target.shown}' while expanding the archive file '{source.shown}' contents "
                f"as the file '{target.shown}' already exists. Use the -Force parameter if you want to overwrite the "
                f"existing directory '{target.shown}' contents when expanding the archive file."
            )
            call.error(io_error(message, "ExpandArchiveFileExists", "InvalidOperation", target.shown))
        operations.create_folder(call.session, folder)
        extract_all(call.session, planned, force)
    if pass_thru:
        yield from (item_at(target) for _, target in planned)
