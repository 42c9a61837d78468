"""The routes, put together."""

from __future__ import annotations

from starlette.routing import Router
from starlette.types import ASGIApp

from smaflow.web import monitoring, webhooks
from smaflow.web.headers import with_safe_headers
from smaflow.web.odata import routes as odata
from smaflow.web.passwords import Passwords
from smaflow.web.pool import Pool
from smaflow.web.portal import routes as portal
from smaflow.web.routing import Route
from smaflow.web.visit import Site


def route_table() -> list[Route]:
    """Nothing else is served. The portal has no prefix, so it comes last."""
    return [*monitoring.routes.declared, *webhooks.routes.declared, *odata.routes.table(), *portal.routes.table()]


def make_app(pool: Pool) -> ASGIApp:
    site = Site(pool, Passwords())
    return with_safe_headers(Router([route.mounted(site) for route in route_table()], redirect_slashes=False))
