"""Variable assets: named values that outlive jobs, as `interpreter.snapshot.encode_value` writes them.

All values are stored encrypted, since any may hold a credential. `encrypted` marks those that are also
withheld from listings and masked in output.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from runtime.assets.model import Variable
from runtime.assets.store import Assets
from runtime.errors import Refused
from runtime.model import Actor


class Variables(Assets[Variable]):
    kind, noun, remedy = "variable", "variable asset", "Set-SmaVariable creates one."

    def read(self, name: str) -> tuple[Variable, bytes]:
        """Gives a secret too. What lists variables calls `shown`."""
        return self._open(name)

    def shown(self, name: str) -> tuple[Variable, bytes | None]:
        """With no value if it is encrypted."""
        variable, value = self._open(name)
        return variable, None if variable.encrypted else value

    def update(self, name: str, value: bytes, actor: Actor, *, description: str | None = None) -> Variable:
        """Change a variable that exists."""
        with self._changing(name, actor):
            old = self.find(name)
            return self._save(old, name, description, value, encrypted=old.encrypted)

    def set(
        self,
        name: str,
        value: bytes,
        actor: Actor,
        *,
        description: str | None = None,
        encrypted: bool = False,
        replace: bool = True,
    ) -> Variable:
        """Create or change a variable. Whether it is a secret is fixed when it is created."""
        with self._changing(name, actor):
            old = self._replaced(name, replace)
            if old and encrypted and not old.encrypted:
                raise Refused(f"The variable '{name}' exists and is not encrypted. Remove it, and create it again.")
            return self._save(old, name, description, value, encrypted=old.encrypted if old else encrypted)

    def _record(self, row: Sequence[Any]) -> Variable:
        variable = Variable(*row)
        return variable._replace(encrypted=bool(variable.encrypted))
