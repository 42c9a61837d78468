"""Variables reached by a name that is only known at run time, or through a drive."""

from __future__ import annotations

from typing import Any

from interpreter.automatic import COMPUTED, CONSTANTS
from interpreter.commands.model import Alias
from interpreter.conversion import convert, to_str
from interpreter.conversion.text import dates_in_culture, spaced
from interpreter.dotnet.types import define_type
from interpreter.errors import AUTOMATION, net_error, unsupported
from interpreter.scope import Scope
from interpreter.scriptblock import SCRIPT_BLOCK
from interpreter.session import Session
from interpreter.values.arrays import Array
from interpreter.values.base import MISSING, Tracked


class VariableInfo(Tracked):
    """A live view of one variable."""

    saved = ("scope", "name")

    def __init__(self, scope: Scope, name: str) -> None:
        self.scope = scope
        self.name = name

    @property
    def key(self) -> str:
        return self.name.lower()

    @property
    def value(self) -> Any:
        value = self.scope.find(self.key)
        return None if value is MISSING else value

    @property
    def options(self) -> frozenset[str]:
        rule = self.scope.rules.get(self.key)
        return rule.options if rule else frozenset()

    def to_string(self) -> str:
        return self.net_type.name


VARIABLE = define_type(f"{AUTOMATION}.PSVariable", VariableInfo)


def is_hidden(key: str) -> bool:
    return key.startswith(("<", "using:"))


def own_variables(session: Session, scope: Scope) -> dict[str, VariableInfo]:
    keys = [key for key in (*scope, *(scope.empty or ())) if not is_hidden(key)]
    return {key: VariableInfo(scope, session.job.spellings.get(key, key)) for key in keys}


def visible_variables(session: Session, scope: Scope) -> list[VariableInfo]:
    """Those that a plain `$name` reaches, sorted by name."""
    found = {name.lower(): VariableInfo(scope.realm.globals, name) for name in (*CONSTANTS, *COMPUTED) if name != "_"}
    for outer in reversed(list(scope.chain())):
        found |= {key: info for key, info in own_variables(session, outer).items() if scope.holder(key) is outer}
    return [found[key] for key in sorted(found)]


def visible_variable(session: Session, scope: Scope, key: str) -> VariableInfo | None:
    """One of `visible_variables`."""
    if not is_hidden(key) and (holder := scope.holder(key)) is not None:
        return VariableInfo(holder, session.job.spellings.get(key, key))
    name = next((name for name in (*CONSTANTS, *COMPUTED) if name.lower() == key and name != "_"), None)
    return VariableInfo(scope.realm.globals, name) if name else None


def scope_named(scope: Scope, name: str) -> Scope:
    """What `-Scope name` means: Global, Script, Local, or a number of scopes up."""
    key = name.lower()
    if key == "global":
        return scope.realm.globals
    if key in ("script", "workflow"):
        return scope.realm.script
    if key in ("", "local", "private"):
        return scope
    chain = list(scope.chain())
    if key.isdecimal() and int(key) < len(chain):
        return chain[int(key)]
    message = f"The scope '{name}' is not Global, Script, Local, or a number below {len(chain)}."
    raise net_error(
        f"{AUTOMATION}.PSArgumentOutOfRangeException", message, "ArgumentOutOfRange", category="InvalidArgument"
    )


def holder_and_key(scope: Scope, name: str) -> tuple[Scope, str]:
    """Where a name such as `script:Total` is assigned."""
    qualifier, colon, rest = name.lower().partition(":")
    if colon and qualifier in ("global", "script", "local", "private", "workflow"):
        return scope_named(scope, qualifier), rest
    return scope, name.lower()


def read_drive(session: Session, scope: Scope, drive: str, name: str) -> Any:
    """`$function:name`, `$alias:name`, `${C:\\file}`"""
    from interpreter.commands.lookup import find_alias, find_function

    if drive == "function":
        return getattr(find_function(scope, name.lower()), "block", None)
    if drive == "alias":
        return getattr(find_alias(session, scope, name.lower()), "target", None)
    raise unsupported(f"variables on the drive '{drive}:'", "Use Get-Content, or write ${name}: before a colon.")


def set_environment_variable(session: Session, name: str, text: str | None) -> None:
    session.job.environment.set(name, None if text == "" and session.dialect.empty_variable_is_unset else text)


def write_drive(session: Session, scope: Scope, drive: str, name: str, value: Any) -> None:
    from interpreter.commands.lookup import define_function

    if drive == "env":
        if isinstance(value, Array) and len(value) == 1:
            value = value[0]
        set_environment_variable(session, name, None if value is None else spaced(dates_in_culture(value)))
    elif drive == "function":
        from interpreter.evaluation import create_block

        define_function(scope, name, create_block(value) if isinstance(value, str) else convert(value, SCRIPT_BLOCK))
    elif drive == "alias":
        scope.own_definitions().set_alias(name, Alias(name, to_str(value)))
    else:
        raise unsupported(f"assigning to the drive '{drive}:'", "Use Set-Content.")
