import random

import pytest

from interpreter.host import Snapshot, Stream
from runtime.errors import StoreError, Unreadable
from runtime.jobs.output import STREAM_BITS, read_output
from runtime.jobs.watching import follow
from runtime.model import SLOTS
from runtime.states import State
from tests.databases import sqlite_only


def records(*texts, stream=Stream.OUTPUT):
    return [(STREAM_BITS[stream], 0, text) for text in texts]


def texts(found):
    return [record.text for record in found]


def with_chain(store, **inputs):
    attempt = store.start(**inputs)
    for data in (b"old base", b"old delta", b"base", b"delta 1", b"delta 2"):
        attempt.save([], Snapshot(data, data.endswith(b"base")))
    return attempt.finish(State.SUSPENDED, "")


def test_a_base_replaces_the_chain_and_an_ending_drops_it(store):
    job, neighbour = with_chain(store), with_chain(store)
    assert store.jobs.load(job).chunks == [b"base", b"delta 1", b"delta 2"]
    store.jobs.stop(job, store.actor)
    assert store.sql(f"SELECT slot - {neighbour.slot} FROM chunks ORDER BY slot") == [(0,), (1,), (2,)]


@pytest.mark.parametrize(
    "damage",
    [
        "DELETE FROM chunks",
        f"DELETE FROM chunks WHERE slot = {SLOTS}",
        f"DELETE FROM chunks WHERE slot = {SLOTS + 1}",
        f"DELETE FROM chunks WHERE slot = {SLOTS + 2}",
        f"UPDATE chunks SET slot = slot + 5 WHERE slot = {SLOTS + 1}",
        f"REPLACE INTO chunks SELECT slot - {SLOTS}, sealed_data FROM chunks WHERE slot >= {2 * SLOTS}",
        "UPDATE chunks SET sealed_data = substr(sealed_data, 1, length(sealed_data) - 1)",
        "UPDATE chunks SET sealed_data = x''",
        "UPDATE chunks SET sealed_data = 'text'",
        "UPDATE jobs SET checkpoint = 0, checkpoint_base = 0",
        "UPDATE jobs SET checkpoint = checkpoint + 1, checkpoint_base = checkpoint_base + 1",
        "UPDATE job_inputs SET sealed_parameters = zeroblob(40)",
        "UPDATE job_inputs SET sealed_key = (SELECT sealed_key FROM job_inputs WHERE job = 2)",
        "UPDATE sources SET text = text || ' '",
        "DELETE FROM job_inputs",
    ],
)
@sqlite_only
def test_damage_is_reported_and_changes_nothing(store, damage):
    job, _ = with_chain(store), with_chain(store)
    store.sql(damage)
    before = store.dump()
    with pytest.raises(Unreadable, match=f"{job.id} is damaged"):
        store.resume(job)
    assert store.dump() == before


def test_a_wrong_key_is_told_from_damage_and_an_older_key_still_opens(store, home):
    job, key = with_chain(store), home / "key"
    original = key.read_text()
    key.unlink()
    with pytest.raises(Unreadable, match="which is not in"):
        store.resume(job)
    assert not key.exists()
    for content, complaint in [("ab" * 32, "which is not in"), ("", "key file .* is damaged"), ("é", "is damaged")]:
        key.write_text(content, encoding="utf-8")
        with pytest.raises(Unreadable, match=complaint):
            store.resume(job)
    key.write_text("ab" * 32 + "\n" + original)
    assert store.jobs.load(job).chunks[0] == b"base"


@sqlite_only
def test_nothing_secret_reaches_the_disk_in_clear(store, home):
    job = with_chain(store, parameters=b"hunter2 as a parameter")
    store.resume(job, repairs={"Password": "hunter2 as a repair"}).save([], Snapshot(b"hunter2 in a variable", True))
    store.variables.set("Plain", b"hunter2 in an asset", store.actor)
    stored = b"".join(path.read_bytes() for path in home.rglob("*") if path.is_file() and "-shm" not in path.name)
    assert b"workflow Main" in stored
    assert b"hunter2" not in stored


@sqlite_only
def test_a_checkpoint_that_does_not_fit_leaves_the_last_one_and_its_output(store):
    attempt = store.start()
    attempt.save(records("one"), Snapshot(b"first", True))
    store.sql("PRAGMA max_page_count = 1")
    with pytest.raises(StoreError, match="full"):
        attempt.save(records("two"), Snapshot(bytes(1 << 20), True))
    saved = store.jobs.load(attempt.job)
    assert (saved.chunks, saved.job.checkpoint, texts(store.jobs.output(saved.job))) == ([b"first"], 1, ["one"])


def test_output_after_the_checkpoint_shows_until_its_stretch_runs_again(store):
    attempt = store.start()
    attempt.save(records("before"), Snapshot(b"base", True))
    attempt.save(records("after"))
    job = attempt.finish(State.SUSPENDED, "It threw.", exception=True)
    assert texts(store.jobs.output(job)) == ["before", "after"]
    store.resume(job).save(records("after", "end"))
    assert texts(store.jobs.output(job)) == ["before", "after", "end"]
    marks = [(record.attempt, record.superseded) for record in store.jobs.output(job, superseded=True)]
    assert marks == [(1, False), (1, True), (2, False), (2, False)]


def test_streams_are_filtered_and_counted_and_any_text_survives(store):
    attempt = store.start()
    odd = 'nul \0 quote " half \ud83d whole \U0001f600\r\n'
    attempt.save(records(odd) + records("e1", "e2", stream=Stream.ERROR))
    attempt.save(records("w", stream=Stream.WARNING))
    job = attempt.finish(State.COMPLETED, "")
    assert (job.errors, job.warnings) == (2, 1)
    assert texts(store.jobs.output(job, [Stream.OUTPUT, Stream.WARNING])) == [odd, "w"]


@pytest.mark.parametrize("seed", range(10))
def test_each_record_is_shown_once_whatever_the_interruptions(store, seed):
    chance, attempt, total = random.Random(seed), store.start(), 300
    position, has_base = 0, False
    while position < total:
        step = min(chance.randrange(4), total - position)
        written = records(*map(str, range(position, position + step)))
        position += step
        if chance.random() < 0.4:
            attempt.save(written, Snapshot(b"%d" % position, is_base=not has_base or chance.random() < 0.3))
            has_base = True
        else:
            attempt.save(written)
        if chance.random() < 0.1:
            job = attempt.finish(State.SUSPENDED, "")
            position = int((store.jobs.load(job).chunks or [0])[-1])
            attempt = store.resume(job)
    job = attempt.finish(State.COMPLETED, "")
    assert texts(store.jobs.output(job)) == texts(follow(store.jobs, job)) == [str(n) for n in range(total)]
    start = chance.randrange(job.records)
    places = [record.place for record in read_output(store.jobs.database, job, start, superseded=True)]
    assert places == list(range(start, job.records))
