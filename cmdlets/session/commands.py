"""Finding out which commands there are."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice
from typing import Annotated, Any

from cmdlets.session.common import name_filter
from interpreter.commands import lookup
from interpreter.commands.declaring import Call, Param, cmdlet
from interpreter.commands.programs import find_program
from interpreter.dotnet.session.commands import COMMAND_TYPES, CommandInfo, PromisedCommand, command_info
from interpreter.hosted import available
from interpreter.members import get_member
from interpreter.module_path import available_modules, promised_commands
from interpreter.modules import loaded_modules
from interpreter.operators.comparison import text_key
from interpreter.patterns.wildcard import has_wildcard, wildcard
from interpreter.values.enums import EnumValue

Patterns = list[str] | None
_LISTED_BY_DEFAULT = ("Function", "Filter", "Workflow", "Cmdlet")


def named_commands(call: Call, name: str) -> Iterator[CommandInfo]:
    """All that have this name, beginning with the one that would run."""
    session, scope, key = call.session, call.scope, name.lower()
    defined: list[Any] = [lookup.find_alias(session, scope, key), lookup.find_function(scope, key)]
    defined.append(session.job.catalog.find(key))
    yield from map(command_info, filter(None, defined))
    if command := find_program(session, name) if any(defined) else lookup.find_command(session, scope, name):
        yield command_info(command)


def matching_commands(call: Call, fits: Callable[[str], bool], *, installed: bool, programs: bool) -> list[CommandInfo]:
    session, scope, catalog = call.session, call.scope, call.session.job.catalog
    items: list[Any] = [*lookup.visible_aliases(session, scope), *lookup.visible_functions(scope)]
    items += [catalog.find(key) for key, name in catalog.names.items() if fits(name)]
    items += catalog.plug_ins.values()
    for folder in (session.job.environment.get("PATH") or "").split(os.pathsep) if programs else ():
        with suppress(OSError):
            items += [find_program(session, name) for name in os.listdir(folder) if fits(name)]
    found = {
        (info.kind, info.name): info for info in (command_info(each) for each in items if each and fits(each.name))
    }
    loaded = {module.name.lower() for module in loaded_modules(scope)}
    for module in available_modules(session, scope, lambda name: installed and name.lower() not in loaded):
        for name in filter(fits, promised_commands(module)):
            if name.lower() not in catalog:
                found.setdefault(("Function", name), PromisedCommand(name, module))
    return sorted(found.values(), key=lambda info: (COMMAND_TYPES[info.kind].number, text_key(info.name)))


def _is_told_by_host(call: Call, name: str) -> bool:
    """Names with no dash are taken for programs', so that a test for one starts no PowerShell."""
    hosting = (
        available(call.session) if "-" in name and not lookup.find_command(call.session, call.scope, name) else None
    )
    if not (hosting and hosting.find_command(call, name)):
        return False
    from interpreter.hosted.commands import hand_over

    return hand_over(call, name=name)


def _has_parameter(info: CommandInfo, names: Patterns) -> bool:
    signature = info.signature()
    return signature is not None and any(map(name_filter(names), signature.names))


def _syntax(info: CommandInfo) -> Any:
    from interpreter.dotnet.session.parameters import syntax

    signature = info.signature()
    return syntax(info, signature) if signature else get_member(info, "Definition")


@cmdlet(
    "Get-Command",
    lacks="FullyQualifiedModule ShowCommandInfo ArgumentList ParameterType UseFuzzyMatching FuzzyMinimumDistance "
    "UseAbbreviationExpansion",
)
def get_command(
    call: Call,
    *,
    name: Annotated[Patterns, Param(position=0, pipeline=True, by_name=True)] = None,
    verb: Patterns = None,
    noun: Patterns = None,
    module: Annotated[Patterns, Param(aliases="PSSnapin")] = None,
    exclude_module: Patterns = None,
    command_type: Annotated[EnumValue | None, COMMAND_TYPES, Param(aliases="Type")] = None,
    total_count: int = -1,
    syntax: bool = False,
    all: bool = False,
    list_imported: bool = False,
    parameter_name: Patterns = None,
) -> Iterator[Any]:
    """Gets aliases, functions, workflows, cmdlets, scripts and programs."""
    is_verb, is_noun, is_module = name_filter(verb), name_filter(noun), name_filter(module, exclude_module)

    def is_kind(kind: str) -> bool:
        if command_type is not None:
            return bool(COMMAND_TYPES[kind].number & command_type.number)
        return bool(name) or all or kind in _LISTED_BY_DEFAULT

    def admits(info: CommandInfo) -> bool:
        first, dash, rest = info.name.partition("-")
        if (verb or noun) and not (dash and is_verb(first) and is_noun(rest)):
            return False
        return (
            is_kind(info.kind)
            and is_module(info.module_name)
            and (not parameter_name or _has_parameter(info, parameter_name))
        )

    def search(pattern: str) -> Iterator[CommandInfo]:
        if has_wildcard(pattern) and pattern != "?":
            programs = is_kind("Application") and not module
            installed = not (list_imported or parameter_name)
            return filter(admits, matching_commands(call, wildcard(pattern), installed=installed, programs=programs))
        found = list(islice(filter(admits, named_commands(call, pattern)), None if all else 1))
        if not found and not _is_told_by_host(call, pattern):
            error = lookup.not_found(call.session, call.scope, pattern)
            error.record.error_id = "CommandNotFoundException"
            call.error(error)
        return iter(found)

    results = (info for pattern in name or ["*"] for info in search(pattern))
    for info in islice(results, total_count if total_count >= 0 else None):
        yield _syntax(info) if syntax else info


@cmdlet("Get-Host")
def get_host(call: Call) -> Any:
    """Gets the object that $Host holds."""
    from interpreter.dotnet.automation.hosts import ScriptHost

    return ScriptHost()
