"""A compiled file, its blocks, and places in it."""

from __future__ import annotations

import os
from collections.abc import Callable
from functools import cache
from importlib import import_module
from types import CodeType, TracebackType
from typing import TYPE_CHECKING, Any, NamedTuple

from grammar.outline import Outline, checkpointing
from grammar.source import Position, Source
from interpreter.lazy import lazy
from interpreter.values.base import Frozen, Out
from interpreter.values.tables import Hashtable

if TYPE_CHECKING:
    from interpreter.commands.signature import Signature
    from interpreter.scope import Scope
    from interpreter.session import Session

Body = Callable[["Session", "Scope", Out], Any]
"""A compiled run of statements."""

WHOLE_FILE = -1
"""The key of a file's own block, where other blocks have their offset."""
_READ_IN_EACH_CALL = ("begin", "process", "end", "uses", "uses_if_called", "using", "has_needs", "known_signature")


class Compiled(NamedTuple):
    """What the compiler makes of a source. It holds no state, so it can be cached."""

    code: CodeType
    offsets: tuple[int, ...]
    """The source offset behind each line of the Python code."""
    outline: Outline
    namespaces: tuple[str, ...]
    spellings: dict[str, str]
    """How each variable is first spelled, by key."""
    imports: dict[str, str]
    """The module of each name that the code uses."""
    calls_outside_workflows: frozenset[str]


@cache
def _imported(module: str, name: str) -> Any:
    return getattr(import_module(module), name)


class Program(Frozen):
    def __init__(self, source: Source, compiled: Compiled) -> None:
        self.source = source
        self.compiled = compiled
        self.outline = compiled.outline
        self.namespaces = compiled.namespaces
        self.blocks: dict[int, BlockCode] = {}
        self.path = "" if source.name.startswith("<") else source.name
        self.folder = os.path.dirname(self.path)
        self.classes: dict[str, Any] = {}
        """The classes and enums that the file defines, by lower-case name."""
        self.borrowed = Hashtable()
        """The classes and enums of other files that its type names have come to mean, whatever is defined later.

        A checkpoint keeps it, and tells two loadings of one source apart by it."""
        self._places: dict[tuple[str, int], Place] = {}
        names = {name: _imported(module, name) for name, module in compiled.imports.items()}
        exec(compiled.code, {"PROGRAM": self, **names})

    __eq__ = object.__eq__
    __hash__ = object.__hash__

    @lazy
    def checkpointing(self) -> frozenset[str]:
        return checkpointing([self.outline])

    @property
    def main(self) -> BlockCode:
        return self.blocks[WHOLE_FILE]

    def place_of(self, trace: TracebackType) -> Place:
        """Where one of its functions was. Python finds a line by reading the function's whole table up to there."""
        instruction = trace.tb_frame.f_code.co_name, trace.tb_lasti
        if instruction not in self._places:
            self._places[instruction] = Place(self, self.compiled.offsets[trace.tb_lineno - 1])
        return self._places[instruction]


class Place(Frozen, tag="place"):
    saved = ("program", "offset")

    def __init__(self, program: Program, offset: int) -> None:
        self.program = program
        self.offset = offset

    @property
    def position(self) -> Position:
        return self.program.source.position(self.offset)


class Definition(NamedTuple):
    """A function or a workflow that is in view throughout the block that defines it."""

    kind: str
    name: str
    code: BlockCode
    aliases: tuple[str, ...]


class BlockCode(Frozen):
    """The code of a script block, a function, a workflow or a file. A checkpoint names it by its offset."""

    begin: Body | None = None
    process: Body | None = None
    end: Body | None = None
    clean: Body | None = None
    dynamic_parameters: Body | None = None
    value: Callable[[Session, Scope], Any] | None = None
    """For a block that is one expression: that, without the detour through a pipeline. It may give NOTHING."""
    stages: Callable[[Session, Scope], Any] | None = None
    """For a block that is one pipeline of commands, in a file that asks for a steppable pipeline: its stages."""
    resumable: Callable[..., Any] | None = None
    """The statements as a generator that can be re-entered from a frame."""
    prelude: Body | None = None
    """A file's `using` and `#requires` lines, and its classes."""
    declare: Callable[[Session, Scope], Signature] | None = None
    hoisted: tuple[Definition, ...] = ()
    uses: frozenset[str] = frozenset()
    """Which of the variables that are made for each call, such as `args`, the block mentions."""
    uses_if_called: frozenset[str] = frozenset()
    """Those that a literal block has only when it is run as a command. Run by a cmdlet, it sees its surroundings'."""
    using: tuple[str, ...] = ()
    """The keys of its `$using:` variables."""
    works_on_scopes = False
    """Whether it dot-sources or uses a variable cmdlet, so that PowerShell would give its variables no local slots."""
    has_needs = False
    """Whether it is a workflow's plain code that names what smaflow lacks, as `hosted.needs` finds."""
    heading = ""
    """Parameters that are written after a function's name, as the `param` block with which its text begins."""
    known_signature: Signature | None = None

    def __init__(self, program: Program, key: int, start: int, stop: int, /, **parts: Any) -> None:
        self.program = program
        self.key = key
        self.span = slice(start, stop)
        for name in _READ_IN_EACH_CALL:  # Python reads an object's own attribute three times as fast as its class's.
            setattr(self, name, getattr(self, name))
        for name, part in parts.items():
            setattr(self, name, part)
        self.needs_sink = bool(self.clean or self.dynamic_parameters or "input" in self.uses)
        """Whether even a call with nothing piped in is more than running `begin`, `process` and `end` in turn."""
        program.blocks[key] = self

    __eq__ = object.__eq__
    __hash__ = object.__hash__

    @lazy
    def text(self) -> str:
        return self.heading + self.program.source.text[self.span]

    def signature(self, session: Session, scope: Scope) -> Signature:
        """Worked out at the first call, by when the types that it names have been defined."""
        if self.known_signature is None:
            from interpreter.commands.attributes import signature_of

            self.known_signature = self.declare(session, scope) if self.declare else signature_of([], [])
        return self.known_signature
