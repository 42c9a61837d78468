"""A supervisor's job processes, busy and idle."""

from __future__ import annotations

import selectors
import socket
import time
from contextlib import suppress
from typing import Any

import psutil

from runtime.jobs.attempts import Lease
from runtime.jobs.ledger import Conclusion
from runtime.jobs.saved import Saved
from runtime.model import Job
from runtime.states import State
from runtime.worker.channel import Channel
from runtime.worker.nursery import Nursery
from runtime.worker.remote import Cursors

SPARES = 2
_IDLE_SECONDS = 60
_GRACE_SECONDS = 2.0
"""How long a job that is cut off has to store its output and end its programs, before its process is killed."""


class Sandbox:
    """One job process, as its supervisor knows it."""

    job: Job
    state_after_exception: State

    def __init__(self, pid: int, requests: socket.socket, orders: socket.socket) -> None:
        requests.setblocking(False)
        self.pid = pid
        self.channel = Channel(requests)
        self.orders = Channel(orders)
        self.since = time.monotonic()
        """When it took its job, or became idle."""
        self.fate: Conclusion | None = None
        """How its job ends, now that it has been cut off."""
        self.kill_at = float("inf")
        self.cursors = Cursors()
        self._process = psutil.Process(pid)

    @property
    def seconds(self) -> float:
        return time.monotonic() - self.since

    def megabytes(self) -> float:
        with suppress(psutil.Error):
            return self._process.memory_info().rss / (1 << 20)
        return 0

    def cut_off(self, fate: Conclusion) -> None:
        if self.fate is None:
            self.fate, self.kill_at = fate, time.monotonic() + _GRACE_SECONDS
            self.orders.send((self.job.token, fate.reason))


class Pool:
    def __init__(self, nursery: Nursery, selector: selectors.BaseSelector) -> None:
        self._nursery = nursery
        self._selector = selector
        self.busy: set[Sandbox] = set()
        self.idle: list[Sandbox] = []
        """The last to be used comes last, and is used next: its memory is the warmest."""

    def __len__(self) -> int:
        return len(self.busy) + len(self.idle)

    def grow(self) -> None:
        """Raises OSError."""
        sandbox = Sandbox(*self._nursery.fork())
        self._selector.register(sandbox.channel.socket, selectors.EVENT_READ, sandbox)
        self.idle.insert(0, sandbox)

    def assign(self, saved: Saved, lease: Lease) -> None:
        sandbox = self.idle.pop()
        sandbox.job, sandbox.since = saved.job, time.monotonic()
        is_resumable = saved.inputs.workflow is not None or saved.job.checkpoint
        sandbox.state_after_exception = State.SUSPENDED if is_resumable else State.FAILED
        self.busy.add(sandbox)
        self.answer(sandbox, (saved, lease))

    def release(self, sandbox: Sandbox) -> None:
        self.busy.remove(sandbox)
        sandbox.since, sandbox.cursors = time.monotonic(), Cursors()
        self.idle.append(sandbox)

    def end(self, sandbox: Sandbox) -> int:
        """Returns its exit code."""
        self.busy.discard(sandbox)
        with suppress(ValueError):
            self.idle.remove(sandbox)
        self._selector.unregister(sandbox.channel.socket)
        code = self._nursery.end(sandbox.pid)
        sandbox.channel.socket.close()
        sandbox.orders.socket.close()
        return code

    def trim(self) -> None:
        for sandbox in [sandbox for sandbox in self.idle[:-SPARES] if sandbox.seconds > _IDLE_SECONDS]:
            self.end(sandbox)

    def answer(self, sandbox: Sandbox, answer: Any) -> None:
        if not sandbox.channel.send([answer]):
            self._selector.modify(sandbox.channel.socket, selectors.EVENT_WRITE, sandbox)

    def send_more(self, sandbox: Sandbox) -> None:
        if sandbox.channel.flush():
            self._selector.modify(sandbox.channel.socket, selectors.EVENT_READ, sandbox)
