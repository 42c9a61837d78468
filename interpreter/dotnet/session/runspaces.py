"""[powershell], runspaces and their pools: the way to run script blocks on threads that predates jobs."""

from __future__ import annotations

from collections.abc import Callable
from itertools import islice
from typing import Any, NamedTuple

from interpreter import ambient, streams
from interpreter.background.tasks import ENDED, Task
from interpreter.commands.pipeline import Site, run_pipeline
from interpreter.conversion import to_str
from interpreter.dotnet.collections.lists import Collection
from interpreter.dotnet.session.jobs import OUTPUT
from interpreter.dotnet.types import define_type
from interpreter.errors import AUTOMATION, PSError, net_error
from interpreter.evaluation import create_block
from interpreter.scope import Scope
from interpreter.session import Session
from interpreter.snapshot.copying import Copier
from interpreter.values.base import MISSING, Value, each
from interpreter.values.tables import Hashtable


class Runspace(Value):
    """Its variables and functions last from one run to the next."""

    def __init__(self) -> None:
        self.globals = Scope.root()
        self.last: Task | None = None


class Pool(Value):
    def __init__(self, size: int) -> None:
        self.size = size
        self.tasks: list[Task] = []
        """In the order of their turns."""

    def busy(self) -> list[Task]:
        return list(islice((task for task in self.tasks if task.state not in ENDED), self.size))


class Stage(NamedTuple):
    target: Any
    """A script's text, or what `&` would run."""
    is_script: bool
    shape: list[str]
    values: list[Any]


class Shell(Value):
    def __init__(self) -> None:
        self.statements: list[list[Stage]] = [[]]
        self.runspace = Runspace()
        self.pool: Pool | None = None
        self.tasks: list[Task] = []


class Run(Value):
    """What BeginInvoke gives. It is its own wait handle."""

    def __init__(self, task: Task) -> None:
        self.task = task


class Streams(Value):
    def __init__(self, shell: Shell) -> None:
        self.shell = shell


class Variables(Value):
    def __init__(self, runspace: Runspace) -> None:
        self.runspace = runspace


SHELL = define_type(f"{AUTOMATION}.PowerShell", Shell)
STREAMS = define_type(f"{AUTOMATION}.PSDataStreams", Streams)
RUN = define_type(f"{AUTOMATION}.PowerShellAsyncResult", Run)
FACTORY = define_type(f"{AUTOMATION}.Runspaces.RunspaceFactory")
RUNSPACE = define_type(f"{AUTOMATION}.Runspaces.LocalRunspace", Runspace)
VARIABLES = define_type(f"{AUTOMATION}.Runspaces.SessionStateProxy", Variables)
POOL = define_type(f"{AUTOMATION}.Runspaces.RunspacePool", Pool)


def _invalid(message: str) -> PSError:
    return net_error(f"{AUTOMATION}.PSInvalidOperationException", message)


def _wait(task: Task, seconds: float | None = None) -> bool:
    return task.board.wait(ambient.session().cancel, lambda: task.state in ENDED, seconds)


def _records(tasks: list[Task], wanted: int) -> Collection:
    return Collection(record for task in tasks for stream, record in task.take(keep=True) if stream == wanted)


def _stop(tasks: list[Task]) -> None:
    for task in reversed(tasks):  # The last first, or one that waits for its turn would get it.
        task.stop()
    for task in tasks:
        _wait(task)


# Runspaces and pools

FACTORY.method("CreateRunspace", static=True)(lambda: Runspace())
RUNSPACE.prop("SessionStateProxy")(Variables)
VARIABLES.method("GetVariable")(lambda proxy, name: proxy.runspace.globals.get(to_str(name).lower()))
POOL.method("GetMaxRunspaces")(lambda pool: pool.size)
POOL.method("GetAvailableRunspaces")(lambda pool: pool.size - len(pool.busy()))


@FACTORY.method("CreateRunspacePool", static=True)
def create_pool(min_runspaces: int = 1, max_runspaces: int = 1) -> Pool:
    if not 1 <= min_runspaces <= max_runspaces:
        raise net_error("System.ArgumentException", "A pool's sizes must be at least 1, and the smaller comes first.")
    return Pool(max_runspaces)


@POOL.method("Open")
@RUNSPACE.method("Open")
def open_runspace(_: Any) -> None:
    """There is nothing to prepare: each run gets its thread when it starts."""


@RUNSPACE.method("Close", "Dispose")
def close_runspace(runspace: Runspace) -> None:
    _stop([runspace.last] if runspace.last else [])


@POOL.method("Close", "Dispose")
def close_pool(pool: Pool) -> None:
    _stop(pool.tasks)


@VARIABLES.method("SetVariable")
def set_variable(proxy: Variables, name: str, value: Any) -> None:
    proxy.runspace.globals.assign(name.lower(), _handed_over(value))


def _handed_over(value: Any) -> Any:
    """Threads share objects, but a workflow's own must stay still for its checkpoints."""
    return Copier().copy(value) if ambient.session().scope.realm.is_body else value


# Building a command

SHELL.method("Create", static=True)(lambda: Shell())
SHELL.prop("Streams")(Streams)
SHELL.prop("HadErrors")(lambda shell: any(task.failure or _records([task], streams.ERROR) for task in shell.tasks[-1:]))
SHELL.prop("Runspace")(lambda shell: None if shell.pool else shell.runspace)
SHELL.prop("RunspacePool")(lambda shell: shell.pool)


@SHELL.setter("Runspace")
def set_runspace(shell: Shell, runspace: Runspace) -> None:
    shell.runspace, shell.pool = runspace or Runspace(), None


@SHELL.setter("RunspacePool")
def set_pool(shell: Shell, pool: Pool) -> None:
    shell.pool = pool


