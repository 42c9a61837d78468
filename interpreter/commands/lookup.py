"""From a name to a command: an alias, a function or workflow, a built-in, a plug-in, a script file, a program."""

from __future__ import annotations

import os
from typing import Any

from interpreter.commands.functions import Function, ScriptFile
from interpreter.commands.model import Alias, Command
from interpreter.conversion import to_str
from interpreter.errors import AUTOMATION, PSError, nearest, net_error, runtime_error
from interpreter.program import BlockCode
from interpreter.scope import Scope
from interpreter.scriptblock import ScriptBlock
from interpreter.session import Session
from interpreter.variables import holder_and_key

_MAX_ALIAS_CHAIN = 16
_OWN_MODULES = (
    "microsoft.powershell.",
    "microsoft.systemcenter.servicemanagementautomation\\",
    "orchestrator.assetmanagement.cmdlets\\",
    "runbookconstructs\\",
)
"""How a qualified name begins if its command is built in."""


def find_alias(session: Session, scope: Scope, key: str) -> Alias | None:
    for definitions in scope.definitions.chain():
        if key in definitions.aliases:
            return definitions.aliases[key]
    return session.job.catalog.aliases.get(key)


def find_function(scope: Scope, key: str) -> Command | None:
    for definitions in scope.definitions.chain():
        if key in definitions.functions:
            return definitions.functions[key]
    return None


def find_defined(session: Session, scope: Scope, name: str) -> tuple[Command | None, str]:
    """The command that needs no look at the disk, and the name that any aliases led to."""
    for _ in range(_MAX_ALIAS_CHAIN):
        alias = find_alias(session, scope, name.lower())
        if alias is None:
            break
        name = alias.target
    key = name.lower()
    if key in session.job.catalog.overrides:
        return session.job.catalog.overrides[key], name
    if key == "inlinescript":
        from interpreter.workflow.plain import INLINE_SCRIPT

        return INLINE_SCRIPT, name
    if key.startswith(_OWN_MODULES) and "\\" in key:
        return session.job.catalog.find(key.partition("\\")[2]), name
    return find_function(scope, key) or session.job.catalog.find(key), name


def find_command(session: Session, scope: Scope, name: str) -> Command | None:
    command, name = find_defined(session, scope, name)
    return command or session.job.catalog.find_plug_in(name.lower()) or _find_on_disk(session, scope, name)


def _find_on_disk(session: Session, scope: Scope, name: str) -> Command | None:
    from interpreter.paths import resolve_path

    if session.job.stored_scripts:
        from interpreter.linking import stored_script

        if program := session.job.stored_scripts.get(stored_script(name) or ""):
            return ScriptFile(program.path, ScriptBlock(program.main, scope.realm.module), "ExternalScript")
    if "hosting" in session.job.transient and session.job.transient["hosting"].knows(name):
        return None
    if "/" in name or "\\" in name:
        path = resolve_path(session, name)
        for candidate in (path, f"{path}.ps1"):
            if candidate.lower().endswith(".ps1") and os.path.isfile(candidate):
                from interpreter.evaluation import load_file

                module = scope.realm.module  # A module's classes see its variables, so each import has its own.
                block = ScriptBlock(load_file(candidate, same_types=module is None).main, module)
                return ScriptFile(os.path.basename(candidate), block, "ExternalScript")
    from interpreter.commands.programs import find_program
    from interpreter.module_path import find_in_modules

    return find_program(session, name) or find_in_modules(session, scope, name)


