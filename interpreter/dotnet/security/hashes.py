"""Hashes, HMAC, derived keys and random bytes."""

from __future__ import annotations

import hashlib
import hmac
import os
from collections.abc import Iterable
from itertools import chain
from typing import Any

from interpreter.dotnet import core
from interpreter.dotnet.io.streams import Stream
from interpreter.dotnet.text.faults import bad_argument, not_negative, out_of_range, required
from interpreter.dotnet.types import NetType, define_type
from interpreter.errors import PSError, net_error, unsupported
from interpreter.limits import array_length
from interpreter.values.arrays import Array, byte_array
from interpreter.values.base import Frozen, Tracked

CRYPTOGRAPHY = "System.Security.Cryptography"
_ALGORITHMS = ("MD5", "SHA1", "SHA256", "SHA384", "SHA512")


def crypto_error(message: str) -> PSError:
    return net_error(f"{CRYPTOGRAPHY}.CryptographicException", message)


def part(data: bytes, offset: int, count: int) -> bytes:
    if not 0 <= offset <= offset + count <= len(data):
        raise bad_argument("Offset and length were out of bounds for the array.")
    return data[offset : offset + count]


def disposable(net_type: NetType) -> None:
    @net_type.method("Dispose", "Clear")
    def dispose(instance: Any) -> None:
        """There is no unmanaged memory to release."""


class Hasher(Tracked):
    saved = ("net_type", "algorithm", "key", "pending", "last")

    def __init__(self, net_type: NetType, algorithm: str, key: bytes | None = None) -> None:
        self.net_type = net_type
        self.algorithm = algorithm
        self.key = key
        self.pending: list[bytes] = []
        """What TransformBlock was given. It is held because a checkpoint cannot keep a half-made hash."""
        self.last: bytes | None = None

    def compute(self, blocks: Iterable[bytes]) -> Array:
        name = self.algorithm.lower()
        running = hashlib.new(name) if self.key is None else hmac.new(self.key, digestmod=name)
        for block in chain(self.pending, blocks):
            running.update(block)
        self.pending, self.last = [], running.digest()
        self.touch()
        return byte_array(self.last)


class AlgorithmName(Frozen):
    saved = ("name",)

    def __init__(self, name: str) -> None:
        self.name = name

    def to_string(self) -> str:
        return self.name


HASH = define_type(f"{CRYPTOGRAPHY}.HashAlgorithm", Hasher, interfaces=(core.IDISPOSABLE,))
KEYED_HASH = define_type(f"{CRYPTOGRAPHY}.KeyedHashAlgorithm", base=HASH)
HMAC = define_type(f"{CRYPTOGRAPHY}.HMAC", base=KEYED_HASH)
ALGORITHM_NAME = define_type(f"{CRYPTOGRAPHY}.HashAlgorithmName", AlgorithmName, base=core.VALUE_TYPE)

HASH.prop("HashSize")(lambda hasher: hashlib.new(hasher.algorithm.lower()).digest_size * 8)
HASH.prop("Hash")(lambda hasher: hasher.last and byte_array(hasher.last))
HASH.prop("InputBlockSize", "OutputBlockSize")(lambda _: 1)
HASH.prop("CanTransformMultipleBlocks", "CanReuseTransform")(lambda _: True)
KEYED_HASH.prop("Key")(lambda hasher: byte_array(hasher.key))
HMAC.prop("HashName")(lambda hasher: hasher.algorithm)
HMAC.lacks("ProduceLegacyHmacValues")
ALGORITHM_NAME.prop("Name")(lambda name: name.name)
ALGORITHM_NAME.lacks("SHA3_256 SHA3_384 SHA3_512")
disposable(HASH)


@ALGORITHM_NAME.constructor
def new_algorithm_name(_: NetType, name: str) -> AlgorithmName:
    return AlgorithmName(name)


@KEYED_HASH.setter("Key")
def set_key(hasher: Hasher, key: bytes) -> None:
    hasher.key = key


@HASH.method("ComputeHash")
def hash_bytes(hasher: Hasher, data: bytes) -> Array:
    return hasher.compute([data])


@HASH.method("ComputeHash")
def hash_part(hasher: Hasher, data: bytes, offset: int, count: int) -> Array:
    return hasher.compute([part(data, offset, count)])


@HASH.method("ComputeHash")
def hash_stream(hasher: Hasher, stream: Stream) -> Array:
    return hasher.compute(required(stream, "inputStream").blocks())


@HASH.method("TransformBlock")
def transform_block(hasher: Hasher, data: bytes, offset: int, count: int, output: Array | None, at: int) -> int:
    hasher.pending.append(part(data, offset, count))
    hasher.touch()
    if output is not None:
        part(bytes(len(output)), at, count)
        output[at : at + count] = byte_array(hasher.pending[-1])
    return count


@HASH.method("TransformFinalBlock")
def transform_final_block(hasher: Hasher, data: bytes, offset: int, count: int) -> Array:
    hash_part(hasher, data, offset, count)
    return byte_array(part(data, offset, count))


@HASH.method("Initialize")
def initialize(hasher: Hasher) -> None:
    hasher.pending = []
    hasher.touch()


_PLAIN: dict[str, NetType] = {}
_KEYED: dict[str, NetType] = {}


@HASH.method("Create", static=True)
def create_named(name: str) -> Hasher | None:
    key = name.upper().replace("-", "").rpartition(".")[2]
    if key.startswith("HMAC") and key[4:] in _KEYED:
        return Hasher(_KEYED[key[4:]], key[4:], os.urandom(64))
    return Hasher(_PLAIN[key], key) if key in _PLAIN else None


