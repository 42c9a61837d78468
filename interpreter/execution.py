"""One attempt at a job: from its start or from a checkpoint, to one of its endings."""

from __future__ import annotations

import os
import time
from collections.abc import Callable, Sequence
from typing import Any

from interpreter import ambient
from interpreter.commands.call import Call
from interpreter.commands.catalog import Catalog
from interpreter.commands.functions import run_prelude, script_command
from interpreter.commands.lookup import find_function, hoist
from interpreter.commands.model import Shape
from interpreter.errors import runtime_error
from interpreter.flow import Exit, Flow
from interpreter.handling import script_error
from interpreter.host import Abort, Ending, Host, Outcome, Stream
from interpreter.linking import Runbook
from interpreter.scope import Scope
from interpreter.secrets import Secrets, secrets_in
from interpreter.session import Job, Session
from interpreter.streams import ACTION_PREFERENCE, ERROR
from interpreter.threads import on_deep_stack
from interpreter.values.tables import Hashtable

LOOSE_ARGUMENTS = "$args"
"""The key of a script's arguments that belong to no parameter."""
CREDENTIAL_ASSET = "$credential:"
"""Before a parameter's name, among the arguments: its value names an asset, which is read as the job starts."""
_GRACE_SECONDS = 1.0
"""How long an interrupted script has to notice, before it is left behind."""


class Execution:
    def __init__(
        self, runbook: Runbook, host: Host, commands: Catalog, directory: str, job_id: str | None = None
    ) -> None:
        self.runbook = runbook
        job = self.job = Job(host, commands, job_id or os.urandom(16).hex(), self.runbook.name, self.runbook.cache)
        for program in reversed(self.runbook.programs):
            job.learn_spellings(program)
        job.stored_scripts = runbook.stored_scripts
        for secret in host.secrets:
            job.secrets.add(secret)
        self.session = Session(job, job.globals, directory, job.cancel)
        self._interrupted_at: float | None = None

    @property
    def secrets(self) -> Secrets:
        return self.job.secrets

    def interrupt(self, abort: Abort) -> None:
        """End the run, and have `start` or `resume` raise `abort`. Any thread or signal handler may call this."""
        self._interrupted_at = self._interrupted_at or time.monotonic()
        self.job.cancel.cancel(abort)

    def start(self, arguments: Hashtable) -> Outcome:
        return self._attempt(lambda: self._start(arguments))

    def resume(
        self, chunks: Sequence[bytes], label: str | None = None, repairs: dict[str, str] | None = None
    ) -> Outcome:
        from interpreter.workflow.durable import DurableRun

        run = self.in_session(lambda: DurableRun.restore(self.runbook, self.session, chunks))
        return self._attempt(lambda: run.resume(label, repairs or {}))

    def call(self, name: str, argv: Sequence[str]) -> Outcome:
        """Run one command, with arguments from a command line. Raises ArgumentError."""
        from interpreter.command_line import open_from_command_line

        call, sink = self.in_session(lambda: open_from_command_line(self.session, name, argv))
        outcome = self._attempt(sink.run)
        return Outcome(Ending.FAILED, exit_code=1) if call.failed and outcome.ending is Ending.COMPLETED else outcome

    def entry_call(self) -> Call:
        """Define what the runbook's files define, and return the call that the job begins with."""
        session, scope = self.session, self.job.globals
        main, *children = self.runbook.programs
        for program in reversed([child for child in children if child not in self.job.stored_scripts.values()]):
            file_scope = Scope(scope)
            run_prelude(program.main, session, file_scope)
            hoist(program.main, file_scope)
            for key, defined in file_scope.definitions.functions.items():
                if defined.kind == "Workflow":
                    scope.definitions.set_function(key, defined)
        run_prelude(main.main, session, scope)
        hoist(main.main, scope)
        script = script_command(main)
        command = find_function(scope, self.runbook.workflow.lower()) if self.runbook.workflow else script
        call = Call(command or script, session, scope, self.job.output, None)
        call.invoked_as, call.dotted = main.path, self.runbook.workflow is None
        return call

    def _start(self, arguments: Hashtable) -> Outcome | None:
        for stream in self.job.host.logged - {Stream.PROGRESS}:
            self.job.globals.assign(f"{stream.value.lower()}preference", ACTION_PREFERENCE["Continue"])
        call = self.entry_call()
        named = [self._argument(name, value) for name, value in arguments.items() if name != LOOSE_ARGUMENTS]
        loose = arguments.get(LOOSE_ARGUMENTS, ())
        shape: Shape = (*(f"-{name}:" for name, _ in named), "--", *[""] * len(loose))
        values = [*(value for _, value in named), None, *loose]
        for text in secrets_in(values):
            self.secrets.add(text)
        if self.runbook.workflow is None and self.runbook.programs[0].main.resumable is None:
            call.command.run(call, shape, values)
            return None
        from interpreter.workflow.durable import DurableRun

        return DurableRun.begin(self.runbook, call, shape, values).run()

    def _argument(self, name: str, value: Any) -> tuple[str, Any]:
        if not name.startswith(CREDENTIAL_ASSET):
            return name, value
        name, credential = name.removeprefix(CREDENTIAL_ASSET), self.job.host.credential(value)
        if credential is None:
            message = f"The credential asset '{value}', which was given for -{name}, has been removed."
            raise runtime_error(message, "CredentialNotFound")
        return name, credential

    def in_session(self, task: Callable[[], Any]) -> Any:
        def run() -> Any:
            ambient.SESSION.set(self.session)
            return task()

        return on_deep_stack(run, self._gives_up)

    def _gives_up(self) -> Abort | None:
        overdue = self._interrupted_at is not None and time.monotonic() > self._interrupted_at + _GRACE_SECONDS
        return self.job.cancel.abort if overdue else None

    def _attempt(self, run: Callable[[], Outcome | None]) -> Outcome:
        def to_outcome() -> Outcome:
            try:
                try:
                    outcome = run() or Outcome(Ending.COMPLETED)
                except (Exception, Flow) as ending:
                    outcome = self._outcome_of(ending)
                if outcome.ending is Ending.COMPLETED and "background jobs" in self.job.transient:
                    self.job.transient["background jobs"].finish_workflows()
                if outcome.ending is not Ending.SUSPENDED:
                    self.job.settle(closing=True)
            except Exception as failure:
                outcome = self._outcome_of(failure)
            finally:
                self.job.release()
            return outcome._replace(reason=self.secrets.mask(outcome.reason))

        outcome: Outcome = self.in_session(to_outcome)
        return outcome

    def _outcome_of(self, ending: Exception | Flow) -> Outcome:
        if isinstance(ending, Exit) and ending.code:
            return Outcome(Ending.FAILED, f"The script ended with exit code {ending.code}.", ending.code)
        if isinstance(ending, Flow):
            return Outcome(Ending.COMPLETED)
        error = script_error(ending)
        self.job.show(ERROR, error.record)
        if error.from_workflow:
            return Outcome(Ending.FAULTED, error.record.describe())
        return Outcome(Ending.FAILED, error.record.describe(), 1)
