"""`POST /webhooks?token=...`"""

from __future__ import annotations

from starlette.responses import JSONResponse, Response

from cmdlets import CATALOG
from runtime.webhooks import calling
from smaflow.web.bodies import text_of
from smaflow.web.routing import ANYONE, Door, Routes
from smaflow.web.visit import Visit

MOST_BYTES = 512 << 10

routes = Routes("", Door.SERVICE)


@routes.post("/webhooks", ANYONE, most_bytes=MOST_BYTES)
def call_webhook(visit: Visit) -> Response:
    sent = visit.request.headers
    # A cookie may be a session of the portal's, and a job's parameters are there for others to see.
    headers = {name.title(): ", ".join(sent.getlist(name)) for name in set(sent) - {"cookie"}}
    token, body = visit.query.get("token", ""), text_of(visit.request, visit.body)
    job = calling.call(visit.installation, CATALOG, token, dict(sorted(headers.items())), body, visit.address)
    return JSONResponse({"JobIds": [job.id]}, 202)
