"""Process and ProcessStartInfo."""

from __future__ import annotations

import errno
import os
import subprocess
import time
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING, Any

import psutil

from interpreter import ambient
from interpreter.commands.children import exit_code, kill_group, spawn
from interpreter.commands.programs import find_program, split_command_line, start_failure
from interpreter.conversion import convert, to_str
from interpreter.dotnet.core import IDISPOSABLE, STRING
from interpreter.dotnet.io.streams import Stream
from interpreter.dotnet.io.text_streams import StreamReader, StreamWriter
from interpreter.dotnet.names import require_type
from interpreter.dotnet.text.encodings import Encoding
from interpreter.dotnet.text.faults import bad_argument, required
from interpreter.dotnet.time.dates import DateTime
from interpreter.dotnet.time.spans import SECOND, TimeSpan
from interpreter.dotnet.types import NetType, define_type, type_of
from interpreter.errors import PSError, net_error
from interpreter.formatting.views import Column, ListView, TableView, add_views
from interpreter.host import Effect, Withheld
from interpreter.members import construct
from interpreter.paths import resolve_path
from interpreter.values.arrays import Array
from interpreter.values.base import Value
from interpreter.values.enums import define_enum
from interpreter.values.scalars import Int64
from interpreter.values.tables import Hashtable

if TYPE_CHECKING:
    from interpreter.session import Session

WINDOW_STYLE = define_enum("System.Diagnostics.ProcessWindowStyle", "Normal Hidden Minimized Maximized")
_LONGEST_POLL = 0.05


def _invalid(message: str) -> PSError:
    return net_error("System.InvalidOperationException", message)


class StartInfo(Value):
    saved = ("settings", "argument_list", "environment")

    def __init__(self, file_name: str = "", arguments: str = "") -> None:
        self.settings: dict[str, Any] = _SETTINGS | {"FileName": file_name, "Arguments": arguments}
        self.argument_list = construct(require_type("System.Collections.Generic.List`1").of_arguments(STRING))
        self.environment = Hashtable(ambient.session().job.environment.variables().items())


_SETTINGS: dict[str, Any] = {
    "FileName": "",
    "Arguments": "",
    "WorkingDirectory": "",
    "UseShellExecute": False,
    "CreateNoWindow": False,
    "WindowStyle": WINDOW_STYLE["Normal"],
    "RedirectStandardInput": False,
    "RedirectStandardOutput": False,
    "RedirectStandardError": False,
    "StandardOutputEncoding": None,
    "StandardErrorEncoding": None,
}


class PipeStream(Stream):
    """Waiting on it ends with the job, because the program at its other end is killed."""

    def __init__(self, pipe: Any, child: subprocess.Popen[bytes]) -> None:
        super().__init__(pipe, pipe.readable(), pipe.writable())
        self.child = child

    def read_bytes(self, count: int = -1) -> bytes:
        with ambient.session().cancel.on_cancel(lambda: kill_group(self.child)):
            return super().read_bytes(count)

    def write_bytes(self, data: bytes) -> None:
        with ambient.session().cancel.on_cancel(lambda: kill_group(self.child)):
            super().write_bytes(data)


class Process(Value):
    """psutil tells a process from a later one with the same id, so a stale object cannot end a stranger."""

    def __init__(self, found: psutil.Process | None = None) -> None:
        self.found = found
        self.name = self.ask(_name_of)
        self.child: subprocess.Popen[bytes] | None = None
        self.start_info: StartInfo | None = None
        self.pipes: dict[str, StreamReader | StreamWriter] = {}

    def start(self, session: Session, file_name: str, arguments: list[str], folder: str, **options: Any) -> None:
        """Raises a Win32Exception if the program cannot be started."""
        folder = resolve_path(session, folder or ".")
        program = find_program(session, file_name) or find_program(session, os.path.join(folder, file_name))
        try:
            if program is None:
                session.admit(Effect.PROGRAM, file_name)  # A rehearsal records it, though only other machines have it.
                raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT))
            streams = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
            self.child = spawn(session, [program.path, *arguments], cwd=folder, **streams | options)
        except Withheld:
            return
        except (OSError, ValueError) as error:
            raise net_error("System.ComponentModel.Win32Exception", start_failure(file_name, folder, error)) from None
        self.found, self.name = psutil.Process(self.child.pid), _without_exe(program.name)

    def ask(self, question: Callable[[psutil.Process], Any]) -> Any:
        """Null if the process is gone or not ours to look at, as PowerShell shows a property that throws."""
        try:
            return question(self.found) if self.found else None
        except (psutil.Error, OSError):
            return None

    @property
    def running(self) -> psutil.Process:
        if self.found is None:
            raise _invalid("No process is associated with this object.")
        return self.found

    @property
    def has_exited(self) -> bool:
        if self.child is not None:
            return self.child.poll() is not None
        return not self.ask(lambda found: found.is_running() and found.status() != psutil.STATUS_ZOMBIE)

    def kill(self, with_children: bool = False) -> None:
        process = self.running
        if self.has_exited:
            return
        if not ambient.session().permits(Effect.PROGRAM, f"end {self.name} ({process.pid})"):
            return
        try:
            for doomed in [process, *(process.children(recursive=True) if with_children else ())]:
                with suppress(psutil.NoSuchProcess):
                    doomed.kill()
        except psutil.NoSuchProcess:
            pass
        except psutil.AccessDenied:
            raise net_error("System.ComponentModel.Win32Exception", "Operation not permitted") from None

    def to_string(self) -> str:
        return "System.Diagnostics.Process" + (f" ({self.name})" if self.name else "")


