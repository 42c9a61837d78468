"""The secrets that pages and feeds mask. A runbook may have passed any asset's to a job that it started."""

from __future__ import annotations

from interpreter.secrets import Secrets
from interpreter.snapshot import decode_value
from runtime.assets.values import secrets_within
from runtime.installation import Installation

_last: tuple[object, Secrets] = (None, Secrets())
"""With what they were made from. Opening every asset takes a hundred times as long as seeing that none has changed."""


def asset_secrets(installation: Installation) -> Secrets:
    """Shared between requests, so nothing may be added to them."""
    global _last
    with installation.database.snapshot():
        stores = installation.credentials, installation.variables, installation.connections
        basis = installation.settings, installation.connection_types.all(), [store.seals() for store in stores]
        known, secrets = _last
        if known != basis:
            secrets = _open_all(installation)
            _last = basis, secrets
    return secrets


def _open_all(installation: Installation) -> Secrets:
    found = [installation.credentials.read(each.name)[1] for each in installation.credentials.all()]
    for variable in installation.variables.all():
        value = decode_value(installation.variables.read(variable.name)[1])
        found += secrets_within(value, encrypted=variable.encrypted)
    for connection in installation.connections.all():
        for field, value in installation.connections.read(connection.name)[1].items():
            found += secrets_within(value, encrypted=field.encrypted)
    secrets = Secrets()
    secrets.add(*found, *installation.settings.database_passwords)
    return secrets
