"""What the descriptions share."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from operator import attrgetter
from typing import Any

from smaflow.web.odata.edm import ZERO, Kind
from smaflow.web.odata.model import Property, Row
from smaflow.web.problems import Problem


def _property(kind: Kind, name: str, read: Any = None, *, nullable: bool = False, subtype: str = "") -> Property:
    return Property(name, kind, read, nullable, subtype)


guid, string, time = (partial(_property, kind) for kind in (Kind.GUID, Kind.STRING, Kind.TIME))
boolean, integer = (partial(_property, kind) for kind in (Kind.BOOLEAN, Kind.INT32))


def always(value: Any) -> Callable[[Any], Any]:
    return lambda record: value


def remark(name: str, attribute: str) -> Property:
    """Text that is null while it is empty."""
    read = attrgetter(attribute)
    return string(name, lambda record: read(record) or None, nullable=True)


def times(owner: str = "") -> list[Property]:
    """`owner` is the attribute that has them, with its dot."""
    return [time("CreationTime", f"{owner}created_at"), time("LastModifiedTime", f"{owner}modified_at")]


TENANT = guid("TenantID", always(ZERO))
DESCRIPTION = remark("Description", "description")


def needed(sent: Row, name: str) -> Any:
    if sent.get(name) is None:
        raise Problem(400, f"{name} needs a value.")
    return sent[name]


def description_in(sent: Row) -> str | None:
    """None leaves it as it is."""
    return sent["Description"] or "" if "Description" in sent else None
