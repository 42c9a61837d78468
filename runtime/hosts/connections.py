"""Starting shells: on this computer, on the Windows host, and on a computer that an activity names."""

from __future__ import annotations

from functools import partial
from typing import Any

from interpreter.commands.call import Call
from interpreter.commands.pipeline import invoke
from interpreter.dotnet.security.credentials import PSCredential
from interpreter.errors import net_error
from interpreter.hosted import Connection, Work
from interpreter.hosted.commands import HostedCommand
from interpreter.hosted.targets import Target, targets_of
from interpreter.session import Job, Session
from interpreter.values.objects import PSObject
from interpreter.values.scalars import DecoratedString
from runtime.hosts import launching
from runtime.hosts.pool import Pool
from runtime.hosts.running import Run
from runtime.hosts.settings import HostSettings
from runtime.hosts.shell import Shell, admit
from runtime.hosts.transport import Transport


def pools_for(job: Job, settings: HostSettings) -> list[Pool]:
    """This computer's first."""
    pools = []
    if pwsh := settings.pwsh:

        def start(shell: Shell, session: Session) -> None:
            shell.open(session, partial(launching.local, pwsh), settings.patience)

        pools.append(Pool(job, "", start, settings.most_sessions))
    if named := settings.windows_host:
        target = targets_of({"connectionuri" if "://" in named else "computername": named})[0]

        def connect(shell: Shell, session: Session) -> None:
            _open(shell, session, target._replace(credential=_windows_credential(session, settings)), settings)

        # Sessions of one user there share a profile folder, where a sibling's sign-in would reach them.
        pools.append(Pool(job, target.computer, connect, 1))
    return pools


def _windows_credential(session: Session, settings: HostSettings) -> PSCredential | None:
    if not (name := settings.windows_credential):
        return None
    call = Call(HostedCommand("SMA_WINDOWS_HOST"), session, session.scope, lambda item: None, None)
    getter = session.job.catalog.find("get-automationpscredential")
    for found in invoke(call, getter, {"Name": name}) if getter else ():
        if isinstance(found, PSCredential):
            return found
    message = f"SMA_WINDOWS_CREDENTIAL names the credential asset '{name}', and there is none."
    raise net_error("System.InvalidOperationException", message, "InvalidSetting")


def _open(shell: Shell, session: Session, target: Target, settings: HostSettings) -> None:
    patience = target.operation_seconds or settings.patience

    def transport() -> Transport:
        if target.scheme == "ssh" or (not target.scheme and settings.is_reached_by_ssh(target.computer)):
            return launching.ssh(session, target, settings)
        from runtime.hosts.winrm import WinRM

        return WinRM(target, patience)

    shell.open(session, transport, patience, target.open_seconds)


class RemoteConnection(Connection):
    def __init__(self, job: Job, target: Target) -> None:
        self.target = target
        self._shell = Shell(job, target.computer, is_live=False)

    def open(self, session: Session, settings: HostSettings) -> None:
        _open(self._shell, session, self.target, settings)

    @property
    def is_open(self) -> bool:
        return self._shell.is_open

    @property
    def has_ended(self) -> bool:
        return self._shell.has_ended

    def run(self, call: Call, work: Work, *, lasts: bool = False, labelled: bool = True) -> None:
        from runtime.hosts.writing import hosted_in

        shell = self._shell
        for held in hosted_in([*work.values, *(work.piped or ()), *work.variables.values()]):
            held.to_string()
        shell.take_lease(call.session)
        try:
            admit(call.session, work.name, shell.computer)
            run = Run(shell, call, work, lasts=lasts, is_program=call.command.kind == "Application")
        except BaseException:
            shell.release()
            raise
        run.on_finish, run.decorate = lambda _: shell.release(), self._label if labelled else None
        run.deliver()

    def _label(self, value: Any) -> Any:
        """Say which computer an object or a string came from."""
        if type(value) is str:
            value = DecoratedString(value)
            value.extended = PSObject.of([("PSComputerName", self.target.computer)])
        elif type(value) is PSObject:
            value.put("PSComputerName", self.target.computer)
        return value

    def close(self) -> None:
        self._shell.close()
