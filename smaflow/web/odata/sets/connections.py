"""Connections, their types and their fields. An encrypted field is always null when it is read."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from runtime.assets.connections import Value
from runtime.assets.model import Connection, ConnectionType, Field, part_id
from runtime.errors import NotFound
from smaflow.web.odata.expressions import Expression
from smaflow.web.odata.listing import Listing
from smaflow.web.odata.model import EntitySet, Link, Row, Writes
from smaflow.web.odata.sets.assets import named_in
from smaflow.web.odata.sets.shorthand import (
    DESCRIPTION,
    TENANT,
    always,
    boolean,
    description_in,
    guid,
    needed,
    string,
    times,
)
from smaflow.web.visit import Visit


class _Declared(NamedTuple):
    owner: ConnectionType
    field: Field


class _Filled(NamedTuple):
    owner: Connection
    field: Field
    value: Value


def _fields(visit: Visit, where: Expression) -> list[_Declared]:
    return [_Declared(kind, field) for kind in visit.installation.connection_types.all() for field in kind.fields]


def _values(visit: Visit, where: Expression) -> Iterator[_Filled]:
    store = visit.installation.connections
    for each in named_in(where, store, "ConnectionID", "ConnectionName"):
        with suppress(NotFound):
            connection, values = store.shown(each.name)
            yield from (_Filled(connection, *pair) for pair in values.items())


def _create(visit: Visit, sent: Row) -> str:
    store, kind = (
        visit.installation.connections,
        visit.installation.connection_types.with_id(needed(sent, "ConnectionTypeID")),
    )
    return store.create(needed(sent, "Name"), kind.name, {}, visit.actor, description=description_in(sent)).id


def _describe(visit: Visit, row: Row, changes: Row) -> None:
    visit.installation.connections.describe(row["Name"], changes["Description"] or "", visit.actor)


def _fill(visit: Visit, row: Row, changes: Row) -> None:
    values = {row["ConnectionFieldName"]: changes["Value"]}
    visit.installation.connections.update(row["ConnectionName"], values, visit.actor)


SETS = [
    EntitySet(
        "Connections",
        "Connection",
        Listing(lambda visit, where: named_in(where, visit.installation.connections, "ConnectionID")),
        [
            guid("ConnectionID", "id"),
            TENANT,
            guid("ConnectionTypeID", "type_id"),
            string("Name", "name"),
            DESCRIPTION,
            *times(),
        ],
        links=[
            Link("ConnectionFieldValues", "ConnectionFieldValues", "ConnectionID", many=True),
            Link("ConnectionType", "ConnectionTypes", "ConnectionTypeID"),
        ],
        writes=Writes(
            _create,
            _describe,
            ["Description"],
            lambda visit, row: visit.installation.connections.remove(row["Name"], visit.actor),
        ),
    ),
    EntitySet(
        "ConnectionTypes",
        "ConnectionType",
        Listing(lambda visit, where: visit.installation.connection_types.all()),
        [
            guid("ConnectionTypeID", "id"),
            TENANT,
            string("Name", "name"),
            boolean("IsBeingCreated", always(False)),
            *times(),
        ],
        links=[
            Link("ConnectionFields", "ConnectionFields", "ConnectionTypeID", many=True),
            Link("Connections", "Connections", "ConnectionTypeID", many=True),
        ],
        writes=Writes(delete=lambda visit, row: visit.installation.connection_types.remove(row["Name"], visit.actor)),
    ),
    EntitySet(
        "ConnectionFields",
        "ConnectionField",
        Listing(_fields),
        [
            guid("ConnectionFieldID", lambda each: part_id(each.owner.id, each.field.name)),
            TENANT,
            guid("ConnectionTypeID", "owner.id"),
            string("Name", "field.name"),
            string("Type", "field.type"),
            boolean("IsEncrypted", "field.encrypted"),
            boolean("IsOptional", "field.optional"),
            *times("owner."),
        ],
        links=[Link("ConnectionType", "ConnectionTypes", "ConnectionTypeID")],
    ),
    EntitySet(
        "ConnectionFieldValues",
        "ConnectionFieldValue",
        Listing(_values),
        [
            guid("ConnectionFieldValueID", lambda each: part_id(each.owner.id, each.field.name)),
            TENANT,
            guid("ConnectionID", "owner.id"),
            string("ConnectionName", "owner.name", nullable=True),
            guid("ConnectionTypeID", "owner.type_id"),
            string("ConnectionTypeName", "owner.type_name", nullable=True),
            string("Value", lambda each: None if each.value is None else str(each.value), nullable=True),
            guid("ConnectionFieldID", lambda each: part_id(each.owner.type_id, each.field.name)),
            string("ConnectionFieldName", "field.name", nullable=True),
            boolean("IsEncrypted", "field.encrypted"),
            boolean("IsOptional", "field.optional", nullable=True),
            string("Type", "field.type", nullable=True),
            *times("owner."),
        ],
        links=[Link("Connection", "Connections", "ConnectionID")],
        writes=Writes(update=_fill, changeable=["Value"]),
    ),
]
