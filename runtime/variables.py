"""Variable assets: named values that outlive jobs. Names ignore case.

All values are stored encrypted, since any may hold a credential. `encrypted` marks those that are also
withheld from listings and masked in output.
"""

from __future__ import annotations

import uuid
from typing import Any

from runtime.database import Database
from runtime.errors import NotFound, Refused
from runtime.fencing import check_actor
from runtime.keys import KeyRing
from runtime.model import Actor, Variable

MAX_NAME_LENGTH = 128
MAX_VALUE_BYTES = 4 << 20


class Variables:
    def __init__(self, database: Database, keys: KeyRing) -> None:
        self._database = database
        self._keys = keys

    def all(self) -> list[Variable]:
        return [_variable(row) for row in self._database.rows("list_variables")]

    def find(self, name: str) -> Variable:
        return self._find(name)[0]

    def read(self, name: str) -> tuple[Variable, bytes]:
        variable, sealed = self._find(name)
        return variable, self._keys.open(sealed, _purpose(variable.id), f"The variable '{variable.name}'")

    def update(self, name: str, value: bytes, actor: Actor) -> Variable:
        """Change a variable that exists."""
        with self._database:
            return self.set(self.find(name).name, value, actor)

    def set(
        self, name: str, value: bytes, actor: Actor, *, description: str | None = None, encrypted: bool = False
    ) -> Variable:
        """Create or change a variable. Whether it is a secret is fixed when it is created."""
        if not name.strip() or len(name) > MAX_NAME_LENGTH or not name.isprintable():
            raise Refused(f"A variable's name must be 1 to {MAX_NAME_LENGTH} printable characters.")
        if len(value) > MAX_VALUE_BYTES:
            raise Refused(f"The value for '{name}' is larger than a variable can hold, {MAX_VALUE_BYTES >> 20} MiB.")
        with self._database:
            self._database.exclude(f"variable {name.lower()}")
            check_actor(self._database, actor)
            rows = self._database.rows("get_variable", folded_name=name.lower())
            variable = _variable(rows[0][:-1]) if rows else Variable(str(uuid.uuid4()), name, "", encrypted, 0, 0)
            if encrypted and not variable.encrypted:
                raise Refused(f"The variable '{name}' exists and is not encrypted. Remove it, and create it again.")
            if description is not None:
                variable = variable._replace(description=description)
            row = {"folded_name": name.lower(), "sealed_value": self._keys.seal(value, _purpose(variable.id))}
            self._database.write("set_variable" if rows else "add_variable", variable._asdict() | row)
            return self.find(name)

    def remove(self, name: str, actor: Actor) -> None:
        with self._database:
            check_actor(self._database, actor)
            self._database.write("delete_variable", {"folded_name": self.find(name).name.lower()})

    def _find(self, name: str) -> tuple[Variable, bytes]:
        rows = self._database.rows("get_variable", folded_name=name.lower())
        if not rows:
            raise NotFound(f"There is no variable asset named '{name}'. Set-SmaVariable creates one.")
        *fields, sealed = rows[0]
        return _variable(fields), sealed


def _variable(fields: Any) -> Variable:
    variable = Variable(*fields)
    return variable._replace(encrypted=bool(variable.encrypted))


def _purpose(variable_id: str) -> str:
    return f"variable {variable_id}"
