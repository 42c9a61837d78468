"""When a schedule is due. Occurrences are found on the zone's wall clock, and then placed in real time."""

from __future__ import annotations

import math
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime, time, timedelta
from enum import StrEnum
from functools import cache
from itertools import count
from typing import NamedTuple
from zoneinfo import ZoneInfo

from runtime.errors import Refused

MAX_DAY_INTERVAL = 255
"""SMA's clients read it as a byte."""
MAX_CRON_LENGTH = 512
_YEARS = range(1900, 9999)
"""Scripts write 'never' as a day in 9999."""


class Kind(StrEnum):
    """The values are SMA's names."""

    ONCE = "OneTimeSchedule"
    DAILY = "DailySchedule"
    CRON = "CronSchedule"


class Timing(NamedTuple):
    """Make one with `Timing.of`."""

    kind: Kind
    zone: str
    """An IANA name or a Windows one."""
    local_start: str
    """The start on the zone's clock, in ISO form. It keeps a daily 02:30 even if the first day has no such time."""
    start_at: float
    expires_at: float | None = None
    """An occurrence at this very moment is the last."""
    day_interval: int | None = None
    cron: str | None = None

    @classmethod
    def of(
        cls,
        start: datetime | None = None,
        expiry: datetime | None = None,
        *,
        day_interval: int | None = None,
        cron: str | None = None,
        zone: str | None = None,
    ) -> Timing:
        """Daily with `day_interval`, else one-time or cron. A naive time is the zone's, by default this machine's."""
        if cron is not None and day_interval is not None:
            raise Refused("A schedule has either a day interval or a cron expression, not both.")
        if start is None and cron is None:
            raise Refused("A one-time or daily schedule needs a start time.")
        if day_interval is not None and not 1 <= day_interval <= MAX_DAY_INTERVAL:
            raise Refused(f"A day interval is 1 to {MAX_DAY_INTERVAL}, not {day_interval}.")
        zone = _zone_name(zone)
        rules = zone_rules(zone)
        start = (start or datetime.now(rules)).replace(microsecond=0)
        if start.year not in _YEARS:
            raise Refused(f"A schedule cannot start in the year {start.year}.")
        start_at, expires_at = _moment(start, rules), None
        if expiry is not None and expiry.year < _YEARS.stop:
            expires_at = _moment(expiry.replace(microsecond=0), rules) if expiry.year in _YEARS else -math.inf
            if expires_at < start_at:
                raise Refused(f"The schedule would expire ({expiry:%F %T}) before it starts ({start:%F %T}).")
        local_start = (start.astimezone(rules) if start.tzinfo else start).replace(tzinfo=None).isoformat()
        kind = Kind.CRON if cron is not None else Kind.ONCE if day_interval is None else Kind.DAILY
        return cls(kind, zone, local_start, start_at, expires_at, day_interval, cron if cron is None else _cron(cron))

    @classmethod
    def revised(
        cls,
        old: Timing | None,
        *,
        kind: Kind | None = None,
        start: datetime | time | None = None,
        expiry: datetime | None = None,
        day_interval: int | None = None,
        cron: str | None = None,
        zone: str | None = None,
    ) -> Timing:
        """Like `of`, but what is not given stays as in `old`. A new time of day alone is its next coming."""
        if old and kind in (None, old.kind) and (start, expiry, day_interval, cron, zone) == (None,) * 5:
            return old
        implied = Kind.CRON if cron is not None else Kind.DAILY if day_interval is not None else None
        if kind and implied not in (None, kind):
            raise Refused(f"A {kind} has no {'cron expression' if implied is Kind.CRON else 'day interval'}.")
        kind = kind or implied or (old.kind if old else Kind.ONCE)
        if kind is Kind.DAILY and day_interval is None:
            day_interval = (old and old.day_interval) or 1
        if kind is Kind.CRON and cron is None and (cron := old and old.cron) is None:
            raise Refused(f"A {kind} needs a cron expression.")
        zone = old.zone if old and zone is None else _zone_name(zone)
        if isinstance(start, time):
            now = datetime.now(zone_rules(zone)).replace(tzinfo=None)
            day = now.date() + timedelta(start <= now.time())
            if old and kind is old.kind and (kind is Kind.DAILY or old.wall_start > now):
                day = old.wall_start.date()  # A weekly schedule keeps its day of the week.
            start = datetime.combine(day, start)
        if old and start is None:
            keeps_moment = kind is Kind.CRON or (kind is Kind.ONCE and zone == old.zone)
            start = datetime.fromtimestamp(old.start_at, UTC) if keeps_moment else old.wall_start
        if old and expiry is None and old.expires_at is not None:
            expiry = datetime.fromtimestamp(old.expires_at, UTC)
        return cls.of(start, expiry, day_interval=day_interval, cron=cron, zone=zone)

    @property
    def wall_start(self) -> datetime:
        return datetime.fromisoformat(self.local_start)

    def after(self, moment: float) -> float | None:
        """The first occurrence later than the moment."""
        found: float | None = self.start_at
        if self.kind is Kind.CRON or (self.kind is Kind.DAILY and moment >= self.start_at):
            found = self._recurrence_after(max(math.floor(moment), self.start_at - 1))
        if found is None or found <= moment or (self.expires_at is not None and found > self.expires_at):
            return None
        return found

    def occurrences(self, after: float) -> Iterator[float]:
        moment: float | None = after
        while moment is not None and (moment := self.after(moment)) is not None:
            yield moment

    def latest(self, since: float, until: float) -> float:
        """The last occurrence up to `until`, given that `since` is one. It halves a long outage."""
        low, high = since, until
        while (following := self.after(low)) is not None and following <= until:
            middle = (following + high) / 2
            if (later := self.after(middle)) is not None and later <= until:
                low = later
            else:
                low, high = following, middle
        return low

    def shown(self, moment: float) -> str:
        return f"{datetime.fromtimestamp(moment, zone_rules(self.zone)):%F %T %Z}"

    def describe(self) -> str:
        day, _, clock = self.local_start.removesuffix(":00").partition("T")
        if self.kind is Kind.DAILY:
            return f"{'daily' if self.day_interval == 1 else f'every {self.day_interval} days'} at {clock}"
        return f"once at {day} {clock}" if self.kind is Kind.ONCE else f"cron {self.cron}"

    def _recurrence_after(self, moment: float) -> float | None:
        rules = zone_rules(self.zone)
        # As in Debian's cron, a * in the minute or hour follows the clock, and any other time comes once a day.
        follows_clock = any(field.startswith("*") for field in (self.cron or "").split()[:2])
        wall = datetime.fromtimestamp(moment, rules).replace(tzinfo=None)
        passes = _passes(wall, rules)
        found: list[float] = []
        for each in self._walls_after(wall - timedelta(seconds=passes[-1] - passes[0])):
            moments = _passes(each, rules) if follows_clock else [_moment(each, rules)]
            found += [later for later in moments if later > moment]
            if moments and moments[0] > moment:  # Until then, a later time's first pass may beat a second pass.
                break
        return min(found, default=None)

    def _walls_after(self, wall: datetime) -> Iterator[datetime]:
        with suppress(OverflowError):
            if self.cron is not None:
                from cronsim import CronSim

                yield from CronSim(self.cron, wall)
            else:
                first, step = self.wall_start, timedelta(self.day_interval or 1)
                yield from (first + step * number for number in count(max((wall - first) // step + 1, 1)))


@cache
def zone_rules(name: str) -> ZoneInfo:
    from tzlocal.windows_tz import win_tz

    try:
        return ZoneInfo(win_tz.get(name, name))
    except (LookupError, ValueError, OSError):
        raise Refused(f"This machine does not know the time zone '{name}'. Upgrade its tzdata package.") from None


def _zone_name(given: str | None) -> str:
    """Never 'the local zone', which could be another on each worker."""
    from interpreter.dotnet.time.zones import LOCAL_ZONE, find_zone
    from interpreter.errors import PSError

    name = LOCAL_ZONE.id if given is None else given
    with suppress(PSError):
        if name.lower() != "localtime":
            return find_zone(name.strip()).name
    problem = "This machine's time zone has no name" if given is None else f"There is no time zone named '{name}'"
    raise Refused(f"{problem}. Give one such as Europe/Berlin, 'W. Europe Standard Time' or UTC.")


def _cron(text: str) -> str:
    from cronsim import CronSim, CronSimError

    if len(text) > MAX_CRON_LENGTH:
        raise Refused(f"A cron expression has {MAX_CRON_LENGTH} characters at most.")
    fields = text.split()
    try:
        if len(fields) != 5:  # Other programs disagree about what a sixth means.
            raise CronSimError(f"It has {len(fields)} fields")
        next(CronSim(" ".join(fields), datetime(2000, 1, 1)))
    except (CronSimError, StopIteration, ValueError, TypeError, AssertionError) as error:
        problem = error if isinstance(error, CronSimError) else "No day fits it"
        raise Refused(
            f"'{text}' is not a usable cron expression. {problem}. "
            "Write minute, hour, day of month, month and day of week, as in '30 2 * * MON-FRI'."
        ) from None
    return " ".join(fields)


def _passes(wall: datetime, rules: ZoneInfo) -> list[float]:
    """The moments at which the zone's clocks show this: none in a gap, and two when they go back."""
    first, second = (wall.replace(tzinfo=rules, fold=fold).timestamp() for fold in (0, 1))
    return [] if first > second else sorted({first, second})


def _moment(given: datetime, rules: ZoneInfo) -> float:
    """A time that comes twice counts the first time, and one that is skipped comes when the gap ends."""
    if given.tzinfo is not None:
        return given.timestamp()
    while not (passes := _passes(given, rules)):
        given = given.replace(second=0) + timedelta(minutes=1)
    return passes[0]
