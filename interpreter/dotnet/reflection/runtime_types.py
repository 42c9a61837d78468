"""System.Type: what `GetType()` and a type literal give."""

from __future__ import annotations

from typing import Any

from interpreter import members
from interpreter.dotnet import core
from interpreter.dotnet.collections.common import invalid_argument, invalid_operation, required
from interpreter.dotnet.core import TYPE
from interpreter.dotnet.names import find_type, require_type
from interpreter.dotnet.reflection import definitions
from interpreter.dotnet.types import TYPES_BY_CLASS, NetType, Property, define_type, type_of
from interpreter.formatting.views import Column, TableView, add_views
from interpreter.values.arrays import Array
from interpreter.values.base import Frozen, each
from interpreter.values.enums import EnumType

_NOT_PRIMITIVE = (core.DECIMAL, core.BIG_INTEGER, core.STRING)
_CORE_LIBRARY = "System.Private.CoreLib, Version=10.0.0.0, Culture=neutral, PublicKeyToken=7cec85d7bea7798e"


def _root(net_type: NetType) -> NetType:
    return _root(net_type.element) if net_type.element else net_type.definition or net_type


def _is_primitive(net_type: NetType) -> bool:
    return net_type in TYPES_BY_CLASS.values() and net_type not in _NOT_PRIMITIVE


@TYPE.prop("FullName")
def full_name(net_type: NetType) -> str:
    if net_type.element:
        return full_name(net_type.element) + net_type.name[net_type.name.rindex("[") :]
    if net_type.definition is None:
        return net_type.name
    arguments = ",".join(f"[{full_name(argument)}, {_CORE_LIBRARY}]" for argument in net_type.arguments)
    return f"{net_type.definition.name}[{arguments}]"


def _is_value_type(net_type: NetType) -> bool:
    return net_type.is_value_type and net_type is not core.ENUM


def _is_serializable(net_type: NetType) -> bool:
    plain = ("System", "System.Collections", "System.Collections.Generic", "System.Collections.Specialized")
    return bool(net_type.element) or isinstance(net_type, EnumType) or _root(net_type).name.rpartition(".")[0] in plain


TYPE.prop("Namespace")(lambda net_type: _root(net_type).name.rpartition(".")[0] or None)
TYPE.prop("Name")(lambda net_type: net_type.short_name)
TYPE.prop("BaseType")(lambda net_type: net_type.base)
TYPE.prop("UnderlyingSystemType")(lambda net_type: net_type)
TYPE.prop("GenericTypeArguments")(lambda net_type: Array.of(TYPE, net_type.arguments))
TYPE.prop("IsEnum")(lambda net_type: isinstance(net_type, EnumType))
TYPE.prop("IsArray", "HasElementType")(lambda net_type: net_type.element is not None)
TYPE.prop("IsSZArray")(lambda net_type: net_type.rank == 1)
TYPE.prop("IsGenericType")(lambda net_type: "`" in net_type.short_name and not net_type.element)
TYPE.prop("IsConstructedGenericType")(lambda net_type: net_type.definition is not None)
TYPE.prop("IsGenericTypeDefinition")(lambda net_type: "`" in net_type.name and "[" not in net_type.name)
TYPE.prop("IsInterface")(lambda net_type: net_type.is_interface)
TYPE.prop("IsClass")(lambda net_type: not net_type.is_interface and not _is_value_type(net_type))
TYPE.prop("IsValueType")(_is_value_type)
TYPE.prop("IsPrimitive")(_is_primitive)
TYPE.prop("IsNested")(lambda net_type: "+" in _root(net_type).name)
TYPE.prop("IsPublic")(lambda net_type: "+" not in _root(net_type).name)
TYPE.prop("IsByRef", "IsPointer", "IsCOMObject")(lambda net_type: False)
TYPE.prop("IsSerializable")(_is_serializable)
TYPE.lacks(
    "DeclaringMethod DefaultBinder GenericParameterAttributes GenericParameterPosition IsAnsiClass IsAutoClass "
    "IsAutoLayout IsByRefLike IsCollectible IsContextful IsExplicitLayout IsFunctionPointer IsGenericMethodParameter "
    "IsGenericTypeParameter IsImport IsLayoutSequential IsMarshalByRef IsNestedAssembly IsNestedFamANDAssem "
    "IsNestedFamORAssem IsNestedFamily IsNestedPrivate IsNestedPublic IsSecurityCritical IsSecuritySafeCritical "
    "IsSecurityTransparent IsSignatureType IsSpecialName IsTypeDefinition IsUnicodeClass IsUnmanagedFunctionPointer "
    "IsVariableBoundArray StructLayoutAttribute "
    "Assembly AssemblyQualifiedName Attributes ContainsGenericParameters CustomAttributes DeclaredConstructors "
    "DeclaredEvents DeclaredFields DeclaredMembers DeclaredMethods DeclaredNestedTypes DeclaredProperties "
    "DeclaringType GUID GenericTypeParameters ImplementedInterfaces IsAbstract IsGenericParameter IsNotPublic IsSealed "
    "IsVisible MemberType MetadataToken Module ReflectedType TypeHandle TypeInitializer"
)
add_views(
    TYPE,
    TableView(
        Column("IsPublic", width=8), Column("IsSerial", "IsSerializable", 8), Column("Name", width=40), "BaseType"
    ),
)


