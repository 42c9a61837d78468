"""UriBuilder."""

from __future__ import annotations

import re
from collections.abc import Callable

from interpreter.dotnet.net.uris import RESERVED, Uri, canonical
from interpreter.dotnet.text.faults import bad_argument, out_of_range, required
from interpreter.dotnet.types import NetType, define_type
from interpreter.values.base import Tracked


class UriBuilder(Tracked):
    saved = ("texts", "port")

    def __init__(self) -> None:
        self.texts = dict.fromkeys(_TIDYING, "") | {"Scheme": "http", "Host": "localhost", "Path": "/"}
        self.port = -1

    def put(self, **texts: str) -> UriBuilder:
        self.texts.update({name: _TIDYING[name](text) for name, text in texts.items()})
        return self

    def to_string(self) -> str:
        scheme, user, password, host, path, query, fragment = self.texts.values()
        start = scheme and scheme + (":" if scheme in ("mailto", "urn") else "://")
        account = user and user + (password and f":{password}") + "@"
        port = "" if self.port == -1 else f":{self.port}"
        return f"{start}{account}{host}{port}{path if path[0] == '/' else '/' + path}{query}{fragment}"


def _marked(mark: str) -> Callable[[str], str]:
    return lambda text: text and mark + text.removeprefix(mark)


def _scheme(text: str) -> str:
    scheme = text.partition(":")[0].lower()
    if text and not re.fullmatch("[a-z][-+.a-z0-9]*", scheme):
        raise bad_argument("Invalid URI: The URI scheme is not valid.", "value")
    return scheme


_TIDYING: dict[str, Callable[[str], str]] = {
    "Scheme": _scheme,
    "UserName": str,
    "Password": str,
    "Host": lambda text: f"[{text}]" if ":" in text and text[0] != "[" else text,
    "Path": lambda text: canonical(text.replace("\\", "/"), RESERVED.replace("?#", "")) or "/",
    "Query": _marked("?"),
    "Fragment": _marked("#"),
}
URI_BUILDER = define_type("System.UriBuilder", UriBuilder)


def _declare_text(name: str) -> None:
    URI_BUILDER.prop(name)(lambda builder: builder.texts[name])

    @URI_BUILDER.setter(name)
    def set_text(builder: UriBuilder, text: str) -> None:
        builder.put(**{name: text})


for _name in _TIDYING:
    _declare_text(_name)
    if _name == "Host":
        URI_BUILDER.prop("Port")(lambda builder: builder.port)
URI_BUILDER.prop("Uri")(lambda builder: Uri(builder.to_string(), "Absolute"))


@URI_BUILDER.setter("Port")
def set_port(builder: UriBuilder, port: int) -> None:
    if not -1 <= port < 2**16:
        raise out_of_range("A port is a number from 0 to 65535, or -1 for the default.", "value")
    builder.port = port


URI_BUILDER.constructor(lambda _: UriBuilder())


@URI_BUILDER.constructor
def from_uri(_: NetType, uri: Uri) -> UriBuilder:
    parts = required(uri, "uri").parts
    user, _colon, password = parts.user.partition(":")
    builder = from_parts(URI_BUILDER, parts.scheme, parts.host, parts.port, parts.path)
    return builder.put(UserName=user, Password=password, Query=parts.query, Fragment=parts.fragment)


@URI_BUILDER.constructor
def from_text(_: NetType, text: str) -> UriBuilder:
    uri = Uri(text)
    return from_uri(URI_BUILDER, uri if uri.is_absolute else Uri(f"http://{text}"))


@URI_BUILDER.constructor
def from_parts(_: NetType, scheme: str, host: str, port: int = -1, path: str = "", extra: str = "") -> UriBuilder:
    if extra[:1] not in "?#":
        raise bad_argument("Extra portion of URI not valid. It must begin with '?' or '#'.", "extraValue")
    query, mark, fragment = extra.partition("#")
    builder = UriBuilder().put(Scheme=scheme, Host=host, Path=path, Query=query, Fragment=mark + fragment)
    set_port(builder, port)
    return builder
