"""What BigInteger has besides the members of every number."""

from __future__ import annotations

import math

from interpreter.dotnet.core import BIG_INTEGER
from interpreter.dotnet.numbers import maths
from interpreter.dotnet.numbers.arguments import out_of_range
from interpreter.dotnet.numbers.primitives import calculate
from interpreter.dotnet.types import NetType
from interpreter.operators.comparison import compare
from interpreter.operators.operands import DIVIDE, MODULO, check_big_integer_size
from interpreter.values.arrays import Array, byte_array
from interpreter.values.objects import Reference
from interpreter.values.scalars import BigInteger, Int64

for _name, _number in {"Zero": 0, "One": 1, "MinusOne": -1}.items():
    BIG_INTEGER.constant(_name, BigInteger(_number))
BIG_INTEGER.prop("IsPowerOfTwo")(lambda value: value > 0 and value.bit_count() == 1)
BIG_INTEGER.prop("IsZero")(lambda value: value == 0)
BIG_INTEGER.prop("IsOne")(lambda value: value == 1)
BIG_INTEGER.prop("IsEven")(lambda value: value % 2 == 0)
BIG_INTEGER.prop("Sign")(lambda value: compare(value, 0))


@BIG_INTEGER.constructor
def from_number(_: NetType, value: BigInteger) -> BigInteger:
    return value


@BIG_INTEGER.constructor
def from_bytes(_: NetType, data: bytes, unsigned: bool = False, big_endian: bool = False) -> BigInteger:
    return BigInteger.from_bytes(data, "big" if big_endian else "little", signed=not unsigned)


@BIG_INTEGER.method("ToByteArray")
def to_bytes(value: BigInteger) -> Array:
    return byte_array(value.to_bytes(bit_length(value) // 8 + 1, "little", signed=True))


@BIG_INTEGER.method("GetBitLength")
def bit_length(value: BigInteger) -> Int64:
    return Int64(max(value, ~value).bit_length())


@BIG_INTEGER.method("Pow", static=True)
def power(value: BigInteger, exponent: int) -> BigInteger:
    _require_natural(exponent)
    check_big_integer_size((value.bit_length() - 1) * exponent)
    return BigInteger(value**exponent)


@BIG_INTEGER.method("ModPow", static=True)
def modular_power(value: BigInteger, exponent: BigInteger, modulus: BigInteger) -> BigInteger:
    _require_natural(exponent)
    size = pow(abs(calculate(MODULO, value, modulus)), exponent, abs(modulus))
    return BigInteger(-size if value < 0 and exponent % 2 else size)


def _require_natural(exponent: int) -> None:
    if exponent < 0:
        raise out_of_range("exponent", f"exponent ('{exponent}') must be a non-negative value.")


@BIG_INTEGER.method("DivRem", static=True)
def divide_with_remainder(left: BigInteger, right: BigInteger, remainder: Reference) -> BigInteger:
    remainder.set(calculate(MODULO, left, right))
    return BigInteger(calculate(DIVIDE, left, right))


@BIG_INTEGER.method("Negate", static=True)
def negate(value: BigInteger) -> BigInteger:
    return BigInteger(-value)


@BIG_INTEGER.method("GreatestCommonDivisor", static=True)
def greatest_common_divisor(left: BigInteger, right: BigInteger) -> BigInteger:
    return BigInteger(math.gcd(left, right))


@BIG_INTEGER.method("Compare", static=True)
def compare_both(left: BigInteger, right: BigInteger) -> int:
    return compare(left, right)


@BIG_INTEGER.method("Log", static=True)
def logarithm(value: BigInteger, base: float = math.e) -> float:
    return maths.logarithm(value, base)


@BIG_INTEGER.method("Log10", static=True)
def common_logarithm(value: BigInteger) -> float:
    return maths.logarithm(value, 10)
