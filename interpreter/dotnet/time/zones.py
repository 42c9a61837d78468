"""TimeZoneInfo, by Windows names and IANA names on every system."""

from __future__ import annotations

from datetime import datetime
from functools import cache
from typing import Any
from zoneinfo import ZoneInfo, available_timezones

from tzlocal import get_localzone_name
from tzlocal.windows_tz import tz_win, win_tz

from interpreter.dotnet.text.faults import bad_argument, required, try_into
from interpreter.dotnet.time.clocks import LOCAL_CLOCK, Clock, clamp, utc_now
from interpreter.dotnet.time.date_formats import offset_text
from interpreter.dotnet.time.dates import LOCAL, UNSPECIFIED, UTC, DateTime, DateTimeOffset
from interpreter.dotnet.time.spans import DAY, TimeSpan
from interpreter.dotnet.types import define_type
from interpreter.errors import net_error
from interpreter.values.arrays import Array
from interpreter.values.base import Frozen
from interpreter.values.objects import Reference

_UNIVERSAL = "Coordinated Universal Time"
_PYTHONS_YEARS = -62_135_000_000, 253_402_000_000


class ZoneClock(Clock):
    def __init__(self, iana_name: str) -> None:
        self.rules = ZoneInfo(iana_name)

    def offset_seconds(self, unix_time: int) -> int:
        least, most = _PYTHONS_YEARS
        offset = datetime.fromtimestamp(min(max(unix_time, least), most), self.rules).utcoffset()
        return int(offset.total_seconds()) if offset else 0


class TimeZone(Frozen):
    saved = ("name",)

    def __init__(self, name: str) -> None:
        self.name = name
        """A Windows name or an IANA one. The local zone has none, so that it stays that of the machine."""

    @property
    def id(self) -> str:
        return self.name or _local_name()

    @property
    def clock(self) -> Clock:
        return ZoneClock(win_tz.get(self.name, self.name)) if self.name else LOCAL_CLOCK

    @property
    def kind(self) -> int:
        return {"": LOCAL, "UTC": UTC}.get(self.name, UNSPECIFIED)

    @property
    def standard_name(self) -> str:
        name: str = tz_win.get(self.id, self.id)
        return _UNIVERSAL if name == "UTC" else name

    @property
    def daylight_name(self) -> str:
        return self.standard_name.replace("Standard", "Daylight")

    @property
    def base_offset(self) -> int:
        return self.clock.standard_offset(utc_now())

    def identity(self) -> str:
        return self.id

    def to_string(self) -> str:
        if self.standard_name == _UNIVERSAL:
            return f"(UTC) {_UNIVERSAL}"
        city = win_tz.get(self.id, self.id).rpartition("/")[2].replace("_", " ")
        return f"(UTC{offset_text(self.base_offset)}) {self.standard_name.replace(' Standard', '')} ({city})"

    def utc_of(self, moment: DateTime) -> int:
        """A time of no kind is taken as this zone's."""
        return (
            moment.ticks - self.clock.offset_of_wall(moment.ticks) if moment.kind == UNSPECIFIED else moment.utc_ticks
        )

    def time_at(self, utc: int) -> DateTime:
        return DateTime(clamp(utc + self.clock.offset_at(utc)), self.kind) if self.name else DateTime.local_at(utc)


def _local_name() -> str:
    try:
        return get_localzone_name() or "UTC"
    except (LookupError, ValueError):  # TZ holds a rule such as CET-1, which has no name.
        return "Local"


@cache
def _iana_names() -> dict[str, str]:
    return {name.lower(): name for name in available_timezones()}


TIME_ZONE = define_type("System.TimeZoneInfo", TimeZone)
LOCAL_ZONE, UTC_ZONE = TimeZone(""), TimeZone("UTC")
_COMMON_NAMES = {name.lower(): name for name in (*tz_win, *win_tz)}


@TIME_ZONE.method("FindSystemTimeZoneById", static=True)
def find_zone(name: str) -> TimeZone:
    found = _COMMON_NAMES.get(name.lower()) or _iana_names().get(name.lower())
    if found is None:
        raise net_error(
            "System.TimeZoneNotFoundException", f"The time zone ID '{name}' was not found on the local computer."
        )
    return TimeZone(found)


