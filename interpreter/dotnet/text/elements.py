"""StringInfo and Rune, which count text in larger pieces than UTF-16 units."""

from __future__ import annotations

from typing import Any

from interpreter.dotnet.core import VALUE_TYPE
from interpreter.dotnet.text.faults import at_most, out_of_range
from interpreter.dotnet.types import NetType, define_type
from interpreter.utf16 import length
from interpreter.values.base import Frozen


def _elements(text: str) -> list[str]:
    """What a reader sees as one character each."""
    import regex

    return regex.findall(r"\X", text)


class StringInfo(Frozen):
    saved = ("text",)

    def __init__(self, text: str) -> None:
        self.text = text


STRING_INFO = define_type("System.Globalization.StringInfo", StringInfo)
STRING_INFO.prop("String")(lambda info: info.text)
STRING_INFO.prop("LengthInTextElements")(lambda info: len(_elements(info.text)))


@STRING_INFO.constructor
def new_info(_: NetType, text: str = "") -> StringInfo:
    return StringInfo(text)


@STRING_INFO.method("SubstringByTextElements")
def substring(info: StringInfo, start: int, count: int | None = None) -> str:
    elements = _elements(info.text)
    rest = elements[at_most(start, len(elements) - 1, "startingTextElement") :]
    return "".join(rest if count is None else rest[: at_most(count, len(rest), "lengthInTextElements")])


@STRING_INFO.method("GetTextElementEnumerator", static=True)
def enumerate_elements(text: str) -> Any:
    from interpreter.dotnet.collections.enumerators import ListEnumerator

    return ListEnumerator(_elements(text))


class Rune(Frozen):
    saved = ("character",)

    def __init__(self, character: str) -> None:
        self.character = "\ufffd" if "\ud800" <= character <= "\udfff" else character

    def to_string(self) -> str:
        return self.character


RUNE = define_type("System.Text.Rune", Rune, base=VALUE_TYPE)
RUNE.prop("IsAscii")(lambda rune: rune.character.isascii())
RUNE.prop("IsBmp")(lambda rune: rune.character <= "\uffff")
RUNE.prop("Plane")(lambda rune: ord(rune.character) >> 16)
RUNE.prop("Utf16SequenceLength")(lambda rune: length(rune.character))
RUNE.prop("Utf8SequenceLength")(lambda rune: len(rune.character.encode()))
RUNE.prop("Value")(lambda rune: ord(rune.character))
RUNE.lacks("ReplacementChar")


@RUNE.constructor
def new_rune(_: NetType, value: int) -> Rune:
    if not 0 <= value <= 0x10FFFF or 0xD800 <= value <= 0xDFFF:
        raise out_of_range("Specified argument was out of the range of valid values.", "value")
    return Rune(chr(value))
