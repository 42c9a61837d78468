"""Running commands, alone or in a pipeline. Objects are pushed: a stage's `emit` is the next one's input."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from interpreter.commands.call import Call
from interpreter.commands.lookup import find_defined, resolve
from interpreter.commands.model import Command, Shape, Sink
from interpreter.conversion import to_str
from interpreter.errors import PSError
from interpreter.flow import DownstreamError, Exit, StopUpstream
from interpreter.handling import bad_enumeration
from interpreter.program import Place, Program
from interpreter.scope import EPOCH, Scope
from interpreter.session import Session
from interpreter.utf16 import units
from interpreter.values.arrays import collapse
from interpreter.values.base import Out, each, write
from interpreter.values.scalars import Char, DecoratedString
from interpreter.values.tables import Hashtable

if TYPE_CHECKING:
    from interpreter.commands.common import Redirect

Stage = tuple["Site", Any, Sequence[Any], Sequence[Any]]
"""A command as it is reached: its site, its name or block, its arguments, and the targets of its redirections."""


class Site:
    """A command as it is written. `@` in its shape stands for a splatted variable."""

    __slots__ = (
        "_found",
        "dotted",
        "drops",
        "invoked_as",
        "is_plain",
        "name",
        "place",
        "redirects",
        "shape",
        "simple",
        "written",
    )

    def __init__(
        self,
        program: Program,
        offset: int,
        name: str | None,
        shape: Shape,
        redirects: Sequence[Redirect] = (),
        operator: str | None = None,
    ) -> None:
        self.place = Place(program, offset)
        self.name = name
        self.written = shape
        self.shape = tuple("" if form == "," else form for form in shape)
        self.redirects = redirects
        self.is_plain = not (redirects or "@" in shape)
        self.dotted = operator == "."
        self.drops = (name or "").lower() == "out-null" and not (shape or redirects)
        """`$list.Add($x) | Out-Null` is in many loops, and needs no pipeline unless the name has been redefined."""
        self.invoked_as = operator or name or "&"
        self.simple: Command | None = None
        """In a workflow's body, a command that never waits, and takes all of these arguments for its own."""
        self._found: tuple[Any, Any, Any, Any] = (None, None, None, None)

    def find(self, session: Session, scope: Scope, target: Any) -> Command:
        definitions, in_use, epoch, command = self._found
        if epoch is EPOCH[0] and (definitions is scope.definitions or in_use is scope.definitions.nearest_in_use()):
            return command  # type: ignore[no-any-return]
        if self.name is not None:
            epoch = EPOCH[0]
            if found := find_defined(session, scope, self.name)[0]:
                self._found = scope.definitions, scope.definitions.nearest_in_use(), epoch, found
                return found
        try:
            return resolve(session, scope, target)
        except PSError as error:
            error.record.place = error.record.place or self.place
            raise

    def call(self, session: Session, scope: Scope, out: Out, target: Any, piped: bool = False) -> Call:
        call = Call(self.find(session, scope, target), session, scope, out, self.place)
        call.invoked_as = self.invoked_as
        call.piped = piped
        call.dotted = self.dotted
        return call

    def run(self, session: Session, scope: Scope, out: Out, values: Sequence[Any]) -> None:
        """The common case: one command with a constant name, and no splatting or redirection."""
        definitions, _, epoch, command = self._found
        if definitions is not scope.definitions or epoch is not EPOCH[0]:
            command = self.find(session, scope, self.name)
        call = Call(command, session, scope, out, self.place)
        call.invoked_as = self.invoked_as
        command.run(call, self.written if command.kind == "Application" else self.shape, values)
        session.succeeded = not call.failed

    def run_any(self, session: Session, scope: Scope, out: Out, target: Any, values: Sequence[Any]) -> None:
        """`run`, for a command that may be computed, dot-sourced or splatted."""
        call = self.call(session, scope, out, target)
        try:
            call.command.run(call, *self.arguments(call.command, values))
        finally:
            if call.pipeline_variable:
                Scope.remove(*call.pipeline_variable)
        session.succeeded = not call.failed

    def value(self, session: Session, scope: Scope, values: Sequence[Any]) -> Any:
        """`run`, for the output. It may be NOTHING."""
        output: list[Any] = []
        self.run(session, scope, output.append, values)
        return output[0] if len(output) == 1 else collapse(output)

    def any_value(self, session: Session, scope: Scope, target: Any, values: Sequence[Any]) -> Any:
        output: list[Any] = []
        self.run_any(session, scope, output.append, target, values)
        return collapse(output)

    def arguments(self, command: Command, values: Sequence[Any]) -> tuple[Shape, Sequence[Any]]:
        shape = self.written if command.kind == "Application" else self.shape
        if "@" not in shape:
            return shape, values
        forms: list[str] = []
        spread: list[Any] = []
        for form, value in zip(shape, values, strict=True):
            if form == "@" and isinstance(value, Hashtable):
                forms += [_splatted(name if type(name) is str else to_str(name)) for name in value.keys.values()]
                spread += value.values.values()
                continue
            for each_form, item in _splat_list(value) if form == "@" else [(form, value)]:
                forms.append(each_form)
                spread.append(item)
        return tuple(forms), spread


@lru_cache(maxsize=1024)
def _splatted(name: str) -> str:
    return f"@-{name.removeprefix('-')}:"


def _splat_list(value: Any) -> list[tuple[str, Any]]:
    pairs: list[tuple[str, Any]] = []
    awaits_value = False
    for item in map(Char, units(value)) if isinstance(value, str) else each(value):
        if awaits_value:
            pairs[-1], awaits_value = (pairs[-1][0], item), False
        elif type(item) is DecoratedString and item.names_parameter:
            pairs.append((str(item), str(item)))
            awaits_value = item.endswith(":")
        else:
            pairs.append(("", item))
    return pairs


