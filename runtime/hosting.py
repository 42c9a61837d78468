"""The host of a script that belongs to an installation, with or without a job."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Protocol

from interpreter.host import Effect, Host, Progress, Snapshot, Stream

if TYPE_CHECKING:
    from runtime.installation import Installation
    from runtime.model import Actor, Job


class Screen(Protocol):
    """Where a person watches. No method raises when nobody is reading any more."""

    def write(self, stream: Stream, text: str) -> None: ...

    def progress(self, progress: Progress) -> None: ...

    def prompt(self, question: str, secret: bool) -> str | None: ...

    def began(self, job: Job) -> None:
        """Hear that an attempt starts here."""

    def ended(self, job: Job) -> None:
        """Hear how it ended."""


class ServiceHost(Host):
    """Gives cmdlets the installation. By itself it stores nothing, so checkpoints have no effect."""

    def __init__(self, installation: Installation, screen: Screen, resume: Callable[[Job, Actor], Job]) -> None:
        self.installation = installation
        self.resume = resume
        self._screen = screen

    @property
    def actor(self) -> Actor:
        """Who the script's requests come from."""
        return self.installation.user

    def write(self, stream: Stream, text: str) -> None:
        self._screen.write(stream, text)

    def checkpoint(self, snapshot: Snapshot, suspending: bool) -> bool:
        return False

    def admit(self, effect: Effect, target: str) -> None:
        """With no job there is no lease to lose."""

    def progress(self, progress: Progress) -> None:
        self._screen.progress(progress)

    def prompt(self, question: str, secret: bool) -> str | None:
        return self._screen.prompt(question, secret)
