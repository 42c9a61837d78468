"""Uri, which escapes and tidies an address as .NET does."""

from __future__ import annotations

import re
from functools import cached_property
from typing import Annotated, Any, NamedTuple
from urllib.parse import quote

from interpreter.conversion import to_str
from interpreter.dotnet.core import STRING
from interpreter.dotnet.text.faults import at_most, out_of_range, required, try_into
from interpreter.dotnet.types import NetType, define_type
from interpreter.errors import PSError, net_error
from interpreter.values.arrays import Array
from interpreter.values.base import MISSING, Frozen
from interpreter.values.enums import EnumValue, define_enum
from interpreter.values.objects import Reference
from interpreter.values.scalars import Char

URI_KIND = define_enum("System.UriKind", "RelativeOrAbsolute Absolute Relative")
URI_PARTIAL = define_enum("System.UriPartial", "Scheme Authority Path Query")
HOST_NAME_TYPE = define_enum("System.UriHostNameType", "Unknown Basic Dns IPv4 IPv6")
Kind = Annotated[EnumValue, URI_KIND]

DEFAULT_PORTS = {"ftp": 21, "http": 80, "https": 443, "ldap": 389, "mailto": 25, "net.tcp": 808, "ws": 80, "wss": 443}
RESERVED = ":/?#[]@!$&'()*+,;="

_NEED_HOST = DEFAULT_PORTS.keys() - {"mailto"}
_SYNTAX = re.compile(r"(?:([A-Za-z][-+.A-Za-z0-9]*):)?(?://([^/?#]*))?([^?#]*)(\?[^#]*)?(#.*)?", re.S)
_AUTHORITY = re.compile(r"(?:([^@\\]*)@)?(\[[^\]]*\]|[^:]*)(?::(.*))?", re.S)
_HOST_NAME = re.compile(r"\w[-\w]*(?:\.[-\w]+)*\.?")
_ESCAPES = re.compile(r"(?:%[0-9A-Fa-f]{2})+")
_DRIVE = re.compile(r"/?[A-Za-z]:[/\\]")


def invalid_uri(reason: str) -> PSError:
    return net_error("System.UriFormatException", f"Invalid URI: {reason}")


def escape(text: str, safe: str = "") -> str:
    return quote(text, safe, errors="replace")


def unescape(text: str, keep: str = "") -> str:
    """Bytes that are not UTF-8 stay as they were written, and so do the characters in `keep`."""

    def decode(run: re.Match[str]) -> str:
        pieces, position = [], 0
        for character in bytes.fromhex(run[0].replace("%", "")).decode(errors="surrogateescape"):
            end = position + 3 * len(character.encode(errors="surrogateescape"))
            stays = character in keep or "\udc80" <= character <= "\udcff"
            pieces.append(run[0][position:end] if stays else character)
            position = end
        return "".join(pieces)

    return _ESCAPES.sub(decode, text) if "%" in text else text


_STAY_ESCAPED = "".join(chr(code) for code in range(128) if escape(chr(code)) != chr(code))


def canonical(text: str, safe: str = RESERVED) -> str:
    """With what must be escaped escaped once, and what need not be unescaped."""
    return escape(unescape(re.sub(r"%(?![0-9A-Fa-f]{2})", "%25", text), _STAY_ESCAPED), safe + "%")


def _without_dots(path: str) -> str:
    kept: list[str] = []
    segments = path.split("/")[1:]
    for segment in segments:
        if segment == "..":
            del kept[-1:]
        elif segment != ".":
            kept.append(segment)
    return "/" + "/".join([*kept, ""] if segments and segments[-1] in (".", "..") else kept)


def host_kind(host: str) -> str:
    """A member of UriHostNameType."""
    if ":" in host:
        from interpreter.dotnet.net.addresses import read_address

        return "IPv6" if read_address(host) else "Unknown"
    if re.fullmatch(r"(?:(?:25[0-5]|2[0-4][0-9]|1?[0-9]?[0-9])(?:\.(?!$)|$)){4}", host):
        return "IPv4"
    return "Dns" if _HOST_NAME.fullmatch(host) else "Unknown"


