"""What any worker does for the whole installation. Each chore is safe for all of them to do at once."""

from __future__ import annotations

import time

from runtime.errors import NotFound, Refused, Unreadable
from runtime.failures import report_some
from runtime.installation import Installation
from runtime.jobs.dependencies import announce_some_endings
from runtime.jobs.purging import purge_some
from runtime.jobs.recovery import bury_the_dead, recover_lapsed
from runtime.schedules.firing import fire_some
from runtime.worker.log import Log

_PURGE_EVERY_SECONDS = 900


class Chores:
    def __init__(self, installation: Installation, owner: str, log: Log) -> None:
        self._installation = installation
        self._database = installation.database
        self._owner = owner
        self._log = log
        self.settings = installation.configuration.read()
        self._purge_at = 0.0
        self._recover_from = 0.0
        self._complaint = ""
        self._lack: str | None = None

    def excuse_the_silent(self, seconds: float) -> None:
        """After an outage every lease has lapsed, and the other workers need a moment to win theirs again."""
        self._recover_from = time.monotonic() + seconds

    def do(self) -> bool:
        """Call it every second. Returns whether work is left, so that the next call should come at once."""
        settings, self.settings = self.settings, self._installation.configuration.read()
        if settings != self.settings:
            self._purge_at = 0.0
        self._recover()
        self._check_key()
        return self.announce_endings() | self._fire_schedules() | self._report_failures() | self._purge()

    def announce_endings(self) -> bool:
        return announce_some_endings(self._database)

    def _recover(self) -> None:
        database = self._database
        others = [owner for (owner,) in database.rows("list_owners") if owner != self._owner]
        recovered = bury_the_dead(database, self._installation.presence, others)
        if others and time.monotonic() >= self._recover_from:
            recovered += recover_lapsed(database, self._owner)
        for job in recovered:
            self._log.job("job.recovered", job)

    def _check_key(self) -> None:
        known, self._lack = self._lack, self._installation.keys.lack()
        if self._lack and self._lack != known:
            self._log.event("key.missing", "error", message=f"This worker takes no job. {self._lack}")

    def _fire_schedules(self) -> bool:
        try:
            fired = fire_some(self._installation)
        except Unreadable as error:  # The key file is damaged here. The schedules stay due, for another worker.
            self._log.event("worker.hindered", "error", message=str(error))
            return False
        for schedule, runs in fired:
            for run in runs:
                facts = {
                    "schedule": schedule.name,
                    "runbook": run.runbook_name,
                    "job": run.job_id,
                    "reason": run.reason,
                }
                level = "warning" if run.reason else "info"
                self._log.event(f"schedule.{run.outcome.lower()}", level, **{k: v for k, v in facts.items() if v})
        return bool(fired)

    def _report_failures(self) -> bool:
        try:
            started = report_some(self._installation)
        except (NotFound, Refused, Unreadable) as error:
            if str(error) != self._complaint:
                self._complaint = str(error)
                self._log.event("failures.unreported", "error", message=f"FailureRunbook cannot start. {error}")
            return False
        self._complaint = ""
        for job in started or ():
            self._log.job("failure.reported", job)
        return started is not None

    def _purge(self) -> bool:
        if time.monotonic() < self._purge_at:
            return False
        days, most_jobs = self.settings["PurgeJobsOlderThanCountDays"], self.settings["MaxJobRecords"]
        self._purge_at = time.monotonic() + _PURGE_EVERY_SECONDS
        if deleted := purge_some(self._database, days, most_jobs):
            self._log.event("jobs.purged", count=deleted)
            self._purge_at = 0.0
        return bool(deleted)
