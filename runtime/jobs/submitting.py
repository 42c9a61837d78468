"""New jobs: single ones, arrays, and those that wait for others."""

from __future__ import annotations

import uuid
from collections.abc import Sequence
from typing import NamedTuple

from runtime.database import Database, Topic
from runtime.errors import Refused
from runtime.jobs import dependencies
from runtime.jobs.moves import lock, record
from runtime.jobs.saved import Inputs, Saved, pin
from runtime.keys import KeyRing
from runtime.model import Actor, EventKind, Job
from runtime.states import State

MAX_ARRAY_SIZE = 10_000
MAX_DEPENDENCIES = 20
MAX_RETRIES = 9
MAX_TIMEOUT_SECONDS = 366 * 86_400
MAX_PARAMETER_BYTES = 16 << 20


class Terms(NamedTuple):
    """When and where a job may run, and how it is treated if it goes wrong."""

    after: Sequence[Job] = ()
    """It waits until these have completed, and fails if one does not."""
    after_each: Sequence[Job] = ()
    """Arrays of its own size: each of its children waits for their child of the same index."""
    array_size: int | None = None
    sequential: bool = False
    """Each child waits for the one before."""
    retries: int = 0
    timeout: float | None = None
    worker: str = ""
    id: str | None = None
    """For a caller that must be able to tell whether it has started the job already."""

    def check(self) -> None:
        if self.array_size is None and (self.sequential or self.after_each):
            raise Refused("Only an array job can be sequential, or wait for another array index by index.")
        if self.array_size is not None and not 2 <= self.array_size <= MAX_ARRAY_SIZE:
            raise Refused(f"An array job has 2 to {MAX_ARRAY_SIZE:,} children, not {self.array_size:,}.")
        if len(self.after) + len(self.after_each) > MAX_DEPENDENCIES:
            raise Refused(f"A job can depend on {MAX_DEPENDENCIES} others at most. An array job counts as one.")
        if not 0 <= self.retries <= MAX_RETRIES:
            raise Refused(f"A job can have 0 to {MAX_RETRIES} retries, not {self.retries}.")
        if self.timeout is not None and not 0 < self.timeout <= MAX_TIMEOUT_SECONDS:
            raise Refused(f"A timeout is more than 0 seconds, and {MAX_TIMEOUT_SECONDS:,} at most.")
        for other in self.after_each:
            if other.array_size != self.array_size:
                raise Refused(
                    f"Job {other.id} is not an array of {self.array_size:,}, so the indexes cannot be paired."
                )


NO_TERMS = Terms()


def submit(database: Database, keys: KeyRing, job: Job, inputs: Inputs, actor: Actor, terms: Terms) -> Saved:
    """Store `job`, which as yet has neither number nor id. Call it inside a transaction."""
    job = job._replace(
        id=terms.id or str(uuid.uuid4()),
        started_by=actor.token and actor.token[0],
        sequential=terms.sequential,
        retries=terms.retries,
        timeout=terms.timeout,
    )
    keys.foresee()
    after = _await(database, [lock(database, each) for each in _distinct(terms.after)]) if terms.after else []
    if terms.array_size is None:
        [job] = _add(database, [_waiting_for(job, after)], actor)
        dependencies.link(database, job, after)
    else:
        job = _add_array(database, keys, job, inputs, actor, terms, after)
    return pin(database, keys, job, inputs)


def _add_array(
    database: Database, keys: KeyRing, job: Job, inputs: Inputs, actor: Actor, terms: Terms, after: list[Job]
) -> Job:
    size = terms.array_size or 0
    paired = [
        _await(database, list(map(Job.from_row, database.rows("lock_children", parent=other.number))))
        for other in _distinct(terms.after_each)
    ]
    waits_for = [
        list({each.number: each for each in [*after, *(other[index] for other in paired)]}.values())
        for index in range(size)
    ]
    reason = f"Waiting for its {size:,} children."
    [parent] = _add(database, [job._replace(array_size=size, unmet=size, state=State.PENDING, reason=reason)], actor)
    children: list[Job] = []
    for index in range(size):
        child = job._replace(id=str(uuid.uuid4()), parent=parent.number, array_index=index, awaited=True)
        children.append(_waiting_for(child, waits_for[index] + (children[-1:] if terms.sequential else [])))
    children = _add(database, children, actor)
    for index, child in enumerate(children):
        pin(database, keys, child, inputs)
        before = [children[index - 1]] if terms.sequential and index else []
        dependencies.link(database, child, waits_for[index] + before)
    dependencies.link(database, parent, children)
    return parent


def _distinct(jobs: Sequence[Job]) -> list[Job]:
    """In the order in which rows are locked. Two readings of one job are not equal."""
    return sorted({job.number: job for job in jobs}.values())


def _await(database: Database, prerequisites: list[Job]) -> list[Job]:
    """One that has ended already is announced again, like any other."""
    for each in prerequisites:
        database.write("mark_awaited", {"number": each.number})
    return prerequisites


def _waiting_for(job: Job, prerequisites: list[Job]) -> Job:
    if not prerequisites:
        return job._replace(state=State.QUEUED)
    reason = f"Waiting for job {', '.join(each.id for each in prerequisites)}."
    return job._replace(state=State.PENDING, unmet=len(prerequisites), reason=reason)


def _add(database: Database, jobs: list[Job], actor: Actor) -> list[Job]:
    """They are stored in the state that follows Submitted, which spares each an update."""
    rows = [job._asdict() | {"folded_name": job.runbook_name.lower()} for job in jobs]
    added = []
    for job, [(number, now)] in zip(jobs, database.rows_each("add_job", rows), strict=True):
        job = job._replace(number=number, created_at=now, modified_at=now, queued_at=now, read_at=now)
        record(database, job._replace(state=State.SUBMITTED), EventKind.STATE, actor, "")
        record(database, job, EventKind.STATE, actor, job.reason)
        added.append(job)
    if not added[0].foreground:
        database.notify(Topic.WORK)
    return added
