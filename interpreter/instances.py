"""The objects of the classes that scripts define. Each keeps its properties in `fields`, as a NetException does."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any

from interpreter.conversion import to_bool
from interpreter.dotnet import core
from interpreter.dotnet.types import NetType
from interpreter.errors import EXCEPTION, NetException, unsupported
from interpreter.members import call_method, get_member
from interpreter.values.base import Tracked


class Instance(Tracked, tag="instance"):
    saved = ("net_type", "fields")
    may_define_equality = True

    def __init__(self, net_type: NetType) -> None:
        self.net_type = net_type
        self.fields: dict[str, Any] = {}


class EnumerableInstance(Instance, tag="enumerable instance"):
    def elements(self) -> Iterable[Any]:
        return _walk(call_method(self, "GetEnumerator"))


class EnumeratorInstance(Instance, tag="enumerator instance"):
    def elements(self) -> Iterable[Any]:
        return _walk(self)


def shallow_copy(this: Instance) -> Any:
    twin = type(this)(this.net_type)
    twin.fields.update(this.fields)
    return twin


def _walk(enumerator: Any) -> Iterator[Any]:
    has_getter = "get_current" in enumerator.net_type.instance.methods
    while to_bool(call_method(enumerator, "MoveNext")):
        yield call_method(enumerator, "get_Current") if has_getter else get_member(enumerator, "Current")


def _new_exception(net_type: NetType) -> NetException:
    return NetException(net_type, f"Exception of type '{net_type}' was thrown.")


def maker_of(net_type: NetType, built_in: NetType) -> Any:
    """What makes a blank object of a class from its type. `built_in` is its nearest base that no script defined."""
    if built_in.is_a(EXCEPTION):
        return _new_exception
    if built_in is core.OBJECT or built_in.short_name.endswith("Attribute"):
        if net_type.is_a(core.IENUMERABLE):
            return EnumerableInstance
        return EnumeratorInstance if net_type.is_a(core.IENUMERATOR) else Instance
    from interpreter.derived_collections import MAKERS

    maker = MAKERS.get(built_in.definition or built_in)
    if maker is None:
        raise unsupported(f"a class that derives from [{built_in}]", f"Give [{net_type}] a property of that type.")
    return maker
