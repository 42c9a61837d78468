"""Web sessions and their cookies. Python's cookie jar reads and vets what servers set."""

from __future__ import annotations

import time
from http import cookiejar
from typing import TYPE_CHECKING

from interpreter.dotnet import core
from interpreter.dotnet.fields import readable, settable
from interpreter.dotnet.net.uris import Uri
from interpreter.dotnet.security.credentials import NETWORK_CREDENTIAL, NetworkCredential
from interpreter.dotnet.text.faults import bad_argument, required
from interpreter.dotnet.time.dates import DATE_TIME, DateTime
from interpreter.dotnet.types import NetType, define_type
from interpreter.values.base import Tracked
from interpreter.values.tables import Hashtable

if TYPE_CHECKING:
    import httpx

USER_AGENT = "Mozilla/5.0 (compatible; smaflow) PowerShell/7.6"


class Cookie(Tracked):
    saved = ("name", "value", "path", "domain", "secure", "http_only", "expires", "host_only")

    def __init__(self, name: str = "", value: str = "", path: str = "", domain: str = "") -> None:
        self.name = name
        self.value = value
        self.path = path
        self.domain = domain
        self.secure = self.http_only = self.host_only = False
        self.expires = DateTime(0)

    @classmethod
    def of(cls, stored: cookiejar.Cookie, host: str) -> Cookie:
        domain = host if stored.domain == f"{host}.local" else stored.domain
        cookie = cls(stored.name, stored.value or "", stored.path, domain)
        cookie.secure, cookie.host_only = stored.secure, not stored.domain_specified
        cookie.http_only = any(map(stored.has_nonstandard_attr, ("HttpOnly", "httponly")))
        if stored.expires:
            cookie.expires = DateTime.from_timestamp(stored.expires)
        return cookie

    @property
    def expired(self) -> bool:
        return bool(self.expires.ticks) and self.expires.timestamp() <= time.time()

    def applies_to(self, url: httpx.URL) -> bool:
        domain, folder = self.domain.lower().lstrip("."), self.path.rstrip("/") + "/"
        is_there = url.host == domain or (not self.host_only and url.host.endswith(f".{domain}"))
        return (
            is_there
            and f"{url.path}/".startswith(folder)
            and not self.expired
            and (url.scheme == "https" or not self.secure)
        )

    def to_string(self) -> str:
        return f"{self.name}={self.value}"


class Cookies(Tracked):
    saved = ("held",)

    def __init__(self) -> None:
        self.held: list[Cookie] = []

    def add(self, cookie: Cookie) -> None:
        place = cookie.name, cookie.domain.lower(), cookie.path or "/"
        self.held = [old for old in self.held if (old.name, old.domain.lower(), old.path or "/") != place]
        self.held.append(cookie)
        self.touch()

    def matching(self, url: httpx.URL) -> list[Cookie]:
        return sorted((cookie for cookie in self.held if cookie.applies_to(url)), key=lambda cookie: -len(cookie.path))

    def header(self, url: httpx.URL) -> str:
        return "; ".join(cookie.to_string() for cookie in self.matching(url))

    def take_from(self, response: httpx.Response) -> None:
        import httpx

        jar = _Jar()
        httpx.Cookies(jar).extract_cookies(response)
        host = response.request.url.host
        for stored in jar:
            self.add(Cookie.of(stored, host))
        gone = {(host if domain == f"{host}.local" else domain, path, name) for domain, path, name in jar.deleted}
        self.held = [cookie for cookie in self.held if (cookie.domain, cookie.path or "/", cookie.name) not in gone]
        self.touch()


class _Jar(cookiejar.CookieJar):
    """For one response. It notes the cookies that the server deletes."""

    def __init__(self) -> None:
        super().__init__()
        self.deleted: list[tuple[str | None, ...]] = []

    def clear(self, domain: str | None = None, path: str | None = None, name: str | None = None) -> None:
        self.deleted.append((domain, path, name))


