"""TimeSpan. All times are counted in ticks of 100 nanoseconds."""

from __future__ import annotations

from typing import TYPE_CHECKING

from interpreter.dotnet.core import ICOMPARABLE, VALUE_TYPE
from interpreter.dotnet.text.faults import overflow
from interpreter.dotnet.types import define_type
from interpreter.lazy import Deferred
from interpreter.values.base import Frozen

if TYPE_CHECKING:
    from interpreter.dotnet.time import span_text
else:
    span_text = Deferred("interpreter.dotnet.time.span_text")

MICROSECOND = 10
MILLISECOND = 1000 * MICROSECOND
SECOND = 1000 * MILLISECOND
MINUTE = 60 * SECOND
HOUR = 60 * MINUTE
DAY = 24 * HOUR

TOO_LONG = "TimeSpan overflowed because the duration is too long."


class TimeSpan(Frozen):
    saved = ("ticks",)
    may_gain_members = True

    def __init__(self, ticks: int) -> None:
        if not -(2**63) <= ticks < 2**63:
            raise overflow(TOO_LONG)
        self.ticks = ticks if type(ticks) is int else int(ticks)

    @classmethod
    def from_seconds(cls, seconds: float) -> TimeSpan:
        return cls(round(seconds * SECOND))

    @property
    def total_seconds(self) -> float:
        return self.ticks / SECOND

    def parts(self) -> tuple[int, int, int, int, int]:
        """Days, hours, minutes, seconds and ticks, without the sign."""
        seconds, fraction = divmod(abs(self.ticks), SECOND)
        return seconds // 86400, seconds // 3600 % 24, seconds // 60 % 60, seconds % 60, fraction

    def __eq__(self, other: object) -> bool:
        return type(other) is TimeSpan and self.ticks == other.ticks

    def __hash__(self) -> int:
        return hash(self.ticks)

    def sort_key(self) -> int:
        return self.ticks

    def to_string(self) -> str:
        days, hours, minutes, seconds, fraction = self.parts()
        head = "-" * (self.ticks < 0) + (f"{days}." if days else "")
        return f"{head}{hours:02}:{minutes:02}:{seconds:02}" + (f".{fraction:07}" if fraction else "")

    def format(self, pattern: str) -> str:
        return span_text.format_span(self, pattern)


TIME_SPAN = define_type("System.TimeSpan", TimeSpan, base=VALUE_TYPE, interfaces=(ICOMPARABLE,))
