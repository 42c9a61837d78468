"""WebClient."""

from __future__ import annotations

import os
from typing import Any, NoReturn

from interpreter import ambient
from interpreter.conversion import to_str
from interpreter.dotnet import core
from interpreter.dotnet.fields import readable, settable
from interpreter.dotnet.io.streams import MemoryStream
from interpreter.dotnet.net import web_text
from interpreter.dotnet.net.uris import Uri
from interpreter.dotnet.net.web_text import NAME_VALUES, NameValues, url_encode
from interpreter.dotnet.security.credentials import NETWORK_CREDENTIAL, NetworkCredential
from interpreter.dotnet.text.encodings import ENCODING, UTF8
from interpreter.dotnet.text.faults import required
from interpreter.dotnet.types import define_type
from interpreter.dotnet.web.failures import STATUS, WEB_EXCEPTION, status_failed
from interpreter.dotnet.web.messages import WEB_HEADERS, Headers, Response, charset_of
from interpreter.dotnet.web.requests import Agent, Receiver, Request, is_redirect, multipart, save_content, web_address
from interpreter.errors import PSError, unsupported
from interpreter.paths import resolve_path
from interpreter.text_files import read_blocks
from interpreter.values.arrays import Array, byte_array
from interpreter.values.base import Tracked

_TIMEOUT = 100


def _form(pairs: NameValues) -> str:
    entries = required(pairs, "data").entries.values()
    return "&".join(f"{url_encode(name)}={url_encode(','.join(values))}" for name, values in entries)


def fetch_for_dotnet(agent: Agent, request: Request, receive: Receiver | None = None) -> Response:
    """Fail as WebClient and WebRequest do: always with a WebException."""
    try:
        response = agent.fetch(request, receive)
    except PSError as error:
        if "Status" in error.record.exception.fields or error.record.category == "OperationTimeout":
            error.record.exception.net_type = WEB_EXCEPTION
            error.record.exception.fields.setdefault("Status", STATUS["Timeout"])
        raise
    if not (response.succeeded or (is_redirect(response) and not agent.max_redirects)):
        raise status_failed(response, WEB_EXCEPTION)
    return response


class WebClient(Tracked):
    saved = (
        *("encoding", "base_address", "credentials", "use_default_credentials"),
        *("headers", "query_string", "response_headers", "uses_proxy"),
    )

    def __init__(self) -> None:
        self.encoding = UTF8
        self.base_address = ""
        self.credentials: NetworkCredential | None = None
        self.use_default_credentials = False
        self.headers = Headers(WEB_HEADERS)
        self.query_string = NameValues(NAME_VALUES)
        self.response_headers: Headers | None = None
        self.uses_proxy = True

    def fetch(self, method: str, address: str, body: bytes | None = None, receive: Receiver | None = None) -> Response:
        uri = Uri(self.base_address).resolve(address) if self.base_address else Uri(address, "Absolute")
        request = Request(method.upper(), web_address(uri.absolute_uri), body=body)
        if self.query_string.entries:
            request.url = request.url.copy_with(query=_form(self.query_string).encode())
        for name, _ in self.headers.pairs():
            request.set_header(name, self.headers.get(name))
        for name in ("Accept", "Content-Type", "Referer", "User-Agent"):
            web_text.remove(self.headers, name)  # .NET uses these for one request only.
        agent = Agent(credential=self.credentials, wants_windows_sign_in=self.use_default_credentials, timeout=_TIMEOUT)
        agent.proxy = None if self.uses_proxy else ""
        response = fetch_for_dotnet(agent, request, receive)
        self.response_headers = Headers.of(WEB_HEADERS, response.headers.pairs())
        self.touch()
        return response

    def text_of(self, response: Response) -> str:
        encoding = charset_of(response.headers.get("Content-Type")) or self.encoding
        return encoding.decode(response.content).removeprefix("\ufeff")