class Parts(NamedTuple):
    """Of an absolute address, escaped."""

    scheme: str
    start: str
    """What follows the scheme: `://`, or only the colon."""
    user: str = ""
    host: str = ""
    port: int = -1
    path: str = ""
    query: str = ""
    fragment: str = ""

    @property
    def authority(self) -> str:
        return self.host if self.port == DEFAULT_PORTS.get(self.scheme, -1) else f"{self.host}:{self.port}"

    def pieces(self) -> list[str]:
        """In the order of UriPartial, and then the fragment."""
        user = f"{self.user}@" if self.user else ""
        return [self.scheme + self.start, user + self.authority, self.path, self.query, self.fragment]


def _read_authority(scheme: str, authority: str) -> tuple[str, str, int]:
    found = _AUTHORITY.fullmatch(authority)
    assert found is not None
    user, host, port = found.groups("")
    if (host or scheme in _NEED_HOST) and host_kind(host) == "Unknown":
        raise invalid_uri("The hostname could not be parsed.")
    if port and not (re.fullmatch("[0-9]{1,5}", port) and int(port) < 2**16):
        raise invalid_uri("Invalid port specified.")
    if host.startswith("["):
        from interpreter.dotnet.net.addresses import parse_address

        host = f"[{parse_address(host).to_string()}]"
    return canonical(user), host.lower(), int(port) if port else DEFAULT_PORTS.get(scheme, -1)


def _as_file_address(path: str) -> str:
    path = escape(path.replace("\\", "/"), "/:[]@!$&'()*+,;=")
    return f"file:{path}" if path.startswith("//") else f"file:///{path.lstrip('/')}"


def _parse(text: str, rooted_is_file: bool) -> Parts | None:
    """None for a relative address."""
    text = text.strip(" \t\r\n")
    if rooted_is_file if text.startswith("/") else text.startswith("\\\\") or _DRIVE.match(text):
        text = _as_file_address(text)
    found = _SYNTAX.fullmatch(text)
    assert found is not None
    scheme, authority, path, query, fragment = found.groups("")
    scheme = scheme.lower()
    if len(scheme) == 1:
        raise invalid_uri("A Dos path must be rooted, for example, 'c:\\\\'.")
    if not scheme or (found[2] is None and scheme in _NEED_HOST):
        return None
    query, fragment = canonical(query), canonical(fragment)
    if scheme == "mailto":
        return Parts(scheme, ":", *_read_authority(scheme, path), "", query, fragment)
    if found[2] is None:
        return Parts(scheme, ":", path=canonical(path), query=query, fragment=fragment)
    if scheme == "file" and _DRIVE.match(authority + "/"):
        authority, path = "", f"/{authority}{path}"
    path = _without_dots(canonical(path.replace("\\", "/")))
    return Parts(scheme, "://", *_read_authority(scheme, authority), path, query, fragment)


