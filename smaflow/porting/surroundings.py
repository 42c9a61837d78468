"""What a job would find around it here: commands, programs, modules, drives and assets. Looking runs nothing."""

from __future__ import annotations

import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from cmdlets import CATALOG
from grammar.source import Source
from interpreter import module_path
from interpreter.commands.lookup import find_defined
from interpreter.commands.model import Command
from interpreter.commands.programs import find_program
from interpreter.errors import PSError
from interpreter.host import Effect, Host, Snapshot, Stream
from interpreter.lazy import lazy
from interpreter.manifests import Wanted
from interpreter.module_loading import locate
from interpreter.modules import Module
from interpreter.session import Job, Session
from runtime.errors import BadSetting
from runtime.hosts.settings import HostSettings
from smaflow.porting.model import Kind

HasAsset = Callable[[Kind, str], bool]


class _NoHost(Host):
    def write(self, stream: Stream, text: str) -> None:
        pass

    def checkpoint(self, snapshot: Snapshot, suspending: bool) -> bool:
        raise AssertionError("A check takes no checkpoint.")

    def admit(self, effect: Effect, target: str) -> None:
        raise AssertionError(f"A check must not touch {target}.")


class Surroundings:
    def __init__(self, has_asset: HasAsset = lambda kind, name: False) -> None:
        self.has_asset = has_asset
        self.published_script: Callable[[str], Source | None] = lambda file_name: None
        """What a stored runbook finds when it calls `.\\Name.ps1`."""
        self.session = _new_session()
        try:
            self.hosts = HostSettings.read()
        except PSError as error:
            raise BadSetting(error.cause.message) from None
        self._programs: dict[str, bool] = {}

    def at(self, folder: str) -> Session:
        """The session, for resolving a relative path. That is taken to start at the runbook's folder."""
        self.session.location = folder or os.path.abspath(os.sep)
        return self.session

    def built_in(self, name: str) -> tuple[Command | None, str]:
        """The cmdlet, and the name that any alias led to."""
        return find_defined(self.session, self.session.scope, name)

    def has_program(self, name: str) -> bool:
        if name not in self._programs:
            self._programs[name] = find_program(self.session, name) is not None
        return self._programs[name]

    def module(self, wanted: Wanted, folder: str = "") -> Module | None:
        """Raises PSError if its manifest is faulty."""
        return locate(self.session, self.session.scope, wanted, folder)

    @lazy
    def installed_commands(self) -> dict[str, Module]:
        """Those that would import their module when called."""
        return _commands_by_name(self.session)

    @lazy
    def _of_powershell(self) -> tuple[set[str], dict[str, Module]]:
        """The modules in the folders that PowerShell searches and smaflow does not."""
        session = _new_session()
        with suppress(RuntimeError):  # An account may have no home.
            data = os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share"
            folders = f"{data}/powershell/Modules;/usr/local/share/powershell/Modules"
            session.job.environment.set("PSModulePath", folders)
        modules = module_path.available_modules(session, session.scope, lambda name: True)
        return {module.name.lower() for module in modules}, _commands_by_name(session)

    def powershell_has_module(self, name: str) -> bool:
        return name.lower() in self._of_powershell[0]

    def powershell_module_of(self, command: str) -> Module | None:
        return self._of_powershell[1].get(command.lower())


def _new_session() -> Session:
    job = Job(_NoHost(), CATALOG, "", "", None)
    return Session(job, job.globals, os.path.abspath(os.sep), job.cancel)


def _commands_by_name(session: Session) -> dict[str, Module]:
    found: dict[str, Module] = {}
    for module in module_path.available_modules(session, session.scope, lambda name: True):
        with suppress(PSError):
            for name in module_path.promised_commands(module):
                found.setdefault(name.lower(), module)
    return found
