"""The .NET types and members that a file uses."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any, NoReturn, get_type_hints

from grammar import nodes
from interpreter.commands.attributes import rule_of
from interpreter.dotnet import core
from interpreter.dotnet.names import find_built_in_type
from interpreter.dotnet.overloads import read_annotation
from interpreter.dotnet.types import TYPES_BY_KEY, Method, NetType
from interpreter.errors import PSError
from interpreter.hosted import needs as hosted
from interpreter.members import constructors_of
from smaflow.porting import values
from smaflow.porting.arguments import attribute_of
from smaflow.porting.calls import Call, Spans
from smaflow.porting.documents import Region
from smaflow.porting.libraries import COMPUTED
from smaflow.porting.model import Kind, Status
from smaflow.porting.origins import IN_POWERSHELL, ON_WINDOWS
from smaflow.porting.survey import Survey

_KINDS = {"type": Kind.TYPE, "member": Kind.MEMBER, "code": Kind.FEATURE, "com": Kind.TYPE, "drive": Kind.DRIVE}
_RESULTS = {"get-date": "datetime", "new-guid": "guid", "new-timespan": "timespan"}
_INTRINSIC_METHODS = ("foreach", "where", "psforeach", "pswhere", "item")
_NOT_ON_VALUES = ("cmdletbinding", "outputtype")
_ADDING_MEMBERS = ("add-member", "update-typedata")
_LONGEST_CHAIN = 12
_REWRITE = "smaflow does not have it. Check its spelling, or do this step another way."


def survey_dotnet(survey: Survey) -> None:
    elsewhere = Spans([*survey.remote.covered, *_note_hosted(survey)])
    members = _Members(survey)
    for node, region in survey.document.expressions:
        if node not in elsewhere:
            members.check(node, region)
    for call in survey.calls:
        if call.key == "new-object" and call.node not in elsewhere:
            members.check_new_object(call)


def _note_hosted(survey: Survey) -> Iterator[nodes.Node]:
    """What the interpreter would hand to a real PowerShell. Yields the blocks that go there whole."""
    document, defined = survey.document, survey.document.own_types | survey.foreign_types
    for need in hosted.needs_of(document.script, document.namespaces):
        parts = [part for part in re.split(r"[][,]", need.name.lower()) if part]
        if need.kind == "type" and not defined.isdisjoint(parts):
            continue
        place, region = nodes.Node(need.offset, need.offset), document.region_at(need.offset)
        can_move = region.kind == "inlinescript" or (region.kind == "function" and bool(document.outline.workflows))
        if place in (survey.remote_commands if need.kind == "drive" else survey.remote):
            status, remedy = Status.REMOTE, ""
        elif need.windows:
            status, remedy = Status.NEEDS_WINDOWS, ON_WINDOWS
        elif need.kind == "member" and not can_move:  # The type itself is smaflow's, so only a whole block can go.
            status, remedy = Status.MISSING, "Check its spelling, or put it in an InlineScript, which PowerShell runs."
        else:
            status, remedy = Status.NEEDS_POWERSHELL, IN_POWERSHELL
        name = f"COM object {need.name}".strip() if need.kind == "com" else need.name
        survey.need(place, region, _KINDS[need.kind], name, status, remedy)
        if can_move:
            yield region.node


class _Members:
    """Checks a member wherever the exact type of its object follows from the text."""

    def __init__(self, survey: Survey) -> None:
        self._survey = survey
        self._calls = {call.node: call for call in survey.calls}
        self._adds_members = any(call.key in _ADDING_MEMBERS for call in survey.calls)

    def check(self, node: nodes.Node, region: Region) -> None:
        match node:
            case nodes.TypeName(name=name) if found := self._type(name):
                self._survey.need(node, region, Kind.TYPE, str(found), Status.PRESENT)
            case nodes.Attribute():
                self._attribute(node, region)
            case nodes.MethodCall(static=True, target=nodes.TypeLiteral(type=written), name=nodes.String(value=name)):
                owner = None if node.type_arguments else self._type(written.name)
                if owner and (method := _static_method(owner, name)):
                    self._overloads(method, f"[{owner}]::{name}", len(node.arguments), node, region)
            case nodes.Member(static=False, name=nodes.String()) | nodes.MethodCall(static=False, name=nodes.String()):
                if not self._adds_members and (owner := self._type_of(node.target, region, _LONGEST_CHAIN)):
                    self._instance_member(owner, node, region)

    def check_new_object(self, call: Call) -> None:
        given = call.arguments.get("typename")
        name = values.constant_text(given, call.region)
        if given and name and (made := self._type(name)):
            self._survey.need(given, call.region, Kind.TYPE, str(made), Status.PRESENT)
            if made is not core.PSOBJECT and not made.is_value_type:
                self._overloads(constructors_of(made), f"[{made}]::new", _count(call), given, call.region)
        elif given and not isinstance(given, nodes.String):
            status, remedy = (Status.NEEDS_POWERSHELL, IN_POWERSHELL) if name else (Status.UNCHECKED, COMPUTED)
            self._survey.need(given, call.region, Kind.TYPE, name or self._survey.document.text(given), status, remedy)

    def _attribute(self, node: nodes.Attribute, region: Region) -> None:
        attribute, own = attribute_of(node), self._survey.document.own_types | self._survey.foreign_types
        if attribute.name not in _NOT_ON_VALUES and own.isdisjoint((attribute.name, f"{attribute.name}attribute")):
            try:
                rule_of([attribute])
            except PSError as error:
                if error.is_never_wrapped:
                    self._survey.need(node, region, Kind.TYPE, f"{node.name} attribute", Status.MISSING, "Remove it.")

    def _instance_member(self, owner: NetType, node: nodes.Member | nodes.MethodCall, region: Region) -> None:
        assert isinstance(node.name, nodes.String)
        key, members, shown = node.name.value.lower(), owner.instance, f"[{owner}].{node.name.value}"
        if isinstance(node, nodes.MethodCall) and key in members.methods:
            self._overloads(members.methods[key], shown, len(node.arguments), node.name, region)
            return
        if key in members.properties:
            is_absent = _refuses(members.properties[key].get)
        elif any(key in ancestor.lacking for ancestor in owner.ancestry()):
            is_absent = True
        else:  # An unknown property reads as null, and a collection passes a call on to its items.
            is_own = key in _INTRINSIC_METHODS or key[4:] in members.properties
            is_collection = owner is not core.STRING and owner.is_a(core.IENUMERABLE)
            is_absent = isinstance(node, nodes.MethodCall) and not (is_own or is_collection)
        if is_absent:
            self._survey.need(node.name, region, Kind.MEMBER, shown, Status.MISSING, _REWRITE)

    def _overloads(self, method: Method, shown: str, count: int | None, node: nodes.Node, region: Region) -> None:
        if all(map(_refuses, method.functions)):
            self._survey.need(node, region, Kind.MEMBER, shown, Status.MISSING, _REWRITE)
        elif count is not None and all(each.slots_for(count) is None for each in method.overloads.all):
            name = f"{shown} with {count} argument{'s' * (count != 1)}"
            self._survey.need(node, region, Kind.MEMBER, name, Status.MISSING, "smaflow has no such overload.")

    def _type(self, name: str) -> NetType | None:
        document = self._survey.document
        return None if not name or name.lower() in document.own_types else find_built_in_type(name, document.namespaces)

    def _type_of(self, node: nodes.Node, region: Region, depth: int) -> NetType | None:
        node, region = values.origin(node, region)
        match node:
            case nodes.String() | nodes.ExpandableString():
                return core.STRING
            case nodes.Cast(type=written):
                return _if_exact(self._type(written.name))
            case nodes.Variable():
                match values.sole_assignment(node, region):
                    case nodes.Parameter(attributes=notes), _:
                        names = [note.name for note in notes if isinstance(note, nodes.TypeName)]
                        return _if_exact(self._type(names[0])) if names else None
            case nodes.Pipeline(head=None, commands=[command]):
                return self._result_of(self._calls[command]) if command in self._calls else None
            case nodes.Member(name=nodes.String(value=name)) | nodes.MethodCall(name=nodes.String(value=name)) if depth:
                if node.static:
                    owner = self._type(node.target.type.name) if isinstance(node.target, nodes.TypeLiteral) else None
                else:
                    owner = self._type_of(node.target, region, depth - 1)
                return owner and _member_type(owner, name.lower(), node)
        return None

    def _result_of(self, call: Call) -> NetType | None:
        if call.built_in is None or call.is_remote or not call.arguments.is_complete:
            return None
        if call.key == "new-object":
            made = self._type(values.constant_text(call.arguments.get("typename"), call.region) or "")
            return None if made is core.PSOBJECT else made
        is_text = call.arguments.has("format", "uformat")
        return self._type(_RESULTS[call.key]) if call.key in _RESULTS and not is_text else None


def _static_method(owner: NetType, name: str) -> Method | None:
    if name.lower() == "new":
        return None if owner.is_value_type or owner is core.PSOBJECT else constructors_of(owner)
    return owner.static.methods.get(name.lower())


def _count(new_object: Call) -> int | None:
    """How many arguments the constructor gets, unless a variable may hold several."""
    if not new_object.arguments.is_complete:
        return None
    given = new_object.arguments.get("argumentlist")
    while isinstance(given, nodes.Paren) and isinstance(given.inner, nodes.Pipeline) and not given.inner.commands:
        given = given.inner.head
    if isinstance(given, nodes.ArrayLiteral):
        return len(given.items)
    return 0 if given is None else 1 if isinstance(given, nodes.String | nodes.Number) else None


def _member_type(owner: NetType, key: str, node: nodes.Member | nodes.MethodCall) -> NetType | None:
    members = owner.static if node.static else owner.instance
    if isinstance(node, nodes.Member):
        return _returned(members.properties[key].get, owner) if key in members.properties else None
    if node.static and key == "new":
        return None if owner is core.PSOBJECT else owner
    results = (
        {_returned(function, owner) for function in members.methods[key].functions} if key in members.methods else set()
    )
    return results.pop() if len(results) == 1 else None


@cache
def _declared_result(function: Callable[..., Any]) -> Any:
    try:
        return get_type_hints(function).get("return")
    except (NameError, TypeError):
        return None


def _refuses(function: Callable[..., Any]) -> bool:
    """A member that exists only to say that it is not supported."""
    return _declared_result(function) is NoReturn


def _returned(function: Callable[..., Any], owner: NetType) -> NetType | None:
    result = _declared_result(function)
    if not isinstance(result, type):
        return None
    try:
        return _if_exact(read_annotation(result).type)
    except AttributeError:  # A class that several types share, as DateTime and DateTimeOffset do.
        return owner if owner.is_value_type and owner.python and issubclass(owner.python, result) else None


def _if_exact(net_type: NetType | None) -> NetType | None:
    """Unless a value of this type may really be of one that has more members."""
    return net_type if net_type is not None and _is_final(net_type) else None


@cache
def _is_final(net_type: NetType) -> bool:
    if net_type.is_interface or net_type in (core.OBJECT, core.PSOBJECT, core.REFERENCE) or net_type.element:
        return False
    _ = net_type.instance  # loads its family, and with it the types that derive from it
    is_base = any(other.base is net_type for other in TYPES_BY_KEY.values())
    return not is_base and not any(ancestor.name == "System.Exception" for ancestor in net_type.ancestry())
