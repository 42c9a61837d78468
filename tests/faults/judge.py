"""Holds what the store says of a job against what the job did, and what its operator was told."""

import re
import time
from collections import defaultdict
from dataclasses import dataclass, field
from itertools import groupby
from math import inf
from typing import NamedTuple

from runtime.states import FINAL, State
from tests.faults.runbooks import Shape

EXPECTED_SUSPENSIONS = re.compile(
    "suspended itself|asked it to suspend|Suspended on request|crashed [0-9]+ times|disk I/O error|File too large"
)


def ticks():
    """The clock of the ledger."""
    return time.perf_counter_ns() // 100


@dataclass
class Order:
    """A job that was acknowledged."""

    shape: Shape
    approvals: dict[int, int] = field(default_factory=dict)
    """When each was given, by the checkpoint at which the job waited."""
    was_stopped: bool = False
    seen_ended: float = inf


class Line(NamedTuple):
    time: int
    process: int
    strand: str
    what: str
    step: int


def read_ledger(folder):
    return sorted(
        Line(int(when), int(file.name.split()[0]), file.name.split()[1], what, int(step))
        for file in folder.iterdir()
        for what, step, when in map(str.split, file.read_text().splitlines())
    )


def judge(order, job, ledger, records, history):
    """Yield each way in which the job breaks the promise. `records` includes those that were superseded."""
    if job.state is not (State.STOPPED if order.was_stopped else State.COMPLETED):
        yield f"it was left {job.state}: {job.reason}"
    if sum(event.state in FINAL for event in history) > 1:
        yield "it ended twice"
    for event in history:
        if event.state is State.SUSPENDED and not EXPECTED_SUSPENSIONS.search(event.text):
            yield f"it was suspended for no fault that it met: {event.text}"
    if (writers := [record.attempt for record in records]) != sorted(writers):
        yield "a stale owner's write was accepted"
    if len(list(groupby(line.process for line in ledger))) > job.attempt:
        yield "a stale owner had an effect"
    if ledger and ledger[-1].time > order.seen_ended:
        yield "it had an effect after its end"
    times = defaultdict(list)
    for line in ledger:
        times[line.strand, line.what, line.step].append(line.time)
    shown = [record.text.split() for record in records if not record.superseded]
    if strays := [words for words in shown if words[0] not in order.shape.steps]:
        yield f"it wrote {strays}"
    for strand, steps in order.shape.steps.items():
        written = [int(words[1]) for words in shown if words[0] == strand]
        yield from judge_strand(strand, steps, times, written, job.state is State.COMPLETED)
    approvals = list(order.approvals.values())
    for place, (strand, step) in enumerate(order.shape.gates):
        if min(times[strand, "done", step], default=inf) < (approvals[place] if place < len(approvals) else inf):
            yield f"it passed the gate at {strand} {step} without approval"


def judge_strand(strand, steps, times, written, is_complete):
    done = max((step for step in range(1, steps + 1) if times[strand, "done", step]), default=0)
    for step in range(1, steps + 1):
        later = times[strand, "done", step] + times[strand, "began", step + 1]
        if max(times[strand, "began", step], default=0) > min(later, default=inf):
            yield f"{strand} {step} ran again after its checkpoint"
        if (is_complete or later) and not times[strand, "began", step]:
            yield f"{strand} {step} was skipped"
    if written != list(range(1, len(written) + 1)) or not (steps if is_complete else done) <= len(written) <= steps:
        yield f"the output of {strand} is {written}, after {done} of {steps} steps"
