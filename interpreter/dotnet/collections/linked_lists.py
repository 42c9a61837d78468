"""LinkedList[T]."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from interpreter.dotnet import core
from interpreter.dotnet.collections import common
from interpreter.dotnet.collections.common import GENERIC, fit, invalid_operation
from interpreter.dotnet.collections.enumerators import ListEnumerator
from interpreter.dotnet.types import NetType, define_type
from interpreter.errors import changed_while_enumerating
from interpreter.values.arrays import Array
from interpreter.values.base import NOTHING, Tracked


class Node(Tracked):
    saved = ("net_type", "value", "owner", "previous", "next")

    def __init__(self, net_type: NetType, value: Any) -> None:
        self.net_type = net_type
        self.value = value
        self.owner: LinkedList | None = None
        self.previous: Node | None = None
        self.next: Node | None = None


class LinkedList(Tracked):
    saved = ("net_type", "first", "last", "count")

    def __init__(self, net_type: NetType) -> None:
        self.net_type = net_type
        self.first: Node | None = None
        self.last: Node | None = None
        self.count = 0

    def nodes(self) -> Iterator[Node]:
        node, count = self.first, self.count
        while node is not None:
            yield node
            if self.count != count:
                raise changed_while_enumerating()
            node = node.next

    def elements(self) -> Iterator[Any]:
        return (node.value for node in self.nodes())

    def join(self, before: Node | None, after: Node | None) -> None:
        if before is None:
            self.first = after
        else:
            before.next = after
        if after is None:
            self.last = before
        else:
            after.previous = before
        for changed in filter(None, (self, before, after)):
            changed.touch()

    def add(self, item: Any, before: Node | None, after: Node | None) -> Node:
        is_node = isinstance(item, Node)
        node: Node = item if is_node else Node(NODE.of_arguments(*self.net_type.arguments), fit(self.net_type, item))
        if node.owner is not None:
            raise invalid_operation("The LinkedList node already belongs to a LinkedList.")
        node.owner = self
        self.count += 1
        self.join(before, node)
        self.join(node, after)
        return node

    def own(self, node: Node | None) -> Node:
        if node is None or node.owner is not self:
            raise invalid_operation(
                "The LinkedList node does not belong to current LinkedList."
                if self.count
                else "The LinkedList is empty."
            )
        return node

    def remove(self, given: Node | None) -> None:
        node = self.own(given)
        self.count -= 1
        self.join(node.previous, node.next)
        node.owner = node.previous = node.next = None
        node.touch()


LINKED_LIST = define_type(f"{GENERIC}.LinkedList`1", LinkedList, interfaces=(core.ICOLLECTION, core.ICOLLECTION_OF))
NODE = define_type(f"{GENERIC}.LinkedListNode`1", Node)
NODE.lacks("ValueRef")

LINKED_LIST.prop("Count")(lambda items: items.count)
LINKED_LIST.prop("First")(lambda items: items.first)
LINKED_LIST.prop("Last")(lambda items: items.last)
NODE.prop("List")(lambda node: node.owner)
NODE.prop("Next")(lambda node: node.next)
NODE.prop("Previous")(lambda node: node.previous)
NODE.prop("Value")(lambda node: node.value)


@NODE.setter("Value")
def set_value(node: Node, value: Any) -> None:
    node.value = fit(node.net_type, value)


@LINKED_LIST.constructor
def new_list(net_type: NetType, source: Any = None) -> LinkedList:
    items = LinkedList(net_type)
    for item in () if source is None else common.fit_all(net_type, source):
        items.add(item, items.last, None)
    return items


LINKED_LIST.conversion(lambda net_type, value: new_list(net_type, Array(common.cast_all(net_type, value))))


@LINKED_LIST.method("AddFirst")
def add_first(items: LinkedList, item: Any) -> Any:
    return _result(item, items.add(item, None, items.first))


@LINKED_LIST.method("AddLast")
def add_last(items: LinkedList, item: Any) -> Any:
    return _result(item, items.add(item, items.last, None))


@LINKED_LIST.method("AddBefore")
def add_before(items: LinkedList, node: Node, item: Any) -> Any:
    return _result(item, items.add(item, items.own(node).previous, node))


@LINKED_LIST.method("AddAfter")
def add_after(items: LinkedList, node: Node, item: Any) -> Any:
    return _result(item, items.add(item, node, items.own(node).next))


def _result(given: Any, added: Node) -> Any:
    """Adding a value gives its new node, and adding a node gives nothing."""
    return NOTHING if given is added else added


@LINKED_LIST.method("Find")
def find(items: LinkedList, item: Any) -> Node | None:
    position = common.position_of(items.elements(), fit(items.net_type, item))
    return None if position < 0 else list(items.nodes())[position]


@LINKED_LIST.method("Contains")
def contains(items: LinkedList, item: Any) -> bool:
    return find(items, item) is not None


@LINKED_LIST.method("Remove")
def remove(items: LinkedList, item: Any) -> Any:
    node = item if isinstance(item, Node) else find(items, item)
    if node is not None:
        items.remove(node)
    return NOTHING if node is item else node is not None


@LINKED_LIST.method("RemoveFirst")
def remove_first(items: LinkedList) -> None:
    items.remove(items.first)


@LINKED_LIST.method("RemoveLast")
def remove_last(items: LinkedList) -> None:
    items.remove(items.last)


@LINKED_LIST.method("Clear")
def clear(items: LinkedList) -> None:
    while items.first:
        items.remove(items.first)


@LINKED_LIST.method("GetEnumerator")
def get_enumerator(items: LinkedList) -> ListEnumerator:
    return ListEnumerator(Array(items.elements()))