def _without_exe(name: str) -> str:
    return name[:-4] if os.name == "nt" and name.lower().endswith(".exe") else name


def _name_of(process: psutil.Process) -> str:
    return _without_exe(process.name())


def wait_until(session: Session, done: Callable[[], bool], seconds: float | None) -> bool:
    deadline, pause = None if seconds is None else time.monotonic() + seconds, 0.001
    while not done():
        if deadline is not None and time.monotonic() >= deadline:
            return False
        session.cancel.sleep(pause)
        pause = min(pause * 2, _LONGEST_POLL)
    return True


def all_processes() -> list[Process]:
    found = (Process(process) for process in psutil.process_iter())
    return sorted((process for process in found if process.name), key=lambda it: (it.name.lower(), it.running.pid))


def process_with_id(number: int) -> Process | None:
    try:
        return Process(psutil.Process(number))
    except (psutil.NoSuchProcess, ValueError):
        return None


START_INFO = define_type("System.Diagnostics.ProcessStartInfo", StartInfo)
PROCESS = define_type("System.Diagnostics.Process", Process, interfaces=(IDISPOSABLE,))


@START_INFO.constructor
def new_start_info(_: NetType, file_name: str = "", arguments: str = "") -> StartInfo:
    return StartInfo(file_name, arguments)


def _declare_setting(name: str) -> None:
    START_INFO.prop(name)(lambda info: info.settings[name])
    net_type = Encoding.net_type if _SETTINGS[name] is None else type_of(_SETTINGS[name])

    @START_INFO.setter(name)
    def put(info: StartInfo, value: Any) -> None:
        info.settings[name] = convert(value, net_type)


for _name in _SETTINGS:
    _declare_setting(_name)
START_INFO.prop("ArgumentList")(lambda info: info.argument_list)
START_INFO.prop("Environment", "EnvironmentVariables")(lambda info: info.environment)
START_INFO.lacks(
    "StandardInputEncoding ErrorDialog UserName Verb Verbs Password PasswordInClearText Domain LoadUserProfile "
    "CreateNewProcessGroup ErrorDialogParentHandle UseCredentialsForNetworkingOnly"
)

PROCESS.constructor(lambda _: Process())


def _start_info(process: Process) -> StartInfo | None:
    if process.start_info is None and process.found is None:
        process.start_info = StartInfo()
    return process.start_info


def _memory(field: str) -> Callable[[Process], Int64 | None]:
    return lambda process: process.ask(lambda found: Int64(getattr(found.memory_info(), field, 0)))


def _seconds_of_cpu(found: psutil.Process) -> float:
    return round(sum(found.cpu_times()[:2]), 7)


def _pipe(name: str) -> None:
    PROCESS.prop(name, hidden=True)(lambda process: process.pipes.get(name))


PROCESS.prop("Name", "ProcessName")(lambda process: process.name)
PROCESS.prop("Id")(lambda process: process.found and process.found.pid)
PROCESS.prop("Path")(lambda process: process.ask(psutil.Process.exe))
PROCESS.prop("CommandLine")(lambda process: process.ask(lambda found: " ".join(found.cmdline())))
PROCESS.prop("Parent", hidden=True)(lambda process: process.ask(lambda found: process_with_id(found.ppid())))
PROCESS.prop("CPU")(lambda process: process.ask(_seconds_of_cpu))
PROCESS.prop("TotalProcessorTime")(lambda it: it.ask(lambda found: TimeSpan(int(_seconds_of_cpu(found) * SECOND))))
PROCESS.prop("WS", "WorkingSet", "WorkingSet64")(_memory("rss"))
PROCESS.prop("VM", "VirtualMemorySize", "VirtualMemorySize64")(_memory("vms"))
PROCESS.prop("PrivateMemorySize", "PrivateMemorySize64")(_memory("private" if os.name == "nt" else "data"))
PROCESS.prop("PM", "PagedMemorySize64")(_memory("pagefile"))
PROCESS.prop("NPM")(_memory("nonpaged_pool"))
PROCESS.prop("Handles", "HandleCount")(
    lambda process: process.ask(lambda found: getattr(found, "num_handles" if os.name == "nt" else "num_fds")())
)
PROCESS.prop("SI", "SessionId")(lambda it: it.ask(lambda found: os.getsid(found.pid) if os.name != "nt" else None))
PROCESS.prop("StartTime")(lambda process: process.ask(lambda found: DateTime.from_timestamp(found.create_time())))
PROCESS.prop("HasExited")(lambda process: process.found and process.has_exited)
PROCESS.prop("ExitCode")(lambda process: exit_code(process.child) if process.child and process.has_exited else None)
PROCESS.prop("MachineName")(lambda process: ".")
PROCESS.prop("MainWindowTitle")(lambda process: "")
PROCESS.prop("Responding")(lambda process: True)
# Scripts read Handle only so that Windows keeps the exit code.
PROCESS.prop("Handle", hidden=True)(lambda process: process.found and Int64(process.found.pid))
PROCESS.prop("StartInfo", hidden=True)(_start_info)
for _name in "StandardInput", "StandardOutput", "StandardError":
    _pipe(_name)
