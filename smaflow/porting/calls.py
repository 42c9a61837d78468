"""The commands of a file: their names, their arguments, and which of them another computer runs."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable
from copy import copy
from dataclasses import replace
from typing import TypeVar

from grammar import nodes
from interpreter.commands.model import Command
from interpreter.workflow.options import is_this_computer
from smaflow.porting import values
from smaflow.porting.arguments import Arguments
from smaflow.porting.documents import Document, Region, Written

T = TypeVar("T")

_ACTIVITY_TARGET = re.compile(r"pscom\w*|psconnectionu\w*")
_SESSION_TARGET = re.compile(r"com(p\w*)?|cn|session|connectionu\w*|uri|cu|hostname|vm(name|id)|containerid")
_ALIAS_COMMANDS = ("set-alias", "new-alias", "sal", "nal")


class Call:
    built_in: Command | None = None
    """The cmdlet or plug-in that it runs."""
    routine: Region | None = None
    """The function, workflow or script that it runs."""
    module = ""
    """Of a command from elsewhere, where that is known."""
    is_remote = False
    """Another computer runs it, or the block that it is in."""

    def __init__(self, written: Written) -> None:
        self.node, self.region, self.piped = written
        self.arguments = Arguments(written)
        self.name = values.constant_text(self.node.name, self.region) or ""
        """Empty if it is computed. An alias is replaced once it is resolved."""
        self.targets = self._targets()
        """The computers or sessions that it is sent to."""

    @property
    def key(self) -> str:
        return self.name.lower().rpartition("\\")[2]

    def renamed(self, name: str) -> Call:
        """A call, in the same place and with no arguments, to the command that this one is told to run."""
        other = copy(self)
        other.name, other.built_in = name, None
        other.arguments = Arguments(Written(replace(self.node, elements=[]), self.region, False))
        return other

    def _targets(self) -> list[tuple[str | None, nodes.Node]]:
        arguments, is_invoke = self.arguments, self.key in ("invoke-command", "icm")
        pattern = _SESSION_TARGET if is_invoke else _ACTIVITY_TARGET
        given = [value for name, value in arguments.named.items() if pattern.fullmatch(name)]
        if is_invoke and not given and len(arguments.positional) + arguments.has("scriptblock") > 1:
            given.append(arguments.positional[0])
        named = (value for value in given if not values.is_false(value, self.region))
        targets = (target for value in named for target in values.items(value, self.region))
        return [(text, node) for text, node in targets if is_invoke or text is None or not is_this_computer(text)]

    def blocks(self) -> list[nodes.ScriptBlock]:
        """Those among its arguments, written there or in a variable."""
        given = (*self.arguments.positional, *filter(None, self.arguments.named.values()), *self.node.elements)
        origins = (values.origin(node, self.region)[0] for node in given)
        return [node for node in origins if isinstance(node, nodes.ScriptBlock)]


class Spans:
    def __init__(self, covered: Iterable[nodes.Node]) -> None:
        self.covered = list(covered)
        self._starts: list[int] = []
        self._ends: list[int] = []
        for start, end in sorted((node.start, node.end) for node in self.covered):
            if self._ends and start < self._ends[-1]:
                self._ends[-1] = max(self._ends[-1], end)
            else:
                self._starts.append(start)
                self._ends.append(end)

    def __contains__(self, node: nodes.Node) -> bool:
        index = bisect_right(self._starts, node.start)
        return index > 0 and node.start < self._ends[index - 1]


def within(ordered: list[T], node: nodes.Node, start_of: Callable[[T], int]) -> list[T]:
    return ordered[bisect_left(ordered, node.start, key=start_of) : bisect_left(ordered, node.end, key=start_of)]


def calls_of(document: Document) -> tuple[list[Call], Spans]:
    """In the order of the text, with the blocks that other computers run."""
    calls = [Call(written) for written in document.commands]
    remote = Spans(block for call in calls if call.targets for block in call.blocks())
    aliases = _aliases(document, calls)
    for call in calls:
        call.is_remote = bool(call.targets) or call.node in remote
        call.name = aliases.get(call.name.lower(), call.name)
    return calls, remote


def _aliases(document: Document, calls: list[Call]) -> dict[str, str]:
    found: dict[str, str] = {}
    for routine in document.routines.values():
        for attribute in routine.node.params.attributes if routine.node.params else ():
            if attribute.name.lower() == "alias":
                found |= {n.value.lower(): routine.name for n in attribute.positional if isinstance(n, nodes.String)}
    for call in calls:
        if call.key in _ALIAS_COMMANDS:
            loose = iter(call.arguments.positional)
            given = (call.arguments.get(key) or next(loose, None) for key in ("name", "value"))
            alias, target = (values.constant_text(node, call.region) for node in given)
            if alias and target:
                found[alias.lower()] = target
    return found
