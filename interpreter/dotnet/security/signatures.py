"""RSA keys, new or from a certificate or PEM text, with which scripts sign a client assertion or wrap a secret."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

from cryptography.exceptions import InvalidSignature, UnsupportedAlgorithm
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import padding, rsa

from interpreter.dotnet.core import IDISPOSABLE
from interpreter.dotnet.security.certificates import X509, Certificate, mask_export
from interpreter.dotnet.security.hashes import CRYPTOGRAPHY, AlgorithmName, crypto_error, disposable, known_algorithm
from interpreter.dotnet.text.faults import bad_argument, required
from interpreter.dotnet.types import define_type
from interpreter.errors import unsupported
from interpreter.values.arrays import Array, byte_array
from interpreter.values.base import Frozen, Tracked
from interpreter.values.objects import Reference

_DER, _PEM = serialization.Encoding.DER, serialization.Encoding.PEM
_PRIVATE_FORMS = {
    "Pkcs8PrivateKey": serialization.PrivateFormat.PKCS8,
    "RSAPrivateKey": serialization.PrivateFormat.TraditionalOpenSSL,
}
_PUBLIC_FORMS = {
    "SubjectPublicKeyInfo": serialization.PublicFormat.SubjectPublicKeyInfo,
    "RSAPublicKey": serialization.PublicFormat.PKCS1,
}


class RsaKey(Tracked):
    """It holds the library's key, and a checkpoint that key's bytes."""

    def __init__(self, key: Any) -> None:
        self.replace(key)

    def replace(self, key: Any) -> None:
        if not isinstance(key, rsa.RSAPrivateKey | rsa.RSAPublicKey):
            raise unsupported("a key that is not an RSA key")
        self.key: Any = key
        self.touch()

    @property
    def is_private(self) -> bool:
        return isinstance(self.key, rsa.RSAPrivateKey)

    @property
    def public(self) -> Any:
        return self.key.public_key() if self.is_private else self.key

    @property
    def private(self) -> Any:
        if not self.is_private:
            raise crypto_error("The operation needs the private key, and this is only the public one.")
        return self.key

    def export(self, form: str, encoding: serialization.Encoding = _DER) -> bytes:
        if form in _PUBLIC_FORMS:
            return bytes(self.public.public_bytes(encoding, _PUBLIC_FORMS[form]))
        return bytes(self.private.private_bytes(encoding, _PRIVATE_FORMS[form], serialization.NoEncryption()))

    def state(self) -> Any:
        return [self.is_private, self.export("Pkcs8PrivateKey" if self.is_private else "SubjectPublicKeyInfo")]

    def load(self, state: Any) -> None:
        self.key = _read_der(*state)


def _read_der(is_private: bool, data: bytes) -> Any:
    return serialization.load_der_private_key(data, None) if is_private else serialization.load_der_public_key(data)


class EncryptionPadding(Frozen):
    saved = ("digest",)

    def __init__(self, digest: str) -> None:
        self.digest = digest
        """Of OAEP. PKCS #1 has none."""

    def to_string(self) -> str:
        return f"Oaep{self.digest}" if self.digest else "Pkcs1"

    def scheme(self) -> Any:
        if not self.digest:
            return padding.PKCS1v15()
        digest = getattr(hashes, self.digest)()
        return padding.OAEP(padding.MGF1(digest), digest, None)


class SignaturePadding(Frozen):
    saved = ("name",)

    def __init__(self, name: str) -> None:
        self.name = name

    def to_string(self) -> str:
        return self.name


RSA = define_type(f"{CRYPTOGRAPHY}.RSA", RsaKey, interfaces=(IDISPOSABLE,))
PADDING = define_type(f"{CRYPTOGRAPHY}.RSASignaturePadding", SignaturePadding)
ENCRYPTION_PADDING = define_type(f"{CRYPTOGRAPHY}.RSAEncryptionPadding", EncryptionPadding)
ENCRYPTION_PADDING.lacks("Mode OaepHashAlgorithm OaepSHA3_256 OaepSHA3_384 OaepSHA3_512")
EXTENSIONS = define_type(f"{X509}.RSACertificateExtensions")

