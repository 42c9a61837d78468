"""Dates as JSON and XML spell them."""

from __future__ import annotations

import re
from collections.abc import Callable
from datetime import datetime
from functools import cache
from typing import Any

from interpreter.dotnet.time.clocks import MAX_TICKS, UNIX_EPOCH, clamp
from interpreter.dotnet.time.dates import LOCAL, UNSPECIFIED, UTC, DateTime, DateTimeOffset
from interpreter.dotnet.time.spans import HOUR, MICROSECOND, MILLISECOND, MINUTE, SECOND

_ISO = re.compile(r"(\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d)(?:\.(\d{1,7}))?(?:(Z)|([-+]\d\d)(?::?(\d\d))?)?", re.A)
_MILLISECONDS = re.compile(r"/Date\((-?\d{1,15})(?:([-+]\d\d)(\d\d))?\)/", re.A)
_TICK = datetime.resolution


def _fraction(digits: str | None) -> int:
    return int(digits.ljust(7, "0")) if digits else 0


def _offset(hours: str, minutes: str | None) -> int:
    return int(hours) * HOUR + int(hours[0] + (minutes or "0")) * MINUTE


def read_iso(text: str) -> DateTime | DateTimeOffset | None:
    """A DateTimeOffset if the text gives an offset."""
    found = _ISO.fullmatch(text)
    if found is None:
        return None
    try:
        ticks = (datetime.fromisoformat(found[1]) - datetime.min) // _TICK * MICROSECOND + _fraction(found[2])
    except ValueError:
        return None
    if found[4]:
        return _with_offset(ticks, _offset(found[4], found[5]))
    return DateTime(ticks, UTC if found[3] else UNSPECIFIED)


def _with_offset(ticks: int, offset: int) -> DateTimeOffset | None:
    if abs(offset) > 14 * HOUR:
        return None
    return DateTimeOffset(ticks, offset) if 0 <= ticks - offset <= MAX_TICKS else DateTimeOffset(clamp(ticks), 0)


def _read_milliseconds(text: str) -> DateTime | DateTimeOffset | None:
    found = _MILLISECONDS.fullmatch(text)
    if found is None or not 0 <= (utc := UNIX_EPOCH + int(found[1]) * MILLISECOND) <= MAX_TICKS:
        return None
    if not found[2]:
        return DateTime(utc, UTC)
    offset = _offset(found[2], found[3])
    return _with_offset(clamp(utc + offset), offset)


def as_date_time(moment: DateTime | DateTimeOffset) -> DateTime:
    return moment if isinstance(moment, DateTime) else DateTime.local_at(moment.utc_ticks)


def _as_kind(moment: DateTime | DateTimeOffset, kind: str) -> DateTime | DateTimeOffset:
    if kind == "Offset":
        return moment if isinstance(moment, DateTimeOffset) else DateTimeOffset.of(moment)
    date = as_date_time(moment)
    if kind == "Default":
        return date
    if date.kind == UNSPECIFIED:
        return DateTime(date.ticks, UTC if kind == "Utc" else LOCAL)
    return date.to_utc() if kind == "Utc" else date.to_local()


@cache
def json_date_reader(kind: str, milliseconds_only: bool) -> Callable[[str], Any]:
    """A function that turns a string into a date of that -DateKind if it spells one."""
    reads_iso = not milliseconds_only or kind != "Default"

    def read(text: str) -> Any:
        if reads_iso and text[10:11] == "T":
            moment = read_iso(text)
        elif text[:1] == "/":
            moment = _read_milliseconds(text)
        else:
            return text
        if moment is None:
            return text
        return _as_kind(moment, "Utc" if not reads_iso else kind)

    return read


def iso_text(moment: DateTime | DateTimeOffset) -> str:
    text = moment.to_python().isoformat(timespec="seconds") + f".{moment.ticks % SECOND:07}".rstrip("0").rstrip(".")
    if isinstance(moment, DateTime) and moment.kind != LOCAL:
        return text + "Z" * (moment.kind == UTC)
    hours, minutes = divmod(abs(moment.offset) // MINUTE, 60)
    return f"{text}{'-' if moment.offset < 0 else '+'}{hours:02}:{minutes:02}"


def milliseconds_text(moment: DateTime | DateTimeOffset) -> str:
    return f"\\/Date({(moment.utc_ticks - UNIX_EPOCH) // MILLISECOND})\\/"
