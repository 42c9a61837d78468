"""The Gregorian calendar, weeks of the year, and a culture's names and patterns for dates."""

from __future__ import annotations

from datetime import date
from typing import Annotated, Any

from interpreter.dotnet.core import STRING
from interpreter.dotnet.text.cultures import FORMAT_PROVIDER, CultureData
from interpreter.dotnet.text.faults import out_of_range
from interpreter.dotnet.time.date_formats import DAY_NAMES, MONTH_NAMES, standard_pattern
from interpreter.dotnet.time.date_parsing import full_year
from interpreter.dotnet.time.dates import DAY_OF_WEEK, DateTime, ticks_of
from interpreter.dotnet.time.moments import PARTS, days_in_month, is_leap_year, shift
from interpreter.dotnet.time.spans import DAY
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


@CALENDAR.method("AddWeeks")
def add_weeks(_: Calendar, moment: DateTime, weeks: int) -> DateTime:
    return shift(moment, weeks * 7 * DAY)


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
DATE_FORMAT.constant("InvariantInfo", DateFormat(""))
DATE_FORMAT.constant("CurrentInfo", DateFormat("en-US"))
DATE_FORMAT.constructor(lambda _: DateFormat(""))

_FACTS = {
    "AMDesignator": "AM",
    "PMDesignator": "PM",
    "Calendar": Calendar(),
    "DateSeparator": "/",
    "TimeSeparator": ":",
    "FirstDayOfWeek": DAY_OF_WEEK["Sunday"],
    "CalendarWeekRule": WEEK_RULE["FirstDay"],
    "IsReadOnly": True,
    "NativeCalendarName": "Gregorian Calendar",
}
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
for _name, _fact in _FACTS.items():
    DATE_FORMAT.prop(_name)(lambda _, fact=_fact: fact)
for _name, _letter in _PATTERNS.items():
    DATE_FORMAT.prop(f"{_name}Pattern")(lambda info, letter=_letter: standard_pattern(letter, not info.culture))


def _declare_names(length: str, letters: int) -> None:
    days, months = [name[:letters] for name in DAY_NAMES], [name[:letters] for name in (*MONTH_NAMES, "")]
    DATE_FORMAT.prop(f"{length}DayNames")(lambda _: Array.of(STRING, days))
    DATE_FORMAT.prop(f"{length}MonthNames", f"{length}MonthGenitiveNames")(lambda _: Array.of(STRING, months))

    @DATE_FORMAT.method(f"Get{length}DayName")
    def day_name(_: DateFormat, weekday: Weekday) -> str:
        return days[weekday.number]

    @DATE_FORMAT.method(f"Get{length}MonthName")
    def month_name(_: DateFormat, month: int) -> str:
        if not 1 <= month <= 13:
            raise out_of_range("Valid values are between 1 and 13, inclusive.", "month")
        return months[month - 1]


_declare_names("", 9)
_declare_names("Abbreviated", 3)
DATE_FORMAT.prop("ShortestDayNames")(lambda _: Array.of(STRING, [name[:2] for name in DAY_NAMES]))
