"""ProgressRecord, and showing one."""

from __future__ import annotations

from typing import TYPE_CHECKING

from interpreter.conversion import to_str
from interpreter.dotnet import core
from interpreter.dotnet.fields import readable, settable
from interpreter.dotnet.types import NetType, define_type
from interpreter.errors import AUTOMATION, net_error
from interpreter.host import Progress
from interpreter.isolation import PROGRESS_COLLECTION
from interpreter.members import call_method, get_member
from interpreter.values.base import MISSING, Tracked
from interpreter.values.enums import define_enum
from interpreter.values.objects import PSObject

if TYPE_CHECKING:
    from interpreter.commands.call import Call

RECORD_TYPE = define_enum(f"{AUTOMATION}.ProgressRecordType", "Processing Completed")
_COLLECTED = ("ActivityId", "Activity", "StatusDescription", "CurrentOperation", "PercentComplete")


class ProgressRecord(Tracked):
    saved = (
        *("activity_id", "parent_activity_id", "activity", "status_description", "current_operation"),
        *("percent_complete", "seconds_remaining", "record_type"),
    )

    def __init__(self, activity_id: int, activity: str, status: str) -> None:
        self.activity_id = activity_id
        self.activity = activity
        self.status_description = status
        self.current_operation: str | None = None
        self.parent_activity_id = self.percent_complete = self.seconds_remaining = -1
        self.record_type = RECORD_TYPE["Processing"]

    def to_string(self) -> str:
        return (
            f"parent = {self.parent_activity_id} id = {self.activity_id} act = {self.activity} "
            f"stat = {self.status_description} cur = {self.current_operation or ''} pct = {self.percent_complete} "
            f"sec = {self.seconds_remaining} type = {self.record_type.name}"
        )


RECORD = define_type(f"{AUTOMATION}.ProgressRecord", ProgressRecord)
readable(RECORD, "ActivityId")
settable(RECORD, ParentActivityId=core.INT32, Activity=core.STRING, StatusDescription=core.STRING)
settable(RECORD, CurrentOperation=core.STRING)
readable(RECORD, "PercentComplete")
settable(RECORD, SecondsRemaining=core.INT32, RecordType=RECORD_TYPE)


@RECORD.constructor
def new_record(_: NetType, activity_id: int, activity: str = "", status: str = "") -> ProgressRecord:
    return ProgressRecord(activity_id, activity, status)


@RECORD.setter("PercentComplete")
def set_percent(record: ProgressRecord, percent: int) -> None:
    if percent > 100:
        raise net_error(f"{AUTOMATION}.PSArgumentOutOfRangeException", "PercentComplete cannot be greater than 100.")
    record.percent_complete = percent


def show_progress(call: Call, record: ProgressRecord, source_id: int = 0) -> None:
    action = call.preferences.get("progresspreference") or call.scope["progresspreference"]
    if to_str(action).lower() in ("silentlycontinue", "ignore", "0"):
        return
    collection = call.preferences.get(PROGRESS_COLLECTION, call.scope.find(PROGRESS_COLLECTION))
    if collection is not MISSING:
        call_method(collection, "Add", [PSObject.of((name, get_member(record, name)) for name in _COLLECTED)])
        return
    left = f"{record.seconds_remaining} s left" if record.seconds_remaining >= 0 else ""
    title = f"  {record.activity}" if record.parent_activity_id >= 0 else record.activity
    percent = record.percent_complete if record.percent_complete >= 0 else None
    details = ", ".join(filter(None, (record.status_description, record.current_operation, left)))
    completed = record.record_type.name == "Completed"
    call.session.job.progress(Progress((source_id << 32) + record.activity_id, title, details, percent, completed))
