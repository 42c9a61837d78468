"""Reading and controlling jobs."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Annotated, Any, Literal

from cmdlets.sma.service import (
    NAMESPACE,
    date,
    entity,
    guid,
    key_of,
    reporting,
    script_error,
    service,
    service_cmdlet,
)
from interpreter import ambient
from interpreter.commands.declaring import Call, Param
from interpreter.dotnet import core
from interpreter.dotnet.time.dates import DateTime
from interpreter.formatting.views import ListView, add_views
from interpreter.host import Effect, Stream
from interpreter.values.base import Frozen
from interpreter.values.objects import Computed, PSObject
from interpreter.values.tables import Hashtable
from runtime.errors import NotFound, ServiceError
from runtime.hosting import ServiceHost
from runtime.jobs.store import Filter
from runtime.model import Job
from runtime.states import Cause, State
from runtime.workers import explained

JobId = Annotated[Any, Param(aliases="JobId", pipeline=True)]
"""An id, the start of one, or a job from Get-SmaJob."""

STREAMS: dict[str, tuple[Stream, ...]] = {
    "Any": tuple(Stream),
    **{stream.value: (stream,) for stream in Stream if stream is not Stream.HOST},
}


@service_cmdlet("Get-SmaJob", default_set="All")
def get_sma_job(
    call: Call,
    *,
    id: Annotated[list[Any] | None, Param(sets="Id", mandatory=True, aliases="JobId", pipeline=True)] = None,
    context_id: Annotated[list[str] | None, Param(sets="ContextId", mandatory=True, aliases="JobContextId")] = None,
    runbook_id: Annotated[list[str] | None, Param(sets="RunbookId", mandatory=True)] = None,
    runbook_name: Annotated[list[str] | None, Param(sets="RunbookName", mandatory=True)] = None,
) -> None:
    """Gets jobs, newest first. Each that waits says why."""
    store = service(call).installation.jobs
    if not (keys := id or context_id or runbook_id):
        return _write(call, store.newest_first(Filter(runbooks=list(runbook_name or ()))))
    for key in keys:
        with reporting(call):
            _write(call, [find_job(call, key)] if id else (_of_context if context_id else jobs_of_runbook)(call, key))
    return None


@service_cmdlet("Get-SmaJobOutput")
def get_sma_job_output(
    call: Call,
    *,
    id: JobId,
    stream: Annotated[str, Param(aliases="OutputType", choices=tuple(STREAMS))],
    start_time: DateTime | None = None,
) -> None:
    """Gets the records that a job has written to a stream, each once."""
    job = find_job(call, id)
    origin = {"JobId": guid(job.id), "RunbookVersionId": guid(job.version_id)}
    after = start_time.timestamp() if start_time else 0
    for record in service(call).installation.jobs.output(job, STREAMS[stream]):
        if record.time > after:
            texts = {"StreamTypeName": record.stream.value, "StreamText": record.text}
            call.emit(entity("JobStream", **origin, Attempt=record.attempt, StreamTime=date(record.time), **texts))


@service_cmdlet("Suspend-SmaJob", should_process=True)
def suspend_sma_job(call: Call, *, id: JobId) -> None:
    """Asks a running job to suspend at its next checkpoint."""
    request(call, id, "suspend")


@service_cmdlet("Resume-SmaJob", should_process=True)
def resume_sma_job(call: Call, *, id: JobId) -> None:
    """Continues a suspended or crashed job from its last checkpoint. One that began in a terminal runs in this one."""
    request(call, id, "resume")


@service_cmdlet("Stop-SmaJob", should_process=True)
def stop_sma_job(call: Call, *, id: JobId) -> None:
    """Ends a job for good."""
    request(call, id, "stop")


def find_job(call: Call, id: Any) -> Job:
    return service(call).installation.jobs.find(key_of(id, "JobId"))


def request(call: Call, id: Any, what: Literal["suspend", "resume", "stop"]) -> None:
    host = service(call)
    job = find_job(call, id)
    if call.should_process(f"{job.runbook_name} ({job.id})", call.command.name):
        call.admit(Effect.JOB, job.id)
        if what == "resume":
            host.resume(job)
        else:
            getattr(host.installation.jobs, what)(job, host.actor)


def jobs_of_runbook(call: Call, id: str, states: Iterable[State] = ()) -> Iterator[Job]:
    """Not those of a file, or of a runbook since removed, that had the same name."""
    installation = service(call).installation
    runbook = installation.runbooks.find(id)
    named = installation.jobs.newest_first(Filter(list(states), [runbook.name]))
    return (job for job in named if job.runbook_id == runbook.id)


def _of_context(call: Call, id: str) -> Iterator[Job]:
    """A schedule's link is the context of all the jobs that it starts. Any other job is its own."""
    store, id = service(call).installation.jobs, id.lower()
    try:
        job = store.find(id)
    except NotFound:
        return store.newest_first(Filter(context_id=id)) if id.isprintable() else iter(())
    return iter([job] if job.id == id and job.context_id is None else [])


def status_details(job: Job) -> str:
    is_evicted = job.state is State.QUEUED and job.cause is Cause.EVICTION
    return "Running, waiting for resources" if is_evicted else job.explanation


class _ParametersGetter(Frozen, tag="job parameters"):
    """Stands for a script property's block. Parameters may be large or private, so only a script that asks has them."""

    saved = ()
    net_type = core.OBJECT
    text = "<# the job's stored parameters #>"

    def evaluate(self, this: PSObject) -> Hashtable:
        from runtime.launching import parameters_of

        host = ambient.session().job.host.outermost
        assert isinstance(host, ServiceHost)
        try:
            return Hashtable(parameters_of(host, host.installation.jobs.find(key_of(this, "JobId"))).items())
        except ServiceError as error:
            raise script_error(error) from error


_PARAMETERS = Computed("ScriptProperty", _ParametersGetter())


def with_parameters(job: PSObject) -> PSObject:
    job.put_computed("JobParameters", _PARAMETERS)
    return job


def _write(call: Call, jobs: Iterable[Job]) -> None:
    for job in explained(service(call).installation.workers, jobs):
        call.emit(with_parameters(_job_object(job)))


def _job_object(job: Job) -> PSObject:
    id, status, modified = guid(job.id), job.status, date(job.modified_at)
    return entity(
        "Job",
        JobId=id,
        RunbookName=job.runbook_name,
        JobStatus=status,
        StatusDetails=status_details(job),
        JobException=job.exception,
        CreationTime=date(job.created_at),
        StartTime=date(job.started_at),
        EndTime=date(job.ended_at),
        LastModifiedTime=modified,
        ErrorCount=job.errors,
        WarningCount=job.warnings,
        JobContextId=guid(job.context_id) or id,
        RunbookId=guid(job.runbook_id),
        RunbookVersionId=guid(job.version_id),
        RunbookWorker=job.worker or None,
        Reason=job.explanation,
        # As Microsoft's guides spell them
        Id=id,
        Status=status,
        LastModifiedDate=modified,
    )


_SHOWN = "JobId RunbookName JobStatus StatusDetails JobException CreationTime StartTime EndTime LastModifiedTime"
add_views(f"{NAMESPACE}.Job", ListView(*_SHOWN.split(), "ErrorCount", "WarningCount"))
