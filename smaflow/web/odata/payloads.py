"""What clients send: an entry, in Atom or JSON, or an action's parameters. No message quotes a value."""

from __future__ import annotations

import json
from collections.abc import Sequence
from typing import Any
from xml.etree import ElementTree

from interpreter.json_text import nests_within
from smaflow.web.bodies import text_of
from smaflow.web.odata import edm
from smaflow.web.odata.atom import METADATA
from smaflow.web.odata.edm import Kind
from smaflow.web.odata.model import SUBTYPE, EntitySet, Property, Row
from smaflow.web.problems import Problem
from smaflow.web.visit import Visit

MAX_NESTING = 100


def read_entry(visit: Visit, entities: EntitySet) -> Row:
    text = text_of(visit.request, visit.body).strip()
    kind, members = _from_atom(text) if text.startswith("<") else _from_json(text)
    row: Row = {SUBTYPE: kind.rpartition(".")[2]} if entities.subtypes and kind else {}
    for name, value in members.items():
        if not any(link.name == name for link in entities.links):
            property = entities.find(name)
            row[property.name] = _typed(property, value)
        elif value and not (isinstance(value, dict) and "__deferred" in value):
            raise Problem(400, f"{name} cannot be set together with its {entities.type}.")
    return row


def read_arguments(visit: Visit, parameters: Sequence[Property]) -> Row:
    """They are JSON whatever the client wants back, and may be left out."""
    text = text_of(visit.request, visit.body).strip()
    members = {name.lower(): value for name, value in _from_json(text or "{}")[1].items()}
    arguments = {each.name: _typed(each, members.pop(each.name.lower(), None)) for each in parameters}
    if members:
        raise Problem(400, f"This action has no parameter named '{next(iter(members))[:100]}'.")
    return arguments


def _from_json(text: str) -> tuple[str, Row]:
    """The type that it names, and its members."""
    if not nests_within(text, MAX_NESTING):
        raise Problem(400, f"The body is nested more than {MAX_NESTING} deep.")
    try:
        members = json.loads(text, parse_float=_Number, strict=False)
    except ValueError as error:
        raise Problem(400, f"The body is not JSON: {error}.") from None
    if not isinstance(members, dict):
        raise Problem(400, "The body must be a JSON object.")
    about = members.pop("__metadata", None)
    kind = about.get("type") if isinstance(about, dict) else members.get("odata.type")
    return str(kind or ""), {
        name: value for name, value in members.items() if not name.partition("@")[2] and not name.startswith("odata.")
    }


class _Number(float):
    """Keeps its digits, in case it is meant for a string."""

    def __init__(self, text: str) -> None:
        self.text = text


class _NoDoctype(ElementTree.TreeBuilder):
    def doctype(self, *declaration: Any) -> None:
        raise Problem(400, "The body must have no DOCTYPE.")


def _from_atom(text: str) -> tuple[str, Row]:
    try:
        entry = ElementTree.fromstring(text, ElementTree.XMLParser(target=_NoDoctype()))
    except (ElementTree.ParseError, ValueError) as error:
        raise Problem(400, f"The body is not XML: {error}.") from None
    properties, category = entry.find(".//{*}properties"), entry.find("{*}category")
    if properties is None:
        raise Problem(400, "The body must be an Atom entry with m:properties.")
    members = {
        each.tag.rpartition("}")[2]: None if each.get(f"{{{METADATA}}}null") == "true" else each.text or ""
        for each in properties
    }
    return "" if category is None else category.get("term", ""), members


def _typed(property: Property, value: Any) -> Any:
    if property.kind is Kind.PAIRS:
        return _pairs(value)
    try:
        return None if value is None else edm.parse(property.kind, _text(value))
    except ValueError:
        raise Problem(400, f"{property.name} must be an {property.kind}.") from None


def _pairs(given: Any) -> dict[str, str | None]:
    items = given.get("results", given) if isinstance(given, dict) else given or []
    pairs: dict[str, str | None] = {}
    seen = set()
    for item in items if isinstance(items, list) else [None]:
        members = {name.lower(): value for name, value in item.items()} if isinstance(item, dict) else {}
        name = members.get("name")
        if not isinstance(name, str) or "value" not in members:
            raise Problem(400, 'parameters must be a list of {"Name": ..., "Value": ...}.')
        if name.lower() in seen:
            raise Problem(400, f"The parameter '{name[:100]}' is given twice.")
        seen.add(name.lower())
        pairs[name] = None if members["value"] is None else _text(members["value"])
    return pairs


def _text(value: Any) -> str:
    """Some clients send a number, a truth value or an object where its JSON text belongs."""
    return edm.whole(
        value if isinstance(value, str) else value.text if isinstance(value, _Number) else json.dumps(value)
    )
