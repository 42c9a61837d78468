"""Job objects: how scripts see a background job."""

from __future__ import annotations

import os
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from interpreter import streams
from interpreter.conversion import convert
from interpreter.dotnet.names import require_type
from interpreter.dotnet.session.records import record_type
from interpreter.dotnet.types import NetType, define_type
from interpreter.errors import AUTOMATION, PSError
from interpreter.formatting.views import Column, TableView, add_views
from interpreter.snapshot.remnant import Remnant
from interpreter.values.arrays import Array
from interpreter.values.base import Tracked
from interpreter.values.enums import define_enum

if TYPE_CHECKING:
    from interpreter.background.tasks import Task

OUTPUT, FAILURE = -1, -2
"""Beside the indexes of `streams.py`: the output stream, and the error that ended the work."""

JOB_STATE = define_enum(
    f"{AUTOMATION}.JobState",
    "NotStarted Running Completed Failed Stopped Blocked Suspended Disconnected Suspending Stopping AtBreakpoint",
)
STATE_INFO = record_type("JobStateInfo", "State Reason")


class JobObject(Tracked):
    """A checkpoint keeps only what identifies it. What it leaves after a resume says so when it is used."""

    saved = ("net_type", "id", "name", "instance_id", "command_text")
    is_shared = True
    live: Task | None = None
    child: JobObject | None = None
    """As in PowerShell, most kinds of job show their streams and their failure on a child."""

    def __init__(self, net_type: NetType, id: int, name: str | None, command_text: str, task: Task) -> None:
        self.net_type = net_type
        self.id = id
        self.name = name or f"Job{id}"
        self.instance_id = os.urandom(16).hex()
        self.command_text = command_text
        self.live = task

    @property
    def task(self) -> Task:
        if self.live is None:
            raise self.loss()
        return self.live

    def loss(self) -> PSError:
        return Remnant(self.net_type.name, {}).lost(f"The background job '{self.name}' and its output are gone")


JOB = define_type(f"{AUTOMATION}.Job", JobObject)
BACKGROUND_JOB = define_type(f"{AUTOMATION}.PSRemotingJob", base=JOB)
CHILD_JOB = define_type(f"{AUTOMATION}.PSRemotingChildJob", base=JOB)
WORKFLOW_JOB = define_type(f"{AUTOMATION}.ContainerParentJob", base=JOB)
THREAD_JOB = define_type("Microsoft.PowerShell.ThreadJob.ThreadJob", base=JOB)
_TYPE_NAMES = {BACKGROUND_JOB: "BackgroundJob", WORKFLOW_JOB: "PSWorkflowJob", THREAD_JOB: "ThreadJob"}


def register(task: Task, net_type: NetType, name: str | None, command_text: str) -> JobObject:
    has_child = net_type is not THREAD_JOB
    job = JobObject(net_type, task.board.take_ids(1 + has_child), name, command_text, task)
    if has_child:
        job.child = JobObject(CHILD_JOB, job.id + 1, None, command_text, task)
    task.name = job.name
    task.board.listed.put(job.id, job)
    return job


def _state_info(job: JobObject) -> Any:
    task = job.task
    reason = task.failure.exception if task.failure and not job.child else None
    return STATE_INFO.make(JOB_STATE[task.state], reason, text=task.state)


def _time(seconds: float | None) -> Any:
    from interpreter.dotnet.time.dates import DateTime

    return seconds and DateTime.from_timestamp(seconds)


def _stream(wanted: int) -> Callable[[JobObject], Array]:
    return lambda job: Array(record for stream, record in job.task.records if stream == wanted and not job.child)


def has_more_data(job: JobObject) -> bool:
    return bool(job.task.records) or job.task.ended is None


JOB.prop("State")(lambda job: job.task.state)
JOB.prop("HasMoreData")(has_more_data)
JOB.prop("StatusMessage")(lambda job: "")
JOB.prop("Location")(lambda job: "PowerShell" if job.net_type is THREAD_JOB else "localhost")
JOB.prop("Command")(lambda job: job.command_text)
JOB.prop("JobStateInfo")(_state_info)
JOB.prop("InstanceId")(lambda job: convert(job.instance_id, require_type("guid")))
JOB.prop("Id")(lambda job: job.id)
JOB.prop("Name")(lambda job: job.name)
JOB.prop("ChildJobs")(lambda job: Array([job.child] if job.task and job.child else ()))
JOB.prop("PSBeginTime")(lambda job: _time(job.task.began))
JOB.prop("PSEndTime")(lambda job: _time(job.task.ended))
JOB.prop("PSJobTypeName")(lambda job: _TYPE_NAMES.get(job.net_type))
JOB.prop("Output")(_stream(OUTPUT))
for _name in ("Error", "Verbose", "Debug", "Warning", "Information"):
    JOB.prop(_name)(_stream(getattr(streams, _name.upper())))
JOB.lacks("Finished Progress ThreadJobDefinition Debugger IsAsync StartParameters Runspace")


@JOB.setter("Name")
def _rename(job: JobObject, name: str) -> None:
    job.name = job.task.name = name


@JOB.method("StopJob", "Dispose")
def _stop(job: JobObject) -> None:
    job.task.stop()


add_views(
    JOB,
    TableView(
        Column("Id", width=6),
        Column("Name", width=15),
        Column("PSJobTypeName", width=15),
        Column("State", width=13),
        Column("HasMoreData", width=15),
        Column("Location", width=20),
        Column("Command", width=25),
    ),
)
