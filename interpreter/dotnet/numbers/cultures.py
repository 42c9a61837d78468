"""The symbols with which numbers are written. smaflow has those of en-US and of the invariant culture."""

from __future__ import annotations

from typing import Any, NamedTuple

from interpreter.conversion import to_str
from interpreter.errors import unsupported
from interpreter.members import find_property
from interpreter.values.base import MISSING


class NumberCulture(NamedTuple):
    places: int
    """Of the formats F, N and P, unless they say."""
    infinity: str
    percent: str
    currency: str
    negative_currency: str


EN_US = NumberCulture(3, "∞", "{}%", "$", "-${}")
INVARIANT = NumberCulture(2, "Infinity", "{} %", "¤", "(¤{})")


def culture_of(provider: Any) -> NumberCulture:
    """From a method's IFormatProvider argument."""
    if provider is None:
        return EN_US
    name = find_property(provider, "Name")
    name = to_str(provider if name is MISSING else name)
    if name.lower() not in ("", "en", "en-us"):
        raise unsupported(f"numbers in the culture '{name}'", "Use en-US or the invariant culture.")
    return EN_US if name else INVARIANT
