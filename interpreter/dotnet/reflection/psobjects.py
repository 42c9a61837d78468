"""What `.psobject` and `.psbase` give, and the statics of `[psobject]`."""

from __future__ import annotations

import copy
from collections.abc import Iterable, Sequence
from typing import Annotated, Any

from interpreter.conversion import to_str
from interpreter.conversion.costs import is_assignable
from interpreter.dotnet import core
from interpreter.dotnet.collections.common import required
from interpreter.dotnet.collections.enumerators import ListEnumerator
from interpreter.dotnet.collections.lists import Collection
from interpreter.dotnet.core import PSOBJECT
from interpreter.dotnet.reflection.member_infos import (
    MEMBER_INFO,
    MEMBER_TYPES,
    METHOD_INFO,
    NOTE,
    PROPERTY_INFO,
    Member,
    find_member,
    members_of,
)
from interpreter.dotnet.types import NetType, define_type, type_of
from interpreter.errors import AUTOMATION, unsupported
from interpreter.intrinsics.added import bags_of, editable_type_names, is_shared, own_bag, put_member, writable_bag
from interpreter.members import call_method, find_property, property_names, set_member
from interpreter.values.arrays import Array
from interpreter.values.base import MISSING, Tracked, Value
from interpreter.values.enums import EnumValue
from interpreter.values.objects import PSObject


class View(Tracked):
    """`$target.psobject`"""

    saved = ("target",)

    def __init__(self, target: Any) -> None:
        self.target = target

    def to_string(self) -> str:
        return to_str(self.target)


class BaseView(View):
    """`$target.psbase`: the members of the object's type, past any keys and added members that hide them."""

    def dynamic_names(self) -> Iterable[str]:
        return [prop.name for prop in type_of(self.target).instance.properties.values() if not prop.hidden]

    def get_dynamic(self, name: str) -> Any:
        prop = type_of(self.target).instance.properties.get(name.lower())
        return MISSING if prop is None else prop.get(self.target)

    def set_dynamic(self, name: str, value: Any) -> bool:
        is_declared = name.lower() in type_of(self.target).instance.properties
        if is_declared:
            call_method(self.target, f"set_{name}", (value,))
        elif isinstance(self.target, Value) and name in self.target.dynamic_names():
            set_member(self.target, name, value)
        return is_declared

    def forward_call(self, key: str, arguments: Sequence[Any]) -> Any:
        method = type_of(self.target).instance.methods.get(key)
        return method.overloads.call((self.target,), arguments) if method else call_method(self.target, key, arguments)


class MemberList(Tracked):
    """`$target.psobject.Properties`, `.Methods` or `.Members`."""

    saved = ("target", "kind")

    def __init__(self, target: Any, kind: NetType) -> None:
        self.target = target
        self.kind = kind

    def elements(self) -> list[Member]:
        target = self.target
        is_plain = type(target) is PSObject and not target.computed and len(list(bags_of(target))) == 1
        if is_plain and self.kind is PROPERTY_INFO:
            return [Member(NOTE, target, name, target.values[key]) for key, name in target.names.items()]
        return [member for member in members_of(target) if member.net_type.is_a(self.kind)]

    def element_at(self, index: Any) -> Any:
        return get_item(self, index) if type(index) is str and type(self.target) is PSObject else MISSING


VIEW = define_type(f"{AUTOMATION}.PSObject+View", View, base=PSOBJECT)
PSOBJECT.lacks("BaseObject ImmediateBaseObject Members Methods Properties TypeNames")
define_type(f"{AUTOMATION}.PSObject+BaseView", BaseView)
MEMBER_LIST = define_type(f"{AUTOMATION}.PSMemberInfoIntegratingCollection", MemberList, interfaces=(core.IENUMERABLE,))


def intrinsic_view(target: Any, key: str) -> Any:
    if key == "psobject":
        return View(target)
    if key == "pstypenames":
        return editable_type_names(target)
    if key == "psextended":
        return own_bag(target) or PSObject({}, {})
    if key == "psadapted" and isinstance(target, Value) and list(target.dynamic_names()):
        return PSObject.of((name, find_property(target, name)) for name in property_names(target))
    return BaseView(target)


def _base_object(view: View) -> Any:
    target = view.target
    if isinstance(target, Value) or own_bag(target) is None:
        return target
    return str(target) if isinstance(target, str) else target + 0


VIEW.prop("Members")(lambda view: MemberList(view.target, MEMBER_INFO))
VIEW.prop("Properties")(lambda view: MemberList(view.target, PROPERTY_INFO))
VIEW.prop("Methods")(lambda view: MemberList(view.target, METHOD_INFO))
VIEW.prop("ImmediateBaseObject", "BaseObject")(_base_object)
VIEW.prop("TypeNames")(lambda view: editable_type_names(view.target))


@VIEW.method("Copy")
def copy_object(view: View) -> Any:
    """A custom object is copied, and so is what can clone itself. Other objects stay the same object."""
    target = view.target
    bag = own_bag(target)
    if type(target) is PSObject:
        return _copy_bag(target)
    if isinstance(target, Value) and "clone" in type_of(target).instance.methods:
        target = call_method(target, "Clone")
        target.extended = bag and _copy_bag(bag)
    return target


def _copy_bag(bag: PSObject) -> PSObject:
    made = PSObject(bag.names, dict(bag.values))
    made.computed, made.empty = copy.copy(bag.computed), set(bag.empty)
    made.type_names = None if bag.type_names is None else Array(bag.type_names)
    return made


@PSOBJECT.constructor
def new_psobject(_: NetType, wrapped: Any = MISSING) -> Any:
    """A number is how many members to make room for."""
    return PSObject({}, {}) if wrapped is MISSING or type(wrapped) is int else wrapped


@core.CUSTOM_OBJECT.constructor
def new_custom_object(_: NetType) -> PSObject:
    return PSObject({}, {})


@PSOBJECT.method("AsPSObject", static=True)
def as_psobject(value: Any) -> Any:
    return value


@MEMBER_LIST.method("get_Item")
def get_item(members: MemberList, name: Any) -> Any:
    if type(name) is int:
        return members if name in (0, -1) else None
    member = find_member(members.target, to_str(name))
    return member if member and is_assignable(member.net_type, members.kind) else None


@MEMBER_LIST.method("Match")
def match(members: MemberList, pattern: str, kinds: Annotated[EnumValue, MEMBER_TYPES] = MEMBER_TYPES["All"]) -> Array:
    from interpreter.patterns.wildcard import wildcard

    matches = wildcard(pattern)
    return Collection(m for m in members.elements() if matches(m.name) and MEMBER_TYPES[m.kind].number & kinds.number)


@MEMBER_LIST.method("Add")
def add(members: MemberList, member: Member, validated: bool = False) -> None:
    if is_shared(members.target):
        raise unsupported(f"adding members to a [{type_of(members.target)}] in place", "Use Add-Member -PassThru.")
    put_member(writable_bag(members.target), required(member, "member").name, member.stored())


@MEMBER_LIST.method("Remove")
def remove(members: MemberList, name: str) -> None:
    bag = own_bag(members.target)
    if bag is not None:
        bag.remove(name)


@MEMBER_LIST.method("GetEnumerator")
def get_enumerator(members: MemberList) -> ListEnumerator:
    return ListEnumerator(Array(members.elements()))
