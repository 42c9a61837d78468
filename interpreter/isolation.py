"""The wall between a workflow's body and plain code. What crosses is copied, and what is set beyond ends there."""

from __future__ import annotations

from collections.abc import Callable
from sys import getrefcount
from typing import TYPE_CHECKING, Any

from interpreter.errors import runtime_error
from interpreter.flow import Exit, Jump
from interpreter.scope import NO_RULES, STRICT_MODE, Scope
from interpreter.session import Session
from interpreter.snapshot.copying import AS_THEY_ARE, Copier
from interpreter.streams import PREFERENCE_KEYS
from interpreter.values.base import MISSING

if TYPE_CHECKING:
    from interpreter.commands.call import Call

PROGRESS_COLLECTION = "<progress>"
"""What -PSProgress names, among the preferences."""
INHERITED = (
    *PREFERENCE_KEYS,
    PROGRESS_COLLECTION,
    "progresspreference",
    "whatifpreference",
    "confirmpreference",
    STRICT_MODE,
)
"""The variables that an activity or a child workflow gets from its caller."""
_INHERITED = set(INHERITED)

_COPIER = "<copier>"


def inherit_preferences(scope: Scope, caller: Scope) -> None:
    outer: Scope | None = caller
    while outer is not None:
        if not outer.keys().isdisjoint(_INHERITED):  # A view goes through the shorter of the two.
            for key in outer.keys() & _INHERITED:
                scope.setdefault(key, outer[key])
        outer = outer.parent


def block_scope(body: Scope) -> Scope:
    """For a script block that the body runs: it reads the workflow's variables, and assigns only its own."""
    scope = _blank_root(body)
    scope.parent = body
    return scope


def _blank_root(body: Scope) -> Scope:
    """A global scope for plain code. The last one serves again if nothing refers to it, since no script can tell."""
    scope = body.realm.spare
    if scope is not None and getrefcount(scope) == _UNUSED and scope.realm.outside is body and scope.entry is None:
        own, outer = scope.definitions, body.definitions
        if own.parent is outer and own.rules is outer.rules and not (own.functions or own.aliases):
            scope.clear()
            scope.parent, scope.rules, scope.empty = None, NO_RULES, None
            return scope
    scope = body.realm.spare = Scope.root(body.definitions, None, body)
    return scope


def _count_unused() -> int:
    """What `_blank_root` sees of a scope that nothing else refers to."""
    realm = Scope.root().realm
    scope = realm.spare = Scope.root()
    return getrefcount(scope)


_UNUSED = _count_unused()


def isolate(call: Call, using: tuple[str, ...]) -> None:
    """Give the call copies of its arguments, and a global scope of its own."""
    body = call.scope
    scope = call.scope = _blank_root(body)
    inherit_preferences(scope, body)
    if call.arguments is not None:
        call.arguments = copier_of(scope).copy(call.arguments)
    for key, value in call.bound.items():
        if type(value) not in AS_THEY_ARE:
            call.bound[key] = copier_of(scope).copy(value)
    for key in using:
        read_using(scope, key)
    if call.preferences:
        scope.update(call.preferences)


def copier_of(root: Scope) -> Copier:
    """There is one for each activity, so that two names for one object stay one object."""
    if _COPIER not in root:
        root[_COPIER] = Copier()
    return root[_COPIER]  # type: ignore[no-any-return]


def read_using(scope: Scope, key: str) -> Any:
    """`$using:name`. It is copied once for each activity."""
    root = scope.realm.globals
    outside = root.realm.outside
    if outside is None:
        message = (
            f"${key} has no meaning here. A Using variable can be used only in an InlineScript, "
            "or in a block given to Invoke-Command or Start-Job."
        )
        raise runtime_error(message, "UsingWithoutInvokeCommand")
    value = outside.find(key.removeprefix("using:"))
    if value is MISSING:
        value = None
    elif root.parent is None and type(value) not in AS_THEY_ARE:  # A block reads the body's own.
        value = copier_of(root).copy(value)
    root[key] = value
    return value


def run_isolated(session: Session, catching: bool, step: Callable[..., object], *arguments: Any) -> None:
    """A step of an activity's plain code. With `catching`, an error that would end one statement ends the activity."""
    location, outer = session.location, session.catching
    session.catching = catching
    try:
        step(*arguments)
    except (Exit, Jump):
        pass
    finally:
        session.location, session.catching = location, outer
