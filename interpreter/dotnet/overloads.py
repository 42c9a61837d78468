"""Choosing an overload and converting its arguments, from the annotations of the Python functions.

| Annotation | Parameter |
|---|---|
| `Any` | Object: anything, as it is |
| `str`, `int`, `float`, `bool`, `Decimal`, `Int64`, `Char`, a class given to `define_type` | That type |
| `Annotated[EnumValue, DAY_OF_WEEK]`, `Annotated[Any, IENUMERABLE]` | The type named |
| `list[X]`, `Array`; `bytes` | X[], any array of one dimension; Byte[], handed over as bytes |
| `X \\| None` | The same as X. Null reaches a function only where X is a class; a string gets it only as NullString |
| `Reference` | An `out` or a `ref` parameter, which takes only a `[ref]` |
| `*rest: X` | `params X[]` |

A function annotated `-> None` is a void method. All others return script values.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from decimal import Decimal
from types import NoneType, UnionType
from typing import Annotated, Any, NamedTuple, Union, get_args, get_origin

from interpreter.conversion import conversion_cost, converter, to_str
from interpreter.conversion.costs import is_assignable
from interpreter.conversion.numbers import NUMBER_TYPES
from interpreter.dotnet import core
from interpreter.dotnet.types import TYPES_BY_CLASS, Method, NetType, type_of
from interpreter.errors import AUTOMATION, PSError, net_error, unsupported
from interpreter.values.arrays import Array
from interpreter.values.base import NOTHING, Frozen, Value
from interpreter.values.objects import Reference
from interpreter.values.scalars import Char, Int64, NullString

_VARARGS = 0x04  # inspect.CO_VARARGS, without the cost of importing inspect
_MOST_REMEMBERED = 256
_REFUSALS = ("System.RankException", "System.ArgumentNullException")
"""Such an argument converts, and it is the method that cannot take it. So no other overload is tried."""
_WIDENINGS: dict[tuple[type, NetType], Callable[[Any], Any]] = {
    (int, core.DOUBLE): float,
    (int, core.DECIMAL): Decimal,
    (int, core.INT64): Int64,
    (Char, core.STRING): str,
}


class Slot(NamedTuple):
    """One parameter."""

    type: NetType
    convert: Callable[[Any], Any]


def slot_for(net_type: NetType) -> Slot:
    return Slot(net_type, converter(net_type))


def annotations_of(function: Callable[..., Any]) -> dict[str, Any]:
    """Evaluated, in a third of the time of `get_type_hints`."""
    return {
        name: eval(written, function.__globals__) if isinstance(written, str) else written
        for name, written in function.__annotations__.items()
    }


def read_annotation(annotation: Any) -> Slot:
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin is Annotated:
        named = [note for note in arguments[1:] if isinstance(note, NetType)]
        return slot_for(named[0]) if named else read_annotation(arguments[0])
    if origin is UnionType or origin is Union:
        wanted = next(argument for argument in arguments if argument is not NoneType)
        return slot_for(core.STRING) if wanted is str else read_annotation(wanted)
    if annotation is str:
        return Slot(core.STRING, _text)
    if origin is list:
        return slot_for(read_annotation(arguments[0]).type.array())
    if annotation is bytes:
        to_array = converter(core.BYTE.array())
        return Slot(core.BYTE.array(), lambda value: bytes(_required(to_array(value))))
    if annotation is Array:
        return Slot(core.ARRAY, _vector)
    if annotation is Reference:
        return Slot(core.REFERENCE, _reference)
    special: dict[Any, NetType] = {Any: core.OBJECT, object: core.OBJECT, NetType: core.TYPE}
    return slot_for(special.get(annotation) or TYPES_BY_CLASS.get(annotation) or annotation.net_type)


def _text(value: Any) -> str:
    if type(value) is NullString:
        raise unsupported("[NullString]::Value as this method's argument")
    return to_str(value)


def _vector(value: Any) -> Any:
    array = value if type(value) is Array else converter(core.ARRAY)(value)
    if array is not None and array.net_type.rank > 1:
        raise net_error("System.RankException", "Only single dimension arrays are supported here.")
    return array


def _required(value: Any) -> Any:
    if value is None:
        raise net_error("System.ArgumentNullException", "Value cannot be null.")
    return value


def _reference(value: Any) -> Reference:
    """A cast would wrap any value, and what the method puts there would be lost."""
    if type(value) is not Reference:
        message = f"The argument should be a {core.REFERENCE}. Use [ref]."
        raise net_error(f"{AUTOMATION}.MethodException", message, "NonRefArgumentToRefParameterMsg")
    return value


class Overload(NamedTuple):
    """A function that has an `overload` attribute describes itself; the methods of script classes do."""

    function: Callable[..., Any]
    slots: tuple[Slot, ...]
    required: int
    rest: Slot | None
    void: bool

    @classmethod
    def read(cls, function: Callable[..., Any], receiver: bool) -> Overload:
        described: Overload | None = getattr(function, "overload", None)
        if described is not None:
            return described
        code, hints = function.__code__, annotations_of(function)
        names = code.co_varnames[receiver : code.co_argcount]
        slots = tuple(read_annotation(hints.get(name, Any)) for name in names)
        rest = None
        if code.co_flags & _VARARGS:
            rest = read_annotation(hints.get(code.co_varnames[code.co_argcount + code.co_kwonlyargcount], Any))
        return cls(
            function, slots, len(slots) - len(function.__defaults__ or ()), rest, hints.get("return", Any) is None
        )

    def slots_for(self, count: int) -> Sequence[Slot] | None:
        extra = count - len(self.slots)
        if count < self.required or (extra > 0 and self.rest is None):
            return None
        return (*self.slots, *[self.rest] * extra) if self.rest and extra > 0 else self.slots[:count]

    def spreads(self, arguments: Sequence[Any]) -> bool:
        """Whether the last argument is an array that stands for the whole `params` list."""
        return bool(self.rest) and len(arguments) == len(self.slots) + 1 and isinstance(arguments[-1], Array)


def has_one_type(kind: type) -> bool:
    if issubclass(kind, Frozen):
        return "net_type" in vars(kind) and "net_type" not in (kind.saved or ())
    return kind is NoneType or kind in TYPES_BY_CLASS


def _types_of(arguments: Sequence[Any]) -> tuple[Any, ...]:
    kinds: list[Any] = []
    for argument in arguments:
        kinds += type(argument), getattr(argument, "net_type", None)
    return tuple(kinds)


class Choice(NamedTuple):
    """The best overload for arguments of certain types."""

    function: Callable[..., Any]
    conversions: tuple[tuple[int, Callable[[Any], Any]], ...]
    """Each argument to convert, counted from the end, with its converter."""
    void: bool
    by_class: bool
    """Whether the arguments' Python classes settle it. Arrays, tables and enums have one class for many types."""


