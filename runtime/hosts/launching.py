"""The command line and the environment of a local PowerShell, and of ssh."""

from __future__ import annotations

import math
import os
import re
import sys
import tempfile

from interpreter.hosted.targets import Target
from interpreter.session import Session
from runtime.hosts.settings import HostSettings
from runtime.hosts.stdio import Stdio
from runtime.hosts.transport import Broken

_QUIET = {
    "POWERSHELL_TELEMETRY_OPTOUT": "1",
    "POWERSHELL_UPDATECHECK": "Off",
    # These two would each leave a socket behind, through which other processes could get in.
    "POWERSHELL_DIAGNOSTICS_OPTOUT": "1",
    "DOTNET_EnableDiagnostics": "0",
}
PROFILE_VARIABLES = {
    "HOME": "",
    "USERPROFILE": "",
    "XDG_CONFIG_HOME": ".config",
    "XDG_DATA_HOME": ".local/share",
    "XDG_CACHE_HOME": ".cache",
}
_ASKS_FOR_PASSWORD = "#!/bin/sh\nprintf '%s\\n' \"$SMA_SSH_PASSWORD\"\n"


def _own_folder() -> str:
    try:
        return tempfile.mkdtemp(prefix="smaflow-host-")
    except OSError as error:
        raise Broken(f"no folder can be made for it: {error}") from None


def local(pwsh: str) -> Stdio:
    """With a profile folder of its own, since modules keep sign-ins there. The job's variables are sent later."""
    folder = _own_folder()
    environment = {name: value for name, value in os.environ.items() if not name.startswith("SMA_")} | _QUIET
    environment |= {name: os.path.normpath(os.path.join(folder, path)) for name, path in PROFILE_VARIABLES.items()}
    if sys.platform != "win32":
        data = os.environ.get("XDG_DATA_HOME") or os.path.expanduser("~/.local/share")
        environment["PSModulePath"] = os.path.join(data, "powershell", "Modules")
    is_desktop = os.path.basename(pwsh).lower().startswith("powershell.")
    version = ["-Version", "5.1"] if is_desktop else []
    return Stdio([os.path.abspath(pwsh), *version, "-s", "-NoLogo", "-NoProfile"], environment, folder)


def ssh(session: Session, target: Target, settings: HostSettings) -> Stdio:
    """ssh takes the first value that it is given for an option, so only the runbook's own can relax these."""
    from interpreter.paths import resolve_path

    password = target.credential and target.credential.password
    options = [*target.ssh_options, ("StrictHostKeyChecking", "yes"), ("BatchMode", "no" if password else "yes")]
    options += [("ConnectTimeout", str(math.ceil(target.open_seconds or settings.patience)))]
    options += [("NumberOfPasswordPrompts", "1"), ("LogLevel", "ERROR")]
    if bad := next((name for name, _ in options if not re.fullmatch("[A-Za-z0-9]+", name)), None):
        raise Broken(f"'{bad}' is not an option of ssh", is_refusal=True)
    command = ["ssh", "-T", *(part for name, value in options for part in ("-o", f"{name}={value}"))]
    arguments = {
        "-F": settings.ssh_config and os.path.abspath(settings.ssh_config),
        "-p": target.port and str(target.port),
        "-l": target.user or (target.credential and target.credential.user_name),
        "-i": target.key_file and resolve_path(session, target.key_file),
    }
    command += [part for flag, value in arguments.items() if value for part in (flag, value)]
    folder, environment = _own_folder(), dict(os.environ)
    if password:
        asker = os.path.join(folder, "askpass")
        with open(os.open(asker, os.O_WRONLY | os.O_CREAT, 0o700), "w", encoding="ascii") as file:
            file.write(_ASKS_FOR_PASSWORD)
        environment |= {"SSH_ASKPASS": asker, "SSH_ASKPASS_REQUIRE": "force", "SMA_SSH_PASSWORD": password.text}
    return Stdio([*command, "-s", "--", target.computer, target.configuration or "powershell"], environment, folder)
