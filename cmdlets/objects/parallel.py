"""ForEach-Object -Parallel: each object gets a thread, and a state of its own as a new runspace has."""

from __future__ import annotations

import time
from collections.abc import Callable
from functools import partial
from typing import Any

from cmdlets.objects.common import argument_error
from cmdlets.session.jobs import deliver
from cmdlets.session.starting import using_value
from interpreter.background.board import Board
from interpreter.background.tasks import ENDED, Task
from interpreter.commands.declaring import Call, Sink
from interpreter.dotnet.session.jobs import FAILURE, THREAD_JOB, register
from interpreter.errors import AUTOMATION, ErrorRecord, net_error
from interpreter.scriptblock import ScriptBlock
from interpreter.session import Session
from interpreter.snapshot.copying import Copier
from interpreter.streams import ERROR


class Pool:
    """Runs the block for several objects at once. What they write is passed on by the thread that feeds it."""

    def __init__(
        self,
        session: Session,
        block: ScriptBlock,
        using: dict[str, Any],
        pass_on: Callable[[int, Any], object],
        *,
        limit: int,
        seconds: int,
        shares_objects: bool,
    ) -> None:
        self.session = session
        self.block = ScriptBlock(block.code)
        self.using = using
        self.pass_on = pass_on
        self.limit = limit
        self.deadline = time.monotonic() + seconds if seconds else None
        self.shares_objects = shares_objects
        self.board = Board.of(session.job)
        self.running: list[Task] = []

    def add(self, item: Any) -> None:
        self._drain(self.limit - 1)
        task = Task(self.session, shares_objects=self.shares_objects)
        using, item = (self.using, item) if self.shares_objects else Copier().copy([self.using, item])
        session = task.new_session()
        session.scope.update(using)

        def work() -> str:
            self.block.each(session, session.scope)(item, session.job.output)
            return "Completed"

        self.running.append(task)
        task.start(session, work)

    def finish(self) -> None:
        self._drain(0)

    def close(self) -> None:
        for task in self.running:
            task.stop()
        self.board.wait(self.session.cancel, lambda: all(task.state in ENDED for task in self.running))

    def _drain(self, most: int) -> None:
        """Pass records on until no more than `most` are running."""
        while True:
            for task in self.running.copy():
                has_ended = task.state in ENDED
                for stream, record in task.take(keep=False):
                    if stream == FAILURE:
                        failure = ErrorRecord(record.exception, "PSTaskException", "InvalidOperation")
                        failure.place = record.place
                        stream, record = ERROR, failure
                    self.pass_on(stream, record)
                if has_ended:
                    self.running.remove(task)
            if len(self.running) <= most:
                return
            left = None if self.deadline is None else self.deadline - time.monotonic()
            if (left is not None and left <= 0) or not self.board.wait(self.session.cancel, self._has_news, left):
                message = "The pipeline has been stopped, because the time that -TimeoutSeconds gave has run out."
                raise net_error(f"{AUTOMATION}.PipelineStoppedException", message, "PSTaskException")

    def _has_news(self) -> bool:
        return any(task.records or task.state in ENDED for task in self.running)


def in_parallel(call: Call, block: ScriptBlock, limit: int, seconds: int, *, as_job: bool) -> Sink:
    using = {key: using_value(call, key) for key in block.code.using}
    if any(isinstance(value, ScriptBlock) for value in using.values()):
        message = "A ForEach-Object -Parallel using variable cannot be a script block. Pass its text instead."
        raise argument_error(message, "ParallelUsingVariableCannotBeScriptBlock")
    # A workflow's own objects must stay still for its checkpoints.
    shares = not call.scope.realm.is_body
    new_pool = partial(Pool, limit=limit, seconds=seconds, shares_objects=shares)
    if not as_job:
        pool = new_pool(call.session, block, using, partial(deliver, call))
        return Sink(pool.add, pool.finish, close=pool.close)
    items: list[Any] = []

    def start() -> None:
        task = Task(call.session, shares_objects=shares)
        session = task.new_session()
        own_using, own_items = (using, items) if shares else Copier().copy([using, items])
        pool = new_pool(session, block, own_using, task.keep)

        def work() -> str:
            Sink(pool.add, pool.finish, close=pool.close).run(own_items)
            return "Completed"

        job = register(task, THREAD_JOB, None, block.text)
        task.start(session, work)
        call.emit(job)

    return Sink(items.append, start)
