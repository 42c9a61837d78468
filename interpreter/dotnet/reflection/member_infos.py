"""PSNoteProperty and its kin: objects that stand for one member of another object."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from interpreter import members
from interpreter.conversion import to_str
from interpreter.dotnet import core
from interpreter.dotnet.collections.common import Family, bad_argument, items_of, required
from interpreter.dotnet.reflection import definitions
from interpreter.dotnet.types import Method, NetType, Property, define_type, type_of
from interpreter.errors import AUTOMATION, PSError, net_error
from interpreter.formatting.views import TextView, add_views
from interpreter.intrinsics.added import bags_of, put_member
from interpreter.scriptblock import ScriptBlock
from interpreter.values.arrays import Array
from interpreter.values.base import MISSING, Tracked, Value
from interpreter.values.enums import define_enum
from interpreter.values.objects import Computed, PSObject

_KINDS = "AliasProperty CodeProperty Property NoteProperty ScriptProperty PropertySet Method CodeMethod ScriptMethod"
_KINDS += " ParameterizedProperty MemberSet Event Dynamic InferredProperty"
MEMBER_TYPES = define_enum(
    f"{AUTOMATION}.PSMemberTypes",
    {kind: 1 << bit for bit, kind in enumerate(_KINDS.split())} | {"Properties": 8223, "Methods": 448, "All": 16383},
    flags=True,
)


class Member(Tracked):
    saved = ("net_type", "owner", "name", "content", "static")

    def __init__(self, net_type: NetType, owner: Any, name: str, content: Any = None, static: bool = False) -> None:
        self.net_type = net_type
        self.owner = owner
        self.name = name
        self.content = content
        """A computed member, or the value that a note keeps if it is taken from its owner."""
        self.static = static

    @property
    def kind(self) -> str:
        return self.net_type.short_name.removeprefix("PS")

    def value(self) -> Any:
        """Null if reading it fails, as in PowerShell."""
        if self.net_type is NOTE and type(self.owner) is PSObject:
            return self.owner.values.get(self.name.lower(), self.content)
        if self.net_type.base is not PROPERTY_INFO:
            return self
        try:
            if self.static:
                return members.get_static(self.owner, self.name)
            prop = self.declared() if self.net_type is PROPERTY else None
            found = prop.get(self.owner) if prop else members.find_property(self.owner, self.name)
        except PSError as error:
            if error.fatal:
                raise
            return None
        return found if found is not MISSING else self.content if self.net_type is NOTE else None

    def stored(self) -> Any:
        """What a bag of added members holds for this one."""
        return self.content if type(self.content) is Computed else self.value()

    def declared(self) -> Property | None:
        declared = self.owner.static if self.static else type_of(self.owner).instance
        prop: Property | None = declared.properties.get(self.name.lower())
        return prop

    def value_type(self) -> NetType:
        prop = self.declared() if self.net_type is PROPERTY else None
        net_type = definitions.property_type(prop) if prop else core.OBJECT
        if net_type is not core.OBJECT or self.net_type is SCRIPT_PROPERTY or (value := self.value()) is None:
            return net_type
        return type_of(value)

    def is_settable(self) -> bool:
        if self.net_type is SCRIPT_PROPERTY:
            return self.content.setter is not None
        prop = self.declared() if self.net_type is PROPERTY else None
        return prop is None or prop.setter is not None

    def overloads(self) -> list[str]:
        if self.net_type is SCRIPT_METHOD:
            return [f"System.Object {self.name}();"]
        if self.static and self.name == "new":
            return definitions.signatures(members.constructors_of(self.owner), self.owner)
        return definitions.signatures(_methods(self.owner, self.static)[self.name.lower()])

    def to_string(self) -> str:
        if self.net_type is NOTE:
            return definitions.describe_note(self.name, self.value())
        if self.net_type is PROPERTY:
            return "static " * self.static + definitions.describe_property(
                self.name, self.value_type(), self.is_settable()
            )
        if self.net_type is ALIAS:
            return f"{self.name} = {self.content.getter}"
        if self.net_type is SCRIPT_PROPERTY:
            setter = f"set={self.content.setter.text};" if self.content.setter else ""
            return f"System.Object {self.name} {{get={self.content.getter.text};{setter}}}"
        if self.net_type.base is METHOD_INFO:
            return ", ".join(self.overloads())
        inner = self.content.getter
        return f"{self.name} {{{', '.join(inner if self.net_type is PROPERTY_SET else inner.names.values())}}}"


MEMBER_INFO = define_type(f"{AUTOMATION}.PSMemberInfo", Member)
PROPERTY_INFO = define_type(f"{AUTOMATION}.PSPropertyInfo", base=MEMBER_INFO)
METHOD_INFO = define_type(f"{AUTOMATION}.PSMethodInfo", base=MEMBER_INFO)
NOTE = define_type(f"{AUTOMATION}.PSNoteProperty", base=PROPERTY_INFO)
PROPERTY = define_type(f"{AUTOMATION}.PSProperty", base=PROPERTY_INFO)
ALIAS = define_type(f"{AUTOMATION}.PSAliasProperty", base=PROPERTY_INFO)
SCRIPT_PROPERTY = define_type(f"{AUTOMATION}.PSScriptProperty", base=PROPERTY_INFO)
METHOD = define_type(f"{AUTOMATION}.PSMethod", base=METHOD_INFO)
SCRIPT_METHOD = define_type(f"{AUTOMATION}.PSScriptMethod", base=METHOD_INFO)
PROPERTY_SET = define_type(f"{AUTOMATION}.PSPropertySet", base=MEMBER_INFO)
MEMBER_SET = define_type(f"{AUTOMATION}.PSMemberSet", base=MEMBER_INFO)
MEMBER_SET.lacks("InheritMembers Members Methods Properties")
_COMPUTED = {kind.short_name[2:]: kind for kind in (ALIAS, SCRIPT_PROPERTY, SCRIPT_METHOD, PROPERTY_SET, MEMBER_SET)}


def _methods(owner: Any, static: bool) -> dict[str, Method]:
    methods: dict[str, Method] = (owner.static if static else type_of(owner).instance).methods
    return methods


def reference_to(owner: Any, name: str, static: bool) -> Member:
    method = _methods(owner, static).get(name.lower())
    return Member(METHOD, owner, method.name if method else "new", static=static)


def added_members(owner: Any, bag: PSObject) -> Iterator[Member]:
    notes, computed = bag.values, bag.computed or {}
    for key, name in bag.names.items():
        if key in notes:
            yield Member(NOTE, owner, name, notes[key])
        else:
            yield Member(_COMPUTED[computed[key].kind], owner, name, computed[key])


def declared_members(owner: Any, *, static: bool = False, hidden: bool = False) -> Iterator[Member]:
    """Those that the object's type gives it, properties first."""
    if isinstance(owner, Value) and not static:
        yield from (Member(PROPERTY, owner, name) for name in owner.dynamic_names())
    declared = owner.static if static else type_of(owner).instance
    for prop in declared.properties.values():
        if hidden or not prop.hidden:
            yield Member(PROPERTY, owner, prop.name, static=static)
    for method in declared.methods.values():
        if hidden or not (method.hidden or method.name.startswith(("get_", "set_", "op_"))):
            yield Member(METHOD, owner, method.name, static=static)


