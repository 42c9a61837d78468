"""Importing, listing, making and removing modules."""

from __future__ import annotations

import os
from collections.abc import Iterator
from typing import Annotated, Any

from cmdlets.session.verbs import is_approved
from interpreter import module_loading, module_path
from interpreter.commands.declaring import Call, Param, cmdlet
from interpreter.commands.elsewhere import module_needs_powershell
from interpreter.commands.lookup import find_alias, find_function
from interpreter.dotnet.session.modules import as_custom_object
from interpreter.errors import PSError, net_error
from interpreter.hosted import HOSTING
from interpreter.manifests import Wanted, texts
from interpreter.modules import (
    BUILT_IN,
    Module,
    Selection,
    built_in,
    import_target,
    loaded_modules,
    matching,
    own_modules,
)
from interpreter.operators.comparison import text_key
from interpreter.patterns.wildcard import has_wildcard
from interpreter.scriptblock import ScriptBlock
from interpreter.session import SESSION_STEPS

Patterns = list[str] | None
Arguments = Annotated[list[Any] | None, Param(aliases="Args")]
Specifications = Annotated[list[Any] | None, Param(mandatory=True, sets="FullyQualifiedName")]
Modules = Annotated[list[Module] | None, Param(position=0, mandatory=True, sets="ModuleInfo", pipeline=True)]
Names = Annotated[list[str] | None, Param(position=0, mandatory=True, sets="Name", pipeline=True)]
_REMOTE = "PSSession CimSession CimResourceUri CimNamespace"


def _invalid(message: str, error_id: str, category: str) -> PSError:
    return net_error("System.InvalidOperationException", message, error_id, category=category)


def _to_import(call: Call, wanted: Wanted) -> list[Module]:
    if has_wildcard(wanted.name) and not module_path.is_path(wanted.name):
        installed = module_path.available_modules(call.session, call.scope, matching([wanted.name]))
        return list({module.name.lower(): module for module in reversed([*filter(wanted.admits, installed)])}.values())
    module = module_loading.locate(call.session, call.scope, wanted)
    if module is None:
        raise module_loading.not_found(wanted)
    return [module]


def _is_imported_in_host(call: Call, wanted: Wanted) -> bool:
    """One that needs a real PowerShell goes there with the call's arguments, and so does one that is not here."""
    if has_wildcard(wanted.name):
        return False
    module = module_loading.locate(call.session, call.scope, wanted)
    if module is not None and not module_needs_powershell(module):
        return False
    from interpreter.hosted.commands import hand_over

    is_named = call.bound.get("name") is not None
    name = module.path if module and (module_path.is_path(wanted.name) or not is_named) else wanted.name
    return hand_over(call, name=name, fullyqualifiedname=None, moduleinfo=None, scope=None)


def _is_defined(call: Call, name: str) -> bool:
    return bool(find_function(call.scope, name.lower()) or find_alias(call.session, call.scope, name.lower()))


def _afresh(call: Call, module: Module) -> Module:
    """Remove a module's file if it is loaded, so that it runs again."""
    if not module.path:
        return module
    for loaded in own_modules(call.scope).copy():
        if module_loading.is_same(loaded, module):
            module_loading.remove_module(call.scope, loaded)
    return module_path.describe(call.session, call.scope, module.path)


def _report(call: Call, module: Module, is_new: bool, *, check_names: bool) -> None:
    functions = [function.name for function in module.functions.values()]
    members = {"function": functions, "alias": [alias.name for alias in module.aliases.values()]}
    if is_new and module.path:
        call.verbose(f"Loading module from path '{module.path}'.")
        for kind, names in members.items():
            for name in names:
                call.verbose(f"Exporting {kind} '{name}'.")
    if check_names and not all(is_approved(name.partition("-")[0]) for name in functions if "-" in name):
        call.warning(
            f"The names of some imported commands from the module '{module.name}' include unapproved verbs that might "
            "make them less discoverable. To find the commands with unapproved verbs, run the Import-Module command "
            "again with the Verbose parameter. For a list of approved verbs, type Get-Verb."
        )
    for kind, names in members.items():
        for name in sorted(names, key=text_key):
            if check_names and kind == "function" and "-" in name and not is_approved(name.partition("-")[0]):
                call.verbose(f"The name of the command '{name}' does not include an approved verb.")
            call.verbose(f"Importing {kind} '{module.prefixed(name)}'.")


