"""The check that an attempt still owns its job."""

from __future__ import annotations

from runtime.database import Database
from runtime.errors import NotOwner
from runtime.model import Actor, Token
from runtime.states import State

LOST = "This process's lease on the job lapsed, and the job was taken from it. It has done no more."


def owned_state(database: Database, token: Token, *, hold: bool) -> State:
    """The state of the token's job. With `hold`, it cannot change hands before the transaction ends."""
    number, attempt = token
    rows = database.rows("hold_owned_state" if hold else "get_owned_state", number=number, attempt=attempt)
    if not rows:
        raise NotOwner(LOST)
    return State(rows[0][0])


def check_actor(database: Database, actor: Actor) -> None:
    """Call it first in a transaction that a runbook may have asked for."""
    if actor.token is not None:
        owned_state(database, actor.token, hold=True)
