"""A whole rehearsal, and its verdict."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from enum import StrEnum
from fnmatch import fnmatchcase
from typing import NamedTuple

from interpreter.host import Progress
from runtime.states import State
from smaflow.rehearsal.actions import Action, Kind, Site, Unmocked
from smaflow.rehearsal.findings import Baseline, Change, Repeat
from smaflow.rehearsal.results import Result
from smaflow.rehearsal.sampling import crash_points, sample
from smaflow.rehearsal.stage import Stage


class Verdict(StrEnum):
    SAFE = "safe"
    UNSAFE = "unsafe"
    INCONCLUSIVE = "inconclusive"


class Report(NamedTuple):
    plain: Result
    """The run with no crash."""
    crashes: int
    crash_points: int
    repeats: list[Repeat]
    changes: list[Change]
    unmocked: list[Unmocked]
    doubts: list[str]
    """Why there can be no verdict."""

    @property
    def effects(self) -> int:
        return sum(action.site.kind is not Kind.CHECKPOINT for action in self.plain.actions)

    @property
    def verdict(self) -> Verdict:
        if self.doubts:
            return Verdict.INCONCLUSIVE
        findings: list[Repeat | Change] = [*self.repeats, *self.changes]
        return Verdict.SAFE if all(finding.is_unavoidable for finding in findings) else Verdict.UNSAFE


def rehearse(
    stage: Stage, max_crashes: int | None, harmless: Sequence[str], show: Callable[[Progress], None]
) -> Report:
    """`harmless` are wildcards for the commands whose repeats do not matter."""

    def is_harmless(action: Action) -> bool:
        return any(fnmatchcase(action.command.lower(), pattern.lower()) for pattern in harmless)

    show(Progress(0, "Rehearsing", "the run with no crash", None, False))
    first = stage.run()
    points = crash_points(first.actions)
    chosen = sample(points, max_crashes) if first.state else []
    trials = []
    for number, point in enumerate(chosen):
        show(Progress(0, "Rehearsing", f"crash {number + 1} of {len(chosen)}", 100 * number // len(chosen), False))
        trials.append(stage.run(point, first.things).sharing(first))
    # The second plain run is the latest by its clock too, so a time that both agree on is the same in all.
    ahead = max((trial.skipped_seconds for trial in trials), default=0)
    second = stage.run(None, first.things, ahead) if trials else first
    show(Progress(0, "Rehearsing", "", 100, True))

    baseline = Baseline(first, second, is_harmless)
    repeats: dict[Site, Repeat] = {}
    changes: dict[tuple[str, bool], Change] = {}
    for point, trial in zip(chosen, trials, strict=True):
        found_repeats, found_changes = baseline.compare(point, trial) if trial.has_crashed else ([], [])
        repeats = {repeat.action.site: repeat for repeat in found_repeats} | repeats
        for change in found_changes:
            changes.setdefault((change.subject, change.is_unavoidable), change)
    unmocked = sorted({each for run in (first, *trials) for each in run.unmocked})
    crashed = [point for point, trial in zip(chosen, trials, strict=True) if trial.has_crashed]
    untried = {point.site for point in points} - {point.site for point in crashed}
    ordered = sorted(repeats.values(), key=lambda repeat: repeat.action.site.position)
    doubts = _doubts(first, second, unmocked, len(untried))
    return Report(first, len(crashed), len(points), ordered, list(changes.values()), unmocked, doubts)


def _doubts(first: Result, second: Result, unmocked: list[Unmocked], untried: int) -> list[str]:
    doubts = []
    if used := list(dict.fromkeys(each.name for each in unmocked if each.is_used)):
        doubts.append(f"The runbook uses results that only a mock can give, from: {', '.join(used)}.")
    if first.state is not State.COMPLETED:
        doubts.append(f"With no crash, the job {first.ending}")
    elif first.errors:
        doubts.append(f"With no crash, the job wrote an error, so it may have skipped work: {first.errors[0]}")
    elif second.state is not first.state:
        doubts.append(f"A second run with no crash {second.ending}")
    if untried and first.state:
        doubts.append(
            f"No crash was tried at {untried} of the places that act. Raise --max-crashes, or rehearse again."
        )
    return doubts