@cmdlet("Import-Module", default_set="Name", lacks=f"Assembly UseWindowsPowerShell {_REMOTE}")
def import_module(
    call: Call,
    *,
    name: Names = None,
    fully_qualified_name: Specifications = None,
    module_info: Modules = None,
    global_: bool = False,
    prefix: str | None = None,
    function: Patterns = None,
    cmdlet: Patterns = None,
    variable: Patterns = None,
    alias: Patterns = None,
    force: bool = False,
    pass_thru: bool = False,
    as_custom_object_: bool = False,
    minimum_version: Annotated[str, Param(aliases="Version")] = "",
    maximum_version: str = "",
    required_version: str = "",
    argument_list: Arguments = None,
    disable_name_checking: bool = False,
    skip_edition_check: bool = False,
    no_clobber: Annotated[bool, Param(aliases="NoOverwrite")] = False,
    scope: Annotated[str, Param(choices=("Local", "Global"))] = "",
) -> None:
    """Loads a module, and makes what it exports available. A compiled one is loaded in the job's real PowerShell."""
    session, caller = call.session, call.scope
    into = caller.realm.globals if global_ or scope == "Global" else caller if scope else None
    is_partial = any(patterns is not None for patterns in (function, cmdlet, variable, alias))
    asked: list[Wanted | Module] = [
        *(Wanted.between(each, minimum_version, maximum_version, required_version) for each in name or ()),
        *map(Wanted.of, fully_qualified_name or ()),
        *(Wanted(each.path) if each.path else each for each in module_info or ()),
    ]
    for each in asked:
        before = own_modules(caller).copy()
        try:
            if isinstance(each, Wanted) and _is_imported_in_host(call, each):
                continue
            imported = [
                module_loading.import_module(
                    session,
                    caller,
                    _afresh(call, module) if force else module,
                    into=into,
                    wanted=Selection.of(function, alias, variable) if is_partial else Selection(),
                    prefix=prefix,
                    arguments=argument_list or (),
                    is_taken=lambda command: no_clobber and _is_defined(call, command),
                )
                for module in ([each] if isinstance(each, Module) else _to_import(call, each))
            ]
        except PSError as error:
            call.error(error)
            continue
        for module in imported:
            _report(call, module, module not in before, check_names=not disable_name_checking)
            if pass_thru or as_custom_object_:
                call.emit(as_custom_object(module) if as_custom_object_ else module)


@cmdlet("Export-ModuleMember")
def export_module_member(
    call: Call,
    *,
    function: Annotated[Patterns, Param(position=0, pipeline=True, by_name=True)] = None,
    cmdlet: Patterns = None,
    variable: Patterns = None,
    alias: Patterns = None,
) -> None:
    """Chooses what a module exports. Without it, all its functions and aliases are."""
    module = call.scope.realm.module
    if module is None or not module.name:
        message = "The Export-ModuleMember cmdlet can only be called from inside a module."
        raise _invalid(message, "Modules_CanOnlyExecuteExportModuleMemberInsideAModule", "PermissionDenied")
    module.has_chosen_exports = True
    module.export(Selection.of(function, alias, variable))


def _is_meant(call: Call, wanted: Wanted, module: Module) -> bool:
    if module_path.is_path(wanted.name):
        return not {module.path, module.source_path}.isdisjoint(module_path.files_for(call.session, wanted.name))
    return matching([wanted.name])(module.name) and wanted.admits(module)


def _available(call: Call, wanted: Wanted) -> Iterator[Module]:
    session, scope, fits = call.session, call.scope, matching([wanted.name])
    if module_path.is_path(wanted.name):
        yield from filter(None, [module_path.find_module(session, scope, wanted)])
        return
    installed = module_path.available_modules(session, scope, lambda name: fits(name) and not built_in(name))
    yield from filter(wanted.admits, installed)
    yield from filter(None, map(built_in, filter(fits, BUILT_IN) if has_wildcard(wanted.name) else [wanted.name]))


def _has_host(call: Call) -> bool:
    """Whether a real PowerShell may have modules loaded for this job."""
    hosting = call.session.job.transient.get(HOSTING)
    return SESSION_STEPS in call.session.lane or bool(hosting and hosting.is_running)


