"""A plug-in's function as a command."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, get_origin, get_type_hints

from cmdlets.plug_ins.arguments import Reader, bare, is_optional, reader_for
from cmdlets.plug_ins.declaring import Context, Declaration, Effects
from cmdlets.plug_ins.failures import script_failure
from cmdlets.plug_ins.results import is_collection, to_script
from interpreter.commands.arguments import binding_error
from interpreter.commands.binder import bind
from interpreter.commands.call import Call
from interpreter.commands.cmdlet import Cmdlet, make_parameter, notes_of, pascal_case
from interpreter.commands.model import Command, Shape, Sink
from interpreter.commands.piped import PipedBinder
from interpreter.commands.signature import Parameter, Signature, common_parameters
from interpreter.dotnet import core
from interpreter.errors import AUTOMATION, net_error
from interpreter.host import Effect
from interpreter.lazy import lazy
from interpreter.values.arrays import Array
from interpreter.values.base import each

if TYPE_CHECKING:
    from importlib.metadata import EntryPoint


class PlugIn(Command):
    """Stands for an entry point, and loads it at first use. One that cannot be loaded fails only when it is run."""

    kind = "Cmdlet"

    def __init__(self, entries: dict[str, EntryPoint]) -> None:
        """`entries` are by package. More than one is a clash."""
        self._entries = entries
        self.module_name, self._entry = next(iter(entries.items()))
        self.name = self._entry.name

    @lazy
    def _loaded(self) -> _Function | str:
        """The command, or else what is wrong."""
        if len(self._entries) > 1:
            return f"The packages {' and '.join(sorted(self._entries))} each supply {self.name}. Uninstall all but one."
        try:
            function = self._entry.load()
            declaration = getattr(function, "smaflow_cmdlet", None)
            if declaration is None or declaration.name.lower() != self.name.lower():
                raise TypeError(f"it is not a function with @cmdlet('{self.name}')")
            return _Function(function, declaration)
        except (Exception, SystemExit) as error:
            return (
                f"The plug-in {self.name} of the package {self.module_name} cannot be loaded from {self._entry.value}: "
                f"{type(error).__name__}: {script_failure(error).cause.message.rstrip('.')}. Mend or reinstall it."
            )

    @property
    def problem(self) -> str:
        return self._loaded if isinstance(self._loaded, str) else ""

    @property
    def effects(self) -> Effects | None:
        return None if isinstance(self._loaded, str) else self._loaded.effects

    @property
    def documentation(self) -> str:
        return self._loaded if isinstance(self._loaded, str) else self._loaded.documentation

    def signature(self, call: Call | None = None) -> Signature:
        return Signature((), advanced=False) if isinstance(self._loaded, str) else self._loaded.signature()

    def open(self, call: Call, shape: Shape, values: Sequence[Any]) -> Sink:
        if isinstance(self._loaded, str):
            kind = f"{AUTOMATION}.CommandNotFoundException"
            error = net_error(kind, self._loaded, "CouldNotLoadPlugIn", category="ObjectNotFound", target=self.name)
            call.claim(error.record)
            raise error
        return self._loaded.open(call, shape, values)


class _Function(Cmdlet):
    def __init__(self, function: Callable[..., Any], declaration: Declaration) -> None:
        """Raises TypeError for a function that no command line could call."""
        name, self.effects, default_set, should_process = declaration
        super().__init__(name, function, None, default_set, should_process, "", name)
        if inspect.iscoroutinefunction(function) or inspect.isasyncgenfunction(function):
            raise TypeError("it is async. Call asyncio.run inside a plain function")
        self._readers: dict[str, tuple[str, Reader]] = {}
        self._contexts: list[str] = []
        self._gathered: str | None = None
        """The key of the parameter that takes all the piped objects at once."""
        parameters, hints = [], get_type_hints(function, include_extras=True)
        for python in inspect.signature(function).parameters.values():
            if python.kind not in (python.POSITIONAL_OR_KEYWORD, python.KEYWORD_ONLY):
                raise TypeError(f"its parameter {python.name} cannot be given by name")
            if bare(hints.get(python.name)) is Context:
                self._contexts.append(python.name)
            else:
                parameters.append(self._read_parameter(python, hints.get(python.name, Any)))
        self._signature = Signature(parameters, advanced=True, default_set=default_set, should_process=should_process)

    def _read_parameter(self, python: inspect.Parameter, hint: Any) -> Parameter:
        notes, reader, required = notes_of(hint), reader_for(hint), python.default is python.empty
        if reader.choices:
            notes = [notes[0]._replace(choices=reader.choices), *notes[1:]]
        # A switch that is left out is false, so it can stand only for a bool that is false by default.
        is_switch = reader.type is core.BOOLEAN and not (required or python.default)
        parameter = make_parameter(pascal_case(python.name), core.SWITCH if is_switch else reader.type, notes, required)
        if parameter.key in (*self._readers, *(common.key for common in common_parameters(self._should_process))):
            raise TypeError(f"the name of its parameter {python.name} is taken. Give it another with Param(name=...)")
        if not is_switch:
            parameter.convert = reader.convert
        parameter.allow_null |= is_optional(hint)
        if not required and python.default is not None:
            parameter.default_text = str(getattr(python.default, "name", python.default))
        if get_origin(bare(hint)) is Iterable and any(note.pipeline for note in notes):
            self._gathered = parameter.key
        self._readers[parameter.key] = python.name, reader
        return parameter

    def open(self, call: Call, shape: Shape, values: Sequence[Any]) -> Sink:
        key = self._gathered
        if key is None or not call.piped:
            return super().open(call, shape, values)
        binder = PipedBinder(call, self._signature, bind(call, self._signature, shape, values))
        items = Array()

        def end() -> None:
            call.bound = {key: items, **binder.given}
            self._process(call)

        return Sink(lambda item: items.extend(each(call.bound.get(key))) if binder.bind(item) else None, end)

    def _invoke(self, call: Call) -> Iterator[Any]:
        keywords: dict[str, Any] = dict.fromkeys(self._contexts, Context(call))
        for key, value in call.bound.items():
            if key in self._readers:
                name, reader = self._readers[key]
                try:
                    keywords[name] = reader.read(value)
                except Exception as error:
                    cause, name = script_failure(error).cause, self._signature.parameters[key].name
                    message = f"Cannot bind parameter '{name}'. {cause.message}"
                    raise binding_error(message, "CannotConvertArgument", inner=cause, ParameterName=name) from None
        try:
            self._pass_gate(call)
            result = self.function(**keywords)
            if not isinstance(result, Iterator):
                # All is converted first, so that a faulty result is not half written.
                yield from [to_script(item) for item in (result if is_collection(result) else _unless_none(result))]
                return
            try:
                for item in result:
                    yield to_script(item)
                    self._pass_gate(call)  # A generator acts again each time it is continued.
            finally:
                if inspect.isgenerator(result):
                    result.close()
        except (Exception, SystemExit) as error:
            raise script_failure(error) from None

    def _pass_gate(self, call: Call) -> None:
        if self.effects != "none":
            call.admit(Effect.PLUG_IN, self.name)


def _unless_none(result: Any) -> list[Any]:
    return [] if result is None else [result]