def _add_stage(shell: Shell, target: Any, is_script: bool) -> Shell:
    shell.statements[-1].append(Stage(target, is_script, [], []))
    return shell


SHELL.method("AddScript")(lambda shell, script: _add_stage(shell, to_str(script), True))
SHELL.method("AddCommand")(lambda shell, command: _add_stage(shell, command, False))


@SHELL.method("AddStatement")
def add_statement(shell: Shell) -> Shell:
    shell.statements.append([])
    return shell


@SHELL.method("AddArgument")
def add_argument(shell: Shell, value: Any) -> Shell:
    return _add_value(shell, "", value)


@SHELL.method("AddParameter")
def add_parameter(shell: Shell, parameter_name: str, value: Any = True) -> Shell:
    return _add_value(shell, f"-{parameter_name.lstrip('-')}:", value)


@SHELL.method("AddParameters")
def add_parameters(shell: Shell, parameters: Any) -> Shell:
    if isinstance(parameters, Hashtable):
        for name, value in parameters.items():
            add_parameter(shell, to_str(name), value)
    else:
        for value in each(parameters):
            add_argument(shell, value)
    return shell


def _add_value(shell: Shell, shape: str, value: Any) -> Shell:
    if not shell.statements[-1]:
        raise _invalid("A command is required to add a parameter. Call AddScript or AddCommand first.")
    stage = shell.statements[-1][-1]
    stage.shape.append(shape)
    stage.values.append(_handed_over(value))
    return shell


# Running it


def _run(session: Session, statements: list[list[Stage]], piped: list[Any] | None) -> None:
    nowhere = create_block("").code.program
    for statement in statements:
        stages = [
            (
                Site(nowhere, 0, None, tuple(stage.shape), operator="." if stage.is_script else "&"),
                create_block(stage.target) if stage.is_script else stage.target,
                stage.values,
                (),
            )
            for stage in statement
        ]
        run_pipeline(session, session.scope, session.job.output, piped, stages)
        piped = None


@SHELL.method("BeginInvoke")
def begin_invoke(shell: Shell) -> Run:
    return _begin(shell, None)


def _begin(shell: Shell, piped: list[Any] | None) -> Run:
    pool, runspace = shell.pool, shell.runspace
    statements = [stages.copy() for stages in shell.statements if stages]
    if not statements:
        raise _invalid("No commands are specified.")
    earlier = None if pool else runspace.last
    if earlier and earlier.state not in ENDED:
        raise _invalid("The pipeline was not run because a pipeline is already running.")
    task = Task(ambient.session(), shares_objects=True)
    task.name = "PowerShell"
    job = task.job
    if earlier:
        job.types, job.type_data, job.statics = earlier.job.types, earlier.job.type_data, earlier.job.statics
    with task.board.changed:
        if pool:
            pool.tasks = [*(other for other in pool.tasks if other.state not in ENDED), task]
        else:
            job.globals, runspace.last = runspace.globals, task
    session = task.new_session()

    def work() -> str:
        if pool:
            task.board.wait(job.cancel, lambda: task in pool.busy())
        _run(session, statements, piped)
        return "Completed"

    shell.tasks.append(task)
    task.start(session, work)
    return Run(task)


@SHELL.method("EndInvoke")
def end_invoke(_: Shell, async_result: Run) -> Collection:
    if async_result is None:
        raise net_error("System.ArgumentNullException", "Value cannot be null. (Parameter 'asyncResult')")
    task = async_result.task
    _wait(task)
    if task.failure:
        raise PSError(task.failure)
    if task.state == "Stopped":
        raise net_error(f"{AUTOMATION}.PipelineStoppedException", "The pipeline has been stopped.")
    return _records([task], OUTPUT)


@SHELL.method("Invoke")
def invoke(shell: Shell, input: Any = MISSING) -> Collection:
    return end_invoke(shell, _begin(shell, None if input is MISSING else _handed_over(list(each(input)))))


@SHELL.method("Stop", "Dispose")
def stop(shell: Shell) -> None:
    _stop(shell.tasks)


RUN.prop("IsCompleted")(lambda run: run.task.state in ENDED)
RUN.prop("AsyncWaitHandle", hidden=True)(lambda run: run)


@RUN.method("WaitOne")
def wait_one(run: Run, milliseconds_timeout: int = -1) -> bool:
    return _wait(run.task, None if milliseconds_timeout < 0 else milliseconds_timeout / 1000)


def _stream(wanted: int) -> Callable[[Streams], Collection]:
    return lambda holder: _records(holder.shell.tasks, wanted)


for _name in ("Error", "Verbose", "Debug", "Warning", "Information"):
    STREAMS.prop(_name)(_stream(getattr(streams, _name.upper())))

SHELL.lacks("Commands HistoryString InstanceId InvocationStateInfo IsNested IsRunspaceOwner")
STREAMS.lacks("Progress")
RUN.lacks("AsyncState CompletedSynchronously")
VARIABLES.lacks("Applications Drive InvokeCommand InvokeProvider LanguageMode Module Path Provider PSVariable Scripts")
POOL.lacks(
    "ApartmentState CleanupInterval ConnectionInfo InitialSessionState InstanceId IsDisposed RunspacePoolAvailability "
    "RunspacePoolStateInfo ThreadOptions"
)
RUNSPACE.lacks(
    "ApartmentState CanUseDefaultRunspace ConnectionInfo Debugger DefaultRunspace DisconnectedOn Events ExpiresOn Id "
    "InitialSessionState InstanceId JobManager LanguageMode Name OriginalConnectionInfo RunspaceAvailability "
    "RunspaceIsRemote RunspaceStateInfo ThreadOptions Version"
)
