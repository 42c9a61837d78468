"""Who is asking, and whether it is really they who ask and not a page of another site."""

from __future__ import annotations

import hmac
from base64 import b64decode

from runtime.access.model import PassKind
from runtime.access.passes import TOKEN_PREFIX
from smaflow.web.problems import Problem
from smaflow.web.visit import Visit

CHALLENGE = {"WWW-Authenticate": 'Basic realm="smaflow", charset="UTF-8"'}
"""PowerShell sends its -Credential only after this."""


def cookie_name(visit: Visit) -> str:
    """Browsers share cookies among a host's ports. The prefix keeps other hosts of its domain from setting this one."""
    url = visit.request.base_url
    return f"{'__Host-' if url.is_secure else ''}sma-session-{url.port or 0}"


def identify_browser(visit: Visit) -> None:
    if secret := visit.request.cookies.get(cookie_name(visit)):
        visit.signed_in = visit.installation.passes.holder(secret, PassKind.SESSION)
        visit.session = secret if visit.signed_in else ""


def identify_program(visit: Visit) -> None:
    """By a password or a token. A client that knows only Basic gives its token as the password."""
    scheme, _, given = visit.request.headers.get("authorization", "").partition(" ")
    passes = visit.installation.passes
    if scheme.lower() == "bearer":
        visit.signed_in = passes.holder(given.strip(), PassKind.TOKEN)
        if visit.signed_in is None:
            raise Problem(401, "The token is wrong, or has expired or been revoked.")
    elif scheme.lower() == "basic":
        name, _, password = _decode_basic(given).partition(":")
        holder = passes.holder(password, PassKind.TOKEN) if password.startswith(TOKEN_PREFIX) else None
        visit.signed_in = holder or visit.site.passwords.check(visit.installation, name, password, visit.address)


def _decode_basic(given: str) -> str:
    try:
        data = b64decode(given.strip(), validate=True)
    except ValueError:
        raise Problem(401, "The Authorization header is not Base64.") from None
    try:
        return data.decode()
    except UnicodeDecodeError:  # Windows PowerShell and Python's requests send this.
        return data.decode("latin-1")


def refuse_other_sites(visit: Visit) -> None:
    """A browser adds cookies and remembered Basic credentials to any site's requests, but says whose they are."""
    headers = visit.request.headers
    if site := headers.get("sec-fetch-site"):
        is_ours = site in ("same-origin", "none")
    else:
        is_ours = "origin" not in headers or headers["origin"].partition("://")[2] == headers.get("host")
    if not is_ours:
        raise Problem(403, "This request came from a page of another site, and has been ignored.")


def check_csrf_token(visit: Visit) -> None:
    given = visit.request.headers.get("x-csrf-token") or visit.field("csrf")
    if not hmac.compare_digest(given.encode(errors="replace"), visit.csrf_token.encode()):
        raise Problem(403, "This form is from an earlier sign-in. Load the page again.")
