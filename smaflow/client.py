"""Starting, watching and controlling this installation's jobs from Python."""

from __future__ import annotations

import math
import time
from collections.abc import Iterator, Mapping, Sequence
from datetime import UTC, datetime
from typing import Any, Literal, NamedTuple, Self
from uuid import UUID

from interpreter.host import Stream
from interpreter.values.tables import Hashtable
from runtime import launching, model
from runtime.hosting import ServiceHost
from runtime.installation import Installation
from runtime.jobs import watching
from runtime.jobs.submitting import Terms
from runtime.settings import Settings
from runtime.states import State

StreamName = Literal["Output", "Host", "Error", "Warning", "Verbose", "Debug", "Progress"]


class Status(NamedTuple):
    """Where a job stood at one moment."""

    state: State
    reason: str
    """Why it waits, or why it suspended or ended as it did."""
    exit_code: int | None
    errors: int
    warnings: int
    started_at: datetime | None
    ended_at: datetime | None


class Record(NamedTuple):
    stream: StreamName
    text: str
    """With its line end."""
    time: datetime


class Client:
    """The installation that `sma` would use in this environment. Close it, or use it in `with`."""

    def __init__(self) -> None:
        self._host = ServiceHost(Installation(Settings.from_environment()))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        """Its jobs run on."""
        self._host.installation.__exit__()

    def start(
        self,
        runbook: str,
        parameters: Mapping[str, Any] | None = None,
        *,
        after: Sequence[Job] = (),
        retries: int = 0,
        timeout: float | None = None,
        worker: str = "",
        id: UUID | None = None,
    ) -> Job:
        """Queue a job of a published runbook. A second start with the same `id` is refused."""
        from cmdlets import CATALOG

        given = {name: _for_script(name, value) for name, value in (parameters or {}).items()}
        terms = Terms(
            after=[each._stored for each in after],
            retries=retries,
            timeout=timeout,
            worker=worker,
            id=None if id is None else str(UUID(str(id))),
        )
        return Job(self._host, launching.start(self._host, CATALOG, runbook, given, terms))

    def job(self, id: UUID | str) -> Job:
        """By its id, or by as much of the start of it as fits only one."""
        return Job(self._host, self._host.installation.jobs.find(str(id)))


class Job:
    """A job in the store, from `Client.start` or `Client.job`. Each method looks at it afresh."""

    def __init__(self, host: ServiceHost, stored: model.Job) -> None:
        self.id = UUID(stored.id)
        self.runbook = stored.runbook_name
        self._host = host
        self._stored = stored

    def __repr__(self) -> str:
        return f"<Job {self.id} of {self.runbook}>"

    def status(self) -> Status:
        return self._status(self._read())

    def wait(self, timeout: float | None = None) -> Status:
        """Return once the job has ended or suspended, whether well or badly. A TimeoutError leaves it running."""
        deadline = time.monotonic() + (math.inf if timeout is None else timeout)
        job = watching.wait(self._host.installation.jobs, self._stored, deadline=deadline)
        status = self._status(job)
        if not job.at_rest:
            raise TimeoutError(f"Job {self.id} is still {status.state}. {status.reason}".strip())
        return status

    def output(self) -> str:
        """The text of the output stream so far, each record once."""
        return "".join(record.text for record in self._host.installation.jobs.output(self._read(), [Stream.OUTPUT]))

    def records(self, *, follow: bool = False) -> Iterator[Record]:
        """Those of every stream, in order. With `follow`, they keep coming until the job ends or suspends."""
        jobs, job = self._host.installation.jobs, self._read()
        for record in watching.follow(jobs, job) if follow else jobs.output(job):
            yield Record(record.stream.value, record.text, datetime.fromtimestamp(record.time, UTC))

    def suspend(self) -> None:
        """Ask it to suspend at its next checkpoint."""
        self._host.installation.jobs.suspend(self._read(), self._host.actor)

    def resume(self, *, label: str | None = None, note: str | None = None) -> None:
        """Give it back to the workers. `label` releases only what waits at that `Suspend-Workflow -Label`."""
        self._host.resume(self._read(), label, note=note)

    def stop(self, *, note: str | None = None) -> None:
        """End it for good."""
        self._host.installation.jobs.stop(self._read(), self._host.actor, note)

    def _read(self) -> model.Job:
        return self._host.installation.jobs.refresh(self._stored)

    def _status(self, job: model.Job) -> Status:
        reason = self._host.installation.workers.explain(job).explanation
        started, ended = (
            None if at is None else datetime.fromtimestamp(at, UTC) for at in (job.started_at, job.ended_at)
        )
        return Status(job.state, reason, job.exit_code, job.errors, job.warnings, started, ended)


def _for_script(name: str, value: Any) -> Any:
    from cmdlets.plug_ins.results import to_script

    try:
        return to_script(value, table=Hashtable)  # Bound to [hashtable], an ordered one would come to heed case.
    except (TypeError, ValueError, RecursionError):
        message = f"A runbook cannot hold the value of the parameter '{name}'. Use plain values, dicts or dataclasses."
        raise TypeError(message) from None
