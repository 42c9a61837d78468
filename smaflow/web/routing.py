"""The one way to declare a route, and the steps that every request takes to its handler."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from enum import Enum, auto
from typing import NamedTuple

from starlette import routing
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from runtime.access.model import Role
from runtime.errors import StoreError
from smaflow.web import authentication
from smaflow.web.bodies import parse_form, read_body
from smaflow.web.problems import Problem, log
from smaflow.web.visit import Site, Visit

MOST_BYTES = 1 << 20
METHODS = ("GET", "POST", "PUT", "PATCH", "MERGE", "DELETE")


class Door(Enum):
    """Which credentials are taken."""

    PORTAL = auto()
    """A session's cookie."""
    SERVICE = auto()
    """Basic, or a token."""


class Anyone(Enum):
    ANYONE = auto()


ANYONE = Anyone.ANYONE

Handler = Callable[[Visit], Response]
Refuse = Callable[[Visit, Problem], Response]


def refuse_in_json(visit: Visit, problem: Problem) -> Response:
    return JSONResponse({"error": {"code": problem.status, "message": problem.message}}, problem.status)


class Route(NamedTuple):
    method: str
    path: str
    role: Role | Anyone
    door: Door
    handler: Handler
    refuse: Refuse
    action: str
    """What the audit trail calls it."""
    most_bytes: int
    audited: bool
    """False only for a POST that changes nothing, and is one because of its size."""

    def mounted(self, site: Site) -> routing.Route:
        async def endpoint(request: Request) -> Response:
            visit = Visit(site, request)
            try:
                return await self._serve(visit)
            except Exception as error:
                problem = Problem.of(error)
                response = self.refuse(visit, problem)
                response.headers.update(problem.headers)
                if problem.status == 401 and self.door is Door.SERVICE:
                    response.headers.update(authentication.CHALLENGE)
                return response
            finally:
                await visit.form.close()

        return routing.Route(self.path, endpoint, methods=[self.method])

    async def _serve(self, visit: Visit) -> Response:
        request = visit.request
        if self.method == "GET":
            return await run_in_threadpool(self._with_installation, visit, self._admit, self.handler)
        if self.role is not ANYONE or self.door is Door.PORTAL:  # A webhook's token is in no browser's keeping.
            authentication.refuse_other_sites(visit)
        await run_in_threadpool(self._with_installation, visit, self._admit)  # Before a stranger's body is read.
        visit.body = await read_body(request, self.most_bytes)
        if self.door is Door.PORTAL:
            visit.form = await parse_form(request, visit.body)
        if self.role is ANYONE:
            return await run_in_threadpool(self._with_installation, visit, self.handler)
        if self.door is Door.PORTAL:
            authentication.check_csrf_token(visit)
        return await run_in_threadpool(self._with_installation, visit, self._audited if self.audited else self.handler)

    @staticmethod
    def _with_installation(visit: Visit, *steps: Callable[[Visit], Response | None]) -> Response:
        with visit.site.pool.borrow() as visit.installation:
            try:
                return [step(visit) for step in steps][-1] or Response()
            finally:
                del visit.installation

    def _admit(self, visit: Visit) -> None:
        if self.door is Door.PORTAL:
            authentication.identify_browser(visit)
        elif self.role is not ANYONE:
            authentication.identify_program(visit)
        if self.role is not ANYONE:
            if visit.signed_in is None:
                raise Problem(401, "Sign in first." if self.door is Door.PORTAL else "Give a password or a token.")
            if not visit.may(self.role) and self.method != "GET":
                visit.installation.audit.record(visit.user.name, visit.address, self.action, visit.target, 403)
            visit.require(self.role)
        if "\0" in visit.target or b"%00" in visit.request.scope["query_string"]:
            raise Problem(400, "The address holds a NUL character.")

    def _audited(self, visit: Visit) -> Response:
        """The entry is stored first, so that not even a crash leaves a change without one."""
        audit, status = visit.installation.audit, 500
        entry = audit.record(visit.user.name, visit.address, self.action, visit.target)
        try:
            response = self.handler(visit)
            status = response.status_code
            return response
        except Exception as error:
            problem = Problem.of(error)
            status = problem.status
            raise problem from None
        finally:
            try:
                audit.conclude(entry, visit.target, status)
            except StoreError as error:  # A client that heard of a failure would ask for the change again.
                log.error("%s", error)


class Routes:
    """Those under one prefix. The first whose method and path fit serves the request."""

    def __init__(self, prefix: str, door: Door, refuse: Refuse = refuse_in_json) -> None:
        self.prefix, self._door, self._refuse = prefix, door, refuse
        self.declared: list[Route] = []

    def get(self, path: str, role: Role | Anyone) -> Callable[[Handler], Handler]:
        return lambda handler: self.add(["GET"], path, role, handler)

    def post(self, path: str, role: Role | Anyone, *, most_bytes: int = MOST_BYTES) -> Callable[[Handler], Handler]:
        return lambda handler: self.add(["POST"], path, role, handler, most_bytes=most_bytes)

    def add(
        self,
        methods: Sequence[str],
        path: str,
        role: Role | Anyone,
        handler: Handler,
        *,
        action: str | None = None,
        most_bytes: int = MOST_BYTES,
        audited: bool = True,
    ) -> Handler:
        action = action or handler.__name__.strip("_").replace("_", " ")
        for method in methods:
            route = Route(
                method, self.prefix + path, role, self._door, handler, self._refuse, action, most_bytes, audited
            )
            self.declared.append(route)
        return handler

    def table(self) -> list[Route]:
        """With a last route for each method, which takes whatever else is under the prefix."""
        rest = Routes(self.prefix, self._door, self._refuse)
        rest.add(METHODS, "/{rest:path}", Role.READER, self._unknown_request)
        return self.declared + rest.declared

    def _unknown_request(self, visit: Visit) -> Response:
        path, method = visit.request.scope["path"], visit.request.method
        allowed = {route.method for route in self.declared if routing.compile_path(route.path)[0].match(path)}
        if allowed:
            raise Problem(405, f"{method} is not supported at this address.", {"Allow": ", ".join(sorted(allowed))})
        raise Problem(404, "There is nothing at this address.")