PADDING.constant("Pkcs1", SignaturePadding("Pkcs1"))
PADDING.constant("Pss", SignaturePadding("Pss"))
PADDING.lacks("Mode")
for _padding in map(EncryptionPadding, ("", "SHA1", "SHA256", "SHA384", "SHA512")):
    ENCRYPTION_PADDING.constant(_padding.to_string(), _padding)
RSA.prop("KeySize")(lambda key: key.key.key_size)
RSA.lacks(
    "SignHash VerifyHash ExportParameters CspKeyContainerInfo Key LegalKeySizes KeyExchangeAlgorithm SignatureAlgorithm"
)
disposable(RSA)


@EXTENSIONS.method("GetRSAPrivateKey", static=True)
def private_key_of(certificate: Certificate) -> RsaKey | None:
    return RsaKey(certificate.private_key) if required(certificate, "certificate").key else None


@EXTENSIONS.method("GetRSAPublicKey", static=True)
def public_key_of(certificate: Certificate) -> RsaKey:
    return RsaKey(required(certificate, "certificate").parsed.public_key())


def _attempt(operation: Callable[[], Any]) -> Any:
    try:
        return operation()
    except (ValueError, TypeError, UnsupportedAlgorithm) as error:
        raise crypto_error(str(error)) from None


@RSA.method("Create", static=True)
def create(bits: int = 2048) -> RsaKey:
    if not 1024 <= bits <= 8192:
        raise crypto_error("Specified key is not a valid size for this algorithm.")
    return RsaKey(rsa.generate_private_key(65537, bits))


@RSA.method("ImportFromPem")
def import_pem(key: RsaKey, text: str) -> None:
    if "KEY-----" not in text:
        raise bad_argument("No supported key formats were found.", "input")
    read = partial(serialization.load_pem_private_key, password=None)
    key.replace(_attempt(lambda: (read if "PRIVATE KEY" in text else serialization.load_pem_public_key)(text.encode())))


def _declare_form(form: str) -> None:
    def export(key: RsaKey, encoding: serialization.Encoding) -> bytes:
        if form in _PRIVATE_FORMS:
            mask_export(key.export("Pkcs8PrivateKey"), key.export(form))
        return key.export(form, encoding)

    RSA.method(f"Export{form}")(lambda key: byte_array(export(key, _DER)))
    RSA.method(f"Export{form}Pem")(lambda key: export(key, _PEM).decode().rstrip())

    @RSA.method(f"Import{form}")
    def import_der(key: RsaKey, data: bytes, bytes_read: Reference) -> None:
        key.replace(_attempt(lambda: _read_der(form in _PRIVATE_FORMS, data)))
        bytes_read.set(len(data))


for _form in (*_PRIVATE_FORMS, *_PUBLIC_FORMS):
    _declare_form(_form)


@RSA.method("Encrypt")
def encrypt(key: RsaKey, data: bytes, style: EncryptionPadding) -> Array:
    return byte_array(_attempt(lambda: key.public.encrypt(data, required(style, "padding").scheme())))


@RSA.method("Decrypt")
def decrypt(key: RsaKey, data: bytes, style: EncryptionPadding) -> Array:
    return byte_array(_attempt(lambda: key.private.decrypt(data, required(style, "padding").scheme())))


def _scheme(name: AlgorithmName, style: SignaturePadding) -> tuple[Any, Any]:
    digest = getattr(hashes, known_algorithm(name))()
    is_pss = required(style, "padding").name == "Pss"
    return padding.PSS(padding.MGF1(digest), digest.digest_size) if is_pss else padding.PKCS1v15(), digest


@RSA.method("SignData")
def sign_data(key: RsaKey, data: bytes, name: AlgorithmName, style: SignaturePadding) -> Array:
    return byte_array(key.private.sign(data, *_scheme(name, style)))


@RSA.method("VerifyData")
def verify_data(key: RsaKey, data: bytes, signature: bytes, name: AlgorithmName, style: SignaturePadding) -> bool:
    try:
        key.public.verify(signature, data, *_scheme(name, style))
    except InvalidSignature:
        return False
    return True