def members_of(owner: Any, *, hidden: bool = False) -> list[Member]:
    found: dict[str, Member] = {}
    for source in (*(added_members(owner, bag) for bag in bags_of(owner)), declared_members(owner, hidden=hidden)):
        for member in source:
            if hidden or member.net_type is not MEMBER_SET:
                found.setdefault(member.name.lower(), member)
    return list(found.values())


def find_member(owner: Any, name: str) -> Member | None:
    key = name.lower()
    if type(owner) is PSObject and key in owner.values:
        return Member(NOTE, owner, owner.names[key], owner.values[key])
    is_added = any(key in bag.names for bag in bags_of(owner))
    if type(owner) is PSObject and not is_added and key not in type_of(owner).instance.methods:
        return None
    return next((member for member in members_of(owner, hidden=True) if member.name.lower() == key), None)


ALIAS.prop("ReferencedMemberName")(lambda member: member.content.getter)
ALIAS.prop("ConversionType")(lambda member: None)
SCRIPT_PROPERTY.prop("GetterScript")(lambda member: member.content.getter)
SCRIPT_PROPERTY.prop("SetterScript")(lambda member: member.content.setter)
SCRIPT_METHOD.prop("Script")(lambda member: member.content.getter)
PROPERTY_SET.prop("ReferencedPropertyNames")(lambda member: member.content.getter)
Family(PROPERTY_INFO, METHOD_INFO, MEMBER_INFO).prop("MemberType")(lambda member: MEMBER_TYPES[member.kind])
METHOD_INFO.prop("OverloadDefinitions")(lambda member: Array(member.overloads()))
PROPERTY_INFO.prop("IsSettable")(Member.is_settable)
PROPERTY_INFO.prop("IsGettable")(lambda member: True)
MEMBER_INFO.prop("Value")(Member.value)
MEMBER_INFO.prop("TypeNameOfValue")(lambda member: member.value_type().name)
MEMBER_INFO.prop("Name")(lambda member: member.name)
MEMBER_INFO.prop("IsInstance")(lambda member: True)
# PowerShell's lists of members have no Count, so `$x.psobject.Properties.Count` is a 1 for each of them.
MEMBER_INFO.prop("Count", "Length", hidden=True)(lambda member: 1)
add_views(METHOD, TextView(lambda member: "\n".join(["OverloadDefinitions", "-" * 19, *member.overloads(), ""])))


