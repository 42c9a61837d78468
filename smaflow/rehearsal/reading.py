"""What the source says about a place: where a checkpoint could follow it, and whether its result is thrown away."""

from __future__ import annotations

import re
from collections import Counter
from functools import cache
from itertools import pairwise

from grammar import nodes
from grammar.parser import parse
from grammar.queries import command_name
from grammar.source import Position, Source
from interpreter.program import Place

_tree = cache(parse)


@cache
def _ancestry(source: Source, offset: int) -> list[nodes.Node]:
    """From the file down to the command or statement that starts there."""
    path: list[nodes.Node] = [_tree(source)]
    while inner := next((child for child in path[-1].children() if child.start <= offset < child.end), None):
        path.append(inner)
    return path


@cache
def _mentions(source: Source) -> Counter[str]:
    return Counter(node.name.lower() for node in _tree(source).walk() if isinstance(node, nodes.Variable))


@cache
def position(place: Place) -> Position:
    return _named(place.position)


def _named(position: Position) -> Position:
    """A file of a module asset is named from its module's folder on, since the rest will soon be gone."""
    return position._replace(file=re.sub(r"^.*/run/home/cache/modules/\w+/", "", position.file))


@cache
def activity_end(place: Place) -> Position | None:
    """The end of the workflow's statement that holds the place: the nearest spot where a checkpoint can stand."""
    source, found, in_body = place.program.source, None, False
    for outer, node in pairwise(_ancestry(source, place.offset)):
        if isinstance(node, nodes.ScriptBlock) and isinstance(outer, nodes.FunctionDefinition):
            in_body, found = outer.kind == "workflow", None
        elif isinstance(node, nodes.Expression):
            in_body = False
        elif in_body and isinstance(outer, nodes.Block):
            found = node
    return _named(source.position(found.end - 1)) if found else None


@cache
def is_discarded(place: Place) -> bool:
    """Whether the output of the command or method there goes to null, or to a variable that is never read."""
    source = place.program.source
    path = _ancestry(source, place.offset)
    statement = next((node for outer, node in reversed(list(pairwise(path))) if isinstance(outer, nodes.Block)), None)
    value = statement.value if isinstance(statement, nodes.Assignment) else statement
    discards = False
    if isinstance(statement, nodes.Assignment) and isinstance(target := statement.target, nodes.Variable):
        discards = target.name.lower() == "null" or (
            not target.qualifier and _mentions(source)[target.name.lower()] == 1
        )
    if (
        isinstance(value, nodes.Pipeline)
        and isinstance(value.head, nodes.Cast)
        and value.head.type.name.lower() == "void"
    ):
        discards, operand = True, value.head.operand
        value = operand.inner if isinstance(operand, nodes.Paren) else nodes.Pipeline(0, 0, operand, [], [])
    if not isinstance(value, nodes.Pipeline):
        return False
    stages: list[nodes.Node] = [*filter(None, [value.head]), *value.commands]
    if value.commands and command_name(value.commands[-1]) == "out-null":
        discards, stages = True, stages[:-1]
    last = stages[-1] if stages else None
    if isinstance(last, nodes.Command):
        targets = (each.target for each in last.redirections if each.stream in (0, 1))
        discards |= any(isinstance(each, nodes.Variable) and each.name.lower() == "null" for each in targets)
        return discards and last.start == place.offset
    # A method's place is that of its statement, so it must be the only call there.
    calls = [node for node in value.walk() if isinstance(node, nodes.MethodCall)]
    return discards and calls == [last] and statement is not None and statement.start == place.offset


def reads_exit_code(place: Place) -> bool:
    mentions = _mentions(place.program.source)
    return "lastexitcode" in mentions or "?" in mentions


@cache
def is_enclosed(place: Place) -> bool:
    """Whether it is in plain code, and not in a workflow's own statements."""
    path = _ancestry(place.program.source, place.offset)
    owners = [outer for outer, node in pairwise(path) if isinstance(node, nodes.ScriptBlock)]
    return not (owners and isinstance(owners[-1], nodes.FunctionDefinition) and owners[-1].kind == "workflow")
