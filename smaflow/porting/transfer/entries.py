"""What an export says beside its texts and modules. These are the objects of its manifest, and SMART's XML is read
into the same ones."""

from __future__ import annotations

from datetime import datetime
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict

from runtime.schedules.model import DEFAULT_CATCH_UP_MINUTES


def _from_iso(given: object) -> object:
    return datetime.fromisoformat(given) if isinstance(given, str) else given


Time = Annotated[datetime, BeforeValidator(_from_iso)]


class Part(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)  # A misspelt `encrypted` would put a secret on show.


class Entry(Part):
    name: str


class Described(Entry):
    description: str = ""


class Settings(Described):
    """A runbook's. Only those that are given are changed."""

    tags: str = ""
    log_verbose: bool = False
    log_debug: bool = False
    log_progress: bool = False
    pinned_to: str = ""
    concurrency: int | None = None


class Variable(Described):
    encrypted: bool = False
    value: Any = None
    """As `values.written` gives it. It is left out if it is a secret."""


class Credential(Described):
    user: str = ""
    password: str | None = None


class Certificate(Described):
    thumbprint: str = ""
    has_private_key: bool = False
    certificate: str = ""
    """Its public part, as DER in Base64."""


class TypeField(Entry):
    type: str = "System.String"
    encrypted: bool = False
    optional: bool = False


class ConnectionType(Described):
    fields: list[TypeField]


class Connection(Described):
    type: str
    values: dict[str, str | int | bool] = {}
    withheld: list[str] = []


class Schedule(Described):
    enabled: bool = True
    zone: str | None = None
    start: Time | None = None
    expiry: Time | None = None
    day_interval: int | None = None
    cron: str | None = None
    catch_up_minutes: int = DEFAULT_CATCH_UP_MINUTES
    allow_overlap: bool = False


class Link(Part):
    schedule: str
    runbook: str
    parameters: dict[str, Any] | None = None
    """None if the export does not say."""
    withheld: list[str] = []

    @property
    def name(self) -> str:
        return f"{self.runbook} on {self.schedule}"
