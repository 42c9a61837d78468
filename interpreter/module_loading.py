"""Running a module's files, and importing and removing it."""

from __future__ import annotations

import os
from collections.abc import Sequence
from typing import Any

from interpreter.commands.call import Call
from interpreter.commands.elsewhere import SUPPLY_POWERSHELL, module_needs_powershell
from interpreter.commands.functions import ScriptFile
from interpreter.dialect import CORE
from interpreter.errors import AUTOMATION, PSError, net_error, unsupported
from interpreter.evaluation import load_file
from interpreter.manifests import Wanted, allowed_exports, invalid_manifest, root_of, texts, to_version, wanted_by
from interpreter.module_path import files_for, find_module, is_path
from interpreter.modules import Module, NameTest, Selection, built_in, import_target, loaded_modules, own_modules
from interpreter.scope import Scope
from interpreter.scriptblock import ScriptBlock
from interpreter.session import Session
from interpreter.values.base import Out

EVERYTHING = Selection()
_MAX_NESTING = 10


def locate(session: Session, scope: Scope, wanted: Wanted, folder: str = "") -> Module | None:
    """A module that is loaded already, or one on disk."""
    if module := built_in(wanted.name):
        return module
    named = [each for each in loaded_modules(scope) if each.name.lower() == wanted.name.lower() and wanted.admits(each)]
    if named and (named[0] in own_modules(scope) or not named[0].path):
        return named[0]
    # An activity that imports one of its workflow's modules gets a copy, with state of its own.
    return find_module(session, scope, Wanted(named[0].path) if named else wanted, folder)


def not_found(wanted: Wanted) -> PSError:
    version = wanted.lowest or wanted.highest
    message = (
        f"The specified module '{wanted.name}' {f'with version {version.to_string()!r} ' if version else ''}"
        "was not loaded because no valid module file was found in any module directory."
    )
    error_id = "Modules_ModuleWithVersionNotFound" if version else "Modules_ModuleNotFound"
    kind = "System.IO.FileNotFoundException"
    return net_error(kind, message, error_id, category="ResourceUnavailable", target=wanted.name)


def import_module(
    session: Session,
    scope: Scope,
    module: Module,
    *,
    into: Scope | None = None,
    wanted: Selection = EVERYTHING,
    prefix: str | None = None,
    arguments: Sequence[Any] = (),
    is_taken: NameTest = lambda name: False,
) -> Module:
    """Load the module unless its file is loaded already, and return the one that is."""
    table, into = own_modules(scope), into or import_target(scope)
    loaded = next((each for each in table if is_same(each, module)), None)
    if loaded is None:
        table.append(module)  # first, so that modules which import each other come to an end
        try:
            if module.path and not _load_in_host(session, scope, module):
                _load(session, module, into, arguments)
        except BaseException:
            table.remove(module)
            raise
    module = loaded or module
    module.prefix = "".join(texts(module.manifest, "DefaultCommandPrefix")) if prefix is None else prefix
    module.is_listed |= into.realm.module is None
    if into is not module.scope:
        module.import_into(into, wanted, is_taken)
    if scope.realm.is_body:  # A workflow's body does not see the job's global variables.
        module.import_variables(scope.realm.script, wanted.variables)
    return module


def _load_in_host(session: Session, scope: Scope, module: Module) -> bool:
    """It is then listed here with no commands, and each of its own goes to the host as it is reached."""
    if not module_needs_powershell(module):
        return False
    from interpreter.hosted.commands import run_for_engine

    return run_for_engine(session, scope, "Import-Module", Name=module.path)


def is_in_host(session: Session, scope: Scope, wanted: Wanted) -> bool:
    """For a module that is in none of our folders: import it in the job's real PowerShell, if that has it."""
    from interpreter.hosted.commands import run_for_engine

    versions = {"MinimumVersion": wanted.lowest, "MaximumVersion": wanted.highest}
    try:
        given = {name: version.to_string() for name, version in versions.items() if version}
        return run_for_engine(session, scope, "Import-Module", Name=wanted.name, **given)
    except PSError as error:
        if error.record.exception.net_type.name != "System.IO.FileNotFoundException":
            raise
        return False


def is_same(one: Module, other: Module) -> bool:
    return (one.path, one.name.lower()) == (other.path, other.name.lower())


def remove_module(scope: Scope, module: Module) -> None:
    if module.on_remove:
        module.on_remove.invoke(module)
    module.withdraw(scope.realm.module)
    if module in own_modules(scope):
        own_modules(scope).remove(module)


