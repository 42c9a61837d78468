"""The members of DateTime."""

from __future__ import annotations

from math import modf
from typing import Annotated, Any

from interpreter.dotnet.text.faults import bad_argument
from interpreter.dotnet.time import moments
from interpreter.dotnet.time.clocks import LOCAL_CLOCK, UNIX_EPOCH, utc_now
from interpreter.dotnet.time.date_parsing import Reading, read_date
from interpreter.dotnet.time.dates import DATE_TIME, DATE_TIME_KIND, LOCAL, UTC, DateTime, ticks_of
from interpreter.dotnet.time.moments import PARTS, checked_ticks, file_time, file_time_ticks, fraction_ticks
from interpreter.dotnet.time.spans import DAY, MILLISECOND
from interpreter.dotnet.types import NetType
from interpreter.formatting.views import TextView, add_views
from interpreter.values.base import MISSING
from interpreter.values.enums import EnumValue
from interpreter.values.scalars import Int64

Kind = Annotated[EnumValue, DATE_TIME_KIND]

_NO_KIND = DATE_TIME_KIND["Unspecified"]
_OLE_EPOCH = ticks_of(1899, 12, 30)


@DATE_TIME.prop("DateTime")
def long_text(moment: DateTime) -> str:
    return moment.format("F" if moment.hint is None else "DTF"[moment.hint])


@DATE_TIME.prop("Date")
def midnight(moment: DateTime) -> DateTime:
    return DateTime(moment.ticks - moment.ticks % DAY, moment.kind)


for _name, _part in PARTS.items():
    DATE_TIME.prop(_name)(_part)
    if _name == "Hour":
        DATE_TIME.prop("Kind")(lambda moment: DATE_TIME_KIND.of(moment.kind))
for _name, _letter in {"ShortDate": "d", "LongDate": "D", "ShortTime": "t", "LongTime": "T"}.items():
    DATE_TIME.method(f"To{_name}String")((lambda letter: lambda moment: moment.format(letter))(_letter))

moments.declare_shared(DATE_TIME, DateTime(0), Reading.date_time)
add_views(DATE_TIME, TextView(long_text))

DATE_TIME.constant("UnixEpoch", DateTime(UNIX_EPOCH, UTC))
DATE_TIME.prop("Now", static=True)(DateTime.now)
DATE_TIME.prop("UtcNow", static=True)(lambda: DateTime(utc_now(), UTC))
DATE_TIME.prop("Today", static=True)(lambda: midnight(DateTime.now()))
DATE_TIME.method("IsLeapYear", static=True)(moments.is_leap_year)
DATE_TIME.method("DaysInMonth", static=True)(moments.days_in_month)
DATE_TIME.method("ToUniversalTime")(DateTime.to_utc)
DATE_TIME.method("ToLocalTime")(DateTime.to_local)
DATE_TIME.method("ToFileTimeUtc")(lambda moment: file_time(moment.utc_ticks if moment.kind == LOCAL else moment.ticks))
DATE_TIME.method("IsDaylightSavingTime")(
    lambda moment: moment.kind != UTC and LOCAL_CLOCK.is_daylight(moment.utc_ticks)
)
DATE_TIME.lacks("GetDateTimeFormats")


@DATE_TIME.conversion
def from_text(_: NetType, value: Any) -> Any:
    return read_date(value).date_time() if type(value) is str else MISSING


@DATE_TIME.constructor
def new_least(_: NetType) -> DateTime:
    return DateTime(0)


@DATE_TIME.constructor
def from_ticks(_: NetType, ticks: Int64, kind: Kind = _NO_KIND) -> DateTime:
    return DateTime(checked_ticks(ticks), kind.number)


@DATE_TIME.constructor
def from_day(_: NetType, year: int, month: int, day: int) -> DateTime:
    return DateTime(ticks_of(year, month, day))


@DATE_TIME.constructor
def from_parts(
    _: NetType,
    year: int,
    month: int,
    day: int,
    hour: int,
    minute: int,
    second: int,
    millisecond: int = 0,
    microsecond: int = 0,
    kind: Kind = _NO_KIND,
) -> DateTime:
    ticks = ticks_of(year, month, day, hour, minute, second) + fraction_ticks(millisecond, microsecond)
    return DateTime(ticks, kind.number)


@DATE_TIME.constructor
def from_seconds_and_kind(
    _: NetType, year: int, month: int, day: int, hour: int, minute: int, second: int, kind: Kind
) -> DateTime:
    return from_parts(DATE_TIME, year, month, day, hour, minute, second, kind=kind)


@DATE_TIME.constructor
def from_milliseconds_and_kind(
    _: NetType, year: int, month: int, day: int, hour: int, minute: int, second: int, millisecond: int, kind: Kind
) -> DateTime:
    return from_parts(DATE_TIME, year, month, day, hour, minute, second, millisecond, kind=kind)


@DATE_TIME.method("SpecifyKind", static=True)
def specify_kind(moment: DateTime, kind: Kind) -> DateTime:
    return DateTime(moment.ticks, kind.number)


@DATE_TIME.method("FromFileTime", static=True)
def from_file_time(time: Int64) -> DateTime:
    return DateTime.local_at(file_time_ticks(time))


@DATE_TIME.method("FromFileTimeUtc", static=True)
def from_file_time_utc(time: Int64) -> DateTime:
    return DateTime(file_time_ticks(time), UTC)


@DATE_TIME.method("FromOADate", static=True)
def from_ole_date(days: float) -> DateTime:
    """The fraction is the time of day, also in a negative number."""
    if not -657435 < days < 2958466:
        raise bad_argument("Not a legal OleAut date.")
    fraction, whole = modf(days)
    return DateTime(_OLE_EPOCH + int(whole) * DAY + int(abs(fraction) * (DAY // MILLISECOND) + 0.5) * MILLISECOND)


@DATE_TIME.method("ToOADate")
def to_ole_date(moment: DateTime) -> float:
    days, time = divmod(moment.ticks - _OLE_EPOCH, DAY) if moment.ticks >= DAY else (0, moment.ticks)
    time -= time % MILLISECOND
    return (days * DAY + (time if days >= 0 else -time)) / DAY


@DATE_TIME.method("ToBinary")
def to_binary(moment: DateTime) -> Int64:
    """The kind is in the top two bits, and a local time is kept as UTC."""
    return Int64(moment.utc_ticks - 2**63 if moment.kind == LOCAL else moment.ticks | moment.kind << 62)


@DATE_TIME.method("FromBinary", static=True)
def from_binary(data: Int64) -> DateTime:
    ticks = checked_ticks(data % 2**62)
    return DateTime.local_at(ticks) if data < 0 else DateTime(ticks, data >> 62)
