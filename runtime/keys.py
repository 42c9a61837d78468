"""Encryption: AES-256-GCM, under keys that live outside the database.

The key file holds one key a line, in hex, and the first encrypts. What it seals starts with its id, so
that a new key can be put in front while older data stays readable. Each job has a key of its own, sealed by
the installation's: a rotation then rewrites one value for each job, and no key meets enough random nonces
to repeat one.
"""

from __future__ import annotations

import hashlib
import os
from functools import lru_cache
from pathlib import Path

from runtime.database import Database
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

        self._key = key
        self._aead = AESGCM(key)

    def __reduce__(self) -> tuple[type[Cipher], tuple[bytes]]:
        """A worker hands a job's cipher to the job's process."""
        return Cipher, (self._key,)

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
    def __init__(self, path: Path, shared: Database | None = None) -> None:
        """`shared` is a database that other machines may use, each with a key file of its own."""
        self._path = path
        self._unchecked = shared

    def seal(self, data: bytes, purpose: str) -> bytes:
        key_id, cipher = next(iter(self.require().items()))
        return key_id + cipher.seal(data, purpose)

    def open(self, sealed: bytes, purpose: str, subject: str) -> bytes:
        if not isinstance(sealed, bytes):
            raise damaged(subject, "it is not binary data")
        key_id = sealed[:_ID_BYTES]
        cipher = self._read().get(key_id)
        if cipher is None:
            raise Unreadable(
                f"{subject} was encrypted with key {key_id.hex()}, which is not in {self._path}. Nothing was "
                "changed. Add the original key to that file as another line, and keep the lines that it has."
            )
        return cipher.open(sealed[_ID_BYTES:], purpose, subject)

    def require(self) -> dict[bytes, Cipher]:
        """The keys, by id. The first is made on first use, but never beside one that another machine has made."""
        if (database := self._unchecked) is None:
            return self._read() or self._create()
        with database:
            database.exclude("keys")
            used = {bytes.fromhex(key_id) for (key_id,) in database.rows("list_key_ids")}
            if used and used.isdisjoint(self._read()):
                raise Unreadable(
                    f"The database {database.name} is encrypted with a key that is not in {self._path}. "
                    "Copy that file from a machine that already uses the database."
                )
            keys = self._read() or self._create()
            if (first := next(iter(keys))) in used:
                self._unchecked = None
            else:
                database.write("add_key_id", {"id": first.hex()})
        return keys

    def _create(self) -> dict[bytes, Cipher]:
        create_private_file(self._path, f"{new_key().hex()}\n".encode())
        return self._read()

    def _read(self) -> dict[bytes, Cipher]:
        try:
            with open(self._path, "rb", buffering=0) as file:
                keys = _parse(file.read())
        except FileNotFoundError:
            return {}
        except OSError as error:
            raise StoreError(f"Cannot read the key file {self._path}: {error.strerror}.") from error
        if not keys:
            raise Unreadable(
                f"The key file {self._path} is damaged: each line must be {KEY_BYTES * 2} hexadecimal digits. "
                "Nothing was changed. Restore it from a backup."
            )
        return keys


@lru_cache(maxsize=1)
def _parse(content: bytes) -> dict[bytes, Cipher]:
    try:
        keys = [bytes.fromhex(line) for line in content.decode("utf-8-sig").split()]
    except ValueError:
        return {}
    if any(len(key) != KEY_BYTES for key in keys):
        return {}
    return {hashlib.sha256(key).digest()[:_ID_BYTES]: Cipher(key) for key in keys}
