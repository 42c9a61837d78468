"""Reading dates: in the forms that people write (Parse), and by a format string (ParseExact)."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from datetime import datetime
from functools import lru_cache
from typing import NamedTuple

from interpreter import ambient
from interpreter.cultures import CURRENT_NAME, INVARIANT_NAME, facts_of
from interpreter.dotnet.text.faults import bad_format
from interpreter.dotnet.time.clocks import LOCAL_CLOCK, clamp
from interpreter.dotnet.time.date_formats import custom_pattern, separators, tokens
from interpreter.dotnet.time.dates import LOCAL, UTC, DateTime, DateTimeOffset, ticks_of
from interpreter.dotnet.time.spans import DAY, HOUR, MINUTE, SECOND
from interpreter.errors import PSError
from interpreter.lazy import deferred_pattern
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

_ENGLISH = facts_of(INVARIANT_NAME)["Dates"]
_MONTHS = {name.lower()[:size]: n for n, name in enumerate(_ENGLISH["MonthNames"][:12], 1) for size in (3, 9)}
_WEEKDAYS = {name.lower()[:size]: n for n, name in enumerate(_ENGLISH["DayNames"]) for size in (3, 9)}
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
_LOCAL_ORDERS = {
    "mdy": _ORDERS,
    "dmy": _ORDERS | {"nnn": "dmy", "nnY": "dmy"},
    "ymd": _ORDERS | {"nnn": "ymd", "nMn": "ymd", "Mnn": "myd", "nM": "ym"},
}
"""The same, by the order of a culture's short dates."""
_DAY_BEFORE_MONTH = {"nn": "dm", "nM": "dm", "Mn": "my"}
"""Two fields, in a culture that writes "5 March". There, "Mar-24" is a month and a year."""
_LONGEST = 200
_WORDED = frozenset(("month", "weekday", "t", "z"))

_ISO = deferred_pattern(
    r"(\d{4}-\d\d-\d\d(?:[T ](?!24)\d\d:\d\d(?::\d\d)?)?)(?:(?<=:\d\d:\d\d)\.(\d{1,7}))?(Z|[-+]\d\d:\d\d)?", re.A
)
_AMERICAN = deferred_pattern(r"(\d\d?)/(\d\d?)/(\d{4})(?: (\d\d?):(\d\d)(?::(\d\d))?(?:[ \u202f]([AP]M))?)?", re.A)
_TIME = r"""(?x) (?: (?<=[0-9])t(?=[0-9]{2}:) | (?<![^\s,]) ) ([0-9]{1,2})
    (?: :([0-9]{1,2}) (?: :([0-9]{1,2}) (?:[.,]([0-9]+))? )? (?![0-9]) | (?=\s*[ap]m\b) )
    \s* ([ap]m\b)? \s* (z\b | gmt\b | [-+][0-9]{1,2}(?::?[0-9]{2})?(?![0-9]))?"""
_DAY_MARKS = dict(zip("年月日년월일", "ymdymd", strict=True))
_MARKED_TIME = r"([0-9]+)[時时](?:\s*([0-9]+)分(?:\s*([0-9]+)秒)?)?"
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
        return int(digits.lstrip("0")[:5] or 0)  # Any more digits are as far outside the calendar.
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


def _read_quickly(text: str, month_first: bool) -> Reading | None:
    """The two forms that programs write. Whatever is wrong with one, the general way has the message."""
    try:
        if found := _ISO.fullmatch(text):
            whole, fraction, zone = found.groups("")
            since = datetime.fromisoformat(whole) - datetime.min
            ticks = since.days * DAY + since.seconds * SECOND + (int(fraction.ljust(7, "0")) if fraction else 0)
            return _checked(text, ticks, "", zone.lower()) if zone else Reading(ticks, "")
        if month_first and (found := _AMERICAN.fullmatch(text)):
            month, day, year, hour, minute, second, half = found.groups("")
            time = _time_of_day(text, int(hour or 0), int(minute or 0), int(second or 0), "", half.lower())
            return Reading(ticks_of(int(year), int(month), int(day)) + time, "")
    except (PSError, ValueError):
        pass
    return None


@lru_cache
def _english_words(culture: str, kind: str) -> dict[str, str]:
    """Of a culture's names for months or days, in lower case."""
    dates = facts_of(culture)["Dates"]
    english = _ENGLISH[f"{kind}Names"]
    lists = [names for key, names in dates.items() if key.removeprefix("Abbreviated").startswith(kind)]
    pairs = (pair for names in lists if isinstance(names, list) for pair in zip(names, english, strict=True))
    return {own.lower(): meant.lower() for own, meant in pairs if own}


