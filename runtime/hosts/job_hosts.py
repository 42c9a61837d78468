"""One job's real PowerShells: where each piece of work goes, and what a resume must know of it."""

from __future__ import annotations

import sys
import threading
from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from interpreter.commands.call import Call
from interpreter.commands.elsewhere import needs_windows, type_needs_windows
from interpreter.conversion import to_bool, to_str
from interpreter.dotnet.types import NetType
from interpreter.errors import PSError, net_error
from interpreter.hosted import Connection, Found, Hosting, Work
from interpreter.hosted.sign_ins import IMPORTS, is_rebuildable
from interpreter.session import Job, Session
from interpreter.values.arrays import Array
from interpreter.values.base import NOTHING
from runtime.hosts.settings import HostSettings

if TYPE_CHECKING:
    from interpreter.hosted.objects import HostedObject
    from interpreter.hosted.targets import Target
    from runtime.hosts.connections import RemoteConnection
    from runtime.hosts.pool import Pool
    from runtime.hosts.running import Run
    from runtime.hosts.shell import Shell

_STATEFUL = "stateful modules"
"""Among the job's statics: the modules that it has used, and the static members that it has set, whose state no new
session would have."""
_IN_EVERY_POWERSHELL = ("add-type", "get-command", "get-module", "import-module", "new-object", "remove-module")
_SIGNS_IN = ("connect-", "login-")
"""A command with such a name is taken to give its module back what a resume lost. None is ever repeated for that."""


