"""Making a webhook and calling one. Parameters need the interpreter, so this runs in the process that asks."""

from __future__ import annotations

import json
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from interpreter.snapshot import decode_value, encode_value
from interpreter.values.objects import PSObject
from interpreter.values.tables import Hashtable
from runtime import launching
from runtime.errors import Refused
from runtime.hosting import ServiceHost
from runtime.jobs.submitting import Terms
from runtime.model import Actor, Job, Parameter
from runtime.webhooks.store import DEFAULT_DAYS

if TYPE_CHECKING:
    from interpreter.commands.catalog import Catalog
    from runtime.installation import Installation
    from runtime.runbooks import Bundle

_DATA = "WebhookData"


def create(
    host: ServiceHost,
    commands: Catalog,
    name: str,
    runbook: str,
    given: launching.Given,
    *,
    days: int = DEFAULT_DAYS,
    worker: str = "",
) -> str:
    """Returns the token. Raises Refused if the published runbook would not take the parameters."""
    bundle = host.installation.runbooks.bundle(runbook)
    if any(each.lstrip("-").lower() == _DATA.lower() for each in given):
        raise Refused(f"{_DATA} comes with each call, so it cannot be one of the webhook's own parameters.")
    if _data_parameter(bundle):  # It may be mandatory.
        given = {_DATA: "{}", **given} if isinstance(given, Mapping) else [f"-{_DATA}:{{}}", *given]
    fixed = decode_value(launching.encode_parameters(host, commands, bundle, given))
    fixed.remove(_DATA)
    return host.installation.webhooks.add(name, bundle.runbook, encode_value(fixed), days, worker)


def call(
    installation: Installation, commands: Catalog, token: str, headers: Mapping[str, str], body: str, address: str
) -> Job:
    webhook, fixed = installation.webhooks.open(token)
    host = ServiceHost(installation, actor=Actor(f"webhook {webhook.name} ({address})"))
    bundle, given = installation.runbooks.bundle(webhook.runbook_name), launching.decode_parameters(fixed)
    if parameter := _data_parameter(bundle):
        data = {"WebhookName": webhook.name, "RequestBody": body, "RequestHeader": dict(headers)}
        given[_DATA] = _as_declared(data, parameter)
    parameters = launching.encode_parameters(host, commands, bundle, given)
    with installation.database:
        job = installation.runbooks.start(bundle, parameters, host.actor, Terms(worker=webhook.worker))
        installation.database.write("note_webhook_call", {"id": webhook.id})
        installation.audit.record(f"webhook {webhook.name}", address, "start", f"{job.runbook_name} {job.id}", 202)
    return job


def _data_parameter(bundle: Bundle) -> Parameter | None:
    return next((each for each in bundle.version.parameters if each.name.lower() == _DATA.lower()), None)


def _as_declared(data: dict[str, Any], parameter: Parameter) -> Any:
    kind = parameter.type.lower().rpartition(".")[2]
    if kind == "string":
        return json.dumps(data)
    members = (data | {"RequestHeader": Hashtable(data["RequestHeader"].items())}).items()
    return Hashtable(members) if kind in ("hashtable", "idictionary") else PSObject.of(members)
