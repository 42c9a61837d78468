"""What every kind of asset shares: a name that ignores case, a description, fenced changes and sealed values."""

from __future__ import annotations

import json
import uuid
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, ClassVar, Generic, TypeVar

from runtime.assets.model import Asset
from runtime.database import Database
from runtime.errors import Conflict, NotFound, Refused
from runtime.fencing import check_actor
from runtime.keys import KeyRing
from runtime.model import Actor
from runtime.texts import is_storable

A = TypeVar("A", bound=Asset)

MAX_NAME_LENGTH = 128
MAX_DESCRIPTION_LENGTH = 4096
MAX_VALUE_BYTES = 4 << 20


def check_name(name: str, owner: str) -> None:
    if not name.strip() or len(name) > MAX_NAME_LENGTH or not name.isprintable():
        raise Refused(f"{owner} must be 1 to {MAX_NAME_LENGTH} printable characters.")


class Assets(ABC, Generic[A]):
    kind: ClassVar[str]
    """As in the names of its statements."""
    noun: ClassVar[str]
    remedy: ClassVar[str]
    """What to do about a missing one."""

    def __init__(self, database: Database, keys: KeyRing) -> None:
        self._database = database
        self._keys = keys

    def all(self) -> list[A]:
        return [self._record(row) for row in self._database.rows(f"list_{self.kind}s")]

    def get(self, name: str) -> A | None:
        rows = self._rows(f"find_{self.kind}", name)
        return self._record(rows[0]) if rows else None

    def find(self, name: str) -> A:
        if (asset := self.get(name)) is None:
            raise self._missing(name)
        return asset

    def get_by_id(self, asset_id: str) -> A | None:
        rows = self._database.rows(f"find_{self.kind}_by_id", id=asset_id.lower()) if asset_id.isprintable() else ()
        return self._record(rows[0]) if rows else None

    def with_id(self, asset_id: str) -> A:
        if (asset := self.get_by_id(asset_id)) is None:
            raise NotFound(f"There is no {self.noun} with the id '{asset_id}'.")
        return asset

    def seals(self) -> list[Any]:
        """The start of each sealed value. That holds its nonce, so these differ whenever a value has been stored."""
        return self._database.rows(f"list_{self.kind}_seals")

    def describe(self, name: str, description: str, actor: Actor) -> A:
        """Change only the description."""
        with self._changing(name, actor):
            row = {"folded_name": self.find(name).name.lower(), "description": _checked(description)}
            self._database.write(f"describe_{self.kind}", row)
            return self.find(name)

    def remove(self, name: str, actor: Actor) -> None:
        with self._changing(name, actor):
            self._database.write(f"delete_{self.kind}", {"folded_name": self.find(name).name.lower()})

    @abstractmethod
    def _record(self, row: Sequence[Any]) -> A:
        """The asset that a row of this kind's statements holds."""

    def _rows(self, statement: str, name: str) -> list[Any]:
        return self._database.rows(statement, folded_name=name.lower()) if name.isprintable() else []

    def _replaced(self, name: str, replace: bool) -> A | None:
        """What a change is about to replace. Only inside `_changing` does the answer stay true."""
        if (old := self.get(name)) and not replace:
            raise Conflict(f"There is a {self.kind} named '{old.name}' already.")
        return old

    def _missing(self, name: str) -> NotFound:
        return NotFound(f"There is no {self.noun} named '{name}'. {self.remedy}")

    def _activity(self, name: str) -> str:
        """Changes that give the same answer take turns."""
        return f"{self.kind} {name.lower()}"

    @contextmanager
    def _changing(self, name: str, actor: Actor) -> Iterator[None]:
        with self._database:
            self._database.exclude(self._activity(name if name.isprintable() else ""))
            check_actor(self._database, actor)
            yield

    def _save(self, old: A | None, name: str, description: str | None, value: bytes | None, **own: Any) -> A:
        """Create the asset or replace `old`, inside `_changing`. With no description, the old one stays."""
        check_name(name, f"A {self.kind.replace('_', ' ')}'s name")
        row = {column: json.dumps(each) if isinstance(each, tuple) else each for column, each in own.items()}
        row |= {"folded_name": name.lower(), "name": name, "id": old.id if old else str(uuid.uuid4())}
        row["description"] = _checked(description) if description is not None else old.description if old else ""
        if value is not None:
            if len(value) > MAX_VALUE_BYTES:
                most = f"{MAX_VALUE_BYTES >> 20} MiB"
                raise Refused(f"The value for '{name}' is larger than a {self.kind} can hold, {most}.")
            row["sealed_value"] = self._keys.seal(value, f"{self.kind} {row['id']}")
        self._database.write(f"set_{self.kind}" if old else f"add_{self.kind}", row)
        return self.find(name)

    def _open(self, name: str) -> tuple[A, bytes]:
        """For the kinds that have a value."""
        rows = self._rows(f"read_{self.kind}", name)
        if not rows:
            raise self._missing(name)
        *fields, sealed = rows[0]
        asset = self._record(fields)
        return asset, self._keys.open(sealed, f"{self.kind} {asset.id}", f"The {self.kind} '{asset.name}'")


def _checked(description: str) -> str:
    if len(description) > MAX_DESCRIPTION_LENGTH or not is_storable(description):
        raise Refused(f"A description must be text of at most {MAX_DESCRIPTION_LENGTH:,} characters.")
    return description