class JobHosts(Hosting):
    """Making one costs nothing: the protocol's libraries are imported when a PowerShell is first started."""

    def __init__(self, job: Job) -> None:
        self.job = job
        self.settings = HostSettings.read()
        self._changing = threading.Lock()
        self._pools: list[Pool] = []
        self._commands: dict[str, tuple[Pool, Found]] = {}
        self._types: dict[str, Pool] = {}
        self._connections: list[RemoteConnection] = []
        self._declared = self.settings.stateless_modules
        self._lost = {name for name in job.statics.get(_STATEFUL, ()) if not is_rebuildable(name, self._declared)}
        self._has_warned = False
        self._is_anchored = False

    def _places(self, *, windows: bool = False) -> list[Pool]:
        if not self._pools:
            from runtime.hosts.connections import pools_for

            with self._changing:
                self._pools = self._pools or pools_for(self.job, self.settings)
        return self._pools[::-1] if windows and sys.platform != "win32" else self._pools

    def is_available(self, *, windows: bool = False) -> bool:
        return bool(self.settings.windows_host or (self.settings.pwsh and (sys.platform == "win32" or not windows)))

    @property
    def is_running(self) -> bool:
        return any(pool.applied for pool in self._pools)

    def knows(self, command: str) -> bool:
        return command.lower() in self._commands

    def signs_in(self, command: str) -> bool:
        return self.settings.sign_in(command) is not None

    # Commands

    def find_command(self, call: Call, name: str) -> Found | None:
        placed = self._place(call.session, name)
        return placed and placed[1]

    def _place(self, session: Session, name: str, places: Sequence[Pool] = ()) -> tuple[Pool, Found] | None:
        key = name.lower()
        for pool in () if key in self._commands else places or self._places(windows=needs_windows(name)):
            answers = self._ask(pool, session, name, "command", name=name, arguments=[*self.settings.sign_in_commands])
            for real, module, kind, parameters, is_new, has_sign_in in answers:
                self._commands[key] = (
                    pool,
                    Found(real, module, kind, frozenset(map(str.lower, filter(None, parameters))), is_new),
                )
                if has_sign_in:
                    self._declared += (module,)
                return self._commands[key]
        return self._commands.get(key)

    def _ask(self, pool: Pool, session: Session, what: str, question: str, **fields: Any) -> list[Any]:
        from runtime.hosts.surroundings import surroundings

        pool.admit(session, what)
        with pool.lease(session, what) as shell:
            return shell.ask(session, question, before=surroundings(shell, session), **fields)

    def run(self, call: Call, work: Work) -> bool:
        try:
            if work.script is not None:
                self._run_script(call, work)
            elif work.name.lower() in _IN_EVERY_POWERSHELL:
                self._run_in(self._place_of_built_in(call.session, work), call, work, None, [])
            elif placed := self._place(call.session, work.name):
                pool, found = placed
                _note_import(call.session, pool, found)
                self._run_in(pool, call, _without_display_name(call, work, found), found, [found.module])
            else:
                return False
        except PSError as error:
            call.claim(error.record)
            raise
        return True

    def _place_of_built_in(self, session: Session, work: Work) -> Pool:
        """Import-Module goes where the module is, and New-Object -ComObject to Windows."""
        places, given = (
            self._places(windows="-ComObject:" in work.shape),
            dict(zip(work.shape, work.values, strict=True)),
        )
        if (placed := self._commands.get(to_str(given.get("-Name:")).lower())) and work.name == "Get-Command":
            return placed[0]
        if len(places) > 1 and (name := given.get("-Name:")) and work.name.lower().endswith("-module"):
            return places[not self._ask(places[0], session, work.name, "module", name=name)]
        return places[0]

    def _run_script(self, call: Call, work: Work) -> None:
        assert work.script is not None
        session, pool = call.session, self._places(windows=work.script.windows)[0]
        names = [name for name in sorted(work.script.calls) if "-" in name and name not in session.job.catalog]

        def modules() -> list[str]:
            return [placed[1].module for name in names if (placed := self._place(session, name, [pool]))]

        pool.admit(session, work.name)
        shell = self._run_in(pool, call, work, None, modules())
        if self._note_stateful(modules()) and not pool.only:  # Those that the block itself has imported.
            pool.only = shell

    def _run_in(self, pool: Pool, call: Call, work: Work, found: Found | None, modules: Sequence[str]) -> Shell:
        from runtime.hosts import steps
        from runtime.hosts.running import Run
        from runtime.hosts.writing import hosted_in

        session, name = call.session, found.name if found else work.name
        pool.admit(session, work.name)
        is_sign_in = found is not None and (self.signs_in(name) or self.signs_in(work.name))
        is_step = (is_sign_in or name.lower() in IMPORTS) and not _is_what_if(call)
        step = steps.Step.of(work._replace(name=name), session.location) if is_step else None
        self._note_ending(pool)
        is_stateful = self._note_stateful(modules)
        objects = hosted_in([*work.values, *(work.piped or ()), *work.variables.values()])
        shell = pool.acquire(session, work.name, step, objects, is_stateful=is_stateful)

        def remember(step: steps.Step) -> None:
            pool.note(shell, steps.record(session, pool.name, step))

        def finish(run: Run) -> None:
            if step and run.has_worked:
                remember(step)
            if run.has_worked and found and name.lower().startswith(_SIGNS_IN):
                self._lost.discard(found.module)
            shell.release()

        try:
            run = Run(shell, call, work, is_program=bool(found and found.kind == "Application"))
            if self._lost and not (found and name.lower().startswith(_SIGNS_IN)):
                self._warn(call)
                run.escalate = self._blame_resume
        except BaseException:
            shell.release()
            raise
        run.on_finish, run.is_context = finish, is_sign_in
        run.on_import = lambda imported: remember(steps.Step.of(imported, session.location))
        run.deliver()
        return shell

    # What no new session could be given

    def _note_ending(self, pool: Pool) -> None:
        if pool.only and pool.only.has_ended:
            pool.only, self._lost = None, set(self.job.statics.get(_STATEFUL, ()))

    def _note_stateful(self, modules: Sequence[str]) -> bool:
        stateful = {name for name in modules if name and not is_rebuildable(name, self._declared)}
        if stateful:
            known = set(self.job.statics.get(_STATEFUL, ()))
            if not stateful <= known:
                self.job.statics.put(_STATEFUL, Array(sorted(known | stateful)))
            if not self._is_anchored:
                self._is_anchored = True
                self.job.host.outermost.anchor()
        return bool(stateful)

    def _what_was_lost(self) -> str:
        return (
            f"This is a new PowerShell session, and smaflow cannot restore what {', '.join(sorted(self._lost))} held "
            "in the last one, such as a sign-in. Sign in again after each checkpoint, or name the module's sign-in "
            "commands in SMA_SIGN_IN_COMMANDS, or the module in SMA_STATELESS_MODULES if it holds nothing."
        )

    def _warn(self, call: Call) -> None:
        if not self._has_warned:
            self._has_warned = True
            call.warning(self._what_was_lost())

    def _blame_resume(self, error: PSError) -> PSError:
        error.record.details = f"{error.record.to_string()} {self._what_was_lost()}"
        error.fatal = error.passes_branches = True
        return error

    # Types

    def find_type(self, session: Session, name: str, namespaces: tuple[str, ...]) -> NetType | None:
        for pool in self._places(windows=type_needs_windows(name)):
            for found in self._ask(pool, session, f"[{name}]", "type", name=name, arguments=list(namespaces)):
                self._types[found.name] = pool
                return found  # type: ignore[no-any-return]
        return None

    def use_type(self, session: Session, how: str, net_type: NetType, member: str, arguments: Sequence[Any]) -> Any:
        from runtime.hosts.surroundings import surroundings
        from runtime.hosts.writing import hosted_in

        if net_type.name not in self._types:
            self.find_type(session, net_type.name, ())
        pool, what = self._types.get(net_type.name, self._places()[0]), f"{net_type}.{member}".rstrip(".")
        pool.admit(session, what)
        static = f"[{net_type}]::{member.lower()}"
        self._note_ending(pool)
        if how == "getStatic" and static in self._lost:
            raise _static_lost(static)
        is_stateful = how == "setStatic" and self._note_stateful([static])
        shell = pool.acquire(session, what, None, hosted_in(arguments), is_stateful=is_stateful)
        try:
            fields = {"target": net_type, "name": member, "arguments": list(arguments)}
            results = shell.ask(session, how, changes=True, before=surroundings(shell, session), **fields)
        finally:
            shell.release()
        if is_stateful:
            self._lost.discard(static)
        return results[0] if results else NOTHING

    def revive(self, session: Session, held: HostedObject) -> None:
        pool, what = self._places()[0], f"[{held.net_type}]"
        pool.admit(session, what)
        pool.acquire(session, what, None, [held]).release()

    # Other computers, and the end

    def connect(self, session: Session, target: Target) -> Connection:
        from runtime.hosts.connections import RemoteConnection

        connection = RemoteConnection(self.job, target)
        with self._changing:
            self._connections = [*(each for each in self._connections if not each.has_ended), connection]
        connection.open(session, self.settings)
        return connection

    def settle(self) -> None:
        for shell in [shell for pool in self._pools for shell in pool.applied]:
            with suppress(PSError):  # One that has just died must not fail the checkpoint.
                shell.settle(Session(self.job, self.job.globals, "", self.job.cancel))

    def release(self) -> None:
        for pool in self._pools:
            pool.close()
        for connection in self._connections:
            connection.close()


