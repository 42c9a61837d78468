"""Where a supervisor serves its job processes.

All that they have sent since the last turn is committed in one transaction, together with the claims that fill the
slots which that frees. So the busier a worker is, the less each checkpoint costs it.
"""

from __future__ import annotations

import signal
import time
from collections.abc import Callable, Iterator
from typing import Any

from runtime.errors import NotOwner, ServiceError, StoreError
from runtime.fencing import LOST
from runtime.installation import Installation
from runtime.jobs.attempts import Lease
from runtime.jobs.ledger import GO_ON, Answer, Conclusion, Entry, Ledger, Parting
from runtime.jobs.saved import Saved
from runtime.model import Actor, Job
from runtime.states import FINAL, Cause, State
from runtime.worker.bypass import Passes
from runtime.worker.log import Log
from runtime.worker.pool import Pool, Sandbox
from runtime.worker.remote import Ask

Save = tuple[Sandbox, Entry]
Claim = Callable[[], list[Saved]]

_SIGNAL_NAMES = {each.value: each.name for each in signal.Signals}


class Desk:
    def __init__(
        self,
        installation: Installation,
        actor: Actor,
        pool: Pool,
        log: Log,
        handover: Callable[[Sandbox], Conclusion | None],
    ) -> None:
        """`handover` says whether a job that has just taken a checkpoint should leave."""
        self._installation = installation
        self._database = installation.database
        self._ledger = Ledger(self._database, actor)
        self._pool = pool
        self._log = log
        self._handover = handover
        self._passes = Passes()
        self._saves: list[Save] = []
        self.partings: list[Parting] = []
        """The endings that are yet to be stored."""
        self.unstored: list[Parting] = []
        """Those that the database has refused, as on a full disk."""
        self.calls = 0
        self.tally = {"checkpoints": 0, "checkpoint_seconds": 0.0}
        """For the metrics. It goes out with the heartbeat."""

    @property
    def has_work(self) -> bool:
        return bool(self._saves or self.partings)

    def hear(self, sandbox: Sandbox) -> None:
        try:
            request = sandbox.channel.receive()
        except EOFError:
            return self.kill(sandbox)
        match request:
            case (Ask.SAVE, *fields):
                self._saves.append((sandbox, Entry(*fields)))
                self._passes.note_save(sandbox)
            case (Ask.PASS, commits, seconds):
                self._count_checkpoints(commits, seconds)
                self._pool.answer(sandbox, self._passes.grants(sandbox))
            case (Ask.PART, parting, is_fit):
                self._part(sandbox, parting, is_fit)
            case (Ask.CALL, store, method, arguments, options):
                self.calls += 1
                work = getattr(self._ledger if store == "ledger" else getattr(self._installation, store), method)
                self._serve(sandbox, lambda: self._database.insist(lambda: work(*arguments, **options)))
            case (Ask.MORE, ticket, size):
                self._serve(sandbox, lambda: sandbox.cursors.page(ticket, size))
        return None

    def kill(self, sandbox: Sandbox, fate: Conclusion | None = None) -> None:
        """End the process, which may have died already, and the attempt that it was running."""
        had_job = sandbox in self._pool.busy
        code = self._pool.end(sandbox)
        self._saves = [save for save in self._saves if save[0] is not sandbox]
        if had_job:
            name = _SIGNAL_NAMES.get(-code, f"signal {-code}")
            how = f"was killed by {name}" if code < 0 else f"ended with exit code {code}"
            crash = Conclusion(State.QUEUED, f"Its process {how}.", Cause.CRASH)
            self.partings.append(Parting(sandbox.job.token, sandbox.fate or fate or crash))

    def commit(self, claim: Claim | None) -> None:
        if not (self.has_work or claim):
            return
        saves, partings = self._saves, self.partings
        self._saves, self.partings = [], []
        try:
            self._commit(saves, partings, claim)
        except StoreError:  # One job's fault must not be another's, so each tries alone.
            for save in saves:
                self._commit_alone([save], [], None)
            for parting in partings:
                self._commit_alone([], [parting], None)
            if claim:
                self._commit([], [], claim)

    def _commit_alone(self, saves: list[Save], partings: list[Parting], claim: None) -> None:
        try:
            self._commit(saves, partings, claim)
        except StoreError as error:
            self._log.event("store.failed", "error", message=str(error))
            self.unstored += partings
            for sandbox, _ in saves:
                self._pool.answer(sandbox, error)

    def _commit(self, saves: list[Save], partings: list[Parting], claim: Claim | None) -> None:
        checkpoints = [save for save in saves if save[1].sealed_chunk is not None]
        outputs = [save for save in saves if save[1].sealed_chunk is None]

        def write() -> tuple[list[State | None], list[Job | None], list[Saved], Lease]:
            lease, states = Lease(self._installation.settings.lease_seconds), []
            if len(saves) == 1 and not (partings or claim):
                return [self._ledger.save_alone(saves[0][1])], [], [], lease
            with self._database:
                endings = list(map(self._ledger.finish_later, partings))
                for kind in filter(None, (checkpoints, outputs)):
                    states += self._ledger.save_each([entry for _, entry in kind])
                return states, [end() for end in endings], claim() if claim else [], lease

        began = time.perf_counter()
        states, ended, claimed, lease = self._database.insist(write)
        self._count_checkpoints(len(checkpoints), len(checkpoints) * (time.perf_counter() - began))
        for saved in claimed:
            self._pool.assign(saved, lease)
        for (sandbox, entry), state in zip(checkpoints + outputs, states, strict=True):
            can_leave = state is State.RUNNING and entry.movable and entry.sealed_chunk is not None
            answer = NotOwner(LOST) if state is None else Answer(state, self._handover(sandbox) if can_leave else None)
            self._pool.answer(sandbox, None if answer == GO_ON else answer)
        for job in filter(None, ended):
            self._log.job("job.ended" if job.state in FINAL else "job.released", job)
        for saved in claimed:
            self._log.job("job.started", saved.job)

    def _count_checkpoints(self, count: int, seconds: float) -> None:
        self.tally["checkpoints"] += count
        self.tally["checkpoint_seconds"] += seconds

    def _part(self, sandbox: Sandbox, parting: Parting, is_fit: bool) -> None:
        if sandbox.fate is not None and parting.conclusion == Conclusion(State.SUSPENDED, sandbox.fate.reason):
            parting = parting._replace(conclusion=sandbox.fate)  # It was the cut that ended it, and not its own work.
        self.partings.append(parting)
        if is_fit and sandbox.fate is None:
            self._pool.release(sandbox)
        else:
            self._pool.end(sandbox)

    def _serve(self, sandbox: Sandbox, work: Callable[[], Any]) -> None:
        try:
            answer = work()
            if isinstance(answer, Iterator):
                answer = sandbox.cursors.open(answer)
        except ServiceError as error:
            answer = error
        except Exception as error:  # Not even a fault of ours in one job's request may end the others.
            self._log.event("request.failed", "error", job=sandbox.job.id, message=repr(error))
            answer = ServiceError(f"smaflow itself failed, with {type(error).__name__}. The worker's log has more.")
        self._pool.answer(sandbox, answer)
