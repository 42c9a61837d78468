"""The environment variables that configure hosts. They are the worker's, and a runbook cannot change them."""

from __future__ import annotations

import math
import os
import re
import shutil
from fnmatch import fnmatchcase
from typing import NamedTuple

from interpreter.errors import PSError, net_error
from interpreter.hosted import sign_ins


class HostSettings(NamedTuple):
    pwsh: str | None
    most_sessions: int
    patience: float
    """The seconds for which a PowerShell may give no sign of life."""
    sign_in_commands: frozenset[str]
    stateless_modules: tuple[str, ...]
    windows_host: str
    windows_credential: str
    ssh_computers: tuple[str, ...]
    ssh_config: str

    @classmethod
    def read(cls) -> HostSettings:
        return cls(
            _executable(),
            math.ceil(_number("SMA_HOST_SESSIONS", 8)),
            _number("SMA_HOST_TIMEOUT_SECONDS", 60),
            frozenset(_names("SMA_SIGN_IN_COMMANDS")),
            _names("SMA_STATELESS_MODULES"),
            os.environ.get("SMA_WINDOWS_HOST", "").strip(),
            os.environ.get("SMA_WINDOWS_CREDENTIAL", "").strip(),
            _names("SMA_SSH_COMPUTERS"),
            os.environ.get("SMA_SSH_CONFIG", ""),
        )

    def sign_in(self, command: str) -> sign_ins.SignIn | None:
        key = command.lower()
        return sign_ins.SIGN_INS.get(key) or (sign_ins.SignIn(key) if key in self.sign_in_commands else None)

    def is_reached_by_ssh(self, computer: str) -> bool:
        return any(fnmatchcase(computer.lower(), pattern) for pattern in self.ssh_computers)


def _executable() -> str | None:
    named = os.environ.get("SMA_PWSH", "").strip()
    if named.lower() == "none":
        return None
    # One that is named and missing is reported when it is started, so that a job which needs none still runs.
    return (shutil.which(named) or named) if named else shutil.which("pwsh") or shutil.which("powershell.exe")


def _names(variable: str) -> tuple[str, ...]:
    return tuple(re.findall(r"[^\s,;]+", os.environ.get(variable, "").lower()))


def _number(variable: str, default: float) -> float:
    text = os.environ.get(variable, "").strip()
    if text and not (re.fullmatch(r"[0-9]{1,6}(\.[0-9]+)?", text) and float(text)):
        raise _bad_setting(f"{variable} is '{text}'. Set it to a number above 0, or unset it for {default}.")
    return float(text or default)


def _bad_setting(message: str) -> PSError:
    error = net_error("System.InvalidOperationException", message, "InvalidSetting")
    error.fatal = True
    return error
