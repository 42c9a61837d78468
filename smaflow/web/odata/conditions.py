"""What a request's headers demand: a version of the protocol, and an entity that has or has not changed."""

from __future__ import annotations

import re

from smaflow.web.problems import Problem
from smaflow.web.visit import Visit

_OLDEST, _NEWEST = 2, 3
"""Version 1 has no pages, and another shape of JSON."""


def version_for(visit: Visit) -> int:
    """That of the reply. Version 2 differs only in what its clients may pass over."""
    return max(_OLDEST, min(_NEWEST, _major(visit, "MaxDataServiceVersion", _NEWEST)))


def check_version(visit: Visit) -> None:
    least, most = _major(visit, "MinDataServiceVersion", _OLDEST), _major(visit, "MaxDataServiceVersion", _NEWEST)
    if not least <= version_for(visit) <= most or _major(visit, "DataServiceVersion", _NEWEST) > _NEWEST:
        raise Problem(400, "This service speaks OData 2.0 and 3.0, and the request's version headers allow neither.")


def check_conditions(visit: Visit, tag: str | None = None) -> bool:
    """For a change to an entity that exists, with this ETag or none. Returns whether the tag decided it."""
    wanted, unwanted = (_tags(visit, name) for name in ("If-Match", "If-None-Match"))
    if wanted and not wanted & {"*", tag}:
        why = "The draft has changed since it was read. Read it again." if tag else "Only a draft has an ETag."
        raise Problem(412, f"If-Match does not fit. {why}")
    if unwanted & {"*", tag}:
        raise Problem(412, "The entity fits If-None-Match, so it was not changed.")
    return bool((wanted | unwanted) - {"*"})


def _tags(visit: Visit, header: str) -> set[str]:
    """A proxy that compresses a reply makes its tag a weak one."""
    listed = ",".join(visit.request.headers.getlist(header)).split(",")
    return {each.strip().removeprefix("W/") for each in listed} - {""}


def _major(visit: Visit, header: str, default: int) -> int:
    found = re.match(r"\s*([0-9]{1,9})\.", visit.request.headers.get(header, ""))
    return int(found[1]) if found else default
