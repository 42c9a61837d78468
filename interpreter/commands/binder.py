"""The one parameter binder, for functions, scripts, workflows and cmdlets.

Matching names and positions depends only on how a call is written, so it is worked out once for each
shape of call and kept as a plan. Only a position that several parameter sets claim depends on the values.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

from interpreter.commands.arguments import accept, binding_error, describe, fits, require_value
from interpreter.commands.call import Call
from interpreter.commands.model import Shape
from interpreter.commands.signature import ALL_SETS, Parameter, Signature, Usage
from interpreter.dotnet.core import OBJECT
from interpreter.dotnet.types import TYPES_BY_CLASS
from interpreter.errors import PSError, nearest, unsupported
from interpreter.lazy import Deferred
from interpreter.scope import Scope
from interpreter.scriptblock import ScriptBlock
from interpreter.values.arrays import Array
from interpreter.values.scalars import ON, DecoratedString

if TYPE_CHECKING:
    from interpreter.commands import common
else:
    common = Deferred("interpreter.commands.common")

_USE_AN_ARRAY = (
    "To provide multiple values to parameters that can accept multiple values, use the array syntax. "
    'For example, "-parameter value1,value2,value3".'
)


class Arguments(Array, tag="arguments"):
    """`$args`, as the checkpoints of earlier releases have it."""


class Plan:
    __slots__ = ("common", "loose", "mandatory", "name", "rest", "sets", "taken")

    def __init__(
        self,
        sets: tuple[str, ...],
        taken: Sequence[tuple[Parameter, int]] = (),
        loose: Sequence[int] = (),
        rest: Parameter | None = None,
        mandatory: Sequence[Parameter] = (),
    ) -> None:
        self.sets = sets
        """The parameter sets that remain possible, the default first."""
        self.name = sets[0]
        """The set's name until a piped object settles it."""
        self.taken = taken
        """Each parameter with the index of its value; -1 for a switch that stands alone."""
        self.loose = loose
        """The arguments that no parameter took."""
        self.rest = rest
        """The parameter that takes those."""
        self.mandatory = mandatory
        """Those that the one remaining set requires of the command line."""
        self.common = [parameter.key for parameter, _ in taken if parameter.is_common]


def bind(call: Call, signature: Signature, shape: Shape, values: Sequence[Any]) -> Plan:
    """Fill `call.bound` and `call.parameter_set`, and apply the common parameters."""
    try:
        if signature.advanced and "psdefaultparametervalues" in call.session.job.spellings:
            from interpreter.commands.defaults import with_default_values

            shape, values = with_default_values(call, signature, shape, values)
        piped = call.piped
        plan: Plan = signature.plans.get((shape, piped)) or plan_for(signature, shape, values, piped)
        if plan.loose and call.dialect.splat_takes_positions and shape[plan.loose[0]].startswith("@"):
            shape = _without_positions(shape, after=plan.loose[0])
            plan = plan_for(signature, shape, values, piped)
        advanced = signature.advanced
        bound = call.bound = {}
        for parameter, index in plan.taken:
            value = values[index] if index >= 0 else ON
            if type(value) is parameter.takes or parameter.takes_anything:
                bound[parameter.key] = value
            elif piped and type(value) is ScriptBlock and parameter in signature.piped and not fits(parameter, value):
                call.delayed = {**(call.delayed or {}), parameter: value}
            elif parameter.runs_script:
                bound[parameter.key] = _accept_inside(call, parameter, value, advanced)
            else:
                bound[parameter.key] = accept(parameter, value, advanced)
        if plan.loose:
            call.arguments = leftovers(plan, shape, values)
        if not advanced:
            return plan
        if plan.rest and plan.loose:
            rest, value = plan.rest, _remaining(plan.rest, call.arguments or ())
            bound[rest.key] = (partial(_accept_inside, call) if rest.runs_script else accept)(rest, value, False)
        for parameter in plan.mandatory:
            if parameter.key not in bound:
                if parameter in (call.delayed or ()):
                    continue
                bound[parameter.key] = _ask_for(call, parameter, plan)
            require_value(parameter, bound[parameter.key])
        call.parameter_set = plan.name
        if plan.common:
            common.apply_common(call, _only(bound, plan.common))
    except PSError as error:
        call.claim(error.record)
        raise
    return plan


