"""The geometry of the portal's drawings, in percentages, for SVG that needs no script and no inline style."""

from __future__ import annotations

import time
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import count
from typing import NamedTuple

from runtime.overview import Slice
from smaflow.web.portal.wording import clock, tone

LEGEND = {"good": "Completed", "idle": "Waiting or stopped", "busy": "Running", "warn": "Suspended", "bad": "Failed"}
"""From the bottom of a column to its top."""
_THINNEST = 1.2
"""So that one failure shows among thousands of jobs."""


class Scale(NamedTuple):
    span: str
    seconds: int
    slices: int
    label_every: int
    label: str


SCALES = {
    "Small": Scale("3 hours", 300, 36, 6, "%H:%M"),
    "Medium": Scale("24 hours", 3_600, 24, 3, "%H:%M"),
    "Large": Scale("7 days", 6 * 3_600, 28, 4, "%a %d"),
    "ExtraLarge": Scale("30 days", 86_400, 30, 5, "%b %d"),
}
"""By the value of ChartTimeSliceSampleSize."""


class Piece(NamedTuple):
    tone: str
    start: float
    size: float
    title: str = ""


class Column(NamedTuple):
    before: int
    title: str
    label: str
    pieces: list[Piece]
    """Measured from the top."""


class Chart(NamedTuple):
    top: int
    columns: list[Column]


def slice_times(scale: Scale, now: float) -> list[float]:
    """On round local times. The last slice holds `now`."""
    start = now - (now + time.localtime(now).tm_gmtoff) % scale.seconds
    return [round(start) + step * scale.seconds for step in range(1 - scale.slices, 2)]


def chart(scale: Scale, slices: Sequence[Slice]) -> Chart:
    most = max(each.counts.total() for each in slices)
    top = next(top for power in count() for step in (2, 4, 6, 8, 10) if (top := step * 10**power) >= most)
    return Chart(top, [_column(scale, each, top) for each in slices])


def _column(scale: Scale, part: Slice, top: int) -> Column:
    by_tone: Counter[str] = Counter()
    for state, jobs in part.counts.items():
        by_tone[tone(state)] += jobs
    pieces, level = [], 100.0
    for name in LEGEND:
        if by_tone[name]:
            size = max(by_tone[name] * 100 / top, _THINNEST)
            level -= size
            pieces.append(Piece(name, round(level, 2), round(size, 2)))
    told = ", ".join(f"{jobs:,} {state.lower()}" for state, jobs in part.counts.most_common())
    place = (part.start + time.localtime(part.end).tm_gmtoff) // scale.seconds
    label = "" if place % scale.label_every else clock(part.start, scale.label)
    return Column(part.before, f"From {clock(part.start, '%b %d, %H:%M')}: {told}", label, pieces)


def bar(parts: Iterable[tuple[str, float, str]]) -> list[Piece]:
    """Each part is a state, its weight and its title."""
    parts = [part for part in parts if part[1] > 0]
    total = sum(weight for _, weight, _ in parts)
    weights = [max(weight, total * _THINNEST / 100) for _, weight, _ in parts]
    pieces, start, unit = [], 0.0, 100 / (sum(weights) or 1)
    for (state, _, title), weight in zip(parts, weights, strict=True):
        pieces.append(Piece(tone(state), round(start, 2), round(weight * unit, 2), title))
        start += weight * unit
    return pieces
