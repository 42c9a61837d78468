"""Jobs as text and as JSON."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Any, NamedTuple

from runtime.model import AttemptRecord, Event, EventKind, Job
from smaflow.cli.terminal import one_line

if TYPE_CHECKING:
    from grammar.source import Position
    from interpreter.inspection import Inspection
    from runtime.saved import Saved

_REASON_WIDTH = 80
_VALUE_WIDTH = 200


def job_table(jobs: Iterable[Job]) -> str:
    rows = [(job.id, job.runbook_name, job.state, _local(job.created_at), _brief(job.explanation)) for job in jobs]
    return "\n".join(columns([("JOB", "RUNBOOK", "STATE", "CREATED", "REASON"), *rows]))


def json_list(jobs: Iterable[Job]) -> Iterator[str]:
    """The pieces of a JSON array with a job on each line."""
    yield "["
    for place, job in enumerate(jobs):
        yield f"{',' if place else ''}\n  {json.dumps(_job_object(job))}"
    yield "\n]\n"


class JobReport(NamedTuple):
    job: Job
    history: list[Event]
    attempts: list[AttemptRecord]
    saved: Saved | None = None
    """None when the job is final, or cannot be read."""
    inspection: Inspection | None = None
    """None also before the first checkpoint."""

    def as_text(self) -> str:
        job = self.job
        facts = [
            ("Job", job.id),
            ("Runbook", job.runbook_name),
            ("State", job.state if job.status == job.state else f"{job.state} (JobStatus {job.status})"),
            *(("" if place else "Reason", line) for place, line in enumerate(job.explanation.splitlines())),
            ("Created", _local(job.created_at)),
            ("Ended", _local(job.ended_at) if job.ended_at else ""),
            ("Attempts", str(job.attempt)),
            ("Checkpoints", str(job.checkpoint)),
            *self._resume_facts(),
        ]
        lines = columns([fact for fact in facts if fact[1]])
        if self.inspection and self.inspection.variables:
            values = [(f"${name}", one_line(value, _VALUE_WIDTH)) for name, value in self.inspection.variables.items()]
            lines += ["", "Variables at the last checkpoint", *columns(values, indent="  ")]
        events = [(_local(event.time), _headline(event), event.actor, event.text) for event in self.history]
        return "\n".join([*lines, "", "History", *columns(events, indent="  ")])

    def as_json(self) -> str:
        inspection = self.inspection
        details = {
            "ResumesAt": [_position_object(position) for position in inspection.positions] if inspection else [],
            "Labels": list(inspection.labels) if inspection else [],
            "Variables": inspection.variables if inspection else {},
            "Attempts": [_attempt_object(attempt) for attempt in self.attempts],
            "History": [_event_object(event) for event in self.history],
        }
        return json.dumps(_job_object(self.job) | details, indent=2)

    def _resume_facts(self) -> Iterator[tuple[str, str]]:
        if self.saved is None:
            return
        if self.inspection is None:
            yield "Resumes at", "the start, as it has taken no checkpoint"
            return
        texts = {name: text.split("\n") for name, text in self.saved.inputs.sources}
        for position in dict.fromkeys(self.inspection.positions):  # Parallel items may share a line.
            line = texts[position.file][position.line - 1] if position.file in texts else ""
            yield "Resumes after", f"{position.file}:{position.line}: {one_line(line, _REASON_WIDTH)}"
        yield "Labels", ", ".join(self.inspection.labels)
        yield "Repaired since", ", ".join(f"${name}" for name in self.saved.orders.repairs)


def _brief(reason: str) -> str:
    """Without the folder of the position that it starts with, which would leave no room for the message."""
    return one_line(re.sub(r"^(?:[A-Z]:)?[/\\][^:]*[/\\](?=[^:]+:\d)", "", reason), _REASON_WIDTH)


def _headline(event: Event) -> str:
    return event.state if event.kind is EventKind.STATE else event.kind.capitalize()


def _job_object(job: Job) -> dict[str, Any]:
    return {
        "JobId": job.id,
        "RunbookName": job.runbook_name,
        "JobStatus": job.status,
        "State": job.state,
        "Reason": job.explanation,
        "Attempt": job.attempt,
        "Checkpoints": job.checkpoint,
        "ErrorCount": job.errors,
        "WarningCount": job.warnings,
        "ExitCode": job.exit_code,
        "CreationTime": _iso(job.created_at),
        "StartTime": _iso(job.started_at),
        "EndTime": _iso(job.ended_at),
    }


def _position_object(position: Position) -> dict[str, Any]:
    return {"File": position.file, "Line": position.line, "Column": position.column}


def _attempt_object(attempt: AttemptRecord) -> dict[str, Any]:
    times = {"StartTime": _iso(attempt.started_at), "EndTime": _iso(attempt.ended_at)}
    return {"Attempt": attempt.number, "Owner": attempt.actor, **times, "Reason": attempt.reason}


def _event_object(event: Event) -> dict[str, Any]:
    what = {"Kind": event.kind, "State": event.state, "Attempt": event.attempt}
    return {"Time": _iso(event.time), **what, "Actor": event.actor, "Text": event.text}


def columns(rows: Sequence[Sequence[str]], indent: str = "") -> list[str]:
    cells = [[one_line(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return [(indent + "  ".join(map(str.ljust, row, widths))).rstrip() for row in cells]


def _local(time: float) -> str:
    return datetime.fromtimestamp(time).strftime("%Y-%m-%d %H:%M:%S")


def _iso(time: float | None) -> str | None:
    return None if time is None else datetime.fromtimestamp(time, UTC).isoformat(timespec="milliseconds")
