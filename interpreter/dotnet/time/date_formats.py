"""Writing dates by .NET's format strings, in the two cultures that smaflow has: en-US and the invariant one."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from datetime import date
from functools import lru_cache
from typing import Any

from interpreter import ambient
from interpreter.dotnet.text.faults import bad_format
from interpreter.dotnet.time.dates import LOCAL, UTC, DateTime, DateTimeOffset, Moment
from interpreter.dotnet.time.spans import HOUR, MINUTE, SECOND

DAY_NAMES = ("Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday")
MONTH_NAMES = (
    *("January", "February", "March", "April", "May", "June"),
    *("July", "August", "September", "October", "November", "December"),
)

_TOKEN = re.compile(r"""([dfFghHmMstyz])\1*|K|'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|\\.|%[^%\\'"]|.""", re.S)
_RFC_1123 = "ddd, dd MMM yyyy HH':'mm':'ss 'GMT'"
_ROUND_TRIP = "yyyy'-'MM'-'dd'T'HH':'mm':'ss'.'fffffffK"


@lru_cache
def _standard_patterns(invariant: bool, space: str) -> dict[str, str]:
    if invariant:
        own = ["MM/dd/yyyy", "dddd, dd MMMM yyyy", "HH:mm", "HH:mm:ss", "MMMM dd", "yyyy MMMM"]
    else:
        own = ["M/d/yyyy", "dddd, MMMM d, yyyy", f"h:mm{space}tt", f"h:mm:ss{space}tt", "MMMM d", "MMMM yyyy"]
    patterns = dict(zip("dDtTMY", own, strict=True)) | {"O": _ROUND_TRIP, "R": _RFC_1123}
    patterns |= {letter.lower(): patterns[letter] for letter in "MYOR"}
    for letter, day, time in ("fDt", "FDT", "gdt", "GdT", "UDT"):
        patterns[letter] = f"{patterns[day]} {patterns[time]}"
    return patterns | {"s": "yyyy'-'MM'-'dd'T'HH':'mm':'ss", "u": "yyyy'-'MM'-'dd HH':'mm':'ss'Z'"}


def standard_pattern(letter: str, invariant: bool) -> str:
    """The custom pattern that a one-letter format stands for."""
    patterns = _standard_patterns(invariant, " " if ambient.dialect().plain_space_before_pm else "\u202f")
    if letter not in patterns:
        raise bad_format()
    return patterns[letter]


def tokens(pattern: str) -> Iterator[tuple[str, bool]]:
    """Each run of a custom pattern, and whether it was quoted or escaped."""
    for found in _TOKEN.finditer(pattern):
        token = found[0]
        if token in ("'", '"'):
            raise bad_format(f"Cannot find a matching quote character for the character '{token}'.")
        if token in ("\\", "%") or (token[0] in "fF" and len(token) > 7):
            raise bad_format()
        if token[0] in "'\"":
            yield re.sub(r"(?s)\\(.)", r"\1", token[1:-1]), True
        else:
            yield (token[1:], token[0] == "\\") if token[0] in "\\%" else (token, False)


def fraction_digits(ticks: int, token: str) -> str:
    digits = f"{ticks % SECOND:07}"[: len(token)]
    return digits if token[0] == "f" else digits.rstrip("0")


def offset_text(offset: int, size: int = 3) -> str:
    hours, minutes = divmod(abs(offset) // MINUTE, 60)
    return ("-" if offset < 0 else "+") + (f"{hours:02}:{minutes:02}" if size > 2 else f"{hours:0{size}}")


def _zone(moment: DateTime | DateTimeOffset) -> str:
    if isinstance(moment, DateTimeOffset) or moment.kind == LOCAL:
        return offset_text(moment.offset)
    return "Z" if moment.kind == UTC else ""


_Field = Callable[[Any, date], int | str]


def _field(token: str) -> tuple[str, _Field] | None:
    """The `%` placeholder of a token, and what fills it from a moment and its day."""
    size = len(token)
    number, name = "%02d" if size > 1 else "%d", "%.3s" if size == 3 else "%s"
    fields: dict[str, tuple[str, _Field]] = {
        "y": (f"%0{size}d", lambda _, day: day.year if size > 2 else day.year % 100),
        "M": (name, lambda _, day: MONTH_NAMES[day.month - 1]) if size > 2 else (number, lambda _, day: day.month),
        "d": (name, lambda moment, _: DAY_NAMES[moment.weekday]) if size > 2 else (number, lambda _, day: day.day),
        "H": (number, lambda moment, _: moment.ticks // HOUR % 24),
        "h": (number, lambda moment, _: moment.ticks // HOUR % 12 or 12),
        "m": (number, lambda moment, _: moment.ticks // MINUTE % 60),
        "s": (number, lambda moment, _: moment.ticks // SECOND % 60),
        "f": ("%s", lambda moment, _: fraction_digits(moment.ticks, token)),
        "t": (f"%.{size}s", lambda moment, _: "AM" if moment.ticks // HOUR % 24 < 12 else "PM"),
        "z": ("%s", lambda moment, _: offset_text(moment.offset, size)),
        "K": ("%s", lambda moment, _: _zone(moment)),
    }
    return fields.get("f" if token[0] == "F" else token[0])


def _dotted_fraction(token: str) -> _Field:
    """A dot before `F` goes when there are no digits."""
    return lambda moment, _: f".{fraction_digits(moment.ticks, token)}".rstrip(".")


@lru_cache(maxsize=256)
def _compile(pattern: str, era: str) -> tuple[str, list[_Field]]:
    template, fields = "", []
    for token, quoted in tokens(pattern):
        field = None if quoted else _field(token)
        if field is None:
            template += era if not quoted and token[0] == "g" else token.replace("%", "%%")
        elif token[0] == "F" and template.endswith("."):
            template = template[:-1] + "%s"
            fields.append(_dotted_fraction(token))
        else:
            template += field[0]
            fields.append(field[1])
    return template, fields


def format_date(moment: Moment, pattern: str, invariant: bool = False) -> str:
    if len(pattern) < 2:
        has_offset = isinstance(moment, DateTimeOffset)
        if pattern and pattern in ("uRr" if has_offset else "U"):
            moment = DateTime(moment.utc_ticks, UTC)
        pattern = standard_pattern(pattern or "G", invariant) + (" zzz" if has_offset and not pattern else "")
    template, fields = _compile(pattern, "A.D." if invariant else "AD")
    day = moment.day
    return template % tuple([field(moment, day) for field in fields])