class Uri(Frozen):
    saved = ("original", "is_absolute")
    may_gain_members = True

    def __init__(self, text: str, kind: str = "RelativeOrAbsolute") -> None:
        """`kind` is a member of UriKind."""
        parts = _parse(text, rooted_is_file=kind == "Absolute")
        if parts is None and kind == "Absolute":
            raise invalid_uri("The format of the URI could not be determined." if text else "The URI is empty.")
        self.original = text
        self.is_absolute = parts is not None

    @cached_property
    def parts(self) -> Parts:
        parts = _parse(self.original, rooted_is_file=True) if self.is_absolute else None
        if parts is None:
            raise net_error("System.InvalidOperationException", "This operation is not supported for a relative URI.")
        return parts

    @property
    def absolute_uri(self) -> str:
        return "".join(self.parts.pieces())

    def identity(self) -> Any:
        return self.parts._replace(user="", fragment="") if self.is_absolute else self.original

    def to_string(self) -> str:
        """For people to read. A request takes `absolute_uri`."""
        if not self.is_absolute:
            return self.original
        *head, query, fragment = self.parts.pieces()
        return unescape("".join(head), RESERVED + "%\\") + unescape(query + fragment, RESERVED + "%")

    def resolve(self, relative: str) -> Uri:
        if not relative or Uri(relative).is_absolute:
            return Uri(relative) if relative else self
        start, authority, path, query, _ = self.parts.pieces()
        if relative.startswith("//"):
            return Uri(start + relative[2:])
        if relative[0] == "#":
            path += query
        elif relative[0] != "?":
            path = "" if relative[0] in "/\\" else path[: path.rfind("/") + 1]
        return Uri(Uri(start + authority + path + relative.replace("\\", "/", relative[:1] == "\\")).absolute_uri)


URI = define_type("System.Uri", Uri)


def _path(parts: Parts) -> str:
    return parts.path[1:] if parts.scheme == "file" and _DRIVE.match(parts.path) else parts.path


def _local_path(parts: Parts) -> str:
    path = unescape(_path(parts))
    if parts.scheme != "file" or not (parts.host or _DRIVE.match(path)):
        return path
    return (f"//{parts.host}{path}" if parts.host else path).replace("/", "\\")


def _idn_host(parts: Parts) -> str:
    try:
        return parts.host.strip("[]").encode("idna").decode()
    except UnicodeError:
        return parts.host


def _host_type(parts: Parts) -> EnumValue:
    return HOST_NAME_TYPE[host_kind(parts.host) if parts.host or parts.start == ":" else "Basic"]


def _is_loopback(parts: Parts) -> bool:
    if host_kind(parts.host) == "IPv4":
        return parts.host.startswith("127.")
    return parts.host in ("localhost", "[::1]") or (parts.scheme == "file" and not parts.host)


_OF_PARTS: dict[str, Any] = {
    "AbsolutePath": _path,
    "AbsoluteUri": lambda parts: "".join(parts.pieces()),
    "LocalPath": _local_path,
    "Authority": lambda parts: parts.authority,
    "HostNameType": _host_type,
    "IsDefaultPort": lambda parts: parts.authority == parts.host,
    "IsFile": lambda parts: parts.scheme == "file",
    "IsLoopback": _is_loopback,
    "PathAndQuery": lambda parts: _path(parts) + parts.query,
    "Segments": lambda parts: Array.of(STRING, re.findall(r"[^/]*/|[^/]+", parts.path)),
    "IsUnc": lambda parts: parts.scheme == "file" and bool(parts.host),
    "Host": lambda parts: parts.host,
    "Port": lambda parts: parts.port,
    "Query": lambda parts: parts.query,
    "Fragment": lambda parts: parts.fragment,
    "Scheme": lambda parts: parts.scheme,
    "OriginalString": None,
    "DnsSafeHost": lambda parts: parts.host.strip("[]"),
    "IdnHost": _idn_host,
    "IsAbsoluteUri": None,
    "UserEscaped": None,
    "UserInfo": lambda parts: parts.user,
}
for _name, _get in _OF_PARTS.items():
    # PowerShell shows a property that throws as null.
    URI.prop(_name)(lambda uri, get=_get: get(uri.parts) if uri.is_absolute else None)
URI.prop("OriginalString")(lambda uri: uri.original)
URI.prop("IsAbsoluteUri")(lambda uri: uri.is_absolute)
URI.prop("UserEscaped")(lambda uri: False)
URI.constant("SchemeDelimiter", "://")
for _name in ("File", "Ftp", "Ftps", "Http", "Https", "Mailto", "Nntp", "Sftp", "Ssh", "Telnet", "Ws", "Wss"):
    URI.constant(f"UriScheme{_name}", _name.lower())
