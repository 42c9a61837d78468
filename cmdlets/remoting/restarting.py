"""Restarting and stopping other computers."""

from __future__ import annotations

import time
from contextlib import closing
from typing import Annotated, Any

from interpreter.commands.declaring import Call, Param, cmdlet
from interpreter.conversion import to_str
from interpreter.errors import PSError, net_error, unsupported
from interpreter.evaluation import create_block
from interpreter.hosted import Connection, Work
from interpreter.hosted.remote import connect, on_each
from interpreter.hosted.scripts import pack
from interpreter.hosted.targets import Target, targets_of
from interpreter.streams import ACTION_PREFERENCE
from interpreter.workflow.options import is_this_computer

Names = Annotated[list[str] | None, Param(position=0, pipeline=True, by_name=True, aliases="CN Server IPAddress")]
Credential = Annotated[Any, Param(position=1)]
Protocol = Annotated[str, Param(choices=("WSMan",))]
_LACKING = "AsJob DcomAuthentication Impersonation"
_WHICH_BOOT = """
if (Get-Command Get-CimInstance -ErrorAction Ignore) { (Get-CimInstance Win32_OperatingSystem).LastBootUpTime.Ticks }
elseif (Test-Path /proc/sys/kernel/random/boot_id) { Get-Content /proc/sys/kernel/random/boot_id }
else { sysctl -n kern.bootsessionuuid }
"""


@cmdlet("Restart-Computer", should_process=True, lacks=_LACKING)
def restart_computer(
    call: Call,
    *,
    computer_name: Names = None,
    credential: Credential = None,
    wsman_authentication: str = "",
    protocol: Protocol = "WSMan",
    force: Annotated[bool, Param(aliases="f")] = False,
    wait: bool = False,
    timeout: Annotated[int, Param(aliases="TimeoutSec", limits=(-1, 2**31 - 1))] = -1,
    for_: Annotated[str, Param(choices=("Wmi", "WinRM", "PowerShell"))] = "PowerShell",
    delay: Annotated[int, Param(limits=(1, 2**15 - 1))] = 5,
    throttle_limit: int = 0,
) -> None:
    """Restarts other computers. -Wait returns when PowerShell answers there again, after a new boot."""

    def restart(own: Call, target: Target) -> None:
        deadline = time.monotonic() + timeout if timeout >= 0 else float("inf")
        with closing(connect(own, target)) as connection:
            before = _boot_of(own, connection) if wait else ""
            _order(own, connection, force, is_checked=wait)
        while wait and not _is_back(own, target, before):
            if time.monotonic() >= deadline:
                message = f"The computer {target.computer} did not finish restarting within {timeout} seconds."
                raise net_error(
                    "System.TimeoutException", message, "RestartComputerTimeout", category="OperationTimeout"
                )
            own.session.cancel.sleep(min(delay, deadline - time.monotonic()))

    _on_targets(call, restart, throttle_limit)


@cmdlet("Stop-Computer", should_process=True, lacks=_LACKING)
def stop_computer(
    call: Call,
    *,
    computer_name: Names = None,
    credential: Credential = None,
    wsman_authentication: str = "",
    protocol: Protocol = "WSMan",
    force: bool = False,
    throttle_limit: int = 0,
) -> None:
    """Shuts other computers down."""

    def stop(own: Call, target: Target) -> None:
        with closing(connect(own, target)) as connection:
            _order(own, connection, force, is_checked=False)

    _on_targets(call, stop, throttle_limit)


def _on_targets(call: Call, act: Any, limit: int) -> None:
    given = call.bound | {"authentication": call.bound.get("wsmanauthentication")}
    named = [None if is_this_computer(each.computer) else each for each in targets_of(given)]
    targets = named or call.targets
    if not targets or None in targets:
        remedy = "Name another computer with -ComputerName or -PSComputerName."
        raise unsupported(f"{call.command.name} on the computer that runs the job", remedy)
    chosen = [each for each in targets if each and call.should_process(each.computer, call.command.name)]
    if len(chosen) == 1 and not named:  # As with any activity that has one target, its failure is an exception.
        act(call, chosen[0])
    else:
        on_each(call, chosen, act, limit)


def _quietly(call: Call, output: list[Any]) -> Call:
    own = Call(call.command, call.session, call.scope, output.append, call.place)
    own.preferences = {"erroractionpreference": ACTION_PREFERENCE["Stop"], "confirmpreference": "None"}
    return own


def _order(call: Call, connection: Connection, force: bool, *, is_checked: bool) -> None:
    """The computer may go down before it has answered."""
    try:
        connection.run(_quietly(call, []), Work(call.command.name, ("-Force:",) * force, [True] * force))
    except PSError as error:
        if connection.is_open:
            error.fatal = False
            raise
        if not is_checked:
            call.warning(f"{error.record.to_string()} It has probably gone down, as it was told to.")


def _boot_of(call: Call, connection: Connection) -> str:
    output: list[Any] = []
    script = pack(call, create_block(_WHICH_BOOT).code, with_functions=False).script
    connection.run(_quietly(call, output), Work(call.command.name, script=script), labelled=False)
    return " ".join(map(to_str, output))


def _is_back(call: Call, target: Target, before: str) -> bool:
    try:
        with closing(connect(call, target._replace(retries=0))) as connection:
            return _boot_of(call, connection) not in (before, "")
    except PSError as error:
        call.verbose(f"Waiting for the restart. {error.record.to_string()}")
        return False