def _enum(net_type: NetType) -> EnumType:
    if not isinstance(net_type, EnumType):
        raise invalid_argument("Type provided must be an Enum. (Parameter 'enumType')")
    return net_type


@TYPE.method("GetEnumNames")
def get_enum_names(net_type: NetType) -> Array:
    return members.call_static(core.ENUM, "GetNames", (_enum(net_type),))  # type: ignore[no-any-return]


@TYPE.method("GetEnumValues")
def get_enum_values(net_type: NetType) -> Array:
    return members.call_static(core.ENUM, "GetValues", (_enum(net_type),))  # type: ignore[no-any-return]


@TYPE.method("GetEnumName")
def get_enum_name(net_type: NetType, value: Any) -> Any:
    return members.call_static(core.ENUM, "GetName", (_enum(net_type), value))


@TYPE.method("IsEnumDefined")
def is_enum_defined(net_type: NetType, value: Any) -> Any:
    return members.call_static(core.ENUM, "IsDefined", (_enum(net_type), value))


@TYPE.method("GetEnumUnderlyingType")
def get_enum_underlying_type(net_type: NetType) -> NetType:
    return _enum(net_type).underlying


@TYPE.method("IsAssignableFrom")
def is_assignable_from(net_type: NetType, other: NetType | None) -> bool:
    return other is not None and other.is_a(net_type)


@TYPE.method("IsAssignableTo")
def is_assignable_to(net_type: NetType, other: NetType | None) -> bool:
    return other is not None and net_type.is_a(other)


@TYPE.method("IsSubclassOf")
def is_subclass_of(net_type: NetType, other: NetType) -> bool:
    return net_type is not other and other in net_type.ancestry()


@TYPE.method("IsInstanceOfType")
def is_instance_of_type(net_type: NetType, value: Any) -> bool:
    return value is not None and type_of(value).is_a(net_type)


@TYPE.method("GetElementType")
def get_element_type(net_type: NetType) -> NetType | None:
    return net_type.element


@TYPE.method("GetArrayRank")
def get_array_rank(net_type: NetType) -> int:
    if not net_type.element:
        raise invalid_argument("Must be an array type.")
    return net_type.rank


@TYPE.method("MakeArrayType")
def make_array_type(net_type: NetType, rank: int = 1) -> NetType:
    return net_type.array(max(rank, 1))


@TYPE.method("GetGenericArguments")
def get_generic_arguments(net_type: NetType) -> Array:
    return Array.of(TYPE, net_type.arguments)


@TYPE.method("GetGenericTypeDefinition")
def get_generic_type_definition(net_type: NetType) -> NetType:
    if net_type.definition is None:
        raise invalid_operation("This operation is only valid on generic types.")
    return net_type.definition


@TYPE.method("MakeGenericType")
def make_generic_type(net_type: NetType, *arguments: NetType) -> NetType:
    if not net_type.name.endswith(f"`{len(arguments)}"):
        raise invalid_argument(f"{net_type} is not a generic type of {len(arguments)} argument(s).")
    return net_type.of_arguments(*arguments)


@TYPE.method("GetInterfaces")
def get_interfaces(net_type: NetType) -> Array:
    return Array.of(TYPE, dict.fromkeys(i for ancestor in net_type.ancestry() for i in ancestor.all_interfaces()))


