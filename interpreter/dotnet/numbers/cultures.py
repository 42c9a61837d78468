"""The symbols with which numbers are written."""

from __future__ import annotations

from functools import cache
from typing import Any, NamedTuple

from interpreter.conversion import to_str
from interpreter.members import find_property
from interpreter.values.base import MISSING


class NumberCulture(NamedTuple):
    places: int
    """Of the formats F, N and P, unless they say."""
    infinity: str
    percent: tuple[str, str]
    """What goes around a positive amount and around a negative one."""
    money: tuple[str, str]
    currency: str
    currency_places: int = 2
    not_a_number: str = "NaN"
    marks: dict[int, str] | None = None
    """What `str.translate` puts for the point, the comma and the minus sign, where any differs."""
    money_marks: dict[int, str] | None = None


EN_US = NumberCulture(3, "∞", ("{}%", "-{}%"), ("${}", "-${}"), "$")


def localize(text: str, marks: dict[int, str] | None) -> str:
    return text.translate(marks) if marks else text


@cache
def _named(name: str) -> NumberCulture:
    from interpreter.cultures import facts_of

    numbers, shapes = facts_of(name)["Numbers"], facts_of(name)["Shapes"]

    def marks(kind: str) -> dict[int, str] | None:
        own = numbers[f"{kind}DecimalSeparator"], numbers[f"{kind}GroupSeparator"], numbers["NegativeSign"]
        return None if own == (".", ",", "-") else dict(zip(b".,-", own, strict=True))

    return NumberCulture(
        places=numbers["NumberDecimalDigits"],
        infinity=numbers["PositiveInfinitySymbol"],
        percent=(shapes[0], shapes[1]),
        money=(shapes[2], shapes[3]),
        currency=numbers["CurrencySymbol"],
        currency_places=numbers["CurrencyDecimalDigits"],
        not_a_number=numbers["NaNSymbol"],
        marks=marks("Number"),
        money_marks=marks("Currency"),
    )


def culture_of(provider: Any) -> NumberCulture:
    """From a method's IFormatProvider argument."""
    if provider is None:
        return EN_US
    name = find_property(provider, "Name")
    return _named(to_str(provider if name is MISSING else name))
