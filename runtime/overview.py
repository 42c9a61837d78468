"""Many jobs at a glance, and the end of a long output, at a cost that does not grow with what is stored."""

from __future__ import annotations

import sys
from collections import Counter
from collections.abc import Collection, Sequence
from functools import lru_cache
from itertools import pairwise, takewhile
from typing import NamedTuple

from interpreter.host import Stream
from runtime.database import Database
from runtime.jobs.output import STREAM_BITS, Record, unpack
from runtime.model import Job
from runtime.states import State

_REMEMBERED = 256
_RECOUNT_SECONDS = 60
_MOST_BATCHES_SEARCHED = 2_000
_MOST_CHARACTERS_READ = 100_000
_MOST_BATCHES_HELD = 32


class Slice(NamedTuple):
    """The jobs created in one stretch of time, by the state that they are in now. Test runs count too."""

    start: float
    end: float
    before: int
    """The number of the first job after it."""
    counts: Counter[State]


class Outcome(NamedTuple):
    id: str
    state: State
    created_at: float


class Window(NamedTuple):
    records: list[Record]
    """Oldest first."""
    earlier: int | None
    """The place before which there may be more."""


class Overview:
    """Jobs are counted by state over ranges of their numbers, which rise with time. So a time becomes a number."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._first_after: dict[float, int] = {}
        self._final_counts = lru_cache(_REMEMBERED)(self._count_final)

    def now(self) -> float:
        return float(self._database.rows("now")[0][0])

    def open_counts(self) -> Counter[State]:
        """Of all the jobs that have not ended."""
        return _by_state(self._database.rows("count_open_jobs", first=0, end=sys.maxsize))

    def pinned_queues(self) -> dict[str, int]:
        """How many queued jobs wait for each worker that some are pinned to."""
        return dict(self._database.rows("count_pinned_jobs"))

    def slices(self, times: Sequence[float]) -> list[Slice]:
        """One between each of these rising times and the next."""
        now = self.now()
        ranges = [{"first": first, "end": end} for first, end in pairwise(self._numbers_at(times, now))]
        slices = []
        for span, asked, rows in zip(
            pairwise(times), ranges, self._database.rows_each("count_open_jobs", ranges), strict=True
        ):
            # Until a job leaves the open ones of a range, only a purge can change the count of its final ones.
            version = sum(count for _, count in rows), now // _RECOUNT_SECONDS
            final = self._final_counts(asked["first"], asked["end"], version)
            slices.append(Slice(*span, asked["end"], _by_state(rows) + final))
        return slices

    def latest(self, runbooks: Sequence[str], count: int) -> list[list[Outcome]]:
        """How the last jobs of each of these runbooks stand, newest first."""
        asked = [{"folded_name": name.lower(), "count": count} for name in runbooks]
        return [
            [Outcome(id, State(state), created_at) for id, state, created_at in rows]
            for rows in self._database.rows_each("list_latest_outcomes", asked)
        ]

    def _numbers_at(self, times: Sequence[float], now: float) -> list[int]:
        """Of the first job from each time on. The binary searches go in step, to share each exchange with a server."""
        end = int(self._database.rows("get_last_job_number")[0][0] or 0) + 1
        if len(self._first_after) > _REMEMBERED:
            self._first_after.clear()
        open_ranges = {time: range(end) for time in times if time < now and time not in self._first_after}
        while open_ranges:
            middles = [{"number": numbers[len(numbers) // 2]} for numbers in open_ranges.values()]
            found = self._database.rows_each("get_next_creation", middles)
            for (time, numbers), rows in zip(list(open_ranges.items()), found, strict=True):
                half = len(numbers) // 2
                open_ranges[time] = numbers[half + 1 :] if rows and rows[0][0] < time else numbers[:half]
                if not open_ranges[time]:
                    self._first_after[time] = open_ranges.pop(time).start
        return [self._first_after.get(time, end) for time in times]

    def _count_final(self, first: int, end: int, version: object) -> Counter[State]:
        return _by_state(self._database.rows("count_final_jobs", first=first, end=end))


def last_records(
    database: Database, job: Job, places: range, count: int, streams: Collection[Stream], superseded: bool = False
) -> Window:
    """Up to `count` of the last records among `places`. The search is bounded, so a rare stream may give fewer."""
    if not places:
        return Window([], None)
    wanted = sum({STREAM_BITS[stream] for stream in streams})
    [(first,)] = database.rows("find_batch", slot=job.slot, last=job.slot + places.start)
    asked = {"first": first or job.slot, "last": job.slot + places[-1], "count": _MOST_BATCHES_SEARCHED}
    for (first,) in database.rows("find_batch_back", **asked):
        asked["first"] = first
    asked |= {"streams": wanted, "superseded": superseded, "count": 1}
    found: list[Record] = []
    characters = 0
    while batches := database.rows("list_batches_back", **asked):
        for batch in batches:
            records = unpack(job, batch, wanted, places.start)
            found[:0] = takewhile(lambda record: record.place < places.stop, records)
            characters += len(batch[-1])
            if len(found) >= count:
                return _window(found[-count:], found[-count].place, places)
            if characters > _MOST_CHARACTERS_READ:
                return _window(found, batch[0] - job.slot, places)
        asked |= {"last": batches[-1][0] - 1, "count": min(asked["count"] * 2, _MOST_BATCHES_HELD)}
    return _window(found, asked["first"] - job.slot, places)


def _window(records: list[Record], reached: int, places: range) -> Window:
    return Window(records, reached if reached > places.start else None)


def _by_state(rows: list[tuple[str, int]]) -> Counter[State]:
    return Counter({State(state): count for state, count in rows})
