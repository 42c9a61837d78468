"""The health check."""

from __future__ import annotations

from starlette.responses import JSONResponse, Response

from smaflow.web.routing import ANYONE, Door, Routes
from smaflow.web.visit import Visit

health = Routes("/health", Door.SERVICE)


@health.get("", ANYONE)
def check_health(visit: Visit) -> Response:
    """Anyone may ask, so it says no more than that the database answers."""
    visit.installation.configuration.read()
    return JSONResponse({"status": "ok"})
