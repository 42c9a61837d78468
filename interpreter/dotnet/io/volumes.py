"""DriveInfo."""

from __future__ import annotations

import os
import shutil

from interpreter import ambient
from interpreter.dotnet.io.items import DIRECTORY_INFO, new_directory_info
from interpreter.dotnet.types import NetType, define_type
from interpreter.paths import mapped_roots, resolve_path
from interpreter.values.arrays import Array
from interpreter.values.base import Frozen
from interpreter.values.scalars import Int64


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


VOLUME.prop("Name")(Volume.to_string)
VOLUME.prop("IsReady")(lambda volume: os.path.isdir(volume.folder))
VOLUME.prop("RootDirectory")(lambda volume: new_directory_info(DIRECTORY_INFO, volume.name))
VOLUME.prop("AvailableFreeSpace")(lambda volume: _space(volume, "free"))
VOLUME.prop("TotalFreeSpace")(lambda volume: _space(volume, "unused"))
VOLUME.prop("TotalSize")(lambda volume: _space(volume, "total"))
VOLUME.lacks("DriveType DriveFormat VolumeLabel")
