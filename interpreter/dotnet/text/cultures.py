"""CultureInfo, for the two cultures that smaflow has: English (United States) and the invariant one."""

from __future__ import annotations

import re
from typing import Any

from interpreter.conversion import to_str
from interpreter.dotnet.numbers.cultures import culture_of
from interpreter.dotnet.text.faults import required
from interpreter.dotnet.types import NetType, define_interface, define_type
from interpreter.errors import unsupported
from interpreter.formatting.views import Column, TableView, add_views
from interpreter.utf16 import lower, upper
from interpreter.values.base import MISSING, Frozen
from interpreter.values.scalars import Char

FORMAT_PROVIDER = define_interface("System.IFormatProvider")

_FACTS = {
    "LCID": (1033, 9, 127),
    "KeyboardLayoutId": (1033, 9, 127),
    **dict.fromkeys(("Name", "IetfLanguageTag"), ("en-US", "en", "")),
    **dict.fromkeys(
        ("DisplayName", "NativeName", "EnglishName"),
        ("English (United States)", "English", "Invariant Language (Invariant Country)"),
    ),
    "TwoLetterISOLanguageName": ("en", "en", "iv"),
    "ThreeLetterISOLanguageName": ("eng", "eng", "ivl"),
    "ThreeLetterWindowsLanguageName": ("ENU", "ENU", "IVL"),
    "IsNeutralCulture": (False, True, False),
    "IsReadOnly": (True, True, True),
}
_NAMES = ("en-US", "en", "")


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
CURRENT, INVARIANT = Culture("en-US"), Culture("")


@CULTURE.method("GetCultureInfo", "CreateSpecificCulture", "GetCultureInfoByIetfLanguageTag", static=True)
def find_culture(wanted: Any) -> Culture:
    """By its name or its number."""
    for name, number in zip(_NAMES, _FACTS["LCID"], strict=True):
        if wanted == number or to_str(wanted).lower() == name.lower():
            return Culture(name)
    raise unsupported(f"the culture '{to_str(wanted)}'", "Use en-US or the invariant culture, with an explicit format.")


def is_invariant(provider: Any) -> bool:
    """Of an IFormatProvider argument. Null is the current culture."""
    if provider is None:
        return False
    return not (provider if isinstance(provider, CultureData) else find_culture(provider)).culture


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
CULTURE.prop("Parent")(lambda culture: Culture("en" if culture == CURRENT else ""))
for _name, _values in _FACTS.items():
    CULTURE.prop(_name)(lambda culture, values=_values: values[_NAMES.index(culture.culture)])
CULTURE.prop("TextInfo")(lambda culture: TextInfo(culture.culture))
CULTURE.prop("NumberFormat")(lambda culture: NumberFormat(culture.culture))
CULTURE.prop("DateTimeFormat")(_date_format)
CULTURE.prop("Calendar")(_calendar)
CULTURE.lacks(
    "CompareInfo CultureTypes OptionalCalendars UseUserOverride Clone GetCultures "
    "DefaultThreadCurrentCulture DefaultThreadCurrentUICulture"
)
add_views(CULTURE, TableView(Column("LCID", width=16), Column("Name", width=16), "DisplayName"))

for _name, _fact in {"ANSICodePage": 1252, "OEMCodePage": 437, "MacCodePage": 10000, "EBCDICCodePage": 37}.items():
    TEXT_INFO.prop(_name)(lambda _, fact=_fact: fact)
TEXT_INFO.prop("LCID")(lambda info: _FACTS["LCID"][_NAMES.index(info.culture)])
TEXT_INFO.prop("CultureName")(lambda info: info.culture)
TEXT_INFO.prop("IsReadOnly")(lambda _: True)
TEXT_INFO.prop("ListSeparator")(lambda _: ",")
TEXT_INFO.prop("IsRightToLeft")(lambda _: False)


@TEXT_INFO.method("ToUpper")
def to_upper(_: TextInfo, text: Any) -> str:
    return Char(upper(text)) if type(text) is Char else upper(to_str(text))


@TEXT_INFO.method("ToLower")
def to_lower(_: TextInfo, text: Any) -> str:
    return Char(lower(text)) if type(text) is Char else lower(to_str(text))


@TEXT_INFO.method("ToTitleCase")
def to_title_case(_: TextInfo, text: str) -> str:
    """A word that is all capitals is taken for an acronym, and stays."""
    words = r"[^\W\d_](?:[^\W_]|['\u0300-\u036f])*"
    return re.sub(words, lambda word: word[0] if word[0].isupper() else upper(word[0][0]) + lower(word[0][1:]), text)


NUMBER_FORMAT.constant("InvariantInfo", NumberFormat(""))
NUMBER_FORMAT.constant("CurrentInfo", NumberFormat("en-US"))
NUMBER_FORMAT.constructor(lambda _: NumberFormat(""))
for _name in ("Currency", "Number", "Percent"):
    NUMBER_FORMAT.prop(f"{_name}DecimalSeparator")(lambda _: ".")
    NUMBER_FORMAT.prop(f"{_name}GroupSeparator")(lambda _: ",")
    NUMBER_FORMAT.lacks(f"{_name}GroupSizes {_name}NegativePattern")
for _name, _symbol in {"NegativeSign": "-", "PositiveSign": "+", "PercentSymbol": "%", "NaNSymbol": "NaN"}.items():
    NUMBER_FORMAT.prop(_name)(lambda _, symbol=_symbol: symbol)
NUMBER_FORMAT.prop("NumberDecimalDigits", "PercentDecimalDigits")(lambda info: culture_of(info).places)
NUMBER_FORMAT.prop("CurrencyDecimalDigits")(lambda _: 2)
NUMBER_FORMAT.prop("CurrencySymbol")(lambda info: culture_of(info).currency)
NUMBER_FORMAT.lacks(
    "IsReadOnly CurrencyPositivePattern PercentPositivePattern NegativeInfinitySymbol PositiveInfinitySymbol "
    "PerMilleSymbol NativeDigits DigitSubstitution"
)
