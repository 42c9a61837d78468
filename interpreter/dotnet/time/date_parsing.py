"""Reading dates: in the forms that people write (Parse), and by a format string (ParseExact)."""

from __future__ import annotations

import re
from collections.abc import Iterable
from datetime import datetime, timedelta
from functools import lru_cache
from typing import NamedTuple

from interpreter import ambient
from interpreter.dotnet.text.faults import bad_format
from interpreter.dotnet.time.clocks import LOCAL_CLOCK, clamp
from interpreter.dotnet.time.date_formats import DAY_NAMES, MONTH_NAMES, standard_pattern, tokens
from interpreter.dotnet.time.dates import LOCAL, UTC, DateTime, DateTimeOffset, ticks_of
from interpreter.dotnet.time.spans import DAY, HOUR, MINUTE, SECOND
from interpreter.errors import PSError
from interpreter.values.enums import define_enum

DATE_TIME_STYLES = define_enum(
    "System.Globalization.DateTimeStyles",
    {
        "None": 0,
        "AllowLeadingWhite": 1,
        "AllowTrailingWhite": 2,
        "AllowInnerWhite": 4,
        "AllowWhiteSpaces": 7,
        "NoCurrentDateDefault": 8,
        "AdjustToUniversal": 16,
        "AssumeLocal": 32,
        "AssumeUniversal": 64,
        "RoundtripKind": 128,
    },
    flags=True,
)
_LEADING, _TRAILING, _INNER, _NO_TODAY, _TO_UTC, _ASSUME_LOCAL, _ASSUME_UTC, _ROUND_TRIP = (1 << n for n in range(8))

_MONTHS = {name.lower()[:size]: n for n, name in enumerate(MONTH_NAMES, 1) for size in (3, 9)}
_WEEKDAYS = {name.lower()[:size]: n for n, name in enumerate(DAY_NAMES) for size in (3, 9)}
_KNOWN_WORDS = {*_MONTHS, *_WEEKDAYS, "am", "pm", "t", "z", "gmt"}
_ORDERS = {
    **dict.fromkeys(("nnn", "nnY", "Mnn", "MnY"), "mdy"),
    **dict.fromkeys(("Ynn", "YMn"), "ymd"),
    **dict.fromkeys(("nMn", "nMY"), "dmy"),
    "nn": "md",
    "Mn": "md",
    "nM": "dm",
    "Yn": "ym",
    "YM": "ym",
    "nY": "my",
    "MY": "my",
    "YnM": "ydm",
    "MYn": "myd",
    "nYM": "dym",
    "nYn": "myd",
}
"""What the fields of a date mean, by their shape: a month's name, a number of three digits or more, a smaller one."""
_ONE_SECOND = timedelta(seconds=1)
_LONGEST = 200

_ISO = re.compile(
    r"(\d{4}-\d\d-\d\d(?:[T ](?!24)\d\d:\d\d(?::\d\d)?)?)(?:(?<=:\d\d:\d\d)\.(\d{1,7}))?(Z|[-+]\d\d:\d\d)?", re.A
)
_AMERICAN = re.compile(r"(\d\d?)/(\d\d?)/(\d{4})(?: (\d\d?):(\d\d)(?::(\d\d))?(?:[ \u202f]([AP]M))?)?", re.A)
_TIME = r"""(?x) (?: (?<=[0-9])t(?=[0-9]{2}:) | (?<![^\s,]) ) ([0-9]{1,2})
    (?: :([0-9]{1,2}) (?: :([0-9]{1,2}) (?:[.,]([0-9]+))? )? (?![0-9]) | (?=\s*[ap]m\b) )
    \s* ([ap]m\b)? \s* (z\b | gmt\b | [-+][0-9]{1,2}(?::?[0-9]{2})?(?![0-9]))?"""
_FIELD = r"[0-9]+|[a-z]+"
_ZONE_ALONE = r"(?:(?<![a-z])(?:z|gmt)|[-+][0-9]{2}:[0-9]{2})\s*$"


class Reading(NamedTuple):
    """What a text says: a time on a wall clock, and perhaps that clock's zone."""

    ticks: int
    zone: str

    @property
    def offset(self) -> int:
        hours, _, minutes = self.zone.lstrip("zgmt +-").partition(":")
        if len(hours) > 2:
            hours, minutes = hours[:-2], hours[-2:]
        return (int(hours or 0) * HOUR + int(minutes or 0) * MINUTE) * (-1 if "-" in self.zone else 1)

    def date_time(self, styles: int = 0) -> DateTime:
        if self.zone or styles & _ASSUME_UTC:
            utc = clamp(self.ticks - self.offset)
            keeps_utc = styles & _TO_UTC or (styles & _ROUND_TRIP and self.zone.isalpha())
            return DateTime(utc, UTC) if keeps_utc else DateTime.local_at(utc)
        if styles & _ASSUME_LOCAL:
            local = DateTime(self.ticks, LOCAL)
            return local.to_utc() if styles & _TO_UTC else local
        return DateTime(self.ticks)

    def with_offset(self, styles: int = 0) -> DateTimeOffset:
        offset = self.offset if self.zone or styles & _ASSUME_UTC else LOCAL_CLOCK.offset_of_wall(self.ticks)
        moment = DateTimeOffset(self.ticks, offset)
        return moment.to_offset(0) if styles & _TO_UTC else moment


