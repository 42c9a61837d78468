"""The parameters of a function, a workflow or a cmdlet."""

from __future__ import annotations

from collections.abc import Callable, Container, Iterable, Mapping
from functools import cache
from typing import TYPE_CHECKING, Any, NamedTuple

from interpreter.conversion import converter
from interpreter.dotnet import core
from interpreter.dotnet.types import NetType
from interpreter.lazy import lazy
from interpreter.streams import ACTION_PREFERENCE

if TYPE_CHECKING:
    from interpreter.commands.validation import Validator
    from interpreter.scope import Rule

ALL_SETS = "__AllParameterSets"


class Usage(NamedTuple):
    """How a parameter takes part in one parameter set."""

    position: int | None = None
    mandatory: bool = False
    pipeline: bool = False
    by_name: bool = False
    """Takes the piped object's property of the same name."""
    remaining: bool = False
    help_message: str | None = None


class Parameter:
    default: Any = None
    """For a script's parameter, the compiled expression."""
    default_text = ""
    """For a plug-in's parameter, the default as Get-Help shows it."""
    blank: Any = None
    """For a script's parameter with no default, its value when it is not given."""
    rule: Rule | None = None
    """For a script's parameter, what later assignments must satisfy."""
    allow_null = False
    allow_empty_string = False
    allow_empty_collection = False
    is_common = False
    is_scripted = False
    is_lacking = False
    """PowerShell's command has it and ours does not, so using it is an error that says so."""

    def __init__(
        self,
        name: str,
        type: NetType = core.OBJECT,
        sets: dict[str, Usage] | None = None,
        aliases: Iterable[str] = (),
        validators: tuple[Validator, ...] = (),
    ) -> None:
        self.name = name
        self.key = name.lower()
        self.type = type
        self.convert: Callable[[Any], Any] = converter(type)
        self.sets = sets or {ALL_SETS: Usage()}
        self.aliases = tuple(aliases)
        self.validators = validators
        self.transformers = [validator for validator in validators if validator.transforms] if validators else ()
        self.runs_script = bool(validators) and any(validator.name == "validatescript" for validator in validators)
        self.is_switch = type is core.SWITCH
        self.takes: object = None if validators else type.python
        """The Python class of the values that it takes as they are."""
        self.takes_anything = type is core.OBJECT and not validators

    def usage(self, parameter_set: str) -> Usage | None:
        return self.sets.get(parameter_set) or self.sets.get(ALL_SETS)


class Signature:
    def __init__(
        self,
        parameters: Iterable[Parameter],
        *,
        advanced: bool,
        default_set: str = "",
        should_process: bool = False,
        confirm_impact: str = "Medium",
        extra: Mapping[str, Parameter] = {},
    ) -> None:
        """`advanced` adds the common parameters and refuses unknown arguments. `extra` are further common ones."""
        self.declared = list(parameters)
        self.advanced = advanced
        self.has_args = not advanced
        """Whether arguments that no parameter takes go to `$args`."""
        self.default_set = default_set
        self.should_process = should_process
        self.confirm_impact = confirm_impact
        self.output_types: list[str] = []
        own = by_key(self.declared)
        self.parameters = {**own, **(_common_by_key(should_process) if advanced else {}), **extra, **own}
        named_sets = (name for parameter in self.declared for name in parameter.sets if name != ALL_SETS)
        self.sets = tuple(dict.fromkeys(filter(None, (default_set, *named_sets)))) or (ALL_SETS,)
        self.piped = [p for p in self.declared if any(use.pipeline or use.by_name for use in p.sets.values())]
        self.ever_mandatory = [p for p in self.declared if any(use.mandatory for use in p.sets.values())]
        self.rules = {parameter.key: parameter.rule for parameter in self.declared if parameter.rule}
        self.plans: dict[Any, Any] = {}
        """The binder's memory of call shapes that it has worked out."""

    @lazy
    def names(self) -> dict[str, Parameter]:
        """By name and by alias. Most calls spell the names out, and a workflow has some forty parameters."""
        aliases = {alias.lower(): p for p in reversed(self.parameters.values()) for alias in p.aliases}
        return aliases | self.parameters

    def is_narrowed_by(self, given: Container[str]) -> bool:
        """Whether any of the parameters with these keys belongs only to sets that it names."""
        return any(parameter.key in given and ALL_SETS not in parameter.sets for parameter in self.declared)


def common(name: str, type: NetType, *aliases: str, validators: tuple[Validator, ...] = ()) -> Parameter:
    parameter = Parameter(name, type, aliases=aliases, validators=validators)
    parameter.is_common = True
    return parameter


def by_key(parameters: Iterable[Parameter]) -> dict[str, Parameter]:
    return {parameter.key: parameter for parameter in parameters}


@cache
def _common_by_key(should_process: bool) -> dict[str, Parameter]:
    return by_key(common_parameters(should_process))


@cache
def common_parameters(should_process: bool) -> list[Parameter]:
    risk = [common("WhatIf", core.SWITCH, "wi"), common("Confirm", core.SWITCH, "cf")]
    return [
        common("Verbose", core.SWITCH, "vb"),
        common("Debug", core.SWITCH, "db"),
        common("ErrorAction", ACTION_PREFERENCE, "ea"),
        common("WarningAction", ACTION_PREFERENCE, "wa"),
        common("InformationAction", ACTION_PREFERENCE, "infa"),
        common("ProgressAction", ACTION_PREFERENCE, "proga"),
        common("ErrorVariable", core.STRING, "ev"),
        common("WarningVariable", core.STRING, "wv"),
        common("InformationVariable", core.STRING, "iv"),
        common("OutVariable", core.STRING, "ov"),
        common("OutBuffer", core.INT32, "ob"),
        common("PipelineVariable", core.STRING, "pv"),
        *(risk if should_process else ()),
    ]
