"""One real PowerShell with smaflow's agent in it. Whoever holds its lease may send it one request at a time."""

from __future__ import annotations

import threading
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from importlib.resources import files
from typing import Any
from weakref import WeakSet, WeakValueDictionary

import psrpcore

from interpreter.errors import AUTOMATION, PSError, net_error
from interpreter.host import Effect
from interpreter.hosted.objects import HostedObject
from interpreter.session import Job, Session
from runtime.hosts.channel import GLANCE_SECONDS, Channel, secure
from runtime.hosts.families import Family
from runtime.hosts.requests import Request
from runtime.hosts.transport import Broken, Transport
from runtime.hosts.writing import Member, Writer, hosted_in


@cache
def _agent() -> str:
    folder = files("runtime.hosts") / "agent"
    return "\n".join((folder / f"{part}.ps1").read_text("ascii") for part in ("writer", "reader", "requests"))


def admit(session: Session, what: str, computer: str) -> None:
    session.admit(*((Effect.REMOTE, f"{what} on {computer}") if computer else (Effect.HOST, what)))


class Shell:
    def __init__(self, job: Job, computer: str, *, is_live: bool) -> None:
        """`computer` is empty for this one. A shell that is not live keeps no objects, and gives only copies."""
        self.job = job
        self.computer = computer
        self.is_live = is_live
        self.is_open = False
        self.has_ended = False
        self.released_at = 0.0
        self.channel: Channel
        self.request: Request | None = None
        self.on_release: Callable[[], object] = lambda: None
        self.known: dict[str, Any] = {}
        """What it was last told of the job's environment, location and preferences."""
        self.unused: deque[int] = deque()
        """The families that it may let go of."""
        self.stale: WeakSet[Family] = WeakSet()
        self._families: WeakValueDictionary[int, Family] = WeakValueDictionary()
        self._lease = threading.Lock()

    def open(self, session: Session, connect: Callable[[], Transport], patience: float, seconds: float = 0) -> None:
        try:
            self.channel = Channel(connect(), patience)
            if self.has_ended:  # The job ended while it was starting.
                raise Broken("the job has ended")
            self.channel.open(session.cancel, seconds)
            self._install(session)
        except BaseException as error:
            self.close()
            raise self._failure(error, "OpenFailed") if isinstance(error, Broken) else error from None
        self.is_open = True

    def _install(self, session: Session) -> None:
        self.channel.start(_agent(), is_script=True)
        fault = None
        while not isinstance(event := self.channel.next_event(), psrpcore.PipelineStateEvent):
            session.cancel.check()
            fault = fault or (event.record if isinstance(event, psrpcore.ErrorRecordEvent) else None)
        if fault := fault or event.reason:
            needs = "it must be PowerShell 5.1 or later, in full language mode"
            raise Broken(f"{needs}. It said: {str(fault).strip()[:200]}", is_refusal=True)

    def close(self) -> None:
        self.is_open, self.has_ended = False, True
        if hasattr(self, "channel"):
            self.channel.transport.close()

    def broke(self, reason: Broken) -> PSError:
        self.close()
        return self._failure(reason, "Broken")

    def _failure(self, reason: Broken, stage: str) -> PSError:
        where = f"PowerShell on {self.computer}" if self.computer else "The PowerShell that runs this job's modules"
        happened = "was lost" if stage == "Broken" else "cannot be reached" if self.computer else "did not start"
        message = f"{where} {happened}: {str(reason).rstrip('.')}."
        if stage != "Broken" and not self.computer:
            message += " Check SMA_PWSH."
        category = "ResourceUnavailable" if stage == "Broken" else "SecurityError" if reason.is_refusal else "OpenError"
        kind = f"{AUTOMATION}.Remoting.PSRemotingTransportException"
        return net_error(kind, message, f"PSSession{stage}", category=category, target=self.computer or None)

    # The lease

    def try_lease(self) -> bool:
        return self._lease.acquire(blocking=False)

    def release(self) -> None:
        self.released_at = time.monotonic()
        self._lease.release()
        self.on_release()

    def take_lease(self, session: Session) -> None:
        while not (self.try_lease() or (not self.help_along(session) and self._lease.acquire(timeout=GLANCE_SECONDS))):
            session.cancel.check()

    def help_along(self, session: Session, *, only_own: bool = False) -> bool:
        """Take in the rest of a request whose reader may be waiting for us, as a later stage of its pipeline is."""
        request = self.request
        if request is not None and request.answering == threading.get_ident():
            message = "A command that was called from a hosted block cannot itself use that PowerShell."
            raise net_error("System.InvalidOperationException", message, "HostIsBusy")
        if request is None or not (request.is_held_by_caller() or (request.is_neglected() and not only_own)):
            return False
        while not request.is_done:
            session.cancel.check()
            request.advance()
        return True

    @contextmanager
    def lease(self, session: Session, what: str | None = None) -> Iterator[None]:
        """With `what`, it is for something that may act on the outside."""
        self.take_lease(session)
        try:
            if what:
                admit(session, what, self.computer)
            yield
        finally:
            self.release()

    @property
    def can_be_asked(self) -> bool:
        return self.is_open and not (self.request and self.request.answering == threading.get_ident())

    # Requests

    def family(self, id: int) -> Family:
        family = self._families.get(id)
        if family is None:
            family = self._families[id] = Family(self, id)
        return family

    def take_unused(self) -> list[int]:
        return [self.unused.popleft() for _ in range(len(self.unused))]

    def encode(self, session: Session, fields: dict[str, Any], *, changes: bool) -> tuple[str, list[Any]]:
        """The text and the secure strings of a request. With `changes`, it may change the objects that it is given."""
        writer, before = Writer(self), dict(fields.pop("before", ()))
        writer.begin_table(len(fields) + 1)
        for pair in fields.items():
            writer.pair(*pair)
        visited: set[Family] = set()
        while pending := writer.families - visited:  # What was put in a collection may have collections too.
            visited |= pending
            refills = [[Member(each, place), now] for each in pending for place, now in each.take_changes()]
            homes = (each.home for each in hosted_in(refills))
            writer.families |= {home for home in homes if isinstance(home, Family) and home.shell is self}
            before.setdefault("refill", []).extend(refills)
        if unused := self.take_unused():
            before["free"] = unused
        writer.pair("before", {name: value for name, value in before.items() if value} or None)
        for family in visited if changes or before.get("refill") else ():
            family.make_stale()
        if writer.secrets:
            self.channel.agree_on_key(session.cancel)
        return "|".join(writer.tokens), secure(writer.secrets)

    def ask(self, session: Session, question: str, *, changes: bool = False, **fields: Any) -> list[Any]:
        """One of the agent's own operations, under a lease that the caller holds."""
        fields = {"ask": question, "live": self.is_live, **fields}
        return Request(self, session, fields, changes=changes).values()

    def read_again(self, session: Session, objects: Sequence[HostedObject], *, whole: bool) -> None:
        with self.lease(session):
            pairs = [[each, whole and "volatile" not in each.net_type.traits] for each in objects]
            self.ask(session, "again", arguments=pairs)

    def settle(self, session: Session) -> None:
        families, self.stale = list(self.stale), WeakSet()
        roots = [each for family in families for each in family.objects()[:1]]
        if roots and self.is_open:
            self.read_again(session, roots, whole=True)
        if rest := [each for family in families for each in family.objects() if self.is_open and family.is_stale(each)]:
            self.read_again(session, rest, whole=False)
