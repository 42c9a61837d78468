"""Connection assets, and the types that say which fields each has and which of those are secrets."""

from __future__ import annotations

import json
import re
from collections.abc import Mapping, Sequence
from typing import Any

from runtime.assets.model import Connection, ConnectionType, Field
from runtime.assets.store import Assets, check_name
from runtime.database import Database
from runtime.errors import Conflict, Refused
from runtime.keys import KeyRing
from runtime.model import Actor

Value = str | int | bool | None
"""None is a field that has no value."""

MAX_FIELDS = 200
_ONE_AT_A_TIME = "connections"
"""A type must not change while a connection is checked against it."""
_TRUTH = {"true": True, "$true": True, "1": True, "false": False, "$false": False, "0": False}


class ConnectionTypes(Assets[ConnectionType]):
    kind, noun = "connection_type", "connection type"
    remedy = "Get-SmaConnectionType lists them. Importing a module adds the one that it declares."

    def set(
        self, name: str, fields: Sequence[Field], actor: Actor, *, description: str | None = None
    ) -> ConnectionType:
        """Create or change a type. No change may cost a connection a value, or bring a secret into view."""
        check_fields(fields)
        with self._changing(name, actor):
            old, now = self.get(name), {field.name.lower(): field for field in fields}
            for was in old.fields if old else ():
                field = now.get(was.name.lower())
                if field is None or field.type.lower() != was.type.lower() or field.encrypted < was.encrypted:
                    self._require_unused(name, f"its field '{was.name}' cannot be dropped, retyped or decrypted")
            return self._save(old, name, description, None, fields=tuple(fields))

    def remove(self, name: str, actor: Actor) -> None:
        with self._changing(name, actor):
            self._require_unused(name, "it cannot be removed")
            super().remove(name, actor)

    def _require_unused(self, name: str, consequence: str) -> None:
        if users := self._database.rows("find_connection_of_type", type_id=self.find(name).id):
            raise Refused(
                f"The connection '{users[0][0]}' is of the type '{name}', so {consequence}. "
                "Remove the connections of that type first."
            )

    def _activity(self, name: str) -> str:
        return _ONE_AT_A_TIME

    def _record(self, row: Sequence[Any]) -> ConnectionType:
        fields = tuple(Field(*field) for field in json.loads(row[ConnectionType._fields.index("fields")]))
        return ConnectionType(*row)._replace(fields=fields)


class Connections(Assets[Connection]):
    kind, noun, remedy = "connection", "connection asset", "New-SmaConnection creates one."

    def __init__(self, database: Database, keys: KeyRing) -> None:
        super().__init__(database, keys)
        self._types = ConnectionTypes(database, keys)

    def read(self, name: str) -> tuple[Connection, dict[Field, Value]]:
        """With every field of its type, secrets too. What lists connections calls `shown`."""
        with self._database.snapshot():
            connection, data = self._open(name)
            fields, values = self._types.find(connection.type_name).fields, json.loads(data)
        return connection, {field: values.get(field.name.lower()) for field in fields}

    def shown(self, name: str) -> tuple[Connection, dict[Field, Value]]:
        """With no value in an encrypted field."""
        connection, values = self.read(name)
        return connection, {field: None if field.encrypted else value for field, value in values.items()}

    def create(
        self, name: str, type_name: str, values: Mapping[str, Value], actor: Actor, *, description: str | None = None
    ) -> Connection:
        """Fields may be left out, since SMA's clients fill them in one by one."""
        with self._changing(name, actor):
            if self.get(name):
                raise Conflict(f"The connection '{name}' exists. Change its fields, or remove it first.")
            return self.set(name, type_name, values, actor, description=description)

    def update(self, name: str, values: Mapping[str, Value], actor: Actor) -> Connection:
        """Change some fields of a connection that exists."""
        return self.set(name, None, values, actor)

    def set(
        self,
        name: str,
        type_name: str | None,
        values: Mapping[str, Value],
        actor: Actor,
        *,
        description: str | None = None,
    ) -> Connection:
        """Create a connection, or change some of its fields. One that exists needs no type."""
        with self._changing(name, actor):
            old = self.get(name) if type_name else self.find(name)
            kind = self._types.find(type_name or (old.type_name if old else ""))
            if old and old.type_id != kind.id:
                raise Refused(f"The connection '{name}' is of the type '{old.type_name}'. Remove it to change that.")
            stored = json.loads(self._open(name)[1]) if old else {}
            for field_name, value in values.items():
                stored[field_name.lower()] = _typed(find_field(kind, field_name), value)
            return self._save(old, name, description, json.dumps(stored).encode(), type_id=kind.id, type_name=kind.name)

    def _activity(self, name: str) -> str:
        return _ONE_AT_A_TIME

    def _record(self, row: Sequence[Any]) -> Connection:
        return Connection(*row)


def check_fields(fields: Sequence[Field]) -> None:
    if len(fields) > MAX_FIELDS:
        raise Refused(f"A connection type can have at most {MAX_FIELDS} fields.")
    for field in fields:
        check_name(field.name, "A field's name")
        check_name(field.type, f"The type of the field '{field.name}'")
    if len({field.name.lower() for field in fields}) < len(fields):
        raise Refused("Two fields of the connection type have one name.")


def find_field(kind: ConnectionType, name: str) -> Field:
    for field in kind.fields:
        if field.name.lower() == name.lower():
            return field
    names = ", ".join(field.name for field in kind.fields)
    raise Refused(f"The connection type '{kind.name}' has no field named '{name}'. It has: {names}.")


def unfilled(values: Mapping[Field, Value]) -> list[str]:
    """The fields that should have a value and have none, among what `read` returned."""
    return [field.name for field, value in values.items() if value is None and not field.optional]


def _typed(field: Field, value: Value) -> Value:
    """Booleans and whole numbers keep their types, and all else is text. No message quotes what may be a secret."""
    kind, text = field.type.lower().removeprefix("system."), str(value)
    if value is None:
        return None
    if kind in ("boolean", "bool"):
        if text.lower() not in _TRUTH:
            raise Refused(f"The field '{field.name}' takes true or false.")
        return _TRUTH[text.lower()]
    if kind in ("int32", "int"):
        if not re.fullmatch(r"\s*[-+]?[0-9]{1,10}\s*", text) or not -(1 << 31) <= int(text) < 1 << 31:
            raise Refused(f"The field '{field.name}' takes a whole number of 32 bits.")
        return int(text)
    return text
