"""Writing dates by .NET's format strings."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from datetime import date
from functools import lru_cache
from operator import itemgetter
from typing import Any

from interpreter import ambient
from interpreter.cultures import CURRENT_NAME, INVARIANT_NAME, Facts, facts_of
from interpreter.dotnet.text.faults import bad_format
from interpreter.dotnet.time.dates import LOCAL, UTC, DateTime, DateTimeOffset, Moment
from interpreter.dotnet.time.spans import DAY, HOUR, MINUTE, SECOND
from interpreter.lazy import deferred_pattern

_TOKEN = deferred_pattern(r"""([dfFghHmMstyz])\1*|K|'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|\\.|%[^%\\'"]|.""", re.S)
_RFC_1123 = "ddd, dd MMM yyyy HH':'mm':'ss 'GMT'"
_ROUND_TRIP = "yyyy'-'MM'-'dd'T'HH':'mm':'ss'.'fffffffK"
_OWN_PATTERNS = {
    "d": "ShortDate",
    "D": "LongDate",
    "t": "ShortTime",
    "T": "LongTime",
    "M": "MonthDay",
    "Y": "YearMonth",
}
_FIXED_FORMATS = "oOrRsu"
"""These are the same in every culture."""


@lru_cache
def _standard_patterns(culture: str, space: str) -> dict[str, str]:
    dates = facts_of(culture)["Dates"]
    patterns = {letter: dates[f"{name}Pattern"].replace("\u202f", space) for letter, name in _OWN_PATTERNS.items()}
    patterns |= {"O": _ROUND_TRIP, "R": _RFC_1123}
    patterns |= {letter.lower(): patterns[letter] for letter in "MYOR"}
    for letter, day, time in ("fDt", "FDT", "gdt", "GdT", "UDT"):
        patterns[letter] = f"{patterns[day]} {patterns[time]}"
    return patterns | {"s": "yyyy'-'MM'-'dd'T'HH':'mm':'ss", "u": "yyyy'-'MM'-'dd HH':'mm':'ss'Z'"}


def standard_pattern(letter: str, culture: str) -> str:
    """The custom pattern that a one-letter format stands for."""
    patterns = _standard_patterns(culture, " " if ambient.dialect().plain_space_before_pm else "\u202f")
    if letter not in patterns:
        raise bad_format()
    return patterns[letter]


def custom_pattern(pattern: str, culture: str) -> tuple[str, str]:
    """What any format stands for, and the culture whose names and separators go with that."""
    if len(pattern) > 1:
        return pattern, culture
    return standard_pattern(pattern, culture), INVARIANT_NAME if pattern in _FIXED_FORMATS else culture


def separators(dates: Facts) -> dict[str, str]:
    return {"/": dates["DateSeparator"], ":": dates["TimeSeparator"]}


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
_PLAIN_FIELDS = "yMdHms"
"""The numbers that are worked out for every pattern, which is quicker than a call for each that it has."""


def _field(token: str, dates: Facts, genitive: bool) -> tuple[str, int | _Field] | None:
    """The `%` placeholder of a token, and what fills it: a plain field, or a function of a moment and its day."""
    letter, size = token[0], len(token)
    number, length = "%02d" if size > 1 else "%d", "Abbreviated" * (size == 3)
    days, months = dates[f"{length}DayNames"], dates[f"{length}Month{'Genitive' * genitive}Names"]
    halves = [dates[f"{half}Designator"][: 1 if size == 1 else None] for half in ("AM", "PM")]
    fields: dict[str, tuple[str, int | _Field]] = {
        **{plain: (number, index) for index, plain in enumerate(_PLAIN_FIELDS)},
        "y": (f"%0{size}d", 0 if size > 2 else lambda _, day: day.year % 100),
        "h": (number, lambda moment, _: moment.ticks // HOUR % 12 or 12),
        "f": ("%s", lambda moment, _: fraction_digits(moment.ticks, token)),
        "t": ("%s", lambda moment, _: halves[moment.ticks // HOUR % 24 // 12]),
        "z": ("%s", lambda moment, _: offset_text(moment.offset, size)),
        "K": ("%s", lambda moment, _: _zone(moment)),
    }
    if size > 2:
        fields["M"] = "%s", lambda _, day: months[day.month - 1]
        fields["d"] = "%s", lambda moment, _: days[moment.weekday]
    return fields.get("f" if letter == "F" else letter)


def _dotted_fraction(token: str) -> _Field:
    """A dot before `F` goes when there are no digits."""
    return lambda moment, _: f".{fraction_digits(moment.ticks, token)}".rstrip(".")


@lru_cache(maxsize=256)
def _compile(pattern: str, culture: str) -> tuple[str, Callable[[tuple[Any, ...]], Any], list[_Field]]:
    """A template, what picks its values from the plain fields and the others, and those others."""
    facts, runs = facts_of(culture), list(tokens(pattern))
    marks = separators(facts["Dates"])
    genitive = ("d", False) in runs or ("dd", False) in runs
    template, indexes = "", []
    others: list[_Field] = []
    for token, quoted in runs:
        field = None if quoted else _field(token, facts["Dates"], genitive)
        if field is None:
            text = token if quoted else facts["Era"] if token[0] == "g" else marks.get(token, token)
            template += text.replace("%", "%%")
            continue
        placeholder, source = field
        if token[0] == "F" and template.endswith("."):
            template, source = template[:-1], _dotted_fraction(token)
        template += placeholder
        indexes.append(source if isinstance(source, int) else len(_PLAIN_FIELDS) + len(others))
        if callable(source):
            others.append(source)
    return template, itemgetter(*indexes) if indexes else lambda _: (), others


def format_date(moment: Moment, pattern: str, culture: str = CURRENT_NAME) -> str:
    if len(pattern) < 2:
        has_offset = isinstance(moment, DateTimeOffset)
        if has_offset and pattern == "U":
            raise bad_format()
        if pattern and pattern in ("uRr" if has_offset else "U"):
            moment = DateTime(moment.utc_ticks, UTC)
        zone = " zzz" if has_offset and not pattern else ""
        pattern, culture = custom_pattern(pattern or "G", culture)
        pattern += zone
    template, pick, others = _compile(pattern, culture)
    days, time = divmod(moment.ticks, DAY)
    day, seconds = date.fromordinal(days + 1), time // SECOND
    values: tuple[Any, ...] = day.year, day.month, day.day, seconds // 3600, seconds // 60 % 60, seconds % 60
    if others:
        values = (*values, *[field(moment, day) for field in others])
    text: str = template % pick(values)
    return text
