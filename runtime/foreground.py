"""Running in this process, in front of a person: new jobs, resumed jobs, and scripts with no job."""

from __future__ import annotations

import os
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import TYPE_CHECKING

from interpreter.execution import Execution
from interpreter.host import Abort, Outcome
from interpreter.lazy import lazy
from runtime.errors import Refused
from runtime.hosting import Screen, ServiceHost

if TYPE_CHECKING:
    from interpreter.commands.catalog import Catalog
    from interpreter.linking import Runbook
    from interpreter.values.tables import Hashtable
    from runtime.installation import Installation
    from runtime.job_host import JobHost
    from runtime.jobs.attempts import Attempt
    from runtime.jobs.ledger import Ledger
    from runtime.jobs.saved import Saved
    from runtime.model import Actor, Job

TICK_SECONDS = 0.1
"""How soon output is stored, and a stop is heard, between checkpoints."""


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
        self.host = ServiceHost(installation, screen, self)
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

    def run(self, runbook: Runbook, arguments: Hashtable, job: Job | None = None) -> Job:
        """Create a job and run it until it ends or suspends. `job` says where a stored runbook's came from."""
        from interpreter.snapshot import encode_value
        from runtime.jobs.saved import Inputs
        from runtime.model import Job

        new = (job or Job.new(runbook.name))._replace(foreground=True)
        inputs = Inputs(runbook.sources, runbook.workflow, os.getcwd(), encode_value(arguments))
        attempt = self._claim(lambda: self._installation.jobs.submit(new, inputs, self._installation.user))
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
        from runtime.resuming import prepare_run

        jobs = self._installation.jobs
        plan = jobs.plan_resume(job, label, repairs or {})
        runbook, run = prepare_run(plan, self._installation.cache, check=True)
        if not os.path.isdir(plan.inputs.directory):
            raise Refused(f"Job {job.id} runs in {plan.inputs.directory}, which is gone. Create it, and resume again.")
        attempt = self._claim(lambda: jobs.resume(plan, actor, repairs or (), note, here=True))
        return self._attend(attempt, runbook, plan.inputs.directory, run)

    def _claim(self, queue: Callable[[], Saved]) -> Attempt:
        """The job is queued and claimed in one transaction."""
        from runtime.jobs.attempts import Attempt, Lease

        installation = self._installation
        lease = Lease(installation.settings.lease_seconds)
        with installation.database:
            self._refuse_if_interrupted()
            saved = queue()
            claimed = saved._replace(job=installation.queue.claim(saved.job, installation.user))
        return Attempt(self._ledger, claimed, lease)

    @lazy
    def _ledger(self) -> Ledger:
        from runtime.jobs.ledger import Ledger

        return Ledger(self._installation.database, self._installation.user)

    def _attend(self, attempt: Attempt, runbook: Runbook, directory: str, run: Callable[[Execution], Outcome]) -> Job:
        from runtime.job_host import JobHost, own_fault

        host = JobHost(self._installation, self._screen, attempt, self)
        execution = self._new_execution(runbook, host, self._commands, directory, attempt.job.id)
        self._screen.began(attempt.job)
        with self._listening(lambda reason, at_once: (host.cut_off if at_once else host.ask_to_suspend)(reason)):
            try:
                with tending(host, attempt.lease.seconds):
                    conclusion = host.carry_out(lambda: run(execution), execution.interrupt)
            except Exception as error:
                self._ledger.finish(host.part(own_fault(error)))
                raise
            job = self._ledger.finish(host.part(conclusion))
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


@contextmanager
def tending(host: JobHost, lease_seconds: float) -> Iterator[None]:
    """With no worker to do it, a thread keeps the job's lease, stores its output and hears requests."""
    is_over = threading.Event()

    def tend() -> None:
        while not is_over.wait(min(TICK_SECONDS, lease_seconds / 8)):
            host.tend(alone=True)

    keeper = threading.Thread(target=tend, name="job keeper", daemon=True)
    keeper.start()
    try:
        yield
    finally:
        is_over.set()
        keeper.join()
