"""Reading, writing and calling the members of any value.

A name is looked for among the members that the script added, then the instance's own (a dictionary's
keys), then the type's, then those that every object has, and last on each element of a collection.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

from interpreter import ambient
from interpreter.dotnet.core import ARRAY, STRING
from interpreter.dotnet.names import require_type
from interpreter.dotnet.types import TYPES_BY_CLASS, Members, Method, NetType, Property, type_of
from interpreter.errors import AUTOMATION, PSError, nearest, net_error, runtime_error, unsupported
from interpreter.intrinsics import VIEWS, intrinsic_method, intrinsic_property, method_reference
from interpreter.lazy import Memo
from interpreter.values.arrays import Array, collapse, value_of
from interpreter.values.base import MISSING, NOTHING, Tracked, Value, elements, write
from interpreter.values.emptiness import emptiness
from interpreter.values.objects import Computed, PSObject
from interpreter.values.tables import Hashtable

_IS_PLAIN: Memo[type, bool] = Memo(
    lambda kind: (
        issubclass(kind, Value)
        and kind is not PSObject
        and (kind.get_dynamic is Value.get_dynamic or not kind.hides_properties)
    )
)
"""Whether a class's instances hide none of their type's properties, until a script adds some."""


def get_member(target: Any, name: str) -> Any:
    """`$target.name`"""
    return read(target, name.lower(), name)


def read(target: Any, key: str, name: str) -> Any:
    """`get_member` with the name already folded."""
    kind = type(target)
    if kind is PSObject:
        if key in target.values:
            return target.values[key]
    elif kind is Hashtable and not (target.case_sensitive or target.extended):
        if key in target.values:
            return target.values[key]
        if prop := target.net_type.instance.properties.get(key):
            return prop.get(target)
    elif kind is str or (kind is Array and not target.extended):
        prop = (STRING if kind is str else ARRAY).instance.properties.get(key)
        if prop is not None:
            return prop.get(target)
    elif _IS_PLAIN[kind]:
        prop, added = target.net_type.instance.properties.get(key), target.extended
        if prop is not None and (added is None or key not in added.names):
            return prop.get(target)
    value = _find(target, key, name) if target is not None else MISSING
    return _fall_back(target, key, name) if value is MISSING else value


def find_property(target: Any, name: str) -> Any:
    """The object's own property, or MISSING. Unlike `get_member`, it never looks at a collection's elements."""
    return MISSING if target is None else _find(target, name.lower(), name)


def _find(target: Any, key: str, name: str) -> Any:
    bag = target if type(target) is PSObject else getattr(target, "extended", None)
    if bag is not None and key in bag.names:
        return _from_bag(target, bag, key)
    net_type = TYPES_BY_CLASS.get(type(target))
    if net_type is None:
        value = target.get_dynamic(name)
        if value is not MISSING:
            return value
        net_type = target.net_type
    prop = net_type.instance.properties.get(key)
    return _find_in_type_data(target, net_type, key) if prop is None else prop.get(target)


def _find_in_type_data(target: Any, net_type: NetType, key: str) -> Any:
    for bag in _type_data(target):
        if key in bag.names:
            return _from_bag(target, bag, key)
    if type(target) is not PSObject:
        _refuse_if_lacking(net_type, key)
    return MISSING


def read_lacking(target: Value, key: str, name: str) -> Any:
    """`read`, for a property that neither the object nor its type has."""
    value = _find_in_type_data(target, target.net_type, key)
    return _fall_back(target, key, name) if value is MISSING else value


def is_null_if_lacking(net_type: NetType, key: str) -> bool:
    """Whether a single object that lacks this property gives null for it, as long as `lacking_is_null`."""
    is_refused = any(key in ancestor.lacking for ancestor in net_type.ancestry())
    is_member = key in net_type.instance.properties or key in net_type.instance.methods
    return not (is_refused or is_member or key in VIEWS or key in ("count", "length"))


def lacking_is_null() -> bool:
    session = ambient.session()
    return not session.job.type_data.values and session.scope.strict_version() < 2


def _from_bag(target: Any, bag: PSObject, key: str) -> Any:
    if key in bag.values:
        return bag.values[key]
    member = (bag.computed or {})[key]
    if member.kind == "AliasProperty":
        return get_member(target, member.getter)
    if member.kind == "ScriptProperty":
        return _run_getter(member, target)
    return MISSING if member.kind == "ScriptMethod" else member.getter


def _run_getter(member: Computed, target: Any) -> Any:
    """As in PowerShell, a getter that fails reads as null, and its error goes only to $Error."""
    try:
        with ambient.session().ending_at_errors():
            return member.getter.evaluate(this=target)
    except PSError as error:
        if error.is_never_wrapped:
            raise
        ambient.session().remember(error.record)
        return None


def _run_method(member: Computed, target: Any, name: str, arguments: Sequence[Any]) -> Any:
    try:
        with ambient.session().ending_at_errors():
            return collapse(member.getter.invoke(*arguments, this=target))
    except PSError as error:
        if error.is_never_wrapped:
            raise
        cause = error.record.exception
        message = f'Exception calling "{name}" with "{len(arguments)}" argument(s): "{cause.message}"'
        kind = f"{AUTOMATION}.MethodInvocationException"
        raise net_error(kind, message, "ScriptMethodRuntimeException", inner=cause) from None


def _type_data(target: Any) -> list[PSObject]:
    """The members that Update-TypeData gave to this object's types."""
    session = ambient.current()
    if session is None or not session.job.type_data.values:
        return []
    return [bag for name in type_names(target) if (bag := session.job.type_data.get(name))]


