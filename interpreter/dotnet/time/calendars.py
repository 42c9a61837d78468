"""The Gregorian calendar, weeks of the year, and a culture's names and patterns for dates."""

from __future__ import annotations

from collections.abc import Callable
from datetime import date
from typing import Annotated, Any

from interpreter.cultures import CURRENT_NAME, INVARIANT_NAME, facts_of
from interpreter.dotnet.core import FORMAT_PROVIDER, STRING
from interpreter.dotnet.text.cultures import CultureData, declare_facts
from interpreter.dotnet.text.faults import out_of_range
from interpreter.dotnet.time.date_formats import standard_pattern
from interpreter.dotnet.time.date_parsing import full_year
from interpreter.dotnet.time.dates import DAY_OF_WEEK, DateTime, ticks_of
from interpreter.dotnet.time.moments import PARTS, days_in_month, is_leap_year, shift, shift_months
from interpreter.dotnet.time.spans import DAY, HOUR, MINUTE, SECOND
from interpreter.dotnet.types import define_type
from interpreter.values.arrays import Array
from interpreter.values.base import Frozen
from interpreter.values.enums import EnumValue, define_enum

WEEK_RULE = define_enum("System.Globalization.CalendarWeekRule", "FirstDay FirstFullWeek FirstFourDayWeek")
Weekday = Annotated[EnumValue, DAY_OF_WEEK]


class Calendar(Frozen):
    saved = ()


CALENDAR = define_type(
    "System.Globalization.GregorianCalendar", Calendar, base=define_type("System.Globalization.Calendar")
)
CALENDAR.constructor(lambda _: Calendar())
CALENDAR.prop("TwoDigitYearMax")(lambda _: max(full_year("29"), full_year("49")))
CALENDAR.lacks("MinSupportedDateTime MaxSupportedDateTime AlgorithmType CalendarType Eras IsReadOnly ADEra CurrentEra")


def _declare_part(method: str, part: str) -> None:
    @CALENDAR.method(method)
    def get_part(_: Calendar, moment: DateTime) -> Any:
        return PARTS[part](moment)


for _part in ("Year", "Month", "DayOfWeek", "DayOfYear", "Hour", "Minute", "Second"):
    _declare_part(f"Get{_part}", _part)
_declare_part("GetDayOfMonth", "Day")


@CALENDAR.method("GetDaysInMonth")
def month_length(_: Calendar, year: int, month: int) -> int:
    return days_in_month(year, month)


@CALENDAR.method("IsLeapYear")
def is_leap(_: Calendar, year: int) -> bool:
    return is_leap_year(year)


@CALENDAR.method("GetDaysInYear")
def year_length(_: Calendar, year: int) -> int:
    return 365 + is_leap_year(year)


def _declare_adding(name: str, move: Callable[[DateTime, int], DateTime], unit: int) -> None:
    @CALENDAR.method(f"Add{name}")
    def add(_: Calendar, moment: DateTime, amount: int) -> DateTime:
        """A calendar's result is neither local nor universal."""
        return move(DateTime(moment.ticks), amount * unit)


_declare_adding("Years", shift_months, 12)
_declare_adding("Months", shift_months, 1)
for _name, _unit in {"Weeks": 7 * DAY, "Days": DAY, "Hours": HOUR, "Minutes": MINUTE, "Seconds": SECOND}.items():
    _declare_adding(_name, shift, _unit)


@CALENDAR.method("GetWeekOfYear")
def week_of_year(_: Calendar, moment: DateTime, rule: Annotated[EnumValue, WEEK_RULE], first_day: Weekday) -> int:
    """Days before the first week belong to the last week of the year before. Unlike in ISO, none go to the next."""
    days_needed = {"FirstDay": 1, "FirstFullWeek": 7, "FirstFourDayWeek": 4}[rule.name]

    def counted_from(year: int) -> int:
        anchor = date(year, 1, days_needed).toordinal()
        return (moment.day.toordinal() - anchor + (anchor - first_day.number) % 7) // 7 + 1

    return counted_from(moment.day.year) or counted_from(max(moment.day.year - 1, 1))


ISO_WEEK = define_type("System.Globalization.ISOWeek")


@ISO_WEEK.method("GetWeekOfYear", static=True)
def iso_week(moment: DateTime) -> int:
    return moment.day.isocalendar().week


@ISO_WEEK.method("GetYear", static=True)
def iso_year(moment: DateTime) -> int:
    return moment.day.isocalendar().year


@ISO_WEEK.method("GetWeeksInYear", static=True)
def iso_weeks_in_year(year: int) -> int:
    return iso_week(DateTime(ticks_of(year, 12, 28)))


@ISO_WEEK.method("ToDateTime", static=True)
def iso_day(year: int, week: int, weekday: Weekday) -> DateTime:
    if not 1 <= week <= 53:
        raise out_of_range("The week parameter must be in the range 1 through 53.", "week")
    fourth = DateTime(ticks_of(year, 1, 4))
    return shift(fourth, ((week - 1) * 7 + (weekday.number or 7) - fourth.day.isoweekday()) * DAY)


class DateFormat(CultureData):
    pass


DATE_FORMAT = define_type("System.Globalization.DateTimeFormatInfo", DateFormat, interfaces=(FORMAT_PROVIDER,))
DATE_FORMAT.constant("InvariantInfo", DateFormat(INVARIANT_NAME))
DATE_FORMAT.constant("CurrentInfo", DateFormat(CURRENT_NAME))
DATE_FORMAT.constructor(lambda _: DateFormat(INVARIANT_NAME))

_PATTERNS = {
    "FullDateTime": "F",
    "LongDate": "D",
    "LongTime": "T",
    "MonthDay": "M",
    "RFC1123": "R",
    "ShortDate": "d",
    "ShortTime": "t",
    "SortableDateTime": "s",
    "UniversalSortableDateTime": "u",
    "YearMonth": "Y",
}


def _fact(info: DateFormat, name: str) -> Any:
    return facts_of(info.culture)["Dates"][name]


def _declare_names(kind: str) -> None:
    DATE_FORMAT.prop(f"{kind}Names")(lambda info: Array.of(STRING, _fact(info, f"{kind}Names")))


def _declare_lookups(length: str) -> None:
    @DATE_FORMAT.method(f"Get{length}DayName")
    def day_name(info: DateFormat, weekday: Weekday) -> Any:
        return _fact(info, f"{length}DayNames")[weekday.number]

    @DATE_FORMAT.method(f"Get{length}MonthName")
    def month_name(info: DateFormat, month: int) -> Any:
        if not 1 <= month <= 13:
            raise out_of_range("Valid values are between 1 and 13, inclusive.", "month")
        return _fact(info, f"{length}MonthNames")[month - 1]


declare_facts(DATE_FORMAT, "Dates")
DATE_FORMAT.prop("Calendar")(lambda _: Calendar())
DATE_FORMAT.prop("FirstDayOfWeek")(lambda info: DAY_OF_WEEK[_fact(info, "FirstDayOfWeek")])
DATE_FORMAT.prop("CalendarWeekRule")(lambda info: WEEK_RULE[_fact(info, "CalendarWeekRule")])
for _name, _letter in _PATTERNS.items():
    DATE_FORMAT.prop(f"{_name}Pattern")(lambda info, letter=_letter: standard_pattern(letter, info.culture))
_declare_names("ShortestDay")
for _length in ("", "Abbreviated"):
    _declare_lookups(_length)
    for _kind in ("Day", "Month", "MonthGenitive"):
        _declare_names(_length + _kind)
