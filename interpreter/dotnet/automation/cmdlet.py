"""$PSCmdlet"""

from __future__ import annotations

from typing import Any

from interpreter.commands.call import Call
from interpreter.commands.signature import ALL_SETS, Signature, common_parameters
from interpreter.conversion import to_bool
from interpreter.dotnet.automation.hosts import (
    CommandIntrinsics,
    PathIntrinsics,
    ScriptHost,
    SessionState,
    provider_paths,
)
from interpreter.dotnet.automation.invocation import COMMAND_ORIGIN, Invocation
from interpreter.dotnet.automation.progress import ProgressRecord, show_progress
from interpreter.dotnet.core import STRING
from interpreter.dotnet.text.faults import required
from interpreter.dotnet.types import define_type
from interpreter.errors import AUTOMATION, ErrorRecord, PSError
from interpreter.flow import DownstreamError
from interpreter.lazy import lazy
from interpreter.members import call_method
from interpreter.scope import Scope
from interpreter.streams import InformationRecord
from interpreter.values.arrays import Array
from interpreter.values.base import MISSING, Value
from interpreter.values.enums import define_enum
from interpreter.values.objects import Reference

_KEPT_OF_CALL = ("bound", "listed", "parameter_set", "preferences", "invoked_as", "piped", "arguments", "failed")


class ScriptCmdlet(Value):
    """A checkpoint keeps that of a workflow or of the job's script, whose call a resume makes again."""

    is_shared = True
    _kept: dict[str, Any] | None = None
    """What binding gave the call, from a resume until `rejoin`."""

    def __init__(self, call: Call, signature: Signature, scope: Scope) -> None:
        self.call = call
        self.signature = signature
        self.scope = scope

    @lazy
    def call(self) -> Call:
        """Reached only where nothing has rejoined it, because its workflow had ended."""
        from interpreter.snapshot.remnant import Remnant

        raise Remnant(str(self.net_type), {}).lost("Its workflow has ended")

    def state(self) -> Any:
        if self._kept is not None:
            return self._kept
        call = self.call
        has_frame = call.command.kind == "Workflow" or (call.command.kind == "ExternalScript" and call.place is None)
        return {name: getattr(call, name) for name in _KEPT_OF_CALL} if has_frame else MISSING

    def load(self, state: Any) -> None:
        self._kept = {name: state[name] for name in _KEPT_OF_CALL}

    def rejoin(self, call: Call, scope: Scope) -> None:
        """If it comes from a checkpoint, it now stands for this call, which enters its frame again."""
        if self._kept is not None and (signature := call.command.signature(call)):
            vars(call).update(self._kept)
            self.call, self.signature, self.scope, self._kept = call, signature, scope, None

    def inside(self) -> Call:
        """The call, reading from the function's own scope the preferences that no common parameter gave."""
        call = Call(self.call.command, self.call.session, self.scope, self.call.emit, self.call.place)
        call.bound, call.preferences = self.call.bound, self.call.preferences
        return call

    def session_state(self) -> SessionState:
        """That of the caller's module, whose latest scope is the function's own unless it belongs to another."""
        caller = self.call.scope
        return SessionState(self.scope if self.scope.realm.module is caller.realm.module else caller)


_REASON = define_enum(f"{AUTOMATION}.ShouldProcessReason", "None WhatIf", flags=True)
_ANY_CMDLET = define_type(f"{AUTOMATION}.Cmdlet")
_COMMON = [parameter.name for parameter in common_parameters(False)]
_ANY_CMDLET.prop("CommonParameters", static=True)(lambda: Array.of(STRING, _COMMON))
_ANY_CMDLET.prop("OptionalCommonParameters", static=True)(
    lambda: Array.of(STRING, ("WhatIf", "Confirm", "UseTransaction"))
)

CMDLET = define_type(
    f"{AUTOMATION}.PSScriptCmdlet", ScriptCmdlet, base=define_type(f"{AUTOMATION}.PSCmdlet", base=_ANY_CMDLET)
)
CMDLET.prop("MyInvocation")(lambda cmdlet: Invocation.of(cmdlet.call))
CMDLET.prop("Host")(lambda cmdlet: ScriptHost())
CMDLET.prop("SessionState")(lambda cmdlet: cmdlet.session_state())
CMDLET.prop("Stopping")(lambda cmdlet: cmdlet.call.session.cancel.abort is not None)
CMDLET.prop("InvokeCommand")(lambda cmdlet: CommandIntrinsics())
CMDLET.prop("CommandOrigin")(lambda cmdlet: COMMAND_ORIGIN["Internal"])
CMDLET.lacks("PagingParameters InvokeProvider Events JobRepository JobManager CommandRuntime")
CMDLET.lacks("CurrentPSTransaction PipelineStopToken")


