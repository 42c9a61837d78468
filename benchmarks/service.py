"""Workers and the queue, on each database, beside DBOS and Temporal.

    python benchmarks/service.py [sqlite|postgresql] [jobs|latency|checkpoints|resume|history|sleepers|failover]...

Set TMPDIR to a folder on a real disk: in memory a sync is free. Exits 1 on a miss.
"""

from __future__ import annotations

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import islice

import psutil
import psycopg
from checkpoints import LOOP, in_turns, report
from rig import Kind, Rig, kinds, until
from sqlalchemy import text

from runtime.jobs.store import Filter
from runtime.states import State

JOBS = 2_000
STEPS = 3_000
STORED_JOBS = 120_000
SLEEPERS = 120

THREE_STEPS = """workflow Three-Steps {
    param([int] $Start)
    $total = $Start + 1; Checkpoint-Workflow
    $total += 2; Checkpoint-Workflow
    $total += 3; Checkpoint-Workflow
    $total
}"""
PATCH_FLEET = """workflow Patch-Fleet {
    param([int] $Start)
    $done = @()
    foreach ($number in 1..8) {
        $server = "web$($Start + $number)"
        $done += [pscustomobject]@{ Server = $server; Report = "Patched $server. " * 20 }
        Checkpoint-Workflow
    }
    $Start + $done.Count
}"""
"""Written after the tuning, and never profiled."""
NOW = "([datetime]::UtcNow - [datetime]::UnixEpoch).TotalSeconds"


