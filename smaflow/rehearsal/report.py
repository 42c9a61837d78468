"""A rehearsal's report, for people and for programs."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from typing import Any

from grammar.source import Position
from smaflow.cli.terminal import one_line
from smaflow.rehearsal.findings import Change, Repeat
from smaflow.rehearsal.rehearsing import Report, Verdict

_WIDEST = 160
_GAP = (
    "Only a crash between the action and its own checkpoint does this, and no checkpoint can close that gap.",
    "If it matters, have the runbook check first whether the work is done.",
)


def advice(repeat: Repeat) -> str:
    site = repeat.action.site
    end = site.activity_end
    if repeat.is_unavoidable:
        return " ".join(_GAP)
    if end is None:
        return "No checkpoint can follow it there. Call it from a workflow's own statement, and put one after that."
    line = f"line {end.line}" if end.file == site.position.file else _where(end)
    if repeat.needs_splitting:
        return (
            f"The activity that ends at {line} can hold no checkpoint. Split it after this step, and put one between."
        )
    return f"Put Checkpoint-Workflow after {line}."


def lines(report: Report, name: str) -> Iterator[str]:
    sampled = f", a sample of {report.crash_points:,}" if 0 < report.crashes < report.crash_points else ""
    yield f"{name}: {_count(report.effects, 'outside effect')}, {_count(report.crashes, 'crash', 'es')}{sampled}."
    avoidable = [repeat for repeat in report.repeats if not repeat.is_unavoidable]
    yield from _section("Ran twice", [line for each in avoidable for line in (_repeat(each), f"    {advice(each)}")])
    yield from _section("The result changed", [_change(each) for each in report.changes if not each.is_unavoidable])
    gaps = [_repeat(each) for each in report.repeats if each.is_unavoidable]
    gaps += [_change(each) for each in report.changes if each.is_unavoidable]
    yield from _section("Unavoidable: ran twice", gaps and [*gaps, *(f"    {line}" for line in _GAP)])
    unmocked = [
        f"{_where(each.position)}  {each.name}{' (its result is used)' * each.is_used}" for each in report.unmocked
    ]
    yield from _section("Not mocked: recorded, not run, and taken to succeed", list(map(_short, unmocked)))
    yield ""
    yield f"Verdict: {report.verdict}. {_summary(report)}".rstrip()
    yield from (f"  {one_line(_relative(doubt))}" for doubt in report.doubts)


def document(report: Report, name: str) -> dict[str, Any]:
    return {
        "runbook": name,
        "verdict": report.verdict,
        "doubts": report.doubts,
        "state": report.plain.state,
        "errors": report.plain.errors,
        "effects": report.effects,
        "crashes": report.crashes,
        "crash_points": report.crash_points,
        "repeats": [
            {
                **_place(each.action.site.position),
                "action": str(each.action),
                "unavoidable": each.is_unavoidable,
                "checkpoint_after": _place(end)
                if (end := each.action.site.activity_end) and not each.is_unavoidable
                else None,
                "advice": advice(each),
            }
            for each in report.repeats
        ],
        "changes": [
            {
                "crash_after": _place(each.crash_after.site.position),
                "change": each.text,
                "unavoidable": each.is_unavoidable,
            }
            for each in report.changes
        ],
        "unmocked": [
            {**_place(each.position), "name": each.name, "result_used": each.is_used} for each in report.unmocked
        ],
    }


def _summary(report: Report) -> str:
    if report.verdict is Verdict.INCONCLUSIVE:
        return ""
    if report.verdict is Verdict.UNSAFE:
        return "A crash would repeat work or change the result."
    beyond = ", beyond the unavoidable gap" if report.repeats else ""
    return f"No crash repeated work that matters or changed the result{beyond}."


def _section(heading: str, rows: list[str]) -> Iterator[str]:
    if rows:
        yield from ("", heading, *(f"  {row}" for row in rows))


def _repeat(repeat: Repeat) -> str:
    return f"{_where(repeat.action.site.position)}  {_short(str(repeat.action))}"


def _change(change: Change) -> str:
    action = change.crash_after
    return f"{_where(action.site.position)}  After a crash here, {one_line(_relative(change.text), 3 * _WIDEST)}"


def _place(position: Position) -> dict[str, Any]:
    return {"path": position.file, "line": position.line}


def _where(position: Position) -> str:
    return f"{_short(position.file)}:{position.line}"


def _relative(text: str) -> str:
    return re.sub(rf"(?<![^ ']){re.escape(os.getcwd() + os.sep)}", "", text)


def _short(text: str) -> str:
    return one_line(_relative(text), _WIDEST)


def _count(number: int, noun: str, ending: str = "s") -> str:
    return f"{number:,} {noun}{ending * (number != 1)}"
