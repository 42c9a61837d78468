"""How many jobs a worker takes, and which of them must make room for others."""

from __future__ import annotations

import time

from runtime.installation import Installation
from runtime.jobs.ledger import Conclusion
from runtime.jobs.saved import Saved
from runtime.model import Actor
from runtime.states import Cause, State
from runtime.worker.pool import Pool, Sandbox

_EAGER_PROCESSES = 16
_NEW_PROCESSES_A_TURN = 4
_CALM_SECONDS = 0.05
"""While jobs end more often than this, a process is sooner freed than started."""
_WAITED_SECONDS = 1.0
"""A job that has been queued for less may be about to start on another worker."""

_EVICTED = Conclusion(State.QUEUED, "Running, waiting for resources. It has had its fair share.", Cause.EVICTION)


class Slots:
    """A job with unfinished children lends them a slot, since it may be waiting for them."""

    def __init__(self, installation: Installation, pool: Pool, actor: Actor, name: str, count: int) -> None:
        self._installation = installation
        self._pool = pool
        self._actor = actor
        self._name = name
        self._count = count
        self._most_lent = 3 * count + 64
        """A runbook that starts itself without end must not take the machine with it."""
        self._may_have_work = True
        self._may_have_children = True
        self._lent = 0
        self._to_evict = 0
        self._share = 0.0
        self._calm_at = 0.0
        self.keeps_up = False
        """Whether the last claim found jobs, and had room for all of them."""

    @property
    def is_full(self) -> bool:
        return len(self._pool.busy) >= self._count

    def expect_work(self) -> None:
        self._may_have_work = self._may_have_children = True

    def give_up_looking(self) -> None:
        self._may_have_work = self._may_have_children = False

    @property
    def wanted(self) -> int:
        """How many jobs to look for."""
        if not self.is_full:
            return (self._count - len(self._pool.busy)) * self._may_have_work
        return max(0, self._count + self._lent - len(self._pool.busy)) * self._may_have_children

    def count_lenders(self) -> None:
        if self.is_full:
            owner = self._installation.presence.announce()
            self._lent = min(
                self._installation.database.rows("count_waiting_parents", owner=owner)[0][0], self._most_lent
            )

    def note_ending(self) -> None:
        self._calm_at = time.monotonic() + _CALM_SECONDS

    @property
    def patience(self) -> float:
        """How long the next claim can wait."""
        if not self.wanted:
            return float("inf")
        return 0 if self._pool.idle or self._may_grow else self._calm_at - time.monotonic()

    @property
    def _may_grow(self) -> bool:
        return len(self._pool) < _EAGER_PROCESSES or time.monotonic() >= self._calm_at

    def make_room(self) -> None:
        """Start processes for the jobs that the next claim may bring. Raises OSError."""
        if self._may_grow and not self._pool.idle:
            for _ in range(min(self.wanted, _NEW_PROCESSES_A_TURN)):
                self._pool.grow()

    def claim(self) -> list[Saved]:
        """Call it inside a transaction."""
        queue, count = self._installation.queue, min(self.wanted, len(self._pool.idle))
        jobs = queue.next_for(self._name, count, only_children=self.is_full)
        if jobs and self._installation.keys.lack():  # It would only suspend them. A chore says why.
            jobs = []
        self.keeps_up = 0 < len(jobs) < count
        if len(jobs) < count:
            self._may_have_children = False
            self._may_have_work &= self.is_full
        self._to_evict = self._to_evict if self.is_full else 0
        return queue.take(jobs, self._actor, self._name)

    def plan_evictions(self, share: float) -> None:
        """As many jobs as are waiting for this worker may be evicted, until this is next called."""
        self._share, self._to_evict = share, 0
        if self.is_full and (overdue := sum(map(self._has_had_its_share, self._pool.busy))):
            with self._installation.database:
                waiting = self._installation.queue.next_for(self._name, overdue)
            self._to_evict = sum(job.read_at - job.modified_at > _WAITED_SECONDS for job in waiting)

    def evicts(self, sandbox: Sandbox) -> Conclusion | None:
        if not (self._to_evict and self._has_had_its_share(sandbox)):
            return None
        self._to_evict -= 1
        return _EVICTED

    def _has_had_its_share(self, sandbox: Sandbox) -> bool:
        # Under a concurrency limit, another job of the same runbook would start in the middle of this one.
        return bool(self._share) and sandbox.seconds > self._share and not sandbox.job.lane
