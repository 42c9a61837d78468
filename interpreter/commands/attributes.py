"""From the attributes that a script writes to a signature, or to a variable's rule."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from interpreter import ambient
from interpreter.commands.signature import ALL_SETS, Parameter, Signature, Usage
from interpreter.conversion import to_bool, to_int, to_str, try_convert
from interpreter.dotnet import core
from interpreter.dotnet.types import NetType
from interpreter.errors import runtime_error, unsupported
from interpreter.scope import Rule
from interpreter.values.base import MISSING, each

if TYPE_CHECKING:
    from interpreter.commands.validation import Validator

_DESCRIPTIVE = frozenset({
    "argumentcompleter", "argumentcompletions", "credential", "obsolete", "psdefaultvalue", "supportswildcards",
    "suppressmessage", "flags", "serializable", "outputtype", "cmdletbinding",
})  # fmt: skip
"""Attributes that change nothing in a script that runs unattended."""
_ALLOWANCES = {
    "allownull": "allow_null",
    "allowemptystring": "allow_empty_string",
    "allowemptycollection": "allow_empty_collection",
}
_SETTINGS = {
    "parameter": "Mandatory Position ParameterSetName ValueFromPipeline ValueFromPipelineByPropertyName "
    "ValueFromRemainingArguments HelpMessage HelpMessageBaseName HelpMessageResourceId DontShow",
    "cmdletbinding": "DefaultParameterSetName SupportsShouldProcess ConfirmImpact PositionalBinding HelpUri "
    "SupportsPaging RemotingCapability",
}


class Attribute(NamedTuple):
    name: str
    """In lower case, without its namespace or `Attribute`."""
    arguments: Sequence[Any]
    options: dict[str, Any]

    def flag(self, key: str) -> bool:
        return to_bool(self.options.get(key))

    def check_options(self) -> None:
        for key in self.options.keys() - _SETTINGS[self.name].lower().split():
            raise runtime_error(
                f"Property '{key}' cannot be found for the {self.name} attribute.", "PropertyNotFoundForType"
            )


class Declared(NamedTuple):
    """One parameter of a `param` block."""

    name: str
    notes: Sequence[Attribute | NetType]
    default: Callable[..., Any] | None


def rule_of(notes: Sequence[Attribute | NetType]) -> Rule | None:
    """The rule of a variable, a property or a parameter that is declared with these types and attributes."""
    from interpreter.commands.validation import VALIDATORS, Validator

    types = [note for note in notes if isinstance(note, NetType)]
    validators = []
    for note in notes:
        if isinstance(note, NetType) or note.name in _DESCRIPTIVE or note.name in _ALLOWANCES:
            continue
        if note.name in VALIDATORS:
            validators.append(Validator(*note))
        elif note.name not in ("parameter", "alias"):
            validators += _own_validator(note)
    return Rule(types[0] if types else None, tuple(validators)) if types or validators else None


def _own_validator(note: Attribute) -> list[Validator]:
    """What an attribute that the script defined does to a value, which may be nothing."""
    from interpreter.commands.validation import Validator
    from interpreter.dotnet.automation import attribute_bases as bases
    from interpreter.dotnet.session.attributes import ATTRIBUTE

    defined = ambient.session().job.types
    own = defined.get(note.name) or defined.get(f"{note.name}attribute")
    if own is None or not own.is_a(ATTRIBUTE):
        raise unsupported(f"the attribute [{note.name}()]")
    roles = (
        (bases.TRANSFORMATION, "own transformation"),
        (bases.VALIDATE_ELEMENTS, "own check of each"),
        (bases.VALIDATE_ARGUMENTS, "own check"),
    )
    return [Validator(role, [own, *note.arguments], note.options) for base, role in roles if own.is_a(base)][:1]


def signature_of(attributes: Sequence[Attribute], declared: Sequence[Declared], *, workflow: bool = False) -> Signature:
    binding = next((attribute for attribute in attributes if attribute.name == "cmdletbinding"), None)
    advanced = workflow or binding is not None
    binding = binding or Attribute("cmdletbinding", (), {})
    binding.check_options()
    parameters = []
    for each_declared in declared:
        advanced |= any(isinstance(note, Attribute) and note.name == "parameter" for note in each_declared.notes)
        parameters.append(_parameter(each_declared))
    explicit = any(usage.position is not None for parameter in parameters for usage in parameter.sets.values())
    named_sets = any(name != ALL_SETS for parameter in parameters for name in parameter.sets)
    if not explicit and not named_sets and to_bool(binding.options.get("positionalbinding", True)):
        positional = [p for p in parameters if not p.is_switch and not p.sets[ALL_SETS].remaining]
        for position, parameter in enumerate(positional):
            parameter.sets = {ALL_SETS: parameter.sets[ALL_SETS]._replace(position=position)}
    extra: dict[str, Parameter] = {}
    if workflow:
        from interpreter.workflow.options import workflow_parameters

        extra = workflow_parameters()
    if binding.flag("supportspaging"):
        raise unsupported("SupportsPaging")
    signature = Signature(
        parameters,
        advanced=advanced,
        default_set=to_str(binding.options.get("defaultparametersetname")),
        should_process=binding.flag("supportsshouldprocess"),
        confirm_impact=to_str(binding.options.get("confirmimpact", "Medium")),
        extra=extra,
    )
    signature.output_types = _texts(attributes, "outputtype")
    return signature


def _texts(notes: Sequence[Attribute | NetType], name: str) -> list[str]:
    named = [note for note in notes if isinstance(note, Attribute) and note.name == name]
    return [to_str(item) for note in named for argument in note.arguments for item in each(argument)]


def _parameter(declared: Declared) -> Parameter:
    attributes = [note for note in declared.notes if isinstance(note, Attribute)]
    rule = rule_of(declared.notes)
    sets = dict(_usage(attribute) for attribute in attributes if attribute.name == "parameter")
    net_type = rule.type if rule and rule.type else core.OBJECT
    parameter = Parameter(declared.name, net_type, sets, _texts(attributes, "alias"), rule.validators if rule else ())
    parameter.is_scripted = True
    parameter.rule = rule
    parameter.default = declared.default
    blank = try_convert(None, net_type)
    parameter.blank = None if blank is MISSING else blank
    for attribute in attributes:
        if attribute.name in _ALLOWANCES:
            setattr(parameter, _ALLOWANCES[attribute.name], True)
    return parameter


def _usage(attribute: Attribute) -> tuple[str, Usage]:
    attribute.check_options()
    position = attribute.options.get("position")
    return to_str(attribute.options.get("parametersetname")) or ALL_SETS, Usage(
        position=None if position is None else to_int(position),
        mandatory=attribute.flag("mandatory"),
        pipeline=attribute.flag("valuefrompipeline"),
        by_name=attribute.flag("valuefrompipelinebypropertyname"),
        remaining=attribute.flag("valuefromremainingarguments"),
        help_message=attribute.options.get("helpmessage"),
    )
