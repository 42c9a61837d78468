"""The service's routes. Each write and each action has its own, so that its role stands in the route table."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from starlette.responses import PlainTextResponse, Response

from runtime.access.model import Role
from smaflow.web.odata import atom, queries
from smaflow.web.odata.conditions import check_conditions, check_version, version_for
from smaflow.web.odata.edm import ZERO, Kind, literal
from smaflow.web.odata.formats import format_for, root_of
from smaflow.web.odata.metadata import edmx
from smaflow.web.odata.model import SUBTYPE, Action, EntitySet, Feed, Property, Row
from smaflow.web.odata.payloads import read_arguments, read_entry
from smaflow.web.odata.sets import SETS
from smaflow.web.odata.streams import read_streams
from smaflow.web.problems import Problem
from smaflow.web.routing import Door, Routes
from smaflow.web.visit import Visit

MOST_ACTION_BYTES = 16 << 20
_SET_BY_THE_SERVER = ("LastModifiedBy", "Thumbprint")


def _versioned(visit: Visit, response: Response) -> Response:
    response.headers["DataServiceVersion"] = f"{version_for(visit)}.0;"
    return response


routes = Routes(
    f"/{ZERO}", Door.SERVICE, lambda visit, problem: _versioned(visit, format_for(visit, must_fit=False).error(problem))
)


def _add(
    methods: str, path: str, role: Role, handle: Callable[[Visit], Response], action: str, most_bytes: int = 0
) -> None:
    def handler(visit: Visit) -> Response:
        visit.target = visit.target.removeprefix(f"/{ZERO}/")
        check_version(visit)
        return _versioned(visit, handle(visit))

    routes.add(methods.split(), path, role, handler, action=action, most_bytes=most_bytes)


def _read(visit: Visit) -> Response:
    path = visit.path.get("path", "")
    if path == "$metadata":
        return atom.document(edmx())
    if not path:
        return format_for(visit).service(SETS)
    if path.removesuffix("()") == "JobStreams/GetStreamItems":
        return format_for(visit).feed(read_streams(visit))
    place = queries.resolve(visit, path)
    if place.row is not None:
        return _read_entity(visit, place.entities, place.row, list(place.rest))
    if place.rest == ["$count"]:
        return PlainTextResponse(str(queries.count_feed(visit, place)))
    if place.rest:
        raise Problem(404, f"{place.entities.name} has nothing named '{place.rest[0][:100]}'. Give a key first.")
    return format_for(visit).feed(queries.read_feed(visit, place))


def _read_entity(visit: Visit, entities: EntitySet, row: Row, rest: list[str]) -> Response:
    queries.allow_options(visit, [] if rest else ["$select"])
    named = {each.name: each for each in entities.properties}
    match rest:
        case []:
            return format_for(visit).entry(entities, row, queries.selected(visit, entities))
        case ["$value"] if entities.media:
            return entities.media(visit, row)
        case [name] if name in named:
            return format_for(visit).value(named[name], row[name])
        case [name, "$value"] if name in named and row[name] is not None:
            return PlainTextResponse(atom.plain(named[name].kind, row[name]))
        case [name] if any(action.name == name for action in entities.actions):
            raise Problem(405, f"{name} is an action. Use POST.", {"Allow": "POST"})
    raise Problem(404, f"This {entities.type} has nothing at '{'/'.join(rest)[:100]}'.")


def _addressed(entities: EntitySet, visit: Visit) -> Row:
    queries.allow_options(visit, [])
    row = queries.find(visit, entities, visit.path["key"])
    if not entities.writes.replace_media:  # Which has tags, and checks them itself.
        check_conditions(visit)
    if name := row.get("Name") or row.get("RunbookName") or row.get("ModuleName"):
        visit.target += f" ({name})"
    return row


def _act(entities: EntitySet, action: Action, visit: Visit) -> Response:
    reply = format_for(visit)  # First, so that nothing is done that cannot be answered.
    result = action.run(visit, _addressed(entities, visit), read_arguments(visit, action.parameters))
    if action.returns is None:
        return Response(status_code=204)
    if isinstance(action.returns, Kind):
        return reply.value(Property(action.name, action.returns), result)
    return reply.feed(Feed(SETS[action.returns], result, SETS[action.returns].properties))


def _create(entities: EntitySet, create: Callable[[Visit, Row], str], visit: Visit) -> Response:
    reply = format_for(visit)
    sent = {} if entities.media else read_entry(visit, entities)
    key = create(visit, {name: value for name, value in sent.items() if value is not None})
    row = queries.find(visit, entities, literal(Kind.GUID, key))
    visit.target = f"{entities.address(row)} ({sent['Name']})" if "Name" in sent else entities.address(row)
    response = reply.entry(entities, row, entities.properties)
    response.status_code, response.headers["Location"] = 201, root_of(visit) + entities.address(row)
    return response


def _update(entities: EntitySet, update: Callable[[Visit, Row, Row], object], visit: Visit) -> Response:
    """Clients send back whole entries that they read a while ago, and use PUT for a part of one."""
    row, changes = _addressed(entities, visit), {}
    for name, value in read_entry(visit, entities).items():
        if value == row[name]:
            continue
        if name in entities.writes.changeable:
            changes[name] = value
        elif name == SUBTYPE or not (entities.find(name).kind in (Kind.GUID, Kind.TIME) or name in _SET_BY_THE_SERVER):
            raise Problem(400, f"The {name.strip('@')} of a {entities.type} cannot be changed.")
    if changes:
        update(visit, row, changes)
    return Response(status_code=204)


def _delete(entities: EntitySet, delete: Callable[[Visit, Row], object], visit: Visit) -> Response:
    delete(visit, _addressed(entities, visit))
    return Response(status_code=204)


def _replace_media(entities: EntitySet, replace: Callable[[Visit, Row], Response], visit: Visit) -> Response:
    return replace(visit, _addressed(entities, visit))


def _add_writes(entities: EntitySet) -> None:
    create, update, _, delete, replace_media, most_bytes = entities.writes
    one, noun = f"/{entities.name}({{key}})", entities.type
    admin = partial(_add, role=Role.ADMIN, most_bytes=most_bytes)
    if create:
        admin("POST", f"/{entities.name}", handle=partial(_create, entities, create), action=f"create {noun}")
    if update:
        admin("MERGE PATCH PUT", one, handle=partial(_update, entities, update), action=f"update {noun}")
    if delete:
        admin("DELETE", one, handle=partial(_delete, entities, delete), action=f"delete {noun}")
    if replace_media:
        admin("PUT", f"{one}/$value", handle=partial(_replace_media, entities, replace_media), action=f"edit {noun}")
    for action in entities.actions:
        name, handle = f"{action.name} {noun}", partial(_act, entities, action)
        _add("POST", f"{one}/{action.name}", action.role, handle, name, most_bytes=MOST_ACTION_BYTES)


for _path in ("", "/{path:path}"):
    _add("GET", _path, Role.READER, _read, "read")
for _entities in SETS.values():
    _add_writes(_entities)
