"""Credential assets: a user name, and a password that is a secret."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from runtime.assets.model import Credential
from runtime.assets.store import Assets
from runtime.errors import Refused
from runtime.model import Actor

MAX_USER_NAME_LENGTH = 512


class Credentials(Assets[Credential]):
    kind, noun, remedy = "credential", "credential asset", "Set-SmaCredential creates one."

    def read(self, name: str) -> tuple[Credential, str]:
        """With its password."""
        credential, password = self._open(name)
        return credential, password.decode(errors="surrogatepass")

    def set(
        self,
        name: str,
        user_name: str,
        password: str | None,
        actor: Actor,
        *,
        description: str | None = None,
        replace: bool = True,
    ) -> Credential:
        """Create or change a credential. With no password, one that exists keeps its own."""
        if not user_name or len(user_name) > MAX_USER_NAME_LENGTH or not user_name.isprintable():
            raise Refused(f"A credential's user name must be 1 to {MAX_USER_NAME_LENGTH} printable characters.")
        with self._changing(name, actor):
            old = self._replaced(name, replace)
            if password is None and old is None:
                raise Refused(f"The credential '{name}' is new, so it needs a password.")
            value = self._open(name)[1] if password is None else password.encode(errors="surrogatepass")
            return self._save(old, name, description, value, user_name=user_name)

    def _record(self, row: Sequence[Any]) -> Credential:
        return Credential(*row)
