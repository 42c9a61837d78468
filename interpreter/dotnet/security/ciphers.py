"""AES, by the `cryptography` library."""

from __future__ import annotations

import io
import os
from typing import Annotated

from cryptography.hazmat.primitives import padding
from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes

from interpreter.dotnet import core
from interpreter.dotnet.fields import settable
from interpreter.dotnet.io.streams import STREAM, Stream
from interpreter.dotnet.security.hashes import CRYPTOGRAPHY, crypto_error, disposable, part
from interpreter.dotnet.text.faults import required
from interpreter.dotnet.types import NetType, define_type
from interpreter.errors import unsupported
from interpreter.values.arrays import Array, byte_array
from interpreter.values.base import Frozen, Tracked
from interpreter.values.enums import EnumValue, define_enum

BLOCK = 16
KEY_SIZES = (16, 24, 32)
MODE = define_enum(f"{CRYPTOGRAPHY}.CipherMode", {"CBC": 1, "ECB": 2, "OFB": 3, "CFB": 4, "CTS": 5})
PADDING = define_enum(f"{CRYPTOGRAPHY}.PaddingMode", {"None": 1, "PKCS7": 2, "Zeros": 3, "ANSIX923": 4, "ISO10126": 5})

_PADDINGS: dict[str, padding.PKCS7 | padding.ANSIX923] = {
    "PKCS7": padding.PKCS7(BLOCK * 8),
    "ANSIX923": padding.ANSIX923(BLOCK * 8),
}


class Transform(Frozen):
    saved = ("key", "iv", "mode", "padding", "encrypts")

    def __init__(self, key: bytes, iv: bytes, encrypts: bool, mode: str = "CBC", padding: str = "PKCS7") -> None:
        if mode not in ("CBC", "ECB") or padding == "ISO10126":
            raise unsupported(f"AES in the mode {mode} with the padding {padding}")
        self.key = _checked_key(key)
        self.iv = _checked_iv(iv) if mode == "CBC" else b""
        self.mode = mode
        self.padding = padding
        self.encrypts = encrypts

    def run(self, data: bytes) -> bytes:
        cipher = Cipher(algorithms.AES(self.key), modes.CBC(self.iv) if self.mode == "CBC" else modes.ECB())
        scheme = _PADDINGS.get(self.padding)
        if self.encrypts and scheme:
            padder = scheme.padder()
            data = padder.update(data) + padder.finalize()
        elif self.encrypts and self.padding == "Zeros":
            data += bytes(-len(data) % BLOCK)
        if len(data) % BLOCK:
            raise crypto_error("The input data is not a complete block.")
        data = (cipher.encryptor() if self.encrypts else cipher.decryptor()).update(data)
        if self.encrypts or not scheme or not data:
            return data
        try:
            unpadder = scheme.unpadder()
            return unpadder.update(data) + unpadder.finalize()
        except ValueError:
            raise crypto_error("Padding is invalid and cannot be removed.") from None


def _checked_key(key: bytes) -> bytes:
    if len(key) not in KEY_SIZES:
        raise crypto_error("Specified key is not a valid size for this algorithm.")
    return key


def _checked_iv(iv: bytes) -> bytes:
    if len(iv) != BLOCK:
        raise crypto_error("Specified initialization vector (IV) does not match the block size for this algorithm.")
    return iv


class Aes(Tracked):
    saved = ("net_type", "key", "iv", "mode", "padding")

    def __init__(self, net_type: NetType) -> None:
        self.net_type = net_type
        self.key = os.urandom(32)
        self.iv = os.urandom(BLOCK)
        self.mode = MODE["CBC"]
        self.padding = PADDING["PKCS7"]


AES = define_type(f"{CRYPTOGRAPHY}.Aes", Aes, interfaces=(core.IDISPOSABLE,))
TRANSFORM = define_type(f"{CRYPTOGRAPHY}.ICryptoTransform", Transform, interfaces=(core.IDISPOSABLE,))
for _name in ("AesManaged", "AesCryptoServiceProvider", "RijndaelManaged"):
    define_type(f"{CRYPTOGRAPHY}.{_name}", base=AES).constructor(lambda made: Aes(made))

