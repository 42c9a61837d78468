"""Variables by name."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Annotated, Any

from cmdlets.session.common import (
    Options,
    already_exists,
    is_locked,
    item_not_found,
    name_filter,
    option_names,
    refusal,
)
from interpreter.automatic import automatic_variable
from interpreter.commands.declaring import Call, Param, Sink, cmdlet
from interpreter.conversion import to_str
from interpreter.errors import PSError
from interpreter.operators.comparison import text_key
from interpreter.patterns.wildcard import has_wildcard, wildcard
from interpreter.scope import OF_THE_CALL, Rule, Scope, not_writable
from interpreter.values.arrays import value_of
from interpreter.values.base import MISSING
from interpreter.variables import VariableInfo, holder_and_key, is_hidden, own_variables, scope_named, visible_variables

Names = Annotated[list[str], Param(position=0, by_name=True)]
_FIXED = ("true", "false")


def _variable(call: Call, scope: Scope, name: str) -> VariableInfo:
    """The variable of this name in `scope`, or in the scope that the name itself gives. It need not exist."""
    holder, key = holder_and_key(scope, name)
    job = call.session.job
    if key not in job.spellings:
        job.keep_spellings({key: name[len(name) - len(key) :]})
    return VariableInfo(holder, job.spellings[key])


def _exists(variable: VariableInfo) -> bool:
    scope, key = variable.scope, variable.key
    if is_hidden(key):
        return False
    return scope.has(key) or (scope.parent is None and automatic_variable(scope, key) is not MISSING)


def _matches(call: Call, pattern: str, scope: str | None) -> list[VariableInfo]:
    """Those in the scope named, or else those in view."""
    home = scope_named(call.scope, scope or "")
    if not has_wildcard(pattern):
        if pattern.lower() in OF_THE_CALL:
            home.reveals(pattern.lower())
        if scope is None and holder_and_key(home, pattern)[1] == pattern.lower():
            home = home.holder(pattern.lower()) or list(home.chain())[-1]
        return [variable for variable in [_variable(call, home, pattern)] if _exists(variable)]
    fits, session = wildcard(pattern), call.session
    is_all = scope is None or home.parent is None
    known = visible_variables(session, home) if is_all else own_variables(session, home).values()
    return sorted((variable for variable in known if fits(variable.name)), key=lambda variable: text_key(variable.name))


def _select(
    call: Call, names: Sequence[str], scope: str | None, include: list[str] | None, exclude: list[str] | None
) -> Iterator[VariableInfo]:
    admits = name_filter(include, exclude)
    for name in names:
        found = _matches(call, name, scope)
        if not found and not has_wildcard(name):
            call.error(item_not_found(f"Cannot find a variable with the name '{name}'.", "VariableNotFound", name))
        yield from (variable for variable in found if admits(variable.name))


def _store(variable: VariableInfo, value: Any, option: Options, force: bool) -> None:
    """Assign past a ReadOnly option if forced. MISSING keeps the value, and no `option` keeps the options."""
    scope, key = variable.scope, variable.key
    if key in _FIXED or is_hidden(key) or is_locked(variable.options, force):
        raise not_writable(variable.name)
    if key == "null":
        return
    if value is MISSING:
        value = scope.get(key)
    if option is None and not variable.options:
        scope.assign(key, value)
        return
    options = variable.options if option is None else option_names(option)
    if "Constant" in options and scope.has(key):
        message = (
            f"Existing variable {variable.name} cannot be made constant. "
            "Variables can be made constant only at creation time."
        )
        raise refusal(message, "VariableCannotBeMadeConstant", variable.name)
    rule = scope.rules.get(key) or Rule()
    scope[key] = Rule(rule.type, rule.validators).admit(key, value)
    scope.set_rule(key, Rule(rule.type, rule.validators, options))


def _should_set(call: Call, variable: VariableInfo, value: Any, action: str) -> bool:
    """Only a simple value is described, since the text of a large one would cost more than the assignment."""
    shown = to_str(value) if isinstance(value, str | int | float) else ""
    return call.should_process(f"Name: {variable.name} Value: {shown}", action)


def _change(call: Call, variable: VariableInfo, value: Any, option: Options, force: bool, pass_thru: bool) -> None:
    try:
        _store(variable, value, option, force)
    except PSError as error:
        return call.error(error)
    if pass_thru:
        call.emit(variable)
    return None


@cmdlet("Get-Variable")
def get_variable(
    call: Call,
    *,
    name: Annotated[list[str] | None, Param(position=0, pipeline=True, by_name=True)] = None,
    value_only: bool = False,
    include: list[str] | None = None,
    exclude: list[str] | None = None,
    scope: str | None = None,
) -> Iterator[Any]:
    """Gets variables, or their values."""
    for variable in _select(call, name or ["*"], scope, include, exclude):
        yield variable.value if value_only else variable


@cmdlet("Set-Variable", input=Param(name="Value", position=1), should_process=True, lacks="Visibility Append")
def set_variable(
    call: Call,
    *,
    name: Annotated[list[str], Param(position=0)],
    include: list[str] | None = None,
    exclude: list[str] | None = None,
    description: str = "",
    option: Options = None,
    force: bool = False,
    pass_thru: bool = False,
    scope: str = "Local",
) -> Sink:
    """Sets variables, making those that do not exist."""
    values: list[Any] = []

    def assign() -> None:
        value = value_of(values) if values else MISSING
        home, admits = scope_named(call.scope, scope), name_filter(include, exclude)
        for pattern in name:
            matching = _matches(call, pattern, scope) if has_wildcard(pattern) else ()
            for variable in matching or [_variable(call, home, pattern)]:
                if admits(variable.name) and _should_set(call, variable, value, "Set variable"):
                    _change(call, variable, value, option, force, pass_thru)

    return Sink(values.append, assign)


@cmdlet("New-Variable", should_process=True, lacks="Visibility")
def new_variable(
    call: Call,
    *,
    name: Annotated[str, Param(position=0, by_name=True)],
    value: Annotated[Any, Param(position=1, pipeline=True, by_name=True)] = None,
    description: str = "",
    option: Options = None,
    force: bool = False,
    pass_thru: bool = False,
    scope: str = "Local",
) -> None:
    """Makes a variable, which may be read-only, constant or private."""
    variable = _variable(call, scope_named(call.scope, scope), name)
    if _exists(variable) and not force:
        call.error(already_exists(f"A variable with name '{name}' already exists.", "VariableAlreadyExists", name))
    elif _should_set(call, variable, value, "New variable"):
        if not is_locked(variable.options, force):
            variable.scope.remove(variable.key)
        variable.name = name[-len(variable.key) :]
        call.session.job.keep_spellings({variable.key: variable.name})
        _change(call, variable, value, option, force, pass_thru)


@cmdlet("Remove-Variable", should_process=True)
def remove_variable(
    call: Call,
    *,
    name: Names,
    include: list[str] | None = None,
    exclude: list[str] | None = None,
    force: bool = False,
    scope: str = "Local",
) -> None:
    """Deletes variables."""
    for variable in _select(call, name, scope, include, exclude):
        if not call.should_process(f"Name: {variable.name}", "Remove variable"):
            continue
        if variable.key in _FIXED or is_locked(variable.options, force):
            message = (
                f"Cannot remove variable {variable.name} because it is constant or read-only. "
                "If the variable is read-only, try the operation again specifying the Force option."
            )
            call.error(refusal(message, "VariableNotRemovable", variable.name))
        else:
            variable.scope.remove(variable.key)


@cmdlet("Clear-Variable", should_process=True)
def clear_variable(
    call: Call,
    *,
    name: Names,
    include: list[str] | None = None,
    exclude: list[str] | None = None,
    force: bool = False,
    pass_thru: bool = False,
    scope: str | None = None,
) -> None:
    """Sets variables to null."""
    names_scope = scope is not None or any(":" in each for each in name)
    for variable in _select(call, name, scope, include, exclude):
        # An automatic variable is worked out on each read, and null stored under its name would hide it for good.
        if variable.scope.has(variable.key) and call.should_process(f"Name: {variable.name}", "Clear variable"):
            # With no scope named, a caller's variable is only hidden, as it is by an assignment.
            is_own = names_scope or variable.options
            _change(call, variable if is_own else VariableInfo(call.scope, variable.name), None, None, force, pass_thru)
