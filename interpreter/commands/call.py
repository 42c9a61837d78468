"""One run of one command: its way to the streams, the caller's scope and the host."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, NoReturn

from interpreter.conversion import to_bool, try_convert
from interpreter.dotnet.names import require_type
from interpreter.errors import AUTOMATION, ErrorRecord, NetException, PSError, net_error
from interpreter.flow import StopUpstream
from interpreter.host import Effect, Host, Stream
from interpreter.isolation import block_scope
from interpreter.scope import Scope
from interpreter.session import Session, preference
from interpreter.streams import (
    CONFIRM_IMPACT,
    DEBUG,
    ERROR,
    INFORMATION,
    PREFERENCE_KEYS,
    VERBOSE,
    WARNING,
    DebugRecord,
    InformationRecord,
    Streams,
    VerboseRecord,
    WarningRecord,
)
from interpreter.values.base import MISSING, Out, write

if TYPE_CHECKING:
    from interpreter.commands.model import Command, Sink
    from interpreter.commands.reflection import BoundParameters
    from interpreter.commands.signature import Parameter
    from interpreter.dialect import Dialect
    from interpreter.hosted.targets import Target
    from interpreter.program import Place
    from interpreter.snapshot.copying import Copier
    from interpreter.values.arrays import Array

_NONE: dict[str, Any] = {}


class Call:
    bound = _NONE
    """The arguments that were given, by lower-case parameter name."""
    listed: BoundParameters | None = None
    """The same as scripts see them, once one has asked."""
    parameter_set = ""
    preferences = _NONE
    """What the common parameters ask for, by the key of the preference variable that each overrides."""
    invoked_as = ""
    piped = False
    """Whether another stage comes before this one."""
    dotted = False
    """Whether it was called with the dot operator."""
    arguments: Array | None = None
    """Those that no parameter took."""
    streams: Streams | None = None
    """Where its streams lead, if a redirection or a common parameter has changed that."""
    delayed: dict[Parameter, Any] | None = None
    """Script blocks that stand for a parameter's value, to be run for each piped object."""
    emits_bytes = False
    """Whether `emit` leads to a sink that takes bytes."""
    copies_input: Copier | None = None
    """For plain code under a workflow, what must copy the objects that are piped to it."""
    sleep: Callable[[float], object] | None = None
    """In a workflow's body, what takes over a sleep, so that no thread has to wait."""
    prompt_for: Callable[[Parameter], Any] | None = None
    pipeline_variable: tuple[Scope, str] | None = None
    """Where -PipelineVariable puts each object, until the pipeline ends."""
    captures: dict[str, Array] | None = None
    """The lists that -OutVariable and its kin fill, by the parameter's key."""
    stage = (1, 1)
    """Its position among the commands of its pipeline, and their number."""
    targets: Sequence[Target | None] = ()
    """For a command that reaches other computers by itself, those that its activity names. None is this one."""
    failed = False
    _block_scope: Scope | None = None

    def __init__(self, command: Command, session: Session, scope: Scope, emit: Out, place: Place | None) -> None:
        self.command = command
        self.session = session
        self.scope = scope
        """The caller's."""
        self.emit = emit
        """Writes one object, without unrolling it."""
        self.place = place

    @property
    def host(self) -> Host:
        return self.session.job.host.outermost

    @property
    def frame_name(self) -> str:
        """As a stack trace has it."""
        return "<ScriptBlock>" if self.command.kind in ("Script", "ExternalScript") else self.command.name

    @property
    def dialect(self) -> Dialect:
        return self.session.dialect

    @property
    def to_screen(self) -> bool:
        """Whether `emit` leads straight to the job's output, with nothing to capture or process it."""
        return self.emit == self.session.job.output

    @property
    def block_scope(self) -> Scope:
        """Where script block arguments run: the caller's scope, or one that keeps them from assigning a workflow's."""
        if not self.scope.realm.is_body:
            return self.scope
        if self._block_scope is None:
            self._block_scope = block_scope(self.scope)
        return self._block_scope

    def admit(self, effect: Effect, target: str) -> None:
        """The gate. Call it just before anything that changes the outside or reaches another system."""
        self.session.admit(effect, target)

    def routed(self, sink: Sink) -> Sink:
        """The command's sink, taking its steps with the streams that this call has."""
        routes = self.streams
        if routes is None:
            return sink
        is_capturing = len(routes[ERROR].captures) > len(self.session.streams[ERROR].captures)
        return sink.through(partial(take_routed, self.session, routes, is_capturing))

    def emit_all(self, value: Any) -> None:
        """Write a value as an expression statement does. Accepts NOTHING."""
        write(self.emit, value)

    def stop_upstream(self) -> NoReturn:
        """End the stages before this one. This stage and later ones still get their `end`."""
        raise StopUpstream(self)

    def action(self, stream: int, scope: Scope | None = None) -> str:
        given = self.preferences.get(PREFERENCE_KEYS[stream])
        return preference(self.scope if scope is None else scope, stream) if given is None else str(given.name)

    def claim(self, record: ErrorRecord) -> ErrorRecord:
        """Mark an error as this command's, unless script code that it ran has done so."""
        if record.place is None and not record.command:
            record.command, record.command_id, record.place = self.command.name, self.command.error_source, self.place
            record.touch()
        return record

    def adopt(self, error: PSError) -> None:
        """An error of the language that leaves a cmdlet or an advanced function becomes that command's."""
        record = self.claim(error.record)
        if error.was_escalated:
            error.fatal = error.thrown = error.was_escalated = False
        error.was_adopted |= record.command != self.command.name or not record.command
        if not (error.thrown or record.command):
            record.command, record.command_id = self.command.name, self.command.error_source
            record.touch()

    def error(self, error: PSError | ErrorRecord, scope: Scope | None = None) -> None:
        """Write a non-terminating error, by the preference of `scope` or the caller's. Raise a terminating one."""
        if isinstance(error, PSError) and error.fatal:
            raise error
        self.failed = True
        self.session.report(
            ERROR, self.claim(error.record if isinstance(error, PSError) else error), self.action(ERROR, scope)
        )

    def warning(self, text: str) -> None:
        self.session.report(WARNING, WarningRecord(text), self.action(WARNING))

    def verbose(self, text: str) -> None:
        action = self.action(VERBOSE)
        if action != "SilentlyContinue" or self.session.streams[VERBOSE].captures:
            self.session.report(VERBOSE, VerboseRecord(text), action)

    def debug(self, text: str) -> None:
        self.session.report(DEBUG, DebugRecord(text), self.action(DEBUG))

    def information(self, record: InformationRecord) -> None:
        action = self.action(INFORMATION)
        if action == "SilentlyContinue" and "PSHOST" in record.tags:
            action = "Continue"
        self.session.report(INFORMATION, record, action)

    def should_process(self, target: str, action: str) -> bool:
        """Whether to go ahead, under -WhatIf and -Confirm."""
        return self.should_do(f'Performing the operation "{action}" on target "{target}".')

    @property
    def is_what_if(self) -> bool:
        return to_bool(self.preferences.get("whatifpreference", self.scope["whatifpreference"]))

    def should_do(self, description: str) -> bool:
        if self.is_what_if:
            self.session.job.write(Stream.HOST, f"What if: {description}\n")
            return False
        given = self.preferences.get("confirmpreference", self.scope["confirmpreference"])
        threshold = try_convert(given, CONFIRM_IMPACT)
        if threshold is MISSING:  # A function's `$ConfirmPreference = $false` counts as the default.
            threshold = CONFIRM_IMPACT["High"]
        signature = self.command.signature(self)
        may_ask = signature is None or signature.should_process or self.command.kind == "Cmdlet"
        impact = CONFIRM_IMPACT[signature.confirm_impact if signature else "Medium"]
        if may_ask and 0 < threshold.number <= impact.number:
            return self.confirm(description)
        if self.action(VERBOSE) != "SilentlyContinue":
            self.verbose(description)
        return True

    def confirm(self, question: str) -> bool:
        return self.ask(f"{question} Continue? [y/N]").strip().lower() in ("y", "yes")

    def ask(self, question: str, *, secret: bool = False) -> str:
        job = self.session.job
        with job.host_lock:
            job.display.flush()
            answer = job.host.prompt(job.secrets.mask(question), secret)
        if answer is None:
            message = f"The command needs an answer, and there is no terminal to ask at: {question}"
            raise net_error(f"{AUTOMATION}.PSInvalidOperationException", message, "NonInteractive")
        return answer


def take_routed(session: Session, routes: Streams, is_capturing: bool, step: Callable[..., object], *item: Any) -> None:
    """Take a step with these streams."""
    outer, session.streams = session.streams, routes
    try:
        step(*item)
    except PSError as error:
        # -ErrorVariable also gets the exception that ends the command. One under Stop is there already.
        if is_capturing and (error.thrown or not error.fatal):
            cause, kind = error.record.exception, require_type(f"{AUTOMATION}.CmdletInvocationException")
            routes[ERROR].captures[-1].append(NetException(kind, cause.message, cause, ErrorRecord=error.record))
        raise
    finally:
        session.streams = outer
