"""Where to draw each runbook of the call graph: callers to the left of their children, related ones together."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from statistics import fmean
from typing import NamedTuple

from smaflow.porting.model import Kind, Report, Status

BOX_HEIGHT = 24
_ROW = 30
_GAP = 70
_MARGIN = 4
_LETTER = 7.3
"""Of the page's fixed-width font."""
_LONGEST_NAME = 44


class Box(NamedTuple):
    path: str
    label: str
    x: float
    y: float
    width: float


class Arrow(NamedTuple):
    caller: Box
    callee: Box

    @property
    def curve(self) -> str:
        x1, y1 = self.caller.x + self.caller.width, self.caller.y + BOX_HEIGHT / 2
        x2, y2 = self.callee.x, self.callee.y + BOX_HEIGHT / 2
        bend = _GAP / 2 if x2 > x1 else _GAP
        return f"M{x1:g} {y1:g}C{x1 + bend:g} {y1:g} {x2 - bend:g} {y2:g} {x2:g} {y2:g}"


class Drawing(NamedTuple):
    boxes: list[Box]
    arrows: list[Arrow]
    width: float
    height: float


def drawings(reports: Sequence[Report]) -> list[Drawing]:
    """One for each group of runbooks that call each other, the largest first."""
    names = {child.path: child.name for report in reports for child in report.children}
    names |= {report.path: report.name for report in reports}
    calls: dict[str, list[str]] = {path: [] for path in names}
    for report in reports:
        calls[report.path] += (child.path for child in report.children)
        for need in report.needs:
            if (need.kind, need.status, need.position.file) == (Kind.RUNBOOK, Status.MISSING, report.path):
                absent = f"{report.path}?{need.name}"
                names[absent], calls[absent] = need.name, []
                calls[report.path].append(absent)
    callers: defaultdict[str, list[str]] = defaultdict(list)
    for caller, callees in calls.items():
        for callee in callees:
            callers[callee].append(caller)
    groups = sorted(_groups(calls, callers), key=len, reverse=True)
    return [_draw(_layers(group, calls, callers), calls, callers, names) for group in groups if len(group) > 1]


def _groups(calls: dict[str, list[str]], callers: dict[str, list[str]]) -> Iterator[list[str]]:
    seen: set[str] = set()
    for first in calls:
        if first not in seen:
            group = [first]
            seen.add(first)
            for path in group:
                fresh = [other for other in dict.fromkeys((*calls[path], *callers[path])) if other not in seen]
                seen.update(fresh)
                group += fresh
            yield group


def _layers(group: list[str], calls: dict[str, list[str]], callers: dict[str, list[str]]) -> list[list[str]]:
    """Each runbook comes one layer after its last caller. A circle of calls is cut at any of its members."""
    waiting = {path: len(callers[path]) for path in group}
    layers, unplaced = [], iter(group)
    layer = [path for path in group if not waiting[path]]
    while waiting:
        layer = layer or [next(path for path in unplaced if path in waiting)]
        layers.append(layer)
        for path in layer:
            del waiting[path]
        callees = [callee for path in layer for callee in calls[path] if callee in waiting]
        for callee in callees:
            waiting[callee] -= 1
        layer = [callee for callee in dict.fromkeys(callees) if not waiting[callee]]
    return layers


def _draw(
    layers: list[list[str]], calls: dict[str, list[str]], callers: dict[str, list[str]], names: dict[str, str]
) -> Drawing:
    boxes: dict[str, Box] = {}
    x: float = _MARGIN
    rows = max(map(len, layers))
    second = set(layers[1])
    layers[0].sort(key=lambda path: second.isdisjoint(calls[path]))  # Longer arrows then pass below the second layer.
    for layer in layers:
        labels = {path: _cut(names[path]) for path in layer}
        width = round(max(map(len, labels.values())) * _LETTER) + 22
        wanted = {path: fmean([boxes[c].y for c in callers[path] if c in boxes] or [0]) for path in layer}
        y: float = _MARGIN
        for place, path in enumerate(sorted(layer, key=wanted.__getitem__)):
            lowest = _MARGIN + (rows - len(layer) + place) * _ROW  # that leaves room for the rest
            y = round(max(y, min(wanted[path], lowest)))
            boxes[path] = Box(path, labels[path], x, y, width)
            y += _ROW
        x += width + _GAP
    arrows = [Arrow(box, boxes[callee]) for path, box in boxes.items() for callee in calls[path]]
    is_circular = any(arrow.callee.x <= arrow.caller.x for arrow in arrows)
    return Drawing(
        list(boxes.values()), arrows, x - (_GAP / 2 if is_circular else _GAP - _MARGIN), rows * _ROW + _MARGIN
    )


def _cut(name: str) -> str:
    return name if len(name) <= _LONGEST_NAME else name[: _LONGEST_NAME - 1] + "…"
