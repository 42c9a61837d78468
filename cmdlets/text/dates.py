"""Dates and spans of time."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Annotated, Any

from interpreter.commands.declaring import Call, Param, Sink, cmdlet
from interpreter.conversion import to_str
from interpreter.dotnet.time.clocks import UNIX_EPOCH
from interpreter.dotnet.time.dates import DISPLAY_HINT, DateTime
from interpreter.dotnet.time.moments import PARTS, shift, shift_months
from interpreter.dotnet.time.spans import DAY, HOUR, MILLISECOND, MINUTE, SECOND, TimeSpan
from interpreter.dotnet.time.stopwatches import steady_ticks
from interpreter.scriptblock import ScriptBlock
from interpreter.values.enums import EnumValue
from interpreter.values.scalars import Int64

_FILE_FORMATS = {
    "filedate": "yyyyMMdd",
    "filedateuniversal": "yyyyMMddZ",
    "filedatetime": "yyyyMMddTHHmmssffff",
    "filedatetimeuniversal": "yyyyMMddTHHmmssffffZ",
}
_UNIX_PATTERNS = {
    "a": "ddd",
    "A": "dddd",
    "b": "MMM",
    "B": "MMMM",
    "h": "MMM",
    "d": "dd",
    "m": "MM",
    "y": "yy",
    "Y": "yyyy",
    "H": "HH",
    "I": "hh",
    "M": "mm",
    "S": "ss",
    "p": "tt",
    "Z": "zz",
    "n": "'\n'",
    "t": "'\t'",
    "D": "MM/dd/yy",
    "x": "MM/dd/yy",
    "F": "yyyy-MM-dd",
    "c": "ddd dd MMM yyyy HH:mm:ss",
    "r": "hh:mm:ss tt",
    "R": "HH:mm",
    "T": "HH:mm:ss",
    "X": "HH:mm:ss",
}
_UNIX_NUMBERS: dict[str, Callable[[DateTime], object]] = {
    "C": lambda moment: moment.day.year // 100,
    "e": lambda moment: f"{moment.day.day:2}",
    "g": lambda moment: f"{moment.day.isocalendar().year % 100:02}",
    "G": lambda moment: f"{moment.day.isocalendar().year:04}",
    "j": lambda moment: f"{PARTS['DayOfYear'](moment):03}",
    "k": lambda moment: f"{PARTS['Hour'](moment):2}",
    "l": lambda moment: f"{moment.format('%h'):>2}",
    "s": lambda moment: (moment.utc_ticks - UNIX_EPOCH + SECOND // 2) // SECOND,
    "u": lambda moment: moment.weekday or 7,
    "U": lambda moment: PARTS["DayOfYear"](moment) // 7,
    "V": lambda moment: f"{moment.day.isocalendar().week:02}",
    "w": lambda moment: moment.weekday,
    "W": lambda moment: PARTS["DayOfYear"](moment) // 7,
}
_LEGACY_UNIX_NUMBERS = _UNIX_NUMBERS | {
    "g": lambda moment: moment.format("yy"),
    "G": lambda moment: moment.format("yyyy"),
    "s": lambda moment: to_str((moment.ticks - UNIX_EPOCH) / SECOND),
    "V": lambda moment: PARTS["DayOfYear"](moment) // 7 + 1,
}


def _unix_format(moment: DateTime, pattern: str, legacy: bool) -> str:
    numbers = _LEGACY_UNIX_NUMBERS if legacy else _UNIX_NUMBERS

    def field(found: re.Match[str]) -> str:
        letter = found[1]
        if letter in _UNIX_PATTERNS:
            return moment.format(_UNIX_PATTERNS[letter])
        return str(numbers[letter](moment)) if letter in numbers else letter

    return re.sub("%(.)", field, pattern.removeprefix("+"))


@cmdlet("Get-Date", default_set="DateAndFormat")
def get_date(
    call: Call,
    *,
    date: Annotated[
        DateTime | None,
        Param(position=0, sets="DateAndFormat DateAndUFormat", pipeline=True, by_name=True, aliases="LastWriteTime"),
    ] = None,
    unix_time_seconds: Annotated[
        Int64 | None,
        Param(
            mandatory=True, sets="UnixAndFormat UnixAndUFormat", aliases="UnixTime", limits=(-62135596800, 253402300799)
        ),
    ] = None,
    year: Annotated[int | None, Param(limits=(1, 9999))] = None,
    month: Annotated[int | None, Param(limits=(1, 12))] = None,
    day: Annotated[int | None, Param(limits=(1, 31))] = None,
    hour: Annotated[int | None, Param(limits=(0, 23))] = None,
    minute: Annotated[int | None, Param(limits=(0, 59))] = None,
    second: Annotated[int | None, Param(limits=(0, 59))] = None,
    millisecond: Annotated[int | None, Param(limits=(0, 999))] = None,
    display_hint: Annotated[EnumValue | None, DISPLAY_HINT] = None,
    u_format: Annotated[str | None, Param(mandatory=True, sets="DateAndUFormat UnixAndUFormat")] = None,
    format: Annotated[str | None, Param(sets="DateAndFormat UnixAndFormat")] = None,
    as_utc: Annotated[bool, Param(name="AsUTC")] = False,
) -> DateTime | str:
    """Gets the present date and time, or another, with any of its parts changed."""
    moment = date or (DateTime.now() if unix_time_seconds is None else DateTime.from_timestamp(unix_time_seconds))
    # Each part is reached by adding to the date, so that the 31st of a short month runs into the next.
    if year is not None:
        moment = shift_months(moment, (year - moment.day.year) * 12)
    if month is not None:
        moment = shift_months(moment, month - moment.day.month)
    for name, wanted, unit in (
        ("Day", day, DAY),
        ("Hour", hour, HOUR),
        ("Minute", minute, MINUTE),
        ("Second", second, SECOND),
    ):
        if wanted is not None:
            moment = shift(moment, (wanted - PARTS[name](moment)) * unit)
    if millisecond is not None:
        moment = shift(moment, millisecond * MILLISECOND - moment.ticks % SECOND)
    if as_utc or (format and format.lower() in _FILE_FORMATS and format.lower().endswith("universal")):
        moment = moment.to_utc()
    if u_format is not None:
        return _unix_format(moment, u_format, call.dialect.local_unix_time)
    if format is not None:
        return moment.format(_FILE_FORMATS.get(format.lower(), format))
    shown = moment.at(moment.ticks)
    shown.hint = (display_hint or DISPLAY_HINT["DateTime"]).number
    return shown


_Amount = Annotated[int, Param(sets="Time")]


@cmdlet("New-TimeSpan", default_set="Date")
def new_time_span(
    call: Call,
    *,
    start: Annotated[
        DateTime | None, Param(position=0, sets="Date", pipeline=True, by_name=True, aliases="LastWriteTime")
    ] = None,
    end: Annotated[DateTime | None, Param(position=1, sets="Date", by_name=True)] = None,
    days: _Amount = 0,
    hours: _Amount = 0,
    minutes: _Amount = 0,
    seconds: _Amount = 0,
    milliseconds: _Amount = 0,
) -> TimeSpan:
    """Makes a span of time from its parts, or from two dates. A date that is left out is now."""
    if start is None and end is None:
        return TimeSpan(days * DAY + hours * HOUR + minutes * MINUTE + seconds * SECOND + milliseconds * MILLISECOND)
    return TimeSpan((end or DateTime.now()).ticks - (start or DateTime.now()).ticks)


def _discard(_: Any) -> None:
    pass


@cmdlet("Measure-Command", input=Param(name="InputObject"))
def measure_command(call: Call, *, expression: Annotated[ScriptBlock, Param(position=0)]) -> Sink:
    """Runs a script block, once for each piped object, and tells how long that took."""
    run = expression.each(call.session, call.block_scope)
    ticks = 0

    def process(item: Any) -> None:
        nonlocal ticks
        started = steady_ticks()
        run(item, _discard)
        ticks += steady_ticks() - started

    def end() -> None:
        if not call.piped and "inputobject" not in call.bound:
            process(None)
        call.emit(TimeSpan(ticks))

    return Sink(process, end)
