"""Writes the reference of built-in commands and .NET types from the code: `python -m smaflow.reference`."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path

from cmdlets import CATALOG
from interpreter.commands.cmdlet import Cmdlet
from interpreter.dotnet.names import families, load_family
from interpreter.dotnet.types import TYPES_BY_KEY, Members, NetType
from interpreter.errors import EXCEPTION
from interpreter.values.enums import EnumType

FOLDER = Path(__file__).parent.parent / "docs" / "reference"
_GENERATED = "`python -m smaflow.reference` writes this page from the code."


def built_in_commands() -> list[Cmdlet]:
    return [command for key in sorted(CATALOG.names) if isinstance(command := CATALOG.find(key), Cmdlet)]


def built_in_types() -> list[NetType]:
    for key in families():
        load_family(key)
    return [TYPES_BY_KEY[key] for key in sorted(families())]


def _words(names: Iterable[str]) -> str:
    return " ".join(sorted(set(names), key=str.lower))


def _table(*rows: Iterable[str]) -> Iterator[str]:
    heading, *body = ([cell.replace("|", "\\|") for cell in row] for row in rows)
    for row in (heading, ["---"] * len(heading), *body):
        yield f"| {' | '.join(row)} |"
    yield ""


def _command_row(command: Cmdlet) -> tuple[str, ...]:
    signature = command.signature()
    aliases = _words(f"`{alias.name}`" for alias in CATALOG.aliases.values() if alias.target == command.name)
    taken = [parameter.name for parameter in signature.declared if not parameter.is_lacking]
    refused = _words(parameter.name for parameter in signature.declared if parameter.is_lacking)
    summary = " ".join((command.function.__doc__ or "").partition("\n\n")[0].split())
    parameters = " ".join(taken + ["WhatIf", "Confirm"] * signature.should_process)
    return f"**{command.name}** {aliases}".strip(), summary, parameters, refused


def _group(command: Cmdlet) -> str:
    return command.function.__module__.split(".")[1]


def commands_page() -> Iterator[str]:
    yield "# Built-in commands\n"
    yield "Each also takes PowerShell's common parameters. A refused parameter is an error that names it."
    yield f"`sma -c 'Get-Help NAME'` shows a command's syntax. {_GENERATED}\n"
    for group, commands in groupby(sorted(built_in_commands(), key=_group), _group):
        yield f"## {'SMA' if group == 'sma' else group.title()}\n"
        yield from _table(("Command", "Does", "Parameters", "Refused"), *map(_command_row, commands))


def _members(members: Members, mark: str = "") -> list[str]:
    methods = (f"{mark}{method.name}()" for method in members.methods.values())
    return [*(mark + prop.name for prop in members.properties.values()), *methods]


def _short(net_type: NetType) -> str:
    name = net_type.name.removeprefix(_namespace(net_type) + ".")
    return name.replace("`1", "[T]").replace("`2", "[K,V]").replace("`", "\\`")


def _namespace(net_type: NetType) -> str:
    return net_type.name.rpartition(".")[0]


def _type_row(net_type: NetType) -> tuple[str, ...]:
    base = net_type.base
    has_base = base is not None and base.name not in ("System.Object", "System.ValueType")
    parent = f" : {(base.definition or base).short_name.partition('`')[0]}" if base and has_base else ""
    members = [*_members(net_type.own), *_members(net_type.own_static, "::")]
    members += ["::new()"] * bool(net_type.constructors.functions)
    return f"**{_short(net_type)}**{parent}", _words(members), _words(net_type.lacking.values())


def _kind(net_type: NetType) -> str:
    if isinstance(net_type, EnumType):
        return "Enums"
    if net_type.is_interface:
        return "Interfaces"
    return "Exceptions" if net_type.is_a(EXCEPTION) and not net_type.own.properties else ""


def types_page() -> Iterator[str]:
    yield "# .NET types\n"
    yield "A type also has the members of its base, which follows the colon. `::` marks a static member. A refused"
    yield f"member, or a method or type that is not listed, is an error that names it. {_GENERATED}\n"
    for namespace, group in groupby(sorted(built_in_types(), key=_namespace), _namespace):
        types = list(group)
        yield f"## {namespace}\n"
        if rows := [_type_row(net_type) for net_type in types if not _kind(net_type)]:
            yield from _table(("Type", "Members", "Refused"), *rows)
        for kind in ("Enums", "Interfaces", "Exceptions"):
            if names := [_short(net_type) for net_type in types if _kind(net_type) == kind]:
                yield f"{kind}: {', '.join(names)}.\n"


def pages() -> dict[str, str]:
    made = {"commands.md": commands_page(), "types.md": types_page()}
    return {name: "\n".join(lines).rstrip() + "\n" for name, lines in made.items()}


if __name__ == "__main__":
    FOLDER.mkdir(parents=True, exist_ok=True)
    for file_name, text in pages().items():
        (FOLDER / file_name).write_text(text, encoding="utf-8", newline="\n")
