"""Error records, and the records of the other streams."""

from __future__ import annotations

from typing import Annotated, Any

from interpreter.conversion import to_str
from interpreter.dotnet import core
from interpreter.dotnet.automation.invocation import Invocation
from interpreter.dotnet.types import NetType, define_type, type_of
from interpreter.errors import AUTOMATION, ERROR_RECORD, ErrorRecord, NetException
from interpreter.streams import (
    DEBUG_RECORD,
    HOST_MESSAGE,
    INFORMATION_RECORD,
    MESSAGE_RECORD,
    VERBOSE_RECORD,
    WARNING_RECORD,
    InformationRecord,
)
from interpreter.values.arrays import Array, ArrayList
from interpreter.values.base import MISSING, Tracked
from interpreter.values.enums import EnumValue, define_enum

ERROR_CATEGORY = define_enum(
    f"{AUTOMATION}.ErrorCategory",
    "NotSpecified OpenError CloseError DeviceError DeadlockDetected InvalidArgument InvalidData InvalidOperation "
    "InvalidResult InvalidType MetadataError NotImplemented NotInstalled ObjectNotFound OperationStopped "
    "OperationTimeout SyntaxError ParserError PermissionDenied ResourceBusy ResourceExists ResourceUnavailable "
    "ReadError WriteError FromStdErr SecurityError ProtocolError ConnectionError AuthenticationError LimitsExceeded "
    "QuotaExceeded NotEnabled",
)


_CATEGORY_TEXTS = ("Activity", "Reason", "TargetName", "TargetType")


class CategoryInfo(Tracked):
    saved = ("record",)

    def __init__(self, record: ErrorRecord) -> None:
        self.record = record

    def text(self, part: str) -> str:
        record = self.record
        defaults = {
            "Activity": record.command,
            "Reason": record.exception.net_type.short_name,
            "TargetName": to_str(record.target),
            "TargetType": "" if record.target is None else type_of(record.target).short_name,
        }
        return record.labelled(part, defaults[part])

    def to_string(self) -> str:
        return "{0}: ({3}:{4}) [{1}], {2}".format(self.record.category, *map(self.text, _CATEGORY_TEXTS))


class ErrorDetails(Tracked):
    saved = ("message", "action", "record")
    action = ""
    record: ErrorRecord | None = None
    """The one that it was read from, which holds the same texts."""

    def __init__(self, message: str) -> None:
        self.message = message

    def to_string(self) -> str:
        return self.message


class DataCollection(ArrayList):
    """What -PSError and its kin fill."""


CATEGORY_INFO = define_type(f"{AUTOMATION}.ErrorCategoryInfo", CategoryInfo)
CATEGORY_INFO.prop("Category")(lambda info: ERROR_CATEGORY[info.record.category])


def _declare_category_text(part: str) -> None:
    CATEGORY_INFO.prop(part)(lambda info: info.text(part))

    @CATEGORY_INFO.setter(part)
    def assign(info: CategoryInfo, text: str) -> None:
        info.record.label(part, text)


for _part in _CATEGORY_TEXTS:
    _declare_category_text(_part)
CATEGORY_INFO.method("GetMessage")(CategoryInfo.to_string)

ERROR_DETAILS = define_type(f"{AUTOMATION}.ErrorDetails", ErrorDetails)
ERROR_DETAILS.prop("Message")(lambda details: details.message)
ERROR_DETAILS.prop("RecommendedAction")(lambda details: details.action)


@ERROR_DETAILS.setter("RecommendedAction")
def _set_action(details: ErrorDetails, action: str) -> None:
    details.action = action
    if details.record:
        details.record.label("RecommendedAction", action)


DATA_COLLECTION = define_type(f"{AUTOMATION}.PSDataCollection`1", DataCollection, base=core.ARRAY_LIST)


@DATA_COLLECTION.constructor
def _new_collection(net_type: NetType) -> DataCollection:
    collection = DataCollection()
    collection.net_type = net_type
    return collection


@DATA_COLLECTION.method("Add")
def _add(collection: DataCollection, item: Any) -> None:
    collection.append(item)


