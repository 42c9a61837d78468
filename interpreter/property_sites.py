"""Reading a property whose name is written in the script, by the class of its target.

Hot code calls `readers(name)[type(target)](target)` if no member has been added to the target. Each reader takes the
first steps of `members.read` as they are for its class, and leaves the rest to it.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache, partial
from typing import TYPE_CHECKING, Any

from interpreter.dotnet.overloads import has_one_type
from interpreter.dotnet.types import TYPES_BY_CLASS, NetType, Property
from interpreter.lazy import Memo, lazy
from interpreter.members import get_static, is_null_if_lacking, lacking_is_null, read, read_lacking
from interpreter.values.base import MISSING, Value
from interpreter.values.objects import PSObject
from interpreter.values.tables import Hashtable, OrderedDictionary

if TYPE_CHECKING:
    from interpreter.support import TypeRef

Reader = Callable[[Any], Any]


@lru_cache(maxsize=4096)
def readers(name: str) -> Memo[type, Reader]:
    return Memo(partial(_reader, name.lower(), name))


def _reader(key: str, name: str, kind: Any) -> Reader:
    is_dynamic = issubclass(kind, Value) and kind.get_dynamic is not Value.get_dynamic
    otherwise = read if is_dynamic and not kind.hides_properties else read_lacking
    is_null: Memo[NetType, bool] = Memo(lambda net_type: is_null_if_lacking(net_type, key))

    declared: Memo[NetType, Property | None] = Memo(lambda net_type: net_type.instance.properties.get(key))

    def generally(target: Any) -> Any:
        return read(target, key, name)

    def of_its_type(target: Any) -> Any:
        prop = declared[target.net_type]
        if prop is None:
            return otherwise(target, key, name)
        return prop.get(target) if prop.type is None else target.fields.get(prop.name)

    def entry(table: Hashtable) -> Any:
        if table.case_sensitive:
            return read(table, key, name)
        if key in table.values:
            return table.values[key]
        return None if is_null[table.net_type] and lacking_is_null() else of_its_type(table)

    def of_custom_object(target: PSObject) -> Any:
        is_lacking = key not in target.names and is_null[target.net_type] and lacking_is_null()
        return None if is_lacking else read(target, key, name)

    def its_own(target: Value) -> Any:
        value = target.get_dynamic(name)
        return of_its_type(target) if value is MISSING else value

    if kind is Hashtable or kind is OrderedDictionary:
        return entry
    if kind is PSObject:
        return of_custom_object
    if not (kind in TYPES_BY_CLASS or issubclass(kind, Value)):
        return generally
    if is_dynamic and kind.hides_properties:
        return its_own
    if not has_one_type(kind):
        return of_its_type
    prop = (TYPES_BY_CLASS.get(kind) or kind.net_type).instance.properties.get(key)
    return generally if prop is None else prop.get


class StaticProperty:
    """`[Type]::Name`"""

    def __init__(self, owner: TypeRef, name: str) -> None:
        self._owner = owner
        self._name = name

    @lazy
    def get(self) -> Callable[[], Any]:
        prop = self._owner.type.static.properties.get(self._name.lower())
        return partial(get_static, self._owner.type, self._name) if prop is None else prop.get
