"""System.Random.

With a seed it is Knuth's subtractive generator, as in .NET, so that the same seed gives the same numbers.
Without one it asks the operating system, and a resumed job does not repeat itself.
"""

from __future__ import annotations

from random import SystemRandom

from interpreter.dotnet.numbers.arguments import out_of_range
from interpreter.dotnet.types import NetType, define_type
from interpreter.errors import net_error
from interpreter.values.arrays import BYTES
from interpreter.values.base import Value
from interpreter.values.scalars import INT32_MAX, Byte

_SYSTEM = SystemRandom()
_LAG = 55
_SHORT_LAG = 21
_GOLDEN_DIGITS = 161803398


def _difference(left: int, right: int) -> int:
    """Modulo 2^31 - 1, after the wrapping of 32-bit arithmetic."""
    difference = (left - right + 2**31) % 2**32 - 2**31
    return difference + INT32_MAX if difference < 0 else difference


class Random(Value):
    saved = ("table", "position")

    def __init__(self, seed: int | None = None) -> None:
        self.table = [] if seed is None else _seeded_table(seed)
        self.position = 0

    def whole(self) -> int:
        """From 0 to one less than the largest Int32."""
        if not self.table:
            return _SYSTEM.randrange(INT32_MAX)
        table, at = self.table, self.position
        table[at] = _difference(table[at], table[(at + _SHORT_LAG) % _LAG]) % INT32_MAX
        self.position = (at + 1) % _LAG
        return table[at]

    def fraction(self) -> float:
        return self.whole() * (1 / INT32_MAX) if self.table else _SYSTEM.random()


def _seeded_table(seed: int) -> list[int]:
    table = [0] * _LAG
    table[-1] = previous = _GOLDEN_DIGITS - min(abs(seed), INT32_MAX)
    current = 1
    for step in range(1, _LAG):
        table[_SHORT_LAG * step % _LAG - 1] = current
        previous, current = current, _difference(previous, current)
    for step in range(4 * _LAG):
        table[step % _LAG] = _difference(table[step % _LAG], table[(step + 31) % _LAG])
    return table


RANDOM = define_type("System.Random", Random)
RANDOM.prop("Shared", static=True)(lambda: Random())
RANDOM.method("NextDouble")(Random.fraction)
RANDOM.method("Next")(Random.whole)


@RANDOM.constructor
def new(_: NetType, seed: int | None = None) -> Random:
    return Random(seed)


@RANDOM.method("Next")
def next_below(generator: Random, limit: int) -> int:
    if limit < 0:
        raise out_of_range("maxValue", f"maxValue ('{limit}') must be a non-negative value.")
    return next_between(generator, 0, limit)


@RANDOM.method("Next")
def next_between(generator: Random, least: int, limit: int) -> int:
    if least > limit:
        raise out_of_range("minValue", "'minValue' cannot be greater than maxValue.")
    if limit - least <= INT32_MAX:
        return least + int(generator.fraction() * (limit - least))
    signed = generator.whole() * (1 if generator.whole() % 2 else -1)
    return least + int((signed + INT32_MAX - 1) / (2 * INT32_MAX - 1) * (limit - least))


@RANDOM.method("NextBytes")
def next_bytes(generator: Random, buffer: list[Byte]) -> None:
    if buffer is None:
        raise net_error("System.ArgumentNullException", "Value cannot be null. (Parameter 'buffer')")
    buffer[:] = [BYTES[generator.whole() % 256] for _ in buffer]
