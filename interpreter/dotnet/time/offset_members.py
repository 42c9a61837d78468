"""The members of DateTimeOffset."""

from __future__ import annotations

from typing import Any

from interpreter.dotnet.text.faults import bad_argument, out_of_range
from interpreter.dotnet.time.clocks import LOCAL_CLOCK, MAX_TICKS, UNIX_EPOCH, utc_now
from interpreter.dotnet.time.date_parsing import Reading
from interpreter.dotnet.time.dates import DATE_TIME_OFFSET, UNSPECIFIED, UTC, DateTime, DateTimeOffset, ticks_of
from interpreter.dotnet.time.moments import PARTS, checked_ticks, declare_shared, file_time_ticks, fraction_ticks
from interpreter.dotnet.time.spans import DAY, MILLISECOND, MINUTE, SECOND, TimeSpan
from interpreter.dotnet.types import NetType
from interpreter.values.base import MISSING
from interpreter.values.scalars import Int64


def _local(utc: int) -> DateTimeOffset:
    return DateTimeOffset(utc, 0).to_offset(LOCAL_CLOCK.offset_at(utc))


DATE_TIME_OFFSET.prop("DateTime")(lambda moment: DateTime(moment.ticks))
DATE_TIME_OFFSET.prop("UtcDateTime")(lambda moment: DateTime(moment.utc_ticks, UTC))
DATE_TIME_OFFSET.prop("LocalDateTime")(lambda moment: DateTime.local_at(moment.utc_ticks))
DATE_TIME_OFFSET.prop("Date")(lambda moment: DateTime(moment.ticks - moment.ticks % DAY))
for _name, _part in PARTS.items():
    DATE_TIME_OFFSET.prop(_name)(_part)
    if _name == "Month":
        DATE_TIME_OFFSET.prop("Offset")(lambda moment: TimeSpan(moment.offset))
        DATE_TIME_OFFSET.prop("TotalOffsetMinutes")(lambda moment: moment.offset // MINUTE)
    elif _name == "Ticks":
        DATE_TIME_OFFSET.prop("UtcTicks")(lambda moment: Int64(moment.utc_ticks))

declare_shared(DATE_TIME_OFFSET, DateTimeOffset(0, 0), Reading.with_offset)

DATE_TIME_OFFSET.constant("UnixEpoch", DateTimeOffset(UNIX_EPOCH, 0))
DATE_TIME_OFFSET.prop("Now", static=True)(lambda: _local(utc_now()))
DATE_TIME_OFFSET.prop("UtcNow", static=True)(lambda: DateTimeOffset(utc_now(), 0))
DATE_TIME_OFFSET.method("ToUniversalTime")(lambda moment: moment.to_offset(0))
DATE_TIME_OFFSET.method("ToLocalTime")(lambda moment: _local(moment.utc_ticks))


def _declare_unix_time(name: str, unit: int) -> None:
    least, most = -UNIX_EPOCH // unit, (MAX_TICKS - UNIX_EPOCH) // unit
    DATE_TIME_OFFSET.method(f"ToUnixTime{name}")(lambda moment: Int64((moment.utc_ticks - UNIX_EPOCH) // unit))

    @DATE_TIME_OFFSET.method(f"FromUnixTime{name}", static=True)
    def from_unix_time(amount: Int64) -> DateTimeOffset:
        if not least <= amount <= most:
            raise out_of_range(f"Valid values are between {least} and {most}, inclusive.", name.lower())
        return DateTimeOffset(UNIX_EPOCH + amount * unit, 0)


_declare_unix_time("Seconds", SECOND)
_declare_unix_time("Milliseconds", MILLISECOND)


@DATE_TIME_OFFSET.conversion
def from_date_time(_: NetType, value: Any) -> Any:
    return DateTimeOffset.of(value) if isinstance(value, DateTime) else MISSING


@DATE_TIME_OFFSET.constructor
def new(_: NetType, moment: DateTime, offset: TimeSpan | None = None) -> DateTimeOffset:
    if offset is not None and moment.kind != UNSPECIFIED and offset.ticks != moment.offset:
        if moment.kind == UTC:
            raise bad_argument("The UTC Offset for Utc DateTime instances must be 0.", "offset")
        raise bad_argument(
            "The UTC Offset of the local dateTime parameter does not match the offset argument.", "offset"
        )
    return DateTimeOffset(moment.ticks, moment.offset if offset is None else offset.ticks)


@DATE_TIME_OFFSET.method("Subtract")
@DATE_TIME_OFFSET.method("op_Subtraction", static=True)
def since_date(moment: DateTimeOffset, earlier: DateTime) -> TimeSpan:
    return TimeSpan(moment.utc_ticks - new(DATE_TIME_OFFSET, earlier).utc_ticks)


@DATE_TIME_OFFSET.constructor
def from_ticks(_: NetType, ticks: Int64, offset: TimeSpan) -> DateTimeOffset:
    return DateTimeOffset(checked_ticks(ticks), offset.ticks)


@DATE_TIME_OFFSET.constructor
def from_parts(
    _: NetType, year: int, month: int, day: int, hour: int, minute: int, second: int, offset: TimeSpan
) -> DateTimeOffset:
    return DateTimeOffset(ticks_of(year, month, day, hour, minute, second), offset.ticks)


@DATE_TIME_OFFSET.constructor
def from_parts_with_milliseconds(
    _: NetType, year: int, month: int, day: int, hour: int, minute: int, second: int, millisecond: int, offset: TimeSpan
) -> DateTimeOffset:
    return DateTimeOffset(ticks_of(year, month, day, hour, minute, second) + fraction_ticks(millisecond), offset.ticks)


@DATE_TIME_OFFSET.method("FromFileTime", static=True)
def from_file_time(time: Int64) -> DateTimeOffset:
    return _local(file_time_ticks(time))


@DATE_TIME_OFFSET.method("ToOffset")
def to_offset(moment: DateTimeOffset, offset: TimeSpan) -> DateTimeOffset:
    return moment.to_offset(offset.ticks)


@DATE_TIME_OFFSET.method("EqualsExact")
def equals_exact(left: DateTimeOffset, right: DateTimeOffset) -> bool:
    return left == right and left.offset == right.offset
