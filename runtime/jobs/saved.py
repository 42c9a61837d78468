"""What a job runs from: its pinned sources, its parameters, its checkpoint and the orders for a resume."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from grammar.source import Source
from runtime.database import Database
from runtime.errors import Unreadable
from runtime.keys import Cipher, KeyRing, damaged, new_key
from runtime.model import Job
from runtime.states import OWNED


class Inputs(NamedTuple):
    sources: Sequence[Source]
    """The main file, then its children."""
    workflow: str | None
    directory: str
    """Empty for that of whichever worker takes the job."""
    parameters: bytes


class Orders(NamedTuple):
    """What a person asked of a resume. They hold until the next checkpoint, which takes in their effect."""

    label: str | None = None
    repairs: Mapping[str, str] = {}


class Saved(NamedTuple):
    """A job and all that is stored for running it, as they were at one moment."""

    job: Job
    inputs: Inputs
    chunks: list[bytes]
    """The checkpoint's base and deltas. Empty only if the job has never taken one, or is final."""
    orders: Orders
    cipher: Cipher


def chunk_purpose(base: int, checkpoint: int) -> str:
    """Binds a chunk to its place in one chain. The job's own key binds it to the job."""
    return f"checkpoint {checkpoint} on {base}"


def pin(database: Database, keys: KeyRing, job: Job, inputs: Inputs) -> Saved:
    """Store what the job starts from. An array's child gets only a key: the rest is its parent's."""
    key = new_key()
    cipher = Cipher(key)
    database.write(
        "add_inputs",
        {
            "job": job.number,
            "directory": inputs.directory,
            "workflow": inputs.workflow,
            "sealed_key": keys.seal(key, f"job {job.id}"),
            "sealed_parameters": cipher.seal(inputs.parameters, "parameters") if job.parent is None else b"",
        },
    )
    for place, (name, text) in enumerate(inputs.sources if job.parent is None else ()):
        # A runbook's versions have stored their texts already.
        digest = store_source(database, text) if job.runbook_id is None else digest_of(text)
        database.write("pin_source", {"job": job.number, "place": place, "name": name, "digest": digest})
    return Saved(job, inputs, [], Orders(), cipher)


def store_source(database: Database, text: str) -> str:
    row = {"text": text, "digest": digest_of(text)}
    database.write("add_source", row)
    return row["digest"]


def store_orders(database: Database, saved: Saved) -> None:
    text = json.dumps([saved.job.checkpoint, saved.orders.label, dict(saved.orders.repairs)])
    database.write("set_orders", {"job": saved.job.number, "sealed_orders": saved.cipher.seal(text.encode(), "orders")})


def discard(database: Database, job: Job) -> None:
    """Drop what only a resume needs. `job` is as it was before it ended."""
    if job.checkpoint:
        database.write("delete_chunks", {"slot": job.slot, "first": job.slot})
    if job.attempt > 1 or job.state not in OWNED:  # Otherwise it has never been resumed.
        database.write("set_orders", {"job": job.number, "sealed_orders": None})


def load_each(database: Database, keys: KeyRing, jobs: Sequence[Job]) -> list[Saved | Unreadable]:
    """Call it in the transaction that read `jobs`."""
    loaded: list[Saved | Unreadable] = []
    wanted = [{"job": job.number, "origin": job.parent or job.number} for job in jobs]
    for job, rows in zip(jobs, database.rows_each("get_inputs", wanted), strict=True):
        try:
            loaded.append(_open(database, keys, job, rows))
        except Unreadable as error:
            loaded.append(error)
    return loaded


def _open(database: Database, keys: KeyRing, job: Job, rows: list[Any]) -> Saved:
    """There is a row for each source."""
    subject = f"The record of job {job.id}"
    if not rows or any(digest_of(text) != digest for _, text, digest, *_ in rows):
        raise damaged(subject, "the source that it started with is missing or altered")
    *_, directory, workflow, sealed_parameters, origin_id, origin_key, sealed_key, sealed_orders = rows[0]
    cipher = Cipher(keys.open(sealed_key, f"job {job.id}", f"Job {job.id}"))
    origin = cipher if job.parent is None else Cipher(keys.open(origin_key, f"job {origin_id}", f"Job {job.id}"))
    sources = [Source(name, text) for name, text, *_ in rows]
    inputs = Inputs(sources, workflow, directory, origin.open(sealed_parameters, "parameters", subject))
    orders = Orders()
    if sealed_orders is not None:
        checkpoint, label, repairs = json.loads(cipher.open(sealed_orders, "orders", subject))
        if checkpoint == job.checkpoint:
            orders = Orders(label, repairs)
    return Saved(job, inputs, _load_chunks(database, job, cipher) if job.attempt else [], orders, cipher)


def _load_chunks(database: Database, job: Job, cipher: Cipher) -> list[bytes]:
    subject = f"The checkpoint of job {job.id}"
    rows = database.rows("list_chunks", slot=job.slot, first=job.slot)
    has_checkpoint = job.checkpoint and job.ended_at is None
    chain = range(job.checkpoint_base, job.checkpoint + 1) if has_checkpoint else range(0)
    if len(rows) != len(chain):
        raise damaged(subject, f"{len(rows)} of its parts are stored, and there should be {len(chain)}")
    return [
        cipher.open(sealed, chunk_purpose(job.checkpoint_base, checkpoint), subject)
        for checkpoint, (sealed,) in zip(chain, rows, strict=True)
    ]


def digest_of(text: str) -> str:
    return hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()
