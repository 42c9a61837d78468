"""The members of TimeSpan."""

from __future__ import annotations

from math import isfinite, isnan
from typing import Any

from interpreter.cultures import facts_of
from interpreter.dotnet.text.cultures import culture_name
from interpreter.dotnet.text.faults import bad_argument, declare_parsing, overflow, try_into
from interpreter.dotnet.text.ordering import declare_ordering
from interpreter.dotnet.time.span_text import parse_exact_span, parse_span
from interpreter.dotnet.time.spans import (
    DAY,
    HOUR,
    MICROSECOND,
    MILLISECOND,
    MINUTE,
    SECOND,
    TIME_SPAN,
    TOO_LONG,
    TimeSpan,
)
from interpreter.dotnet.types import NetType
from interpreter.formatting.views import ListView, TableView, add_views
from interpreter.values.objects import Reference
from interpreter.values.scalars import Int64

UNITS = {
    "Day": DAY,
    "Hour": HOUR,
    "Minute": MINUTE,
    "Second": SECOND,
    "Millisecond": MILLISECOND,
    "Microsecond": MICROSECOND,
}
ZERO = TimeSpan(0)


def _whole(ticks: float) -> int:
    if isnan(ticks):
        raise bad_argument("TimeSpan does not accept floating point Not-a-Number values.")
    if not isfinite(ticks):
        raise overflow(TOO_LONG)
    return int(ticks)


