"""Variable assets: managing them, and using them in a runbook."""

from __future__ import annotations

from typing import Annotated, Any

from cmdlets.sma.service import date, entity, reporting, script_error, service, service_cmdlet
from interpreter.commands.declaring import Call, Param, cmdlet
from interpreter.conversion import to_str
from interpreter.dotnet.text.guids import Guid
from interpreter.host import Effect
from interpreter.secrets import secrets_in
from interpreter.snapshot import decode_value, encode_value
from interpreter.values.base import elements
from interpreter.values.objects import PSObject
from interpreter.values.tables import Hashtable
from runtime.assets.model import Variable
from runtime.errors import ServiceError

_SHORTEST_SECRET_NUMBER = 4
"""Masking a port or a count would garble all other output, and hide nothing."""


@service_cmdlet("Get-SmaVariable")
def get_sma_variable(
    call: Call, *, name: Annotated[list[str] | None, Param(pipeline=True, by_name=True)] = None
) -> None:
    """Gets variable assets. The value of an encrypted one is withheld."""
    variables = service(call).installation.variables
    for each in [variable.name for variable in variables.all()] if name is None else name:
        with reporting(call):
            call.emit(_variable_object(*variables.read(each)))


@service_cmdlet("Set-SmaVariable", should_process=True)
def set_sma_variable(
    call: Call,
    *,
    name: str,
    value: Annotated[Any, Param(allow_empty=True)],
    description: str | None = None,
    encrypted: bool = False,
    force: bool = False,
) -> None:
    """Creates or changes a variable asset.

    SMA asks before it stores a SecureString as text, unless -Force is given. Here one stays a SecureString.
    """
    host = service(call)
    if call.should_process(name, call.command.name):
        call.admit(Effect.ASSET, name)
        data = encode_value(value)
        variable = host.installation.variables.set(name, data, host.actor, description=description, encrypted=encrypted)
        _keep_secret(call, variable, value)
        call.emit(_variable_object(variable, data))


@service_cmdlet("Remove-SmaVariable", should_process=True)
def remove_sma_variable(call: Call, *, name: Annotated[str, Param(pipeline=True, by_name=True)]) -> None:
    """Deletes a variable asset."""
    host = service(call)
    if call.should_process(name, call.command.name):
        call.admit(Effect.ASSET, name)
        host.installation.variables.remove(name, host.actor)


@cmdlet("Get-AutomationVariable", lacks="DoNotDecrypt", error_source="RunbookConstructs.GetAutomationVariable")
def get_automation_variable(call: Call, *, name: Annotated[str, Param(position=0)]) -> None:
    """Gets the value of a variable asset, with its type."""
    try:
        variable, data = service(call).installation.variables.read(name)
    except ServiceError as error:
        raise script_error(error) from error
    value = decode_value(data)
    _keep_secret(call, variable, value)
    call.emit_all(value)


@cmdlet("Set-AutomationVariable", error_source="RunbookConstructs.SetAutomationVariable")
def set_automation_variable(
    call: Call, *, name: Annotated[str, Param(position=0)], value: Annotated[Any, Param(position=1, allow_empty=True)]
) -> None:
    """Changes a variable asset that exists. The change stands whatever becomes of the job."""
    host = service(call)
    call.admit(Effect.ASSET, name)
    try:
        variable = host.installation.variables.update(name, encode_value(value), host.actor)
    except ServiceError as error:
        raise script_error(error) from error
    _keep_secret(call, variable, value)


def _variable_object(variable: Variable, data: bytes) -> PSObject:
    return entity(
        "Variable",
        VariableID=Guid.parse(variable.id),
        Name=variable.name,
        Value=None if variable.encrypted else decode_value(data),
        Description=variable.description,
        IsEncrypted=variable.encrypted,
        CreationTime=date(variable.created_at),
        LastModifiedTime=date(variable.modified_at),
    )


def _keep_secret(call: Call, variable: Variable, value: Any) -> None:
    """Have the job mask every password in the value and, if the variable is encrypted, all other text in it too."""
    secrets = call.session.job.secrets
    seen: set[int] = set()
    unseen = [value]
    while unseen:
        part = unseen.pop()
        if part is None or id(part) in seen:
            continue
        seen.add(id(part))
        if (password := next(secrets_in([part]), None)) is not None:
            secrets.add(password)
        elif isinstance(part, Hashtable | PSObject):
            unseen.extend(part.values.values())
        elif (items := elements(part)) is not None:
            unseen.extend(items)
        elif variable.encrypted and not isinstance(part, bool):
            text = to_str(part)
            if isinstance(part, str) or len(text) >= _SHORTEST_SECRET_NUMBER:
                secrets.add(text)
