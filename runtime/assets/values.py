"""Assets as a script's values, and the secrets in those."""

from __future__ import annotations

import math
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from typing import TYPE_CHECKING, Any

from interpreter.conversion import to_str
from interpreter.errors import net_error
from interpreter.host import Abort
from interpreter.secrets import secrets_in
from interpreter.values.base import Value, elements
from interpreter.values.objects import PSObject
from interpreter.values.scalars import Int64
from interpreter.values.tables import Hashtable
from runtime.errors import NotOwner, ServiceError

if TYPE_CHECKING:
    from interpreter.dotnet.security.credentials import PSCredential
    from runtime.installation import Installation

_SHORTEST_SECRET_NUMBER = 4
"""Masking a port or a count would garble all other output, and hide nothing."""
_DEEPEST_SHOWN = 32
_MOST_SHOWN = 1_000_000


def read_credential(installation: Installation, name: str) -> PSCredential:
    from interpreter.dotnet.security.credentials import PSCredential, SecureString

    credential, password = installation.credentials.read(name)
    return PSCredential(credential.user_name, SecureString(password))


def secrets_within(value: Any, *, encrypted: bool) -> Iterator[str]:
    """Every password in the value and, if it is an encrypted asset's, all other text in it too."""
    seen: set[int] = set()
    unseen = [value]
    while unseen:
        part = unseen.pop()
        if part is None or id(part) in seen:
            continue
        seen.add(id(part))
        if (password := next(secrets_in([part]), None)) is not None:
            yield password
        elif isinstance(part, Hashtable | PSObject):
            unseen.extend(part.values.values())
        elif (items := elements(part)) is not None:
            unseen.extend(items)
        elif encrypted and not isinstance(part, bool):
            text = to_str(part)
            if isinstance(part, str) or len(text) >= _SHORTEST_SECRET_NUMBER:
                yield text


def as_plain_data(value: Any) -> Any:
    """For showing as JSON. It runs no script, and of a credential or a secure string gives only the type's name."""
    from interpreter.dotnet.time.dates import DateTime

    parts = count()

    def plain(part: Any, around: tuple[int, ...]) -> Any:
        if part is None or type(part) in (bool, int, str, Int64) or (type(part) is float and math.isfinite(part)):
            return part
        if id(part) in around or len(around) > _DEEPEST_SHOWN or next(parts) > _MOST_SHOWN:
            return "..."
        within = (*around, id(part))
        if isinstance(part, Hashtable | PSObject):
            names = part.keys if isinstance(part, Hashtable) else part.names
            return {str(plain(names[key], within)): plain(item, within) for key, item in part.values.items()}
        if (items := elements(part)) is not None:
            return [plain(item, within) for item in items]
        if isinstance(part, DateTime):
            return part.format("o")
        return part.invariant_string() if isinstance(part, Value) else to_str(part)

    return plain(value, ())


@contextmanager
def as_script_errors() -> Iterator[None]:
    """For what the interpreter asks of its host."""
    try:
        yield
    except NotOwner as error:
        raise Abort(str(error)) from error
    except ServiceError as error:
        raise net_error("System.InvalidOperationException", str(error), type(error).__name__) from error