def _refuse_if_lacking(net_type: NetType, key: str) -> None:
    ancestor: NetType | None = net_type
    while ancestor is not None:
        if key in ancestor.lacking:
            raise unsupported(f"the member '{ancestor.lacking[key]}' of [{net_type}]")
        ancestor = ancestor.base


def _fall_back(target: Any, key: str, name: str) -> Any:
    if target is not None:
        value = intrinsic_property(target, key)
        if value is not MISSING:
            return value
    items = elements(target)
    if items is not None:
        found: list[Any] = []
        if not _is_strict():
            _gather(items, key, name, found)
            return value_of(found)
        return value_of(found) if _gather_from_all(items, key, name, found) else lacking_member(name)
    is_count = key == "count" or key == "length"
    if is_count and type(target) is PSObject and not ambient.dialect().custom_object_has_no_count:
        return 1
    if is_count and type(target) is not PSObject and not _is_strict():
        return 0 if target is None else 1
    return lacking_member(name)


def lacking_member(name: str) -> Any:
    """Null, unless the mode is strict."""
    if _is_strict():
        message = f"The property '{name}' cannot be found on this object. Verify that the property exists."
        raise net_error(f"{AUTOMATION}.PropertyNotFoundException", message, "PropertyNotFoundStrict")
    return None


def _gather(items: Any, key: str, name: str, found: list[Any]) -> None:
    """Add each element's property to `found`."""
    for item in items:
        is_note = type(item) is PSObject and key in item.values
        value = item.values[key] if is_note else MISSING if item is None else _find(item, key, name)
        if type(value) is str or type(value) is int:
            found.append(value)
        elif value is not MISSING:
            write(found.append, emptiness(item, key) if value is None else value)
        elif key == "length" or key == "count":
            found.append(1 if elements(item) is not None else _fall_back(item, key, name))
        elif (inner := elements(item)) is not None:
            _gather(inner, key, name, found)
        elif type(item) is PSObject or hasattr(item, "default_properties"):  # the second is an XML node
            found.append(None)


def _gather_from_all(items: Any, key: str, name: str, found: list[Any]) -> bool:
    """`_gather` in strict mode. False if there are no elements, or if any one lacks the property."""
    value = MISSING
    for item in items:
        value = MISSING if item is None else _find(item, key, name)
        if value is MISSING:
            return False
        write(found.append, emptiness(item, key) if value is None else value)
    return value is not MISSING


def _is_strict() -> bool:
    session = ambient.current()
    return session is not None and session.scope.strict_version() >= 2