@CMDLET.prop("ParameterSetName")
def _parameter_set_name(cmdlet: ScriptCmdlet) -> str:
    """A lone set that is not the default counts only once one of its parameters is given."""
    call, signature = cmdlet.call, cmdlet.signature
    is_lone = len(signature.sets) == 1 and not signature.default_set
    return ALL_SETS if is_lone and not signature.is_narrowed_by(call.bound) else call.parameter_set


@CMDLET.method("WriteObject")
def _write_object(cmdlet: ScriptCmdlet, value: Any, enumerate: bool = False) -> None:
    (cmdlet.call.emit_all if enumerate else cmdlet.call.emit)(value)


def _own(cmdlet: ScriptCmdlet, record: ErrorRecord) -> ErrorRecord:
    required(record, "errorRecord")
    record.command, record.place = "", None
    return cmdlet.call.claim(record)


@CMDLET.method("WriteError")
def _write_error(cmdlet: ScriptCmdlet, record: ErrorRecord) -> None:
    own = _own(cmdlet, record)
    cmdlet.call.failed = True
    try:
        cmdlet.inside().error(own)
    except PSError as error:
        raise DownstreamError(cmdlet.call, error) from None


@CMDLET.method("ThrowTerminatingError")
def _throw(cmdlet: ScriptCmdlet, record: ErrorRecord) -> None:
    """It ends the function at once, and then only the caller's statement."""
    raise DownstreamError(cmdlet.call, PSError(_own(cmdlet, record)))


def _declare_writer(name: str, write: Any) -> None:
    @CMDLET.method(name)
    def write_text(cmdlet: ScriptCmdlet, text: str) -> None:
        write(cmdlet.inside(), text)


for _name, _write in (("WriteWarning", Call.warning), ("WriteVerbose", Call.verbose), ("WriteDebug", Call.debug)):
    _declare_writer(_name, _write)


@CMDLET.method("WriteInformation")
def _write_information(cmdlet: ScriptCmdlet, data: Any, tags: list[str] | None = None) -> None:
    record = (
        data
        if isinstance(data, InformationRecord)
        else InformationRecord(data, Array(tags or ()), cmdlet.call.command.name)
    )
    cmdlet.inside().information(record)


@CMDLET.method("WriteProgress")
def _write_progress(cmdlet: ScriptCmdlet, record: ProgressRecord) -> None:
    show_progress(cmdlet.inside(), required(record, "progressRecord"))


@CMDLET.method("ShouldProcess")
def _should_process(cmdlet: ScriptCmdlet, target: str, action: str | None = None) -> bool:
    return cmdlet.inside().should_process(target, cmdlet.call.command.name if action is None else action)


@CMDLET.method("ShouldProcess")
def _should_do(cmdlet: ScriptCmdlet, description: str, warning: str, caption: str) -> bool:
    return cmdlet.inside().should_do(description)


@CMDLET.method("ShouldProcess")
def _should_do_and_why(cmdlet: ScriptCmdlet, description: str, warning: str, caption: str, reason: Reference) -> bool:
    reason.set(_REASON["WhatIf" if cmdlet.inside().is_what_if else "None"])
    return _should_do(cmdlet, description, warning, caption)


@CMDLET.method("ShouldContinue")
def _should_continue(cmdlet: ScriptCmdlet, query: str, caption: str) -> bool:
    return cmdlet.call.confirm(f"{caption} {query}".strip())


@CMDLET.method("ShouldContinue")
def _should_continue_for_all(
    cmdlet: ScriptCmdlet, query: str, caption: str, yes_to_all: Reference, no_to_all: Reference
) -> bool:
    return not to_bool(no_to_all.get()) and (to_bool(yes_to_all.get()) or _should_continue(cmdlet, query, caption))


@CMDLET.method("GetVariableValue")
def _variable(cmdlet: ScriptCmdlet, name: str, default: Any = None) -> Any:
    return cmdlet.session_state().value_of(name, default)


@CMDLET.method("GetUnresolvedProviderPathFromPSPath")
def _unresolved_path(cmdlet: ScriptCmdlet, path: str) -> Any:
    return call_method(PathIntrinsics(), "GetUnresolvedProviderPathFromPSPath", [path])


@CMDLET.method("GetResolvedProviderPathFromPSPath")
def _resolved_paths(cmdlet: ScriptCmdlet, path: str, provider: Reference) -> Any:
    return provider_paths(PathIntrinsics(), path, provider)