def jobs(kind: Kind) -> Iterator[bool]:
    """One process submits them and reads each result, as DBOS's does."""

    def rate(rig: Rig, name: str, gain: int, count: int) -> float:
        began = time.perf_counter()
        started = [rig.start(name, {"Start": number}) for number in range(count)]
        results = [int(rig.output(job)) for job in started]
        seconds = time.perf_counter() - began
        assert results == [number + gain for number in range(count)]
        return count / seconds

    def ours(runbook: str, gain: int) -> float:
        with kind.rig() as rig:
            rig.publish(runbook)
            rig.worker()
            rate(rig, runbook.split()[1], gain, 20)
            return rate(rig, runbook.split()[1], gain, JOBS)

    target = 2 if kind.cluster else 3
    for what, runbook, gain, work in [("eight-step", PATCH_FLEET, 8, "fleets"), ("three-step", THREE_STEPS, 6, "jobs")]:
        mine, theirs, ratio = in_turns(partial(ours, runbook, gain), partial(kind.peer, "dbos", work, JOBS), 3)
        figure = f"{mine:,.0f} a second, {ratio:.2f} times DBOS's {theirs:,.0f}"
        yield report(f"{kind.name}: {what} jobs", figure, f"{target} or more", ratio >= target)
    if not kind.cluster:
        theirs = kind.peer("temporal", "jobs", JOBS // 5)
        yield report(
            "  beside Temporal", f"{mine / theirs:.1f} times its {theirs:,.0f}", "2 or more", mine >= 2 * theirs
        )


def latency(kind: Kind) -> Iterator[bool]:
    def ours() -> float:
        delays = []
        for _ in range(100):
            began = time.time()
            job = rig.start("First")
            time.sleep(0.02)
            delays.append(float(rig.output(job)) - began)
        return statistics.median(delays)

    with kind.rig() as rig:
        rig.publish(f"workflow First {{ {NOW} }}")
        worker = psutil.Process(rig.worker().pid)
        mine, theirs, ratio = in_turns(ours, lambda: kind.peer("dbos", "latency", 100), 3)
        figure = f"{mine * 1000:.1f} ms, {ratio:.2f} of DBOS's {theirs * 1000:.1f} ms"
        yield report(f"{kind.name}: to first statement", figure, "0.50 or less", ratio <= 0.5)
        if not kind.cluster:
            theirs = kind.peer("temporal", "latency", 100)
            figure = f"{mine / theirs:.2f} of its {theirs * 1000:.1f} ms"
            yield report("  beside Temporal", figure, "0.50 or less", mine <= theirs / 2)
        before = cpu_seconds(worker)
        time.sleep(10)
        share = (cpu_seconds(worker) - before) / 10
        yield report(f"{kind.name}: an idle worker", f"{share:.1%} of a core", "under 1%", share < 0.01)


def cpu_seconds(worker: psutil.Process) -> float:
    return sum(sum(process.cpu_times()[:2]) for process in [worker, *worker.children(recursive=True)])


def checkpoints(kind: Kind) -> Iterator[bool]:
    """One job that does nothing else, in a terminal and on a worker."""

    def in_a_terminal() -> float:
        command = [sys.executable, "-m", "smaflow", "run", "Main.ps1", "-Count", str(STEPS)]
        return STEPS / float(
            subprocess.check_output(command, cwd=rig.folder, env=rig.environment, stderr=subprocess.DEVNULL)
        )

    def on_a_worker() -> float:
        job = rig.start("Main", {"Count": STEPS})
        until(lambda: rig.installation.jobs.refresh(job).at_rest, 0.25)  # Nothing polls beside the driver, either.
        return STEPS / float(rig.output(job))

    def raw() -> float:
        """Synced commits a second of one 2 KB update, by the driver alone."""
        with psycopg.connect(kind.new_url(), autocommit=True) as connection:
            connection.execute(
                "CREATE TABLE state AS SELECT 1 AS id, ''::bytea AS data; ALTER TABLE state ADD PRIMARY KEY (id)"
            )
            data, began = os.urandom(2048), time.perf_counter()
            for _ in range(STEPS):
                connection.execute("UPDATE state SET data = %s WHERE id = 1", (data,))
            return STEPS / (time.perf_counter() - began)

    with kind.rig() as rig:
        loop = LOOP.replace("BODY", "Checkpoint-Workflow")
        (rig.folder / "Main.ps1").write_text(loop)
        rig.publish(loop)
        rig.worker()
        peer, name, target = (
            (raw, "the driver", 0.75) if kind.cluster else (lambda: kind.peer("dbos", "steps", STEPS), "DBOS", 3)
        )
        for where, ours in [("", in_a_terminal), (", worker", on_a_worker)]:
            mine, theirs, ratio = in_turns(ours, peer, 9 if kind.cluster else 3)
            figure = f"{mine:,.0f} a second, {ratio:.2f} times {name}'s {theirs:,.0f}"
            yield report(f"{kind.name}: checkpoints{where}", figure, f"{target} or more", ratio >= target)
        if not kind.cluster:
            theirs = kind.peer("temporal", "steps", STEPS // 10)
            yield report(
                "  beside Temporal", f"{mine / theirs:.1f} times its {theirs:,.0f}", "2 or more", mine >= 2 * theirs
            )


def resume(kind: Kind) -> Iterator[bool]:
    """From the request to the next statement, on a worker that is running."""
    with kind.rig() as rig:
        rig.publish(f"workflow Main {{ foreach ($i in 1..10000) {{ Checkpoint-Workflow }}; Suspend-Workflow; {NOW} }}")
        rig.worker()
        delays = []
        for job in [rig.wait(job) for job in [rig.start("Main") for _ in range(3)]]:
            began = time.time()
            rig.host.resume(job)
            time.sleep(0.1)
            delays.append(float(rig.output(job)) - began)
    mine, theirs = statistics.median(delays), kind.peer("dbos", "resume", 10_000)
    figure = f"{mine * 1000:.1f} ms, {theirs / mine:.0f} times as fast as DBOS's {theirs:.1f} s"
    yield report(f"{kind.name}: resume, 10,000 steps", figure, "100 or more", theirs >= 100 * mine)


class RolledBack(Exception):
    pass


def history(kind: Kind) -> Iterator[bool]:
    """The stored jobs are newer than those that are looked for. A third of them wait for a worker that is away."""

    def claim(rig: Rig) -> None:
        queue = rig.installation.queue
        with suppress(RolledBack), rig.installation.database:
            assert len(queue.take(queue.next_for("bench", 1), rig.installation.user, "bench")) == 1
            raise RolledBack

    def listing(wanted: Filter) -> Callable[[Rig], None]:
        def list_jobs(rig: Rig) -> None:
            assert len(list(islice(rig.installation.jobs.newest_first(wanted), 50))) == 50

        return list_jobs

    with kind.rig() as empty, kind.rig() as full:
        for rig in (empty, full):
            rig.publish("workflow Wanted { }")
            rig.publish("workflow Filler { }")
            rig.start("Wanted", array_size=100)
            rig.installation.jobs.stop(rig.start("Wanted", array_size=100), rig.installation.user)
        with full.installation.database:
            for _ in range(STORED_JOBS // 10_000):
                full.start("Filler", array_size=10_000, worker="away")
        done = "UPDATE jobs SET state = 'Completed', ended_at = created_at, awaited = false, pinned_to = ''"
        full.installation.database.query(text(f"{done} WHERE pinned_to = 'away' AND array_index % 3 > 0"))
        for what, work in [
            ("claim", claim),
            ("list", listing(Filter())),
            ("list by state", listing(Filter(states=[State.STOPPED]))),
            ("list by runbook", listing(Filter(runbooks=["Wanted"]))),
            ("list by both", listing(Filter([State.QUEUED], ["Wanted"]))),
        ]:
            large, small, ratio = in_turns(timer(work, full), timer(work, empty), 201)
            figure = f"{large * 1000:.2f} ms, {ratio:.2f} times an empty one's {small * 1000:.2f}"
            yield report(f"{kind.name}: {what}, 120,000", figure, "2 or less", ratio <= 2)


def timer(work: Callable[[Rig], None], rig: Rig) -> Callable[[], float]:
    def seconds() -> float:
        began = time.perf_counter()
        work(rig)
        return time.perf_counter() - began

    return seconds


def sleepers(kind: Kind) -> Iterator[bool]:
    """Memory is the proportional set size, which counts a shared page once."""
    with kind.rig() as rig:
        rig.publish("workflow Sleeper { @(Get-SmaVariable).Count; Checkpoint-Workflow; Start-Sleep 600 }")
        worker = psutil.Process(rig.worker().pid)
        rig.start("Sleeper", array_size=SLEEPERS)
        until(lambda: sum(job.checkpoint for job in rig.installation.jobs.owned()) == SLEEPERS)
        family = [worker, *worker.children(recursive=True)]
        gibibytes = sum(process.memory_full_info().pss for process in family) / (1 << 30)
        if kind.cluster:
            clients = "SELECT count(*) - 1 FROM pg_stat_activity WHERE datname = current_database() AND client_port > 0"
            [(connections,)] = rig.installation.database.query(text(clients))
        else:
            connections = sum(file.path.endswith(".db") for process in family for file in process.open_files())
        figure = f"{gibibytes:.2f} GiB, {connections} connection{'s' * (connections != 1)}"
        yield report(
            f"{kind.name}: 120 sleeping jobs", figure, "under 2 GiB and 10", gibibytes < 2 and connections < 10
        )


def failover(kind: Kind) -> Iterator[bool]:
    """The second worker has a home of its own, as on another machine, so it must wait for the default lease."""
    with kind.rig() as rig:
        rig.publish("workflow Long { Checkpoint-Workflow; Start-Sleep 600 }")
        job, store = rig.start("Long"), rig.installation.jobs
        other_home = kind.folder / f"{kind.name} elsewhere"
        other_home.mkdir()
        (other_home / "key").write_bytes(rig.installation.settings.key_file.read_bytes())
        first = rig.worker("first", SMA_HOME=str(other_home))
        until(lambda: store.refresh(job).checkpoint)
        rig.worker("second")
        renewed = store.refresh(job).lease_until
        until(lambda: store.refresh(job).lease_until > renewed)  # The worst moment to die.
        first.kill()
        began = time.monotonic()
        until(lambda: store.refresh(job).worker == "second")
        over = time.monotonic() - began - rig.installation.settings.lease_seconds
        yield report(f"{kind.name}: failover", f"the lease {over:+.2f} s", "the lease +2 s", over <= 2)


if __name__ == "__main__":
    measures = [jobs, latency, checkpoints, resume, history, sleepers, failover]
    measures = [measure for measure in measures if measure.__name__ in sys.argv] or measures
    sys.exit(0 if all([met for kind in kinds() for measure in measures for met in measure(kind)]) else 1)  # noqa: C419
