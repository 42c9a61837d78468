"""A command or a block at work in a shell: what it is told, and how its frames reach the runbook's streams."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import closing
from typing import Any

import psrpcore
from psrpcore.types import HostMethodIdentifier as HostMethod
from psrpcore.types import ProgressRecord, ProgressRecordType, PSSecureString

from interpreter.commands.call import Call
from interpreter.commands.model import Shape
from interpreter.commands.pipeline import invoke
from interpreter.conversion import to_bool, to_str
from interpreter.errors import AUTOMATION, ErrorRecord, PSError, net_error
from interpreter.handling import script_error
from interpreter.host import Stream
from interpreter.hosted import Text, Work
from interpreter.hosted.sign_ins import IMPORTS
from interpreter.program import Place
from interpreter.streams import (
    ACTION_PREFERENCE,
    DEBUG,
    ERROR,
    PREFERENCE_KEYS,
    VERBOSE,
    WARNING,
    DebugRecord,
    HostMessage,
    InformationRecord,
    Route,
    VerboseRecord,
    WarningRecord,
)
from interpreter.values.arrays import Array
from runtime.hosts.requests import Request
from runtime.hosts.shell import Shell
from runtime.hosts.surroundings import certificates_for, own_commands, surroundings
from runtime.hosts.writing import ParameterName

_MESSAGES = {"W": (WARNING, WarningRecord), "V": (VERBOSE, VerboseRecord), "D": (DEBUG, DebugRecord)}


def arguments_of(call: Sequence[Any]) -> Work:
    """A call that hosted code made, as the agent reports it."""
    name, is_name, values, piped = call
    pairs: list[tuple[str, Any]] = []
    for named, value in zip(is_name, values, strict=True):
        if pairs and pairs[-1][0].endswith(":") and pairs[-1][1] is _AWAITED:
            pairs[-1] = pairs[-1][0], value
        else:
            pairs.append((value, _AWAITED if value.endswith(":") else value) if named else ("", value))
    return Work(name, tuple(form for form, _ in pairs), [value for _, value in pairs], piped)


_AWAITED = object()


def _split(shape: Shape, values: Sequence[Any]) -> tuple[dict[str, Any], list[Any]]:
    """For splatting: those joined to their names, and the rest in order. No text is made of any."""
    named: dict[str, Any] = {}
    rest: list[Any] = []
    spellings: dict[str, str] = {}
    for index, (form, value) in enumerate(zip(shape, values, strict=True)):
        if form in ("", ",", "--%") or "--" in shape[:index]:
            rest.append(value)
        elif form.endswith(":"):
            name = form.lstrip("@")[1:-1]
            if not (form.startswith("@") and name.lower() in spellings):
                named[spellings.setdefault(name.lower(), name)] = value
        elif form != "--":
            rest.append(ParameterName(form[1:]))
    written = {each.name.lower() for each in rest if type(each) is ParameterName}
    return {name: value for name, value in named.items() if name.lower() not in written}, rest


class Run(Request):
    on_finish: Callable[[Run], object] | None = None
    on_import: Callable[[Work], object] | None = None
    decorate: Callable[[Any], Any] | None = None
    escalate: Callable[[PSError], PSError] | None = None
    """If given, it makes an exception of each error that would be shown."""
    is_context = False
    has_output = False
    has_errors = False
    has_failed = False

    def __init__(
        self, shell: Shell, call: Call, work: Work, *, lasts: bool = False, is_program: bool = False, location: str = ""
    ) -> None:
        """With `lasts` it runs as Invoke-Command's block does: among the globals, with the shell's own preferences."""
        self.call, self.work, self.lasts = call, work, lasts
        session, script = call.session, work.script
        self._own = own_commands(session.job.catalog) if script else []
        self._heeds_preferences = script is not None and not lasts
        named, rest = _split(work.shape, work.values)
        fields: dict[str, Any] = {"command": work.name, "named": named, "rest": rest}
        fields["before"] = surroundings(shell, session, location) if shell.is_live else {}
        fields["before"]["certificates"] = certificates_for(shell, call, work)
        if not lasts:
            fields["before"]["preferences"] = self._preferences(shell)
        is_block = lasts or call.command.name == "InlineScript"
        optional = {
            "live": shell.is_live,
            "catching": not is_block and (session.catching > 0 or call.scope.realm.is_body),
            "variables": [list(pair) for pair in work.variables.items()],
            "program": is_program,
            "script": script and self._script(shell),
        }
        fields |= {name: value for name, value in optional.items() if value}
        if work.piped is not None:
            fields["input"] = list(work.piped)
        super().__init__(shell, session, fields)
        self.needs_ending = bool(script or work.variables or is_program)

    def _preferences(self, shell: Shell) -> list[list[Any]]:
        """Only a block is told to silence errors and warnings. A command's are silenced here, after -ErrorVariable."""
        call, wanted = self.call, dict[str, Any]()
        for stream, key in enumerate(PREFERENCE_KEYS):
            action = {"Suspend": "Stop", "Ignore": "SilentlyContinue"}.get(call.action(stream), call.action(stream))
            is_silenced_here = stream <= WARNING and action == "SilentlyContinue" and not self.work.script
            wanted[key] = ACTION_PREFERENCE["Continue" if is_silenced_here else action]
        for key in ("progresspreference", "confirmpreference", "whatifpreference"):
            value = call.preferences.get(key, call.scope[key])
            wanted[key] = to_bool(value) if key == "whatifpreference" else to_str(value)
        changed = [[key, value] for key, value in wanted.items() if shell.known.get(key) != value]
        shell.known |= wanted
        if self.work.script:  # It may set them as globals.
            shell.known |= dict.fromkeys(wanted)
        return changed

    def _script(self, shell: Shell) -> dict[str, Any]:
        script, catalog = self.work.script, self.call.session.job.catalog
        assert script is not None
        self._own = [name for name in self._own if name.lower() in script.calls]
        if not shell.is_live:  # There they are the computer's own to run, and only a workflow's block gets assets.
            self._own = [name for name in self._own if not (self.lasts or name.endswith("-Computer"))]
        else:
            self._own += [found.name for name in sorted(script.calls) if (found := catalog.find_plug_in(name))]
        return {
            **_source(script.body),
            "lasts": self.lasts,
            "functions": [{"name": name, **_source(text)} for name, text in script.functions.items()],
            "own": self._own,
            "imports": sorted(IMPORTS & script.calls) if shell.is_live else [],
            "globals": sorted(script.globals),
        }

    def place_record(self, record: ErrorRecord, file: str, line: int, column: int) -> None:
        script, record.place = self.work.script, self.call.place
        if script is None:
            record.command = self.work.name
        for text in (script.body, *script.functions.values()) if script and line else ():
            if text.program.source.name == file:
                above = text.program.source.text.split("\n", line)[:line]
                start = sum(map(len, above[:-1])) + line - 1
                record.place = Place(text.program, start + min(column - 1, len(above[-1])))
                return

    def take(self, kind: str, value: Any) -> None:
        if kind == "M":
            self.on_import and self.on_import(arguments_of(value))
        elif kind == "N" and self.shell.is_live:
            self.session.job.environment.set(*value)
        else:
            self.has_output |= kind == "O"
            self.has_errors |= kind == "E"
            self.has_failed |= kind == "F"
            if self.is_context and self._reader.family:
                self._reader.family.is_context = True
            super().take(kind, value)

    @property
    def has_worked(self) -> bool:
        return not (self.is_stopping or self.has_failed or (self.has_errors and not self.has_output))

    def finished(self) -> None:
        if self.on_finish:
            self.on_finish(self)

    def reply(self, question: Any) -> dict[str, Any]:
        """Another computer gets only the commands that the block itself names."""
        work, outer = arguments_of(question), self.call
        catalog, key, output, errors = outer.session.job.catalog, work.name.lower(), list[Any](), list[ErrorRecord]()
        allowed = [*self._own, *(own_commands(catalog) if self.shell.is_live else ())]
        session = outer.session.fork(outer.scope, outer.session.cancel)
        session.streams = (Route(errors.append, True), *session.streams[1:])
        try:
            command = (catalog.find(key) or catalog.find_plug_in(key)) if key in map(str.lower, allowed) else None
            if command is None:
                raise net_error(f"{AUTOMATION}.CommandNotFoundException", f"'{work.name}' cannot be called from here.")
            call = Call(command, session, outer.scope, output.append, outer.place)
            call.piped, call.preferences = (
                work.piped is not None,
                {PREFERENCE_KEYS[ERROR]: ACTION_PREFERENCE["Continue"]},
            )
            call.routed(command.open(call, work.shape, work.values)).run(work.piped or ())
        except Exception as failure:
            return {"output": output, "errors": errors, "failure": script_error(failure).record}
        return {"output": output, "errors": errors}

    def prompt(self, event: psrpcore.PipelineHostCallEvent) -> Any:
        method, given = event.method_identifier, event.method_parameters
        if method == HostMethod.PromptForChoice:
            labels = [choice.Label.replace("&", "").lower() for choice in given[2]]
            if "yes" in labels and "no" in labels:
                return labels.index("yes" if self.call.confirm(" ".join(given[1].split())) else "no")
        elif method == HostMethod.ReadLine:
            return self.call.ask("").translate({0xFFFE: 0xFFFD, 0xFFFF: 0xFFFD})  # Which XML cannot hold.
        elif method == HostMethod.ReadLineAsSecureString and self.shell.is_live:
            self.shell.channel.agree_on_key(self.session.cancel)
            return PSSecureString(self.call.ask("", secret=True))
        elif method == HostMethod.Prompt:
            names = " ".join(each.Name for each in given[2])
            what = "one or more missing mandatory parameters" if given[0] else "a question that nobody can answer"
            raise net_error("System.InvalidOperationException", f"Cannot process command because of {what}: {names}.")
        return super().prompt(event)

    def deliver(self) -> None:
        """Run it, and write what it writes."""
        call, emit, decorate = self.call, self.call.emit, self.decorate
        with closing(self.frames()) as frames:  # type: ignore[type-var]
            try:
                for kind, value in frames:
                    if kind == "O":
                        emit(decorate(value) if decorate else value)
                    else:
                        self._report(kind, value)
            except PSError as error:
                call.claim(error.record)
                raise

    def _report(self, kind: str, value: Any) -> None:
        call, session = self.call, self.call.session
        if kind in "EF":
            self._fault(*([value, False, False] if kind == "E" else value), is_terminating=kind == "F")
        elif kind in _MESSAGES:
            stream, record = _MESSAGES[kind]
            is_undecided = stream == WARNING and not self._heeds_preferences
            session.report(stream, record(value), call.action(stream) if is_undecided else "Continue")
        elif kind == "I":
            data, tags, source, keeps_line = value
            data = HostMessage(data, not keeps_line) if "PSHOST" in tags else data
            call.information(InformationRecord(data, Array(tags), source or "", not keeps_line))
        elif kind == "H":
            session.job.write(Stream.HOST, value)
        elif kind == "X":
            session.set_exit_code(call.scope, value or 0)
            call.failed |= bool(value)
        elif kind == "%":
            invoke(call, session.job.catalog.find("write-progress"), _progress(value))

    def _fault(self, record: ErrorRecord, is_stop: bool, was_thrown: bool, *, is_terminating: bool) -> None:
        call = self.call
        action = "Continue" if self._heeds_preferences else call.action(ERROR)
        if is_terminating or (self.escalate and action in ("Continue", "Stop", "Suspend")):
            error = PSError(record, fatal=is_stop or was_thrown or action in ("Stop", "Suspend"))
            error.thrown = was_thrown
            raise self.escalate(error) if self.escalate else error
        call.failed = True
        call.session.report(ERROR, record, action)


def _progress(record: ProgressRecord) -> dict[str, Any]:
    return {
        "Id": abs(int(record.ActivityId)) % 2**31,
        "Activity": str(record.Activity),
        "Status": str(record.StatusDescription),
        "CurrentOperation": str(record.CurrentOperation or ""),
        "PercentComplete": min(max(int(record.PercentComplete), -1), 100),
        "Completed": record.RecordType == ProgressRecordType.Completed,
    }


def _source(text: Text) -> dict[str, str]:
    return {"text": text.text, "file": text.program.source.name}
