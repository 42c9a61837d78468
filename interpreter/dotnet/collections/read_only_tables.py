"""A view of a dictionary that follows it and cannot change it."""

from __future__ import annotations

from typing import Any, NoReturn

from interpreter.dotnet.types import NetType
from interpreter.errors import net_error
from interpreter.values.tables import Hashtable


class ReadOnlyTable(Hashtable, tag="read-only table"):
    def __init__(self, net_type: NetType, source: Hashtable) -> None:
        self.net_type = net_type
        self.source = source

    @property
    def keys(self) -> dict[Any, Any]:  # type: ignore[override]
        return self.source.keys

    @property
    def values(self) -> dict[Any, Any]:  # type: ignore[override]
        return self.source.values

    @property
    def case_sensitive(self) -> bool:  # type: ignore[override]
        return self.source.case_sensitive

    def put(self, *_: Any) -> NoReturn:  # type: ignore[override]
        raise net_error("System.NotSupportedException", "Collection is read-only.")

    remove = clear = put

    def state(self) -> Any:
        return [self.net_type, self.source]

    def load(self, state: Any) -> None:
        self.net_type, self.source = state
