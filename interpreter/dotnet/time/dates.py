"""DateTime and DateTimeOffset."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Iterable
from datetime import date, datetime, timedelta
from typing import TYPE_CHECKING, Any, Self

from interpreter.cultures import CURRENT_NAME, INVARIANT_NAME
from interpreter.dotnet.core import ICOMPARABLE, VALUE_TYPE
from interpreter.dotnet.text.faults import bad_argument, out_of_range
from interpreter.dotnet.time.clocks import LOCAL_CLOCK, MAX_TICKS, UNIX_EPOCH, clamp, utc_now
from interpreter.dotnet.time.spans import DAY, HOUR, MICROSECOND, MINUTE, SECOND
from interpreter.dotnet.types import define_type
from interpreter.lazy import Deferred
from interpreter.values.base import MISSING, Frozen
from interpreter.values.enums import define_enum

if TYPE_CHECKING:
    from interpreter.dotnet.time import date_formats
else:
    date_formats = Deferred("interpreter.dotnet.time.date_formats")

UNSPECIFIED, UTC, LOCAL = range(3)
DATE_TIME_KIND = define_enum("System.DateTimeKind", "Unspecified Utc Local")
DAY_OF_WEEK = define_enum("System.DayOfWeek", "Sunday Monday Tuesday Wednesday Thursday Friday Saturday")
DISPLAY_HINT = define_enum("Microsoft.PowerShell.Commands.DisplayHintType", "Date Time DateTime")


def ticks_of(year: int, month: int, day: int, hour: int = 0, minute: int = 0, second: int = 0) -> int:
    try:
        days = date(year, month, day).toordinal() - 1
    except (ValueError, OverflowError):
        raise out_of_range("Year, Month, and Day parameters describe an un-representable DateTime.") from None
    if not (0 <= hour < 24 and 0 <= minute < 60 and 0 <= second < 60):
        raise out_of_range("Hour, Minute, and Second parameters describe an un-representable DateTime.")
    return days * DAY + (hour * 3600 + minute * 60 + second) * SECOND


class Moment(Frozen):
    """What the two types share: a reading of a wall clock."""

    ticks: int

    @property
    def day(self) -> date:
        return date.fromordinal(self.ticks // DAY + 1)

    @property
    def weekday(self) -> int:
        """From 0 for Sunday."""
        return (self.ticks // DAY + 1) % 7

    @property
    def utc_ticks(self) -> int:
        """A clock that knows no zone is read as UTC."""
        return self.ticks

    @abstractmethod
    def at(self, ticks: int) -> Self:
        """Another reading of the same clock."""

    def timestamp(self) -> float:
        return (self.utc_ticks - UNIX_EPOCH) / SECOND

    def to_python(self) -> datetime:
        """The wall clock, with no zone."""
        return datetime.min + timedelta(microseconds=self.ticks // MICROSECOND)

    def format(self, pattern: str, culture: str = CURRENT_NAME) -> str:
        return date_formats.format_date(self, pattern, culture)

    def to_string(self) -> str:
        return self.format("")

    def invariant_string(self) -> str:
        return self.format("", INVARIANT_NAME)


class DateTime(Moment):
    hides_properties = False
    saved = ("ticks", "kind", "first_pass", "hint")
    may_gain_members = True
    hint: int | None = None
    """The DisplayHint that Get-Date adds."""

    def __init__(self, ticks: int, kind: int = UNSPECIFIED, first_pass: bool = False) -> None:
        self.ticks = ticks
        self.kind = kind
        self.first_pass = first_pass
        """Of a local time in the hour that repeats when clocks go back: whether they have yet to."""

    @classmethod
    def now(cls) -> DateTime:
        return cls.local_at(utc_now())

    @classmethod
    def local_at(cls, utc: int) -> DateTime:
        offset = LOCAL_CLOCK.offset_at(utc)
        wall = utc + offset
        falls_back = LOCAL_CLOCK.offset_at(utc + DAY) < offset
        return cls(clamp(wall), LOCAL, falls_back and LOCAL_CLOCK.offset_of_wall(wall) != offset)

    @classmethod
    def from_timestamp(cls, seconds: float, kind: int = LOCAL) -> DateTime:
        """From Unix time, as a local time or a UTC one."""
        utc = UNIX_EPOCH + (seconds * SECOND if isinstance(seconds, int) else round(seconds * 1e6) * MICROSECOND)
        return cls.local_at(utc) if kind == LOCAL else cls(clamp(utc), kind)

    @classmethod
    def from_python(cls, moment: datetime, kind: int = UNSPECIFIED) -> DateTime:
        """A datetime that has a zone becomes UTC if `kind` says so, and otherwise local."""
        ticks = (moment.replace(tzinfo=None) - datetime.min) // timedelta(microseconds=1) * MICROSECOND
        offset = moment.utcoffset()
        if offset is None:
            return cls(ticks, kind)
        utc = clamp(ticks - int(offset.total_seconds()) * SECOND)
        return cls(utc, UTC) if kind == UTC else cls.local_at(utc)

    @classmethod
    def parse(cls, text: str) -> DateTime:
        from interpreter.dotnet.time.date_parsing import read_date

        return read_date(text).date_time()

    @property
    def offset(self) -> int:
        """From UTC. A time of no kind is taken as local."""
        return 0 if self.kind == UTC else LOCAL_CLOCK.offset_of_wall(self.ticks, self.first_pass)

    @property
    def utc_ticks(self) -> int:
        return clamp(self.ticks - self.offset)

    def at(self, ticks: int) -> Self:
        return type(self)(ticks, self.kind, self.first_pass)

    def to_utc(self) -> DateTime:
        return DateTime(self.utc_ticks, UTC)

    def to_local(self) -> DateTime:
        """A time of no kind is taken as UTC."""
        return self.at(self.ticks) if self.kind == LOCAL else DateTime.local_at(self.ticks)

    def __eq__(self, other: object) -> bool:
        return type(other) is DateTime and self.ticks == other.ticks

    def __hash__(self) -> int:
        return hash(self.ticks)

    def sort_key(self) -> int:
        return self.ticks

    def dynamic_names(self) -> Iterable[str]:
        return () if self.hint is None else ("DisplayHint",)

    def default_properties(self) -> list[str]:
        """DateTime, which PowerShell adds to the type, is listed first and shown last."""
        added, *own = (prop.name for prop in DATE_TIME.instance.properties.values())
        return [*self.dynamic_names(), *own, added]

    def get_dynamic(self, name: str) -> Any:
        return DISPLAY_HINT.of(self.hint) if self.hint is not None and name.lower() == "displayhint" else MISSING


class DateTimeOffset(Moment):
    saved = ("ticks", "offset")
    may_gain_members = True

    def __init__(self, ticks: int, offset: int) -> None:
        if offset % MINUTE:
            raise bad_argument("Offset must be specified in whole minutes.", "offset")
        if abs(offset) > 14 * HOUR:
            raise out_of_range("Offset must be within plus or minus 14 hours.", "offset")
        if not (0 <= ticks - offset <= MAX_TICKS and 0 <= ticks <= MAX_TICKS):
            message = "The UTC time represented when the offset is applied must be between year 0 and 10,000."
            raise out_of_range(message, "offset")
        self.ticks = ticks
        self.offset = offset

    @classmethod
    def of(cls, moment: DateTime) -> DateTimeOffset:
        return cls(moment.ticks, moment.offset)

    @property
    def utc_ticks(self) -> int:
        return self.ticks - self.offset

    def at(self, ticks: int) -> Self:
        return type(self)(ticks, self.offset)

    def to_offset(self, offset: int) -> DateTimeOffset:
        return DateTimeOffset(self.utc_ticks + offset, offset)

    def identity(self) -> int:
        return self.utc_ticks

    def sort_key(self) -> int:
        return self.utc_ticks


DATE_TIME = define_type("System.DateTime", DateTime, base=VALUE_TYPE, interfaces=(ICOMPARABLE,))
DATE_TIME_OFFSET = define_type("System.DateTimeOffset", DateTimeOffset, base=VALUE_TYPE, interfaces=(ICOMPARABLE,))
