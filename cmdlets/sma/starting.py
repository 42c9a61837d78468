"""Starting jobs of published runbooks, and waiting for them."""

from __future__ import annotations

import math
import time
from collections.abc import Callable
from typing import Annotated, Any

from cmdlets.sma.jobs import find_job
from cmdlets.sma.runbooks import Id, Name, find_runbook
from cmdlets.sma.service import reporting, script_error, service, service_cmdlet
from interpreter.commands.declaring import Call, Param, cmdlet
from interpreter.conversion import to_str
from interpreter.dotnet import core
from interpreter.dotnet.text.guids import Guid
from interpreter.errors import net_error
from interpreter.host import Effect
from runtime import launching
from runtime.errors import NotFound, Refused, ServiceError
from runtime.hosting import ServiceHost
from runtime.jobs import watching
from runtime.jobs.submitting import NO_TERMS, Terms
from runtime.model import Job, Runbook
from runtime.schedules import linking

Parameters = Annotated[Any, Param(type=core.IDICTIONARY)]


@service_cmdlet("Start-SmaRunbook", default_set="Name", should_process=True)
def start_sma_runbook(
    call: Call, *, name: Name = None, id: Id = None, parameters: Parameters = None, schedule_name: str | None = None
) -> None:
    """Queues a job of a published runbook, and gives its id.

    With -ScheduleName it runs nothing now, and gives the JobContextId of the jobs that the schedule will start.
    """
    runbook = find_runbook(call, name or id)
    if not call.should_process(runbook.name, call.command.name):
        return
    if schedule_name is not None:
        call.admit(Effect.ASSET, schedule_name)
        given = values_by_name(parameters)
        link = linking.link(_unattended(call), call.session.job.catalog, schedule_name, runbook.id, given)
        call.emit(Guid.parse(link.id))
    else:
        job_id = Guid.parse(_start(call, runbook, parameters).id)
        job_id.is_own_id = True  # SMA gives a bare Guid, but Microsoft's guides take it for a job.
        call.emit(job_id)


@cmdlet("Start-AutomationRunbook", error_source="RunbookConstructs.StartAutomationRunbook")
def start_automation_runbook(
    call: Call,
    *,
    name: Annotated[str, Param(position=0)],
    parameters: Parameters = None,
    run_on: str = "",
    job_id: Guid | None = None,
) -> Guid:
    """Queues a job of a published runbook, and gives its id. A second start with the same -JobId is refused."""
    try:
        if run_on and not _is_worker(call, run_on):
            raise NotFound(f"No worker is named '{run_on}'. 'sma worker --name' starts one of any name.")
        terms = Terms(worker=run_on or "", id=job_id.to_string() if job_id else None)
        return Guid.parse(_start(call, find_runbook(call, name), parameters, terms).id)
    except ServiceError as error:
        raise script_error(error) from error


@cmdlet("Wait-AutomationJob", error_source="RunbookConstructs.WaitAutomationJob")
def wait_automation_job(
    call: Call,
    *,
    id: list[Any],
    timeout_in_minutes: Annotated[float, Param(limits=(0, 2**31 - 1))] = math.inf,
    delay_in_seconds: Annotated[int, Param(limits=(0, 2**31 - 1))] = 0,
    output_jobs_transitioned_to_running: bool = False,
) -> None:
    """Waits until each job has ended or suspended, and gives its id. One that outlasts the timeout is an error.

    With -OutputJobsTransitionedToRunning it is enough that the job has begun to run.
    """

    def is_over(job: Job) -> bool:
        return job.at_rest or (output_jobs_transitioned_to_running and job.started_at is not None)

    deadline = time.monotonic() + timeout_in_minutes * 60
    for each in id:
        with reporting(call):
            job = _wait(call, find_job(call, each), is_over, deadline, delay_in_seconds)
            if is_over(job):
                call.emit(Guid.parse(job.id))
            else:
                state = service(call).installation.workers.explain(job)
                message = f"The wait for job {job.id} timed out. It is {job.state}. {state.explanation}".strip()
                call.error(net_error("System.TimeoutException", message, "Timeout", category="OperationTimeout"))


def values_by_name(parameters: Any) -> dict[str, Any]:
    return {} if parameters is None else {to_str(name): value for name, value in parameters.items()}


def _is_worker(call: Call, name: str) -> bool:
    workers = service(call).installation.workers
    known = [each.name for each in workers.all()] + [each.name for each in workers.deployment()]
    return name.lower() in map(str.lower, known)


def _start(call: Call, runbook: Runbook, parameters: Any, terms: Terms = NO_TERMS) -> Job:
    host = service(call)
    call.admit(Effect.JOB, runbook.name)
    job = launching.start(_unattended(call), call.session.job.catalog, runbook.name, values_by_name(parameters), terms)
    # Only for a person: in a job, $WarningPreference could turn this into an exception, and so into a second start.
    if host.actor.token is None and (obstacle := host.installation.workers.obstacle(job)):
        call.warning(f"The job will wait. {obstacle}")
    return job


def _unattended(call: Call) -> ServiceHost:
    """A missing parameter is refused, not asked for."""
    return ServiceHost(service(call).installation, actor=service(call).actor)


def _wait(call: Call, job: Job, is_over: Callable[[Job], bool], deadline: float, delay: float) -> Job:
    host = service(call)
    if job.token == host.actor.token:
        raise Refused(f"Job {job.id} would wait for itself, and so for ever.")

    def sleep(pause: float) -> None:
        call.session.cancel.sleep(min(max(pause, delay), deadline - time.monotonic()))

    looks = watching.watch(host.installation.jobs, job, sleep)
    return next(seen for seen in looks if is_over(seen) or time.monotonic() >= deadline)