URI.lacks("GetComponents Compare UriSchemeGopher UriSchemeNews UriSchemeNetTcp UriSchemeNetPipe")


@URI.conversion
def from_text(_: NetType, value: Any) -> Any:
    return Uri(str(value)) if isinstance(value, str) else MISSING


@URI.constructor
def new(_: NetType, text: str, kind: Kind | None = None) -> Uri:
    uri = Uri(text, "Absolute" if kind is None else kind.name)
    if uri.is_absolute and kind == URI_KIND["Relative"]:
        message = "A relative URI cannot be created because the 'uriString' parameter represents an absolute URI."
        raise net_error("System.UriFormatException", message)
    return uri


@URI.constructor
def new_unescaped(_: NetType, text: str, obsolete: bool) -> Uri:
    """.NET ignores the flag. PowerShell picks this for two strings too, so the first must be a Uri to combine them."""
    return Uri(text, "Absolute")


@URI.constructor
def combined(_: NetType, base: Uri, relative: Any) -> Uri:
    if not required(base, "baseUri").is_absolute:
        raise out_of_range("Specified argument was out of the range of valid values.", "baseUri")
    return base.resolve(relative.original if isinstance(relative, Uri) else to_str(relative))


@URI.method("TryCreate", static=True)
def try_new(text: str, kind: Kind, result: Reference) -> bool:
    return try_into(result, lambda: new(URI, text, kind))


@URI.method("TryCreate", static=True)
def try_combined(base: Uri, relative: Any, result: Reference) -> bool:
    return try_into(result, lambda: combined(URI, base, relative))


@URI.method("IsWellFormedUriString", static=True)
def is_well_formed(text: str, kind: Kind) -> bool:
    made = Reference()
    if re.search(r"[\x00-\x20\"<>\\^`{|}]|%(?![0-9A-Fa-f]{2})", text) or not try_new(text, kind, made):
        return False
    return not made.get().is_absolute or text.lower().startswith(f"{made.get().parts.scheme}:")


@URI.method("IsWellFormedOriginalString")
def was_well_formed(uri: Uri) -> bool:
    return is_well_formed(uri.original, URI_KIND["Absolute" if uri.is_absolute else "Relative"])


@URI.method("HexEscape", static=True)
def hex_escape(character: Char) -> str:
    return f"%{at_most(ord(character), 255, 'character'):02X}"


@URI.method("EscapeDataString", static=True)
def escape_data(text: str) -> str:
    return escape(text)


@URI.method("EscapeUriString", static=True)
def escape_uri(text: str) -> str:
    return escape(text, RESERVED)


@URI.method("UnescapeDataString", static=True)
def unescape_data(text: str) -> str:
    return unescape(text)


@URI.method("CheckHostName", static=True)
def check_host_name(host: str) -> EnumValue:
    return HOST_NAME_TYPE[host_kind(host)]


@URI.method("GetLeftPart")
def left_part(uri: Uri, last: Annotated[EnumValue, URI_PARTIAL]) -> str:
    return "".join(uri.parts.pieces()[: last.number + 1])


@URI.method("IsBaseOf")
def is_base_of(uri: Uri, other: Uri) -> bool:
    return uri.resolve(required(other, "uri").original).absolute_uri.startswith(uri.resolve("./").absolute_uri)


@URI.method("MakeRelativeUri")
def make_relative(uri: Uri, other: Uri) -> Uri:
    source, target = uri.parts, required(other, "uri").parts
    if (source.scheme, source.authority) != (target.scheme, target.authority):
        return other
    folders, segments = source.path.split("/")[:-1], target.path.split("/")
    while folders and len(segments) > 1 and folders[0] == segments[0]:
        del folders[0], segments[0]
    path = "" if source.path == target.path else "../" * len(folders) + "/".join(segments) or "./"
    return Uri(path + target.query + target.fragment)
