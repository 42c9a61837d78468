"""Types by the module that declares them."""

_HASHES = [
    f"{prefix}{name}{suffix}"
    for name in ("MD5", "SHA1", "SHA256", "SHA384", "SHA512")
    for prefix, suffix in (("", ""), ("HMAC", ""), ("", "Managed"), ("", "CryptoServiceProvider"), ("", "Cng"))
]


def _in(namespace: str, *names: str) -> tuple[str, ...]:
    return tuple(f"System.Security.{namespace}.{name}" for line in names for name in line.split())


TYPES: dict[str, tuple[str, ...]] = {
    "certificates": _in(
        "Cryptography.X509Certificates",
        "X509Certificate X509Certificate2 X509ContentType X509NameType X509KeyStorageFlags X509Store",
    ),
    "ciphers": _in(
        "Cryptography",
        "Aes AesManaged AesCryptoServiceProvider RijndaelManaged ICryptoTransform CipherMode PaddingMode",
        "CryptoStream CryptoStreamMode",
    ),
    "credentials": (
        "System.Security.SecureString",
        "System.Management.Automation.PSCredential",
        "System.Net.ICredentials",
        "System.Net.NetworkCredential",
    ),
    "hashes": _in(
        "Cryptography",
        "HashAlgorithm KeyedHashAlgorithm HMAC HashAlgorithmName Rfc2898DeriveBytes",
        "RandomNumberGenerator RNGCryptoServiceProvider",
        *_HASHES,
    ),
    "signatures": _in(
        "Cryptography", "RSA RSAEncryptionPadding RSASignaturePadding X509Certificates.RSACertificateExtensions"
    ),
    "marshal": ("System.IntPtr", "System.Runtime.InteropServices.Marshal"),
}
