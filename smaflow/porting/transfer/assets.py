"""Assets, into an installation and out of it. None is made with a stand-in for its secret."""

from __future__ import annotations

import base64
import hashlib
from contextlib import suppress
from shlex import quote

from cmdlets import CATALOG
from interpreter.snapshot import decode_value, encode_value
from runtime.assets.archives import MAX_ARCHIVE_BYTES, ModuleZip
from runtime.assets.certificates import read_certificate
from runtime.assets.importing import import_module
from runtime.assets.model import Field
from runtime.errors import Refused
from runtime.installation import Installation
from smaflow.porting.transfer import entries, values
from smaflow.porting.transfer.files import read_bytes
from smaflow.porting.transfer.model import UNCHANGED, Action, Done, Target, settle


def import_variable(target: Target, entry: entries.Variable) -> Done:
    variables = target.host.installation.variables
    old = variables.get(entry.name)
    if "value" not in entry.model_fields_set:
        if entry.encrypted:
            return UNCHANGED if old else _lacks(f"sma asset set variable {quote(entry.name)} --encrypted")
        return UNCHANGED if old else _lacks("Set-SmaVariable")
    value = encode_value(values.read(entry.value))
    is_same = old and (old.description, old.encrypted) == (entry.description, entry.encrypted)
    return settle(
        target,
        "assets",
        old and bool(is_same and variables.read(old.name)[1] == value),
        lambda: variables.set(
            entry.name, value, target.host.actor, description=entry.description, encrypted=entry.encrypted
        ),
    )


def import_credential(target: Target, entry: entries.Credential) -> Done:
    credentials = target.host.installation.credentials
    old = credentials.get(entry.name)
    if old is None and not (entry.user and entry.password):
        user = f" --user {quote(entry.user)}" if entry.user else ""
        return _lacks(f"sma asset set credential {quote(entry.name)}{user}")
    if old and entry.password is None:  # Its password belongs to its user, so nothing of it is replaced.
        is_same = entry.user in ("", old.user_name)
        return UNCHANGED if is_same else Done(Action.KEPT, f"The one here is for {old.user_name}.")
    wanted = (entry.user, entry.description, entry.password)
    return settle(
        target,
        "assets",
        old and (old.user_name, old.description, credentials.read(old.name)[1]) == wanted,
        lambda: credentials.set(
            entry.name, entry.user, entry.password, target.host.actor, description=entry.description
        ),
    )


def import_certificate(target: Target, entry: entries.Certificate) -> Done:
    certificates = target.host.installation.certificates
    old = certificates.get(entry.name)
    if old and (entry.has_private_key or old.has_private_key):
        is_same = old.thumbprint == entry.thumbprint
        return UNCHANGED if is_same else Done(Action.KEPT, "The one here has another thumbprint.")
    if entry.has_private_key:
        return _lacks(f"sma asset set certificate {quote(entry.name)} FILE")
    try:
        contents = read_certificate(base64.b64decode(entry.certificate, validate=True))
    except ValueError:
        raise Refused("Its certificate is not in Base64.") from None
    return settle(
        target,
        "assets",
        old and (old.thumbprint, old.description) == (contents.thumbprint, entry.description),
        lambda: certificates.set(entry.name, contents, target.host.actor, description=entry.description),
    )


def import_connection_type(target: Target, entry: entries.ConnectionType) -> Done:
    types = target.host.installation.connection_types
    old, fields = types.get(entry.name), tuple(Field(**each.model_dump()) for each in entry.fields)
    return settle(
        target,
        "assets",
        old and (old.fields, old.description) == (fields, entry.description),
        lambda: types.set(entry.name, fields, target.host.actor, description=entry.description),
    )


def import_connection(target: Target, entry: entries.Connection) -> Done:
    connections = target.host.installation.connections

    def held() -> dict[str, object]:
        return {field.name.lower(): value for field, value in connections.read(entry.name)[1].items()}

    old = connections.get(entry.name)
    is_same = old and (old.type_name.lower(), old.description) == (entry.type.lower(), entry.description)
    done = settle(
        target,
        "assets",
        old and bool(is_same and {name.lower(): each for name, each in entry.values.items()}.items() <= held().items()),
        lambda: connections.set(entry.name, entry.type, entry.values, target.host.actor, description=entry.description),
    )
    asked = [f" --ask {quote(name)}" for name in entry.withheld if held().get(name.lower()) is None]
    if asked and done.action is not Action.KEPT:
        return _lacks(f"sma asset set connection {quote(entry.name)}{''.join(asked)}")
    return done


def module_name(path: str) -> str:
    return ModuleZip(path, read_bytes(path, MAX_ARCHIVE_BYTES)).name


def import_archive(target: Target, module: tuple[str, str]) -> Done:
    """The file is read only now, so that a folder of large modules is not held in memory."""
    path, name = module
    data, old = read_bytes(path, MAX_ARCHIVE_BYTES), target.host.installation.modules.get(name)
    is_same = old and old.digest == hashlib.sha256(data).hexdigest()
    return settle(target, "modules", is_same, lambda: import_module(target.host, CATALOG, path, data))


def _lacks(command: str) -> Done:
    return Done(Action.INCOMPLETE, f"Its secret is not in the file. Set it with: {command}")


def exported_assets(installation: Installation) -> dict[str, list[entries.Part]]:
    """By the manifest's sections."""
    return {
        "variables": [_variable(installation, each.name) for each in installation.variables.all()],
        "credentials": [
            entries.Credential(name=each.name, description=each.description, user=each.user_name)
            for each in installation.credentials.all()
        ],
        "certificates": [_certificate(installation, each.name) for each in installation.certificates.all()],
        "connection_types": [
            entries.ConnectionType(
                name=each.name,
                description=each.description,
                fields=[entries.TypeField(**field._asdict()) for field in each.fields],
            )
            for each in installation.connection_types.all()
        ],
        "connections": [_connection(installation, each.name) for each in installation.connections.all()],
    }


def _variable(installation: Installation, name: str) -> entries.Variable:
    variable, data = installation.variables.shown(name)
    entry = entries.Variable(name=variable.name, description=variable.description, encrypted=variable.encrypted)
    if data is not None:
        with suppress(values.Secret):
            entry.value = values.written(decode_value(data))
    return entry


def _certificate(installation: Installation, name: str) -> entries.Certificate:
    found, contents = installation.certificates.read(name)
    return entries.Certificate(
        name=found.name,
        description=found.description,
        thumbprint=found.thumbprint,
        has_private_key=found.has_private_key,
        certificate=base64.b64encode(contents.data).decode(),
    )


def _connection(installation: Installation, name: str) -> entries.Connection:
    found, fields = installation.connections.read(name)
    filled = {field: value for field, value in fields.items() if value is not None}
    return entries.Connection(
        name=found.name,
        description=found.description,
        type=found.type_name,
        values={field.name: value for field, value in filled.items() if not field.encrypted},
        withheld=[field.name for field in filled if field.encrypted],
    )
