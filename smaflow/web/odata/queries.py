"""From an address and its options to rows."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence
from typing import NamedTuple
from urllib.parse import quote, urlencode

from runtime.texts import is_storable
from smaflow.web.odata.edm import literal
from smaflow.web.odata.expressions import (
    EVERYTHING,
    Expression,
    all_of,
    any_of,
    equal,
    parse_filter,
    parse_values,
)
from smaflow.web.odata.model import EntitySet, Feed, Link, Order, Property, Row, Selection
from smaflow.web.odata.sets import SETS
from smaflow.web.problems import Problem
from smaflow.web.visit import Visit

FEED_OPTIONS = ("$filter", "$orderby", "$top", "$skip", "$skiptoken", "$inlinecount", "$select")
_MOST_ORDERS = 4
_LONGEST_TOKEN = 1_000
"""Servers and proxies limit the length of an address."""
_SEGMENT = re.compile(r"([$\w.]+)(?:\(((?:[^'()]|'[^']*')*+)\))?(?:/|$)")


class Place(NamedTuple):
    """What an address names."""

    entities: EntitySet
    where: Expression = EVERYTHING
    row: Row | None = None
    """None for a feed."""
    rest: Sequence[str] = ()
    """What follows that: a property's name, $value or $count."""


def resolve(visit: Visit, path: str) -> Place:
    place, position = None, 0
    while position < len(path):
        if not (segment := _SEGMENT.match(path, position)):
            raise Problem(400, f"The address cannot be read from '{path[position:][:100]}' on.")
        (name, key), position = segment.groups(), segment.end()
        if place is None:
            if name not in SETS:
                raise Problem(404, f"There is no entity set named '{name[:100]}'. There are {', '.join(SETS)}.")
            place = Place(SETS[name])
        elif place.row and not place.rest and (link := next((x for x in place.entities.links if x.name == name), None)):
            place = _follow(visit, place.row, link)
        else:
            place = place._replace(rest=[*place.rest, segment[0].rstrip("/")])
            continue
        if key and key.strip():
            place = place._replace(row=find(visit, place.entities, key, place.where))
    assert place is not None
    return place


def find(visit: Visit, entities: EntitySet, key: str, among: Expression = EVERYTHING) -> Row:
    values = parse_values(key, entities.key, "The key")
    if row := _first(visit, entities, all_of([among, *map(equal, entities.key, values)])):
        return row
    raise Problem(404, f"There is no {entities.type} with the key {key[:200]}.")


def _follow(visit: Visit, row: Row, link: Link) -> Place:
    target = SETS[link.target]
    values = [row[link.ours]] if isinstance(link.ours, str) else link.ours(visit, row)
    where = any_of(equal(target.find(link.theirs or str(link.ours)), each) for each in values if each is not None)
    if link.many:
        return Place(target, where)
    if found := _first(visit, target, where):
        return Place(target, where, found)
    raise Problem(404, f"This entity has no {link.name}.")


def _first(visit: Visit, entities: EntitySet, where: Expression) -> Row | None:
    return next(iter(entities.source.select(visit, entities, Selection(where, list(map(Order, entities.key))))), None)


def allow_options(visit: Visit, allowed: Collection[str]) -> None:
    for name in visit.query:
        if name.startswith("$") and name not in (*allowed, "$format"):
            known = ", ".join((*allowed, "$format"))
            raise Problem(400, f"The option {name[:100]} is not supported at this address, which takes {known}.")
        if name.startswith("$") and len(visit.query.getlist(name)) > 1:
            raise Problem(400, f"The option {name} is given twice.")


def read_feed(visit: Visit, place: Place) -> Feed:
    allow_options(visit, FEED_OPTIONS)
    entities, options = place.entities, visit.query
    source, where, order = entities.source, _where(visit, place), _order(entities, options.get("$orderby", ""))
    token, top = options.get("$skiptoken"), number(visit, "$top")
    after = parse_values(token, [each.property for each in order], "$skiptoken") if token else []
    if (counted := options.get("$inlinecount", "none")) not in ("allpages", "none"):
        raise Problem(400, "$inlinecount is allpages or none.")
    size = source.page_size
    limit = top if top is not None and top <= size else size + 1  # One more shows whether there is another page.
    skip = number(visit, "$skip") or 0
    rows = source.select(visit, entities, Selection(where, order, after, skip, limit))
    count = source.count(visit, entities, where) if counted == "allpages" else None
    feed = Feed(entities, rows[:size], selected(visit, entities), count)
    if len(rows) <= size:
        return feed
    last, left = [(each.kind, rows[size - 1][each.name]) for each, _ in order], top and top - size
    following = ",".join(literal(*each) for each in last)
    if len(following) <= _LONGEST_TOKEN and all(is_storable(value) for _, value in last if isinstance(value, str)):
        return feed._replace(next=next_page(visit, following, left))
    # No address can carry the last row's values, so the next page is counted from where this one was.
    return feed._replace(next=next_page(visit, quote(token or "", safe="',"), left, skip + size))


def count_feed(visit: Visit, place: Place) -> int:
    allow_options(visit, ["$filter"])
    return place.entities.source.count(visit, place.entities, _where(visit, place))


def next_page(visit: Visit, token: str, top: int | None, skip: int = 0) -> str:
    """Clients follow it as it is given, so it is absolute."""
    options = {name: value for name, value in visit.query.items() if name not in ("$skip", "$top", "$skiptoken")}
    options |= {name: str(count) for name, count in (("$top", top), ("$skip", skip)) if count}
    query = [urlencode(options, safe="$',", quote_via=quote), token and f"$skiptoken={token}"]
    path = quote(visit.request.scope["path"].lstrip("/"), safe="/$(),'=")
    return f"{visit.request.base_url}{path}?{'&'.join(filter(None, query))}"


def selected(visit: Visit, entities: EntitySet) -> Sequence[Property]:
    names = {name.strip() for name in visit.query.get("$select", "*").split(",")}
    if "*" in names:
        return entities.properties
    wanted = {entities.find(name).name for name in names - {link.name for link in entities.links}}
    return [each for each in entities.properties if each.name in wanted]


def number(visit: Visit, option: str) -> int | None:
    if (text := visit.query.get(option)) is not None and not re.fullmatch(r"[0-9]{1,10}", text.strip()):
        raise Problem(400, f"{option} is a whole number, from 0.")
    return None if text is None else int(text)


def _where(visit: Visit, place: Place) -> Expression:
    text = visit.query.get("$filter", "").strip()
    return all_of([place.where, parse_filter(text, place.entities)]) if text else place.where


def _order(entities: EntitySet, text: str) -> list[Order]:
    """By default it is the key's, since some clients make their own skip tokens from that."""
    order: dict[str, Order] = {}
    for part in text.split(",") if text.strip() else ():
        if not (found := re.fullmatch(r"(\w+)(?:\s+(asc|desc))?", part.strip())) or len(order) == _MOST_ORDERS:
            raise Problem(400, f"$orderby is up to {_MOST_ORDERS} properties, each of which asc or desc may follow.")
        property = entities.find(found[1])
        order.setdefault(property.name, Order(property, found[2] == "desc"))
    return [*order.values(), *(Order(each) for each in entities.key if each.name not in order)]
