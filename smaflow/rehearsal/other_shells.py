"""What takes the place of a real PowerShell, here or on another computer. None is ever started or reached."""

from __future__ import annotations

import os
from collections.abc import Sequence
from typing import Any, NoReturn

from grammar.source import Source
from interpreter.commands.call import Call
from interpreter.commands.functions import Function
from interpreter.commands.lookup import define_function, resolve
from interpreter.dotnet.types import NetType
from interpreter.hosted import Connection, Found, Hosting, Script, Text, Work
from interpreter.hosted.sign_ins import IMPORTS
from interpreter.hosted.targets import Target
from interpreter.isolation import run_isolated
from interpreter.loading import load
from interpreter.module_path import is_path
from interpreter.paths import resolve_path
from interpreter.scope import Scope
from interpreter.scriptblock import ScriptBlock
from interpreter.session import Session
from interpreter.snapshot.copying import Copier
from smaflow.rehearsal.actions import Kind, kind_of_command, spelled
from smaflow.rehearsal.director import Director

_MOCK_IT = "which a rehearsal cannot contain. Put that part in a function, and mock the function."


class NoShells(Hosting):
    """It claims to have every module and command, so that a rehearsal goes alike on any machine."""

    takes_turns = True

    def __init__(self, director: Director) -> None:
        self._director = director

    def is_available(self, *, windows: bool = False) -> bool:
        return True

    @property
    def is_running(self) -> bool:
        return False

    def knows(self, command: str) -> bool:
        return False

    def find_command(self, call: Call, name: str) -> Found:
        return Found(name, "", "Cmdlet", frozenset())

    def run(self, call: Call, work: Work) -> bool:
        if work.script is not None:
            self._director.refuse(f"{work.name} needs a real PowerShell, {_MOCK_IT}", call)
        given = dict(zip(work.shape, work.values, strict=True))
        name = given.get("-Name:") if work.name == "Import-Module" else None
        if isinstance(name, str) and is_path(name) and not os.path.exists(resolve_path(call.session, name)):
            return False
        has_result = work.name.lower() not in IMPORTS or "-PassThru:" in given
        arguments = spelled(work.shape, work.values)
        self._director.withhold(call, kind_of_command(work.name), arguments, None if has_result else False)
        return True

    def find_type(self, session: Session, name: str, namespaces: tuple[str, ...]) -> NoReturn:
        self._director.refuse(f"The type [{name}] needs a real PowerShell, {_MOCK_IT}")

    def use_type(self, session: Session, how: str, net_type: NetType, member: str, arguments: Sequence[Any]) -> Any:
        self.find_type(session, net_type.name, ())

    def connect(self, session: Session, target: Target) -> Connection:
        return _NoConnection(self._director, target.computer)

    def settle(self) -> None:
        pass

    def release(self) -> None:
        pass


class _NoConnection(Connection):
    def __init__(self, director: Director, computer: str) -> None:
        self._director = director
        self._computer = computer
        self._scope: Scope | None = Scope.root()

    @property
    def is_open(self) -> bool:
        return self._scope is not None

    def close(self) -> None:
        self._scope = None

    def run(self, call: Call, work: Work, *, lasts: bool = False, labelled: bool = True) -> None:
        overrides = call.session.job.catalog.overrides
        if work.script and any(isinstance(overrides.get(name), Function) for name in work.script.calls):
            return _run_here(
                call, work, work.script, self._scope if lasts and self._scope is not None else Scope.root()
            )
        if work.name.lower() in IMPORTS:
            return None
        kind = Kind.CHANGE if work.script else kind_of_command(work.name)
        detail = f"{spelled(work.shape, work.values)} on {self._computer}".strip()
        return self._director.withhold(call, kind, detail, merges=True)


def _run_here(call: Call, work: Work, script: Script, scope: Scope) -> None:
    """A block that calls a mock is the only way to give a remote step an answer. It is contained like all else."""
    session = call.session

    def compiled(text: Text) -> ScriptBlock:
        return ScriptBlock(load(Source(text.program.path, text.text), checked=False).main)

    variables, values, piped = Copier().copy([dict(work.variables), list(work.values), list(work.piped or ())])
    scope.update({name.lower(): value for name, value in variables.items()})
    for name, text in script.functions.items():
        define_function(scope, name, compiled(text))
    inner = Call(resolve(session, scope, compiled(script.body)), session, scope, call.emit, call.place)
    inner.dotted, inner.piped = True, work.piped is not None
    run_isolated(session, False, lambda: inner.command.open(inner, work.shape, values).run(piped))
