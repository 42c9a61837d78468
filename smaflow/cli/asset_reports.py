"""Assets, for people and for programs. No secret's value comes here."""

from __future__ import annotations

import json
from typing import Any

from runtime.assets.model import Asset, Certificate, Connection, ConnectionType, Credential, Field, Module, Variable
from runtime.installation import Installation
from smaflow.cli.listing import columns, iso, local
from smaflow.cli.terminal import one_line

WITHHELD = "(encrypted)"
_VALUE_WIDTH = 60


def asset_object(installation: Installation, kind: str, asset: Asset) -> dict[str, Any]:
    head = {"Kind": kind, "Id": asset.id, "Name": asset.name, "Description": asset.description}
    times = {"CreationTime": iso(asset.created_at), "LastModifiedTime": iso(asset.modified_at)}
    return head | _own(installation, asset) | times


def _own(installation: Installation, asset: Asset) -> dict[str, Any]:
    match asset:
        case Variable():
            data = None if asset.encrypted else installation.variables.shown(asset.name)[1]
            return {"IsEncrypted": asset.encrypted, "Value": None if data is None else _as_json(data)}
        case Credential():
            return {"UserName": asset.user_name}
        case Certificate():
            named = {"Thumbprint": asset.thumbprint, "Subject": asset.subject}
            return named | {"ExpiryTime": iso(asset.expires_at), "HasPrivateKey": asset.has_private_key}
        case Connection():
            values = installation.connections.shown(asset.name)[1]
            fields = [_field_object(field) | {"Value": value} for field, value in values.items()]
            return {"ConnectionTypeName": asset.type_name, "Fields": fields}
        case ConnectionType():
            return {"Fields": list(map(_field_object, asset.fields))}
    assert isinstance(asset, Module)
    activities = [{"Name": name, "Description": description} for name, description in asset.activities]
    return {
        "Version": asset.version,
        "ModuleVersion": asset.module_version,
        "Size": asset.size,
        "Activities": activities,
    }


def _field_object(field: Field) -> dict[str, Any]:
    return {"Name": field.name, "TypeName": field.type, "IsEncrypted": field.encrypted, "IsOptional": field.optional}


def _as_json(data: bytes) -> Any:
    from interpreter.snapshot import decode_value
    from runtime.assets.values import as_plain_data

    return as_plain_data(decode_value(data))


def summary(installation: Installation, asset: Asset) -> str:
    match asset:
        case Variable():
            return one_line(_variable_text(_own(installation, asset)), _VALUE_WIDTH)
        case Credential():
            return asset.user_name
        case Certificate():
            return f"{one_line(asset.subject, _VALUE_WIDTH // 2)}, until {local(asset.expires_at)}"
        case Connection():
            return asset.type_name
        case ConnectionType():
            return one_line(", ".join(field.name for field in asset.fields), _VALUE_WIDTH)
    assert isinstance(asset, Module)
    return f"version {asset.version}" + (f" ({asset.module_version})" if asset.module_version else "")


def _variable_text(facts: dict[str, Any]) -> str:
    return WITHHELD if facts["IsEncrypted"] else json.dumps(facts["Value"], ensure_ascii=False)


def as_text(installation: Installation, kind: str, asset: Asset) -> str:
    facts = asset_object(installation, kind, asset)
    facts |= {"CreationTime": local(asset.created_at), "LastModifiedTime": local(asset.modified_at)}
    if isinstance(asset, Variable):
        facts["Value"] = _variable_text(facts)
    elif isinstance(asset, Certificate):
        facts["ExpiryTime"] = local(asset.expires_at)
    parts = {
        "Fields": [_field_row(field) for field in facts.pop("Fields", ())],
        "Activities": [list(activity.values()) for activity in facts.pop("Activities", ())],
    }
    lines = columns([(name, str(value)) for name, value in facts.items() if value != ""])
    for heading, rows in parts.items():
        lines += ["", heading, *columns(rows, "  ")] if rows else []
    return "\n".join(lines)


def _field_row(field: dict[str, Any]) -> list[str]:
    value = WITHHELD if field["IsEncrypted"] else field.get("Value")
    return [field["Name"], field["TypeName"], "optional" * field["IsOptional"], "" if value is None else str(value)]