AES.method("Create", static=True)(lambda: Aes(AES))
AES.prop("Key")(lambda aes: byte_array(aes.key))
AES.prop("KeySize")(lambda aes: len(aes.key) * 8)
AES.prop("BlockSize")(lambda _: BLOCK * 8)
AES.prop("IV")(lambda aes: byte_array(aes.iv))
settable(AES, Mode=MODE, Padding=PADDING)
AES.lacks("FeedbackSize LegalBlockSizes LegalKeySizes")
TRANSFORM.prop("InputBlockSize", "OutputBlockSize")(lambda _: BLOCK)
TRANSFORM.lacks("CanReuseTransform CanTransformMultipleBlocks TransformBlock")
disposable(AES)
disposable(TRANSFORM)


@AES.setter("Key")
def set_key(aes: Aes, key: bytes) -> None:
    aes.key = _checked_key(key)
    aes.touch()


@AES.setter("IV")
def set_iv(aes: Aes, iv: bytes) -> None:
    aes.iv = _checked_iv(iv)
    aes.touch()


@AES.setter("KeySize")
def set_key_size(aes: Aes, bits: int) -> None:
    set_key(aes, os.urandom(bits // 8) if bits / 8 in KEY_SIZES else b"")


@AES.setter("BlockSize")
def set_block_size(aes: Aes, bits: int) -> None:
    if bits != BLOCK * 8:
        raise crypto_error("Specified block size is not valid for this algorithm.")


@AES.method("GenerateKey")
def generate_key(aes: Aes) -> None:
    set_key(aes, os.urandom(len(aes.key)))


@AES.method("GenerateIV")
def generate_iv(aes: Aes) -> None:
    set_iv(aes, os.urandom(BLOCK))


def _declare_direction(verb: str) -> None:
    encrypts = verb == "Encrypt"

    @AES.method(f"Create{verb}or")
    def create(aes: Aes, key: bytes | None = None, iv: bytes | None = None) -> Transform:
        key, iv = aes.key if key is None else key, aes.iv if iv is None else iv
        return Transform(key, iv, encrypts, aes.mode.name, aes.padding.name)

    @AES.method(f"{verb}Cbc")
    def at_once(aes: Aes, data: bytes, iv: bytes, padding: Annotated[EnumValue, PADDING] = PADDING["PKCS7"]) -> Array:
        return byte_array(Transform(aes.key, iv, encrypts, "CBC", padding.name).run(data))


_declare_direction("Encrypt")
_declare_direction("Decrypt")


@TRANSFORM.method("TransformFinalBlock")
def transform_final_block(transform: Transform, data: bytes, offset: int, count: int) -> Array:
    return byte_array(transform.run(part(data, offset, count)))


class CryptoStream(Stream):
    """It holds all the data, and transforms it at the first read or the final flush."""

    file: io.BytesIO

    def __init__(self, inner: Stream, transform: Transform, writes: bool, leaves_open: bool) -> None:
        super().__init__(io.BytesIO(), readable=not writes, writable=writes)
        self.inner = inner
        self.transform = transform
        self.leaves_open = leaves_open
        self.finished = False

    @property
    def seekable(self) -> bool:
        return False

    def read_bytes(self, count: int = -1) -> bytes:
        if self.readable and not self.finished:
            self.file, self.finished = io.BytesIO(self.transform.run(self.inner.read_bytes())), True
        return super().read_bytes(count)

    def finish(self) -> None:
        if self.writable and not self.finished:
            self.finished, self.writable = True, False
            self.inner.write_bytes(self.transform.run(self.file.getvalue()))

    def close(self) -> None:
        self.finish()
        super().close()
        if not self.leaves_open:
            self.inner.close()


STREAM_MODE = define_enum(f"{CRYPTOGRAPHY}.CryptoStreamMode", "Read Write")
CRYPTO_STREAM = define_type(f"{CRYPTOGRAPHY}.CryptoStream", CryptoStream, base=STREAM)
CRYPTO_STREAM.prop("HasFlushedFinalBlock")(lambda stream: stream.finished)
CRYPTO_STREAM.method("FlushFinalBlock")(CryptoStream.finish)
CRYPTO_STREAM.method("Clear")(CryptoStream.close)


@CRYPTO_STREAM.constructor
def new_crypto_stream(
    _: NetType, inner: Stream, transform: Transform, mode: Annotated[EnumValue, STREAM_MODE], leaves_open: bool = False
) -> CryptoStream:
    return CryptoStream(required(inner, "stream"), required(transform, "transform"), mode.name == "Write", leaves_open)