class WebSession(Tracked):
    saved = (
        *("headers", "cookies", "use_default_credentials", "credentials", "user_agent"),
        *("maximum_redirection", "maximum_retry_count", "retry_interval_in_seconds"),
    )

    def __init__(self) -> None:
        self.headers = Hashtable()
        self.cookies = Cookies()
        self.use_default_credentials = False
        self.credentials: NetworkCredential | None = None
        self.user_agent = USER_AGENT
        self.maximum_redirection = -1
        self.maximum_retry_count = 0
        self.retry_interval_in_seconds = 5


COOKIE = define_type("System.Net.Cookie", Cookie)
COOKIES = define_type("System.Net.CookieContainer", Cookies)
WEB_SESSION = define_type("Microsoft.PowerShell.Commands.WebRequestSession", WebSession)

settable(COOKIE, HttpOnly=core.BOOLEAN, Domain=core.STRING, Expires=DATE_TIME, Name=core.STRING, Path=core.STRING)
settable(COOKIE, Secure=core.BOOLEAN, Value=core.STRING)
readable(COOKIE, "Expired")
COOKIE.lacks("Comment CommentUri Discard Port TimeStamp Version")

WEB_SESSION.constructor(lambda _: WebSession())
readable(WEB_SESSION, "Headers")
settable(
    WEB_SESSION,
    Cookies=COOKIES,
    UseDefaultCredentials=core.BOOLEAN,
    Credentials=NETWORK_CREDENTIAL,
    UserAgent=core.STRING,
    MaximumRedirection=core.INT32,
    MaximumRetryCount=core.INT32,
    RetryIntervalInSeconds=core.INT32,
)
WEB_SESSION.lacks("Certificates Proxy")

COOKIES.constructor(lambda _: Cookies())
COOKIES.prop("Count")(lambda cookies: len(cookies.held))
COOKIES.method("GetAllCookies")(lambda cookies: CookieList(cookies.held))
COOKIES.lacks("Capacity MaxCookieSize PerDomainCapacity")


class CookieList(Tracked):
    saved = ("cookies",)

    def __init__(self, cookies: list[Cookie]) -> None:
        self.cookies = list(cookies)

    def elements(self) -> list[Cookie]:
        return self.cookies


COOKIE_LIST = define_type("System.Net.CookieCollection", CookieList, interfaces=(core.ICOLLECTION,))
COOKIE_LIST.prop("Count")(lambda found: len(found.cookies))
COOKIE_LIST.lacks("IsReadOnly IsSynchronized SyncRoot")


@COOKIE_LIST.method("get_Item")
def cookie_named(found: CookieList, name: str) -> Cookie | None:
    return next((cookie for cookie in found.cookies if cookie.name.lower() == name.lower()), None)


@COOKIE_LIST.method("get_Item")
def cookie_at(found: CookieList, index: int) -> Cookie | None:
    return found.cookies[index] if -len(found.cookies) <= index < len(found.cookies) else None


@COOKIE.constructor
def new_cookie(_: NetType, name: str = "", value: str = "", path: str = "", domain: str = "") -> Cookie:
    return Cookie(name, value, path, domain)


def _url(uri: Uri) -> httpx.URL:
    import httpx

    return httpx.URL(required(uri, "uri").absolute_uri)


@COOKIES.method("Add")
def add_cookie(cookies: Cookies, cookie: Cookie) -> None:
    if not required(cookie, "cookie").domain:
        raise bad_argument("The parameter 'cookie.Domain' cannot be an empty string.", "cookie")
    cookies.add(cookie)


@COOKIES.method("Add")
def add_cookie_for(cookies: Cookies, uri: Uri, cookie: Cookie) -> None:
    if not required(cookie, "cookie").domain:
        cookie.domain, cookie.host_only = _url(uri).host, True
    cookie.touch()
    cookies.add(cookie)


@COOKIES.method("GetCookies")
def cookies_for(cookies: Cookies, uri: Uri) -> CookieList:
    return CookieList(cookies.matching(_url(uri)))


@COOKIES.method("GetCookieHeader")
def header_for(cookies: Cookies, uri: Uri) -> str:
    return cookies.header(_url(uri))
