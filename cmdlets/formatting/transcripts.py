"""Start-Transcript and Stop-Transcript."""

from __future__ import annotations

import os
import time
from typing import Annotated

from interpreter.commands.declaring import Call, Param, cmdlet
from interpreter.errors import AUTOMATION, net_error
from interpreter.file_access import FileErrors, unlocked
from interpreter.host import Effect
from interpreter.paths import resolve_path
from interpreter.transcripts import KEY, add_to
from interpreter.values.arrays import Array

_RULE = "*" * 22


def _banner(edge: str, *details: str) -> str:
    lines = [f"PowerShell transcript {edge}", f"{edge.title()} time: {time.strftime('%Y%m%d%H%M%S')}", *details]
    return "\n".join([_RULE, *lines, _RULE, ""])


@cmdlet("Start-Transcript", default_set="ByPath", should_process=True, lacks="IncludeInvocationHeader")
def start_transcript(
    call: Call,
    *,
    path: Annotated[str, Param(position=0, sets="ByPath")] = "",
    literal_path: Annotated[str, Param(sets="ByLiteralPath", aliases="PSPath LP")] = "",
    output_directory: Annotated[str, Param(sets="ByOutputDirectory")] = "",
    append: bool = False,
    force: bool = False,
    no_clobber: Annotated[bool, Param(aliases="NoOverwrite")] = False,
    use_minimal_header: bool = False,
) -> str | None:
    """Copies all that the job shows from now on to a file, with its secrets masked."""
    job = call.session.job
    own_name = f"PowerShell_transcript.{os.urandom(4).hex()}.{time.strftime('%Y%m%d%H%M%S')}.txt"
    shown = path or literal_path or os.path.join(output_directory or os.path.expanduser("~"), own_name)
    file = resolve_path(call.session, shown)
    if not call.should_process(file, "Start-Transcript"):
        return None
    if no_clobber and not append and os.path.exists(file):
        message = f"File {file} already exists and NoClobber was specified."
        raise net_error("System.UnauthorizedAccessException", message, "NoClobber", category="ResourceExists")
    job.settle(closing=False)
    call.admit(Effect.FILE, file)
    with FileErrors(file):
        os.makedirs(os.path.dirname(file), exist_ok=True)
    details = () if use_minimal_header else (f"Host Application: smaflow {job.name}".rstrip(),)
    with unlocked(file, force):
        add_to(file, _banner("start", *details), append=append)
    job.statics.put(KEY, Array([*job.statics.get(KEY, ()), file]))
    return f"Transcript started, output file is {shown}"


@cmdlet("Stop-Transcript", should_process=True)
def stop_transcript(call: Call) -> str | None:
    """Ends the transcript that was started last."""
    job = call.session.job
    if KEY not in job.statics:
        message = "An error occurred stopping transcription: The host is not currently transcribing."
        raise net_error(
            f"{AUTOMATION}.PSInvalidOperationException", message, "InvalidOperation", category="InvalidOperation"
        )
    *others, file = job.statics.get(KEY)
    if not call.should_process(file, "Stop-Transcript"):
        return None
    job.settle(closing=False)
    job.statics.put(KEY, Array(others)) if others else job.statics.remove(KEY)
    add_to(file, _banner("end"))
    return f"Transcript stopped, output file is {file}"
