"""Encryption: AES-256-GCM, under keys that live outside the database.

The key file holds one key a line, in hex, and the first encrypts. What it seals starts with its id, so
that a new key can be put in front while older data stays readable. Each job has a key of its own, sealed by
the installation's: a rotation then rewrites one value for each job, and no key meets enough random nonces
to repeat one.
"""

from __future__ import annotations

import hashlib
import os
from pathlib import Path

from runtime.errors import StoreError, Unreadable
from runtime.files import create_private_file

KEY_BYTES = 32
_ID_BYTES = 4
_NONCE_BYTES = 12


def new_key() -> bytes:
    return os.urandom(KEY_BYTES)


class Cipher:
    """Seals data for one purpose, such as one job's seventh checkpoint. It will not open for any other."""

    def __init__(self, key: bytes) -> None:
        from cryptography.hazmat.primitives.ciphers.aead import AESGCM

        self._aead = AESGCM(key)

    def seal(self, data: bytes, purpose: str) -> bytes:
        nonce = os.urandom(_NONCE_BYTES)
        return nonce + self._aead.encrypt(nonce, data, purpose.encode())

    def open(self, sealed: bytes, purpose: str, subject: str) -> bytes:
        """`subject` names the data for a person, should it be damaged."""
        from cryptography.exceptions import InvalidTag

        try:
            return self._aead.decrypt(sealed[:_NONCE_BYTES], sealed[_NONCE_BYTES:], purpose.encode())
        except (InvalidTag, ValueError, TypeError):
            raise damaged(subject, "it does not decrypt") from None


def damaged(subject: str, how: str) -> Unreadable:
    return Unreadable(f"{subject} is damaged: {how}. Nothing was changed. A backup of the database may have it whole.")


class KeyRing:
    def __init__(self, path: Path) -> None:
        self._path = path

    def seal(self, data: bytes, purpose: str) -> bytes:
        if not self._path.exists():
            create_private_file(self._path, f"{new_key().hex()}\n".encode())
        key_id, key = next(iter(self._read().items()))
        return key_id + Cipher(key).seal(data, purpose)

    def open(self, sealed: bytes, purpose: str, subject: str) -> bytes:
        if not isinstance(sealed, bytes):
            raise damaged(subject, "it is not binary data")
        key_id = sealed[:_ID_BYTES]
        key = self._read().get(key_id) if self._path.exists() else None
        if key is None:
            raise Unreadable(
                f"{subject} was encrypted with key {key_id.hex()}, which is not in {self._path}. Nothing was "
                "changed. Add the original key to that file as another line, and keep the lines that it has."
            )
        return Cipher(key).open(sealed[_ID_BYTES:], purpose, subject)

    def _read(self) -> dict[bytes, bytes]:
        try:
            keys = [bytes.fromhex(line) for line in self._path.read_text("utf-8-sig").split()]
        except OSError as error:
            raise StoreError(f"Cannot read the key file {self._path}: {error.strerror}.") from error
        except ValueError:
            keys = []
        if not keys or any(len(key) != KEY_BYTES for key in keys):
            raise Unreadable(
                f"The key file {self._path} is damaged: each line must be {KEY_BYTES * 2} hexadecimal digits. "
                "Nothing was changed. Restore it from a backup."
            )
        return {hashlib.sha256(key).digest()[:_ID_BYTES]: key for key in keys}
