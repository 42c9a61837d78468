"""Jobs that wait for other jobs.

A job's end is announced to its dependents in a later transaction than the one that ends it, and one announcer works
at a time. So workers that end related jobs never wait for each other's rows.
"""

from __future__ import annotations

from collections.abc import Iterable

from runtime.database import Database
from runtime.jobs.moves import SERVICE, move, save
from runtime.model import Job
from runtime.states import Cause, State

ACTIVITY = "dependencies"
_ENDINGS_A_TRANSACTION = 200


def link(database: Database, dependent: Job, prerequisites: Iterable[Job]) -> None:
    for prerequisite in prerequisites:
        database.write("add_dependency", {"prerequisite": prerequisite.number, "dependent": dependent.number})


def announce_endings(database: Database) -> None:
    while announce_some_endings(database):
        pass


def announce_some_endings(database: Database) -> bool:
    """Returns whether there may be more."""
    return bool(database.rows("find_unannounced")) and database.insist(_announce, database)


def summarize(database: Database, parent: Job) -> dict[State, int]:
    """How many of an array's children are in each state."""
    counts = dict(database.rows("count_children", parent=parent.number))
    return {state: counts[state] for state in State if state in counts}


def describe_summary(summary: dict[State, int]) -> str:
    return ", ".join(f"{count:,} {state}" for state, count in summary.items())


def _announce(database: Database) -> bool:
    with database:
        database.exclude(ACTIVITY)
        for _ in range(_ENDINGS_A_TRANSACTION):
            rows = database.rows("lock_unannounced")
            if not rows:
                return False
            ended = Job.from_row(rows[0])
            for row in database.rows("lock_dependents", prerequisite=ended.number):
                _tell(database, Job.from_row(row), ended)
            database.write("delete_dependencies", {"prerequisite": ended.number})
            save(database, ended._replace(awaited=False))
    return True


def _tell(database: Database, job: Job, ended: Job) -> None:
    job = job._replace(unmet=job.unmet - 1)
    failed = job._replace(cause=Cause.DEPENDENCY)
    if job.array_size is None and ended.state is not State.COMPLETED:
        move(database, failed, State.FAILED, SERVICE, f"It depends on job {ended.id}, which is {ended.state}.")
    elif job.unmet:
        save(database, job)
    elif job.array_size is None:
        move(database, job, State.QUEUED, SERVICE)
    elif (summary := summarize(database, job)).keys() == {State.COMPLETED}:
        move(database, job, State.COMPLETED, SERVICE)
    else:
        move(
            database, failed, State.FAILED, SERVICE, f"Not all of its children completed: {describe_summary(summary)}."
        )
