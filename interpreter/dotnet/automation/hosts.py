"""$Host and $ExecutionContext, as far as unattended scripts use them."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING, Any

from interpreter import ambient
from interpreter.conversion import convert, to_str
from interpreter.dotnet.core import STRING
from interpreter.dotnet.names import require_type
from interpreter.dotnet.types import define_type
from interpreter.errors import AUTOMATION
from interpreter.evaluation import create_block
from interpreter.host import Stream
from interpreter.members import call_method
from interpreter.scope import Scope
from interpreter.scriptblock import ScriptBlock
from interpreter.values.base import MISSING, Frozen, Tracked
from interpreter.values.objects import Reference
from interpreter.variables import VariableInfo, holder_and_key

if TYPE_CHECKING:
    from interpreter.paths import FilePath


class _Stateless(Frozen):
    saved = ()


class ScriptHost(_Stateless):
    pass


class HostInterface(_Stateless):
    pass


class EngineIntrinsics(_Stateless):
    pass


class CommandIntrinsics(_Stateless):
    pass


class PathIntrinsics(_Stateless):
    pass


class SessionState(Tracked):
    saved = ("scope",)

    def __init__(self, scope: Scope) -> None:
        self.scope = scope

    def value_of(self, name: str, default: Any) -> Any:
        holder, key = holder_and_key(self.scope, name)
        value = holder.find(key)
        return default if value is MISSING else value


class VariableIntrinsics(SessionState):
    pass


HOST = define_type(f"{AUTOMATION}.Internal.Host.InternalHost", ScriptHost)
HOST.prop("Name")(lambda host: "smaflow")
HOST.prop("Version")(lambda host: convert(ambient.dialect().version, require_type("version")))
HOST.prop("UI")(lambda host: HostInterface())
HOST.lacks("InstanceId CurrentCulture CurrentUICulture PrivateData DebuggerEnabled IsRunspacePushed Runspace")

INTERFACE = define_type(f"{AUTOMATION}.Internal.Host.InternalHostUserInterface", HostInterface)
INTERFACE.prop("SupportsVirtualTerminal")(lambda interface: False)
INTERFACE.lacks("RawUI")


def _declare_writer(name: str, stream: Stream, end: str) -> None:
    @INTERFACE.method(name)
    def write(interface: HostInterface, text: str = "") -> None:
        ambient.session().job.write(stream, text + end)


_declare_writer("Write", Stream.HOST, "")
_declare_writer("WriteLine", Stream.HOST, "\n")
for _stream in (Stream.ERROR, Stream.WARNING, Stream.VERBOSE, Stream.DEBUG):
    _declare_writer(f"Write{_stream.value}Line", _stream, "\n")

ENGINE = define_type(f"{AUTOMATION}.EngineIntrinsics", EngineIntrinsics)
ENGINE.prop("Host")(lambda engine: ScriptHost())
ENGINE.prop("SessionState")(lambda engine: SessionState(ambient.session().scope))
ENGINE.prop("InvokeCommand")(lambda engine: CommandIntrinsics())
ENGINE.lacks("Events InvokeProvider")

COMMANDS = define_type(f"{AUTOMATION}.CommandInvocationIntrinsics", CommandIntrinsics)
COMMANDS.lacks("CommandNotFoundAction HasErrors LocationChangedAction PostCommandLookupAction PreCommandLookupAction")


@COMMANDS.method("ExpandString")
def _expand(commands: CommandIntrinsics, text: str) -> str:
    # A here-string takes quotes as they are. Its end mark is the one thing that must be escaped.
    for quote in '"“”„':
        text = text.replace(f"\n{quote}@", f"\n`{quote}@")
    return to_str(create_block(f'@"\n{text}\n"@').evaluate())


@COMMANDS.method("GetCommand")
def _get_command(commands: CommandIntrinsics, name: str, kinds: Any) -> Any:
    """A proxy function asks for the cmdlet that it hides."""
    from interpreter.commands.lookup import find_command
    from interpreter.dotnet.session.commands import command_info

    session = ambient.session()
    if to_str(kinds).lower() == "cmdlet":
        command = session.job.catalog.find(name.rpartition("\\")[2].lower())
    else:
        command = find_command(session, session.scope, name)
    return command and command_info(command)


@COMMANDS.method("InvokeScript")
def _invoke_script(commands: CommandIntrinsics, text: str) -> Any:
    return call_method(create_block(text), "Invoke")


@COMMANDS.method("NewScriptBlock")
def _new_block(commands: CommandIntrinsics, text: str) -> ScriptBlock:
    return create_block(text)


STATE = define_type(f"{AUTOMATION}.SessionState", SessionState)
STATE.prop("Path")(lambda state: PathIntrinsics())
STATE.prop("PSVariable")(lambda state: VariableIntrinsics(state.scope))
STATE.prop("InvokeCommand")(lambda state: CommandIntrinsics())
STATE.prop("LanguageMode")(lambda state: "FullLanguage")
STATE.prop("Module")(lambda state: state.scope.realm.module)
STATE.lacks("Drive Provider InvokeProvider Scripts Applications UseFullLanguageModeInDebugger")

VARIABLES = define_type(f"{AUTOMATION}.PSVariableIntrinsics", VariableIntrinsics)


@VARIABLES.method("GetValue")
def _get_value(variables: VariableIntrinsics, name: str, default: Any = None) -> Any:
    return variables.value_of(name, default)


@VARIABLES.method("Get")
def _get(variables: VariableIntrinsics, name: str) -> VariableInfo | None:
    if variables.value_of(name, MISSING) is MISSING:
        return None
    return VariableInfo(variables.scope.holder(name.lower()) or variables.scope, name)


@VARIABLES.method("Set")
def _set(variables: VariableIntrinsics, name: str, value: Any) -> None:
    holder, key = holder_and_key(variables.scope, name)
    holder.assign(key, value)


PATHS = define_type(f"{AUTOMATION}.PathIntrinsics", PathIntrinsics)
PATHS.prop("CurrentLocation", "CurrentFileSystemLocation")(lambda paths: ambient.session().scope["pwd"])


@PATHS.method("GetUnresolvedProviderPathFromPSPath")
def _unresolved_path(paths: PathIntrinsics, path: str) -> str:
    from interpreter.paths import resolve_path

    return resolve_path(ambient.session(), path)


def _existing(path: str) -> list[FilePath]:
    from interpreter.file_access import path_not_found
    from interpreter.path_patterns import expand

    found = expand(ambient.session(), path)
    for each in found:
        if not os.path.lexists(each.native):
            raise path_not_found(each.shown)
    return found


@PATHS.method("GetResolvedPSPathFromPSPath")
def _resolved_paths(paths: PathIntrinsics, path: str) -> Any:
    from interpreter.dotnet.collections.lists import COLLECTION, Collection
    from interpreter.dotnet.io.locations import PATH_INFO, PathInfo

    return Collection.typed(COLLECTION.of_arguments(PATH_INFO), [PathInfo(each.shown) for each in _existing(path)])


@PATHS.method("GetResolvedProviderPathFromPSPath")
def provider_paths(paths: PathIntrinsics, path: str, provider: Reference) -> Any:
    from interpreter.dotnet.collections.lists import COLLECTION, Collection
    from interpreter.dotnet.io.locations import FILE_SYSTEM

    found = [each.native for each in _existing(path)]
    provider.set(FILE_SYSTEM)
    return Collection.typed(COLLECTION.of_arguments(STRING), found)
