"""Whatever is true of a routine is true of those that call it."""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Hashable, Iterable
from typing import Generic, TypeVar

Node = TypeVar("Node", bound=Hashable)
Key = TypeVar("Key", bound=Hashable)
Fact = TypeVar("Fact")


class CallGraph(Generic[Node]):
    def __init__(self, calls: Iterable[tuple[Node, Node]]) -> None:
        self._callers: defaultdict[Node, dict[Node, None]] = defaultdict(dict)
        for caller, callee in calls:
            self._callers[callee][caller] = None

    def spread(self, facts: Iterable[tuple[Node, Key, Fact]]) -> defaultdict[Node, dict[Key, Fact]]:
        """For each node and key, the nearest fact. A key crosses each call once, so circles cost nothing extra."""
        known: defaultdict[Node, dict[Key, Fact]] = defaultdict(dict)
        pending = deque(facts)
        while pending:
            node, key, fact = pending.popleft()
            if key not in known[node]:
                known[node][key] = fact
                pending.extend((caller, key, fact) for caller in self._callers.get(node, ()))
        return known