CLIENT = define_type("System.Net.WebClient", WebClient, interfaces=(core.IDISPOSABLE,))
CLIENT.constructor(lambda _: WebClient())
settable(CLIENT, Encoding=ENCODING, BaseAddress=core.STRING, Credentials=NETWORK_CREDENTIAL)
settable(CLIENT, UseDefaultCredentials=core.BOOLEAN, Headers=WEB_HEADERS, QueryString=NAME_VALUES)
readable(CLIENT, "ResponseHeaders")
CLIENT.prop("IsBusy")(lambda _: False)
CLIENT.lacks(
    "CachePolicy DownloadFileAsync DownloadStringAsync DownloadFileTaskAsync DownloadStringTaskAsync OpenWrite "
    "AllowReadStreamBuffering AllowWriteStreamBuffering Container Site"
)


@CLIENT.prop("Proxy", hidden=True)
def get_proxy(client: WebClient) -> NoReturn:
    raise unsupported("WebClient.Proxy", "Set HTTPS_PROXY and HTTP_PROXY instead.")


@CLIENT.setter("Proxy")
def set_proxy(client: WebClient, proxy: Any) -> None:
    if proxy is not None:
        get_proxy(client)
    client.uses_proxy = False


@CLIENT.method("Dispose")
def dispose(client: WebClient) -> None:
    """No connection outlives its request."""


def _address(address: Any) -> str:
    return address.original if isinstance(address, Uri) else to_str(address)


@CLIENT.method("DownloadString")
def download_string(client: WebClient, address: Any) -> str:
    return client.text_of(client.fetch("GET", _address(address)))


@CLIENT.method("DownloadData")
def download_data(client: WebClient, address: Any) -> Array:
    return byte_array(client.fetch("GET", _address(address)).content)


@CLIENT.method("OpenRead")
def open_read(client: WebClient, address: Any) -> MemoryStream:
    return MemoryStream(client.fetch("GET", _address(address)).content, writable=False)


@CLIENT.method("DownloadFile")
def download_file(client: WebClient, address: Any, file_name: str) -> None:
    path = resolve_path(ambient.session(), file_name)
    client.fetch("GET", _address(address), receive=lambda _, blocks: save_content(path, blocks))


@CLIENT.method("UploadString")
def upload_string(client: WebClient, address: Any, method: str, text: str) -> str:
    return client.text_of(client.fetch(method or "POST", _address(address), client.encoding.encode(text)))


@CLIENT.method("UploadData")
def upload_data(client: WebClient, address: Any, method: str, data: bytes) -> Array:
    return byte_array(client.fetch(method or "POST", _address(address), data).content)


@CLIENT.method("UploadValues")
def upload_values(client: WebClient, address: Any, method: str, pairs: NameValues) -> Array:
    web_text.put(client.headers, "Content-Type", "application/x-www-form-urlencoded")
    return upload_data(client, address, method, _form(pairs).encode())


@CLIENT.method("UploadFile")
def upload_file(client: WebClient, address: Any, method: str, file_name: str) -> Array:
    path = resolve_path(ambient.session(), file_name)
    content_type, body = multipart(
        [("file", (os.path.basename(path), b"".join(read_blocks(path)), "application/octet-stream"))]
    )
    web_text.put(client.headers, "Content-Type", content_type)
    return upload_data(client, address, method, body)


@CLIENT.method("UploadString")
def post_string(client: WebClient, address: Any, text: str) -> str:
    return upload_string(client, address, "POST", text)


@CLIENT.method("UploadData")
def post_data(client: WebClient, address: Any, data: bytes) -> Array:
    return upload_data(client, address, "POST", data)


@CLIENT.method("UploadValues")
def post_values(client: WebClient, address: Any, pairs: NameValues) -> Array:
    return upload_values(client, address, "POST", pairs)


@CLIENT.method("UploadFile")
def post_file(client: WebClient, address: Any, file_name: str) -> Array:
    return upload_file(client, address, "POST", file_name)
