"""Which of a job's shells a call gets, when another is started, and who waits."""

from __future__ import annotations

import threading
import time
from collections.abc import Collection
from typing import NamedTuple

from interpreter.session import Job, Session
from runtime.hosts import steps
from runtime.hosts.channel import GLANCE_SECONDS
from runtime.hosts.shell import Shell
from runtime.hosts.steps import Steps

_KEPT_SECONDS = 0.25
"""For how long a shell is kept as it is for the branch that last used it, since a sign-in takes a real service time."""
_LONGEST_YIELD_SECONDS = 5.0
"""After so long, the call at the head of the queue no longer gives way to those."""


class Wish(NamedTuple):
    steps: Steps
    homes: Collection[Shell]
    """Where the objects that the call is given live."""
    is_tied: bool
    """Whether one of those cannot be moved."""
    is_stateful: bool
    """Whether the call leaves what no other shell could be given."""


class Seats:
    def __init__(self, job: Job, computer: str, most: int) -> None:
        self.job = job
        self.computer = computer
        self.most = most
        self.applied: dict[Shell, Steps] = {}
        """Each shell, the oldest first, with the steps that it has had. It is replaced and never changed."""
        self.only: Shell | None = None
        """The one that all must share, since it holds what no other could be given."""
        self._choosing = threading.Lock()
        self._queue = threading.Lock()
        self._head_since: float | None = None
        self._released = threading.Event()
        self._is_closed = False

    def close(self) -> None:
        with self._choosing:
            self._is_closed = True
        for shell in self.applied:
            shell.close()

    def note(self, shell: Shell, had: Steps) -> None:
        with self._choosing:
            if shell in self.applied:
                self.applied = {**self.applied, shell: had}

    def take(self, session: Session, wish: Wish) -> tuple[Shell, bool]:
        """A leased shell, which may be yet to open, and whether that takes time. Only the head of the queue looks."""
        since = self._head_since
        is_fair = since is None or time.monotonic() - since < _LONGEST_YIELD_SECONDS
        if is_fair and (shell := self._try(session, wish, only_as_it_is=since is not None, yields=False)):
            return shell, not shell.is_open
        while not self._queue.acquire(timeout=GLANCE_SECONDS * 3):
            session.cancel.check()
        self._head_since = since = time.monotonic()
        try:
            while True:
                self._released.clear()
                yields = time.monotonic() - since < _LONGEST_YIELD_SECONDS
                if shell := self._try(session, wish, only_as_it_is=False, yields=yields):
                    return shell, True
                if not [each for each in self.applied if each.help_along(session)]:
                    self._released.wait(GLANCE_SECONDS)
        finally:
            self._head_since = None
            self._queue.release()

    def _try(self, session: Session, wish: Wish, *, only_as_it_is: bool, yields: bool) -> Shell | None:
        with self._choosing:
            session.cancel.check()
            self.applied = {shell: had for shell, had in self.applied.items() if not shell.has_ended}
            candidates, may_start = self._candidates(session, wish)
            for shell in candidates:
                is_changed = bool(steps.surplus(self.applied[shell], wish.steps))
                is_kept = only_as_it_is or (yields and time.monotonic() - shell.released_at < _KEPT_SECONDS)
                if not (is_changed and is_kept) and shell.try_lease():
                    break
            else:
                if only_as_it_is or not (may_start and self._make_room()):
                    return None
                shell = self._new_shell()
            if wish.is_stateful:
                self.only = shell
            return shell

    def _candidates(self, session: Session, wish: Wish) -> tuple[list[Shell], bool]:
        """The best first, and whether a new one is better than waiting for them."""
        if self.only in self.applied and self.only:
            return [self.only], False
        plans = {shell: steps.plan(had, wish.steps) for shell, had in self.applied.items()}
        costs = {shell: len(plan) for shell, plan in plans.items() if plan is not None}
        fitting = sorted(costs, key=costs.__getitem__)
        at_home = [shell for shell in fitting if shell in wish.homes]
        if at_home and wish.is_tied:
            return at_home, False
        has_room = len(self.applied) < self.most
        if has_room and session.branch is not None:  # It need not undo what a sibling has signed in to.
            fitting = [shell for shell in fitting if not steps.surplus(self.applied[shell], wish.steps)]
        return [*at_home, *fitting], has_room or not costs

    def _make_room(self) -> bool:
        """The oldest is spared, even beyond the limit: it has the objects from before the parallel block."""
        if len(self.applied) < max(self.most, 2):
            return True
        spare = next((shell for shell in list(self.applied)[:0:-1] if shell.try_lease()), None)
        if spare is not None:
            spare.close()
            spare.release()
        return spare is not None

    def _new_shell(self) -> Shell:
        shell = Shell(self.job, self.computer, is_live=True)
        shell.on_release, shell.has_ended = self._released.set, self._is_closed
        shell.try_lease()
        self.applied = {**self.applied, shell: ()}
        return shell
