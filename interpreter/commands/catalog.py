"""The built-in commands that the interpreter is handed, imported as scripts first call them."""

from __future__ import annotations

from collections.abc import Iterable
from importlib import import_module
from typing import ClassVar

from interpreter.commands.declaring import DECLARED
from interpreter.commands.model import Alias, Command


class Catalog:
    _all_modules: ClassVar[set[str]] = set()

    def __init__(self, packages: Iterable[str]) -> None:
        """Each package lists `COMMANDS` by the module that declares them, and `ALIASES`."""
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
