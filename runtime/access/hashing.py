"""What is stored in place of a secret."""

from __future__ import annotations

import hashlib
import secrets
import unicodedata
from functools import cache
from typing import TYPE_CHECKING

from runtime.errors import Refused

if TYPE_CHECKING:
    from argon2 import PasswordHasher

SHORTEST_PASSWORD, LONGEST_PASSWORD = 8, 1_024


def new_secret(prefix: str = "") -> str:
    return prefix + secrets.token_urlsafe(32)


def digest(secret: str) -> str:
    """For those of `new_secret`, which are too many to guess and so need no slow hash."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def hash_password(password: str) -> str:
    if not SHORTEST_PASSWORD <= len(password) <= LONGEST_PASSWORD:
        raise Refused(f"A password has {SHORTEST_PASSWORD} to {LONGEST_PASSWORD:,} characters.")
    return _hasher().hash(_typed(password))


def is_password(password: str, password_hash: str | None) -> bool:
    """Takes as long with no hash, so that the time does not tell whether a user exists."""
    from argon2.exceptions import VerificationError

    if password_hash is None:
        _hasher().hash(_typed(password))
        return False
    try:
        return _hasher().verify(password_hash, _typed(password))
    except VerificationError:
        return False


def _typed(password: str) -> bytes:
    """Keyboards differ in how they compose an accented letter."""
    return unicodedata.normalize("NFKC", password).encode(errors="replace")


@cache
def _hasher() -> PasswordHasher:
    from argon2 import PasswordHasher

    return PasswordHasher(time_cost=2, memory_cost=19 * 1024, parallelism=1)  # Argon2id, as OWASP advises.
