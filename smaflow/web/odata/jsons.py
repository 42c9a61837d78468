"""OData's two forms of JSON."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

import msgspec
from starlette.responses import Response

from smaflow.web.odata.edm import CONTAINER, Kind, time_text, whole
from smaflow.web.odata.model import SUBTYPE, EntitySet, Feed, Property, Row
from smaflow.web.problems import Problem


class _Json:
    media_type: str

    def __init__(self, root: str) -> None:
        self._root = root

    def _reply(self, content: Any, status: int = 200) -> Response:
        return Response(msgspec.json.encode(content), status, media_type=f"{self.media_type};charset=utf-8")

    def _values(self, row: Row, properties: Sequence[Property]) -> Row:
        kinds = ("", row.get(SUBTYPE))
        return {each.name: self._value(each.kind, row[each.name]) for each in properties if each.subtype in kinds}

    def _value(self, kind: Kind, value: Any) -> Any:
        if value is None:
            return None
        return whole(value) if kind is Kind.STRING else self._time(value) if kind is Kind.TIME else value

    def _time(self, milliseconds: float) -> Any:
        return time_text(milliseconds)

    def _fault(self, problem: Problem) -> Row:
        return {"code": problem.code, "message": {"lang": "en-US", "value": whole(problem.message)}}


class Verbose(_Json):
    media_type = "application/json;odata=verbose"

    def service(self, names: Iterable[str]) -> Response:
        return self._reply({"d": {"EntitySets": list(names)}})

    def feed(self, feed: Feed) -> Response:
        content: Row = {} if feed.total is None else {"__count": str(feed.total)}
        content["results"] = [self._entry(feed.entities, row, feed.properties) for row in feed.rows]
        return self._reply({"d": content | ({"__next": feed.next} if feed.next else {})})

    def entry(self, entities: EntitySet, row: Row, properties: Sequence[Property]) -> Response:
        return self._reply({"d": self._entry(entities, row, properties)})

    def value(self, property: Property, value: Any) -> Response:
        return self._reply({"d": {property.name: self._value(property.kind, value)}})

    def error(self, problem: Problem) -> Response:
        return self._reply({"error": self._fault(problem)}, problem.status)

    def _entry(self, entities: EntitySet, row: Row, properties: Sequence[Property]) -> Row:
        address = self._root + entities.address(row)
        about: Row = {"id": address, "uri": address, "type": entities.type_of(row)}
        if entities.media:
            about |= dict.fromkeys(("edit_media", "media_src"), f"{address}/$value")
            about["content_type"] = "application/octet-stream"
        if entities.actions:
            about["actions"] = {
                f"{self._root}$metadata#{CONTAINER}.{name}": [{"title": name, "target": f"{address}/{name}"}]
                for name, *_ in entities.actions
            }
        links = {link.name: {"__deferred": {"uri": f"{address}/{link.name}"}} for link in entities.links}
        return {"__metadata": about, **links, **self._values(row, properties)}

    def _value(self, kind: Kind, value: Any) -> Any:
        return {"results": value} if kind is Kind.PAIRS else super()._value(kind, value)

    def _time(self, milliseconds: float) -> Any:
        return msgspec.Raw(rf'"\/Date({milliseconds:.0f})\/"')  # Only its escaped slashes tell it from a string.


class Light(_Json):
    media_type = "application/json;odata=minimalmetadata"

    def service(self, names: Iterable[str]) -> Response:
        return self._reply(self._about("") | {"value": [{"name": name, "url": name} for name in names]})

    def feed(self, feed: Feed) -> Response:
        content = self._about(f"#{feed.entities.name}")
        if feed.total is not None:
            content["odata.count"] = str(feed.total)
        content["value"] = [self._entry(feed.entities, row, feed.properties) for row in feed.rows]
        return self._reply(content | ({"odata.nextLink": feed.next} if feed.next else {}))

    def entry(self, entities: EntitySet, row: Row, properties: Sequence[Property]) -> Response:
        return self._reply(self._about(f"#{entities.name}/@Element") | self._entry(entities, row, properties))

    def value(self, property: Property, value: Any) -> Response:
        return self._reply(self._about(f"#{property.kind}") | {"value": self._value(property.kind, value)})

    def error(self, problem: Problem) -> Response:
        return self._reply({"odata.error": self._fault(problem)}, problem.status)

    def _about(self, fragment: str) -> Row:
        return {"odata.metadata": f"{self._root}$metadata{fragment}"}

    def _entry(self, entities: EntitySet, row: Row, properties: Sequence[Property]) -> Row:
        return ({"odata.type": entities.type_of(row)} if entities.subtypes else {}) | self._values(row, properties)
