"""The commands that run code, pause it, or change how it runs."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Annotated, Any

from interpreter.commands.arguments import binding_error
from interpreter.commands.declaring import Call, Param, cmdlet
from interpreter.commands.elsewhere import SUPPLY_POWERSHELL, is_built_in_assembly
from interpreter.conversion import convert, to_str
from interpreter.dotnet.names import require_type
from interpreter.errors import unsupported
from interpreter.members import get_member
from interpreter.scope import STRICT_MODE
from interpreter.values.arrays import Array
from interpreter.values.objects import PSObject

_LONGEST_SLEEP_SECONDS = 2_147_483
_NOTICEABLE_SECONDS = 0.3
"""Before a pause this long, the rows that a table is holding back are shown."""


@cmdlet("Start-Sleep", default_set="Seconds")
def start_sleep(
    call: Call,
    *,
    seconds: Annotated[
        float,
        Param(
            position=0, mandatory=True, sets="Seconds", pipeline=True, by_name=True, limits=(0, _LONGEST_SLEEP_SECONDS)
        ),
    ] = 0,
    milliseconds: Annotated[
        int, Param(mandatory=True, sets="Milliseconds", by_name=True, aliases="ms", limits=(0, 2**31 - 1))
    ] = 0,
    duration: Annotated[Any, Param(mandatory=True, sets="FromTimeSpan", by_name=True, aliases="ts")] = None,
) -> None:
    """Waits. In a workflow's body, a checkpoint that another branch takes keeps the time at which to wake."""
    if duration is not None:
        seconds = get_member(convert(duration, require_type("timespan")), "TotalSeconds")
    seconds += milliseconds / 1000
    if seconds >= _NOTICEABLE_SECONDS:
        with call.session.job.host_lock:
            call.session.job.display.flush()
    (call.sleep or call.session.cancel.sleep)(seconds)


@cmdlet("Invoke-Expression")
def invoke_expression(call: Call, *, command: Annotated[str, Param(position=0, pipeline=True)]) -> None:
    """Runs text as script, in the caller's scope."""
    from interpreter.evaluation import create_block

    create_block(command).dot(call.session, call.block_scope, call.emit)


@cmdlet("Set-StrictMode", default_set="Version")
def set_strict_mode(
    call: Call,
    *,
    version: Annotated[Any, Param(mandatory=True, sets="Version", aliases="v")] = None,
    off: Annotated[bool, Param(mandatory=True, sets="Off")] = False,
) -> None:
    """Makes errors of unset variables (1), of missing properties too (2), and of indexes out of range too (3)."""
    major = "0" if off else to_str(version).lower().partition(".")[0].replace("latest", "3")
    if not major.isdecimal() or not (off or 1 <= int(major) <= 7):
        message = f"Cannot validate argument on parameter 'Version'. '{to_str(version)}' is not 1, 2, 3 or Latest."
        raise binding_error(message, "ParameterArgumentValidationError")
    call.scope[STRICT_MODE] = min(int(major), 3)


@cmdlet("Get-PSCallStack")
def get_call_stack(call: Call) -> Iterator[PSObject]:
    """Lists the running functions and scripts, the innermost first."""
    from interpreter.dotnet.automation.invocation import Invocation

    place = call.place
    for caller in reversed(call.session.calls):
        name = caller.command.name or "<ScriptBlock>"
        path, line = (place.program.path, place.position.line) if place else ("", 0)
        given = Array(f"{key}={to_str(value)}" for key, value in caller.bound.items())
        frame = PSObject.of(
            [
                ("Command", name),
                ("Arguments", f"{{{', '.join(given)}}}"),
                ("Location", f"{path.replace(chr(92), '/').rpartition('/')[2] or '<No file>'}: line {line}"),
                ("FunctionName", caller.frame_name),
                ("ScriptName", path or None),
                ("ScriptLineNumber", line),
                ("InvocationInfo", Invocation.of(caller)),
            ]
        )
        yield frame
        place = caller.place or place


@cmdlet("Add-Type")
def add_type(
    call: Call,
    *,
    type_definition: Annotated[str, Param(position=0)] = "",
    member_definition: Annotated[list[str] | None, Param(position=1)] = None,
    name: str = "",
    namespace: Annotated[str, Param(aliases="NS")] = "",
    using_namespace: Annotated[list[str] | None, Param(aliases="Using")] = None,
    path: list[str] | None = None,
    literal_path: Annotated[list[str] | None, Param(aliases="PSPath LP")] = None,
    assembly_name: Annotated[list[str] | None, Param(aliases="AN")] = None,
    language: str = "",
    referenced_assemblies: Annotated[list[str] | None, Param(aliases="RA")] = None,
    output_assembly: Annotated[str, Param(aliases="OA")] = "",
    output_type: Annotated[str, Param(aliases="OT")] = "",
    compiler_options: list[str] | None = None,
    pass_thru: bool = False,
    ignore_warnings: bool = False,
) -> None:
    """Compiles or loads .NET code in the job's real PowerShell. Assemblies whose types are built in need none."""
    if assembly_name and all(map(is_built_in_assembly, assembly_name)) and not pass_thru:
        return
    from interpreter.hosted.commands import hand_over

    is_member = member_definition is not None and not name
    if not hand_over(call, **{"name": type_definition, "typedefinition": None} if is_member else {}):
        what = f"loading the .NET assembly '{assembly_name[0]}'" if assembly_name else "compiling C# with Add-Type"
        raise unsupported(f"{what} without a real PowerShell", SUPPLY_POWERSHELL)
