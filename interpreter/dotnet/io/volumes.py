"""DriveInfo."""

from __future__ import annotations

import os
import shutil
from typing import Any

from interpreter import ambient
from interpreter.dotnet.io.items import DIRECTORY_INFO, new_directory_info
from interpreter.dotnet.types import NetType, define_type
from interpreter.errors import unsupported
from interpreter.paths import mapped_roots, resolve_path
from interpreter.values.arrays import Array
from interpreter.values.base import Frozen
from interpreter.values.enums import EnumValue, define_enum
from interpreter.values.scalars import Int64

DRIVE_TYPE = define_enum("System.IO.DriveType", "Unknown NoRootDirectory Removable Fixed Network CDRom Ram")
_MARKS = {
    "Removable": "removable",
    "Network": "remote nfs nfs4 cifs smb3 smbfs 9p ceph fuse.sshfs",
    "CDRom": "cdrom iso9660 udf",
    "Ram": "ramdisk tmpfs ramfs devtmpfs proc sysfs",
}
"""File systems, and the options by which Windows tells the kind."""


class Volume(Frozen):
    saved = ("name",)

    def __init__(self, name: str) -> None:
        self.name = name

    @property
    def folder(self) -> str:
        return resolve_path(ambient.session(), self.name)

    def to_string(self) -> str:
        return self.name


VOLUME = define_type("System.IO.DriveInfo", Volume)


@VOLUME.constructor
def new_volume(_: NetType, name: str) -> Volume:
    return Volume(f"{name[0].upper()}:\\" if (len(name) == 1 and name.isalpha()) or name[1:2] == ":" else name)


@VOLUME.method("GetDrives", static=True)
def get_drives() -> Array:
    """The file systems on disks, and the mapped drive letters."""
    import psutil

    names = {os.path.abspath(os.sep), *(partition.mountpoint for partition in psutil.disk_partitions())}
    names |= {f"{root.upper()}\\" for root, _ in mapped_roots(ambient.session()) if len(root) == 2}
    return Array.of(VOLUME, map(Volume, sorted(names)))


def _space(volume: Volume, field: str) -> Int64 | None:
    try:
        usage = shutil.disk_usage(volume.folder)
    except OSError:
        return None
    return Int64(usage.total - usage.used if field == "unused" else getattr(usage, field))


def _partition(volume: Volume) -> Any:
    """The innermost one that holds it."""
    import psutil

    folder = os.path.normcase(os.path.join(os.path.realpath(volume.folder), ""))
    mounts = {os.path.normcase(os.path.join(each.mountpoint, "")): each for each in psutil.disk_partitions(all=True)}
    return mounts.get(max(filter(folder.startswith, mounts), key=len, default=""))


def _drive_type(volume: Volume) -> EnumValue:
    if not os.path.isdir(volume.folder):
        return DRIVE_TYPE["NoRootDirectory"]
    partition = _partition(volume)
    if partition is None:
        return DRIVE_TYPE["Unknown"]
    marks = {partition.fstype, *partition.opts.split(",")}
    return DRIVE_TYPE[next((kind for kind, known in _MARKS.items() if marks.intersection(known.split())), "Fixed")]


def _drive_format(volume: Volume) -> str | None:
    partition = _partition(volume) if os.path.isdir(volume.folder) else None
    return partition.fstype if partition else None


def _label(volume: Volume) -> str:
    if os.name == "nt":
        raise unsupported("a drive's VolumeLabel on Windows", "Use Get-Volume.")
    return volume.name


VOLUME.prop("Name")(Volume.to_string)
VOLUME.prop("IsReady")(lambda volume: os.path.isdir(volume.folder))
VOLUME.prop("RootDirectory")(lambda volume: new_directory_info(DIRECTORY_INFO, volume.name))
VOLUME.prop("AvailableFreeSpace")(lambda volume: _space(volume, "free"))
VOLUME.prop("TotalFreeSpace")(lambda volume: _space(volume, "unused"))
VOLUME.prop("TotalSize")(lambda volume: _space(volume, "total"))
VOLUME.prop("DriveType")(_drive_type)
VOLUME.prop("DriveFormat")(_drive_format)
VOLUME.prop("VolumeLabel", hidden=os.name == "nt")(_label)
