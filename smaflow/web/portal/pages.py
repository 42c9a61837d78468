"""What all pages share: their table of routes, the templates, and the ways in which a form is answered."""

from __future__ import annotations

import time
from collections.abc import Callable
from functools import cache, wraps
from hashlib import sha256
from importlib.resources import files
from typing import Any
from urllib.parse import quote, unquote, urlencode

import jinja2
from markupsafe import Markup
from starlette.responses import HTMLResponse, RedirectResponse, Response

from grammar.diagnostics import SourceError
from interpreter.utf16 import rejoin
from runtime.access.model import Role
from runtime.errors import NotFound, Refused
from smaflow.web.portal import wording
from smaflow.web.problems import Problem
from smaflow.web.routing import ANYONE, Door, Handler, Routes
from smaflow.web.visit import Visit

_NEWS_COOKIE = "sma-news"
_LONGEST_NEWS = 300
_MEDIA_TYPES = {"css": "text/css", "js": "text/javascript", "svg": "image/svg+xml"}


def _refuse(visit: Visit, problem: Problem) -> Response:
    if problem.status == 401:
        then = _address(visit) if visit.request.method == "GET" else "/"
        return RedirectResponse(link("/sign-in", next=None if then == "/" else then), 303)
    return page(visit, "refusal.html", problem.status, status_code=problem.status, message=problem.message)


routes = Routes("", Door.PORTAL, _refuse)


def page(visit: Visit, template: str, status: int = 200, /, **values: Any) -> Response:
    problem = getattr(visit.request.state, "problem", None)
    news = visit.request.cookies.get(_NEWS_COOKIE, "")
    shared = {
        "user": visit.signed_in,
        "is_operator": visit.may(Role.OPERATOR),
        "is_admin": visit.may(Role.ADMIN),
        "csrf": Markup('<input type="hidden" name="csrf" value="{}">').format(visit.csrf_token),
        "address": _address(visit),
        "section": "/" + visit.request.url.path.split("/")[1],
        "zone": time.strftime("%Z"),
        "news": unquote(news),
        "problem": problem and problem.message,
        "sent": visit.field,
    }
    response = fragment(template, **shared | values)
    response.status_code = problem.status if problem else status
    if news:
        response.delete_cookie(_NEWS_COOKIE)
    return response


def fragment(template: str, /, **values: Any) -> Response:
    return HTMLResponse(utf8(_templates().get_template(template).render(values)))


def utf8(text: str) -> bytes:
    """A runbook's text may hold surrogates, in pairs or alone."""
    return rejoin(text).encode(errors="replace")


def done(address: str, news: str = "") -> Response:
    """Send the browser on after a change."""
    return with_news(RedirectResponse(address, 303), news)


def with_news(response: Response, news: str) -> Response:
    """For the next page to show. It is in a cookie, so that no link can put words on a page."""
    if news:
        response.set_cookie(_NEWS_COOKIE, quote(news[:_LONGEST_NEWS], safe=""), max_age=30, httponly=True)
    return response


def form_of(origin: Handler) -> Callable[[Handler], Handler]:
    """Answer a refusal with the form's own page, which shows the reason and keeps what was typed."""

    def decorate(handler: Handler) -> Handler:
        @wraps(handler)
        def answer(visit: Visit) -> Response:
            try:
                return handler(visit)
            except (Refused, NotFound, SourceError, Problem) as error:
                visit.request.state.problem = Problem.of(error)
                return origin(visit)

        return answer

    return decorate


def link(path: str, /, **query: object) -> str:
    given = {name: value for name, value in query.items() if value not in (None, "")}
    return f"{path}?{urlencode(given)}" if given else path


def whole_number(text: str | None, what: str) -> int | None:
    """None for a field that was left empty."""
    text = (text or "").strip()
    if text and not (text.isascii() and text.isdigit() and len(text) < 16):
        raise Problem(400, f"{what} must be a whole number, not '{text[:40]}'.")
    return int(text) if text else None


def _address(visit: Visit) -> str:
    """Where this page can be loaded again. A form is sent to its page's address with a verb added."""
    path, query = quote(visit.request.scope["path"]), visit.request.url.query
    if visit.request.method != "GET":
        path = path.rpartition("/")[0] or "/"
    return f"/{path.lstrip('/')}{'?' if query else ''}{query}"


@cache
def _templates() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.filters |= {name: getattr(wording, name) for name in wording.__all__}
    addresses = {name: f"/static/{name}?{sha256(data).hexdigest()[:8]}" for name, data in _static_files().items()}
    environment.globals |= {"link": link, "static": addresses.__getitem__}
    environment.globals["ui"] = environment.get_template("parts.html").module
    return environment


@cache
def _static_files() -> dict[str, bytes]:
    return {file.name: file.read_bytes() for file in (files(__package__) / "static").iterdir()}


@routes.get("/static/{name}", ANYONE)
def static_file(visit: Visit) -> Response:
    """Pages add a digest of the file to its address, so a browser may keep it for good."""
    name = visit.path["name"]
    if name not in _static_files():
        raise Problem(404, "There is nothing at this address.")
    headers = {"Cache-Control": "max-age=31536000, immutable"}
    return Response(_static_files()[name], headers=headers, media_type=_MEDIA_TYPES[name.rpartition(".")[2]])
