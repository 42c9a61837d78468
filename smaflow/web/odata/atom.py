"""Atom and plain XML. Scripts match this text with regular expressions, so its prefixes and attributes are fixed."""

from __future__ import annotations

import re
import time
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from starlette.responses import Response

from smaflow.web.odata.edm import CONTAINER, Kind, time_text, whole
from smaflow.web.odata.model import SUBTYPE, EntitySet, Feed, Property, Row
from smaflow.web.problems import Problem

ATOM = "http://www.w3.org/2005/Atom"
DATA = "http://schemas.microsoft.com/ado/2007/08/dataservices"
METADATA = f"{DATA}/metadata"
_PREFIXES = f'xmlns:d="{DATA}" xmlns:m="{METADATA}"'
_SPECIAL = re.compile('[&<>"\0-\x08\x0b-\x1f\ufffe\uffff]')
_ESCAPES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "\r": "&#xD;"}
_SPECIAL_IN_TEXT = re.compile(_SPECIAL.pattern.replace('"', ""))


def escape(text: str, special: re.Pattern[str] = _SPECIAL) -> str:
    """What XML cannot hold, not even as a reference, becomes U+FFFD."""
    return special.sub(lambda found: _ESCAPES.get(found[0], "\ufffd"), whole(text))


def document(text: str, media_type: str = "application/xml", status: int = 200) -> Response:
    content = f'<?xml version="1.0" encoding="utf-8"?>{text}'
    return Response(content, status, media_type=f"{media_type};charset=utf-8")


class Atom:
    def __init__(self, root: str) -> None:
        self._root = escape(root)
        self._namespaces = f'xml:base="{self._root}" xmlns="{ATOM}" {_PREFIXES}'
        self._updated = f"<updated>{time.strftime('%Y-%m-%dT%H:%M:%SZ', time.gmtime())}</updated>"

    def service(self, names: Iterable[str]) -> Response:
        sets = "".join(f'<collection href="{name}"><atom:title>{name}</atom:title></collection>' for name in names)
        return document(
            f'<service xml:base="{self._root}" xmlns="http://www.w3.org/2007/app" xmlns:atom="{ATOM}">'
            f"<workspace><atom:title>Default</atom:title>{sets}</workspace></service>"
        )

    def feed(self, feed: Feed) -> Response:
        name = feed.entities.name
        count = "" if feed.total is None else f"<m:count>{feed.total}</m:count>"
        entries = (
            "".join(map(self._writer(feed.entities, feed.properties, ""), feed.rows)) or "<author><name /></author>"
        )
        following = f'<link rel="next" href="{escape(feed.next)}" />' if feed.next else ""
        return document(
            f'<feed {self._namespaces}>{count}<id>{self._root}{name}</id><title type="text">{name}</title>'
            f'{self._updated}<link rel="self" title="{name}" href="{name}" />{entries}{following}</feed>',
            "application/atom+xml;type=feed",
        )

    def entry(self, entities: EntitySet, row: Row, properties: Sequence[Property]) -> Response:
        text = self._writer(entities, properties, f" {self._namespaces}")(row)
        return document(text, "application/atom+xml;type=entry")

    def value(self, property: Property, value: Any) -> Response:
        return document(_element(property, f" {_PREFIXES}")(value))

    def error(self, problem: Problem) -> Response:
        message = f'<m:message xml:lang="en-US">{escape(problem.message)}</m:message>'
        text = f'<m:error xmlns:m="{METADATA}"><m:code>{problem.code}</m:code>{message}</m:error>'
        return document(text, status=problem.status)

    def _writer(self, entities: EntitySet, properties: Sequence[Property], namespaces: str) -> Callable[[Row], str]:
        """All that is the same for each entry is put together once. NUL stands for its address."""
        kind, root = entities.type, self._root
        around = f'<link rel="edit" title="{kind}" href="\0" />'
        for name, *_, many in entities.links:
            media_type = f"application/atom+xml;type={'feed' if many else 'entry'}"
            around += f'<link rel="{DATA}/related/{name}" type="{media_type}" title="{name}" href="\0/{name}" />'
        around += f"<title />{self._updated}<author><name /></author>"
        if entities.media:
            around += f'<link rel="edit-media" title="{kind}" href="\0/$value" />'
        for name, *_ in entities.actions:
            about = f"{root}$metadata#{CONTAINER}.{name}"
            around += f'<m:action metadata="{about}" title="{name}" target="{root}\0/{name}" />'
        before, after = '<content type="application/xml">', "</content>"
        if entities.media:
            before, after = '<content type="application/octet-stream" src="\0/$value" />', ""
        around += before
        elements = [(each.name, each.subtype, _element(each)) for each in properties]

        def write(row: Row) -> str:
            address, subtype = entities.address(row), row.get(SUBTYPE)
            values = "".join([element(row[name]) for name, only, element in elements if not only or only == subtype])
            return (
                f'<entry{namespaces}><id>{root}{address}</id><category term="{entities.type_of(row)}" '
                f'scheme="{DATA}/scheme" />{around.replace(chr(0), address)}'
                f"<m:properties>{values}</m:properties>{after}</entry>"
            )

        return write


def plain(kind: Kind, value: Any) -> str:
    return _WRITERS.get(kind, str)(value) if kind is not Kind.STRING else whole(value)


_WRITERS: dict[Kind, Callable[[Any], str]] = {
    Kind.STRING: lambda text: escape(text, _SPECIAL_IN_TEXT),
    Kind.TIME: time_text,
    Kind.BOOLEAN: lambda truth: "true" if truth else "false",
    Kind.PAIRS: lambda _: "",
}


def _element(property: Property, namespaces: str = "") -> Callable[[Any], str]:
    """A string has no attribute, so PowerShell reads it as one. Clients read a stream's text as an element."""
    name, kind, write = property.name, property.kind, _WRITERS.get(property.kind, str)
    attributes = ' xml:space="preserve"' if name == "StreamText" else "" if kind is Kind.STRING else f' m:type="{kind}"'
    start, end = f"<d:{name}{namespaces}{attributes}", f"</d:{name}>"
    return lambda value: f'{start} m:null="true" />' if value is None else f"{start}>{write(value)}{end}"
