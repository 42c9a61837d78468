"""A job's history, told attempt by attempt."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from runtime.model import AttemptRecord, Event, EventKind, Job
from runtime.states import OWNED, State
from smaflow.web.portal import charts
from smaflow.web.portal.wording import duration, tone

_MOST_EVENTS = 200


class Moment(NamedTuple):
    title: str
    tone: str
    time: float | None = None
    """A checkpoint has none: storing it would slow each one."""
    text: str = ""


class Stretch(NamedTuple):
    attempt: AttemptRecord | None
    """None for what came before the first."""
    moments: list[Moment]


def life(job: Job, history: Sequence[Event]) -> list[charts.Piece]:
    """How long the job was in each state."""
    changes = [(event.time, event.state) for event in history[-_MOST_EVENTS:] if event.kind is EventKind.STATE]
    spans = pairwise([*changes, (job.ended_at or job.read_at, job.state)])
    return charts.bar((state, end - start, f"{state}: {duration(end - start)}") for (start, state), (end, _) in spans)


def stretches(job: Job, history: Sequence[Event], attempts: Sequence[AttemptRecord]) -> list[Stretch]:
    by_number = {attempt.number: attempt for attempt in attempts}
    told = []
    for number, group in groupby(history[-_MOST_EVENTS:], lambda event: event.attempt):
        events = [event for event in group if event.state not in (State.SUBMITTED, State.STARTING)]
        attempt, following = by_number.get(number), by_number.get(number + 1)
        moments = [_moment(event, attempt) for event in events]
        last = following.checkpoint if following else job.checkpoint
        if attempt and attempt.checkpoint is not None and last is not None and last > attempt.checkpoint:
            first = attempt.checkpoint + 1
            title = f"Checkpoint {last:,}" if first == last else f"Checkpoints {first:,} to {last:,}"
            moments.insert(sum(event.state in OWNED for event in events), Moment(title, "good diamond"))
        told.append(Stretch(attempt, moments))
    return told


def _moment(event: Event, attempt: AttemptRecord | None) -> Moment:
    if event.kind is not EventKind.STATE:
        return Moment(f"{event.kind.capitalize()} by {event.actor}", "idle", event.time, event.text)
    text = event.text
    if event.state is State.RUNNING and attempt and attempt.checkpoint:
        text = f"From checkpoint {attempt.checkpoint:,}."
    elif event.state is State.QUEUED and text.startswith("Resumed"):
        text = f"{text.removesuffix('.')} by {event.actor}."
    return Moment(event.state, tone(event.state), event.time, text)
