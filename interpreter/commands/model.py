"""What every kind of command has in common."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractContextManager
from functools import partial
from typing import TYPE_CHECKING, Any

from interpreter.values.base import Out, Tracked

if TYPE_CHECKING:
    from interpreter.commands.call import Call
    from interpreter.commands.signature import Signature

Shape = tuple[str, ...]
"""How a call's arguments were written. Each has a value in a list beside it, and is one of:

- `""`: a value by itself
- `"-Name"`: a parameter name, with that same text beside it
- `"-Name:"`: a name joined to its value by a colon; `"@-Name:"`: the same, from a splatted table
- `","`: for a program only, an array written with commas, which it gets as one argument
- `"--"`: the end of parameter names; `"--%"`: text to be passed on as it is
"""


class Sink:
    """A command that is ready to run. `process` gets each piped object, and none if nothing is piped."""

    __slots__ = ("begin", "close", "end", "process", "takes_bytes")

    def __init__(
        self,
        process: Out,
        end: Callable[[], object] | None = None,
        *,
        begin: Callable[[], object] | None = None,
        close: Callable[[], object] | None = None,
        takes_bytes: bool = False,
    ) -> None:
        self.takes_bytes = takes_bytes
        """Whether a program before it may pass its output on as bytes, not lines."""
        self.begin = begin
        """For first steps that write output or touch the outside. It runs once every stage has bound."""
        self.process = process
        self.end = end
        self.close = close
        """Runs however the pipeline ends, to release what the command holds."""

    def run(self, items: Iterable[Any] = ()) -> None:
        """Take all the steps, as the only stage."""
        try:
            if self.begin:
                self.begin()
            for item in items:
                self.process(item)
            if self.end:
                self.end()
        finally:
            if self.close:
                self.close()

    def within(self, around: Callable[[], AbstractContextManager[Any]]) -> Sink:
        """A sink that takes each of these steps in a context of its own."""

        def take(step: Callable[..., object], *item: Any) -> None:
            with around():
                step(*item)

        return self.through(take)

    def through(self, take: Callable[..., object]) -> Sink:
        """A sink that hands each of these steps, and its object if it has one, to `take`."""
        end, begin, close = (step and partial(take, step) for step in (self.end, self.begin, self.close))
        return Sink(partial(take, self.process), end, begin=begin, close=close, takes_bytes=self.takes_bytes)


class Command(Tracked):
    """Never changes once made."""

    is_shared = True
    name: str
    kind: str
    """A member of CommandTypes: Cmdlet, Function, Filter, Workflow, ExternalScript, Script or Application."""
    module_name = ""
    stands_in = False
    """Whether it takes another's place in a rehearsal, on whatever computer that would have run."""

    def signature(self, call: Call) -> Signature | None:
        """None for a program, which takes any arguments."""
        return None

    @property
    def error_source(self) -> str:
        """What follows the comma in the FullyQualifiedErrorId of this command's errors."""
        return self.name

    @abstractmethod
    def open(self, call: Call, shape: Shape, values: Sequence[Any]) -> Sink:
        """Bind the arguments. Nothing may be written or touched until the sink's own steps run."""

    def run(self, call: Call, shape: Shape, values: Sequence[Any]) -> None:
        """Run alone, with nothing piped in."""
        call.routed(self.open(call, shape, values)).run()


class Alias(Tracked, tag="alias"):
    saved = ("name", "target")

    def __init__(self, name: str, target: str) -> None:
        self.name = name
        self.target = target
