"""DBOS's side of the benchmarks. It runs in the peers' own environment, and prints one figure.

    python benchmarks/peers/with_dbos.py jobs|fleets|latency|steps|resume DATABASE_URL COUNT

SQLite is switched to write-ahead mode, and the queue is polled every 10 ms for throughput and every 1 ms for latency.
A limit on its concurrency only slows it, so it has none.
"""

import sqlite3
import statistics
import sys
import threading
import time
from contextlib import closing
from functools import partial

from dbos import DBOS

work, url, count = sys.argv[1], sys.argv[2], int(sys.argv[3])
if url.startswith("sqlite"):
    with closing(sqlite3.connect(url.removeprefix("sqlite:///"))) as connection:
        connection.execute("PRAGMA journal_mode = WAL")
DBOS(config={"name": "peer", "system_database_url": url, "log_level": "CRITICAL"})
interrupted_already: set[str] = set()


@DBOS.step()
def add(total: int, amount: int) -> int:
    return total + amount


@DBOS.step()
def patch(server: str) -> dict[str, str]:
    return {"Server": server, "Report": f"Patched {server}. " * 20}


@DBOS.step()
def clock() -> float:
    return time.time()


@DBOS.step()
def interrupt(workflow_id: str) -> None:
    if workflow_id not in interrupted_already:
        interrupted_already.add(workflow_id)
        canceller = threading.Thread(target=DBOS.cancel_workflow, args=[workflow_id])  # None may cancel itself.
        canceller.start()
        canceller.join()


@DBOS.workflow()
def three_steps(start: int) -> int:
    return add(add(add(start, 1), 2), 3)


@DBOS.workflow()
def patch_fleet(start: int) -> int:
    return start + len([patch(f"web{start + number}") for number in range(1, 9)])


@DBOS.workflow()
def first_step() -> float:
    return clock()


@DBOS.workflow()
def many_steps(count: int, interrupted: bool = False) -> tuple[int, float]:
    total = 0
    for _ in range(count):
        total = add(total, 1)
    if interrupted:
        interrupt(DBOS.workflow_id)
    return total, clock()


def jobs(count: int, workflow=three_steps, gain: int = 6) -> float:
    """Jobs a second, through the queue."""
    began = time.perf_counter()
    handles = [queue.enqueue(workflow, number) for number in range(count)]
    results = [handle.get_result(polling_interval_sec=0.01) for handle in handles]
    seconds = time.perf_counter() - began
    assert results == [number + gain for number in range(count)]
    return count / seconds


def latency(count: int) -> float:
    """The median seconds from submitting to the first step."""
    delays = []
    for _ in range(count):
        time.sleep(0.02)
        began = time.time()
        delays.append(queue.enqueue(first_step).get_result(polling_interval_sec=0.02) - began)
    return statistics.median(delays)


def steps(count: int) -> float:
    """Durable steps a second, in one workflow."""
    began = time.perf_counter()
    assert many_steps(count)[0] == count
    return count / (time.perf_counter() - began)


def resume(count: int) -> float:
    """The seconds that it takes to get back to where a workflow was after this many steps."""
    handle = DBOS.start_workflow(many_steps, count, True)
    while handle.get_status().status != "CANCELLED":
        time.sleep(0.1)
    time.sleep(0.5)
    began = time.time()
    total, reached = DBOS.resume_workflow(handle.workflow_id, queue_name="jobs").get_result()
    assert total == count
    return reached - began


DBOS.launch()
queue = DBOS.register_queue("jobs", polling_interval_sec={"jobs": 0.01, "fleets": 0.01, "steps": 60}.get(work, 0.001))
fleets = partial(jobs, workflow=patch_fleet, gain=8)
measure = {"jobs": jobs, "fleets": fleets, "latency": latency, "steps": steps, "resume": resume}[work]
measure(min(count, 20))
print(measure(count))
DBOS.destroy()
