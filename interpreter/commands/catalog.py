"""The built-in commands and plug-ins that the interpreter is handed, imported as scripts first call them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from importlib import import_module
from typing import ClassVar

from interpreter.commands.declaring import DECLARED
from interpreter.commands.model import Alias, Command
from interpreter.lazy import lazy


class Catalog:
    _all_modules: ClassVar[set[str]] = set()

    def __init__(self, packages: Iterable[str], find_plug_ins: Callable[[], Mapping[str, Command]] = dict) -> None:
        """Each package lists `COMMANDS` by the module that declares them, and `ALIASES`."""
        self._find_plug_ins = find_plug_ins
        self.overrides: Mapping[str, Command] = {}
        """A rehearsal's mocks, which come before all else of their names."""
        self.names: dict[str, str] = {}
        self.aliases: dict[str, Alias] = {}
        self._modules: dict[str, str] = {}
        for package in map(import_module, packages):
            for module, names in package.COMMANDS.items():
                for name in names:
                    self.names[name.lower()] = name
                    self._modules[name.lower()] = f"{package.__name__}.{module}"
            self.aliases.update({alias.lower(): Alias(alias, name) for alias, name in package.ALIASES.items()})
        self._all_modules.update(self._modules.values())

    @classmethod
    def load_all(cls) -> None:
        """Import every cmdlet, and with them the classes of the objects that they write."""
        for module in cls._all_modules:
            import_module(module)

    def __contains__(self, key: str) -> bool:
        return key in self.names or key in self.aliases

    def find(self, key: str) -> Command | None:
        if key not in self._modules:
            return None
        import_module(self._modules[key])
        return DECLARED[key]

    def stand_in(self, name: str, found: Command | None) -> Command | None:
        """What to run for a command that is neither built in nor defined. A rehearsal has other answers."""
        return found

    @lazy
    def plug_ins(self) -> Mapping[str, Command]:
        """By lower-case name. Finding them takes a look at every installed package, so ask last."""
        return {key: command for key, command in self._find_plug_ins().items() if key not in self and "-" in key}

    def find_plug_in(self, key: str) -> Command | None:
        """Their names have a dash, which spares most programs the search."""
        return self.plug_ins.get(key) if "-" in key and "/" not in key and "\\" not in key else None