def open_call(
    call: Call, shape: Shape, values: Sequence[Any], redirects: Sequence[Redirect], targets: Sequence[Any]
) -> Sink:
    if not redirects:
        return call.routed(call.command.open(call, shape, values))
    from interpreter.commands.common import redirect, with_files

    files = redirect(call, redirects, targets)
    return with_files(call.routed(call.command.open(call, shape, values)), files)


def _claim(call: Call, error: PSError) -> None:
    if call.command.kind == "Cmdlet":
        call.adopt(error)
    else:
        call.claim(error.record)


class Link:
    """The way into one stage. It holds objects back until the stage has begun, and marks the errors as its own."""

    __slots__ = ("call", "deliver", "held", "pipeline", "sink")

    def __init__(self, pipeline: object, call: Call, sink: Sink) -> None:
        self.pipeline = pipeline
        self.call = call
        self.sink = sink
        self.held: list[Any] = []
        self.deliver: Out = self.held.append if sink.begin else sink.process

    def push(self, item: Any) -> None:
        try:
            self.deliver(item)
        except (Exception, Exit) as error:
            if isinstance(error, PSError):
                _claim(self.call, error)
            raise DownstreamError(self.pipeline, error) from None

    def begin(self) -> None:
        if self.sink.begin:
            self.sink.begin()
            self.deliver = self.sink.process
            for item in self.held:
                self.deliver(item)


def open_stages(
    session: Session, scope: Scope, out: Out, piped: bool, stages: Sequence[Stage], links: list[Link]
) -> None:
    """Bind each stage, from the last. `links` gets those that are open, also when an earlier one fails."""
    position = count = len(stages)
    takes_bytes = False
    for site, target, values, targets in reversed(stages):
        call = site.call(session, scope, out, target, position > 1 or piped)
        call.stage, call.emits_bytes = (position, count), takes_bytes
        if site.is_plain and call.command.kind != "Application":
            sink = call.command.open(call, site.shape, values)
            sink = sink if call.streams is None else call.routed(sink)
        else:
            sink = open_call(call, *site.arguments(call.command, values), site.redirects, targets)
        links.insert(0, link := Link(links, call, sink))
        out, takes_bytes, position = link.push, sink.takes_bytes, position - 1


def run_pipeline(
    session: Session, scope: Scope, out: Out, items: Iterable[Any] | None, stages: Sequence[Stage]
) -> None:
    """`items` is None unless the pipeline starts with an expression."""
    site, name, _, _ = stages[0]
    if site.drops and type(items) is tuple and len(stages) == 1 and site.find(session, scope, name).kind == "Cmdlet":
        session.succeeded = True
        return
    links: list[Link] = []
    failed = False
    try:
        open_stages(session, scope, out, items is not None, stages, links)
        _drive(session, links, items)
    except DownstreamError as passing:
        if passing.pipeline is not links:
            raise
        raise passing.error from None
    finally:
        for link in links:
            if link.call.pipeline_variable:
                Scope.remove(*link.call.pipeline_variable)
            if link.sink.close:
                link.sink.close()
            failed |= link.call.failed
        links.clear()  # They refer to it, and the ring would keep all that the stages held until the next collection.
    session.succeeded = not failed


def _drive(session: Session, links: list[Link], items: Iterable[Any] | None) -> None:
    link, ending = links[0], 0
    try:
        try:
            for link in links:
                if link.sink.begin:
                    link.begin()
            link = links[0]
            if items is not None:
                _feed(session, link, items)
        except StopUpstream as stop:
            ending = _stopper(links, stop)
        while ending < len(links):
            link, ending = links[ending], ending + 1
            try:
                if link.sink.end:
                    link.sink.end()
            except StopUpstream as stop:
                ending = max(ending, _stopper(links, stop))
    except PSError as error:
        if error.record.error_id != "BadEnumeration":
            _claim(link.call, error)
        raise


def _feed(session: Session, link: Link, items: Iterable[Any]) -> None:
    process, cancel, is_stage_failing = link.deliver, session.cancel, False
    try:
        for item in items:
            if cancel.abort:
                cancel.check()
            try:
                process(item)
            except Exception:
                is_stage_failing = True
                raise
    except Exception as failure:
        raise failure if is_stage_failing else bad_enumeration(failure) from None


def _stopper(links: list[Link], stop: StopUpstream) -> int:
    for index, link in enumerate(links):
        if link.call is stop.stage:
            return index
    raise stop


def pipeline_value(session: Session, scope: Scope, items: Iterable[Any] | None, stages: Sequence[Stage]) -> Any:
    """The output, which may be NOTHING."""
    output: list[Any] = []
    run_pipeline(session, scope, output.append, items, stages)
    return collapse(output)


class _Expression(Command):
    """Stands for an expression at the head of a pipeline, where it has redirections."""

    name = ""
    kind = "Script"

    def open(self, call: Call, shape: Shape, values: Sequence[Any]) -> Sink:
        return Sink(call.emit, lambda: write(call.emit, values[0](call.session, call.scope, call.emit)))


EXPRESSION = _Expression()


def invoke(caller: Call, name: Any, parameters: Mapping[str, Any], input: Iterable[Any] | None = None) -> list[Any]:
    """Run another command from a cmdlet, and return its output."""
    output: list[Any] = []
    session, scope = caller.session, caller.scope
    call = Call(resolve(session, scope, name), session, scope, output.append, caller.place)
    call.piped, call.preferences = input is not None, caller.preferences
    sink = call.command.open(call, tuple(f"-{key}:" for key in parameters), list(parameters.values()))
    call.routed(sink).run(input or ())
    caller.failed |= call.failed
    return output
