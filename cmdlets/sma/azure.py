"""Azure Automation's job cmdlets, in their three spellings, for the accounts that mean this installation."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from typing import Annotated, Any, TypeVar

from cmdlets.sma.jobs import STREAMS, find_job, jobs_of_runbook, request, status_details, with_parameters
from cmdlets.sma.service import date, guid, reporting, service
from interpreter.commands.cmdlet import Cmdlet, make_parameter
from interpreter.commands.declaring import DECLARED, Call, Param
from interpreter.commands.signature import Parameter, Signature
from interpreter.dotnet import core
from interpreter.dotnet.time.dates import DateTime, DateTimeOffset
from interpreter.errors import net_error
from interpreter.formatting.views import ListView, add_views
from interpreter.values.arrays import Array
from interpreter.values.objects import PSObject
from interpreter.values.tables import Hashtable
from runtime.errors import NotFound
from runtime.jobs.output import Record
from runtime.jobs.store import Filter
from runtime.model import Job
from runtime.states import Cause, State, sma_status
from runtime.workers import explained

F = TypeVar("F", bound=Callable[..., Any])

JobId = Annotated[Any, Param(position=2, aliases="JobId", by_name=True)]

_MODELS = "Microsoft.Azure.Commands.Automation.Model"
_PORTAL_WORDS = {"Queued": "New", "Starting": "Activating"}
_STATUSES = (*_PORTAL_WORDS, *sorted({sma_status(state, cause) for state in State for cause in Cause}))


class _AzureCmdlet(Cmdlet):
    """Also has the parameters that name an account. A call for an account of Azure's own is the real module's."""

    def __init__(self, name: str, function: Callable[..., Any], default_set: str) -> None:
        super().__init__(name, function, None, default_set, False, "", f"{_MODELS}.{name.replace('-', '')}")
        account = [_naming("AutomationAccountName", 1)]
        if _is_classic(name):
            account.append(Parameter("Profile"))
        else:
            profile = Parameter("DefaultProfile", aliases=("AzContext", "AzureRmContext", "AzureCredential"))
            account += [_naming("ResourceGroupName", 0, required=False), profile]
        self._signature = Signature([*account, *self.signature().declared], advanced=True, default_set=default_set)

    def _invoke(self, call: Call) -> None:
        account = call.bound["automationaccountname"]
        installation = service(call).installation
        with reporting(call):
            aliases = installation.configuration.read()["AutomationAccountAliases"] if installation.exists else ()
            if account.lower() in map(str.lower, aliases):
                super()._invoke(call)
            else:
                _hand_over(call, account)


def _naming(name: str, position: int, *, required: bool = True) -> Parameter:
    return make_parameter(name, core.STRING, [Param(position=position, by_name=True)], required)


def _is_classic(name: str) -> bool:
    return "-AzureAutomation" in name


def _hand_over(call: Call, account: str) -> None:
    from interpreter.hosted.commands import hand_over

    if not hand_over(call):
        message = (
            f"The account '{account}' is not this installation, and no real PowerShell here has the module that "
            "could ask Azure. If this installation has replaced that account, add its name to the setting "
            "AutomationAccountAliases, with 'sma config' or Set-SmaAdminConfiguration."
        )
        raise net_error("System.ArgumentException", message, "OtherAccount", category="InvalidArgument", target=account)


def _azure_cmdlet(name: str, *, default_set: str = "", classic: bool = True) -> Callable[[F], F]:
    """`name` has a star in place of Az, AzureRm and, if `classic`, Azure."""

    def declare(function: F) -> F:
        for prefix in ("Az", "AzureRm", "Azure") if classic else ("Az", "AzureRm"):
            spelled = name.replace("*", prefix)
            DECLARED[spelled.lower()] = _AzureCmdlet(spelled, function, default_set)
        return function

    return declare


@_azure_cmdlet("Get-*AutomationJob", default_set="All")
def get_job(
    call: Call,
    *,
    id: Annotated[Any, Param(sets="Id", mandatory=True, aliases="JobId", by_name=True)] = None,
    runbook_id: Annotated[str, Param(sets="RunbookId", mandatory=True)] = "",
    runbook_name: Annotated[str, Param(sets="RunbookName", mandatory=True, aliases="Name", by_name=True)] = "",
    status: Annotated[str, Param(sets="All RunbookId RunbookName", choices=_STATUSES)] = "",
    start_time: Annotated[DateTimeOffset | None, Param(sets="All RunbookId RunbookName")] = None,
    end_time: Annotated[DateTimeOffset | None, Param(sets="All RunbookId RunbookName")] = None,
) -> None:
    """Gets this installation's jobs, newest first, if the account is one of AutomationAccountAliases."""
    installation = service(call).installation
    status = _PORTAL_WORDS.get(status, status)
    states = [state for state in State if any(sma_status(state, cause) == status for cause in Cause)]
    jobs: Iterable[Job]
    if id is not None:
        jobs = [find_job(call, id)]
    elif runbook_id:
        jobs = jobs_of_runbook(call, runbook_id, states)
    else:
        jobs = installation.jobs.newest_first(Filter(states, [runbook_name] if runbook_name else []))

    def fits(job: Job) -> bool:
        began_in_time = start_time is None or (job.started_at or job.created_at) >= start_time.timestamp()
        ended_in_time = end_time is None or (job.ended_at is not None and job.ended_at <= end_time.timestamp())
        return status in ("", job.status) and began_in_time and ended_in_time

    for job in explained(installation.workers, filter(fits, jobs)):
        call.emit(with_parameters(_job_object(call, job)))