def _ask_host(call: Call) -> bool:
    from interpreter.hosted.commands import hand_over

    return hand_over(call)


@cmdlet("Get-Module", lacks=_REMOTE)
def get_module(
    call: Call,
    *,
    name: Annotated[Patterns, Param(position=0, pipeline=True)] = None,
    fully_qualified_name: list[Any] | None = None,
    all: bool = False,
    list_available: bool = False,
    edition: Annotated[str, Param(name="PSEdition")] = "",
    skip_edition_check: bool = False,
    refresh: bool = False,
) -> list[Module]:
    """Lists the modules that are loaded, or those that are installed in the folders of $env:PSModulePath."""
    asked = [*map(Wanted.of, (*(name or ()), *(fully_qualified_name or ())))] or [Wanted("*")]
    if list_available:
        found = {module.path or module.name: module for wanted in asked for module in _available(call, wanted)}
        editions = {module: texts(module.manifest, "CompatiblePSEditions") for module in found.values()}
        if not found and name:
            _ask_host(call)
        return [module for module, listed in editions.items() if not edition or edition.title() in listed]
    loaded = [module for module in loaded_modules(call.scope) if all or module.is_listed or call.scope.realm.module]
    listed = {module.name for module in loaded}
    loaded += [module for wanted in asked if (module := built_in(wanted.name)) and module.name not in listed]
    loaded += [nested for module in loaded for nested in module.nested if all]
    meant = [module for module in loaded if any(_is_meant(call, wanted, module) for wanted in asked)]
    if not meant and name and _has_host(call):
        _ask_host(call)
    return sorted(meant, key=lambda module: text_key(module.name))


@cmdlet("Remove-Module", should_process=True)
def remove_module(
    call: Call,
    *,
    name: Names = None,
    fully_qualified_name: Specifications = None,
    module_info: Modules = None,
    force: bool = False,
) -> None:
    """Unloads modules, and takes away the commands that they brought."""
    asked = [*map(Wanted.of, (*(name or ()), *(fully_qualified_name or ())))]
    loaded = own_modules(call.scope)
    doomed = [each for each in loaded if each in (module_info or ()) or any(_is_meant(call, w, each) for w in asked)]
    if not doomed and name and _has_host(call):
        _ask_host(call)
    elif not doomed and not any(has_wildcard(wanted.name) or built_in(wanted.name) for wanted in asked):
        message = (
            "No modules were removed. Verify that the specification of modules to remove is correct "
            "and those modules exist in the runspace."
        )
        call.error(_invalid(message, "Modules_NoModulesRemoved", "ResourceUnavailable"))
    for module in doomed:
        needing = next((other for other in loaded if module in other.required and other not in doomed), None)
        if needing and not force:
            message = f"Unable to remove the module '{module.name}' because it is required by '{needing.name}'."
            call.error(_invalid(f"{message} Add -Force to remove it.", "Modules_ModuleIsRequired", "PermissionDenied"))
        elif call.should_process(f"{module.name} (Path: '{module.source_path or module.path}')", "Remove-Module"):
            module_loading.remove_module(call.scope, module)


@cmdlet("New-Module", default_set="ScriptBlock")
def new_module(
    call: Call,
    *,
    name: Annotated[str, Param(position=0, mandatory=True, sets="Name", pipeline=True)] = "",
    script_block: Annotated[ScriptBlock, Param(position=0, sets="ScriptBlock"), Param(position=1, sets="Name")],
    function: Patterns = None,
    cmdlet: Patterns = None,
    return_result: bool = False,
    as_custom_object_: bool = False,
    argument_list: Annotated[list[Any] | None, Param(aliases="Args", remaining=True)] = None,
) -> Iterator[Any]:
    """Makes a module of a script block."""
    module = Module(name or f"__DynamicModule_{os.urandom(16).hex()}", call.scope.realm.globals)
    output: list[Any] = []
    module_loading.run_in(call.session, module.scope, script_block, output.append, argument_list or ())
    module_loading.export_by_default(module)
    if as_custom_object_:
        yield as_custom_object(module)
        return
    module.import_into(import_target(call.scope), Selection.of(function or ["*"], None, None))
    yield from output if return_result else [module]
