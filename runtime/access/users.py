"""The accounts."""

from __future__ import annotations

import re

from runtime.access.hashing import hash_password
from runtime.access.model import PassKind, Role, User
from runtime.database import Database
from runtime.errors import NotFound, Refused

FIRST_USER = "admin"
ACTIVITY = "users"
"""Changes to accounts, and the issuing of their passes, take turns."""
_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9._@$-]{0,127}")


class Users:
    def __init__(self, database: Database) -> None:
        self._database = database

    def all(self) -> list[User]:
        return [User.from_row(row) for row in self._database.rows("list_users")]

    def get(self, name: str) -> User | None:
        rows = self._database.rows("get_user", folded_name=name.lower()) if _NAME.fullmatch(name) else []
        return User.from_row(rows[0]) if rows else None

    def find(self, name: str) -> User:
        if user := self.get(name):
            return user
        raise NotFound(f"There is no user named '{name}'. 'sma user list' lists them.")

    def add(self, name: str, role: Role, password: str | None = None) -> User:
        if not _NAME.fullmatch(name):
            raise Refused(
                "A user's name is up to 128 letters, digits and . _ @ $ -, and starts with a letter or a digit. "
                "Leave out any domain: DOMAIN\\name signs in as name."
            )
        password_hash = None if password is None else hash_password(password)
        with self._database:
            self._database.exclude(ACTIVITY)
            if self.get(name):
                raise Refused(f"There is already a user named '{name}'.")
            fields = {"folded_name": name.lower(), "name": name, "role": role.value, "password_hash": password_hash}
            self._database.write("add_user", fields)
            return self.find(name)

    def first_admin(self) -> User | None:
        """Who needs a sign-in link, while no admin has a password. An installation with no users is given one."""
        with self._database:
            self._database.exclude(ACTIVITY)
            admins = [user for user in self.all() or [self.add(FIRST_USER, Role.ADMIN)] if user.role is Role.ADMIN]
        if any(admin.password_hash for admin in admins):
            return None
        return next((admin for admin in admins if admin.name == FIRST_USER), None)

    def set_role(self, name: str, role: Role) -> None:
        with self._database:
            self._database.write("set_role", {"user": self.find(name).name.lower(), "role": role.value})

    def set_password(self, name: str, password: str) -> User:
        """Signs the user out of every browser. Their tokens stay."""
        password_hash = hash_password(password)
        with self._database:
            self._database.exclude(ACTIVITY)
            user = self.find(name).name.lower()
            self._database.write("set_password", {"user": user, "password_hash": password_hash})
            for kind in (PassKind.SESSION, PassKind.LINK):
                self._database.write("delete_passes_of", {"holder": user, "kind": kind.value})
            return self.find(name)

    def remove(self, name: str) -> None:
        """With their sessions and tokens."""
        with self._database:
            self._database.exclude(ACTIVITY)
            self._database.write("delete_user", {"folded_name": self.find(name).name.lower()})
