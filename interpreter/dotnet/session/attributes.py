"""Attributes as objects, and the parameters that a `dynamicparam` block makes of them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Annotated, Any

from interpreter.commands.attributes import Attribute
from interpreter.commands.signature import ALL_SETS, Parameter
from interpreter.conversion import to_str
from interpreter.dotnet import core
from interpreter.dotnet.collections.dictionaries import DICTIONARY, Dictionary
from interpreter.dotnet.fields import readable, settable
from interpreter.dotnet.session import ATTRIBUTES
from interpreter.dotnet.types import NetType, define_type
from interpreter.errors import AUTOMATION
from interpreter.values.arrays import Array
from interpreter.values.base import Tracked, each
from interpreter.values.scalars import INT32_MAX


class AttributeObject(Tracked, tag="attribute"):
    saved = ("net_type", "arguments", "options")

    def __init__(self, net_type: NetType, arguments: Sequence[Any] = (), options: dict[str, Any] | None = None) -> None:
        self.net_type = net_type
        self.arguments = list(arguments)
        self.options = dict(options or {})

    def as_written(self) -> Attribute:
        return Attribute(_key(self.net_type), self.arguments, self.options)


def _key(net_type: NetType) -> str:
    return net_type.short_name.lower().removesuffix("attribute")


def _construct(net_type: NetType, *arguments: Any) -> AttributeObject:
    return AttributeObject(net_type, [item for argument in arguments for item in each(argument)])


ATTRIBUTE = define_type("System.Attribute")
ATTRIBUTE.prop("TypeId")(lambda attribute: attribute.net_type)
_TYPES = {name.lower(): define_type(f"{AUTOMATION}.{name}Attribute", base=ATTRIBUTE) for name in ATTRIBUTES.split()}
for _type in _TYPES.values():
    _type.constructor(_construct)


def _option(owner: str, name: str, value_type: NetType, default: Any) -> None:
    def assign(attribute: AttributeObject, value: Any) -> None:
        attribute.options[name.lower()] = value

    assign.__annotations__ = {"value": Annotated[Any, value_type], "return": None}
    _TYPES[owner].prop(name)(lambda attribute: attribute.options.get(name.lower(), default))
    _TYPES[owner].setter(name)(assign)


def _argument(index: int) -> Callable[[AttributeObject], Any]:
    return lambda attribute: attribute.arguments[index]


def _texts(attribute: AttributeObject) -> Array:
    return Array.of(core.STRING, map(to_str, attribute.arguments))


_option("parameter", "Position", core.INT32, -INT32_MAX - 1)
_option("parameter", "ParameterSetName", core.STRING, ALL_SETS)
for _name in ("Mandatory", "ValueFromPipeline", "ValueFromPipelineByPropertyName", "ValueFromRemainingArguments"):
    _option("parameter", _name, core.BOOLEAN, False)
_option("parameter", "HelpMessage", core.STRING, None)
_option("parameter", "DontShow", core.BOOLEAN, False)
_TYPES["parameter"].lacks("ExperimentName ExperimentAction HelpMessageBaseName HelpMessageResourceId")
_option("validateset", "IgnoreCase", core.BOOLEAN, True)
for _name in ("validateset", "validatepattern", "validatescript"):
    _option(_name, "ErrorMessage", core.STRING, None)
_TYPES["alias"].prop("AliasNames")(_texts)
_TYPES["validateset"].prop("ValidValues")(_texts)
_TYPES["validatepattern"].prop("RegexPattern")(_argument(0))
_TYPES["validatepattern"].lacks("Options")
_TYPES["validatescript"].prop("ScriptBlock")(_argument(0))
for _name, _noun in (("validaterange", "Range"), ("validatelength", "Length"), ("validatecount", "Length")):
    _TYPES[_name].prop(f"Min{_noun}")(_argument(0))
    _TYPES[_name].prop(f"Max{_noun}")(_argument(1))
_TYPES["validaterange"].lacks("RangeKind")


def attributes_of(parameter: Parameter) -> Array:
    """Those that would declare this parameter."""
    found = Array()
    for name, usage in parameter.sets.items():
        options = {
            "parametersetname": name,
            "mandatory": usage.mandatory,
            "valuefrompipeline": usage.pipeline,
            "valuefrompipelinebypropertyname": usage.by_name,
            "valuefromremainingarguments": usage.remaining,
            "helpmessage": usage.help_message,
        }
        position = {} if usage.position is None else {"position": usage.position}
        found.append(AttributeObject(_TYPES["parameter"], (), options | position))
    if parameter.aliases:
        found.append(AttributeObject(_TYPES["alias"], parameter.aliases))
    checks = (check for check in parameter.validators if check.name in _TYPES)
    found.extend(AttributeObject(_TYPES[check.name], check.arguments, check.options) for check in checks)
    return found


class DynamicParameter(Tracked):
    saved = ("name", "parameter_type", "attributes", "value", "is_set")

    def __init__(self, name: str, parameter_type: NetType, attributes: Array) -> None:
        self.name = name
        self.parameter_type = parameter_type
        self.attributes = attributes
        self.value: Any = None
        self.is_set = False


DYNAMIC_PARAMETER = define_type(f"{AUTOMATION}.RuntimeDefinedParameter", DynamicParameter)
settable(DYNAMIC_PARAMETER, Name=core.STRING, ParameterType=core.TYPE, Value=core.OBJECT, IsSet=core.BOOLEAN)
readable(DYNAMIC_PARAMETER, "Attributes")


@DYNAMIC_PARAMETER.constructor
def _blank_parameter(net_type: NetType) -> DynamicParameter:
    return _new_parameter(net_type, "", core.OBJECT, None)


@DYNAMIC_PARAMETER.constructor
def _new_parameter(net_type: NetType, name: str, parameter_type: NetType, attributes: Any) -> DynamicParameter:
    from interpreter.conversion import convert
    from interpreter.dotnet.names import require_type

    collection = require_type("System.Collections.ObjectModel.Collection[System.Attribute]")
    return DynamicParameter(name, parameter_type, convert(Array() if attributes is None else attributes, collection))


DYNAMIC_PARAMETERS = define_type(
    f"{AUTOMATION}.RuntimeDefinedParameterDictionary", base=DICTIONARY.of_arguments(core.STRING, DYNAMIC_PARAMETER)
)
DYNAMIC_PARAMETERS.arguments = (core.STRING, DYNAMIC_PARAMETER)
DYNAMIC_PARAMETERS.lacks("HelpFile Data")


@DYNAMIC_PARAMETERS.constructor
def _new_dictionary(net_type: NetType) -> Dictionary:
    table = Dictionary()
    table.net_type, table.case_sensitive = net_type, False
    return table
