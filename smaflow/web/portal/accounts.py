"""Signing in and out, one's own password, users, and the audit trail."""

from __future__ import annotations

from starlette.responses import Response

from runtime.access.model import Role
from runtime.errors import Refused
from smaflow.web import sessions
from smaflow.web.portal.pages import done, form_of, page, routes, whole_number, with_news
from smaflow.web.routing import ANYONE
from smaflow.web.visit import Visit

_AUDIT_ROWS = 50


@routes.get("/sign-in", ANYONE)
def sign_in_form(visit: Visit) -> Response:
    return page(visit, "sign-in.html", then=visit.field("next") or visit.query.get("next", ""))


@routes.post("/sign-in", ANYONE, most_bytes=16_384)
@form_of(sign_in_form)
def sign_in(visit: Visit) -> Response:
    return sessions.sign_in(visit, visit.field("name"), visit.field("password"), visit.field("next"))


@routes.get("/sign-in/link", ANYONE)
@form_of(sign_in_form)
def sign_in_by_link(visit: Visit) -> Response:
    """`sma serve` and `sma user link` print this address."""
    return sessions.sign_in_by_link(visit, visit.query.get("token", ""))


@routes.post("/sign-out", Role.READER)
def sign_out(visit: Visit) -> Response:
    return sessions.end_session(visit, "/sign-in")


@routes.get("/account", Role.READER)
def account(visit: Visit) -> Response:
    return page(visit, "account.html")


@routes.post("/account/password", Role.READER)
@form_of(account)
def change_own_password(visit: Visit) -> Response:
    user = visit.user
    if user.password_hash:
        visit.site.passwords.check(visit.installation, user.name, visit.field("present"), visit.address)
    if visit.field("password") != visit.field("again"):
        raise Refused("The two new passwords differ.")
    user = visit.installation.users.set_password(user.name, visit.field("password"))
    return with_news(sessions.begin_session(visit, user, "/account"), "Your password was changed.")


@routes.get("/users", Role.ADMIN)
def user_list(visit: Visit) -> Response:
    installation = visit.installation
    return page(visit, "users.html", users=installation.users.all(), tokens=installation.passes.tokens(), roles=Role)


@routes.post("/users/add", Role.ADMIN)
@form_of(user_list)
def add_user(visit: Visit) -> Response:
    name, role = visit.field("name").strip(), _role(visit)
    visit.target = f"{name} as {role}"
    visit.installation.users.add(name, role, visit.field("password") or None)
    return done("/users", f"{name} was added.")


@routes.post("/users/change", Role.ADMIN)
@form_of(user_list)
def change_user(visit: Visit) -> Response:
    users, name, role, password = visit.installation.users, _other(visit), _role(visit), visit.field("password")
    visit.target = f"{name} as {role}{', with a new password' if password else ''}"
    if password:
        users.set_password(name, password)
    users.set_role(name, role)
    return done("/users", f"{name} was changed.")


@routes.post("/users/remove", Role.ADMIN)
@form_of(user_list)
def remove_user(visit: Visit) -> Response:
    name = visit.target = _other(visit)
    visit.installation.users.remove(name)
    return done("/users", f"{name} was removed.")


@routes.post("/users/revoke", Role.ADMIN)
@form_of(user_list)
def revoke_token(visit: Visit) -> Response:
    visit.target = visit.field("token")
    visit.installation.passes.revoke(visit.field("token"))
    return done("/users", "The token was revoked.")


def _role(visit: Visit) -> Role:
    if visit.field("role") not in list(Role):
        raise Refused(f"The roles are {', '.join(Role)}.")
    return Role(visit.field("role"))


def _other(visit: Visit) -> str:
    name = visit.installation.users.find(visit.field("user")).name
    if name == visit.user.name:
        raise Refused("Only another admin can change or remove your account, so that one always remains.")
    return name


@routes.get("/audit", Role.ADMIN)
def audit_trail(visit: Visit) -> Response:
    before = whole_number(visit.query.get("before"), "before")
    entries = visit.installation.audit.newest_first(_AUDIT_ROWS + 1, before)
    older = entries[_AUDIT_ROWS - 1].number if len(entries) > _AUDIT_ROWS else None
    return page(visit, "audit.html", entries=entries[:_AUDIT_ROWS], before=before, older=older)
