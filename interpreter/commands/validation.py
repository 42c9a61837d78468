"""The Validate attributes of parameters and variables."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from interpreter import ambient
from interpreter.conversion import convert, to_bool, to_int, to_number, to_str
from interpreter.dotnet.names import require_type
from interpreter.dotnet.types import NetType, type_of
from interpreter.errors import AUTOMATION, NetException, PSError, net_error
from interpreter.members import call_method, call_static, construct, set_member, type_names
from interpreter.operators.comparison import compare
from interpreter.values.arrays import Array
from interpreter.values.base import Tracked, each
from interpreter.values.tables import Hashtable

_NULL = "The argument is null. Provide a valid value for the argument, and then try running the command again."
_NULL_IN_COLLECTION = (
    "The argument is null, empty, or an element of the argument collection contains a null value. "
    "Supply a collection that does not contain any null values and then try the command again."
)


class Validator(Tracked, tag="validator"):
    """An attribute with its arguments. It never changes."""

    saved = ("name", "arguments", "options")

    def __init__(self, name: str, arguments: Sequence[Any] = (), options: dict[str, Any] | None = None) -> None:
        self.name = name
        self.arguments = list(arguments)
        self.options = options or {}

    @property
    def transforms(self) -> bool:
        return self.name == "own transformation"

    def transform(self, value: Any) -> Any:
        """The value to convert and to check in place of the one given."""
        if not self.transforms:
            return value
        return call_method(self._own_attribute(), "Transform", (_context(), value))

    def _own_attribute(self) -> Any:
        """Made for each use, since a signature outlives its job."""
        attribute = construct(self.arguments[0], self.arguments[1:])
        for name, setting in self.options.items():
            set_member(attribute, name, setting)
        return attribute

    def complaint(self, value: Any) -> NetException | None:
        """Why the value is refused, or None if it is not."""
        try:
            text = self._check(value)
        except PSError as error:
            return error.record.exception
        return net_error(f"{AUTOMATION}.ValidationMetadataException", text).record.exception if text else None

    def _check(self, value: Any) -> str:
        if (check := _WHOLE.get(self.name)) is not None:
            return check(self, value)
        if self.name not in _EACH:
            if self.name == "own check":
                call_method(self._own_attribute(), "Validate", (value, _context()))
            for item in each(value) if self.name == "own check of each" else ():
                call_method(self._own_attribute(), "ValidateElement", (item,))
            return ""
        if value is None:
            return _NULL_IN_COLLECTION
        for item in (value,) if type(value) is int else each(value):
            if item is None:
                return _NULL
            if text := _EACH[self.name](self, item):
                own = self.options.get("errormessage")
                return _fill(own, item, ",".join(map(to_str, self.arguments))) if own else text
        return ""


def _context() -> Any:
    return ambient.session().scope["executioncontext"]


def _fill(pattern: str, *arguments: Any) -> str:
    from interpreter.operators.text import op_f

    return op_f(pattern, Array(arguments))


def _not_null(rule: Validator, value: Any) -> str:
    if value is None:
        return _NULL
    if any(item is None for item in each(value)):
        return (
            "The argument has a null value, or an element of the argument collection contains a null value. "
            "Provide a collection that does not contain any null values, and then try the command again."
        )
    return ""


def _not_empty(rule: Validator, value: Any) -> str:
    strip = str.strip if rule.name.endswith("whitespace") else str
    if type(value) is str and strip(value):
        return ""
    if value is None or (isinstance(value, str) and not value and strip is str):
        return (
            "The argument is null or empty. "
            "Provide an argument that is not null or empty, and then try the command again."
        )
    if isinstance(value, Hashtable):
        return "" if len(value) else _NULL_IN_COLLECTION
    items = list(each(value))
    if items and not any(item is None or (isinstance(item, str) and not strip(item)) for item in items):
        return ""
    if isinstance(value, str):
        return (
            "The argument is null, empty, or consists of only white-space characters. "
            "Provide an argument that contains non white-space characters, and then try the command again."
        )
    return _NULL_IN_COLLECTION


def _count(rule: Validator, value: Any) -> str:
    low, high = map(to_int, rule.arguments)
    count = 0 if value is None else len(list(each(value)))
    if low <= count <= high:
        return ""
    if low == high:
        return f"The parameter requires exactly {low} value(s) - {count} value(s) were provided."
    return (
        f"The parameter requires at least {low} value(s) and no more than {high} value(s) - "
        f"{count} value(s) were provided."
    )


def _type_name(rule: Validator, value: Any) -> str:
    wanted = to_str(rule.arguments[0])
    if value is None or wanted.lower() in map(str.lower, type_names(value)):
        return ""
    return f"The PSTypeNames of the argument do not match the PSTypeName required by the parameter: {wanted}."


def _set(rule: Validator, item: Any) -> str:
    values = rule.arguments
    if type(item) is str and item in values:
        return ""
    if len(values) == 1 and isinstance(values[0], NetType):
        values = list(each(call_method(construct(values[0]), "GetValidValues")))
    fold = str.lower if to_bool(rule.options.get("ignorecase", True)) else str
    allowed = list(map(to_str, values))
    if fold(to_str(item)) in map(fold, allowed):
        return ""
    return (
        f'The argument "{to_str(item)}" does not belong to the set "{",".join(allowed)}" specified by the ValidateSet '
        "attribute. Supply an argument that is in the set and then try the command again."
    )


_SIGNS = {
    "positive": ((1,), "greater than"),
    "nonnegative": ((0, 1), "greater than or equal to"),
    "negative": ((-1,), "less than"),
    "nonpositive": ((-1, 0), "less than or equal to"),
}


def _range(rule: Validator, item: Any) -> str:
    if len(rule.arguments) == 1:
        signs, relation = _SIGNS[to_str(rule.arguments[0]).lower()]
        if compare(to_number(item), 0) in signs:
            return ""
        return f'The argument "{to_str(item)}" cannot be validated because its value is not {relation} zero.'
    low, high = rule.arguments
    if type(item) is type(low) is type(high) is int and low <= item <= high:
        return ""
    value = convert(item, type_of(low)) if isinstance(item, str) else item
    for bound, wrong, word, side in ((low, -1, "less", "minimum"), (high, 1, "greater", "maximum")):
        if compare(value, bound) * wrong > 0:
            other = "greater" if wrong < 0 else "less"
            return (
                f"The {to_str(item)} argument is {word} than the {side} allowed range of {to_str(bound)}. Supply an "
                f"argument that is {other} than or equal to {to_str(bound)} and then try the command again."
            )
    return ""


def _length(rule: Validator, item: Any) -> str:
    low, high = map(to_int, rule.arguments)
    size = len(to_str(item))
    if size < low:
        return (
            f"The character length ({size}) of the argument is too short. Specify an argument with a length that is "
            f'greater than or equal to "{low}", and then try the command again.'
        )
    if size > high:
        return (
            f"The character length of the {size} argument is too long. Shorten the character length of the argument "
            f'so it is fewer than or equal to "{high}" characters, and then try the command again.'
        )
    return ""


def _pattern(rule: Validator, item: Any) -> str:
    pattern = to_str(rule.arguments[0])
    options = convert(rule.options.get("options", "IgnoreCase"), require_type("Text.RegularExpressions.RegexOptions"))
    if call_static(require_type("regex"), "IsMatch", (to_str(item), pattern, options)):
        return ""
    return (
        f'The argument "{to_str(item)}" does not match the "{pattern}" pattern. '
        f'Supply an argument that matches "{pattern}" and try the command again.'
    )


def _script(rule: Validator, item: Any) -> str:
    block, session = rule.arguments[0], ambient.session()
    if block.module is not (module := session.scope.realm.module):  # A signature serves every caller and import.
        block = type(block)(block.code, module)
    with session.ending_at_errors():
        if to_bool(block.evaluate(item=item)):
            return ""
    return (
        f'The "{block.text}" validation script for the argument with value "{to_str(item)}" did not return a result '
        "of True. Determine why the validation script failed, and then try the command again."
    )


Check = Callable[[Validator, Any], str]
_WHOLE: dict[str, Check] = {
    "validatenotnull": _not_null,
    "validatenotnullorempty": _not_empty,
    "validatenotnullorwhitespace": _not_empty,
    "validatecount": _count,
    "pstypename": _type_name,
}
_EACH: dict[str, Check] = {
    "validateset": _set,
    "validaterange": _range,
    "validatelength": _length,
    "validatepattern": _pattern,
    "validatescript": _script,
}
VALIDATORS = frozenset((*_WHOLE, *_EACH))
