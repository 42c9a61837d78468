"""Starting a script block as a background job."""

from __future__ import annotations

import os
from collections.abc import Sequence
from typing import Annotated, Any

from interpreter.background.board import Board
from interpreter.background.tasks import Task
from interpreter.commands.declaring import Call, Param, Sink, cmdlet
from interpreter.commands.functions import ScriptFile
from interpreter.dotnet.session.jobs import BACKGROUND_JOB, THREAD_JOB, register
from interpreter.dotnet.types import NetType
from interpreter.errors import runtime_error
from interpreter.evaluation import load_file
from interpreter.file_access import path_not_found
from interpreter.paths import resolve_path
from interpreter.scriptblock import ScriptBlock
from interpreter.session import Session
from interpreter.snapshot.copying import Copier
from interpreter.values.base import MISSING, each

Block = Annotated[ScriptBlock | None, Param(position=0, mandatory=True, sets="ScriptBlock", aliases="Command")]
File = Annotated[str, Param(position=0, mandatory=True, sets="FilePath")]
Arguments = Annotated[list[Any] | None, Param(aliases="Args")]


def _existing(call: Call, text: str, *, folder: bool = False) -> str:
    path = resolve_path(call.session, text)
    if not (os.path.isdir if folder else os.path.isfile)(path):
        raise path_not_found(path)
    return path


def using_value(call: Call, key: str) -> Any:
    name = key.removeprefix("using:")
    value = call.scope.find(name)
    if value is MISSING and call.scope.holder(key):  # An InlineScript passes on what it was given itself.
        value = call.scope[key]
    if value is MISSING:
        message = f"The value of the using variable '${key}' cannot be retrieved because it has not been set."
        raise runtime_error(message, "UsingVariableIsUndefined")
    return value


def _run_block(session: Session, block: ScriptBlock, arguments: Sequence[Any] = (), piped: Sequence[Any] = ()) -> None:
    command = ScriptFile("", ScriptBlock(block.code), "Script")
    call = Call(command, session, session.scope, session.job.output, None)
    call.dotted, call.piped = True, bool(piped)
    call.routed(command.open(call, ("",) * len(arguments), arguments)).run(piped)


def _take_turn(task: Task) -> None:
    """Thread jobs start in order, as earlier ones end."""
    turn = task.board.turns[task]
    with task.job.cancel.on_cancel(turn.set):
        turn.wait()
    task.move_to("Running")


def _starter(
    call: Call,
    net_type: NetType,
    block: ScriptBlock | str,
    name: str,
    first: ScriptBlock | None,
    arguments: Sequence[Any],
    folder: str = "",
) -> Sink:
    piped: list[Any] = []

    def start() -> None:
        main = ScriptBlock(load_file(_existing(call, block)).main) if isinstance(block, str) else block
        # A thread job shares objects with its caller, but a workflow's own must stay still for its checkpoints.
        task = Task(call.session, shares_objects=net_type is THREAD_JOB and not call.scope.realm.is_body)
        task.is_throttled = net_type is THREAD_JOB
        task.location = _existing(call, folder, folder=True) if folder else task.location
        using = {key: using_value(call, key) for key in (*main.code.using, *(first.code.using if first else ()))}
        given: list[Any] = [
            using,
            list(arguments),
            piped if call.piped else [item for value in piped for item in each(value)],
        ]
        using, own_arguments, own_input = given if task.shares_objects else Copier().copy(given)
        session = task.new_session()
        session.scope.update(using)

        def work() -> str:
            if task.is_throttled:
                _take_turn(task)
            if first:
                _run_block(session, first)
            _run_block(session, main, own_arguments, own_input)
            return "Completed"

        job = register(task, net_type, name, main.text)
        task.start(session, work, "NotStarted" if task.is_throttled else "Running")
        call.emit(job)

    return Sink(piped.append, start)


@cmdlet(
    "Start-Job",
    input=Param(name="InputObject"),
    default_set="ScriptBlock",
    lacks="DefinitionName DefinitionPath Type Credential Authentication RunAs32 PSVersion ConnectingTimeout Options",
)
def start_job(
    call: Call,
    *,
    script_block: Block = None,
    file_path: File = "",
    literal_path: Annotated[str, Param(mandatory=True, sets="LiteralPath", aliases="PSPath LP")] = "",
    initialization_script: Annotated[ScriptBlock | None, Param(position=1)] = None,
    name: str = "",
    working_directory: str = "",
    argument_list: Arguments = None,
) -> Sink:
    """Runs a script block or a file in the background, on copies of its arguments and $using: variables."""
    block = script_block or file_path or literal_path
    return _starter(call, BACKGROUND_JOB, block, name, initialization_script, argument_list or (), working_directory)


@cmdlet(
    "Start-ThreadJob",
    input=Param(name="InputObject"),
    default_set="ScriptBlock",
    lacks="StreamingHost",
    error_source="Microsoft.PowerShell.ThreadJob.StartThreadJobCommand",
)
def start_thread_job(
    call: Call,
    *,
    script_block: Block = None,
    file_path: File = "",
    name: str = "",
    initialization_script: ScriptBlock | None = None,
    argument_list: Arguments = None,
    throttle_limit: Annotated[int, Param(limits=(1, 1_000_000))] = 0,
) -> Sink:
    """Runs a script block or a file in the background, sharing the objects that it is given. Five run at once."""
    board = Board.of(call.session.job)
    board.thread_limit = throttle_limit or board.thread_limit
    return _starter(call, THREAD_JOB, script_block or file_path, name, initialization_script, argument_list or ())
