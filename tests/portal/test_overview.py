"""The portal's shortcuts give what reading everything would."""

import random
from collections import Counter

import pytest

from interpreter.host import Stream
from runtime import overview
from runtime.jobs.output import STREAM_BITS
from runtime.states import State
from tests.runtime.conftest import connect, store  # noqa: F401


def test_slices_count_each_job_once_across_gaps_and_changes(store):  # noqa: F811
    chance, view = random.Random(1), store.installation.overview
    jobs = [store.submit().job for _ in range(60)]
    for job, time in zip(jobs, sorted(chance.choices(range(1000, 1100), k=len(jobs))), strict=True):
        store.sql(f"UPDATE jobs SET created_at = {time} WHERE number = {job.number} RETURNING number")
    for job in (jobs.pop(place) for place in (59, 31, 30, 29, 0)):
        store.sql(f"DELETE FROM jobs WHERE number = {job.number} RETURNING number")
    times = [*range(990, 1101, 10), view.now() + 3600]
    chance.shuffle(jobs)
    while jobs:
        stored = list(store.jobs.newest_first())
        for part in view.slices(times):
            assert part.counts == Counter(job.state for job in stored if part.start <= job.created_at < part.end)
        assert view.open_counts() == {State.QUEUED: len(jobs)}
        for _ in range(11):
            store.jobs.stop(jobs.pop(), store.actor)
        store.jobs.stop(store.submit().job, store.actor)


@pytest.mark.parametrize("seed", range(2))
def test_windows_join_up_to_the_whole_output(store, monkeypatch, seed):  # noqa: F811
    monkeypatch.setattr(overview, "_MOST_BATCHES_SEARCHED", 3)
    monkeypatch.setattr(overview, "_MOST_CHARACTERS_READ", 300)
    chance, attempt = random.Random(seed), store.start()
    for turn in range(30):
        kinds = chance.choices([Stream.OUTPUT, Stream.ERROR, Stream.DEBUG], [30, 3, 1], k=chance.choice([1, 2, 25]))
        attempt.save([(STREAM_BITS[kind], 0, "text") for kind in kinds])
        if turn == 9:
            attempt.finish(State.SUSPENDED)
            attempt = store.resume(attempt.job)
    job = store.jobs.refresh(attempt.job)
    for _ in range(40):
        streams, repeats = chance.sample(list(Stream)[:6], chance.choice([1, 3, 6])), chance.random() < 0.5
        since, before = sorted(chance.choices(range(job.records + 1), k=2))
        expected = [each for each in store.jobs.output(job, streams, repeats, since) if each.place < before]
        found = []
        while before is not None:
            records, before = overview.last_records(store.database, job, range(since, before), 7, streams, repeats)
            assert len(records) <= 7
            found[:0] = records
        assert found == expected
