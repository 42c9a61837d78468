"""`$a += $x`. PowerShell makes a new array or table each time; we extend the old one when nothing else could tell."""

from __future__ import annotations

from sys import getrefcount
from typing import Any

from interpreter.conversion import converter
from interpreter.dotnet.core import ARRAY, HASHTABLE, OBJECT, OBJECT_ARRAY, ORDERED
from interpreter.operators.arithmetic import add
from interpreter.scope import Scope
from interpreter.support import SINGLE
from interpreter.values.arrays import Array
from interpreter.values.base import each
from interpreter.values.objects import PSObject
from interpreter.values.tables import Hashtable, OrderedDictionary

GROWABLE = frozenset({Array, Hashtable, OrderedDictionary})
"""For any other class, `grow` only adds."""


def grow(old: Any, addition: Any, holder: Any, key: Any) -> Any:
    """`old + addition`, which the caller stores in `holder` under `key`. The addition may be NOTHING."""
    if isinstance(old, Hashtable) and getrefcount(old) <= _UNSHARED and _takes_in(old, addition, holder, key):
        for pair in addition.items():
            old.put(*pair)
        return old
    if type(old) is not Array or getrefcount(old) > _UNSHARED or old.extended or not _replaces(old, holder, key):
        return add(old, addition)
    element = old.net_type.element or OBJECT
    if element is not OBJECT:
        old.extend(map(converter(element), each(addition)))
    elif type(addition) in SINGLE:
        old.append(addition)
    else:
        old.extend(each(addition))
    return old


def _replaces(old: Array, holder: Any, key: Any) -> bool:
    """Whether the store is sure to succeed, to replace `old` itself, and to leave an array of the same type."""
    kind = type(holder)
    if kind is Scope and holder.get(key) is old:
        rule = holder.rules.get(key)
        if rule is None:
            return old.net_type is OBJECT_ARRAY
        wanted = OBJECT_ARRAY if rule.type in (ARRAY, OBJECT) else rule.type
        return old.net_type is wanted and not (rule.validators or rule.options)
    if old.net_type is not OBJECT_ARRAY or type(key) is not str:
        return False
    if kind is Hashtable or kind is OrderedDictionary:
        return holder.get(key) is old
    return kind is PSObject and holder.values.get(key.lower()) is old


def _takes_in(old: Hashtable, addition: Any, holder: Any, key: Any) -> bool:
    """Whether the sum of the tables is sure to be made and stored, and would be `old` with more entries."""
    if type(holder) is not Scope or holder.get(key) is not old or key in holder.rules:
        return False
    if old.net_type not in (HASHTABLE, ORDERED) or type(old) not in (Hashtable, OrderedDictionary):
        return False
    if old.case_sensitive or old.extended or type(addition) is not Hashtable:
        return False
    if addition.case_sensitive or addition.empty:
        return False
    return all(type(name) in (str, int) and name not in old for name in addition.keys.values())


def _count_unshared() -> int:
    """What `grow` sees of an array that only its holder and the compiled statement refer to."""

    def probe(old: Any) -> int:
        return getrefcount(old)

    holder = {"key": Array()}
    temporary = holder["key"]
    return probe(temporary)


_UNSHARED = _count_unshared()
