"""Checkpoints as versioned data: a graph of records in MessagePack. docs/checkpoint-format.md describes it."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

FORMAT_VERSION = 1
MAX_CHECKPOINT_BYTES = 512 << 20
"""Of a base, or of one delta."""


class DamagedSnapshot(Exception):
    """The bytes are not a checkpoint that this release can read."""


@contextmanager
def distrusting(*passed_on: type[Exception]) -> Iterator[None]:
    """Around code that runs no script, and takes decoded values to have the shapes that a writer gives them."""
    try:
        yield
    except Exception as error:
        if isinstance(error, (DamagedSnapshot, MemoryError, *passed_on)):
            raise
        raise DamagedSnapshot(f"Its contents are not a checkpoint ({type(error).__name__}: {error!s:.200}).") from error


class SnapshotTooLarge(Exception):
    def __str__(self) -> str:
        return f"It is over the limit of {MAX_CHECKPOINT_BYTES >> 20} MiB. Keep large data in files."


def encode_value(value: Any) -> bytes:
    """One value and all that it refers to, outside any job's checkpoints."""
    from interpreter.snapshot.encoder import Encoder

    return Encoder().document(value)


def decode_value(data: bytes) -> Any:
    from interpreter.snapshot.decoder import Decoder

    return Decoder().read([data])
