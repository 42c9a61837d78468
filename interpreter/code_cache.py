"""Compiled code on disk, by the text that it came from.

Code holds the script's literals, and one may be a password typed after `sma -c`. So each entry is
encrypted with a key made from that text: only someone who has the script already can read it. That also
keeps a damaged entry from ever being run.
"""

from __future__ import annotations

import marshal
import os
import sys
from contextlib import suppress
from functools import cache
from hashlib import sha512
from pathlib import Path
from typing import Any, cast

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM

from grammar.outline import Outline
from interpreter.program import Compiled

MOST_ENTRIES = 2_000
_NONCE_BYTES = 12


class CacheEntry:
    def __init__(self, folder: Path, content: str) -> None:
        digest = sha512(f"{_compiler_version()}{content}".encode("utf-8", "surrogatepass")).digest()
        self._path = folder / f"{digest[:20].hex()}.code"
        self._cipher = AESGCM(digest[32:])

    def read(self) -> Compiled | None:
        try:
            sealed = self._path.read_bytes()
            data = self._cipher.decrypt(sealed[:_NONCE_BYTES], sealed[_NONCE_BYTES:], None)
        except (OSError, InvalidTag, ValueError):
            return None
        code, offsets, outline, *rest = marshal.loads(data)
        return Compiled(code, offsets, Outline.from_plain(outline), *rest)

    def write(self, compiled: Compiled) -> None:
        code, offsets, _, *rest = cast(tuple[Any, ...], compiled)
        nonce, folder = os.urandom(_NONCE_BYTES), self._path.parent
        data = marshal.dumps((code, offsets, compiled.outline.to_plain(), *rest))
        draft = self._path.with_suffix(f".{nonce.hex()}")
        with suppress(OSError):  # A cache that cannot be written costs only time.
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            draft.touch(mode=0o600)
            draft.write_bytes(nonce + self._cipher.encrypt(nonce, data, None))
            draft.replace(self._path)
            _prune(folder)


def _prune(folder: Path) -> None:
    entries = [entry for entry in os.scandir(folder) if entry.name.endswith(".code")]
    if len(entries) > MOST_ENTRIES:
        for entry in sorted(entries, key=lambda entry: entry.stat().st_mtime)[: len(entries) // 2]:
            os.unlink(entry)


@cache
def _compiler_version() -> str:
    """Changes whenever the parser or the compiler does, in a checkout as well as between releases."""
    root = Path(__file__).parent.parent
    stamps = [
        (status.st_mtime_ns, status.st_size)
        for package in ("grammar", "grammar/builder", "interpreter/compiler")
        for file in os.scandir(root / package)
        if file.is_file() and (status := file.stat())
    ]
    return f"{sys.implementation.cache_tag}{sorted(stamps)}"
