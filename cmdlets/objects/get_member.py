"""Get-Member."""

from __future__ import annotations

from typing import Annotated, Any

from cmdlets.objects.common import INPUT, operation_error
from interpreter.commands.declaring import Call, Param, Sink, cmdlet
from interpreter.dotnet.collections.results import MEMBER_DEFINITION, Result
from interpreter.dotnet.reflection.member_infos import (
    MEMBER_TYPES,
    METHOD,
    PROPERTY,
    Member,
    declared_members,
    members_of,
    reference_to,
)
from interpreter.dotnet.types import NetType, type_of
from interpreter.members import constructors_of, type_names
from interpreter.operators.comparison import text_key
from interpreter.patterns.wildcard import wildcard
from interpreter.values.enums import EnumValue


@cmdlet("Get-Member", input=INPUT)
def get_member(
    call: Call,
    *,
    name: Annotated[list[str] | None, Param(position=0)] = None,
    member_type: Annotated[EnumValue, MEMBER_TYPES, Param(aliases="Type")] = MEMBER_TYPES["All"],
    view: Annotated[str, Param(choices=("Extended", "Adapted", "Base", "All"))] = "All",
    static: bool = False,
    force: bool = False,
) -> Sink:
    """Lists the properties and methods of objects, once for each type."""
    patterns = [wildcard(pattern) for pattern in name or ("*",)]
    seen: set[str] = set()

    def is_wanted(member: Member) -> bool:
        if member.net_type is PROPERTY and not (force or "view" in call.bound) and _is_behind_data(member):
            return False
        in_view = view == "All" or (view == "Extended") != (member.net_type in (PROPERTY, METHOD))
        has_kind = MEMBER_TYPES[member.kind].number & member_type.number
        return in_view and bool(has_kind)

    def process(item: Any) -> None:
        if item is None:
            return
        net_type = item if static and isinstance(item, NetType) else type_of(item)
        type_name = net_type.name if static else next(iter(type_names(item)), net_type.name)
        if type_name in seen:
            return
        seen.add(type_name)
        members = _static_members(net_type, force) if static else members_of(item, hidden=force)
        members = sorted(filter(is_wanted, members), key=lambda member: (member.kind, text_key(member.name)))
        for member in (member for matches in patterns for member in members if matches(member.name)):
            kind, definition = MEMBER_TYPES[member.kind], member.to_string()
            call.emit(
                Result(MEMBER_DEFINITION, TypeName=type_name, Name=member.name, MemberType=kind, Definition=definition)
            )

    def end() -> None:
        if not seen:
            call.error(operation_error("You must specify an object for the Get-Member cmdlet.", "NoObjectInGetMember"))

    return Sink(process, end)


def _is_behind_data(member: Member) -> bool:
    """Of an XML node or a table's row, only the properties that hold its data are listed."""
    shown = member.owner.default_properties() if hasattr(member.owner, "default_properties") else None
    return bool(shown and member.name not in shown)


def _static_members(net_type: NetType, hidden: bool) -> list[Member]:
    members = list(declared_members(net_type, static=True, hidden=hidden))
    return [*members, reference_to(net_type, "new", static=True)] if constructors_of(net_type).functions else members
