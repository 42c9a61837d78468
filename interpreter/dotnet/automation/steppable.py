"""A pipeline that a proxy function drives one step at a time."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from interpreter import ambient
from interpreter.commands.pipeline import Link, Stage, open_stages
from interpreter.dotnet.automation.cmdlet import ScriptCmdlet
from interpreter.dotnet.text.faults import required
from interpreter.dotnet.types import define_type
from interpreter.errors import AUTOMATION, net_error
from interpreter.flow import DownstreamError, StopUpstream
from interpreter.scope import Scope
from interpreter.scriptblock import ScriptBlock
from interpreter.values.arrays import Array
from interpreter.values.base import MISSING, Out, Value


class SteppablePipeline(Value):
    def __init__(self, scope: Scope, stages: Sequence[Stage]) -> None:
        self.scope = scope
        self.stages = stages
        self.links: list[Link] = []
        self.output: list[Any] = []
        """What the next step returns, where there is no command to write through."""
        self.is_stopped = False

    @classmethod
    def of(cls, block: ScriptBlock) -> SteppablePipeline:
        if block.code.stages is None:
            message = "Only a script block that is one pipeline of commands can be made a steppable pipeline."
            raise net_error(f"{AUTOMATION}.PSInvalidOperationException", message)
        session = ambient.session()
        scope = block.home(session.scope)
        return cls(scope, block.code.stages(session, scope))

    def begin(self, out: Out, piped: bool) -> None:
        open_stages(ambient.session(), self.scope, out, piped, self.stages, self.links)
        for link in self.links:
            self.step(link.begin)

    def step(self, take: Callable[[], object]) -> None:
        try:
            take()
        except StopUpstream as stop:
            if not any(link.call is stop.stage for link in self.links):
                raise
            self.is_stopped = True
        except DownstreamError as passing:
            if passing.pipeline is not self.links:
                raise
            raise passing.error from None

    def written(self) -> Array:
        output = Array(self.output)
        self.output.clear()
        return output


STEPPABLE = define_type(f"{AUTOMATION}.SteppablePipeline", SteppablePipeline)


@STEPPABLE.method("Begin")
def _begin(pipeline: SteppablePipeline, expect_input: bool, context: Any = None) -> None:
    """Given $ExecutionContext, it writes through the function that is running."""
    calls = ambient.session().calls
    pipeline.begin(calls[-1].emit if context and calls else pipeline.output.append, expect_input)


@STEPPABLE.method("Begin")
def _begin_for(pipeline: SteppablePipeline, command: ScriptCmdlet) -> None:
    pipeline.begin(required(command, "command").call.emit, command.call.piped)


@STEPPABLE.method("Process")
def _process(pipeline: SteppablePipeline, item: Any = MISSING) -> Array:
    if not pipeline.links:
        raise net_error(f"{AUTOMATION}.PSInvalidOperationException", "Call Begin before Process.")
    first = pipeline.links[0]
    if first.call.piped and item is not MISSING and not pipeline.is_stopped:
        pipeline.step(lambda: first.push(item))
    return pipeline.written()


@STEPPABLE.method("End")
def _end(pipeline: SteppablePipeline) -> Array:
    try:
        for link in pipeline.links:
            if link.sink.end:
                pipeline.step(link.sink.end)
    finally:
        _close(pipeline)
    return pipeline.written()


@STEPPABLE.method("Clean", "Dispose")
def _close(pipeline: SteppablePipeline) -> None:
    while pipeline.links:
        if close := pipeline.links.pop(0).sink.close:
            close()
