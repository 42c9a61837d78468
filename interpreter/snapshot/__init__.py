"""Checkpoints as versioned data: a graph of records in MessagePack. docs/checkpoint-format.md describes it."""

from __future__ import annotations

from typing import Any

FORMAT_VERSION = 1


class DamagedSnapshot(Exception):
    """The bytes are not a checkpoint that this release can read."""


def encode_value(value: Any) -> bytes:
    """One value and all that it refers to, outside any job's checkpoints."""
    from interpreter.snapshot.encoder import Encoder

    return Encoder().document(value)


def decode_value(data: bytes) -> Any:
    from interpreter.snapshot.decoder import Decoder

    return Decoder().read([data])
