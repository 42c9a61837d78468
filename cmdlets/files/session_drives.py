"""The drives Env:, Variable:, Function: and Alias:."""

from __future__ import annotations

import os
from collections.abc import Iterable
from typing import Any

from interpreter.commands.pipeline import invoke
from interpreter.scriptblock import SCRIPT_BLOCK, ScriptBlock
from interpreter.variables import holder_and_key, visible_variables

from interpreter.commands import lookup
from interpreter.commands.call import Call
from interpreter.conversion import to_str
from interpreter.dotnet.io.locations import session_drive
from interpreter.dotnet.names import require_type
from interpreter.errors import PSError, unsupported
from interpreter.file_access import path_not_found
from interpreter.members import call_static, construct, get_member
from interpreter.operators.comparison import text_key
from interpreter.path_patterns import name_matcher, unescape
from interpreter.paths import split_drive
from interpreter.patterns.wildcard import escape
from interpreter.values.objects import PSObject


class Entry:
    """One name on such a drive. It need not exist."""

    drive: str
    content_property: str

    def __init__(self, call: Call, name: str, item: Any = None) -> None:
        self.call = call
        self.name = name
        self.item = item
        """What Get-Item gives, or None."""

    @classmethod
    def listing(cls, call: Call) -> Iterable[Any]:
        raise NotImplementedError

    @classmethod
    def find(cls, call: Call, name: str) -> Entry:
        key = name.lower()
        return cls(call, name, next((item for item in cls.listing(call) if _name(item).lower() == key), None))

    def content(self) -> Any:
        return get_member(self.item, self.content_property)

    def set(self, value: Any, force: bool) -> None:
        raise NotImplementedError

    def remove(self, force: bool) -> None:
        raise NotImplementedError

    def current(self) -> Any:
        """The item after a change."""
        return self.find(self.call, self.name).item

    def refusal(self, command: str) -> PSError:
        return unsupported(f"{command} on the drive {self.drive.capitalize()}:")


def _name(item: Any) -> str:
    return str(get_member(item, "Name"))


class EnvironmentEntry(Entry):
    drive, content_property = "env", "Value"

    @classmethod
    def listing(cls, call: Call) -> Iterable[Any]:
        pair_type, drive = require_type("System.Collections.DictionaryEntry"), session_drive("env")
        shared = [("PSDrive", drive), ("PSProvider", drive.provider), ("PSIsContainer", False)]
        for name, value in call.session.job.environment.variables().items():
            pair = construct(pair_type, [name, value])
            pair.extended = PSObject.of([("PSPath", f"{drive.provider.to_string()}::{name}"), *shared])
            yield pair

    def set(self, value: Any, force: bool) -> None:
        self.call.session.job.environment.set(self.name, None if value is None else to_str(value))

    def remove(self, force: bool) -> None:
        self.set(None, force)


class VariableEntry(Entry):
    drive, content_property = "variable", "Value"

    @classmethod
    def listing(cls, call: Call) -> Iterable[Any]:
        return visible_variables(call.session, call.scope)

    def set(self, value: Any, force: bool) -> None:
        self._run("Set-Variable", force, Value=value)

    def remove(self, force: bool) -> None:
        if self.call.scope.has(self.name.lower()) or ":" in self.name:
            self._run("Remove-Variable", force)
        elif holder := self.call.scope.holder(self.name.lower()):
            self._run("Remove-Variable", force, Scope=list(self.call.scope.chain()).index(holder))

    def _run(self, command: str, force: bool, **arguments: Any) -> None:
        invoke(self.call, command, {"Name": escape(self.name), "Force": force, **arguments})

    @classmethod
    def find(cls, call: Call, name: str) -> Entry:
        if ":" not in name:
            return super().find(call, name)
        holder, key = holder_and_key(call.scope, name)
        scoped = (
            invoke(call, "Get-Variable", {"Name": escape(key), "Scope": name.partition(":")[0]})
            if holder.has(key)
            else []
        )
        return cls(call, name, scoped[0] if scoped else None)


class FunctionEntry(Entry):
    drive, content_property = "function", "ScriptBlock"

    @classmethod
    def listing(cls, call: Call) -> Iterable[Any]:
        return lookup.visible_functions(call.scope)

    def set(self, value: Any, force: bool) -> None:
        if value is None:
            return self.remove(force)
        block = value if isinstance(value, ScriptBlock) else call_static(SCRIPT_BLOCK, "Create", [to_str(value)])
        lookup.define_function(self.call.scope, self.name, block)
        return None

    def remove(self, force: bool) -> None:
        lookup.remove_function(self.call.scope, self.name)


class AliasEntry(Entry):
    drive, content_property = "alias", "Definition"

    @classmethod
    def listing(cls, call: Call) -> Iterable[Any]:
        return lookup.visible_aliases(call.session, call.scope)

    def set(self, value: Any, force: bool) -> None:
        if value is None:
            self.remove(force)
        else:
            invoke(self.call, "Set-Alias", {"Name": self.name, "Value": to_str(value), "Force": force})

    def remove(self, force: bool) -> None:
        lookup.remove_alias(self.call.session, self.call.scope, self.name)


_KINDS = {kind.drive: kind for kind in (EnvironmentEntry, VariableEntry, FunctionEntry, AliasEntry)}


def entries(call: Call, text: str, is_pattern: bool, must_exist: bool) -> list[Entry]:
    """What a path names. The drive's root stands for all that it holds."""
    drive, rest = split_drive(text)
    kind, name = _KINDS[drive], rest.lstrip("\\/")
    if is_pattern or not name:
        matches = name_matcher(name or "*")
        found = (kind(call, _name(item), item) for item in kind.listing(call))
        return sorted((entry for entry in found if matches(entry.name)), key=lambda entry: text_key(entry.name))
    entry = kind.find(call, unescape(name))
    if must_exist and entry.item is None:
        raise path_not_found(f"{drive.capitalize()}:{os.sep}{name}")
    return [entry]
