"""Add-Member, and Update-TypeData, which adds members to every object of a type."""

from __future__ import annotations

from typing import Annotated, Any

from cmdlets.objects.common import operation_error, refuse_null
from interpreter.commands.declaring import Call, Param, Sink, cmdlet
from interpreter.conversion import convert, to_str
from interpreter.dotnet import core
from interpreter.dotnet.names import find_type
from interpreter.dotnet.reflection.member_infos import MEMBER_TYPES, find_member, new_member_set
from interpreter.dotnet.types import type_of
from interpreter.errors import AUTOMATION, PSError, net_error, runtime_error, unsupported
from interpreter.intrinsics import added
from interpreter.scriptblock import SCRIPT_BLOCK
from interpreter.values.arrays import Array
from interpreter.values.base import Value, each
from interpreter.values.enums import EnumValue
from interpreter.values.objects import Computed, PSObject
from interpreter.values.tables import Hashtable

_KINDS_BY_KEY = {kind.lower(): kind for kind in MEMBER_TYPES.members}


@cmdlet("Add-Member", input=Param(name="InputObject", mandatory=True))
def add_member(
    call: Call,
    *,
    member_type: Annotated[Any, Param(position=0, aliases="Type")] = None,
    name: Annotated[Any, Param(position=1)] = None,
    value: Annotated[Any, Param(position=2)] = None,
    second_value: Annotated[Any, Param(position=3)] = None,
    type_name: str = "",
    force: bool = False,
    pass_thru: bool = False,
    note_property_name: str = "",
    note_property_value: Any = None,
    note_property_members: Annotated[Any, Param(type=core.IDICTIONARY)] = None,
) -> Sink:
    """Adds properties, methods or a type name to an object."""
    members: list[tuple[str, Any]] = []
    if note_property_name:
        members = [(note_property_name, note_property_value if "notepropertyvalue" in call.bound else member_type)]
    elif note_property_members is not None or isinstance(member_type, Hashtable):
        table = member_type if note_property_members is None else note_property_members
        members = [(to_str(key), note) for key, note in table.items()]
    elif member_type is not None:
        members = [_positional_member(call, member_type, name, value, second_value)]
    elif not type_name:
        raise _missing("MemberType Name")

    def process(item: Any) -> None:
        if item is None:
            refuse_null(call)
            return
        target = item if type(item) is PSObject else _target(item, pass_thru)
        bag = added.writable_bag(target)
        for member_name, member in members:
            if force or not _has_member(target, bag, member_name):
                added.put_member(bag, member_name, member)
            else:
                message = (
                    f'Cannot add a member with the name "{member_name}" because a member with that name already '
                    "exists. To overwrite the member anyway, add the Force parameter to your command."
                )
                call.error(operation_error(message, "MemberAlreadyExists", item))
        if type_name:
            added.editable_type_names(target).insert(0, _full_name(type_name))
        if pass_thru:
            call.emit(target)

    return Sink(process)


def _missing(parameters: str) -> PSError:
    message = f"Cannot process command because of one or more missing mandatory parameters: {parameters}."
    return net_error(f"{AUTOMATION}.ParameterBindingException", message, "MissingMandatoryParameter")


def _positional_member(call: Call, first: Any, name: Any, value: Any, second: Any) -> tuple[str, Any]:
    """`Add-Member ScriptProperty Name { }`, or `Add-Member Name 1`, where the first word is no member type."""
    kind = _KINDS_BY_KEY.get(to_str(first).lower())
    if kind is None and "value" not in call.bound and not isinstance(first, EnumValue):
        return to_str(first), call.bound.get("notepropertyvalue", name)
    if not name:
        raise _missing("Name")
    return to_str(name), _member(kind or convert(first, MEMBER_TYPES).name, value, second)


def _member(kind: str, value: Any, second: Any) -> Any:
    if kind == "NoteProperty":
        return value
    if kind in ("CodeMethod", "CodeProperty") or (kind == "AliasProperty" and second is not None):
        raise unsupported(f"adding a {kind}{' that converts' * (kind == 'AliasProperty')}", "Use a ScriptProperty.")
    if value is None and kind in ("AliasProperty", "ScriptProperty", "ScriptMethod", "PropertySet"):
        message = f'The Value parameter is required for a member of type "{kind}".'
        raise operation_error(message, "Value1ShouldBeSpecified")
    if kind == "AliasProperty":
        return Computed("AliasProperty", to_str(value))
    if kind == "ScriptProperty":
        return Computed("ScriptProperty", convert(value, SCRIPT_BLOCK), convert(second, SCRIPT_BLOCK))
    if kind == "ScriptMethod":
        return Computed("ScriptMethod", convert(value, SCRIPT_BLOCK))
    if kind == "PropertySet":
        return Computed("PropertySet", Array(map(to_str, each(value))))
    if kind == "MemberSet":
        return new_member_set(core.OBJECT, kind, Array() if value is None else value).stored()
    message = f'Cannot add a member with type "{kind}". Specify a different type for the MemberTypes parameter.'
    raise operation_error(message, "CannotAddMemberType")


