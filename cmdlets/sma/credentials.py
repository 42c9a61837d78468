"""Credential assets: managing them, and using them in a runbook."""

from __future__ import annotations

from typing import Annotated

from cmdlets.sma.assets import (
    FirstName,
    Name,
    Names,
    activity,
    asset_entity,
    emit_each,
    keep_secret,
    may_change,
    read_or_report,
    remove,
)
from cmdlets.sma.service import service, service_cmdlet
from interpreter.commands.declaring import Call, Param
from interpreter.dotnet.security.credentials import CREDENTIAL, PSCredential
from interpreter.values.objects import PSObject
from runtime.assets.model import Credential
from runtime.assets.values import read_credential


@service_cmdlet("Get-SmaCredential")
def get_sma_credential(call: Call, *, name: Names = None) -> None:
    """Gets credential assets, without their passwords."""
    emit_each(call, service(call).installation.credentials, name, _credential_object)


@service_cmdlet("Set-SmaCredential", should_process=True)
def set_sma_credential(
    call: Call, *, name: str, value: Annotated[PSCredential, Param(type=CREDENTIAL)], description: str | None = None
) -> None:
    """Creates or changes a credential asset."""
    host = service(call)
    keep_secret(call, value.password)
    if may_change(call, name, "credential"):
        user_name, password = value.user_name or "", value.password.text if value.password else ""
        credential = host.installation.credentials.set(name, user_name, password, host.actor, description=description)
        call.emit(_credential_object(credential))


@service_cmdlet("Remove-SmaCredential", should_process=True)
def remove_sma_credential(call: Call, *, name: Name) -> None:
    """Deletes a credential asset."""
    remove(call, service(call).installation.credentials, name, "credential")


@activity("Get-AutomationPSCredential")
def get_automation_credential(call: Call, *, name: FirstName) -> PSCredential | None:
    """Gets a credential asset, with its password."""
    credential = read_or_report(call, lambda: read_credential(service(call).installation, name))
    keep_secret(call, credential)
    return credential


def _credential_object(credential: Credential) -> PSObject:
    return asset_entity("Credential", credential, UserName=credential.user_name, Description=credential.description)
