"""Locations, drives and providers, as Get-Location and Get-PSDrive give them."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

from interpreter import ambient
from interpreter.dotnet.io.path_text import root_of
from interpreter.dotnet.types import define_type
from interpreter.errors import AUTOMATION
from interpreter.formatting.views import Column, TableView, add_views
from interpreter.paths import (
    DRIVES,
    PROVIDER_PREFIX,
    SESSION_DRIVES,
    FilePath,
    current_folder,
    locate,
    mapped_roots,
    temporary_folder,
)
from interpreter.values.arrays import Array
from interpreter.values.base import Frozen
from interpreter.values.scalars import Int64

if TYPE_CHECKING:
    from interpreter.session import Session


class Provider(Frozen):
    saved = ("name",)

    def __init__(self, name: str) -> None:
        self.name = name

    def to_string(self) -> str:
        return PROVIDER_PREFIX + self.name


FILE_SYSTEM = Provider("FileSystem")


class Drive(Frozen):
    saved = ("name", "provider", "root", "description")

    def __init__(self, name: str, provider: Provider, root: str = "", description: str = "") -> None:
        self.name = name
        self.provider = provider
        self.root = root
        self.description = description

    def to_string(self) -> str:
        return self.name


class PathInfo(Frozen):
    saved = ("path",)

    def __init__(self, path: str) -> None:
        self.path = path

    @classmethod
    def current(cls, session: Session) -> PathInfo:
        """$PWD"""
        return cls(current_folder(session).shown)

    def to_string(self) -> str:
        return self.path


def session_drive(key: str) -> Drive:
    return Drive(key.capitalize(), Provider(SESSION_DRIVES[key]))


def drive_of(path: FilePath | str) -> Drive:
    root = root_of(path if isinstance(path, str) else path.shown)
    return Drive(root.removesuffix(":\\"), FILE_SYSTEM, root)


def built_in_drives(session: Session) -> list[Drive]:
    letters = [f"{root.upper()}\\" for root, _ in mapped_roots(session) if len(root) == 2]
    if os.name == "nt":
        letters += [f"{letter}:\\" for letter in map(chr, range(65, 91)) if os.path.isdir(f"{letter}:\\")]
    drives = [*map(drive_of, letters if os.name == "nt" else ["/", *letters]), *map(session_drive, SESSION_DRIVES)]
    return [*drives, Drive("Temp", FILE_SYSTEM, os.path.join(temporary_folder(session), ""))]


def all_drives(session: Session) -> list[Drive]:
    drives = built_in_drives(session)
    if made := session.job.statics.get(DRIVES):
        drives += made.values.values()
    return sorted({drive.name.lower(): drive for drive in drives}.values(), key=lambda drive: drive.name.lower())


PROVIDER = define_type(f"{AUTOMATION}.ProviderInfo", Provider)
PROVIDER.prop("Name")(lambda provider: provider.name)
# Each drive leads back to its provider, so listing this would make a deep ConvertTo-Json endless.
PROVIDER.prop("Drives", hidden=True)(
    lambda provider: Array(it for it in all_drives(ambient.session()) if it.provider == provider)
)
PROVIDER.lacks(
    "ImplementingType HelpFile PSSnapIn ModuleName Module Description Capabilities Home ItemSeparator "
    "AltItemSeparator VolumeSeparatedByColon"
)
add_views(PROVIDER, TableView("Name", "Drives"))

PATH_INFO = define_type(f"{AUTOMATION}.PathInfo", PathInfo)
PATH_INFO.prop("Drive")(lambda info: drive_of(info.path))
PATH_INFO.prop("Provider")(lambda info: FILE_SYSTEM)
PATH_INFO.prop("ProviderPath", "Path")(lambda info: info.path)
add_views(PATH_INFO, TableView("Path"))

DRIVE = define_type(f"{AUTOMATION}.PSDriveInfo", Drive)


def _space(drive: Drive, used: bool) -> Int64 | None:
    import shutil

    if drive.provider != FILE_SYSTEM:
        return None
    try:
        usage = shutil.disk_usage(locate(ambient.session(), drive.root).native)
    except OSError:
        return None
    return Int64(usage.total - usage.free if used else usage.free)


def _gigabytes(size: int | None) -> str:
    return f"{size / 2**30:.2f}" if size else ""


def _current_location(drive: Drive) -> str:
    here = current_folder(ambient.session()).shown
    return here[len(drive.root) :] if drive == drive_of(here) else ""


DRIVE.prop("Used")(lambda drive: _space(drive, used=True))
DRIVE.prop("Free")(lambda drive: _space(drive, used=False))
DRIVE.prop("CurrentLocation")(_current_location)
DRIVE.prop("Name")(lambda drive: drive.name)
DRIVE.prop("Provider")(lambda drive: drive.provider)
DRIVE.prop("Root")(lambda drive: drive.root)
DRIVE.prop("Description")(lambda drive: drive.description)
DRIVE.prop("DisplayRoot")(lambda drive: drive.root if drive.root.startswith("\\\\") else None)
DRIVE.lacks("MaximumSize Credential VolumeSeparatedByColon")
add_views(
    DRIVE,
    TableView(
        "Name",
        Column("Used (GB)", lambda drive: _gigabytes(_space(drive, used=True)), align="right"),
        Column("Free (GB)", lambda drive: _gigabytes(_space(drive, used=False)), align="right"),
        Column("Provider", lambda drive: drive.provider.name),
        "Root",
        Column("CurrentLocation", align="right"),
    ),
)
