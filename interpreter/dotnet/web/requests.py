"""Making an HTTP request, with its redirects and its answer to a demand for credentials. httpx carries each leg."""

from __future__ import annotations

import os
import re
import socket
import ssl
from base64 import b64encode
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

import httpx

from interpreter import ambient
from interpreter.dotnet.security.credentials import NetworkCredential
from interpreter.dotnet.web.failures import request_failed
from interpreter.dotnet.web.messages import Response
from interpreter.dotnet.web.sessions import Cookies
from interpreter.dotnet.web.tls import root_cause, tls_context
from interpreter.dotnet.web.waiting import Line, wait_for
from interpreter.errors import PSError, net_error, unsupported
from interpreter.file_access import FileErrors, open_for_writing
from interpreter.host import Effect
from interpreter.text_files import UTF8, TextFile, read_blocks

if TYPE_CHECKING:
    from interpreter.dotnet.security.certificates import Certificate

MAX_REDIRECTS = 50
MAX_CONTENT = 2**31 - 1
"""Of a response that is held in memory, as in .NET. It also stops a compressed one that swells without end."""

_HEADER_NAME = re.compile(r"[\w!#$%&'*+.^`|~-]+", re.A)
_ELAPSED = "The request was canceled due to the configured {} of {} seconds elapsing."
_REDIRECTS = (300, 301, 302, 303, 307, 308)

Receiver = Callable[[Response, Iterator[bytes]], None]
"""Takes the content of a successful response, in place of `Response.content`."""


@dataclass
class Request:
    method: str
    url: httpx.URL
    headers: httpx.Headers = field(default_factory=httpx.Headers)
    body: bytes | None = None
    body_file: str = ""

    def set_header(self, name: str, value: str) -> None:
        if not _HEADER_NAME.fullmatch(name):
            raise net_error("System.FormatException", f"The header name '{name}' has an invalid format.")
        if re.search(r"[\r\n\0]", value):
            raise net_error("System.FormatException", "New-line or NUL characters are not allowed in header values.")
        if not value.isascii():
            raise request_failed("Request headers must contain only ASCII characters.", "SendFailure")
        self.headers[name] = value.strip(" \t")


def web_address(text: str) -> httpx.URL:
    try:
        url = httpx.URL(text)
        url.raw_host.decode().encode("idna")
    except (httpx.InvalidURL, UnicodeError) as error:
        raise net_error("System.UriFormatException", f"Invalid URI: {error}") from None
    if url.scheme not in ("http", "https"):
        message = f"The '{url.scheme}' scheme is not supported."
        raise net_error(
            "System.NotSupportedException", message, "WebCmdletIEDomNotSupportedException", category="NotImplemented"
        )
    if not url.host:
        raise net_error("System.UriFormatException", "Invalid URI: The hostname could not be parsed.")
    return url


def basic_authorization(login: str, password: str) -> str:
    return "Basic " + b64encode(f"{login}:{password}".encode(errors="replace")).decode()


def multipart(parts: list[tuple[str, tuple[str | None, bytes, str]]]) -> tuple[str, bytes]:
    """The type and the body of a form. Each part is a name with a file name or None, content and its type."""
    encoded = httpx.Request("POST", "/", files=parts)
    return encoded.headers.get("Content-Type", "multipart/form-data"), encoded.read()


