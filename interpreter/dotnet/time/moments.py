"""The members that DateTime and DateTimeOffset share."""

from __future__ import annotations

from collections.abc import Callable
from datetime import date
from math import modf
from typing import Annotated, Any, TypeVar

from interpreter.conversion import to_str
from interpreter.cultures import CURRENT_NAME
from interpreter.dotnet.overloads import ambiguous_call
from interpreter.dotnet.text.cultures import culture_name
from interpreter.dotnet.text.faults import declare_parsing, out_of_range, try_into
from interpreter.dotnet.text.ordering import declare_ordering
from interpreter.dotnet.time.clocks import MAX_TICKS
from interpreter.dotnet.time.date_formats import format_date
from interpreter.dotnet.time.date_parsing import DATE_TIME_STYLES, Reading, read_date, read_exact_date
from interpreter.dotnet.time.dates import DATE_TIME_OFFSET, DAY_OF_WEEK, Moment, ticks_of
from interpreter.dotnet.time.span_members import UNITS
from interpreter.dotnet.time.spans import DAY, HOUR, MICROSECOND, MILLISECOND, MINUTE, SECOND, TimeSpan
from interpreter.dotnet.types import NetType
from interpreter.values.base import each
from interpreter.values.enums import EnumValue
from interpreter.values.objects import Reference
from interpreter.values.scalars import Int64

M = TypeVar("M", bound=Moment)
Styles = Annotated[EnumValue, DATE_TIME_STYLES]

FILE_TIME_EPOCH = ticks_of(1601, 1, 1)
_NO_STYLES = DATE_TIME_STYLES["None"]
_WEEKDAYS = list(map(DAY_OF_WEEK.of, range(7)))
_UNREPRESENTABLE = "The added or subtracted value results in an un-representable DateTime."

PARTS: dict[str, Callable[[Moment], Any]] = {
    "Day": lambda moment: moment.day.day,
    "DayOfWeek": lambda moment: _WEEKDAYS[moment.weekday],
    "DayOfYear": lambda moment: moment.day.timetuple().tm_yday,
    "Hour": lambda moment: moment.ticks // HOUR % 24,
    "Millisecond": lambda moment: moment.ticks // MILLISECOND % 1000,
    "Microsecond": lambda moment: moment.ticks // MICROSECOND % 1000,
    "Nanosecond": lambda moment: moment.ticks % MICROSECOND * 100,
    "Minute": lambda moment: moment.ticks // MINUTE % 60,
    "Month": lambda moment: moment.day.month,
    "Second": lambda moment: moment.ticks // SECOND % 60,
    "Ticks": lambda moment: Int64(moment.ticks),
    "TimeOfDay": lambda moment: TimeSpan(moment.ticks % DAY),
    "Year": lambda moment: moment.day.year,
}


def checked_ticks(ticks: int) -> int:
    if not 0 <= ticks <= MAX_TICKS:
        raise out_of_range("Ticks must be between DateTime.MinValue.Ticks and DateTime.MaxValue.Ticks.", "ticks")
    return int(ticks)


def fraction_ticks(millisecond: int, microsecond: int = 0) -> int:
    for name, part in (("millisecond", millisecond), ("microsecond", microsecond)):
        if not 0 <= part <= 999:
            raise out_of_range("Valid values are between 0 and 999, inclusive.", name)
    return millisecond * MILLISECOND + microsecond * MICROSECOND


def file_time_ticks(file_time: int) -> int:
    if not 0 <= file_time <= MAX_TICKS - FILE_TIME_EPOCH:
        raise out_of_range("Not a valid Win32 FileTime.", "fileTime")
    return FILE_TIME_EPOCH + file_time


def file_time(utc: int) -> Int64:
    if utc < FILE_TIME_EPOCH:
        raise out_of_range("Not a valid Win32 FileTime.")
    return Int64(utc - FILE_TIME_EPOCH)


def is_leap_year(year: int) -> bool:
    if not 1 <= year <= 9999:
        raise out_of_range("Year must be between 1 and 9999.", "year")
    return year % 4 == 0 and (year % 100 != 0 or year % 400 == 0)


def days_in_month(year: int, month: int) -> int:
    if not 1 <= month <= 12:
        raise out_of_range("Month must be between one and twelve.", "month")
    if month == 2 or not 1 <= year <= 9999:
        return 28 + is_leap_year(year)  # It refuses such a year.
    return 30 if month in (4, 6, 9, 11) else 31


def shift(moment: M, ticks: int, parameter: str = "value") -> M:
    ticks += moment.ticks
    if not 0 <= ticks <= MAX_TICKS:
        raise out_of_range(_UNREPRESENTABLE, parameter)
    return moment.at(ticks)