def set_member(target: Any, name: str, value: Any) -> None:
    """`$target.name = value`"""
    kind = type(target)
    if kind is Hashtable and not target.extended:
        return target.put(name, value)  # type: ignore[no-any-return]
    key = name.lower()
    if _IS_PLAIN[kind] and not target.extended:
        prop = target.net_type.instance.properties.get(key)
        if prop is not None and prop.takes is type(value):
            target.fields[prop.name] = value
            return target.touch()  # type: ignore[no-any-return]
    bag = target if kind is PSObject else getattr(target, "extended", None)
    if bag is not None and key in bag.values:
        bag.put(key, value)
        return None
    if isinstance(target, Value) and not (bag and key in bag.names) and target.set_dynamic(name, value):
        return None
    if target is not None:
        prop = type_of(target).instance.properties.get(key)
        if prop is not None and not (bag and key in bag.names):
            return _set(prop, (target,), value)
        for holder in filter(None, [bag, *_type_data(target)]):
            if key in (holder.computed or ()):
                return _set_computed(target, name, (holder.computed or {})[key], value)
        _refuse_if_lacking(type_of(target), key)
    message = f"The property '{name}' cannot be found on this object. Verify that the property exists and can be set."
    if type(target) is PSObject:
        wrapped = f'Exception setting "{name}": "{message}"'
        raise net_error(f"{AUTOMATION}.SetValueInvocationException", wrapped, "ExceptionWhenSetting")
    raise runtime_error(message, "PropertyNotFound" if target is None else "PropertyAssignmentException")


def _set_computed(target: Any, name: str, member: Computed, value: Any) -> None:
    if member.kind == "AliasProperty":
        set_member(target, member.getter, value)
    elif member.setter is not None:
        with ambient.session().ending_at_errors():
            member.setter.invoke(value, this=target)
    else:
        message = f'Set accessor for property "{name}" is unavailable.'
        raise net_error(f"{AUTOMATION}.SetValueException", message, "SetWithoutSetterFromScriptProperty")


def _set(prop: Property, receiver: tuple[Any, ...], value: Any) -> None:
    if prop.setter is None:
        raise runtime_error(f"'{prop.name}' is a ReadOnly property.", "PropertyAssignmentException")
    overload = prop.setter.overloads.all[0]
    try:
        overload.function(*receiver, overload.slots[0].convert(value))
    except PSError as error:
        if error.fatal:
            raise
        cause = error.cause
        message = f'Exception setting "{prop.name}": "{cause.message}"'
        raise net_error(
            f"{AUTOMATION}.SetValueInvocationException", message, "ExceptionWhenSetting", inner=cause
        ) from None
    if receiver and isinstance(receiver[0], Tracked):
        receiver[0].touch()


def call_method(target: Any, name: str, arguments: Sequence[Any] = ()) -> Any:
    """`$target.name(arguments)`. A void method gives NOTHING."""
    return call(target, name.lower(), name, arguments)


def call(target: Any, key: str, name: str, arguments: Sequence[Any]) -> Any:
    """`call_method` with the name already folded."""
    if target is None and key not in ("foreach", "where"):
        raise runtime_error("You cannot call a method on a null-valued expression.", "InvokeMethodOnNull")
    if target is None:
        target = Array()
    result = _call(target, key, name, arguments)
    if result is not MISSING:
        return result
    items = elements(target)
    if hasattr(target, "lost"):
        raise target.lost(f"Its method '{name}' cannot be called")
    if items is None:
        raise _no_method(type_of(target), type_of(target).instance, name)
    results: list[Any] = []
    of_strings = STRING.instance.methods.get(key)
    for item in items:
        if of_strings and type(item) is str:
            write(results.append, of_strings.overloads.call((item,), arguments))
        else:
            write(results.append, call(item, key, name, arguments))
    return collapse(results)


def _call(target: Any, key: str, name: str, arguments: Sequence[Any]) -> Any:
    bag = target if type(target) is PSObject else getattr(target, "extended", None)
    if bag is not None and bag.computed and (member := bag.computed.get(key)) and member.kind == "ScriptMethod":
        return _run_method(member, target, name, arguments)
    members = (TYPES_BY_CLASS.get(type(target)) or target.net_type).instance
    method = members.methods.get(key)
    for bag in _type_data(target) if method is None or type(target) is PSObject else ():
        if (member := (bag.computed or {}).get(key)) and member.kind == "ScriptMethod":
            return _run_method(member, target, name, arguments)
    if method is not None:
        return method.overloads.call((target,), arguments)
    if key == "item" and "get_item" in members.methods:
        return members.methods["get_item"].overloads.call((target,), arguments)
    result = _call_accessor(members, (target,), key, arguments)
    if result is MISSING:
        return intrinsic_method(target, key, arguments)
    return result


