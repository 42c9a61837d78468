"""Variable assets: managing them, and using them in a runbook."""

from __future__ import annotations

from typing import Annotated, Any

from cmdlets.sma.assets import (
    FirstName,
    Name,
    Names,
    activity,
    asset_entity,
    emit_each,
    keep_secret,
    may_change,
    remove,
)
from cmdlets.sma.service import script_error, service, service_cmdlet
from interpreter.commands.declaring import Call, Param
from interpreter.host import Effect
from interpreter.snapshot import decode_value, encode_value
from interpreter.values.objects import PSObject
from runtime.assets.model import Variable
from runtime.errors import ServiceError


@service_cmdlet("Get-SmaVariable")
def get_sma_variable(call: Call, *, name: Names = None) -> None:
    """Gets variable assets. The value of an encrypted one is withheld."""
    variables = service(call).installation.variables
    emit_each(call, variables, name, lambda variable: _variable_object(call, *variables.shown(variable.name)))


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
    if may_change(call, name):
        data = encode_value(value)
        variable = host.installation.variables.set(name, data, host.actor, description=description, encrypted=encrypted)
        keep_secret(call, value, encrypted=variable.encrypted)
        call.emit(_variable_object(call, variable, None if variable.encrypted else data))


@service_cmdlet("Remove-SmaVariable", should_process=True)
def remove_sma_variable(call: Call, *, name: Name) -> None:
    """Deletes a variable asset."""
    remove(call, service(call).installation.variables, name)


@activity("Get-AutomationVariable")
def get_automation_variable(call: Call, *, name: FirstName, do_not_decrypt: bool = False) -> None:
    """Gets the value of a variable asset, with its type."""
    variables = service(call).installation.variables
    try:
        variable, data = (variables.shown if do_not_decrypt else variables.read)(name)
    except ServiceError as error:
        raise script_error(error) from error
    call.emit_all(_value(call, variable, data))


@activity("Set-AutomationVariable")
def set_automation_variable(
    call: Call, *, name: FirstName, value: Annotated[Any, Param(position=1, allow_empty=True)]
) -> None:
    """Changes a variable asset that exists. The change stands whatever becomes of the job."""
    host = service(call)
    call.admit(Effect.ASSET, name)
    try:
        variable = host.installation.variables.update(name, encode_value(value), host.actor)
    except ServiceError as error:
        raise script_error(error) from error
    keep_secret(call, value, encrypted=variable.encrypted)


def _value(call: Call, variable: Variable, data: bytes | None) -> Any:
    value = None if data is None else decode_value(data)
    keep_secret(call, value, encrypted=variable.encrypted)
    return value


def _variable_object(call: Call, variable: Variable, data: bytes | None) -> PSObject:
    value = _value(call, variable, data)
    return asset_entity(
        "Variable", variable, Value=value, Description=variable.description, IsEncrypted=variable.encrypted
    )
