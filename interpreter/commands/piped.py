"""Binding each piped object to the parameters that take one."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from interpreter.commands.arguments import accept, binding_error, fits, require_value
from interpreter.commands.binder import Plan, choose_set, missing, narrow
from interpreter.commands.call import Call
from interpreter.commands.signature import Parameter, Signature, Usage
from interpreter.dotnet.overloads import has_one_type
from interpreter.errors import PSError
from interpreter.members import find_property
from interpreter.scope import Scope
from interpreter.scriptblock import ScriptBlock
from interpreter.values.arrays import value_of
from interpreter.values.base import MISSING
from interpreter.values.objects import PSObject
from interpreter.values.tables import Hashtable

_PASSES = ((False, False), (True, False), (False, True), (True, True))
"""By value and then by property name, first only where no conversion is needed."""


class _Openings(NamedTuple):
    """What the command line leaves to piped objects."""

    open: list[Parameter]
    chances: list[tuple[bool, bool, str, Parameter]]
    only: Usage | None
    """The usage of the one parameter that takes each object, where there is nothing to choose."""
    is_by_name: bool
    """Whether only properties can be taken, and never the object itself."""

    @classmethod
    def of(cls, signature: Signature, sets: tuple[str, ...], call: Call) -> _Openings:
        delayed = call.delayed or {}
        left = [p for p in signature.piped if p.key not in call.bound and p not in delayed]
        chances = [
            (by_name, converting, name, parameter)
            for by_name, converting in _PASSES
            for name in sets
            for parameter in left
            if (usage := parameter.usage(name)) and (usage.by_name if by_name else usage.pipeline)
        ]
        usages = [p.usage(name) for p in left for name in sets]
        only = usages[0] if len(usages) == 1 and not delayed else None
        is_by_name = not delayed and all(by_name for by_name, *_ in chances)
        return cls(left, chances, only if only and only.pipeline and not only.by_name else None, is_by_name)


class _Route(NamedTuple):
    """How one custom object was bound by its properties, which holds for others of its shape."""

    names: dict[str, str]
    classes: list[tuple[str, type]]
    """Of each property that a parameter could have taken."""
    steps: list[tuple[Parameter, str]]
    """Each parameter that was bound, with its property's key."""
    required: list[Parameter]
    chosen: str


