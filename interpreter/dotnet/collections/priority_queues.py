"""PriorityQueue: a heap in which each node has four children, so that ties leave in the order that .NET gives them."""

from __future__ import annotations

from typing import Any

from interpreter.dotnet.collections import common
from interpreter.dotnet.collections.comparers import comparison_of
from interpreter.dotnet.collections.pairs import VALUE_TUPLE_TYPES, new_tuple
from interpreter.dotnet.types import NetType, define_type
from interpreter.values.arrays import Array
from interpreter.values.base import Tracked, each
from interpreter.values.objects import Reference

_CHILDREN = 4


class PriorityQueue(Tracked):
    saved = ("net_type", "comparer", "heap")

    def __init__(self, net_type: NetType, comparer: Any) -> None:
        self.net_type = net_type
        self.comparer = comparer
        self.heap: list[tuple[Any, Any]] = []
        """Elements with their priorities."""

    def push(self, node: tuple[Any, Any]) -> None:
        heap, compare, place = self.heap, comparison_of(self.comparer), len(self.heap)
        heap.append(node)
        self.touch()
        while place and compare(node[1], heap[parent := (place - 1) // _CHILDREN][1]) < 0:
            heap[place], heap[parent], place = heap[parent], node, parent

    def pop(self) -> tuple[Any, Any]:
        heap, compare, place = self.heap, comparison_of(self.comparer), 0
        first, heap[0] = self.peek(), heap[-1]
        heap.pop()
        self.touch()
        while children := range(place * _CHILDREN + 1, min((place + 1) * _CHILDREN + 1, len(heap))):
            least = place
            for child in children:
                least = child if compare(heap[child][1], heap[least][1]) < 0 else least
            if least == place:
                break
            heap[place], heap[least], place = heap[least], heap[place], least
        return first

    def peek(self) -> tuple[Any, Any]:
        if not self.heap:
            raise common.invalid_operation("Queue empty.")
        return self.heap[0]


PRIORITY_QUEUE = define_type(f"{common.GENERIC}.PriorityQueue`2", PriorityQueue)
PRIORITY_QUEUE.prop("Count")(lambda queue: len(queue.heap))
PRIORITY_QUEUE.method("Peek")(lambda queue: queue.peek()[0])
PRIORITY_QUEUE.method("Dequeue")(lambda queue: queue.pop()[0])
PRIORITY_QUEUE.lacks("Capacity Comparer")


@PRIORITY_QUEUE.constructor
def new_queue(net_type: NetType, first: Any = 0, comparer: Any = None) -> PriorityQueue:
    """`first` is a capacity, which means nothing here, or the comparer."""
    if isinstance(first, Array):
        raise common.bad_argument(first, "System.Int32", ". Enqueue the elements one by one.")
    return PriorityQueue(net_type, comparer if isinstance(first, int) else first)


@PRIORITY_QUEUE.prop("UnorderedItems")
def unordered_items(queue: PriorityQueue) -> Array:
    pair = VALUE_TUPLE_TYPES[1].of_arguments(*queue.net_type.arguments)
    return Array(new_tuple(pair, *node) for node in queue.heap)


@PRIORITY_QUEUE.method("Enqueue")
def enqueue(queue: PriorityQueue, element: Any, priority: Any) -> None:
    queue.push((common.fit(queue.net_type, element), common.fit(queue.net_type, priority, 1)))


@PRIORITY_QUEUE.method("EnqueueRange")
def enqueue_range(queue: PriorityQueue, elements: Any, priority: Any) -> None:
    for element in each(elements):
        enqueue(queue, element, priority)


@PRIORITY_QUEUE.method("TryPeek")
def try_peek(queue: PriorityQueue, element: Reference, priority: Reference) -> bool:
    node = queue.heap[0] if queue.heap else map(common.default_of, queue.net_type.arguments)
    for result, value in zip((element, priority), node, strict=True):
        result.set(value)
    return bool(queue.heap)


@PRIORITY_QUEUE.method("TryDequeue")
def try_dequeue(queue: PriorityQueue, element: Reference, priority: Reference) -> bool:
    return try_peek(queue, element, priority) and bool(queue.pop())


@PRIORITY_QUEUE.method("Clear")
def clear(queue: PriorityQueue) -> None:
    queue.heap.clear()
    queue.touch()
