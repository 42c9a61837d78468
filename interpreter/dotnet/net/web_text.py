"""Escaping text for addresses, pages and XML, and the name-value lists that query strings come to."""

from __future__ import annotations

import re
from typing import Any
from urllib.parse import quote_plus, unquote_plus

from interpreter.conversion import to_str
from interpreter.dotnet.core import ICOLLECTION, STRING
from interpreter.dotnet.net.uris import escape
from interpreter.dotnet.text.encodings import UTF8, Encoding
from interpreter.dotnet.text.faults import out_of_range
from interpreter.dotnet.types import NetType, define_type
from interpreter.values.arrays import Array
from interpreter.values.base import Tracked
from interpreter.values.scalars import Byte

WEB_UTILITY = define_type("System.Net.WebUtility")
HTTP_UTILITY = define_type("System.Web.HttpUtility")
SECURITY_ELEMENT = define_type("System.Security.SecurityElement")
SECURITY_ELEMENT.lacks("Attributes Children Tag Text")

_ATTRIBUTE = {"<": "&lt;", "&": "&amp;", '"': "&quot;", "'": "&#39;"}
_SPECIAL = re.compile("[<>&\"'\xa0-\xff\U00010000-\U0010ffff]")
_MARKUP = _ATTRIBUTE | {">": "&gt;"}
_JAVASCRIPT = {'"': '\\"', "\\": "\\\\", "\n": "\\n", "\r": "\\r", "\t": "\\t", "\b": "\\b", "\f": "\\f"}


def _lower_escapes(text: str) -> str:
    return re.sub("%[0-9A-F]{2}", lambda found: found[0].lower(), text)


@WEB_UTILITY.method("UrlEncode", static=True)
def url_encode(text: str) -> str:
    return _form_encode(UTF8.encode(text))


def _form_encode(data: bytes) -> str:
    return quote_plus(data, "!*()").replace("~", "%7E")


@HTTP_UTILITY.method("UrlEncode", static=True)
def url_encode_in_lower_case(text: str, encoding: Encoding = UTF8) -> str:
    return _lower_escapes(_form_encode((encoding or UTF8).encode(text)))


@HTTP_UTILITY.method("UrlEncode", static=True)
def url_encode_bytes(data: list[Byte] | None) -> str | None:
    return None if data is None else _lower_escapes(_form_encode(bytes(data)))


@HTTP_UTILITY.method("UrlPathEncode", static=True)
def url_path_encode(text: str) -> str:
    path, mark, query = text.partition("?")
    return re.sub("[^!-~]+", lambda found: escape(found[0]).lower(), path) + mark + query


@WEB_UTILITY.method("UrlDecode", static=True)
@HTTP_UTILITY.method("UrlDecode", static=True)
def url_decode(text: str, encoding: Encoding = UTF8) -> str:
    return unquote_plus(text, (encoding or UTF8).codec)


@WEB_UTILITY.method("HtmlEncode", static=True)
@HTTP_UTILITY.method("HtmlEncode", static=True)
def html_encode(text: str) -> str:
    return _SPECIAL.sub(lambda found: _MARKUP.get(found[0]) or f"&#{ord(found[0])};", text)


@HTTP_UTILITY.method("HtmlAttributeEncode", static=True)
def html_attribute_encode(text: str) -> str:
    return text.translate(str.maketrans(_ATTRIBUTE))


@SECURITY_ELEMENT.method("Escape", static=True)
def xml_escape(text: str) -> str:
    return text.translate(str.maketrans(_MARKUP | {"'": "&apos;"}))


@WEB_UTILITY.method("HtmlDecode", static=True)
@HTTP_UTILITY.method("HtmlDecode", static=True)
def html_decode(text: str) -> str:
    """The entities of HTML 4, and only with their semicolon: `html.unescape` would spoil `?a=1&copy=2`."""
    from html.entities import name2codepoint

    def character(found: re.Match[str]) -> str:
        decimal, hexadecimal, name = found.groups()
        code = (
            (39 if name == "apos" else name2codepoint.get(name, -1)) if name else int(decimal or f"0x{hexadecimal}", 0)
        )
        return chr(code) if 0 <= code < 0xD800 or 0xE000 <= code <= 0x10FFFF else found[0]

    return re.sub("&(?:#0*([0-9]{1,7})|#[xX]([0-9A-Fa-f]{1,8})|([A-Za-z0-9]{2,8}));", character, text)