@TYPE.method("GetInterface")
def get_interface(net_type: NetType, name: str) -> NetType | None:
    return next((found for found in get_interfaces(net_type) if name in (found.name, found.short_name)), None)


@TYPE.method("GetType", static=True)
def get_type(name: str, must_exist: bool = False) -> NetType | None:
    return require_type(name) if must_exist else find_type(name)


@TYPE.method("GetTypeCode", static=True)
def get_type_code(net_type: NetType | None) -> Any:
    from interpreter.dotnet.numbers.convert import TYPE_CODE

    plain = net_type.underlying if isinstance(net_type, EnumType) else net_type
    name = plain.name.lower().removeprefix("system.") if plain else "empty"
    return TYPE_CODE.by_key.get(name, TYPE_CODE["Object"])


@define_type("System.Activator").method("CreateInstance", static=True)
def create_instance(net_type: NetType, *arguments: Any) -> Any:
    return members.construct(required(net_type, "type"), arguments)


class DeclaredProperty(Frozen):
    saved = ("owner", "name")

    def __init__(self, owner: NetType, name: str) -> None:
        self.owner = owner
        self.name = name

    def declaration(self) -> Property:
        return self.owner.instance.properties[self.name.lower()]

    def to_string(self) -> str:
        return f"{definitions.property_type(self.declaration())} {self.name}"


class DeclaredMethod(Frozen):
    saved = ("owner", "name", "static")

    def __init__(self, owner: NetType, name: str, static: bool) -> None:
        self.owner = owner
        self.name = name
        self.static = static


PROPERTY_INFO = define_type("System.Reflection.RuntimePropertyInfo", DeclaredProperty)
METHOD_INFO = define_type("System.Reflection.RuntimeMethodInfo", DeclaredMethod)
for _info in (PROPERTY_INFO, METHOD_INFO):
    _info.prop("Name")(lambda member: member.name)
    _info.prop("ReflectedType")(lambda member: member.owner)
    _info.lacks("Attributes CustomAttributes DeclaringType MemberType MetadataToken Module")
PROPERTY_INFO.prop("PropertyType")(lambda prop: definitions.property_type(prop.declaration()))
PROPERTY_INFO.prop("CanRead")(lambda prop: True)
PROPERTY_INFO.prop("CanWrite")(lambda prop: prop.declaration().setter is not None)
PROPERTY_INFO.lacks("GetMethod SetMethod")
METHOD_INFO.prop("IsStatic")(lambda method: method.static)
METHOD_INFO.lacks("IsPublic IsVirtual ReturnType ReturnParameter")


@PROPERTY_INFO.method("GetValue")
def get_value(prop: DeclaredProperty, target: Any, index: Any = None) -> Any:
    return members.call_method(_instance(prop.owner, target), f"get_{prop.name}")


@PROPERTY_INFO.method("SetValue")
def set_value(prop: DeclaredProperty, target: Any, value: Any, index: Any = None) -> None:
    members.call_method(_instance(prop.owner, target), f"set_{prop.name}", (value,))


@METHOD_INFO.method("Invoke")
def invoke(method: DeclaredMethod, target: Any, arguments: Any) -> Any:
    given = () if arguments is None else list(each(arguments))
    if method.static:
        return members.call_static(method.owner, method.name, given)
    return members.call_method(_instance(method.owner, target), method.name, given)


def _instance(net_type: NetType, target: Any) -> Any:
    if not is_instance_of_type(net_type, target):
        raise invalid_argument("Object does not match target type.")
    return target


@TYPE.method("GetProperties")
def get_properties(net_type: NetType) -> Array:
    return Array(DeclaredProperty(net_type, prop.name) for prop in net_type.instance.properties.values())


@TYPE.method("GetProperty")
def get_property(net_type: NetType, name: str) -> Any:
    return next((prop for prop in get_properties(net_type) if prop.name == name), None)


@TYPE.method("GetMethods")
def get_methods(net_type: NetType) -> Array:
    methods = (*net_type.instance.methods.values(), *net_type.static.methods.values())
    return Array(DeclaredMethod(net_type, method.name, not method.receiver) for method in methods)


@TYPE.method("GetMethod")
def get_method(net_type: NetType, name: str) -> Any:
    return next((method for method in get_methods(net_type) if method.name == name), None)
