"""Invoke-WebRequest and Invoke-RestMethod, which differ only in what they make of the response."""

from __future__ import annotations

import os
from collections.abc import Iterator
from dataclasses import replace
from typing import Annotated, Any

from httpx import URL

from cmdlets.files.selection import refuse_empty
from cmdlets.web.bodies import error_details, objects_of, set_body, set_form
from interpreter.commands.declaring import Call, Param, cmdlet
from interpreter.conversion import convert, net_string, to_str
from interpreter.dotnet.core import IDICTIONARY
from interpreter.dotnet.names import require_type
from interpreter.dotnet.net.uris import Uri
from interpreter.dotnet.security.credentials import PSCredential, SecureString
from interpreter.dotnet.web.failures import status_failed
from interpreter.dotnet.web.messages import METHOD, Response
from interpreter.dotnet.web.pages import Page, relation_links
from interpreter.dotnet.web.requests import (
    MAX_REDIRECTS,
    Agent,
    Request,
    basic_authorization,
    hold_content,
    is_redirect,
    same_site,
    save_content,
    web_address,
)
from interpreter.dotnet.web.sessions import WebSession
from interpreter.errors import AUTOMATION, PSError, net_error
from interpreter.path_patterns import single_file
from interpreter.paths import resolve_path
from interpreter.values.enums import EnumValue
from interpreter.values.scalars import INT32_MAX
from interpreter.values.tables import Hashtable
from interpreter.variables import holder_and_key

Count = Annotated[int, Param(limits=(0, INT32_MAX))]

_CERTIFICATE = "System.Security.Cryptography.X509Certificates.X509Certificate2"
_LACKS = "HttpVersion CertificateThumbprint UnixSocket ProxyUseDefaultCredentials TransferEncoding Resume"
_CONFLICTS = (
    ("WebSession", "SessionVariable", "Session"),
    ("Authentication", "UseDefaultCredentials", "Authentication"),
    ("Credential", "UseDefaultCredentials", "Credential"),
    ("Credential", "Token", "AuthenticationToken"),
    ("Method", "CustomMethod", "Method"),
    ("Proxy", "NoProxy", "Proxy"),
    ("Body", "InFile", "Body"),
    ("Body", "Form", "BodyForm"),
    ("InFile", "Form", "FormInFile"),
)


