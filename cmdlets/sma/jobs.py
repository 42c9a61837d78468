"""Reading and controlling jobs."""

from __future__ import annotations

from collections.abc import Callable
from typing import Annotated, Any

from cmdlets.sma.service import date, entity, reporting, service, service_cmdlet
from interpreter.commands.declaring import Call, Param
from interpreter.conversion import to_str
from interpreter.dotnet.text.guids import Guid
from interpreter.dotnet.time.dates import DateTime
from interpreter.host import Effect, Stream
from interpreter.values.objects import PSObject
from runtime.model import Actor, Job

JobId = Annotated[Any, Param(aliases="JobId", pipeline=True)]
"""An id, the start of one, or a job from Get-SmaJob."""

_STREAMS: dict[str, tuple[Stream, ...]] = {
    "Any": tuple(Stream),
    **{stream.value: (stream,) for stream in Stream if stream is not Stream.HOST},
}


@service_cmdlet("Get-SmaJob", default_set="All", lacks="ContextId JobContextId RunbookId")
def get_sma_job(
    call: Call,
    *,
    id: Annotated[list[Any] | None, Param(sets="Id", mandatory=True, aliases="JobId", pipeline=True)] = None,
    runbook_name: Annotated[list[str] | None, Param(sets="RunbookName", mandatory=True)] = None,
) -> None:
    """Gets jobs, newest first."""
    jobs = service(call).installation.jobs
    if id is not None:
        for each in id:
            with reporting(call):
                call.emit(_job_object(_find(call, each)))
        return
    names = {name.lower() for name in runbook_name or ()}
    for job in jobs.newest_first():
        if not names or job.runbook_name.lower() in names:
            call.emit(_job_object(job))


@service_cmdlet("Get-SmaJobOutput")
def get_sma_job_output(
    call: Call,
    *,
    id: JobId,
    stream: Annotated[str, Param(aliases="OutputType", choices=tuple(_STREAMS))],
    start_time: DateTime | None = None,
) -> None:
    """Gets the records that a job has written to a stream, each once."""
    jobs = service(call).installation.jobs
    job = _find(call, id)
    job_id, after = Guid.parse(job.id), start_time.timestamp() if start_time else 0
    for record in jobs.output(job, _STREAMS[stream]):
        if record.time > after:
            texts = {"StreamTypeName": record.stream.value, "StreamText": record.text}
            call.emit(entity("JobStream", JobId=job_id, Attempt=record.attempt, StreamTime=date(record.time), **texts))


@service_cmdlet("Suspend-SmaJob", should_process=True)
def suspend_sma_job(call: Call, *, id: JobId) -> None:
    """Asks a running job to suspend at its next checkpoint."""
    _request(call, id, service(call).installation.jobs.suspend)


@service_cmdlet("Resume-SmaJob", should_process=True)
def resume_sma_job(call: Call, *, id: JobId) -> None:
    """Continues a suspended or crashed job from its last checkpoint. One that began in a terminal runs in this one."""
    _request(call, id, lambda job, actor: service(call).resume(job))


@service_cmdlet("Stop-SmaJob", should_process=True)
def stop_sma_job(call: Call, *, id: JobId) -> None:
    """Ends a job for good."""
    _request(call, id, service(call).installation.jobs.stop)


def _find(call: Call, id: Any) -> Job:
    return service(call).installation.jobs.find(to_str(id.values.get("jobid", id) if isinstance(id, PSObject) else id))


def _request(call: Call, id: Any, make: Callable[[Job, Actor], Job]) -> None:
    host = service(call)
    job = _find(call, id)
    if call.should_process(f"{job.runbook_name} ({job.id})", call.command.name):
        call.admit(Effect.JOB, job.id)
        make(job, host.actor)


def _job_object(job: Job) -> PSObject:
    return entity(
        "Job",
        JobId=Guid.parse(job.id),
        RunbookName=job.runbook_name,
        JobStatus=job.status,
        JobException=job.exception,
        CreationTime=date(job.created_at),
        StartTime=date(job.started_at),
        EndTime=date(job.ended_at),
        LastModifiedTime=date(job.modified_at),
        ErrorCount=job.errors,
        WarningCount=job.warnings,
    )
