"""A workflow as a command: binding a call to a new frame, and running that frame."""

from __future__ import annotations

import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from interpreter.automatic import WORKFLOW
from interpreter.commands.binder import bind
from interpreter.commands.call import Call
from interpreter.commands.functions import MAX_CALL_DEPTH, take_arguments
from interpreter.commands.lookup import hoist
from interpreter.commands.model import Command, Shape, Sink
from interpreter.commands.signature import Signature
from interpreter.dialect import DESKTOP
from interpreter.errors import unsupported
from interpreter.flow import Exit, Jump
from interpreter.handling import depth_exceeded, script_error
from interpreter.host import Abort
from interpreter.isolation import inherit_preferences
from interpreter.scope import Definitions, Realm, Scope
from interpreter.scriptblock import ScriptBlock
from interpreter.streams import ACTION_PREFERENCE
from interpreter.values.arrays import Array
from interpreter.values.base import Value, each, write
from interpreter.workflow.frames import Frame, Steps
from interpreter.workflow.options import REMOTING_KEYS, check_workflow_targets
from interpreter.workflow.scheduler import Branch, Scheduler, cannot_checkpoint

MAX_WORKFLOW_DEPTH = 1_000
"""Each checkpoint looks at every frame, so a workflow that calls itself without end gets slower with each call."""
_CLOCK = "<clock>"
_PASSED_DOWN = ("pspersist", "erroraction", "warningaction", "informationaction", "verbose", "psprivatemetadata")
"""The settings of a call that also hold in the workflows that it calls."""


class TimeIsUp(Abort):
    """-PSRunningTimeoutSec or -PSElapsedTimeoutSec has passed, which stops the job."""


class Workflow(Command, tag="workflow"):
    saved = ("name", "block", "home")
    kind = "Workflow"

    def __init__(self, name: str, block: ScriptBlock, home: Definitions) -> None:
        self.name = name
        self.block = block
        self.home = home
        """The functions and workflows that were in view where it was defined."""

    def signature(self, call: Call) -> Signature:
        signature = self.block.code.signature(call.session, call.scope)
        signature.has_args = "args" in self.block.code.uses
        return signature

    def bind(self, call: Call, shape: Shape, values: Sequence[Any]) -> dict[str, Any]:
        """Bind the arguments, and return the common ones."""
        signature = self.signature(call)
        if call.piped and signature.piped:
            what = f"piping to the workflow parameter -{signature.piped[0].name}"
            raise unsupported(what, "A workflow reads what is piped to it from $input.")
        call.piped = False
        bind(call, signature, shape, values)
        settings = {key: value for key, value in call.bound.items() if signature.parameters[key].is_common}
        check_workflow_targets(call, settings)
        return settings

    def new_frame(self, call: Call, settings: dict[str, Any], piped: Sequence[Any]) -> Frame:
        caller, session, code = call.scope, call.session, self.block.code
        scope = Scope.root(self.home)
        scope.realm = Realm(scope, session.job.globals, self.block.module, is_body=True)
        if caller.realm.is_body:
            scope.update({key: caller.realm.script[key] for key in _PASSED_DOWN if key in caller.realm.script})
            if "pscomputername" in caller.realm.script or "psconnectionuri" in caller.realm.script:
                keys = REMOTING_KEYS[2 * ("pscomputername" in settings or "psconnectionuri" in settings) :]
                scope.update({key: caller.realm.script[key] for key in keys if key in caller.realm.script})
        scope.update({key: value for key, value in settings.items() if value is not None})
        scope[WORKFLOW] = self
        if settings.get("erroraction") == ACTION_PREFERENCE["Suspend"]:  # It is for terminating errors only.
            call.preferences = {key: value for key, value in call.preferences.items() if key != "erroractionpreference"}
        if settings.get("psrunningtimeoutsec") or settings.get("pselapsedtimeoutsec"):
            scope[_CLOCK] = Clock(settings.get("psrunningtimeoutsec", 0), settings.get("pselapsedtimeoutsec", 0))
        inherit_preferences(scope, caller)
        hoist(code, scope)
        outer, session.dialect = session.dialect, DESKTOP
        try:
            take_arguments(call, code, self.signature(call), scope)
        finally:
            session.dialect = outer
        given = settings.get("inputobject")
        if piped or given is not None or "input" in code.uses:
            scope["input"] = Array(piped if given is None else each(given))
        return Frame(self.name, code.program, scope)

    def open(self, call: Call, shape: Shape, values: Sequence[Any]) -> Sink:
        """A call from plain code or from an expression. It runs within the enclosing step, with no checkpoints."""
        settings = self.bind(call, shape, values)
        piped: list[Any] = []

        def end() -> None:
            if settings.get("asjob"):
                from interpreter.background import start_workflow

                return start_workflow(self, call, settings, piped)
            if self.name.lower() in self.block.code.program.checkpointing:
                refusal = cannot_checkpoint(self.name)
                call.claim(refusal.record)
                raise refusal
            frame, emit = self.new_frame(call, settings, piped), call.emit
            # Branches write from their own threads, where a later stage of the caller's must not run.
            held: list[Any] = []
            call.emit = emit if call.to_screen else held.append
            try:
                Scheduler(None).run(call.session, lambda branch: run_frame(call, frame, branch))
            except Exception:
                write(emit, Array(held))
                raise
            return write(emit, Array(held))

        return Sink(piped.append, end)


