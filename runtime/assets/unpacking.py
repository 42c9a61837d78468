"""The cache of unpacked modules: `modules/DIGEST/Name`. Each `modules/DIGEST` is an entry of a module path."""

from __future__ import annotations

import hashlib
import os
import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from runtime.assets.values import as_script_errors
from runtime.errors import StoreError
from runtime.files import make_private_folder
from runtime.keys import damaged

if TYPE_CHECKING:
    from runtime.assets.modules import Archive
    from runtime.installation import Installation

_DIGITS = 24
_SYNCING_THREADS = 16
_SPARED_SECONDS = 86_400


class PackedModule:
    """A module as a script meets it: unpacked when it is first wanted."""

    def __init__(self, installation: Installation, archive: Archive) -> None:
        self._installation, self._archive = installation, archive
        self.name = archive.name

    @cached_property
    def folder(self) -> str:
        with as_script_errors():
            return str(_unpacked(self._installation, self._archive))

    def may_supply(self, command: str) -> bool:
        return self._commands is None or command.lower() in self._commands

    @cached_property
    def _commands(self) -> set[str] | None:
        """They are on record only for the module's present version."""
        with as_script_errors():
            module = self._installation.modules.get(self.name)
        if module is None or module.digest != self._archive.digest:
            return None
        return {activity.name.lower() for activity in module.activities}


def module_folders(installation: Installation, archives: list[Archive]) -> list[str]:
    """Fetch and unpack those that this machine lacks."""
    return [str(_unpacked(installation, archive)) for archive in archives]


def fetch_archive(installation: Installation, archive: Archive) -> bytes:
    data = b"".join(installation.modules.part(archive, place) for place in archive.places)
    if hashlib.sha256(data).hexdigest() != archive.digest:
        raise damaged(f"The module '{archive.name}'", "its archive has been altered")
    return data


@contextmanager
def scratch_folder(installation: Installation) -> Iterator[Path]:
    make_private_folder(root := _root(installation))
    try:
        with tempfile.TemporaryDirectory(prefix=".", dir=root, ignore_cleanup_errors=True) as folder:
            yield Path(folder)
    except OSError as error:
        raise StoreError(f"Cannot unpack a module in {root}: {error.strerror}.") from error


def _root(installation: Installation) -> Path:
    return installation.settings.cache / "modules"


def _unpacked(installation: Installation, archive: Archive) -> Path:
    folder = _root(installation) / archive.digest[:_DIGITS]
    with suppress(OSError):
        os.utime(folder)
    if (target := folder / archive.name).is_dir():
        return folder
    from runtime.assets.archives import ModuleZip

    data = fetch_archive(installation, archive)
    with scratch_folder(installation) as scratch:
        ModuleZip(f"{archive.name}.zip", data).unpack(draft := scratch / archive.name)
        _sync(draft)
        make_private_folder(folder)
        try:
            draft.rename(target)  # So that it appears whole.
        except OSError:
            if not target.is_dir():  # Another job may have been quicker.
                raise
    _tidy(installation)
    return folder


def _sync(folder: Path) -> None:
    """Or a power cut could leave a module of empty files. Side by side, the files share the disk's flushes."""
    from concurrent.futures import ThreadPoolExecutor

    def sync(path: Path) -> None:
        with open(path, "r+b") as file:
            os.fsync(file.fileno())

    with ThreadPoolExecutor(_SYNCING_THREADS) as pool:
        list(pool.map(sync, filter(Path.is_file, folder.rglob("*"))))


def _tidy(installation: Installation) -> None:
    """Delete what the database no longer has, and what a killed process left, once it has lain unused for a while."""
    stored = {digest[:_DIGITS] for digest in installation.modules.digests()}
    with suppress(OSError):
        for folder in _root(installation).iterdir():
            if folder.name not in stored and folder.stat().st_mtime < time.time() - _SPARED_SECONDS:
                shutil.rmtree(folder.rename(folder.with_name(f".{os.urandom(8).hex()}")), ignore_errors=True)
