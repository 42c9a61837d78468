"""What an owner writes for its job. Every write carries the fencing token, and a stale one changes nothing."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

from runtime.database import Database, Unexpected
from runtime.errors import NotOwner
from runtime.fencing import LOST, owned_state
from runtime.jobs.moves import move, save, step, storable
from runtime.jobs.recovery import recover
from runtime.model import AT_GATE, SLOTS, Actor, Job, Token
from runtime.states import OWNED, Cause, State


class Entry(NamedTuple):
    """Output, and with it the checkpoint that follows it. The counts are the job's once it is stored."""

    number: int
    attempt: int
    state: str
    """As the owner last saw it."""
    records: int
    errors: int
    warnings: int
    checkpoint: int
    checkpoint_base: int
    batch: tuple[int, int, str] | None = None
    """The place of its first record, the bits of its streams, and its text."""
    sealed_chunk: bytes | None = None
    suspension: str | None = None
    """Why the job stops at this checkpoint. Were that stored apart, a crash could send it through an approval gate."""
    movable: bool = True
    """Whether another process could go on from this checkpoint with nothing lost."""


class Conclusion(NamedTuple):
    """How an attempt ended."""

    state: State
    reason: str = ""
    cause: Cause = Cause.REQUEST
    exit_code: int | None = None


class Answer(NamedTuple):
    state: State
    handover: Conclusion | None = None
    """Given by a worker that wants the job to leave at this checkpoint."""


GO_ON = Answer(State.RUNNING)


class Parting(NamedTuple):
    token: Token
    conclusion: Conclusion
    last_output: Entry | None = None


class Ledger:
    """Its methods raise NotOwner, but for `save_each` and `finish_later`, which need a transaction and give None."""

    def __init__(self, database: Database, actor: Actor) -> None:
        self._database = database
        self._actor = actor

    def save(self, entry: Entry) -> Answer:
        state = self._database.insist(self.save_alone, entry)
        if state is None:
            raise NotOwner(LOST)
        return Answer(state)

    def save_alone(self, entry: Entry) -> State | None:
        """In a transaction of its own, which is usually one exchange with the server."""
        if entry.suspension is None:
            try:
                with self._database:
                    self._database.expect(_counting(entry), entry._asdict())
                    self._add_parts(entry)
            except Unexpected:  # Someone has asked something of the job or taken it, or this is stored already.
                pass
            else:
                return State(entry.state)
        with self._database:
            return self.save_each((entry,))[0]

    def save_each(self, entries: Sequence[Entry]) -> list[State | None]:
        """Entries with a checkpoint and those without are counted differently, so these must all be of one kind."""
        database, statement = self._database, _counting(entries[0])
        states: list[State | None] = []
        counts = database.change_each(statement, [entry._asdict() for entry in entries])
        for entry, changed in zip(entries, counts, strict=True):
            state: State | None = State(entry.state)
            if not changed or entry.suspension is not None:
                state = self._heed((entry.number, entry.attempt), entry.suspension)
            if state is not None and not changed:
                [changed] = database.change_each(statement, [entry._asdict() | {"state": state}])
            if state is not None and changed:  # Otherwise it has been stored, and the answer was lost.
                self._add_parts(entry)
            states.append(state)
        return states

    def _add_parts(self, entry: Entry) -> None:
        database, slot = self._database, entry.number * SLOTS
        if entry.batch is not None:
            place, streams, text = entry.batch
            database.write(
                "add_batch", {"slot": slot + place, "attempt": entry.attempt, "streams": streams, "batch": text}
            )
        if entry.sealed_chunk is not None:
            place = entry.checkpoint - entry.checkpoint_base
            if not place and entry.checkpoint > 1:
                database.write("delete_chunks", {"slot": slot, "first": slot})
            database.write("add_chunk", {"slot": slot + place, "sealed_data": entry.sealed_chunk})

    def _heed(self, token: Token, suspension: str | None) -> State | None:
        job = self._lock_later(token)()
        if job is not None and suspension is not None and job.state is State.RUNNING:
            job = move(self._database, job, State.SUSPENDING, self._actor, suspension)
        elif job is not None and suspension == AT_GATE and job.state is State.SUSPENDING:
            save(self._database, job._replace(reason=AT_GATE))  # Whoever resumes it must know that they approve.
        return job and job.state

    def poll(self, token: Token) -> State:
        return owned_state(self._database, token, hold=False)

    def renew(self, token: Token, seconds: float, waiting: str, suspension: str | None) -> State:
        """Extend the lease. One that has lapsed is won again only if nobody has taken the job meanwhile."""

        def renew() -> State:
            with self._database:
                if (state := self._heed(token, suspension)) is None:
                    raise NotOwner(LOST)
                row = {"number": token[0], "attempt": token[1], "seconds": seconds, "waiting": storable(waiting)}
                self._database.write("renew_lease", row)
                return state

        return self._database.insist(renew)

    def finish(self, parting: Parting) -> Job:
        def finish() -> Job:
            with self._database:
                if (job := self.finish_later(parting)()) is None:
                    raise NotOwner(LOST)
                return job

        return self._database.insist(finish)

    def finish_later(self, parting: Parting) -> Callable[[], Job | None]:
        """The job is locked in the same exchange as the transaction's next read."""
        locked = self._lock_later(parting.token)
        return lambda: (job := locked()) and self._finish(job, parting)

    def _finish(self, job: Job, parting: Parting) -> Job:
        """A request to stop beats any other ending, and one to suspend beats going back to the queue."""
        database, actor = self._database, self._actor
        state, reason, cause, exit_code = parting.conclusion
        last = parting.last_output
        if last is not None and last.batch is not None and last.batch[0] == job.records:  # Or its place is taken.
            self._add_parts(last)
            job = job._replace(records=last.records, errors=last.errors, warnings=last.warnings)
        if cause is Cause.CRASH:
            return recover(database, job, reason)
        if state is State.STOPPED and job.state is not State.STOPPING:
            job = step(database, job, State.STOPPING, actor, reason)
        if job.state is State.STOPPING:
            return move(database, job, State.STOPPED, actor, job.reason)
        if cause is Cause.EXCEPTION and job.tries < job.retries and job.state is State.RUNNING:
            state, cause, exit_code, reason = State.QUEUED, Cause.RETRY, None, f"It is tried again, after: {reason}"
            job = job._replace(tries=job.tries + 1)
        elif state is State.QUEUED and job.state is State.SUSPENDING:
            state, cause, reason = State.SUSPENDED, Cause.REQUEST, job.reason
        elif state is State.SUSPENDED and cause is Cause.EXCEPTION and job.reason == AT_GATE:
            cause, reason = Cause.REQUEST, f"{AT_GATE} {reason}"
        elif cause is Cause.EVICTION:
            job = job._replace(queued_at=job.read_at)
        return move(database, job._replace(crashes=0, cause=cause, exit_code=exit_code), state, actor, reason)

    def _lock_later(self, token: Token) -> Callable[[], Job | None]:
        rows = self._database.rows_later("lock_job", number=token[0])
        return lambda: next(
            (job for job in map(Job.from_row, rows()) if job.token == token and job.state in OWNED), None
        )


def _counting(entry: Entry) -> str:
    return "count_output" if entry.sealed_chunk is None else "count_checkpoint"
