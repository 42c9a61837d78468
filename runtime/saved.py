"""What a job runs from: its pinned sources, its parameters, its checkpoint and the orders for a resume."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from grammar.source import Source
from runtime.database import Database
from runtime.keys import Cipher, KeyRing, damaged, new_key
from runtime.model import Job


class Inputs(NamedTuple):
    sources: Sequence[Source]
    """The main file, then its children."""
    workflow: str | None
    directory: str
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
    key = new_key()
    cipher = Cipher(key)
    database.write(
        "add_inputs",
        {
            "job": job.number,
            "directory": inputs.directory,
            "workflow": inputs.workflow,
            "sealed_key": keys.seal(key, f"job {job.id}"),
            "sealed_parameters": cipher.seal(inputs.parameters, "parameters"),
        },
    )
    for place, (name, text) in enumerate(inputs.sources):
        row = {"job": job.number, "place": place, "name": name, "text": text, "digest": _digest(text)}
        database.write("add_source", row)
        database.write("pin_source", row)
    return Saved(job, inputs, [], Orders(), cipher)


def store_orders(database: Database, saved: Saved) -> None:
    text = json.dumps([saved.job.checkpoint, saved.orders.label, dict(saved.orders.repairs)])
    database.write("set_orders", {"job": saved.job.number, "sealed_orders": saved.cipher.seal(text.encode(), "orders")})


def discard(database: Database, job: Job) -> None:
    """Drop what only a resume needs."""
    database.write("delete_chunks", {"slot": job.slot, "first": job.slot})
    database.write("set_orders", {"job": job.number, "sealed_orders": None})


def load(database: Database, keys: KeyRing, job: Job) -> Saved:
    """Call it in the transaction that read `job`."""
    subject = f"The record of job {job.id}"
    rows = database.rows("get_inputs", job=job.number)
    pinned = database.rows("list_sources", job=job.number)
    if not rows or not pinned or any(_digest(text) != digest for _, text, digest in pinned):
        raise damaged(subject, "the source that it started with is missing or altered")
    [(directory, workflow, sealed_key, sealed_parameters, sealed_orders)] = rows
    cipher = Cipher(keys.open(sealed_key, f"job {job.id}", f"Job {job.id}"))
    sources = [Source(name, text) for name, text, _ in pinned]
    inputs = Inputs(sources, workflow, directory, cipher.open(sealed_parameters, "parameters", subject))
    orders = Orders()
    if sealed_orders is not None:
        checkpoint, label, repairs = json.loads(cipher.open(sealed_orders, "orders", subject))
        if checkpoint == job.checkpoint:
            orders = Orders(label, repairs)
    return Saved(job, inputs, _load_chunks(database, job, cipher), orders, cipher)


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


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()