def run_in(session: Session, scope: Scope, block: ScriptBlock, out: Out, arguments: Sequence[Any] = ()) -> None:
    """Dot-source a file or a block in `scope`."""
    name = os.path.basename(block.code.program.path)
    command = ScriptFile(name, ScriptBlock(block.code, scope.realm.module), "ExternalScript")
    call = Call(command, session, scope, out, None)
    call.dotted = True
    command.run(call, ("",) * len(arguments), arguments)


def export_by_default(module: Module) -> None:
    if not module.has_chosen_exports:
        module.export(Selection(variables=lambda name: False))


def _run_file(session: Session, scope: Scope, path: str, arguments: Sequence[Any] = ()) -> None:
    run_in(session, scope, ScriptBlock(load_file(path).main), lambda item: None, arguments)


def _load(session: Session, module: Module, importer: Scope, arguments: Sequence[Any], depth: int = 0) -> None:
    if not module.manifest.values:
        # A plain script that is imported defines its commands and variables where the importer sees them.
        is_plain = module.path.lower().endswith(".ps1")
        _run_source(session, module, module.path, arguments)
        module.export(EVERYTHING) if is_plain else export_by_default(module)
        return
    manifest = module.manifest
    check_demands(module, depth)
    for wanted in wanted_by(manifest, "RequiredModules"):
        required = locate(session, importer, wanted, os.path.dirname(module.path) * is_path(wanted.name))
        if required is None and is_in_host(session, importer, wanted):
            continue
        if required is None:
            raise invalid_manifest(
                f"The required module '{wanted.name}' is not loaded. "
                f"Load the module or remove the module from 'RequiredModules' in the file '{module.path}'."
            )
        module.required.append(import_module(session, importer, required, into=importer.realm.globals))
    for name in texts(manifest, "ScriptsToProcess"):
        _run_file(session, importer, part_of(session, module, name, "ScriptsToProcess"))
    for wanted in wanted_by(manifest, "NestedModules"):
        _nest(session, module, part_of(session, module, wanted.name, "NestedModules"), depth)
    if root := root_of(manifest):
        path = part_of(session, module, root, "ModuleToProcess/RootModule")
        if path.lower().endswith(".psd1"):
            _nest(session, module, path, depth)
        else:
            _run_source(session, module, path, arguments)
    export_by_default(module)
    if not root:
        module.export(Selection(variables=lambda key: any(key in nested.variables for nested in module.nested)))
    module.restrict(allowed_exports(manifest))


def _run_source(session: Session, module: Module, path: str, arguments: Sequence[Any]) -> None:
    if not path.lower().endswith((".psm1", ".ps1")):
        raise _binary(module, path)
    module.source_path = path
    _run_file(session, module.scope, path, arguments)


def _nest(session: Session, module: Module, path: str, depth: int) -> None:
    if path.lower().endswith(".ps1"):
        return _run_file(session, module.scope, path)
    nested = find_module(session, module.scope, Wanted(path))
    assert nested is not None
    nested.parent = module
    module.nested.append(nested)
    _load(session, nested, module.scope, (), depth + 1)
    return nested.import_into(module.scope, EVERYTHING)


def check_demands(module: Module, depth: int) -> None:
    manifest = module.manifest
    if depth > _MAX_NESTING:
        raise invalid_manifest(f"The module '{module.path}' is nested more than {_MAX_NESTING} deep.")
    for path in texts(manifest, "RequiredAssemblies"):
        if not path.lower().startswith("system."):
            raise _binary(module, path)
    if texts(manifest, "TypesToProcess"):
        raise unsupported(f"the TypesToProcess of the module '{module.name}'", "Use Update-TypeData in its script.")
    for version in map(to_version, texts(manifest, "PowerShellVersion")):
        if version.sort_key() > to_version(CORE.version).sort_key():
            message = f"The module '{module.path}' requires PowerShell {version.to_string()}. This is {CORE.version}."
            raise net_error("System.InvalidOperationException", message, "Modules_InsufficientPowerShellVersion")


def part_of(session: Session, module: Module, name: str, field: str) -> str:
    """The path of a file that a manifest names."""
    candidates = files_for(session, name, os.path.dirname(module.path))
    if path := next((path for path in candidates if path != module.path), None):
        return path
    message = (
        f"The module to process '{name}', listed in field '{field}' of module manifest '{module.path}' "
        "was not processed because no valid module was found in any module directory."
    )
    kind = f"{AUTOMATION}.PSInvalidOperationException"
    raise net_error(kind, message, "Modules_ModuleFileNotFound", category="ResourceUnavailable")


def _binary(module: Module, path: str) -> PSError:
    return unsupported(
        f"the module '{module.exporter().name}', which needs the compiled file '{os.path.basename(path)}'",
        f"That takes a real PowerShell. {SUPPLY_POWERSHELL}",
    )
