"""One owner's turn at a job, as the process that runs it sees it."""

from __future__ import annotations

import time

from interpreter.host import Snapshot
from runtime.jobs.ledger import Conclusion, Entry, Ledger, Parting
from runtime.jobs.output import Unsaved, pack
from runtime.jobs.saved import Saved, chunk_purpose


class Lease:
    """A lease by this machine's clocks. It is made before the database is asked, so it never outlasts the real one."""

    def __init__(self, seconds: float) -> None:
        self.seconds = seconds
        self._steady, self._wall = time.monotonic(), time.time()

    def spent(self) -> float:
        """From 0 when new to 1 when it lapses."""
        # The steady clock may stand still while the machine sleeps, and the wall clock may be set back.
        return max(time.monotonic() - self._steady, time.time() - self._wall) / self.seconds


class Attempt:
    """Its methods must not overlap. They raise NotOwner once the job has been taken from it."""

    def __init__(self, ledger: Ledger, claimed: Saved, lease: Lease) -> None:
        job = self.job = claimed.job
        self.lease = lease
        self.state = job.state
        """As last seen: a request from outside shows here after any call."""
        self.handover: Conclusion | None = None
        """Set if its worker wants it to leave at the checkpoint just saved."""
        self.movable = True
        self._ledger = ledger
        self._cipher = claimed.cipher
        self._last = Entry(
            *job.token, job.state, job.records, job.errors, job.warnings, job.checkpoint, job.checkpoint_base
        )

    def save(self, records: list[Unsaved], snapshot: Snapshot | None = None, suspension: str | None = None) -> None:
        """Commit output, and with it the checkpoint that follows it."""
        entry = self._entry(records, snapshot, suspension)
        self.state, self.handover = self._ledger.save(entry)
        self._last = entry

    def poll(self) -> None:
        self.state = self._ledger.poll(self.job.token)

    def renew(self, waiting: str, suspension: str | None = None) -> None:
        lease = Lease(self.lease.seconds)
        self.state = self._ledger.renew(self.job.token, lease.seconds, waiting, suspension)
        self.lease = lease

    def parting(self, records: list[Unsaved], conclusion: Conclusion) -> Parting:
        """What to give the ledger, to end the attempt."""
        return Parting(self.job.token, conclusion, self._entry(records, None, None) if records else None)

    def _entry(self, records: list[Unsaved], snapshot: Snapshot | None, suspension: str | None) -> Entry:
        number, attempt, _, total, errors, warnings, checkpoint, base, _, _, _, _ = self._last
        batch = sealed = None
        if records:
            text, streams, new_errors, new_warnings = pack(records)
            batch = total, streams, text
            total, errors, warnings = total + len(records), errors + new_errors, warnings + new_warnings
        if snapshot is not None:
            checkpoint += 1
            if snapshot.is_base:
                base = checkpoint
            sealed = self._cipher.seal(snapshot.data, chunk_purpose(base, checkpoint))
        counts = total, errors, warnings, checkpoint, base
        return Entry(number, attempt, str(self.state), *counts, batch, sealed, suspension, self.movable)
