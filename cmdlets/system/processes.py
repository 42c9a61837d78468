"""Starting, finding, waiting for and ending processes."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import ExitStack, closing
from subprocess import PIPE
from typing import Annotated, Any

import psutil

from interpreter.commands.children import OUTPUT, Child
from interpreter.commands.declaring import Call, Param, Sink, cmdlet
from interpreter.commands.programs import find_program, split_command_line
from interpreter.conversion import convert, to_str
from interpreter.dotnet.core import INT32
from interpreter.dotnet.io.processes import WINDOW_STYLE, Process, all_processes, process_with_id, wait_until
from interpreter.errors import PSError, net_error
from interpreter.file_access import open_for_reading, open_for_writing
from interpreter.host import Stream
from interpreter.members import find_property
from interpreter.paths import resolve_path
from interpreter.patterns.wildcard import has_wildcard, wildcard
from interpreter.text_files import Decoder
from interpreter.values.base import each
from interpreter.values.enums import EnumValue
from interpreter.values.objects import PSObject
from interpreter.values.tables import Hashtable

_NAME = Param(sets="Name", by_name=True, aliases="ProcessName")
_ID = Param(sets="Id", mandatory=True, by_name=True, aliases="PID ProcessId")
_OBJECT = Param(sets="InputObject", mandatory=True, pipeline=True)


def _failure(message: str, error_id: str, category: str, target: Any) -> PSError:
    kind = "Microsoft.PowerShell.Commands.ProcessCommandException"
    return net_error(kind, message, error_id, category=category, target=target)


def _find(call: Call, names: list[str] | None, ids: list[int] | None) -> Iterator[Process]:
    for number in ids or ():
        if process := process_with_id(number):
            yield process
        else:
            message = f"Cannot find a process with the process identifier {number}."
            call.error(_failure(message, "NoProcessFoundForGivenId", "ObjectNotFound", number))
    if names:
        running = all_processes()
        for name in names:
            if not has_wildcard(name) and not any(wildcard(name)(process.name) for process in running):
                message = (
                    f'Cannot find a process with the name "{name}". Verify the process name and call the cmdlet again.'
                )
                call.error(_failure(message, "NoProcessFoundForGivenName", "ObjectNotFound", name))
        yield from (process for process in running if any(wildcard(name)(process.name) for name in names))


@cmdlet("Get-Process", default_set="Name", lacks="Module FileVersionInfo ComputerName")
def get_process(
    call: Call,
    *,
    name: Annotated[list[str] | None, _NAME._replace(position=0)] = None,
    id: Annotated[list[int] | None, _ID] = None,
    input_object: Annotated[list[Process] | None, _OBJECT] = None,
    include_user_name: bool = False,
) -> Iterator[Process]:
    """Gets the processes of this machine."""
    for process in input_object or _find(call, None if id else name or ["*"], id):
        if include_user_name:
            process.extended = PSObject.of([("UserName", process.ask(psutil.Process.username))])
        yield process


@cmdlet("Stop-Process", default_set="Id", should_process=True)
def stop_process(
    call: Call,
    *,
    name: Annotated[list[str] | None, _NAME._replace(mandatory=True)] = None,
    id: Annotated[list[int] | None, _ID._replace(position=0)] = None,
    input_object: Annotated[list[Process] | None, _OBJECT._replace(position=0)] = None,
    pass_thru: bool = False,
    force: bool = False,
) -> Iterator[Process]:
    """Ends processes at once."""
    for process in input_object or _find(call, name, id):
        described = f"{process.name} ({process.running.pid})"
        if not call.should_process(described, "Stop-Process"):
            continue
        try:
            process.kill()
        except PSError as error:
            message = f'Cannot stop process "{described}" because of the following error: {error.record.to_string()}'
            call.error(_failure(message, "CouldNotStopProcess", "CloseError", process))
        else:
            wait_until(call.session, lambda gone=process: gone.has_exited, 1)  # type: ignore[misc]
            if pass_thru:
                yield process


@cmdlet("Wait-Process", input=Param(name="InputObject", sets="InputObject", mandatory=True), default_set="Name")
def wait_process(
    call: Call,
    *,
    name: Annotated[list[str] | None, _NAME._replace(position=0, mandatory=True, by_name=False)] = None,
    id: Annotated[list[int] | None, _ID._replace(position=0, by_name=False)] = None,
    timeout: Annotated[int | None, Param(position=1, aliases="TimeoutSec", limits=(0, 32767))] = None,
    any_: bool = False,
    pass_thru: bool = False,
) -> Sink:
    """Waits for processes to end."""
    awaited: list[Process] = []

    def add(value: Any) -> None:
        for item in each(value):
            if isinstance(item, Process):
                awaited.append(item)
            else:
                awaited.extend(_find(call, None, [convert(find_property(item, "Id") or item, INT32)]))

    def end() -> None:
        awaited.extend(_find(call, name, id))
        if any(process.running.pid == os.getpid() for process in awaited):
            raise _failure("A process cannot wait for itself to end.", "WaitOnItself", "ObjectNotFound", None)
        enough = any if any_ and awaited else all
        if not wait_until(call.session, lambda: enough(process.has_exited for process in awaited), timeout):
            for process in (process for process in awaited if not process.has_exited):
                message = (
                    f'This command stopped operation because process "{process.name} ({process.running.pid})" '
                    "is not stopped in the specified time-out."
                )
                call.error(net_error("System.TimeoutException", message, "ProcessNotTerminated", category="CloseError"))
        for process in awaited if pass_thru else ():
            call.emit(process)

    return Sink(add, end)


@cmdlet("Start-Process", should_process=True, lacks="Credential LoadUserProfile Verb UseNewEnvironment")
def start_process(
    call: Call,
    *,
    file_path: Annotated[str, Param(position=0, aliases="PSPath Path")],
    argument_list: Annotated[list[str] | None, Param(position=1, aliases="Args")] = None,
    working_directory: str = "",
    no_new_window: Annotated[bool, Param(aliases="nnw")] = False,
    window_style: Annotated[EnumValue | None, Param(type=WINDOW_STYLE)] = None,
    pass_thru: bool = False,
    redirect_standard_error: Annotated[str, Param(aliases="RSE")] = "",
    redirect_standard_input: Annotated[str, Param(aliases="RSI")] = "",
    redirect_standard_output: Annotated[str, Param(aliases="RSO")] = "",
    wait: bool = False,
    environment: Hashtable | None = None,
) -> Process | None:
    """Starts a program, which has no window. Without -Wait it may outlive the job, and its output is not shown."""
    session, process = call.session, Process()
    command_line, program = " ".join(argument_list or ()), find_program(call.session, file_path)
    if not call.should_process(f"{program.path if program else file_path} {command_line}".rstrip(), "Start-Process"):
        return None
    variables = Hashtable(session.job.environment.variables().items())
    for name, value in environment.items() if environment else ():
        variables.remove(name) if value is None else variables.put(to_str(name), to_str(value))
    options: dict[str, Any] = {"stdout": PIPE, "stderr": PIPE} if wait else {}
    if environment:
        options["env"] = dict(variables.items())
    written = {
        key: resolve_path(session, path)
        for key, path in (("stdout", redirect_standard_output), ("stderr", redirect_standard_error))
        if path
    }
    if len(set(written.values())) < len(written):
        raise _cannot_run("RedirectStandardOutput and RedirectStandardError name the same file.")
    with ExitStack() as files:
        if redirect_standard_input:
            options["stdin"] = files.enter_context(open_for_reading(resolve_path(session, redirect_standard_input)))
        options |= {key: files.enter_context(open_for_writing(session, path)) for key, path in written.items()}
        try:
            process.start(session, file_path, split_command_line(command_line), working_directory, **options)
        except PSError as error:
            raise error if error.fatal else _cannot_run(error.record.to_string()) from None
    if wait and process.child is not None:
        decoders = Decoder(), Decoder()

        def show(which: int, data: bytes) -> None:
            if text := decoders[which].feed(data):
                session.job.write(Stream.HOST if which == OUTPUT else Stream.ERROR, text)

        with closing(Child(session, process.child, show)) as child:
            child.start()
            child.finish(whole_output=False)
    return process if pass_thru else None


def _cannot_run(reason: str) -> PSError:
    message = f"This command cannot be run due to the error: {reason}"
    return net_error(
        "System.InvalidOperationException", message, "InvalidOperationException", category="InvalidOperation"
    )
