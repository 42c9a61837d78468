"""The commands that end a pipeline by turning its objects into text, or by dropping them."""

from __future__ import annotations

from typing import Annotated

from interpreter.commands.declaring import Call, Param, Sink, cmdlet
from interpreter.formatting.display import Display
from interpreter.host import Stream

INPUT = Param(name="InputObject")


@cmdlet("Out-String", input=INPUT, default_set="NoNewLineFormatting")
def out_string(
    call: Call,
    *,
    stream: Annotated[bool, Param(sets="StreamFormatting")] = False,
    width: Annotated[int | None, Param(limits=(2, 2**31 - 1))] = None,
    no_newline: Annotated[bool, Param(sets="NoNewLineFormatting")] = False,
) -> Sink:
    """Gives the text that objects would show as, in one string or line by line."""
    pieces: list[str] = []

    def emit_lines(text: str) -> None:
        for line in text.removesuffix("\n").split("\n"):
            call.emit(line.removesuffix("\r"))

    def end() -> None:
        display.close()
        if not stream:
            call.emit("".join(pieces).replace("\n", "") if no_newline else "".join(pieces))

    display = Display(emit_lines if stream else pieces.append, width=width, on_screen=False)
    return Sink(display.add, end)


@cmdlet("Out-Host", input=INPUT, lacks="Paging")
def out_host(call: Call) -> Sink:
    """Shows objects at once, whatever is capturing the output."""
    job = call.session.job
    display = Display(lambda text: job.write(Stream.HOST, text), lambda text: job.secrets.mask(text))
    return Sink(display.add, display.close)


@cmdlet("Out-Default", input=INPUT, lacks="Transcript")
def out_default(call: Call) -> Sink:
    """Sends objects to the job's output, whatever is capturing it."""
    return Sink(call.session.job.output)


@cmdlet("Out-Null", input=INPUT)
def out_null(call: Call) -> Sink:
    """Drops objects."""
    return Sink(id)


@cmdlet("Clear-Host")
def clear_host(call: Call) -> None:
    """Does nothing: a job's output is a record, and is never cleared."""
