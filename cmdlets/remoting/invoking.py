"""Invoke-Command, here and on other computers."""

from __future__ import annotations

from contextlib import closing
from typing import Annotated, Any

from cmdlets.remoting import common
from interpreter.commands.arguments import binding_error
from interpreter.commands.declaring import Call, Param, Sink, cmdlet
from interpreter.commands.functions import run_block
from interpreter.scriptblock import ScriptBlock

_ELSEWHERE = f"{common.CONNECTING} Session"


@cmdlet(
    "Invoke-Command",
    input=Param(name="InputObject"),
    default_set="InProcess",
    lacks=f"AsJob InDisconnectedSession SessionName JobName RemoteDebug {common.LACKING}",
)
def invoke_command(
    call: Call,
    *,
    script_block: Annotated[
        ScriptBlock | None,
        Param(position=0, mandatory=True, sets="InProcess", aliases="Command"),
        Param(position=1, sets=_ELSEWHERE),
    ] = None,
    argument_list: Annotated[list[Any] | None, Param(aliases="Args")] = None,
    no_new_scope: Annotated[bool, Param(sets="InProcess")] = False,
    file_path: Annotated[str, Param(sets=_ELSEWHERE, aliases="PSPath")] = "",
    computer_name: common.ComputerNames = None,
    session: Annotated[list[Any] | None, Param(mandatory=True, sets="Session")] = None,
    connection_uri: common.Uris = None,
    host_name: common.HostNames = None,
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
    throttle_limit: Annotated[int, Param(sets=_ELSEWHERE)] = 0,
    hide_computer_name: Annotated[bool, Param(sets=_ELSEWHERE, aliases="HCN")] = False,
) -> Sink:
    """Runs a script block on this computer, or on others through WinRM or SSH."""
    piped: list[Any] = []
    if call.parameter_set != "InProcess":
        block = _block_to_send(call, script_block, file_path)
        return Sink(piped.append, lambda: _run_elsewhere(call, block, argument_list or [], piped or None))

    def run() -> None:
        assert script_block is not None
        scope = script_block.home(call.block_scope) if no_new_scope else script_block.new_scope(call.block_scope)
        if not no_new_scope:
            scope.update(call.preferences)
        run_block(script_block, call.session, scope, call.emit, argument_list or (), piped)

    return Sink(piped.append, run)


def _block_to_send(call: Call, block: ScriptBlock | None, path: str) -> ScriptBlock:
    from interpreter.evaluation import load_file
    from interpreter.paths import resolve_path

    if (block is None) == (not path):
        raise binding_error("Give either -ScriptBlock or -FilePath.", "AmbiguousParameterSet")
    return block or ScriptBlock(load_file(resolve_path(call.session, path)).main)


def _run_elsewhere(call: Call, block: ScriptBlock, arguments: list[Any], piped: list[Any] | None) -> None:
    from cmdlets.remoting.sessions import sessions_in, targets_or_sessions
    from interpreter.dotnet.session.remoting import PSSession
    from interpreter.hosted import Work
    from interpreter.hosted.remote import connect, on_each
    from interpreter.hosted.scripts import pack

    packed, labelled = pack(call, block.code, with_functions=False), not call.bound.get("hidecomputername")
    variables = packed.variables(call.scope, call, required=True)
    work = Work(call.command.name, ("",) * len(arguments), arguments, piped, variables, packed.script)
    places = sessions_in(call.bound["session"]) if "session" in call.bound else targets_or_sessions(call)

    def run(own: Call, place: Any) -> None:
        if isinstance(place, PSSession):
            return place.connected().run(own, work, lasts=True, labelled=labelled)
        with closing(connect(own, place)) as connection:
            return connection.run(own, work, lasts=True, labelled=labelled)

    on_each(call, places, run, call.bound.get("throttlelimit", 0))
