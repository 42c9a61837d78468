"""Sessions on other computers that outlast one command."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Annotated, Any

from cmdlets.remoting import common
from cmdlets.session.common import name_filter
from interpreter.commands.arguments import binding_error
from interpreter.commands.declaring import Call, Param, cmdlet
from interpreter.conversion import to_str
from interpreter.dotnet.session.remoting import PSSession
from interpreter.dotnet.time.spans import MILLISECOND, TimeSpan
from interpreter.hosted.remote import connect, on_each
from interpreter.hosted.targets import targets_of
from interpreter.values.arrays import Array
from interpreter.values.objects import PSObject

_SESSIONS = "remote sessions"
"""In `job.transient` the open ones, and in `job.statics` the last id, which a resume must not give again."""


def _sessions(call: Call) -> list[PSSession]:
    return call.session.job.transient.setdefault(_SESSIONS, [])  # type: ignore[no-any-return]


def sessions_in(values: Iterable[Any]) -> list[PSSession]:
    for value in values:
        if hasattr(value, "lost"):
            raise value.lost("It cannot be used")
        if not isinstance(value, PSSession):
            raise binding_error(f"'{to_str(value)}' is not a session that New-PSSession made.", "CannotConvertArgument")
    return list(values)


def targets_or_sessions(call: Call) -> list[Any]:
    """The first argument by position is either."""
    given = call.bound.get("computername") or ()
    if any(isinstance(each, PSSession) or hasattr(each, "lost") for each in given):
        return sessions_in(given)
    return targets_of(call.bound)


@cmdlet("New-PSSession", default_set="ComputerName", lacks=f"Session UseWindowsPowerShell {common.LACKING}")
def new_session(
    call: Call,
    *,
    computer_name: Annotated[
        list[str] | None, Param(position=0, mandatory=True, sets="ComputerName", pipeline=True, aliases="Cn")
    ] = None,
    connection_uri: common.Uris = None,
    host_name: common.HostNames = None,
    name: list[str] | None = None,
    credential: common.Credential = None,
    port: common.Port = 0,
    use_ssl: common.UseSsl = False,
    application_name: common.ApplicationName = "",
    configuration_name: common.ForWinRM = "",
    authentication: common.ForWinRM = "",
    certificate_thumbprint: common.ForWinRM = "",
    session_option: common.SessionOption = None,
    user_name: common.ForSsh = "",
    key_file_path: common.KeyFile = "",
    subsystem: common.ForSsh = "",
    options: common.SshOptions = None,
    connecting_timeout: common.Milliseconds = 0,
    ssh_transport: common.SshTransport = False,
    throttle_limit: int = 0,
) -> None:
    """Opens a session on another computer. It ends with the attempt, and no checkpoint keeps it."""
    job, names = call.session.job, name or []

    def open_one(own: Call, numbered: Any) -> None:
        index, target = numbered
        session = PSSession(target, connect(own, target))
        with job.host_lock:
            session.id = job.statics.get(_SESSIONS, 0) + 1
            job.statics.put(_SESSIONS, session.id)
        session.name = names[index] if index < len(names) else f"Runspace{session.id}"
        _sessions(call).append(session)
        own.emit(session)

    on_each(call, list(enumerate(targets_of(call.bound))), open_one, throttle_limit)


def _chosen(call: Call, computers: list[str] | None, names: list[str] | None, ids: list[int] | None) -> list[PSSession]:
    is_computer, is_name = name_filter(computers), name_filter(names)
    listed = (each for each in _sessions(call) if not each.is_removed and (ids is None or each.id in ids))
    return [each for each in listed if is_computer(each.target.computer) and is_name(each.name)]


@cmdlet(
    "Get-PSSession",
    lacks="ComputerName ConnectionUri Credential State InstanceId ConfigurationName ApplicationName AllowRedirection "
    "Authentication CertificateThumbprint Port UseSSL ThrottleLimit SessionOption ContainerId VMId VMName",
)
def get_session(
    call: Call, *, id: Annotated[list[int] | None, Param(position=0)] = None, name: list[str] | None = None
) -> list[PSSession]:
    """Lists the sessions that this job has opened."""
    return _chosen(call, None, name, id)


@cmdlet("Remove-PSSession", default_set="Session", should_process=True, lacks="InstanceId VMId VMName ContainerId")
def remove_session(
    call: Call,
    *,
    session: Annotated[list[Any] | None, Param(position=0, mandatory=True, sets="Session", pipeline=True)] = None,
    id: Annotated[list[int] | None, Param(mandatory=True, sets="Id")] = None,
    name: Annotated[list[str] | None, Param(mandatory=True, sets="Name")] = None,
    computer_name: Annotated[list[str] | None, Param(mandatory=True, sets="ComputerName", aliases="Cn")] = None,
) -> None:
    """Closes sessions."""
    if session is not None and all(type(each) is int for each in session):
        session, id = None, session
    # One from before a resume has been closed already.
    given = sessions_in([each for each in session if not hasattr(each, "lost")]) if session is not None else None
    for each in _chosen(call, computer_name, name, id) if given is None else given:
        if call.should_process(each.target.computer, "Remove"):
            each.is_removed = True
            each.connection.close()


@cmdlet(
    "New-PSSessionOption",
    lacks="MaximumRedirection Culture UICulture ApplicationArguments ProxyAccessType ProxyAuthentication "
    "ProxyCredential UseUTF16 IncludePortInSPN OutputBufferingMode NoMachineProfile",
)
def new_session_option(
    call: Call,
    *,
    skip_ca_check: Annotated[bool, Param(name="SkipCACheck")] = False,
    skip_cn_check: Annotated[bool, Param(name="SkipCNCheck")] = False,
    skip_revocation_check: bool = False,
    no_encryption: bool = False,
    no_compression: bool = False,
    open_timeout: Annotated[int, Param(aliases="OpenTimeoutMSec", limits=(0, 2**31 - 1))] = 0,
    operation_timeout: Annotated[int, Param(aliases="OperationTimeoutMSec", limits=(0, 2**31 - 1))] = 0,
    idle_timeout: Annotated[int, Param(aliases="IdleTimeoutMSec", limits=(-1, 2**31 - 1))] = -1,
) -> PSObject:
    """Makes settings for a WinRM connection. A certificate goes unchecked only if both of its checks are skipped."""
    switches = {"SkipCACheck": skip_ca_check, "SkipCNCheck": skip_cn_check, "NoEncryption": no_encryption}
    switches |= {"SkipRevocationCheck": skip_revocation_check, "NoCompression": no_compression}
    limits = {"OpenTimeout": open_timeout, "OperationTimeout": operation_timeout, "IdleTimeout": idle_timeout}
    made = PSObject.of([*switches.items(), *((key, TimeSpan(each * MILLISECOND)) for key, each in limits.items())])
    made.set_type_names(Array(["System.Management.Automation.Remoting.PSSessionOption", "System.Object"]))
    return made
