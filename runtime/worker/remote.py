"""How a job's process reaches the stores: it sends each call to its supervisor."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterator
from functools import partial
from itertools import count, islice
from typing import Any, NamedTuple

from runtime.errors import ServiceError
from runtime.installation import STORES, Installation
from runtime.jobs.attempts import Lease
from runtime.jobs.ledger import Parting
from runtime.jobs.saved import Saved
from runtime.settings import Settings
from runtime.worker.channel import Channel

_FIRST_PAGE, _LARGEST_PAGE = 64, 1024


class Ask:
    """What a job's process sends, one at a time. It is no Enum: each class in a message adds to its cost."""

    SAVE = 1
    """An Entry's fields, to be committed with other jobs'. The answer is an Answer, or None for GO_ON."""
    PART = 2
    """A Parting, and whether the process is fit for another job. The answer is that job."""
    CALL = 3
    """A store's name, a method's, and the arguments."""
    MORE = 4
    """The ticket of an iterator, and how many items."""
    PASS = 5
    """How many checkpoints it has committed itself, and in how long. The answer is whether it may commit more."""


class Page(NamedTuple):
    items: list[Any]
    ticket: int | None
    """None after the last item."""


class Link:
    """A job process's line to its supervisor, which its threads take in turns."""

    def __init__(self, channel: Channel) -> None:
        self._channel = channel
        self._lock = threading.Lock()

    def first_job(self) -> tuple[Saved, Lease]:
        return self._channel.receive()[0]  # type: ignore[no-any-return]

    def next_job(self, parting: Parting, is_fit: bool) -> tuple[Saved, Lease]:
        return self.ask(Ask.PART, parting, is_fit)  # type: ignore[no-any-return]

    def ask(self, *request: Any) -> Any:
        with self._lock:
            self._channel.send(request)
            [answer] = self._channel.receive()
        if isinstance(answer, ServiceError):
            raise answer
        return answer

    def call(self, store: str, method: str, /, *arguments: Any, **options: Any) -> Any:
        answer = self.ask(Ask.CALL, store, method, arguments, options)
        return self._items(answer) if isinstance(answer, Page) else answer

    def _items(self, page: Page) -> Iterator[Any]:
        yield from page.items
        while page.ticket is not None:
            page = self.ask(Ask.MORE, page.ticket, min(len(page.items) * 4, _LARGEST_PAGE))
            yield from page.items


class RemoteStore:
    def __init__(self, link: Link, name: str) -> None:
        self._call = partial(link.call, name)

    def __getattr__(self, method: str) -> Callable[..., Any]:
        return partial(self._call, method)


def remote_installation(settings: Settings, link: Link) -> Installation:
    installation = Installation(settings)
    vars(installation).update({name: RemoteStore(link, name) for name in STORES})
    return installation


class Cursors:
    """The supervisor's side of the iterators that one job is part of the way through."""

    _MOST_OPEN = 64

    def __init__(self) -> None:
        self._open: dict[int, Iterator[Any]] = {}
        self._tickets = count()

    def open(self, items: Iterator[Any]) -> Page:
        if len(self._open) >= self._MOST_OPEN:  # A pipeline that stops early never says so.
            del self._open[next(iter(self._open))]
        self._open[ticket := next(self._tickets)] = items
        return self.page(ticket, _FIRST_PAGE)

    def page(self, ticket: int, size: int) -> Page:
        if (iterator := self._open.pop(ticket, None)) is None:
            raise ServiceError(f"This job has begun to read {self._MOST_OPEN} other lists since it last read this one.")
        items = list(islice(iterator, size))
        if len(items) < size:
            return Page(items, None)
        self._open[ticket] = iterator
        return Page(items, ticket)
