"""System.Decimal: a 96-bit whole number, with up to 28 of its digits after the point."""

from __future__ import annotations

import math
from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal, DecimalException, Rounded
from functools import lru_cache

WIDE = Context(prec=120, Emax=MAX_EMAX, Emin=MIN_EMIN)
"""Holds the exact sum or product of any two Decimals. Python's own operators would round to 28 digits."""

MAX_PLACES = 28
MAX_DECIMAL = Decimal(2**96 - 1)
ROOMY = Context(prec=28, Emin=-1, traps=[Rounded])
"""Refuses all but the numbers that are sure to fit: 28 digits, none of them past the 28th place."""
_ZERO = Decimal(0)
_QUANTA = [Decimal(1).scaleb(-places) for places in range(MAX_PLACES + 1)]


def places_of(value: Decimal) -> int:
    return -int(value.as_tuple().exponent)


def with_at_most(value: Decimal, places: int, rounding: str | None = None) -> Decimal:
    """`with_places`, which adds none. Counting them is slow, so that is the last resort."""
    rounded = with_places(value, places, rounding)
    return rounded if rounded != value or (not value.same_quantum(_ZERO) and places_of(value) > places) else value


def with_places(value: Decimal, places: int, rounding: str | None = None) -> Decimal:
    return value.quantize(_QUANTA[places], rounding, WIDE)


def fit(value: Decimal) -> Decimal:
    """The nearest Decimal, with as many of the places as fit. Raises OverflowError."""
    try:
        return ROOMY.add(value, _ZERO)  # Adding drops the sign of a zero and writes out a positive exponent.
    except DecimalException:
        pass
    most = min(MAX_PLACES, MAX_PLACES - value.adjusted())
    if most >= 0 and with_places(value, most) == value:
        most = min(most, max(places_of(value), 0))
    for places in range(most, -1, -1):
        rounded = with_places(value, places)
        if rounded.scaleb(places, WIDE).copy_abs() <= MAX_DECIMAL:
            return rounded or rounded.copy_abs()
    raise OverflowError


def trimmed(value: Decimal) -> Decimal:
    """Without zeros at the end of its fraction."""
    return fit(value.normalize(WIDE))


def to_real(value: Decimal) -> float:
    """The Double that .NET makes of it, which is not always the nearest."""
    high, low = divmod(abs(int(value.scaleb(places_of(value), WIDE))), 2**64)
    return math.copysign((float(low) + high * 2.0**64) / 10 ** places_of(value), value)


@lru_cache(maxsize=256)  # A rate that is written as a Double meets a Decimal in each pass of a loop.
def from_real(value: float, digits: int) -> Decimal:
    """A Double or a Single, of which .NET trusts only so many digits. Raises OverflowError."""
    if not math.isfinite(value):
        raise OverflowError
    # .NET scales in floating point and rounds that, which settles near ties in its own way.
    places = min(digits - 1 - math.floor(math.frexp(value)[1] * math.log10(2)), MAX_PLACES)
    scaled = value * 10**places if places >= 0 else value / 10**-places
    if abs(scaled) < 10 ** (digits - 1) and places < MAX_PLACES:
        scaled, places = scaled * 10, places + 1
    return trimmed(Decimal(round(scaled)).scaleb(-places, WIDE))
