"""For a terminal."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence

from smaflow.cli.listing import columns
from smaflow.cli.terminal import one_line
from smaflow.porting.model import Remark, Report, Verdict, rank

_BLOCKERS_SHOWN = 15
_REASONS_SHOWN = 3
_NAME_WIDTH = 48


def as_text(reports: Sequence[Report], *, everything: bool) -> Iterator[str]:
    """The lines. The summary comes last, where a long report leaves the reader."""
    for report in reports:
        for error in report.errors:
            yield from _remark("error", error)
        for advice in report.advice:
            yield from _remark("warning", advice)
    if everything or len(reports) == 1:
        for report in reports:
            yield from _needs(report, everything)
    rows = [(each.verdict, each.path, str(len(each.advice) or ""), _reasons(each)) for each in reports]
    yield from columns([("VERDICT", "RUNBOOK", "WARNINGS", "NEEDS"), *rows])
    if len(reports) > 1:
        yield from _ranking(reports, everything)
    yield ""
    yield summary(reports)


def summary(reports: Sequence[Report]) -> str:
    counts = Counter(report.verdict for report in reports)
    verdicts = ", ".join(f"{counts[verdict]} {verdict}" for verdict in Verdict if counts[verdict])
    warnings = sum(len(report.advice) for report in reports)
    return f"{counted(len(reports), 'runbook')}: {verdicts}. {counted(warnings, 'warning')}."


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def _remark(level: str, remark: Remark) -> Iterator[str]:
    where = remark.position if remark.excerpt else remark.position.file
    yield one_line(f"{where}: {level}: {remark.message} [{remark.code}]")
    if remark.excerpt:
        yield f"    {one_line(remark.excerpt)}"
    silence = f" To keep it as it is: # sma: allow {remark.code}" if level == "warning" else ""
    yield f"  {one_line(remark.remedy)}{silence}"
    yield ""


def _needs(report: Report, everything: bool) -> Iterator[str]:
    rows = []
    for need in report.needs:
        if everything or need.remedy:
            place = need.position
            where = f"line {place.line}" if place.file == report.path else f"{place.file}:{place.line}"
            rows.append((need.status, need.kind, one_line(need.name, _NAME_WIDTH), where, need.remedy))
    if rows:
        yield one_line(f"{report.path} needs:")
        yield from columns(rows, indent="  ")
        yield ""


def _reasons(report: Report) -> str:
    names = [one_line(name, _NAME_WIDTH) for name in report.reasons]
    if not names:
        return ""
    more = f" and {len(names) - _REASONS_SHOWN} more" if len(names) > _REASONS_SHOWN else ""
    return "set up " * (report.verdict is Verdict.READY) + ", ".join(names[:_REASONS_SHOWN]) + more


def _ranking(reports: Sequence[Report], everything: bool) -> Iterator[str]:
    blockers = rank(reports)
    shown = blockers if everything else blockers[:_BLOCKERS_SHOWN]
    rows = [
        (str(len(each.paths)), str(each.alone), each.kind, one_line(each.name, _NAME_WIDTH), each.worst.remedy)
        for each in shown
    ]
    if rows:
        yield ""
        yield from columns([("BLOCKS", "ALONE", "KIND", "NAME", "REMEDY"), *rows])
    if len(blockers) > len(shown):
        yield f"... and {len(blockers) - len(shown)} more, which --all shows."
