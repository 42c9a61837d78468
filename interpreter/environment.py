"""A job's environment variables. Names ignore case, as they do on Windows."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from interpreter import ambient
from interpreter.values.base import Tracked

if TYPE_CHECKING:
    from interpreter.host import StoredModule

_MODULE_PATH = "psmodulepath"


def _windows_habits() -> dict[str, str]:
    """The variables that runbooks count on, for systems that lack them."""
    import socket
    import tempfile

    habits = {"TEMP": tempfile.gettempdir(), "TMP": tempfile.gettempdir(), "USERPROFILE": os.path.expanduser("~")}
    habits["COMPUTERNAME"] = socket.gethostname().partition(".")[0].upper()
    # Unset, "$env:SystemDrive\\tmp" would mean /tmp. As drive paths they are mapped to a folder, or refused.
    habits |= {"SystemDrive": "C:", "SystemRoot": "C:\\Windows", "ProgramFiles": "C:\\Program Files"}
    habits["ProgramData"] = "C:\\ProgramData"
    if user := os.environ.get("USER") or os.environ.get("LOGNAME"):
        habits["USERNAME"] = user
    return habits


class Environment(Tracked, tag="environment"):
    """A checkpoint keeps what the job changed. The rest is that of the process which runs it."""

    saved = ("changes",)
    _inherited: dict[str, tuple[str, str]] | None = None
    _stored_modules: Sequence[StoredModule] | None = None

    def __init__(self) -> None:
        self.changes: dict[str, tuple[str, str] | None] = {}

    def _base(self) -> dict[str, tuple[str, str]]:
        if self._inherited is None:
            session = ambient.current()
            own = session.job.host.outermost.environment if session else {}
            pairs = sorted({**_windows_habits(), **os.environ, **own}.items(), reverse=True)  # upper case wins a clash
            self._inherited = {name.lower(): (name, value) for name, value in pairs}
        return self._inherited

    def get(self, name: str) -> str | None:
        pair = self.find(name)
        return pair[1] if pair else None

    def find(self, name: str) -> tuple[str, str] | None:
        """Its own spelling of the name, and its value."""
        key = name.lower()
        if key in self.changes:
            return self.changes[key]
        return self._module_path() if key == _MODULE_PATH else self._base().get(key)

    def module_path(self, is_wanted: Callable[[StoredModule], bool]) -> str | None:
        """`$env:PSModulePath`, less the host's modules that are not wanted, which so need not be unpacked."""
        pair = self.changes[_MODULE_PATH] if _MODULE_PATH in self.changes else self._module_path(is_wanted)
        return pair[1] if pair else None

    def _module_path(self, is_wanted: Callable[[StoredModule], bool] | None = None) -> tuple[str, str] | None:
        if self._stored_modules is None and (session := ambient.current()) and session.job.environment is self:
            self._stored_modules = session.job.host.outermost.stored_modules()
        folders = [module.folder for module in filter(is_wanted, self._stored_modules or ())]
        inherited = self._base().get(_MODULE_PATH)
        if not folders:
            return inherited
        return "PSModulePath", os.pathsep.join([*folders, *(inherited[1:] if inherited else ())])

    def forget_stored_modules(self) -> None:
        self._stored_modules = None

    def set(self, name: str, value: str | None) -> None:
        key = name.lower()
        known = self.changes.get(key) or self._base().get(key)
        self.changes[key] = None if value is None else (known[0] if known else name, value)
        self.touch()

    def listed(self) -> dict[str, str]:
        """All of them, as a script sees them."""
        module_path = None if _MODULE_PATH in self.changes else self._module_path()
        return self.variables() | dict(filter(None, [module_path]))

    def variables(self) -> dict[str, str]:
        """As a program gets them, without the host's module folders. Names that differ only in case are all kept."""
        twins = {name: value for name, value in os.environ.items() if name.lower() not in self.changes}
        return twins | dict(filter(None, (self._base() | self.changes).values()))
