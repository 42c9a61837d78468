"""One owner's turn at a job. Every write here carries its fencing token, and raises NotOwner once that is stale."""

from __future__ import annotations

import time

from interpreter.host import Snapshot
from runtime.fencing import owned_state
from runtime.jobs import Jobs, storable
from runtime.model import Actor, Job
from runtime.output import Unsaved, pack
from runtime.saved import Saved, chunk_purpose
from runtime.states import Cause, State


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
    """Its methods take and return plain data, and must not overlap."""

    def __init__(self, jobs: Jobs, saved: Saved, actor: Actor) -> None:
        """Claim the queued job and mark it Running."""
        self.lease = Lease(jobs.lease_seconds)
        with jobs.database:
            job = jobs.move(jobs.claim(saved.job, actor), State.RUNNING, actor)
        self.job = job
        self.token = (job.number, job.attempt)
        self.state = job.state
        """As last seen: a request from outside shows here after any call."""
        self._jobs = jobs
        self._database = jobs.database
        self._actor = actor
        self._cipher = saved.cipher
        self._slot = job.slot
        self._records, self._errors, self._warnings = job.records, job.errors, job.warnings
        self._checkpoint, self._base = job.checkpoint, job.checkpoint_base

    def save(self, records: list[Unsaved], snapshot: Snapshot | None = None) -> None:
        """Commit output, and with it the checkpoint that follows it."""
        database = self._database
        batch, streams, errors, warnings = pack(records)
        errors += self._errors
        warnings += self._warnings
        total = self._records + len(records)
        checkpoint, base = self._checkpoint, self._base
        statement = "count_output"
        if snapshot is not None:
            statement = "count_checkpoint"
            checkpoint += 1
            if snapshot.is_base:
                base = checkpoint
            sealed = self._cipher.seal(snapshot.data, chunk_purpose(base, checkpoint))
        number, attempt = self.token
        counts = {
            "number": number,
            "attempt": attempt,
            "state": str(self.state),
            "records": total,
            "errors": errors,
            "warnings": warnings,
            "checkpoint": checkpoint,
            "checkpoint_base": base,
        }
        with database:
            if not database.write(statement, counts):
                counts["state"] = self._hold()
                database.write(statement, counts)
            if records:
                slot = self._slot + self._records
                database.write("add_batch", {"slot": slot, "attempt": attempt, "streams": streams, "batch": batch})
            if snapshot is not None:
                if snapshot.is_base:
                    database.write("delete_chunks", {"slot": self._slot, "first": self._slot})
                database.write("add_chunk", {"slot": self._slot + checkpoint - base, "sealed_data": sealed})
        self._records, self._errors, self._warnings = total, errors, warnings
        self._checkpoint, self._base = checkpoint, base

    def save_and_suspend(self, records: list[Unsaved], snapshot: Snapshot, reason: str) -> None:
        """One transaction, or a crash just after it could send the job on through an approval gate."""
        with self._database:
            self.ask_to_suspend(reason)
            self.save(records, snapshot)

    def ask_to_suspend(self, reason: str) -> None:
        with self._database:
            if self._hold() is State.RUNNING:
                self.state = self._jobs.move(self._jobs.lock(self.job), State.SUSPENDING, self._actor, reason).state

    def poll(self) -> None:
        self.state = owned_state(self._database, self.token, hold=False)

    def renew(self, waiting: str) -> None:
        """Extend the lease. One that has lapsed is won again only if nobody has taken the job meanwhile."""
        number, attempt = self.token
        lease = Lease(self.lease.seconds)
        row = {"number": number, "attempt": attempt, "seconds": lease.seconds, "waiting": storable(waiting)}
        with self._database:
            self._hold()
            self._database.write("renew_lease", row)
        self.lease = lease

    def finish(self, state: State, reason: str, *, exception: bool = False, exit_code: int | None = None) -> Job:
        """Give the job up. A request to stop beats any other ending."""
        with self._database:
            self._hold()
            job = self._jobs.lock(self.job)._replace(crashes=0)
            if state is State.STOPPED and job.state is not State.STOPPING:
                job = self._jobs.move(job, State.STOPPING, self._actor, reason)
            if job.state is State.STOPPING:
                return self._jobs.move(job, State.STOPPED, self._actor, job.reason)
            cause = Cause.EXCEPTION if exception else Cause.REQUEST
            job = job._replace(cause=cause, exit_code=exit_code)
            return self._jobs.move(job, state, self._actor, reason)

    def _hold(self) -> State:
        self.state = owned_state(self._database, self.token, hold=True)
        return self.state