def shift_months(moment: M, months: int, parameter: str = "months") -> M:
    """A day that the new month lacks becomes its last."""
    day = moment.day
    year, month = divmod(day.year * 12 + day.month - 1 + months, 12)
    if not 1 <= year <= 9999:
        raise out_of_range(_UNREPRESENTABLE, parameter)
    later = date(year, month + 1, day.day if day.day <= 28 else min(day.day, days_in_month(year, month + 1)))
    return moment.at((later.toordinal() - 1) * DAY + moment.ticks % DAY)


def _declare_adding(net_type: NetType, name: str, unit: int) -> None:
    @net_type.method(f"Add{name}s")
    def add_amount(moment: Moment, amount: float) -> Moment:
        if not abs(amount) * unit <= MAX_TICKS:
            raise out_of_range("Value to add was out of range.", "value")
        fraction, whole = modf(amount)
        return shift(moment, int(whole) * unit + int(fraction * unit))

    @net_type.method(f"Add{name}s")
    def add_whole(moment: Moment, amount: int) -> Moment:
        ticks = moment.ticks + amount * unit
        return moment.at(ticks) if 0 <= ticks <= MAX_TICKS else shift(moment, amount * unit)


def _declare_operators(net_type: NetType) -> None:
    def add(moment: Moment, span: TimeSpan) -> Moment:
        return shift(moment, span.ticks)

    def subtract(moment: Moment, span: TimeSpan) -> Moment:
        return shift(moment, -span.ticks)

    def difference(moment: Moment, earlier: Moment) -> TimeSpan:
        return TimeSpan(moment.sort_key() - earlier.sort_key())

    def ambiguous(moment: Moment, other: str) -> Any:
        """A string or a number could be a date or a span, and either guess could be wrong with no sign of it."""
        raise ambiguous_call("op_Subtraction", 2, "Cast what is subtracted to [datetime] or [timespan].")

    functions: tuple[Callable[..., Any], ...] = (add, difference, subtract, ambiguous)
    for function in functions:
        notes = function.__annotations__
        notes.update({name: Annotated[Any, net_type] for name in notes if notes[name] == "Moment"})
        net_type.method("Add" if function is add else "Subtract")(function)
        net_type.method("op_Addition" if function is add else "op_Subtraction", static=True)(function)


def declare_shared(net_type: NetType, least: Moment, finish: Callable[[Reading, int], Moment]) -> None:
    """`finish` makes a value of the type from what a text says and the DateTimeStyles."""
    declare_ordering(net_type, converts=net_type is DATE_TIME_OFFSET)
    _declare_parsing(net_type, least, finish)
    for name, unit in UNITS.items():
        _declare_adding(net_type, name, unit)
    _declare_operators(net_type)
    net_type.constant("MinValue", least)
    net_type.constant("MaxValue", least.at(MAX_TICKS))
    net_type.method("ToFileTime")(lambda moment: file_time(moment.utc_ticks))

    @net_type.method("AddTicks")
    def add_ticks(moment: Moment, ticks: Int64) -> Moment:
        return shift(moment, ticks)

    @net_type.method("AddMonths")
    def add_months(moment: Moment, months: int) -> Moment:
        return shift_months(moment, months)

    @net_type.method("AddYears")
    def add_years(moment: Moment, years: int) -> Moment:
        return shift_months(moment, years * 12, "value")

    @net_type.method("ToString")
    def to_string(moment: Moment, pattern: str = "", provider: Any = None) -> str:
        return format_date(moment, pattern, CURRENT_NAME if provider is None else culture_name(provider))

    @net_type.method("ToString")
    def to_string_in_culture(moment: Moment, provider: Any) -> str:
        return moment.format("", culture_name(provider))


def _declare_parsing(net_type: NetType, least: Moment, finish: Callable[[Reading, int], Moment]) -> None:
    declare_parsing(net_type, lambda text: finish(read_date(text), 0), least)

    @net_type.method("Parse", static=True)
    def parse(text: str, provider: Any, styles: Styles = _NO_STYLES) -> Moment:
        return finish(read_date(text, styles.number, culture_name(provider)), styles.number)

    @net_type.method("TryParse", static=True)
    def try_parse(text: str, provider: Any, styles: Styles, result: Reference) -> bool:
        return try_into(result, lambda: parse(text, provider, styles), least)

    @net_type.method("TryParse", static=True)
    def try_parse_in_culture(text: str, provider: Any, result: Reference) -> bool:
        return try_parse(text, provider, _NO_STYLES, result)

    @net_type.method("ParseExact", static=True)
    def parse_exact(text: str, patterns: Any, provider: Any, styles: Styles = _NO_STYLES) -> Moment:
        with_offset = net_type is DATE_TIME_OFFSET
        texts = (patterns,) if type(patterns) is str else map(to_str, each(patterns))
        reading = read_exact_date(text, texts, culture_name(provider), styles.number, with_offset)
        return finish(reading, styles.number)

    @net_type.method("TryParseExact", static=True)
    def try_parse_exact(text: str, patterns: Any, provider: Any, styles: Styles, result: Reference) -> bool:
        return try_into(result, lambda: parse_exact(text, patterns, provider, styles), least)
