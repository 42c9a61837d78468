"""Script blocks, and the ways in which .NET methods and cmdlets run them."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from interpreter import ambient
from interpreter.dotnet.types import define_type
from interpreter.errors import AUTOMATION
from interpreter.handling import statement_failed
from interpreter.isolation import block_scope
from interpreter.lazy import Deferred
from interpreter.scope import Realm, Scope
from interpreter.values.arrays import Array, value_of
from interpreter.values.base import MISSING, NOTHING, Out, Tracked, elements

if TYPE_CHECKING:
    from interpreter.commands import functions
    from interpreter.modules import Module
    from interpreter.program import BlockCode
    from interpreter.session import Session
else:
    functions = Deferred("interpreter.commands.functions")


class ScriptBlock(Tracked):
    saved = ("code", "module")
    is_shared = True

    def __init__(self, code: BlockCode, module: Module | None = None) -> None:
        self.code = code
        self.module = module
        """The module or closure whose variables it sees; None for the script's own."""

    @property
    def text(self) -> str:
        return self.code.text

    def to_string(self) -> str:
        return self.code.text

    def home(self, caller: Scope) -> Scope:
        """The scope in which this runs dot-sourced when `caller` runs it: the latest one of its own module."""
        scope: Scope | None = caller
        while scope is not None and scope.realm.module is not self.module:
            scope = scope.realm.outside if scope.realm.module else None
        if scope is None:
            return self.module.scope if self.module else caller.realm.globals
        return block_scope(scope) if scope.realm.is_body else scope

    def new_scope(self, caller: Scope) -> Scope:
        realm = caller.realm
        scope = Scope(caller if realm.module is self.module and not realm.is_body else self.home(caller))
        scope.made_for = self.code
        if realm.module is not self.module and self.module is not None:
            scope.realm = Realm(self.module.scope, scope.realm.globals, self.module, outside=caller)
        return scope

    def invoke(
        self, *arguments: Any, this: Any = MISSING, item: Any = MISSING, variables: dict[str, Any] | None = None
    ) -> list[Any]:
        """Run in a child of the current scope, as a .NET method would, and return the output."""
        session = ambient.session()
        scope = self.new_scope(session.scope)
        if this is not MISSING:
            scope["this"] = this
        if item is not MISSING:
            scope["_"] = item
        if variables:
            scope.update({name.lower(): value for name, value in variables.items()})
        output: list[Any] = []
        functions.run_block(self, session, scope, output.append, arguments)
        return output

    def evaluate(
        self, *arguments: Any, this: Any = MISSING, item: Any = MISSING, variables: dict[str, Any] | None = None
    ) -> Any:
        return value_of(self.invoke(*arguments, this=this, item=item, variables=variables))

    def dot(self, session: Session, scope: Scope, out: Out) -> None:
        functions.run_block(self, session, self.home(scope), out, ())

    def each(self, session: Session, scope: Scope, out: Out | None = None) -> Callable[..., None]:
        """A function that runs this dot-sourced, with its first argument as `$_`. A second takes the place of `out`."""
        code, home = self.code, self.home(scope)
        body = code.end
        if body is None or code.declare or code.begin or code.process or code.uses:

            def body(session: Session, scope: Scope, out: Out) -> None:
                functions.run_block(self, session, scope, out, (), piped=[scope["_"]])

        assert body is not None
        cancel = session.cancel

        def run(item: Any, out: Any = out) -> None:
            if cancel.abort:
                cancel.check()
            outer_item, outer_scope = home.get("_", MISSING), session.scope
            home["_"], session.scope = item, home
            try:
                body(session, home, out)
            finally:
                session.scope = outer_scope
                if outer_item is MISSING:
                    home.pop("_", None)
                else:
                    home["_"] = outer_item

        return run

    def function(self, session: Session, scope: Scope, child: bool = False, blank: Any = None) -> Callable[[Any], Any]:
        """Like `each`, returning the output as one value, or else `blank`. With `child`, each run has its own scope."""
        expression = self.code.value
        if expression is None:
            return self._collecting(session, scope, child, blank)
        # An expression assigns nothing but $Matches, so only that needs the caller's own scope.
        home = self.new_scope(scope) if child else self.home(scope)
        cancel = session.cancel

        def evaluate(item: Any) -> Any:
            if cancel.abort:
                cancel.check()
            outer_item, outer_scope = home.get("_", MISSING), session.scope
            home["_"], session.scope = item, home
            try:
                value = expression(session, home)
            except Exception as error:
                statement_failed(session, home, error)
                return None
            finally:
                session.scope = outer_scope
                if outer_item is MISSING:
                    home.pop("_", None)
                else:
                    home["_"] = outer_item
            kind = type(value)
            if kind is bool or kind is str or kind is int or kind is float:
                return value
            if (items := elements(value)) is None:
                return blank if value is NOTHING else value
            output = Array(items)
            return value_of(output) if output else blank

        return evaluate

    def _collecting(self, session: Session, scope: Scope, child: bool, blank: Any) -> Callable[[Any], Any]:
        dotted = self.each(session, scope)

        def collect(item: Any) -> Any:
            output: list[Any] = []
            (self.each(session, self.new_scope(scope)) if child else dotted)(item, output.append)
            return value_of(output) if output else blank

        return collect


SCRIPT_BLOCK = define_type(f"{AUTOMATION}.ScriptBlock", ScriptBlock)
