"""The state of running code: what a whole job shares, and what each thread of it has to itself."""

from __future__ import annotations

import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from interpreter import ambient, streams
from interpreter.cancellation import Cancellation
from interpreter.conversion import convert, to_str
from interpreter.dialect import CORE, Dialect
from interpreter.environment import Environment
from interpreter.errors import AUTOMATION, ErrorRecord, PSError, net_error, unsupported
from interpreter.formatting.display import Display
from interpreter.host import Abort, Effect, Host, Progress, Stream, Withheld
from interpreter.scope import Scope
from interpreter.secrets import Secrets
from interpreter.streams import ACTION_PREFERENCE, ERROR, INFORMATION, PREFERENCE_KEYS, Route, Streams
from interpreter.values.arrays import ArrayList
from interpreter.values.enums import EnumValue
from interpreter.values.tables import Hashtable

if TYPE_CHECKING:
    from pathlib import Path

    from interpreter.commands.call import Call
    from interpreter.commands.catalog import Catalog
    from interpreter.dotnet.types import NetType
    from interpreter.program import Program

MAX_REMEMBERED_ERRORS = 256
MAX_TRACED_CALLS = 100
SESSION_STEPS = "<session steps>"
"""The variable in which a job or a branch keeps the imports and sign-ins that its real PowerShell must have had."""
_LEARNT = "learnt spellings"
"""Among the statics: those that a resume cannot read from the pinned sources."""
_MAKING = threading.Lock()
_HOST_STREAMS = (Stream.ERROR, Stream.WARNING, Stream.VERBOSE, Stream.DEBUG, Stream.HOST)


class Job:
    """What all the branches and activities of one run share."""

    def __init__(self, host: Host, catalog: Catalog, id: str, name: str, cache: Path | None) -> None:
        self.id = id
        self.name = name
        self.cache = cache
        self.host = host
        self.catalog = catalog
        self.cancel = Cancellation()
        self.globals = Scope.root()
        self.secrets = Secrets()
        self.environment = Environment()
        self.types: dict[str, NetType] = {}
        """The classes and enums that scripts defined."""
        self.type_data = Hashtable()
        """From Update-TypeData: a PSObject of members for each type name."""
        self.statics = Hashtable()
        """State that .NET or PowerShell would keep for the process, such as a static property. It is checkpointed."""
        self.transient: dict[str, Any] = {}
        """The same for what a checkpoint cannot keep, such as open connections."""
        self.stored_scripts: dict[str, Program] = {}
        """The published script runbooks that this one calls, by lower-case file name."""
        self.spellings: dict[str, str] = {}
        """How variables were spelled, by key."""
        self.display = Display(lambda text: self._send(Stream.OUTPUT, text), lambda text: self.secrets.mask(text))
        self.file_displays: list[Display] = []
        """Those of the files to which running child workflows are redirected."""
        self.host_lock = threading.RLock()

    def settle(self, *, closing: bool) -> None:
        """Before a checkpoint or the end: write the rows that are held back, and sync the files that were changed."""
        with self.host_lock:
            self.display.close() if closing else self.display.flush()
        for display in self.file_displays:
            display.flush()
        if "hosting" in self.transient and not closing:
            self.transient["hosting"].settle()
        if "changed files" in self.transient or "open writers" in self.transient:
            from interpreter.file_access import make_durable

            make_durable(self)

    def release(self) -> None:
        """End whatever is still running for the job, such as its background jobs."""
        if "background jobs" in self.transient:
            self.transient.pop("background jobs")()
        self.cancel.cancel(Abort("The job has ended."))
        if "hosting" in self.transient:
            self.transient["hosting"].release()

    def learn_spellings(self, program: Program) -> None:
        self.spellings = program.compiled.spellings | self.spellings

    def keep_spellings(self, spellings: Mapping[str, str]) -> None:
        """Learn those that turn up as the job runs. Whether $PSDefaultParameterValues is heeded depends on them."""
        for key, name in spellings.items():
            if self.spellings.get(key) != name:
                self.spellings[key] = name
                self.table(_LEARNT).put(key, name)

    def recall_spellings(self) -> None:
        if _LEARNT in self.statics:
            self.spellings = self.spellings | dict(self.table(_LEARNT).items())

    def table(self, key: str) -> Hashtable:
        """One of the statics, which is made when it is first wanted."""
        with _MAKING:
            if key not in self.statics:
                self.statics.put(key, Hashtable())
            table: Hashtable = self.statics.get(key)
            return table

    def output(self, value: Any) -> None:
        """The end of the output stream."""
        with self.host_lock:
            if isinstance(value, ErrorRecord):
                self.show(ERROR, value)
            elif isinstance(value, streams.MessageRecord):
                kinds = (streams.WarningRecord, streams.VerboseRecord, streams.DebugRecord)
                self.show(streams.WARNING + kinds.index(type(value)), value)
            else:
                self.display.add(value)

    def show(self, stream: int, record: Any) -> None:
        """The end of each other stream."""
        text = record.describe() if stream == ERROR else record.to_string()
        self.write(_HOST_STREAMS[stream], text + "\n" * getattr(record, "newline", True))

    def write(self, stream: Stream, text: str) -> None:
        with self.host_lock:
            # PowerShell lets a script's messages overtake the rows that a table is holding to size its columns.
            if stream is not Stream.ERROR and ambient.dialect() is not CORE:
                self.display.flush()
            self._send(stream, self.secrets.mask(text))

    def _send(self, stream: Stream, text: str) -> None:
        self.host.write(stream, text)
        if "transcript" in self.statics.values:
            from interpreter.transcripts import transcribe

            transcribe(self, stream, text)

    def progress(self, progress: Progress) -> None:
        mask = self.secrets.mask
        with self.host_lock:
            self.host.progress(progress._replace(activity=mask(progress.activity), status=mask(progress.status)))


