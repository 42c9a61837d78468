"""The durations of ISO 8601 (`PT5M`) that Azure and the Task Scheduler speak."""

from __future__ import annotations

import re

from interpreter.dotnet.time.spans import DAY, HOUR, MINUTE, SECOND, TimeSpan

_DURATION = r"(-)?P(?!$)(?:{0}Y)?(?:{0}M)?(?:{0}D)?(?:T(?!$)(?:{0}H)?(?:{0}M)?(?:{0}(?:\.([0-9]+))?S)?)?"


def read_duration(text: str) -> TimeSpan | None:
    """A year counts as 365 days, and a month as 30."""
    found = re.fullmatch(_DURATION.format("([0-9]{1,10})"), text.strip())
    if found is None:
        return None
    sign, *numbers, fraction = found.groups("")
    years, months, days, hours, minutes, seconds = (int(number or 0) for number in numbers)
    days += (years + months // 12) * 365 + months % 12 * 30
    ticks = days * DAY + hours * HOUR + minutes * MINUTE + seconds * SECOND + int(fraction[:7].ljust(7, "0"))
    return TimeSpan(-ticks if sign else ticks)


def write_duration(span: TimeSpan) -> str:
    days, hours, minutes, seconds, fraction = span.parts()
    last = f"{seconds}.{fraction:07}".rstrip("0").rstrip(".") if fraction else seconds
    time = "".join(f"{amount}{unit}" for amount, unit in zip((hours, minutes, last), "HMS", strict=True) if amount)
    if not span.ticks:
        return "PT0S"
    return "-" * (span.ticks < 0) + "P" + (f"{days}D" if days else "") + (time and f"T{time}")
