"""The table that `ConvertFrom-Json -AsHashtable` gives."""

from __future__ import annotations

from typing import Any

from interpreter.dotnet.core import HASHTABLE
from interpreter.dotnet.types import define_type
from interpreter.errors import AUTOMATION
from interpreter.values.base import MISSING
from interpreter.values.tables import Hashtable


class OrderedHashtable(Hashtable):
    case_sensitive = True

    def element_at(self, index: Any) -> Any:
        return self.values.get(index) if type(index) is str else MISSING

    def put_element(self, index: Any, value: Any) -> bool:
        if type(index) is str:
            self.put(index, value)
        return type(index) is str


ORDERED_HASHTABLE = define_type(f"{AUTOMATION}.OrderedHashtable", OrderedHashtable, base=HASHTABLE)
ORDERED_HASHTABLE.constructor(lambda _: OrderedHashtable())
