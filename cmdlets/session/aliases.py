"""Aliases."""

from __future__ import annotations

from collections import ChainMap
from collections.abc import Iterator, Mapping
from typing import Annotated, Any

from cmdlets.session.common import (
    Options,
    already_exists,
    is_locked,
    item_not_found,
    name_filter,
    option_names,
    refusal,
)
from interpreter.commands import lookup
from interpreter.commands.declaring import Call, Param, cmdlet
from interpreter.commands.model import Alias
from interpreter.dotnet.session.commands import CommandInfo, DescribedAlias, alias_options, command_info
from interpreter.errors import PSError
from interpreter.operators.comparison import text_key
from interpreter.patterns.wildcard import has_wildcard, wildcard
from interpreter.scope import Scope
from interpreter.variables import scope_named

Name = Annotated[str, Param(position=0, by_name=True)]
Target = Annotated[str, Param(position=1, by_name=True)]


def _own_aliases(call: Call, scope: Scope) -> Mapping[str, Alias | None]:
    """Those that a scope itself holds, with None for a removed one. The built-in ones belong to the global scope."""
    own = scope.definitions.aliases if scope.definitions.owner is scope else {}
    built_in: dict[str, Any] = call.session.job.catalog.aliases if scope.parent is None else {}
    return ChainMap(own, built_in)


def _candidates(call: Call, scope: str | None, name: str | None) -> list[Alias]:
    """All that can be seen, or only the one that has the name."""
    if scope is not None:
        own = _own_aliases(call, scope_named(call.scope, scope))
        return list(filter(None, own.values() if name is None else [own.get(name.lower())]))
    if name is None:
        return lookup.visible_aliases(call.session, call.scope)
    return list(filter(None, [lookup.find_alias(call.session, call.scope, name.lower())]))


def _no_alias(what: str, text: str) -> PSError:
    message = f"This command cannot find a matching alias because an alias with the {what} '{text}' does not exist."
    return item_not_found(message, "ItemNotFoundException", text)


@cmdlet("Get-Alias", default_set="Default")
def get_alias(
    call: Call,
    *,
    name: Annotated[list[str] | None, Param(position=0, sets="Default", pipeline=True, by_name=True)] = None,
    definition: Annotated[list[str] | None, Param(sets="Definition")] = None,
    exclude: list[str] | None = None,
    scope: str | None = None,
) -> Iterator[CommandInfo]:
    """Gets aliases, by their names or by the commands that they stand for."""
    admits = name_filter(None, exclude)
    for pattern in definition or name or ["*"]:
        fits = wildcard(pattern)
        known = _candidates(call, scope, None if definition or has_wildcard(pattern) or "`" in pattern else pattern)
        found = [alias for alias in known if fits(alias.target if definition else alias.name)]
        if not found and not has_wildcard(pattern):
            call.error(_no_alias("definition" if definition else "name", pattern))
        found.sort(key=lambda alias: text_key(alias.name))
        yield from (command_info(alias) for alias in found if admits(alias.name))


def _define(call: Call, alias: DescribedAlias, scope: str, force: bool, action: str) -> CommandInfo | None:
    home, name = scope_named(call.scope, scope), alias.name
    old = _own_aliases(call, home).get(name.lower())
    if old and action == "New Alias" and not force:
        message = f"The alias is not allowed, because an alias with the name '{name}' already exists."
        call.error(already_exists(message, "AliasAlreadyExists", name))
    elif old and is_locked(alias_options(old), force):
        message = f"Alias is not writeable because alias {name} is read-only or constant and cannot be written to."
        call.error(refusal(message, "AliasNotWritable", name))
    elif call.should_process(f"Name: {name} Value: {alias.target}", action):
        home.own_definitions().set_alias(name, alias)
        return command_info(alias)
    return None


def _declare(command: str, summary: str) -> None:
    def define_alias(
        call: Call,
        *,
        name: Name,
        value: Target,
        description: str = "",
        option: Options = None,
        pass_thru: bool = False,
        scope: str = "Local",
        force: bool = False,
    ) -> CommandInfo | None:
        alias = DescribedAlias(name, value, description, option_names(option))
        defined = _define(call, alias, scope, force, command.replace("-", " "))
        return defined if pass_thru else None

    define_alias.__doc__ = summary
    cmdlet(command, should_process=True)(define_alias)


_declare("Set-Alias", "Makes or changes another name for a command.")
_declare("New-Alias", "Makes another name for a command, unless the name is taken.")


@cmdlet("Remove-Alias")
def remove_alias(
    call: Call,
    *,
    name: Annotated[list[str], Param(position=0, pipeline=True, by_name=True)],
    scope: str | None = None,
    force: bool = False,
) -> None:
    """Deletes aliases."""
    home = scope_named(call.scope, scope or "")
    for each_name in name:
        key = each_name.lower()
        alias = _own_aliases(call, home).get(key) if scope else lookup.find_alias(call.session, home, key)
        if alias is None:
            call.error(_no_alias("name", each_name))
        elif is_locked(alias_options(alias), force):
            message = f"Alias was not removed because alias {alias.name} is constant or read-only."
            call.error(refusal(message, "AliasNotRemovable", alias.name))
        else:
            lookup.remove_alias(call.session, home, key)
