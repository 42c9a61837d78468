"""Composite format strings, `{index,width:format}`, as `-f` and String.Format read them."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

from interpreter.conversion import net_string
from interpreter.dotnet.core import OBJECT_ARRAY
from interpreter.dotnet.text.faults import bad_format
from interpreter.errors import PSError
from interpreter.lazy import deferred_pattern
from interpreter.utf16 import length, rejoin
from interpreter.values.arrays import Array

_TOKEN = deferred_pattern(r"([^{}]+)|\{\{|\}\}|\{([0-9]{1,7}) *(?:, *(-?[0-9]{1,7}) *)?(?::([^{}]*))?\}")
_SOUND_START = deferred_pattern(r"\{(?:[0-9]+ *(?:, *-?(?:[0-9]+ *)?)?(?::[^{}]*)?)?")


@lru_cache(maxsize=512)
def parse_composite(template: str) -> tuple[list[tuple[str, int, int, str, int, str]], str]:
    """Each item (the text before it, index, width, format, and `_for_integers`), and the text after the last."""
    items, text, position = [], "", 0
    while position < len(template):
        token = _TOKEN.match(template, position)
        if token is None:
            raise _malformed(template, position)
        if token[2]:
            items.append((text, int(token[2]), int(token[3] or 0), token[4] or "", *_for_integers(token[4] or "")))
            text = ""
        else:
            text += token[1] or token[0][0]
        position = token.end()
    return items, text


def _for_integers(pattern: str) -> tuple[int, str]:
    """The least digits and any hex letter for an Int32 that is not negative. No digits, if the format does more."""
    found = re.fullmatch("(?:[Dd]|([Xx]))([0-9]{0,2})|0{0,20}", pattern)
    if found is None:
        return 0, ""
    return max(1, len(pattern) if found[2] is None else int(found[2] or 0)), found[1] or ""


def _malformed(template: str, position: int) -> PSError:
    sound = _SOUND_START.match(template, position)
    offset = sound.end() if sound else position + 1
    if offset < len(template) and not sound:
        reason = "Unexpected closing brace without a corresponding opening brace."
    elif offset < len(template) and sound and ":" not in sound[0] and not sound[0].rstrip()[-1].isdigit():
        reason = "Expected an ASCII digit."
    else:
        reason = "Format item ends prematurely."
    return bad_format(f"Input string was not in a correct format. Failure to parse near offset {offset}. {reason}")


def format_values(argument: Any) -> Sequence[Any]:
    """What one argument stands for. Only an array of objects is opened: not an Int32[], nor a list."""
    is_objects = isinstance(argument, Array) and argument.net_type.is_a(OBJECT_ARRAY)
    return argument if is_objects else (argument,)


def format_composite(template: str, values: Sequence[Any], show: Callable[[Any, str], str] = net_string) -> str:
    items, tail = parse_composite(template)
    result, count = "", len(values)
    for before, index, width, pattern, digits, radix in items:
        if index >= count:
            raise bad_format(
                "Index (zero based) must be greater than or equal to zero and less than the size of the argument list."
            )
        value = values[index]
        if type(value) is str:
            text = value
        elif type(value) is int and digits and value >= 0:
            text = (format(value, radix) if radix else f"{value}").zfill(digits)
        else:
            text = show(value, pattern)
        if width:
            astral = 0 if text.isascii() else length(text) - len(text)
            text = text.rjust(width - astral) if width > 0 else text.ljust(-width - astral)
        result += before + text
    result += tail
    return result if result.isascii() else rejoin(result)
