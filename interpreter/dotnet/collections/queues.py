"""Queues, stacks and the concurrent bag."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Iterator
from typing import Any

from interpreter.dotnet import core
from interpreter.dotnet.collections import common
from interpreter.dotnet.collections.common import CONCURRENT, GENERIC, Family, fit
from interpreter.dotnet.collections.enumerators import ListEnumerator
from interpreter.dotnet.types import NetType, define_type
from interpreter.errors import changed_while_enumerating
from interpreter.values.arrays import Array
from interpreter.values.base import MISSING, Tracked, elements
from interpreter.values.objects import Reference


class Queue(Tracked):
    """Items leave at the front. A queue adds them at the back, and a stack at the front."""

    replayable = frozenset({"push_back", "push_front", "take"})

    def __init__(self, net_type: NetType, items: Iterable[Any]) -> None:
        self.net_type = net_type
        self.items = deque(items)

    def __len__(self) -> int:
        return len(self.items)

    def __bool__(self) -> bool:
        return True

    def push_back(self, item: Any) -> None:
        self.items.append(item)
        if self.entry is not None:
            self.entry.log(len(self.items), "push_back", item)

    def push_front(self, item: Any) -> None:
        self.items.appendleft(item)
        if self.entry is not None:
            self.entry.log(len(self.items), "push_front", item)

    def take(self) -> Any:
        """The first item, or MISSING."""
        try:
            item = self.items.popleft()
        except IndexError:
            return MISSING
        if self.entry is not None:
            self.entry.log(len(self.items), "take")
        return item

    def elements(self) -> Iterator[Any]:
        size, watched = len(self.items), not self.net_type.name.startswith(CONCURRENT)
        for item in list(self.items):
            yield item
            if watched and len(self.items) != size:
                raise changed_while_enumerating()

    def state(self) -> Any:
        return [self.net_type, *self.items]

    def load(self, state: Any) -> None:
        self.net_type, self.items = state[0], deque(state[1:])


def _define(name: str, python: type | None = None) -> NetType:
    return define_type(name, python, interfaces=(core.ICOLLECTION, *[core.IENUMERABLE_OF] * name.endswith("`1")))


QUEUE = _define("System.Collections.Queue", Queue)
STACK = _define("System.Collections.Stack")
QUEUE_OF = _define(f"{GENERIC}.Queue`1")
STACK_OF = _define(f"{GENERIC}.Stack`1")
SHARED_QUEUE = _define(f"{CONCURRENT}.ConcurrentQueue`1")
SHARED_STACK = _define(f"{CONCURRENT}.ConcurrentStack`1")
BAG = _define(f"{CONCURRENT}.ConcurrentBag`1")

QUEUES = Family(QUEUE, QUEUE_OF, SHARED_QUEUE)
STACKS = Family(STACK, STACK_OF, SHARED_STACK)
ALL = Family(*QUEUES.types, *STACKS.types, BAG)


@ALL.constructor
def new_queue(net_type: NetType, source: Any = 0) -> Queue:
    """`source` is a capacity or the first items."""
    items = [] if common.is_capacity(net_type, source) else common.fit_all(net_type, source)
    return Queue(net_type, items if (net_type.definition or net_type) in QUEUES.types else reversed(items))


@ALL.conversion
def to_queue(net_type: NetType, value: Any) -> Any:
    fits = net_type.arguments or elements(value) is not None
    return new_queue(net_type, Array(common.cast_all(net_type, value))) if fits else MISSING


Family(SHARED_QUEUE, SHARED_STACK, BAG).prop("IsEmpty")(lambda queue: not queue.items)
ALL.prop("Count")(lambda queue: len(queue.items))
ALL.flags(IsSynchronized=False)
ALL.prop("SyncRoot")(common.itself)
QUEUE_OF.lacks("Capacity")
STACK_OF.lacks("Capacity")


@QUEUES.method("Enqueue")
def enqueue(queue: Queue, item: Any) -> None:
    queue.push_back(fit(queue.net_type, item))


@BAG.method("Add")
@STACKS.method("Push")
def push(queue: Queue, item: Any) -> None:
    queue.push_front(fit(queue.net_type, item))


def _first(queue: Queue) -> Any:
    try:
        return queue.items[0]
    except IndexError:
        return MISSING


def _present(queue: Queue, item: Any) -> Any:
    if item is MISSING:
        raise common.invalid_operation("Queue empty." if "Queue" in queue.net_type.short_name else "Stack empty.")
    return item


def _hand_over(queue: Queue, item: Any, result: Reference) -> bool:
    result.set(common.default_of(common.element_type(queue.net_type)) if item is MISSING else item)
    return item is not MISSING


@QUEUES.method("Dequeue")
@STACKS.method("Pop")
def take(queue: Queue) -> Any:
    item = queue.take()
    return _present(queue, item) if item is MISSING else item


@ALL.method("Peek")
def peek(queue: Queue) -> Any:
    return _present(queue, _first(queue))


@QUEUES.method("TryDequeue")
@STACKS.method("TryPop")
@BAG.method("TryTake")
def try_take(queue: Queue, result: Reference) -> bool:
    return _hand_over(queue, queue.take(), result)


@ALL.method("TryPeek")
def try_peek(queue: Queue, result: Reference) -> bool:
    return _hand_over(queue, _first(queue), result)


@ALL.method("Contains")
def contains(queue: Queue, item: Any) -> bool:
    return common.position_of(list(queue.items), fit(queue.net_type, item)) >= 0


@ALL.method("Clear")
def clear(queue: Queue) -> None:
    queue.items.clear()
    queue.touch()


@ALL.method("ToArray")
def to_array(queue: Queue) -> Array:
    return common.to_array(queue.net_type, queue.items)


@ALL.method("CopyTo")
def copy_to(queue: Queue, array: Array, index: int) -> None:
    common.copy_into(list(queue.items), array, index)


@ALL.method("GetEnumerator")
def get_enumerator(queue: Queue) -> ListEnumerator:
    items = Array(queue.items)
    return ListEnumerator.watching(items if queue.net_type.name.startswith(CONCURRENT) else queue, items)


@Family(QUEUE, STACK).method("Clone")
def clone(queue: Queue) -> Queue:
    return Queue(queue.net_type, queue.items)


@Family(QUEUE, STACK).method("Synchronized", static=True)
def synchronized(queue: Any) -> Any:
    if not isinstance(queue, Queue):
        raise common.bad_argument(queue, "System.Collections.Queue")
    return queue
