"""`Workflow -AsJob`: a workflow whose checkpoints are kept in memory."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from interpreter.background.tasks import Task
from interpreter.command_line import ArgumentError
from interpreter.commands.call import Call
from interpreter.commands.lookup import visible_functions
from interpreter.dotnet.session.jobs import WORKFLOW_JOB, register
from interpreter.errors import AUTOMATION, net_error
from interpreter.host import Abort, Ending, Outcome, Snapshot
from interpreter.inspection import apply_orders
from interpreter.isolation import inherit_preferences
from interpreter.linking import Runbook
from interpreter.session import Session
from interpreter.snapshot.decoder import Decoder
from interpreter.snapshot.encoder import Encoder
from interpreter.workflow.calling import Workflow
from interpreter.workflow.durable import DurableRun


class _Interruption(Abort):
    """Suspend-Job -Force: go back to the last checkpoint, without waiting for the next."""


class WorkflowTask(Task):
    def __init__(self, starter: Session, runbook: Runbook) -> None:
        super().__init__(starter)
        self.runbook = runbook
        self.chunks: list[bytes] = []
        self._is_abandoned = False

    @property
    def holds_up_the_end(self) -> bool:
        return self.state in ("Running", "Suspending")

    def checkpoint(self, snapshot: Snapshot, suspending: bool) -> bool:
        if snapshot.is_base:
            self.chunks = []
        self.chunks.append(snapshot.data)
        return self.state == "Suspending"

    def state_after(self, outcome: Outcome | None) -> str:
        if outcome is None:
            return "Completed"
        if outcome.ending is Ending.SUSPENDED:
            return "Suspended"
        state = self.fail(net_error(f"{AUTOMATION}.RuntimeException", outcome.reason, "WorkflowInterrupted"))
        return "Stopped" if outcome.ending is Ending.STOPPED else state

    def fail(self, failure: Exception) -> str:
        state = super().fail(failure)
        return "Suspended" if self.chunks else state

    def aborted(self, abort: Abort) -> str:
        return "Suspended" if isinstance(abort, _Interruption) else super().aborted(abort)

    def move_to(self, state: str) -> None:
        with self.board.changed:
            super().move_to("Stopped" if state == "Suspended" and self._is_abandoned else state)

    def stop(self) -> None:
        with self.board.changed:
            self._is_abandoned = True
            if self.state == "Suspended":
                self.move_to("Stopped")
        super().stop()

    def suspend(self, *, force: bool) -> None:
        with self.board.changed:
            if self.state == "Running":
                self.move_to("Suspending")
        if force and self.chunks:
            self.job.cancel.cancel(_Interruption())

    def resume(self, label: str | None) -> None:
        """In a fresh job, from the bytes alone. The lock keeps two callers from both resuming it."""
        with self.board.changed:
            if self.state == "Suspended":
                self._restart(label)

    def _restart(self, label: str | None) -> None:
        id, name = self.job.id, self.job.name
        self.renew()
        self.job.id, self.job.name = id, name
        run = DurableRun.restore(self.runbook, self.new_session(), self.chunks)
        try:
            must_store = apply_orders(run, label, {})
        except ArgumentError as error:
            kind = f"{AUTOMATION}.PSArgumentException"
            raise net_error(kind, str(error), "InvalidLabel", category="InvalidArgument") from None
        self.failure, run.objects = None, ()
        self.start(run.session, lambda: self.state_after(run.run(commit_first=must_store)))


def start_workflow(workflow: Workflow, call: Call, settings: dict[str, Any], piped: Sequence[Any]) -> None:
    """Start a call that has been bound, and write its job object."""
    blocks = [getattr(command, "block", None) for command in (workflow, *visible_functions(call.scope))]
    programs = list(dict.fromkeys(block.code.program for block in blocks if block))
    task = WorkflowTask(call.session, Runbook(programs, workflow.name, call.session.job.cache))
    session = task.new_session()
    inherit_preferences(session.scope, call.scope)
    # Two runs of checkpoints cannot track one object, so even the functions that it may call are copied.
    given = [workflow, call.bound, call.preferences, settings, list(piped)]
    workflow, bound, preferences, settings, piped = Decoder(programs).read([Encoder(programs).document(given)])
    inner = Call(workflow, session, session.scope, task.job.output, call.place)
    inner.bound, inner.preferences = bound, preferences
    run = DurableRun(task.runbook, session, workflow.new_frame(inner, settings, piped))
    job = register(task, WORKFLOW_JOB, settings.get("jobname"), workflow.name)
    task.job.id, task.job.name = job.instance_id, job.name
    call.host.anchor()
    task.start(session, lambda: task.state_after(run.run(commit_first=True)))
    call.emit(job)
