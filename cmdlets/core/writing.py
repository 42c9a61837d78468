"""The commands that write to a stream, and the one that reads from the terminal."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated, Any

from interpreter.commands.declaring import Call, Param, cmdlet
from interpreter.conversion import convert, net_string, to_str
from interpreter.dotnet.core import STRING
from interpreter.dotnet.names import require_type
from interpreter.errors import ErrorRecord, NetException, net_error
from interpreter.lazy import Deferred
from interpreter.streams import ERROR, HostMessage, InformationRecord
from interpreter.values.arrays import Array
from interpreter.values.base import elements
from interpreter.values.scalars import SpelledDouble, SpelledInt
from interpreter.values.tables import Hashtable

if TYPE_CHECKING:
    from interpreter.dotnet.automation import progress
else:
    progress = Deferred("interpreter.dotnet.automation.progress")

Message = Annotated[str, Param(position=0, pipeline=True, aliases="Msg", allow_empty=True)]


@cmdlet("Write-Output")
def write_output(
    call: Call,
    *,
    input_object: Annotated[Any, Param(position=0, pipeline=True, remaining=True, allow_empty=True)],
    no_enumerate: bool = False,
) -> None:
    """Writes objects to the output."""
    (call.emit if no_enumerate else call.emit_all)(input_object)


@cmdlet("Write-Host")
def write_host(
    call: Call,
    *,
    object: Annotated[Any, Param(position=0, pipeline=True, remaining=True, aliases="Msg Message")] = None,
    no_newline: bool = False,
    separator: Any = " ",
    foreground_color: Any = None,
    background_color: Any = None,
) -> None:
    """Writes text for the screen. A job's records are plain text, so colours are checked and not shown."""
    colours = (
        None if colour is None else convert(colour, require_type("System.ConsoleColor"))
        for colour in (foreground_color, background_color)
    )
    is_whole = call.piped and isinstance(object, Hashtable)
    text = object.to_string() if is_whole else _host_text(object, to_str(separator))
    message = HostMessage(text, not no_newline, *colours)
    call.information(InformationRecord(message, Array(["PSHOST"]), "Write-Host", message.newline))


def _host_text(value: Any, separator: str) -> str:
    items = elements(value)
    if isinstance(value, Hashtable):
        return separator.join(f"[{to_str(key)}, {to_str(item)}]" for key, item in value.items())
    if items is not None:
        return separator.join(_host_text(item, separator) for item in items)
    if value is None or isinstance(value, str | SpelledInt | SpelledDouble):
        return to_str(value)
    return net_string(value) or to_str(value)


@cmdlet("Write-Error", default_set="NoException")
def write_error(
    call: Call,
    *,
    message: Annotated[
        str | None,
        Param(position=0, pipeline=True, mandatory=True, sets="NoException", aliases="Msg", allow_empty=True),
        Param(sets="WithException"),
    ] = None,
    exception: Annotated[NetException | None, Param(position=0, mandatory=True, sets="WithException")] = None,
    error_record: Annotated[ErrorRecord | None, Param(position=0, mandatory=True, sets="ErrorRecord")] = None,
    category: Annotated[Any, Param(sets="NoException WithException")] = "NotSpecified",
    error_id: Annotated[str, Param(sets="NoException WithException")] = "",
    target_object: Annotated[Any, Param(sets="NoException WithException")] = None,
    recommended_action: str = "",
    category_activity: Annotated[str, Param(aliases="Activity")] = "",
    category_reason: Annotated[str, Param(aliases="Reason")] = "",
    category_target_name: Annotated[str, Param(aliases="TargetName")] = "",
    category_target_type: Annotated[str, Param(aliases="TargetType")] = "",
) -> None:
    """Writes a non-terminating error."""
    if error_record is not None:
        record = error_record.with_exception(error_record.exception)
    else:
        kind = "Microsoft.PowerShell.Commands.WriteErrorException"
        cause = exception or net_error(kind, message or "The Write-Error cmdlet reported an error.").record.exception
        category = convert(category, require_type("Management.Automation.ErrorCategory")).name
        record = ErrorRecord(cause, error_id or cause.net_type.name, category, target_object)
        record.details = message if exception and message else None
    labels = {
        "RecommendedAction": recommended_action,
        "Activity": category_activity,
        "Reason": category_reason,
        "TargetName": category_target_name,
        "TargetType": category_target_type,
    }
    for name, text in labels.items():
        if text:
            record.label(name, text)
    # The error is the calling function's, not this command's.
    caller = call.session.calls[-1].command.name if call.session.calls else ""
    record.command_id, record.place = caller, call.place
    record.command = record.command or "Write-Error"
    call.failed = True
    call.session.report(ERROR, record, call.action(ERROR))


@cmdlet("Write-Warning")
def write_warning(call: Call, *, message: Message) -> None:
    """Writes a warning."""
    call.warning(message)


@cmdlet("Write-Verbose")
def write_verbose(call: Call, *, message: Message) -> None:
    """Writes to the verbose stream, if that is turned on."""
    call.verbose(message)


@cmdlet("Write-Debug")
def write_debug(call: Call, *, message: Message) -> None:
    """Writes to the debug stream, if that is turned on."""
    call.debug(message)


@cmdlet("Write-Information")
def write_information(
    call: Call,
    *,
    message_data: Annotated[Any, Param(position=0, pipeline=True, aliases="Msg Message", allow_empty=True)],
    tags: Annotated[list[str] | None, Param(position=1)] = None,
) -> None:
    """Writes an object to the information stream."""
    source = call.place.program.path if call.place else ""
    call.information(InformationRecord(message_data, Array.of(STRING, tags or ()), source or "Write-Information"))


@cmdlet("Write-Progress")
def write_progress(
    call: Call,
    *,
    activity: Annotated[str, Param(position=0)] = "",
    status: Annotated[str, Param(position=1)] = "Processing",
    id: Annotated[int, Param(position=2, limits=(0, 2**31 - 1))] = 0,
    percent_complete: Annotated[int, Param(limits=(-1, 100))] = -1,
    seconds_remaining: int = -1,
    current_operation: str = "",
    parent_id: int = -1,
    source_id: int = 0,
    completed: bool = False,
) -> None:
    """Draws a progress bar on a terminal. Progress is not kept among a job's records."""
    record = progress.ProgressRecord(id, activity, status)
    record.parent_activity_id, record.current_operation = parent_id, current_operation
    record.percent_complete, record.seconds_remaining = percent_complete, seconds_remaining
    if completed:
        record.record_type = progress.RECORD_TYPE["Completed"]
    progress.show_progress(call, record, source_id)


@cmdlet("Read-Host")
def read_host(
    call: Call,
    *,
    prompt: Annotated[Any, Param(position=0, remaining=True)] = "",
    as_secure_string: bool = False,
    mask_input: bool = False,
) -> Any:
    """Asks the person at the terminal. It is an error where there is none."""
    answer = call.ask(to_str(prompt), secret=as_secure_string or mask_input)
    if as_secure_string or mask_input:
        call.session.job.secrets.add(answer)
    if not as_secure_string:
        return answer
    from interpreter.dotnet.security.credentials import SecureString

    return SecureString(answer)
