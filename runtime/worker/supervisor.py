"""A worker's one loop. It waits for job processes, notifications, signals and the clock."""

from __future__ import annotations

import os
import resource
import selectors
import signal
import socket
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import partial

from interpreter.commands.catalog import Catalog
from interpreter.threads import start_thread
from runtime.database import Topic
from runtime.errors import Interrupted, Outdated, StoreError
from runtime.installation import Installation, machine_name
from runtime.job_host import RENEW_AFTER
from runtime.jobs.attempts import Lease
from runtime.jobs.ledger import Conclusion, Parting
from runtime.model import Actor
from runtime.settings import Settings
from runtime.states import Cause, State
from runtime.worker.chores import Chores
from runtime.worker.desk import Desk
from runtime.worker.job_process import JobProcess, warm_up
from runtime.worker.log import Log
from runtime.worker.nursery import Nursery
from runtime.worker.pool import SPARES, Pool, Sandbox
from runtime.worker.slots import Slots
from runtime.workers import check_worker_name

_TICK_SECONDS = 1.0
_WATCH_SECONDS = 0.25
"""How often running jobs' time and memory are looked at."""
_GATHERING_SECONDS = 0.003
"""The pause between commits while jobs stream in and the worker keeps up. It delays no backlog, and the fewer
commits leave the processor and SQLite's lock to whoever is submitting."""

_HANDED_OVER = Conclusion(
    State.QUEUED, "Its worker is shutting down, and handed it over at a checkpoint.", Cause.HANDOVER
)
_CUT_OFF = Conclusion(
    State.QUEUED, "Its worker shut down. Work since its last checkpoint will run again.", Cause.HANDOVER
)
_STOPPED = Conclusion(State.STOPPED, "It was asked to stop.")
_UNKNOWN = Conclusion(State.QUEUED, "Its worker had no process for it.", Cause.CRASH)


def run_worker(settings: Settings, commands: Catalog, name: str, slots: int) -> None:
    """Serve until SIGTERM or Ctrl+C, and then drain. A second signal ends the wait for checkpoints."""
    check_worker_name(name)
    with ExitStack() as stack:
        installation = stack.enter_context(Installation(settings))
        start_thread(partial(warm_up, settings, commands)).join()  # So that no thread is left when it forks.
        nursery = stack.enter_context(closing(Nursery(lambda *ends: JobProcess(settings, commands, *ends).run())))
        _allow_descriptors()
        installation.keys.require()
        log = stack.enter_context(closing(Log(name)))
        selector = stack.enter_context(selectors.DefaultSelector())
        _Supervisor(installation, Pool(nursery, selector), selector, log, name, slots).run()


def _allow_descriptors() -> None:
    """Each job's process takes two, and the usual soft limit is 1,024."""
    with suppress(ValueError, OSError):
        resource.setrlimit(resource.RLIMIT_NOFILE, (resource.getrlimit(resource.RLIMIT_NOFILE)[1],) * 2)


