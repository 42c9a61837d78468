"""Certificate assets. The certificate and its private key are kept; the file and its password are not."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

from grammar.decoding import decode
from runtime.assets.model import Certificate
from runtime.assets.store import MAX_VALUE_BYTES, Assets
from runtime.errors import Refused
from runtime.model import Actor

_LENGTH_BYTES = 4


class WrongPassword(Refused):
    """Or else the file is damaged: the two look alike."""


class Contents(NamedTuple):
    data: bytes
    """In DER."""
    key: bytes | None
    """In PKCS #8."""
    thumbprint: str
    subject: str
    expires_at: float


def read_certificate(file: bytes, password: str = "") -> Contents:
    """From DER, PEM or PKCS #12. Deriving a key from a password is slow, so no store does this."""
    from cryptography.exceptions import UnsupportedAlgorithm

    from interpreter.dotnet.security import certificates
    from interpreter.errors import PSError

    if len(file) > MAX_VALUE_BYTES:
        raise Refused(f"A certificate's file can be at most {MAX_VALUE_BYTES >> 20} MiB.")
    if file.startswith((b"\xff\xfe", b"\xfe\xff", b"\xef\xbb\xbf")):  # PEM, as Windows saves text.
        file = decode(file).encode(errors="replace")
    held = certificates.Certificate()
    try:
        held.read(file, password)
        held.read_pem_key(file, password)
        subject = "".join(filter(str.isprintable, held.subject))
    except (UnsupportedAlgorithm, ValueError):
        raise Refused("The certificate is damaged, or uses an algorithm that is not supported.") from None
    except PSError as error:
        if (problem := error.record.exception.message) == certificates.WRONG_PASSWORD:
            raise WrongPassword("The certificate's file cannot be read. Check its password.") from None
        raise Refused(f"{problem} Give a .cer, .pem or .pfx file.") from None
    expires_at = held.parsed.not_valid_after_utc.timestamp()
    return Contents(held.data, held.key, certificates.thumbprint(held), subject, expires_at)


class Certificates(Assets[Certificate]):
    kind, noun, remedy = "certificate", "certificate asset", "Set-SmaCertificate creates one."

    def read(self, name: str) -> tuple[Certificate, Contents]:
        """With its private key."""
        record, value = self._open(name)
        end = _LENGTH_BYTES + int.from_bytes(value[:_LENGTH_BYTES])
        data, key = value[_LENGTH_BYTES:end], value[end:] or None
        return record, Contents(data, key, record.thumbprint, record.subject, record.expires_at)

    def set(
        self, name: str, contents: Contents, actor: Actor, *, description: str | None = None, replace: bool = True
    ) -> Certificate:
        """Create or replace a certificate, with what `read_certificate` returned."""
        data, key, thumbprint, subject, expires_at = contents
        value = len(data).to_bytes(_LENGTH_BYTES) + data + (key or b"")
        facts = {"thumbprint": thumbprint, "subject": subject, "expires_at": expires_at, "has_private_key": bool(key)}
        with self._changing(name, actor):
            return self._save(self._replaced(name, replace), name, description, value, **facts)

    def _record(self, row: Sequence[Any]) -> Certificate:
        certificate = Certificate(*row)
        return certificate._replace(has_private_key=bool(certificate.has_private_key))
