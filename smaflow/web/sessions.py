"""Signing a browser in and out."""

from __future__ import annotations

import re

from starlette.responses import RedirectResponse, Response

from runtime.access.model import PassKind, User
from smaflow.web.authentication import cookie_name, refuse_other_sites
from smaflow.web.problems import Problem
from smaflow.web.visit import Visit


def sign_in(visit: Visit, name: str, password: str, then: str = "/") -> Response:
    """Raises a Problem: 401, or 429 after too many failures."""
    return begin_session(visit, visit.site.passwords.check(visit.installation, name, password, visit.address), then)


def sign_in_by_link(visit: Visit, secret: str, then: str = "/") -> Response:
    refuse_other_sites(visit)
    if user := visit.installation.passes.redeem(secret, PassKind.LINK):
        return begin_session(visit, user, then)
    raise Problem(403, "This link has been used, or has expired. 'sma user link NAME' prints another.")


def begin_session(visit: Visit, user: User, then: str = "/") -> Response:
    """For a user who has proved who they are. `then` may come from the request: only a path of ours is followed."""
    installation = visit.installation
    with installation.database:
        secret = installation.passes.issue(user, PassKind.SESSION)  # First, since it waits its turn.
        installation.passes.redeem(visit.session, PassKind.SESSION)
        installation.audit.record(user.name, visit.address, "sign in", status=303)
    response = RedirectResponse(own_path(then), 303)
    response.set_cookie(cookie_name(visit), secret, secure=visit.request.base_url.is_secure, httponly=True)
    return response


def end_session(visit: Visit, then: str = "/") -> Response:
    visit.installation.passes.redeem(visit.session, PassKind.SESSION)
    response = RedirectResponse(own_path(then), 303)
    response.delete_cookie(cookie_name(visit), secure=visit.request.base_url.is_secure, httponly=True)
    return response


def own_path(given: str) -> str:
    """Where it is safe to send a browser."""
    return given if re.fullmatch(r"/(?!/)[^\\\x00-\x20\x7f]*", given) else "/"
