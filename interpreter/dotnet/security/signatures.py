"""Signing with a certificate's RSA key, as scripts do to make a client assertion."""

from __future__ import annotations

from typing import Any

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import padding, rsa

from interpreter.dotnet.core import IDISPOSABLE
from interpreter.dotnet.security.certificates import X509, Certificate
from interpreter.dotnet.security.hashes import CRYPTOGRAPHY, AlgorithmName, crypto_error, disposable, known_algorithm
from interpreter.dotnet.text.faults import required
from interpreter.dotnet.types import define_type
from interpreter.errors import unsupported
from interpreter.values.arrays import Array, byte_array
from interpreter.values.base import Frozen, Tracked


class RsaKey(Tracked):
    saved = ("certificate", "is_private")

    def __init__(self, certificate: Certificate, is_private: bool) -> None:
        if not isinstance(certificate.parsed.public_key(), rsa.RSAPublicKey):
            raise unsupported("a certificate's key that is not an RSA key")
        self.certificate = certificate
        self.is_private = is_private


class SignaturePadding(Frozen):
    saved = ("name",)

    def __init__(self, name: str) -> None:
        self.name = name

    def to_string(self) -> str:
        return self.name


RSA = define_type(f"{CRYPTOGRAPHY}.RSA", RsaKey, interfaces=(IDISPOSABLE,))
PADDING = define_type(f"{CRYPTOGRAPHY}.RSASignaturePadding", SignaturePadding)
EXTENSIONS = define_type(f"{X509}.RSACertificateExtensions")

PADDING.constant("Pkcs1", SignaturePadding("Pkcs1"))
PADDING.constant("Pss", SignaturePadding("Pss"))
RSA.prop("KeySize")(lambda key: key.certificate.parsed.public_key().key_size)
RSA.lacks("Create Encrypt Decrypt SignHash VerifyHash ExportParameters CspKeyContainerInfo Key LegalKeySizes")
disposable(RSA)


@EXTENSIONS.method("GetRSAPrivateKey", static=True)
def private_key_of(certificate: Certificate) -> RsaKey | None:
    return RsaKey(certificate, is_private=True) if required(certificate, "certificate").key else None


@EXTENSIONS.method("GetRSAPublicKey", static=True)
def public_key_of(certificate: Certificate) -> RsaKey:
    return RsaKey(required(certificate, "certificate"), is_private=False)


def _scheme(name: AlgorithmName, style: SignaturePadding) -> tuple[Any, Any]:
    digest = getattr(hashes, known_algorithm(name))()
    is_pss = required(style, "padding").name == "Pss"
    return padding.PSS(padding.MGF1(digest), digest.digest_size) if is_pss else padding.PKCS1v15(), digest


@RSA.method("SignData")
def sign_data(key: RsaKey, data: bytes, name: AlgorithmName, style: SignaturePadding) -> Array:
    if not key.is_private:
        raise crypto_error("A public key cannot sign.")
    return byte_array(key.certificate.private_key.sign(data, *_scheme(name, style)))


@RSA.method("VerifyData")
def verify_data(key: RsaKey, data: bytes, signature: bytes, name: AlgorithmName, style: SignaturePadding) -> bool:
    public: Any = key.certificate.parsed.public_key()
    try:
        public.verify(signature, data, *_scheme(name, style))
    except InvalidSignature:
        return False
    return True