def _declare(algorithm: str) -> None:
    plain = _PLAIN[algorithm] = define_type(f"{CRYPTOGRAPHY}.{algorithm}", base=HASH)
    keyed = _KEYED[algorithm] = define_type(f"{CRYPTOGRAPHY}.HMAC{algorithm}", base=HMAC)
    ALGORITHM_NAME.constant(algorithm, AlgorithmName(algorithm))
    for suffix in ("Managed", "CryptoServiceProvider", "Cng"):
        define_type(f"{plain.name}{suffix}", base=plain).constructor(lambda made: Hasher(made, algorithm))
    plain.method("Create", static=True)(lambda: Hasher(plain, algorithm))

    @keyed.constructor
    def new_keyed(_: NetType, key: bytes | None = None) -> Hasher:
        return Hasher(keyed, algorithm, os.urandom(64) if key is None else key)

    @plain.method("HashData", static=True)
    def hash_data(data: bytes) -> Array:
        return Hasher(plain, algorithm).compute([data])

    @plain.method("HashData", static=True)
    def hash_data_of_stream(stream: Stream) -> Array:
        return hash_stream(Hasher(plain, algorithm), stream)

    @keyed.method("HashData", static=True)
    def sign_data(key: bytes, data: bytes) -> Array:
        return Hasher(keyed, algorithm, key).compute([data])


for _algorithm in _ALGORITHMS:
    _declare(_algorithm)


def known_algorithm(name: AlgorithmName) -> str:
    if name.name not in _ALGORITHMS:
        raise unsupported(f"the hash algorithm '{name.name}'")
    return name.name


# Keys from passwords


class DerivedBytes(Tracked):
    saved = ("password", "salt", "iterations", "algorithm", "taken")

    def __init__(self, password: bytes, salt: bytes, iterations: int, algorithm: AlgorithmName | None) -> None:
        if iterations < 1:
            raise out_of_range("Positive number required.", "iterations")
        self.password = password
        self.salt = salt
        self.iterations = iterations
        self.algorithm = known_algorithm(algorithm) if algorithm else "SHA1"
        self.taken = 0


DERIVED = define_type(f"{CRYPTOGRAPHY}.Rfc2898DeriveBytes", DerivedBytes, interfaces=(core.IDISPOSABLE,))
DERIVED.prop("HashAlgorithm")(lambda derived: AlgorithmName(derived.algorithm))
DERIVED.prop("IterationCount")(lambda derived: derived.iterations)
DERIVED.prop("Salt")(lambda derived: byte_array(derived.salt))
disposable(DERIVED)


@DERIVED.constructor
def from_bytes(
    _: NetType, password: bytes, salt: bytes, iterations: int, name: AlgorithmName | None = None
) -> DerivedBytes:
    return DerivedBytes(password, salt, iterations, name)


@DERIVED.constructor
def from_text(
    _: NetType, text: str, salt: bytes, iterations: int = 1000, name: AlgorithmName | None = None
) -> DerivedBytes:
    return DerivedBytes(text.encode(errors="replace"), salt, iterations, name)


@DERIVED.constructor
def with_new_salt(
    made: NetType, text: str, size: int, iterations: int = 1000, name: AlgorithmName | None = None
) -> DerivedBytes:
    return from_text(made, text, os.urandom(not_negative(size, "saltSize")), iterations, name)


@DERIVED.method("GetBytes")
def next_derived(derived: DerivedBytes, count: int) -> Array:
    if count < 1:
        raise out_of_range("Positive number required.", "cb")
    derived.taken += count
    derived.touch()
    name = derived.algorithm.lower()
    return byte_array(
        hashlib.pbkdf2_hmac(name, derived.password, derived.salt, derived.iterations, derived.taken)[-count:]
    )


@DERIVED.method("Pbkdf2", static=True)
def derive_from_text(text: str, salt: bytes, iterations: int, name: AlgorithmName, count: int) -> Array:
    return next_derived(from_text(DERIVED, text, salt, iterations, name), count)


@DERIVED.method("Pbkdf2", static=True)
def derive_from_bytes(password: bytes, salt: bytes, iterations: int, name: AlgorithmName, count: int) -> Array:
    return next_derived(DerivedBytes(password, salt, iterations, name), count)


# Random bytes


class RandomSource(Frozen):
    saved = ("net_type",)

    def __init__(self, net_type: NetType) -> None:
        self.net_type = net_type


RANDOM = define_type(f"{CRYPTOGRAPHY}.RandomNumberGenerator", RandomSource, interfaces=(core.IDISPOSABLE,))
define_type(f"{CRYPTOGRAPHY}.RNGCryptoServiceProvider", base=RANDOM).constructor(lambda made: RandomSource(made))
RANDOM.method("Create", static=True)(lambda: RandomSource(RANDOM))
disposable(RANDOM)


@RANDOM.method("GetBytes", static=True)
def random_bytes(count: int) -> Array:
    return byte_array(os.urandom(array_length(not_negative(count, "count"))))


@RANDOM.method("Fill", static=True)
def fill(array: Array) -> None:
    array[:] = random_bytes(len(required(array, "data")))


@RANDOM.method("GetBytes")
def fill_from(_: RandomSource, array: Array) -> None:
    fill(array)


@RANDOM.method("GetNonZeroBytes")
def fill_without_zeros(_: RandomSource, array: Array) -> None:
    array[:] = byte_array(bytes(random_between(1, 256) for _ in required(array, "data")))


@RANDOM.method("GetInt32", static=True)
def random_below(end: int) -> int:
    return random_between(0, end)


@RANDOM.method("GetInt32", static=True)
def random_between(start: int, end: int) -> int:
    from secrets import randbelow

    if start >= end:
        raise bad_argument("Range of random number does not contain at least one possibility.")
    return start + randbelow(end - start)
