"""The portal's pages."""

from __future__ import annotations

from html import escape

from starlette.responses import HTMLResponse, RedirectResponse, Response

from runtime.access.model import Role
from smaflow.web import sessions
from smaflow.web.problems import Problem
from smaflow.web.routing import ANYONE, Door, Routes
from smaflow.web.visit import Visit


def _refuse(visit: Visit, problem: Problem) -> Response:
    if problem.status == 401 and visit.request.url.path != "/sign-in":
        return RedirectResponse("/sign-in", 303)
    return HTMLResponse(f"<p>{escape(problem.message)}", problem.status)


routes = Routes("", Door.PORTAL, _refuse)


@routes.get("/sign-in", ANYONE)
def sign_in_form(visit: Visit) -> Response:
    return HTMLResponse('<form method="post"><input name="name"><input name="password" type="password"><button>Sign in')


@routes.post("/sign-in", ANYONE, most_bytes=16_384)
def sign_in(visit: Visit) -> Response:
    return sessions.sign_in(visit, visit.field("name"), visit.field("password"), visit.field("next"))


@routes.get("/sign-in/link", ANYONE)
def sign_in_by_link(visit: Visit) -> Response:
    """`sma serve` and `sma user link` print this address."""
    return sessions.sign_in_by_link(visit, visit.query.get("token", ""))


@routes.post("/sign-out", Role.READER)
def sign_out(visit: Visit) -> Response:
    return sessions.end_session(visit, "/sign-in")


@routes.get("/", Role.READER)
def home(visit: Visit) -> Response:
    field = f'<input type="hidden" name="csrf" value="{visit.csrf_token}">'
    return HTMLResponse(f'{escape(visit.user.name)}<form method="post" action="/sign-out">{field}<button>Sign out')
