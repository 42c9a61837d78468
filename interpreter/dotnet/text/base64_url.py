"""Base64Url, the form without padding that web tokens use."""

from __future__ import annotations

import base64

from interpreter.dotnet.text.faults import bad_format
from interpreter.dotnet.types import define_type
from interpreter.values.arrays import Array, byte_array

BASE64_URL = define_type("System.Buffers.Text.Base64Url")


@BASE64_URL.method("EncodeToString", static=True)
def encode(data: bytes) -> str:
    return base64.urlsafe_b64encode(data).decode().rstrip("=")


@BASE64_URL.method("DecodeFromChars", static=True)
def decode(text: str) -> Array:
    digits = "".join(text.split()).rstrip("=")
    try:
        return byte_array(base64.b64decode(digits + "=" * (-len(digits) % 4), b"-_", validate=True))
    except ValueError:
        raise bad_format("The input is not a valid Base-64 string.") from None