@dataclass
class Agent:
    """How requests are made."""

    cookies: Cookies | None = None
    credential: NetworkCredential | None = None
    wants_windows_sign_in: bool = False
    max_redirects: int = MAX_REDIRECTS
    keeps_authorization: bool = False
    keeps_method: bool = False
    allows_insecure_redirect: bool = False
    timeout: float | None = None
    """Until the response's headers have come."""
    stall_timeout: float | None = None
    verify: bool = True
    identity: Certificate | None = None
    tls_version: str = ""
    proxy: str | None = None
    """None leaves it to the environment, and an empty one means no proxy."""
    proxy_credential: NetworkCredential | None = None

    def fetch(self, request: Request, receive: Receiver | None = None) -> Response:
        """The last response, which is a redirect only if it had no target or there were too many."""
        home, redirects = request.url, 0
        while True:
            response = (
                self._signed_in(request, receive) if same_site(home, request.url) else self._leg(request, receive)
            )
            if not is_redirect(response) or redirects >= self.max_redirects:
                return response
            request, redirects = self._redirected(request, response), redirects + 1

    def _redirected(self, request: Request, response: Response) -> Request:
        try:
            url = web_address(str(request.url.join(response.headers.values("Location")[0])))
        except httpx.InvalidURL as error:
            raise request_failed(
                f"The server redirects to an invalid address: {error}", "ServerProtocolViolation"
            ) from None
        if request.url.scheme == "https" and url.scheme == "http" and not self.allows_insecure_redirect:
            message = (
                "Cannot follow an insecure redirection by default. "
                "Reissue the command specifying the -AllowInsecureRedirect switch."
            )
            raise net_error(
                "System.InvalidOperationException", message, "InsecureRedirection", category="InvalidOperation"
            )
        following = replace(request, url=url, headers=request.headers.copy())
        dropped = [] if self.keeps_authorization else ["Authorization"]
        if not same_site(request.url, url):
            dropped += ["Cookie", "Host"]
        becomes_get = (
            request.method != "HEAD" if response.status == 303 else request.method == "POST" and response.status < 303
        )
        if becomes_get and not self.keeps_method:
            following.method, following.body, following.body_file = "GET", None, ""
            dropped += ["Content-Type", "Content-Length"]
        for name in dropped:
            following.headers.pop(name, None)
        return following

    def _signed_in(self, request: Request, receive: Receiver | None) -> Response:
        """Credentials are sent only once the server has asked for them."""
        response = self._leg(request, receive)
        challenges = response.headers.values("WWW-Authenticate") if response.status == 401 else []
        schemes = set(re.findall(r"(?:^|,)\s*(\w+)(?=\s|,|$)", ",".join(challenges).lower()))
        credential = self.credential if self.credential and self.credential.user_name else None
        if credential and "digest" in schemes:
            answer = _digest_authorization(request, challenges, credential)
        elif credential and "basic" in schemes:
            answer = basic_authorization(credential.login, credential.password)
        elif schemes & {"ntlm", "negotiate"} and (self.credential or self.wants_windows_sign_in):
            remedy = "Use Basic, Digest or a token, or make this request on a Windows computer."
            raise unsupported(f"Windows authentication (NTLM or Negotiate), which {request.url.host} asks for", remedy)
        else:
            return response
        signed = replace(request, headers=request.headers.copy())
        signed.headers["Authorization"] = answer
        return self._leg(signed, receive)

    def _leg(self, request: Request, receive: Receiver | None) -> Response:
        session, line, url = ambient.session(), Line(), request.url
        outgoing = self._outgoing(request, line)
        with self._transport(url) as transport, self._explained(url):
            sends = session.permits(Effect.NETWORK, f"{request.method} {url.copy_with(userinfo=b'', query=None)}")
            try:
                incoming = wait_for(
                    lambda: transport.handle_request(outgoing) if sends else httpx.Response(200), self.timeout
                )
                incoming.request = outgoing
                response = _received(request, incoming)
                if self.cookies is not None and "Set-Cookie" in incoming.headers:
                    self.cookies.take_from(incoming)
                with session.cancel.on_cancel(line.cut):
                    (receive if receive and response.succeeded else hold_content)(response, incoming.iter_bytes())
            finally:
                line.cut()
        return response

    def _outgoing(self, request: Request, line: Line) -> httpx.Request:
        def trace(event: str, details: dict[str, Any]) -> None:
            if event.endswith("connect_tcp.complete"):
                line.hold(details["return_value"].get_extra_info("socket"))

        headers = request.headers.copy()
        headers.setdefault("Accept-Encoding", "gzip, deflate")
        headers.pop("Content-Length", None)
        if self.cookies is not None and (stored := self.cookies.header(request.url)):
            request = replace(request, headers=headers)
            request.set_header("Cookie", "; ".join(filter(None, [headers.get("Cookie"), stored])))
        content: Any = request.body
        if content == b"":
            headers["Content-Length"] = "0"  # httpx says so only for POST, PUT and PATCH.
        if request.body_file:
            with FileErrors(request.body_file):
                headers["Content-Length"] = str(os.path.getsize(request.body_file))
            content = read_blocks(request.body_file)
        timeouts = {"read": self.stall_timeout, "write": self.stall_timeout, "connect": self.timeout}
        extensions = {"trace": trace, "timeout": timeouts}
        return httpx.Request(request.method, request.url, headers=headers, content=content, extensions=extensions)

    def _transport(self, url: httpx.URL) -> httpx.HTTPTransport:
        address = _proxy_of_environment(url) if self.proxy is None else self.proxy
        proxy = None
        if address:
            login = (self.proxy_credential.login, self.proxy_credential.password) if self.proxy_credential else None
            proxy = httpx.Proxy(web_address(address if "://" in address else f"http://{address}"), auth=login)
        # With no TLS in use, a bare context spares loading the authorities. It would still refuse every server.
        context = (
            tls_context(self.verify, self.identity, self.tls_version)
            if url.scheme == "https"
            else ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        )
        return httpx.HTTPTransport(verify=context, proxy=proxy)

    @contextmanager
    def _explained(self, url: httpx.URL) -> Iterator[None]:
        try:
            yield
        except (httpx.ReadTimeout, httpx.WriteTimeout):
            message = _ELAPSED.format("OperationTimeout", self.stall_timeout)
            raise _timed_out("System.TimeoutException", message, "OperationTimeoutReached") from None
        except (TimeoutError, httpx.TimeoutException):
            message = _ELAPSED.format("HttpClient.Timeout", self.timeout)
            raise _timed_out(
                "System.Threading.Tasks.TaskCanceledException", message, "ConnectionTimeoutReached"
            ) from None
        except (httpx.HTTPError, OSError) as error:
            raise _unreachable(error, url) from None