@cmdlet("Invoke-RestMethod", lacks=_LACKS)
@cmdlet("Invoke-WebRequest", lacks=_LACKS)
def invoke(
    call: Call,
    *,
    uri: Annotated[Uri, Param(position=0)],
    method: Annotated[EnumValue, METHOD] = METHOD["Default"],
    custom_method: Annotated[str, Param(aliases="CM")] = "",
    headers: Annotated[Hashtable | None, IDICTIONARY] = None,
    user_agent: str | None = None,
    content_type: str = "",
    body: Annotated[Any, Param(pipeline=True)] = None,
    form: Annotated[Hashtable | None, IDICTIONARY] = None,
    in_file: str = "",
    out_file: str = "",
    pass_thru: bool = False,
    web_session: WebSession | None = None,
    session_variable: Annotated[str, Param(aliases="SV")] = "",
    authentication: Annotated[str, Param(choices=("None", "Basic", "Bearer", "OAuth"))] = "None",
    credential: PSCredential | None = None,
    token: SecureString | None = None,
    use_default_credentials: bool = False,
    allow_unencrypted_authentication: bool = False,
    certificate: Any = None,
    skip_certificate_check: bool = False,
    ssl_protocol: Annotated[str, Param(choices=("Default", "Tls12", "Tls13"))] = "Default",
    connection_timeout_seconds: Annotated[Count, Param(aliases="TimeoutSec")] = 0,
    operation_timeout_seconds: Count = 0,
    maximum_redirection: Annotated[int | None, Param(limits=(0, INT32_MAX))] = None,
    allow_insecure_redirect: bool = False,
    preserve_authorization_on_redirect: bool = False,
    preserve_http_method_on_redirect: bool = False,
    maximum_retry_count: Count = 0,
    retry_interval_sec: Annotated[int, Param(limits=(1, INT32_MAX))] = 5,
    no_proxy: bool = False,
    proxy: Uri | None = None,
    proxy_credential: PSCredential | None = None,
    skip_http_error_check: bool = False,
    follow_rel_link: Annotated[bool, Param(aliases="FL")] = False,
    maximum_follow_rel_link: Annotated[int, Param(aliases="ML", limits=(1, INT32_MAX))] = INT32_MAX,
    response_headers_variable: Annotated[str, Param(aliases="RHV")] = "",
    status_code_variable: str = "",
    disable_keep_alive: bool = False,
    # These two ask for what is always so.
    use_basic_parsing: bool = False,
    skip_header_validation: bool = False,
) -> None:
    """Sends an HTTP request. Invoke-WebRequest writes the response, and Invoke-RestMethod the data in it."""
    _refuse_conflicts(call)
    if not call.dialect.web_forms:
        refuse_empty(call, "InFile", "OutFile", "CustomMethod")
    if pass_thru and not out_file:
        raise _needs("OutFile", "-PassThru", "OutFileMissing")
    request = Request(
        (custom_method or method.name).upper() if custom_method or method.number else "GET", _address(uri)
    )
    credential = credential if credential and credential.user_name else None
    if (credential or token) and request.url.scheme == "http":
        _require_leave(allow_unencrypted_authentication or call.dialect.web_forms)

    session = web_session or WebSession()
    _assign(call, session_variable, session)
    for name, value in headers.items() if headers else ():
        if value is not None:
            session.headers.put(to_str(name), net_string(value))
    if authentication != "None":
        session.headers.put("Authorization", _authorization(authentication, credential, token))
    elif credential:
        session.credentials = credential.network()
    elif token:
        raise _needs("Authentication", "-Token", "AuthenticationNotSupplied")
    session.use_default_credentials |= use_default_credentials
    session.user_agent = session.user_agent if user_agent is None else user_agent
    session.maximum_redirection = session.maximum_redirection if maximum_redirection is None else maximum_redirection
    if maximum_retry_count:
        session.maximum_retry_count, session.retry_interval_in_seconds = maximum_retry_count, retry_interval_sec
    session.touch()

    _set_headers(request, session, content_type)
    if form is not None:
        set_form(request, form)
    elif body is not None:
        set_body(request, body)
    elif in_file:
        request.body_file = _file_to_send(call, in_file)
    if request.body is None and not request.body_file and (content_type or request.method not in ("GET", "HEAD")):
        request.body = b""  # Servers such as IIS answer 411 if no length is given.
    if disable_keep_alive:
        request.set_header("Connection", "Close")

    agent = Agent(
        cookies=session.cookies,
        credential=session.credentials,
        wants_windows_sign_in=session.use_default_credentials,
        max_redirects=MAX_REDIRECTS if session.maximum_redirection < 0 else session.maximum_redirection,
        keeps_authorization=preserve_authorization_on_redirect,
        keeps_method=preserve_http_method_on_redirect,
        allows_insecure_redirect=allow_insecure_redirect,
        timeout=connection_timeout_seconds or None,
        stall_timeout=operation_timeout_seconds or None,
        verify=not skip_certificate_check,
        identity=certificate and convert(certificate, require_type(_CERTIFICATE)),
        tls_version=ssl_protocol.removeprefix("Default"),
        proxy="" if no_proxy else proxy.original if proxy else None,
        proxy_credential=proxy_credential.network() if proxy_credential else None,
    )
    exchange = Exchange(call, agent, session, out_file, pass_thru, skip_http_error_check)
    for response in exchange.pages(request, maximum_follow_rel_link if follow_rel_link else 1):
        _assign(call, status_code_variable, response.status)
        _assign(call, response_headers_variable, response.headers.as_dictionary())
        exchange.write(response)


