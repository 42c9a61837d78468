""".NET types that only a real PowerShell has. Each is made from a description, which is all that a checkpoint keeps.

A description is `NAME BASE...;TRAITS;DETAILS`, with blanks within each part. The details of an enum are its
underlying type and `Member=number` pairs, and those of any other type are its interfaces.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache, partial
from typing import TYPE_CHECKING, Any

from interpreter import ambient
from interpreter.commands.elsewhere import SUPPLY_POWERSHELL
from interpreter.dotnet import core
from interpreter.dotnet.names import find_built_in_type, require_type
from interpreter.dotnet.overloads import Overload, slot_for
from interpreter.dotnet.types import Members, Method, NetType, Property
from interpreter.errors import EXCEPTION, unsupported
from interpreter.hosted import available
from interpreter.lazy import lazy
from interpreter.values.base import NOTHING
from interpreter.values.enums import EnumType

if TYPE_CHECKING:
    from interpreter.session import Job

_MOST_ARGUMENTS = 32
_SHARED_INTERFACES = ("System.IDisposable", "System.Collections.IEnumerable")
"""Of any other interface that is built in, our own code expects one of our own classes."""


def forwarding(name: str, function: Callable[..., Any], *, receiver: bool, most: int = _MOST_ARGUMENTS) -> Method:
    """A method that hands on whatever arguments it gets, and whose errors pass as they are."""

    def forward(*arguments: Any) -> Any:
        return function(*arguments)

    forward.overload = Overload(forward, (slot_for(core.OBJECT),) * most, 0, None, False)  # type: ignore[attr-defined]
    method = Method(name, receiver=receiver)
    method.add(forward)
    return method


class _AnyName(dict[str, Any]):
    """Only the host knows which static members there are, so any name is taken to be one."""

    def __init__(self, make: Callable[[str], Any]) -> None:
        self._make = make

    def get(self, key: str, default: Any = None) -> Any:
        return default if key.startswith("op_") else self._make(key)


class ForeignType(NetType):
    """Types of one name are equal, whichever session described them."""

    def __init__(self, description: str) -> None:
        ancestry, traits, interfaces = description.split(";")
        name, _, bases = ancestry.partition(" ")
        self.description = description
        self.traits = frozenset(traits.split())
        self.is_exception = "System.Exception" in bases.split()
        self.kin = frozenset({*ancestry.split(), *interfaces.split()})
        base: NetType | None = None
        if bases:
            base = core.OBJECT if bases == core.OBJECT.name else described(f"{bases};;", of_object=True)
        shared = tuple(require_type(each) for each in _SHARED_INTERFACES if each in self.kin)
        super().__init__(name, base=base, interfaces=shared, is_interface="interface" in self.traits)
        self.constructors = forwarding(".ctor", lambda _, *given: self._use("callStatic", "new", *given), receiver=True)
        self.converter = lambda _, value: self._use("convert", "", value)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, NetType) and other.name == self.name

    __hash__ = object.__hash__

    def is_a(self, other: NetType) -> bool:
        is_ours = other.is_interface and not isinstance(other, ForeignType)
        return (other.name in self.kin and not is_ours) or super().is_a(other)

    def _use(self, how: str, member: str, *arguments: Any) -> Any:
        session = ambient.session()
        hosting = available(session)
        if hosting is None:
            raise unsupported(f"the type [{self}] without a real PowerShell", SUPPLY_POWERSHELL)
        result = hosting.use_type(session, how, self, member, arguments)
        return None if result is NOTHING and how != "callStatic" else result

    def _static_property(self, key: str) -> Property:
        made = Property(key, partial(self._use, "getStatic", key))
        made.setter = forwarding(key, partial(self._use, "setStatic", key), receiver=False)
        return made

    @lazy
    def static(self) -> Members:
        members = Members()
        members.properties = _AnyName(self._static_property)
        members.methods = _AnyName(lambda key: forwarding(key, partial(self._use, "callStatic", key), receiver=False))
        return members

    @lazy
    def instance(self) -> Members:
        """An exception is copied, and has our own members. An object's other methods reach `forward_call`."""
        if self.is_exception and self.base:
            return self.base.instance
        members = Members()
        members.methods["gettype"] = core.OBJECT.instance.methods["gettype"]
        members.methods["tostring"] = forwarding("ToString", _to_string, receiver=True)
        if "comparable" in self.traits:
            members.methods["compareto"] = forwarding("CompareTo", _compare_to, receiver=True)
        for key, how, count in (("get_item", "getItem", 1), ("set_item", "setItem", 2)) * ("indexed" in self.traits):
            members.methods[key] = forwarding(key, partial(_index, how), receiver=True, most=count)
        return members


def _to_string(target: Any, *arguments: Any) -> Any:
    return target.forward_call("ToString", arguments) if arguments else target.to_string()


def _compare_to(target: Any, *arguments: Any) -> Any:
    return target.forward_call("CompareTo", arguments)


def _index(how: str, target: Any, *arguments: Any) -> Any:
    return target.use(how, "Item", arguments)


class ForeignEnum(EnumType):
    def __init__(self, description: str) -> None:
        ancestry, traits, details = description.split(";")
        underlying, *pairs = details.split()
        members = {name: int(number) for name, _, number in (pair.partition("=") for pair in pairs)}
        super().__init__(
            ancestry.partition(" ")[0], members, flags="flags" in traits, underlying=require_type(underlying)
        )
        self.description = description


def _is_enum(description: str) -> bool:
    return "enum" in description.split(";")[1].split()


@lru_cache(maxsize=4096)
def described(description: str, of_object: bool = False) -> NetType:
    """The built-in type if there is one, except that a live object has none of the members of ours."""
    ours = find_built_in_type(description.partition(";")[0].partition(" ")[0])
    if ours is not None and (not of_object or ours.is_a(EXCEPTION)):
        return ours
    return ForeignEnum(description) if _is_enum(description) else ForeignType(description)


def stored_type(description: str) -> NetType:
    return described(description, of_object=not _is_enum(description))


def learn(job: Job, net_type: NetType) -> NetType:
    """Let the job's code name a type that it has met, as a `catch` does, with no question to the host."""
    for each in net_type.ancestry():
        if is_foreign(each) and each.name.lower() not in job.types and find_built_in_type(each.name) is None:
            key = each.name.lower()
            job.types = {key: each, key.removeprefix("system."): each} | job.types
    return net_type


def is_foreign(net_type: NetType) -> bool:
    parts = (net_type.element,) if net_type.element else net_type.arguments
    return isinstance(net_type, ForeignType | ForeignEnum) or any(map(is_foreign, parts))


def hosted_type(name: str, namespaces: tuple[str, ...]) -> NetType | None:
    """The type of that name in the job's real PowerShell, for one that smaflow lacks."""
    session = ambient.current()
    hosting = session and available(session)
    if not (session and hosting):
        return None
    if name.endswith("[]"):
        element = find_built_in_type(name[:-2]) or hosted_type(name[:-2], namespaces)
        return element and element.array()
    return hosting.find_type(session, name, namespaces)
