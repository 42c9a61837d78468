"""The workers that have reported, the deployment that says which may serve, and why a job is still queued."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from runtime.database import Database, Topic
from runtime.errors import Refused
from runtime.fencing import check_actor
from runtime.jobs.presence import Presence
from runtime.model import Actor, Job, Worker
from runtime.states import State

MAX_NAME_LENGTH = 255


class Deployed(NamedTuple):
    name: str
    created_at: float


class Outlook(NamedTuple):
    """What stands between queued jobs and a worker, at one moment."""

    workers: list[Worker]
    """Those that are alive."""
    full_lanes: dict[str, int]
    """The limit of each runbook that has reached it."""

    def obstacle(self, job: Job) -> str | None:
        """What would keep the job queued for good, if anything."""
        able = [worker for worker in self.workers if job.pinned_to in ("", worker.name.lower())]
        which = f"Its worker, {job.pinned_to}," if job.pinned_to else "Every worker"
        if not able:
            return f"{which} is not running." if job.pinned_to else "No worker is running. 'sma worker' starts one."
        if not any(worker.is_deployed for worker in able):
            return f"{which} is outside the deployment. New-SmaRunbookWorkerDeployment changes that."
        if not any(worker.is_deployed and not worker.draining for worker in able):
            return f"{which} is shutting down."
        return None

    def explain(self, job: Job) -> Job:
        why = self.obstacle(job) or "Waiting for a free slot."
        if job.lane in self.full_lanes:
            why = f"{job.runbook_name} may run {self.full_lanes[job.lane]} at a time, and that many are running."
        return job._replace(waiting=why)


class Workers:
    def __init__(self, database: Database, presence: Presence) -> None:
        self._database = database
        self._presence = presence

    def all(self) -> list[Worker]:
        """Those that have died are listed for a day, unless their jobs were taken up on the same machine."""
        deployed = {each.name.lower() for each in self.deployment()}
        workers = []
        for *fields, now in self._database.rows("list_workers"):
            worker = Worker(*fields)
            is_alive = worker.lease_until > now and not self._presence.is_dead(worker.owner)
            is_deployed = not deployed or worker.name.lower() in deployed
            workers.append(worker._replace(draining=bool(worker.draining), is_alive=is_alive, is_deployed=is_deployed))
        return workers

    def outlook(self) -> Outlook:
        running = dict(self._database.rows("count_running_by_lane"))
        full = {id: limit for id, limit in self._database.rows("list_limits") if running.get(id, 0) >= limit}
        return Outlook([worker for worker in self.all() if worker.is_alive], full)

    def obstacle(self, job: Job) -> str | None:
        """What keeps the job waiting until a person acts, if anything."""
        if job.foreground or job.state not in (State.PENDING, State.QUEUED):
            return None
        if job.unmet and (rows := self._database.rows("find_suspended_prerequisite", dependent=job.number)):
            suspended = Job.from_row(rows[0])
            return f"It needs job {suspended.id}, which is Suspended. {suspended.reason}"
        return self.outlook().obstacle(job)

    def obstacle_for_new(self, pinned_to: str = "") -> str | None:
        """What would keep a job waiting if it were submitted now."""
        return self.outlook().obstacle(Job.new("", pinned_to=pinned_to.lower()))

    def explain(self, job: Job) -> Job:
        """The job, saying why it waits."""
        return next(self.explain_each([job]))

    def explain_each(self, jobs: Iterable[Job]) -> Iterator[Job]:
        return explained(self, jobs)

    def deployment(self) -> list[Deployed]:
        """While it is empty, any worker serves."""
        return [Deployed(*row) for row in self._database.rows("list_deployment")]

    def in_effect(self) -> list[Deployed]:
        """The deployment or, while there is none, all that are running."""
        running = {
            worker.name.lower(): Deployed(worker.name, worker.started_at) for worker in self.all() if worker.is_alive
        }
        return self.deployment() or list(running.values())

    def deploy(self, names: Sequence[str], actor: Actor) -> list[Deployed]:
        """Replace the whole list. A worker that it leaves out finishes its jobs, and takes no more."""
        for name in names:
            check_worker_name(name)
        with self._database:
            self._database.exclude("deployment")
            check_actor(self._database, actor)
            self._database.write("clear_deployment", {})
            for place, (folded_name, name) in enumerate({name.lower(): name for name in names}.items()):
                self._database.write("deploy_worker", {"folded_name": folded_name, "name": name, "place": place})
            self._database.notify(Topic.WORK)
            return self.deployment()


def explained(workers: Workers, jobs: Iterable[Job]) -> Iterator[Job]:
    """`explain_each` for a job's process, which cannot send its worker an iterator."""
    outlook = cache(workers.outlook)
    return (outlook().explain(job) if job.state is State.QUEUED and not job.foreground else job for job in jobs)


def check_worker_name(name: str) -> None:
    if not name or name != name.strip() or len(name) > MAX_NAME_LENGTH or not name.isprintable():
        raise Refused(f"A worker's name is 1 to {MAX_NAME_LENGTH} printable characters, with no blank at either end.")
    if "," in name:  # A list that a shell has passed as one word. Deployed, it would leave every worker out.
        raise Refused(f"'{name}' cannot name a worker, since it has a comma. For several: sma worker deploy NAME NAME")