@_azure_cmdlet("Get-*AutomationJobOutput")
def get_job_output(
    call: Call,
    *,
    id: JobId,
    stream: Annotated[str, Param(choices=tuple(STREAMS))] = "Any",
    start_time: DateTimeOffset | None = None,
) -> None:
    """Gets the records of a job of this installation, if the account is one of AutomationAccountAliases."""
    job = find_job(call, id)
    for record in service(call).installation.jobs.output(job, STREAMS[stream]):
        if start_time is None or record.time > start_time.timestamp():
            text = _without_line_end(record.text)
            call.emit(_record_object(call, "JobStream", job, record, Summary=text, Text=text))


@_azure_cmdlet("Get-*AutomationJobOutputRecord", classic=False)
def get_job_output_record(
    call: Call,
    *,
    job_id: Annotated[Any, Param(position=2, by_name=True)],
    id: Annotated[str, Param(position=3, aliases="StreamRecordId", by_name=True)],
) -> None:
    """Gets one record of a job of this installation, if the account is one of AutomationAccountAliases."""
    job = find_job(call, job_id)
    place = int(id) if re.fullmatch("[0-9]{1,9}", id) else job.records
    record = next(service(call).installation.jobs.output(job, superseded=True, start=place), None)
    if record is None or str(record.place) != id:
        raise NotFound(f"Job {job.id} has no record with the id '{id}'.")
    value = Hashtable([("value" if record.stream.value == "Output" else "Message", _without_line_end(record.text))])
    call.emit(_record_object(call, "JobStreamRecord", job, record, Value=value))


@_azure_cmdlet("Suspend-*AutomationJob")
def suspend_job(call: Call, *, id: JobId) -> None:
    """Is Suspend-SmaJob, if the account is one of AutomationAccountAliases."""
    request(call, id, "suspend")


@_azure_cmdlet("Resume-*AutomationJob")
def resume_job(call: Call, *, id: JobId) -> None:
    """Is Resume-SmaJob, if the account is one of AutomationAccountAliases."""
    request(call, id, "resume")


@_azure_cmdlet("Stop-*AutomationJob")
def stop_job(call: Call, *, id: JobId) -> None:
    """Is Stop-SmaJob, if the account is one of AutomationAccountAliases."""
    request(call, id, "stop")


def _job_object(call: Call, job: Job) -> PSObject:
    modified = _time(call, job.modified_at)
    return _model(
        call,
        "Job",
        JobId=guid(job.id),
        Id=guid(job.id),
        RunbookName=job.runbook_name,
        RunbookId=guid(job.runbook_id),
        Status=job.status,
        StatusDetails=status_details(job),
        Exception=job.exception,
        HybridWorker=job.pinned_to or None,
        CreationTime=_time(call, job.created_at),
        StartTime=_time(call, job.started_at),
        EndTime=_time(call, job.ended_at),
        LastModifiedTime=modified,
        LastStatusModifiedTime=modified,
    )


def _record_object(call: Call, kind: str, job: Job, record: Record, **content: Any) -> PSObject:
    facts = {"StreamRecordId": str(record.place), "Time": _time(call, record.time), "Type": record.stream.value}
    return _model(call, kind, JobId=guid(job.id), **facts, **content)


def _model(call: Call, kind: str, **properties: Any) -> PSObject:
    """It names its account, so that it can be piped to the next cmdlet."""
    account = [(name, call.bound.get(name.lower())) for name in ("ResourceGroupName", "AutomationAccountName")]
    made = PSObject.of([*account, *properties.items()])
    made.set_type_names(Array([f"{_MODELS}.{kind}", "System.Object"]))
    return made


def _time(call: Call, seconds: float | None) -> DateTime | DateTimeOffset | None:
    moment = date(seconds)
    return moment if moment is None or _is_classic(call.command.name) else DateTimeOffset.of(moment)


def _without_line_end(text: str) -> str:
    return text.removesuffix("\n").removesuffix("\r")


_SHOWN = "AutomationAccountName JobId RunbookName Status StatusDetails Exception CreationTime StartTime EndTime"
add_views(f"{_MODELS}.Job", ListView(*_SHOWN.split()))