class _Supervisor:
    def __init__(
        self, installation: Installation, pool: Pool, selector: selectors.BaseSelector, log: Log, name: str, slots: int
    ) -> None:
        actor = Actor(f"worker {name}")
        self._database = installation.database
        self._keys = installation.keys
        self._pool = pool
        self._selector = selector
        self._log = log
        self._owner = installation.presence.announce()
        self._report = {"owner": self._owner, "name": name, "machine": machine_name(), "process_id": os.getpid()}
        self._report |= {"slots": slots, "seconds": installation.settings.lease_seconds}
        self._slots = Slots(installation, pool, actor, name, slots)
        self._desk = Desk(installation, actor, pool, log, self._handover)
        self._chores = Chores(installation, self._owner, log)
        self._lease = Lease(installation.settings.lease_seconds)
        self._tick_at = self._watch_at = self._commit_at = 0.0
        self._calls_seen = 0
        self._signals = 0
        self._drain_until: float | None = None

    def run(self) -> None:
        self._listen()
        try:
            with self._hearing_signals():
                self._renew()
                self._log.event("worker.started", slots=self._report["slots"], database=self._database.name)
                while not self._is_drained():
                    self._take_turn()
            self._log.event("worker.stopped")
        except Outdated as error:
            self._log.event("worker.outdated", "error", message=str(error))
            raise
        finally:
            self._listener.close()

    def _is_drained(self) -> bool:
        if self._drain_until is None or self._pool.busy or self._desk.partings:
            return False
        return not self._desk.unstored or self._is_time_up()  # Leaving would make those jobs repeat their last stretch.

    def _is_time_up(self) -> bool:
        return self._drain_until is not None and (time.monotonic() >= self._drain_until or self._signals > 1)

    def _take_turn(self) -> None:
        if (gathering := self._commit_at - time.monotonic()) > 0:
            time.sleep(gathering)  # Not in `select`, where each message would wake it and put its sender aside.
        for key, events in self._selector.select(self._time_to_spare()):
            if not isinstance(key.data, Sandbox):
                self._try(key.data)
            elif key.fd not in self._selector.get_map():  # Its process has been ended in this turn.
                continue
            elif events & selectors.EVENT_WRITE:
                self._pool.send_more(key.data)
            else:
                self._desk.hear(key.data)
        now = time.monotonic()
        if self._signals and self._drain_until is None:
            self._try(self._begin_to_drain)
        if self._pool.busy and now >= self._watch_at:
            self._watch(now)
        self._try(self._commit)
        if now >= self._tick_at:
            self._tick_at = now + min(_TICK_SECONDS, self._lease.seconds * RENEW_AFTER / 2)
            for duty in (self._database.require_current, self._keep_lease, self._review, self._do_chores, self._plan):
                self._try(duty)

    def _time_to_spare(self) -> float:
        if self._desk.has_work:
            return 0
        due = min(self._tick_at, self._watch_at) if self._pool.busy else self._tick_at
        return max(0, min(due - time.monotonic(), self._slots.patience if self._drain_until is None else _TICK_SECONDS))

    def _try(self, duty: Callable[[], object]) -> None:
        """What fails, as on a full disk, is tried again at the next tick. The running jobs may yet finish."""
        try:
            self._database.insist(duty)
        except Outdated:
            raise
        except (StoreError, OSError) as error:
            self._log.event("worker.hindered", "error", message=str(error))
            self._slots.give_up_looking()

    def _commit(self) -> None:
        if self._desk.partings:
            self._slots.note_ending()
        claims = self._drain_until is None and self._slots.wanted
        if claims:
            self._try(self._slots.make_room)
        claim = self._slots.claim if claims and self._pool.idle else None
        is_shared = claim is not None and self._desk.has_work
        self._desk.commit(claim)
        if is_shared and self._slots.keeps_up:
            self._commit_at = time.monotonic() + _GATHERING_SECONDS

    def _handover(self, sandbox: Sandbox) -> Conclusion | None:
        return _HANDED_OVER if self._signals else self._slots.evicts(sandbox)

    # Every tick

    def _keep_lease(self) -> None:
        if self._lease.spent() > RENEW_AFTER:
            self._renew()
        self._desk.partings += self._desk.unstored
        self._desk.unstored = []

    def _renew(self) -> None:
        lease = Lease(self._lease.seconds)
        self._report["key_ids"] = self._keys.report()
        with self._database:
            self._database.write("report_worker", self._report | self._desk.tally | {"draining": bool(self._signals)})
            self._database.write("renew_leases", self._report)
        if self._lease.spent() > 1:
            self._log.event("lease.lapsed", "warning", seconds=round(self._lease.spent() * lease.seconds, 1))
            self._chores.excuse_the_silent(lease.seconds / 2)
        self._lease = lease

    def _review(self) -> None:
        """Bring the processes into line with what the database says this worker holds."""
        held = {
            (number, attempt): state
            for number, attempt, state in self._database.rows("list_held_jobs", owner=self._owner)
        }
        for sandbox in list(self._pool.busy):
            state = held.pop(sandbox.job.token, None)
            if state is None:
                self._log.event("job.lost", "warning", job=sandbox.job.id, attempt=sandbox.job.attempt)
                self._desk.kill(sandbox)
            elif state == State.STOPPING:
                sandbox.cut_off(_STOPPED)
        leaving = {parting.token for parting in (*self._desk.partings, *self._desk.unstored)}
        self._desk.partings += [Parting(token, _UNKNOWN) for token in held.keys() - leaving]

    def _do_chores(self) -> None:
        if self._lease.spent() > 1:  # The duties before this one may have waited out an outage.
            self._renew()
        if self._chores.do():
            self._tick_at = 0.0

    def _plan(self) -> None:
        self._pool.trim()
        if self._drain_until is None:
            while len(self._pool) < SPARES:
                self._pool.grow()
            self._slots.expect_work()
            self._slots.count_lenders()
            self._slots.plan_evictions(self._chores.settings["FairShareSeconds"])

    def _watch(self, now: float) -> None:
        self._watch_at = now + _WATCH_SECONDS
        limit = self._chores.settings["JobMemoryLimitInMB"]
        for sandbox in list(self._pool.busy):
            job = sandbox.job
            if now >= sandbox.kill_at:
                self._desk.kill(sandbox)
            elif sandbox.megabytes() > limit:
                reason = f"It used more than {limit:,} MB of memory, the limit that JobMemoryLimitInMB sets."
                self._desk.kill(sandbox, Conclusion(sandbox.state_after_exception, reason, Cause.EXCEPTION))
            elif job.timeout is not None and job.ran + sandbox.seconds >= job.timeout:
                sandbox.cut_off(
                    Conclusion(State.FAILED, f"It ran past its timeout of {job.timeout:g} s.", Cause.TIMEOUT)
                )
            elif self._is_time_up():
                sandbox.cut_off(_CUT_OFF)

    # Notifications and signals

    def _listen(self) -> None:
        self._listener = self._database.listen()
        self._selector.register(self._listener, selectors.EVENT_READ, self._hear_database)

    def _hear_database(self) -> None:
        try:
            topics = self._listener.hear()
        except Interrupted:
            self._log.event("database.lost", "warning")
            self._selector.unregister(self._listener)
            self._listener.close()
            self._listen()
            self._log.event("database.back")
            self._tick_at = 0.0
            return
        if Topic.REQUEST in topics:
            self._review()
            if self._chores.announce_endings():
                self._tick_at = 0.0
        if Topic.WORK in topics:
            self._slots.expect_work()
            if self._desk.calls != self._calls_seen:  # One of our own jobs may have started it.
                self._calls_seen = self._desk.calls
                self._slots.count_lenders()

    def _begin_to_drain(self) -> None:
        seconds = self._chores.settings["DrainTimeInSeconds"]
        self._drain_until = time.monotonic() + seconds
        self._log.event("worker.draining", jobs=len(self._pool.busy), seconds=seconds)
        self._renew()

    @contextmanager
    def _hearing_signals(self) -> Iterator[None]:
        def count(number: int, frame: object) -> None:
            self._signals += 1
            if self._signals > 1:  # A third must end it even while it waits for a locked file.
                for each in previous:
                    signal.signal(each, signal.SIG_DFL)
            if self._signals > 1 or not self._pool.busy:
                self._database.patience = 0
            with suppress(BlockingIOError):
                bell.send(b"!")

        ear, bell = socket.socketpair()
        bell.setblocking(False)
        previous = {number: signal.signal(number, count) for number in (signal.SIGTERM, signal.SIGINT)}
        with ear, bell:
            self._selector.register(ear, selectors.EVENT_READ, partial(ear.recv, 64))
            try:
                yield
            finally:
                for number, handler in previous.items():
                    signal.signal(number, handler)
