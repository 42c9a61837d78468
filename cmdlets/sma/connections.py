"""Connection assets and their types: managing them, and using them in a runbook."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Annotated, Any

from cmdlets.sma.assets import (
    FirstName,
    Name,
    activity,
    asset_entity,
    emit_each,
    keep_secret,
    may_change,
    read_or_report,
    remove,
)
from cmdlets.sma.service import entity, guid, reporting, service, service_cmdlet
from interpreter.commands.declaring import Call, Param
from interpreter.conversion import to_str
from interpreter.dotnet.security.credentials import PSCredential, SecureString
from interpreter.host import Effect
from interpreter.values.arrays import Array
from interpreter.values.base import elements
from interpreter.values.objects import PSObject
from interpreter.values.tables import Hashtable
from runtime.assets.connections import Value, find_field, unfilled
from runtime.assets.model import Connection, ConnectionType, Field, part_id
from runtime.errors import Refused


@service_cmdlet("Get-SmaConnection", default_set="ByName")
def get_sma_connection(
    call: Call,
    *,
    name: Annotated[
        list[str] | None, Param(sets="ByName", pipeline=True, by_name=True, aliases="ConnectionName")
    ] = None,
    connection_type_name: Annotated[list[str] | None, Param(sets="ByType", mandatory=True)] = None,
) -> None:
    """Gets connection assets. The values of encrypted fields are withheld."""
    installation = service(call).installation
    if connection_type_name is not None:
        wanted = {installation.connection_types.find(each).id for each in connection_type_name}
        name = [each.name for each in installation.connections.all() if each.type_id in wanted]
    emit_each(call, installation.connections, name, lambda each: _connection_object(call, each.name))


@service_cmdlet("New-SmaConnection")
def new_sma_connection(
    call: Call,
    *,
    name: str,
    connection_type_name: str,
    connection_field_values: Hashtable | None = None,
    description: str | None = None,
) -> None:
    """Creates a connection asset."""
    host = service(call)
    connections, kind = host.installation.connections, host.installation.connection_types.find(connection_type_name)
    values = _to_store(call, kind, () if connection_field_values is None else connection_field_values.items())
    call.admit(Effect.ASSET, f"connection {name}")
    connections.create(name, kind.name, values, host.actor, description=description)
    if connection_field_values is not None and (missing := unfilled(connections.read(name)[1])):
        call.warning(f"'{name}' has no value yet for {', '.join(missing)}. Set-SmaConnectionFieldValue gives one.")
    call.emit(_connection_object(call, name))


@service_cmdlet("Set-SmaConnectionFieldValue", should_process=True)
def set_sma_connection_field_value(
    call: Call,
    *,
    connection_name: str,
    connection_field_name: str,
    value: Annotated[Any, Param(allow_empty=True)],
    force: bool = False,
) -> None:
    """Changes one field of a connection asset.

    A SecureString goes into a field that is not encrypted only with -Force.
    """
    host = service(call)
    connections = host.installation.connections
    kind = host.installation.connection_types.find(connections.find(connection_name).type_name)
    values = _to_store(call, kind, [(connection_field_name, value)], force=force)
    if may_change(call, connection_name, "connection"):
        connections.update(connection_name, values, host.actor)
        connection, shown = connections.shown(connection_name)
        field = find_field(kind, connection_field_name)
        call.emit(_value_object(connection, field, shown.get(field)))


@service_cmdlet("Remove-SmaConnection", should_process=True)
def remove_sma_connection(call: Call, *, name: Name) -> None:
    """Deletes a connection asset."""
    remove(call, service(call).installation.connections, name, "connection")


@service_cmdlet("Get-SmaConnectionType")
def get_sma_connection_type(call: Call) -> None:
    """Gets the connection types."""
    for kind in service(call).installation.connection_types.all():
        fields = Array(_field_object(kind, field) for field in kind.fields)
        call.emit(asset_entity("ConnectionType", kind, ConnectionFields=fields))


@service_cmdlet("Get-SmaConnectionField")
def get_sma_connection_field(
    call: Call, *, connection_type_name: Annotated[list[str], Param(pipeline=True, by_name=True, aliases="Name")]
) -> None:
    """Gets the fields that connections of a type have."""
    for name in connection_type_name:
        with reporting(call):
            kind = service(call).installation.connection_types.find(name)
            for field in kind.fields:
                call.emit(_field_object(kind, field))


@activity("Get-AutomationConnection")
def get_automation_connection(call: Call, *, name: FirstName, do_not_decrypt: bool = False) -> Hashtable | None:
    """Gets a connection asset as a hashtable of its fields, encrypted ones too."""
    connections = service(call).installation.connections
    read = connections.shown if do_not_decrypt else connections.read
    if (values := read_or_report(call, lambda: read(name)[1])) is None:
        return None
    for field, value in values.items():
        keep_secret(call, value, encrypted=field.encrypted)
    return Hashtable((field.name, value) for field, value in values.items())


def _to_store(
    call: Call, kind: ConnectionType, given: Iterable[tuple[Any, Any]], *, force: bool = False
) -> dict[str, Value]:
    values: dict[str, Value] = {}
    for name, value in given:
        field = find_field(kind, to_str(name))
        keep_secret(call, value, encrypted=field.encrypted)
        if isinstance(value, SecureString):
            if not (field.encrypted or force):
                raise Refused(
                    f"The field '{field.name}' is not encrypted, so it would show the SecureString's text. "
                    "To store that anyway, use Set-SmaConnectionFieldValue -Force."
                )
            value = value.text
        elif isinstance(value, Hashtable | PSObject | PSCredential) or elements(value) is not None:
            raise Refused(f"The field '{field.name}' holds one string, number or Boolean, and no collection or object.")
        values[field.name] = None if value is None else to_str(value)
    return values


def _connection_object(call: Call, name: str) -> PSObject:
    connection, values = service(call).installation.connections.shown(name)
    return asset_entity(
        "Connection",
        connection,
        ConnectionTypeID=guid(connection.type_id),
        ConnectionTypeName=connection.type_name,
        ConnectionFieldValues=Array(_value_object(connection, *each) for each in values.items()),
        Description=connection.description,
    )


def _value_object(connection: Connection, field: Field, value: Value) -> PSObject:
    return entity(
        "ConnectionFieldValue",
        ConnectionFieldValueID=guid(part_id(connection.id, field.name)),
        ConnectionID=guid(connection.id),
        ConnectionName=connection.name,
        ConnectionTypeName=connection.type_name,
        ConnectionFieldName=field.name,
        Value=value,
        **_traits(connection.type_id, field),
    )


def _field_object(kind: ConnectionType, field: Field) -> PSObject:
    return entity("ConnectionField", Name=field.name, **_traits(kind.id, field))


def _traits(type_id: str, field: Field) -> dict[str, Any]:
    return {
        "Type": field.type,
        "IsEncrypted": field.encrypted,
        "IsOptional": field.optional,
        "ConnectionFieldID": guid(part_id(type_id, field.name)),
        "ConnectionTypeID": guid(type_id),
    }
