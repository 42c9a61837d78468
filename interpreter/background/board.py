"""The background jobs of one job, and the waiting for them."""

from __future__ import annotations

import threading
from collections.abc import Callable
from contextlib import suppress
from itertools import islice
from typing import TYPE_CHECKING

from interpreter.cancellation import Cancellation
from interpreter.host import Abort, Stream
from interpreter.session import Job
from interpreter.values.tables import Hashtable

if TYPE_CHECKING:
    from interpreter.background.tasks import Task

_KEY = "background jobs"
_LAST_ID = "last background job"
_GRACE_SECONDS = 0.5


class Board:
    def __init__(self, job: Job) -> None:
        self.job = job
        self.changed = threading.Condition()
        """Guards the state and the records of every task."""
        self.tasks: list[Task] = []
        """Those that have not ended."""
        self.turns: dict[Task, threading.Event] = {}
        """The thread jobs among them, in order. Each waits for its own event, so that a change does not wake all."""
        self.thread_limit = 5

    @classmethod
    def of(cls, job: Job) -> Board:
        board: Board = job.transient.get(_KEY) or job.transient.setdefault(_KEY, cls(job))
        return board

    @property
    def listed(self) -> Hashtable:
        """The job objects by id. It is checkpointed, so that a resumed job can tell which ones it has lost."""
        return self.job.table(_KEY)

    def take_ids(self, count: int) -> int:
        with self.changed:
            last: int = self.job.statics.get(_LAST_ID, 0)
            self.job.statics.put(_LAST_ID, last + count)
            return last + 1

    def give_turns(self) -> None:
        for turn in islice(self.turns.values(), self.thread_limit):
            turn.set()

    def announce(self) -> None:
        with self.changed:
            self.changed.notify_all()

    def wait(self, cancel: Cancellation, is_over: Callable[[], object], seconds: float | None = None) -> bool:
        with cancel.on_cancel(self.announce), self.changed:
            return bool(self.changed.wait_for(lambda: cancel.abort or is_over(), seconds))

    def finish_workflows(self) -> None:
        """A job must not be called complete while a workflow that it started with -AsJob is still at work."""
        self.wait(self.job.cancel, lambda: not any(task.holds_up_the_end for task in self.tasks))

    def __call__(self) -> None:
        """The job is ending: say what that cuts short, and stop it."""
        unfinished = self.tasks.copy()
        for task in unfinished:
            with suppress(Abort):  # A job that has lost its lease can no longer write.
                self.job.write(
                    Stream.WARNING,
                    f"The background job '{task.name}' was still {task.state.lower().replace('notstarted', 'waiting')} "
                    "and has been stopped: it cannot outlive the job that started it. Use Wait-Job to let it finish.\n",
                )
            task.stop()
        with self.changed:
            self.changed.wait_for(lambda: not self.tasks, _GRACE_SECONDS)
