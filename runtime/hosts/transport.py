"""What carries PSRP's bytes. No method but `receive` waits, so a stop is never held up by a peer."""

from __future__ import annotations

from abc import ABC, abstractmethod
from uuid import UUID

from psrpcore import PSRPPayload


class Broken(Exception):
    """The PowerShell cannot be reached, or no longer. The text is a clause that says why."""

    def __init__(self, reason: str, *, is_refusal: bool = False) -> None:
        super().__init__(reason)
        self.is_refusal = is_refusal
        """Whether the fault is in who we are or who they are, so that trying again would only lock an account."""


class Transport(ABC):
    largest_payload: int | None = None
    hears_pool = True
    """Whether the session's own messages arrive while a pipeline runs."""

    @abstractmethod
    def open(self, first: PSRPPayload) -> None: ...

    @abstractmethod
    def start(self, pipeline: UUID, first: PSRPPayload) -> None: ...

    @abstractmethod
    def send(self, payload: PSRPPayload) -> None: ...

    @abstractmethod
    def stop(self, pipeline: UUID) -> None: ...

    @abstractmethod
    def finish(self, pipeline: UUID) -> None: ...

    @abstractmethod
    def receive(self, pipeline: UUID | None, seconds: float) -> bytes | str | None:
        """Bytes of the protocol, empty as a mere sign of life; stray text; or None if nothing came. Raises Broken."""

    @abstractmethod
    def close(self) -> None:
        """Leave no process, here or there."""
