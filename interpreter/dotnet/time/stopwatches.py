"""Stopwatch."""

from __future__ import annotations

import time
from typing import Any

from interpreter.dotnet.time.clocks import utc_now
from interpreter.dotnet.time.spans import MILLISECOND, SECOND, TimeSpan
from interpreter.dotnet.types import define_type
from interpreter.values.base import Tracked
from interpreter.values.scalars import Int64


def steady_ticks() -> int:
    return time.perf_counter_ns() // 100


class Stopwatch(Tracked):
    """One that is running goes on through a suspension, as a timeout should, by the wall clock."""

    saved = ("counted", "started_utc")

    def __init__(self) -> None:
        self.counted = 0
        self.started_utc: int | None = None
        self.started = 0

    def load(self, state: Any) -> None:
        super().load(state)
        self.started = steady_ticks() - max(utc_now() - (self.started_utc or 0), 0)

    @property
    def ticks(self) -> int:
        return self.counted if self.started_utc is None else self.counted + steady_ticks() - self.started

    def start(self) -> None:
        if self.started_utc is None:
            self.started_utc, self.started = utc_now(), steady_ticks()
            self.touch()

    def stop(self) -> None:
        self.counted, self.started_utc = self.ticks, None
        self.touch()

    def reset(self) -> None:
        self.counted, self.started_utc = 0, None
        self.touch()

    def restart(self) -> None:
        self.reset()
        self.start()

    def to_string(self) -> str:
        return TimeSpan(self.ticks).to_string()


STOPWATCH = define_type("System.Diagnostics.Stopwatch", Stopwatch)
STOPWATCH.constructor(lambda _: Stopwatch())
STOPWATCH.constant("Frequency", Int64(SECOND))
STOPWATCH.constant("IsHighResolution", True)
STOPWATCH.method("GetTimestamp", static=True)(lambda: Int64(steady_ticks()))
STOPWATCH.prop("IsRunning")(lambda watch: watch.started_utc is not None)
STOPWATCH.prop("Elapsed")(lambda watch: TimeSpan(watch.ticks))
STOPWATCH.prop("ElapsedMilliseconds")(lambda watch: Int64(watch.ticks // MILLISECOND))
STOPWATCH.prop("ElapsedTicks")(lambda watch: Int64(watch.ticks))
for _step in (Stopwatch.start, Stopwatch.stop, Stopwatch.reset, Stopwatch.restart):
    STOPWATCH.method(_step.__name__.title())(_step)


@STOPWATCH.method("StartNew", static=True)
def start_new() -> Stopwatch:
    watch = Stopwatch()
    watch.start()
    return watch


@STOPWATCH.method("GetElapsedTime", static=True)
def elapsed_time(start: Int64, end: Int64 | None = None) -> TimeSpan:
    return TimeSpan((steady_ticks() if end is None else end) - start)
