"""The drives Env:, Variable:, Function: and Alias:."""

from __future__ import annotations

import os
from abc import abstractmethod
from collections.abc import Iterable, Iterator
from typing import Any

from interpreter.commands import lookup
from interpreter.commands.call import Call
from interpreter.commands.model import Alias
from interpreter.conversion import to_str
from interpreter.dotnet.collections.pairs import ENTRY, Pair
from interpreter.dotnet.io.locations import session_drive
from interpreter.dotnet.session.commands import command_info
from interpreter.errors import PSError, unsupported
from interpreter.file_access import path_not_found
from interpreter.operators.comparison import text_key
from interpreter.path_patterns import name_matcher, unescape
from interpreter.paths import split_drive
from interpreter.scope import not_writable
from interpreter.values.objects import PSObject
from interpreter.variables import VariableInfo, holder_and_key, visible_variable, visible_variables, write_drive


class Entry:
    """One name on such a drive. It need not exist."""

    drive: str

    def __init__(self, call: Call, name: str, item: Any = None) -> None:
        self.call = call
        self.name = name
        self.item = item
        """What Get-Item gives, or None."""

    @classmethod
    @abstractmethod
    def listing(cls, call: Call) -> Iterable[Any]: ...

    @classmethod
    @abstractmethod
    def find(cls, call: Call, name: str) -> Entry: ...

    @abstractmethod
    def content(self) -> Any: ...

    @abstractmethod
    def set(self, value: Any, force: bool) -> None: ...

    @abstractmethod
    def remove(self, force: bool) -> None: ...

    def current(self) -> Any:
        """The item after a change."""
        return self.find(self.call, self.name).item

    def refusal(self, command: str) -> PSError:
        return unsupported(f"{command} on the drive {self.drive.capitalize()}:")


def _name(item: Any) -> str:
    return str(item.key if isinstance(item, Pair) else item.name)


class EnvironmentEntry(Entry):
    drive = "env"

    @classmethod
    def listing(cls, call: Call) -> Iterable[Any]:
        return cls._items(call.session.job.environment.listed().items())

    @classmethod
    def find(cls, call: Call, name: str) -> Entry:
        return cls(call, name, next(cls._items(filter(None, [call.session.job.environment.find(name)])), None))

    @staticmethod
    def _items(pairs: Iterable[tuple[str, str]]) -> Iterator[Pair]:
        drive = session_drive("env")
        shared = [("PSDrive", drive), ("PSProvider", drive.provider), ("PSIsContainer", False)]
        for name, value in pairs:
            pair = Pair(ENTRY, name, value)
            pair.extended = PSObject.of([("PSPath", f"{drive.provider.to_string()}::{name}"), *shared])
            yield pair

    def set(self, value: Any, force: bool) -> None:
        write_drive(self.call.session, self.call.scope, self.drive, self.name, value)

    def content(self) -> Any:
        return self.item.value

    def remove(self, force: bool) -> None:
        self.set(None, force)


class VariableEntry(Entry):
    drive = "variable"

    @classmethod
    def listing(cls, call: Call) -> Iterable[Any]:
        return visible_variables(call.session, call.scope)

    @classmethod
    def find(cls, call: Call, name: str) -> Entry:
        holder, key = holder_and_key(call.scope, name)
        if key == name.lower():
            return cls(call, name, visible_variable(call.session, call.scope, key))
        return cls(call, name, VariableInfo(holder, name[-len(key) :]) if holder.has(key) else None)

    def content(self) -> Any:
        return self.item.value

    def set(self, value: Any, force: bool) -> None:
        holder, key = holder_and_key(self.call.scope, self.name)
        if force and "ReadOnly" in VariableInfo(holder, key).options:
            holder[key] = value
        else:
            holder.assign(key, value)

    def remove(self, force: bool) -> None:
        variable = self.item
        is_automatic = not variable.scope.has(variable.key)
        if is_automatic or "Constant" in variable.options or ("ReadOnly" in variable.options and not force):
            raise not_writable(self.name)
        variable.scope.remove(variable.key)


class FunctionEntry(Entry):
    drive = "function"

    @classmethod
    def listing(cls, call: Call) -> Iterable[Any]:
        return map(command_info, lookup.visible_functions(call.scope))

    @classmethod
    def find(cls, call: Call, name: str) -> Entry:
        function = lookup.find_function(call.scope, name.lower())
        return cls(call, name, function and command_info(function))

    def content(self) -> Any:
        return self.item.item.block

    def set(self, value: Any, force: bool) -> None:
        if value is None:
            self.remove(force)
        else:
            write_drive(self.call.session, self.call.scope, self.drive, self.name, value)

    def remove(self, force: bool) -> None:
        lookup.remove_function(self.call.scope, self.name)


class AliasEntry(Entry):
    drive = "alias"

    @classmethod
    def listing(cls, call: Call) -> Iterable[Any]:
        return map(command_info, lookup.visible_aliases(call.session, call.scope))

    @classmethod
    def find(cls, call: Call, name: str) -> Entry:
        alias = lookup.find_alias(call.session, call.scope, name.lower())
        return cls(call, name, alias and command_info(alias))

    def content(self) -> Any:
        return self.item.item.target

    def set(self, value: Any, force: bool) -> None:
        if value is None:
            self.remove(force)
        else:
            self.call.scope.own_definitions().set_alias(self.name, Alias(self.name, to_str(value)))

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
