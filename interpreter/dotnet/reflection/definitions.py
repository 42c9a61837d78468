"""Members written out as Get-Member shows them."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, get_type_hints

from interpreter.conversion import bare_string
from interpreter.dotnet import core
from interpreter.dotnet.names import abbreviate
from interpreter.dotnet.overloads import read_annotation
from interpreter.dotnet.types import Method, NetType, Property, type_of


def result_of(function: Callable[..., Any]) -> NetType:
    """The type that a member is declared to give; Object where its declaration does not tell."""
    declared = getattr(function, "result_type", None)
    if isinstance(declared, NetType):
        return declared
    if function is len:
        return core.INT32
    try:
        annotation = get_type_hints(function, include_extras=True).get("return", Any)
        return core.VOID if annotation is type(None) else read_annotation(annotation).type
    except (AttributeError, NameError, TypeError):
        return core.OBJECT


def signatures(method: Method, owner: NetType | None = None) -> list[str]:
    """One line for each overload. `owner` is the type, if these are its constructors."""
    lines = []
    for overload in method.overloads.all:
        names = getattr(overload.function, "parameter_names", overload.function.__code__.co_varnames[method.receiver :])
        parameters = [f"{abbreviate(slot.type)} {name}" for slot, name in zip(overload.slots, names)]
        result = abbreviate(owner or (core.VOID if overload.void else result_of(overload.function)))
        head = f"{result} new" if owner else f"{'' if method.receiver else 'static '}{result} {method.name}"
        rest = [f"Params {abbreviate(overload.rest.type)}[] args"] if overload.rest else []
        lines += [f"{head}({', '.join(parameters[:count])})" for count in range(overload.required, len(parameters))]
        lines.append(f"{head}({', '.join(parameters + rest)})")
    return list(dict.fromkeys(lines))


def property_type(prop: Property) -> NetType:
    return prop.setter.overloads.all[0].slots[0].type if prop.setter else result_of(prop.get)


def describe_property(name: str, net_type: NetType, settable: bool) -> str:
    return f"{abbreviate(net_type)} {name} {{get;{'set;' * settable}}}"


def describe_note(name: str, value: Any) -> str:
    if value is None:
        return f"object {name}=null"
    net_type = type_of(value)
    short = abbreviate(net_type)
    if short == net_type.name and net_type is not core.CUSTOM_OBJECT:
        short = net_type.short_name
    return f"{short} {name}={bare_string(value)}"
