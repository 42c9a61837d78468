"""Roles, users and their passes."""

from __future__ import annotations

from enum import StrEnum
from typing import NamedTuple


class Role(StrEnum):
    """Each may do all that those before it may."""

    READER = "reader"
    """Sees everything but secrets, jobs' parameters, users and the audit trail."""
    OPERATOR = "operator"
    """Starts published runbooks, and suspends, resumes and stops jobs."""
    ADMIN = "admin"
    """Changes runbooks, assets, schedules, settings and users, and so can run any code."""

    def covers(self, needed: Role) -> bool:
        order = list(Role)
        return order.index(self) >= order.index(needed)


class User(NamedTuple):
    name: str
    role: Role
    password_hash: str | None
    """None for one who signs in only by a link or a token."""
    created_at: float

    @classmethod
    def from_row(cls, row: tuple[str, str, str | None, float]) -> User:
        name, role, password_hash, created_at = row
        return cls(name, Role(role), password_hash, created_at)


class PassKind(StrEnum):
    SESSION = "session"
    """A browser's cookie."""
    LINK = "link"
    """Is exchanged for a session, once."""
    TOKEN = "token"
    """A program's, for the web service."""


class Token(NamedTuple):
    """What may be shown of one."""

    id: str
    label: str
    created_at: float
    expires_at: float
    user: str
