"""Temporal's side of the benchmarks. It runs in the peers' own environment, and prints one figure.

    python benchmarks/peers/with_temporal.py jobs|latency|steps sqlite:///FILE COUNT

It uses the development server on a file, and ordinary activities with eager start: a local activity is not stored
before the next one runs.
"""

import asyncio
import statistics
import sys
import time
from datetime import timedelta
from pathlib import Path
from uuid import uuid4

from temporalio import activity, workflow
from temporalio.client import Client, WorkflowHandle
from temporalio.testing import WorkflowEnvironment
from temporalio.worker import UnsandboxedWorkflowRunner, Worker

PATIENCE = timedelta(minutes=5)


@activity.defn
async def add(total: int, amount: int) -> int:
    return total + amount


@activity.defn
async def clock() -> float:
    return time.time()


@workflow.defn
class Steps:
    @workflow.run
    async def run(self, total: int, amounts: list[int]) -> int:
        for amount in amounts:
            total = await workflow.execute_activity(add, args=[total, amount], start_to_close_timeout=PATIENCE)
        return total


@workflow.defn
class FirstStep:
    @workflow.run
    async def run(self) -> float:
        return await workflow.execute_activity(clock, start_to_close_timeout=PATIENCE)


async def start(client: Client, name: str, *arguments: object) -> WorkflowHandle:
    return await client.start_workflow(
        name, args=arguments, id=str(uuid4()), task_queue="jobs", request_eager_start=True
    )


async def jobs(client: Client, count: int) -> float:
    began = time.perf_counter()
    handles = [await start(client, "Steps", number, [1, 2, 3]) for number in range(count)]
    assert [await handle.result() for handle in handles] == [number + 6 for number in range(count)]
    return count / (time.perf_counter() - began)


async def latency(client: Client, count: int) -> float:
    delays = []
    for _ in range(count):
        await asyncio.sleep(0.02)
        began = time.time()
        delays.append(await (await start(client, "FirstStep")).result() - began)
    return statistics.median(delays)


async def steps(client: Client, count: int) -> float:
    began = time.perf_counter()
    assert await (await start(client, "Steps", 0, [1] * count)).result() == count
    return count / (time.perf_counter() - began)


async def main(work: str, url: str, count: int) -> None:
    server = await WorkflowEnvironment.start_local(
        dev_server_existing_path=str(Path(sys.prefix, "server/bin/temporal")),
        dev_server_database_filename=url.removeprefix("sqlite:///"),
        dev_server_log_level="never",
        dev_server_extra_args=[
            *("--sqlite-pragma", "journal_mode=WAL", "--sqlite-pragma", "synchronous=FULL"),
            *("--dynamic-config-value", "system.enableActivityEagerExecution=true"),
        ],
    )
    definitions = {"workflows": [Steps, FirstStep], "activities": [add, clock]}
    async with (
        server,
        Worker(server.client, task_queue="jobs", workflow_runner=UnsandboxedWorkflowRunner(), **definitions),
    ):
        measure = {"jobs": jobs, "latency": latency, "steps": steps}[work]
        await measure(server.client, 10)
        figure = await measure(server.client, count)
    print(figure)


asyncio.run(main(sys.argv[1], sys.argv[2], int(sys.argv[3])))
