"""What every kind of command has in common."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from interpreter.values.base import Out, Tracked

if TYPE_CHECKING:
    from interpreter.commands.call import Call
    from interpreter.commands.signature import Signature

Shape = tuple[str, ...]
"""How a call's arguments were written. Each has a value in a list beside it, and is one of:

- `""`: a value by itself
- `"-Name"`: a parameter name, with null beside it
- `"-Name:"`: a name joined to its value, by a colon or by splatting
- `"--"`: the end of parameter names; `"--%"`: text to be passed on as it is
"""


class Sink:
    """A command that is ready to run. `process` gets each piped object, and none if nothing is piped."""

    __slots__ = ("begin", "close", "end", "process")

    def __init__(
        self,
        process: Out,
        end: Callable[[], object] | None = None,
        *,
        begin: Callable[[], object] | None = None,
        close: Callable[[], object] | None = None,
    ) -> None:
        self.begin = begin
        """For first steps that write output or touch the outside. It runs once every stage has bound."""
        self.process = process
        self.end = end
        self.close = close
        """Runs however the pipeline ends, to release what the command holds."""


class Command(Tracked):
    """Never changes once made."""

    name: str
    kind: str
    """A member of CommandTypes: Cmdlet, Function, Filter, Workflow, ExternalScript, Script or Application."""
    module_name = ""

    @property
    def signature(self) -> Signature:
        raise NotImplementedError

    @property
    def error_source(self) -> str:
        """What follows the comma in the FullyQualifiedErrorId of this command's errors."""
        return self.name

    def open(self, call: Call, shape: Shape, values: Sequence[Any]) -> Sink:
        """Bind the arguments. Nothing may be written or touched until the sink's own steps run."""
        raise NotImplementedError

    def run(self, call: Call, shape: Shape, values: Sequence[Any]) -> None:
        """Run alone, with nothing piped in."""
        sink = self.open(call, shape, values)
        try:
            if sink.begin:
                sink.begin()
            if sink.end:
                sink.end()
        finally:
            if sink.close:
                sink.close()


class Alias(Tracked, tag="alias"):
    saved = ("name", "target")

    def __init__(self, name: str, target: str) -> None:
        self.name = name
        self.target = target
