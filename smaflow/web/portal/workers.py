"""Workers, the deployment, and the installation's settings."""

from __future__ import annotations

from typing import Any

from starlette.responses import Response

from runtime.access.model import Role
from runtime.configuration import SETTINGS
from smaflow.web.portal.pages import done, form_of, page, routes
from smaflow.web.visit import Visit


@routes.get("/workers", Role.READER)
def worker_list(visit: Visit) -> Response:
    installation = visit.installation
    workers = installation.workers.all()
    return page(
        visit,
        "workers.html",
        workers=workers,
        alive={worker.name.lower() for worker in workers if worker.is_alive},
        deployment=[each.name for each in installation.workers.deployment()],
        settings=[(name, SETTINGS[name], _as_text(value)) for name, value in installation.configuration.read().items()],
    )


def _as_text(value: Any) -> str:
    return ", ".join(value) if isinstance(value, list) else str(value)


@routes.post("/workers/deploy", Role.ADMIN)
@form_of(worker_list)
def deploy_workers(visit: Visit) -> Response:
    names = [name.strip() for name in visit.field("names").splitlines() if name.strip()]
    visit.target = ", ".join(names) or "(any)"
    visit.installation.workers.deploy(names, visit.actor)
    return done("/workers", "The deployment was saved.")


@routes.post("/workers/configure", Role.ADMIN)
@form_of(worker_list)
def change_setting(visit: Visit) -> Response:
    name, value = visit.field("setting"), visit.field("value")
    visit.target = f"{name}={value}"
    visit.installation.configuration.change({name: value}, visit.actor)
    return done("/workers", f"{name} was changed.")