class PipedBinder:
    _route: _Route | None = None
    _last_names: dict[str, str] | None = None

    def __init__(self, call: Call, signature: Signature, plan: Plan, scope: Scope | None = None) -> None:
        self.call = call
        self.scope = scope
        """A function's own, whose preference decides what an object that does not bind leads to."""
        self.signature = signature
        self.sets = plan.sets
        self.delayed: dict[Parameter, ScriptBlock] = call.delayed or {}
        self.given = call.bound
        key = _Openings, plan.sets, *self.given, *self.delayed
        openings: _Openings | None = signature.plans.get(key)
        if openings is None:
            openings = signature.plans[key] = _Openings.of(signature, plan.sets, call)
        self.open, self.chances, self.only, self.is_by_name = openings

    def bind(self, item: Any) -> bool:
        """Set the call's arguments for this object. If it does not bind, write the error and return False."""
        call = self.call
        try:
            if self.only is not None and (self.open[0].takes_anything or fits(self.open[0], item)):
                parameter = self.open[0]
                value = item if parameter.takes_anything else accept(parameter, item, True)
                if self.only.mandatory and (value is None or not parameter.takes_anything):
                    require_value(parameter, value)
                call.bound = {**self.given, parameter.key: value}
            else:
                call.bound, call.parameter_set = self._follow_route(item) or self._search(item)
        except PSError as error:
            if error.record.place is None:
                error.record.target = item
            call.error(error, self.scope)
            return False
        return True

    def bind_in_scope(self, item: Any) -> bool:
        session = self.call.session
        outer, session.scope = session.scope, self.scope or session.scope
        try:
            return self.bind(item)
        finally:
            session.scope = outer

    def _follow_route(self, item: Any) -> tuple[dict[str, Any], str] | None:
        if self._route is None or type(item) is not PSObject:
            return None
        names, classes, steps, required, chosen = self._route
        if item.names is not names or item.computed or self.call.session.job.type_data.values:
            return None
        values, bound = item.values, self.given.copy()
        for key, kind in classes:
            if type(values[key]) is not kind:
                return None
        for parameter, key in steps:
            value = values[key]
            if type(value) is not parameter.takes and (value := _take(parameter, value, True, True)) is MISSING:
                return None
            bound[parameter.key] = value
        for parameter in required:
            require_value(parameter, bound[parameter.key])
        return bound, chosen

    def _keep_route(self, item: PSObject, found: Iterable[Parameter], required: list[Parameter], chosen: str) -> None:
        keys = {parameter: key for parameter in self.open if (key := _key_in(item, parameter))}
        classes = [(key, type(item.values[key])) for key in keys.values()]
        # A parameter that was passed over, or one that fits only some values of a class, could go another way.
        if keys.keys() == set(found) and all(has_one_type(kind) for _, kind in classes):
            self._route = _Route(item.names, classes, [(each, keys[each]) for each in found], required, chosen)

    def _settles(self, parameter: Parameter, name: str, sets: tuple[str, ...]) -> bool:
        """Whether a function keeps to its default set, now that this parameter has taken the object there."""
        if name != self.signature.default_set or not parameter.is_scripted:
            return False
        required = [missing(self.signature, each, self.given) for each in sets]
        return name in parameter.sets or all(parameter in each and each == required[0] for each in required)

    def _work_out(self, parameter: Parameter, item: Any) -> Any:
        """A parameter's value from its script block. If that fails or writes nothing, only this object is lost."""
        session = self.call.session
        outer = session.scope
        if self.scope is None:  # The current scope may be that of a function earlier in the pipeline.
            session.scope = self.call.scope
        try:
            with session.ending_at_errors():
                output = self.delayed[parameter].invoke(item, item=item)
        except PSError as error:
            if error.is_never_wrapped:
                raise
            session.remember(error.record)
            cause = error.record.exception
            message = f"The input to the script block for parameter '{parameter.name}' failed. {cause.message}"
            raise binding_error(message, "ScriptBlockArgumentInvocationFailed", target=item, inner=cause) from None
        finally:
            session.scope = outer
        if not output:
            message = (
                f"Cannot evaluate parameter '{parameter.name}' because its argument input did not produce any output."
            )
            raise binding_error(message, "ScriptBlockArgumentNoOutput", target=item)
        return accept(parameter, value_of(output), True)

    def _search(self, item: Any) -> tuple[dict[str, Any], str]:
        found = {parameter: self._work_out(parameter, item) for parameter in self.delayed}
        sets = self.sets
        for by_name, converting, name, parameter in self.chances:
            if parameter not in found and name in sets:
                value = _take(parameter, _property(parameter, item) if by_name else item, converting, by_name)
                if value is not MISSING:
                    found[parameter] = value
                    if len(sets) > 1:
                        sets = (name,) if self._settles(parameter, name, sets) else narrow(sets, parameter)
                    if len(found) == len(self.open) + len(self.delayed):
                        break
        if not found:
            message = (
                "The input object cannot be bound to any parameters for the command either because the command does "
                "not take pipeline input or the input and its properties do not match any of the parameters that "
                "take pipeline input."
            )
            raise binding_error(message, "InputObjectNotBound", target=item)
        bound = self.given | {parameter.key: value for parameter, value in found.items()}
        chosen = choose_set(self.signature, sets, bound)
        if lacking := missing(self.signature, chosen, bound):
            message = (
                "The input object cannot be bound because it did not contain the information required to bind all "
                f"mandatory parameters:  {' '.join(parameter.name for parameter in lacking)}"
            )
            raise binding_error(message, "InputObjectMissingMandatory", target=item)
        required = [parameter for parameter in found if (usage := parameter.usage(chosen)) and usage.mandatory]
        for parameter in required:
            require_value(parameter, found[parameter])
        if self.is_by_name and type(item) is PSObject and item.names is self._last_names and not item.computed:
            self._keep_route(item, found, required, chosen)
        self._last_names = item.names if type(item) is PSObject else None
        return bound, chosen


def rebinder(call: Call, signature: Signature, plan: Plan, scope: Scope) -> Callable[[Any], bool]:
    """What puts each piped object into an advanced function's parameters, and says whether it went.

    A parameter returns to its default only if the last object set it. Any other keeps what the function assigned.
    """
    binder = PipedBinder(call, signature, plan, scope)
    # Scripts that check or compute an argument see the function's variables, unless a workflow's body wrote them.
    runs_scripts = call.copies_input is None if binder.delayed else any(each.runs_script for each in binder.open)
    bind = binder.bind_in_scope if runs_scripts else binder.bind
    defaults = {parameter.key: scope.get(parameter.key) for parameter in (*binder.open, *binder.delayed)}
    last: dict[str, Any] = {}

    def rebind(item: Any) -> bool:
        nonlocal last
        went = bind(item)
        bound, listed = call.bound if went else {}, call.listed
        for key in defaults:
            if key in bound:
                scope[key] = bound[key]
                if listed is not None:  # As in PowerShell, it keeps what earlier objects gave.
                    listed.put(signature.parameters[key].name, bound[key])
            elif key in last:
                scope[key] = defaults[key]
        last = bound
        return went

    return rebind


def _key_in(item: PSObject, parameter: Parameter) -> str | None:
    return next((key for key in map(str.lower, (parameter.name, *parameter.aliases)) if key in item.values), None)


def _property(parameter: Parameter, item: Any) -> Any:
    if isinstance(item, Hashtable) and not item.extended:  # Its keys are not properties.
        return MISSING
    for name in (parameter.name, *parameter.aliases):
        if (value := find_property(item, name)) is not MISSING:
            break
    return value


def _take(parameter: Parameter, value: Any, converting: bool, by_name: bool) -> Any:
    if value is MISSING or not (converting or fits(parameter, value)):
        return MISSING
    try:
        return accept(parameter, value, True)
    except PSError as error:
        if (
            error.fatal
            or error.record.error_id == "ParameterArgumentValidationError"
            or (by_name and parameter.is_scripted)
        ):
            raise
        return MISSING