def _accept_inside(call: Call, parameter: Parameter, value: Any, advanced: bool) -> Any:
    """A validation script runs in the function's module, and sees the parameters that were bound before its own."""
    session, block = call.session, getattr(call.command, "block", None)
    scope = block.new_scope(call.scope) if block else Scope(call.scope)
    scope.update(call.bound)
    outer, session.scope = session.scope, scope
    try:
        return accept(parameter, value, advanced)
    finally:
        session.scope = outer


def _only(bound: dict[str, Any], keys: list[str]) -> dict[str, Any]:
    return {key: bound[key] for key in keys}


def _without_positions(shape: Shape, after: int) -> Shape:
    return tuple(form or ("--%" if index > after else "") for index, form in enumerate(shape))


def _remaining(parameter: Parameter, arguments: Sequence[Any]) -> Any:
    takes_one = not parameter.is_scripted and parameter.type.element is None
    if len(arguments) == 1 and (takes_one or isinstance(arguments[0], Array)):
        return arguments[0]
    if parameter.is_scripted and parameter.type is OBJECT:
        from interpreter.dotnet.collections.lists import LIST, List

        return List.typed(LIST.of_arguments(OBJECT), arguments)
    return Array(arguments)


def leftovers(plan: Plan, shape: Shape, values: Sequence[Any]) -> Array:
    arguments = Array()
    for index in plan.loose:
        form = shape[index].lstrip("@")
        if form.startswith("-") and not form.startswith("--"):
            name = DecoratedString(form)
            name.names_parameter = True
            arguments.append(name)
        if not form or form.endswith(":") or form == "--%":
            arguments.append(values[index])
    return arguments


def find_parameter(signature: Signature, name: str) -> Parameter | None:
    """The parameter with this name or alias, or the only one that begins with it."""
    key = name.lower()
    if exact := signature.parameters.get(key) or signature.names.get(key):
        return exact
    matches = list(dict.fromkeys(p for spelling, p in signature.names.items() if spelling.startswith(key)))
    own = [parameter for parameter in matches if not parameter.is_common]
    if len(own) == 1 or len(matches) <= 1:
        return next(iter(own or matches), None)
    listed = " ".join(f"-{parameter.name}" for parameter in signature.parameters.values() if parameter in matches)
    message = (
        f"Parameter cannot be processed because the parameter name '{name}' is ambiguous. "
        f"Possible matches include: {listed}."
    )
    raise binding_error(message, "AmbiguousParameter")


def match_names(signature: Signature, shape: Shape) -> tuple[dict[Parameter, int], list[int]]:
    """The parameters that are given by name, and the indexes of all other arguments."""
    taken: dict[Parameter, int] = {}
    loose: list[int] = []
    splatted: set[Parameter] = set()
    indexes = iter(range(len(shape)))
    for index in indexes:
        form = shape[index]
        if form == "--":
            loose += indexes
            break
        name = form.lstrip("@")[1:].removesuffix(":")
        parameter = find_parameter(signature, name) if form and form != "--%" else None
        if parameter is None:
            loose.append(index)
            continue
        if not form.endswith(":"):
            index = -1 if parameter.is_switch else _value_after(signature, parameter, shape, next(indexes, None))
        if parameter in taken and (parameter in splatted) == form.startswith("@"):
            message = (
                f"Cannot bind parameter because parameter '{parameter.name}' is specified more than once. "
                + _USE_AN_ARRAY
            )
            raise binding_error(message, "ParameterAlreadyBound")
        if form.startswith("@"):
            splatted.add(parameter)
            taken.setdefault(parameter, index)  # what is written out overrides what is splatted
        else:
            splatted.discard(parameter)
            taken[parameter] = index
    return taken, loose


