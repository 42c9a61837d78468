"""The table that `ConvertFrom-Json -AsHashtable` gives."""

from __future__ import annotations

from interpreter.dotnet.core import HASHTABLE
from interpreter.dotnet.types import define_type
from interpreter.errors import AUTOMATION
from interpreter.values.tables import Hashtable


class OrderedHashtable(Hashtable):
    case_sensitive = True


ORDERED_HASHTABLE = define_type(f"{AUTOMATION}.OrderedHashtable", OrderedHashtable, base=HASHTABLE)
ORDERED_HASHTABLE.constructor(lambda _: OrderedHashtable())