def _any_of(words: Iterable[str]) -> str:
    return "|".join(map(re.escape, sorted(words, key=len, reverse=True)))


@lru_cache
def _translator(culture: str) -> tuple[Callable[[str], str], dict[str, str]]:
    """What turns a culture's words into English ones, and what the fields of its dates mean."""
    dates = facts_of(culture)["Dates"]
    words = dict.fromkeys(re.findall(r"'(\w+)'", dates["LongDatePattern"]), "")
    words |= {dates["AMDesignator"].lower(): "am", dates["PMDesignator"].lower(): "pm"}
    words |= _english_words(culture, "Day") | _english_words(culture, "Month")
    finder = re.compile(rf"(?<![^\W\d])(?:{_any_of(words)})(?![^\W\d])")
    order = "".join(dict.fromkeys(re.findall("[dmy]", dates["ShortDatePattern"].lower())))

    def translate(text: str) -> str:
        if dates["TimeSeparator"] == ".":
            text = re.sub(r"(?<=[0-9]{4} )[0-9]{1,2}(?:\.[0-9]{2}){1,2}", lambda time: time[0].replace(".", ":"), text)
        return finder.sub(lambda word: words[word[0]], text.lower())

    day_is_first = re.findall("[dm]", dates["MonthDayPattern"].lower())[0] == "d"
    return translate, _LOCAL_ORDERS[order] | (_DAY_BEFORE_MONTH if day_is_first else {})


def _without_marks(text: str, styles: int) -> str:
    """Every culture reads numbers that are marked in Chinese, Japanese or Korean, as in 2024年3月5日 14時7分."""

    def day(run: re.Match[str]) -> str:
        parts = {_DAY_MARKS[mark]: digits for digits, mark in re.findall(r"([0-9]+)\s*(\D)", run[0])}
        year = full_year(parts["y"]) if "y" in parts else _today(styles)[0]
        return f"{year:04}/{parts['m']}/{parts.get('d', 1)} " if "m" in parts else run[0]

    text = re.sub(rf"(?:[0-9]+\s*[{''.join(_DAY_MARKS)}]\s*){{1,3}}", day, text)
    return re.sub(_MARKED_TIME, lambda time: ":".join(time.groups("0")), text)


def read_date(text: str, styles: int = 0, culture: str = CURRENT_NAME) -> Reading:
    is_american = culture in (CURRENT_NAME, INVARIANT_NAME)
    if reading := _read_quickly(text, is_american):
        return reading
    if len(text) > _LONGEST:
        raise _unrecognized(text[:_LONGEST] + "...")
    translate, orders = (str, _ORDERS) if is_american else _translator(culture)
    english = translate(text if text.isascii() else _without_marks(text, styles))
    for word in re.finditer(r"[^\W\d_]+", english):
        if word[0].lower() not in _KNOWN_WORDS:
            unknown = f"There is an unknown word starting at index '{word.start()}'."
            raise bad_format(f"The string '{text}' was not recognized as a valid DateTime. {unknown}")
    rest, time, zone = _take_time(english)
    if not re.fullmatch(r"[-/.,\sa-z0-9]*", rest):
        raise _unrecognized(text)
    fields = re.findall(_FIELD, rest)
    weekday = next((field for field in fields if field in _WEEKDAYS), "")
    if weekday:
        fields.remove(weekday)
    day = _today(styles) if time is not None and not fields else _arrange(fields, styles, orders)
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


def _arrange(fields: list[str], styles: int, orders: dict[str, str]) -> tuple[int, int, int]:
    """The year, month and day that the fields stand for; zeros if they are no date."""
    shape = "".join("M" if f in _MONTHS else "?" if not f.isdigit() else "Y" if len(f) > 2 else "n" for f in fields)
    if shape not in orders:
        return 0, 0, 0
    order = "ymd" if shape == "nMn" and int(fields[0]) > 31 else orders[shape]
    parts = dict(zip(order, fields, strict=True))
    year = full_year(parts["y"]) if "y" in parts else _today(styles)[0]
    return year, _MONTHS.get(parts["m"]) or int(parts["m"]), int(parts.get("d", 1))


