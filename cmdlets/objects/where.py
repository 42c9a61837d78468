"""Where-Object."""

from __future__ import annotations

from collections.abc import Callable
from typing import Annotated, Any

from cmdlets.objects.common import INPUT, argument_error, one_member
from interpreter.commands.declaring import Call, Param, Sink, cmdlet
from interpreter.conversion import to_bool
from interpreter.errors import PSError
from interpreter.members import find_property
from interpreter.scriptblock import ScriptBlock
from interpreter.values.base import MISSING
from interpreter.values.objects import PSObject

_TESTS = ("like", "match", "contains", "in")
_COMPARISONS = ("eq", "ne", "gt", "lt", "ge", "le", *_TESTS, *(f"not{name}" for name in _TESTS))
_OPERATORS = frozenset({*_COMPARISONS, *(f"c{name}" for name in _COMPARISONS), "is", "isnot", "not"})


def _operator(name: str, alias: str = "") -> Param:
    return Param(name=name, aliases=alias, sets="Comparison")


@cmdlet("Where-Object", input=INPUT, default_set="Comparison")
def where_object(
    call: Call,
    *,
    filter_script: Annotated[
        ScriptBlock | None, Param(position=0, mandatory=True, sets="ScriptBlockSet", aliases="Sequence")
    ] = None,
    property: Annotated[str, Param(position=0, mandatory=True, sets="Comparison")] = "",
    value: Annotated[Any, Param(position=1, sets="Comparison")] = None,
    eq: Annotated[bool, _operator("EQ", "IEQ")] = False,
    ceq: Annotated[bool, _operator("CEQ")] = False,
    ne: Annotated[bool, _operator("NE", "INE")] = False,
    cne: Annotated[bool, _operator("CNE")] = False,
    gt: Annotated[bool, _operator("GT", "IGT")] = False,
    cgt: Annotated[bool, _operator("CGT")] = False,
    lt: Annotated[bool, _operator("LT", "ILT")] = False,
    clt: Annotated[bool, _operator("CLT")] = False,
    ge: Annotated[bool, _operator("GE", "IGE")] = False,
    cge: Annotated[bool, _operator("CGE")] = False,
    le: Annotated[bool, _operator("LE", "ILE")] = False,
    cle: Annotated[bool, _operator("CLE")] = False,
    like: Annotated[bool, _operator("Like", "ILike")] = False,
    clike: Annotated[bool, _operator("CLike")] = False,
    not_like: Annotated[bool, _operator("NotLike", "INotLike")] = False,
    cnot_like: Annotated[bool, _operator("CNotLike")] = False,
    match: Annotated[bool, _operator("Match", "IMatch")] = False,
    cmatch: Annotated[bool, _operator("CMatch")] = False,
    not_match: Annotated[bool, _operator("NotMatch", "INotMatch")] = False,
    cnot_match: Annotated[bool, _operator("CNotMatch")] = False,
    contains: Annotated[bool, _operator("Contains", "IContains")] = False,
    ccontains: Annotated[bool, _operator("CContains")] = False,
    not_contains: Annotated[bool, _operator("NotContains", "INotContains")] = False,
    cnot_contains: Annotated[bool, _operator("CNotContains")] = False,
    in_: Annotated[bool, _operator("In", "IIn")] = False,
    cin: Annotated[bool, _operator("CIn")] = False,
    not_in: Annotated[bool, _operator("NotIn", "INotIn")] = False,
    cnot_in: Annotated[bool, _operator("CNotIn")] = False,
    is_: Annotated[bool, _operator("Is")] = False,
    is_not: Annotated[bool, _operator("IsNot")] = False,
    not_: Annotated[bool, _operator("Not")] = False,
) -> Sink:
    """Passes on the objects for which a script block, or a comparison of one property, is true."""
    if filter_script is not None:
        test = filter_script.function(call.session, call.block_scope)
    else:
        test = _comparison(call, property, value)
    emit = call.emit

    def process(item: Any) -> None:
        result = test(item)
        if result is True or (result is not False and to_bool(result)):
            emit(item)

    return Sink(process)


def _comparison(call: Call, name: str, value: Any) -> Callable[[Any], Any]:
    operate, key = _chosen_operator(call), name.lower()
    is_pattern = any(mark in name for mark in "*?[")

    def test(item: Any) -> Any:
        try:
            if type(item) is PSObject and key in item.values:
                return operate(item.values[key], value)
            found = find_property(item, name)
            if found is MISSING and is_pattern and item is not None:
                found = find_property(item, one_member(item, name, "AmbiguousPropertyName"))
            if found is MISSING and call.scope.strict_version() >= 2:
                message = f'The input name "{name}" cannot be resolved to a property.'
                raise argument_error(message, "PropertyNotFound", item)
            return operate(None if found is MISSING else found, value)
        except PSError as error:
            call.error(error)
            return False

    return test


def _chosen_operator(call: Call) -> Callable[[Any, Any], Any]:
    chosen = [key for key, given in call.bound.items() if key in _OPERATORS and given]
    if len(chosen) > 1:
        raise argument_error("Only one comparison can be made. Use a script block for more.", "AmbiguousParameterSet")
    if not chosen and "value" in call.bound:
        message = "An operator is required to compare the two specified values, as in: Where-Object Name -eq Idle"
        raise argument_error(message, "OperatorNotSpecified")
    if not chosen:
        return lambda found, _: found
    if chosen[0] == "not":
        return lambda found, _: not to_bool(found)
    if "value" not in call.bound:
        message = "The specified operator requires both the -Property and -Value parameters."
        raise argument_error(message, "ValueNotSpecifiedForWhereObject")
    return _operator_function(call, chosen[0])


def _operator_function(call: Call, name: str) -> Callable[[Any, Any], Any]:
    from interpreter.operators import comparison

    if name.startswith("is"):
        # A type literal among a command's arguments is only text.
        is_a = getattr(comparison, f"op_{name}")
        return lambda found, wanted: is_a(found, wanted[1:-1] if str(wanted).startswith("[") else wanted)
    if not name.endswith(("like", "match")):
        return getattr(comparison, f"op_{name}")  # type: ignore[no-any-return]
    from interpreter.operators import text

    operate, scope = getattr(text, f"op_{name}"), call.block_scope
    return operate if name.endswith("like") else lambda found, pattern: operate(found, pattern, scope)