def _static_lost(static: str) -> PSError:
    message = (
        f"{static} was set in a PowerShell session that has ended, as it does when a job is resumed. "
        "Set it again after the checkpoint."
    )
    error = net_error("System.InvalidOperationException", message, "NotKeptByCheckpoint")
    error.fatal = error.passes_branches = True
    return error


def _note_import(session: Session, pool: Pool, found: Found) -> None:
    """A module that loaded by itself counts as imported, since a later line may name its types."""
    from runtime.hosts import steps

    if found.was_loaded_for_it and not found.module.startswith("Microsoft.PowerShell."):
        step = steps.Step("Import-Module", ("-Name:",), [found.module], None, "", f"module {found.module}")
        steps.record(session, pool.name, step)


def _is_what_if(call: Call) -> bool:
    return to_bool(call.preferences.get("whatifpreference", False))


def _without_display_name(call: Call, work: Work, found: Found) -> Work:
    """In a workflow, -DisplayName is the activity's own unless the command has one."""
    forms = [form.strip("@-:").lower() for form in work.shape]
    if "displayname" not in forms or "displayname" in found.parameters or not call.scope.realm.is_body:
        return work
    first = forms.index("displayname")
    after = first + 1 + (not work.shape[first].endswith(":"))
    return work._replace(
        shape=work.shape[:first] + work.shape[after:], values=[*work.values[:first], *work.values[after:]]
    )
