"""Reading and writing whole files, with errors fit to show."""

from __future__ import annotations

import os
from pathlib import Path

from runtime.errors import Refused


def read_bytes(path: str, most: int) -> bytes:
    try:
        with open(path, "rb") as file:
            data = file.read(most + 1)
    except OSError as error:
        raise Refused(f"Cannot read {path}: {error.strerror}.") from error
    if len(data) > most:
        raise Refused(f"{path} is larger than the limit of {most >> 20} MiB.")
    return data


def holds(path: Path, data: bytes) -> bool:
    return path.is_file() and path.stat().st_size == len(data) and path.read_bytes() == data


def replace(path: Path, data: bytes) -> None:
    """The file is whole or as it was. A symbolic link is replaced, and not followed."""
    path.parent.mkdir(parents=True, exist_ok=True)
    unready = path.with_name(f".{os.urandom(8).hex()}")
    try:
        unready.write_bytes(data)
        unready.replace(path)
    finally:
        unready.unlink(missing_ok=True)
