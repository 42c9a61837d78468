"""What a shell of the job's own must be told before a request: the job's folder, variables and certificates."""

from __future__ import annotations

import os
import re
import sys
from contextlib import suppress
from typing import Any

from interpreter.commands.call import Call
from interpreter.commands.catalog import Catalog
from interpreter.commands.pipeline import invoke
from interpreter.errors import PSError
from interpreter.hosted import Work
from interpreter.members import get_member
from interpreter.module_path import module_folders
from interpreter.session import Session
from runtime.hosts.launching import PROFILE_VARIABLES
from runtime.hosts.shell import Shell

_OWN_COMMAND = re.compile(r"\w+-(Automation|Sma)[A-Z]\w*|(Restart|Stop)-Computer")
"""Those that hosted code must leave to smaflow. PowerShell's own Restart-Computer would take the worker down."""
_NOT_PASSED_ON = frozenset(name.lower() for name in PROFILE_VARIABLES)


def own_commands(catalog: Catalog) -> list[str]:
    return [name for name in catalog.names.values() if _OWN_COMMAND.fullmatch(name)]


def surroundings(shell: Shell, session: Session, location: str = "") -> dict[str, Any]:
    """What a shell of the job's own has yet to be told. Another computer has its own folders and variables."""
    known, changes = shell.known, dict[str, Any]()
    if "own" not in known:
        known["own"] = changes["own"] = own_commands(session.job.catalog)
    if shell.computer:
        return changes
    location, environment = location or session.location, session.job.environment
    if known.get("location") != location:
        known["location"] = changes["location"] = location
    if known.get("changes") != environment.changes:
        now = {name: value for name, value in environment.variables().items() if _is_passed_on(name)}
        now["PSModulePath"] = os.pathsep.join(module_folders(session))
        before = known.get("environment") or {name: None for name in os.environ if _is_passed_on(name)}
        changed = [name for name in now | before if name not in now or now[name] != before.get(name)]
        changes["environment"] = [[name, now.get(name)] for name in changed]
        known["changes"], known["environment"] = dict(environment.changes), now
    return changes


def _is_passed_on(name: str) -> bool:
    is_setting = name.startswith("SMA_") and not name.startswith("SMA_JOB_")
    return name.lower() not in _NOT_PASSED_ON and not is_setting and name.lower() != "psmodulepath"


def certificates_for(shell: Shell, call: Call, work: Work) -> list[Any]:
    """The assets that a command names by thumbprint, for the shell's store, where Azure's sandboxes had them.

    Only on Linux is that store in the profile folder, so that it ends with the job.
    """
    if not any("thumbprint" in form.lower() for form in work.shape) or shell.computer or sys.platform != "linux":
        return []
    wanted = {value.upper() for value in work.values if isinstance(value, str)} - shell.known.setdefault("store", set())
    found = []
    with suppress(PSError):  # With no such asset, the command itself says that it finds none.
        for asset in invoke(call, call.session.job.catalog.find("get-smacertificate"), {}):
            if (thumbprint := get_member(asset, "Thumbprint")) in wanted:
                found += invoke(call, "Get-AutomationCertificate", {"Name": get_member(asset, "Name")})
                shell.known["store"].add(thumbprint)
    return found
