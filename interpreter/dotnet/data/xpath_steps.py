"""Following the steps of an XPath location path."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from itertools import chain, islice
from typing import Any, NamedTuple

from interpreter.dotnet.data.nodes import XMLNS_NAMESPACE, Attribute, Node

Expression = Callable[[Node, int, int], Any]
"""Takes the context node, its position and the size of its list."""


def _siblings(node: Node, step: int) -> Iterable[Node]:
    if node.parent is None or isinstance(node, Attribute):
        return ()
    children = node.parent.children
    return map(children.__getitem__, range(node.rank(node.parent) + step, len(children) if step > 0 else -1, step))


def _beyond(node: Node, step: int) -> Iterable[Node]:
    if step > 0 and isinstance(node, Attribute) and node.parent:
        yield from node.parent.descendants()
    for ancestor in (node, *node.ancestors()):
        for sibling in _siblings(ancestor, step):
            yield from [sibling, *sibling.descendants()][::step]


AXES: dict[str, Callable[[Node], Iterable[Node]]] = {
    "ancestor": Node.ancestors,
    "ancestor-or-self": lambda node: (node, *node.ancestors()),
    "attribute": lambda node: [each for each in node.attributes if each.namespace != XMLNS_NAMESPACE],
    "child": lambda node: node.children,
    "descendant": Node.descendants,
    "descendant-or-self": lambda node: chain([node], node.descendants()),
    "following": lambda node: _beyond(node, 1),
    "following-sibling": lambda node: _siblings(node, 1),
    "parent": lambda node: [node.parent] if node.parent else (),
    "preceding": lambda node: _beyond(node, -1),
    "preceding-sibling": lambda node: _siblings(node, -1),
    "self": lambda node: (node,),
}


class Step(NamedTuple):
    axis: str
    test: Callable[[Iterable[Node]], list[Node]]
    predicates: Sequence[Expression] = ()
    position: int | None = None
    """What the first predicate is, if that is a whole number."""

    def take(self, start: Node, only_first: bool = False) -> list[Node]:
        """`only_first` is for predicates that do not count. It may still give more than one node."""
        along = AXES[self.axis](start)
        if self.position is None and not only_first:
            return keep(self.test(along), self.predicates)
        found: list[Node] = []
        rest, size = iter(along), 8
        while len(found) < (self.position or 1) and (some := list(islice(rest, size))):
            found += keep(self.test(some), self.predicates) if self.position is None else self.test(some)
            size *= 2
        return found if self.position is None else keep(found, self.predicates)


def keep(found: list[Node], predicates: Sequence[Expression]) -> list[Node]:
    for predicate in predicates:
        size = len(found)
        found = [
            node
            for position, node in enumerate(found, 1)
            if (value := predicate(node, position, size)) and (type(value) is not float or value == position)
        ]
    return found


def follow(found: list[Node], steps: Sequence[Step], only_first: bool = False) -> list[Node]:
    """The result is in document order. Steps down from nodes that do not contain each other need no sorting."""
    disjoint = len(found) == 1
    for step in steps:
        axis = step.axis
        if len(found) == 1:
            is_backwards = axis.startswith(("ancestor", "preceding"))
            found = step.take(found[0], only_first and step is steps[-1] and not is_backwards)
            if is_backwards:
                found.reverse()
            disjoint = axis in ("child", "attribute")
        else:
            found = [node for start in found for node in step.take(start)]
            disjoint = disjoint and axis == "child"
            if not disjoint and axis not in ("attribute", "self"):
                found = in_document_order(found)
    return found


def in_document_order(found: Iterable[Node]) -> list[Node]:
    places: dict[Node, tuple[int, ...]] = {}

    def place(node: Node) -> tuple[int, ...]:
        if node not in places:
            places[node] = () if node.parent is None else (*place(node.parent), node.rank(node.parent))
        return places[node]

    return sorted(dict.fromkeys(found), key=place)
