"""From UTC to a zone's wall clock and back. Moments are ticks since the start of the year 1."""

from __future__ import annotations

import time

from interpreter.dotnet.time.spans import DAY, MINUTE, SECOND

UNIX_EPOCH = 719_162 * DAY
MAX_TICKS = 3_652_059 * DAY - 1


def utc_now() -> int:
    return UNIX_EPOCH + time.time_ns() // 100


def clamp(ticks: int) -> int:
    return 0 if ticks < 0 else MAX_TICKS if ticks > MAX_TICKS else ticks


class Clock:
    """This machine's, which follows TZ. A subclass is another zone's."""

    def offset_seconds(self, unix_time: int) -> int:
        try:
            return time.localtime(unix_time).tm_gmtoff
        except (OSError, OverflowError):  # Windows has no rules before 1970 or after 3000.
            return -time.timezone

    def offset_at(self, utc: int) -> int:
        """In whole minutes, as .NET keeps them."""
        return int(self.offset_seconds((utc - UNIX_EPOCH) // SECOND) / 60) * MINUTE

    def readings(self, wall: int) -> list[int]:
        """The offsets under which the clock shows this time, least first: none in a gap, two in a repeated hour."""
        before, after = self.offset_at(wall - DAY), self.offset_at(wall + DAY)
        if before == after:
            return [before]
        return [offset for offset in sorted((before, after)) if self.offset_at(wall - offset) == offset]

    def offset_of_wall(self, wall: int, first_pass: bool = False) -> int:
        """A time that is repeated or skipped counts as standard time, unless it is known to be the first of two."""
        readings = self.readings(wall)
        return readings[-first_pass] if readings else self.offset_at(wall - DAY)

    def standard_offset(self, utc: int) -> int:
        """Daylight time is what lies above both the winter before and the one after, unlike a lasting change."""
        return max(min(self.offset_at(utc + way * n * 90 * DAY) for n in range(4)) for way in (-1, 1))

    def is_daylight(self, utc: int) -> bool:
        return self.offset_at(utc) > self.standard_offset(utc)


LOCAL_CLOCK = Clock()
