"""WildcardPattern."""

from __future__ import annotations

from typing import Annotated

from interpreter.dotnet.types import NetType, define_type
from interpreter.errors import AUTOMATION
from interpreter.patterns.wildcard import escape, has_wildcard, unescape, wildcard
from interpreter.values.base import Frozen
from interpreter.values.enums import EnumValue, define_enum

WILDCARD_OPTIONS = define_enum(
    f"{AUTOMATION}.WildcardOptions", {"None": 0, "Compiled": 1, "IgnoreCase": 2, "CultureInvariant": 4}, flags=True
)
Options = Annotated[EnumValue, WILDCARD_OPTIONS]

_NO_OPTIONS = WILDCARD_OPTIONS["None"]


class WildcardPattern(Frozen):
    saved = ("source", "case_sensitive")

    def __init__(self, source: str, options: EnumValue) -> None:
        self.source = source
        self.case_sensitive = not options.number & WILDCARD_OPTIONS["IgnoreCase"].number

    def test(self, text: str) -> bool:
        return wildcard(self.source, self.case_sensitive)(text)


WILDCARD_PATTERN = define_type(f"{AUTOMATION}.WildcardPattern", WildcardPattern)
WILDCARD_PATTERN.method("IsMatch")(WildcardPattern.test)
WILDCARD_PATTERN.method("Escape", static=True)(escape)
WILDCARD_PATTERN.method("Unescape", static=True)(unescape)
WILDCARD_PATTERN.method("ContainsWildcardCharacters", static=True)(has_wildcard)


@WILDCARD_PATTERN.method("Get", static=True)
def get(source: str, options: Options) -> WildcardPattern:
    return WildcardPattern(source, options)


@WILDCARD_PATTERN.constructor
def new(_: NetType, source: str, options: Options = _NO_OPTIONS) -> WildcardPattern:
    return WildcardPattern(source, options)
