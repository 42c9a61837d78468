"""How a job that takes checkpoints in quick succession comes to commit them on a connection of its own.

A checkpoint that goes through the supervisor wakes two processes, which takes as long as a commit on a fast disk. That
pays when jobs share the commit. A job that has none to share it with gets a pass instead. A pass is so short that the
supervisor still decides, at the checkpoint between two of them, whether the job is to leave.
"""

from __future__ import annotations

import threading
import time
from collections import deque

from runtime.database import Database, connect
from runtime.errors import StoreError
from runtime.jobs.ledger import GO_ON, Answer, Entry, Ledger
from runtime.jobs.moves import SERVICE
from runtime.settings import Settings
from runtime.worker.remote import Ask, Link, RemoteStore

_PASS_SECONDS = 0.1
_STREAK, _STREAK_SECONDS = 16, 0.03
"""So many checkpoints in so short a time make a pass worth asking for."""
_QUIET_SECONDS = 1.0
"""Long enough for the last holder to have closed its connection."""
_RETRY_SECONDS = 60.0


class Passes:
    """The supervisor's side. It gives them only to the one job that has saved anything lately."""

    def __init__(self) -> None:
        self._last_saver: object = None
        self._saved_at = self._others_saved_at = -_QUIET_SECONDS

    def note_save(self, saver: object) -> None:
        if saver is not self._last_saver:
            self._last_saver, self._others_saved_at = saver, self._saved_at
        self._saved_at = time.monotonic()

    def grants(self, saver: object) -> bool:
        return saver is self._last_saver and time.monotonic() > self._others_saved_at + _QUIET_SECONDS


class BypassingLedger(RemoteStore):
    """The ledger of a job's process."""

    def __init__(self, link: Link, settings: Settings) -> None:
        super().__init__(link, "ledger")
        self._link = link
        self._settings = settings
        self._lock = threading.Lock()
        self._database: Database | None = None
        self._recent: deque[float] = deque(maxlen=_STREAK)
        self._pass_until = self._retry_at = 0.0
        self._commits, self._seconds = 0, 0.0
        """Its own, which the supervisor has yet to add to the metrics."""

    def save(self, entry: Entry) -> Answer:
        if entry.sealed_chunk is None or entry.suspension is not None:
            return self._send(entry)
        with self._lock:
            self._recent.append(now := time.monotonic())
            if self._database is not None and now < self._pass_until:
                answer = Ledger(self._database, SERVICE).save(entry)
                self._commits += 1
                self._seconds += time.monotonic() - now
                return answer
            answer = self._send(entry)
            if answer.handover is None and len(self._recent) == _STREAK and now < self._recent[0] + _STREAK_SECONDS:
                self._seek_pass()
            return answer

    def rest(self, *, job_has_ended: bool = False) -> None:
        """Close the connection once it is out of use. Call it several times a second."""
        if job_has_ended or time.monotonic() > self._pass_until + _PASS_SECONDS:
            with self._lock:
                if self._database is not None:
                    self._database.close()
                    self._database = None
                    self._report()

    def _send(self, entry: Entry) -> Answer:
        return self._link.ask(Ask.SAVE, *entry) or GO_ON

    def _seek_pass(self) -> None:
        self._recent.clear()
        if time.monotonic() > self._retry_at and self._report():
            try:
                self._database = self._database or connect(self._settings)
                self._pass_until = time.monotonic() + _PASS_SECONDS
            except StoreError:  # The server may have no connection to spare, and the job needs none.
                self._retry_at = time.monotonic() + _RETRY_SECONDS

    def _report(self) -> bool:
        """Returns whether it may have a pass."""
        done, self._commits, self._seconds = (self._commits, self._seconds), 0, 0.0
        return bool(self._link.ask(Ask.PASS, *done))
