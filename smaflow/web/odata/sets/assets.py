"""Variables, credentials and certificates. A secret can be written, and is always null when it is read."""

from __future__ import annotations

from base64 import b64decode
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple, TypeVar

from interpreter.snapshot import decode_value, encode_value
from runtime.assets.certificates import read_certificate
from runtime.assets.model import Asset, Variable
from runtime.assets.store import Assets
from runtime.errors import NotFound
from smaflow.web.odata.expressions import Expression
from smaflow.web.odata.listing import Listing, possible
from smaflow.web.odata.model import EntitySet, Row, Writes
from smaflow.web.odata.sets.shorthand import (
    DESCRIPTION,
    TENANT,
    always,
    boolean,
    description_in,
    guid,
    needed,
    remark,
    string,
    time,
    times,
)
from smaflow.web.odata.values import from_text, to_text
from smaflow.web.problems import Problem
from smaflow.web.visit import Visit

A = TypeVar("A", bound=Asset)

_SECRETS = [string(name, always(None), nullable=True) for name in ("RawValue", "Value")]


def named_in(where: Expression, store: Assets[A], id_property: str, name_property: str = "Name") -> list[A]:
    """Spares reading those that cannot pass the filter."""
    if (ids := possible(where, id_property)) is not None:
        return [asset for id in ids if (asset := store.get_by_id(id))]
    names = possible(where, name_property)
    return store.all() if names is None else [asset for name in names if (asset := store.get(name))]


class _Shown(NamedTuple):
    variable: Variable
    data: bytes | None


def _variables(visit: Visit, where: Expression) -> Iterator[_Shown]:
    store = visit.installation.variables
    for variable in named_in(where, store, "VariableID"):
        with suppress(NotFound):
            yield _Shown(*store.shown(variable.name))


def _create_variable(visit: Visit, sent: Row) -> str:
    data, encrypted = encode_value(from_text(sent.get("Value"))), sent.get("IsEncrypted", False)
    store, name = visit.installation.variables, needed(sent, "Name")
    return store.set(name, data, visit.actor, description=description_in(sent), encrypted=encrypted, replace=False).id


def _update_variable(visit: Visit, row: Row, changes: Row) -> None:
    if "Value" in changes:
        data = encode_value(from_text(changes["Value"]))
        visit.installation.variables.update(row["Name"], data, visit.actor, description=description_in(changes))
    else:
        visit.installation.variables.describe(row["Name"], changes["Description"] or "", visit.actor)


def _set_credential(visit: Visit, name: str, sent: Row, *, replace: bool = True) -> str:
    user_name, password = needed(sent, "UserName"), sent.get("RawValue", sent.get("Value"))
    store = visit.installation.credentials
    return store.set(name, user_name, password, visit.actor, description=description_in(sent), replace=replace).id


def _set_certificate(visit: Visit, name: str, sent: Row, *, replace: bool = True) -> str:
    """RawValue is the file in Base64, and Value its password."""
    try:
        file = b64decode(needed(sent, "RawValue"))
    except ValueError:
        raise Problem(400, "RawValue must be the certificate's file in Base64.") from None
    contents = read_certificate(file, sent.get("Value") or "")
    store = visit.installation.certificates
    return store.set(name, contents, visit.actor, description=description_in(sent), replace=replace).id


def _update_certificate(visit: Visit, row: Row, changes: Row) -> None:
    if changes.keys() == {"Description"}:
        visit.installation.certificates.describe(row["Name"], changes["Description"] or "", visit.actor)
    else:
        _set_certificate(visit, row["Name"], changes)


SETS = [
    EntitySet(
        "Variables",
        "Variable",
        Listing(_variables),
        [
            guid("VariableID", "variable.id"),
            TENANT,
            string("Name", "variable.name"),
            string("Value", lambda shown: shown.data and to_text(decode_value(shown.data)), nullable=True),
            remark("Description", "variable.description"),
            boolean("IsEncrypted", "variable.encrypted"),
            *times("variable."),
        ],
        writes=Writes(
            _create_variable,
            _update_variable,
            ["Value", "Description"],
            lambda visit, row: visit.installation.variables.remove(row["Name"], visit.actor),
        ),
    ),
    EntitySet(
        "Credentials",
        "Credential",
        Listing(lambda visit, where: named_in(where, visit.installation.credentials, "CredentialID")),
        [
            guid("CredentialID", "id"),
            TENANT,
            string("Name", "name"),
            string("UserName", "user_name"),
            *_SECRETS,
            DESCRIPTION,
            *times(),
        ],
        writes=Writes(
            lambda visit, sent: _set_credential(visit, needed(sent, "Name"), sent, replace=False),
            lambda visit, row, changes: _set_credential(visit, row["Name"], {"UserName": row["UserName"]} | changes),
            ["UserName", "RawValue", "Value", "Description"],
            lambda visit, row: visit.installation.credentials.remove(row["Name"], visit.actor),
        ),
    ),
    EntitySet(
        "Certificates",
        "Certificate",
        Listing(lambda visit, where: named_in(where, visit.installation.certificates, "CertificateID")),
        [
            guid("CertificateID", "id"),
            TENANT,
            string("Name", "name"),
            *_SECRETS,
            DESCRIPTION,
            string("Thumbprint", "thumbprint"),
            time("ExpiryTime", "expires_at"),
            *times(),
        ],
        writes=Writes(
            lambda visit, sent: _set_certificate(visit, needed(sent, "Name"), sent, replace=False),
            _update_certificate,
            ["RawValue", "Value", "Description"],
            lambda visit, row: visit.installation.certificates.remove(row["Name"], visit.actor),
        ),
    ),
]
