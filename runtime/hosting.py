"""The host of a script that belongs to an installation, with or without a job."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from typing import TYPE_CHECKING, Any, Protocol

from interpreter.host import Effect, Host, Progress, Snapshot, Stream
from runtime.errors import NotFound

if TYPE_CHECKING:
    from interpreter.hosted import Hosting
    from interpreter.session import Job as RunningJob
    from runtime.assets.modules import Archive
    from runtime.assets.unpacking import PackedModule
    from runtime.foreground import Foreground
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


class NoScreen:
    """For what nobody watches."""

    def write(self, stream: Stream, text: str) -> None:
        pass

    def progress(self, progress: Progress) -> None:
        pass

    def prompt(self, question: str, secret: bool) -> str | None:
        return None

    def began(self, job: Job) -> None:
        pass

    def ended(self, job: Job) -> None:
        pass


NO_SCREEN = NoScreen()


class ServiceHost(Host):
    """Gives cmdlets the installation. By itself it stores nothing, so checkpoints have no effect."""

    def __init__(
        self,
        installation: Installation,
        screen: Screen = NO_SCREEN,
        foreground: Foreground | None = None,
        actor: Actor | None = None,
    ) -> None:
        self.installation = installation
        self._screen = screen
        self._foreground = foreground
        self._actor = actor

    @property
    def actor(self) -> Actor:
        """Who the script's requests come from."""
        return self._actor or self.installation.user

    @property
    def secrets(self) -> list[str]:
        return self.installation.settings.database_passwords

    def resume(
        self, job: Job, label: str | None = None, repairs: Mapping[str, str] | None = None, note: str | None = None
    ) -> Job:
        """A job that began in a terminal goes on in this one, if there is one. Any other goes to the workers."""
        if job.foreground and self._foreground is not None:
            return self._foreground.resume(job, self.actor, label, repairs, note)
        from runtime import launching

        return launching.resume(self, job, label, repairs, note)

    def credential(self, name: str) -> Any:
        from runtime.assets.values import as_script_errors, read_credential

        with as_script_errors(), suppress(NotFound):
            return read_credential(self.installation, name) if self.installation.exists else None
        return None

    def stored_modules(self) -> list[PackedModule]:
        if not self.installation.exists:
            return []
        from runtime.assets.values import as_script_errors

        with as_script_errors():
            archives = self.installation.modules.pin(self.actor)
        if not archives:
            return []
        from runtime.assets.unpacking import PackedModule

        return [PackedModule(self.installation, archive) for archive in archives]

    def _unpack(self, archives: list[Archive]) -> None:
        if archives:
            from runtime.assets.unpacking import module_folders

            module_folders(self.installation, archives)

    def write(self, stream: Stream, text: str) -> None:
        self._screen.write(stream, text)

    def checkpoint(self, snapshot: Snapshot, suspending: bool) -> bool:
        return False

    def admit(self, effect: Effect, target: str) -> None:
        """With no job there is no lease to lose."""

    def hosting(self, job: RunningJob) -> Hosting:
        from runtime.hosts.job_hosts import JobHosts

        return JobHosts(job)

    def progress(self, progress: Progress) -> None:
        self._screen.progress(progress)

    def prompt(self, question: str, secret: bool) -> str | None:
        return self._screen.prompt(question, secret)