@ERROR_DETAILS.constructor
def _new_details(net_type: NetType, message: str) -> ErrorDetails:
    return ErrorDetails(message)


@ERROR_RECORD.constructor
def _new_record(
    net_type: NetType,
    exception: NetException,
    error_id: str,
    category: Annotated[EnumValue, ERROR_CATEGORY],
    target: Any,
) -> ErrorRecord:
    return ErrorRecord(exception, error_id, category.name, target)


@ERROR_RECORD.constructor
def _rewrap(net_type: NetType, record: ErrorRecord, exception: NetException | None) -> ErrorRecord:
    return record.with_exception(exception or record.exception)


def _stack_trace(record: ErrorRecord) -> str | None:
    if record.place is None:
        return None
    callers = record.callers or (("<ScriptBlock>", None),)
    places = [record.place, *(place for _, place in callers)]
    return "\n".join(
        f"at {name}, {place.program.path or '<No file>'}: line {place.position.line}"
        for (name, _), place in zip(callers, places, strict=False)
        if place
    )


def _details(record: ErrorRecord) -> ErrorDetails | None:
    action = record.labelled("RecommendedAction")
    if record.details is None and not action:
        return None
    details = ErrorDetails(record.details or "")
    details.action, details.record = action, record
    return details


def _invocation(record: ErrorRecord) -> Invocation | None:
    name = record.command_id if record.command == "Write-Error" and record.command_id else record.command
    return Invocation(name, record.place) if record.place else None


ERROR_RECORD.prop("Exception")(lambda record: record.exception)
ERROR_RECORD.prop("TargetObject")(lambda record: record.target)
ERROR_RECORD.prop("CategoryInfo")(CategoryInfo)
ERROR_RECORD.prop("FullyQualifiedErrorId")(lambda record: ",".join(filter(None, (record.error_id, record.command_id))))
ERROR_RECORD.prop("ErrorDetails")(_details)
ERROR_RECORD.prop("InvocationInfo")(_invocation)
ERROR_RECORD.prop("ScriptStackTrace")(_stack_trace)
ERROR_RECORD.prop("PipelineIterationInfo")(lambda record: Array())
ERROR_RECORD.prop("PSMessageDetails")(lambda record: None)


@ERROR_RECORD.setter("ErrorDetails")
def _set_details(record: ErrorRecord, details: ErrorDetails | None) -> None:
    record.details = details.message if details else None
    record.label("RecommendedAction", details.action if details else "")


@ERROR_RECORD.conversion
def _from_caught(net_type: NetType, value: Any) -> Any:
    """In a workflow's `catch`, `$_` is the exception, and passes for its record."""
    return (value.record or MISSING) if isinstance(value, NetException) else MISSING


def _new_message(net_type: NetType, message: str) -> Any:
    assert net_type.python is not None
    return net_type.python(message)


MESSAGE_RECORD.prop("Message")(lambda record: record.message)
MESSAGE_RECORD.lacks("InvocationInfo PipelineIterationInfo FullyQualifiedWarningId")
for _kind in (WARNING_RECORD, VERBOSE_RECORD, DEBUG_RECORD):
    _kind.constructor(_new_message)

INFORMATION_RECORD.prop("MessageData")(lambda record: record.data)
INFORMATION_RECORD.prop("Source")(lambda record: record.source)
INFORMATION_RECORD.prop("Tags")(lambda record: record.tags)
INFORMATION_RECORD.lacks("User Computer ProcessId NativeThreadId ManagedThreadId")


@INFORMATION_RECORD.prop("TimeGenerated")
def _time_generated(record: InformationRecord) -> Any:
    from interpreter.dotnet.time.dates import DateTime

    return DateTime.from_timestamp(record.written_at)


HOST_MESSAGE.prop("Message")(lambda message: message.message)
HOST_MESSAGE.prop("NoNewLine")(lambda message: not message.newline)
HOST_MESSAGE.prop("ForegroundColor")(lambda message: message.foreground)
HOST_MESSAGE.prop("BackgroundColor")(lambda message: message.background)


@INFORMATION_RECORD.constructor
def _new_information(net_type: NetType, data: Any, source: str) -> InformationRecord:
    return InformationRecord(data, ArrayList(), source)
