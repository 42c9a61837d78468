"""DateOnly and TimeOnly: the two halves of a DateTime."""

from __future__ import annotations

from collections.abc import Callable
from typing import Annotated, Any, ClassVar

from interpreter.conversion import to_str
from interpreter.cultures import CURRENT_NAME, INVARIANT_NAME
from interpreter.dotnet.core import ICOMPARABLE, VALUE_TYPE
from interpreter.dotnet.text.cultures import culture_name
from interpreter.dotnet.text.faults import bad_format, declare_parsing, out_of_range
from interpreter.dotnet.text.ordering import declare_ordering
from interpreter.dotnet.time.clocks import MAX_TICKS
from interpreter.dotnet.time.date_formats import custom_pattern, tokens
from interpreter.dotnet.time.date_parsing import Reading, read_date, read_exact_date
from interpreter.dotnet.time.dates import DATE_TIME_KIND, DateTime, Moment, ticks_of
from interpreter.dotnet.time.moments import PARTS, checked_ticks, fraction_ticks, shift, shift_months
from interpreter.dotnet.time.spans import DAY, HOUR, MINUTE, TimeSpan
from interpreter.dotnet.types import NetType, define_type
from interpreter.values.base import each
from interpreter.values.enums import EnumValue
from interpreter.values.scalars import Int64


class Half(Moment):
    saved = ("ticks",)
    standard: ClassVar[dict[str, str]]
    """The one-letter formats that are not DateTime's."""
    foreign: ClassVar[str]
    """The letters of the other half."""

    def __init__(self, ticks: int) -> None:
        self.ticks = ticks

    def at(self, ticks: int) -> Any:
        return type(self)(ticks)

    def sort_key(self) -> int:
        return self.ticks

    @classmethod
    def own_pattern(cls, pattern: str, culture: str) -> tuple[str, str]:
        if pattern.lower() in ("o", "r"):
            return cls.standard[pattern.lower()], INVARIANT_NAME
        pattern, culture = custom_pattern(pattern or cls.standard[""], culture)
        if any(token[:1] in set(cls.foreign) for token, quoted in tokens(pattern) if not quoted):
            raise bad_format()
        return pattern, culture

    def format(self, pattern: str, culture: str = CURRENT_NAME) -> str:
        return super().format(*self.own_pattern(pattern, culture))


class DateOnly(Half):
    standard: ClassVar = {"": "d", "o": "yyyy-MM-dd", "r": "ddd, dd MMM yyyy"}
    foreign = "hHmsfFtzK"

    def __init__(self, ticks: int) -> None:
        self.ticks = ticks - ticks % DAY


class TimeOnly(Half):
    standard: ClassVar = {"": "t", "o": "HH:mm:ss.fffffff", "r": "HH:mm:ss"}
    foreign = "dMyzK"

    def __init__(self, ticks: int) -> None:
        self.ticks = ticks % DAY


def _declare(kind: type[Half], parts: str, is_whole: Callable[[str, Reading], bool]) -> NetType:
    net_type = define_type(f"System.{kind.__name__}", kind, base=VALUE_TYPE, interfaces=(ICOMPARABLE,))
    for name in parts.split():
        net_type.prop(name)(PARTS[name])
    net_type.constant("MinValue", kind(0))
    net_type.constant("MaxValue", kind(MAX_TICKS))
    declare_ordering(net_type)

    @net_type.method("Parse", static=True)
    def parse(text: str, provider: Any = None) -> Half:
        reading = read_date(text, 0, culture_name(provider))
        if not is_whole(text, reading):
            raise bad_format(f"String '{text}' contains parts which are not specific to the {kind.__name__}.")
        return kind(reading.ticks)

    declare_parsing(net_type, parse, kind(0))

    @net_type.method("ParseExact", static=True)
    def parse_exact(text: str, patterns: Any, provider: Any = None) -> Half:
        culture = culture_name(provider)
        own = [kind.own_pattern(to_str(pattern), culture)[0] for pattern in each(patterns)]
        return kind(read_exact_date(text, own, culture, 0, False).ticks)

    @net_type.method("FromDateTime", static=True)
    def from_date_time(moment: DateTime) -> Half:
        return kind(moment.ticks)

    @net_type.method("ToString")
    def to_string(half: Half, pattern: str = "", provider: Any = None) -> str:
        return half.format(pattern, culture_name(provider))

    @net_type.method("ToString")
    def to_string_in_culture(half: Half, provider: Any) -> str:
        return half.format("", culture_name(provider))

    return net_type