def _timed_out(kind: str, message: str, error_id: str) -> PSError:
    if ambient.dialect().web_forms:
        return request_failed("The operation has timed out.", "Timeout")
    return net_error(kind, message, error_id, category="OperationTimeout")


def _unreachable(error: Exception, url: httpx.URL) -> PSError:
    cause, place = root_cause(error), f"{url.host}:{url.port or (443 if url.scheme == 'https' else 80)}"
    if isinstance(cause, ssl.SSLCertVerificationError):
        message = (
            f"The SSL connection could not be established: the certificate of {place} is not trusted "
            f"({cause.verify_message}). To trust its issuer, name a file that holds it in SSL_CERT_FILE."
        )
        return request_failed(message, "TrustFailure")
    if isinstance(cause, ssl.SSLError):
        return request_failed(
            f"The SSL connection could not be established: {cause.reason} ({place})", "SecureChannelFailure"
        )
    status = "ConnectFailure" if isinstance(error, httpx.ConnectError) else "ReceiveFailure"
    reason = cause.strerror if isinstance(cause, OSError) and cause.strerror else str(error)
    return request_failed(
        f"{reason} ({place})", "NameResolutionFailure" if isinstance(cause, socket.gaierror) else status
    )


def _received(request: Request, incoming: httpx.Response) -> Response:
    pairs = [(name.decode("latin-1"), value.decode("latin-1")) for name, value in incoming.headers.raw]
    pairs.sort(key=lambda pair: pair[0].lower().startswith("content-"))  # .NET keeps those apart, and lists them last.
    version = incoming.http_version.removeprefix("HTTP/")
    return Response(request.method, str(request.url), version, incoming.status_code, incoming.reason_phrase, pairs)


def hold_content(response: Response, blocks: Iterator[bytes]) -> None:
    content = bytearray()
    for block in blocks:
        content += block
        if len(content) > MAX_CONTENT:
            raise request_failed(
                "The response is larger than the limit of 2 GiB. Save it with -OutFile.", "ReceiveFailure"
            )
    response.content = bytes(content)


def save_content(path: str, blocks: Iterator[bytes]) -> None:
    with TextFile(open_for_writing(ambient.session(), path), UTF8, eager=False) as file:
        for block in blocks:
            file.write_bytes(block)


def is_redirect(response: Response) -> bool:
    return response.status in _REDIRECTS and bool(response.headers.get("Location"))


def same_site(first: httpx.URL, second: httpx.URL) -> bool:
    return (first.scheme, first.host, first.port) == (second.scheme, second.host, second.port)


def _digest_authorization(request: Request, challenges: list[str], credential: NetworkCredential) -> str:
    flow = httpx.DigestAuth(credential.login, credential.password).auth_flow(httpx.Request(request.method, request.url))
    challenge = httpx.Response(401, headers=[("WWW-Authenticate", text) for text in challenges], request=next(flow))
    try:
        return flow.send(challenge).headers["Authorization"]
    except (httpx.ProtocolError, StopIteration, KeyError, ValueError, NotImplementedError):
        raise request_failed("The server's Digest challenge cannot be answered.", "ServerProtocolViolation") from None


def _proxy_of_environment(url: httpx.URL) -> str:
    environment = ambient.session().job.environment
    proxy = environment.get(f"{url.scheme}_proxy") or environment.get("all_proxy") or ""
    exempt = [
        name.strip().lstrip("*.").lower() for name in (environment.get("no_proxy") or "").split(",") if name.strip()
    ]
    return "" if any(not name or f".{url.host}".endswith(f".{name}") for name in exempt) else proxy
