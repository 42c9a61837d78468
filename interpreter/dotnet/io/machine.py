"""Environment and its kin: what a script asks of the process that runs it."""

from __future__ import annotations

import os
import re
import sys
import time
from typing import Annotated, Any

from interpreter import ambient
from interpreter.commands.elsewhere import is_built_in_assembly
from interpreter.commands.programs import expand_percent_variables
from interpreter.conversion import to_str
from interpreter.dotnet.io.threads import thread_id
from interpreter.dotnet.names import require_type
from interpreter.dotnet.text.faults import bad_argument
from interpreter.dotnet.text.versions import Version
from interpreter.dotnet.types import define_type
from interpreter.errors import unsupported
from interpreter.flow import Exit
from interpreter.members import call_static
from interpreter.paths import current_folder, is_windows_path
from interpreter.values.base import Frozen
from interpreter.values.enums import EnumValue, define_enum
from interpreter.values.scalars import Int64, NullString
from interpreter.values.tables import Hashtable
from interpreter.variables import set_environment_variable

ENVIRONMENT = define_type("System.Environment")
TARGET = define_enum("System.EnvironmentVariableTarget", "Process User Machine")
PLATFORM = define_enum("System.PlatformID", "Win32S Win32Windows Win32NT WinCE Unix Xbox MacOSX Other")
Target = Annotated[EnumValue, TARGET]
_PROCESS = TARGET["Process"]


def _variable(name: str) -> str:
    return ambient.session().job.environment.get(name) or ""


def _has_variables(target: EnumValue) -> bool:
    """Only Windows stores variables for the user and the machine. A workflow expects some, and gets the job's."""
    return target == _PROCESS or os.name == "nt" or ambient.dialect().edition == "Desktop"


@ENVIRONMENT.method("GetEnvironmentVariable", static=True)
def get_variable(name: str, target: Target = _PROCESS) -> str | None:
    return ambient.session().job.environment.get(name) if _has_variables(target) else None


@ENVIRONMENT.method("GetEnvironmentVariables", static=True)
def get_variables(target: Target = _PROCESS) -> Hashtable:
    return Hashtable(ambient.session().job.environment.listed().items() if _has_variables(target) else ())


@ENVIRONMENT.method("SetEnvironmentVariable", static=True)
def set_variable(name: str, value: Any, target: Target = _PROCESS) -> None:
    if not name or "=" in name or "\0" in name:
        raise bad_argument("An environment variable's name cannot be empty or contain an equal character.", "variable")
    if target != _PROCESS:
        raise unsupported(f"storing an environment variable for the {target.name}", "Only the job's own can be set.")
    set_environment_variable(ambient.session(), name, None if type(value) is NullString else to_str(value))


@ENVIRONMENT.method("ExpandEnvironmentVariables", static=True)
def expand_variables(text: str) -> str:
    return expand_percent_variables(ambient.session(), text)


@ENVIRONMENT.method("Exit", static=True)
def exit_process(code: int) -> None:
    raise Exit(code)


_FOLDERS = {
    "Desktop": (0, "~/Desktop"),
    "Programs": (2, ""),
    "MyDocuments": (5, "~/Documents"),
    "Personal": (5, "~/Documents"),
    "Favorites": (6, ""),
    "Startup": (7, ""),
    "StartMenu": (11, ""),
    "MyMusic": (13, "~/Music"),
    "MyVideos": (14, "~/Videos"),
    "DesktopDirectory": (16, "~/Desktop"),
    "Fonts": (20, "~/.fonts"),
    "CommonDesktopDirectory": (25, ""),
    "ApplicationData": (26, "%APPDATA%|%XDG_CONFIG_HOME%|~/.config"),
    "LocalApplicationData": (28, "%LOCALAPPDATA%|%XDG_DATA_HOME%|~/.local/share"),
    "CommonApplicationData": (35, "/usr/share|%ProgramData%"),
    "Windows": (36, "%SystemRoot%"),
    "System": (37, "%SystemRoot%\\System32"),
    "ProgramFiles": (38, "%ProgramFiles%"),
    "MyPictures": (39, "~/Pictures"),
    "UserProfile": (40, "~"),
    "ProgramFilesX86": (42, "%ProgramFiles(x86)%"),
}
SPECIAL_FOLDER = define_enum("System.Environment+SpecialFolder", {name: row[0] for name, row in _FOLDERS.items()})


@ENVIRONMENT.method("GetFolderPath", static=True)
def get_folder(folder: Annotated[EnumValue, SPECIAL_FOLDER]) -> str:
    """The first of its places that exists, or that is a path for the map of drives. As in .NET, else nothing."""
    places = (os.path.expanduser(expand_variables(place)) for place in _FOLDERS.get(folder.name, (0, ""))[1].split("|"))
    return next((place for place in places if os.path.isdir(place) or is_windows_path(place)), "")


