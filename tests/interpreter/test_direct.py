"""The ways that are chosen by class give what the general code gives, for values at every edge."""

import math
from decimal import Decimal
from itertools import product

import pytest

from interpreter.compiler.operators import ARITHMETIC
from interpreter.dotnet.time import date_members, offset_members, span_members  # noqa: F401
from interpreter.dotnet.time.clocks import MAX_TICKS
from interpreter.dotnet.time.dates import DATE_TIME_KIND, DAY_OF_WEEK, UTC, DateTime, DateTimeOffset
from interpreter.dotnet.time.spans import DAY, HOUR, TimeSpan
from interpreter.errors import PSError
from interpreter.operators import arithmetic, comparison
from interpreter.operators.direct import DIRECT
from interpreter.values.arrays import Array
from interpreter.values.base import Frozen
from interpreter.values.objects import PSObject
from interpreter.values.scalars import OFF, BigInteger, Char, Integer, Single
from interpreter.values.tables import Hashtable

SMALL = (-7, -1, 0, 1, 2, 7, 33, 2**53 + 1)
LIMITS = {int: range(-(2**31), 2**31)} | {kind: kind.limits for kind in Integer.__subclasses__()}
WHOLE = [kind(n) for kind, limits in LIMITS.items() for n in (limits[0], *SMALL, limits[-1]) if n in limits]
REAL = [0.0, -0.0, 0.1, -7.0, 2.0**53, 1e308, math.inf, math.nan, Single(0.5), BigInteger(7)]
DECIMALS = [*map(Decimal, ("0", "0.00", "1.10", "-1.1", "7", "1e-28", "0.3333333333333333333333333333", 2**96 - 1))]
TEXTS = [
    "",
    "a",
    "A",
    "7",
    "007",
    "4294967296",
    "٧",
    "monday",
    "ab",
    "é",
    "\0",
    "\ud83d",
    "\ude00",
    "😀",
    *map(Char, "aAb7\0éÉ\ud83d\ude00"),
]
TIMES = [DateTime(0), DateTime(DAY), DateTime(DAY, UTC), DateTime(MAX_TICKS), DateTimeOffset(DAY + HOUR, HOUR)]
TIMES += [DateTimeOffset(DAY, 0), TimeSpan(0), TimeSpan(-HOUR), TimeSpan(2**63 - 1)]
OTHERS = [None, True, False, OFF, DAY_OF_WEEK.of(1), DAY_OF_WEEK.of(2), DATE_TIME_KIND.of(1)]
OTHERS += [Array([None, 7]), Hashtable(), PSObject.of()]
VALUES = [*WHOLE, *REAL, *DECIMALS, *TEXTS, *TIMES, *OTHERS]


def outcome(operate, left, right):
    try:
        result = operate(left, right)
    except PSError as error:
        return error.record.error_id, error.record.exception.message
    return type(result), repr(vars(result) if isinstance(result, Frozen) else result)


@pytest.mark.parametrize("symbol", DIRECT)
def test_an_operator(symbol):
    name = ARITHMETIC.get(symbol) or f"op_{symbol[1:]}"
    general = getattr(arithmetic, name, None) or getattr(comparison, name)
    ways = [(DIRECT[symbol][type(left)][type(right)], left, right) for left, right in product(VALUES, repeat=2)]
    direct = [way for way in ways if way[0] is not general]
    assert len(direct) > 100
    assert [way[1:] for way in direct if outcome(*way) != outcome(general, *way[1:])] == []
