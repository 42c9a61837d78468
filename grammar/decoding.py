"""Files as people save them, to text."""

from __future__ import annotations

import os
from codecs import BOM_UTF16_BE, BOM_UTF16_LE

from grammar.diagnostics import Diagnostic, SourceError
from grammar.limits import MAX_SOURCE_SIZE
from grammar.source import Source


def decode(data: bytes) -> str:
    """Read UTF-8, UTF-16 or UTF-32 with its byte order mark, UTF-8, or Windows-1252. Line ends stay as they are."""
    if data.isascii() and b"\0" not in data:
        return data.decode("ascii")
    if data in (BOM_UTF16_LE, BOM_UTF16_BE):  # An empty file, too short for UnicodeDammit to see the mark.
        return ""
    import logging

    from bs4 import UnicodeDammit

    logging.getLogger("bs4.dammit").setLevel(logging.ERROR)  # Its warning names no file.
    return UnicodeDammit(data, user_encodings=["utf-8", "cp1252"]).unicode_markup or ""


def make_source(name: str, text: str) -> Source:
    return Source(name, text.replace("\r\n", "\n").replace("\r", "\n"))


def read_source(path: str | os.PathLike[str]) -> Source:
    """Read a script, or raise SourceError if the file is unreadable, too large or not text."""
    name = os.fspath(path)
    try:
        with open(name, "rb") as file:
            data = file.read(MAX_SOURCE_SIZE + 1)
    except OSError as error:
        message = f"cannot read this file: {error.strerror}"
        raise _refusal(name, message, "Check the path and your right to read it.", "unreadable-file") from None
    return source_from_bytes(name, data)


def source_from_bytes(name: str, data: bytes) -> Source:
    check_size(name, len(data))
    text = decode(data)
    if "\0" in text:
        remedy = "If it is a script, save it as UTF-8, or as UTF-16 with a byte order mark."
        raise _refusal(name, "this is not a text file", remedy, "binary-file")
    return make_source(name, text)


def check_size(name: str, size: int) -> None:
    if size > MAX_SOURCE_SIZE:
        message = f"the script is larger than the limit of {MAX_SOURCE_SIZE >> 20} MiB"
        raise _refusal(name, message, "Split it, or move its data to a file that it reads.", "too-large")


def _refusal(name: str, message: str, remedy: str, code: str) -> SourceError:
    return SourceError(Diagnostic(Source(name, ""), 0, 0, message, remedy, code))