def resolve(session: Session, scope: Scope, target: Any) -> Command:
    """What `& $target` runs."""
    if isinstance(target, ScriptBlock):
        return (ScriptFile if target.code.prelude or target.code.hoisted else Function)("", target, "Script")
    if isinstance(target, Command):
        return session.job.catalog.stand_in(target.name, target) or target
    if hasattr(target, "command"):
        return resolve(session, scope, target.command)
    name = target.target if isinstance(target, Alias) else to_str(target)
    if not name:
        message = (
            "The expression after '&' in a pipeline element produced an object that was not valid. "
            "It must result in a command name, a script block, or a CommandInfo object."
        )
        raise runtime_error(message, "BadExpression")
    command = find_command(session, scope, name) or _find_by_short_name(session, scope, name)
    command = session.job.catalog.stand_in(name, command)
    if command is None:
        from interpreter.hosted.commands import hosted_command

        command = hosted_command(session, find_defined(session, scope, name)[1])
    if command is None:
        raise not_found(session, scope, name)
    return command


def _find_by_short_name(session: Session, scope: Scope, name: str) -> Command | None:
    """`global:Name` is that scope's function, and a noun by itself means `Get-Noun`."""
    holder, key = holder_and_key(scope, name)
    if key != name.lower():
        return find_function(holder, key)
    return None if "-" in name else find_defined(session, scope, f"Get-{name}")[0]


def not_found(session: Session, scope: Scope, name: str) -> PSError:
    from interpreter.commands.elsewhere import SUPPLY_POWERSHELL, why_elsewhere
    from interpreter.hosted import available

    catalog = session.job.catalog
    known = [*catalog.names.values(), *(each.name for each in (*catalog.plug_ins.values(), *visible_functions(scope)))]
    hint = why_elsewhere(name) or nearest(name, known)
    if not hint:
        hint = " Check its spelling, or that its runbook is in the same folder."
        if "/" not in name:
            has_host = available(session) is not None
            hint += " If a module has it, install that or add its folder to $env:PSModulePath."
            hint += "" if has_host else f" A compiled module also needs a real PowerShell. {SUPPLY_POWERSHELL}"
    message = (
        f"The term '{name}' is not recognized as a name of a cmdlet, function, script file, or executable program."
        f"{hint}"
    )
    kind = f"{AUTOMATION}.CommandNotFoundException"
    return net_error(
        kind, message, "CommandNotFoundException", category="ObjectNotFound", target=name, CommandName=name
    )


def define(scope: Scope, kind: str, name: str, code: BlockCode, aliases: tuple[str, ...] = ()) -> None:
    """Run a `function`, `filter` or `workflow` statement."""
    if kind == "Workflow":
        from interpreter.workflow.calling import Workflow

        definitions = scope.own_definitions()
        definitions.set_function(name, Workflow(name, ScriptBlock(code, scope.realm.module), definitions))
    else:
        define_function(scope, name, ScriptBlock(code, scope.realm.module), kind)
    for alias in aliases:
        scope.own_definitions().set_alias(alias, Alias(alias, name))


def define_function(scope: Scope, name: str, block: ScriptBlock, kind: str = "Function") -> None:
    holder, key = holder_and_key(scope, name)
    holder.own_definitions().set_function(key, Function(name[-len(key) :], block, kind))


def hoist(code: BlockCode, scope: Scope) -> None:
    for definition in code.hoisted:
        define(scope, *definition)


def visible_functions(scope: Scope) -> list[Command]:
    found: dict[str, Command] = {}
    for definitions in scope.definitions.chain():
        found = definitions.functions | found
    return [found[key] for key in sorted(found)]


def visible_aliases(session: Session, scope: Scope) -> list[Alias]:
    found: dict[str, Alias | None] = {}
    for definitions in scope.definitions.chain():
        found = definitions.aliases | found
    return [alias for _, alias in sorted({**session.job.catalog.aliases, **found}.items()) if alias]


def remove_function(scope: Scope, name: str) -> None:
    for definitions in scope.definitions.chain():
        if name.lower() in definitions.functions:
            return definitions.set_function(name, None)
    return None


def remove_alias(session: Session, scope: Scope, name: str) -> None:
    holders = (definitions for definitions in scope.definitions.chain() if definitions.aliases.get(name.lower()))
    next(holders, scope.realm.globals.definitions).set_alias(name, None)
