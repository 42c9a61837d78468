"""Writing and reading time spans."""

from __future__ import annotations

import re
from functools import lru_cache

from interpreter.dotnet.text.faults import bad_format, overflow
from interpreter.dotnet.time.date_formats import fraction_digits, tokens
from interpreter.dotnet.time.spans import DAY, HOUR, MINUTE, SECOND, TimeSpan
from interpreter.errors import PSError

_SPAN = re.compile(r"\s*(-)?(?:(\d+)|(?:(\d+)[.:])??(\d+):(\d+)(?::(\d+)(?:\.(\d+))?)?)\s*", re.A)
_UNITS = "dhms"


@lru_cache(maxsize=64)
def _fields(pattern: str) -> list[tuple[str, bool]]:
    """Unlike a date's, a span's pattern takes no character that is not quoted or escaped."""
    found = list(tokens(pattern))
    if len(pattern) < 2 or not all(
        quoted or re.fullmatch("d{1,8}|hh?|mm?|ss?|f+|F+", token) for token, quoted in found
    ):
        raise bad_format()
    return found


def format_span(span: TimeSpan, pattern: str) -> str:
    if pattern in ("", "c", "t", "T"):
        return span.to_string()
    days, hours, minutes, seconds, fraction = parts = span.parts()
    sign = "-" * (span.ticks < 0)
    if pattern == "G":
        return f"{sign}{days}:{hours:02}:{minutes:02}:{seconds:02}.{fraction:07}"
    if pattern == "g":
        head = f"{days}:{hours}" if days else hours
        return f"{sign}{head}:{minutes:02}:{seconds:02}" + f".{fraction:07}".rstrip("0").rstrip(".")

    def field(token: str) -> str:
        return (
            fraction_digits(fraction, token) if token[0] in "fF" else f"{parts[_UNITS.index(token[0])]:0{len(token)}}"
        )

    return "".join(token if quoted else field(token) for token, quoted in _fields(pattern))


def _unrecognized(text: str) -> PSError:
    return bad_format(f"String '{text}' was not recognized as a valid TimeSpan.")


def _assemble(text: str, numbers: list[str], fraction: str) -> int:
    if max(map(len, numbers)) <= 8 and len(fraction) <= 7:
        days, hours, minutes, seconds = [int(number or 0) for number in numbers]
        if hours < 24 and minutes < 60 and seconds < 60:
            return days * DAY + hours * HOUR + minutes * MINUTE + seconds * SECOND + int(fraction.ljust(7, "0"))
    raise overflow(
        f"The TimeSpan string '{text}' could not be parsed because at least one of the numeric components "
        "is out of range or contains too many digits."
    )


def parse_span(text: str) -> TimeSpan:
    found = _SPAN.fullmatch(text)
    if found is None:
        raise _unrecognized(text)
    sign, only_days, days, hours, minutes, seconds, fraction = found.groups("")
    numbers = [only_days or days, hours, minutes, seconds]
    if seconds and not (days or fraction) and int(hours[:9]) > 23:
        numbers = [hours, minutes, seconds, ""]  # So .NET has it: 24:00:00 is 24 days.
    ticks = _assemble(text, numbers, fraction)
    return TimeSpan(-ticks if sign else ticks)


def _digits(token: str) -> str:
    if token[0] == "F":
        return f"([0-9]{{0,{len(token)}}})"
    return {"d": "([0-9]{1,8})", "f": "([0-9])"}.get(token) or (
        f"([0-9]{{{len(token)}}})" if len(token) > 1 else "([0-9]{1,2})"
    )


def parse_exact_span(text: str, patterns: list[str]) -> TimeSpan:
    for pattern in patterns:
        if pattern in ("c", "t", "T", "g", "G"):
            return parse_span(text)
        fields = _fields(pattern)
        if found := re.fullmatch(
            "".join(re.escape(token) if quoted else _digits(token) for token, quoted in fields), text
        ):
            read = dict(zip((token[0].lower() for token, quoted in fields if not quoted), found.groups(), strict=True))
            return TimeSpan(_assemble(text, [read.get(unit, "") for unit in _UNITS], read.get("f", "")))
    raise bad_format()