def run_frame(call: Call, frame: Frame, branch: Branch) -> Steps[None]:
    """Start a workflow's frame, or re-enter it."""
    session, scope = call.session, frame.scope
    if len(session.calls) >= MAX_WORKFLOW_DEPTH and frame.at < 0:
        _check_depth(session.calls)
    if "pscmdlet" in scope:
        rejoin_cmdlet(call, scope)
    outer = session.dialect, session.scope, session.catching
    session.dialect, session.scope, session.catching = DESKTOP, scope, 0
    session.calls.append(call)
    steps = scope[WORKFLOW].block.code.resumable(session, scope, call.emit, frame, frame.enter(session, branch))
    try:
        if _CLOCK in scope:
            with scope[_CLOCK].running(call):
                yield from steps
        else:
            yield from steps
    except (Exit, Jump):
        pass
    except Exception as failure:
        error = script_error(failure)
        error.fatal, error.from_workflow, error.thrown, error.leaves_branch = True, True, False, False
        raise error from None
    finally:
        session.calls.pop()
        session.dialect, session.scope, session.catching = outer


def rejoin_cmdlet(call: Call, scope: Scope) -> None:
    from interpreter.dotnet.automation.cmdlet import ScriptCmdlet

    if isinstance(cmdlet := scope["pscmdlet"], ScriptCmdlet):
        cmdlet.rejoin(call, scope)


def _check_depth(calls: Sequence[Call]) -> None:
    if len(calls) >= MAX_CALL_DEPTH:
        raise depth_exceeded()
    if sum(type(call.command) is Workflow for call in calls) >= MAX_WORKFLOW_DEPTH:
        error = depth_exceeded(f" Workflows can call one another {MAX_WORKFLOW_DEPTH:,} deep. Use a loop.")
        error.passes_branches = True
        raise error


class Clock(Value, tag="clock"):
    """The time that a workflow has left. Running time stands still while the job is suspended."""

    _since: float | None = None

    def __init__(self, running: int, elapsed: int) -> None:
        self.running_left = float(running or "inf")
        self.deadline = time.time() + float(elapsed or "inf")

    def _running_left(self) -> float:
        return self.running_left - (time.monotonic() - self._since if self._since else 0)

    def state(self) -> Any:
        return {"running_left": self._running_left(), "deadline": self.deadline}

    @contextmanager
    def running(self, call: Call) -> Iterator[None]:
        self._since = time.monotonic()
        left, name = min((self.running_left, "Running"), (self.deadline - time.time(), "Elapsed"))
        reason = TimeIsUp(f"The workflow '{call.command.name}' ran past its -PS{name}TimeoutSec.")
        if left <= 0:
            raise reason
        timer = threading.Timer(min(left, threading.TIMEOUT_MAX), call.session.job.cancel.cancel, [reason])
        timer.daemon = True
        timer.start()
        try:
            yield
        finally:
            timer.cancel()
