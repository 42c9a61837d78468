"""Watching and controlling background jobs."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Annotated, Any

from interpreter.background.board import Board
from interpreter.background.tasks import ENDED
from interpreter.commands.declaring import Call, Param, Sink, cmdlet
from interpreter.conversion import convert
from interpreter.dotnet.core import BOOLEAN
from interpreter.dotnet.session.jobs import FAILURE, JOB, JOB_STATE, OUTPUT, WORKFLOW_JOB, JobObject, has_more_data
from interpreter.dotnet.text.guids import Guid
from interpreter.errors import AUTOMATION, PSError, net_error
from interpreter.members import get_member
from interpreter.modules import matching
from interpreter.patterns.wildcard import has_wildcard
from interpreter.streams import ERROR, INFORMATION, WARNING
from interpreter.values.enums import EnumValue

if TYPE_CHECKING:
    from interpreter.background.workflows import WorkflowTask

Ids = Annotated[list[int] | None, Param(position=0, mandatory=True, sets="Id")]
Names = Annotated[list[str] | None, Param(position=0, mandatory=True, sets="Name")]
Instances = Annotated[list[Guid] | None, Param(mandatory=True, sets="InstanceId")]
State = Annotated[EnumValue | None, JOB_STATE, Param(mandatory=True, sets="State")]
Commands = Annotated[list[str] | None, Param(mandatory=True, sets="Command")]
_JOBS = Param(name="Job", position=0, sets="Job", type=JOB.array())


def _no_job(message: str, what: str, target: Any) -> PSError:
    kind = f"{AUTOMATION}.PSArgumentException"
    error_id = f"JobWithSpecified{what}NotFound"
    return net_error(kind, f"The command cannot find {message}.", error_id, category="ObjectNotFound", target=target)


def _listed(call: Call) -> list[JobObject]:
    """The jobs that can be listed. Those that a resume has lost are named once, and then forgotten."""
    table = Board.of(call.session.job).listed
    for job in list(table.values.values()):
        if job.live is None:
            table.remove(job.id)
            call.warning(f"The background job '{job.name}' and its output were lost when this job was resumed.")
    return list(table.values.values())


def _chosen(call: Call) -> Iterator[JobObject]:
    """The jobs that the selecting parameters name."""
    bound = call.bound
    parents = list(Board.of(call.session.job).listed.values.values())
    known = [*parents, *(job.child for job in parents if job.child)]
    for number in bound.get("id") or ():
        if not (found := [job for job in known if job.id == number]):
            call.error(_no_job(f"a job with the job ID {number}", "Session", number))
        yield from found
    for name in bound.get("name") or ():
        fits = matching([name])
        found = [job for job in (parents if has_wildcard(name) else known) if fits(job.name)]
        if not found and not has_wildcard(name):
            call.error(_no_job(f"the job because the job name {name} was not found", "Name", name))
        yield from found
    for guid in bound.get("instanceid") or ():
        if not (found := [job for job in known if get_member(job, "InstanceId") == guid]):
            call.error(_no_job(f"a job with the instance identifier {guid.to_string()}", "InstanceId", guid))
        yield from found
    if "state" in bound:
        yield from (job for job in _listed(call) if job.task.state == bound["state"].name)
    if "command" in bound:
        yield from (job for job in _listed(call) if matching(bound["command"])(job.command_text.strip()))


def _with_jobs(call: Call, act: Callable[[list[JobObject]], object]) -> Sink:
    """Gather the jobs that are piped, given or named, and then act on them all."""
    jobs: list[JobObject] = []

    def gather(item: Any) -> None:
        jobs.extend(filter(None, convert(item, JOB.array()) or ()))

    return Sink(gather, lambda: act([*jobs, *_chosen(call)]))


def _wait(call: Call, is_over: Callable[[], object], seconds: float | None = None) -> bool:
    return Board.of(call.session.job).wait(call.session.cancel, is_over, seconds)


def _is_at_rest(job: JobObject, force: bool = False) -> bool:
    return job.task.state in ENDED or (job.task.state == "Suspended" and not force)


@cmdlet("Get-Job", default_set="Id", lacks="ChildJobState Before After Filter")
def get_job(
    call: Call,
    *,
    id: Annotated[list[int] | None, Param(position=0, sets="Id", by_name=True)] = None,
    name: Names = None,
    instance_id: Instances = None,
    state: State = None,
    command: Commands = None,
    include_child_job: bool = False,
    has_more_data_: Annotated[bool | None, Param(type=BOOLEAN)] = None,
    newest: int | None = None,
) -> list[JobObject]:
    """Lists the background jobs that this job has started."""
    jobs = [job for job in _chosen(call) if job.task] if id or call.parameter_set != "Id" else _listed(call)
    jobs = [job for job in jobs if has_more_data_ in (None, has_more_data(job))]
    if newest is not None:
        jobs = sorted(jobs, key=lambda job: -(job.task.ended or 0))[:newest]
    return [each for job in jobs for each in (job, include_child_job and job.child) if isinstance(each, JobObject)]


@cmdlet("Wait-Job", input=_JOBS, default_set="Job", lacks="Filter")
def wait_job(
    call: Call,
    *,
    id: Ids = None,
    name: Names = None,
    instance_id: Instances = None,
    state: State = None,
    any_: bool = False,
    timeout: Annotated[int, Param(aliases="TimeoutSec", limits=(-1, 2**31 - 1))] = -1,
    force: bool = False,
) -> Sink:
    """Waits until jobs have ended or are suspended. If the time runs out first, it writes nothing."""

    def wait(jobs: list[JobObject]) -> None:
        def is_over() -> bool:
            return (any if any_ else all)(_is_at_rest(job, force) for job in jobs)

        if jobs and _wait(call, is_over, None if timeout < 0 else timeout):
            for job in [job for job in jobs if _is_at_rest(job, force)][: 1 if any_ else None]:
                call.emit(job)

    return _with_jobs(call, wait)


def deliver(call: Call, stream: int, record: Any) -> None:
    if stream == OUTPUT:
        call.emit(record)
    elif stream in (ERROR, FAILURE):
        call.error(record)
    elif stream == INFORMATION:
        call.information(record)
    else:  # The job's own preference has let it through.
        call.session.report(stream, record, call.action(WARNING) if stream == WARNING else "Continue")


def _receive(call: Call, jobs: list[JobObject], *, keep: bool, wait: bool, force: bool) -> None:
    """While it waits, records are passed on as they come, from whichever job has some."""
    while jobs:
        waiting = [job for job in jobs if wait and not _is_at_rest(job, force)]
        for job in jobs:
            for stream, record in job.task.take(keep=keep):
                deliver(call, stream, record)
        jobs = waiting
        _wait(call, lambda: not jobs or any(job.task.records or _is_at_rest(job, force) for job in jobs))  # noqa: B023


@cmdlet(
    "Receive-Job",
    input=_JOBS,
    default_set="Job",
    lacks="ComputerName Location Session NoRecurse WriteEvents WriteJobInResults",
)
def receive_job(
    call: Call,
    *,
    id: Ids = None,
    name: Names = None,
    instance_id: Instances = None,
    keep: bool = False,
    wait: bool = False,
    force: bool = False,
    auto_remove_job: bool = False,
) -> Sink:
    """Writes what jobs have written so far, each record to its own stream."""
    if (auto_remove_job and not wait) or (keep and wait):
        rule = "-Keep parameter cannot be used with" if wait else "-AutoRemoveJob parameter cannot be used without"
        message = f"The {rule} the -Wait parameter"
        raise net_error(f"{AUTOMATION}.PSInvalidOperationException", message, "InvalidOperation")

    def receive(jobs: list[JobObject]) -> None:
        _receive(call, jobs, keep=keep, wait=wait, force=force)
        for job in jobs:
            if auto_remove_job and job.task.state in ENDED:
                job.task.board.listed.remove(job.id)

    return _with_jobs(call, receive)


def _stop(call: Call, jobs: list[JobObject]) -> None:
    for job in reversed(jobs):  # The last first, or one that waits for its turn would get it.
        job.task.stop()
    _wait(call, lambda: all(job.task.state in ENDED for job in jobs))


def _approved(call: Call, jobs: list[JobObject]) -> list[JobObject]:
    return [job for job in jobs if call.should_process(job.name, call.command.name)]


@cmdlet("Stop-Job", input=_JOBS, default_set="Job", should_process=True, lacks="Filter")
def stop_job(
    call: Call,
    *,
    id: Ids = None,
    name: Names = None,
    instance_id: Instances = None,
    state: State = None,
    pass_thru: bool = False,
) -> Sink:
    """Stops jobs, and waits until they have stopped."""

    def stop(jobs: list[JobObject]) -> None:
        _stop(call, jobs := _approved(call, jobs))
        for job in jobs if pass_thru else ():
            call.emit(job)

    return _with_jobs(call, stop)


@cmdlet("Remove-Job", input=_JOBS, default_set="Job", should_process=True, lacks="Filter")
def remove_job(
    call: Call,
    *,
    id: Ids = None,
    name: Names = None,
    instance_id: Instances = None,
    state: State = None,
    command: Commands = None,
    force: Annotated[bool, Param(aliases="F")] = False,
) -> Sink:
    """Forgets jobs that have ended. With -Force it stops them first."""

    def remove(jobs: list[JobObject]) -> None:
        jobs = _approved(call, jobs)
        _stop(call, [job for job in jobs if force and job.live])
        for job in jobs:
            if job.live is None or job.task.state in ENDED:
                Board.of(call.session.job).listed.remove(job.id)
                continue
            message = (
                f"The command cannot remove the job with the job ID {job.id} because the job is not finished. "
                "To remove the job, first stop the job, or use the Force parameter."
            )
            error_id = "JobObjectNotFinishedCannotBeRemoved"
            call.error(net_error("System.ArgumentException", message, error_id, category="InvalidOperation"))

    return _with_jobs(call, remove)


def _workflow_jobs(call: Call, jobs: list[JobObject], *states: str) -> Iterator[tuple[JobObject, WorkflowTask]]:
    from interpreter.background.workflows import WorkflowTask

    for job in _approved(call, jobs):
        task = job.task
        if isinstance(task, WorkflowTask) and task.state in states:
            yield job, task
            continue
        why = f"it is {task.state}" if job.net_type is WORKFLOW_JOB else "only a workflow's job takes checkpoints"
        message = f"{call.command.name} cannot be used on the job '{job.name}', because {why}."
        call.error(net_error("System.InvalidOperationException", message, "InvalidJobState", target=job))


@cmdlet("Suspend-Job", input=_JOBS, default_set="Job", should_process=True, lacks="Filter")
def suspend_job(
    call: Call,
    *,
    id: Ids = None,
    name: Names = None,
    instance_id: Instances = None,
    state: State = None,
    force: Annotated[bool, Param(aliases="F")] = False,
    wait: bool = False,
) -> Sink:
    """Suspends workflow jobs at their next checkpoint. With -Force they stop at once, and keep their last."""

    def suspend(jobs: list[JobObject]) -> None:
        suspending = dict(_workflow_jobs(call, jobs, "Running", "Suspending", "Suspended"))
        for task in suspending.values():
            task.suspend(force=force)
        _wait(call, lambda: not (wait or force) or all(map(_is_at_rest, suspending)))
        for job in suspending:
            call.emit(job)

    return _with_jobs(call, suspend)


@cmdlet("Resume-Job", input=_JOBS, default_set="Job", should_process=True, lacks="Filter")
def resume_job(
    call: Call,
    *,
    id: Ids = None,
    name: Names = None,
    instance_id: Instances = None,
    state: State = None,
    label: str | None = None,
    wait: bool = False,
) -> Sink:
    """Continues suspended workflow jobs from their last checkpoint. -Wait returns when they end or suspend again."""

    def resume(jobs: list[JobObject]) -> None:
        resumed = []
        for job, task in _workflow_jobs(call, jobs, "Suspending", "Suspended", "Running"):
            _wait(call, lambda task=task: task.state != "Suspending")  # type: ignore[misc]
            try:
                task.resume(label)
                resumed.append(job)
            except PSError as error:
                call.error(error)
        _wait(call, lambda: not wait or all(map(_is_at_rest, resumed)))
        for job in resumed:
            call.emit(job)

    return _with_jobs(call, resume)
