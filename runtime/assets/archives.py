"""A module's zip file: what it must look like, and unpacking it within bounds."""

from __future__ import annotations

import io
import re
import stat
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from runtime.errors import Refused, StoreError

MAX_ARCHIVE_BYTES = 100 << 20
MAX_UNPACKED_BYTES = 512 << 20
MAX_ENTRIES = 20_000
MAX_DEPTH = 32
MAX_NAME_BYTES = 255

_ENTRY_MARK = b"PK\x01\x02"
_ENCRYPTED = 1
_BOUNDED_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
"""`zipfile` expands the others a whole block at a time, whatever size the entry declares."""
_MAIN_FILE = r"(?i)\.(psd1|psm1|dll)"
_VERSION = r"[0-9]+(\.[0-9]+){1,3}"

Parts = tuple[str, ...]


class ModuleZip:
    """Making one checks every entry's name and size, and unpacks nothing."""

    def __init__(self, file_name: str, data: bytes) -> None:
        self._file_name = file_name
        if len(data) > MAX_ARCHIVE_BYTES:
            raise self._refusal(f"it is larger than {MAX_ARCHIVE_BYTES >> 20} MiB")
        too_many = self._refusal(f"it has more than {MAX_ENTRIES:,} files and folders")
        if data.count(_ENTRY_MARK) > 5 * MAX_ENTRIES:  # Even listing them would be slow. Some may be of inner zips.
            raise too_many
        with self._reading():
            self._zip = zipfile.ZipFile(io.BytesIO(data))
        entries = self._zip.infolist()
        if len(entries) > MAX_ENTRIES:
            raise too_many
        if sum(entry.file_size for entry in entries) > MAX_UNPACKED_BYTES:
            raise self._refusal(f"it unpacks to more than {MAX_UNPACKED_BYTES >> 20} MiB")
        self._files: dict[Parts, zipfile.ZipInfo] = {}
        self._folders: set[Parts] = set()
        for entry in entries:
            self._add(entry)
            if len(self._files) + len(self._folders) > MAX_ENTRIES:
                raise too_many
        if clashes := self._folders & self._files.keys():
            raise self._refusal(f"{'/'.join(min(clashes))!r} is both a file and a folder")
        self.name, self._depth = self._find_module()

    def unpack(self, folder: Path) -> None:
        """Write the module's own folder at this new path."""
        try:
            folder.mkdir()
            for parts in sorted(self._folders):
                folder.joinpath(*parts[self._depth :]).mkdir(exist_ok=True)
            for parts, entry in self._files.items():
                mode = 0o700 if entry.external_attr >> 16 & stat.S_IXUSR else 0o600
                with open(path := folder.joinpath(*parts[self._depth :]), "xb") as file:
                    file.writelines(self._blocks(entry))
                path.chmod(mode)
        except OSError as error:
            raise StoreError(f"Cannot unpack the module '{self.name}' in {folder}: {error.strerror}.") from error

    def _blocks(self, entry: zipfile.ZipInfo) -> Iterator[bytes]:
        with self._reading(), self._zip.open(entry) as content:  # It gives no more than the entry declares.
            yield from iter(lambda: content.read(1 << 20), b"")

    def _add(self, entry: zipfile.ZipInfo) -> None:
        name = entry.filename.replace("\\", "/")  # As Windows PowerShell's Compress-Archive writes them.
        parts = tuple(part for part in name.split("/") if part not in ("", "."))
        if name.startswith("/") or ":" in name or any(not part.strip(". ") for part in parts):
            raise self._refusal(f"the entry {name!r} could lead outside the module's folder")
        if len(parts) > MAX_DEPTH:
            raise self._refusal(f"it has folders more than {MAX_DEPTH} deep")
        if not name.isprintable() or any(len(part.encode()) > MAX_NAME_BYTES for part in parts):
            raise self._refusal(f"the name {name[:80]!r} is too long, or is not printable")
        if stat.S_ISLNK(entry.external_attr >> 16):
            raise self._refusal(f"the entry {name!r} is a symbolic link")
        if entry.flag_bits & _ENCRYPTED or entry.compress_type not in _BOUNDED_METHODS:
            raise self._refusal(f"the entry {name!r} is encrypted, or is compressed by a method other than Deflate")
        if not parts or parts[0] == "__MACOSX" or parts == (".DS_Store",):
            return
        is_folder = name.endswith("/")
        self._folders.update(parts[:end] for end in range(1, len(parts) + is_folder))
        if not is_folder and self._files.setdefault(parts, entry) is not entry:
            raise self._refusal(f"it has two entries named {name!r}")

    def _find_module(self) -> tuple[str, int]:
        """The module's name, and how many folders lie around its files."""
        tops = {parts[0] for parts in (*self._files, *self._folders)}
        if len(tops) == 1:
            [top] = tops
            for *folders, file in self._files:
                is_placed = len(folders) == 1 or (len(folders) == 2 and re.fullmatch(_VERSION, folders[1]))
                if is_placed and re.fullmatch(_MAIN_FILE, file.lower().removeprefix(top.lower())):
                    return top, 1
        # With no folder, as the gallery's packages come, the only manifest or else the only script gives the name.
        for ending in (".psd1", ".psm1", ".dll"):
            names = [parts[0][: -len(ending)] for parts in self._files if len(parts) == 1 and _ends(parts[0], ending)]
            names = [name for name in names if name.lower() == Path(self._file_name).stem.lower()] or names
            if len(names) == 1 and names[0].strip(". "):
                return names[0], 0
            if names:
                break
        raise self._refusal("it must hold one folder, Name, with Name.psd1, Name.psm1 or Name.dll in it")

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except (zipfile.BadZipFile, zlib.error, EOFError, ValueError, NotImplementedError, OverflowError) as error:
            raise self._refusal("it is not a zip file, or is damaged") from error

    def _refusal(self, problem: str) -> Refused:
        return Refused(f"{self._file_name} cannot be a module: {problem}.")


def _ends(name: str, ending: str) -> bool:
    return name.lower().endswith(ending)