def _target(item: Any, pass_thru: bool) -> Any:
    if isinstance(item, Value) and added.is_shared(item) and not pass_thru:
        raise unsupported(f"adding members to a [{type_of(item)}] in place", "Add -PassThru and keep the result.")
    return added.decoratable(item)


def _has_member(target: Any, bag: PSObject, name: str) -> bool:
    key = name.lower()
    if key in bag.names:
        return True
    if target is bag and key not in core.CUSTOM_OBJECT.instance.methods:
        return False
    return find_member(target, name) is not None


def _full_name(name: str) -> str:
    found = find_type(name)
    return found.name if found else name


@cmdlet(
    "Update-TypeData",
    should_process=True,
    lacks="AppendPath PrependPath TypeData TypeConverter TypeAdapter SerializationMethod SerializationDepth "
    "TargetTypeForDeserialization InheritPropertySerializationSet StringSerializationSource PropertySerializationSet "
    "DefaultKeyPropertySet",
)
def update_type_data(
    call: Call,
    *,
    type_name: Annotated[str, Param(pipeline=True)],
    member_type: Annotated[EnumValue | None, MEMBER_TYPES] = None,
    member_name: str = "",
    value: Any = None,
    second_value: Any = None,
    default_display_property: str = "",
    default_display_property_set: list[str] | None = None,
    force: bool = False,
) -> None:
    """Adds a member, or a choice of properties to show, to every object of a type."""
    name, type_data = _full_name(type_name), call.session.job.type_data
    if bool(member_name) != (member_type is not None):
        raise operation_error("Specify both the MemberType and the MemberName parameter.", "ShouldBeSpecified")
    _refuse_to_replace(name, member_name)
    if not call.should_process(f"Type: {name}", "Update TypeData"):
        return
    bag = type_data.get(name) or PSObject({}, {})

    def add(holder: PSObject, member: str, content: Any) -> None:
        if member.lower() in holder.names and not force:
            message = f'Error in TypeData "{name}": The member {member} is already present.'
            call.error(runtime_error(message, "TypesDynamicUpdateException"))
        else:
            added.put_member(holder, member, content)

    if member_type is not None:
        add(bag, member_name, _member(member_type.name, value, second_value))
    if default_display_property:
        add(_settings(bag), "DefaultDisplayProperty", default_display_property)
    if default_display_property_set is not None:
        add(_settings(bag), "DefaultDisplayPropertySet", _member("PropertySet", default_display_property_set, None))
    type_data.put(name, bag)


def _refuse_to_replace(type_name: str, member: str) -> None:
    """Compiled code goes straight to a type's own members. Only text that is made of a value heeds a new ToString."""
    net_type, key = find_type(type_name), member.lower()
    if net_type and key != "tostring" and (key in net_type.instance.properties or key in net_type.instance.methods):
        raise unsupported(f"replacing the member '{member}' of [{net_type}]", "Give the new member another name.")


def _settings(bag: PSObject) -> PSObject:
    key = added.STANDARD_MEMBERS.lower()
    if key not in bag.names:
        bag.put_computed(added.STANDARD_MEMBERS, _member("MemberSet", None, None))
    settings: PSObject = (bag.computed or {})[key].getter
    return settings


@cmdlet("Remove-TypeData", should_process=True, lacks="Path TypeData")
def remove_type_data(call: Call, *, type_name: Annotated[str, Param(position=0, pipeline=True, by_name=True)]) -> None:
    """Takes away what Update-TypeData added to a type."""
    name = _full_name(type_name)
    if not call.should_process(f"Name: {name}", "Remove TypeData"):
        return
    # Scripts written for 5.1 remove PowerShell's own data for System.Array, to tidy what ConvertTo-Json writes.
    if not call.session.job.type_data.remove(name) and name != core.ARRAY.name:
        message = f'Error in TypeData "{name}": The type "{name}" was not found.'
        call.error(runtime_error(message, "TypesDynamicRemoveException"))
