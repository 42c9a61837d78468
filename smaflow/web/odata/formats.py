"""Which format a client is answered in."""

from __future__ import annotations

import re

from smaflow.web.odata.atom import Atom
from smaflow.web.odata.edm import ZERO
from smaflow.web.odata.jsons import Light, Verbose
from smaflow.web.problems import Problem
from smaflow.web.visit import Visit

Format = Atom | Verbose | Light

_SHORT_NAMES = {
    "atom": "application/atom+xml",
    "xml": "application/xml",
    "json": "application/json",
    "verbosejson": "application/json;odata=verbose",
}


def root_of(visit: Visit) -> str:
    return f"{visit.request.base_url}{ZERO}/"


def format_for(visit: Visit, *, must_fit: bool = True) -> Format:
    headers, root = visit.request.headers, root_of(visit)
    asked = visit.query.get("$format", "").lower().replace("atom xml", "atom+xml")
    wanted = _SHORT_NAMES.get(asked, asked) or headers.get("accept", "").lower() or "*/*"
    for each in sorted(wanted.replace(" ", "").split(","), key=_preference):
        media_type = each.partition(";")[0]
        if media_type == "application/json":
            # Version 3 gave this name to the light form. A client that does not say that it knows that means the old.
            is_light = "metadata" in each or headers.get("maxdataserviceversion", "") >= "3"
            return Light(root) if is_light and "odata=verbose" not in each else Verbose(root)
        if media_type.endswith(("xml", "*")):
            return Atom(root)
    if must_fit:
        raise Problem(406, "The formats are application/atom+xml, application/xml and application/json.")
    return Atom(root)


def _preference(media_range: str) -> tuple[float, bool]:
    weight = re.search(r";q=([01](?:\.[0-9]*)?)", media_range)
    return -float(weight[1] if weight else 1), "*" in media_range