DATE_ONLY = _declare(DateOnly, "Year Month Day DayOfWeek DayOfYear", lambda _, reading: not reading.ticks % DAY)
TIME_ONLY = _declare(
    TimeOnly,
    "Hour Minute Second Millisecond Microsecond Nanosecond Ticks",
    lambda text, reading: ":" in text or "m" in text.lower()[-2:],
)
DATE_ONLY.prop("DayNumber")(lambda day: day.ticks // DAY)
DATE_ONLY.method("ToShortDateString")(lambda day: day.format("d"))
DATE_ONLY.method("ToLongDateString")(lambda day: day.format("D"))
TIME_ONLY.method("ToShortTimeString")(lambda time: time.format("t"))
TIME_ONLY.method("ToLongTimeString")(lambda time: time.format("T"))
TIME_ONLY.method("ToTimeSpan")(lambda time: TimeSpan(time.ticks))


@DATE_ONLY.constructor
def new_date(_: NetType, year: int, month: int, day: int) -> DateOnly:
    return DateOnly(ticks_of(year, month, day))


@DATE_ONLY.method("FromDayNumber", static=True)
def from_day_number(number: int) -> DateOnly:
    return DateOnly(checked_ticks(number * DAY))


@DATE_ONLY.method("AddDays")
def add_days(day: DateOnly, days: int) -> DateOnly:
    return shift(day, days * DAY)


@DATE_ONLY.method("AddMonths")
def add_months(day: DateOnly, months: int) -> DateOnly:
    return shift_months(day, months)


@DATE_ONLY.method("AddYears")
def add_years(day: DateOnly, years: int) -> DateOnly:
    return shift_months(day, years * 12)


@DATE_ONLY.method("ToDateTime")
def to_date_time(
    day: DateOnly, time: TimeOnly, kind: Annotated[EnumValue, DATE_TIME_KIND] = DATE_TIME_KIND["Unspecified"]
) -> DateTime:
    return DateTime(day.ticks + time.ticks, kind.number)


@TIME_ONLY.constructor
def new_time(_: NetType, hour: int, minute: int, second: int = 0, millisecond: int = 0) -> TimeOnly:
    return TimeOnly(ticks_of(1, 1, 1, hour, minute, second) + fraction_ticks(millisecond))


@TIME_ONLY.constructor
def from_ticks(_: NetType, ticks: Int64) -> TimeOnly:
    if not 0 <= ticks < DAY:
        raise out_of_range("Ticks must be between 0 and TimeOnly.MaxValue.Ticks.", "ticks")
    return TimeOnly(ticks)


@TIME_ONLY.method("FromTimeSpan", static=True)
def from_span(span: TimeSpan) -> TimeOnly:
    return from_ticks(TIME_ONLY, Int64(span.ticks))


@TIME_ONLY.method("Add")
def add_span(time: TimeOnly, span: TimeSpan) -> TimeOnly:
    return TimeOnly(time.ticks + span.ticks)


def _later(time: TimeOnly, ticks: float) -> TimeOnly:
    """The ticks become an Int64 as in .NET, which has 0 for NaN and its limit for what is beyond that."""
    return TimeOnly(time.ticks + (int(max(-(2**63), min(ticks, 2**63 - 1))) if ticks == ticks else 0))


@TIME_ONLY.method("AddHours")
def add_hours(time: TimeOnly, hours: float) -> TimeOnly:
    return _later(time, hours * HOUR)


@TIME_ONLY.method("AddMinutes")
def add_minutes(time: TimeOnly, minutes: float) -> TimeOnly:
    return _later(time, minutes * MINUTE)


@TIME_ONLY.method("op_Subtraction", static=True)
def elapsed(end: TimeOnly, start: TimeOnly) -> TimeSpan:
    """Around the clock, so never negative."""
    return TimeSpan((end.ticks - start.ticks) % DAY)


@TIME_ONLY.method("IsBetween")
def is_between(time: TimeOnly, start: TimeOnly, end: TimeOnly) -> bool:
    return elapsed(time, start).ticks < elapsed(end, start).ticks
