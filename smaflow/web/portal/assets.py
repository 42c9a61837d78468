"""Assets. No page is given a secret's value."""

from __future__ import annotations

import time
from typing import Any

from starlette.responses import Response

from interpreter.inspection import describe_values
from interpreter.snapshot import decode_value, encode_value
from runtime.access.model import Role
from runtime.assets.model import Asset, Connection, Variable
from runtime.assets.store import Assets
from runtime.errors import Refused
from smaflow.web.portal.pages import done, form_of, page, routes
from smaflow.web.problems import Problem
from smaflow.web.visit import Visit

EXPIRY_WARNING_SECONDS = 14 * 86_400
_KINDS = ("variables", "credentials", "certificates", "connections", "modules")
_LARGEST_VALUE_SHOWN = 1 << 16


def _kind_of(visit: Visit) -> tuple[str, Assets[Any]]:
    kind = visit.query.get("kind", _KINDS[0])
    if kind not in _KINDS:
        raise Problem(404, f"The kinds of asset are {', '.join(_KINDS)}.")
    return kind, getattr(visit.installation, kind)


@routes.get("/assets", Role.READER)
def asset_list(visit: Visit) -> Response:
    kind, store = _kind_of(visit)
    rows = [(asset, _shown(visit, asset)) for asset in store.all()]
    return page(visit, "assets.html", kinds=_KINDS, kind=kind, rows=rows, soon=time.time() + EXPIRY_WARNING_SECONDS)


def _shown(visit: Visit, asset: Asset) -> str:
    if isinstance(asset, Connection):
        values = visit.installation.connections.shown(asset.name)[1].items()
        return "; ".join(
            f"{field.name}={'***' if field.encrypted else '' if value is None else value}" for field, value in values
        )
    if isinstance(asset, Variable) and (data := visit.installation.variables.shown(asset.name)[1]) is not None:
        if len(data) > _LARGEST_VALUE_SHOWN:
            return f"({len(data):,} bytes)"
        return describe_values({asset.name: decode_value(data)})[asset.name]
    return ""


@routes.post("/assets/variable", Role.ADMIN)
@form_of(asset_list)
def set_variable(visit: Visit) -> Response:
    variables, name = visit.installation.variables, visit.field("name")
    visit.target = name
    old = _existing(visit, variables, name)
    description, value = visit.field("description").strip(), visit.field("value").replace("\r\n", "\n")
    if old and not value:
        variables.describe(name, description, visit.actor)
    else:
        # A count or a flag that silently became text would change what runbooks do with it.
        if old and not isinstance(decode_value(variables.read(name)[1]), str | None):
            raise Refused(f"'{name}' holds something other than text. 'sma asset set variable' changes it.")
        data, encrypted = encode_value(value), "encrypted" in visit.form
        if old:
            variables.update(name, data, visit.actor, description=description)
        else:
            variables.set(name, data, visit.actor, description=description, encrypted=encrypted, replace=False)
    return done("/assets", f"The variable {name} was saved.")


@routes.post("/assets/credential", Role.ADMIN)
@form_of(asset_list)
def set_credential(visit: Visit) -> Response:
    credentials, name = visit.installation.credentials, visit.field("name")
    visit.target = name
    old, description = _existing(visit, credentials, name), visit.field("description").strip()
    user, password = visit.field("user").strip(), visit.field("password") or None
    credentials.set(name, user, password, visit.actor, description=description, replace=old)
    return done("/assets?kind=credentials", f"The credential {name} was saved.")


def _existing(visit: Visit, store: Assets[Any], name: str) -> bool:
    """The form for a new asset must not replace one, as a secret cannot be read back and restored."""
    return "new" not in visit.form and store.find(name) is not None


@routes.post("/assets/remove", Role.ADMIN)
@form_of(asset_list)
def remove_asset(visit: Visit) -> Response:
    kind, store = _kind_of(visit)
    name = visit.field("name")
    visit.target = f"{store.kind} {name}"
    store.remove(name, visit.actor)
    return done(f"/assets?kind={kind}", f"The {store.kind} {name} was removed.")