@TIME_ZONE.method("TryFindSystemTimeZoneById", static=True)
def try_find_zone(name: str, result: Reference) -> bool:
    return try_into(result, lambda: find_zone(name))


@TIME_ZONE.method("GetSystemTimeZones", static=True)
def system_zones() -> Array:
    """Those of Windows, from west to east."""
    return Array.of(TIME_ZONE, sorted(map(TimeZone, win_tz), key=lambda zone: (zone.base_offset, zone.name)))


def _changes_clocks(zone: TimeZone) -> bool:
    return any(zone.clock.is_daylight(utc_now() + n * 90 * DAY) for n in range(4))


TIME_ZONE.constant("Local", LOCAL_ZONE)
TIME_ZONE.constant("Utc", UTC_ZONE)
TIME_ZONE.prop("Id")(lambda zone: zone.id)
TIME_ZONE.prop("HasIanaId")(lambda zone: zone.id == "UTC" or zone.id not in win_tz)
TIME_ZONE.prop("DisplayName")(TimeZone.to_string)
TIME_ZONE.prop("StandardName")(lambda zone: zone.standard_name)
TIME_ZONE.prop("DaylightName")(lambda zone: zone.daylight_name)
TIME_ZONE.prop("BaseUtcOffset")(lambda zone: TimeSpan(zone.base_offset))
TIME_ZONE.prop("SupportsDaylightSavingTime")(_changes_clocks)
TIME_ZONE.lacks("GetAdjustmentRules CreateCustomTimeZone HasSameRules ToSerializedString FromSerializedString")


def _translate(table: dict[str, str], name: str, result: Reference) -> bool:
    found = table.get(name) if name else None
    result.set(found)
    return found is not None


@TIME_ZONE.method("TryConvertIanaIdToWindowsId", static=True)
def windows_name(name: str, result: Reference) -> bool:
    return _translate(tz_win, name, result)


@TIME_ZONE.method("TryConvertWindowsIdToIanaId", static=True)
def iana_name(name: str, result: Reference) -> bool:
    return _translate(win_tz, name, result)


@TIME_ZONE.method("GetUtcOffset")
def offset_of_time(zone: TimeZone, moment: DateTime) -> TimeSpan:
    clock = zone.clock
    return TimeSpan(
        clock.offset_of_wall(moment.ticks) if moment.kind == UNSPECIFIED else clock.offset_at(moment.utc_ticks)
    )


@TIME_ZONE.method("GetUtcOffset")
def offset_of_instant(zone: TimeZone, moment: DateTimeOffset) -> TimeSpan:
    return TimeSpan(zone.clock.offset_at(moment.utc_ticks))


@TIME_ZONE.method("IsDaylightSavingTime")
def is_daylight_time(zone: TimeZone, moment: DateTime) -> bool:
    return not is_invalid(zone, moment) and zone.clock.is_daylight(zone.utc_of(moment))


@TIME_ZONE.method("IsDaylightSavingTime")
def is_daylight_instant(zone: TimeZone, moment: DateTimeOffset) -> bool:
    return zone.clock.is_daylight(moment.utc_ticks)


@TIME_ZONE.method("IsInvalidTime")
def is_invalid(zone: TimeZone, moment: DateTime) -> bool:
    return moment.kind in (UNSPECIFIED, zone.kind) and not zone.clock.readings(moment.ticks)


@TIME_ZONE.method("IsAmbiguousTime")
def is_ambiguous(zone: TimeZone, moment: DateTime) -> bool:
    return len(zone.clock.readings(zone.time_at(zone.utc_of(moment)).ticks)) > 1


@TIME_ZONE.method("GetAmbiguousTimeOffsets")
def ambiguous_offsets(zone: TimeZone, moment: DateTime) -> Array:
    if not is_ambiguous(zone, moment):
        raise bad_argument("The supplied DateTime is not in an ambiguous time range.", "dateTime")
    return Array.of(TimeSpan.net_type, map(TimeSpan, zone.clock.readings(zone.time_at(zone.utc_of(moment)).ticks)))


