"""The wall between a workflow's body and plain code. What crosses is copied, and what is set beyond ends there."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from interpreter.errors import runtime_error
from interpreter.flow import Exit, Jump
from interpreter.scope import STRICT_MODE, Realm, Scope
from interpreter.session import Session
from interpreter.snapshot.copying import Copier
from interpreter.streams import PREFERENCE_KEYS
from interpreter.values.base import MISSING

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

_COPIER = "<copier>"


def inherit_preferences(scope: Scope, caller: Scope) -> None:
    for outer in caller.chain():
        for key in outer.keys() & INHERITED:
            scope.setdefault(key, outer[key])


def block_scope(body: Scope) -> Scope:
    """For a script block that the body runs: it reads the workflow's variables, and assigns only its own."""
    scope = Scope.root(body.definitions, parent=body)
    scope.realm = Realm(scope, scope, outside=body)
    return scope


def activity_scope(caller: Scope, using: tuple[str, ...], copier: Copier) -> Scope:
    """A fresh global scope for an InlineScript, a function or a background job."""
    scope = Scope.root(caller.definitions)
    scope.realm = Realm(scope, scope, outside=caller)
    inherit_preferences(scope, caller)
    scope[_COPIER] = copier
    for key in using:
        read_using(scope, key)
    return scope


def read_using(scope: Scope, key: str) -> Any:
    """`$using:name`. It is copied once for each activity, and two names for one object stay one object."""
    root = scope.realm.globals
    outside = root.realm.outside
    if outside is None:
        message = (
            f"${key} has no meaning here. A Using variable can be used only in an InlineScript, "
            "or in a block given to Invoke-Command or Start-Job."
        )
        raise runtime_error(message, "UsingWithoutInvokeCommand")
    value = outside.find(key.removeprefix("using:"))
    copier: Copier | None = root.get(_COPIER)
    value = None if value is MISSING else copier.copy(value) if copier else value
    root[key] = value
    return value


@contextmanager
def isolated(session: Session, *, catching: bool) -> Iterator[None]:
    """Around an activity's plain code. With `catching`, an error that would end one statement ends the activity."""
    outer = session.location, session.catching
    session.catching = catching
    try:
        yield
    except (Exit, Jump):
        pass
    finally:
        session.location, session.catching = outer
