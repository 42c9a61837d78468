"""Boolean and SwitchParameter."""

from __future__ import annotations

from typing import Any

from interpreter.dotnet.core import BOOLEAN, SWITCH
from interpreter.dotnet.numbers.arguments import bad_format, require_same_type
from interpreter.dotnet.numbers.convertible import declare_convertible, in_any_culture
from interpreter.dotnet.types import NetType
from interpreter.values.objects import Reference
from interpreter.values.scalars import OFF, ON, Switch

_WORDS = {"true": True, "false": False}

declare_convertible(BOOLEAN)
BOOLEAN.constant("TrueString", "True")
BOOLEAN.constant("FalseString", "False")
BOOLEAN.constructor(lambda _: False)
BOOLEAN.method("ToString")(in_any_culture)


@BOOLEAN.method("Parse", static=True)
def parse_boolean(text: str) -> bool:
    if text.strip().lower() not in _WORDS:
        raise bad_format(f"String '{text}' was not recognized as a valid Boolean.")
    return _WORDS[text.strip().lower()]


@BOOLEAN.method("TryParse", static=True)
def try_parse(text: str, result: Reference) -> bool:
    word = text.strip().lower()
    result.set(word == "true")
    return word in _WORDS


@BOOLEAN.method("CompareTo")
def compare_to(value: bool, other: Any) -> int:
    if other is None:
        return 1
    require_same_type(value, other)
    return value - int(other)


SWITCH.constant("Present", ON)


@SWITCH.constructor
def new_switch(_: NetType, present: bool = False) -> Switch:
    return ON if present else OFF


@SWITCH.prop("IsPresent")
@SWITCH.method("ToBool")
def is_present(switch: Switch) -> bool:
    return switch.present