@TIME_ZONE.method("ConvertTime", static=True)
def convert_between(moment: DateTime, source: TimeZone, target: TimeZone) -> DateTime:
    if moment.kind not in (UNSPECIFIED, required(source, "sourceTimeZone").kind):
        message = (
            "The conversion could not be completed because the supplied DateTime did not have the Kind property "
            "set correctly.  For example, when the Kind property is DateTimeKind.Local, the source time zone "
            "must be TimeZoneInfo.Local."
        )
        raise bad_argument(message, "sourceTimeZone")
    if is_invalid(source, moment):
        message = (
            "The supplied DateTime represents an invalid time.  For example, when the clock is adjusted forward, "
            "any time in the period that is skipped is invalid."
        )
        raise bad_argument(message, "dateTime")
    return required(target, "destinationTimeZone").time_at(source.utc_of(moment))


def _own_zone(moment: DateTime) -> TimeZone:
    return UTC_ZONE if moment.kind == UTC else LOCAL_ZONE


@TIME_ZONE.method("ConvertTime", static=True)
def convert_time(moment: DateTime, target: TimeZone) -> DateTime:
    return convert_between(moment, _own_zone(moment), target)


@TIME_ZONE.method("ConvertTime", static=True)
def convert_instant(moment: DateTimeOffset, target: TimeZone) -> DateTimeOffset:
    return moment.to_offset(required(target, "destinationTimeZone").clock.offset_at(moment.utc_ticks))


@TIME_ZONE.method("ConvertTimeFromUtc", static=True)
def from_utc(moment: DateTime, target: TimeZone) -> DateTime:
    return convert_between(moment, UTC_ZONE, target)


@TIME_ZONE.method("ConvertTimeToUtc", static=True)
def own_time_to_utc(moment: DateTime) -> DateTime:
    return convert_time(moment, UTC_ZONE)


@TIME_ZONE.method("ConvertTimeToUtc", static=True)
def to_utc(moment: DateTime, source: TimeZone) -> DateTime:
    return convert_between(moment, source, UTC_ZONE)


@TIME_ZONE.method("ConvertTimeBySystemTimeZoneId", static=True)
def convert_time_by_name(moment: DateTime, target: str) -> DateTime:
    return convert_time(moment, find_zone(target))


@TIME_ZONE.method("ConvertTimeBySystemTimeZoneId", static=True)
def convert_instant_by_name(moment: DateTimeOffset, target: str) -> DateTimeOffset:
    return convert_instant(moment, find_zone(target))


@TIME_ZONE.method("ConvertTimeBySystemTimeZoneId", static=True)
def convert_between_names(moment: DateTime, source: str, target: str) -> DateTime:
    zone = find_zone(source)
    return convert_between(
        moment, LOCAL_ZONE if moment.kind == LOCAL and zone == LOCAL_ZONE else zone, find_zone(target)
    )


class CurrentZone(Frozen):
    """The older System.TimeZone, which is only ever the local one."""

    saved = ()


OLD_TIME_ZONE = define_type("System.TimeZone", CurrentZone)
OLD_TIME_ZONE.constant("CurrentTimeZone", CurrentZone())
OLD_TIME_ZONE.prop("DaylightName")(lambda _: LOCAL_ZONE.daylight_name)
OLD_TIME_ZONE.prop("StandardName")(lambda _: LOCAL_ZONE.standard_name)


@OLD_TIME_ZONE.method("ToLocalTime")
def current_to_local(_: Any, moment: DateTime) -> DateTime:
    return moment.to_local()


@OLD_TIME_ZONE.method("ToUniversalTime")
def current_to_utc(_: Any, moment: DateTime) -> DateTime:
    return moment.to_utc()


@OLD_TIME_ZONE.method("GetUtcOffset")
def current_offset(_: Any, moment: DateTime) -> TimeSpan:
    return TimeSpan(moment.offset)


@OLD_TIME_ZONE.method("IsDaylightSavingTime")
def current_is_daylight(_: Any, moment: DateTime) -> bool:
    return moment.kind != UTC and is_daylight_time(LOCAL_ZONE, moment)
