"""Modules, and closures, which are modules with no name."""

from __future__ import annotations

from interpreter.scope import Realm, Scope
from interpreter.values.base import Value


class Module(Value, tag="module"):
    saved = ("name", "scope")
    is_shared = True

    def __init__(self, name: str, globals: Scope) -> None:
        self.name = name
        self.scope = Scope(globals)
        self.scope.realm = Realm(self.scope, globals, self)
        self.scope.own_definitions()


def closure_of(scope: Scope) -> Module:
    """A module that holds a copy of the scope's own variables."""
    closure = Module("", scope.realm.globals)
    closure.scope.update(scope)
    return closure
