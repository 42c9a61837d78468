"""Putting a runbook on a schedule. Its parameters need the interpreter, so this runs in the process that asks."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from interpreter.snapshot import decode_value, encode_value
from interpreter.values.tables import Hashtable
from runtime import launching

if TYPE_CHECKING:
    from interpreter.commands.catalog import Catalog
    from runtime.hosting import ServiceHost
    from runtime.runbooks import Bundle
    from runtime.schedules.model import Link


def link(
    host: ServiceHost,
    commands: Catalog,
    schedule: str,
    runbook: str,
    given: launching.Given,
    *,
    replace: bool = False,
    expired: bool = False,
) -> Link:
    """Each is given by name or id. Raises Refused if the published runbook would not take the parameters."""
    schedules = host.installation.schedules
    found, bundle = schedules.find(schedule), host.installation.runbooks.bundle(runbook)
    parameters = encode_parameters(host, commands, bundle, given)
    return schedules.link(found, bundle.runbook, parameters, host.actor, replace=replace, expired=expired)


def parameters_of(host: ServiceHost, link: Link) -> dict[str, Any]:
    return launching.decode_parameters(host.installation.schedules.parameters(link))


def encode_parameters(host: ServiceHost, commands: Catalog, bundle: Bundle, given: launching.Given) -> bytes:
    """In the order of their names, so that the same values make the same link however they were written."""
    bound = decode_value(launching.encode_parameters(host, commands, bundle, given))
    return encode_value(Hashtable(sorted(bound.items(), key=lambda each: each[0].lower())))
