"""How good a conversion is, which is what chooses among a method's overloads."""

from __future__ import annotations

from functools import lru_cache

from interpreter.conversion.numbers import INTEGER_TYPES, LIMITS, NUMBER_TYPES
from interpreter.dotnet import core
from interpreter.dotnet.types import NetType
from interpreter.values.enums import EnumType

# The kinds of conversion, best first. The gaps leave room to order the targets within a kind.
(
    _SAME,
    _TO_CHARACTERS,
    _ASSIGNABLE,
    _WIDENED,
    _TEXT_AND_NUMBER,
    _NARROWED,
    _NULL_TO_CLASS,
    _NULL_TO_STRUCT,
    _BY_LANGUAGE,
    _PARSED,
    _TO_TEXT,
    _BY_ELEMENT,
    _UNLIKELY,
) = range(0, 1300, 100)
_WRAPPED_IN_ARRAY = 50

_REALS = (core.DECIMAL, core.SINGLE, core.DOUBLE)
WIDENING: dict[NetType, tuple[NetType, ...]] = {core.SINGLE: (core.DOUBLE,)} | {
    source: (
        *(wider for wider in INTEGER_TYPES if limits[0] in LIMITS[wider] and limits[-1] in LIMITS[wider]),
        *_REALS,
    )
    for source, limits in LIMITS.items()
}
"""The numeric types that hold every value of each, narrowest first."""
_WIDEST_FIRST = (core.DOUBLE, core.SINGLE, core.DECIMAL, core.BIG_INTEGER, *reversed(INTEGER_TYPES))
_FOR_NULL = (core.BOOLEAN, core.CHAR, *_WIDEST_FIRST, core.STRING)
"""What null becomes where no class takes it, best first. A string counts as no class, since null turns into ''."""


is_assignable = lru_cache(maxsize=4096)(NetType.is_a)


@lru_cache(maxsize=4096)
def conversion_cost(source: NetType | None, target: NetType) -> int:
    """0 for the same type. `source` is None for null."""
    if source is target:
        return _SAME
    if target.definition is core.NULLABLE:
        return _NULL_TO_CLASS if source is None else conversion_cost(source, target.arguments[0]) + 1
    width = _WIDEST_FIRST.index(target) + 1 if target in NUMBER_TYPES else 0
    if source is None:
        if target.is_value_type or target is core.STRING:
            return _NULL_TO_STRUCT + (_FOR_NULL.index(target) if target in _FOR_NULL else len(_FOR_NULL))
        return _NULL_TO_CLASS + (target is not core.OBJECT)
    if target is core.PSOBJECT or source.is_a(target):
        return _ASSIGNABLE + _distance(source, target)
    if target.element is not None:
        return _array_cost(source, target.element)
    if target in WIDENING.get(source, ()):
        return _WIDENED + WIDENING[source].index(target)
    if source in NUMBER_TYPES and (width or target is core.CHAR or target is core.STRING):
        if width:
            return _NARROWED + width
        return _TEXT_AND_NUMBER + (target is core.STRING) if source in LIMITS or target is core.STRING else _UNLIKELY
    if width and (source is core.STRING or source is core.CHAR):
        return _TEXT_AND_NUMBER + width
    return _other_cost(source, target, width)


def _distance(source: NetType, target: NetType) -> int:
    if target is core.OBJECT or target is core.PSOBJECT:
        return 40
    return 20 if target.is_interface else sum(ancestor.is_a(target) for ancestor in source.ancestry())


def _array_cost(source: NetType, element: NetType) -> int:
    if source is core.STRING and element is core.CHAR:
        return _TO_CHARACTERS
    if source is not core.STRING and source.is_a(core.IENUMERABLE):
        return _BY_ELEMENT + conversion_cost(source.element or core.OBJECT, element) // 20
    return conversion_cost(source, element) + _WRAPPED_IN_ARRAY


def _other_cost(source: NetType, target: NetType, width: int) -> int:
    if target is core.STRING:
        return _TO_TEXT
    if target is core.BOOLEAN:
        return _BY_LANGUAGE + 20
    if width and (source is core.BOOLEAN or isinstance(source, EnumType)):
        return _BY_LANGUAGE + (0 if target is core.INT32 else width)
    if isinstance(target, EnumType) and (source is core.STRING or source in LIMITS):
        return _BY_LANGUAGE
    if source is core.STRING and target.is_value_type:
        return _PARSED
    return _TO_TEXT - 1 if source is core.STRING else _UNLIKELY
