"""Another computer, and how to reach it, from the parameters that activities and the remoting commands share."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any, NamedTuple
from urllib.parse import unquote, urlsplit

from interpreter.conversion import convert, to_bool, to_int, to_str
from interpreter.dotnet.security.credentials import CREDENTIAL, PSCredential
from interpreter.errors import AUTOMATION, PSError, net_error, unsupported
from interpreter.members import get_member
from interpreter.values.base import each
from interpreter.values.tables import Hashtable

_NAME = re.compile(r"\w[\w.-]*|\[?[0-9a-fA-F]*:[0-9a-fA-F:.]+(%\w+)?\]?")
_USER = re.compile(r"\w[\w .@\\$-]*")
_PORTS = range(1, 65536)
_SCHEMES = {"http": 80, "https": 443, "ssh": 0}
"""With the port of a URI that names none."""


class Target(NamedTuple):
    computer: str
    scheme: str = ""
    """http, https or ssh. With none, the installation's settings choose between http and ssh."""
    port: int = 0
    path: str = "wsman"
    configuration: str = ""
    """The session configuration, or the subsystem of SSH."""
    credential: PSCredential | None = None
    authentication: str = "Default"
    user: str = ""
    key_file: str = ""
    ssh_options: tuple[tuple[str, str], ...] = ()
    verifies: bool = True
    encrypts: bool = True
    open_seconds: float = 0
    operation_seconds: float = 0
    idle_seconds: float = 0
    retries: int = 0
    retry_seconds: float = 1


def targets_of(given: Mapping[str, Any]) -> list[Target]:
    """`given` has the lower-case names of Invoke-Command's parameters."""
    if given.get("certificatethumbprint"):
        raise unsupported("signing in to another computer with -CertificateThumbprint", "Use a credential or SSH.")
    if to_bool(given.get("allowredirection")):
        raise unsupported("following another computer's redirection", "Give the address that it redirects to.")
    base = _shared(given)
    scheme = "https" if to_bool(given.get("usessl")) else ""
    found = [base._replace(computer=name, scheme=scheme) for name in _texts(given.get("computername"))]
    found += [from_uri(uri, base) for uri in _texts(given.get("connectionuri"))]
    for name in _texts(given.get("hostname")):
        user, _, address = name.rpartition("@")
        address = f"[{address}]" if address.count(":") > 1 and "[" not in address else address
        found.append(from_uri(f"ssh://{address}", base._replace(user=user or base.user)))
    return list(map(_checked, found))


def _texts(value: Any) -> list[str]:
    return [text for item in each(value) if (text := to_str(item).strip())]


def _shared(given: Mapping[str, Any]) -> Target:
    def option(name: str) -> Any:
        return given.get("sessionoption") and get_member(given["sessionoption"], name)

    def seconds(name: str) -> float:
        return float(max(get_member(option(name), "TotalSeconds") or 0, 0)) if option(name) else 0

    credential = convert(given.get("credential"), CREDENTIAL)
    options, interval = given.get("options"), given.get("connectionretryintervalsec")
    return Target(
        "",
        port=to_int(given.get("port") or 0),
        path=to_str(given.get("applicationname")).strip("/") or "wsman",
        configuration=to_str(given.get("configurationname") or given.get("subsystem")),
        credential=credential if credential and credential.user_name else None,
        authentication=to_str(given.get("authentication")) or "Default",
        user=to_str(given.get("username")),
        key_file=to_str(given.get("keyfilepath")),
        ssh_options=tuple((to_str(k), to_str(v)) for k, v in options.items()) if isinstance(options, Hashtable) else (),
        verifies=not (to_bool(option("SkipCACheck")) and to_bool(option("SkipCNCheck"))),
        encrypts=not to_bool(option("NoEncryption")),
        open_seconds=max(given.get("connectingtimeout", 0), 0) / 1000 or seconds("OpenTimeout"),
        operation_seconds=seconds("OperationTimeout"),
        idle_seconds=seconds("IdleTimeout"),
        retries=to_int(given.get("connectionretrycount") or 0),
        retry_seconds=1 if interval is None else to_int(interval),
    )


def from_uri(uri: str, base: Target) -> Target:
    try:
        parts = urlsplit(uri)
        port = parts.port or (base.port if parts.scheme == "ssh" else _SCHEMES[parts.scheme])
    except (ValueError, KeyError):
        parts = None
    if parts is None or parts.scheme not in _SCHEMES or not parts.hostname or parts.password:
        shown = re.sub(r"(?s)^((?>.*?//)).*@", r"\1", uri)
        raise _invalid(f"'{shown}' is not a connection URI such as https://server:5986/wsman or ssh://user@server.")
    path = parts.path.strip("/") + f"?{parts.query}" * bool(parts.query)
    user = unquote(parts.username or "") or base.user
    return base._replace(computer=parts.hostname, scheme=parts.scheme, port=port, path=path or base.path, user=user)


def _checked(target: Target) -> Target:
    """Each part ends up in a URL or on ssh's command line, where it must mean nothing else."""
    user = target.user or (target.credential and target.credential.user_name) or ""
    if not _NAME.fullmatch(target.computer):
        raise _invalid(f"'{target.computer}' is not a computer's name or address.")
    if target.port and target.port not in _PORTS:
        raise _invalid(f"{target.port} is not a port. Give one from 1 to 65535.")
    if target.scheme == "ssh" and user and not _USER.fullmatch(user):
        raise _invalid(f"'{user}' is not a user name that SSH can take.")
    if not re.fullmatch(r"(\w[\w.:/-]*)?", target.configuration):
        raise _invalid(f"'{target.configuration}' is not the name of a session configuration or a subsystem.")
    return target._replace(computer=target.computer.strip("[]"))


def _invalid(message: str) -> PSError:
    return net_error(
        f"{AUTOMATION}.PSArgumentException", message, "PSSessionInvalidComputerName", category="InvalidArgument"
    )
