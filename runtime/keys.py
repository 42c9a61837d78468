"""Encryption: AES-256-GCM, under keys that live outside the database.

The key file holds one key a line, in hex. The database says which of them encrypts, so that machines whose files
differ cannot disagree. What a key seals starts with its id, so older data stays readable. Each job has a key of its
own, sealed by the installation's: a rotation then rewrites one value for each job, and no key meets enough random
nonces to repeat one.
"""

from __future__ import annotations

import hashlib
import os
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache, lru_cache
from pathlib import Path

from runtime.database import Database
from runtime.errors import ServiceError, StoreError, Unreadable
from runtime.files import create_private_file

KEY_BYTES = 32
ID_BYTES = 4
_NONCE_BYTES = 12

ACTIVITY = "keys"
"""Whoever seals shares it, and whoever changes the keys excludes them."""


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
    def __init__(self, path: Path, database: Database) -> None:
        self.path = path
        self._database = database
        self._current: tuple[int, Callable[[], tuple[bytes, Cipher]]] | None = None
        """With the transaction in which it was looked up."""

    def seal(self, data: bytes, purpose: str) -> bytes:
        """Call it in the transaction that stores the result. The current key cannot change before that ends."""
        key_id, cipher = self.require()
        return key_id + cipher.seal(data, purpose)

    def open(self, sealed: bytes, purpose: str, subject: str) -> bytes:
        if not isinstance(sealed, bytes):
            raise damaged(subject, "it is not binary data")
        key_id = sealed[:ID_BYTES]
        cipher = self._ciphers().get(key_id)
        if cipher is None:
            raise Unreadable(
                f"{subject} was encrypted with key {key_id.hex()}, which is not in {self.path}. Nothing was "
                "changed. Add the original key to that file as another line, and keep the lines that it has."
            )
        return cipher.open(sealed[ID_BYTES:], purpose, subject)

    def require(self) -> tuple[bytes, Cipher]:
        """The current key and its id. The first is made on first use, but never beside one that is only missing."""
        with self._database:
            return self.foresee()()

    def foresee(self) -> Callable[[], tuple[bytes, Cipher]]:
        """For a transaction that will seal after its next read: the key is then looked up in the same exchange."""
        database = self._database
        if self._current is None or self._current[0] != database.transactions:
            database.share(ACTIVITY)
            listed = database.rows_later("list_key_ids")
            self._current = database.transactions, cache(lambda: self._current_among(listed()))
        return self._current[1]

    def _current_among(self, listed: list[tuple[str, bool]]) -> tuple[bytes, Cipher]:
        key_id = _current_id(listed) or self._adopt_first()
        if (cipher := self._ciphers().get(key_id)) is None:
            raise self._missing(key_id)
        return key_id, cipher

    def lack(self) -> str | None:
        """What keeps this machine from using the current key, if anything."""
        key_id = self.current_id()
        try:
            return None if key_id is None or key_id in self._ciphers() else str(self._missing(key_id))
        except ServiceError as error:
            return str(error)

    def known(self) -> dict[bytes, bool]:
        """The id of each key that has ever encrypted, and whether it is the current one."""
        return {bytes.fromhex(key_id): bool(is_current) for key_id, is_current in self._database.rows("list_key_ids")}

    def current_id(self) -> bytes | None:
        return _current_id(self._database.rows("list_key_ids"))

    def report(self) -> str:
        """The ids in the file, as a worker tells them to the other machines."""
        with suppress(ServiceError):
            return " ".join(key_id.hex() for key_id in self._ciphers())
        return ""

    def _adopt_first(self) -> bytes:
        self._database.exclude("first key")
        if key_id := self.current_id():
            return key_id
        if (known := self.known()) and known.keys().isdisjoint(self._ciphers()):
            raise self._missing(next(iter(known)))
        if not self._ciphers():
            create_private_file(self.path, as_lines([new_key()]))
        key_id = next(iter(self._ciphers()))
        self._database.write("adopt_key", {"id": key_id.hex()})
        return key_id

    def _missing(self, key_id: bytes) -> Unreadable:
        return Unreadable(
            f"The database {self._database.name} is encrypted with key {key_id.hex()}, which is not in {self.path}. "
            "Copy that file from a machine that already uses the database, or from its backup. If the key is lost "
            "for good, see 'sma key reset --help'."
        )

    def _ciphers(self) -> dict[bytes, Cipher]:
        return _ciphers(read_keys(self.path))


def _current_id(listed: list[tuple[str, bool]]) -> bytes | None:
    return next((bytes.fromhex(key_id) for key_id, is_current in listed if is_current), None)


def id_of(key: bytes) -> bytes:
    return hashlib.sha256(key).digest()[:ID_BYTES]


def as_lines(keys: Iterable[bytes]) -> bytes:
    return "".join(f"{key.hex()}\n" for key in keys).encode()


def read_keys(path: Path) -> tuple[bytes, ...]:
    """A file that does not exist has none."""
    try:
        with open(path, "rb", buffering=0) as file:
            keys = tuple(map(bytes.fromhex, file.read().decode("utf-8-sig").split()))
    except FileNotFoundError:
        return ()
    except OSError as error:
        raise StoreError(f"Cannot read the key file {path}: {error.strerror}.") from error
    except ValueError:
        keys = ()
    if set(map(len, keys)) != {KEY_BYTES}:
        raise Unreadable(
            f"The key file {path} is damaged: each line must be {KEY_BYTES * 2} hexadecimal digits. "
            "Nothing was changed. Restore it from a backup."
        )
    return keys


@lru_cache(maxsize=1)
def _ciphers(keys: tuple[bytes, ...]) -> dict[bytes, Cipher]:
    return {id_of(key): Cipher(key) for key in keys}
