"""Sessions, sign-in links and tokens: secrets that stand for a user. Each is shown once, and stored as a digest."""

from __future__ import annotations

from runtime.access.hashing import digest, new_secret
from runtime.access.model import PassKind, Token, User
from runtime.access.users import ACTIVITY, Users
from runtime.database import Database
from runtime.errors import Conflict, NotFound, Refused

TOKEN_PREFIX = "sma_"
SECONDS = {PassKind.SESSION: 12 * 3_600, PassKind.LINK: 3_600, PassKind.TOKEN: 365 * 86_400}
_ID_LENGTH = 12
_LONGEST_LABEL = 128


class Passes:
    def __init__(self, database: Database) -> None:
        self._database = database

    def issue(self, user: User, kind: PassKind, label: str = "", seconds: float | None = None) -> str:
        """Returns the secret. A new link takes the place of the user's last."""
        if len(label) > _LONGEST_LABEL or not label.isprintable():
            raise Refused(f"A token's label is at most {_LONGEST_LABEL} printable characters.")
        secret = new_secret(TOKEN_PREFIX if kind is PassKind.TOKEN else "")
        fields = {"digest": digest(secret), "holder": user.name.lower(), "kind": kind.value, "label": label}
        with self._database:
            self._database.exclude(ACTIVITY)
            # Checking a password takes long enough for it to be changed, which must end every session that it won.
            now = Users(self._database).find(user.name)
            if (now.password_hash, now.created_at) != (user.password_hash, user.created_at):
                raise Conflict(f"The account '{user.name}' has just been changed. Try again.")
            self._database.write("delete_expired_passes", {})
            if kind is PassKind.LINK:
                self._database.write("delete_passes_of", fields)
            self._database.write("add_pass", fields | {"seconds": SECONDS[kind] if seconds is None else seconds})
        return secret

    def holder(self, secret: str, kind: PassKind) -> User | None:
        rows = self._database.rows("get_holder", digest=digest(secret), kind=kind.value)
        return User.from_row(rows[0]) if rows else None

    def redeem(self, secret: str, kind: PassKind) -> User | None:
        """End the pass. Of all who try, only one is told whose it was."""
        if user := self.holder(secret, kind):
            with self._database:
                return user if self._database.change_each("delete_pass", [{"digest": digest(secret)}])[0] else None
        return None

    def tokens(self) -> list[Token]:
        rows = self._database.rows("list_passes", kind=PassKind.TOKEN.value)
        return [Token(whole[:_ID_LENGTH], *fields) for whole, *fields in rows]

    def revoke(self, token_id: str) -> None:
        with self._database:
            for whole, *_ in self._database.rows("list_passes", kind=PassKind.TOKEN.value):
                if whole[:_ID_LENGTH] == token_id.lower():
                    return self._database.write("delete_pass", {"digest": whole})
        raise NotFound(f"There is no token with the id '{token_id}'. 'sma user tokens' lists them.")
