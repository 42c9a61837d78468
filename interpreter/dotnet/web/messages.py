"""An HTTP response as scripts see it. It has the members of both HttpResponseMessage and HttpWebResponse."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import Any

from grammar.decoding import decode
from interpreter import ambient
from interpreter.conversion import to_str
from interpreter.dotnet import core
from interpreter.dotnet.collections.dictionaries import DICTIONARY, Dictionary
from interpreter.dotnet.collections.pairs import KEY_VALUE_PAIR, Pair
from interpreter.dotnet.io.streams import MemoryStream
from interpreter.dotnet.net import web_text
from interpreter.dotnet.net.uris import Uri
from interpreter.dotnet.net.web_text import NAME_VALUES, NameValues
from interpreter.dotnet.text.encodings import UTF8, Encoding
from interpreter.dotnet.text.versions import Version
from interpreter.dotnet.types import NetType, define_type
from interpreter.errors import net_error
from interpreter.values.arrays import Array, byte_array
from interpreter.values.base import Tracked
from interpreter.values.enums import EnumValue, define_enum
from interpreter.values.objects import PSObject, Reference
from interpreter.values.scalars import Int64

_STATUSES = {
    100: "Continue SwitchingProtocols Processing EarlyHints",
    200: "OK Created Accepted NonAuthoritativeInformation NoContent ResetContent PartialContent MultiStatus "
    "AlreadyReported",
    226: "IMUsed",
    300: "MultipleChoices/Ambiguous MovedPermanently/Moved Found/Redirect SeeOther/RedirectMethod NotModified UseProxy "
    "Unused RedirectKeepVerb/TemporaryRedirect PermanentRedirect",
    400: "BadRequest Unauthorized PaymentRequired Forbidden NotFound MethodNotAllowed NotAcceptable "
    "ProxyAuthenticationRequired RequestTimeout Conflict Gone LengthRequired PreconditionFailed RequestEntityTooLarge "
    "RequestUriTooLong UnsupportedMediaType RequestedRangeNotSatisfiable ExpectationFailed",
    421: "MisdirectedRequest UnprocessableEntity/UnprocessableContent Locked FailedDependency",
    426: "UpgradeRequired",
    428: "PreconditionRequired TooManyRequests",
    431: "RequestHeaderFieldsTooLarge",
    451: "UnavailableForLegalReasons",
    500: "InternalServerError NotImplemented BadGateway ServiceUnavailable GatewayTimeout HttpVersionNotSupported "
    "VariantAlsoNegotiates InsufficientStorage LoopDetected",
    510: "NotExtended NetworkAuthenticationRequired",
}
STATUS_CODE = define_enum(
    "System.Net.HttpStatusCode",
    {
        name: code
        for first, run in _STATUSES.items()
        for code, names in enumerate(run.split(), first)
        for name in names.split("/")
    },
)
METHOD = define_enum(
    "Microsoft.PowerShell.Commands.WebRequestMethod", "Default Get Head Post Put Delete Trace Options Merge Patch"
)
REQUEST_HEADER = define_enum(
    "System.Net.HttpRequestHeader",
    "CacheControl Connection Date KeepAlive Pragma Trailer TransferEncoding Upgrade Via Warning Allow ContentLength "
    "ContentType ContentEncoding ContentLanguage ContentLocation ContentMd5 ContentRange Expires LastModified Accept "
    "AcceptCharset AcceptEncoding AcceptLanguage Authorization Cookie Expect From Host IfMatch IfModifiedSince "
    "IfNoneMatch IfRange IfUnmodifiedSince MaxForwards ProxyAuthorization Referer Range Te Translate UserAgent",
)

_CHARSET = re.compile(r"""charset\s*=\s*["']?([\w.:-]+)""", re.I)
_DECLARED = re.compile(
    rb"""<meta\s[^<>]*?charset\s*=\s*["']?([\w.:-]+)|<\?xml\s[^<>]*?encoding\s*=\s*["']([\w.:-]+)""", re.I
)


def charset_of(content_type: str) -> Encoding | None:
    named = _CHARSET.search(content_type)
    return Encoding.find(named[1]) if named else None


