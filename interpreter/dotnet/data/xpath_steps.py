"""Following the steps of an XPath location path."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from interpreter.dotnet.data.nodes import XMLNS_NAMESPACE, Attribute, Node

Expression = Callable[[Node, int, int], Any]
"""Takes the context node, its position and the size of its list."""


def _siblings(node: Node, step: int) -> Sequence[Node]:
    if node.parent is None or isinstance(node, Attribute):
        return ()
    index = node.index(node.parent)
    return node.parent.children[index + 1 :] if step > 0 else node.parent.children[:index][::-1]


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
    "descendant-or-self": lambda node: (node, *node.descendants()),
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


def keep(found: list[Node], predicates: Sequence[Expression]) -> list[Node]:
    for predicate in predicates:
        size = len(found)
        found = [
            node
            for position, node in enumerate(found, 1)
            if (value := predicate(node, position, size)) and (type(value) is not float or value == position)
        ]
    return found


def follow(found: list[Node], steps: Sequence[Step]) -> list[Node]:
    """The result is in document order. Steps down from nodes that do not contain each other need no sorting."""
    disjoint = len(found) == 1
    for axis, test, predicates in steps:
        along = AXES[axis]
        if len(found) == 1:
            found = keep(test(along(found[0])), predicates)
            if axis.startswith(("ancestor", "preceding")):
                found.reverse()
            disjoint = axis in ("child", "attribute")
        else:
            found = [node for start in found for node in keep(test(along(start)), predicates)]
            disjoint = disjoint and axis == "child"
            if not disjoint and axis not in ("attribute", "self"):
                found = in_document_order(found)
    return found


def in_document_order(found: Iterable[Node]) -> list[Node]:
    places: dict[Node, tuple[int, ...]] = {}

    def place(node: Node) -> tuple[int, ...]:
        if node not in places and (parent := node.parent) is not None:
            above = place(parent)
            places.update({each: (*above, index) for index, each in enumerate((*parent.attributes, *parent.children))})
        return places.get(node, ())

    return sorted(set(found), key=place)