class Session:
    """One thread of execution: a script, or one branch of a workflow."""

    __slots__ = (
        "branch",
        "calls",
        "cancel",
        "catching",
        "dialect",
        "errors",
        "job",
        "location",
        "scope",
        "streams",
        "succeeded",
    )

    def __init__(self, job: Job, scope: Scope, location: str, cancel: Cancellation, dialect: Dialect = CORE) -> None:
        self.job = job
        self.scope = scope
        """The innermost running scope, for code that is not handed one."""
        self.location = location
        """The current folder. The process's own is never changed, because branches share it."""
        self.cancel = cancel
        self.dialect = dialect
        self.streams: Streams = tuple(Route(lambda record, n=n: job.show(n, record)) for n in range(5))  # type: ignore[misc]
        self.errors: ArrayList = ArrayList()
        """$Error"""
        self.succeeded = True
        """$?"""
        self.catching = 0
        """How many `try` blocks and traps are waiting. With none, an error ends only its own statement."""
        self.branch: Scope | None = None
        """The scope of the parallel branch that this runs, if it runs one."""
        self.calls: list[Call] = []
        """The functions and scripts that are running, the innermost last."""

    def fork(self, scope: Scope, cancel: Cancellation) -> Session:
        """A session for another thread, with the same streams and location."""
        forked = Session(self.job, scope, self.location, cancel, self.dialect)
        forked.streams = self.streams
        forked.calls = self.calls.copy()
        return forked

    def own_globals(self, scope: Scope) -> Scope:
        """Where to keep what PowerShell keeps globally and parallel branches must not share, such as $LASTEXITCODE."""
        return (scope.realm.is_body and self.branch) or scope.realm.globals

    @property
    def lane(self) -> Scope:
        """Where SESSION_STEPS is kept. Each branch starts with its parent's, and then has its own."""
        return self.branch or self.job.globals

    def set_exit_code(self, scope: Scope, code: int) -> None:
        """$LASTEXITCODE, for code that runs in `scope`."""
        holder = self.own_globals(scope)
        holder.assign("lastexitcode", code)
        if scope.realm.is_body and holder not in scope.chain():  # A workflow sees no scope outside itself.
            scope.realm.script.assign("lastexitcode", code)

    @contextmanager
    def routing(self, streams: Streams) -> Iterator[None]:
        outer, self.streams = self.streams, streams
        try:
            yield
        finally:
            self.streams = outer

    @contextmanager
    def ending_at_errors(self) -> Iterator[None]:
        """Around script code that ends at an error which would otherwise end only one statement."""
        self.catching += 1
        try:
            yield
        finally:
            self.catching -= 1

    def admit(self, effect: Effect, target: str) -> None:
        """The gate. Call it just before anything that changes the outside or reaches another system."""
        self.cancel.check()
        self.job.host.admit(effect, target)

    def permits(self, effect: Effect, target: str) -> bool:
        """The gate, for code that can go on without its effect. Only a rehearsal answers False."""
        try:
            self.admit(effect, target)
        except Withheld:
            return False
        return True

    def trace(self, record: ErrorRecord) -> None:
        """Note which functions are running, if this is where the error is first seen."""
        if record.callers is None:
            innermost = self.calls[: -MAX_TRACED_CALLS - 1 : -1]
            record.callers = tuple([(call.frame_name, call.place) for call in innermost])
            record.touch()

    def remember(self, record: ErrorRecord) -> None:
        """Put an error in $Error and in each -ErrorVariable."""
        self.trace(record)
        if not (self.errors and self.errors[0] is record):
            self.errors.insert(0, record)
            if len(self.errors) > MAX_REMEMBERED_ERRORS:
                self.errors.pop()
            for capture in self.streams[ERROR].captures:
                capture.append(record)

    def report(self, stream: int, record: Any, action: str) -> None:
        """Send a record to a stream as the preference `action` says."""
        route = self.streams[stream]
        if action == "Ignore":
            return
        if stream == ERROR:
            if action in ("Stop", "Suspend"):
                for capture in route.captures:
                    capture.append(_stopped(stream, record).record.exception)
                raise PSError(record, fatal=True)
            self.remember(record)
        else:
            for capture in route.captures:
                capture.append(record)
        if action != "SilentlyContinue" or (stream == INFORMATION and route.redirected):
            route.sink(record)
        if action == "Stop":
            raise _stopped(stream, record)
        if action in ("Inquire", "Break"):
            raise unsupported(f"the preference {action}, which needs a person at a debugger or a prompt")


def _stopped(stream: int, record: Any) -> PSError:
    variable = f"{('ErrorAction', 'Warning', 'Verbose', 'Debug', 'Information')[stream]}Preference"
    message = (
        f'The running command stopped because the preference variable "{variable}" or common parameter '
        f"is set to Stop: {to_str(record)}"
    )
    kind = f"{AUTOMATION}.ActionPreferenceStopException"
    error = net_error(kind, message, "ActionPreferenceStop", category="OperationStopped")
    if stream == ERROR:
        error.record.exception.fields["ErrorRecord"] = record
    error.fatal = True
    return error


def preference(scope: Scope, stream: int) -> str:
    """The name of the ActionPreference that holds for a stream."""
    value = scope[PREFERENCE_KEYS[stream]]
    if value is None:
        return "Continue" if stream <= streams.WARNING else "SilentlyContinue"
    action: EnumValue = value if type(value) is EnumValue else convert(value, ACTION_PREFERENCE)
    return action.name