class OperatingSystem(Frozen):
    saved = ("platform", "version")

    def __init__(self) -> None:
        import platform

        self.platform = "Win32NT" if os.name == "nt" else "Unix"
        numbers = re.findall(r"\d{1,9}", platform.version() if os.name == "nt" else platform.release())
        self.version = ".".join([*numbers, "0", "0", "0", "0"][:4])

    def to_string(self) -> str:
        return f"{'Unix' if self.platform == 'Unix' else 'Microsoft Windows NT'} {self.version}"


OPERATING_SYSTEM = define_type("System.OperatingSystem", OperatingSystem)
OPERATING_SYSTEM.prop("Platform")(lambda system: PLATFORM[system.platform])
OPERATING_SYSTEM.prop("ServicePack")(lambda system: "")
OPERATING_SYSTEM.prop("Version")(lambda system: Version.parse(system.version))
OPERATING_SYSTEM.prop("VersionString")(OperatingSystem.to_string)
OPERATING_SYSTEM.method("IsWindows", static=True)(lambda: sys.platform == "win32")
OPERATING_SYSTEM.method("IsLinux", static=True)(lambda: sys.platform == "linux")
OPERATING_SYSTEM.method("IsMacOS", static=True)(lambda: sys.platform == "darwin")


class Named(Frozen):
    saved = ("name",)

    def __init__(self, name: str) -> None:
        self.name = name

    def to_string(self) -> str:
        return self.name


class Platform(Named):
    pass


OS_PLATFORM = define_type("System.Runtime.InteropServices.OSPlatform", Platform)
for _name in "Windows", "Linux", "OSX", "FreeBSD":
    OS_PLATFORM.constant(_name, Platform(_name.upper()))
RUNTIME = define_type("System.Runtime.InteropServices.RuntimeInformation")
RUNTIME.lacks("OSDescription OSArchitecture ProcessArchitecture FrameworkDescription RuntimeIdentifier")


@RUNTIME.method("IsOSPlatform", static=True)
def is_platform(platform: Platform) -> bool:
    return sys.platform.startswith({"WINDOWS": "win32", "OSX": "darwin"}.get(platform.name, platform.name.lower()))


def _machine_name() -> str:
    import socket

    return socket.gethostname().partition(".")[0]


def _user_name() -> str:
    import getpass

    try:
        return getpass.getuser()
    except (KeyError, OSError):
        return ""


def _milliseconds() -> int:
    return int(time.monotonic() * 1000)


ENVIRONMENT.constant("NewLine", os.linesep)
ENVIRONMENT.constant("Is64BitProcess", sys.maxsize > 2**32)
ENVIRONMENT.constant("Is64BitOperatingSystem", sys.maxsize > 2**32)
ENVIRONMENT.constant("UserInteractive", False)
ENVIRONMENT.prop("MachineName", static=True)(_machine_name)
ENVIRONMENT.prop("UserName", static=True)(_user_name)
ENVIRONMENT.prop("UserDomainName", static=True)(lambda: _variable("USERDOMAIN") or _machine_name())
ENVIRONMENT.prop("ProcessorCount", static=True)(lambda: os.cpu_count() or 1)
ENVIRONMENT.prop("ProcessId", static=True)(os.getpid)
ENVIRONMENT.prop("CurrentManagedThreadId", static=True)(thread_id)
ENVIRONMENT.prop("OSVersion", static=True)(OperatingSystem)
ENVIRONMENT.prop("SystemDirectory", static=True)(lambda: get_folder(SPECIAL_FOLDER["System"]))
ENVIRONMENT.prop("TickCount", static=True)(lambda: (_milliseconds() + 2**31) % 2**32 - 2**31)
ENVIRONMENT.prop("TickCount64", static=True)(lambda: Int64(_milliseconds()))
ENVIRONMENT.prop("CurrentDirectory", static=True)(lambda: current_folder(ambient.session()).shown)
ENVIRONMENT.lacks(
    "ExitCode IsPrivilegedProcess HasShutdownStarted CommandLine ProcessPath StackTrace SystemPageSize CpuUsage "
    "WorkingSet Version"
)


@ENVIRONMENT.setter("CurrentDirectory", static=True)
def set_current_directory(path: str) -> None:
    call_static(require_type("System.IO.Directory"), "SetCurrentDirectory", [path])


class Assembly(Named):
    pass


ASSEMBLY = define_type("System.Reflection.Assembly", Assembly)
ASSEMBLY.prop("FullName")(Assembly.to_string)
ASSEMBLY.lacks(
    "Location CodeBase GlobalAssemblyCache ImageRuntimeVersion ExportedTypes DefinedTypes GetTypes GetName "
    "CustomAttributes EntryPoint EscapedCodeBase HostContext IsCollectible IsDynamic IsFullyTrusted ManifestModule "
    "Modules ReflectionOnly SecurityRuleSet"
)


@ASSEMBLY.method("LoadWithPartialName", "Load", "LoadFrom", "LoadFile", static=True)
def load_assembly(name: str) -> Assembly:
    short = name.partition(",")[0].strip()
    if not is_built_in_assembly(name):
        from interpreter.hosted.commands import load_in_host

        load_in_host(ambient.session(), name)
    return Assembly(short)