class Headers(NameValues):
    """A WebHeaderCollection, which 5.1 enumerates by name, or the HttpResponseHeaders that 7 enumerates as pairs."""

    @classmethod
    def of(cls, net_type: NetType, pairs: Iterable[tuple[str, str]]) -> Headers:
        headers = cls(net_type)
        for name, value in pairs:
            web_text.add(headers, name, value)
        return headers

    def get(self, name: str) -> str:
        return ",".join(self.values(name))

    def pairs(self) -> list[tuple[str, str]]:
        return [(name, value) for name, values in self.entries.values() for value in values]

    def elements(self) -> Array:
        if self.net_type is WEB_HEADERS or ambient.dialect().web_forms:
            return super().elements()
        pair = KEY_VALUE_PAIR.of_arguments(core.STRING, core.STRING.array())
        return Array(Pair(pair, name, Array.of(core.STRING, values)) for name, values in self.entries.values())

    def to_string(self) -> str:
        return "".join(f"{name}: {', '.join(values)}\r\n" for name, values in self.entries.values())

    def as_dictionary(self) -> Dictionary:
        """Of strings in 5.1, and of arrays of them in 7."""
        joins = ambient.dialect().web_forms
        table = Dictionary(
            (name, ",".join(values) if joins else Array.of(core.STRING, values))
            for name, values in self.entries.values()
        )
        table.net_type = DICTIONARY.of_arguments(core.STRING, core.STRING if joins else core.STRING.array())
        return table


class Response(Tracked):
    saved = ("method", "url", "version", "status", "reason", "headers", "content")

    def __init__(
        self, method: str, url: str, version: str, status: int, reason: str, pairs: Iterable[tuple[str, str]]
    ) -> None:
        self.method = method
        self.url = url
        self.version = version
        self.status = status
        self.reason = reason
        self.headers = Headers.of(RESPONSE_HEADERS, pairs)
        self.content = b""

    @property
    def status_code(self) -> EnumValue:
        return STATUS_CODE.of(self.status)

    @property
    def succeeded(self) -> bool:
        return 200 <= self.status < 300

    @property
    def media_type(self) -> str:
        return self.headers.get("Content-Type").partition(";")[0].strip().lower()

    def encoding(self) -> Encoding:
        declared = _DECLARED.search(self.content, 0, 1024)
        named = declared and Encoding.find((declared[1] or declared[2]).decode())
        # Markup that could be read as ASCII is not UTF-16, whatever it says.
        return charset_of(self.headers.get("Content-Type")) or (named if named and "utf" not in named.codec else UTF8)

    def text(self) -> str:
        is_marked = self.content.startswith((b"\xef\xbb\xbf", b"\xff\xfe", b"\xfe\xff"))
        return decode(self.content) if is_marked else self.encoding().decode(self.content)

    def head(self) -> str:
        lines = [f"HTTP/{self.version} {self.status} {self.reason}", *map(": ".join, self.headers.pairs())]
        return "\n".join(lines) + "\n\n"

    def to_string(self) -> str:
        return f"StatusCode: {self.status}, ReasonPhrase: '{self.reason}', Version: {self.version}"


class Content(Tracked):
    saved = ("response",)

    def __init__(self, response: Response) -> None:
        self.response = response


class CompletedRead(Tracked):
    """The task of an asynchronous read. The content has all arrived, so it is over at once."""

    saved = ("result",)

    def __init__(self, result: Any) -> None:
        self.result = result


WEB_HEADERS = define_type("System.Net.WebHeaderCollection", Headers, base=NAME_VALUES)
RESPONSE_HEADERS = define_type("System.Net.Http.Headers.HttpResponseHeaders", base=WEB_HEADERS)
RESPONSE = define_type("System.Net.Http.HttpResponseMessage", Response, interfaces=(core.IDISPOSABLE,))
CONTENT = define_type("System.Net.Http.HttpContent", Content)
COMPLETED_READ = define_type("System.Net.Http.CompletedRead", CompletedRead)

WEB_HEADERS.constructor(lambda _: Headers(WEB_HEADERS))


def _header_name(name: Any) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])", "-", name.name) if isinstance(name, EnumValue) else to_str(name)


@WEB_HEADERS.method("Add")
def add_header(headers: Headers, name: Any, value: str) -> None:
    web_text.add(headers, _header_name(name), value)