def _declare_part(name: str, unit: int, within: int) -> None:
    TIME_SPAN.prop(name)(lambda span: abs(span.ticks) % within // unit * (-1 if span.ticks < 0 else 1))


def _declare_unit(name: str, unit: int) -> None:
    smaller = [size for size in UNITS.values() if size < unit]
    TIME_SPAN.constant(f"TicksPer{name}", Int64(unit))
    for part, size in UNITS.items():
        if size < unit:
            TIME_SPAN.constant(f"{part}sPer{name}", unit // size if part == "Hour" else Int64(unit // size))

    @TIME_SPAN.method(f"From{name}s", static=True)
    def from_amount(amount: float) -> TimeSpan:
        return TimeSpan(_whole(amount * unit))

    @TIME_SPAN.method(f"From{name}s", static=True)
    def from_parts(amount: Int64, second: Int64, *more: Int64) -> TimeSpan:
        if len(more) >= len(smaller):
            raise bad_argument(f"From{name}s takes at most {len(smaller) + 1} numbers.")
        return TimeSpan(amount * unit + sum(part * size for part, size in zip((second, *more), smaller)))


TIME_SPAN.prop("Ticks")(lambda span: Int64(span.ticks))
_declare_part("Days", DAY, 2**64)
_declare_part("Hours", HOUR, DAY)
_declare_part("Milliseconds", MILLISECOND, SECOND)
_declare_part("Microseconds", MICROSECOND, MILLISECOND)
TIME_SPAN.prop("Nanoseconds")(lambda span: abs(span.ticks) % MICROSECOND * (-100 if span.ticks < 0 else 100))
_declare_part("Minutes", MINUTE, HOUR)
_declare_part("Seconds", SECOND, MINUTE)
for _name in ("Day", "Hour", "Millisecond", "Microsecond", "Nanosecond", "Minute", "Second"):
    _unit = UNITS.get(_name, 0)
    TIME_SPAN.prop(f"Total{_name}s")(lambda span, unit=_unit: span.ticks / unit if unit else span.ticks * 100.0)
for _name, _unit in UNITS.items():
    _declare_unit(_name, _unit)

TIME_SPAN.constant("NanosecondsPerTick", Int64(100))
TIME_SPAN.constant("Zero", ZERO)
TIME_SPAN.constant("MinValue", TimeSpan(-(2**63)))
TIME_SPAN.constant("MaxValue", TimeSpan(2**63 - 1))
TIME_SPAN.method("Duration")(lambda span: TimeSpan(abs(span.ticks)))
declare_ordering(TIME_SPAN)
declare_parsing(TIME_SPAN, parse_span, ZERO)

_SHOWN = ("Days", "Hours", "Minutes", "Seconds", "Milliseconds")
add_views(TIME_SPAN, ListView(*_SHOWN, "Ticks", *(f"Total{name}" for name in _SHOWN)), TableView(*_SHOWN))


@TIME_SPAN.method("FromTicks", static=True)
def from_ticks(ticks: Int64) -> TimeSpan:
    return TimeSpan(ticks)


@TIME_SPAN.constructor
def new(_: NetType, ticks: Int64 | None = None) -> TimeSpan:
    return TimeSpan(ticks or 0)


@TIME_SPAN.constructor
def new_time(_: NetType, hours: int, minutes: int, seconds: int) -> TimeSpan:
    return TimeSpan(hours * HOUR + minutes * MINUTE + seconds * SECOND)


@TIME_SPAN.constructor
def new_with_days(
    _: NetType, days: int, hours: int, minutes: int, seconds: int, milliseconds: int = 0, microseconds: int = 0
) -> TimeSpan:
    parts = (days, hours, minutes, seconds, milliseconds, microseconds)
    return TimeSpan(sum(part * unit for part, unit in zip(parts, UNITS.values(), strict=True)))


@TIME_SPAN.method("Add")
@TIME_SPAN.method("op_Addition", static=True)
def add(left: TimeSpan, right: TimeSpan) -> TimeSpan:
    return TimeSpan(left.ticks + right.ticks)


@TIME_SPAN.method("Subtract")
@TIME_SPAN.method("op_Subtraction", static=True)
def subtract(left: TimeSpan, right: TimeSpan) -> TimeSpan:
    return TimeSpan(left.ticks - right.ticks)


@TIME_SPAN.method("Negate")
@TIME_SPAN.method("op_UnaryNegation", static=True)
def negate(span: TimeSpan) -> TimeSpan:
    return TimeSpan(-span.ticks)


@TIME_SPAN.method("Multiply")
@TIME_SPAN.method("op_Multiply", static=True)
def multiply(span: TimeSpan, factor: float) -> TimeSpan:
    return TimeSpan(_whole(round(span.ticks * factor, 0)))


@TIME_SPAN.method("op_Multiply", static=True)
def multiply_number(factor: float, span: TimeSpan) -> TimeSpan:
    return multiply(span, factor)


@TIME_SPAN.method("Divide")
@TIME_SPAN.method("op_Division", static=True)
def divide(span: TimeSpan, divisor: float) -> TimeSpan:
    if not divisor:
        raise overflow(TOO_LONG)
    return TimeSpan(_whole(round(span.ticks / divisor, 0)))


@TIME_SPAN.method("Divide")
@TIME_SPAN.method("op_Division", static=True)
def ratio(span: TimeSpan, divisor: TimeSpan) -> float:
    return span.ticks / divisor.ticks if divisor.ticks else span.ticks * float("inf")


@TIME_SPAN.method("ToString")
def to_string(span: TimeSpan, pattern: str = "", provider: Any = None) -> str:
    text = span.format(pattern)
    if provider is None or pattern not in ("g", "G"):
        return text
    return text.replace(".", facts_of(culture_name(provider))["Numbers"]["NumberDecimalSeparator"])


@TIME_SPAN.method("Parse", static=True)
def parse_in_culture(text: str, provider: Any) -> TimeSpan:
    return parse_span(text)


@TIME_SPAN.method("TryParse", static=True)
def try_parse_in_culture(text: str, provider: Any, result: Reference) -> bool:
    return try_into(result, lambda: parse_span(text), ZERO)


@TIME_SPAN.method("ParseExact", static=True)
def parse_exact(text: str, patterns: list[str], provider: Any) -> TimeSpan:
    return parse_exact_span(text, patterns or [])


@TIME_SPAN.method("TryParseExact", static=True)
def try_parse_exact(text: str, patterns: list[str], provider: Any, result: Reference) -> bool:
    return try_into(result, lambda: parse_exact(text, patterns, provider), ZERO)
