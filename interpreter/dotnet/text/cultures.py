"""CultureInfo and its sides. The current culture is always en-US; others may be given to methods."""

from __future__ import annotations

import re
from typing import Any

from interpreter.conversion import to_str
from interpreter.cultures import CURRENT_NAME, INVARIANT_NAME, all_facts, facts_of
from interpreter.dotnet.core import FORMAT_PROVIDER
from interpreter.dotnet.text.faults import required
from interpreter.dotnet.types import NetType, define_type
from interpreter.errors import unsupported
from interpreter.formatting.views import Column, TableView, add_views
from interpreter.lazy import deferred_pattern
from interpreter.utf16 import lower, upper
from interpreter.values.base import MISSING, Frozen
from interpreter.values.scalars import Char

_SORTED_AS_ENGLISH = ("", "en", "de", "fr", "it", "nl", "pt")


class CultureData(Frozen):
    """A culture, or one side of it."""

    saved = ("culture",)

    def __init__(self, culture: str) -> None:
        self.culture = culture

    def get_dynamic(self, name: str) -> Any:
        """Whatever is given as a format provider is asked for its culture by this name."""
        return self.culture if name == "Name" else MISSING


class Culture(CultureData):
    def to_string(self) -> str:
        return self.culture


class TextInfo(CultureData):
    def to_string(self) -> str:
        return f"TextInfo - {self.culture}"


class NumberFormat(CultureData):
    pass


CULTURE = define_type("System.Globalization.CultureInfo", Culture, interfaces=(FORMAT_PROVIDER,))
TEXT_INFO = define_type("System.Globalization.TextInfo", TextInfo)
NUMBER_FORMAT = define_type("System.Globalization.NumberFormatInfo", NumberFormat, interfaces=(FORMAT_PROVIDER,))
CURRENT, INVARIANT = Culture(CURRENT_NAME), Culture(INVARIANT_NAME)


def declare_facts(net_type: NetType, side: str) -> None:
    for name in facts_of(CURRENT_NAME)[side]:
        net_type.prop(name)(lambda data, name=name: facts_of(data.culture)[side][name])
        if side != "Culture":
            net_type.setter(name)(_refuse_change)


def _refuse_change(data: CultureData, value: Any) -> None:
    raise unsupported(
        "changing a culture's symbols or patterns", "Pass a culture that has them, or an explicit format."
    )


@CULTURE.method("GetCultureInfo", "GetCultureInfoByIetfLanguageTag", static=True)
def find_culture(wanted: Any) -> Culture:
    """By its name or its number."""
    if isinstance(wanted, int):
        wanted = next((facts["Name"] for facts in all_facts() if facts["Culture"]["LCID"] == wanted), wanted)
    return Culture(facts_of(to_str(wanted))["Name"])


@CULTURE.method("CreateSpecificCulture", static=True)
def specific_culture(name: str) -> Culture:
    return Culture(facts_of(name)["Specific"])


def culture_name(provider: Any) -> str:
    """Of an IFormatProvider argument. Null is the current culture."""
    if provider is None:
        return CURRENT_NAME
    return (provider if isinstance(provider, CultureData) else find_culture(provider)).culture


def require_english_order(provider: Any) -> None:
    name = culture_name(provider)
    if name.partition("-")[0] not in _SORTED_AS_ENGLISH or name == "fr-CA":
        raise unsupported(f"comparing text as the culture '{name}' does", "Compare as en-US, or ordinally.")


@CULTURE.constructor
def new(_: NetType, wanted: Any, use_user_settings: bool = True) -> Culture:
    return find_culture(wanted)


def _date_format(culture: Culture) -> Any:
    from interpreter.dotnet.time.calendars import DateFormat

    return DateFormat(culture.culture)


def _calendar(_: Culture) -> Any:
    from interpreter.dotnet.time.calendars import Calendar

    return Calendar()


def keep_current(culture: Culture) -> None:
    if required(culture, "value") != CURRENT:
        raise unsupported("changing the current culture from en-US", "Pass the culture to ToString or Parse.")


CULTURE.constant("InvariantCulture", INVARIANT)
for _name in ("CurrentCulture", "CurrentUICulture", "InstalledUICulture"):
    CULTURE.constant(_name, CURRENT)
    CULTURE.setter(_name, static=True)(keep_current)
CULTURE.prop("Parent")(lambda culture: find_culture(facts_of(culture.culture)["Parent"]))
declare_facts(CULTURE, "Culture")
CULTURE.prop("TextInfo")(lambda culture: TextInfo(culture.culture))
CULTURE.prop("NumberFormat")(lambda culture: NumberFormat(culture.culture))
CULTURE.prop("DateTimeFormat")(_date_format)
CULTURE.prop("Calendar")(_calendar)
CULTURE.lacks(
    "CompareInfo CultureTypes OptionalCalendars UseUserOverride Clone GetCultures "
    "DefaultThreadCurrentCulture DefaultThreadCurrentUICulture"
)
add_views(CULTURE, TableView(Column("LCID", width=16), Column("Name", width=16), "DisplayName"))

declare_facts(TEXT_INFO, "Text")


@TEXT_INFO.method("ToUpper")
def to_upper(_: TextInfo, text: Any) -> str:
    return Char(upper(text)) if type(text) is Char else upper(to_str(text))


@TEXT_INFO.method("ToLower")
def to_lower(_: TextInfo, text: Any) -> str:
    return Char(lower(text)) if type(text) is Char else lower(to_str(text))


_WORD = deferred_pattern(r"[^\W\d_](?:[^\W_]|['\u0300-\u036f])*")
_PLAIN_WORDS = deferred_pattern("[-a-z ,.]*")


@TEXT_INFO.method("ToTitleCase")
def to_title_case(_: TextInfo, text: str) -> str:
    """A word that is all capitals is taken for an acronym, and stays."""
    if text.islower() and _PLAIN_WORDS.fullmatch(text):
        return text.title()
    return _WORD.sub(_in_title_case, text)


def _in_title_case(found: re.Match[str]) -> str:
    word = found[0]
    return word if word.isupper() else word.capitalize() if word.isascii() else upper(word[0]) + lower(word[1:])


NUMBER_FORMAT.constant("InvariantInfo", NumberFormat(INVARIANT_NAME))
NUMBER_FORMAT.constant("CurrentInfo", NumberFormat(CURRENT_NAME))
NUMBER_FORMAT.constructor(lambda _: NumberFormat(INVARIANT_NAME))
declare_facts(NUMBER_FORMAT, "Numbers")
for _name in ("Currency", "Number", "Percent"):
    NUMBER_FORMAT.lacks(f"{_name}GroupSizes {_name}NegativePattern")
NUMBER_FORMAT.lacks(
    "IsReadOnly CurrencyPositivePattern PercentPositivePattern NegativeInfinitySymbol "
    "PerMilleSymbol NativeDigits DigitSubstitution"
)