def _value_after(signature: Signature, parameter: Parameter, shape: Shape, index: int | None) -> int:
    if index is None or shape[index].endswith(":") or (shape[index] and find_parameter(signature, shape[index][1:])):
        message = (
            f"Missing an argument for parameter '{parameter.name}'. "
            f"Specify a parameter of type '{parameter.type}' and try again."
        )
        raise binding_error(message, "MissingArgument")
    return index


def plan_for(signature: Signature, shape: Shape, values: Sequence[Any], piped: bool) -> Plan:
    by_types = (shape, piped, *map(type, values))
    return signature.plans.get(by_types) or _new_plan(signature, shape, values, piped, by_types)


def _new_plan(signature: Signature, shape: Shape, values: Sequence[Any], piped: bool, by_types: object) -> Plan:
    taken, loose = match_names(signature, shape)
    sets = signature.sets
    for parameter in taken:
        if parameter.is_lacking:
            raise unsupported(f"the parameter -{parameter.name} of this command")
        sets = narrow(sets, parameter)
    sets, loose, contested = _match_positions(signature, shape, values, taken, loose, sets)
    remaining = (p for p in signature.declared if p not in taken and any(_usage(p, name).remaining for name in sets))
    rest = next(remaining, None)
    if loose and rest:
        sets = narrow(sets, rest)
    elif loose and signature.advanced and not signature.has_args:
        raise _unwanted(signature, shape, values, loose)
    given = {parameter.key for parameter in (*taken, *([rest] if rest and loose else []))}
    name = None
    if piped and signature.piped and signature.piped[0].is_scripted and len(sets) > 1:
        name = _unsettled_name(signature, sets, given)
        sets = _sets_for_input(signature, sets, given)
    if not (piped and signature.piped):
        sets = (choose_set(signature, sets, given),)
    mandatory = [
        parameter
        for parameter in signature.declared
        if all(_usage(parameter, name).mandatory for name in sets)
        and (parameter.key in given or not (piped and parameter in signature.piped))
    ]
    plan = Plan(sets, list(taken.items()), loose, rest, mandatory)
    if name is not None and len(sets) > 1:
        plan.name = name
    if not contested:
        signature.plans[shape, piped] = plan
    elif all(_type_settles(parameter, values[taken[parameter]]) for parameter in contested):
        signature.plans[by_types] = plan
    return plan


def _unsettled_name(signature: Signature, sets: tuple[str, ...], given: set[str]) -> str:
    if signature.default_set:
        return signature.default_set if signature.default_set in sets else ""
    return "" if signature.is_narrowed_by(given) else ALL_SETS


def _sets_for_input(signature: Signature, sets: tuple[str, ...], given: set[str]) -> tuple[str, ...]:
    """A function's set is settled before its `begin`, unless several could take what is piped."""
    left = [parameter for parameter in signature.piped if parameter.key not in given]
    taking = tuple(name for name in sets if any(_takes_input(parameter, name) for parameter in left))
    if len(taking) < 2:
        return taking or (choose_set(signature, sets, given),)
    lacking = {name: missing(signature, name, given) for name in sets}
    possible = tuple(name for name in sets if all(_takes_input(parameter, name) for parameter in lacking[name]))
    return possible if any(map(lacking.get, possible)) else sets


def _takes_input(parameter: Parameter, parameter_set: str) -> bool:
    usage = _usage(parameter, parameter_set)
    return usage.pipeline or usage.by_name


def _usage(parameter: Parameter, parameter_set: str) -> Usage:
    return parameter.usage(parameter_set) or Usage()


def narrow(sets: tuple[str, ...], parameter: Parameter) -> tuple[str, ...]:
    narrowed = tuple(name for name in sets if parameter.usage(name))
    if not narrowed:
        raise _ambiguous()
    return narrowed