@HTTP_UTILITY.method("JavaScriptStringEncode", static=True)
def javascript_encode(text: str, in_quotes: bool = False) -> str:
    special = "[\0-\x1f\"\\\\<>&'\x85\u2028\u2029]"
    encoded = re.sub(special, lambda found: _JAVASCRIPT.get(found[0]) or f"\\u{ord(found[0]):04x}", text)
    return f'"{encoded}"' if in_quotes else encoded


class NameValues(Tracked):
    saved = ("net_type", "entries")
    _listed: list[tuple[str, list[str]]] | None = None

    def __init__(self, net_type: NetType) -> None:
        self.net_type = net_type
        self.entries: dict[str, tuple[str, list[str]]] = {}
        """Each name and its values, by the name in lower case. A value that has no name is under the empty one."""

    def elements(self) -> Array:
        return Array.of(STRING, [name or None for name, _ in self.entries.values()])

    def values(self, key: Any) -> list[str]:
        """By name or by position."""
        if type(key) is not int:
            return self.entries.get(to_str(key).lower(), ("", []))[1]
        return self.entry_at(key)[1]

    def entry_at(self, index: int) -> tuple[str, list[str]]:
        if not 0 <= index < len(self.entries):
            raise out_of_range("Index was out of range.", "index")
        self._listed = self._listed or list(self.entries.values())
        return self._listed[index]

    def touch(self) -> None:
        self._listed = None
        super().touch()

    def to_string(self) -> str:
        if self.net_type is NAME_VALUES:
            return super().to_string()
        encode = url_encode_in_lower_case
        pairs = ((name, value) for name, values in self.entries.values() for value in values)
        return "&".join((name and f"{encode(name)}=") + encode(value) for name, value in pairs)


NAME_VALUES = define_type("System.Collections.Specialized.NameValueCollection", NameValues, interfaces=(ICOLLECTION,))
QUERY = define_type("System.Web.HttpUtility+HttpQSCollection", base=NAME_VALUES)
NAME_VALUES.constructor(lambda net_type: NameValues(net_type))
NAME_VALUES.prop("AllKeys", "Keys")(NameValues.elements)
NAME_VALUES.prop("Count")(lambda pairs: len(pairs.entries))
NAME_VALUES.method("HasKeys")(lambda pairs: any(pairs.entries))
NAME_VALUES.method("get_Item", "Get")(lambda pairs, key: ",".join(found) if (found := pairs.values(key)) else None)
NAME_VALUES.method("GetValues")(lambda pairs, key: Array.of(STRING, found) if (found := pairs.values(key)) else None)


@NAME_VALUES.method("Add")
def add(pairs: NameValues, name: str, value: str) -> None:
    pairs.entries.setdefault(name.lower(), (name, []))[1].append(value)
    pairs.touch()


@NAME_VALUES.method("set_Item", "Set")
def put(pairs: NameValues, name: str, value: str) -> None:
    pairs.values(name).clear()
    add(pairs, name, value)


@NAME_VALUES.method("Remove")
def remove(pairs: NameValues, name: str) -> None:
    pairs.entries.pop(name.lower(), None)
    pairs.touch()


@NAME_VALUES.method("Clear")
def clear(pairs: NameValues) -> None:
    pairs.entries.clear()
    pairs.touch()


@NAME_VALUES.method("GetKey")
def key_at(pairs: NameValues, index: int) -> Any:
    return pairs.entry_at(index)[0] or None


@HTTP_UTILITY.method("ParseQueryString", static=True)
def parse_query(query: str, encoding: Encoding = UTF8) -> NameValues:
    pairs = NameValues(QUERY)
    for field in query.removeprefix("?").split("&") if query.removeprefix("?") else ():
        name, value = field.split("=", 1) if "=" in field else ("", field)
        add(pairs, url_decode(name, encoding), url_decode(value, encoding))
    return pairs
