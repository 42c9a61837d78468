"""Errors as scripts see them (exceptions and error records), and the Python exception that carries one."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any

from interpreter.dotnet.names import require_type
from interpreter.dotnet.types import TYPES_BY_KEY, NetType, define_type
from interpreter.values.base import MISSING, Tracked

if TYPE_CHECKING:
    from interpreter.program import Place

AUTOMATION = "System.Management.Automation"


class NetException(Tracked):
    saved = ("net_type", "message", "inner", "fields", "record")
    record: ErrorRecord | None = None
    """Set once a workflow has caught it. There `$_` is the exception, and answers for this record as well."""

    def __init__(self, net_type: NetType, message: str, inner: NetException | None = None, **fields: Any) -> None:
        self.net_type = net_type
        self.message = message
        self.inner = inner
        self.fields = fields
        """Further properties by their .NET names: ParamName, Response, Data."""

    def to_string(self) -> str:
        inner = f"\n ---> {self.inner.to_string()}" if self.inner else ""
        return f"{self.net_type}: {self.message}{inner}"

    def as_record(self) -> ErrorRecord:
        return self.record or ErrorRecord(self, self.message, "OperationStopped")

    def stand_for(self, record: ErrorRecord) -> None:
        self.record = record
        self.touch()

    def invariant_string(self) -> str:
        return self.record.to_string() if self.record else self.to_string()

    def dynamic_names(self) -> Iterable[str]:
        declared = self.net_type.instance.properties
        return [name for name in self.fields if name.lower() not in declared]

    def get_dynamic(self, name: str) -> Any:
        key = name.lower()
        if key not in self.net_type.instance.properties:
            for field, value in self.fields.items():
                if field.lower() == key:
                    return value
            if self.record and (prop := ERROR_RECORD.instance.properties.get(key)):
                return prop.get(self.record)
        return MISSING


class ErrorRecord(Tracked):
    saved = (
        "exception",
        "error_id",
        "category",
        "target",
        "details",
        "command",
        "command_id",
        "place",
        "callers",
        "labels",
    )
    callers: tuple[tuple[str, Place | None], ...] | None = None
    """Each function that was running, the innermost first, with the place of its call."""
    labels: dict[str, str] | None = None
    """What the script gave for CategoryInfo's texts and for RecommendedAction."""

    def __init__(
        self, exception: NetException, error_id: str = "", category: str = "NotSpecified", target: Any = None
    ) -> None:
        self.exception = exception
        self.error_id = error_id
        self.category = category
        """A member of ErrorCategory."""
        self.target = target
        self.details: str | None = None
        """ErrorDetails.Message, shown in place of the exception's."""
        self.command = ""
        """The name of the command that reported it."""
        self.command_id = ""
        """That command as FullyQualifiedErrorId names it: for a built-in one, its .NET class."""
        self.place: Place | None = None

    def to_string(self) -> str:
        return self.details or self.exception.message

    def label(self, name: str, text: str) -> None:
        self.labels = {**(self.labels or {}), name: text}
        self.touch()

    def labelled(self, name: str, default: str = "") -> str:
        return (self.labels or {}).get(name) or default

    def with_exception(self, exception: NetException) -> ErrorRecord:
        record = ErrorRecord(exception, self.error_id, self.category, self.target)
        record.details, record.command, record.command_id = self.details, self.command, self.command_id
        record.place, record.callers, record.labels = self.place, self.callers, self.labels
        return record

    def describe(self) -> str:
        """One line for the error stream and for a job's reason."""
        parts = (str(self.place.position) if self.place else "", self.command, self.to_string())
        return ": ".join(filter(None, parts))


EXCEPTION = define_type("System.Exception", NetException)
ERROR_RECORD = define_type(f"{AUTOMATION}.ErrorRecord", ErrorRecord)


class PSError(Exception):
    """A terminating error on its way to a `catch`, a `trap`, or the end of its statement."""

    thrown = False
    """By a `throw` statement."""
    was_escalated = False
    """An error of the language that is fatal only for Stop or a trap. Once a command adopts it, it no longer is."""
    was_adopted = False
    broke_from_trap = False
    """Unlike a plain `throw`, it then ends the script under SilentlyContinue too."""
    leaves_branch = False
    """Thrown by the statements of the workflow or branch that it is in, so that it ends a parallel block."""
    passes_branches = False
    """It comes of what a resume has lost, so it ends each parallel block around it, and not just its branch."""
    from_workflow = False
    """It came out of a workflow, so that uncaught it suspends the job."""

    def __init__(self, record: ErrorRecord, *, fatal: bool = False) -> None:
        self.record = record
        self.fatal = fatal
        """Uncaught, it ends the script and not only its statement: `throw`, or an error under Stop."""

    @property
    def cause(self) -> NetException:
        """The exception, less the RuntimeException in which the language reports a failed conversion."""
        exception = self.record.exception
        return exception.inner if exception.inner and exception.net_type.short_name == "RuntimeException" else exception

    @property
    def is_of_language(self) -> bool:
        """Whether no command has made it its own. Arguments that do not bind are the fault of the calling statement."""
        if self.was_adopted or not self.record.command:
            return not self.was_adopted
        return self.record.exception.net_type.is_a(require_type(f"{AUTOMATION}.ParameterBindingException"))

    def escalate(self) -> None:
        """Make it end more than its statement."""
        if not self.fatal:
            self.fatal, self.was_escalated = True, self.is_of_language

    @property
    def is_never_wrapped(self) -> bool:
        """Whether it passes through methods and properties as it is."""
        return self.record.error_id in ("NotSupportedBySmaflow", "CallDepthOverflow", "InternalError")

    def __str__(self) -> str:
        return self.record.describe()


def net_error(
    type_name: str,
    message: str,
    error_id: str = "",
    *,
    category: str = "NotSpecified",
    target: Any = None,
    inner: NetException | None = None,
    **fields: Any,
) -> PSError:
    """An error to raise, or to give `Call.error`. Raised from a .NET method, it is wrapped as PowerShell wraps it."""
    exception = NetException(TYPES_BY_KEY.get(type_name.lower()) or require_type(type_name), message, inner, **fields)
    return PSError(ErrorRecord(exception, error_id or exception.net_type.name, category, target))


def runtime_error(
    message: str,
    error_id: str,
    *,
    category: str = "InvalidOperation",
    target: Any = None,
    inner: NetException | None = None,
) -> PSError:
    """An error of the language itself."""
    return net_error(f"{AUTOMATION}.RuntimeException", message, error_id, category=category, target=target, inner=inner)


def unsupported(what: str, remedy: str = "") -> PSError:
    """Something that PowerShell has and smaflow lacks. It is fatal, since going on would use a wrong value."""
    message = f"smaflow does not support {what}. {remedy}".rstrip()
    error = net_error("System.NotSupportedException", message, "NotSupportedBySmaflow", category="NotImplemented")
    error.fatal = True
    return error


def changed_while_enumerating() -> PSError:
    message = "Collection was modified; enumeration operation may not execute."
    return net_error("System.InvalidOperationException", message, category="OperationStopped")


def nearest(name: str, known: Iterable[str], spell: Callable[[str], str] = "'{}'".format) -> str:
    """A sentence to append to an error about `name`, or nothing if no known name is close."""
    from difflib import get_close_matches

    spellings = {candidate.lower(): candidate for candidate in known}
    close = get_close_matches(name.lower(), spellings, n=1, cutoff=0.7)
    return f" Did you mean {spell(spellings[close[0]])}?" if close else ""
