"""Taking jobs from owners that have died or gone silent."""

from __future__ import annotations

from collections.abc import Iterable

from runtime.database import Database
from runtime.jobs.moves import SERVICE, move
from runtime.jobs.presence import Presence
from runtime.model import Job
from runtime.states import Cause, State

MAX_CRASHES = 3


def recover(database: Database, job: Job, how: str = "Its process died or stopped answering.") -> Job:
    """Take the locked job from its owner, carrying out any request that the owner had not."""
    if job.state is State.STOPPING:
        return move(database, job, State.STOPPED, SERVICE, job.reason)
    job = job._replace(crashes=job.crashes + 1, cause=Cause.REQUEST)
    if job.state is State.SUSPENDING:
        return move(database, job, State.SUSPENDED, SERVICE, f"{job.reason} Its process then ended.")
    job = job._replace(cause=Cause.CRASH)
    if job.crashes >= MAX_CRASHES and job.state is State.RUNNING:
        reason = f"It crashed {job.crashes} times in a row without reaching a new checkpoint."
        return move(database, job, State.SUSPENDED, SERVICE, reason)
    return move(database, job, State.QUEUED, SERVICE, how)


def bury(database: Database, presence: Presence, owner: str) -> list[Job]:
    """Recover the jobs of an owner that is known to have ended."""
    with database:
        jobs = [recover(database, Job.from_row(row)) for row in database.rows("lock_held_jobs", owner=owner)]
        database.write("delete_worker", {"owner": owner})
    presence.forget(owner)
    return jobs


def bury_the_dead(database: Database, presence: Presence, owners: Iterable[str]) -> list[Job]:
    """Those on this machine are known at once, without waiting for their leases."""
    return [job for owner in owners if presence.is_dead(owner) for job in bury(database, presence, owner)]


def recover_lapsed(database: Database, owner: str) -> list[Job]:
    """Recover the jobs of all workers but `owner` whose leases have run out. One in a terminal waits for a person."""
    database.end_stalled_transactions()
    with database:
        return [
            recover(database, job, f"Its worker, {job.worker}, stopped answering.")
            for job in map(Job.from_row, database.rows("lock_lapsed_jobs", owner=owner))
        ]
