"""All that a handler is given."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, NamedTuple

from starlette.datastructures import FormData
from starlette.requests import Request

from runtime.access.hashing import digest
from runtime.access.model import Role, User
from runtime.hosting import ServiceHost
from runtime.installation import Installation
from runtime.model import Actor
from smaflow.web.problems import Problem

if TYPE_CHECKING:
    from smaflow.web.passwords import Passwords
    from smaflow.web.pool import Pool


class Site(NamedTuple):
    """What one server's requests share."""

    pool: Pool
    passwords: Passwords


class Visit:
    installation: Installation
    """Lent while the handler runs. `refuse` has none, since the database may be what failed."""

    def __init__(self, site: Site, request: Request) -> None:
        self.site = site
        self.request = request
        self.path: Mapping[str, str] = request.path_params
        self.query = request.query_params
        self.address = request.client.host if request.client else ""
        self.signed_in: User | None = None
        self.session = ""
        """The cookie's secret, once it has proved good."""
        self.body = b""
        self.form = FormData()
        """The portal's. An uploaded file is read through its `file`."""
        self.target: str = request.scope["path"]
        """What the audit trail will say was acted on. A handler may put it better."""

    @property
    def user(self) -> User:
        assert self.signed_in is not None, "a route for ANYONE has only signed_in"
        return self.signed_in

    @property
    def actor(self) -> Actor:
        return Actor(f"{self.user.name} (web, {self.address})")

    @property
    def host(self) -> ServiceHost:
        return ServiceHost(self.installation, actor=self.actor)

    @property
    def csrf_token(self) -> str:
        return digest(f"csrf {self.session}") if self.session else ""

    def field(self, name: str, default: str = "") -> str:
        value = self.form.get(name)
        return value if isinstance(value, str) else default

    def may(self, role: Role) -> bool:
        return self.signed_in is not None and self.signed_in.role.covers(role)

    def require(self, role: Role) -> None:
        """For a part of a request that needs more than its route does."""
        if not self.may(role):
            raise Problem(403, f"That needs the {role} role, and {self.user.name} has the {self.user.role} role.")
