"""`$metadata`: the sets, in EDMX."""

from __future__ import annotations

from functools import cache
from typing import Any
from xml.etree.ElementTree import Element, SubElement, tostring

from smaflow.web.odata.atom import METADATA
from smaflow.web.odata.edm import CONTAINER, NAMESPACE, Kind
from smaflow.web.odata.model import Action, EntitySet, Link, Property
from smaflow.web.odata.sets import SETS

_SCHEMAS = "http://schemas.microsoft.com/ado"


@cache
def edmx() -> str:
    root = Element("edmx:Edmx", {"Version": "1.0", "xmlns:edmx": f"{_SCHEMAS}/2007/06/edmx"})
    services = _add(root, "edmx:DataServices", m_DataServiceVersion=3.0, m_MaxDataServiceVersion=3.0, xmlns_m=METADATA)
    schema = _add(services, "Schema", Namespace=NAMESPACE, xmlns=f"{_SCHEMAS}/2009/11/edm")
    container = Element("EntityContainer", {"Name": CONTAINER, "m:IsDefaultEntityContainer": "true"})
    for entities in SETS.values():
        _add_type(schema, entities)
        _add(container, "EntitySet", Name=entities.name, EntityType=_full(entities.type))
    pair = _add(schema, "ComplexType", Name="NameValuePair")
    for name in ("Name", "Value"):
        _add_property(pair, Property(name, Kind.STRING))
    for entities in SETS.values():
        for action in entities.actions:
            _add_action(container, entities, action)
    for entities in SETS.values():
        for link in entities.links:
            _add_association(schema, container, entities, link)
    schema.append(container)
    return tostring(root, "unicode")


def _add_type(schema: Element, entities: EntitySet) -> None:
    is_abstract, has_media = bool(entities.subtypes) or None, bool(entities.media) or None
    types = {"": _add(schema, "EntityType", Name=entities.type, Abstract=is_abstract, m_HasStream=has_media)}
    types |= {name: _add(schema, "EntityType", Name=name, BaseType=_full(entities.type)) for name in entities.subtypes}
    key = _add(types[""], "Key")
    for each in entities.key:
        _add(key, "PropertyRef", Name=each.name)
    for each in entities.properties:
        _add_property(types[each.subtype], each)
    for link in entities.links:
        roles = {"ToRole": SETS[link.target].type, "FromRole": entities.type}
        _add(types[""], "NavigationProperty", Name=link.name, Relationship=_full(_relation(entities, link)), **roles)


def _add_property(owner: Element, property: Property, tag: str = "Property") -> None:
    _add(owner, tag, Name=property.name, Type=property.kind, Nullable=None if property.nullable else False)


def _add_action(container: Element, entities: EntitySet, action: Action) -> None:
    result: dict[str, Any] = {"ReturnType": action.returns}
    if action.returns in SETS:
        result = {"ReturnType": f"Collection({_full(SETS[str(action.returns)].type)})", "EntitySet": action.returns}
    element = _add(container, "FunctionImport", Name=action.name, **result, IsBindable=True, m_IsAlwaysBindable=True)
    _add(element, "Parameter", Name=entities.type.lower(), Type=_full(entities.type))
    for each in action.parameters:
        _add_property(element, each, "Parameter")


def _add_association(schema: Element, container: Element, entities: EntitySet, link: Link) -> None:
    name = _relation(entities, link)
    association = _add(schema, "Association", Name=name)
    sets = _add(container, "AssociationSet", Name=name, Association=_full(name))
    for end, multiplicity in ((entities, "*"), (SETS[link.target], "*" if link.many else "0..1")):
        _add(association, "End", Type=_full(end.type), Role=end.type, Multiplicity=multiplicity)
        _add(sets, "End", Role=end.type, EntitySet=end.name)


def _relation(entities: EntitySet, link: Link) -> str:
    return f"FK_{entities.type}_{link.name}"


def _full(name: str) -> str:
    return f"{NAMESPACE}.{name}"


def _add(parent: Element, tag: str, **attributes: Any) -> Element:
    """An underscore in an attribute's name stands for a colon. One whose value is None is left out."""
    texts = {
        name.replace("_", ":"): str(value).lower() if isinstance(value, bool) else str(value)
        for name, value in attributes.items()
        if value is not None
    }
    return SubElement(parent, tag, texts)
