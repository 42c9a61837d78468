"""The objects of script classes that derive from a list or a dictionary."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from interpreter.dotnet import core
from interpreter.dotnet.collections.dictionaries import DICTIONARY, Dictionary
from interpreter.dotnet.collections.lists import COLLECTION, LIST, List
from interpreter.dotnet.types import NetType
from interpreter.values.base import Tracked


class _WithFields(Tracked):
    def __init__(self, net_type: NetType) -> None:
        super().__init__()
        self.net_type = net_type
        self.fields: dict[str, Any] = {}

    def state(self) -> Any:
        return [self.fields, super().state()]

    def load(self, state: Any) -> None:
        self.fields, contents = state
        super().load(contents)

    def take_over(self, made: Tracked) -> None:
        """Start with the contents that the base's constructor gave `made`."""
        net_type = self.net_type
        super().load(made.state())
        self.net_type = net_type


class ListInstance(_WithFields, List, tag="list instance"):
    pass


class TableInstance(_WithFields, Dictionary, tag="table instance"):
    pass


MAKERS: dict[NetType, Callable[[NetType], Any]] = {
    **dict.fromkeys((core.ARRAY_LIST, LIST, COLLECTION), ListInstance),
    **dict.fromkeys((core.HASHTABLE, DICTIONARY), TableInstance),
}
