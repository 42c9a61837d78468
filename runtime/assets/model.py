"""Assets as they are listed. No record here holds a secret."""

from __future__ import annotations

from typing import NamedTuple, Protocol


class Asset(Protocol):
    """What every kind begins with."""

    @property
    def id(self) -> str: ...
    @property
    def name(self) -> str: ...
    @property
    def description(self) -> str: ...
    @property
    def created_at(self) -> float: ...
    @property
    def modified_at(self) -> float: ...


class Variable(NamedTuple):
    id: str
    name: str
    description: str
    encrypted: bool
    """Whether the value is a secret: withheld from listings and masked in output."""
    created_at: float
    modified_at: float


class Credential(NamedTuple):
    id: str
    name: str
    description: str
    user_name: str
    created_at: float
    modified_at: float


class Certificate(NamedTuple):
    id: str
    name: str
    description: str
    thumbprint: str
    subject: str
    expires_at: float
    has_private_key: bool
    created_at: float
    modified_at: float


class Field(NamedTuple):
    """One of the values that each connection of a type has."""

    name: str
    type: str = "System.String"
    encrypted: bool = False
    optional: bool = False


class ConnectionType(NamedTuple):
    id: str
    name: str
    description: str
    fields: tuple[Field, ...]
    created_at: float
    modified_at: float


class Connection(NamedTuple):
    id: str
    name: str
    description: str
    type_id: str
    type_name: str
    created_at: float
    modified_at: float


class Activity(NamedTuple):
    """A command that a module exports."""

    name: str
    description: str = ""


class Module(NamedTuple):
    id: str
    name: str
    description: str
    version: int
    """Counts the imports that changed it, from 1."""
    module_version: str
    """As its manifest gives it, if it has one."""
    digest: str
    """The archive's SHA-256."""
    size: int
    activities: tuple[Activity, ...]
    created_at: float
    modified_at: float


def part_id(owner_id: str, name: str) -> str:
    """The lasting id of a field, a field's value or an activity, which have no rows of their own."""
    import uuid

    return str(uuid.uuid5(uuid.UUID(owner_id), name.lower()))
