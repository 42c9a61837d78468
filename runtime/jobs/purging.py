"""Deleting old jobs. An unfinished job is never deleted, and an array goes whole or not at all."""

from __future__ import annotations

from runtime.database import Database
from runtime.model import SLOTS

_DAY = 86_400
_JOBS_A_TRANSACTION = 500


def purge_some(database: Database, days: int, most_jobs: int) -> int:
    """Delete some of the jobs that are due, oldest first, and return how many. A limit of 0 is no limit."""
    with database:
        database.exclude("purge")
        [(stored, now)] = database.rows("count_jobs")
        excess = stored - most_jobs if most_jobs else 0
        aged = {"before": now - days * _DAY if days else 0, "tests_before": now - _DAY, "count": _JOBS_A_TRANSACTION}
        due, wanted = database.rows("lock_purgeable_jobs", **aged), _JOBS_A_TRANSACTION
        if not due and excess > 0:
            due, wanted = database.rows("lock_purgeable_jobs", **aged | {"before": now + 1}), min(excess, wanted)
        deleted = 0
        for root, array_size in due:
            if deleted >= wanted:
                break
            for (number,) in [*(database.rows("list_children", parent=root) if array_size else ()), (root,)]:
                database.write("delete_batches", {"slot": number * SLOTS, "first": number * SLOTS})
                database.write("tally_job", {"number": number, "state": None, "writer": "purge", "jobs": -1})
                database.write("delete_job", {"number": number})
                deleted += 1
        if not deleted:
            database.write("delete_unused_sources", {})
            database.write("delete_unused_tallies", {})
            database.write("delete_silent_workers", {"seconds": _DAY})
            database.write("delete_old_receipts", {})
        return deleted