PROCESS.lacks(
    "Company FileVersion ProductVersion Description Product SafeHandle BasePriority ExitTime MaxWorkingSet "
    "MinWorkingSet Modules PeakWorkingSet PeakWorkingSet64 PeakPagedMemorySize64 PeakVirtualMemorySize64 "
    "PriorityClass PriorityBoostEnabled ProcessorAffinity Threads EnableRaisingEvents MainModule MainWindowHandle "
    "PrivilegedProcessorTime UserProcessorTime BeginOutputReadLine BeginErrorReadLine CloseMainWindow Container "
    "NonpagedSystemMemorySize NonpagedSystemMemorySize64 PagedMemorySize PagedSystemMemorySize "
    "PagedSystemMemorySize64 PeakPagedMemorySize PeakVirtualMemorySize Site SynchronizingObject"
)


@PROCESS.setter("StartInfo")
def set_start_info(process: Process, info: StartInfo) -> None:
    process.start_info = required(info, "value")


@PROCESS.method("Start")
def start(process: Process) -> bool:
    info = _start_info(process)
    if info is None or not info.settings["FileName"]:
        raise _invalid("Cannot start process because a file name has not been provided.")
    settings = info.settings
    names = {"stdin": "StandardInput", "stdout": "StandardOutput", "stderr": "StandardError"}
    piped = {key: name for key, name in names.items() if settings[f"Redirect{name}"]}
    process.start(
        ambient.session(),
        settings["FileName"],
        [*info.argument_list] or split_command_line(settings["Arguments"]),
        settings["WorkingDirectory"],
        env={to_str(name): to_str(value) for name, value in info.environment.items()},
        **dict.fromkeys(piped, subprocess.PIPE),
    )
    for key, name in piped.items():
        child = required(process.child, "process")
        stream = PipeStream(getattr(child, key), child)
        process.pipes[name] = (
            StreamWriter(stream) if key == "stdin" else StreamReader(stream, settings[f"{name}Encoding"])
        )
    return True


@PROCESS.method("Start", static=True)
def start_with_info(info: StartInfo) -> Process:
    process = Process()
    set_start_info(process, required(info, "startInfo"))
    start(process)
    return process


@PROCESS.method("Start", static=True)
def start_program(file_name: str, arguments: str = "") -> Process:
    return start_with_info(StartInfo(file_name, arguments))


@PROCESS.method("WaitForExit")
def wait_for_exit(process: Process) -> None:
    wait_for_a_while(process, -1)


@PROCESS.method("WaitForExit")
def wait_for_a_while(process: Process, milliseconds: int) -> bool:
    _ = process.running
    return wait_until(ambient.session(), lambda: process.has_exited, None if milliseconds < 0 else milliseconds / 1000)


PROCESS.method("Kill")(Process.kill)


@PROCESS.method("Refresh")
def refresh(process: Process) -> None:
    process.name = process.ask(_name_of) or process.name


@PROCESS.method("Close", "Dispose")
def close(process: Process) -> None:
    for pipe in process.pipes.values():
        pipe.close()


@PROCESS.method("GetProcessById", static=True)
def get_by_id(number: int) -> Process:
    process = process_with_id(number)
    if process is None:
        raise bad_argument(f"Process with an Id of {number} is not running.")
    return process


@PROCESS.method("GetProcessesByName", static=True)
def get_by_name(name: str) -> Array:
    return Array.of(PROCESS, (process for process in all_processes() if process.name.lower() == name.lower()))


PROCESS.method("GetCurrentProcess", static=True)(lambda: get_by_id(os.getpid()))
PROCESS.method("GetProcesses", static=True)(lambda: Array.of(PROCESS, all_processes()))


def _scaled(label: str, field: str, unit: int, width: int, pattern: str) -> Column:
    return Column(label, lambda process: (_memory(field)(process) or 0) / unit, width, "right", pattern)


add_views(
    PROCESS,
    TableView(
        _scaled("NPM(K)", "nonpaged_pool", 2**10, 7, "F0"),
        _scaled("PM(M)", "pagefile", 2**20, 8, "N2"),
        _scaled("WS(M)", "rss", 2**20, 10, "N2"),
        Column("CPU(s)", "CPU", 10, "right", "N2"),
        Column("Id", width=7, align="right"),
        Column("SI", width=3, align="right"),
        "ProcessName",
    ),
    ListView("Id", "Handles", "CPU", "SI", "Name"),
)
