"""Starting the runbook that the setting FailureRunbook names.

The move that fails a job also leaves a note, in whichever process it happens. A worker swaps each note for a job in
one transaction, so there is exactly one.
"""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, NamedTuple

from interpreter.snapshot import encode_value
from interpreter.values.tables import Hashtable
from runtime.database import Database
from runtime.model import Actor, Job

if TYPE_CHECKING:
    from runtime.installation import Installation

_FAILURES_A_TRANSACTION = 100


class _Failure(NamedTuple):
    number: int
    job_id: str
    runbook_name: str
    status: str
    reason: str
    started_by: int | None
    resumed_by: str
    """The actor of its last resume, if any."""


def report_some(installation: Installation) -> list[Job] | None:
    """Returns the new jobs, or None if no failure was waiting. If the runbook cannot start, the failures wait on."""
    database, runbooks = installation.database, installation.runbooks
    if not database.rows("any_failure"):  # Most calls end here, without SQLite's write lock.
        return None
    name = installation.configuration.read()["FailureRunbook"]
    bundle = runbooks.bundle(name) if name else None
    started = []
    with database:
        failures = [_Failure(*row) for row in database.rows("lock_failures", count=_FAILURES_A_TRANSACTION)]
        for failure in failures:
            database.write("delete_failure", {"number": failure.number})
            if bundle and not _is_own_doing(database, failure, bundle.runbook.name.lower()):
                declared = {each.name.lower() for each in bundle.version.parameters}
                facts = Hashtable(fact for fact in _facts(failure).items() if fact[0].lower() in declared)
                started.append(runbooks.start(bundle, encode_value(facts), Actor(f"the failure of {failure.job_id}")))
    return started if failures else None


def _facts(failure: _Failure) -> dict[str, str]:
    return {
        "JobId": failure.job_id,
        "RunbookName": failure.runbook_name,
        "JobStatus": failure.status,
        "JobException": failure.reason,
    }


def _is_own_doing(database: Database, failure: _Failure, handler: str) -> bool:
    """Whether the handler failed, or a job that it started or resumed, however indirectly. That would be a loop."""
    causes = [failure.started_by]
    if found := re.search(r" \(job ([0-9a-f-]{36})\)$", failure.resumed_by):
        causes += [row[0] for row in database.rows("find_jobs", first=found[1], last=found[1])]
    for number in causes:
        while number is not None and (rows := database.rows("get_origin", number=number)):
            [(name, number)] = rows
            if name == handler:
                return True
    return failure.runbook_name.lower() == handler
