"""The only way that a job's state changes. Everything here belongs inside a transaction."""

from __future__ import annotations

from runtime.database import Database, Topic
from runtime.errors import NotFound, Refused
from runtime.jobs import saved
from runtime.model import Actor, Event, EventKind, Job
from runtime.states import FINAL, OWNED, TRANSITIONS, Cause, State

MAX_REASON_LENGTH = 4000

SERVICE = Actor("smaflow")
"""For what nobody asked for."""


def read(database: Database, job: Job, statement: str = "get_job") -> Job:
    rows = database.rows(statement, number=job.number)
    if not rows:
        raise NotFound(f"Job {job.id} has been deleted.")
    return Job.from_row(rows[0])


def lock(database: Database, job: Job) -> Job:
    """Read the job afresh, to change it in this transaction."""
    return read(database, job, "lock_job")


def move(database: Database, job: Job, state: State, actor: Actor, reason: str = "") -> Job:
    """`job` has been locked, and its other changes are saved too."""
    return save(database, step(database, job, state, actor, reason))


def step(database: Database, job: Job, state: State, actor: Actor, reason: str = "") -> Job:
    """A move that leaves the saving to the move that follows it."""
    if state not in TRANSITIONS[job.state]:
        raise wrong_state(job, f"From there it cannot become {state}.")
    now, reason = job.read_at, storable(reason)
    if state in FINAL:
        saved.discard(database, job)
        if job.runbook_id is not None:
            writer = actor.name if job.state in OWNED else ""
            database.write("tally_job", {"number": job.number, "state": state, "writer": writer, "jobs": 1})
    if job.state in OWNED and state not in OWNED:
        job = _release(database, job, reason or f"{state}.")
    job = job._replace(state=state, reason=reason, modified_at=now, ended_at=now if state in FINAL else None)
    record(database, job, EventKind.STATE, actor, reason)
    if job.exception is not None and not job.is_test:  # For runtime.failures.
        database.write("note_failure", job._asdict() | {"job": job.number, "job_id": job.id, "status": job.status})
    if state is State.QUEUED and not job.foreground:
        database.notify(Topic.WORK)
    elif state is State.STOPPING or (state in FINAL and job.awaited):
        database.notify(Topic.REQUEST)
    return job


def save(database: Database, job: Job) -> Job:
    database.write("save_job", job._asdict())
    return job


def record(database: Database, job: Job, kind: EventKind, actor: Actor, text: str) -> None:
    event = Event(job.read_at, kind, job.state, job.attempt, actor.name, storable(text))
    database.write("add_event", {"job": job.number, **event._asdict()})


def _release(database: Database, job: Job, reason: str) -> Job:
    database.write("end_attempt", {"job": job.number, "number": job.attempt, "ended_at": job.read_at, "reason": reason})
    if job.lane:
        database.notify(Topic.WORK)
    # Being moved must not win a job more time, or a timeout longer than its fair share would never come.
    was_moved = job.cause in (Cause.CRASH, Cause.HANDOVER, Cause.EVICTION)
    ran = job.ran + job.read_at - job.modified_at if was_moved else 0
    return job._replace(owner=None, lease_until=None, waiting="", ran=ran)


def wrong_state(job: Job, why: str) -> Refused:
    return Refused(f"Job {job.id} is {job.state}. {why}")


def storable(text: str) -> str:
    """An exception's message may be of any length, and hold what a text column cannot."""
    if len(text) > MAX_REASON_LENGTH:
        text = text[: MAX_REASON_LENGTH - 3] + "..."
    return text.replace("\0", "\\0").encode(errors="backslashreplace").decode()
