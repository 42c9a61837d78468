"""New-Object."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Annotated, Any

from cmdlets.objects.common import argument_error, operation_error
from interpreter.commands.declaring import Call, Param, cmdlet
from interpreter.commands.elsewhere import SUPPLY_WINDOWS
from interpreter.conversion import to_str, try_convert
from interpreter.conversion.casts import object_from
from interpreter.dotnet import core
from interpreter.dotnet.names import find_type, require_type
from interpreter.dotnet.types import NetType
from interpreter.errors import ErrorRecord, PSError, unsupported
from interpreter.formatting.failures import is_refusal
from interpreter.hosted import available
from interpreter.intrinsics import has_method
from interpreter.members import call_method, construct, find_property, set_member
from interpreter.values.base import MISSING
from interpreter.values.objects import PSObject
from interpreter.values.tables import Hashtable


@cmdlet("New-Object", default_set="Net", lacks="Strict")
def new_object(
    call: Call,
    *,
    type_name: Annotated[str, Param(position=0, mandatory=True, sets="Net")] = "",
    com_object: Annotated[str, Param(mandatory=True, sets="Com")] = "",
    argument_list: Annotated[list[Any] | None, Param(position=1, sets="Net", aliases="Args")] = None,
    property: Annotated[Any, Param(type=core.IDICTIONARY)] = None,
) -> None:
    """Makes an instance of a .NET type or of a script's class."""
    if com_object:
        from interpreter.hosted.commands import hand_over

        if available(call.session, windows=True) and hand_over(call):
            return
        raise unsupported(f"the COM object '{com_object}'", f"COM exists only on Windows. {SUPPLY_WINDOWS}")
    net_type = _find(type_name, call.place.program.namespaces if call.place else ())
    is_custom = net_type is core.PSOBJECT and not argument_list
    made = PSObject({}, {}) if is_custom else _construct(net_type, argument_list or ())
    if property is not None:
        made = _with_properties(made, property)
    call.emit(made)


def _find(name: str, namespaces: tuple[str, ...]) -> NetType:
    found = find_type(name, namespaces)
    if found is None:
        from interpreter.hosted.types import hosted_type

        found = hosted_type(name, namespaces)
    if found is not None:
        return found
    try:
        return require_type(name, namespaces)
    except PSError as error:
        hint = error.record.exception.message.partition(f"[{name}].")[2]
        message = f"Cannot find type [{name}]: verify that the assembly containing this type is loaded.{hint}"
        raise argument_error(message, "TypeNotFound") from None


def _construct(net_type: NetType, arguments: Sequence[Any]) -> Any:
    try:
        return construct(net_type, arguments)
    except PSError as error:
        if is_refusal(error):
            raise
        if arguments or error.record.error_id != "MethodCountCouldNotFindBest":
            record = ErrorRecord(error.record.exception, "ConstructorInvokedThrowException", "InvalidOperation")
            raise PSError(record) from None
    zero = try_convert(0, net_type) if net_type.is_value_type else MISSING
    if zero is MISSING:
        message = f"A constructor was not found. Cannot find an appropriate constructor for type {net_type}."
        raise argument_error(message, "CannotFindAppropriateCtor")
    return zero


def _with_properties(made: Any, properties: Hashtable) -> Any:
    if type(made) is PSObject and not made.names:
        made = object_from(properties)
        if "pstypename" in made.values:
            from interpreter.intrinsics.added import editable_type_names

            editable_type_names(made).insert(0, to_str(made.values["pstypename"]))
            made.remove("pstypename")
        return made
    for key, value in properties.items():
        name = to_str(key)
        if type(made) is PSObject and name.lower() not in made.names:
            made.put(name, value)
        elif find_property(made, name) is not MISSING:
            set_member(made, name, value)
        elif has_method(made, name):
            call_method(made, name, (value,))
        else:
            message = f'The member "{name}" was not found for the specified .NET object.'
            raise operation_error(message, "InvalidOperationException")
    return made