def _exact_field(token: str, culture: str) -> tuple[str, str] | None:
    """The key under which a token's text is kept, and the expression that reads it."""
    letter, size = token[0], len(token)
    facts = facts_of(culture)
    dates, length = facts["Dates"], "Abbreviated" * (size == 3)
    if letter == "M" and size > 2:
        return "month", _any_of({*dates[f"{length}MonthNames"][:12], *dates[f"{length}MonthGenitiveNames"][:12]})
    if letter == "d" and size > 2:
        return "weekday", _any_of(dates[f"{length}DayNames"])
    if letter in "yMdHhms":
        return letter, "[0-9]{1,2}+" if size == 1 else f"[0-9]{{{size if letter == 'y' else 2}}}"
    expressions = {
        "f": ("f", f"[0-9]{{{size}}}"),
        "F": ("f", f"[0-9]{{0,{size}}}+"),
        "t": ("t", _any_of(dates[f"{half}Designator"][: 1 if size == 1 else None] for half in ("AM", "PM"))),
        "z": ("z", "[-+][0-9]{1,2}" + ":?[0-9]{2}" * (size > 2)),
        "K": ("z", "z|[-+][0-9]{1,2}:?[0-9]{2}|"),
        "Z": ("z", "z|gmt"),
        "g": ("g", rf"a\.?d\.?|{re.escape(facts['Era'])}"),
    }
    return expressions.get(letter)


@lru_cache(maxsize=256)
def _exact_reader(pattern: str, loose: bool, culture: str) -> tuple[re.Pattern[str], list[str], tuple[int, ...]]:
    expression, keys = "", []
    marks = separators(facts_of(culture)["Dates"])
    # A bare GMT is read as the zone, though it would be written with the month in its middle.
    for token, quoted in tokens(re.sub(r"""('[^']*'|"[^"]*")|GMT""", lambda found: found[1] or "Z", pattern)):
        field = None if quoted else _exact_field(token, culture)
        if field is None:
            token = token if quoted else marks.get(token, token)
            expression += re.sub("\\\\ |[\xa0\u202f]", r"\\s*+" if loose else "[ \xa0\u202f]", re.escape(token))
            continue
        if token[0] == "F" and expression.endswith(r"\."):
            expression += "?"
        expression += r"\s*+" * loose + f"({field[1]})"
        keys.append(field[0])
    return re.compile(expression, re.I), keys, _plain_groups(keys)


def _plain_groups(keys: list[str]) -> tuple[int, ...]:
    """For a pattern that has only a date and perhaps the numbers of a time: its groups, from the year down."""
    letters, wanted = ["M" if key == "month" else key for key in keys], "yMdHms"[: len(keys)]
    is_plain = len(keys) >= 3 and sorted(letters) == sorted(wanted)
    return tuple(letters.index(letter) + 1 for letter in wanted) if is_plain else ()


def _read_plainly(fields: tuple[str, ...], culture: str) -> Reading | None:
    """Whatever is wrong or unusual, the general way deals with."""
    year, month, *rest = fields
    try:
        number = int(month) if month.isdigit() else _month_number(month, culture)
        return Reading(ticks_of(int(year), number, *map(int, rest)), "") if len(year) == 4 else None
    except PSError:
        return None


def _month_number(name: str, culture: str) -> int:
    return _MONTHS[_english_words(culture, "Month")[name.lower()]]


def read_exact_date(text: str, patterns: Iterable[str], culture: str, styles: int, with_offset: bool) -> Reading:
    trimmed = text.lstrip() if styles & _LEADING else text
    trimmed = trimmed.rstrip() if styles & _TRAILING else trimmed
    for written in patterns:
        pattern, language = custom_pattern(written, culture)
        reader, keys, plain = _exact_reader(pattern, bool(styles & _INNER), language)
        if found := reader.fullmatch(trimmed):
            if plain and (reading := _read_plainly(found.group(*plain), language)):
                return reading
            fields = dict(zip(keys, found.groups(), strict=True))
            if not _WORDED.isdisjoint(keys):
                _put_in_english(fields, language)
            if written == "U" or (with_offset and pattern.endswith(("'Z'", "'GMT'"))):
                fields["z"] = "z"
            return _exact_reading(text, fields, styles)
    raise _unrecognized(text)


def _put_in_english(fields: dict[str, str], culture: str) -> None:
    if "month" in fields:
        fields["M"] = str(_month_number(fields["month"], culture))
    if "weekday" in fields:
        fields["weekday"] = _english_words(culture, "Day")[fields["weekday"].lower()]
    if "t" in fields:
        fields["t"] = "a" if facts_of(culture)["Dates"]["AMDesignator"].lower().startswith(fields["t"].lower()) else "p"
    if "z" in fields:
        fields["z"] = fields["z"].lower()


def _exact_reading(text: str, fields: dict[str, str], styles: int) -> Reading:
    if not ("y" in fields or "M" in fields or "d" in fields):
        day = _today(styles)
    else:
        year = full_year(fields["y"]) if "y" in fields else _today(styles)[0]
        day = year, int(fields.get("M", 1)), int(fields.get("d", 1))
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