def _converter_for(argument: Any, slot: Slot) -> Callable[[Any], Any] | None:
    """What the slot's converter comes to for arguments of this one's type. None if they go in as they are."""
    if isinstance(argument, Value) and slot.convert is converter(slot.type):
        return None if is_assignable(argument.net_type, slot.type) else slot.convert
    return _WIDENINGS.get((type(argument), slot.type), slot.convert)


def _is_a_toss_up(types: Sequence[NetType | None], best: Overload, second: Overload) -> bool:
    """Whether the two differ only in the type of number that a Boolean would become."""
    choices = zip(types, best.slots, second.slots, strict=False)
    apart = [(given, {one.type, other.type}) for given, one, other in choices if one.type is not other.type]
    return bool(apart) and all(given is core.BOOLEAN and wanted.issubset(NUMBER_TYPES) for given, wanted in apart)


def _as_called(name: str) -> str:
    return "new" if name == ".ctor" else name


def ambiguous_call(name: str, count: int, remedy: str = "Cast each argument to the type that is meant.") -> PSError:
    message = f'Multiple ambiguous overloads found for "{_as_called(name)}" and the argument count: "{count}". {remedy}'
    return net_error(f"{AUTOMATION}.MethodException", message, "MethodCountCouldNotFindBest")


class Overloads:
    def __init__(self, method: Method) -> None:
        self.name = method.name
        self.all = [Overload.read(function, method.receiver) for function in method.functions]
        self._ranked: dict[tuple[NetType | None, ...], list[Overload]] = {}
        self._by_class: dict[tuple[type, ...], Choice] = {}
        self._by_type: dict[tuple[Any, ...], Choice] = {}

    def taking(self, *classes: type) -> Callable[..., Any] | None:
        """The function whose parameters have just these classes."""
        return next((each.function for each in self.all if tuple(s.type.python for s in each.slots) == classes), None)

    def settled(self, arguments: Sequence[Any]) -> Choice | None:
        """What was chosen before for arguments of these types. It holds unless one of them fails to convert."""
        return self._by_class.get((*map(type, arguments),)) or self._by_type.get(_types_of(arguments))

    def call(self, receiver: tuple[Any, ...], arguments: Sequence[Any]) -> Any:
        """Call as a script does: `receiver` is empty for a static method. A void method gives NOTHING."""
        given = [*receiver, *arguments]
        if known := self.settled(arguments):
            function, conversions, void, _ = known
            try:
                for place, convert in conversions:
                    given[place] = convert(given[place])
            except PSError:
                known = None
        if known is None:
            overload, converted = self.choose(arguments)
            function, void, given = overload.function, overload.void, [*receiver, *converted]
        try:
            result = function(*given)
        except PSError as error:
            raise self.failure(function, error, len(arguments)) from None
        return NOTHING if void else result

    def choose(self, arguments: Sequence[Any]) -> tuple[Overload, Sequence[Any]]:
        """The overload that fits best among those to which the arguments convert, and the converted arguments."""
        types = tuple(None if argument is None else type_of(argument) for argument in arguments)
        ranked = self._ranked.get(types)
        if ranked is None:
            ranked = self._ranked[types] = self._rank(types, arguments)
        failure = None
        for overload in ranked:
            given = [*arguments[:-1], *arguments[-1]] if overload.spreads(arguments) else arguments
            slots = overload.slots_for(len(given)) or ()
            try:
                converted = [slot.convert(value) for slot, value in zip(slots, given, strict=True)]
            except PSError as error:
                if error.record.exception.net_type.name in _REFUSALS:
                    raise self.failure(overload.function, error, len(arguments)) from None
                failure = failure or error
                continue
            if overload is ranked[0] and given is arguments and tuple(map(type, arguments)) not in self._by_class:
                self._remember(overload, slots, arguments)
            return overload, converted
        raise self._no_overload(len(arguments), failure)

    def _remember(self, overload: Overload, slots: Sequence[Slot], arguments: Sequence[Any]) -> None:
        classes, count = tuple(map(type, arguments)), len(arguments)
        conversions = [
            (place, slot)
            for place, slot in enumerate(slots, -count)
            if slot.type is not core.OBJECT and slot.type.python is not classes[place]
        ]
        by_class = all(map(has_one_type, classes))
        by_class |= not conversions and sum(other.slots_for(count) is not None for other in self.all) == 1
        needed = ((place, way) for place, slot in conversions if (way := _converter_for(arguments[place], slot)))
        choice = Choice(overload.function, tuple(needed), overload.void, by_class)
        if by_class:
            self._by_class[classes] = choice
        elif len(self._by_type) < _MOST_REMEMBERED:
            self._by_type[_types_of(arguments)] = choice

    def _rank(self, types: tuple[NetType | None, ...], arguments: Sequence[Any]) -> list[Overload]:
        costs = []
        for order, overload in enumerate(self.all):
            slots = overload.slots_for(len(types))
            if slots is not None:
                wanted = [slot.type for slot in slots]
                if overload.spreads(arguments) or types[len(overload.slots) :] == (None,):
                    wanted[-1] = wanted[-1].array()
                # A leading null shuns a string, whatever follows: Replace($null, 'x') replaces characters.
                shunned = types[:1] == (None,) and wanted[0] is core.STRING
                costs.append((shunned, sum(map(conversion_cost, types, wanted)), overload.rest is not None, order))
        ranked = [self.all[order] for *_, order in sorted(costs)]
        if len(ranked) > 1 and hasattr(ranked[0].function, "overload") and _is_a_toss_up(types, *ranked[:2]):
            raise ambiguous_call(self.name, len(types))
        return ranked

    def _no_overload(self, count: int, failure: PSError | None) -> PSError:
        name = _as_called(self.name)
        if failure is None:
            message = f'Cannot find an overload for "{name}" and the argument count: "{count}".'
            return net_error(f"{AUTOMATION}.MethodException", message, "MethodCountCouldNotFindBest")
        if failure.fatal or failure.record.exception.net_type.short_name == "MethodException":
            return failure
        cause = failure.cause
        message = f'Cannot convert an argument for "{name}": "{cause.message}"'
        return net_error(
            f"{AUTOMATION}.MethodException", message, "MethodArgumentConversionInvalidCastArgument", inner=cause
        )

    def failure(self, function: Callable[..., Any], error: PSError, count: int) -> PSError:
        """What the script sees of an error in a method. Those of its own classes pass as they are."""
        cause = error.record.exception
        if hasattr(function, "overload"):
            return error
        if error.is_never_wrapped or cause.net_type.short_name == "MethodException":
            return error
        message = f'Exception calling "{self.name}" with "{count}" argument(s): "{cause.message}"'
        return net_error(f"{AUTOMATION}.MethodInvocationException", message, cause.net_type.short_name, inner=cause)