@WEB_HEADERS.method("Add")
def add_header_line(headers: Headers, line: str) -> None:
    name, _, value = line.partition(":")
    web_text.add(headers, name.strip(), value.strip())


@WEB_HEADERS.method("set_Item", "Set")
def set_header(headers: Headers, name: Any, value: str) -> None:
    web_text.put(headers, _header_name(name), value)


@RESPONSE_HEADERS.method("Contains")
def has_header(headers: Headers, name: str) -> bool:
    return bool(headers.values(name))


@RESPONSE_HEADERS.method("TryGetValues")
def try_header(headers: Headers, name: str, result: Reference) -> bool:
    result.set(Array.of(core.STRING, headers.values(name)) or None)
    return has_header(headers, name)


@RESPONSE_HEADERS.prop("RetryAfter")
def retry_after(headers: Headers) -> PSObject | None:
    from interpreter.dotnet.data.clixml import fix_text
    from interpreter.dotnet.time.dates import DateTime, DateTimeOffset
    from interpreter.dotnet.time.spans import TimeSpan

    if not (text := headers.get("Retry-After")):
        return None
    delta = TimeSpan.from_seconds(int(text)) if text.isdecimal() else None
    date = None if delta else DateTimeOffset.of(DateTime.parse(text).to_utc())
    return fix_text(PSObject.of([("Date", date), ("Delta", delta)]), text)


RESPONSE_HEADERS.prop("Location")(lambda headers: Uri(text) if (text := headers.get("Location")) else None)
RESPONSE_HEADERS.lacks(
    "AcceptRanges Age CacheControl Connection Date ETag Server Vary Via Warning WwwAuthenticate ConnectionClose "
    "NonValidated Pragma ProxyAuthenticate Trailer TransferEncoding TransferEncodingChunked Upgrade"
)

RESPONSE.prop("Version")(lambda response: Version.parse(response.version))
RESPONSE.prop("Content")(lambda response: Content(response))
RESPONSE.prop("StatusCode")(lambda response: response.status_code)
RESPONSE.prop("ReasonPhrase")(lambda response: response.reason)
RESPONSE.prop("Headers")(lambda response: response.headers)
RESPONSE.prop("RequestMessage")(lambda it: PSObject.of([("Method", it.method), ("RequestUri", Uri(it.url))]))
RESPONSE.prop("IsSuccessStatusCode")(lambda response: response.succeeded)
RESPONSE.prop("StatusDescription", hidden=True)(lambda response: response.reason)
RESPONSE.prop("ResponseUri", hidden=True)(lambda response: Uri(response.url))
RESPONSE.prop("Method", hidden=True)(lambda response: response.method)
RESPONSE.prop("ContentType", hidden=True)(lambda response: response.headers.get("Content-Type"))
RESPONSE.prop("ContentLength", hidden=True)(lambda response: Int64(len(response.content)))
RESPONSE.prop("Server", hidden=True)(lambda response: response.headers.get("Server"))
RESPONSE.lacks("TrailingHeaders Cookies LastModified CharacterSet ContentEncoding ProtocolVersion")
RESPONSE.method("GetResponseStream")(lambda response: MemoryStream(response.content, writable=False))


@RESPONSE.method("GetResponseHeader")
def response_header(response: Response, name: str) -> str:
    return response.headers.get(name)


@RESPONSE.method("EnsureSuccessStatusCode")
def ensure_success(response: Response) -> Response:
    if not response.succeeded:
        message = f"Response status code does not indicate success: {response.status} ({response.reason})."
        raise net_error("System.Net.Http.HttpRequestException", message, StatusCode=response.status_code)
    return response


@RESPONSE.method("Close", "Dispose")
@COMPLETED_READ.method("Wait")
def finish(_: Any) -> None:
    """The connection is closed already."""


CONTENT.method("ReadAsStringAsync")(lambda content: CompletedRead(content.response.text()))
CONTENT.method("ReadAsByteArrayAsync")(lambda content: CompletedRead(byte_array(content.response.content)))
CONTENT.method("ReadAsStream")(lambda content: MemoryStream(content.response.content, writable=False))
CONTENT.lacks("Headers")
COMPLETED_READ.prop("Result")(lambda read: read.result)
COMPLETED_READ.method("GetResult")(lambda read: read.result)
COMPLETED_READ.method("GetAwaiter")(lambda read: read)
