"""The session that this thread is running, for code too deep to be handed one (`$OFS`, the dialect, the gate)."""

from __future__ import annotations

from contextvars import ContextVar
from typing import TYPE_CHECKING

from interpreter.dialect import CORE, Dialect

if TYPE_CHECKING:
    from interpreter.session import Session

SESSION: ContextVar[Session] = ContextVar("session")

session = SESSION.get
"""For code that runs only under a script."""


def current() -> Session | None:
    """For code that also runs with no script, such as conversions."""
    return SESSION.get(None)


def dialect() -> Dialect:
    running = SESSION.get(None)
    return running.dialect if running else CORE
