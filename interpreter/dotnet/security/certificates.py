"""X.509 certificates from files and bytes, by the `cryptography` library. There is no certificate store."""

from __future__ import annotations

import hashlib
import re
from base64 import b64encode
from functools import cached_property
from typing import Annotated, Any, NoReturn

from cryptography import x509
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.serialization import pkcs12
from cryptography.x509.oid import NameOID

from interpreter import ambient
from interpreter.conversion import to_str
from interpreter.dotnet import core
from interpreter.dotnet.security.credentials import SecureString
from interpreter.dotnet.security.hashes import CRYPTOGRAPHY, AlgorithmName, crypto_error, disposable, known_algorithm
from interpreter.dotnet.time.dates import LOCAL, DateTime
from interpreter.dotnet.types import NetType, define_type
from interpreter.errors import unsupported
from interpreter.formatting.views import Column, ListView, TableView, add_views
from interpreter.values.arrays import Array, byte_array
from interpreter.values.base import Tracked
from interpreter.values.enums import EnumValue, define_enum
from interpreter.values.objects import PSObject

X509 = f"{CRYPTOGRAPHY}.X509Certificates"
WRONG_PASSWORD = "The certificate data cannot be read with the provided password, the password may be incorrect."

_DER, _PEM, _PKCS8 = serialization.Encoding.DER, serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8
_SHORTEST_MASKED_LINE = 12
_LABELS = {NameOID.STATE_OR_PROVINCE_NAME: "S", NameOID.EMAIL_ADDRESS: "E", NameOID.SERIAL_NUMBER: "SERIALNUMBER"}
_PFX_START = re.compile(rb"\x30(?:\x80|\x82..|\x83...)\x02\x01\x03", re.S)

CONTENT_TYPE = define_enum(
    f"{X509}.X509ContentType", {"Unknown": 0, "Cert": 1, "SerializedCert": 2, "Pfx": 3, "Pkcs12": 3, "Pkcs7": 5}
)
NAME_TYPE = define_enum(f"{X509}.X509NameType", "SimpleName EmailName UpnName DnsName DnsFromAlternativeName UrlName")
_FLAGS = "UserKeySet MachineKeySet Exportable UserProtected PersistKeySet EphemeralKeySet"
STORAGE_FLAGS = define_enum(
    f"{X509}.X509KeyStorageFlags",
    {"DefaultKeySet": 0} | {name: 1 << bit for bit, name in enumerate(_FLAGS.split())},
    flags=True,
)


class Certificate(Tracked):
    saved = ("data", "key", "friendly_name")

    def __init__(self, data: bytes = b"", password: str = "") -> None:
        """From DER, PEM or PKCS #12. With no data it is empty until `read`."""
        self.data = b""
        self.key: bytes | None = None
        """The private key, in PKCS #8."""
        self.friendly_name = ""
        if data:
            self.read(data, password)

    def read(self, data: bytes, password: str) -> None:
        self.key = None
        try:
            if _PFX_START.match(data):
                parsed = self._read_pfx(data, password)
            else:
                parsed = (x509.load_pem_x509_certificate if b"-----BEGIN" in data else x509.load_der_x509_certificate)(
                    data
                )
        except ValueError:
            raise crypto_error(WRONG_PASSWORD if _PFX_START.match(data) else "The data is not a certificate.") from None
        self.data, self.parsed = parsed.public_bytes(_DER), parsed
        self.touch()

    def _read_pfx(self, data: bytes, password: str) -> x509.Certificate:
        bundle = pkcs12.load_pkcs12(data, password.encode() or None)
        held = bundle.cert or next(iter(bundle.additional_certs), None)
        if held is None:
            raise crypto_error("The data holds no certificate.")
        self.key = bundle.key.private_bytes(_DER, _PKCS8, serialization.NoEncryption()) if bundle.key else None
        return held.certificate

    def read_pem_key(self, data: bytes, password: str) -> None:
        """Take the private key that stands beside the certificate in a PEM file, if one does. .NET ignores it."""
        if not re.search(rb"-----BEGIN [A-Z ]*PRIVATE KEY", data):
            return
        try:
            key = serialization.load_pem_private_key(data, password.encode() if b"ENCRYPTED" in data else None)
        except (TypeError, ValueError):
            raise crypto_error(WRONG_PASSWORD) from None
        if key.public_key() != self.parsed.public_key():
            raise crypto_error("The private key does not belong to the first certificate.")
        self.key = key.private_bytes(_DER, _PKCS8, serialization.NoEncryption())

    @property
    def subject(self) -> str:
        return _name(self.parsed.subject)

    @cached_property
    def parsed(self) -> x509.Certificate:
        if not self.data:
            raise crypto_error("The certificate is empty.")
        return x509.load_der_x509_certificate(self.data)

    @property
    def private_key(self) -> Any:
        return self.key and serialization.load_der_private_key(self.key, None)

    def to_pem(self, password: bytes) -> bytes:
        """With its key, encrypted, as a TLS library loads them."""
        if self.key is None:
            raise crypto_error("The certificate has no private key, so it cannot identify a client.")
        key: bytes = self.private_key.private_bytes(_PEM, _PKCS8, serialization.BestAvailableEncryption(password))
        return key + self.parsed.public_bytes(_PEM)

    def to_string(self) -> str:
        fields = {
            "Subject": self.subject,
            "Issuer": _name(self.parsed.issuer),
            "Serial Number": serial_number(self),
            "Not Before": _not_before(self).to_string(),
            "Not After": _not_after(self).to_string(),
            "Thumbprint": thumbprint(self),
        }
        return "\n".join(f"[{label}]\n  {text}\n" for label, text in fields.items())


