"""The live objects that came from one value, with the copies of the collections within them.

Properties are read once and remembered. Any use of a member in the host may change the others, so it makes the whole
family stale. A collection is changed here, as an ordinary list or table, and sent back before the family's next use.
"""

from __future__ import annotations

import time
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

from interpreter import ambient
from interpreter.hosted.objects import HostedObject
from interpreter.values.objects import PSObject
from interpreter.values.tables import Hashtable

if TYPE_CHECKING:
    from runtime.hosts.shell import Shell

_VOLATILE_SECONDS = 0.2
"""For how long what was read of a process, a connection or the like is taken to be still true."""
_READS = ("get", "items", "getItem", "equals", "compare")


def _contents(part: Any) -> list[Any]:
    if isinstance(part, PSObject):
        return [item for key, value in part.values.items() for item in (part.names[key], value)]
    return [item for pair in part.items() for item in pair] if isinstance(part, Hashtable) else list(part)


def _parts(member: Any) -> dict[Any, Any]:
    return member.values if isinstance(member, HostedObject | PSObject | Hashtable) else dict(enumerate(member))


class Family:
    is_context = False
    """Whether it came from a sign-in. Modules take such objects as copies, so that they tie no work to this shell."""

    def __init__(self, shell: Shell, id: int) -> None:
        self.shell = shell
        self.id = id
        self.members: dict[int, Any] = {}
        self._as_received: dict[int, list[Any]] = {}
        self._read_at: dict[int, float] = {}
        """For each object that is not stale."""

    def __del__(self) -> None:
        self.shell.unused.append(self.id)

    @property
    def is_open(self) -> bool:
        return self.shell.is_open

    def keep_object(self, place: int, member: HostedObject) -> None:
        member.home, member.place, member.items = self, place, None
        self.members[place], self._read_at[place] = member, time.monotonic()

    def take_in(self, old: HostedObject, new: HostedObject) -> None:
        """Let `old` stand for its equal here. If its session is gone, so do its parts, which variables may hold too."""
        places = {} if old.is_live else {id(member): place for place, member in self.members.items()}
        pending: list[tuple[Any, Any, int]] = [(old, new, new.place)]
        seen = {id(new)}
        while pending:
            mine, theirs, place = pending.pop()
            own, kept = _parts(mine), {}
            for key, equal in _parts(theirs).items():
                if id(equal) in places and type(part := own.get(key)) is type(equal):
                    if id(equal) not in seen and not getattr(part, "is_live", False):
                        seen.add(id(equal))
                        pending.append((part, equal, places[id(equal)]))
                    if id(equal) in seen:
                        kept[key] = part
            if isinstance(mine, HostedObject):
                mine.load(theirs.state())
                mine.values |= kept
                mine.touch()
                self.keep_object(place, mine)
            else:
                self.keep_part(place, mine)

    def give_up(self, member: HostedObject) -> None:
        """It lives in another shell from now on."""
        self.members = {place: each for place, each in self.members.items() if each is not member}

    def keep_part(self, place: int, part: Any) -> None:
        self.members[place], self._as_received[place] = part, _contents(part)

    def take_changes(self) -> Iterator[tuple[int, list[Any]]]:
        """The place and the contents of each part that the runbook has changed."""
        for place, before in self._as_received.items():
            now = _contents(self.members[place])
            if len(now) != len(before) or any(one is not other for one, other in zip(now, before, strict=True)):
                self._as_received[place] = now
                yield place, now

    def make_stale(self) -> None:
        self._read_at.clear()
        self.shell.stale.add(self)

    def is_stale(self, member: HostedObject) -> bool:
        read_at = self._read_at.get(member.place)
        return read_at is None or (
            "volatile" in member.net_type.traits and time.monotonic() - read_at > _VOLATILE_SECONDS
        )

    def objects(self) -> list[HostedObject]:
        return [each for each in self.members.values() if isinstance(each, HostedObject)]

    def freshen(self, target: HostedObject) -> None:
        if self.is_stale(target) and self.shell.can_be_asked:
            self.shell.read_again(ambient.session(), [target], whole=False)

    def use(self, target: HostedObject, how: str, member: str, arguments: Sequence[Any]) -> list[Any]:
        session, is_read = ambient.session(), how in _READS
        what = None if is_read else f"{target.net_type}.{member}"
        with self.shell.lease(session, what):
            results = self.shell.ask(
                session, how, changes=not is_read, target=target, family=self.id, name=member, arguments=list(arguments)
            )
        if how == "items" and "volatile" in target.net_type.traits:  # A reader is used up.
            self.make_stale()
        return results
