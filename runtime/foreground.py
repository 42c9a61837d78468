"""Running in this process, in front of a person: new jobs, resumed jobs, and scripts with no job."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import TYPE_CHECKING

from interpreter.execution import Execution
from interpreter.host import Abort, Outcome
from runtime.errors import Refused
from runtime.hosting import Screen, ServiceHost

if TYPE_CHECKING:
    from interpreter.commands.catalog import Catalog
    from interpreter.linking import Runbook
    from interpreter.values.tables import Hashtable
    from runtime.attempts import Attempt
    from runtime.installation import Installation
    from runtime.model import Actor, Job


class Foreground:
    """Runs nest, because Resume-SmaJob continues a job from inside a script. The innermost hears an interruption
    first, and the others as it returns to them."""

    def __init__(
        self,
        installation: Installation,
        commands: Catalog,
        screen: Screen,
        new_execution: Callable[..., Execution] = Execution,
    ) -> None:
        self.host = ServiceHost(installation, screen, self.resume)
        """For whatever runs with no job."""
        self._installation = installation
        self._commands = commands
        self._screen = screen
        self._new_execution = new_execution
        self._listeners: list[Callable[[str, bool], object]] = []
        self._interruption: tuple[str, bool] | None = None

    def interrupt(self, reason: str, at_once: bool) -> None:
        """Suspend a job at its next checkpoint, or at once. A script with no job ends. Safe in a signal handler."""
        self._interruption = (reason, at_once)
        self._pass_on_interruption()

    def evaluate(self, runbook: Runbook, run: Callable[[Execution], Outcome]) -> Outcome | None:
        """Run with no job record. None means that it was interrupted."""
        execution = Execution(runbook, self.host, self._commands, os.getcwd())
        with self._listening(lambda reason, at_once: execution.interrupt(Abort(reason))):
            try:
                return run(execution)
            except Abort:
                return None

    def run(self, runbook: Runbook, arguments: Hashtable) -> Job:
        """Create a job and run it until it ends or suspends."""
        from interpreter.snapshot import encode_value
        from runtime.attempts import Attempt
        from runtime.saved import Inputs

        jobs, user = self._installation.jobs, self._installation.user
        inputs = Inputs(runbook.sources, runbook.workflow, os.getcwd(), encode_value(arguments))
        with jobs.database:
            self._refuse_if_interrupted()
            attempt = Attempt(jobs, jobs.submit(runbook.name, inputs, user, foreground=True), user)
        return self._attend(attempt, runbook, inputs.directory, lambda execution: execution.start(arguments))

    def resume(
        self,
        job: Job,
        actor: Actor,
        label: str | None = None,
        repairs: Mapping[str, str] | None = None,
        note: str | None = None,
    ) -> Job:
        """Continue a job from its checkpoint. All that can be refused is refused before the job changes."""
        from runtime.attempts import Attempt
        from runtime.resuming import prepare_resume

        jobs = self._installation.jobs
        plan = jobs.plan_resume(job, label, repairs or {})
        runbook, run = prepare_resume(plan, self._installation.cache)
        if not os.path.isdir(plan.inputs.directory):
            raise Refused(f"Job {job.id} runs in {plan.inputs.directory}, which is gone. Create it, and resume again.")
        with jobs.database:
            self._refuse_if_interrupted()
            attempt = Attempt(jobs, jobs.resume(plan, actor, repairs or (), note), self._installation.user)
        return self._attend(attempt, runbook, plan.inputs.directory, run)

    def _attend(self, attempt: Attempt, runbook: Runbook, directory: str, run: Callable[[Execution], Outcome]) -> Job:
        from runtime.job_host import JobHost

        host = JobHost(self._installation, self._screen, self.resume, attempt)
        execution = self._new_execution(runbook, host, self._commands, directory, attempt.job.id)
        self._screen.began(attempt.job)
        with self._listening(lambda reason, at_once: (host.cut_off if at_once else host.ask_to_suspend)(reason)):
            job = host.carry_out(lambda: run(execution), execution.interrupt)
            self._screen.ended(job)
        return job

    @contextmanager
    def _listening(self, listener: Callable[[str, bool], object]) -> Iterator[None]:
        self._listeners.append(listener)
        try:
            self._pass_on_interruption()
            yield
        finally:
            self._listeners.remove(listener)
            self._pass_on_interruption()

    def _refuse_if_interrupted(self) -> None:
        if self._interruption is not None:
            raise Refused("Interrupted before the job began. Nothing has run.")

    def _pass_on_interruption(self) -> None:
        if self._interruption is not None:
            for listener in self._listeners[-1:]:
                listener(*self._interruption)
