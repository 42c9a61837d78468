"""How scripts see a command's parameters and parameter sets."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any

from interpreter.commands.signature import ALL_SETS, Parameter, Signature, Usage
from interpreter.dotnet import core
from interpreter.dotnet.names import abbreviate, find_type
from interpreter.dotnet.session.attributes import attributes_of
from interpreter.dotnet.session.commands import CommandInfo
from interpreter.dotnet.session.records import record_type
from interpreter.dotnet.types import NetType
from interpreter.formatting.views import Column, ListView, add_views
from interpreter.values.arrays import Array
from interpreter.values.scalars import INT32_MAX
from interpreter.values.tables import Hashtable

_USAGE = "IsMandatory Position ValueFromPipeline ValueFromPipelineByPropertyName ValueFromRemainingArguments"

METADATA = record_type(
    "ParameterMetadata", "Name ParameterType ParameterSets IsDynamic Aliases Attributes SwitchParameter"
)
SET_METADATA = record_type(
    "ParameterSetMetadata", _USAGE, lacks="HelpMessage HelpMessageBaseName HelpMessageResourceId"
)
SET_INFO = record_type("CommandParameterSetInfo", "Name IsDefault Parameters")
PARAMETER_INFO = record_type(
    "CommandParameterInfo", f"Name ParameterType IsDynamic {_USAGE} Aliases Attributes", lacks="HelpMessage"
)
TYPE_NAME = record_type("PSTypeName", "Name Type", lacks="TypeDefinitionAst")

add_views(
    SET_INFO.net_type,
    ListView(Column("Parameter Set Name", "Name"), Column("Is default parameter set", "IsDefault")),
)


def _usage(usage: Usage) -> tuple[Any, ...]:
    position = -INT32_MAX - 1 if usage.position is None else usage.position
    return usage.mandatory, position, usage.pipeline, usage.by_name, usage.remaining


def _aliases(parameter: Parameter) -> Array:
    return Array.of(core.STRING, parameter.aliases)


def usable(signature: Signature) -> list[Parameter]:
    return [parameter for parameter in signature.parameters.values() if not parameter.is_lacking]


def parameter_table(info: CommandInfo, signature: Signature) -> Hashtable:
    def describe(parameter: Parameter) -> Any:
        sets = Hashtable((name, SET_METADATA.make(*_usage(usage))) for name, usage in parameter.sets.items())
        fields = parameter.type, sets, False, _aliases(parameter), attributes_of(parameter), parameter.is_switch
        return METADATA.make(parameter.name, *fields)

    return Hashtable((parameter.name, describe(parameter)) for parameter in usable(signature))


def parameter_sets(info: CommandInfo, signature: Signature) -> Array:
    def describe(name: str) -> Any:
        members = Array(
            PARAMETER_INFO.make(each.name, each.type, False, *_usage(usage), _aliases(each), attributes_of(each))
            for each in usable(signature)
            if (usage := each.usage(name))
        )
        return SET_INFO.make(name, name == signature.default_set, members, text=set_syntax(signature, name))

    return Array(map(describe, signature.sets))


def output_types(info: CommandInfo, signature: Signature) -> Array:
    types = ((name, find_type(name)) for name in signature.output_types)
    return Array(TYPE_NAME.make(text := str(found or name), found, text=text) for name, found in types)


def type_label(net_type: NetType) -> str:
    """As syntax lines write it: `int`, `string[]`, `Object`."""
    if net_type.definition is core.NULLABLE:
        return type_label(net_type.arguments[0])
    return abbreviate(net_type).rpartition(".")[2] if not net_type.definition else net_type.short_name


def set_syntax(signature: Signature, name: str = ALL_SETS, label: Callable[[NetType], str] = type_label) -> str:
    def order(pair: tuple[Parameter, Usage]) -> tuple[int, int]:
        usage = pair[1]
        return (0, usage.position) if usage.position is not None else (1, not usage.mandatory)

    risks = [signature.parameters[key] for key in ("whatif", "confirm") if signature.should_process]
    own: Iterable[Parameter] = (each for each in (*signature.declared, *risks) if not each.is_lacking)
    words = []
    for parameter, usage in sorted(((each, usage) for each in own if (usage := each.usage(name))), key=order):
        word = f"-{parameter.name}" if usage.position is None else f"[-{parameter.name}]"
        word += "" if parameter.is_switch else f" <{label(parameter.type)}>"
        words.append(word if usage.mandatory else f"[{word}]")
    return " ".join(words + ["[<CommonParameters>]"] * signature.advanced)


def syntax(info: CommandInfo, signature: Signature) -> str:
    return "".join(f"\n{info.name} {set_syntax(signature, name)}\n" for name in signature.sets)
