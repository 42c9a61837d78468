"""The wall between a workflow's body and plain code. What crosses is copied, and what is set beyond ends there."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from interpreter.errors import runtime_error
from interpreter.flow import Exit, Jump
from interpreter.scope import STRICT_MODE, Scope
from interpreter.session import Session
from interpreter.snapshot.copying import Copier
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
_NEVER_COPIED = frozenset({str, int, float, bool, type(None)})


def inherit_preferences(scope: Scope, caller: Scope) -> None:
    outer: Scope | None = caller
    while outer is not None:
        for key in outer.keys() & _INHERITED:
            scope.setdefault(key, outer[key])
        outer = outer.parent


def block_scope(body: Scope) -> Scope:
    """For a script block that the body runs: it reads the workflow's variables, and assigns only its own."""
    return Scope.root(body.definitions, body, body)


def activity_scope(caller: Scope, using: tuple[str, ...], copier: Copier) -> Scope:
    """A fresh global scope for an InlineScript, a function or a background job."""
    scope = Scope.root(caller.definitions, None, caller)
    inherit_preferences(scope, caller)
    scope[_COPIER] = copier
    for key in using:
        read_using(scope, key)
    return scope


def isolate(call: Call, using: tuple[str, ...]) -> None:
    """Give the call copies of its arguments, and a global scope of its own."""
    copier = call.copies_input = Copier()
    if call.arguments is not None or not _NEVER_COPIED.issuperset(map(type, call.bound.values())):
        call.bound, call.arguments = copier.copy([call.bound, call.arguments])
    call.scope = activity_scope(call.scope, using, copier)
    if call.preferences:
        call.scope.update(call.preferences)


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


class isolated:
    """Around an activity's plain code. With `catching`, an error that would end one statement ends the activity."""

    __slots__ = ("catching", "outer", "session")

    def __init__(self, session: Session, *, catching: bool) -> None:
        self.session = session
        self.catching = catching

    def __enter__(self) -> None:
        session = self.session
        self.outer = session.location, session.catching
        session.catching = self.catching

    def __exit__(self, kind: object, leaving: BaseException | None, trace: object) -> bool:
        self.session.location, self.session.catching = self.outer
        return leaving is not None and isinstance(leaving, Exit | Jump)