@MEMBER_INFO.setter("Value")
def set_value(member: Member, value: Any) -> None:
    members.set_member(member.owner, member.name, value)


@METHOD_INFO.method("Invoke")
def invoke(member: Member, *arguments: Any) -> Any:
    return (members.call_static if member.static else members.call_method)(member.owner, member.name, arguments)


@MEMBER_INFO.method("Copy")
def copy(member: Member) -> Member:
    return _alone(member.name, member.stored())


def _alone(name: str, content: Any) -> Member:
    """A member that belongs to no object yet."""
    if not name:
        raise net_error(f"{AUTOMATION}.PSArgumentException", "A member's name cannot be null or empty.")
    bag = PSObject({}, {})
    put_member(bag, name, content)
    return next(added_members(bag, bag))


@NOTE.constructor
def new_note(_: NetType, name: str, value: Any) -> Member:
    return _alone(name, value)


@ALIAS.constructor
def new_alias(_: NetType, name: str, referenced: str) -> Member:
    return _alone(name, Computed("AliasProperty", referenced))


@SCRIPT_PROPERTY.constructor
def new_script_property(_: NetType, name: str, getter: ScriptBlock, setter: ScriptBlock | None = None) -> Member:
    return _alone(name, Computed("ScriptProperty", required(getter, "getterScript"), setter))


@SCRIPT_METHOD.constructor
def new_script_method(_: NetType, name: str, script: ScriptBlock) -> Member:
    return _alone(name, Computed("ScriptMethod", required(script, "script")))


@PROPERTY_SET.constructor
def new_property_set(_: NetType, name: str, names: Any) -> Member:
    return _alone(name, Computed("PropertySet", Array(map(to_str, items_of(names)))))


@MEMBER_SET.constructor
def new_member_set(_: NetType, name: str, contents: Any) -> Member:
    bag = PSObject({}, {})
    for member in [contents] if isinstance(contents, Member) else items_of(contents):
        if not isinstance(member, Member):
            raise bad_argument(member, MEMBER_INFO.name)
        put_member(bag, member.name, member.stored())
    return _alone(name, Computed("MemberSet", bag))
