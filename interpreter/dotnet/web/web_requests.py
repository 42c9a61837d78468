"""HttpWebRequest, which scripts older than Invoke-WebRequest use."""

from __future__ import annotations

from typing import Any

from interpreter.conversion import to_str
from interpreter.dotnet import core
from interpreter.dotnet.fields import readable, settable
from interpreter.dotnet.io.streams import MemoryStream
from interpreter.dotnet.net.uris import Uri
from interpreter.dotnet.security.credentials import NETWORK_CREDENTIAL, NetworkCredential
from interpreter.dotnet.types import define_type
from interpreter.dotnet.web.client import fetch_for_dotnet
from interpreter.dotnet.web.messages import WEB_HEADERS, Headers, Response
from interpreter.dotnet.web.requests import MAX_REDIRECTS, Agent, Request, web_address
from interpreter.dotnet.web.sessions import COOKIES, Cookies
from interpreter.values.base import Tracked
from interpreter.values.scalars import Int64


class WebRequest(Tracked):
    saved = (
        *("request_uri", "method", "headers", "content_type", "accept", "user_agent", "content_length", "timeout"),
        *("credentials", "use_default_credentials", "allow_auto_redirect", "keep_alive", "cookie_container"),
        *("body", "response"),
    )

    def __init__(self, uri: Uri) -> None:
        self.request_uri = uri
        self.method = "GET"
        self.headers = Headers(WEB_HEADERS)
        self.content_type = self.accept = self.user_agent = ""
        self.content_length = Int64(-1)
        self.timeout = 100_000
        self.credentials: NetworkCredential | None = None
        self.use_default_credentials = False
        self.allow_auto_redirect = self.keep_alive = True
        self.cookie_container: Cookies | None = None
        self.body: MemoryStream | None = None
        self.response: Response | None = None


BASE_REQUEST = define_type("System.Net.WebRequest")
REQUEST = define_type("System.Net.HttpWebRequest", WebRequest, base=BASE_REQUEST)
REQUEST.lacks(
    "AllowReadStreamBuffering AllowWriteStreamBuffering AuthenticationLevel CachePolicy Connection "
    "ConnectionGroupName ContinueDelegate ContinueTimeout Date DefaultMaximumErrorResponseLength "
    "DefaultMaximumResponseHeadersLength Expect HaveResponse IfModifiedSince ImpersonationLevel "
    "MaximumAutomaticRedirections MaximumResponseHeadersLength MediaType Pipelined SupportsCookieContainer "
    "TransferEncoding UnsafeAuthenticatedConnectionSharing"
)

readable(REQUEST, "RequestUri")
settable(REQUEST, Method=core.STRING, ContentType=core.STRING, Accept=core.STRING, UserAgent=core.STRING)
settable(REQUEST, Headers=WEB_HEADERS, ContentLength=core.INT64, Timeout=core.INT32, CookieContainer=COOKIES)
settable(REQUEST, Credentials=NETWORK_CREDENTIAL, UseDefaultCredentials=core.BOOLEAN)
settable(REQUEST, AllowAutoRedirect=core.BOOLEAN, KeepAlive=core.BOOLEAN)
BASE_REQUEST.lacks(
    "Proxy DefaultWebProxy GetSystemWebProxy ServicePoint ClientCertificates PreAuthenticate ReadWriteTimeout "
    "Referer Host Address ProtocolVersion AutomaticDecompression SendChunked ServerCertificateValidationCallback "
    "DefaultCachePolicy"
)


@BASE_REQUEST.method("Create", "CreateHttp", static=True)
def create(address: Any) -> WebRequest:
    uri = address if isinstance(address, Uri) else Uri(to_str(address), "Absolute")
    web_address(uri.absolute_uri)
    return WebRequest(uri)


@REQUEST.method("GetRequestStream")
def request_stream(request: WebRequest) -> MemoryStream:
    if request.body is None:
        request.body = MemoryStream()
        request.touch()
    return request.body


@REQUEST.method("GetResponse")
def get_response(request: WebRequest) -> Response:
    """Asking again gives the same response, and sends nothing."""
    if request.response is None:
        outgoing = Request(request.method.upper(), web_address(request.request_uri.absolute_uri))
        outgoing.body = request.body.file.getvalue() if request.body else None
        headers = [(name, request.headers.get(name)) for name, _ in request.headers.pairs()]
        headers += [("Content-Type", request.content_type), ("Accept", request.accept)]
        for name, value in [*headers, ("User-Agent", request.user_agent)]:
            if value:
                outgoing.set_header(name, value)
        agent = Agent(
            cookies=request.cookie_container,
            credential=request.credentials,
            wants_windows_sign_in=request.use_default_credentials,
            max_redirects=MAX_REDIRECTS * request.allow_auto_redirect,
            timeout=request.timeout / 1000 if request.timeout > 0 else None,
        )
        request.response = fetch_for_dotnet(agent, outgoing)
        request.touch()
    return request.response
