"""A command or a block that runs in a real PowerShell, as one stage of a pipeline here."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import Any

from interpreter.commands.arguments import accept
from interpreter.commands.binder import match_names
from interpreter.commands.call import Call
from interpreter.commands.common import apply_common
from interpreter.commands.elsewhere import SUPPLY_POWERSHELL
from interpreter.commands.lookup import not_found
from interpreter.commands.model import Command, Shape, Sink
from interpreter.commands.signature import Parameter, Signature, common_parameters
from interpreter.errors import PSError, unsupported
from interpreter.hosted import Script, Work, available, hosting_of
from interpreter.scope import Scope
from interpreter.scriptblock import ScriptBlock
from interpreter.session import Session
from interpreter.streams import ACTION_PREFERENCE
from interpreter.values.scalars import ON

_SHORTEST_COMMON = 6
"""A shorter beginning of a common parameter's name may as well mean one of the command's own."""
_FOR_THE_HOST_TOO = ("verbose", "debug", "whatif", "confirm")
_VARIABLE = re.compile(r"\$(\w+)")


class HostedCommand(Command, tag="hosted command"):
    """A name that no lookup here has found. Whether a PowerShell has it is asked only when it is run."""

    saved = ("name",)
    kind = "Cmdlet"

    def __init__(self, name: str) -> None:
        self.name = name

    def signature(self, call: Call) -> Signature:
        return _unknown_signature()

    def open(self, call: Call, shape: Shape, values: Sequence[Any]) -> Sink:
        if "psdefaultparametervalues" in call.session.job.spellings:
            shape, values = _with_defaults(call, self.name, shape, values)
        sink = open_work(call, Work(self.name, shape, values, variables=mentioned(call, shape, values)), run_hosted)
        if call.stage[1] > 1:  # A pipeline must not start if one of its commands does not exist.
            sink.begin = lambda: self._require(call)
        return sink

    def _require(self, call: Call) -> None:
        hosting = available(call.session)
        if not (hosting and hosting.find_command(call, self.name)):
            raise _not_found(call, self.name)


@cache
def _unknown_signature() -> Signature:
    """Names that are also those of an activity's options, or begin like one, go to the command."""
    return Signature(map(Parameter, ("DisplayName", "Input", "PSSession")), advanced=True)


def _with_defaults(call: Call, name: str, shape: Shape, values: Sequence[Any]) -> tuple[Shape, Sequence[Any]]:
    from interpreter.commands.defaults import with_default_values

    hosting = available(call.session)
    found = hosting and hosting.find_command(call, name)
    if not found:
        return shape, values
    written = [form.strip("@-:").lower() for form in shape if form]
    left = [key for key in sorted(found.parameters) if not any(map(key.startswith, written))]
    added, defaults = with_default_values(call, Signature(map(Parameter, left), advanced=False), (), ())
    return (*added, *shape), (*defaults, *values)


def hosted_command(session: Session, name: str) -> HostedCommand | None:
    """What stands for a name that was not found, unless it is that of a file."""
    is_file = "/" in name or name.count("\\") > 1 or name.startswith(".") or re.search(r":|\.ps1$", name, re.I)
    return None if is_file or hosting_of(session) is None else HostedCommand(name)


def _not_found(call: Call, name: str) -> PSError:
    error = not_found(call.session, call.scope, name)
    error.record.place = call.place
    return error


def run_hosted(call: Call, work: Work) -> None:
    hosting = available(call.session)
    if not (hosting and hosting.run(call, work)):
        raise _not_found(call, work.name)


def hand_over(call: Call, **changed: Any) -> bool:
    """Have a real PowerShell run the built-in command that `call` is, with its arguments. False if there is none."""
    signature = call.command.signature(call)
    assert signature is not None
    given = {key: value for key, value in call.bound.items() if not signature.parameters[key].is_common}
    named = {signature.parameters[key].name: value for key, value in (given | changed).items() if value is not None}
    hosting = available(call.session)
    work = Work(call.command.name, tuple(f"-{name}:" for name in named), list(named.values()))
    return bool(hosting and hosting.run(call, work))


def run_for_engine(session: Session, scope: Scope, name: str, **named: Any) -> bool:
    """Run a built-in command in a real PowerShell, where no line of the runbook does. False if there is none."""
    call, hosting = Call(HostedCommand(name), session, scope, lambda item: None, None), available(session)
    call.preferences = {"erroractionpreference": ACTION_PREFERENCE["Stop"], "whatifpreference": False}
    return bool(hosting and hosting.run(call, Work(name, tuple(f"-{key}:" for key in named), list(named.values()))))


def load_in_host(session: Session, assembly: str) -> None:
    parameter = "Path" if assembly.lower().endswith(".dll") else "AssemblyName"
    if not run_for_engine(session, session.scope, "Add-Type", **{parameter: assembly}):
        raise unsupported(f"loading the .NET assembly '{assembly}' without a real PowerShell", SUPPLY_POWERSHELL)


def mentioned(call: Call, shape: Shape, values: Sequence[Any]) -> dict[str, Any]:
    """The caller's variables that a script block among the arguments names, or a filter as Active Directory's does."""
    texts = [value.text for value in values if type(value) is ScriptBlock]
    for index, value in enumerate(values):
        if type(value) is str and "filter" in (shape[index] or shape[index - 1]).lower():
            texts.append(value)
    return dict(_variables(call.scope, {name.lower() for text in texts for name in _VARIABLE.findall(text)}))


def _variables(scope: Scope, keys: set[str]) -> Iterator[tuple[str, Any]]:
    for key in sorted(keys - {"_", "psitem", "args", "input", "this"}):
        if (holder := scope.holder(key)) is not None:
            yield key, holder.get(key)


def open_script(call: Call, script: Script, variables: dict[str, Any], shape: Shape, values: Sequence[Any]) -> Sink:
    return open_work(call, Work(call.command.name, shape, values, None, variables, script), run_hosted)


def open_work(call: Call, work: Work, run: Callable[[Call, Work], None]) -> Sink:
    """The common parameters take effect here. What is piped in is sent when it has all come."""
    try:
        work = _take_common(call, work)
    except PSError as error:
        call.claim(error.record)
        raise
    piped: list[Any] = []
    return Sink(piped.append, lambda: run(call, work._replace(piped=piped) if call.piped else work))


def _take_common(call: Call, work: Work) -> Work:
    shape, given = work.shape, dict[str, Any]()
    kept: list[tuple[str, Any]] = []
    pairs = iter(zip(shape, work.values, strict=True))
    for form, value in pairs:
        parameter = _common_named(form.strip("@-:").lower()) if form.strip("@-%,") else None
        if parameter is None:
            kept.append((form, value))
            continue
        if not form.endswith(":"):
            following, value = ("", ON) if parameter.is_switch else next(pairs, ("-", None))
            if following not in ("", ","):
                match_names(_unknown_signature(), (f"-{parameter.name}",))  # raises the error for a missing argument
        given[parameter.key] = accept(parameter, value, True)
        if parameter.key in _FOR_THE_HOST_TOO and work.script is None:
            kept.append((f"-{parameter.name}:", given[parameter.key]))
    if given:
        apply_common(call, given)
    return work._replace(shape=tuple(form for form, _ in kept), values=[value for _, value in kept])


@cache
def _common_named(name: str) -> Parameter | None:
    fitting = [
        parameter
        for parameter in common_parameters(True)
        if name in (parameter.key, *parameter.aliases)
        or (len(name) >= _SHORTEST_COMMON and parameter.key.startswith(name))
    ]
    return fitting[0] if len(fitting) == 1 else None
