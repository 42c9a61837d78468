"""Jobs as text and as JSON."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

from runtime.jobs.dependencies import describe_summary
from runtime.model import AttemptRecord, Event, EventKind, Job
from runtime.states import State
from smaflow.cli.listing import columns, iso, local
from smaflow.cli.terminal import one_line

if TYPE_CHECKING:
    from grammar.source import Position
    from interpreter.inspection import Inspection
    from runtime.jobs.saved import Saved

_REASON_WIDTH = 80
_VALUE_WIDTH = 200


JOB_CELLS: dict[str, Callable[[Job], object]] = {
    "JOB": lambda job: job.id,
    "RUNBOOK": lambda job: job.title,
    "STATE": lambda job: job.state,
    "CREATED": lambda job: local(job.created_at),
    "REASON": lambda job: _brief(job.explanation),
}


class JobReport(NamedTuple):
    job: Job
    history: list[Event]
    attempts: list[AttemptRecord]
    saved: Saved | None = None
    """None when the job is final, or cannot be read."""
    inspection: Inspection | None = None
    """None also before the first checkpoint."""
    parent: Job | None = None
    summary: dict[State, int] | None = None
    """Of an array's children."""

    def as_text(self) -> str:
        job = self.job
        facts = [
            ("Job", job.id),
            ("Runbook", job.title),
            ("Array", self.parent.id if self.parent else ""),
            ("State", job.state if job.status == job.state else f"{job.state} (JobStatus {job.status})"),
            *(("" if place else "Reason", line) for place, line in enumerate(job.explanation.splitlines())),
            ("Children", describe_summary(self.summary or {})),
            ("Worker", job.worker),
            ("Created", local(job.created_at)),
            ("Ended", local(job.ended_at)),
            ("Attempts", str(job.attempt)),
            ("Retries", f"{job.tries} of {job.retries} used" if job.retries else ""),
            ("Timeout", f"{job.timeout:g} s" if job.timeout else ""),
            ("Checkpoints", str(job.checkpoint)),
            *self._resume_facts(),
        ]
        lines = columns([fact for fact in facts if fact[1]])
        if self.inspection and self.inspection.variables:
            values = [(f"${name}", one_line(value, _VALUE_WIDTH)) for name, value in self.inspection.variables.items()]
            lines += ["", "Variables at the last checkpoint", *columns(values, indent="  ")]
        events = [(local(event.time), _headline(event), event.actor, event.text) for event in self.history]
        return "\n".join([*lines, "", "History", *columns(events, indent="  ")])

    def as_json(self) -> str:
        inspection = self.inspection
        details = {
            "ResumesAt": [_position_object(position) for position in inspection.positions] if inspection else [],
            "Labels": list(inspection.labels) if inspection else [],
            "Variables": inspection.variables if inspection else {},
            "ParentJobId": self.parent and self.parent.id,
            "StatusSummary": self.summary,
            "Attempts": [_attempt_object(attempt) for attempt in self.attempts],
            "History": [_event_object(event) for event in self.history],
        }
        return json.dumps(job_object(self.job) | details, indent=2)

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
    return one_line(re.sub(r"^(?:[A-Z]:)?[/\\](?>[^:]*[/\\](?=[^:]))(?=[^:]+:\d)", "", reason), _REASON_WIDTH)


def _headline(event: Event) -> str:
    return event.state if event.kind is EventKind.STATE else event.kind.capitalize()


def job_object(job: Job) -> dict[str, Any]:
    return {
        "JobId": job.id,
        "RunbookName": job.runbook_name,
        "JobStatus": job.status,
        "State": job.state,
        "Reason": job.explanation,
        "Worker": job.worker or None,
        "ArraySize": job.array_size,
        "ArrayIndex": job.array_index,
        "Attempt": job.attempt,
        "Checkpoints": job.checkpoint,
        "ErrorCount": job.errors,
        "WarningCount": job.warnings,
        "ExitCode": job.exit_code,
        "CreationTime": iso(job.created_at),
        "StartTime": iso(job.started_at),
        "EndTime": iso(job.ended_at),
    }


def _position_object(position: Position) -> dict[str, Any]:
    return {"File": position.file, "Line": position.line, "Column": position.column}


def _attempt_object(attempt: AttemptRecord) -> dict[str, Any]:
    times = {"StartTime": iso(attempt.started_at), "EndTime": iso(attempt.ended_at)}
    return {"Attempt": attempt.number, "Owner": attempt.actor, **times, "Reason": attempt.reason}


def _event_object(event: Event) -> dict[str, Any]:
    what = {"Kind": event.kind, "State": event.state, "Attempt": event.attempt}
    return {"Time": iso(event.time), **what, "Actor": event.actor, "Text": event.text}
