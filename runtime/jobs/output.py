"""A job's output: records in order, stored in batches."""

from __future__ import annotations

import json
from collections.abc import Collection, Iterator
from functools import lru_cache
from typing import NamedTuple

from interpreter.host import Stream
from runtime.database import Database
from runtime.keys import damaged
from runtime.model import Job

Unsaved = tuple[int, int, str]
"""A record as a batch holds it: its stream's bit, milliseconds since 1970, and its text."""

STREAM_BITS = {
    Stream.OUTPUT: 1,
    Stream.HOST: 2,
    Stream.ERROR: 4,
    Stream.WARNING: 8,
    Stream.VERBOSE: 16,
    Stream.DEBUG: 32,
    Stream.PROGRESS: 64,
}
_STREAMS = {bit: stream for stream, bit in STREAM_BITS.items()}
_ERROR, _WARNING = STREAM_BITS[Stream.ERROR], STREAM_BITS[Stream.WARNING]
_MOST_BATCHES_HELD = 64

# As ASCII, any string survives any database: NUL and half a surrogate pair too.
_quote = json.encoder.encode_basestring_ascii
_read_batch = lru_cache(maxsize=1)(json.loads)
"""Some clients ask for one record at a time."""


class Record(NamedTuple):
    place: int
    """Counts from 0 through all of the job's attempts."""
    stream: Stream
    text: str
    time: float
    attempt: int
    superseded: bool
    """It came after its attempt's last checkpoint, and the job has since run that stretch again."""


def pack(records: list[Unsaved]) -> tuple[str, int, int, int]:
    """Return the batch as JSON, the bits of its streams, and how many errors and warnings it has."""
    streams = errors = warnings = 0
    items = []
    for bit, milliseconds, text in records:
        items.append(f"[{bit},{milliseconds},{_quote(text)}]")
        streams |= bit
        if bit == _ERROR:
            errors += 1
        elif bit == _WARNING:
            warnings += 1
    return f"[{','.join(items)}]", streams, errors, warnings


def read_output(
    database: Database, job: Job, start: int = 0, streams: Collection[Stream] = tuple(Stream), superseded: bool = False
) -> Iterator[Record]:
    """Yield the records from place `start` on, holding only a few batches at a time."""
    wanted = sum({STREAM_BITS[stream] for stream in streams})
    first = database.rows("find_batch", slot=job.slot, last=job.slot + start)[0][0] if start else job.slot
    count = 1  # Many readers want only a screenful.
    while first is not None:
        count = min(count * 2, _MOST_BATCHES_HELD)
        asked = {"slot": job.slot, "first": first, "streams": wanted, "superseded": superseded, "count": count}
        batches = database.rows("list_batches", **asked)
        for batch in batches:
            yield from unpack(job, batch, wanted, start)
        first = batches[-1][0] + 1 if len(batches) == count else None


def unpack(job: Job, row: tuple[int, int, bool, str], wanted: int, start: int = 0) -> Iterator[Record]:
    """A stored batch's records from place `start` on, in the streams whose bits are `wanted`."""
    slot, attempt, superseded, batch = row
    first = slot - job.slot
    try:
        items = _read_batch(batch)
    except ValueError:
        raise damaged(f"The output of job {job.id}", f"record {first} cannot be read") from None
    skipped = max(start - first, 0)
    for place, (bit, milliseconds, text) in enumerate(items[skipped:], first + skipped):
        if bit & wanted:
            yield Record(place, _STREAMS[bit], text, milliseconds / 1000, attempt, bool(superseded))
