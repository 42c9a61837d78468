"""The terms in which an entity set is described."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

from starlette.responses import Response

from runtime.access.model import Role
from smaflow.web.odata.edm import NAMESPACE, Kind, literal
from smaflow.web.problems import Problem
from smaflow.web.visit import Visit

if TYPE_CHECKING:
    from smaflow.web.odata.expressions import Expression

Row = dict[str, Any]
"""Values by the names of their properties."""
RECORD = "@record"
"""Under this name a row may also have what it was made from."""


class Property(NamedTuple):
    name: str
    kind: Kind
    read: Any = None
    """For a `Listing`, an attribute's name or a function of the record. For a `Table`, SQL. Times are in seconds."""
    nullable: bool = False
    subtype: str = ""
    """The derived type that alone has it."""


class Link(NamedTuple):
    """A navigation property. It leads to the entities of `target` whose `theirs` is our `ours`."""

    name: str
    target: str
    ours: str | Callable[[Visit, Row], Iterable[Any]]
    theirs: str = ""
    """By default, the name of `ours`."""
    many: bool = False


class Action(NamedTuple):
    name: str
    role: Role
    run: Callable[[Visit, Row, Row], Any]
    """Is given the entity, and the values of the parameters."""
    parameters: Sequence[Property] = ()
    returns: Kind | str | None = None
    """A kind, or the name of the set that it gives rows of."""


class Writes(NamedTuple):
    """What an admin may do to a set. Each is given only the properties that the request sets or changes."""

    create: Callable[[Visit, Row], str] | None = None
    """Returns the new key. For a media entity, the request's body is the media."""
    update: Callable[[Visit, Row, Row], object] | None = None
    changeable: Sequence[str] = ()
    delete: Callable[[Visit, Row], object] | None = None
    replace_media: Callable[[Visit, Row], Response] | None = None
    most_bytes: int = 8 << 20


class Order(NamedTuple):
    property: Property
    descending: bool = False


class Selection(NamedTuple):
    """Some of a set's rows."""

    where: Expression
    order: Sequence[Order]
    """It ends with the key."""
    after: Sequence[Any] = ()
    """The values for `order` of the row before the first."""
    skip: int = 0
    limit: int = 1


class Source(Protocol):
    page_size: int

    def select(self, visit: Visit, entities: EntitySet, selection: Selection) -> list[Row]: ...

    def count(self, visit: Visit, entities: EntitySet, where: Expression) -> int: ...


@dataclass(frozen=True, eq=False)
class EntitySet:
    name: str
    type: str
    source: Source
    properties: Sequence[Property]
    """The key comes first."""
    key_length: int = 1
    links: Sequence[Link] = ()
    actions: Sequence[Action] = ()
    writes: Writes = field(default_factory=Writes)
    media: Callable[[Visit, Row], Response] | None = None
    subtypes: Sequence[str] = ()
    """If there are any, `type` is abstract, and each row names its own under SUBTYPE."""

    @cached_property
    def key(self) -> Sequence[Property]:
        return self.properties[: self.key_length]

    @cached_property
    def _by_name(self) -> Mapping[str, Property]:
        return {each.name.lower(): each for each in self.properties}

    def find(self, name: str) -> Property:
        if found := self._by_name.get(name.lower()):
            return found
        names = ", ".join(each.name for each in self.properties)
        raise Problem(400, f"{self.type} has no property named '{name[:100]}'. It has {names}.")

    def type_of(self, row: Row) -> str:
        return f"{NAMESPACE}.{row.get(SUBTYPE, self.type)}"

    def address(self, row: Row) -> str:
        """From the service's root."""
        if self.key_length == 1:
            return f"{self.name}({literal(self.key[0].kind, row[self.key[0].name])})"
        return f"{self.name}({','.join(f'{each.name}={literal(each.kind, row[each.name])}' for each in self.key)})"


SUBTYPE = "@subtype"


class Feed(NamedTuple):
    entities: EntitySet
    rows: Sequence[Row]
    properties: Sequence[Property]
    """Those to show."""
    total: int | None = None
    next: str | None = None
