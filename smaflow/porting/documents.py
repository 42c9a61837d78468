"""A parsed file, sorted by one walk into what a check asks about. It knows nothing of other files."""

from __future__ import annotations

import os
import re
from bisect import bisect_right
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Literal, NamedTuple

from grammar import nodes, queries
from grammar.diagnostics import Diagnostic, SourceError
from grammar.outline import checkpointing, outline
from grammar.parser import parse
from grammar.rules import check
from grammar.source import Position, Source
from interpreter.lazy import lazy
from interpreter.paths import is_windows_path
from smaflow.porting.model import Remark

RegionKind = Literal["file", "workflow", "function", "inlinescript", "job"]

_OWN_SESSION: dict[str | None, RegionKind] = {"inlinescript": "inlinescript"}
_OWN_SESSION |= dict.fromkeys(("start-job", "sajb", "start-threadjob"), "job")
_WIDER_SCOPES = ("workflow", "script", "global")
_EXCERPT_WIDTH = 160


@dataclass(eq=False)
class Region:
    """Code with variables and functions of its own."""

    kind: RegionKind
    node: nodes.ScriptBlock
    document: Document
    outer: Region | None = None
    name: str = ""
    definitions: dict[str, Region] = field(default_factory=dict)
    assigned: dict[str, list[nodes.Node]] = field(default_factory=dict)
    """By variable: the statements and parameters that give it a value, in the order of the text."""
    reads: list[nodes.Variable] = field(default_factory=list)

    @lazy
    def routine(self) -> Region:
        """The function, workflow or file that this is, or is written in."""
        return self.outer.routine if self.outer and self.kind in ("inlinescript", "job") else self


class Written(NamedTuple):
    """A command in its place."""

    node: nodes.Command
    region: Region
    piped: bool


