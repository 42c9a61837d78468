"""Converting to a class or a struct, by whatever means the type offers."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from decimal import Decimal
from functools import lru_cache, partial
from typing import Any

from interpreter import members
from interpreter.conversion.costs import WIDENING, conversion_cost, is_assignable
from interpreter.conversion.failures import failed, invalid_cast, no_conversion
from interpreter.conversion.text import to_str
from interpreter.dotnet import core
from interpreter.dotnet.overloads import Overload
from interpreter.dotnet.types import Method, NetType, type_of
from interpreter.errors import PSError
from interpreter.values.base import MISSING
from interpreter.values.objects import PSObject
from interpreter.values.tables import Hashtable

# These types' Parse also takes a culture, which shows in the id of its error.
_PARSED_WITH_CULTURE = ("System.DateTime", "System.DateTimeOffset", "System.TimeSpan", "System.Guid")


def make(target: NetType, value: Any) -> Any:
    """A `target` from a value that is not one already."""
    if value is None:
        raise invalid_cast(f'Cannot convert null to type "{target}".', "nullToObjectInvalidCast")
    _ = target.static  # loads the family, which declares the hook and the constructors
    made = _by_hook(target, value)
    if made is not MISSING:
        return made
    if route := _best_route(target, type_of(value)):
        error_id, function, convert = route
        try:
            return function(convert(value))
        except PSError as error:
            raise failed(value, target, error_id, error) from None
    if (made := by_own_operator(value, target)) is not MISSING:
        return made
    if isinstance(value, Hashtable):
        if target is core.HASHTABLE:
            return Hashtable(value.items())
        return _by_properties(target, value, ((to_str(key), item) for key, item in value.items()))
    if type(value) is PSObject:
        names = members.property_names(value)
        return _by_properties(target, value, ((name, members.get_member(value, name)) for name in names))
    if isinstance(value, int | float | Decimal) and type(value) is not bool and _best_route(target, core.STRING):
        return make(target, to_str(value))
    raise no_conversion(value, target)


def by_own_operator(value: Any, target: NetType) -> Any:
    """What the op_Implicit or op_Explicit of the value's class gives for `target`, or MISSING."""
    for name in ("op_implicit", "op_explicit"):
        method = type_of(value).static.methods.get(name)
        for overload in _taking(method, type_of(value)) if method else ():
            if getattr(overload.function, "result_type", None) is target:
                return overload.function(value)
    return MISSING


def _by_hook(target: NetType, value: Any) -> Any:
    hook = target.converter or (target.definition or target).converter
    try:
        return hook(target, value) if hook else MISSING
    except PSError as error:
        if error.record.category == "InvalidArgument":
            raise  # The hook has worded it as a failed conversion.
        raise failed(value, target, _parse_error_id(target), error) from None


def _parse_error_id(target: NetType) -> str:
    if target.short_name == "Regex":
        return "InvalidCastFromStringToRegex"
    return "InvalidCastParseTargetInvocation" + "WithFormatProvider" * (target.name in _PARSED_WITH_CULTURE)


@lru_cache(maxsize=1024)
def _best_route(target: NetType, source: NetType) -> tuple[str, Callable[[Any], Any], Callable[[Any], Any]] | None:
    """The id of its error, its function, and what converts that one's argument."""
    for error_id, overload, receiver in _routes(target, source):
        return error_id, partial(overload.function, *receiver), (overload.slots_for(1) or ())[0].convert
    return None


def _routes(target: NetType, source: NetType) -> Iterator[tuple[str, Overload, tuple[Any, ...]]]:
    """The one-argument functions that turn a `source` into a `target`, best first."""
    statics = target.own_static.methods
    if source is core.STRING:
        for overload in _taking(statics.get("parse"), source):
            yield _parse_error_id(target), overload, ()
    # What a collection's constructor would make of a single value is a capacity or a comparer.
    if not (target.is_a(core.IENUMERABLE) and (source.is_value_type or source in (core.STRING, core.CUSTOM_OBJECT))):
        error_id = _parse_error_id(target) if target.short_name == "Regex" else "InvalidCastConstructorException"
        for overload in _taking(target.constructors, source):
            yield error_id, overload, (target,)
    for name in ("op_Implicit", "op_Explicit"):
        for overload in _taking(statics.get(name.lower()), source):
            yield f"InvalidCastException{name}", overload, ()


def _taking(method: Method | None, source: NetType) -> list[Overload]:
    """The overloads that take one `source` as it is, or widened."""
    overloads = method.overloads.all if method else []
    wider = WIDENING.get(core.UINT16 if source is core.CHAR else getattr(source, "underlying", source), ())
    costs = [
        (conversion_cost(source, slots[0].type), order)
        for order, overload in enumerate(overloads)
        if (slots := overload.slots_for(1)) and (source.is_a(slots[0].type) or slots[0].type in wider)
    ]
    return [overloads[order] for _, order in sorted(costs)]


def _by_properties(target: NetType, value: Any, pairs: Iterable[tuple[str, Any]]) -> Any:
    if not _can_start_blank(target):
        if target is core.HASHTABLE:
            raise failed(value, target, "InvalidCastConstructorException", no_conversion(value, target))
        raise no_conversion(value, target)
    properties = target.instance.properties
    made = members.construct(target)
    for name, item in pairs:
        if name.lower() not in properties and name.lower() not in target.lacking:
            settable = ", ".join(prop.name for prop in properties.values() if prop.setter)
            problem = f"The property '{name}' was not found for the '{target}' object. "
            raise _not_created(target, value, f"{problem}The settable properties are: {settable}.")
        try:
            members.set_member(made, name, item)
        except PSError as error:
            if error.fatal:
                raise
            exception = error.record.exception
            raise _not_created(target, value, (exception.inner or exception).message) from None
    return made


@lru_cache(maxsize=256)
def _can_start_blank(target: NetType) -> bool:
    has_default = any(overload.required == 0 for overload in target.constructors.overloads.all)
    return has_default and not is_assignable(target, core.IENUMERABLE)


def _not_created(target: NetType, value: Any, reason: str) -> PSError:
    if type(value) is PSObject:
        message = f'Cannot convert value "{to_str(value)}" to type "{target}". Error: "{reason}"'
        return invalid_cast(message, "InvalidCastConstructorException")
    return invalid_cast(f'Cannot create object of type "{target}". {reason}', "ObjectCreationError")