def _call_accessor(members: Members, receiver: tuple[Any, ...], key: str, arguments: Sequence[Any]) -> Any:
    """`get_Count()` and `set_Length(0)`."""
    prop = members.properties.get(key[4:])
    if prop is not None and key.startswith("get_") and not arguments:
        return prop.get(*receiver)
    if prop is not None and key.startswith("set_") and len(arguments) == 1:
        _set(prop, receiver, arguments[0])
        return NOTHING
    return MISSING


def _no_method(net_type: NetType, members: Members, name: str) -> PSError:
    _refuse_if_lacking(net_type, name.lower())
    hint = nearest(name, (method.name for method in members.methods.values()))
    message = f"Method invocation failed because [{net_type}] does not contain a method named '{name}'.{hint}"
    return runtime_error(message, "MethodNotFound")


def _static_type(target: Any) -> NetType:
    if target is None:
        raise runtime_error("You cannot call a method on a null-valued expression.", "InvokeMethodOnNull")
    return target if isinstance(target, NetType) else type_of(target)


def get_static(target: Any, name: str) -> Any:
    """`$target::name`"""
    if target is None:
        return None
    net_type = _static_type(target)
    prop = net_type.static.properties.get(name.lower())
    if prop is not None:
        return prop.get()
    if name.lower() in net_type.static.methods or name.lower() == "new":
        return method_reference(net_type, name, static=True)
    _refuse_if_lacking(net_type, name.lower())
    return _fall_back(None, "", name)


def set_static(target: Any, name: str, value: Any) -> None:
    net_type = _static_type(target)
    prop = net_type.static.properties.get(name.lower())
    if prop is None:
        _refuse_if_lacking(net_type, name.lower())
        message = (
            f"The property '{name}' cannot be found on this object. Verify that the property exists and can be set."
        )
        raise runtime_error(message, "PropertyAssignmentException")
    return _set(prop, (), value)


def call_static(target: Any, name: str, arguments: Sequence[Any]) -> Any:
    """`$target::name(arguments)`. A void method gives NOTHING."""
    net_type, key = _static_type(target), name.lower()
    method = net_type.static.methods.get(key)
    if method is not None:
        return method.overloads.call((), arguments)
    if key == "new":
        return construct(net_type, arguments)
    result = _call_accessor(net_type.static, (), key, arguments)
    if result is MISSING:
        raise _no_method(net_type, net_type.static, name)
    return result


def constructors_of(net_type: NetType) -> Method:
    """Array types share the constructors of System.Array."""
    owner = require_type("System.Array") if net_type.element else net_type
    _ = owner.static  # loads the family that declares them
    return owner.constructors


def construct(net_type: NetType, arguments: Sequence[Any] = ()) -> Any:
    return constructors_of(net_type).overloads.call((net_type,), arguments)


def property_names(target: Any) -> list[str]:
    """The names of the object's properties, in PowerShell's order. A dictionary's keys are not among them."""
    if type(target) is PSObject and not target.computed and not _type_data(target):
        return list(target.names.values())
    if target is None:
        return []
    names: dict[str, str] = {}
    for name in _listed(target):
        names.setdefault(name.lower(), name)
    return list(names.values())


def _listed(target: Any) -> Iterator[str]:
    own = target if type(target) is PSObject else getattr(target, "extended", None)
    for bag in filter(None, [own, *_type_data(target)]):
        others = {key for key, member in (bag.computed or {}).items() if not member.kind.endswith("Property")}
        yield from (name for key, name in bag.names.items() if key not in others)
    dynamic = list(target.dynamic_names()) if isinstance(target, Value) else []
    yield from dynamic
    yield from (prop.name for prop in type_of(target).instance.properties.values() if not prop.hidden)


def type_names(target: Any) -> Sequence[str]:
    """`$target.pstypenames`, to read."""
    bag = target if type(target) is PSObject else getattr(target, "extended", None)
    names: Array | None = bag.type_names if bag is not None else None
    return names if names is not None else [ancestor.name for ancestor in type_of(target).ancestry()]