class Document:
    def __init__(self, source: Source) -> None:
        """Raises SourceError if it does not parse."""
        self.source = source
        self.folder = "" if source.name.startswith("<") else os.path.dirname(os.path.abspath(source.name))
        self.script = parse(source)
        self.outline = outline(self.script)
        self.file = Region("file", self.script.body, self)
        self.regions = [self.file]
        self.commands: list[Written] = []
        self.expressions: list[tuple[nodes.Node, Region]] = []
        """Types, attributes, members, and text that may be a path on a drive or share."""
        self.statements: list[nodes.Statement] = []
        self.own_types: set[str] = set()
        self.shared_variables: set[str] = set()
        """Those that are assigned from outside their own scope."""
        self._walk()
        self.regions.sort(key=lambda region: region.node.start)
        for assignments in (each for region in self.regions for each in region.assigned.values()):
            assignments.sort(key=lambda node: node.start)
        self.commands.sort(key=lambda written: written.node.start)
        self.statements.sort(key=lambda statement: (statement.start, -statement.end))
        self.namespaces = tuple(using.name for using in self.script.usings if using.kind == "namespace")

    def broken_rules(self, checkpointing_children: frozenset[str] = frozenset()) -> list[Diagnostic]:
        if not checkpointing_children:
            return self._broken_alone
        return self._check(checkpointing_children)

    @lazy
    def _broken_alone(self) -> list[Diagnostic]:
        return self._check(frozenset())

    def _check(self, checkpointing_children: frozenset[str]) -> list[Diagnostic]:
        try:
            check(self.source, self.script, checkpointing([self.outline]) | checkpointing_children)
        except SourceError as error:
            return error.diagnostics
        return []

    @lazy
    def routines(self) -> dict[str, Region]:
        """Its functions and workflows, wherever they are defined."""
        return {name: routine for region in self.regions for name, routine in region.definitions.items()}

    @lazy
    def lines(self) -> Lines:
        return Lines(self.source)

    def region_at(self, offset: int) -> Region:
        region = self.regions[bisect_right(self.regions, offset, key=lambda each: each.node.start) - 1]
        while region.outer and not region.node.start <= offset < region.node.end:
            region = region.outer
        return region if region.node.start <= offset else self.file

    def text(self, node: nodes.Node) -> str:
        """As it is written, cut to fit a message."""
        return " ".join(self.source.text[node.start : min(node.end, node.start + 80)].split())

    def _walk(self) -> None:
        pending: list[tuple[nodes.Node, Region]] = [(child, self.file) for child in self.script.body.children()]
        while pending:
            node, region = pending.pop()
            if isinstance(node, nodes.String):
                if is_windows_path(node.value):
                    self.expressions.append((node, region))
                continue
            if isinstance(node, nodes.Variable):
                region.reads.append(node)
                continue
            if isinstance(node, nodes.Statement):
                self.statements.append(node)
            pending += self._visit(node, region)

    def _visit(self, node: nodes.Node, region: Region) -> list[tuple[nodes.Node, Region]]:
        """Note what the node says, and return the nodes below it."""
        match node:
            case nodes.Pipeline(commands=commands, head=head):
                self.commands += (Written(each, region, bool(head or n)) for n, each in enumerate(commands))
            case nodes.Command() if kind := _OWN_SESSION.get(queries.command_name(node)):
                return [below for child in node.children() for below in self._argument(child, kind, region)]
            case nodes.FunctionDefinition():
                inner = self._region("workflow" if node.kind == "workflow" else "function", node.body, region)
                inner.name = node.name.rpartition(":")[2]
                holder = self.file if node.name.lower().startswith(("global:", "script:")) else region
                holder.definitions[queries.defined_name(node)] = inner
                return [(child, inner) for child in node.body.children()]
            case nodes.MethodDefinition():
                inner = self._region("function", node.body, region)
                return [(child, inner) for child in node.children()]
            case nodes.Assignment(target=target) | nodes.Increment(target=target) | nodes.ForEach(variable=target):
                for variable in queries.assigned_variables(target):
                    if variable.qualifier in _WIDER_SCOPES:
                        self.shared_variables.add(variable.name.lower())
                    if variable.qualifier in (None, "local", "private", *_WIDER_SCOPES):
                        region.assigned.setdefault(variable.name.lower(), []).append(node)
            case nodes.Parameter(name=name):
                region.assigned.setdefault(name.lower(), []).append(node)
            case nodes.ClassDefinition(name=name) | nodes.EnumDefinition(name=name):
                self.own_types.add(name.lower())
            case nodes.ExpandableString(parts=[nodes.String(value=start), *_]) if start.startswith("\\\\"):
                self.expressions.append((node, region))
                return [(part, region) for part in node.parts[1:]]
            case nodes.TypeName() | nodes.Attribute() | nodes.Member() | nodes.MethodCall():
                self.expressions.append((node, region))
        return [(child, region) for child in node.children()]

    def _argument(self, node: nodes.Node, kind: RegionKind, region: Region) -> list[tuple[nodes.Node, Region]]:
        if not isinstance(node, nodes.ScriptBlock):
            return [(node, region)]
        inner = self._region(kind, node, region)
        return [(child, inner) for child in node.children()]

    def _region(self, kind: RegionKind, node: nodes.ScriptBlock, outer: Region) -> Region:
        self.regions.append(Region(kind, node, self, outer))
        return self.regions[-1]


@lru_cache(maxsize=128)
def document_of(source: Source) -> Document:
    """Runbooks in many folders share their modules, which are thus parsed once."""
    return Document(source)


class Lines:
    """Positions by bisection. `Source.position` counts from the top, which is too slow for every use in a file."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self.starts = [0, *(match.end() for match in re.finditer("\n", source.text))]

    def position(self, offset: int) -> Position:
        line = bisect_right(self.starts, offset)
        return Position(self._source.name, line, offset - self.starts[line - 1] + 1)

    def remark(self, code: str, offset: int, message: str, remedy: str) -> Remark:
        position = self.position(offset)
        first = max(self.starts[position.line - 1], offset - _EXCERPT_WIDTH // 2)
        excerpt = self._source.text[first : first + _EXCERPT_WIDTH].partition("\n")[0].strip()
        return Remark(code, position, message, remedy, excerpt)