def _name(name: x509.Name) -> str:
    def spell(attribute: x509.NameAttribute[Any]) -> str:
        text = str(attribute.value)
        if re.search(r'[,+="<>#;\n]|^\s|\s$', text):
            text = '"' + text.replace('"', '""') + '"'
        return f"{_LABELS.get(attribute.oid) or attribute.rfc4514_attribute_name}={text}"

    return ", ".join(map(spell, reversed(list(name))))


def _not_before(certificate: Certificate) -> DateTime:
    return DateTime.from_python(certificate.parsed.not_valid_before_utc, LOCAL)


def _not_after(certificate: Certificate) -> DateTime:
    return DateTime.from_python(certificate.parsed.not_valid_after_utc, LOCAL)


def _dns_names(certificate: Certificate) -> list[str]:
    held = (extension.value for extension in certificate.parsed.extensions)
    lists = [
        names.get_values_for_type(x509.DNSName) for names in held if isinstance(names, x509.SubjectAlternativeName)
    ]
    return lists[0] if lists else []


def thumbprint(certificate: Certificate, algorithm: AlgorithmName | None = None) -> str:
    return (
        hashlib.new(known_algorithm(algorithm).lower() if algorithm else "sha1", certificate.data).hexdigest().upper()
    )


def serial_number(certificate: Certificate) -> str:
    number = certificate.parsed.serial_number
    return number.to_bytes(number.bit_length() // 8 + 1, "big", signed=True).hex().upper()


BASE_CERTIFICATE = define_type(f"{X509}.X509Certificate", interfaces=(core.IDISPOSABLE,))
BASE_CERTIFICATE.lacks("Handle Issuer SerialNumberBytes Subject")
CERTIFICATE = define_type(f"{X509}.X509Certificate2", Certificate, base=BASE_CERTIFICATE)

CERTIFICATE.prop("DnsNameList")(
    lambda it: Array(PSObject.of([("Punycode", name), ("Unicode", name)]) for name in _dns_names(it))
)
CERTIFICATE.prop("Archived")(lambda _: False)
CERTIFICATE.prop("FriendlyName")(lambda it: it.friendly_name)
CERTIFICATE.prop("HasPrivateKey")(lambda it: it.key is not None)
CERTIFICATE.prop("IssuerName")(lambda it: PSObject.of([("Name", _name(it.parsed.issuer))]))
CERTIFICATE.prop("NotAfter")(_not_after)
CERTIFICATE.prop("NotBefore")(_not_before)
CERTIFICATE.prop("RawData")(lambda it: byte_array(it.data))
CERTIFICATE.prop("SerialNumber")(serial_number)
CERTIFICATE.prop("SubjectName")(lambda it: PSObject.of([("Name", it.subject)]))
CERTIFICATE.prop("Thumbprint")(lambda it: thumbprint(it) if it.data else None)
CERTIFICATE.prop("Version")(lambda it: it.parsed.version.value + 1)
CERTIFICATE.prop("Issuer")(lambda it: _name(it.parsed.issuer))
CERTIFICATE.prop("Subject")(lambda it: it.subject)
CERTIFICATE.lacks(
    "Extensions PublicKey RawDataMemory SignatureAlgorithm Handle SerialNumberBytes EnhancedKeyUsageList "
    "SendAsTrustedIssuer Verify"
)
CERTIFICATE.method("GetCertHashString")(thumbprint)
CERTIFICATE.method("GetCertHash")(lambda it: byte_array(bytes.fromhex(thumbprint(it))))
CERTIFICATE.method("GetSerialNumberString")(serial_number)
CERTIFICATE.method("GetRawCertData")(lambda it: byte_array(it.data))
CERTIFICATE.method("GetEffectiveDateString")(lambda it: _not_before(it).to_string())
CERTIFICATE.method("GetExpirationDateString")(lambda it: _not_after(it).to_string())
CERTIFICATE.method("ExportCertificatePem")(lambda it: it.parsed.public_bytes(_PEM).decode().rstrip())
disposable(CERTIFICATE)
add_views(
    CERTIFICATE,
    TableView(Column("Thumbprint", width=41), "Subject"),
    ListView("Subject", "Issuer", "Thumbprint", "FriendlyName", "NotBefore", "NotAfter"),
)


@CERTIFICATE.prop("PrivateKey", hidden=True)
def private_key(certificate: Certificate) -> Any:
    from interpreter.dotnet.security.signatures import private_key_of

    return private_key_of(certificate)


@CERTIFICATE.setter("FriendlyName")
def set_friendly_name(certificate: Certificate, name: str) -> None:
    certificate.friendly_name = name


def password_text(password: Any) -> str:
    return password.text if isinstance(password, SecureString) else to_str(password)


@CERTIFICATE.method("Import")
def import_into(
    certificate: Certificate,
    source: Any,
    password: Any = None,
    flags: Annotated[EnumValue | None, STORAGE_FLAGS] = None,
) -> None:
    """From bytes or a path. The flags say where Windows would keep the key, and here it is kept only in the job."""
    from interpreter.conversion import convert
    from interpreter.paths import resolve_path
    from interpreter.text_files import read_blocks

    if isinstance(source, Array):
        data = bytes(convert(source, core.BYTE.array()))
    else:
        data = b"".join(read_blocks(resolve_path(ambient.session(), to_str(source))))
    certificate.read(data, password_text(password))


@BASE_CERTIFICATE.constructor
@CERTIFICATE.constructor
def new_certificate(
    _: NetType, source: Any = None, password: Any = None, flags: Annotated[EnumValue | None, STORAGE_FLAGS] = None
) -> Certificate:
    if isinstance(source, Certificate):
        return source
    certificate = Certificate()
    if source is not None:
        import_into(certificate, source, password, flags)
    return certificate


@CERTIFICATE.method("Export")
def export(certificate: Certificate, kind: Annotated[EnumValue, CONTENT_TYPE], password: Any = None) -> Array:
    if kind.name == "Cert":
        return byte_array(certificate.data)
    if kind.name != "Pfx":
        raise unsupported(f"exporting a certificate as {kind.name}")
    secret = password_text(password).encode()
    protection = serialization.BestAvailableEncryption(secret) if secret else serialization.NoEncryption()
    data = pkcs12.serialize_key_and_certificates(None, certificate.private_key, certificate.parsed, None, protection)
    mask_export(certificate.key, data)
    return byte_array(data)


def mask_export(key: bytes | None, data: bytes) -> None:
    """If the key, in PKCS #8, is a secret, so is this export: in Base64, whole or in lines as PEM and .NET cut it.

    A key that the script has made or loaded itself is its own to print.
    """
    text, secrets = b64encode(data).decode(), ambient.session().job.secrets
    if not key or b64encode(key).decode() not in secrets.known:
        return
    secrets.add(text)
    for width in (64, 76):  # A short last line could be any text's.
        lines = [text[start : start + width] for start in range(0, len(text), width)]
        secrets.add("\n".join(line for line in lines if len(line) >= _SHORTEST_MASKED_LINE))


@CERTIFICATE.method("GetNameInfo")
def name_info(certificate: Certificate, kind: Annotated[EnumValue, NAME_TYPE], of_issuer: bool) -> str:
    if kind.name not in ("SimpleName", "DnsName"):
        raise unsupported(f"GetNameInfo for {kind.name}")
    name = certificate.parsed.issuer if of_issuer else certificate.parsed.subject
    alternatives = _dns_names(certificate) if kind.name == "DnsName" and not of_issuer else []
    return next(
        iter([*alternatives, *(str(part.value) for part in name.get_attributes_for_oid(NameOID.COMMON_NAME))]), ""
    )


STORE = define_type(f"{X509}.X509Store")
STORE.lacks("Certificates IsOpen Location Name StoreHandle")


@STORE.constructor
def open_store(_: NetType, *arguments: Any) -> NoReturn:
    raise unsupported("the certificate store", "Load the certificate from a file, or from a certificate asset.")
