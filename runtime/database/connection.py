"""What the stores ask of a database: transactions, named statements and wake-ups."""

from __future__ import annotations

import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from enum import StrEnum
from types import TracebackType
from typing import TYPE_CHECKING, Any, Protocol, TypeVar

from runtime.errors import Interrupted, Outdated, StoreError

if TYPE_CHECKING:
    from sqlalchemy import ClauseElement

SCHEMA_VERSION = "0012"
"""The last migration. They are numbered, so that a newer database is known without reading them."""

BACKUP_MARK = "backup of "
"""Before the version, in a backup."""

T = TypeVar("T")
Parameters = Mapping[str, Any]

_COMPLAIN_AFTER_SECONDS = 5


class Topic(StrEnum):
    """What workers are woken for. It is a hint: they also look every second."""

    WORK = "w"
    """There may be a job to take."""
    REQUEST = "r"
    """A running job has been asked to stop."""


class Unexpected(Exception):
    """A row was not as a transaction had assumed, to spare itself a look."""


class Listener(Protocol):
    def fileno(self) -> int:
        """Becomes readable when there is something to hear."""

    def hear(self) -> set[Topic]:
        """Never blocks. After Interrupted, close this listener and ask for another."""

    def close(self) -> None: ...


class Database(ABC):
    """One connection, which threads take in turns. `with database:` is a write transaction, and they nest.

    A transaction that raises has changed nothing, and one that returns is on disk. Only `expect` has a third outcome.
    """

    patience = float("inf")
    """How many seconds to wait for a server that has gone away."""

    def __init__(self, name: str) -> None:
        self.name = name
        """For messages. It holds no password."""
        self.transactions = 0
        """How many have begun, which tells one from the next."""
        self._lock = threading.RLock()
        self._depth = 0

    def __enter__(self) -> None:
        self._enter(writing=True)

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, traceback: TracebackType | None
    ) -> None:
        self._leave(commit=kind is None)

    @contextmanager
    def snapshot(self) -> Iterator[None]:
        """Reads inside see one moment, and hold up no writer."""
        self._enter(writing=False)
        try:
            yield
        finally:
            self._leave(commit=False)

    def insist(self, work: Callable[..., T], /, *arguments: Any) -> T:
        """Call `work` until no lost connection or deadlock cuts it short. It must be one transaction at most."""
        with self._lock:
            return work(*arguments) if self._depth else self._repeat(work, *arguments)

    def require_current(self) -> None:
        """Raises Outdated once a newer release has upgraded the database, as every write transaction then does."""
        self._is_current(self.rows("get_schema_version"))

    @abstractmethod
    def write(self, name: str, parameters: Parameters) -> None:
        """Run a statement of a transaction. It may be sent, and fail, only with the next read or the commit."""

    @abstractmethod
    def expect(self, name: str, parameters: Parameters) -> None:
        """Like `write`, but unless the statement changes a row, the whole transaction fails with Unexpected.

        It comes first, and must change no row when it is sent again. That stands in for the transaction's receipt:
        after Interrupted it may be on disk or not, and trying again tells.
        """

    @abstractmethod
    def change_each(self, name: str, parameter_sets: Sequence[Parameters]) -> list[int]:
        """Run a statement of a transaction once for each set, and return how many rows each run changed."""

    @abstractmethod
    def rows_each(self, name: str, parameter_sets: Sequence[Parameters]) -> list[list[Any]]:
        """Run a statement once for each set, in one exchange with the server."""

    def rows(self, name: str, /, **parameters: Any) -> list[Any]:
        return self.rows_each(name, (parameters,))[0]

    def rows_later(self, name: str, /, **parameters: Any) -> Callable[[], list[Any]]:
        """Like `write`, it may be sent only with the next read. Take its rows before the transaction ends."""
        rows = self.rows(name, **parameters)
        return lambda: rows

    @abstractmethod
    def query(self, statement: ClauseElement) -> list[Any]:
        """Run a statement that could not be known in advance, such as one from a client's filter."""

    @abstractmethod
    def exclude(self, activity: str) -> None:
        """Wait until no other transaction has named this activity. Call it before locking any row."""

    def end_stalled_transactions(self) -> None:  # noqa: B027
        """Free the rows of clients that have been paused for longer than a lease, where the database can."""

    @abstractmethod
    def share(self, activity: str) -> None:
        """Like `exclude`, but those who share an activity do not wait for each other."""

    @abstractmethod
    def notify(self, topic: Topic) -> None:
        """Wake the workers, once this transaction has committed."""

    @abstractmethod
    def listen(self) -> Listener: ...

    @abstractmethod
    def close(self) -> None: ...

    @abstractmethod
    def _begin(self, writing: bool) -> None: ...

    @abstractmethod
    def _end(self, commit: bool) -> None: ...

    def _repeat(self, work: Callable[..., T], /, *arguments: Any) -> T:
        wait = None
        while True:
            try:
                return work(*arguments)
            except Interrupted as error:
                wait = wait or Wait(f"Waiting for the database. {error}", longest_pause=0.25)
                if wait.seconds > self.patience:
                    raise
                wait.pause()

    def _enter(self, *, writing: bool) -> None:
        self._lock.acquire()
        try:
            if not self._depth:
                self.transactions += 1
                self._begin(writing)
        except BaseException:
            self._lock.release()
            raise
        self._depth += 1

    def _leave(self, *, commit: bool) -> None:
        self._depth -= 1
        try:
            if not self._depth:
                self._end(commit)
        finally:
            self._lock.release()

    def _failure(self, error: object) -> StoreError:
        if isinstance(error, UnicodeEncodeError):
            return StoreError("A name or path cannot be stored, because it is not valid Unicode. Rename it.")
        return StoreError(f"The database {self.name} cannot be used: {str(error).rstrip('.')}.")

    def _is_current(self, versions: Sequence[tuple[str]]) -> bool:
        version = max((found for (found,) in versions), default="")
        if version.startswith(BACKUP_MARK):
            raise StoreError(f"{self.name} is a backup, and its jobs may have run since. Load it with 'sma restore'.")
        if version > SCHEMA_VERSION:
            raise Outdated(
                f"The database {self.name} is from a newer release of smaflow (schema {version}; this release "
                f"knows {SCHEMA_VERSION}). It has not been changed. Upgrade smaflow to use it."
            )
        return version == SCHEMA_VERSION


class Wait:
    """Pauses that grow, and one complaint if they go on."""

    def __init__(self, complaint: str, longest_pause: float) -> None:
        self._complaint = complaint
        self._longest_pause = longest_pause
        self._since = time.monotonic()

    @property
    def seconds(self) -> float:
        return time.monotonic() - self._since

    def pause(self) -> None:
        if self._complaint and self.seconds > _COMPLAIN_AFTER_SECONDS:
            import logging

            logging.getLogger(__name__).warning(self._complaint)
            self._complaint = ""
        time.sleep(min(self.seconds / 4, self._longest_pause))