def _match_positions(
    signature: Signature,
    shape: Shape,
    values: Sequence[Any],
    taken: dict[Parameter, int],
    loose: list[int],
    sets: tuple[str, ...],
) -> tuple[tuple[str, ...], list[int], list[Parameter]]:
    """Add to `taken`. Returns the sets and the arguments that are left, and the parameters that won by value."""
    names_end = shape.index("--") if "--" in shape else len(shape)
    # The value after an unknown name belongs to that name.
    owned = {index + 1 for index in loose if shape[index] and not shape[index].endswith(":")}
    bare = [index for index in reversed(loose) if index > names_end or not (shape[index] or index in owned)]
    by_position: dict[int, list[Parameter]] = {}
    for parameter in signature.declared:
        for position in {usage.position for usage in parameter.sets.values() if usage.position is not None}:
            by_position.setdefault(position, []).append(parameter)
    contested, used = [], set()
    for position in sorted(by_position):
        claims: dict[Parameter, list[str]] = {}
        for name in sets:
            for parameter in by_position[position]:
                usage = _usage(parameter, name)
                if parameter not in taken and usage.position == position and not usage.remaining:
                    claims.setdefault(parameter, []).append(name)
        if not claims or not bare:
            continue
        index = bare.pop()
        parameter = _best_for(list(claims), values[index], signature) if len(claims) > 1 else next(iter(claims))
        contested += [parameter] * (len(claims) > 1)
        taken[parameter], sets = index, tuple(claims[parameter])
        used.add(index)
    return sets, [index for index in loose if index not in used], contested


def _type_settles(parameter: Parameter, value: Any) -> bool:
    return fits(parameter, value) and (type(value) in TYPES_BY_CLASS or type(value) is ScriptBlock)


def _best_for(candidates: list[Parameter], value: Any, signature: Signature) -> Parameter:
    for parameter in candidates:
        if fits(parameter, value):
            return parameter
    for parameter in candidates:
        try:
            accept(parameter, value, signature.advanced)
        except PSError:
            continue
        return parameter
    return candidates[0]


def _unwanted(signature: Signature, shape: Shape, values: Sequence[Any], loose: list[int]) -> PSError:
    for index in loose:
        if shape[index] and "--" not in shape[:index]:
            name = shape[index].lstrip("@")[1:].removesuffix(":")
            hint = nearest(name, (parameter.name for parameter in signature.parameters.values()), "-{}".format)
            message = f"A parameter cannot be found that matches parameter name '{name}'.{hint}"
            return binding_error(message, "NamedParameterNotFound", ParameterName=name)
    message = f"A positional parameter cannot be found that accepts argument '{describe(values[loose[0]])}'."
    return binding_error(message, "PositionalParameterNotFound")


def choose_set(signature: Signature, sets: tuple[str, ...], given: set[str] | dict[str, Any]) -> str:
    """The one set that is left, the default, or the only one whose mandatory parameters are all given."""
    if len(sets) == 1:
        return sets[0]
    complete = [name for name in sets if not missing(signature, name, given)]
    if signature.default_set in complete:
        return signature.default_set
    if len(complete) == 1:
        return complete[0]
    if signature.default_set in sets:
        return signature.default_set
    raise _ambiguous()


def missing(signature: Signature, parameter_set: str, given: set[str] | dict[str, Any]) -> list[Parameter]:
    return [p for p in signature.ever_mandatory if p.key not in given and _usage(p, parameter_set).mandatory]


def _ambiguous() -> PSError:
    message = (
        "Parameter set cannot be resolved using the specified named parameters. One or more parameters issued "
        "cannot be used together or an insufficient number of parameters were provided."
    )
    return binding_error(message, "AmbiguousParameterSet")


def _ask_for(call: Call, parameter: Parameter, plan: Plan) -> Any:
    """Only a job's own parameters are prompted for: a runbook must not stop midway to wait at a terminal."""
    answer = call.prompt_for(parameter) if call.prompt_for else None
    if answer is None:
        names = " ".join(other.name for other in plan.mandatory if other.key not in call.bound)
        message = f"Cannot process command because of one or more missing mandatory parameters: {names}."
        raise binding_error(message, "MissingMandatoryParameter", ParameterName=names)
    return accept(parameter, answer, True)