class Exchange:
    """One command's requests: its retries, its further pages, and where the content goes."""

    def __init__(
        self, call: Call, agent: Agent, session: WebSession, out_file: str, pass_thru: bool, any_status: bool
    ) -> None:
        self.call = call
        self.agent = agent
        self.session = session
        self.out_file = out_file and resolve_path(call.session, out_file)
        self.saved_as: str | None = None
        self.writes = pass_thru or not out_file
        self.any_status = any_status

    def pages(self, request: Request, limit: int) -> Iterator[Response]:
        for _ in range(limit):
            response = self._retried(request)
            self._check(response)
            yield response
            following = relation_links(response).get("next")
            if following is None or limit == 1:
                return
            url, headers = web_address(following), request.headers.copy()
            if not same_site(url, request.url):
                self.agent.credential = None
                headers.pop("Authorization", None)
                headers.pop("Cookie", None)
            request = replace(request, url=url, headers=headers)

    def _retried(self, request: Request) -> Response:
        retries = self.session.maximum_retry_count
        while True:
            self.call.verbose(f"WebRequest: v1.1 {request.method} {request.url.copy_with(userinfo=b'', query=None)}")
            response = self.agent.fetch(request, self._save if self.out_file else None)
            self.call.verbose(f"WebResponse: {response.status} {response.reason}")
            if retries <= 0 or not (response.status == 304 or 400 <= response.status <= 599):
                return response
            asked = response.headers.get("Retry-After") if response.status == 429 else ""
            seconds = int(asked) if asked.isdecimal() and len(asked) < 10 else self.session.retry_interval_in_seconds
            self.call.verbose(
                f"Retrying after interval of {seconds} seconds. "
                f"Status code for previous attempt: {response.status_code.name}"
            )
            self.call.session.cancel.sleep(seconds)
            retries -= 1

    def _save(self, response: Response, blocks: Iterator[bytes]) -> None:
        if self.writes:
            hold_content(response, blocks)
            blocks = iter([response.content])
        self.saved_as = self.out_file
        if os.path.isdir(self.out_file):
            name = web_address(response.url).path.replace("\\", "/").rpartition("/")[2].rpartition(":")[2]
            self.saved_as = os.path.join(self.out_file, name)
        save_content(self.saved_as, blocks)

    def _check(self, response: Response) -> None:
        is_legacy = self.call.dialect.web_forms
        if not (response.succeeded or self.any_status or (is_legacy and is_redirect(response))):
            error = status_failed(response)
            error.record.details = error_details(response, lays_out=not is_legacy)
            raise error
        if self.out_file and not response.succeeded:
            self._save(response, iter([response.content]))

    def write(self, response: Response) -> None:
        if self.writes:
            is_rest = self.call.command.name == "Invoke-RestMethod"
            for item in (
                objects_of(response, self.call.dialect.web_forms) if is_rest else [Page(response, self.saved_as)]
            ):
                self.call.emit(item)
        if is_redirect(response):
            message = (
                "The maximum redirection count has been exceeded. To increase the number of redirections allowed, "
                "supply a higher value to the -MaximumRedirection parameter."
            )
            kind = "System.InvalidOperationException"
            self.call.error(net_error(kind, message, "MaximumRedirectExceeded", category="InvalidOperation"))


def _address(uri: Uri) -> URL:
    has_scheme = uri.is_absolute and uri.parts.start == "://"
    return web_address((uri if has_scheme else Uri(f"http://{uri.original}", "Absolute")).absolute_uri)


def _file_to_send(call: Call, text: str) -> str:
    path = resolve_path(call.session, text)
    return path if os.path.exists(path) else single_file(call.session, text).native


def _assign(call: Call, name: str, value: Any) -> None:
    if name:
        holder, key = holder_and_key(call.scope, name)
        holder.assign(key, value)


def _set_headers(request: Request, session: WebSession, content_type: str) -> None:
    if session.user_agent:
        request.set_header("User-Agent", session.user_agent)
    for name, value in session.headers.items():
        request.set_header(to_str(name), to_str(value))
    if content_type:
        request.set_header("Content-Type", content_type)
    elif request.method == "POST":
        request.headers.setdefault("Content-Type", "application/x-www-form-urlencoded")


def _authorization(scheme: str, credential: PSCredential | None, token: SecureString | None) -> str:
    if scheme != "Basic" and token:
        return f"Bearer {token.text}"
    if scheme == "Basic" and credential and credential.password:
        return basic_authorization(credential.user_name or "", credential.password.text)
    wanted = "Credential" if scheme == "Basic" else "Token"
    raise _needs(wanted, f"-Authentication {scheme}", f"Authentication{wanted}NotSupplied")


def _invalid(message: str, fault: str) -> PSError:
    kind = f"{AUTOMATION}.ValidationMetadataException"
    return net_error(kind, message, f"WebCmdlet{fault}Exception", category="InvalidArgument")


def _needs(parameter: str, reason: str, fault: str) -> PSError:
    return _invalid(
        f"The cmdlet cannot run because the following parameter is missing: {parameter}. {reason} needs it.", fault
    )


def _refuse_conflicts(call: Call) -> None:
    for first, second, fault in _CONFLICTS:
        if call.bound.get(first.lower()) and call.bound.get(second.lower()):
            message = "The cmdlet cannot run because the following conflicting parameters are specified: "
            raise _invalid(f"{message}{first} and {second}.", f"{fault}Conflict")


def _require_leave(allowed: bool) -> None:
    if not allowed:
        message = (
            "The cmdlet cannot protect plain text secrets sent over unencrypted connections. To suppress this warning "
            "and send plain text secrets over unencrypted networks, reissue the command specifying the "
            "AllowUnencryptedAuthentication parameter."
        )
        raise _invalid(message, "AllowUnencryptedAuthenticationRequired")
