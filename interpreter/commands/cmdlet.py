"""A command written in Python."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from types import GeneratorType
from typing import TYPE_CHECKING, Annotated, Any, get_args, get_origin

from interpreter.commands.binder import bind
from interpreter.commands.call import Call
from interpreter.commands.declaring import Param
from interpreter.commands.model import Command, Shape, Sink
from interpreter.commands.signature import ALL_SETS, Parameter, Signature, Usage
from interpreter.dotnet import core
from interpreter.dotnet.overloads import annotations_of, read_annotation, slot_for
from interpreter.errors import PSError
from interpreter.host import Withheld
from interpreter.lazy import Deferred, lazy
from interpreter.values.arrays import Array
from interpreter.values.base import write

if TYPE_CHECKING:
    from interpreter.commands import piped as piping
else:
    piping = Deferred("interpreter.commands.piped")

Adapter = Callable[[Any], Any] | None


class Cmdlet(Command):
    kind = "Cmdlet"

    def __init__(
        self,
        name: str,
        function: Callable[..., Any],
        input: Param | None,
        default_set: str,
        should_process: bool,
        lacks: str,
        error_source: str,
    ) -> None:
        self.name = name
        self.function = function
        self._input = input
        self._default_set = default_set
        self._should_process = should_process
        self._lacks = lacks
        self._error_source = error_source
        self._keywords: dict[str, tuple[str, Adapter]] = {}
        """For each parameter's key, the Python name, and what turns the script's value into the function's."""

    @property
    def error_source(self) -> str:
        return self._error_source or f"Microsoft.PowerShell.Commands.{self.name.replace('-', '')}Command"

    @property
    def documentation(self) -> str:
        return self.function.__doc__ or ""

    def signature(self, call: Call | None = None) -> Signature:
        return self._signature

    @lazy
    def _signature(self) -> Signature:
        function, code = self.function, self.function.__code__
        names = code.co_varnames[1 : code.co_argcount + code.co_kwonlyargcount]
        positional = code.co_varnames[: code.co_argcount]
        optional = {*(function.__kwdefaults__ or ()), *positional[len(positional) - len(function.__defaults__ or ()) :]}
        hints = annotations_of(function)
        parameters = [self._declare(name, hints[name], name not in optional) for name in names]
        if self._input:
            parameters.append(make_parameter("InputObject", core.OBJECT, [self._input._replace(pipeline=True)], False))
        for name in self._lacks.split():
            parameters.append(Parameter(name, core.SWITCH))
            parameters[-1].is_lacking = True
        return Signature(parameters, advanced=True, default_set=self._default_set, should_process=self._should_process)

    def _declare(self, python_name: str, hint: Any, required: bool) -> Parameter:
        notes = notes_of(hint)
        named = next((note.type for note in notes if note.type), None)
        slot = slot_for(named) if named else read_annotation(hint)
        net_type = core.SWITCH if slot.type is core.BOOLEAN and not named else slot.type
        parameter = make_parameter(pascal_case(python_name), net_type, notes, required)
        adapter: Adapter = bool if parameter.is_switch else None
        if choices := next((note.choices for note in notes if note.choices), None):
            adapter = _respelling({choice.lower(): choice for choice in choices})
        elif net_type is core.BYTE.array():
            adapter = slot.convert
        self._keywords[parameter.key] = python_name, adapter
        return parameter

    def _invoke(self, call: Call) -> Any:
        keywords = {}
        for key, value in call.bound.items():
            if key in self._keywords:
                name, adapter = self._keywords[key]
                keywords[name] = adapter(value) if adapter else value
        return self.function(call, **keywords)

    def _process(self, call: Call) -> None:
        try:
            result = self._invoke(call)
            if type(result) is GeneratorType:
                try:
                    emit, cancel = call.emit, call.session.cancel
                    for item in result:
                        if cancel.abort:
                            cancel.check()
                        emit(item)
                finally:
                    result.close()
            elif result is not None:
                write(call.emit, Array(result) if type(result) is list else result)
        except Withheld:
            pass
        except PSError as error:
            call.adopt(error)
            raise

    def run(self, call: Call, shape: Shape, values: Sequence[Any]) -> None:
        if self._input:
            return super().run(call, shape, values)
        bind(call, self._signature, shape, values)
        if call.streams is None:
            return self._process(call)
        return call.routed(Sink(call.emit, partial(self._process, call))).run()

    def open(self, call: Call, shape: Shape, values: Sequence[Any]) -> Sink:
        plan = bind(call, self._signature, shape, values)
        if self._input:
            return self._open_stream(call, self._input)
        if not call.piped:
            return Sink(call.emit, partial(self._process, call))
        return Sink(partial(self._process_piped, call, piping.PipedBinder(call, self._signature, plan)))

    def _process_piped(self, call: Call, binder: piping.PipedBinder, item: Any) -> None:
        if binder.bind(item):
            self._process(call)

    def _open_stream(self, call: Call, input: Param) -> Sink:
        try:
            sink: Sink = self._invoke(call)
        except PSError as error:
            call.claim(error.record)
            raise
        if call.piped:
            return sink
        end = partial(_process_argument, call, (input.name or "InputObject").lower(), sink)
        return Sink(sink.process, end, begin=sink.begin, close=sink.close)


def _process_argument(call: Call, input_key: str, sink: Sink) -> None:
    try:
        if input_key in call.bound:
            sink.process(call.bound[input_key])
        if sink.end:
            sink.end()
    except PSError as error:
        call.adopt(error)
        raise


def pascal_case(python_name: str) -> str:
    return "".join(word[:1].upper() + word[1:] for word in python_name.split("_"))


def notes_of(hint: Any) -> list[Param]:
    return [note for note in _metadata(hint) if isinstance(note, Param)] or [Param()]


def _metadata(hint: Any) -> list[Any]:
    """What `Annotated` adds, also inside `Annotated[...] | None`."""
    if get_origin(hint) is Annotated:
        return list(hint.__metadata__)
    return [note for member in get_args(hint) if get_origin(member) is Annotated for note in member.__metadata__]


def _respelling(choices: dict[str, str]) -> Callable[[Any], Any]:
    def respell(value: Any) -> Any:
        return Array(map(respell, value)) if isinstance(value, Array) else choices.get(str(value).lower(), value)

    return respell


def make_parameter(name: str, net_type: Any, notes: list[Param], required: bool) -> Parameter:
    sets = {
        set_name: Usage(
            note.position, note.mandatory or required, note.pipeline, note.by_name, note.remaining, note.help or None
        )
        for note in notes
        for set_name in note.sets.split() or [ALL_SETS]
    }
    checks: list[tuple[str, Sequence[Any]]] = [("validateset", note.choices) for note in notes if note.choices]
    checks += [("validaterange", note.limits) for note in notes if note.limits]
    checks += [("validatenotnull", ())] * (net_type is core.CHAR)  # It would be NUL, as a delimiter.
    validators: tuple[Any, ...] = ()
    if checks:
        from interpreter.commands.validation import Validator

        validators = tuple(Validator(*check) for check in checks)
    aliases = [alias for note in notes for alias in note.aliases.split()]
    parameter = Parameter(notes[0].name or name, notes[0].type or net_type, sets, aliases, validators)
    if any(note.allow_empty for note in notes):
        parameter.allow_null = parameter.allow_empty_string = parameter.allow_empty_collection = True
    return parameter
