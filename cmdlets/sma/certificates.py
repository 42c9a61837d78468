"""Certificate assets: managing them, and using them in a runbook."""

from __future__ import annotations

from base64 import b64encode
from typing import Any

from cmdlets.sma.assets import (
    FirstName,
    Name,
    Names,
    activity,
    asset_entity,
    emit_each,
    keep_secret,
    may_change,
    read_file,
    read_or_report,
    remove,
)
from cmdlets.sma.service import date, service, service_cmdlet
from interpreter.commands.declaring import Call
from interpreter.dotnet.security.credentials import SecureString
from interpreter.values.objects import PSObject
from runtime.assets.certificates import read_certificate
from runtime.assets.model import Certificate
from runtime.assets.store import MAX_VALUE_BYTES


@service_cmdlet("Get-SmaCertificate")
def get_sma_certificate(call: Call, *, name: Names = None) -> None:
    """Gets the thumbprints and expiry times of certificate assets."""
    emit_each(call, service(call).installation.certificates, name, _certificate_object)


@service_cmdlet("Set-SmaCertificate", should_process=True)
def set_sma_certificate(
    call: Call, *, name: str, path: str, password: SecureString | None = None, description: str | None = None
) -> None:
    """Creates or replaces a certificate asset, from a .cer, .pem or .pfx file."""
    host = service(call)
    keep_secret(call, password)
    contents = read_certificate(read_file(call, path, MAX_VALUE_BYTES), password.text if password else "")
    if may_change(call, name, "certificate"):
        certificate = host.installation.certificates.set(name, contents, host.actor, description=description)
        call.emit(_certificate_object(certificate))


@service_cmdlet("Remove-SmaCertificate", should_process=True)
def remove_sma_certificate(call: Call, *, name: Name) -> None:
    """Deletes a certificate asset."""
    remove(call, service(call).installation.certificates, name, "certificate")


@activity("Get-AutomationCertificate")
def get_automation_certificate(call: Call, *, name: FirstName) -> Any:
    """Gets a certificate asset as an X509Certificate2, with its private key if it has one."""
    from interpreter.dotnet.security import certificates

    if (found := read_or_report(call, lambda: service(call).installation.certificates.read(name))) is None:
        return None
    certificate = certificates.Certificate(found[1].data)
    certificate.key = found[1].key
    if certificate.key:
        keep_secret(call, b64encode(certificate.key).decode(), encrypted=True)  # Each export then masks itself.
    return certificate


def _certificate_object(certificate: Certificate) -> PSObject:
    return asset_entity(
        "Certificate",
        certificate,
        Thumbprint=certificate.thumbprint,
        Subject=certificate.subject,
        ExpiryTime=date(certificate.expires_at),
        HasPrivateKey=certificate.has_private_key,
        Description=certificate.description,
    )
