"""Enumerations."""

from __future__ import annotations

from interpreter.dotnet.core import ENUM, INT32
from interpreter.dotnet.types import NetType, register_type
from interpreter.values.base import Frozen


class EnumValue(Frozen, tag="enum"):
    saved = ("net_type", "number")
    net_type: EnumType

    def __init__(self, net_type: EnumType, number: int) -> None:
        self.net_type = net_type
        self.number = number

    @property
    def name(self) -> str:
        return self.net_type.names.get(self.number) or self.net_type.name_of(self.number)

    def __eq__(self, other: object) -> bool:
        return type(other) is EnumValue and self.number == other.number and self.net_type is other.net_type

    def __hash__(self) -> int:
        return hash((self.net_type, self.number))

    def to_string(self) -> str:
        return self.name

    def sort_key(self) -> int:
        return self.number


class EnumType(NetType):
    """`DAY_OF_WEEK["Monday"]` is a member, and `DAY_OF_WEEK.of(1)` the value with a number."""

    def __init__(self, name: str, members: dict[str, int], *, flags: bool = False, underlying: NetType = INT32) -> None:
        super().__init__(name, base=ENUM)
        self.members = members
        self.flags = flags
        self.underlying = underlying
        self.by_key = {member.lower(): EnumValue(self, number) for member, number in members.items()}
        self.names = {number: member for member, number in reversed(members.items())}
        for member in members:
            self.constant(member, self[member])

    def __getitem__(self, member: str) -> EnumValue:
        return self.by_key[member.lower()]

    def of(self, number: int) -> EnumValue:
        return EnumValue(self, int(number))

    def name_of(self, number: int) -> str:
        if number in self.names:
            return self.names[number]
        parts, rest = [], number
        if self.flags:
            for bits in sorted(self.names, reverse=True):
                if bits and rest & bits == bits:
                    parts.append(self.names[bits])
                    rest -= bits
        return ", ".join(reversed(parts)) if parts and not rest else str(number)


def define_enum(
    name: str, members: str | dict[str, int], *, flags: bool = False, underlying: NetType = INT32
) -> EnumType:
    """Declare a .NET enum. A string of members numbers them from 0."""
    if isinstance(members, str):
        members = {member: number for number, member in enumerate(members.split())}
    enum = EnumType(name, members, flags=flags, underlying=underlying)
    register_type(enum)
    return enum