def _unrecognized(text: str, because: str = "") -> PSError:
    return bad_format(f"String '{text}' was not recognized as a valid DateTime{because}.")


def _not_in_calendar(text: str) -> PSError:
    calendar = "System.Globalization.GregorianCalendar"
    return bad_format(f"The DateTime represented by the string '{text}' is not supported in calendar '{calendar}'.")


def full_year(digits: str) -> int:
    if len(digits) > 2:
        return int(digits)
    last = 2029 if ambient.dialect().two_digit_years_end_at_2029 else 2049
    return last - (last - int(digits)) % 100


def _today(styles: int) -> tuple[int, int, int]:
    return (1, 1, 1) if styles & _NO_TODAY else DateTime.now().day.timetuple()[:3]


def _time_of_day(text: str, hour: int, minute: int, second: int, fraction: str, half: str) -> int:
    if half.startswith("a") and hour > 12:
        raise _unrecognized(text)
    if hour > 23 or minute > 59 or second > 59:
        raise _not_in_calendar(text)
    if half:
        hour = hour % 12 + 12 * half.startswith("p")
    ticks = hour * HOUR + minute * MINUTE + second * SECOND
    return ticks + (int(fraction[:8].ljust(8, "0")) + 5) // 10 if fraction else ticks


def _checked(text: str, ticks: int, weekday: str, zone: str) -> Reading:
    if weekday and _WEEKDAYS[weekday] != (ticks // DAY + 1) % 7:
        raise _unrecognized(text, " because the day of week was incorrect")
    reading = Reading(clamp(ticks), zone)
    if zone and abs(reading.offset) > 14 * HOUR:
        raise bad_format(f"The time zone offset of string '{text}' must be within plus or minus 14 hours.")
    return reading


def _read_quickly(text: str) -> Reading | None:
    """The two forms that programs write. Whatever is wrong with one, the general way has the message."""
    try:
        if found := _ISO.fullmatch(text):
            whole, fraction, zone = found.groups("")
            ticks = (datetime.fromisoformat(whole) - datetime.min) // _ONE_SECOND * SECOND + int(fraction.ljust(7, "0"))
            return _checked(text, ticks, "", zone.lower()) if zone else Reading(ticks, "")
        if found := _AMERICAN.fullmatch(text):
            month, day, year, hour, minute, second, half = found.groups("")
            time = _time_of_day(text, int(hour or 0), int(minute or 0), int(second or 0), "", half.lower())
            return Reading(ticks_of(int(year), int(month), int(day)) + time, "")
    except (PSError, ValueError):
        pass
    return None


def read_date(text: str, styles: int = 0) -> Reading:
    """The month comes before the day, as in the United States, unless it is a name."""
    if reading := _read_quickly(text):
        return reading
    if len(text) > _LONGEST:
        raise _unrecognized(text[:_LONGEST] + "...")
    for word in re.finditer(r"[^\W\d_]+", text):
        if word[0].lower() not in _KNOWN_WORDS:
            unknown = f"There is an unknown word starting at index '{word.start()}'."
            raise bad_format(f"The string '{text}' was not recognized as a valid DateTime. {unknown}")
    rest, time, zone = _take_time(text)
    if not re.fullmatch(r"[-/.,\sa-z0-9]*", rest):
        raise _unrecognized(text)
    fields = re.findall(_FIELD, rest)
    weekday = next((field for field in fields if field in _WEEKDAYS), "")
    if weekday:
        fields.remove(weekday)
    day = _today(styles) if time is not None and not fields else _arrange(fields, styles)
    try:
        ticks = ticks_of(*day)
    except PSError:
        raise _unrecognized(text) from None
    return _checked(text, ticks + (time or 0), weekday, zone)


def _take_time(text: str) -> tuple[str, int | None, str]:
    """The text without its time of day and zone, and those two."""
    rest = text.lower()
    if zone := re.search(_ZONE_ALONE, rest) if rest.count(":") <= 1 else None:
        before = rest[: zone.start()]
        if not re.search(r":|[ap]m\b", before):
            return before, None, zone[0].strip()
    found = re.search(_TIME, re.sub(r"^(\s*[0-9]{1,2})\.(?=[0-9]{2}\s*[ap]m)", r"\1:", rest))
    if found is None:
        return rest, None, ""
    before, after = rest[: found.start()], rest[found.end() :]
    if (before.strip() and after.strip(" ,")) or before.rstrip().endswith("-"):
        raise _unrecognized(text)
    if 0 < len([field for field in re.findall(_FIELD, before) if field not in _WEEKDAYS]) < 3:
        raise _unrecognized(text)  # .NET does too, or else takes the hour for the missing part of the date.
    if found[0].startswith("t") and not re.fullmatch(r"\s*[0-9]{4}[-/.][0-9]+[-/.][0-9]+", before):
        raise _unrecognized(text)
    hour, minute, second, fraction, half, written_zone = found.groups("")
    time = _time_of_day(text, int(hour), int(minute or 0), int(second or 0), fraction, half)
    return before + after, time, written_zone


def _arrange(fields: list[str], styles: int) -> tuple[int, int, int]:
    """The year, month and day that the fields stand for; zeros if they are no date."""
    shape = "".join("M" if f in _MONTHS else "?" if not f.isdigit() else "Y" if len(f) > 2 else "n" for f in fields)
    if shape not in _ORDERS:
        return 0, 0, 0
    order = "ymd" if shape == "nMn" and int(fields[0]) > 31 else _ORDERS[shape]
    parts = dict(zip(order, fields, strict=True))
    year = full_year(parts["y"]) if "y" in parts else _today(styles)[0]
    return year, _MONTHS.get(parts["m"]) or int(parts["m"]), int(parts.get("d", 1))


def _names(names: Iterable[str], size: int) -> str:
    return "|".join(name[:3] if size == 3 else name for name in names)


def _exact_field(token: str) -> tuple[str, str] | None:
    """The key under which a token's text is kept, and the expression that reads it."""
    letter, size = token[0], len(token)
    if letter in "Md" and size > 2:
        return ("M", _names(MONTH_NAMES, size)) if letter == "M" else ("weekday", _names(DAY_NAMES, size))
    if letter in "yMdHhms":
        return letter, "[0-9]{1,2}+" if size == 1 else f"[0-9]{{{size if letter == 'y' else 2}}}"
    expressions = {
        "f": ("f", f"[0-9]{{{size}}}"),
        "F": ("f", f"[0-9]{{0,{size}}}+"),
        "t": ("t", "[ap]m" if size > 1 else "[ap]"),
        "z": ("z", "[-+][0-9]{1,2}" + ":?[0-9]{2}" * (size > 2)),
        "K": ("z", "z|[-+][0-9]{1,2}:?[0-9]{2}|"),
        "Z": ("z", "z|gmt"),
        "g": ("g", r"a\.?d\.?"),
    }
    return expressions.get(letter)


@lru_cache(maxsize=256)
def _exact_reader(pattern: str, loose: bool) -> tuple[re.Pattern[str], list[str]]:
    expression, keys = "", []
    # A bare GMT is read as the zone, though it would be written with the month in its middle.
    for token, quoted in tokens(re.sub(r"""('[^']*'|"[^"]*")|GMT""", lambda found: found[1] or "Z", pattern)):
        field = None if quoted else _exact_field(token)
        if field is None:
            expression += re.sub("\\\\ |[\xa0\u202f]", r"\\s*+" if loose else "[ \xa0\u202f]", re.escape(token))
            continue
        if token[0] == "F" and expression.endswith(r"\."):
            expression += "?"
        expression += r"\s*+" * loose + f"({field[1]})"
        keys.append(field[0])
    return re.compile(expression, re.I), keys


def read_exact_date(text: str, patterns: Iterable[str], invariant: bool, styles: int, with_offset: bool) -> Reading:
    trimmed = text.lstrip() if styles & _LEADING else text
    trimmed = trimmed.rstrip() if styles & _TRAILING else trimmed
    for written in patterns:
        pattern = written if len(written) > 1 else standard_pattern(written, invariant)
        reader, keys = _exact_reader(pattern, bool(styles & _INNER))
        if found := reader.fullmatch(trimmed):
            fields = {key: value.lower() for key, value in zip(keys, found.groups(), strict=True)}
            if written == "U" or (with_offset and pattern.endswith(("'Z'", "'GMT'"))):
                fields["z"] = "z"
            return _exact_reading(text, fields, styles)
    raise _unrecognized(text)


def _exact_reading(text: str, fields: dict[str, str], styles: int) -> Reading:
    if not ("y" in fields or "M" in fields or "d" in fields):
        day = _today(styles)
    else:
        year = full_year(fields["y"]) if "y" in fields else _today(styles)[0]
        day = year, _MONTHS.get(fields.get("M", "")) or int(fields.get("M", 1)), int(fields.get("d", 1))
    hour = int(fields.get("H") or fields.get("h") or 0)
    half = fields.get("t", "a" if "h" in fields else "")
    if ("h" in fields and hour > 12) or ("H" in fields and half and half.startswith("p") != (hour >= 12)):
        raise _unrecognized(text)
    time = _time_of_day(text, hour, int(fields.get("m", 0)), int(fields.get("s", 0)), fields.get("f", ""), half)
    try:
        ticks = ticks_of(*day)
    except PSError:
        raise _not_in_calendar(text) from None
    return _checked(text, ticks + time, fields.get("weekday", ""), fields.get("z", ""))
